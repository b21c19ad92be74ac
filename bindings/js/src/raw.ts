// Written by `make generate-web` from salvo.h. Change that.

import type { Shape } from "./shape.js";
import type { Id, QuatLike, Vec3Like } from "./types.js";

export const enums = {
  salvo_status: ["ok", "errorArgument", "errorStaleId", "errorScript", "errorFile", "errorMemory", "errorLimit", "errorState", "errorWrongLua"],
  salvo_log_level: ["print", "warning", "error"],
  salvo_shape_type: ["sphere", "capsule", "box", "plane", "mesh"],
  salvo_plane: ["none", "xy", "xz"],
  salvo_zone_affects: ["enemies", "friends", "all"],
  salvo_projectile_state: ["flying", "stopped", "attached", "rigidbody"],
  salvo_weapon_state: ["none", "equipping", "idle", "firing", "reloading", "unequipping"],
  salvo_event_type: ["launch", "collision", "explode", "destroy", "damage", "death", "impulse", "effect", "detach", "fire", "anim", "custom", "error", "ray", "enter", "leave"],
  salvo_record_outcome: ["new", "confirmed", "corrected", "duplicate"],
  salvo_value_type: ["nil", "boolean", "number", "string", "vector", "rotation", "object", "table", "other", "entries", "integer"],
} as const;

export type Status = (typeof enums.salvo_status)[number];
export type LogLevel = (typeof enums.salvo_log_level)[number];
export type ShapeType = (typeof enums.salvo_shape_type)[number];
export type Plane = (typeof enums.salvo_plane)[number];
export type ZoneAffects = (typeof enums.salvo_zone_affects)[number];
export type ProjectileState = (typeof enums.salvo_projectile_state)[number];
export type WeaponState = (typeof enums.salvo_weapon_state)[number];
export type EventType = (typeof enums.salvo_event_type)[number];
export type RecordOutcome = (typeof enums.salvo_record_outcome)[number];
export type ValueType = (typeof enums.salvo_value_type)[number];

