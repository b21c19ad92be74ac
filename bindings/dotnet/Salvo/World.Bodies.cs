using System;
using System.Numerics;
using Salvo.Native;
using static Salvo.Native.Api;

namespace Salvo
{
    // Colliders, targets and queries. A def starts from its Default, and salvo.h has its fields.
    public sealed unsafe partial class World
    {
        public ulong AddCollider(Shape shape, BodyDef def)
        {
            ulong id;
            def.Shape = shape.Handle;
            Engine.Check(salvo_collider_add(Handle, &def, &id));
            return id;
        }

        public ulong AddTarget(Shape? shape, BodyDef def)
        {
            ulong id;
            def.Shape = shape?.Handle ?? IntPtr.Zero;
            Engine.Check(salvo_target_add(Handle, &def, &id));
            return id;
        }

        /// <summary>One that salvo.target defines.</summary>
        public ulong AddTarget(string definition, BodyDef def)
        {
            ulong id;
            Engine.Check(salvo_target_add_named(Handle, definition, &def, &id));
            return id;
        }

        public void RemoveBody(ulong body) => Engine.Check(salvo_body_remove(Handle, body));

        /// <summary>Sweeps it there over the next step.</summary>
        public void MoveTo(ulong body, Vec3 position, Quat? rotation = null)
        {
            Quat turn = rotation.GetValueOrDefault();
            Engine.Check(salvo_body_move_to(Handle, body, position, rotation.HasValue ? &turn : null));
        }

        public void Teleport(ulong body, Vec3 position, Quat? rotation = null)
        {
            Quat turn = rotation.GetValueOrDefault();
            Engine.Check(salvo_body_teleport(Handle, body, position, rotation.HasValue ? &turn : null));
        }

        /// <summary>Moves its compound's parts there, in the body's frame, over the next step.</summary>
        public void Pose(ulong body, ReadOnlySpan<Vector3> positions, ReadOnlySpan<Quaternion> rotations, bool teleport = false)
        {
            if (positions.Length != rotations.Length)
                throw new ArgumentException("there must be a rotation for each position", nameof(rotations));
            PoseDef def = PoseDef.Default;
            (def.Count, def.Teleport) = ((nuint)positions.Length, teleport);
            fixed (Vector3* places = positions)
            fixed (Quaternion* turns = rotations)
            {
                def.Positions = (float*)places;
                def.Rotations = (float*)turns;
                Engine.Check(salvo_body_pose(Handle, body, &def));
            }
        }

        public void SetEnabled(ulong body, bool enabled) => Engine.Check(salvo_body_set_enabled(Handle, body, enabled));

        public void Damage(ulong target, DamageDef def) => Engine.Check(salvo_target_damage(Handle, target, &def));

        /// <summary>A health of 0 is the one that it was added with.</summary>
        public void Revive(ulong target, double health = 0) => Engine.Check(salvo_target_revive(Handle, target, health));

        public BodyInfo ReadBody(ulong body)
        {
            BodyInfo* info;
            Engine.Check(salvo_body_read(Handle, body, &info));
            return *info;
        }

        /// <summary>A ray cast, or a sphere's sweep if the def has a radius.</summary>
        public Hit? Sweep(SweepDef def)
        {
            Hit* hit;
            Engine.Check(salvo_world_sweep(Handle, &def, &hit));
            return hit == null ? (Hit?)null : *hit;
        }

        /// <summary>Nearest first. The span lasts until the next call on the world.</summary>
        public ReadOnlySpan<ulong> FindTargets(SearchDef def)
        {
            ulong* ids;
            nuint count;
            Engine.Check(salvo_world_find_targets(Handle, &def, &ids, &count));
            return new ReadOnlySpan<ulong>(ids, (int)count);
        }
    }
}
