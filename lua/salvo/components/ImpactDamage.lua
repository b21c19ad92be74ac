local salvo = require "salvo"

local ImpactDamage = salvo.component "ImpactDamage" {
  doc = "Hurts each target that the projectile hits, and pushes whatever it hits.",
  damage = salvo.field { default = 10, min = 0, max = 1e9, doc = "The health that a target loses." },
  impulse = salvo.field {
    default = 0, min = 0, max = 1e9, unit = "N s", doc = "The push, along the line of flight.",
  },
  partMultipliers = salvo.field {
    type = "table", default = {}, doc = "Scales the damage by hit zone, such as { head = 3 }.",
  },
  falloffStart = salvo.field {
    default = 0, min = 0, max = 1e9, unit = "m",
    doc = "The range from the launch where fading begins. A teleport adds nothing to it.",
  },
  falloffEnd = salvo.field {
    min = 0, max = 1e9, unit = "m", defaultDoc = "no falloff",
    doc = "The range by which the damage and the push have faded to falloffMultiplier.",
  },
  falloffMultiplier = salvo.field {
    default = 0, min = 0, max = 1, doc = "The part that is left from falloffEnd on.",
  },
  fullDamageSpeed = salvo.field {
    above = 0, max = 1e9, unit = "m/s", defaultDoc = "speed does not matter",
    doc = "Below this speed the damage and the push are less in proportion, as after piercing a wall.",
  },
  kind = salvo.field { default = "impact", doc = "What onDamage and damage events get as the kind." },
}

-- A velocity is stored as floats, so a shot at fullDamageSpeed can read as a hair slower.
local NEARLY_FULL = 1 - 2 ^ -22

function ImpactDamage:validate()
  if not self.falloffEnd and (self.falloffStart > 0 or self.falloffMultiplier > 0) then
    return "a falloff needs falloffEnd", self.falloffStart > 0 and "falloffStart" or "falloffMultiplier"
  elseif self.falloffEnd and self.falloffStart > self.falloffEnd then
    return ("falloffStart (%g) is above falloffEnd (%g)"):format(self.falloffStart, self.falloffEnd),
      "falloffStart"
  end
  for part, multiplier in pairs(self.partMultipliers) do
    local isInRange = type(multiplier) == "number" and multiplier >= 0 and multiplier <= 1e9
    if type(part) ~= "string" or not isInRange then
      return "partMultipliers must give each part's name a number from 0 to 1e9", "partMultipliers"
    end
  end
end

ImpactDamage.onLaunch = salvo.onlyWith("falloffEnd", function(self, p)
  if self.falloffEnd then self.origin = p.position end
end)

function ImpactDamage:share(hit)
  local share = self.fullDamageSpeed and hit.velocity:length() / self.fullDamageSpeed or 1
  if share >= NEARLY_FULL then share = 1 end
  if not (self.origin and self.falloffEnd) then return share end
  local range = hit.projectile:rangeBetween(self.origin, hit.point)
  if range <= self.falloffStart then return share end
  local faded = math.min(1, (range - self.falloffStart) / (self.falloffEnd - self.falloffStart))
  return share * (1 - faded * (1 - self.falloffMultiplier))
end

function ImpactDamage:onCollision(p, hit)
  local share = self:share(hit)
  local impulse = hit.velocity:normalized() * (self.impulse * share)
  if hit.target then
    hit.target:damage(self.damage * share * (self.partMultipliers[hit.part] or 1), {
      impulse = impulse, point = hit.point, part = hit.part, kind = self.kind, projectile = p,
    })
  elseif self.impulse * share > 0 then
    local piercing = p:getComponent "Piercing"
    if not (piercing and piercing:isLeavingWall(p, hit)) then hit:push(impulse) end
  end
end

return ImpactDamage
