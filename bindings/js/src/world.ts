import type { Core } from "./core.js";
import { type DrawArrays, type DrawOptions, draw } from "./draw.js";
import { SalvoError } from "./error.js";
import { read, readList, readStruct, toId, toNumber, toU32 } from "./marshal.js";
import { Body, Inventory, Play, Projectile, Weapon } from "./objects.js";
import type * as raw from "./raw.js";
import { enums, structs } from "./raw.js";
import { Shape } from "./shape.js";
import { Snapshot } from "./snapshot.js";
import type { Id, Prefab, Vec3Like } from "./types.js";
import { callMethod, entriesOf, getValue, setValue, type Value } from "./values.js";

export interface LaunchOptions extends Omit<raw.LaunchDef, "dataCount"> {
  /** Copied into the projectile's `data` before any of its scripts run. */
  data?: Record<string, Value>;
}

export interface PlayOptions extends Omit<raw.PlayDef, "argCount"> {
  args?: Record<string, number>;
}

export interface ReplicationOptions extends Omit<raw.ReplicationDef, "predictCount"> {
  /** The user ids of the shooters whose shots a client fires at once. */
  predicts?: readonly bigint[];
}

/** One simulation. It keeps its memory until it or its engine is destroyed. */
export class World {
  readonly #core: Core;
  #address: number;

  /** @internal */
  constructor(core: Core, address: number) {
    this.#core = core;
    this.#address = address;
  }

