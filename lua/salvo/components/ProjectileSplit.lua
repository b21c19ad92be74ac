local salvo = require "salvo"

-- In a host's Lua state, the last digit of `math.sin` depends on the machine.
local sin, cos = salvo.math.sin, salvo.math.cos

local ProjectileSplit = salvo.component "ProjectileSplit" {
  doc = "Launches fragments at the explosion. They take over the projectile's owner, team and aim.",
  projectilePrefab = salvo.field { type = "prefab", required = true, doc = "What it splits into." },
  minCount = salvo.field {
    type = "integer", min = 0, max = 10000, defaultDoc = "maxCount, or 4", doc = "The fewest fragments.",
  },
  maxCount = salvo.field {
    type = "integer", min = 0, max = 10000, defaultDoc = "minCount, or 4", doc = "The most fragments.",
  },
  minSplitAngle = salvo.field {
    default = 0, min = 0, max = 180, unit = "°", doc = "The least angle from splitDirection.",
  },
  maxSplitAngle = salvo.field {
    min = 0, max = 180, unit = "°", defaultDoc = "45, or minSplitAngle if that is more",
    doc = "The greatest angle from splitDirection.",
  },
  splitDirection = salvo.field {
    type = { "string", "vector" }, default = "forward", choices = { "forward", "normal" },
    doc = 'The axis of the spray. "normal" is that of the last surface hit, and up if there was none.',
  },
  spreadEvenly = salvo.field {
    default = false, doc = "Space them evenly round the axis, or in a 2D world across the fan.",
  },
  inheritVelocity = salvo.field {
    default = 0, min = 0, max = 1, doc = "The part of the projectile's velocity that fragments get as well.",
  },
  sparesVictim = salvo.field {
    default = false, doc = "Fragments pass through the targets that the projectile has hit.",
  },
  maxGenerations = salvo.field {
    type = "integer", default = 3, min = 0, max = 1000,
    doc = "The generation that no longer splits. The original is generation 0.",
  },
}

local PLANE_NORMALS = { xy = salvo.vec3(0, 0, 1), xz = salvo.vec3(0, 1, 0) }
-- In metres: the gap that fragments are given, and the gap within which a projectile lies on a surface.
local CLEARANCE, TOUCHING = 1e-4, 0.01
-- Leaving one side of a corner can push a fragment into another, so it takes a few rounds.
local PUSH_ROUNDS = 8
local MOST_FRAGMENTS = 1e6

function ProjectileSplit:validate()
  if self.minCount and self.maxCount and self.minCount > self.maxCount then
    return ("minCount (%d) is above maxCount (%d)"):format(self.minCount, self.maxCount), "minCount"
  elseif self.maxSplitAngle and self.minSplitAngle > self.maxSplitAngle then
    return ("minSplitAngle (%g) is above maxSplitAngle (%g)"):format(self.minSplitAngle, self.maxSplitAngle),
      "minSplitAngle"
  elseif self.splitDirection == salvo.vec3(0, 0, 0) then
    return "splitDirection must not be zero", "splitDirection"
  end
end

-- Generations that land in different steps are not one chain of events, so only maxProjectiles stops them.
function ProjectileSplit:warn(prefab)
  local fragment, fewest = self.projectilePrefab, self.minCount or self.maxCount or 4
  local name = type(fragment) == "string" and fragment or fragment.name
  if name == prefab.name and salvo.math.pow(fewest, self.maxGenerations) > MOST_FRAGMENTS then
    return ("it splits into %d of itself for %d generations, which can make over a million projectiles")
      :format(fewest, self.maxGenerations), "maxGenerations"
  end
end

function ProjectileSplit:onCollision(p, hit)
  local body = hit.body
  self.normal, self.hitAt, self.body = hit.normal, p.world.time, body
  -- A targetable projectile does not turn what is stuck to it.
  self.bodyRotation = body and body.layer ~= "projectiles" and body.rotation or nil
  if self.sparesVictim and hit.target then self:addVictim(hit.target) end
end

function ProjectileSplit:addVictim(target)
  self.victims = self.victims or {}
  for _, victim in ipairs(self.victims) do
    if victim == target then return end
  end
  table.insert(self.victims, target)
end

ProjectileSplit.onCollisionEnter = ProjectileSplit.onCollision

-- The radius of a ball that holds the projectile however it is turned.
local function reachOf(shape, radius)
  return shape and radius + shape.center:length() + shape.size:length() / 2 or radius
end

