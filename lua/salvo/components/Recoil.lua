local salvo = require "salvo"

local angle = salvo.field { default = 0, min = -90, max = 90, unit = "°" }

local Recoil = salvo.component "Recoil" {
  doc = "For weapons. Turns each shot of a spray by a fixed pattern, and settles when the firing stops.",
  pattern = salvo.field {
    required = true, of = salvo.field { fields = { yaw = angle, pitch = angle } },
    doc = "Where it points, right and up from the crosshair, after each shot. It stays at the last.",
  },
  recoveryDelay = salvo.field {
    default = 0.25, min = 0, max = 1e9, unit = "s", doc = "The time after a shot before it begins to settle.",
  },
  recoveryRate = salvo.field {
    default = 10, min = 0, max = 1e9, unit = "1/s", doc = "How many entries it then goes back in a second.",
  },
}

local LEVEL = { yaw = 0, pitch = 0 }

function Recoil:validate()
  if #self.pattern == 0 then return "pattern needs an entry, such as { pitch = 1 }", "pattern" end
end

---How far along the pattern it is. It is worked out from the time, so that no tick rate changes it.
function Recoil:progress(w)
  if not self.firedAt then return 0 end
  local settling = math.max(0, w.world.time - self.firedAt - self.recoveryDelay)
  return math.max(0, math.min(self.reached, #self.pattern) - settling * self.recoveryRate)
end

function Recoil:onAimShot(w, shot)
  local progress = self:progress(w)
  local index, share = math.floor(progress), progress % 1
  local from = self.pattern[index] or LEVEL
  local to = self.pattern[index + 1] or from
  shot.yaw = shot.yaw + from.yaw + (to.yaw - from.yaw) * share
  shot.pitch = shot.pitch + from.pitch + (to.pitch - from.pitch) * share
end

function Recoil:onFire(w)
  self.reached, self.firedAt = self:progress(w) + 1, w.world.time
end

return Recoil
