local salvo = require "salvo"

local Shield = salvo.component "Shield" {
  doc = "For a target: takes damage in place of its health, and recharges. What is left is `charge`. When a "
    .. "blow empties it, the target gets the message onShieldBreak.",
  capacity = salvo.field {
    default = 100, min = 0, max = 1e9, doc = "The charge when it is full, as at first.",
  },
  rechargeDelay = salvo.field {
    default = 3, min = 0, max = 1e9, unit = "s", doc = "The time from the last blow until it recharges.",
  },
  rechargeRate = salvo.field {
    default = 0, min = 0, max = 1e9, unit = "1/s", doc = "The charge that it regains.",
  },
  kinds = salvo.field {
    of = salvo.field { type = "string" }, defaultDoc = "all", doc = "The kinds of damage that it stops.",
  },
}

-- A blow always meets the exact charge. This is only how often `charge` is brought up to date for others.
local REFRESH_PERIOD = 0.05

local function stops(shield, kind)
  for _, listed in ipairs(shield.kinds or {}) do
    if listed == kind then return true end
  end
  return not shield.kinds
end

local function catchUp(shield, now)
  local gained = math.max(0, now - shield.chargesFrom) * shield.rechargeRate
  -- A pickup may have raised it above its capacity.
  shield.charge = math.max(shield.charge, math.min(shield.capacity, shield.charge + gained))
  shield.chargesFrom = math.max(shield.chargesFrom, now)
end

function Shield:onAdd(target)
  if self.timer then self.timer:cancel() end
  self.charge, self.chargesFrom, self.timer = self.capacity, target.world.time, nil
end

Shield.onRevive = Shield.onAdd

function Shield:refresh(target)
  local now = target.world.time
  catchUp(self, now)
  local isCharging = self.charge < self.capacity and self.rechargeRate > 0
  self.timer = isCharging and target:after(self.chargesFrom - now + REFRESH_PERIOD, self, "refresh") or nil
end

function Shield:onReload(target)
  if self.timer then return end
  self.chargesFrom = math.max(self.chargesFrom, target.world.time)
  self:refresh(target)
end

function Shield:onBeforeDamage(target, info)
  if info.amount == 0 or not stops(self, info.kind) then return end
  local now = target.world.time
  if self.timer then catchUp(self, now) end
  local taken = math.min(self.charge, info.amount)
  self.charge, self.chargesFrom = self.charge - taken, now + self.rechargeDelay
  info.amount = info.amount - taken
  if not self.timer then self:refresh(target) end
  if taken > 0 and self.charge == 0 then target:sendMessage("onShieldBreak", info) end
end

return Shield