  /** @internal */
  get address(): number {
    if (this.#core.engine === 0) throw new SalvoError("errorState", "the engine was destroyed");
    if (this.#address === 0) throw new SalvoError("errorState", "the world was destroyed");
    return this.#address;
  }

  get time(): number {
    return this.#core.c._salvo_world_time(this.address);
  }

  get projectileCount(): number {
    return this.#core.c._salvo_world_projectile_count(this.address);
  }

  /** The same scripts, seed and inputs give the same hash on every platform. */
  hash(): bigint {
    return BigInt.asUintN(64, this.#core.c._salvo_world_hash(this.address));
  }

  /** An error in a callback is an event, not a failed step. */
  step(dt: number): void {
    this.#core.run(() => this.#core.c._salvo_world_step(this.address, toNumber(dt, "dt")));
  }

  /** Runs its scene's onFinish. */
  finish(): void {
    this.#core.run(() => this.#core.c._salvo_scene_finish(this.address));
  }

  destroy(): void {
    const core = this.#core;
    if (this.#address !== 0 && core.engine !== 0) core.run(() => core.c._salvo_world_destroy(this.#address));
    this.#address = 0;
  }

  /** Any field that Lua has, by a path such as "data.score". */
  get(path: string): Value {
    return getValue(this.#core, { world: this.address }, path);
  }

  set(path: string, value: Value): void {
    setValue(this.#core, { world: this.address }, path, value);
  }

  /** Any method that Lua has, such as "sendMessage". */
  call(method: string, ...values: Value[]): Value {
    return callMethod(this.#core, { world: this.address }, method, values);
  }

  // Objects.

  /** For an id from an event, a query or a loaded save. */
  body(id: Id): Body {
    return new Body(this.#core, this, toId(id, "id"));
  }

  projectile(id: Id): Projectile {
    return new Projectile(this.#core, this, toId(id, "id"));
  }

  weapon(id: Id): Weapon {
    return new Weapon(this.#core, this, toId(id, "id"));
  }

  inventory(id: Id): Inventory {
    return new Inventory(this.#core, this, toId(id, "id"));
  }

  #add(call: (core: Core, out: number) => number): bigint {
    return this.#core.fetchId((out) => call(this.#core, out));
  }

  #ids(call: (core: Core, first: number, count: number) => number): bigint[] {
    const core = this.#core;
    return core.fetchList(
      8,
      (first, count) => call(core, first, count),
      (address) => core.heap.u64(address),
    );
  }

  addCollider(options: raw.BodyDef): Body {
    return this.body(
      this.#add((core, out) =>
        core.c._salvo_collider_add(this.address, core.def("salvo_body_def", options), out),
      ),
    );
  }

  /** With the name of a salvo.target, the options override its fields. */
  addTarget({ definition, ...options }: raw.BodyDef & { definition?: string } = {}): Body {
    const id = this.#add((core, out) => {
      const def = core.def("salvo_body_def", options);
      if (definition === undefined) return core.c._salvo_target_add(this.address, def, out);
      return core.c._salvo_target_add_named(this.address, core.heap.text(definition, "definition"), def, out);
    });
    return this.body(id);
  }

  /** With the name of a salvo.zone, the options override its fields. */
  addZone({ definition, ...options }: raw.ZoneDef & { definition?: string }): Body {
    const id = this.#add((core, out) => {
      const name = definition === undefined ? 0 : core.heap.text(definition, "definition");
      return core.c._salvo_zone_add(this.address, name, core.def("salvo_zone_def", options), out);
    });
    return this.body(id);
  }

  /** Every collider and target, in no particular order. */
  bodies(): Body[] {
    return this.#ids(({ c }, first, count) => c._salvo_world_bodies(this.address, first, count)).map((id) =>
      this.body(id),
    );
  }

  zones(): Body[] {
    return this.#ids(({ c }, first, count) => c._salvo_world_zones(this.address, first, count)).map((id) =>
      this.body(id),
    );
  }

  /** It starts unequipped. */
  addWeapon(name: string, options?: raw.WeaponDef): Weapon {
    const id = this.#add((core, out) =>
      core.c._salvo_weapon_add(
        this.address,
        core.heap.text(name, "name"),
        core.def("salvo_weapon_def", options),
        out,
      ),
    );
    return this.weapon(id);
  }

  addInventory(names: readonly string[], options?: raw.WeaponDef): Inventory {
    const id = this.#add((core, out) => {
      const def = core.def("salvo_weapon_def", options);
      return core.c._salvo_inventory_add(
        this.address,
        core.heap.texts(names, "a name"),
        names.length,
        def,
        out,
      );
    });
    return this.inventory(id);
  }

  // Projectiles.

  #launchDef({ data, ...options }: LaunchOptions, at?: number): number {
    const entries = data && entriesOf(this.#core, data);
    return this.#core.def(
      "salvo_launch_def",
      options,
      { data: entries?.items, dataCount: entries?.count ?? 0 },
      at,
    );
  }

  launch(prefab: Prefab, options: LaunchOptions = {}): Projectile {
    return this.projectile(
      this.#add((core, out) =>
        core.c._salvo_launch(this.address, core.prefab(prefab), this.#launchDef(options), out),
      ),
    );
  }

  /** Starts a salvo.pattern. */
  play(pattern: string, { args = {}, ...options }: PlayOptions = {}): Play {
    const id = this.#add((core, out) => {
      const list = Object.entries(args).map(([name, value]) => ({ name, value }));
      const own = { args: core.array("salvo_pattern_arg", list, "args"), argCount: list.length };
      return core.c._salvo_play(
        this.address,
        core.heap.text(pattern, "pattern"),
        core.def("salvo_play_def", options, own),
        out,
      );
    });
    return new Play(this.#core, this, id);
  }

  /** Destroys every projectile that fits, and counts them. */
  cancelShots(options?: raw.CancelDef): number {
    const core = this.#core;
    return core.fetchWord((out) =>
      core.c._salvo_world_cancel_shots(this.address, core.def("salvo_cancel_def", options), out),
    );
  }

  /** Fills the arrays for instanced drawing, and counts the projectiles. It throws if they do not fit. */
  draw(arrays: DrawArrays, options: DrawOptions = {}): number {
    return this.#core.use(() => draw(this.#core, this.address, arrays, options));
  }

  // Events.

  /** The last step's events in time order, led by those raised before it. */
  events(): raw.Event[] {
    const core = this.#core;
    return core.use(() => {
      const list = core.heap.temporary(structs.salvo_events.size);
      core.c._salvo_world_events(list, this.address);
      return readList(core, list, "salvo_event");
    });
  }

  /** One of them with every field that Lua sees, such as a custom event's `data`. */
  eventJson(index: number): string {
    const core = this.#core;
    return core.fetchText((out) => core.c._salvo_event_json(this.address, toU32(index, "index"), out)) ?? "";
  }

  /** Whether the last step went over a time that was reached before. Its events are then not news. */
  get isReplaying(): boolean {
    return this.#core.c._salvo_world_is_replaying(this.address) !== 0;
  }

  /** How the past differs from the events that were given, since a restore. */
  replayEvents(): raw.Replay & { cancelled: raw.Event[]; added: raw.Event[] } {
    const core = this.#core;
    const { cancelled, added } = structs.salvo_replay.fields;
    return core.fetch(
      (out) => core.c._salvo_world_replay_events(this.address, out),
      (out) => ({
        ...readStruct<raw.Replay>(core, core.heap.u32(out), "salvo_replay"),
        cancelled: readList(core, core.heap.u32(out) + cancelled[0], "salvo_event"),
        added: readList(core, core.heap.u32(out) + added[0], "salvo_event"),
      }),
    );
  }

  // Queries.

  /** The nearest hit of a ray, or with a `radius` of a sphere. */
  sweep(options: raw.SweepDef): raw.Hit | undefined {
    const core = this.#core;
    return core.fetchStruct("salvo_hit", (out) =>
      core.c._salvo_world_sweep(this.address, core.def("salvo_sweep_def", options), out),
    );
  }

  #hits(call: (core: Core, out: number) => number): raw.Hit[] {
    return this.#core.fetch(
      (out) => call(this.#core, out),
      (out) => readList(this.#core, out, "salvo_hit"),
    );
  }

  sweepAll(options: raw.SweepDef): raw.Hit[] {
    return this.#hits((core, out) =>
      core.c._salvo_world_sweep_all(this.address, core.def("salvo_sweep_def", options), out),
    );
  }

  overlap(options: raw.OverlapDef): raw.Hit[] {
    return this.#hits((core, out) =>
      core.c._salvo_world_overlap(this.address, core.def("salvo_overlap_def", options), out),
    );
  }

  /** Nearest first. */
  findTargets(options: raw.SearchDef): Body[] {
    return this.#ids((core, first, count) =>
      core.c._salvo_world_find_targets(this.address, core.def("salvo_search_def", options), first, count),
    ).map((id) => this.body(id));
  }

  findProjectiles(center: Vec3Like, radius: number): Projectile[] {
    return this.#ids((core, first, count) =>
      core.c._salvo_world_find_projectiles(
        this.address,
        core.vector(center, "center"),
        toNumber(radius, "radius"),
        first,
        count,
      ),
    ).map((id) => this.projectile(id));
  }

  /** The direction in which a launch meets its own `aim` or `aimPoint`. */
  solveAim(prefab: Prefab, launch: LaunchOptions, options?: raw.AimDef): raw.Aim {
    const core = this.#core;
    return core.fetchStruct("salvo_aim", (out) =>
      core.c._salvo_world_solve_aim(
        this.address,
        core.prefab(prefab),
        this.#launchDef(launch),
        core.def("salvo_aim_def", options),
        out,
      ),
    );
  }

  /** Flies a shot ahead, and changes nothing. */
  predict(
    prefab: Prefab,
    launch: LaunchOptions,
    options?: raw.PredictionDef,
  ): { points: raw.Vec3[]; time: number; hit?: raw.Hit } {
    const core = this.#core;
    const { fields } = structs.salvo_prediction;
    return core.fetch(
      (out) =>
        core.c._salvo_world_predict(
          this.address,
          core.prefab(prefab),
          this.#launchDef(launch),
          core.def("salvo_prediction_def", options),
          out,
        ),
      (out) => {
        const found = core.heap.u32(out);
        const { time, pointCount } = readStruct<raw.Prediction>(core, found, "salvo_prediction");
        const first = core.heap.u32(found + fields.points[0]);
        const hit = core.heap.u32(found + fields.hit[0]);
        const pointAt = (_: unknown, index: number) =>
          read(core, first + index * structs.salvo_vec3.size, "salvo_vec3") as raw.Vec3;
        return {
          time,
          points: Array.from({ length: pointCount }, pointAt),
          hit: hit ? readStruct(core, hit, "salvo_hit") : undefined,
        };
      },
    );
  }

  // Snapshots and saves.

  /** Given an old snapshot, it uses that one's memory again. */
  snapshot(reused?: Snapshot): Snapshot {
    const core = this.#core;
    const address = core.fetchWord((out) => {
      core.heap.view.setUint32(out, reused ? Snapshot.addressIn(core, reused) : 0, true);
      return core.c._salvo_world_snapshot(this.address, out);
    });
    return reused ?? new Snapshot(core, address);
  }

  restore(snapshot: Snapshot): void {
    const core = this.#core;
    core.run(() => core.c._salvo_world_restore(this.address, Snapshot.addressIn(core, snapshot)));
  }

  /** From now on each step first goes back this many ticks and plays them again, and throws at a difference. */
  syncTest(ticks: number): void {
    this.#core.run(() => this.#core.c._salvo_world_sync_test(this.address, toU32(ticks, "ticks")));
  }

  /** `shapes` are named instead of stored, and `loadWorld` must be given equal ones. */
  save({ shapes = [] }: { shapes?: readonly Shape[] } = {}): Uint8Array<ArrayBuffer> {
    const core = this.#core;
    return core.fetchBytes((bytes, size) =>
      core.c._salvo_world_save(
        this.address,
        core.def("salvo_save_def", {}, Shape.listFields(core, shapes)),
        bytes,
        size,
      ),
    ) as Uint8Array<ArrayBuffer>;
  }

  // Records: shots for other worlds to fly.

  replicate({ predicts = [], ...options }: ReplicationOptions = {}): void {
    const core = this.#core;
    core.run(() => {
      const own = {
        predicts: core.heap.copyIn(BigUint64Array.from(predicts)),
        predictCount: predicts.length,
      };
      return core.c._salvo_world_replicate(this.address, core.def("salvo_replication_def", options, own));
    });
  }

  /** A server's oldest record that has not been taken. */
  takeRecord(): Uint8Array<ArrayBuffer> | undefined {
    return this.#core.fetchBytes((bytes, size) =>
      this.#core.c._salvo_world_take_record(this.address, bytes, size),
    );
  }

  receiveRecord(record: Uint8Array): raw.RecordOutcome {
    const core = this.#core;
    const outcome = core.fetchWord((out) =>
      core.c._salvo_world_receive_record(this.address, core.heap.copyIn(record), record.byteLength, out),
    );
    return enums.salvo_record_outcome[outcome] as raw.RecordOutcome;
  }
}
