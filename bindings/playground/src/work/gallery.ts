// The bundled scripts, which are the demo's own files.
import type { Scripts } from "../protocol";
import type { Work } from "./work";

const SOURCES = import.meta.glob<string>(
  "../../../../scripts/{weapons,cookbook,patterns,projectiles,components}/*.lua",
  {
    query: "?raw",
    import: "default",
    eager: true,
  },
);
const BUNDLED = new Map(
  Object.entries(SOURCES).map(([path, text]) => [path.replace(/.*\/scripts\//, ""), text]),
);

export const FIRST_EXAMPLE = "weapons/swarmLauncher.lua";

const DEFINITION = /salvo\.(\w+) "([^"]+)"/g;
const homes = new Map<string, string>();
for (const [path, text] of BUNDLED)
  for (const [, kind, name = ""] of text.matchAll(DEFINITION)) if (kind !== "weapon") homes.set(name, path);

/** A bundled file, and then each that it requires or takes a definition from. */
export function withNeeds(path: string, scripts: Scripts = {}): Scripts {
  const text = BUNDLED.get(path);
  if (text === undefined || path in scripts) return scripts;
  scripts[path] = text;
  // What a view or a child is called refers to nothing.
  for (const [, key, name = ""] of text.replace(/--.*/g, "").matchAll(/(?:(\w+) = )?"([^"\n]*)"/g)) {
    if (!["model", "name", "label", "kind"].includes(key ?? ""))
      withNeeds(homes.get(name) ?? `${name.replaceAll(".", "/")}.lua`, scripts);
  }
  return scripts;
}

export const titleOf = (path: string) => path.replace(/.*\/|\.lua$/g, "");

export function example(path: string): Work | undefined {
  return BUNDLED.has(path) ? { title: titleOf(path), scripts: withNeeds(path) } : undefined;
}

const pathsIn = (folder: string) => [...BUNDLED.keys()].filter((path) => path.startsWith(`${folder}/`));
const hasShow = (path: string) => /salvo\.(weapon|pattern|projectile) "/.test(BUNDLED.get(path) ?? "");

export const GALLERY = Object.entries({
  Weapons: "weapons",
  Cookbook: "cookbook",
  Patterns: "patterns",
  Projectiles: "projectiles",
})
  .map(([label, folder]) => ({ label, paths: pathsIn(folder).filter(hasShow) }))
  .filter(({ paths }) => paths.length > 0);

export const BUNDLED_PATHS = [...BUNDLED.keys()];