/** For wasm32: each struct's size, and each field's offset and kind. */
export const structs = {
  salvo_vec3: { size: 24, fields: { x: [0, "f64"], y: [8, "f64"], z: [16, "f64"] } },
  salvo_quat: { size: 32, fields: { x: [0, "f64"], y: [8, "f64"], z: [16, "f64"], w: [24, "f64"] } },
  salvo_allocator: { size: 8, fields: { resize: [0, "pointer"], context: [4, "pointer"] } },
  salvo_task_system: { size: 8, fields: { run: [0, "pointer"], context: [4, "pointer"] } },
  salvo_file_reader: { size: 16, fields: { read: [0, "pointer"], list: [4, "pointer"], version: [8, "pointer"], context: [12, "pointer"] } },
  salvo_callback_info: { size: 40, fields: { world: [0, "pointer"], object: [8, "id"], kind: [16, "string"], definition: [20, "string"], component: [24, "string"], callback: [28, "string"], hasReturned: [32, "bool"], predicting: [33, "bool"] } },
  salvo_engine_def: { size: 128, fields: { size: [0, "u32"], allocator: [4, "salvo_allocator"], log: [12, "pointer"], logContext: [16, "pointer"], afterStep: [20, "pointer"], afterStepContext: [24, "pointer"], seed: [32, "u64"], callbackBudget: [40, "u64"], loadBudget: [48, "u64"], maxScriptBytes: [56, "u32"], maxFileBytes: [60, "u32"], maxNesting: [64, "u32"], forcePortable: [68, "bool"], fileReader: [72, "salvo_file_reader"], observeCallback: [88, "pointer"], observeCallbackContext: [92, "pointer"], threadCount: [96, "u32"], tasks: [100, "salvo_task_system"], jsonStringIds: [108, "bool"], jsonKeys: [109, "bool"], syncTestTicks: [112, "u32"], importMesh: [116, "pointer"], importMeshContext: [120, "pointer"] } },
  salvo_compound_part: { size: 72, fields: { shape: [0, "shape"], position: [8, "salvo_vec3"], rotation: [32, "salvo_quat"], name: [64, "string"] } },
  salvo_heightfield_def: { size: 40, fields: { size: [0, "u32"], heights: [4, "pointer"], columns: [8, "u32"], rows: [12, "u32"], cellSize: [16, "f64"], cells: [24, "pointer"], materials: [28, "pointer"], materialCount: [32, "u32"] } },
  salvo_shape_part: { size: 168, fields: { type: [0, "salvo_shape_type"], shape: [4, "shape"], position: [8, "salvo_vec3"], rotation: [32, "salvo_quat"], radius: [64, "f64"], a: [72, "salvo_vec3"], b: [96, "salvo_vec3"], size: [120, "salvo_vec3"], normal: [144, "salvo_vec3"] } },
  salvo_host_sweep: { size: 96, fields: { origin: [0, "salvo_vec3"], translation: [24, "salvo_vec3"], radius: [48, "f64"], mask: [56, "u64"], ignore: [64, "id"], ignoreUserId: [72, "u64"], time: [80, "f64"], duration: [88, "f64"] } },
  salvo_host_hit: { size: 120, fields: { fraction: [0, "f64"], point: [8, "salvo_vec3"], normal: [32, "salvo_vec3"], material: [56, "string"], userId: [64, "u64"], startedInside: [72, "bool"], target: [80, "id"], part: [88, "string"], velocity: [96, "salvo_vec3"] } },
  salvo_world_def: { size: 192, fields: { size: [0, "u32"], seed: [8, "u64"], gravity: [16, "f64"], up: [24, "salvo_vec3"], wind: [48, "salvo_vec3"], airDensity: [72, "f64"], speedOfSound: [80, "f64"], plane: [88, "salvo_plane"], maxProjectiles: [92, "u32"], maxEventChain: [96, "u32"], maxTimers: [100, "u32"], events: [104, "u64"], sweep: [112, "pointer"], track: [116, "pointer"], context: [120, "pointer"], maxReplayEvents: [128, "u64"], boundsMin: [136, "salvo_vec3"], boundsMax: [160, "salvo_vec3"], history: [184, "f64"] } },
  salvo_body_def: { size: 160, fields: { size: [0, "u32"], shape: [4, "shape"], position: [8, "salvo_vec3"], rotation: [32, "salvo_quat"], velocity: [64, "salvo_vec3"], layer: [88, "string"], material: [92, "string"], userId: [96, "u64"], team: [104, "string"], health: [112, "f64"], center: [120, "salvo_vec3"], hasCenter: [144, "bool"], ragdoll: [148, "string"], survivesDeath: [152, "bool"], isDisabled: [153, "bool"], isUnseekable: [154, "bool"], givesNoCover: [155, "bool"] } },
  salvo_body_info: { size: 136, fields: { position: [0, "salvo_vec3"], velocity: [24, "salvo_vec3"], center: [48, "salvo_vec3"], rotation: [72, "salvo_quat"], health: [104, "f64"], userId: [112, "u64"], team: [120, "string"], isTarget: [124, "bool"], shape: [128, "shape"], isDisabled: [132, "bool"], isDead: [133, "bool"] } },
  salvo_damage_def: { size: 128, fields: { size: [0, "u32"], amount: [8, "f64"], impulse: [16, "salvo_vec3"], point: [40, "salvo_vec3"], hasPoint: [64, "bool"], part: [68, "string"], kind: [72, "string"], projectile: [80, "id"], source: [88, "id"], weapon: [96, "id"], weaponName: [104, "string"], damageScale: [112, "f64"], hasDamageScale: [120, "bool"] } },
  salvo_pose_def: { size: 28, fields: { size: [0, "u32"], count: [4, "u32"], positions: [8, "pointer"], rotations: [12, "pointer"], positionStride: [16, "u32"], rotationStride: [20, "u32"], teleport: [24, "bool"] } },
  salvo_apply_def: { size: 48, fields: { size: [0, "u32"], source: [8, "id"], weapon: [16, "id"], projectile: [24, "id"], duration: [32, "f64"], stacks: [40, "u32"] } },
  salvo_zone_def: { size: 168, fields: { size: [0, "u32"], shape: [4, "shape"], position: [8, "salvo_vec3"], rotation: [32, "salvo_quat"], velocity: [64, "salvo_vec3"], carrier: [88, "id"], acceleration: [96, "salvo_vec3"], pull: [120, "f64"], timeScale: [128, "f64"], maxLifeTime: [136, "f64"], team: [144, "string"], affects: [148, "salvo_zone_affects"], mask: [152, "u64"], userId: [160, "u64"] } },
  salvo_launch_def: { size: 200, fields: { size: [0, "u32"], position: [8, "salvo_vec3"], direction: [32, "salvo_vec3"], speed: [56, "f64"], inheritVelocity: [64, "salvo_vec3"], aim: [88, "id"], aimPoint: [96, "salvo_vec3"], hasAimPoint: [120, "bool"], owner: [128, "id"], team: [136, "string"], userId: [144, "u64"], weapon: [152, "id"], damageScale: [160, "f64"], hasDamageScale: [168, "bool"], data: [172, "pointer"], dataCount: [176, "u32"], rewind: [184, "f64"], clamped: [192, "pointer"], outrunsHistory: [196, "bool"] } },
  salvo_projectile_info: { size: 184, fields: { prefab: [0, "u32"], state: [4, "salvo_projectile_state"], position: [8, "salvo_vec3"], velocity: [32, "salvo_vec3"], rotation: [56, "salvo_quat"], age: [88, "f64"], collisionRadius: [96, "f64"], maxLifeTime: [104, "f64"], owner: [112, "id"], aim: [120, "id"], aimPoint: [128, "salvo_vec3"], hasAimPoint: [152, "bool"], team: [156, "string"], userId: [160, "u64"], damageScale: [168, "f64"], timeScale: [176, "f64"] } },
  salvo_projectile_arrays: { size: 28, fields: { count: [0, "u32"], ids: [4, "pointer"], prefabs: [8, "pointer"], positions: [12, "pointer"], previousPositions: [16, "pointer"], rotations: [20, "pointer"], previousRotations: [24, "pointer"] } },
  salvo_draw_array: { size: 8, fields: { first: [0, "pointer"], stride: [4, "u32"] } },
  salvo_draw_group: { size: 12, fields: { prefab: [0, "u32"], first: [4, "u32"], count: [8, "u32"] } },
  salvo_draw_groups: { size: 8, fields: { items: [0, "pointer"], count: [4, "u32"] } },
  salvo_draw_def: { size: 96, fields: { size: [0, "u32"], capacity: [4, "u32"], ids: [8, "salvo_draw_array"], owners: [16, "salvo_draw_array"], userIds: [24, "salvo_draw_array"], prefabs: [32, "salvo_draw_array"], positions: [40, "salvo_draw_array"], velocities: [48, "salvo_draw_array"], rotations: [56, "salvo_draw_array"], previousPositions: [64, "salvo_draw_array"], previousRotations: [72, "salvo_draw_array"], alpha: [80, "f64"], only: [88, "u32"], groups: [92, "pointer"] } },
  salvo_reflect_def: { size: 104, fields: { size: [0, "u32"], owner: [8, "id"], weapon: [16, "id"], team: [24, "string"], direction: [32, "salvo_vec3"], speed: [56, "f64"], aim: [64, "id"], aimPoint: [72, "salvo_vec3"], hasAimPoint: [96, "bool"], dropsAim: [97, "bool"] } },
  salvo_pattern_arg: { size: 16, fields: { name: [0, "string"], value: [8, "f64"] } },
  salvo_play_def: { size: 144, fields: { size: [0, "u32"], carrier: [8, "id"], position: [16, "salvo_vec3"], direction: [40, "salvo_vec3"], aim: [64, "id"], aimPoint: [72, "salvo_vec3"], hasAimPoint: [96, "bool"], rank: [104, "f64"], owner: [112, "id"], team: [120, "string"], userId: [128, "u64"], args: [136, "pointer"], argCount: [140, "u32"] } },
  salvo_cancel_def: { size: 56, fields: { size: [0, "u32"], center: [8, "salvo_vec3"], radius: [32, "f64"], team: [40, "string"], owner: [48, "id"] } },
  salvo_weapon_def: { size: 48, fields: { size: [0, "u32"], owner: [8, "id"], team: [16, "string"], userId: [24, "u64"], ammoInClip: [32, "f64"], ammo: [40, "f64"] } },
  salvo_weapon_info: { size: 88, fields: { weapon: [0, "id"], name: [8, "string"], state: [12, "salvo_weapon_state"], ammoInClip: [16, "f64"], ammo: [24, "f64"], clipSize: [32, "f64"], maxAmmo: [40, "f64"], modeCount: [48, "u32"], slot: [52, "u32"], slotCount: [56, "u32"], yaw: [64, "f64"], pitch: [72, "f64"], spread: [80, "f64"] } },
  salvo_hit: { size: 88, fields: { point: [0, "salvo_vec3"], normal: [24, "salvo_vec3"], fraction: [48, "f64"], body: [56, "id"], userId: [64, "u64"], part: [72, "string"], material: [76, "string"], isTarget: [80, "bool"], startedInside: [81, "bool"], hasTriangle: [82, "bool"], triangle: [84, "u32"] } },
  salvo_hits: { size: 12, fields: { first: [0, "pointer"], count: [4, "u32"], stride: [8, "u32"] } },
  salvo_sweep_def: { size: 104, fields: { size: [0, "u32"], origin: [8, "salvo_vec3"], translation: [32, "salvo_vec3"], radius: [56, "f64"], mask: [64, "u64"], ignore: [72, "id"], at: [80, "f64"], hasAt: [88, "bool"], clamped: [92, "pointer"], onlyCover: [96, "bool"] } },
  salvo_overlap_def: { size: 112, fields: { size: [0, "u32"], position: [8, "salvo_vec3"], radius: [32, "f64"], shape: [40, "shape"], rotation: [48, "salvo_quat"], mask: [80, "u64"], ignore: [88, "id"], at: [96, "f64"], hasAt: [104, "bool"], clamped: [108, "pointer"] } },
  salvo_search_def: { size: 112, fields: { size: [0, "u32"], center: [8, "salvo_vec3"], radius: [32, "f64"], direction: [40, "salvo_vec3"], maxAngle: [64, "f64"], enemiesOf: [72, "id"], mask: [80, "u64"], at: [88, "f64"], hasAt: [96, "bool"], clamped: [100, "pointer"], onlySeekable: [104, "bool"] } },
  salvo_intercept_def: { size: 152, fields: { size: [0, "u32"], origin: [8, "salvo_vec3"], speed: [32, "f64"], inheritVelocity: [40, "salvo_vec3"], position: [64, "salvo_vec3"], velocity: [88, "salvo_vec3"], gravity: [112, "f64"], up: [120, "salvo_vec3"], highArc: [144, "bool"] } },
  salvo_aim_def: { size: 56, fields: { size: [0, "u32"], dt: [8, "f64"], maxTime: [16, "f64"], pointVelocity: [24, "salvo_vec3"], highArc: [48, "bool"] } },
  salvo_aim: { size: 72, fields: { refusal: [0, "string"], direction: [8, "salvo_vec3"], point: [32, "salvo_vec3"], time: [56, "f64"], missDistance: [64, "f64"] } },
  salvo_prediction_def: { size: 32, fields: { size: [0, "u32"], dt: [8, "f64"], maxTime: [16, "f64"], throughHits: [24, "bool"] } },
  salvo_prediction: { size: 24, fields: { points: [0, "pointer"], pointCount: [4, "u32"], time: [8, "f64"], hit: [16, "pointer"] } },
  salvo_event: { size: 216, fields: { type: [0, "salvo_event_type"], prefab: [4, "u32"], time: [8, "f64"], projectile: [16, "id"], body: [24, "id"], source: [32, "id"], projectileUserId: [40, "u64"], bodyUserId: [48, "u64"], position: [56, "salvo_vec3"], point: [80, "salvo_vec3"], normal: [104, "salvo_vec3"], vector: [128, "salvo_vec3"], amount: [152, "f64"], name: [160, "string"], part: [164, "string"], material: [168, "string"], payload: [172, "u32"], bodyIsTarget: [176, "bool"], startedInside: [177, "bool"], key: [184, "u64"], hasTriangle: [192, "bool"], triangle: [196, "u32"], weapon: [200, "id"], weaponName: [208, "string"] } },
  salvo_events: { size: 12, fields: { first: [0, "pointer"], count: [4, "u32"], stride: [8, "u32"] } },
  salvo_replay: { size: 28, fields: { cancelled: [0, "salvo_events"], added: [12, "salvo_events"], isComplete: [24, "bool"] } },
  salvo_save_def: { size: 12, fields: { size: [0, "u32"], shapes: [4, "pointer"], shapeCount: [8, "u32"] } },
  salvo_load_def: { size: 24, fields: { size: [0, "u32"], shapes: [4, "pointer"], shapeCount: [8, "u32"], sweep: [12, "pointer"], track: [16, "pointer"], context: [20, "pointer"] } },
  salvo_replication_def: { size: 32, fields: { size: [0, "u32"], isClient: [4, "bool"], predicts: [8, "pointer"], predictCount: [12, "u32"], timeout: [16, "f64"], tolerance: [24, "f64"] } },
  salvo_record_info: { size: 72, fields: { shooter: [0, "u64"], number: [8, "u64"], time: [16, "f64"], position: [24, "salvo_vec3"], direction: [48, "salvo_vec3"] } },
  salvo_value: { size: 40, fields: { type: [0, "salvo_value_type"], boolean: [8, "bool"], number: [8, "f64"], integer: [8, "i64"], string: [8, "string"], vector: [8, "salvo_vec3"], rotation: [8, "salvo_quat"], object: [8, "id"], items: [8, "pointer"], count: [12, "u32"] } },
  salvo_entry: { size: 48, fields: { key: [0, "string"], value: [8, "salvo_value"] } },
  salvo_subject_def: { size: 32, fields: { size: [0, "u32"], world: [4, "pointer"], object: [8, "id"], event: [16, "pointer"], kind: [20, "string"], name: [24, "string"], component: [28, "string"] } },
} as const;

