// Writes src/raw.ts from salvo.h, as Emscripten's compiler sees it. With --check it only compares.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const HEADER = join(import.meta.dirname, "../../../src/salvo.h");
const OUTPUT = join(import.meta.dirname, "../src/raw.ts");

interface Syntax {
  kind: string;
  name?: string;
  text?: string;
  storageClass?: string;
  type?: { qualType: string };
  inner?: Syntax[];
}

function compile(...options: string[]): string {
  const all = ["-fsyntax-only", "-fparse-all-comments", ...options, "-x", "c", HEADER];
  return execFileSync(process.env.EMCC ?? "emcc", all, { encoding: "utf8", maxBuffer: 1 << 28 });
}

const children = (node: Syntax, kind: string) => (node.inner ?? []).filter((child) => child.kind === kind);
const camel = (name: string) => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
const typeName = (name: string) => camel(name.replace(/^salvo/, ""));

function commentOf(node: Syntax, indent: string): string {
  const words = (part: Syntax): string => part.text ?? (part.inner ?? []).map(words).join("");
  const text = children(node, "FullComment").map(words).join("").replace(/\s+/g, " ").trim();
  return text === "" || text.startsWith("----") ? "" : `${indent}/** ${text} */\n`;
}

const tree = JSON.parse(compile("-Xclang", "-ast-dump=json")) as Syntax;
const declared = (kind: string) =>
  children(tree, kind).flatMap(({ name, ...node }) =>
    name?.startsWith("salvo_") ? [{ ...node, name }] : [],
  );

const enums = new Map(declared("EnumDecl").map((node) => [node.name, node]));
const records = declared("RecordDecl").filter((node) => children(node, "FieldDecl").length > 0);

const SCALARS: Record<string, string> = {
  _Bool: "bool",
  bool: "bool",
  double: "f64",
  float: "f32",
  int: "i32",
  int32_t: "i32",
  int64_t: "i64",
  salvo_id: "id",
  salvo_prefab: "u32",
  size_t: "u32",
  uint32_t: "u32",
  uint64_t: "u64",
  "char *": "string",
  "salvo_shape *": "shape",
};

/** How marshal.ts reads and writes a C type. */
function kindOf(type: string): string {
  const bare = type.replace(/^(const |struct |enum )+/, "");
  const kind = SCALARS[bare] ?? (bare.includes("*") ? "pointer" : bare);
  const isKnown =
    bare in SCALARS ||
    kind === "pointer" ||
    enums.has(kind) ||
    records.some((record) => record.name === kind);
  if (!isKnown) throw new Error(`salvo.h has the type '${type}', which SCALARS lacks`);
  return kind;
}

interface Layout {
  size: number;
  fields: Map<string, [offset: number, kind: string]>;
}

/** The members of a union, and of a struct with no name, count as their parent's own. */
function parseLayout(dump: string): [string, Layout] {
  const layout: Layout = { size: Number(/sizeof=(\d+)/.exec(dump)?.[1]), fields: new Map() };
  let deepest = 3;
  for (const [, offset, indent = "", type = "", name = ""] of dump.matchAll(
    /^ *(\d+) \|( {3,})(.*) (\w+)$/gm,
  )) {
    if (indent.length > deepest) continue;
    const isUnnamed = type.includes("(unnamed");
    deepest = indent.length + (isUnnamed ? 2 : 0);
    if (!isUnnamed) layout.fields.set(name, [Number(offset), kindOf(type)]);
  }
  return [/\| struct (\S+)/.exec(dump)?.[1] ?? "", layout];
}

const layouts = new Map(
  compile("-Xclang", "-fdump-record-layouts-complete")
    .split("*** Dumping")
    .filter((dump) => /\| struct salvo_\w+$/m.test(dump))
    .map(parseLayout),
);

function enumText(name: string, node: Syntax): string {
  const constants = children(node, "EnumConstantDecl");
  for (const constant of constants.slice(1))
    if (children(constant, "ConstantExpr").length > 0) throw new Error(`${constant.name} has its own value`);
  let names = constants.map((constant) => (constant.name ?? "").toLowerCase().split("_"));
  while (names.every((words) => words.length > 1 && words[0] === names[0]?.[0]))
    names = names.map((words) => words.slice(1));
  return `  ${name}: [${names.map((words) => `"${camel(words.join("_"))}"`).join(", ")}],\n`;
}

