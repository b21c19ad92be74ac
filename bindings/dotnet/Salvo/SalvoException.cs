using System;
using Salvo.Native;

namespace Salvo
{
    /// <summary>A call that Salvo refused, with its message. For a script that has the file and line.</summary>
    public sealed class SalvoException : Exception
    {
        public SalvoException(Status status, string message) : base(message) => Status = status;

        public Status Status { get; }
    }
}
