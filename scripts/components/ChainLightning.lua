local salvo = require "salvo"

local ChainLightning = salvo.component "ChainLightning" {
  doc = "Leaps from each target that it hits to the nearest enemy in sight. List a ChaseMovement too.",
  damage = salvo.field { default = 40, min = 0, doc = "The health that the first target loses." },
  decay = salvo.field { default = 0.75, min = 0, max = 1, doc = "The part of the damage left after a leap." },
  maxLeaps = salvo.field { type = "integer", default = 4, min = 0, doc = "How many times it can leap." },
  leapRange = salvo.field { default = 10, min = 0, unit = "m", doc = "The longest leap." },
}

function ChainLightning:nextVictim(p, struck)
  local search, cover = { enemiesOf = p, onlySeekable = true }, { mask = { "world" }, onlyCover = true }
  for _, enemy in ipairs(p.world:findTargets(p.position, self.leapRange, search)) do
    local isFresh = enemy ~= struck and not p:hasHit(enemy)
    if isFresh and not p.world:raycast(p.position, enemy.center - p.position, cover) then return enemy end
  end
end

function ChainLightning:onCollision(p, hit)
  if not hit.target then return end
  local leaps = self.leaps or 0
  local victim = leaps < self.maxLeaps and self:nextVictim(p, hit.target)
  if victim then
    -- Aim elsewhere before the damage, so that a kill does not count as losing the target.
    p:setAim(victim)
    hit.response = "nothing"
    p.world:effect("zap", hit.point, { normal = hit.normal })
  end
  hit.target:damage(self.damage, { point = hit.point, kind = "lightning", projectile = p })
  self.leaps, p.damageScale = leaps + 1, p.damageScale * self.decay
end

return ChainLightning
