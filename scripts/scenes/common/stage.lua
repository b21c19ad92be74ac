---What the scenes need to set themselves up and to move things about.
local salvo = require "salvo"

local stage = {}

local SKIN = 0.005
stage.UP = salvo.vec3(0, 1, 0)
stage.ZERO = salvo.vec3(0, 0, 0)
stage.SOLID = { mask = { "world" } }

---`salvo run` loads only a scene's own file. A host that draws has already chosen what to load.
function stage.loadArsenal()
  if not salvo.host.camera and not salvo.find("projectile", "rocket") then assert(salvo.load "../..") end
end

---@param value number
---@param low number
---@param high number
---@return number
function stage.clamp(value, low, high) return math.max(low, math.min(high, value)) end

---@param vector any
---@return any # Without its height.
function stage.level(vector) return salvo.vec3(vector.x, 0, vector.z) end

---@param yaw number Degrees to the left of -z.
---@param pitch? number Degrees up.
---@return any rotation
function stage.heading(yaw, pitch)
  return salvo.axisAngle(stage.UP, yaw) * salvo.axisAngle({ 1, 0, 0 }, pitch or 0)
end

---@param world any
---@param color integer
---@param grid? number
function stage.addGround(world, color, grid)
  world:addCollider { shape = salvo.plane(stage.UP), data = { view = { color = color, grid = grid or 1 } } }
end

---A box that stands on `base`.
---@param world any
---@param base number[]
---@param size number[]
---@param look { color: integer, glow: number?, grid: number?, material: string? }
---@param yaw? number
function stage.addBlock(world, base, size, look, yaw)
  world:addCollider {
    shape = salvo.box(size),
    position = stage.UP * (size[2] / 2) + base,
    rotation = stage.heading(yaw or 0),
    material = look.material,
    data = { view = look },
  }
end

---Moves a sphere, sliding along what is in its way.
---@param world any
---@param position any
---@param move any
---@param radius number
---@return any position
---@return any? normal Of the last surface that it touched.
function stage.slide(world, position, move, radius)
  local normal = nil
  for _ = 1, 3 do
    local hit = move:lengthSquared() > 1e-12 and world:sweep(position, move, radius, stage.SOLID)
    if not hit then return position + move, normal end
    normal = hit.normal
    position = position + move * hit.fraction + normal * SKIN
    move = (move - normal * math.min(move:dot(normal), 0)) * (1 - hit.fraction)
  end
  return position, normal
end

---Drops from a list, in place, the items that `isKept` turns down.
---@param list any[]
---@param isKept fun(item: any): any
function stage.prune(list, isKept)
  for index = #list, 1, -1 do
    if not isKept(list[index]) then table.remove(list, index) end
  end
end

---Points the camera, for onDraw.
---@param eye any
---@param focus any
---@param fieldOfView number
function stage.look(eye, focus, fieldOfView)
  salvo.host.camera(eye, salvo.lookRotation(focus - eye), fieldOfView)
end

---A ring of far peaks, for onDraw.
---@param color integer
function stage.drawMountains(color)
  for peak = 1, 48 do
    local base = stage.heading(peak * 137.5):forward() * (420 + peak * 53 % 300)
    local height = 18 + peak * 29 % 47
    salvo.host.cone(base, base + stage.UP * height, height * 2.1, color)
  end
end

return stage
