import { Core } from "./core.js";
import { Files } from "./files.js";
import { type HostFunction, HostFunctions } from "./host-functions.js";
import { HostPhysics, type Sweep } from "./host-physics.js";
import { instantiate, type WasmSource } from "./instance.js";
import { toU32 } from "./marshal.js";
import {
  type Aim,
  type EngineDef,
  type EventType,
  enums,
  type InterceptDef,
  type LogLevel,
  type WorldDef,
} from "./raw.js";
import { Shape, Shapes } from "./shape.js";
import type { Prefab } from "./types.js";
import { getValue, type Value } from "./values.js";
import { World } from "./world.js";

export interface EngineOptions extends Omit<EngineDef, "threadCount" | "forcePortable"> {
  /** What `load`, `require` and `loadMesh` can read, by path. */
  files?: Record<string, string | Uint8Array>;
  /** Gets `print`'s output, warnings, and errors in callbacks. [the console] */
  log?: (level: LogLevel, text: string) => void;
  /** Bytes for the whole engine, from 16 MiB to 2 GiB. [2 GiB] */
  maxMemory?: number;
  /** Where salvo.wasm is, or its bytes. [beside this module] */
  wasm?: WasmSource;
}

export interface WorldOptions extends Omit<WorldDef, "events"> {
  /** The types to report. [all] */
  events?: readonly EventType[];
  /** The game's own physics, which works beside the built-in bodies. */
  sweep?: Sweep;
}

function logToConsole(level: LogLevel, text: string): void {
  console[level === "print" ? "log" : level === "warning" ? "warn" : "error"](text);
}

function eventMask(types: readonly EventType[]): bigint {
  return types.reduce((mask, type) => {
    const index = enums.salvo_event_type.indexOf(type);
    if (index < 0) throw new TypeError(`'${type}' is no type of event`);
    return mask | (1n << BigInt(index));
  }, 0n);
}

/** Each engine has a WebAssembly memory of its own, which the collector takes with it. */
export async function createEngine({ wasm, maxMemory, ...options }: EngineOptions = {}): Promise<Engine> {
  const { exports, memory } = await instantiate(wasm, maxMemory);
  return new Engine(new Core(exports, memory), options);
}

/** A Lua state and the definitions loaded into it. */
export class Engine {
  readonly files = new Files();
  readonly shapes: Shapes;
  readonly #core: Core;
  readonly #physics: HostPhysics;
  readonly #hostFunctions: HostFunctions;

  /** @internal */
  constructor(core: Core, { files = {}, log = logToConsole, ...options }: EngineOptions) {
    const { c, heap } = core;
    this.#core = core;
    this.shapes = new Shapes(core);
    this.#physics = new HostPhysics(core);
    this.#hostFunctions = new HostFunctions(core);
    for (const [path, contents] of Object.entries(files)) this.files.write(path, contents);
    heap.scoped(() => {
      const def = core.def("salvo_engine_def", options, {
        fileReader: this.files.reader(core),
        log: core.callback("viii", undefined, (_: number, level: number, text: number) => {
          log(enums.salvo_log_level[level] ?? "error", heap.readText(text) ?? "");
        }),
      });
      const out = heap.temporary(4);
      core.check(c._salvo_engine_create(def, out));
      core.engine = heap.u32(out);
    });
  }

  get version(): string {
    return this.#core.heap.readText(this.#core.c._salvo_version()) ?? "";
  }

  /** The bytes of its memory, which never shrinks. */
  get memoryBytes(): number {
    return this.#core.heap.bytes.length;
  }

  /** Errors in callbacks that no onError handled, repeats included. */
  get unhandledErrors(): number {
    const core = this.#core;
    return core.use(() => Number(core.c._salvo_engine_unhandled_errors(core.engine)));
  }

  /** Loads one of its `files`, or every Lua file in a folder of them. On an error none of it is kept. */
  load(path: string): void {
    const core = this.#core;
    core.run(() => core.c._salvo_load(core.engine, core.heap.text(path, "path")));
  }

  /** `name` stands for the file in messages, and using it again is a reload. */
  loadString(source: string, name: string): void {
    const { c, heap, engine } = this.#core;
    this.#core.run(() => c._salvo_load_string(engine, heap.text(source, "source"), heap.text(name, "name")));
  }

  /** Loads again the `files` that have changed, all or nothing, and counts them. */
  reload(): number {
    const core = this.#core;
    return core.fetchWord((out) => core.c._salvo_reload(core.engine, out));
  }

