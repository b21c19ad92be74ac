import { createEngine, type Engine, type LogLevel, SalvoError, type Vec3, type World } from "salvo-engine";
import { SCENE, SCRIPT_FOLDER, stageScript } from "../project";
import {
  type Definition,
  isSameSubject,
  type Problem,
  type Ray,
  type Reply,
  type Request,
  type Scripts,
  type Staging,
  type Subject,
} from "../protocol";
import { Catalog } from "./catalog";
import { Observer } from "./observer";
import { Timeline } from "./timeline";

const MAX_MEMORY = 256 << 20;
const MAX_SCRIPT_BYTES = 64 << 20;
// A tenth of the engine's default, so that a loop that is half typed holds things up for a moment only.
const LOAD_BUDGET = 50_000_000;
const MAX_LINES_A_REPLY = 100;
const MAX_LINE_LENGTH = 2000;
const KINDS_BY_INTEREST = ["scene", "weapon", "pattern", "projectile"] as const;

function problemOf(text: string, severity: Problem["severity"]): Problem {
  const message = text.split("\nstack traceback")[0]?.slice(0, MAX_LINE_LENGTH) ?? "";
  const [, file, line] = new RegExp(`${SCRIPT_FOLDER}/([^:\\s]+\\.lua):(\\d+)`).exec(text) ?? [];
  return {
    severity,
    message: message.replaceAll(`${SCRIPT_FOLDER}/`, ""),
    file,
    line: line ? Number(line) : undefined,
  };
}

/** Those of the first file come first, and of them the last that it defines. */
function subjectsOf(definitions: Definition[], scripts: Scripts): Subject[] {
  return Object.keys(scripts).flatMap((path) =>
    KINDS_BY_INTEREST.flatMap((kind) =>
      definitions
        .filter((definition) => definition.kind === kind && definition.file === `${SCRIPT_FOLDER}/${path}`)
        .sort((a, b) => b.line - a.line)
        .flatMap(({ name, modeCount }) =>
          Array.from({ length: modeCount }, (_, index) => ({ kind, name, mode: index + 1 })),
        ),
    ),
  );
}

function vectorOf(value: unknown, otherwise: Vec3): Vec3 {
  const [x, y, z = 0] = Object.values(value ?? {});
  return [x, y, z].every(Number.isFinite) ? ({ x, y, z } as Vec3) : otherwise;
}

interface Show {
  staging: Staging;
  world: World;
  observer: Observer;
  timeline: Timeline;
}

/** One engine, and the world that is on show. */
export class Session {
  readonly #catalog: Catalog;
  #reply: Reply = { printed: [], problems: [] };
  #scripts: Scripts = {};
  #hasLoaded = false;
  #show?: Show;

  static async start(): Promise<Session> {
    let log: (level: LogLevel, text: string) => void = () => {};
    const engine = await createEngine({
      log: (level, text) => log(level, text),
      maxMemory: MAX_MEMORY,
      maxScriptBytes: MAX_SCRIPT_BYTES,
      loadBudget: LOAD_BUDGET,
    });
    const session = new Session(engine);
    log = (level, text) => session.#log(level, text);
    return session;
  }

  private constructor(private readonly engine: Engine) {
    this.#catalog = new Catalog(engine);
  }

