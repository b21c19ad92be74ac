using System;
using Salvo.Native;
using static Salvo.Native.Api;

namespace Salvo
{
    /// <summary>Your own physics, asked beside Salvo's bodies. False is a miss. It must not call Salvo.</summary>
    public delegate bool HostPhysics(in HostSweep sweep, ref HostHit hit);

    /// <summary>One simulation. Its spans are Salvo's memory, and last until the next step or restore.</summary>
    public sealed unsafe partial class World : IDisposable
    {
        readonly void* context;
        IntPtr handle;
        Event[] narrowed = Array.Empty<Event>();

        public World(Engine engine, WorldDef? settings = null, HostPhysics? physics = null) : this(engine, physics)
        {
            WorldDef def = settings ?? WorldDef.Default;
            if (physics != null) def.Sweep = Callbacks.Sweep;
            if (physics != null) def.Context = context;
            fixed (IntPtr* place = &handle) Open(salvo_world_create(engine.Handle, &def, place));
        }

        World(Engine engine, HostPhysics? physics)
        {
            (Engine, Physics) = (engine, physics);
            context = physics == null ? null : engine.Pin(this);
        }

        public Engine Engine { get; }

        /// <summary>For the calls of Api that have no wrapper.</summary>
        public IntPtr Handle =>
            handle == IntPtr.Zero || Engine.IsDisposed ? throw new ObjectDisposedException(nameof(World)) : handle;

        public double Time => salvo_world_time(Handle);
        public ulong Hash => salvo_world_hash(Handle);
        public int ProjectileCount => (int)salvo_world_projectile_count(Handle);

        /// <summary>Whether the last step went over old ground after a restore, so that its events are no news.</summary>
        public bool IsReplaying => salvo_world_is_replaying(Handle);

        internal HostPhysics? Physics { get; }

        /// <summary>The last step's events, in time order.</summary>
        public ReadOnlySpan<Event> Events
        {
            get
            {
                Events events = salvo_world_events(Handle);
                int count = (int)events.Count;
                if ((int)events.Stride == sizeof(Event)) return new ReadOnlySpan<Event>(events.First, count);
                // A newer library's events have more fields.
                if (narrowed.Length < count) narrowed = new Event[2 * count];
                for (int i = 0; i < count; i++) narrowed[i] = *(Event*)((byte*)events.First + (nuint)i * events.Stride);
                return narrowed.AsSpan(0, count);
            }
        }

        public static World StartScene(Engine engine, string scene)
        {
            var world = new World(engine, (HostPhysics?)null);
            fixed (IntPtr* place = &world.handle) world.Open(salvo_scene_start(engine.Handle, scene, place));
            return world;
        }

        /// <summary>Opens what Save gave, on any platform. The scripts must be loaded.</summary>
        public static World Load(Engine engine, ReadOnlySpan<byte> save, HostPhysics? physics = null)
        {
            var world = new World(engine, physics);
            LoadDef def = LoadDef.Default;
            def.Sweep = physics == null ? IntPtr.Zero : Callbacks.Sweep;
            def.Context = world.context;
            fixed (byte* bytes = save)
            fixed (IntPtr* place = &world.handle)
                world.Open(salvo_world_load(engine.Handle, bytes, (nuint)save.Length, &def, place));
            return world;
        }

        public void Step(double seconds) => Engine.Check(salvo_world_step(Handle, seconds));

        public byte[] Save()
        {
            void* bytes;
            nuint size;
            Engine.Check(salvo_world_save(Handle, null, &bytes, &size));
            return new ReadOnlySpan<byte>(bytes, (int)size).ToArray();
        }

        /// <summary>Reads any field that Lua has, by a path such as "data.score". The id 0 is the world.</summary>
        public object? Get(ulong id, string path)
        {
            Value value;
            SubjectDef subject = Subject(id);
            Engine.Check(salvo_value_get(Engine.Handle, &subject, path, &value));
            return Values.To(value);
        }

        public void Set(ulong id, string path, object? value)
        {
            using var values = new Values();
            SubjectDef subject = Subject(id);
            Engine.Check(salvo_value_set(Engine.Handle, &subject, path, values.From(value)));
        }

        public object? Call(ulong id, string method, params object?[] arguments)
        {
            using var values = new Values();
            Value result;
            SubjectDef subject = Subject(id);
            fixed (Value* given = Array.ConvertAll(arguments, values.From))
                Engine.Check(salvo_value_call(Engine.Handle, &subject, method, given, (nuint)arguments.Length, &result));
            return Values.To(result);
        }

        public void Dispose()
        {
            if (Engine.IsDisposed || handle == IntPtr.Zero) return;
            Engine.Check(salvo_world_destroy(handle));
            handle = IntPtr.Zero;
            if (context != null) Engine.Unpin(context);
        }

        void Open(Status status)
        {
            if (status != Status.Ok && context != null) Engine.Unpin(context);
            Engine.Check(status);
        }

        SubjectDef Subject(ulong id)
        {
            SubjectDef subject = SubjectDef.Default;
            (subject.World, subject.Object) = (Handle, id);
            return subject;
        }
    }
}
