-- Flames pass through a crowd, and each leaves it burning. A kill by the burning is the gunner's.
local salvo = require "salvo"

salvo.status "burning" {
  doc = "Hurts twice a second, until three seconds after the last flame.",
  duration = 3,
  period = 0.5,
  damage = 4,
  kind = "fire",
  onTick = function(_, target) target.world:effect("embers", target.center) end,
}

salvo.effect "embers" { view = { color = { 1, 0.45, 0.1 }, radius = 0.5, sparks = 8 } }

salvo.projectile "flame" {
  doc = "Reaches nine metres, through enemies and friends. It hurts only the enemies.",
  startSpeed = 15,
  maxLifeTime = 0.6,
  collisionRadius = 0.3,
  collisionBehaviour = "destroy",
  hitsTeam = false,
  components = {
    salvo.Piercing { maxPierces = 100, speedLoss = 0 },
    salvo.ImpactDamage { damage = 2, kind = "fire" },
    salvo.ApplyStatus { status = "burning" },
  },
  view = { color = { 1, 0.45, 0.1 }, size = 0.6, trail = 0.1, slot = false },
}

salvo.weapon "flamethrower" {
  doc = "Sets everything near alight, for as long as the trigger is held.",
  fireRate = 20,
  continuousFire = true,
  clipSize = 200,
  aimSpread = 3,
  launchers = { salvo.Launcher { projectilePrefab = "flame", offset = { 0.2, -0.1, 0.8 } } },
  view = { label = "Flamethrower", color = { 1, 0.45, 0.1 }, model = "launcher" },
}
