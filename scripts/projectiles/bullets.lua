local salvo = require "salvo"

salvo.projectile "bullet" {
  doc = "A rifle bullet that glances off walls and goes through thin ones.",
  startSpeed = 400,
  maxLifeTime = 3,
  explosionPrefab = "spark",
  components = {
    salvo.GravityMovement {},
    salvo.ImpactDamage { damage = 20, impulse = 15, partMultipliers = { head = 2.5 } },
    salvo.Ricochet { maxAngle = 12, bounceOffTargets = false },
    salvo.Piercing { maxPierces = 0, maxThickness = 0.05, materialResistance = { wood = 0.2, steel = 10 } },
  },
  view = { color = { 1, 0.85, 0.4 }, size = 0.04, trail = 0.03 },
}

salvo.projectile "pellet" {
  doc = "One grain of buckshot, which soon slows and weakens.",
  startSpeed = 250,
  maxLifeTime = 1,
  explosionPrefab = "spark",
  components = {
    salvo.GravityMovement { drag = 2 },
    salvo.ImpactDamage {
      damage = 10, impulse = 12, falloffStart = 8, falloffEnd = 40, falloffMultiplier = 0.2,
    },
  },
  view = { color = { 1, 0.75, 0.45 }, size = 0.03, trail = 0.02 },
}

salvo.projectile "sniperRound" {
  doc = "A long-range bullet that drops, slows and drifts with the wind.",
  startSpeed = 850,
  maxLifeTime = 6,
  explosionPrefab = "spark",
  components = {
    salvo.BallisticMovement { dragModel = "G7", ballisticCoefficient = 0.25 },
    salvo.ImpactDamage { damage = 90, impulse = 60, partMultipliers = { head = 3 }, fullDamageSpeed = 600 },
    salvo.Piercing { maxPierces = 2, maxThickness = 0.3, materialResistance = { wood = 0.2, steel = 10 } },
  },
  view = { color = { 0.8, 0.95, 1 }, size = 0.05, trail = 0.25 },
}
