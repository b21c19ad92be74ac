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
  needsSight = salvo.field { default = false, doc = "Pick no target whose centre is behind cover." },
  coverLayers = salvo.field {
    type = "layers", default = { "world" }, doc = "The layers that hide a target from needsSight.",
  },
}

local INSTANT = 1e-6
-- Cover this near a target's centre does not count, or a floor would hide what stands on it.
local TOUCHING = 1e-3

local function mayUseAim(part)
  -- A seeker has a setAim too, but only to keep track of its target.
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

-- Why a target is not an enemy, or nil if it is one.
local function friendship(p, target)
  if target == p.owner then return "owner" end
  if not target.seekable then return "unseekable" end
  local team = target.team
  return team ~= nil and team == p.team and "team" or nil
end

-- A friend that it was aimed at on purpose is kept, unlike a target that becomes one.
local function noteAim(seeker, p)
  local target = p.aimTarget
  seeker.friendship = target and friendship(p, target)
  return target
end

function EnemySeeker:onLaunch(p)
  noteAim(self, p)
  if self.delay == 0 then return self:look(p) end
  self.idle = true
  self:planLook(p)
end

function EnemySeeker:setAim(p)
  local target = noteAim(self, p)
  if target and p:hasHit(target) then return self:wake(p) end
  self:planLook(p)
end

function EnemySeeker:onCollision(p, hit)
  if hit.target and hit.target == p.aimTarget then self:wake(p) end
end

---It sleeps while it has a target that it would keep anyway, so most missiles in a swarm run no Lua.
function EnemySeeker:planLook(p)
  if not p.aimTarget or self.retarget or self.loseIfAngleMoreThanMax then self:wake(p) end
end

---Asks for the next look, at delay + n * checkPeriod.
function EnemySeeker:wake(p)
  if not self.idle then return end
  local looks = math.max(0, math.floor((p.age - self.delay + INSTANT) / self.checkPeriod) + 1)
  self.idle = false
  p:after(self.delay + looks * self.checkPeriod - p.age, self, "look")
end

EnemySeeker.onSidesChange = EnemySeeker.wake
EnemySeeker.onReload = EnemySeeker.planLook

function EnemySeeker:keeps(p, target)
  if self.retarget or p:hasHit(target) then return false end
  local present = friendship(p, target)
  if present and present ~= self.friendship then return false end
  self.friendship = present
  return not self.loseIfAngleMoreThanMax or p.forward:angleTo(target.center - p.position) <= self.maxAngle
end

function EnemySeeker:mayPick(p, target)
  if p:hasHit(target) then return false end
  if not self.needsSight then return true end
  local center = target.center
  local cover = p.world:raycast(p.position, center - p.position, {
    mask = self.coverLayers, ignore = target, onlyCover = true,
  })
  return not cover or cover.point:distance(center) <= TOUCHING
end

---The nearest enemy will usually do, and finding only that one is much faster than listing them all.
function EnemySeeker:pick(p)
  local search = {
    direction = p.forward, maxAngle = self.maxAngle, enemiesOf = p, mask = self.targetLayers, limit = 1,
    onlySeekable = true,
  }
  local nearest = p.world:findTargets(p.position, self.radius, search)[1]
  if not nearest or self:mayPick(p, nearest) then return nearest end
  search.limit = nil
  for _, target in ipairs(p.world:findTargets(p.position, self.radius, search)) do
    if target ~= nearest and self:mayPick(p, target) then return target end
  end
end

function EnemySeeker:look(p)
  self.idle = false
  local target = p.aimTarget
  if not (target and self:keeps(p, target)) then
    local picked = self:pick(p)
    -- An aim at a point stands until there is an enemy to replace it.
    if picked ~= target then p:setAim(picked) end
  end
  self.idle = true
  self:planLook(p)
end

return EnemySeeker
