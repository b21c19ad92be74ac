import type { Body, Engine, Event, Vec3, World } from "salvo-engine";
import type { Color, Frame, Solid, Traces } from "../protocol";

const MAX_TRAILS = 3000;
const MAX_BODIES = 500;
const MAX_MARKS_A_STEP = 20;
const SHOT_COLOR: Color = [1, 0.85, 0.5];
const RAY_COLOR: Color = [0.6, 0.85, 1];

/** A view's colour is 0xRRGGBB, or three numbers from 0 to 1. */
function colorOf(value: unknown): Color | undefined {
  if (typeof value === "number") return [16, 8, 0].map((shift) => ((value >> shift) & 255) / 255) as Color;
  const channels = Object.values(value ?? {});
  return channels.length === 3 && channels.every(Number.isFinite) ? (channels as Color) : undefined;
}

const numberOr = (value: unknown, otherwise: number) =>
  Number.isFinite(value) ? (value as number) : otherwise;
const listOf = ({ x, y, z }: Vec3) => [x, y, z];

/** Turns a world into what the page draws. */
export class Observer {
  #arrays = { ids: new BigUint64Array(), prefabs: new Uint32Array(), positions: new Float32Array() };
  #looks = new Map<number | string, number[]>();
  #lastPlaces = new Map<bigint, ArrayLike<number>>();
  #traces: Traces[] = [];

  constructor(
    private readonly engine: Engine,
    private readonly world: World,
  ) {}

  forgetLooks(): void {
    this.#looks.clear();
  }

  forgetPaths(): void {
    this.#lastPlaces.clear();
  }

  /** The colour, size and collision radius of a prefab by its number, or of an effect by its name. */
  #lookOf(key: number | string): number[] {
    const known = this.#looks.get(key);
    if (known) return known;
    const [kind, name] =
      typeof key === "number" ? ["projectile", this.engine.prefabName(key) ?? ""] : ["effect", key];
    // An effect need not be defined, and a projectile flies on after its definition is deleted.
    const isDefined = this.engine.definitions(kind).includes(name);
    const get = (path: string) => (isDefined ? this.engine.get(kind, name, path) : undefined);
    const size = kind === "effect" ? numberOr(get("view.radius"), 0.3) : numberOr(get("view.size"), 0.15);
    const look = [
      ...(colorOf(get("view.color")) ?? SHOT_COLOR),
      size,
      kind === "effect" ? 0 : numberOr(get("collisionRadius"), 0),
    ];
    this.#looks.set(key, look);
    return look;
  }

  #draw(): number {
    const room = 2 * this.world.projectileCount;
    if (this.world.projectileCount > this.#arrays.ids.length)
      this.#arrays = {
        ids: new BigUint64Array(room),
        prefabs: new Uint32Array(room),
        positions: new Float32Array(3 * room),
      };
    return this.world.draw(this.#arrays);
  }

  #describe({ type, time, prefab, projectile, name, amount, part, material }: Event): string {
    const words = [
      projectile ? this.engine.prefabName(prefab) : "",
      type === "damage" ? +amount.toFixed(1) : "",
      name,
      part,
      material,
    ];
    return [`${time.toFixed(2)} s`, type, ...words].filter(Boolean).join("  ").slice(0, 300);
  }

  afterStep(): void {
    const traces: Traces = {
      time: this.world.time,
      segments: new Float32Array(),
      blasts: [],
      damages: [],
      events: [],
    };
    const segments: number[] = [];
    const count = this.#draw();
    const hasTrails = count <= MAX_TRAILS;
    const addSegment = (from: ArrayLike<number> | undefined, to: ArrayLike<number>, color: number[]) => {
      if (!from || !hasTrails) return;
      for (const triple of [from, to, color]) segments.push(triple[0] ?? 0, triple[1] ?? 0, triple[2] ?? 0);
    };
    const addMark = <T>(marks: T[], make: () => T) => marks.length < MAX_MARKS_A_STEP && marks.push(make());

    for (const event of this.world.events()) {
      const { type, position, point, projectile } = event;
      addMark(traces.events, () => this.#describe(event));
      if (type === "ray")
        addSegment(listOf(position), listOf(point), projectile ? this.#lookOf(event.prefab) : RAY_COLOR);
      if (type === "damage") addMark(traces.damages, () => ({ position: point, amount: event.amount }));
      if (type === "effect")
        addMark(traces.blasts, () => {
          const look = this.#lookOf(event.name ?? "");
          return { position, radius: look[3] ?? 0, color: look.slice(0, 3) as Color };
        });
      // These give the corners of a path, and the whole of one that begins and ends within a step.
      if (type === "collision" || type === "destroy")
        addSegment(this.#lastPlaces.get(projectile), listOf(position), this.#lookOf(event.prefab));
      if (type === "collision" || type === "launch") this.#lastPlaces.set(projectile, listOf(position));
    }

    const { ids, prefabs } = this.#arrays;
    const positions = this.#arrays.positions.slice(0, 3 * count);
    const places = new Map<bigint, ArrayLike<number>>();
    for (const [index, id] of ids.subarray(0, hasTrails ? count : 0).entries()) {
      const place = positions.subarray(3 * index, 3 * index + 3);
      addSegment(this.#lastPlaces.get(id), place, this.#lookOf(prefabs[index] ?? 0));
      places.set(id, place);
    }
    this.#lastPlaces = places;
    this.#traces.push({ ...traces, segments: Float32Array.from(segments) });
  }

  #solidsOf(body: Body): Solid[] {
    const { isTarget, isDead, isDisabled } = body.read();
    const role = isDead || isDisabled ? "absent" : isTarget ? "target" : "collider";
    const color = colorOf(body.get("data.view.color"));
    return body
      .hitboxes()
      .map(({ position, rotation, parts }) => ({ position, rotation, parts, role, color }));
  }

  frame(): Omit<Frame, "timeline"> {
    const { world } = this;
    const count = this.#draw();
    const looks = new Float32Array(5 * count);
    for (const [index, prefab] of this.#arrays.prefabs.subarray(0, count).entries())
      looks.set(this.#lookOf(prefab), 5 * index);
    const zones = world
      .zones()
      .slice(0, MAX_BODIES)
      .map((zone): Solid => {
        const { position, rotation } = zone.read();
        return {
          position,
          rotation,
          parts: zone.parts(),
          role: "zone",
          color: colorOf(zone.get("definition.view.color")),
        };
      });
    const solids = [
      ...world
        .bodies()
        .slice(0, MAX_BODIES)
        .flatMap((body) => this.#solidsOf(body)),
      ...zones,
    ];
    const positions = this.#arrays.positions.slice(0, 3 * count);
    return { time: world.time, count, positions, looks, solids, traces: this.#traces.splice(0) };
  }
}