export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

export interface Quat {
  x: number;
  y: number;
  z: number;
  w: number;
}

/** A call of a script's function by the engine. The texts last only while the observer runs. */
export interface CallbackInfo {
  /** Whom it is about, or 0 for the world. */
  object: bigint;
  /** Of that object: "projectile", "target", "weapon", "scene", "world" and so on. */
  kind: string | undefined;
  /** The object's, or NULL. */
  definition: string | undefined;
  /** NULL unless the function is a component's. */
  component: string | undefined;
  /** Such as "onCollision". */
  callback: string | undefined;
  /** False before the call and true after it. Calls nest. */
  hasReturned: boolean;
  predicting: boolean;
}

export interface EngineDef {
  /** For worlds that name none, and math.random outside callbacks. [0] */
  seed?: bigint | number;
  /** Lua instructions for one callback and all that it calls. [10,000,000] */
  callbackBudget?: bigint | number;
  /** Lua instructions for one load. [500,000,000] */
  loadBudget?: bigint | number;
  /** Memory for Lua values. [1 GiB] */
  maxScriptBytes?: number;
  /** The largest script or mesh file. [1 GiB] */
  maxFileBytes?: number;
  /** Callbacks inside callbacks, 1 to 48. [32] */
  maxNesting?: number;
  /** Leaves AVX2 unused. Results are the same. [false] */
  forcePortable?: boolean;
  /** Threads that share a large step, the caller's included, 1 to 256. Scripts and callbacks run only on the caller's, and results are the same for any count. [1] */
  threadCount?: number;
  /** salvo_event_json writes ids and user ids as strings, since many readers round numbers above 2^53. [false] */
  jsonStringIds?: boolean;
  /** salvo_event_json writes each event's key. [false] */
  jsonKeys?: boolean;
  /** Each new world starts with this salvo_world_sync_test. [0] */
  syncTestTicks?: number;
}

