import type { Reply, Request } from "./protocol";

const PATIENCE_SECONDS = 10;

/** Keeps scripts in a worker, which is ended if it does not answer. */
export class Runner {
  #worker?: Worker;
  #waiting: Request[] = [];
  #sent?: Request;
  #alarm?: number;

  constructor(
    private readonly onReply: (reply: Reply) => void,
    private readonly onFailure: (message: string) => void,
  ) {}

  get isRunning(): boolean {
    return this.#worker !== undefined;
  }

  get isIdle(): boolean {
    return this.isRunning && !this.#sent;
  }

  start(): void {
    this.stop();
    const worker = new Worker(new URL("./worker/main.ts", import.meta.url), { type: "module" });
    worker.onerror = (event) => this.#fail(`The engine could not start. ${event.message ?? ""}`);
    worker.onmessage = ({ data }: MessageEvent<Reply | { fatal: string }>) => {
      if (worker !== this.#worker) return;
      if ("fatal" in data) return this.#fail(`The engine stopped. ${data.fatal}`);
      clearInterval(this.#alarm);
      this.#sent = undefined;
      this.onReply(data);
      this.#sendNext();
    };
    this.#worker = worker;
  }

  stop(): void {
    clearInterval(this.#alarm);
    this.#worker?.terminate();
    this.#worker = this.#sent = undefined;
    this.#waiting = [];
  }

  /** Of loads and scrubs that are waiting, only the latest matters. */
  send(request: Request): void {
    if (!this.isRunning) return;
    if (request.type !== "trigger" && request.type !== "advance")
      this.#waiting = this.#waiting.filter(({ type }) => type !== request.type);
    this.#waiting.push(request);
    this.#sendNext();
  }

  #sendNext(): void {
    if (!this.isIdle) return;
    this.#sent = this.#waiting.shift();
    if (!this.#sent) return;
    this.#worker?.postMessage(this.#sent);
    // Counting ticks, and not reading the clock, leaves out the time for which the computer slept.
    let seconds = 0;
    this.#alarm = window.setInterval(() => {
      if (++seconds >= PATIENCE_SECONDS)
        this.#fail(`The scripts were stopped after ${PATIENCE_SECONDS} seconds with no answer.`);
    }, 1000);
  }

  #fail(message: string): void {
    this.stop();
    this.onFailure(message);
  }
}
