local salvo = require "salvo"

local EnemySeeker = salvo.component "EnemySeeker" {
  doc = "Aims the projectile at the nearest enemy. It does not steer: list a HomingMovement too.",
  delay = salvo.field { default = 0, min = 0, max = 1e9, unit = "s", doc = "The time until the first look." },
  checkPeriod = salvo.field {
    default = 0.1, min = 0.001, max = 1e9, unit = "s", doc = "The time between looks.",
  },
  radius = salvo.field {
    default = 50, min = 0, max = math.huge, unit = "m", doc = "How far away it finds an enemy's centre.",
  },
  maxAngle = salvo.field {
    default = 180, min = 0, max = 180, unit = "°", doc = "How far from straight ahead it looks.",
  },
  loseIfAngleMoreThanMax = salvo.field {
    default = false, doc = "Give up a target that has left the cone, and look for another.",
  },
  retarget = salvo.field {
    default = false, doc = "Choose afresh at each look, even if that leaves it with no target.",
  },
  targetLayers = salvo.field {
    type = "layers", defaultDoc = 'all but "projectiles"', doc = "The layers of the enemies that it seeks.",
  },
}

local INSTANT = 1e-6

local function mayUseAim(part)
  -- A seeker has a setAim too, but only to hear that it must look again.
  if part.planLook then return false end
  local movement = part.movement and part.movement.name
  return movement == "homing" or movement == "chase" or part.calculateVelocity or part.setAim or part.onUpdate
end

function EnemySeeker:warn(prefab)
  if mayUseAim(prefab) then return end
  for _, component in ipairs(prefab.components) do
    if mayUseAim(component) then return end
  end
  return ("'%s' has no steering that uses the aim; add a HomingMovement or ChaseMovement"):format(prefab.name)
end

function EnemySeeker:onLaunch(p)
  if self.delay == 0 then return self:look(p) end
  self.idle = true
  self:planLook(p)
end

---It sleeps while it has a target that it would keep anyway, so most missiles in a swarm run no Lua.
function EnemySeeker:planLook(p)
  if not self.idle or p.aimTarget and not self.retarget and not self.loseIfAngleMoreThanMax then return end
  local looks = math.max(0, math.floor((p.age - self.delay + INSTANT) / self.checkPeriod) + 1)
  self.idle = false
  p:after(self.delay + looks * self.checkPeriod - p.age, self, "look")
end

EnemySeeker.setAim = EnemySeeker.planLook
EnemySeeker.onReload = EnemySeeker.planLook

function EnemySeeker:keeps(p, target)
  if self.retarget then return false end
  return not self.loseIfAngleMoreThanMax or p.forward:angleTo(target.center - p.position) <= self.maxAngle
end

function EnemySeeker:look(p)
  self.idle = false
  local target = p.aimTarget
  if not (target and self:keeps(p, target)) then
    local nearest = p.world:findTargets(p.position, self.radius, {
      direction = p.forward, maxAngle = self.maxAngle, enemiesOf = p, mask = self.targetLayers, limit = 1,
    })[1]
    -- An aim at a point stands until there is an enemy to replace it.
    if nearest ~= target then p:setAim(nearest) end
  end
  self.idle = true
  self:planLook(p)
end

return EnemySeeker
