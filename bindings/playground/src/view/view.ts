import * as THREE from "three";
import { element } from "../dom";
import type { History } from "../history";
import type { Frame, Staging } from "../protocol";
import { Rig } from "./rig";
import { BLAST_SECONDS, Blasts, Discs, Trails } from "./shots";
import { Solids } from "./solids";

export interface Layers {
  trails: boolean;
  hitboxes: boolean;
  damage: boolean;
}

const NUMBER_SECONDS = 1;
const MAX_NUMBERS = 30;

function startRenderer(): THREE.WebGLRenderer | undefined {
  const canvas = element("canvas");
  const context = canvas.getContext("webgl2", { antialias: true });
  return context ? new THREE.WebGLRenderer({ canvas, context }) : undefined;
}

/** Draws frames, and only when something has changed. */
export class View {
  readonly rig: Rig;
  readonly #renderer = startRenderer();
  readonly #scene = new THREE.Scene();
  readonly #solids = new Solids();
  readonly #shots = new Discs(false);
  readonly #hitboxes = new Discs(true);
  readonly #trails = new Trails();
  readonly #blasts = new Blasts();
  readonly #grid = new THREE.GridHelper(48, 24, 0x3a4454, 0x2c3442);
  readonly #numbers = element("div", { className: "numbers" });
  isStale = true;

  constructor(private readonly surface: HTMLElement) {
    const markStale = () => {
      this.isStale = true;
    };
    this.rig = new Rig(surface, markStale);
    new ResizeObserver(markStale).observe(surface);
    const sun = new THREE.DirectionalLight(0xffffff, 1.8);
    sun.position.set(-1, 3, 2);
    this.#scene.background = new THREE.Color(0x10141b);
    this.#scene.add(sun, new THREE.AmbientLight(0xffffff, 1.2));
    this.#scene.add(this.#grid, this.#solids, this.#trails, this.#blasts, this.#shots, this.#hitboxes);
    const excuse =
      "This browser has no WebGL 2, so there is no picture. The scripts still run: see Events and Output.";
    surface.append(
      this.#renderer?.domElement ?? element("p", { className: "excuse" }, excuse),
      this.#numbers,
    );
  }

  stage(staging: Staging, isFlat: boolean): void {
    const isUpright = staging.plane === "xy" || (isFlat && !staging.plane);
    this.#grid.rotation.x = isUpright ? Math.PI / 2 : 0;
    // Just off the plane, so that it does not fight with the ground or with the shots.
    this.#grid.position.set(
      0,
      isUpright ? 0 : staging.plane ? -0.5 : 0.02,
      isUpright ? (staging.plane ? -0.5 : -10) : 0,
    );
    if (!staging.plane) this.#grid.position.x = 2 * Math.round(staging.focus.x / 2);
    this.rig.reset(staging, isFlat);
    this.isStale = true;
  }

  draw(frame: Frame, history: History, layers: Layers): void {
    const renderer = this.#renderer;
    const { clientWidth: width, clientHeight: height } = this.surface;
    if (!renderer || !this.isStale || width === 0 || height === 0) return;
    this.isStale = false;
    const size = renderer.getSize(new THREE.Vector2());
    if (size.x !== width || size.y !== height || renderer.getPixelRatio() !== devicePixelRatio)
      renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    this.rig.fit(width / height);

    const { time, count } = frame;
    // Long trails would hide a dense pattern.
    const trailSeconds = THREE.MathUtils.clamp(40 / (count + 1), 0.12, 1.5);
    this.#solids.update(frame.solids, layers.hitboxes);
    this.#shots.update(frame, height * devicePixelRatio);
    this.#hitboxes.visible = layers.hitboxes;
    if (layers.hitboxes) this.#hitboxes.update(frame, height * devicePixelRatio);
    this.#trails.update(layers.trails ? history.before(time, trailSeconds) : [], time, trailSeconds);
    this.#blasts.update(history.before(time, BLAST_SECONDS), time);
    renderer.render(this.#scene, this.rig.camera);

    const damages = (layers.damage ? history.before(time, NUMBER_SECONDS) : []).flatMap((step) =>
      step.damages.map((damage) => ({ ...damage, since: step.time })),
    );
    const labels = damages.slice(-MAX_NUMBERS).flatMap(({ position, amount, since }) => {
      const { x, y, z } = new THREE.Vector3().copy(position).project(this.rig.camera);
      const age = (time - since) / NUMBER_SECONDS;
      const label = element("span", {}, String(Number(amount.toFixed(1))));
      label.style.translate = `${((x + 1) * width) / 2}px ${((1 - y) * height) / 2 - 30 - 60 * age}px`;
      label.style.opacity = String(1 - age ** 2);
      return Math.abs(z) < 1 ? [label] : [];
    });
    this.#numbers.replaceChildren(...labels);
  }
}
