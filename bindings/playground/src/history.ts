import type { Frame, Traces } from "./protocol";

const MAX_FLOATS = 16 << 20;

/** What the steps of the timeline left behind, so that trails, numbers and events scrub along with it. */
export class History {
  #steps: Traces[] = [];
  #floats = 0;

  clear(): void {
    this.#steps = [];
    this.#floats = 0;
  }

  add({ traces, timeline }: Frame): void {
    const steps = this.#steps;
    for (const step of traces) {
      // A step from the past replaces the future that it had.
      while ((steps.at(-1)?.time ?? -1) >= step.time) this.#floats -= steps.pop()?.segments.length ?? 0;
      steps.push(step);
      this.#floats += step.segments.length;
    }
    while (steps[0] && (steps[0].time < timeline.startTime - 2 || this.#floats > MAX_FLOATS))
      this.#floats -= steps.shift()?.segments.length ?? 0;
  }

  /** Oldest first. */
  before(time: number, seconds = Infinity): Traces[] {
    return this.#steps.filter((step) => step.time <= time && step.time > time - seconds);
  }
}
