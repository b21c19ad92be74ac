local salvo = require "salvo"

local SpinUp = salvo.component "SpinUp" {
  doc = "For weapons. Holding the trigger spins it up, and it reaches its fireRate only at full spin.",
  spinUpTime = salvo.field { default = 1, above = 0, max = 1e9, unit = "s", doc = "From rest to full spin." },
  spinDownTime = salvo.field {
    above = 0, max = 1e9, unit = "s", defaultDoc = "spinUpTime", doc = "From full spin to rest.",
  },
  startRate = salvo.field {
    default = 0, min = 0, max = 1,
    doc = "The part of fireRate that it has at rest, and from which it rises. With 0 it waits for full spin.",
  },
  mode = salvo.field { type = "integer", default = 1, min = 1, doc = "The fire mode that has to spin up." },
}

local IN_HAND = { idle = true, firing = true, reloading = true }

function SpinUp:validate(weapon)
  local count = math.max(1, #(weapon.fireModes or {}))
  if self.mode > count then return ("mode is %d, but the weapon has %d"):format(self.mode, count), "mode" end
end

---From 0 at rest to 1. It is worked out from the time, so that no tick rate changes it.
function SpinUp:spin(w)
  if not self.since then return 0 end
  local seconds = self.isDriven and self.spinUpTime or -(self.spinDownTime or self.spinUpTime)
  return math.max(0, math.min(self.from + (w.world.time - self.since) / seconds, 1))
end

function SpinUp:holdBack(w)
  local spin, name = self:spin(w), "SpinUp" .. self.mode
  if spin == 1 or not self.isDriven then return w:removeModifier(name) end
  if self.startRate == 0 then
    return w:addModifier(name, { fireType = "none" }, (1 - spin) * self.spinUpTime, self.mode)
  end
  local share = self.startRate + (1 - self.startRate) * spin
  w:addModifier(name, { multiply = { fireRate = share } }, nil, self.mode)
end

function SpinUp:onStateChange(w)
  local isDriven = self.mode <= w.modeCount and IN_HAND[w.state] and w:isTriggerHeld(self.mode) or nil
  if isDriven == self.isDriven then return end
  self.from, self.since, self.isDriven = self:spin(w), w.world.time, isDriven
  if self.startRate == 0 then self:holdBack(w) end
end

SpinUp.onTrigger = SpinUp.onStateChange

-- The spin at a shot sets the time until the next.
function SpinUp:onFire(w, mode)
  if self.startRate > 0 and mode == self.mode then self:holdBack(w) end
end

return SpinUp
