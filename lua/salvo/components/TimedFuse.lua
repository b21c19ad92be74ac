local salvo = require "salvo"

local TimedFuse = salvo.component "TimedFuse" {
  doc = "Explodes the projectile after a delay.",
  delay = salvo.field {
    default = 1, min = 0, max = 1e9, unit = "s", onChange = "retimeFuse",
    doc = "The time from arming until the explosion. Writing it in flight moves the explosion.",
  },
  armOnCollision = salvo.field { default = false, doc = "Start counting at the first collision." },
}

function TimedFuse:onLaunch(p)
  if not self.armOnCollision then self:arm(p) end
end

function TimedFuse:onCollision(p)
  if not self.armed then self:arm(p) end
end

-- Every grenade pays for each key set here, so `armed` is also how retimeFuse finds the projectile.
function TimedFuse:arm(p)
  local age = p.age
  if age > 0 then self.armedAtAge = age end
  self.armed = p
  self.countdown = p:after(self.delay, self, "detonate")
end

function TimedFuse:retimeFuse()
  local p, countdown = self.armed, self.countdown
  -- A prediction must not move the explosion of a real projectile.
  if not countdown or not countdown.alive or not p.alive or p.world.predicting ~= p.predicting then return end
  countdown:cancel()
  self.countdown = p:after(math.max(0, (self.armedAtAge or 0) + self.delay - p.age), self, "detonate")
end

function TimedFuse:detonate(p)
  p:explode()
end

return TimedFuse
