-- A zone with a timeScale rides on the projectile, and takes its team.
local salvo = require "salvo"

salvo.zone "slowField" {
  doc = "Enemy shots crawl through it, and leave as fast as they came.",
  shape = salvo.sphere(3),
  mask = { "projectiles" },
  timeScale = 0.1,
  view = { color = { 0.4, 0.9, 1 } },
}

salvo.projectile "slowBubble" {
  doc = "Carries a slow field, and drifts to a halt 12 m on.",
  startSpeed = 12,
  maxLifeTime = 8,
  collisionRadius = 0.2,
  collisionBehaviour = "stop",
  collisionMask = { "world" },
  components = { salvo.GravityMovement { gravity = 0, drag = 1 } },
  onLaunch = function(self, p) p.world:addZone("slowField", { attachedTo = p, team = p.team }) end,
  view = { color = { 0.4, 0.9, 1 }, size = 0.4, model = "ball" },
}

salvo.weapon "bubbleGun" {
  doc = "Blows bubbles that slow enemy shots.",
  fireRate = 0.5, clipSize = 2, maxAmmo = 10,
  launchers = { salvo.Launcher { projectilePrefab = "slowBubble", offset = { 0.2, -0.15, 0.7 } } },
  view = { label = "Bubble gun", color = { 0.4, 0.9, 1 }, model = "launcher", drawsFire = true },
}
