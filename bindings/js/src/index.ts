export type { DrawArrays, DrawOptions } from "./draw.js";
export { createEngine, Engine, type EngineOptions, type WorldOptions } from "./engine.js";
export { SalvoError } from "./error.js";
export type { Files } from "./files.js";
export type { HostFunction } from "./host-functions.js";
export type { Sweep } from "./host-physics.js";
export { Body, Handle, Inventory, Play, type Pose, Projectile, Weapon } from "./objects.js";
export type * from "./raw.js";
export {
  type CompoundPartOptions,
  type DrawnPart,
  type HeightfieldOptions,
  Shape,
  type Shapes,
} from "./shape.js";
export { Snapshot } from "./snapshot.js";
export type * from "./types.js";
export { ObjectId, Opaque, type Value } from "./values.js";
export { type LaunchOptions, type PlayOptions, type ReplicationOptions, World } from "./world.js";
