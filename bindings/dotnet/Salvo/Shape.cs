using System;
using System.Numerics;
using Salvo.Native;
using static Salvo.Native.Api;

namespace Salvo
{
    /// <summary>Immutable geometry. Bodies and compounds keep their own hold, so dispose of it once they are made.</summary>
    public sealed unsafe class Shape : IDisposable
    {
        readonly Engine engine;
        IntPtr handle;

        Shape(Engine engine, Status status, IntPtr* made)
        {
            engine.Check(status);
            this.engine = engine;
            handle = *made;
        }

        public IntPtr Handle =>
            handle == IntPtr.Zero || engine.IsDisposed ? throw new ObjectDisposedException(nameof(Shape)) : handle;

        public static Shape Sphere(Engine engine, double radius)
        {
            IntPtr made;
            return new Shape(engine, salvo_shape_sphere(engine.Handle, radius, &made), &made);
        }

        public static Shape Capsule(Engine engine, Vec3 a, Vec3 b, double radius)
        {
            IntPtr made;
            return new Shape(engine, salvo_shape_capsule(engine.Handle, a, b, radius, &made), &made);
        }

        public static Shape Box(Engine engine, Vec3 size)
        {
            IntPtr made;
            return new Shape(engine, salvo_shape_box(engine.Handle, size, &made), &made);
        }

        public static Shape Plane(Engine engine, Vec3 normal)
        {
            IntPtr made;
            return new Shape(engine, salvo_shape_plane(engine.Handle, normal, &made), &made);
        }

        public static Shape Hull(Engine engine, ReadOnlySpan<Vec3> points)
        {
            IntPtr made;
            fixed (Vec3* first = points)
                return new Shape(engine, salvo_shape_hull(engine.Handle, first, (nuint)points.Length, &made), &made);
        }

        /// <summary>Three indices, from 0, for each triangle.</summary>
        public static Shape Mesh(Engine engine, ReadOnlySpan<Vector3> vertices, ReadOnlySpan<int> indices)
        {
            if (indices.Length % 3 != 0) throw new ArgumentException("a triangle takes three indices", nameof(indices));
            IntPtr made;
            fixed (Vector3* points = vertices)
            fixed (int* corners = indices)
            {
                Status status = salvo_shape_mesh(engine.Handle, (float*)points, (nuint)vertices.Length,
                    (uint*)corners, (nuint)(indices.Length / 3), &made);
                return new Shape(engine, status, &made);
            }
        }

        /// <summary>Row by row, along +x and then +z.</summary>
        public static Shape Heightfield(Engine engine, ReadOnlySpan<float> heights, int columns, double cellSize)
        {
            if (columns <= 0 || heights.Length % columns != 0)
                throw new ArgumentException("the heights must fill whole rows", nameof(heights));
            IntPtr made;
            HeightfieldDef def = HeightfieldDef.Default;
            (def.Columns, def.Rows, def.CellSize) = ((nuint)columns, (nuint)(heights.Length / columns), cellSize);
            fixed (float* first = heights)
            {
                def.Heights = first;
                return new Shape(engine, salvo_shape_heightfield(engine.Handle, &def, &made), &made);
            }
        }

        public static Shape Compound(Engine engine, ReadOnlySpan<CompoundPart> parts)
        {
            IntPtr made;
            fixed (CompoundPart* first = parts)
                return new Shape(engine, salvo_shape_compound(engine.Handle, first, (nuint)parts.Length, &made), &made);
        }

        /// <summary>This shape as a part of a compound. The name is its hit zone.</summary>
        public CompoundPart AsPart(string? name, Vec3 position = default, Quat rotation = default) =>
            new CompoundPart { Shape = Handle, Position = position, Rotation = rotation, Name = name == null ? default : engine.Name(name) };

        public void Dispose()
        {
            if (!engine.IsDisposed) salvo_shape_release(handle);
            handle = IntPtr.Zero;
        }
    }
}
