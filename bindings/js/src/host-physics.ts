import type { Core } from "./core.js";
import { readStruct, writeStruct } from "./marshal.js";
import type { HostHit, HostSweep } from "./raw.js";

/** Gives the nearest hit, or nothing for a miss. It must not call Salvo. */
export type Sweep = (sweep: HostSweep) => Partial<HostHit> | undefined;

/** The worlds' `sweep` callbacks. */
export class HostPhysics {
  readonly #sweeps: Sweep[] = [];
  readonly #caller: number;

  constructor(core: Core) {
    const blocks: number[] = [];
    this.#caller = core.callback("iiii", 0, (index: number, sweep: number, out: number) => {
      const hit = this.#sweeps[index]?.(readStruct(core, sweep, "salvo_host_sweep"));
      if (hit) core.heap.reply(blocks, () => writeStruct(core, out, "salvo_host_hit", hit));
      return hit ? 1 : 0;
    });
  }

  /** For a salvo_world_def or a salvo_load_def. */
  fieldsFor(sweep: Sweep | undefined): object {
    if (!sweep) return {};
    if (!this.#sweeps.includes(sweep)) this.#sweeps.push(sweep);
    return { sweep: this.#caller, context: this.#sweeps.indexOf(sweep) };
  }
}
