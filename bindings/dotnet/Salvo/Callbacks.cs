using System;
using System.Runtime.InteropServices;
using Salvo.Native;

namespace Salvo
{
    /// <summary>Unity's IL2CPP knows this attribute by its name alone.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    /// <summary>
    /// What C calls. Each is static and finds its object through a GCHandle, since ahead-of-time compilers can
    /// make no thunk for a closure. No exception may unwind through C, so one waits for the call to return.
    /// </summary>
    internal static unsafe class Callbacks
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void LogCall(IntPtr context, LogLevel level, IntPtr text);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate IntPtr ReadCall(IntPtr context, IntPtr path, nuint* size);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate IntPtr ListCall(IntPtr context, IntPtr folder, nuint index);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate byte SweepCall(IntPtr context, HostSweep* sweep, HostHit* hit);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate IntPtr FunctionCall(IntPtr context, Value* arguments, nuint count, Value* result);

        public static readonly IntPtr Log = Keep<LogCall>(OnLog), Read = Keep<ReadCall>(OnRead),
            List = Keep<ListCall>(OnList), Sweep = Keep<SweepCall>(OnSweep), Function = Keep<FunctionCall>(OnFunction);

        static IntPtr Keep<T>(T call) where T : Delegate
        {
            GCHandle.Alloc(call);
            return Marshal.GetFunctionPointerForDelegate(call);
        }

        static T Find<T>(IntPtr context) => (T)GCHandle.FromIntPtr(context).Target;

        [MonoPInvokeCallback(typeof(LogCall))]
        static void OnLog(IntPtr context, LogLevel level, IntPtr text)
        {
            Engine engine = Find<Engine>(context);
            try { engine.Options.Log?.Invoke(level, new Text(text).ToString()); }
            catch (Exception error) { engine.Postpone(error); }
        }

        [MonoPInvokeCallback(typeof(ReadCall))]
        static IntPtr OnRead(IntPtr context, IntPtr path, nuint* size)
        {
            Engine engine = Find<Engine>(context);
            try
            {
                byte[]? bytes = engine.Options.Files!.Read(new Text(path).ToString());
                *size = (nuint)(bytes?.Length ?? 0);
                return engine.Lend(bytes);
            }
            catch (Exception error) { engine.Postpone(error); }
            return IntPtr.Zero;
        }

        [MonoPInvokeCallback(typeof(ListCall))]
        static IntPtr OnList(IntPtr context, IntPtr folder, nuint index)
        {
            Engine engine = Find<Engine>(context);
            try
            {
                var names = engine.Options.Files!.List(new Text(folder).ToString());
                return (int)index < names.Count ? engine.Lend(names[(int)index]) : IntPtr.Zero;
            }
            catch (Exception error) { engine.Postpone(error); }
            return IntPtr.Zero;
        }

        [MonoPInvokeCallback(typeof(SweepCall))]
        static byte OnSweep(IntPtr context, HostSweep* sweep, HostHit* hit)
        {
            World world = Find<World>(context);
            try { return world.Physics!(in *sweep, ref *hit) ? (byte)1 : (byte)0; }
            catch (Exception error) { world.Engine.Postpone(error); }
            return 0;
        }

        /// <summary>Here an exception becomes an error at the script's line.</summary>
        [MonoPInvokeCallback(typeof(FunctionCall))]
        static IntPtr OnFunction(IntPtr context, Value* arguments, nuint count, Value* result)
        {
            var (engine, function) = Find<Tuple<Engine, HostFunction>>(context);
            try
            {
                object?[] boxed = new object?[(int)count];
                for (int i = 0; i < boxed.Length; i++) boxed[i] = Values.To(arguments[i]);
                object? returned = function(boxed);
                engine.Returned.Dispose();
                *result = engine.Returned.From(returned);
                return IntPtr.Zero;
            }
            catch (Exception error) { return engine.Lend(error.Message); }
        }
    }
}
