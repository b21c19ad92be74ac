// Values that pass between JavaScript and Lua.
import type { Core } from "./core.js";
import { SalvoError } from "./error.js";
import { read, writeStruct } from "./marshal.js";
import { structs, type ValueType } from "./raw.js";

/** A Lua value that cannot be copied out: a function, or a table that is an argument or a method's result. */
export class Opaque {
  constructor(readonly type: "table" | "other") {}
}

/** An object of a world, as a value. Its id fits wherever an object does. */
export class ObjectId {
  constructor(readonly id: bigint) {}
}

/** `{ x, y, z }` is a vector and `{ x, y, z, w }` a rotation. Any other object or list is a table. */
export type Value = undefined | null | boolean | number | bigint | string | object;

const MAX_DEPTH = 32;
const MAX_VALUES = 100_000;
const VALUE = structs.salvo_value;

function fieldsOf(core: Core, value: Value, depth: number): { type: ValueType } & Record<string, unknown> {
  if (value === undefined || value === null) return { type: "nil" };
  if (typeof value === "boolean") return { type: "boolean", boolean: value };
  if (typeof value === "number") return { type: "number", number: value };
  if (typeof value === "bigint") return { type: "integer", integer: value };
  if (typeof value === "string") return { type: "string", string: value };
  if (typeof value !== "object" || value instanceof Opaque)
    throw new TypeError(`Lua cannot take this ${typeof value}`);
  if (value instanceof ObjectId) return { type: "object", object: value };
  const isPlain = Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value));
  if (
    "x" in value &&
    "y" in value &&
    "z" in value &&
    (!isPlain || Object.keys(value).length === ("w" in value ? 4 : 3))
  )
    return "w" in value ? { type: "rotation", rotation: value } : { type: "vector", vector: value };
  if (!isPlain) throw new TypeError(`Lua cannot take a ${value.constructor.name}`);
  return { type: "entries", ...entriesOf(core, value, depth + 1) };
}

/** A temporary array of salvo_entry. */
export function entriesOf(core: Core, table: object, depth = 0): { items: number; count: number } {
  if (depth > MAX_DEPTH) throw new RangeError(`a value is nested over ${MAX_DEPTH} deep, or holds itself`);
  const pairs = Array.isArray(table) ? table.map((item) => [undefined, item]) : Object.entries(table);
  const entries = pairs.map(([key, item]) => ({ key, value: fieldsOf(core, item, depth) }));
  return { items: core.array("salvo_entry", entries, "an entry"), count: entries.length };
}

export function writeValue(core: Core, address: number, value: Value): void {
  writeStruct(core, address, "salvo_value", fieldsOf(core, value, 0), true);
}

/** A temporary array of salvo_value. */
export function valuesOf(core: Core, values: readonly Value[]): number {
  return core.array(
    "salvo_value",
    values.map((value) => fieldsOf(core, value, 0)),
    "a value",
  );
}

/** An integer is a number, unless that would round it. */
export function readValue(core: Core, address: number): Value {
  const type = read(core, address, VALUE.fields.type[1]) as ValueType;
  if (type === "nil") return undefined;
  if (type === "table") return new Opaque("table");
  if (type === "other" || type === "entries") return new Opaque("other");
  const [offset, kind] = VALUE.fields[type];
  const value = read(core, address + offset, kind) as Value;
  if (type === "object") return new ObjectId(value as bigint);
  return type === "integer" && Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

export function readValues(core: Core, first: number, count: number): Value[] {
  return Array.from({ length: count }, (_, index) => readValue(core, first + index * VALUE.size));
}

const isTable = (value: Value) => value instanceof Opaque && value.type === "table";

function copyTable(
  core: Core,
  subject: number,
  path: string,
  depth: number,
  budget: { left: number },
): object {
  const { c, heap } = core;
  const [keys, values] = heap.scoped(() => {
    const out = heap.temporary(12);
    core.check(c._salvo_value_list(core.engine, subject, heap.text(path, "path"), out, out + 4, out + 8));
    return [out, out + 4].map((list) => readValues(core, heap.u32(list), heap.u32(out + 8)));
  }) as [Value[], Value[]];
  budget.left -= keys.length;
  if (depth > MAX_DEPTH || budget.left < 0)
    throw new SalvoError(
      "errorLimit",
      `'${path}' is nested over ${MAX_DEPTH} deep, or is past ${MAX_VALUES} values`,
    );
  const copies = values.map((value, index) => {
    const key = keys[index];
    const hasPath = Number.isInteger(key) || (typeof key === "string" && /^[^.\d][^.]*$/.test(key));
    if (!isTable(value) || !hasPath) return value;
    return copyTable(core, subject, path === "" ? `${key}` : `${path}.${key}`, depth + 1, budget);
  });
  const isList = keys.length > 0 && keys.every((key, index) => key === index + 1);
  return isList ? copies : Object.fromEntries(keys.map((key, index) => [String(key), copies[index]]));
}

/** `subject` has the fields of a salvo_subject_def. A table is copied whole. */
export function getValue(core: Core, subject: object, path: string): Value {
  return core.use(() => {
    const def = core.def("salvo_subject_def", {}, subject);
    const out = core.heap.temporary(VALUE.size);
    core.check(core.c._salvo_value_get(core.engine, def, core.heap.text(path, "path"), out));
    const value = readValue(core, out);
    return isTable(value) ? copyTable(core, def, path, 0, { left: MAX_VALUES }) : value;
  });
}

export function setValue(core: Core, subject: object, path: string, value: Value): void {
  core.run(() => {
    const def = core.def("salvo_subject_def", {}, subject);
    return core.c._salvo_value_set(core.engine, def, core.heap.text(path, "path"), valuesOf(core, [value]));
  });
}

export function callMethod(core: Core, subject: object, method: string, values: readonly Value[]): Value {
  return core.use(() => {
    const def = core.def("salvo_subject_def", {}, subject);
    const out = core.heap.temporary(VALUE.size);
    const name = core.heap.text(method, "method");
    core.check(core.c._salvo_value_call(core.engine, def, name, valuesOf(core, values), values.length, out));
    return readValue(core, out);
  });
}
