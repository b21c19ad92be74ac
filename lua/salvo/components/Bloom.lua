local salvo = require "salvo"

local function amount(default, unit, doc)
  return salvo.field { default = default, min = 0, max = 1e9, unit = unit, doc = doc }
end

local Bloom = salvo.component "Bloom" {
  doc = "For weapons. Each shot widens the spread of those after it, which then recovers.",
  spreadPerShot = amount(0.5, "m", "What a shot adds to aimSpread, as the miss at 100 m."),
  maxSpread = amount(5, "m", "The most that it adds in all."),
  recoveryDelay = amount(0.25, "s", "The time after a shot before it begins to recover."),
  recoveryRate = amount(5, "m/s", "How much of it then goes in a second."),
}

---What it adds now. It is worked out from the time, so that no tick rate changes it.
function Bloom:spread(w)
  if not self.firedAt then return 0 end
  local recovering = math.max(0, w.world.time - self.firedAt - self.recoveryDelay)
  return math.max(0, math.min(self.reached, self.maxSpread) - recovering * self.recoveryRate)
end

function Bloom:onAimShot(w, shot)
  shot.spread = shot.spread + self:spread(w)
end

function Bloom:onFire(w)
  self.reached, self.firedAt = self:spread(w) + self.spreadPerShot, w.world.time
end

return Bloom
