-- Each of these is built on a custom component in ../components.
local salvo = require "salvo"
local Boomerang = require "components.Boomerang"
local ChainLightning = require "components.ChainLightning"
local Weave = require "components.Weave"

salvo.projectile "boomerang" {
  doc = "Cuts through targets on the way out and on the way back.",
  startSpeed = 22,
  maxLifeTime = 6,
  collisionRadius = 0.25,
  bounciness = 1,
  friction = 0,
  components = { Boomerang {}, salvo.ImpactDamage { damage = 35, impulse = 60 } },
  view = { color = { 1, 0.8, 0.3 }, size = 0.4, trail = 0.4, model = "blades" },
}

salvo.projectile "lightningBolt" {
  doc = "Leaps from one enemy to the next, weaker each time.",
  startSpeed = 90,
  maxLifeTime = 2,
  collisionRadius = 0.1,
  explosionPrefab = "zap",
  components = { salvo.ChaseMovement {}, ChainLightning {} },
  view = { color = { 0.55, 0.75, 1 }, size = 0.15, trail = 0.35 },
}

salvo.projectile "plasmaWave" {
  doc = "Snakes along its course.",
  startSpeed = 20,
  maxLifeTime = 4,
  collisionRadius = 0.15,
  explosionPrefab = "zap",
  components = { Weave { amplitude = 0.6 }, salvo.ImpactDamage { damage = 25, impulse = 30 } },
  view = { color = { 0.8, 0.4, 1 }, size = 0.3, trail = 0.4 },
}
