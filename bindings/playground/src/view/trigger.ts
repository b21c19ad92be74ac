import type { Ray } from "../protocol";
import type { Rig } from "./rig";

const DRAG_PIXELS = 5;
const HOLD_MILLISECONDS = 250;

/** A click fires once and a still press holds the trigger, while a drag is left to orbit. Space holds it too. */
export function watchTrigger(
  surface: HTMLElement,
  rig: Rig,
  pull: (isDown: boolean, ray?: Ray) => void,
): void {
  let press: { x: number; y: number; ray: Ray; timer: number } | undefined;
  let isDown = false;
  const set = (wanted: boolean, ray?: Ray) => {
    if (wanted !== isDown) pull(wanted, ray);
    isDown = wanted;
  };
  const release = () => {
    clearTimeout(press?.timer);
    press = undefined;
    set(false);
  };

  surface.addEventListener("pointerdown", ({ button, clientX: x, clientY: y }) => {
    release();
    if (button !== 0) return;
    const { left, top, width, height } = surface.getBoundingClientRect();
    const ray = rig.rayAt((2 * (x - left)) / width - 1, 1 - (2 * (y - top)) / height);
    press = { x, y, ray, timer: window.setTimeout(() => set(true, ray), HOLD_MILLISECONDS) };
  });
  surface.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (press && Math.hypot(clientX - press.x, clientY - press.y) > DRAG_PIXELS) release();
  });
  surface.addEventListener("pointerup", () => {
    if (press) set(true, press.ray);
    release();
  });
  surface.addEventListener("pointercancel", release);
  surface.addEventListener("blur", () => press || release());
  surface.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === " ") set(true);
    if (event.key === " " || rig.takeKey(event.key)) event.preventDefault();
  });
  surface.addEventListener("keyup", ({ key }) => key === " " && set(false));
}
