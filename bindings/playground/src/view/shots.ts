import * as THREE from "three";
import type { Frame, Traces } from "../protocol";

// Shots are discs of their real width, but never too small to see. A hitbox is a ring.
const VERTEX = `
  uniform float pixelsPerUnit, leastPixels;
  attribute vec3 tint;
  attribute float width;
  varying vec3 shade;
  void main() {
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    gl_PointSize = max(leastPixels, width * pixelsPerUnit * projectionMatrix[1][1] / gl_Position.w);
    shade = tint;
  }`;
const DISC = `
  varying vec3 shade;
  void main() {
    float reach = 2.0 * length(gl_PointCoord - 0.5);
    if (reach > 1.0) discard;
    gl_FragColor = vec4(mix(vec3(1.0), shade, smoothstep(0.0, 0.6, reach)), 1.0);
  }`;
const RING = `
  void main() {
    float reach = 2.0 * length(gl_PointCoord - 0.5);
    if (reach > 1.0 || reach < 0.7) discard;
    gl_FragColor = vec4(0.3, 1.0, 0.5, 1.0);
  }`;

const MAX_SEGMENTS = 30_000;
const MAX_BLASTS = 24;
export const BLAST_SECONDS = 0.35;

/** Replaces the buffer only when it is too small. */
function fill(
  geometry: THREE.BufferGeometry,
  name: string,
  width: number,
  count: number,
  valueAt: (item: number, axis: number) => number,
) {
  let attribute = geometry.getAttribute(name) as THREE.BufferAttribute | undefined;
  if (!attribute || attribute.count < count) {
    geometry.dispose();
    attribute = new THREE.BufferAttribute(new Float32Array(width * (2 * count + 16)), width).setUsage(
      THREE.DynamicDrawUsage,
    );
    geometry.setAttribute(name, attribute);
  }
  for (let item = 0; item < count; item++)
    for (let axis = 0; axis < width; axis++) attribute.array[item * width + axis] = valueAt(item, axis);
  attribute.needsUpdate = true;
  geometry.setDrawRange(0, count);
}

export class Discs extends THREE.Points<THREE.BufferGeometry, THREE.ShaderMaterial> {
  constructor(private readonly isHitbox: boolean) {
    const uniforms = { pixelsPerUnit: { value: 1 }, leastPixels: { value: 1 } };
    super(
      new THREE.BufferGeometry(),
      new THREE.ShaderMaterial({ uniforms, vertexShader: VERTEX, fragmentShader: isHitbox ? RING : DISC }),
    );
    this.material.depthTest = !isHitbox;
    this.material.transparent = true;
    this.renderOrder = isHitbox ? 3 : 2;
    this.frustumCulled = false;
  }

  update({ count, positions, looks }: Frame, heightInPixels: number): void {
    const { geometry, isHitbox } = this;
    fill(geometry, "position", 3, count, (item, axis) => positions[3 * item + axis] ?? 0);
    fill(geometry, "tint", 3, count, (item, axis) => looks[5 * item + axis] ?? 0);
    fill(geometry, "width", 1, count, (item) =>
      isHitbox ? 2 * (looks[5 * item + 4] ?? 0) : (looks[5 * item + 3] ?? 0),
    );
    Object.assign(this.material.uniforms, {
      pixelsPerUnit: { value: heightInPixels / 2 },
      leastPixels: { value: (isHitbox ? 4 : 6) * devicePixelRatio },
    });
  }
}

export class Trails extends THREE.LineSegments<THREE.BufferGeometry, THREE.LineBasicMaterial> {
  constructor() {
    super(
      new THREE.BufferGeometry(),
      new THREE.LineBasicMaterial({ vertexColors: true, transparent: true, depthWrite: false }),
    );
    this.renderOrder = 1;
    this.frustumCulled = false;
  }

  update(steps: Traces[], now: number, seconds: number): void {
    const places: number[] = [];
    const colors: number[] = [];
    const color = new THREE.Color();
    for (const { time, segments } of steps.toReversed()) {
      for (let at = 0; at < segments.length && places.length < 6 * MAX_SEGMENTS; at += 9) {
        for (let axis = 0; axis < 6; axis++) places.push(segments[at + axis] ?? 0);
        const { r, g, b } = color.fromArray(segments, at + 6).convertSRGBToLinear();
        const opacity = 1 - (now - time) / seconds;
        colors.push(r, g, b, opacity, r, g, b, opacity);
      }
    }
    fill(this.geometry, "position", 3, places.length / 3, (item, axis) => places[3 * item + axis] ?? 0);
    fill(this.geometry, "color", 4, places.length / 3, (item, axis) => colors[4 * item + axis] ?? 0);
  }
}

export class Blasts extends THREE.Group {
  readonly #balls: THREE.Mesh<THREE.BufferGeometry, THREE.MeshBasicMaterial>[];

  constructor() {
    super();
    const geometry = new THREE.SphereGeometry(1, 20, 12);
    const look = { transparent: true, depthWrite: false, blending: THREE.AdditiveBlending };
    this.#balls = Array.from(
      { length: MAX_BLASTS },
      () => new THREE.Mesh(geometry, new THREE.MeshBasicMaterial(look)),
    );
    for (const ball of this.#balls) ball.renderOrder = 1;
    this.add(...this.#balls);
  }

  update(steps: Traces[], now: number): void {
    const blasts = steps.flatMap(({ time, blasts }) =>
      blasts.map((blast) => ({ ...blast, age: (now - time) / BLAST_SECONDS })),
    );
    for (const ball of this.#balls) {
      const blast = blasts.pop();
      ball.visible = blast !== undefined;
      if (!blast) continue;
      ball.position.copy(blast.position);
      ball.scale.setScalar(blast.radius * Math.sqrt(0.1 + 0.9 * blast.age));
      ball.material.color.setRGB(...blast.color, THREE.SRGBColorSpace);
      ball.material.opacity = 0.45 * (1 - blast.age);
    }
  }
}
