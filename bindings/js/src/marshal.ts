// Copies plain objects into C structs and back, by the layouts in raw.ts.
import type { Core } from "./core.js";
import { enums, structs } from "./raw.js";
import { Shape } from "./shape.js";

export type StructName = keyof typeof structs;
type Fields = Record<string, readonly [offset: number, kind: string] | undefined>;

const layoutOf = structs as Record<string, { size: number; fields: Fields } | undefined>;
const choicesOf = enums as Record<string, readonly string[] | undefined>;
const flagOf = (name: string) => `has${name.charAt(0).toUpperCase()}${name.slice(1)}`;

function refuse(label: string, wanted: string, value: unknown): never {
  throw new TypeError(`${label} must be ${wanted}, got ${typeof value === "number" ? value : typeof value}`);
}

export function toNumber(value: unknown, label: string): number {
  return typeof value === "number" ? value : refuse(label, "a number", value);
}

export function toU32(value: unknown, label: string): number {
  return typeof value === "number" && value >>> 0 === value
    ? value
    : refuse(label, "a whole number below 2^32", value);
}

export function toU64(value: unknown, label: string): bigint {
  const whole = Number.isSafeInteger(value) ? BigInt(value as number) : value;
  const fits = typeof whole === "bigint" && whole >= -(2n ** 63n) && whole < 2n ** 64n;
  return fits ? whole : refuse(label, "a whole number of 64 bits", value);
}

export function toId(value: unknown, label: string): bigint {
  const id = typeof value === "object" ? (value as { id?: unknown } | null)?.id : value;
  return typeof id === "bigint" ? id : refuse(label, "an object of the world or its id", value);
}

function writeAxes(core: Core, address: number, value: unknown, axes: string, label: string): void {
  if (typeof value !== "object" || value === null)
    refuse(label, `{ ${[...axes].join(", ")} } or a list`, value);
  const isList = "length" in value;
  if (isList && value.length !== axes.length && !(value.length === 2 && axes.length === 3))
    throw new TypeError(`${label} must have ${axes.length} numbers, got ${value.length}`);
  const { view } = core.heap;
  for (let axis = 0; axis < axes.length; axis++) {
    const item = (value as Record<string, unknown>)[isList ? axis : axes.charAt(axis)];
    // A 2D game leaves out z.
    const isLeftOut = item === undefined && axis === 2 && axes.length === 3;
    view.setFloat64(address + 8 * axis, isLeftOut ? 0 : toNumber(item, label), true);
  }
}

function toWord(core: Core, kind: string, value: unknown, label: string): number {
  if (kind === "string") return core.heap.text(value, label);
  if (kind === "shape") return Shape.addressIn(core, value, label);
  if (kind === "i32") return toNumber(value, label);
  const choices = choicesOf[kind];
  if (!choices) return toU32(value, label);
  const index = choices.indexOf(value as string);
  if (index < 0) throw new TypeError(`${label} must be one of ${choices.join(", ")}, got '${value}'`);
  return index;
}

export function write(core: Core, address: number, kind: string, value: unknown, label: string): void {
  const { heap } = core;
  if (kind === "salvo_vec3") writeAxes(core, address, value, "xyz", label);
  else if (kind === "salvo_quat") writeAxes(core, address, value, "xyzw", label);
  else if (kind === "f64") heap.view.setFloat64(address, toNumber(value, label), true);
  else if (kind === "f32") heap.view.setFloat32(address, toNumber(value, label), true);
  else if (kind === "id") heap.view.setBigUint64(address, toId(value, label), true);
  else if (kind === "u64" || kind === "i64") heap.view.setBigUint64(address, toU64(value, label), true);
  else if (kind === "bool")
    heap.view.setUint8(
      address,
      typeof value === "boolean" ? Number(value) : refuse(label, "true or false", value),
    );
  else if (layoutOf[kind]) writeStruct(core, address, kind as StructName, value as object, true);
  else {
    // It may grow the memory, so it comes before the view is taken.
    const word = toWord(core, kind, value, label);
    heap.view.setUint32(address, word, true);
  }
}

/** Addresses, and their counts, are for this package to give, so users' options cannot have them. */
export function writeStruct(
  core: Core,
  address: number,
  name: StructName,
  values: object,
  allowsAddresses = false,
) {
  const fields: Fields = structs[name].fields;
  if (typeof values !== "object" || values === null) refuse("the options", "an object", values);
  for (const [key, value] of Object.entries(values)) {
    if (value === undefined) continue;
    const field = Object.hasOwn(fields, key) ? fields[key] : undefined;
    if (!field || (!allowsAddresses && isInternal(key, field[1])))
      throw new TypeError(`${name} has no option '${key}'`);
    write(core, address + field[0], field[1], value, key);
    const flag = fields[flagOf(key)];
    if (flag) core.heap.view.setUint8(address + flag[0], 1);
  }
}

function isInternal(key: string, kind: string): boolean {
  const isNested = layoutOf[kind] !== undefined && kind !== "salvo_vec3" && kind !== "salvo_quat";
  return kind === "pointer" || isNested || key === "size" || key === "payload";
}

export function read(core: Core, address: number, kind: string): unknown {
  const { view } = core.heap;
  if (kind === "f64") return view.getFloat64(address, true);
  if (kind === "f32") return view.getFloat32(address, true);
  if (kind === "bool") return view.getUint8(address) !== 0;
  if (kind === "id" || kind === "u64") return view.getBigUint64(address, true);
  if (kind === "i64") return view.getBigInt64(address, true);
  if (kind === "i32") return view.getInt32(address, true);
  if (layoutOf[kind]) return readStruct(core, address, kind as StructName);
  const word = view.getUint32(address, true);
  if (kind === "string") return core.heap.readText(word);
  return choicesOf[kind]?.[word] ?? word;
}

type Plan = { key: string; offset: number; kind: string; flag: number | undefined }[];
const plans = new Map<StructName, Plan>();

function planOf(name: StructName): Plan {
  const fields: Fields = structs[name].fields;
  const flags = Object.keys(fields).map(flagOf);
  const plan = Object.entries(structs[name].fields)
    .filter(
      ([key, [, kind]]) =>
        !flags.includes(key) && key !== "payload" && kind !== "shape" && !isInternal("", kind),
    )
    .map(([key, [offset, kind]]) => ({ key, offset, kind, flag: fields[flagOf(key)]?.[0] }));
  plans.set(name, plan);
  return plan;
}

export function readStruct<T>(core: Core, address: number, name: StructName): T {
  const values: Record<string, unknown> = {};
  for (const { key, offset, kind, flag } of plans.get(name) ?? planOf(name)) {
    const isThere = flag === undefined || core.heap.bytes[address + flag] !== 0;
    values[key] = isThere ? read(core, address + offset, kind) : undefined;
  }
  return values as T;
}

/** A salvo_events or a salvo_hits. */
export function readList<T>(core: Core, address: number, item: StructName): T[] {
  const { first, count, stride } = structs.salvo_events.fields;
  const word = ([offset]: readonly [number, string]) => core.heap.u32(address + offset);
  return Array.from({ length: word(count) }, (_, index) =>
    readStruct(core, word(first) + index * word(stride), item),
  );
}
