// What is in a world. Each is only an id, so any number of them may stand for one object.
import type { Core } from "./core.js";
import { readStruct, toId, toNumber, toU32 } from "./marshal.js";
import {
  type ApplyDef,
  type BodyInfo,
  type CompoundPart,
  type DamageDef,
  type ProjectileInfo,
  type ReflectDef,
  structs,
  type WeaponInfo,
} from "./raw.js";
import { type DrawnPart, partsOf, Shape } from "./shape.js";
import type { Id, QuatLike, Vec3Like } from "./types.js";
import { callMethod, getValue, ObjectId, setValue, type Value } from "./values.js";
import type { World } from "./world.js";

export class Handle extends ObjectId {
  /** @internal */
  constructor(
    /** @internal */
    protected readonly core: Core,
    readonly world: World,
    id: bigint,
  ) {
    super(id);
  }

  /**
   * How most of the C functions start.
   * @internal
   */
  protected get self(): [world: number, id: bigint] {
    return [this.world.address, this.id];
  }

  get #subject(): object {
    return { world: this.world.address, object: this.id };
  }

  /** Any field that Lua has, by a path such as "data.score". */
  get(path: string): Value {
    return getValue(this.core, this.#subject, path);
  }

  set(path: string, value: Value): void {
    setValue(this.core, this.#subject, path, value);
  }

  /** Any method that Lua has. */
  call(method: string, ...values: Value[]): Value {
    return callMethod(this.core, this.#subject, method, values);
  }
}

export interface Pose {
  /** x, y, z for each part of its compound. */
  positions?: Float32Array;
  /** x, y, z, w for each. */
  rotations?: Float32Array;
  teleport?: boolean;
}

/** A collider, a target or a zone. */
export class Body extends Handle {
  read(): BodyInfo {
    return this.core.fetchStruct("salvo_body_info", (out) => this.core.c._salvo_body_read(...this.self, out));
  }

  /** Its shape's pieces in its own frame, for drawing. */
  parts(): DrawnPart[] {
    const { core } = this;
    return core.fetch(
      (out) => core.c._salvo_body_read(...this.self, out),
      (out) => partsOf(core, core.heap.u32(core.heap.u32(out) + structs.salvo_body_info.fields.shape[0])),
    );
  }

  /** Its parts in the world as posed, now or at a past time, each with its pieces. */
  hitboxes(at?: number): (CompoundPart & { parts: DrawnPart[] })[] {
    const { core } = this;
    const { size, fields } = structs.salvo_compound_part;
    const time = () => (at === undefined ? 0 : core.heap.copyIn(Float64Array.of(at)));
    return core.fetchList(
      size,
      (first, count) => core.c._salvo_body_hitboxes(...this.self, time(), first, count),
      (part) => ({
        ...readStruct<CompoundPart>(core, part, "salvo_compound_part"),
        parts: partsOf(core, core.heap.u32(part + fields.shape[0])),
      }),
    );
  }

  /** Sweeps it there over the next step. */
  moveTo(position: Vec3Like, rotation?: QuatLike): void {
    const { core } = this;
    core.run(() =>
      core.c._salvo_body_move_to(...this.self, core.vector(position, "position"), core.rotation(rotation)),
    );
  }

  teleport(position: Vec3Like, rotation?: QuatLike): void {
    const { core } = this;
    core.run(() =>
      core.c._salvo_body_teleport(...this.self, core.vector(position, "position"), core.rotation(rotation)),
    );
  }

  setVelocity(velocity: Vec3Like): void {
    this.core.run(() =>
      this.core.c._salvo_body_set_velocity(...this.self, this.core.vector(velocity, "velocity")),
    );
  }

  pose({ positions, rotations, ...options }: Pose): void {
    const { core } = this;
    const count = positions ? positions.length / 3 : (rotations?.length ?? 0) / 4;
    if (rotations && rotations.length !== 4 * count)
      throw new RangeError("positions and rotations differ in count");
    core.run(() => {
      const copy = (floats?: Float32Array) => floats && core.heap.copyIn(new Float32Array(floats));
      const own = { count, positions: copy(positions), rotations: copy(rotations) };
      return core.c._salvo_body_pose(...this.self, core.def("salvo_pose_def", options, own));
    });
  }

  setShape(shape: Shape | undefined): void {
    const { core } = this;
    core.run(() =>
      core.c._salvo_body_set_shape(...this.self, shape ? Shape.addressIn(core, shape, "shape") : 0),
    );
  }

  setEnabled(isEnabled: boolean): void {
    this.core.run(() => this.core.c._salvo_body_set_enabled(...this.self, isEnabled ? 1 : 0));
  }

  damage(options: DamageDef): void {
    this.core.run(() =>
      this.core.c._salvo_target_damage(...this.self, this.core.def("salvo_damage_def", options)),
    );
  }

  /** Gives it a status that salvo.status defines. */
  apply(status: string, options?: ApplyDef): void {
    const { core } = this;
    core.run(() =>
      core.c._salvo_target_apply(
        ...this.self,
        core.heap.text(status, "status"),
        core.def("salvo_apply_def", options),
      ),
    );
  }

  /** With no health, it has what it was added with. */
  revive(health = 0): void {
    this.core.run(() => this.core.c._salvo_target_revive(...this.self, toNumber(health, "health")));
  }

  remove(): void {
    this.core.run(() => this.core.c._salvo_body_remove(...this.self));
  }
}

export class Projectile extends Handle {
  read(): ProjectileInfo {
    const { core } = this;
    return core.fetchStruct("salvo_projectile_info", (out) =>
      core.c._salvo_projectile_read(...this.self, out),
    );
  }

  explode(): void {
    this.core.run(() => this.core.c._salvo_projectile_explode(...this.self));
  }

  destroy(): void {
    this.core.run(() => this.core.c._salvo_projectile_destroy(...this.self));
  }

  /** With no body, it is let go. */
  attach(body: Id = 0n): void {
    this.core.run(() => this.core.c._salvo_projectile_attach(...this.self, toId(body, "body")));
  }

  reflect(options?: ReflectDef): void {
    const { core } = this;
    core.run(() => core.c._salvo_projectile_reflect(...this.self, core.def("salvo_reflect_def", options)));
  }
}

/** Modes count from 1. A call that makes no sense in the present state does nothing, and gives false. */
export class Weapon extends Handle {
  read(mode = 1): WeaponInfo {
    const { core } = this;
    return core.fetchStruct("salvo_weapon_info", (out) =>
      core.c._salvo_weapon_read(...this.self, toU32(mode, "mode"), out),
    );
  }

  setEye(position: Vec3Like, direction: Vec3Like): void {
    const { core } = this;
    core.run(() =>
      core.c._salvo_weapon_set_eye(
        ...this.self,
        core.vector(position, "position"),
        core.vector(direction, "direction"),
      ),
    );
  }

  setBlade(hilt: Vec3Like, tip: Vec3Like): void {
    const { core } = this;
    core.run(() =>
      core.c._salvo_weapon_set_blade(...this.self, core.vector(hilt, "hilt"), core.vector(tip, "tip")),
    );
  }

  setRewind(seconds: number): void {
    this.core.run(() => this.core.c._salvo_weapon_set_rewind(...this.self, toNumber(seconds, "seconds")));
  }

  /** It fires a ready weapon at once, so set the eye first. */
  startFiring(mode = 1): boolean {
    return this.core.fetchFlag((out) =>
      this.core.c._salvo_weapon_trigger(...this.self, toU32(mode, "mode"), 1, out),
    );
  }

  stopFiring(mode = 1): boolean {
    return this.core.fetchFlag((out) =>
      this.core.c._salvo_weapon_trigger(...this.self, toU32(mode, "mode"), 0, out),
    );
  }

  reload(mode = 1): boolean {
    return this.core.fetchFlag((out) =>
      this.core.c._salvo_weapon_reload(...this.self, toU32(mode, "mode"), out),
    );
  }

  equip(): boolean {
    return this.core.fetchFlag((out) => this.core.c._salvo_weapon_equip(...this.self, out));
  }

  unequip(): boolean {
    return this.core.fetchFlag((out) => this.core.c._salvo_weapon_unequip(...this.self, out));
  }

  remove(): void {
    this.core.run(() => this.core.c._salvo_weapon_remove(...this.self));
  }
}

/** Several weapons, of which it acts as the current one. Slots count from 1. */
export class Inventory extends Weapon {
  select(slot: number): boolean {
    return this.core.fetchFlag((out) =>
      this.core.c._salvo_inventory_select(...this.self, toU32(slot, "slot"), out),
    );
  }

  next(): boolean {
    return this.core.fetchFlag((out) => this.core.c._salvo_inventory_next(...this.self, out));
  }

  previous(): boolean {
    return this.core.fetchFlag((out) => this.core.c._salvo_inventory_previous(...this.self, out));
  }
}

/** A bullet pattern that is being played. */
export class Play extends Handle {
  get isAlive(): boolean {
    return this.core.use(() => this.core.c._salvo_play_is_alive(...this.self) !== 0);
  }

  /** Its shots go on. */
  cancel(): void {
    this.core.run(() => this.core.c._salvo_play_cancel(...this.self));
  }
}
