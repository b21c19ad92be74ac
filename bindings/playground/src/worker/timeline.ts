import type { Snapshot, World } from "salvo-engine";
import type { Frame } from "../protocol";

const STEPS_BETWEEN = 4;
const MAX_MOMENTS = 150;
const MAX_BYTES = 64 << 20;

/** Snapshots of the last ten seconds, or of as many as fit. */
export class Timeline {
  readonly #moments: { time: number; snapshot: Snapshot; size: number }[] = [];
  #stepsSince = 0;
  /** The moment that the world has been put back to, if it has. */
  #visited?: number;

  constructor(private readonly world: World) {}

  /** The present counts as the last moment. */
  get state(): Frame["timeline"] {
    const length = this.#moments.length + (this.#stepsSince > 0 ? 1 : 0);
    return { index: this.#visited ?? length - 1, length, startTime: this.#moments[0]?.time ?? 0 };
  }

  #record(): void {
    this.#stepsSince = 0;
    const snapshot = this.world.snapshot();
    this.#moments.push({ time: this.world.time, snapshot, size: snapshot.size });
  }

  afterStep(): void {
    if (++this.#stepsSince < STEPS_BETWEEN) return;
    const moments = this.#moments;
    const isFull = () =>
      moments.length >= MAX_MOMENTS || moments.reduce((sum, { size }) => sum + size, 0) > MAX_BYTES;
    while (isFull()) moments.shift()?.snapshot.destroy();
    this.#record();
  }

  goTo(index: number): void {
    // The present becomes a moment too, so that it can be come back to.
    if (this.#stepsSince > 0) this.#record();
    const moment = this.#moments[index];
    if (!moment) return;
    this.world.restore(moment.snapshot);
    this.#visited = index;
  }

  /** Gives up the future of a visit to the past. False if there was no visit. */
  resume(): boolean {
    if (this.#visited === undefined) return false;
    for (const { snapshot } of this.#moments.splice(this.#visited + 1)) snapshot.destroy();
    this.#visited = undefined;
    return true;
  }

  destroy(): void {
    for (const { snapshot } of this.#moments.splice(0)) snapshot.destroy();
  }
}
