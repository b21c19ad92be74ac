import type { Core } from "./core.js";

function normalize(path: string): string {
  const names: string[] = [];
  for (const name of path.split("/")) {
    if (name === ".." && names.length > 0 && names.at(-1) !== "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return names.join("/");
}

/** What an engine has in place of a file system. Paths use '/', and folders need not be made. */
export class Files {
  readonly #files = new Map<string, { bytes: Uint8Array; version: bigint }>();
  #writes = 0n;

  write(path: string, contents: string | Uint8Array): void {
    if (typeof contents !== "string" && !(contents instanceof Uint8Array))
      throw new TypeError(`the contents of '${path}' must be a string or a Uint8Array`);
    const bytes =
      typeof contents === "string" ? new TextEncoder().encode(contents) : new Uint8Array(contents);
    this.#files.set(normalize(path), { bytes, version: ++this.#writes });
  }

  /** False if there was no such file. */
  delete(path: string): boolean {
    return this.#files.delete(normalize(path));
  }

  #entriesOf(folder: string): string[] {
    const prefix = normalize(folder).replace(/.$/s, "$&/");
    const inside = [...this.#files.keys()].filter((path) => path.startsWith(prefix));
    return [...new Set(inside.map((path) => path.slice(prefix.length).replace(/\/.*/s, "/")))];
  }

  /**
   * The fields of a salvo_file_reader.
   * @internal
   */
  reader(core: Core): object {
    const { heap } = core;
    const blocks: number[] = [];
    const find = (path: number) => this.#files.get(normalize(heap.readText(path) ?? ""));
    return {
      read: core.callback("iiii", 0, (_: number, path: number, size: number) => {
        const file = find(path);
        heap.view.setUint32(size, file?.bytes.length ?? 0, true);
        return file ? heap.reply(blocks, () => heap.copyIn(file.bytes)) : 0;
      }),
      list: core.callback("iiii", 0, (_: number, folder: number, index: number) => {
        const entry = this.#entriesOf(heap.readText(folder) ?? "")[index];
        return entry === undefined ? 0 : heap.reply(blocks, () => heap.text(entry, "a file's name"));
      }),
      version: core.callback("jii", 0n, (_: number, path: number) => find(path)?.version ?? 0n),
    };
  }
}
