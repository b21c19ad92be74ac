using Salvo.Native;
using static Salvo.Native.Api;

namespace Salvo
{
    /// <summary>
    /// A weapon or an inventory. Modes and slots count from 1. A call that makes no sense in the present state
    /// does nothing, and gives false.
    /// </summary>
    public readonly unsafe struct Weapon
    {
        readonly World world;

        public Weapon(World world, ulong id) => (this.world, Id) = (world, id);

        public ulong Id { get; }

        public void SetEye(Vec3 position, Vec3 direction) =>
            world.Engine.Check(salvo_weapon_set_eye(world.Handle, Id, position, direction));

        /// <summary>From now on it aims and hits as the world was this long ago.</summary>
        public void SetRewind(double seconds) => world.Engine.Check(salvo_weapon_set_rewind(world.Handle, Id, seconds));

        public bool Trigger(bool down, uint mode = 1)
        {
            Flag done;
            return Done(salvo_weapon_trigger(world.Handle, Id, mode, down, &done), &done);
        }

        public bool Reload(uint mode = 1)
        {
            Flag done;
            return Done(salvo_weapon_reload(world.Handle, Id, mode, &done), &done);
        }

        public bool Equip()
        {
            Flag done;
            return Done(salvo_weapon_equip(world.Handle, Id, &done), &done);
        }

        public bool Unequip()
        {
            Flag done;
            return Done(salvo_weapon_unequip(world.Handle, Id, &done), &done);
        }

        /// <summary>For an inventory.</summary>
        public bool Select(uint slot)
        {
            Flag done;
            return Done(salvo_inventory_select(world.Handle, Id, slot, &done), &done);
        }

        public WeaponInfo Read(uint mode = 1)
        {
            WeaponInfo* info;
            world.Engine.Check(salvo_weapon_read(world.Handle, Id, mode, &info));
            return *info;
        }

        public void Remove() => world.Engine.Check(salvo_weapon_remove(world.Handle, Id));

        bool Done(Status status, Flag* done)
        {
            world.Engine.Check(status);
            return *done;
        }
    }
}
