local salvo = require "salvo"

salvo.projectile "arrow" {
  doc = "Hurts more the faster it flies, and stays in what it hits.",
  startSpeed = 60,
  maxLifeTime = 15,
  components = {
    salvo.GravityMovement { drag = 0.05 },
    salvo.ImpactDamage { damage = 70, impulse = 40, partMultipliers = { head = 2 }, fullDamageSpeed = 55 },
    salvo.Sticky {},
  },
  view = { color = { 0.85, 0.7, 0.45 }, size = 0.05, trail = 0.15, model = "arrow" },
}

salvo.projectile "towerArrow" {
  doc = "Arcs over everything to its aim and never misses. If the aim dies first, the arrow goes too.",
  startSpeed = 25,
  hitsOnlyAim = true,
  collisionMask = { "targets" },
  collisionBehaviour = "destroy",
  components = {
    salvo.ChaseMovement { arcHeight = 1.5, whenTargetLost = "destroy" },
    salvo.ImpactDamage { damage = 20, impulse = 20 },
  },
  view = { color = { 1, 0.95, 0.7 }, size = 0.1, trail = 0.15, model = "arrow" },
}
