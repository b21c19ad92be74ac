local salvo = require "salvo"

local DamagingExplosion = salvo.component "DamagingExplosion" {
  doc = "Hurts and pushes the targets round the explosion. One that it strikes or is stuck to takes it all.",
  damage = salvo.field { default = 50, min = 0, max = 1e9, doc = "The health that each target loses." },
  pushImpulse = salvo.field {
    default = 0, min = 0, max = 1e9, unit = "N s", doc = "The push on each target, away from the blast.",
  },
  explosionRadius = salvo.field { default = 5, min = 0, max = 1e9, unit = "m", doc = "How far it reaches." },
  falloff = salvo.field {
    default = "none", choices = { "none", "linear" },
    doc = 'With "linear", the damage and the push fade to nothing at explosionRadius.',
  },
  measureTo = salvo.field {
    default = "center", choices = { "center", "surface" },
    doc = 'The point of a target that must be in reach and in sight. "surface", its nearest, suits big ones.',
  },
  affectedLayers = salvo.field {
    type = "layers", default = { "world" }, doc = "The layers that give cover. With {} nothing does.",
  },
  targetLayers = salvo.field {
    type = "layers", defaultDoc = 'all but "projectiles"', doc = "The layers of the targets that it reaches.",
  },
  friendlyFire = salvo.field { default = true, doc = "If false, it spares its owner and its team." },
  ownerScale = salvo.field {
    min = 0, max = 1e9, defaultDoc = "as friendlyFire says",
    doc = "Scales the damage to its owner, who gets the whole push even without friendlyFire: rocket jumps.",
  },
  kind = salvo.field { default = "explosion", doc = "What onDamage and damage events get as the kind." },
}

local INSTANT = 1e-6
-- Cover this near the point that is measured to does not count, or a floor would shield what stands on it.
local TOUCHING = 1e-3

local function spares(blast, p, target)
  if blast.friendlyFire then return false end
  if target == p.owner then return not blast.ownerScale end
  return target.team ~= nil and target.team == p.team
end

function DamagingExplosion:onCollision(p, hit)
  self.struck, self.struckAt = hit.target, p.age
end

DamagingExplosion.onCollisionEnter = DamagingExplosion.onCollision

---The target that it is hitting at this instant or is stuck to, which takes the full damage.
function DamagingExplosion:directHit(p)
  local body = self.struck and p.age - self.struckAt <= INSTANT and self.struck or p.attachedTo
  if not body or not body.isTarget then return nil end
  return not spares(self, p, body) and body or nil
end

function DamagingExplosion:shareFor(p, target)
  local point = self.measureTo == "surface" and target:closestPoint(p.position) or target.center
  local offset = point - p.position
  if offset:length() == 0 then return 1 end
  local layers = self.affectedLayers
  local cover = layers[1] and p.world:raycast(p.position, offset, {
    mask = layers, ignore = target, onlyCover = true,
  })
  if cover and cover.point:distance(point) > TOUCHING then return 0 end
  return self.falloff == "linear" and 1 - offset:length() / self.explosionRadius or 1
end

function DamagingExplosion:hurt(p, target, share)
  local away = target.center - p.position
  away = away:length() > 0 and away:normalized() or p.forward
  local scale = self.ownerScale and target == p.owner and self.ownerScale or 1
  target:damage(self.damage * share * scale, {
    impulse = away * (self.pushImpulse * share), kind = self.kind, projectile = p,
  })
end

function DamagingExplosion:onExplode(p)
  if p.predicting then return end
  local struck = self:directHit(p)
  local targets = p.world:findTargets(p.position, self.explosionRadius, {
    measureTo = self.measureTo, mask = self.targetLayers,
    enemiesOf = not (self.friendlyFire or self.ownerScale) and p or nil,
  })
  -- All cover is judged before any damage, or a target that dies would stop shielding those behind it.
  local shares = {}
  for index, target in ipairs(targets) do
    local isReached = target ~= struck and target ~= p and not spares(self, p, target)
    shares[index] = isReached and self:shareFor(p, target) or 0
  end
  if struck then self:hurt(p, struck, 1) end
  for index, target in ipairs(targets) do
    if shares[index] > 0 then self:hurt(p, target, shares[index]) end
  end
end

return DamagingExplosion
