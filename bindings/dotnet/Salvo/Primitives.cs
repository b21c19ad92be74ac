using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Salvo.Native
{
    /// <summary>C's bool, which is one byte.</summary>
    public readonly struct Flag
    {
        readonly byte value;

        Flag(bool value) => this.value = value ? (byte)1 : (byte)0;

        public static implicit operator bool(Flag flag) => flag.value != 0;
        public static implicit operator Flag(bool value) => new Flag(value);
    }

    /// <summary>A C string. Only ToString makes garbage.</summary>
    public readonly unsafe struct Text
    {
        readonly byte* bytes;

        public Text(IntPtr utf8) => bytes = (byte*)utf8;

        public bool IsNull => bytes == null;

        public ReadOnlySpan<byte> Utf8
        {
            get
            {
                int length = 0;
                while (bytes != null && bytes[length] != 0) length++;
                return new ReadOnlySpan<byte>(bytes, length);
            }
        }

        public bool Is(string text)
        {
            int length = System.Text.Encoding.UTF8.GetByteCount(text);
            if (IsNull || length != Utf8.Length) return false;
            Span<byte> encoded = length <= 256 ? stackalloc byte[length] : new byte[length];
            System.Text.Encoding.UTF8.GetBytes(text, encoded);
            return Utf8.SequenceEqual(encoded);
        }

        public override string ToString() => Marshal.PtrToStringUTF8((IntPtr)bytes) ?? "";
    }

    public partial struct Vec3
    {
        public Vec3(double x, double y, double z) => (X, Y, Z) = (x, y, z);

        public static implicit operator Vec3(Vector3 v) => new Vec3(v.X, v.Y, v.Z);
        public static explicit operator Vector3(Vec3 v) => new Vector3((float)v.X, (float)v.Y, (float)v.Z);

        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    public partial struct Quat
    {
        public Quat(double x, double y, double z, double w) => (X, Y, Z, W) = (x, y, z, w);

        public static implicit operator Quat(Quaternion q) => new Quat(q.X, q.Y, q.Z, q.W);
    }
}
