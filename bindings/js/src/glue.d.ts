// The loader that Emscripten writes beside salvo.wasm.
import type { Exports } from "./instance.js";

export default function start(settings: {
  wasmMemory: WebAssembly.Memory;
  instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): object;
}): Promise<Exports>;
