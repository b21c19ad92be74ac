-- One shard serves both triggers: as a shotgun's pellet, and as the fragment of a lobbed shell.
local salvo = require "salvo"

local amber = { 1, 0.75, 0.25 }

salvo.projectile "flakShard" {
  doc = "Bounces off two walls, at any angle.",
  startSpeed = 50,
  maxLifeTime = 1,
  collisionBehaviour = "destroy",
  bounciness = 0.6,
  components = {
    salvo.ImpactDamage { damage = 12, fullDamageSpeed = 50 },
    salvo.Ricochet { maxAngle = 90, maxBounces = 2, bounceOffTargets = false },
  },
  view = { color = amber, size = 0.06, trail = 0.1, slot = false },
}

salvo.projectile "flakCanister" {
  doc = "Bursts where it lands, and throws shards away from the surface.",
  startSpeed = 25,
  explosionPrefab = "smallBlast",
  components = {
    salvo.GravityMovement {},
    salvo.DamagingExplosion { damage = 60, explosionRadius = 2 },
    salvo.ProjectileSplit {
      projectilePrefab = "flakShard", minCount = 6, splitDirection = "normal", maxSplitAngle = 80,
    },
  },
  view = { color = amber, size = 0.2, trail = 0.3, model = "ball", slot = false },
}

salvo.weapon "flakCannon" {
  doc = "Sprays shards that bounce round corners, or lobs a shell full of them.",
  fireRate = 1.25,
  fireModes = {
    { name = "spray", aimSpread = 8,
      launchers = { salvo.Launcher { projectilePrefab = "flakShard", count = 9 } } },
    { name = "shell", launchers = { salvo.Launcher { projectilePrefab = "flakCanister" } } },
  },
  view = { label = "Flak cannon", color = amber, model = "shotgun" },
}
