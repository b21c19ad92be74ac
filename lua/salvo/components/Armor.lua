local salvo = require "salvo"

local Armor = salvo.component "Armor" {
  doc = "For a target: stops a part of each blow, until it is worn out. What is left of it is `points`.",
  reduction = salvo.field {
    default = 0, min = 0, max = 1e9, doc = "The damage that it takes off each blow.",
  },
  absorption = salvo.field { default = 0, min = 0, max = 1, doc = "The part of the rest that it stops too." },
  capacity = salvo.field {
    default = math.huge, min = 0, max = math.huge,
    doc = "The damage that it stops in all, and its first points.",
  },
  kinds = salvo.field {
    of = salvo.field { type = "string" }, defaultDoc = "all", doc = "The kinds of damage that it stops.",
  },
  parts = salvo.field {
    of = salvo.field { type = "string" }, defaultDoc = "all", doc = "The hit zones that it covers.",
  },
}

local function allows(list, name)
  for _, listed in ipairs(list or {}) do
    if listed == name then return true end
  end
  return not list
end

function Armor:warn()
  if self.reduction == 0 and self.absorption == 0 then
    return "it stops nothing; set reduction or absorption"
  end
end

function Armor:onAdd()
  self.points = self.capacity
end

Armor.onRevive = Armor.onAdd

function Armor:onBeforeDamage(_, info)
  if not (allows(self.kinds, info.kind) and allows(self.parts, info.part)) then return end
  local flat = math.min(info.amount, self.reduction)
  local stopped = math.min(self.points, info.amount, flat + (info.amount - flat) * self.absorption)
  self.points, info.amount = self.points - stopped, info.amount - stopped
end

return Armor
