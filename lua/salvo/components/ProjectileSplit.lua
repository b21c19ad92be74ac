local salvo = require "salvo"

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
  maxGenerations = salvo.field {
    type = "integer", default = 3, min = 0, max = 1000,
    doc = "The generation that no longer splits. The original is generation 0.",
  },
}

local PLANE_NORMALS = { xy = salvo.vec3(0, 0, 1), xz = salvo.vec3(0, 1, 0) }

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

function ProjectileSplit:onCollision(p, hit)
  self.normal, self.hitAt = hit.normal, p.world.time
end

ProjectileSplit.onCollisionEnter = ProjectileSplit.onCollision

function ProjectileSplit:axis(p)
  if self.splitDirection == "forward" then return p.forward end
  if self.splitDirection == "normal" then return self.normal or p.world.up end
  return self.splitDirection
end

function ProjectileSplit:widestAngle()
  return self.maxSplitAngle or math.max(45, self.minSplitAngle)
end

---`place`, from 0 to 1, goes once round the axis. Equal areas of the sphere are equally likely.
function ProjectileSplit:directionInCone(p, place)
  local near, far = math.cos(math.rad(self.minSplitAngle)), math.cos(math.rad(self:widestAngle()))
  local along = near + (far - near) * p:random()
  local aside, turn = math.sqrt(math.max(0, 1 - along * along)), 2 * math.pi * place
  return salvo.lookRotation(self:axis(p)) * { aside * math.cos(turn), aside * math.sin(turn), -along }
end

---`place`, from 0 to 1, goes from one edge of the fan to the other.
function ProjectileSplit:directionInFan(p, place, planeNormal)
  local axis = planeNormal:cross(self:axis(p)):cross(planeNormal)
  if axis:length() < 1e-9 then axis = salvo.vec3(1, 0, 0) end
  local angle = self.minSplitAngle + (self:widestAngle() - self.minSplitAngle) * math.abs(2 * place - 1)
  return axis:rotated(planeNormal, place < 0.5 and -angle or angle)
end

---Fragments that are wider than the projectile would start inside the surface that it has just hit.
function ProjectileSplit:origin(p)
  if self.hitAt ~= p.world.time then return p.position end
  local prefab = self.projectilePrefab
  if type(prefab) == "string" then prefab = salvo.find("projectile", prefab) end
  return p.position + self.normal * math.max(0, (prefab and prefab.collisionRadius or 0) - p.collisionRadius)
end

function ProjectileSplit:onExplode(p)
  if p.generation >= self.maxGenerations then return end
  local fewest = self.minCount or self.maxCount or 4
  local count = fewest + math.floor(p:random() * ((self.maxCount or fewest) - fewest + 1))
  local flat, position = PLANE_NORMALS[p.world.plane], self:origin(p)
  for index = 1, count do
    local place = self.spreadEvenly and (index - 0.5) / count or p:random()
    p:launch(self.projectilePrefab, {
      position = position,
      direction = flat and self:directionInFan(p, place, flat) or self:directionInCone(p, place),
      inheritVelocity = p.velocity * self.inheritVelocity,
    })
  end
end

return ProjectileSplit
