import type { Engine } from "salvo-engine";
import script from "../../lua/declarations.lua?raw";
import type { Declaration, Definition } from "../protocol";

const TOOLS = import.meta.glob<string>(
  [
    "../../../../lua/tools/api/*.lua",
    "../../../../lua/tools/doc/wording.lua",
    "../../../../lua/tools/text.lua",
  ],
  { query: "?raw", import: "default", eager: true },
);
const MAX_ROWS = 20_000;
const MAX_MODES = 32;

// A user's script can call these host functions too, so nothing is taken on trust.
const text = (value: unknown) => (typeof value === "string" ? value.slice(0, 2000) : "");
const number = (value: unknown) => (Number.isFinite(value) ? (value as number) : undefined);

/** What the engine declares, and what the scripts have added. */
export class Catalog {
  declarations: Declaration[] = [];
  definitions: Definition[] = [];

  constructor(private readonly engine: Engine) {
    engine.register("declare", (...[owner, name, detail, doc, unit, min, max, excludesMin]: unknown[]) => {
      if (this.declarations.length >= MAX_ROWS) return;
      this.declarations.push({
        owner: text(owner),
        name: text(name),
        detail: text(detail),
        doc: text(doc).trim(),
        unit: text(unit) || undefined,
        min: number(min),
        max: number(max),
        excludesMin: excludesMin === true,
      });
    });
    engine.register("offer", (...[kind, name, doc, file, line, modeCount]: unknown[]) => {
      if (this.definitions.length >= MAX_ROWS) return;
      this.definitions.push({
        kind: text(kind),
        name: text(name),
        doc: text(doc),
        file: text(file),
        line: number(line) ?? 0,
        modeCount: Math.min(number(modeCount) ?? 1, MAX_MODES),
      });
    });
    for (const [path, source] of Object.entries(TOOLS))
      engine.files.write(path.replace(/.*\/lua\//, ""), source);
    engine.files.write("declarations.lua", script);
    engine.load("declarations.lua");
  }

  update(): void {
    this.declarations = [];
    this.definitions = [];
    this.engine.startScene("playground.declarations").destroy();
  }
}
