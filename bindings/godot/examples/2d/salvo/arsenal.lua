-- Change a number and save while the game runs. A metre is 50 pixels.
local salvo = require "salvo"
local steps = salvo.steps

salvo.projectile "bolt" {
  startSpeed = 16, maxLifeTime = 2, components = { salvo.ImpactDamage { damage = 10 } },
}

salvo.weapon "blaster" {
  fireRate = 10, continuousFire = true, launchers = { salvo.Launcher { projectilePrefab = "bolt" } },
}

salvo.projectile "petal" {
  startSpeed = 3, maxLifeTime = 5, components = { salvo.ImpactDamage { damage = 5 } },
}

salvo.pattern "flower" {
  prefab = "petal",
  plane = "xy",
  steps.loop { steps.fire { ring = 12, angle = steps.following(7) }, steps.wait(0.1) },
}