export interface CompoundPart {
  position: Vec3;
  /** All zeros counts as the identity. */
  rotation: Quat;
  /** The hit zone, or NULL. */
  name: string | undefined;
}

/** Terrain. Heights, and cells between them, go row by row: along +x from the origin, and then along +z. Cell n has the two-sided triangles 2n and 2n + 1, of which the first touches its corner of least x and z. */
export interface HeightfieldDef {
  /** Of heights: at least 2 each, and at most 100 million heights in all. */
  columns?: number;
  /** Of heights: at least 2 each, and at most 100 million heights in all. */
  rows?: number;
  /** [1] */
  cellSize?: number;
  /** At most 254. */
  materialCount?: number;
}

/** One piece of a shape, for drawing it. A field that means nothing for the type is zero. */
export interface ShapePart {
  type: ShapeType;
  /** In the whole shape. */
  position: Vec3;
  rotation: Quat;
  radius: number;
  a: Vec3;
  b: Vec3;
  size: Vec3;
  normal: Vec3;
}

/** What a host's own physics is asked. */
export interface HostSweep {
  origin: Vec3;
  translation: Vec3;
  /** 0 is a ray. */
  radius: number;
  mask: bigint;
  /** A body to pass through, such as the shooter, or 0. */
  ignore: bigint;
  /** The same by its user id, or 0. */
  ignoreUserId: bigint;
  /** When the sweep starts and how long it takes, for hosts whose bodies move. */
  time: number;
  /** When the sweep starts and how long it takes, for hosts whose bodies move. */
  duration: number;
}

/** The nearest hit. It starts as all zeros, and its texts are copied. */
export interface HostHit {
  /** Of the translation. */
  fraction: number;
  /** On the surface, and out of it. */
  point: Vec3;
  /** On the surface, and out of it. */
  normal: Vec3;
  material: string | undefined;
  userId: bigint;
  startedInside: boolean;
  /** The target or anchor that this surface belongs to, if any. */
  target: bigint;
  part: string | undefined;
  /** Of the surface. */
  velocity: Vec3;
}

export interface WorldDef {
  /** [0] */
  seed?: bigint | number;
  /** m/s², against `up`. [9.81] */
  gravity?: number;
  /** [0, 1, 0] */
  up?: Vec3Like;
  /** m/s. [none] */
  wind?: Vec3Like;
  /** kg/m³. [1.225] */
  airDensity?: number;
  /** m/s. [340.3] */
  speedOfSound?: number;
  /** Keeps spread, splits and tumbles flat, for a 2D game. [none] */
  plane?: Plane;
  /** Up to 200,000,000. [2,000,000] */
  maxProjectiles?: number;
  /** Events that may descend from one event in one step. [100,000] */
  maxEventChain?: number;
  /** Pending at once, up to 200,000,000. [8,000,000] */
  maxTimers?: number;
  /** The types to report, as 1 << salvo_event_type each. [all] */
  events?: bigint | number;
  /** Kept for salvo_world_replay_events while there are snapshots, up to 200,000,000. 0 keeps none. [100,000] */
  maxReplayEvents?: bigint | number;
  /** A projectile ends when it leaves this box. An axis on which the two are equal has no bounds. [none] */
  boundsMin?: Vec3Like;
  /** A projectile ends when it leaves this box. An axis on which the two are equal has no bounds. [none] */
  boundsMax?: Vec3Like;
  /** Seconds of the bodies' past to keep for `at` and `rewind`, up to 60. [0] */
  history?: number;
}

export interface BodyDef {
  /** A collider needs one; a target does not. */
  shape?: Shape;
  position?: Vec3Like;
  /** [identity] */
  rotation?: QuatLike;
  /** m/s. */
  velocity?: Vec3Like;
  /** ["world" for a collider, "targets" for a target] */
  layer?: string;
  /** Reported in hits, unless the triangle has its own. [none] */
  material?: string;
  userId?: bigint | number;
  /** [none: everyone's enemy] */
  team?: string;
  /** Above 0, or 0 for one that cannot die. [0] */
  health?: number;
  /** The offset that is sought and measured to, if has_center. [the shape's centre] */
  center?: Vec3Like;
  /** A name that the death event carries. [none] */
  ragdoll?: string;
  /** It stays when it dies, and can be revived. [false] */
  survivesDeath?: boolean;
  /** For a collider too: see salvo_body_set_enabled. [false] */
  isDisabled?: boolean;
  /** Seekers and proximity fuses pass it over. */
  isUnseekable?: boolean;
  /** Blasts and seekers' sight go through it. This one is for colliders too. */
  givesNoCover?: boolean;
}

export interface BodyInfo {
  position: Vec3;
  velocity: Vec3;
  center: Vec3;
  rotation: Quat;
  /** Infinite if it cannot die. */
  health: number;
  userId: bigint;
  team: string | undefined;
  isTarget: boolean;
  isDisabled: boolean;
  isDead: boolean;
}

export interface DamageDef {
  /** 0 or more. */
  amount?: number;
  /** N s. */
  impulse?: Vec3Like;
  /** Used if has_point. [the target's centre] */
  point?: Vec3Like;
  part?: string;
  kind?: string;
  projectile?: Id;
  source?: Id;
  /** [the projectile's] */
  weapon?: Id;
  /** For events. It may be one of the host's own weapons. [that of `weapon`] */
  weaponName?: string;
  /** Used unless it is 0, and then too if has_damage_scale. [the projectile's] */
  damageScale?: number;
}

/** The parts of a compound in the body's frame, in the order given to salvo_shape_compound. */
export interface PoseDef {
  /** As many as the compound has. */
  count?: number;
  /** Bytes from one part's to the next. [0: packed] */
  positionStride?: number;
  /** Bytes from one part's to the next. [0: packed] */
  rotationStride?: number;
  /** They jump there, instead of moving there over the next step. */
  teleport?: boolean;
}

export interface ApplyDef {
  /** Its damage is credited to these. [the projectile's] */
  source?: Id;
  /** Its damage is credited to these. [the projectile's] */
  weapon?: Id;
  /** Which also gives its damage_scale. */
  projectile?: Id;
  /** Seconds. [0: the status's own] */
  duration?: number;
  /** How many to add. [0: one] */
  stacks?: number;
}

