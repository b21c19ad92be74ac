// Finds which declared field each key of a script's tables is. It reads tokens and brackets only, so that it
// works on a script that is half typed.

interface Token {
  type: "name" | "number" | "string" | "symbol";
  text: string;
  from: number;
  to: number;
}

/** A table constructor: whose fields it holds, under which path, and what to call it. */
export interface Place {
  /** Those of the declarations that may apply. */
  owners: string[];
  path: string;
  label: string;
}

export interface NumberField {
  place: Place;
  /** With the place's path. */
  name: string;
  /** For a vector's number: 0 for x, and so on. */
  axis?: number;
  from: number;
  to: number;
  value: number;
}

const TOKEN =
  /--\[(=*)\[.*?(?:\]\1\]|$)|--[^\n]*|(?<string>\[(=*)\[.*?(?:\]\3\]|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)|(?<name>[A-Za-z_]\w*)|(?<number>0[xX][\w.]*|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|(?<symbol>[=~<>]=|\.\.+|\S)/gs;
const OPENERS = new Set(["(", "[", "function", "do", "if", "repeat"]);
const CLOSERS = new Set([")", "]", "}", "end", "until"]);
const STARTS_ITEM = new Set(["{", ",", ";"]);
const ENDS_ITEM = new Set(["}", ",", ";"]);

function tokensOf(source: string): Token[] {
  return [...source.matchAll(TOKEN)].flatMap(({ 0: text, index, groups = {} }) => {
    const type = (["name", "number", "string", "symbol"] as const).find((each) => groups[each] !== undefined);
    return type ? [{ type, text, from: index, to: index + text.length }] : [];
  });
}

interface Open {
  place?: Place;
  /** The name before a parenthesis. */
  callee?: string;
  /** In `height = salvo.field { default = 5 }`, the field that `default` stands for. */
  declares?: { place: Place; name: string };
  items: number;
}

function openTable(tokens: Token[], at: number, around: Open | undefined): Open {
  const back = (count: number) => tokens[at - count]?.text ?? "";
  const isKey = (count: number) => back(count) === "=" && tokens[at - count - 1]?.type === "name";
  const parent = around?.place;
  const named = (owners: string[], label: string): Open => ({ place: { owners, path: "", label }, items: 0 });

  // salvo.weapon "rifle" { or salvo.weapon("rifle") {
  const nameAt = back(1) === ")" && back(3) === "(" ? 2 : 1;
  if (tokens[at - nameAt]?.type === "string") {
    const [kind, name] = [back(2 * nameAt), back(nameAt).slice(1, -1)];
    const messages =
      kind === "component"
        ? ["Projectile", "Weapon", "Target"]
        : [kind.replace(/^./, (first) => first.toUpperCase())];
    const owner = kind === "component" ? `component:${name}` : `kind:${kind}`;
    return named([owner, ...messages.map((each) => `class:${each}Messages`)], name);
  }
  const callee = tokens[at - 1]?.type === "name" ? back(1) : around?.callee;
  if (callee && callee !== "return") {
    const open = named(
      [`component:${callee}`, `call:${callee}`],
      parent ? `${parent.label.split(" › ")[0]} › ${callee}` : callee,
    );
    if (callee === "field" && parent && isKey(4))
      open.declares = { place: parent, name: parent.path + back(5) };
    return open;
  }
  // A list's items are declared under the list's own path.
  return { place: parent && { ...parent, path: parent.path + (isKey(1) ? `${back(2)}.` : "") }, items: 0 };
}

function numberAt(tokens: Token[], at: number, { place, declares, items }: Open): NumberField | undefined {
  const token = tokens[at] as Token;
  const first = tokens[at - 1]?.text === "-" ? at - 1 : at;
  if (!place || /^0x/i.test(token.text) || !ENDS_ITEM.has(tokens[at + 1]?.text ?? "")) return undefined;
  const span = {
    from: tokens[first]?.from ?? 0,
    to: token.to,
    value: Number(token.text) * (first < at ? -1 : 1),
  };
  const [opener, key, before] = [3, 2, 1].map((count) => tokens[first - count]?.text ?? "");
  if (STARTS_ITEM.has(before ?? "")) return { place, name: place.path.slice(0, -1), axis: items, ...span };
  if (before !== "=" || !STARTS_ITEM.has(opener ?? "")) return undefined;
  if (declares) return key === "default" ? { ...declares, ...span } : undefined;
  return { place, name: place.path + key, ...span };
}

/** `place` is the table that is open at the end of the text, unless a function or a bracket is open inside it. */
export function outline(source: string): { numbers: NumberField[]; place?: Place } {
  const tokens = tokensOf(source);
  const stack: Open[] = [];
  const numbers: NumberField[] = [];
  for (const [at, { type, text }] of tokens.entries()) {
    const top = stack.at(-1);
    const before = tokens[at - 1];
    if (text === "{") stack.push(openTable(tokens, at, top));
    else if (OPENERS.has(text))
      stack.push({ callee: text === "(" && before?.type === "name" ? before.text : undefined, items: 0 });
    else if (CLOSERS.has(text)) stack.pop();
    else if (top && (text === "," || text === ";")) top.items++;
    else if (top && type === "number") numbers.push(...[numberAt(tokens, at, top) ?? []].flat());
  }
  return { numbers, place: stack.at(-1)?.place };
}
