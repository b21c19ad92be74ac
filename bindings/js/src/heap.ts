import { SalvoError } from "./error.js";
import type { Exports } from "./instance.js";

const STACK_BYTES = 1 << 16;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** The module's memory. Any call may grow it, which empties the views of it, so none is ever kept. */
export class Heap {
  #view: DataView<ArrayBuffer>;
  #bytes: Uint8Array<ArrayBuffer>;
  #top: number;
  readonly #end: number;
  readonly #blocks: number[] = [];

  constructor(
    private readonly exports: Exports,
    private readonly memory: WebAssembly.Memory,
  ) {
    this.#view = new DataView(memory.buffer);
    this.#bytes = new Uint8Array(memory.buffer);
    this.#top = this.allocate(STACK_BYTES);
    this.#end = this.#top + STACK_BYTES;
  }

  #renew(): void {
    if (this.#bytes.length > 0) return;
    this.#view = new DataView(this.memory.buffer);
    this.#bytes = new Uint8Array(this.memory.buffer);
  }

  get view(): DataView<ArrayBuffer> {
    this.#renew();
    return this.#view;
  }

  get bytes(): Uint8Array<ArrayBuffer> {
    this.#renew();
    return this.#bytes;
  }

  allocate(size: number): number {
    const address = size < 2 ** 31 ? this.exports._malloc(Math.max(size, 1)) : 0;
    if (address === 0) throw new SalvoError("errorMemory", "out of memory");
    return address;
  }

  /** Runs `action`, and then frees its temporaries. Scopes nest, as when a script calls the host. */
  scoped<T>(action: () => T): T {
    const top = this.#top;
    const blockCount = this.#blocks.length;
    try {
      return action();
    } finally {
      this.#top = top;
      while (this.#blocks.length > blockCount) this.exports._free(this.#blocks.pop() as number);
    }
  }

  /** For a callback's reply, which Salvo reads after the callback's scope has ended. It replaces `last`. */
  reply<T>(last: number[], action: () => T): T {
    const top = this.#top;
    const blockCount = this.#blocks.length;
    for (const block of last.splice(0)) this.exports._free(block);
    // With the stack full, each temporary is a block of its own.
    this.#top = this.#end;
    try {
      return action();
    } finally {
      this.#top = top;
      last.push(...this.#blocks.splice(blockCount));
    }
  }

  /** Zeroed bytes that last as long as the scope. */
  temporary(size: number): number {
    let address = this.#top;
    if (size + 8 <= this.#end - address) this.#top += (size + 7) & ~7;
    else {
      address = this.allocate(size);
      this.#blocks.push(address);
    }
    this.bytes.fill(0, address, address + size);
    return address;
  }

  /** A temporary copy, with a zero after it. */
  copyIn(array: ArrayBufferView): number {
    if (!ArrayBuffer.isView(array)) throw new TypeError(`expected a typed array, got ${typeof array}`);
    const address = this.temporary(array.byteLength + 1);
    this.bytes.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), address);
    return address;
  }

  copyOut(address: number, size: number): Uint8Array<ArrayBuffer> {
    return this.bytes.slice(address, address + size);
  }

  /** A temporary C string. */
  text(value: unknown, label: string): number {
    if (typeof value !== "string") throw new TypeError(`${label} must be a string, got ${typeof value}`);
    if (value.includes("\0")) throw new TypeError(`${label} cannot hold a zero character`);
    return this.copyIn(encoder.encode(value));
  }

  /** A temporary list of C strings, with NULL for each that is missing. */
  texts(values: readonly (string | undefined)[], label: string): number {
    return this.copyIn(
      Uint32Array.from(values, (value) => (value === undefined ? 0 : this.text(value, label))),
    );
  }

  readText(address: number): string | undefined {
    if (address === 0) return undefined;
    return decoder.decode(this.bytes.subarray(address, this.bytes.indexOf(0, address)));
  }

  u32(address: number): number {
    return this.view.getUint32(address, true);
  }

  u64(address: number): bigint {
    return this.view.getBigUint64(address, true);
  }
}
