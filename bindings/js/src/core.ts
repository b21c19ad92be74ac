import { SalvoError } from "./error.js";
import { Heap } from "./heap.js";
import type { Exports } from "./instance.js";
import { readStruct, type StructName, toU32, write, writeStruct } from "./marshal.js";
import { enums, structs } from "./raw.js";
import type { Prefab, QuatLike, Vec3Like } from "./types.js";

type DefName = Extract<StructName, `${string}_def`>;

/** One engine's module, and the ways of calling it that the classes share. */
export class Core {
  readonly heap: Heap;
  /** The salvo_engine, or 0 once it is destroyed. */
  engine = 0;
  #thrown: { error: unknown } | undefined;
  #depth = 0;

  constructor(
    readonly c: Exports,
    memory: WebAssembly.Memory,
  ) {
    this.heap = new Heap(c, memory);
  }

  /** Every public call goes through here. */
  use<T>(action: () => T): T {
    if (this.engine === 0) throw new SalvoError("errorState", "the engine was destroyed");
    this.#depth++;
    try {
      return this.heap.scoped(action);
    } finally {
      if (--this.#depth === 0) this.#rethrow();
    }
  }

  #rethrow(): void {
    const thrown = this.#thrown;
    this.#thrown = undefined;
    if (thrown) throw thrown.error;
  }

  /** An exception must not unwind Salvo's frames, so it is held until the outermost call returns. */
  callback<P extends never[] | (number | bigint)[], R>(
    signature: string,
    failed: R,
    action: (...all: P) => R,
  ) {
    const guarded = (...parameters: P) => {
      try {
        return this.heap.scoped(() => action(...parameters));
      } catch (error) {
        this.#thrown ??= { error };
        return failed;
      }
    };
    return this.c.addFunction(guarded as () => R, signature);
  }

  check(status: number): void {
    if (status === 0) return;
    const message = this.engine ? this.c._salvo_engine_error(this.engine) : this.c._salvo_status_text(status);
    throw new SalvoError(enums.salvo_status[status] ?? "errorState", this.heap.readText(message) ?? "");
  }

  /** A call that gives only a status. */
  run(call: () => number): void {
    this.use(() => this.check(call()));
  }

  /** A call with up to two results of 8 bytes, at `out` and `out + 8`. */
  fetch<T>(call: (out: number) => number, take: (out: number) => T): T {
    return this.use(() => {
      const out = this.heap.temporary(16);
      this.check(call(out));
      return take(out);
    });
  }

  fetchWord(call: (out: number) => number): number {
    return this.fetch(call, (out) => this.heap.u32(out));
  }

  fetchFlag(call: (out: number) => number): boolean {
    return this.fetchWord(call) !== 0;
  }

  fetchId(call: (out: number) => number): bigint {
    return this.fetch(call, (out) => this.heap.u64(out));
  }

  fetchText(call: (out: number) => number): string | undefined {
    return this.fetch(call, (out) => this.heap.readText(this.heap.u32(out)));
  }

  fetchStruct<T>(name: StructName, call: (out: number) => number): T {
    return this.fetch(
      call,
      (out) => (this.heap.u32(out) ? readStruct(this, this.heap.u32(out), name) : undefined) as T,
    );
  }

  /** A call that gives an address and a count. */
  fetchList<T>(
    stride: number,
    call: (first: number, count: number) => number,
    take: (address: number) => T,
  ): T[] {
    return this.fetch(
      (out) => call(out, out + 8),
      (out) =>
        Array.from({ length: this.heap.u32(out + 8) }, (_, index) =>
          take(this.heap.u32(out) + index * stride),
        ),
    );
  }

  fetchBytes(call: (bytes: number, size: number) => number): Uint8Array<ArrayBuffer> | undefined {
    return this.fetch(
      (out) => call(out, out + 8),
      (out) =>
        this.heap.u32(out) ? this.heap.copyOut(this.heap.u32(out), this.heap.u32(out + 8)) : undefined,
    );
  }

  /** A temporary def with Salvo's defaults, the user's options, and then this package's addresses. */
  def(
    name: DefName,
    options: object = {},
    addresses: object = {},
    at = this.heap.temporary(structs[name].size),
  ) {
    this.c[`_${name}_init`](at, structs[name].size);
    writeStruct(this, at, name, options);
    writeStruct(this, at, name, addresses, true);
    return at;
  }

  /** A temporary array of structs. */
  array(name: StructName, items: readonly unknown[], label: string): number {
    const { size } = structs[name];
    const first = this.heap.temporary(size * items.length);
    for (const [index, item] of items.entries()) write(this, first + index * size, name, item, label);
    return first;
  }

  vector(value: Vec3Like, label: string): number {
    return this.array("salvo_vec3", [value], label);
  }

  rotation(value: QuatLike | undefined): number {
    return value === undefined ? 0 : this.array("salvo_quat", [value], "rotation");
  }

  prefab(prefab: Prefab): number {
    if (typeof prefab === "number") return toU32(prefab, "prefab");
    return this.fetchWord((out) =>
      this.c._salvo_prefab_find(this.engine, this.heap.text(prefab, "prefab"), out),
    );
  }
}