const TYPES: Record<string, [given: string, read: string]> = {
  bool: ["boolean", "boolean"],
  i64: ["bigint | number", "bigint"],
  id: ["Id", "bigint"],
  salvo_quat: ["QuatLike", "Quat"],
  salvo_vec3: ["Vec3Like", "Vec3"],
  shape: ["Shape", "never"],
  string: ["string", "string | undefined"],
  u64: ["bigint | number", "bigint"],
};

/** A def is given, with any field left out. Any other struct is read. Both leave pointers to the classes. */
function interfaceText(record: Syntax & { name: string }, layout: Layout): string {
  const isDef = record.name.endsWith("_def");
  const lines = children(record, "FieldDecl").map((field) => {
    const name = field.name ?? "";
    const kind = layout.fields.get(name)?.[1] ?? "pointer";
    const isPresenceFlag = name.startsWith("has_") && layout.fields.has(name.slice("has_".length));
    const isImplied = isPresenceFlag || name === (isDef ? "size" : "payload");
    const isNested = layouts.has(kind) && !TYPES[kind];
    // Salvo only lends the shapes that it gives out, so an object could outlive its own.
    const isAddress = kind === "pointer" || (kind === "shape" && !isDef);
    if (isAddress || isNested || isImplied) return "";
    const type = TYPES[kind]?.[isDef ? 0 : 1] ?? (enums.has(kind) ? typeName(kind) : "number");
    const isOptional = isDef || layout.fields.has(`has_${name}`);
    return `${commentOf(field, "  ")}  ${camel(name)}${isOptional ? "?" : ""}: ${type};\n`;
  });
  if (lines.join("") === "") return "";
  return `${commentOf(record, "")}export interface ${typeName(record.name)} {\n${lines.join("")}}\n`;
}

function layoutText(name: string, { size, fields }: Layout): string {
  const entries = [...fields].map(([field, [offset, kind]]) => `${camel(field)}: [${offset}, "${kind}"]`);
  return `  ${name}: { size: ${size}, fields: { ${entries.join(", ")} } },\n`;
}

/** A struct is passed by its address, and one that is returned goes to an address given first. */
function functionText(node: Syntax & { name: string }): string {
  const signature = node.type?.qualType ?? "";
  if (node.storageClass === "static" || signature.includes("lua_State")) return "";
  const wasmType = (type: string) => (["id", "i64", "u64"].includes(kindOf(type)) ? "bigint" : "number");
  const parameters = children(node, "ParmVarDecl").map(
    ({ name, type }) => `${camel(name ?? "")}_: ${wasmType(type?.qualType ?? "")}`,
  );
  let result = signature.slice(0, signature.indexOf("(")).trim();
  if (layouts.has(result)) {
    parameters.unshift("result_: number");
    result = "void";
  }
  return `  _${node.name}(${parameters.join(", ")}): ${result === "void" ? result : wasmType(result)};\n`;
}

const text = [
  "// Written by `make generate-web` from salvo.h. Change that.\n",
  'import type { Shape } from "./shape.js";\nimport type { Id, QuatLike, Vec3Like } from "./types.js";\n',
  `export const enums = {\n${[...enums].map(([name, node]) => enumText(name, node)).join("")}} as const;\n`,
  [...enums.keys()]
    .map((name) => `export type ${typeName(name)} = (typeof enums.${name})[number];\n`)
    .join(""),
  "/** For wasm32: each struct's size, and each field's offset and kind. */",
  `export const structs = {\n${[...layouts].map((entry) => layoutText(...entry)).join("")}} as const;\n`,
  ...records.map((record) => interfaceText(record, layouts.get(record.name) as Layout)),
  `export interface Functions {\n${declared("FunctionDecl").map(functionText).join("")}}\n`,
]
  .filter((part) => part !== "")
  .join("\n");

if (!process.argv.includes("--check")) writeFileSync(OUTPUT, text);
else if (readFileSync(OUTPUT, "utf8") !== text) {
  console.error("bindings/js/src/raw.ts does not match salvo.h: run `make generate-web`");
  process.exit(1);
}
