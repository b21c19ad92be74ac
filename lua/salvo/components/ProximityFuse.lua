local salvo = require "salvo"

local ProximityFuse = salvo.component "ProximityFuse" {
  doc = "Explodes the projectile as it passes an enemy, at the exact moment whatever the tick rate.",
  trackingRadius = salvo.field {
    default = 3, min = 0, max = 1e9, unit = "m", doc = "How near an enemy's centre must come.",
  },
  explodeImmediately = salvo.field {
    default = false, doc = "Explode as the enemy enters the radius, instead of at the closest approach.",
  },
  armingDelay = salvo.field {
    default = 0, min = 0, max = 1e9, unit = "s", doc = "The time for which it is safe.",
  },
  armOnCollision = salvo.field {
    default = false, doc = "Count armingDelay from the first collision, instead of from the launch.",
  },
  updateTargetDelay = salvo.field {
    default = 0, min = 0, max = 1e9, unit = "s",
    doc = "The time between searches for new enemies. Those already found are still followed exactly.",
  },
  targetLayers = salvo.field {
    type = "layers", defaultDoc = 'all but "projectiles"', doc = "The layers of the enemies that set it off.",
  },
}

function ProximityFuse:onLaunch(p)
  if not self.armOnCollision then self:startArming(p) end
end

function ProximityFuse:onCollision(p)
  if not self.started then self:startArming(p) end
end

function ProximityFuse:startArming(p)
  self.started = true
  if self.armingDelay == 0 then return self:arm(p) end
  p:after(self.armingDelay, self, "arm")
end

function ProximityFuse:arm(p)
  self.watch = p:watch(self.trackingRadius, self, "detonate", {
    closest = not self.explodeImmediately, searchPeriod = self.updateTargetDelay, mask = self.targetLayers,
  })
end

function ProximityFuse:onReload(p)
  if not self.watch then return end
  self.watch:cancel()
  self:arm(p)
end

function ProximityFuse:detonate(p)
  p:explode()
end

return ProximityFuse
