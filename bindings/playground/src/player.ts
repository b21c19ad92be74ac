import { byId, setText } from "./dom";
import { History } from "./history";
import { showLines } from "./log";
import type { Frame, Reply, Staging } from "./protocol";
import type { Runner } from "./runner";
import { watchTrigger } from "./view/trigger";
import { View } from "./view/view";

const TICK = 1 / 60;
// Beyond this a slow machine plays slowly, instead of falling ever further behind.
const MAX_STEPS_A_FRAME = 6;
const LOG_MILLISECONDS = 200;

const box = (id: string) => byId(id, HTMLInputElement);

/** The right-hand side: the view, the passing of time, the events and the output. */
export class Player {
  readonly #view = new View(byId("view", HTMLElement));
  readonly #history = new History();
  readonly #timeline = box("timeline");
  readonly #printed: string[] = [];
  #staging?: Staging;
  #frame?: Frame;
  #isPaused = false;
  #owedSteps = 0;
  #lastTime = 0;
  #logsShownAt = 0;
  #areLogsStale = false;

  constructor(private readonly runner: Runner) {
    byId("pause", HTMLElement).onclick = () => this.#setPaused(!this.#isPaused);
    byId("step", HTMLElement).onclick = () => {
      this.#setPaused(true);
      this.#advance(1);
    };
    this.#timeline.oninput = () => {
      this.#setPaused(true);
      runner.send({ type: "scrub", index: this.#timeline.valueAsNumber });
    };
    box("flat").onchange = () => this.#staging && this.#view.stage(this.#staging, box("flat").checked);
    byId("layers", HTMLElement).oninput = () => {
      this.#view.isStale = true;
    };
    watchTrigger(byId("view", HTMLElement), this.#view.rig, (isDown, ray) => {
      box("automatic").checked = false;
      runner.send({ type: "trigger", isDown, ray });
    });
    requestAnimationFrame(this.#tick);
  }

  /** For another work, which starts out playing itself. */
  reset(): void {
    this.#printed.length = 0;
    this.#history.clear();
    this.#frame &&= { ...this.#frame, time: 0, count: 0, solids: [] };
    this.#view.isStale = this.#areLogsStale = true;
    this.#staging = undefined;
    for (const id of ["events", "output", "count"]) setText(byId(id, HTMLElement), "");
    box("automatic").checked = true;
    this.#setPaused(false);
  }

  take({ staging, frame, printed }: Reply): void {
    this.#printed.push(...printed);
    this.#areLogsStale = true;
    if (staging) {
      this.#history.clear();
      this.#staging = staging;
      box("flat").checked = staging.plane !== undefined;
      this.#view.stage(staging, box("flat").checked);
    }
    if (!frame) return;
    this.#frame = frame;
    this.#history.add(frame);
    this.#view.isStale = true;
    this.#timeline.max = String(Math.max(0, frame.timeline.length - 1));
    // A scrub that is still on its way must not pull the thumb back.
    if (frame.traces.length > 0 || staging) this.#timeline.valueAsNumber = Math.max(0, frame.timeline.index);
    this.#timeline.ariaValueText = `${frame.time.toFixed(2)} seconds`;
    setText(byId("clock", HTMLElement), `${frame.time.toFixed(3)} s`);
    setText(byId("count", HTMLElement), `${frame.count} in flight`);
  }

  #setPaused(isPaused: boolean): void {
    this.#isPaused = isPaused;
    setText(byId("pause", HTMLElement), isPaused ? "Play" : "Pause");
  }

  // The engine's results hold at any tick rate, so slow motion is shorter steps.
  #advance(steps: number): void {
    const dt = TICK * Number(byId("speed", HTMLSelectElement).value);
    this.runner.send({ type: "advance", steps, dt, isAutomatic: box("automatic").checked });
  }

  readonly #tick = (now: number): void => {
    requestAnimationFrame(this.#tick);
    const isPlaying = !this.#isPaused && this.#staging !== undefined;
    this.#owedSteps = isPlaying
      ? Math.min(this.#owedSteps + (now - this.#lastTime) / 1000 / TICK, MAX_STEPS_A_FRAME)
      : 0;
    this.#lastTime = now;
    const steps = Math.round(this.#owedSteps);
    if (steps > 0 && this.runner.isIdle) {
      this.#owedSteps -= steps;
      this.#advance(steps);
    }
    const layers = {
      trails: box("trails").checked,
      hitboxes: box("hitboxes").checked,
      damage: box("damage").checked,
    };
    if (this.#frame) this.#view.draw(this.#frame, this.#history, layers);
    if (!this.#areLogsStale || now - this.#logsShownAt < LOG_MILLISECONDS) return;
    this.#areLogsStale = false;
    this.#logsShownAt = now;
    showLines(byId("output", HTMLElement), this.#printed);
    showLines(
      byId("events", HTMLElement),
      this.#history.before(this.#frame?.time ?? 0).flatMap((step) => step.events),
    );
  };
}
