// Starts a copy of the WebAssembly module, with a memory of its own.
import start from "./glue.js";
import type { Functions } from "./raw.js";

export interface Exports extends Functions {
  _malloc(size: number): number;
  _free(address: number): void;
  /** The signature has a letter for the result and then each parameter: v, i, j for 64 bits, or d. */
  addFunction(callback: (...parameters: never[]) => unknown, signature: string): number;
}

export type WasmSource = URL | string | BufferSource | WebAssembly.Module;

const PAGE_BYTES = 1 << 16;
// As the module is linked.
const LEAST_MEMORY = 16 << 20;
const MOST_MEMORY = 2 ** 31;

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (source instanceof URL && source.protocol === "file:") {
    // Bundlers try to resolve an import of a Node module, even one that is never reached.
    return WebAssembly.compile(await process.getBuiltinModule("node:fs/promises").readFile(source));
  }
  if (typeof source !== "string" && !(source instanceof URL))
    return WebAssembly.compile(source as BufferSource);
  const response = await fetch(source);
  if (!response.ok) throw new Error(`cannot fetch ${source}: status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

let bundled: WebAssembly.Module | undefined;

async function compileBundled(): Promise<WebAssembly.Module> {
  bundled ??= await compile(new URL("salvo.wasm", import.meta.url));
  return bundled;
}

export async function instantiate(source?: WasmSource, maxMemory = MOST_MEMORY) {
  if (!(maxMemory >= LEAST_MEMORY && maxMemory <= MOST_MEMORY))
    throw new RangeError(`maxMemory must be from 16 MiB to 2 GiB, got ${maxMemory}`);
  const module = await (source ? compile(source) : compileBundled());
  const memory = new WebAssembly.Memory({
    initial: LEAST_MEMORY / PAGE_BYTES,
    maximum: Math.floor(maxMemory / PAGE_BYTES),
  });
  const exports = await new Promise<Exports>((resolve, reject) => {
    start({
      wasmMemory: memory,
      instantiateWasm(imports, done) {
        WebAssembly.instantiate(module, imports).then(done).catch(reject);
        return {};
      },
    }).then(resolve, reject);
  });
  return { exports, memory };
}
