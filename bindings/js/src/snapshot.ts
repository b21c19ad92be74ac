import type { Core } from "./core.js";
import { SalvoError } from "./error.js";

/** A world's whole state between two steps. It keeps its memory until it or its engine is destroyed. */
export class Snapshot {
  #address: number;

  /** @internal */
  constructor(
    private readonly core: Core,
    address: number,
  ) {
    this.#address = address;
  }

  /** @internal */
  static addressIn(core: Core, snapshot: unknown): number {
    if (!(snapshot instanceof Snapshot) || snapshot.core !== core)
      throw new TypeError("expected a snapshot of this engine");
    if (snapshot.#address === 0) throw new SalvoError("errorState", "the snapshot was destroyed");
    return snapshot.#address;
  }

  /** The bytes that it copied. */
  get size(): number {
    const { core } = this;
    return core.use(() => core.c._salvo_snapshot_size(Snapshot.addressIn(core, this)));
  }

  /** Covers what `world.hash` does not: ammo, timers, components' fields and `data`. */
  hash(): bigint {
    const { core } = this;
    return core.fetchId((out) => core.c._salvo_snapshot_hash(Snapshot.addressIn(core, this), out));
  }

  /** Names the first object and field that differ, if any does. */
  diff(other: Snapshot): string | undefined {
    const { core } = this;
    return core.fetchText((out) =>
      core.c._salvo_snapshot_diff(Snapshot.addressIn(core, this), Snapshot.addressIn(core, other), out),
    );
  }

  destroy(): void {
    if (this.core.engine !== 0) this.core.c._salvo_snapshot_destroy(this.#address);
    this.#address = 0;
  }
}
