local salvo = require "salvo"

salvo.zone "blackHole" {
  doc = "Drags every shot towards its centre, and wears down the targets that stand in it.",
  shape = salvo.sphere(8),
  pull = 120,
  maxLifeTime = 4,
  data = { damage = 10, period = 0.5 },
  onAdd = function(self, zone) zone:every(self.data.period, self, "crush") end,
  crush = function(self, zone)
    for _, target in ipairs(zone:targets()) do
      local impulse = (zone.position - target.center) * 40
      target:damage(self.data.damage, { kind = "gravity", impulse = impulse, source = zone.data.thrower })
    end
  end,
  view = { color = { 0.45, 0.2, 0.8 } },
}

salvo.zone "eventHorizon" {
  doc = "Swallows the shots that reach it.",
  shape = salvo.sphere(0.75),
  mask = { "projectiles" },
  maxLifeTime = 4,
  onEnter = function(self, zone, p) p:destroy() end,
  view = { color = { 0.05, 0, 0.1 } },
}

salvo.projectile "blackHoleGrenade" {
  doc = "Opens a black hole where it lands, or after a second in the air.",
  startSpeed = 18,
  collisionRadius = 0.1,
  explosionPrefab = "zap",
  components = { salvo.GravityMovement {}, salvo.TimedFuse { delay = 1 } },
  onExplode = function(self, p)
    p.world:addZone("blackHole", { position = p.position, data = { thrower = p.owner } })
    p.world:addZone("eventHorizon", { position = p.position })
  end,
  view = { color = { 0.45, 0.2, 0.8 }, size = 0.2, trail = 0.3, model = "ball" },
}
