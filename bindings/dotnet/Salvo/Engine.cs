using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using Salvo.Native;
using static Salvo.Native.Api;

namespace Salvo
{
    /// <summary>Stands in for the file system, for a game that packs its scripts. Paths use '/'.</summary>
    public interface IFiles
    {
        /// <summary>Null if there is no such file.</summary>
        byte[]? Read(string path);

        /// <summary>A folder's entries. The name of a folder ends with '/'.</summary>
        IReadOnlyList<string> List(string folder);
    }

    public delegate object? HostFunction(object?[] arguments);

    public sealed class EngineOptions
    {
        /// <summary>Gets what scripts print, and their warnings and errors.</summary>
        public Action<LogLevel, string>? Log { get; set; }
        public IFiles? Files { get; set; }
        public uint ThreadCount { get; set; } = 1;
    }

    /// <summary>
    /// The scripts, and the worlds that play them. It belongs to one thread at a time, so it has no finalizer:
    /// dispose of it, which also ends its worlds, shapes and snapshots.
    /// </summary>
    public sealed unsafe class Engine : IDisposable
    {
        readonly List<GCHandle> pins = new List<GCHandle>();
        readonly Dictionary<string, Text> names = new Dictionary<string, Text>();
        readonly Values kept = new Values();
        IntPtr handle;
        GCHandle lent;
        ExceptionDispatchInfo? postponed;

        public Engine(EngineOptions? options = null)
        {
            Options = options ?? new EngineOptions();
            EngineDef def = EngineDef.Default;
            def.Log = Callbacks.Log;
            def.LogContext = Pin(this);
            def.ThreadCount = Options.ThreadCount;
            if (Options.Files != null)
                def.FileReader = new FileReader { Read = Callbacks.Read, List = Callbacks.List, Context = def.LogContext };
            IntPtr made;
            Status status = salvo_engine_create(&def, &made);
            if (status != Status.Ok)
            {
                Dispose();
                throw new SalvoException(status, salvo_status_text(status).ToString());
            }
            handle = made;
        }

        /// <summary>For the calls of Api that have no wrapper. Pass what they return to Check.</summary>
        public IntPtr Handle => IsDisposed ? throw new ObjectDisposedException(nameof(Engine)) : handle;

        internal bool IsDisposed => handle == IntPtr.Zero;
        internal EngineOptions Options { get; }
        internal Values Returned { get; } = new Values();

        /// <summary>Throws for a failure, or what one of your callbacks threw during the call.</summary>
        public void Check(Status status)
        {
            ExceptionDispatchInfo? thrown = postponed;
            postponed = null;
            thrown?.Throw();
            if (status != Status.Ok) throw new SalvoException(status, salvo_engine_error(Handle).ToString());
        }

        /// <summary>A team, layer or the like for a def. It lasts as long as the engine, and is made only once.</summary>
        public Text Name(string name) => names.TryGetValue(name, out Text text) ? text : names[name] = kept.Keep(name);

        public void Load(string path) => Check(salvo_load(Handle, path));

        public void LoadString(string source, string name) => Check(salvo_load_string(Handle, source, name));

        /// <summary>Loads again what has changed, and gives how many files that is. A failure throws only once.</summary>
        public int Reload()
        {
            nuint changed;
            Status status = salvo_reload(Handle, &changed);
            Check(changed > 0 ? status : Status.Ok);
            return (int)changed;
        }

        public uint FindPrefab(string name)
        {
            uint prefab;
            Check(salvo_prefab_find(Handle, name, &prefab));
            return prefab;
        }

        public ulong LayerMask(string layer)
        {
            ulong mask;
            Check(salvo_layer_mask(Handle, layer, &mask));
            return mask;
        }

        /// <summary>Offers a function to scripts as salvo.host.name.</summary>
        public void Register(string name, HostFunction function) =>
            Check(salvo_register_exact_function(Handle, name, Callbacks.Function, Pin(Tuple.Create(this, function))));

        /// <summary>Reads a definition's field by a path such as "view.color.1".</summary>
        public object? GetDefinition(string kind, string name, string path)
        {
            Value value;
            Check(salvo_definition_get(Handle, kind, name, path, &value));
            return Values.To(value);
        }

        public void Dispose()
        {
            if (!IsDisposed) Check(salvo_engine_destroy(handle));
            handle = IntPtr.Zero;
            foreach (GCHandle pin in pins) pin.Free();
            pins.Clear();
            kept.Dispose();
            Returned.Dispose();
            Lend((byte[]?)null);
        }

        internal void* Pin(object target)
        {
            GCHandle pin = GCHandle.Alloc(target);
            pins.Add(pin);
            return (void*)GCHandle.ToIntPtr(pin);
        }

        internal void Unpin(void* context)
        {
            GCHandle pin = GCHandle.FromIntPtr((IntPtr)context);
            if (pins.Remove(pin)) pin.Free();
        }

        internal void Postpone(Exception error) => postponed ??= ExceptionDispatchInfo.Capture(error);

        /// <summary>Lets C read the bytes until the next are lent.</summary>
        internal IntPtr Lend(byte[]? bytes)
        {
            if (lent.IsAllocated) lent.Free();
            if (bytes == null) return IntPtr.Zero;
            lent = GCHandle.Alloc(bytes, GCHandleType.Pinned);
            return lent.AddrOfPinnedObject();
        }

        internal IntPtr Lend(string text) => Lend(System.Text.Encoding.UTF8.GetBytes(text + "\0"));
    }
}