export interface ZoneDef {
  /** Any but a mesh or a heightfield. */
  shape?: Shape;
  position?: Vec3Like;
  /** [identity] */
  rotation?: QuatLike;
  /** m/s. */
  velocity?: Vec3Like;
  /** A projectile or body that it rides on and ends with, in place of those. */
  carrier?: Id;
  /** Of projectiles inside, in m/s². */
  acceleration?: Vec3Like;
  /** The same towards its position. */
  pull?: number;
  /** From 0.001 to 1000, or 0 for 1. [0] */
  timeScale?: number;
  /** 0 for no end. [0] */
  maxLifeTime?: number;
  team?: string;
  affects?: ZoneAffects;
  /** The layers of the targets that it notices, and "projectiles". 0 for all. [0] */
  mask?: bigint | number;
  userId?: bigint | number;
}

export interface LaunchDef {
  position?: Vec3Like;
  /** Any length but 0. [0, 0, -1] */
  direction?: Vec3Like;
  /** m/s. [-1: the prefab's startSpeed] */
  speed?: number;
  /** Added to the launch velocity. */
  inheritVelocity?: Vec3Like;
  /** A target to aim at. */
  aim?: Id;
  /** A point to aim at instead, if has_aim_point. */
  aimPoint?: Vec3Like;
  /** A collider or target, which it does not hit. */
  owner?: Id;
  /** [the owner's] */
  team?: string;
  userId?: bigint | number;
  /** Its damage names this one. It does not give the owner or the team. */
  weapon?: Id;
  /** Of all its damage. Used unless it is 0, and then too if has_damage_scale. [1] */
  damageScale?: number;
  dataCount?: number;
  /** It left this many seconds ago, and catches up within the call, against the bodies as they were. [0] */
  rewind?: number;
  /** It is not clamped, and up to 60 s. Before the history, it meets only bodies that stand still. [false] */
  outrunsHistory?: boolean;
}

export interface ProjectileInfo {
  prefab: number;
  state: ProjectileState;
  position: Vec3;
  velocity: Vec3;
  rotation: Quat;
  age: number;
  collisionRadius: number;
  /** Infinite if it has none. */
  maxLifeTime: number;
  owner: bigint;
  aim: bigint;
  aimPoint?: Vec3;
  team: string | undefined;
  userId: bigint;
  damageScale: number;
  /** The rate of its own time, which `velocity` and `age` go by. */
  timeScale: number;
}

/** Every live projectile, ready for instanced drawing. */
export interface ProjectileArrays {
  count: number;
}

/** Where salvo_world_draw writes one value for each projectile. It needs no alignment. */
export interface DrawArray {
  /** Bytes from one to the next, such as the size of an instance. [0: no gaps] */
  stride: number;
}

/** One prefab's projectiles: those from index `first` in each array. */
export interface DrawGroup {
  prefab: number;
  first: number;
  count: number;
}

export interface DrawGroups {
  /** None is empty. */
  count: number;
}

export interface DrawDef {
  /** How many projectiles each array has room for. */
  capacity?: number;
  /** The time of `positions`, `rotations` and `velocities`, from 0 at the start of the last step to 1 at its end. One that was launched, bounced or stopped after that time is drawn where that happened. [1] */
  alpha?: number;
  /** Leaves out every other prefab. [0: none is left out] */
  only?: number;
}

export interface ReflectDef {
  /** [none] */
  owner?: Id;
  /** [none] */
  weapon?: Id;
  /** [the new owner's] */
  team?: string;
  /** [0, 0, 0: straight back] */
  direction?: Vec3Like;
  /** m/s. [-1: as it is] */
  speed?: number;
  /** [its old owner, if it has an aim now and not drops_aim] */
  aim?: Id;
  /** A point to aim at instead, if has_aim_point. */
  aimPoint?: Vec3Like;
  dropsAim?: boolean;
}

export interface PatternArg {
  name: string | undefined;
  value: number;
}

export interface PlayDef {
  /** A body, projectile or weapon that it follows, and ends with. [none] */
  carrier?: Id;
  /** On a body or weapon, these two are right, up and forward of it. A projectile takes neither. */
  position?: Vec3Like;
  /** [zero: the pattern's own] */
  direction?: Vec3Like;
  /** A target to aim at. */
  aim?: Id;
  /** A point to aim at instead, if has_aim_point. */
  aimPoint?: Vec3Like;
  /** The difficulty. [0.5] */
  rank?: number;
  /** These three are its shots'. [the carrier, or its owner] */
  owner?: Id;
  /** [the owner's] */
  team?: string;
  userId?: bigint | number;
  argCount?: number;
}

export interface CancelDef {
  center?: Vec3Like;
  /** [infinite] */
  radius?: number;
  /** [any] */
  team?: string;
  /** [any] */
  owner?: Id;
}

export interface WeaponDef {
  /** A collider or target, which its aim and its shots pass through. */
  owner?: Id;
  /** [the owner's] */
  team?: string;
  userId?: bigint | number;
  ammoInClip?: number;
  /** Whole rounds in the clip and the reserve. Not for an inventory. [-1: full] */
  ammo?: number;
}

export interface WeaponInfo {
  /** For an inventory, its current weapon. If it is empty, everything here is zero. */
  weapon: bigint;
  name: string | undefined;
  state: WeaponState;
  /** Of the mode asked for. Infinite without a limit. */
  ammoInClip: number;
  /** Of the mode asked for. Infinite without a limit. */
  ammo: number;
  /** Of the mode asked for. Infinite without a limit. */
  clipSize: number;
  /** Of the mode asked for. Infinite without a limit. */
  maxAmmo: number;
  modeCount: number;
  /** Of an inventory. */
  slot: number;
  /** Of an inventory. */
  slotCount: number;
  /** Of a shot that left now: its recoil in degrees, and its miss at 100 m. */
  yaw: number;
  /** Of a shot that left now: its recoil in degrees, and its miss at 100 m. */
  pitch: number;
  /** Of a shot that left now: its recoil in degrees, and its miss at 100 m. */
  spread: number;
}

export interface Hit {
  /** On the surface. */
  point: Vec3;
  /** Towards what was swept. */
  normal: Vec3;
  /** Of the translation. */
  fraction: number;
  body: bigint;
  userId: bigint;
  /** Either may be NULL. */
  part: string | undefined;
  /** Either may be NULL. */
  material: string | undefined;
  isTarget: boolean;
  startedInside: boolean;
  /** Counted from 0, in the order given. */
  triangle?: number;
}

