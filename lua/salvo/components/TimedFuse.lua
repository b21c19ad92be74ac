local salvo = require "salvo"

local TimedFuse = salvo.component "TimedFuse" {
  doc = "Explodes the projectile after a delay.",
  delay = salvo.field { default = 1, min = 0, max = 1e9, unit = "s", doc = "The time until the explosion." },
  armOnCollision = salvo.field { default = false, doc = "Start counting at the first collision." },
}

function TimedFuse:onLaunch(p)
  if not self.armOnCollision then self:arm(p) end
end

function TimedFuse:onCollision(p)
  if not self.armed then self:arm(p) end
end

function TimedFuse:arm(p)
  self.armed = true
  p:after(self.delay, self, "detonate")
end

function TimedFuse:detonate(p)
  p:explode()
end

return TimedFuse
