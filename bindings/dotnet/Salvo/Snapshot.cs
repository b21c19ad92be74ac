using System;
using Salvo.Native;
using static Salvo.Native.Api;

namespace Salvo
{
    /// <summary>A world's whole state between two steps. Taking it again reuses its memory.</summary>
    public sealed unsafe class Snapshot : IDisposable
    {
        readonly World world;
        IntPtr handle;

        public Snapshot(World world)
        {
            this.world = world;
            Take();
        }

        public IntPtr Handle =>
            handle == IntPtr.Zero || world.Engine.IsDisposed ? throw new ObjectDisposedException(nameof(Snapshot)) : handle;

        public ulong Hash
        {
            get
            {
                ulong hash;
                world.Engine.Check(salvo_snapshot_hash(Handle, &hash));
                return hash;
            }
        }

        public void Take()
        {
            fixed (IntPtr* place = &handle) world.Engine.Check(salvo_world_snapshot(world.Handle, place));
        }

        public void Restore() => world.Engine.Check(salvo_world_restore(world.Handle, Handle));

        /// <summary>Names the first object and field that differ, or gives null.</summary>
        public string? Diff(Snapshot other)
        {
            Text text;
            world.Engine.Check(salvo_snapshot_diff(Handle, other.Handle, &text));
            return text.IsNull ? null : text.ToString();
        }

        public void Dispose()
        {
            if (!world.Engine.IsDisposed) salvo_snapshot_destroy(handle);
            handle = IntPtr.Zero;
        }
    }
}