/** Hits may grow, so step through them with salvo_hit_at. */
export interface Hits {
  count: number;
  stride: number;
}

export interface SweepDef {
  origin?: Vec3Like;
  translation?: Vec3Like;
  /** [0: a ray] */
  radius?: number;
  /** From salvo_layer_mask. [every layer but "projectiles"] */
  mask?: bigint | number;
  /** A body to pass through. */
  ignore?: Id;
  /** A past time of the world's, used if has_at. */
  at?: number;
  /** Passes through the bodies that give no cover. */
  onlyCover?: boolean;
}

export interface OverlapDef {
  position?: Vec3Like;
  /** Of a sphere, or how much the shape is grown. [0: a point] */
  radius?: number;
  /** One that a projectile could have: no plane or mesh. [none] */
  shape?: Shape;
  /** Of the shape. [identity] */
  rotation?: QuatLike;
  /** [every layer but "projectiles"] */
  mask?: bigint | number;
  /** A body to leave out. */
  ignore?: Id;
  /** These three are as in salvo_sweep_def. */
  at?: number;
}

export interface SearchDef {
  center?: Vec3Like;
  radius?: number;
  /** The axis of a cone, used if max_angle is below 180. */
  direction?: Vec3Like;
  /** Degrees from the axis. [180] */
  maxAngle?: number;
  /** Keeps only the enemies of this projectile or target. */
  enemiesOf?: Id;
  /** The layers of the targets. [every layer but "projectiles"] */
  mask?: bigint | number;
  /** These three are as in salvo_sweep_def. */
  at?: number;
  /** Leaves out the unseekable. */
  onlySeekable?: boolean;
}

/** A shot with a constant speed or only gravity, and a target that keeps its velocity. */
export interface InterceptDef {
  origin?: Vec3Like;
  /** m/s, above 0. */
  speed?: number;
  inheritVelocity?: Vec3Like;
  /** Of the target. */
  position?: Vec3Like;
  /** Of the target. */
  velocity?: Vec3Like;
  /** m/s², on the shot alone. [0] */
  gravity?: number;
  /** [0, 1, 0] */
  up?: Vec3Like;
  /** The lob instead of the earliest meeting. */
  highArc?: boolean;
}

export interface AimDef {
  /** The tick, in seconds, for steering that acts on each. [1/60] */
  dt?: number;
  /** The longest flight, in seconds. [60] */
  maxTime?: number;
  /** Of the launch's aim_point. */
  pointVelocity?: Vec3Like;
  /** The lob. */
  highArc?: boolean;
}

export interface Aim {
  /** Why the target cannot be hit, or NULL. The rest counts only if it is NULL. */
  refusal: string | undefined;
  direction: Vec3;
  point: Vec3;
  time: number;
  missDistance: number;
}

export interface PredictionDef {
  /** Seconds between points. [1/60] */
  dt?: number;
  /** Seconds. [60] */
  maxTime?: number;
  /** Flies on to the projectile's end, instead of ending at its first impact. */
  throughHits?: boolean;
}

export interface Prediction {
  pointCount: number;
  /** From the first point to the last. */
  time: number;
}

/** A field that means nothing for the type is zero or NULL. */
export interface Event {
  type: EventType;
  /** Of `projectile`. */
  prefab: number;
  time: number;
  projectile: bigint;
  /** What was hit, hurt or pushed. */
  body: bigint;
  /** The projectile's owner, or the damage's source. */
  source: bigint;
  projectileUserId: bigint;
  bodyUserId: bigint;
  /** The projectile's centre, or the point of the damage or push. */
  position: Vec3;
  /** Collision: on the surface. Damage and death: where it was hurt. */
  point: Vec3;
  /** Collision; explosion and effect at a contact. */
  normal: Vec3;
  /** The projectile's velocity (before a collision), or the impulse. */
  vector: Vec3;
  /** Damage and death. */
  amount: number;
  /** Destroy: "exploded", "expired", "destroyed", "cancelled" or "outOfBounds". Damage: its kind. Death: the ragdoll. Effect and custom: the name. Error: the message. */
  name: string | undefined;
  part: string | undefined;
  material: string | undefined;
  bodyIsTarget: boolean;
  startedInside: boolean;
  /** The same for the same happening in a replay, even if other inputs changed. It is never 0, and is below 2^53 unless a script gave its own integer. */
  key: bigint;
  triangle?: number;
  /** Damage and death. It may have been removed since it fired. */
  weapon: bigint;
  /** Its definition's, or the one that the damage gave. */
  weaponName: string | undefined;
}

/** Events may grow, so step through them with salvo_event_at. */
export interface Events {
  count: number;
  stride: number;
}

/** How the past differs from what the host was told, since a restore. */
export interface Replay {
  /** False if some of the history was lost, as past max_replay_events. Then `cancelled` may lack events, and `added` may repeat or lack some. */
  isComplete: boolean;
}

export interface SaveDef {
  shapeCount?: number;
}

export interface LoadDef {
  shapeCount?: number;
}

/** Worlds know each other's colliders and targets by user id. */
export interface ReplicationDef {
  /** [false: a server] */
  isClient?: boolean;
  predictCount?: number;
  /** Seconds, up to 60, after which a prediction with no record is cancelled. [1] */
  timeout?: number;
  /** How far apart a prediction and its record may be after 100 m. [0.05] */
  tolerance?: number;
}

export interface RecordInfo {
  /** The owner's user id, or 0. */
  shooter: bigint;
  /** Also the user id of its projectiles, unless the launch gave one. */
  number: bigint;
  time: number;
  /** Of its first launcher. */
  position: Vec3;
  /** Of its first launcher. */
  direction: Vec3;
}

/** A string that Salvo gives out is valid until the next call on the engine. */
export interface Value {
  type: ValueType;
}

export interface Entry {
  /** NULL for the next position in a list. */
  key: string | undefined;
}

/** Where a path starts: a world, one of its objects or events, or a definition. */
export interface SubjectDef {
  /** [0: the world itself] */
  object?: Id;
  /** In place of a world: a definition. */
  kind?: string;
  /** In place of a world: a definition. */
  name?: string;
  /** The object's or definition's first component of this name. [none] */
  component?: string;
}

