local salvo = require "salvo"

local Weave = salvo.component "Weave" {
  doc = "A steering that snakes from side to side of its course.",
  amplitude = salvo.field { default = 0.5, min = 0, unit = "m", doc = "How far it strays to each side." },
  frequency = salvo.field { default = 2, min = 0, unit = "Hz", doc = "Whole swings each second." },
}

function Weave:onActivate(p)
  self.course, self.began = p.velocity, p.age
  self.side = p.world.plane == "xy" and p.forward:cross { 0, 0, 1 } or p.rotation:right()
end

-- The velocity takes it from this tick's point of the wave to the next one's, so no tick rate drifts off it.
function Weave:calculateVelocity(p, dt)
  local rate, elapsed = 2 * math.pi * self.frequency, p.age - self.began
  local swing = math.sin(rate * (elapsed + dt)) - math.sin(rate * elapsed)
  return self.course + self.side * (self.amplitude * swing / dt)
end

return Weave