---The surfaces that a ball overlaps: colliders, and the target that the projectile last hit or is stuck to.
function ProjectileSplit:surfacesAt(p, center, radius, mask)
  local pose, surfaces = { center, center }, {}
  for _, hit in ipairs(p.world:sweepBlade(pose, pose, { radius = radius, mask = mask, ignore = p.owner })) do
    local counts = not hit.target or hit.body == self.body or hit.body == p.attachedTo
    if counts and (center - hit.point):dot(hit.normal) >= 0 then surfaces[#surfaces + 1] = hit end
  end
  return surfaces
end

---The normal of the last surface hit. If the projectile is stuck to one or lies on one, that as it is now.
function ProjectileSplit:presentNormal(p)
  local normal, carrier = self.normal, p.attachedTo
  if not normal or self.hitAt == p.world.time then return normal end
  if carrier then
    local turns = carrier == self.body and self.bodyRotation
    return turns and carrier.rotation * (self.bodyRotation:inverse() * normal) or normal
  end
  local reach, best = reachOf(p.prefab.shape, p.collisionRadius) + TOUCHING, nil
  for _, hit in ipairs(self:surfacesAt(p, p.position, reach, p.prefab.collisionMask)) do
    if not best or hit.normal:dot(normal) > best:dot(normal) then best = hit.normal end
  end
  return best or normal
end

function ProjectileSplit:axis(p)
  if self.splitDirection == "forward" then return p.forward end
  if self.splitDirection == "normal" then return self:presentNormal(p) or p.world.up end
  return self.splitDirection
end

function ProjectileSplit:widestAngle()
  return self.maxSplitAngle or math.max(45, self.minSplitAngle)
end

---`place`, from 0 to 1, goes once round the axis. Equal areas of the sphere are equally likely.
function ProjectileSplit:directionInCone(p, place, axis)
  local near, far = cos(math.rad(self.minSplitAngle)), cos(math.rad(self:widestAngle()))
  local along = near + (far - near) * p:random()
  local aside, turn = math.sqrt(math.max(0, 1 - along * along)), 2 * math.pi * place
  -- Round an upright axis, rounding errors would decide where the turn starts.
  if math.abs(axis.x) + math.abs(axis.z) < 1e-6 * math.abs(axis.y) then axis = salvo.vec3(0, axis.y, 0) end
  return salvo.lookRotation(axis) * { aside * cos(turn), aside * sin(turn), -along }
end

---`place`, from 0 to 1, goes from one edge of the fan to the other.
function ProjectileSplit:directionInFan(place, planeNormal, axis)
  axis = planeNormal:cross(axis):cross(planeNormal)
  if axis:length() < 1e-9 then axis = salvo.vec3(1, 0, 0) end
  local angle = self.minSplitAngle + (self:widestAngle() - self.minSplitAngle) * math.abs(2 * place - 1)
  return axis:rotated(planeNormal, place < 0.5 and -angle or angle)
end

---Moves a ball towards `goal`, but only half way to a surface that lies between, as in a narrow gap.
local function moveTowards(p, from, goal, mask)
  local wall = p.world:raycast(from, goal - from, { mask = mask, ignore = p.owner })
  return wall and not wall.startedInside and from:lerp(goal, wall.fraction / 2) or goal
end

---Fragments that are wider than the projectile would start inside the surfaces next to it.
function ProjectileSplit:origin(p)
  local prefab, position = self.projectilePrefab, p.position
  if type(prefab) == "string" then prefab = salvo.find("projectile", prefab) end
  local reach = prefab and reachOf(prefab.shape, prefab.collisionRadius) or 0
  if reach <= p.collisionRadius then return position end
  local mask, flat = prefab.collisionMask, PLANE_NORMALS[p.world.plane]
  if self.hitAt == p.world.time then
    position = moveTowards(p, position, position + self.normal * (reach - p.collisionRadius), mask)
  end
  for _ = 1, PUSH_ROUNDS do
    local start = position
    for _, hit in ipairs(self:surfacesAt(p, position, reach, mask)) do
      local depth = reach - (position - hit.point):dot(hit.normal)
      local push = hit.normal * (depth + CLEARANCE)
      if flat then push = push - flat * push:dot(flat) end
      if depth > 0 then position = moveTowards(p, position, position + push, mask) end
    end
    if position == start then break end
  end
  return position
end

function ProjectileSplit:spareVictims(fragment)
  for _, victim in ipairs(self.victims) do
    if fragment.alive then fragment:markHit(victim) end
    if fragment.alive and fragment.aimTarget == victim then fragment:setAim(nil) end
  end
end

function ProjectileSplit:onExplode(p)
  if p.generation >= self.maxGenerations then return end
  local fewest = self.minCount or self.maxCount or 4
  local count = fewest + math.floor(p:random() * ((self.maxCount or fewest) - fewest + 1))
  local flat, position, axis = PLANE_NORMALS[p.world.plane], self:origin(p), self:axis(p)
  for index = 1, count do
    local place = self.spreadEvenly and (index - 0.5) / count or p:random()
    local fragment = p:launch(self.projectilePrefab, {
      position = position,
      direction = flat and self:directionInFan(place, flat, axis) or self:directionInCone(p, place, axis),
      inheritVelocity = p.velocity * self.inheritVelocity,
    })
    if fragment and self.victims and self.sparesVictim then self:spareVictims(fragment) end
  end
end

return ProjectileSplit
