/** A three.js vector fits too. */
export type Vec3Like = { x: number; y: number; z: number } | readonly number[];
export type QuatLike = { x: number; y: number; z: number; w: number } | readonly number[];
/** An object in a world, or its id as an event gives it. */
export type Id = bigint | { readonly id: bigint };
/** A projectile definition's name, or its number. */
export type Prefab = string | number;