export interface Functions {
  _salvo_version(): number;
  _salvo_import_read(import_: number, path_: number, size_: number): number;
  _salvo_import_add(import_: number, vertices_: number, vertexCount_: number, indices_: number, triangleCount_: number, material_: number): number;
  _salvo_import_fail(import_: number, reason_: number): void;
  _salvo_engine_def_init(def_: number, size_: number): void;
  _salvo_engine_create(def_: number, engine_: number): number;
  _salvo_engine_destroy(engine_: number): number;
  _salvo_engine_error(engine_: number): number;
  _salvo_status_text(status_: number): number;
  _salvo_engine_vector_path(engine_: number): number;
  _salvo_engine_unhandled_errors(engine_: number): bigint;
  _salvo_load(engine_: number, path_: number): number;
  _salvo_load_string(engine_: number, source_: number, name_: number): number;
  _salvo_reload(engine_: number, changedFiles_: number): number;
  _salvo_run_file(engine_: number, path_: number, arguments_: number, argumentCount_: number): number;
  _salvo_run_string(engine_: number, source_: number, name_: number, arguments_: number, argumentCount_: number): number;
  _salvo_prefab_find(engine_: number, name_: number, prefab_: number): number;
  _salvo_prefab_with(engine_: number, prefab_: number, components_: number, count_: number, combined_: number): number;
  _salvo_prefab_name(engine_: number, prefab_: number): number;
  _salvo_layer_mask(engine_: number, layer_: number, mask_: number): number;
  _salvo_shape_sphere(engine_: number, radius_: number, shape_: number): number;
  _salvo_shape_capsule(engine_: number, a_: number, b_: number, radius_: number, shape_: number): number;
  _salvo_shape_box(engine_: number, size_: number, shape_: number): number;
  _salvo_shape_plane(engine_: number, normal_: number, shape_: number): number;
  _salvo_shape_mesh(engine_: number, vertices_: number, vertexCount_: number, indices_: number, triangleCount_: number, shape_: number): number;
  _salvo_shape_mesh_with_materials(engine_: number, vertices_: number, vertexCount_: number, indices_: number, triangleCount_: number, materials_: number, shape_: number): number;
  _salvo_shape_load_mesh(engine_: number, objPath_: number, shape_: number): number;
  _salvo_shape_compound(engine_: number, parts_: number, partCount_: number, shape_: number): number;
  _salvo_shape_compound_with_materials(engine_: number, parts_: number, partCount_: number, materials_: number, shape_: number): number;
  _salvo_shape_hull(engine_: number, points_: number, pointCount_: number, shape_: number): number;
  _salvo_heightfield_def_init(def_: number, size_: number): void;
  _salvo_shape_heightfield(engine_: number, def_: number, shape_: number): number;
  _salvo_shape_heights(shape_: number): number;
  _salvo_shape_release(shape_: number): void;
  _salvo_shape_triangles(shape_: number, triangleCount_: number): number;
  _salvo_shape_part_at(shape_: number, index_: number, part_: number): number;
  _salvo_world_def_init(def_: number, size_: number): void;
  _salvo_world_create(engine_: number, def_: number, world_: number): number;
  _salvo_scene_start(engine_: number, scene_: number, world_: number): number;
  _salvo_scene_finish(world_: number): number;
  _salvo_main_scene(engine_: number): number;
  _salvo_world_destroy(world_: number): number;
  _salvo_world_step(world_: number, dt_: number): number;
  _salvo_world_time(world_: number): number;
  _salvo_world_projectile_count(world_: number): number;
  _salvo_world_hash(world_: number): bigint;
  _salvo_body_def_init(def_: number, size_: number): void;
  _salvo_damage_def_init(def_: number, size_: number): void;
  _salvo_collider_add(world_: number, def_: number, collider_: number): number;
  _salvo_target_add(world_: number, def_: number, target_: number): number;
  _salvo_anchor_add(world_: number, def_: number, anchor_: number): number;
  _salvo_target_add_named(world_: number, name_: number, def_: number, target_: number): number;
  _salvo_body_remove(world_: number, body_: bigint): number;
  _salvo_body_move_to(world_: number, body_: bigint, position_: number, rotation_: number): number;
  _salvo_body_move_many(world_: number, bodies_: number, positions_: number, rotations_: number, count_: number, moved_: number): number;
  _salvo_body_teleport(world_: number, body_: bigint, position_: number, rotation_: number): number;
  _salvo_body_set_velocity(world_: number, body_: bigint, velocity_: number): number;
  _salvo_body_read(world_: number, body_: bigint, info_: number): number;
  _salvo_world_bodies(world_: number, ids_: number, count_: number): number;
  _salvo_target_damage(world_: number, target_: bigint, def_: number): number;
  _salvo_target_set_damage_multiplier(world_: number, target_: bigint, kind_: number, multiplier_: number): number;
  _salvo_pose_def_init(def_: number, size_: number): void;
  _salvo_body_pose(world_: number, body_: bigint, def_: number): number;
  _salvo_body_set_shape(world_: number, body_: bigint, shape_: number): number;
  _salvo_body_set_enabled(world_: number, body_: bigint, enabled_: number): number;
  _salvo_target_revive(world_: number, target_: bigint, health_: number): number;
  _salvo_body_hitboxes(world_: number, body_: bigint, at_: number, parts_: number, count_: number): number;
  _salvo_apply_def_init(def_: number, size_: number): void;
  _salvo_target_apply(world_: number, target_: bigint, name_: number, def_: number): number;
  _salvo_target_stacks(world_: number, target_: bigint, name_: number, stacks_: number): number;
  _salvo_target_clear_status(world_: number, target_: bigint, name_: number): number;
  _salvo_zone_def_init(def_: number, size_: number): void;
  _salvo_zone_add(world_: number, name_: number, def_: number, zone_: number): number;
  _salvo_zone_set_effects(world_: number, zone_: bigint, acceleration_: number, pull_: number, timeScale_: number): number;
  _salvo_world_zones(world_: number, ids_: number, count_: number): number;
  _salvo_launch_def_init(def_: number, size_: number): void;
  _salvo_draw_def_init(def_: number, size_: number): void;
  _salvo_launch(world_: number, prefab_: number, def_: number, projectile_: number): number;
  _salvo_launch_many(world_: number, prefab_: number, defs_: number, count_: number, projectiles_: number, launched_: number): number;
  _salvo_projectile_explode(world_: number, projectile_: bigint): number;
  _salvo_projectile_destroy(world_: number, projectile_: bigint): number;
  _salvo_projectile_attach(world_: number, projectile_: bigint, body_: bigint): number;
  _salvo_projectile_read(world_: number, projectile_: bigint, info_: number): number;
  _salvo_world_projectiles(world_: number, arrays_: number): number;
  _salvo_world_draw(world_: number, def_: number, count_: number): number;
  _salvo_reflect_def_init(def_: number, size_: number): void;
  _salvo_projectile_reflect(world_: number, projectile_: bigint, def_: number): number;
  _salvo_play_def_init(def_: number, size_: number): void;
  _salvo_play(world_: number, pattern_: number, def_: number, play_: number): number;
  _salvo_play_is_alive(world_: number, play_: bigint): number;
  _salvo_play_cancel(world_: number, play_: bigint): number;
  _salvo_cancel_def_init(def_: number, size_: number): void;
  _salvo_world_cancel_shots(world_: number, def_: number, count_: number): number;
  _salvo_weapon_def_init(def_: number, size_: number): void;
  _salvo_weapon_add(world_: number, name_: number, def_: number, weapon_: number): number;
  _salvo_inventory_add(world_: number, names_: number, nameCount_: number, def_: number, inventory_: number): number;
  _salvo_weapon_set_eye(world_: number, weapon_: bigint, position_: number, direction_: number): number;
  _salvo_weapon_set_blade(world_: number, weapon_: bigint, hilt_: number, tip_: number): number;
  _salvo_weapon_set_rewind(world_: number, weapon_: bigint, seconds_: number): number;
  _salvo_weapon_trigger(world_: number, weapon_: bigint, mode_: number, down_: number, done_: number): number;
  _salvo_weapon_reload(world_: number, weapon_: bigint, mode_: number, done_: number): number;
  _salvo_weapon_equip(world_: number, weapon_: bigint, done_: number): number;
  _salvo_weapon_unequip(world_: number, weapon_: bigint, done_: number): number;
  _salvo_weapon_read(world_: number, weapon_: bigint, mode_: number, info_: number): number;
  _salvo_weapon_remove(world_: number, weapon_: bigint): number;
  _salvo_inventory_select(world_: number, inventory_: bigint, slot_: number, done_: number): number;
  _salvo_inventory_next(world_: number, inventory_: bigint, done_: number): number;
  _salvo_inventory_previous(world_: number, inventory_: bigint, done_: number): number;
  _salvo_sweep_def_init(def_: number, size_: number): void;
  _salvo_overlap_def_init(def_: number, size_: number): void;
  _salvo_search_def_init(def_: number, size_: number): void;
  _salvo_world_sweep(world_: number, def_: number, hit_: number): number;
  _salvo_world_sweep_many(world_: number, defs_: number, count_: number, hits_: number): number;
  _salvo_world_sweep_all(world_: number, def_: number, hits_: number): number;
  _salvo_world_overlap(world_: number, def_: number, hits_: number): number;
  _salvo_world_find_targets(world_: number, def_: number, ids_: number, count_: number): number;
  _salvo_world_find_projectiles(world_: number, center_: number, radius_: number, ids_: number, count_: number): number;
  _salvo_intercept_def_init(def_: number, size_: number): void;
  _salvo_aim_def_init(def_: number, size_: number): void;
  _salvo_prediction_def_init(def_: number, size_: number): void;
  _salvo_intercept(engine_: number, def_: number, aim_: number): number;
  _salvo_world_solve_aim(world_: number, prefab_: number, launch_: number, def_: number, aim_: number): number;
  _salvo_world_predict(world_: number, prefab_: number, launch_: number, def_: number, prediction_: number): number;
  _salvo_world_events(result_: number, world_: number): void;
  _salvo_event_type_name(type_: number): number;
  _salvo_event_json(world_: number, index_: number, json_: number): number;
  _salvo_world_is_replaying(world_: number): number;
  _salvo_world_replay_events(world_: number, replay_: number): number;
  _salvo_replay_event_json(world_: number, event_: number, json_: number): number;
  _salvo_world_snapshot(world_: number, snapshot_: number): number;
  _salvo_world_restore(world_: number, snapshot_: number): number;
  _salvo_snapshot_destroy(snapshot_: number): void;
  _salvo_snapshot_size(snapshot_: number): number;
  _salvo_snapshot_hash(snapshot_: number, hash_: number): number;
  _salvo_snapshot_diff(first_: number, second_: number, text_: number): number;
  _salvo_world_sync_test(world_: number, ticks_: number): number;
  _salvo_save_def_init(def_: number, size_: number): void;
  _salvo_load_def_init(def_: number, size_: number): void;
  _salvo_world_save(world_: number, def_: number, bytes_: number, size_: number): number;
  _salvo_world_load(engine_: number, bytes_: number, size_: number, def_: number, world_: number): number;
  _salvo_replication_def_init(def_: number, size_: number): void;
  _salvo_world_replicate(world_: number, def_: number): number;
  _salvo_world_set_cosmetic(world_: number, isCosmetic_: number): number;
  _salvo_launch_shot(world_: number, prefab_: number, def_: number, isPredicted_: number, projectile_: number): number;
  _salvo_world_take_record(world_: number, bytes_: number, size_: number): number;
  _salvo_world_receive_record(world_: number, bytes_: number, size_: number, outcome_: number): number;
  _salvo_world_read_record(world_: number, bytes_: number, size_: number, info_: number): number;
  _salvo_world_shot_count(world_: number, shooter_: bigint, count_: number): number;
  _salvo_world_skip_shots(world_: number, shooter_: bigint, count_: bigint): number;
  _salvo_fingerprint(engine_: number, fingerprint_: number): number;
  _salvo_compare_fingerprint(engine_: number, other_: number, differences_: number): number;
  _salvo_definition_get(engine_: number, kind_: number, name_: number, path_: number, value_: number): number;
  _salvo_definition_name(engine_: number, kind_: number, index_: number, name_: number): number;
  _salvo_event_get(world_: number, index_: number, path_: number, value_: number): number;
  _salvo_replay_event_get(world_: number, event_: number, path_: number, value_: number): number;
  _salvo_object_get(world_: number, object_: bigint, path_: number, value_: number): number;
  _salvo_object_set(world_: number, object_: bigint, path_: number, value_: number): number;
  _salvo_object_call(world_: number, object_: bigint, method_: number, arguments_: number, argumentCount_: number, result_: number): number;
  _salvo_subject_def_init(def_: number, size_: number): void;
  _salvo_value_get(engine_: number, subject_: number, path_: number, value_: number): number;
  _salvo_value_set(engine_: number, subject_: number, path_: number, value_: number): number;
  _salvo_value_call(engine_: number, subject_: number, method_: number, arguments_: number, argumentCount_: number, result_: number): number;
  _salvo_value_list(engine_: number, subject_: number, path_: number, keys_: number, values_: number, count_: number): number;
  _salvo_register_function(engine_: number, name_: number, function_: number, context_: number): number;
  _salvo_register_exact_function(engine_: number, name_: number, function_: number, context_: number): number;
  _salvo_world_engine(world_: number): number;
}