  #log(level: LogLevel, text: string): void {
    const { printed, problems } = this.#reply;
    if (level !== "print") {
      if (problems.length < MAX_LINES_A_REPLY) problems.push(problemOf(text, level));
    } else if (printed.length < MAX_LINES_A_REPLY) printed.push(text.slice(0, MAX_LINE_LENGTH));
    else printed[MAX_LINES_A_REPLY] = "(more was printed than is shown)";
  }

  /** False if Salvo refused it, which is then among the problems. */
  #attempt(action: () => void): boolean {
    try {
      action();
      return true;
    } catch (error) {
      if (!(error instanceof SalvoError)) throw error;
      this.#reply.problems.unshift(problemOf(error.message, "error"));
      return false;
    }
  }

  answer(request: Request): Reply {
    this.#reply = { printed: [], problems: [] };
    if (request.type === "load") this.#load(request.scripts, request.subject);
    const show = this.#show;
    if (show) {
      this.#attempt(() => {
        if (request.type === "advance") this.#advance(show, request.steps, request.dt, request.isAutomatic);
        if (request.type === "scrub") show.timeline.goTo(request.index);
        if (request.type === "trigger") this.#trigger(show, request.isDown, request.ray);
      });
      this.#attempt(() => {
        this.#reply.frame = { ...show.observer.frame(), timeline: show.timeline.state };
      });
    }
    return this.#reply;
  }

  #load(scripts: Scripts, wanted?: Subject): void {
    const { engine } = this;
    for (const path of Object.keys({ ...this.#scripts, ...scripts })) {
      const text = scripts[path];
      if (text === undefined) engine.files.delete(`${SCRIPT_FOLDER}/${path}`);
      else if (text !== this.#scripts[path]) engine.files.write(`${SCRIPT_FOLDER}/${path}`, text);
    }
    this.#scripts = scripts;
    const isGood = this.#attempt(() => (this.#hasLoaded ? engine.reload() : engine.load(SCRIPT_FOLDER)));
    this.#hasLoaded ||= isGood;
    this.#attempt(() => this.#catalog.update());
    const { declarations, definitions } = this.#catalog;
    const subjects = subjectsOf(definitions, scripts);
    this.#reply.loaded = { isGood, declarations, definitions, subjects };
    this.#show?.observer.forgetLooks();

    const subject = subjects.find((each) => isSameSubject(each, wanted)) ?? subjects[0];
    if (subject && !isSameSubject(subject, this.#show?.staging.subject))
      this.#attempt(() => this.#stage(subject));
    if (isGood && !subject) {
      this.#endShow();
      this.#log("warning", "There is nothing to show. Define a weapon, a projectile, a pattern or a scene.");
    }
  }

  #endShow(): void {
    this.#show?.timeline.destroy();
    this.#show?.world.destroy();
    this.#show = undefined;
  }

  #stage(subject: Subject): void {
    const { engine } = this;
    // A scene is played as it is: one that extended it would forbid its deletion.
    const scene = subject.kind === "scene" ? subject.name : SCENE;
    if (subject.kind !== "scene") engine.loadString(stageScript(subject), "stage.lua");
    const world = engine.startScene(scene);
    this.#endShow();
    const staging: Staging = {
      subject,
      plane: world.get("plane") as Staging["plane"],
      eye: vectorOf(engine.get("scene", scene, "view.eye"), { x: 0, y: 12, z: 30 }),
      focus: vectorOf(engine.get("scene", scene, "view.focus"), { x: 0, y: 0, z: 0 }),
    };
    this.#show = { staging, world, observer: new Observer(engine, world), timeline: new Timeline(world) };
    this.#reply.staging = staging;
  }

  #advance({ world, observer, timeline }: Show, steps: number, dt: number, isAutomatic: boolean): void {
    if (timeline.resume()) observer.forgetPaths();
    world.call("sendMessage", "setAutomatic", isAutomatic);
    for (let step = 0; step < steps; step++) {
      world.step(dt);
      observer.afterStep();
      timeline.afterStep();
    }
  }

  #trigger({ world }: Show, isDown: boolean, ray?: Ray): void {
    world.call("sendMessage", "setAutomatic", false);
    if (ray) world.call("sendMessage", "aimAt", pointOf(world, ray));
    world.call("sendMessage", "setTrigger", isDown);
  }
}

function pointOf(world: World, { origin, direction, isFlat }: Ray): Vec3 {
  const REACH = 200;
  const along = (distance: number, from = origin): Vec3 => ({
    x: from.x + distance * direction.x,
    y: from.y + distance * direction.y,
    z: from.z + distance * direction.z,
  });
  const plane = world.get("plane");
  if (isFlat || plane) {
    const axis = plane === "xz" ? "y" : "z";
    return direction[axis] === 0 ? origin : { ...along(-origin[axis] / direction[axis]), [axis]: 0 };
  }
  return world.sweep({ origin, translation: along(REACH, { x: 0, y: 0, z: 0 }) })?.point ?? along(REACH / 4);
}
