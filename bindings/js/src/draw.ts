import type { Core } from "./core.js";
import { readStruct } from "./marshal.js";
import { type DrawDef, type DrawGroup, structs } from "./raw.js";
import type { Prefab } from "./types.js";

/** The game's own arrays, so they stay right when the engine's memory grows. Only those given are worked out. */
export interface DrawArrays {
  ids?: BigUint64Array;
  owners?: BigUint64Array;
  userIds?: BigUint64Array;
  prefabs?: Uint32Array;
  /** x, y, z for each. */
  positions?: Float32Array;
  velocities?: Float32Array;
  /** x, y, z, w for each. */
  rotations?: Float32Array;
  /** At the start of the last step, or at the launch if that is later. */
  previousPositions?: Float32Array;
  previousRotations?: Float32Array;
}

export interface DrawOptions extends Omit<DrawDef, "capacity" | "only"> {
  /** Leaves out every other prefab. */
  only?: Prefab;
  /** If given, the arrays are sorted by prefab, and this is filled with where each prefab's projectiles are. */
  groups?: DrawGroup[];
}

function readGroups(core: Core, address: number): DrawGroup[] {
  const { items, count } = structs.salvo_draw_groups.fields;
  const first = core.heap.u32(address + items[0]);
  return Array.from({ length: core.heap.u32(address + count[0]) }, (_, index) =>
    readStruct(core, first + index * structs.salvo_draw_group.size, "salvo_draw_group"),
  );
}

type Column = [type: typeof BigUint64Array | typeof Uint32Array | typeof Float32Array, width: number];

const COLUMNS: Record<keyof DrawArrays, Column> = {
  ids: [BigUint64Array, 1],
  owners: [BigUint64Array, 1],
  userIds: [BigUint64Array, 1],
  prefabs: [Uint32Array, 1],
  positions: [Float32Array, 3],
  velocities: [Float32Array, 3],
  rotations: [Float32Array, 4],
  previousPositions: [Float32Array, 3],
  previousRotations: [Float32Array, 4],
};

export function draw(
  core: Core,
  world: number,
  arrays: DrawArrays,
  { only, groups, ...options }: DrawOptions,
): number {
  const { c, heap } = core;
  let capacity = c._salvo_world_projectile_count(world);
  const columns = Object.entries(arrays).map(([name, array]) => {
    if (!Object.hasOwn(COLUMNS, name)) throw new TypeError(`draw has no array '${name}'`);
    const [type, width] = COLUMNS[name as keyof DrawArrays];
    if (!(array instanceof type)) throw new TypeError(`${name} must be a ${type.name}`);
    capacity = Math.min(capacity, Math.floor(array.length / width));
    return { name, array: array as ArrayBufferView, stride: width * type.BYTES_PER_ELEMENT, first: 0 };
  });
  for (const column of columns) column.first = heap.temporary(capacity * column.stride);
  const groupsAt = groups && heap.temporary(structs.salvo_draw_groups.size);
  const own = {
    capacity,
    groups: groupsAt,
    only: only === undefined ? 0 : core.prefab(only),
    ...Object.fromEntries(columns.map(({ name, first }) => [name, { first }])),
  };
  const count = core.fetchWord((out) =>
    c._salvo_world_draw(world, core.def("salvo_draw_def", options, own), out),
  );
  for (const { array, first, stride } of columns)
    new Uint8Array(array.buffer, array.byteOffset).set(heap.bytes.subarray(first, first + count * stride));
  if (groups && groupsAt) groups.splice(0, groups.length, ...readGroups(core, groupsAt));
  return count;
}
