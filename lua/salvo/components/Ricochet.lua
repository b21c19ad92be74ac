local salvo = require "salvo"

local Ricochet = salvo.component "Ricochet" {
  doc = "Bounces off glancing hits, with the projectile's bounciness and friction. "
    .. "It leaves alone a hit whose response an earlier component has changed.",
  maxAngle = salvo.field {
    default = 20, min = 0, max = 90, unit = "°", doc = "The steepest angle to the surface that glances off.",
  },
  maxBounces = salvo.field { type = "integer", default = 1, min = 0, doc = "How many times it can bounce." },
  bounceOffTargets = salvo.field { default = true, doc = "If false, it glances only off colliders." },
}

function Ricochet:warn(prefab)
  if prefab.collisionBehaviour == "bounce" then
    return 'with collisionBehaviour = "bounce" the projectile bounces off everything already'
  end
end

function Ricochet:glances(p, hit)
  if hit.startedInside or hit.target and not self.bounceOffTargets then return false end
  local approach = hit.body and hit.velocity - hit.body.velocity or hit.velocity
  if approach:angleTo(hit.normal) - 90 > self.maxAngle then return false end
  local piercing = p:getComponent "Piercing"
  return not (piercing and piercing:isLeavingWall(p, hit))
end

function Ricochet:onCollision(p, hit)
  local bounces = self.bounces or 0
  if bounces < self.maxBounces and hit.response == p.prefab.collisionBehaviour and self:glances(p, hit) then
    self.bounces = bounces + 1
    hit.response = "bounce"
  end
end

return Ricochet
