---The scripts of the example hosts.
local salvo = require "salvo"

salvo.projectile "slug" {
  startSpeed = 200,
  collisionBehaviour = "destroy",
  components = { salvo.ImpactDamage { damage = 25, impulse = 40 } },
}

salvo.projectile "missile" {
  startSpeed = 30,
  collisionRadius = 0.1,
  explosionPrefab = "blast",
  components = {
    salvo.EnemySeeker { radius = 60, maxAngle = 90 },
    salvo.HomingMovement { angularTrackingSpeed = 180 },
    salvo.DamagingExplosion { damage = 50, explosionRadius = 3, pushImpulse = 100 },
  },
}

salvo.projectile "ball" {
  startSpeed = 8,
  maxLifeTime = 6,
  collisionRadius = 0.2,
  collisionBehaviour = "bounce",
  components = { salvo.GravityMovement {} },
}

salvo.weapon "carbine" {
  fireRate = 5,
  continuousFire = true,
  clipSize = 10,
  launchers = { salvo.Launcher { projectilePrefab = "slug" } },
}
