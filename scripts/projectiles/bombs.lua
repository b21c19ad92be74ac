local salvo = require "salvo"

salvo.projectile "grenade" {
  doc = "Bounces and rolls until its fuse ends, unless it hits someone first.",
  startSpeed = 18,
  collisionRadius = 0.08,
  collisionBehaviour = "rigidbody",
  bounciness = 0.45,
  friction = 0.4,
  explosionPrefab = "blast",
  components = {
    salvo.GravityMovement {},
    salvo.TimedFuse { delay = 2.5 },
    salvo.DamagingExplosion { damage = 100, pushImpulse = 400, explosionRadius = 6, falloff = "linear" },
  },
  onCollision = function(self, p, hit)
    if hit.target then hit.response = "explode" end
  end,
  view = { color = { 0.45, 0.7, 0.3 }, size = 0.16, trail = 0.3, model = "ball" },
}

salvo.projectile "bomblet" {
  doc = "A fragment of a cluster bomb.",
  startSpeed = 8,
  collisionRadius = 0.05,
  explosionPrefab = "smallBlast",
  components = {
    salvo.GravityMovement {},
    salvo.DamagingExplosion { damage = 35, pushImpulse = 150, explosionRadius = 3, falloff = "linear" },
  },
  view = { color = { 1, 0.8, 0.3 }, size = 0.1, trail = 0.25, model = "ball" },
}

salvo.projectile "clusterBomb" {
  doc = "Throws a ring of bomblets back from whatever it hits.",
  startSpeed = 22,
  collisionRadius = 0.12,
  explosionPrefab = "smallBlast",
  components = {
    salvo.GravityMovement {},
    salvo.DamagingExplosion { damage = 30, pushImpulse = 150, explosionRadius = 3 },
    salvo.ProjectileSplit {
      projectilePrefab = "bomblet", minCount = 6, maxCount = 9,
      splitDirection = "normal", minSplitAngle = 10, maxSplitAngle = 30, spreadEvenly = true,
    },
  },
  view = { color = { 0.9, 0.6, 0.2 }, size = 0.24, trail = 0.4, model = "ball" },
}

salvo.projectile "mine" {
  doc = "Is thrown, settles, arms itself and waits for an enemy.",
  startSpeed = 10,
  maxLifeTime = 120,
  collisionRadius = 0.12,
  collisionBehaviour = "rigidbody",
  bounciness = 0.15,
  friction = 0.9,
  explosionPrefab = "blast",
  components = {
    salvo.GravityMovement {},
    salvo.ProximityFuse {
      armOnCollision = true, armingDelay = 1, trackingRadius = 2.5, explodeImmediately = true,
    },
    salvo.DamagingExplosion { damage = 200, pushImpulse = 600, explosionRadius = 6, falloff = "linear" },
  },
  view = { color = { 1, 0.2, 0.2 }, size = 0.24, model = "ball" },
}

salvo.projectile "stickyBomb" {
  doc = "Sticks to whatever it hits, and goes off two seconds later.",
  startSpeed = 20,
  collisionRadius = 0.08,
  explosionPrefab = "blast",
  components = {
    salvo.GravityMovement {},
    salvo.Sticky {},
    salvo.TimedFuse { delay = 2, armOnCollision = true },
    salvo.DamagingExplosion { damage = 120, pushImpulse = 450, explosionRadius = 4, falloff = "linear" },
  },
  view = { color = { 0.3, 0.7, 1 }, size = 0.16, trail = 0.3, model = "ball" },
}
