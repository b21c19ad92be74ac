using System;
using System.Numerics;
using Salvo.Native;
using static Salvo.Native.Api;

namespace Salvo
{
    // Projectiles, drawing and weapons.
    public sealed unsafe partial class World
    {
        public ulong Launch(uint prefab, LaunchDef def)
        {
            ulong id;
            Engine.Check(salvo_launch(Handle, prefab, &def, &id));
            return id;
        }

        public ulong Launch(uint prefab, Vec3 position, Vec3 direction, ulong owner = 0)
        {
            LaunchDef def = LaunchDef.Default;
            (def.Position, def.Direction, def.Owner) = (position, direction, owner);
            return Launch(prefab, def);
        }

        public ProjectileInfo ReadProjectile(ulong projectile)
        {
            ProjectileInfo* info;
            Engine.Check(salvo_projectile_read(Handle, projectile, &info));
            return *info;
        }

        /// <summary>
        /// Fills the spans that are not empty, each of which needs room for every projectile, and gives how many
        /// there are. Alpha goes from 0 at the start of the last step to 1 at its end. A prefab of 0 is all.
        /// </summary>
        public int Draw(Span<Vector3> positions, Span<Quaternion> rotations = default, Span<uint> prefabs = default,
            double alpha = 1, uint prefab = 0)
        {
            DrawDef def = DrawDef.Default;
            static int Room(int length) => length == 0 ? int.MaxValue : length;
            def.Capacity = (nuint)Math.Min(positions.Length, Math.Min(Room(rotations.Length), Room(prefabs.Length)));
            (def.Alpha, def.Only) = (alpha, prefab);
            nuint count;
            fixed (void* places = positions, turns = rotations, kinds = prefabs)
            {
                def.Positions.First = places;
                def.Rotations.First = turns;
                def.Prefabs.First = kinds;
                Engine.Check(salvo_world_draw(Handle, &def, &count));
            }
            return (int)count;
        }

        /// <summary>It starts unequipped.</summary>
        public Weapon AddWeapon(string name, ulong owner = 0)
        {
            ulong id;
            WeaponDef def = WeaponDef.Default;
            def.Owner = owner;
            Engine.Check(salvo_weapon_add(Handle, name, &def, &id));
            return new Weapon(this, id);
        }

        /// <summary>It equips its first weapon.</summary>
        public Weapon AddInventory(string[] names, ulong owner = 0)
        {
            ulong id;
            WeaponDef def = WeaponDef.Default;
            def.Owner = owner;
            fixed (Text* texts = Array.ConvertAll(names, Engine.Name))
                Engine.Check(salvo_inventory_add(Handle, texts, (nuint)names.Length, &def, &id));
            return new Weapon(this, id);
        }
    }
}
