// What passes between the page and the worker that runs the scripts. Each request has one reply.
import type { DrawnPart, Quat, Vec3 } from "salvo-engine";

export type Scripts = Record<string, string>;
export type Color = [red: number, green: number, blue: number];

/** What is on show. */
export interface Subject {
  kind: "weapon" | "pattern" | "projectile" | "scene";
  name: string;
  mode: number;
}

export interface Declaration {
  /** Such as "kind:weapon", "component:Piercing", "call:fire", "class:salvo" or "method:World". */
  owner: string;
  /** A field of a nested table has a path, such as "swing.length". */
  name: string;
  /** Its type or signature. */
  detail: string;
  doc: string;
  unit?: string;
  min?: number;
  max?: number;
  excludesMin?: boolean;
}

export interface Definition {
  kind: string;
  name: string;
  doc: string;
  file: string;
  line: number;
  modeCount: number;
}

export interface Problem {
  severity: "error" | "warning";
  message: string;
  file?: string;
  line?: number;
}

export interface Ray {
  origin: Vec3;
  direction: Vec3;
  /** A 2D view's ray means the point where it crosses the plane through the origin. */
  isFlat: boolean;
}

export type Request =
  | { type: "load"; scripts: Scripts; subject?: Subject }
  | { type: "advance"; steps: number; dt: number; isAutomatic: boolean }
  | { type: "scrub"; index: number }
  | { type: "trigger"; isDown: boolean; ray?: Ray };

/** A piece of a body or a zone, in the world. */
export interface Solid {
  position: Vec3;
  rotation: Quat;
  parts: DrawnPart[];
  role: "collider" | "target" | "absent" | "zone";
  color?: Color;
}

/** What one step leaves to be seen afterwards. */
export interface Traces {
  time: number;
  /** Nine floats each: from, to and colour. */
  segments: Float32Array;
  blasts: { position: Vec3; radius: number; color: Color }[];
  damages: { position: Vec3; amount: number }[];
  events: string[];
}

export interface Frame {
  time: number;
  count: number;
  positions: Float32Array;
  /** Five floats each: colour, width and collision radius. */
  looks: Float32Array;
  solids: Solid[];
  traces: Traces[];
  timeline: { index: number; length: number; startTime: number };
}

export interface Staging {
  subject: Subject;
  plane?: "xy" | "xz";
  eye: Vec3;
  focus: Vec3;
}

export interface Reply {
  printed: string[];
  problems: Problem[];
  /** Only in the reply to a load. */
  loaded?: { isGood: boolean; declarations: Declaration[]; definitions: Definition[]; subjects: Subject[] };
  /** A new world has started. */
  staging?: Staging;
  frame?: Frame;
}

export const isSameSubject = (a?: Subject, b?: Subject) =>
  a?.kind === b?.kind && a?.name === b?.name && a?.mode === b?.mode;
