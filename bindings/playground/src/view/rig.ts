import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Ray, Staging } from "../protocol";

const FLAT_HALF_SIZE = 15;

/** The camera, in 3D or 2D, and its orbiting. */
export class Rig {
  readonly #deep = new THREE.PerspectiveCamera(45, 1, 0.2, 2000);
  readonly #flat = new THREE.OrthographicCamera(-1, 1, 1, -1, 0.2, 2000);
  readonly #controls: OrbitControls;
  camera: THREE.PerspectiveCamera | THREE.OrthographicCamera = this.#deep;

  constructor(surface: HTMLElement, onMove: () => void) {
    this.#controls = new OrbitControls(this.camera, surface);
    this.#controls.addEventListener("change", onMove);
  }

  reset({ eye, focus, plane }: Staging, isFlat: boolean): void {
    const controls = this.#controls;
    controls.object = this.camera = isFlat ? this.#flat : this.#deep;
    controls.target.copy(focus);
    controls.mouseButtons.LEFT = isFlat ? THREE.MOUSE.PAN : THREE.MOUSE.ROTATE;
    controls.touches.ONE = isFlat ? THREE.TOUCH.PAN : THREE.TOUCH.ROTATE;
    controls.enableRotate = !isFlat;
    this.camera.zoom = 1;
    if (isFlat)
      this.camera.position.copy(focus).add(plane === "xz" ? { x: 0, y: 100, z: 0 } : { x: 0, y: 0, z: 100 });
    else this.camera.position.copy(eye);
    controls.update();
  }

  /** The width of the scene stays in view in a narrow window too. */
  fit(aspect: number): void {
    const halfHeight = FLAT_HALF_SIZE / Math.min(aspect, 1.1);
    Object.assign(this.#flat, {
      top: halfHeight,
      bottom: -halfHeight,
      left: -halfHeight * aspect,
      right: halfHeight * aspect,
    });
    const fov = THREE.MathUtils.radToDeg(2 * Math.atan(0.7 / Math.min(aspect, 1.7)));
    Object.assign(this.#deep, { aspect, fov });
    this.camera.updateProjectionMatrix();
  }

  /** Arrows orbit, or pan in 2D, and + and - zoom. False for any other key. */
  takeKey(key: string): boolean {
    const move = {
      ArrowLeft: [-1, 0, 1],
      ArrowRight: [1, 0, 1],
      ArrowUp: [0, 1, 1],
      ArrowDown: [0, -1, 1],
      "+": [0, 0, 0.85],
      "=": [0, 0, 0.85],
      "-": [0, 0, 1 / 0.85],
    }[key];
    if (!move) return false;
    const [right = 0, up = 0, scale = 1] = move;
    const { camera } = this;
    const { target } = this.#controls;
    if (camera === this.#flat) {
      const shift = new THREE.Vector3(right, up, 0)
        .divideScalar(camera.zoom)
        .applyQuaternion(camera.quaternion);
      camera.position.add(shift);
      target.add(shift);
      camera.zoom /= scale;
    } else {
      const { radius, phi, theta } = new THREE.Spherical().setFromVector3(
        camera.position.clone().sub(target),
      );
      camera.position
        .setFromSpherical(new THREE.Spherical(radius * scale, phi - 0.1 * up, theta + 0.1 * right).makeSafe())
        .add(target);
    }
    this.#controls.update();
    return true;
  }

  /** Through a point of the view, from -1 to 1 each way. */
  rayAt(x: number, y: number): Ray {
    const caster = new THREE.Raycaster();
    caster.setFromCamera(new THREE.Vector2(x, y), this.camera);
    const plain = ({ x, y, z }: THREE.Vector3) => ({ x, y, z });
    return {
      origin: plain(caster.ray.origin),
      direction: plain(caster.ray.direction),
      isFlat: this.camera === this.#flat,
    };
  }
}
