import type { Core } from "./core.js";
import { readValues, type Value, writeValue } from "./values.js";

export type HostFunction = (...values: never[]) => unknown;

/** The functions in `salvo.host`. */
export class HostFunctions {
  readonly #actions: HostFunction[] = [];
  readonly #caller: number;

  constructor(private readonly core: Core) {
    const { heap } = core;
    const blocks: number[] = [];
    this.#caller = core.callback("iiiii", 0, (index: number, first: number, count: number, out: number) => {
      try {
        const result = this.#actions[index]?.(...(readValues(core, first, count) as never[])) as Value;
        heap.reply(blocks, () => writeValue(core, out, result));
        return 0;
      } catch (error) {
        const message = error instanceof Error ? error.message : String(error);
        return heap.reply(blocks, () => heap.text(message.replaceAll("\0", ""), "the message"));
      }
    });
  }

  register(name: string, action: HostFunction): void {
    const { c, heap, engine } = this.core;
    if (typeof action !== "function")
      throw new TypeError(`'${name}' must be a function, got ${typeof action}`);
    const index = this.#actions.push(action) - 1;
    this.core.run(() =>
      c._salvo_register_exact_function(engine, heap.text(name, "name"), this.#caller, index),
    );
  }
}