  /** Runs one of its `files` as `salvo run` does: the top level has no instruction limit. */
  runFile(path: string, ...words: string[]): void {
    const { c, heap, engine } = this.#core;
    this.#core.run(() =>
      c._salvo_run_file(engine, heap.text(path, "path"), heap.texts(words, "a word"), words.length),
    );
  }

  /** Offers a function to scripts as `salvo.host.NAME`. What it throws is an error at the script's line. */
  register(name: string, action: HostFunction): void {
    this.#hostFunctions.register(name, action);
  }

  /** The number that events and `draw` give for a prefab, with any components added by name. */
  prefab(prefab: Prefab, components: readonly string[] = []): number {
    const core = this.#core;
    if (components.length === 0) return core.prefab(prefab);
    return core.fetchWord((out) => {
      const names = core.heap.texts(components, "a component");
      return core.c._salvo_prefab_with(core.engine, core.prefab(prefab), names, components.length, out);
    });
  }

  prefabName(prefab: number): string | undefined {
    const { c, heap, engine } = this.#core;
    return this.#core.use(() => heap.readText(c._salvo_prefab_name(engine, toU32(prefab, "prefab"))));
  }

  /** The `mask` of a query that meets these layers. */
  layerMask(...layers: string[]): bigint {
    const core = this.#core;
    const bitOf = (layer: string) =>
      core.fetchId((out) => core.c._salvo_layer_mask(core.engine, core.heap.text(layer, "layer"), out));
    return layers.reduce((mask, layer) => mask | bitOf(layer), 0n);
  }

  /** The names of the definitions of a kind, such as "weapon". */
  definitions(kind: string): string[] {
    const { c, heap, engine } = this.#core;
    const names: string[] = [];
    for (;;) {
      const name = this.#core.fetchText((out) =>
        c._salvo_definition_name(engine, heap.text(kind, "kind"), names.length, out),
      );
      if (name === undefined) return names;
      names.push(name);
    }
  }

  /** A definition's field, by a path such as "view.color". */
  get(kind: string, name: string, path: string): Value {
    return getValue(this.#core, { kind, name }, path);
  }

  /** Leads a moving target, with no world. */
  intercept(options: InterceptDef): Aim {
    const core = this.#core;
    return core.fetchStruct("salvo_aim", (out) =>
      core.c._salvo_intercept(core.engine, core.def("salvo_intercept_def", options), out),
    );
  }

  /** The version, and the name and hash of each loaded script. */
  fingerprint(): string {
    const core = this.#core;
    return core.fetchText((out) => core.c._salvo_fingerprint(core.engine, out)) ?? "";
  }

  /** A line for each file that differs from another engine's, if any does. */
  compareFingerprint(other: string): string | undefined {
    const { c, heap, engine } = this.#core;
    return this.#core.fetchText((out) =>
      c._salvo_compare_fingerprint(engine, heap.text(other, "other"), out),
    );
  }

  #adopt(call: (core: Core, out: number) => number): World {
    return new World(
      this.#core,
      this.#core.fetchWord((out) => call(this.#core, out)),
    );
  }

  createWorld({ events, sweep, ...options }: WorldOptions = {}): World {
    return this.#adopt((core, out) => {
      const own = { events: events && eventMask(events), ...this.#physics.fieldsFor(sweep) };
      return core.c._salvo_world_create(core.engine, core.def("salvo_world_def", options, own), out);
    });
  }

  /** Makes a scene's world, and runs its setup. */
  startScene(name: string): World {
    return this.#adopt(({ c, engine, heap }, out) =>
      c._salvo_scene_start(engine, heap.text(name, "name"), out),
    );
  }

  /** A new world from the bytes of `world.save`, made on any platform. Its scripts must be loaded. */
  loadWorld(
    bytes: Uint8Array,
    { shapes = [], sweep }: { shapes?: readonly Shape[]; sweep?: Sweep } = {},
  ): World {
    return this.#adopt((core, out) => {
      const def = core.def(
        "salvo_load_def",
        {},
        { ...Shape.listFields(core, shapes), ...this.#physics.fieldsFor(sweep) },
      );
      return core.c._salvo_world_load(core.engine, core.heap.copyIn(bytes), bytes.byteLength, def, out);
    });
  }

  /** With its worlds, shapes and snapshots. */
  destroy(): void {
    const core = this.#core;
    if (core.engine !== 0) core.run(() => core.c._salvo_engine_destroy(core.engine));
    core.engine = 0;
  }
}
