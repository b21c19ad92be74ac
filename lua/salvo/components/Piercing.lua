local salvo = require "salvo"

local Piercing = salvo.component "Piercing" {
  doc = "Passes through targets and thin walls, losing speed. What it cannot pass gets the usual response. "
    .. "It leaves alone a hit whose response an earlier component has changed.",
  maxPierces = salvo.field {
    type = "integer", default = 1, min = 0, doc = "How many targets it passes through. It hits one more.",
  },
  speedLoss = salvo.field {
    default = 0.2, min = 0, max = 1, doc = "The part of its speed that it loses in each target.",
  },
  maxThickness = salvo.field {
    default = 0, min = 0, max = 1e9, unit = "m",
    doc = "How much wall it passes through in all, along its path. It loses energy in proportion.",
  },
  materialResistance = salvo.field {
    type = "table", default = {},
    doc = "Scales the thickness by material, such as { wood = 0.25, steel = 10 }. Others count as 1.",
  },
  sheetThickness = salvo.field {
    min = 0, max = 1e9, unit = "m", defaultDoc = "it cannot be pierced",
    doc = "The thickness of a surface with no far side: an open mesh, such as terrain, or one of the host's.",
  },
}

-- How many times longer a wall's own motion may make the way through it.
local MAX_STRETCH = 100

function Piercing:warn(prefab)
  if prefab.collisionBehaviour == "nothing" then
    return 'with collisionBehaviour = "nothing" the projectile passes through everything already'
  end
end

function Piercing:validate()
  for material, resistance in pairs(self.materialResistance) do
    local isInRange = type(resistance) == "number" and resistance >= 0 and resistance <= 1e9
    if type(material) ~= "string" or not isInRange then
      return "materialResistance must give each material's name a number from 0 to 1e9", "materialResistance"
    end
  end
end

-- A point on a wall keeps these coordinates as the wall moves. A surface of the host's has no body.
local function inBodyAxes(body, point)
  return body and body.rotation:inverse() * (point - body.position) or point
end

---Whether this is the far face of a mesh wall that it went into, which is a collision of its own.
function Piercing:isLeavingWall(p, hit)
  local wall = self.wall
  if not wall or hit.body ~= wall.body or p.age <= wall.enteredAt then return false end
  local miss = inBodyAxes(hit.body, hit.point):distance(wall.exit)
  return miss <= 1e-3 + 2 * p.collisionRadius + wall.thickness / 10
end

---This and pierceWall give the part of its speed that it keeps, or nil if it does not get through.
function Piercing:pierceTarget()
  local pierced = self.pierced or 0
  if pierced >= self.maxPierces or self.speedLoss == 1 then return nil end
  self.pierced = pierced + 1
  return 1 - self.speedLoss
end

function Piercing:pierceWall(p, hit)
  local resistance = self.materialResistance[hit.material] or 1
  if resistance == 0 then return 1 end
  local left, direction = self.maxThickness - (self.spent or 0), hit.velocity:normalized()
  if left <= 0 or direction:length() == 0 then return nil end
  local thickness = hit.body and hit.body:thickness(hit.point, direction, left / resistance) or 0
  local cost = resistance * (thickness > 0 and thickness or self.sheetThickness or math.huge)
  if cost >= left then return nil end
  self.spent = (self.spent or 0) + cost
  local kept, body = math.sqrt(1 - cost / left), hit.body
  -- It comes out where its path relative to the wall does.
  local relative = body and body.velocity:length() > 0 and hit.velocity * kept - body.velocity
  if body and relative and relative:length() > 0 then
    direction = relative:normalized()
    thickness = body:thickness(hit.point, direction, MAX_STRETCH * thickness)
  end
  local exit = inBodyAxes(body, hit.point + direction * thickness)
  self.wall = { body = body, enteredAt = p.age, thickness = thickness, exit = exit }
  return kept
end

function Piercing:onReflect()
  self.pierced, self.spent = nil, nil
end

function Piercing:onCollision(p, hit)
  if hit.response ~= p.prefab.collisionBehaviour then return end
  local kept
  if hit.target then
    kept = self:pierceTarget()
  else
    kept = self:isLeavingWall(p, hit) and 1 or self:pierceWall(p, hit)
  end
  if not kept then return end
  hit.response = "nothing"
  if kept < 1 then p.velocity = hit.velocity * kept end
end

return Piercing
