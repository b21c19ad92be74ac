local salvo = require "salvo"
local AltitudeFuse = require "components.AltitudeFuse"

salvo.projectile "mortarShell" {
  doc = 'A plain lob. Aim it with world:solveAim and arc = "high".',
  startSpeed = 25,
  collisionRadius = 0.12,
  explosionPrefab = "blast",
  components = {
    salvo.GravityMovement {},
    salvo.DamagingExplosion {
      damage = 80, pushImpulse = 350, explosionRadius = 4, falloff = "linear", friendlyFire = false,
    },
  },
  view = { color = { 1, 0.65, 0.3 }, size = 0.25, trail = 0.6, model = "ball" },
}

local AIRBORNE = { "targets", "projectiles" }

salvo.projectile "flakShell" {
  doc = "Bursts as it passes an enemy or a targetable missile, or else at the end of its fuse.",
  startSpeed = 120,
  explosionPrefab = "flak",
  components = {
    salvo.GravityMovement { drag = 0.1 },
    salvo.ProximityFuse { armingDelay = 0.05, trackingRadius = 4, targetLayers = AIRBORNE },
    salvo.TimedFuse { delay = 2 },
    salvo.DamagingExplosion {
      damage = 70, pushImpulse = 150, explosionRadius = 7, falloff = "linear", targetLayers = AIRBORNE,
    },
  },
  view = { color = { 1, 0.9, 0.6 }, size = 0.1, trail = 0.1 },
}

salvo.projectile "airburst" {
  doc = "Opens above the ground on its way down, and rains bomblets.",
  startSpeed = 30,
  collisionRadius = 0.1,
  explosionPrefab = "smallBlast",
  components = {
    salvo.GravityMovement {},
    AltitudeFuse { height = 6 },
    salvo.ProjectileSplit {
      projectilePrefab = "bomblet", minCount = 6, maxCount = 9,
      splitDirection = { 0, -1, 0 }, maxSplitAngle = 60, inheritVelocity = 0.25,
    },
  },
  view = { color = { 1, 0.45, 0.35 }, size = 0.2, trail = 0.5, model = "ball" },
}
