-- One zone drags every shot inwards and wears down targets. A smaller one swallows what gets there.
local salvo = require "salvo"

salvo.zone "blackHole" {
  shape = salvo.sphere(8), pull = 120, maxLifeTime = 4,
  onAdd = function(self, zone) zone:every(0.5, self, "crush") end,
  crush = function(self, zone)
    for _, target in ipairs(zone:targets()) do
      local impulse = (zone.position - target.center) * 40
      target:damage(10, { kind = "gravity", impulse = impulse, source = zone.data.thrower })
    end
  end,
  view = { color = { 0.45, 0.2, 0.8 } },
}

salvo.zone "eventHorizon" {
  shape = salvo.sphere(0.75), mask = { "projectiles" }, maxLifeTime = 4,
  ---@param p salvo.Projectile The mask lets in nothing else.
  onEnter = function(self, zone, p) p:destroy() end,
  view = { color = { 0.05, 0, 0.1 } },
}

salvo.projectile "blackHoleGrenade" {
  doc = "Opens a black hole where it lands, or after a second in the air.",
  startSpeed = 18, collisionRadius = 0.1, explosionPrefab = "zap",
  components = { salvo.GravityMovement {}, salvo.TimedFuse { delay = 1 } },
  onExplode = function(self, p)
    p.world:addZone("blackHole", { position = p.position, data = { thrower = p.owner } })
    p.world:addZone("eventHorizon", { position = p.position })
  end,
  view = { color = { 0.45, 0.2, 0.8 }, size = 0.2, trail = 0.3, model = "ball" },
}

salvo.weapon "blackHoleLauncher" {
  doc = "Lobs grenades that open black holes.",
  fireRate = 0.5, clipSize = 2, maxAmmo = 10,
  launchers = { salvo.Launcher { projectilePrefab = "blackHoleGrenade", offset = { 0.2, -0.15, 0.7 } } },
  view = { label = "Black hole launcher", color = { 0.45, 0.2, 0.8 }, model = "launcher", drawsFire = true },
}
