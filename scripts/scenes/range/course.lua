---The range's level: the built-in one, or a mesh that the host names.
local salvo = require "salvo"
local stage = require "scenes.common.stage"

local vec3, host = salvo.vec3, salvo.host
local course = {}

local CONCRETE = { color = 0x7C8290, grid = 1, material = "concrete" }
local DARK = { color = 0x4A5262, material = "concrete" }
local DECK = { color = 0x565E6E, grid = 0.5, material = "steel" }
local WOOD = { color = 0xC79A5E, material = "wood" }
local CRATE = { color = 0x9C7A4E, material = "wood" }
local STEEL = { color = 0x5E7F99, material = "steel" }
local TEAL = { color = 0x2F8C8C, grid = 0.5, material = "steel" }
local RUST = { color = 0xB5523A, grid = 0.5, material = "steel" }

-- Where it stands, its size, what it is made of, and its yaw.
local BLOCKS = {
  { { 0, 0, -52 }, { 50, 5, 1 }, CONCRETE }, { { 0, 0, 12 }, { 50, 3, 1 }, CONCRETE },
  { { -25, 0, -20 }, { 1, 3, 65 }, CONCRETE }, { { 25, 0, -20 }, { 1, 3, 65 }, CONCRETE },
  { { 0, 0, 7 }, { 12, 1.4, 9 }, DECK }, { { 0, 0, 2.2 }, { 12, 1.05, 0.6 }, DECK },
  { { 0, 0, 1.6 }, { 12, 0.7, 0.6 }, DECK }, { { 0, 0, 1 }, { 12, 0.35, 0.6 }, DECK },
  { { -5.5, 0, -2 }, { 4, 0.9, 0.5 }, CONCRETE }, { { 6.5, 0, -3 }, { 4, 0.9, 0.5 }, CONCRETE, -12 },
  { { -15, 0, -17 }, { 2.5, 2.6, 6 }, TEAL, 20 }, { { 16, 0, -24 }, { 6, 2.6, 2.5 }, RUST, 12 },
  { { 16.4, 2.6, -24.2 }, { 6, 2.6, 2.5 }, TEAL, -4 }, { { -13, 0, -38 }, { 6, 2.6, 2.5 }, RUST, -8 },
  { { -8.5, 0, -9 }, { 1.2, 1.2, 1.2 }, CRATE, 15 }, { { -9.9, 0, -8.6 }, { 1.2, 1.2, 1.2 }, CRATE, -10 },
  { { -9.2, 1.2, -8.9 }, { 1, 1, 1 }, CRATE, 40 }, { { 10, 0, -12 }, { 1.4, 1.4, 1.4 }, CRATE, 30 },
  { { 2, 0, -29 }, { 1.4, 1.4, 1.4 }, CRATE, 10 }, { { 0, 0, -44 }, { 14, 2, 4 }, DARK },
  -- A bullet goes through the wooden panels, and not through the steel one.
  { { -4.5, 0, -14 }, { 2.2, 2.2, 0.04 }, WOOD }, { { 6, 0, -18 }, { 2.2, 2.2, 0.04 }, WOOD },
  { { -6, 0, -24 }, { 2.2, 2.2, 0.04 }, STEEL },
}

local RAILS = {
  { from = vec3(-3.5, 0, -5.5), to = vec3(3.5, 0, -5.5), speed = 1.2 },
  { from = vec3(7, 0, -10), to = vec3(-6, 0, -10), speed = 2 },
  { from = vec3(-10, 0, -15.5), to = vec3(1, 0, -15.5), speed = 2.5 },
  { from = vec3(11, 0, -19.5), to = vec3(1, 0, -19.5), speed = 3 },
  { from = vec3(-12, 0, -26), to = vec3(9, 0, -26), speed = 5 },
  { from = vec3(14, 1.3, -34), to = vec3(-7, 0, -34), speed = 4, isRough = true },
  { from = vec3(-6, 2, -44), to = vec3(6, 2, -44), speed = 2 },
}

local TOWER = vec3(-10.5, 0, -21.5)

local function addDunes(world)
  local heights, columns, rows = {}, 49, 15
  for row = 0, rows - 1 do
    for x = -24, 24 do
      local ridge = 1 + 0.5 * math.sin(x * 0.55 + row * 0.3) + 0.2 * math.sin(x * 1.3 - row) + (x / 17) ^ 4
      heights[#heights + 1] = ridge * math.sin(math.pi * row / (rows - 1)) - 0.05
    end
  end
  world:addCollider {
    shape = salvo.heightfield { heights = heights, columns = columns, cellSize = 1 },
    position = { -24, 0, -41.5 }, material = "sand", data = { view = { color = 0xB89A6A } },
  }
end

local function addBoulder(world, position, size)
  local points = {}
  for index = 1, 18 do
    points[index] = stage.heading(index * 137.5, index * 7 - 45):forward() * (size * (0.8 + index % 3 / 10))
  end
  world:addCollider {
    shape = salvo.hull(points), position = position, material = "rock",
    data = { view = { color = 0x8A8580 } },
  }
end

-- Not every host reads glTF. A pillar then stands in for the tower, and this gives the reason.
local function addTower(world)
  local isLoaded, mesh = pcall(function()
    local shape = salvo.loadMesh "../../levels/tower.gltf"
    return shape
  end)
  if isLoaded then
    world:addCollider { shape = mesh, position = TOWER, data = { view = { color = 0xA8865A } } }
    return nil
  end
  stage.addBlock(world, TOWER, { 1, 4.5, 1 }, STEEL)
  return tostring(mesh)
end

local function buildRange(world)
  stage.addGround(world, 0x4A505E)
  for _, block in ipairs(BLOCKS) do
    stage.addBlock(world, table.unpack(block))
  end
  addDunes(world)
  addBoulder(world, { 13, 0.4, -15 }, 1.5)
  addBoulder(world, { -3, 0.3, -21 }, 1)
  return {
    start = vec3(0, 1.4, 4), yaw = 0, rails = RAILS, lowest = -10,
    turret = TOWER + stage.UP * 5, towerError = addTower(world),
  }
end

local function clearance(world, floor, direction, limit)
  local hit = world:sweep(floor + stage.UP, direction * limit, 0.4, stage.SOLID)
  return hit and hit.fraction * limit or limit
end

-- Every level surface with room to stand, down a grid of plumb lines.
local function findFloors(world, low, high)
  local floors, indoors, lines = {}, {}, 32
  for line = 0, lines * lines - 1 do
    local top = low + (high - low) * vec3((line % lines + 0.5) / lines, 1, (line // lines + 0.5) / lines)
    top = top + stage.UP
    for storey = 1, 8 do
      local hit = world:raycast(top, stage.UP * (low.y - 1 - top.y), stage.SOLID)
      if not hit then break end
      if hit.normal.y > 0.8 and clearance(world, hit.point, stage.UP, 0.6) == 0.6 then
        floors[#floors + 1] = hit.point
        if storey % 2 == 0 then indoors[#indoors + 1] = hit.point end
      end
      top = hit.point - stage.UP * 0.05
    end
  end
  -- A roof has the best view, but the level is under it.
  return #indoors > #floors / 5 and indoors or floors
end

local function isSupported(world, point)
  return world:raycast(point + stage.UP, stage.UP * -2, stage.SOLID) ~= nil
end

-- The floors that can be seen from a place, at a good distance for shooting.
local function floorsInSight(world, floors, from)
  local seen = {}
  for index = 1, #floors, 1 + #floors // 300 do
    local way = floors[index] - from
    local isInRange = way:length() > 4 and way:length() < 40 and math.abs(way.y) < 4
    if isInRange and not world:raycast(from + stage.UP * 1.6, way, stage.SOLID) then
      seen[#seen + 1] = floors[index]
    end
  end
  return seen
end

local function byDistanceFrom(point)
  return function(a, b) return a:distance(point) < b:distance(point) end
end

local function railFrom(world, floor, start)
  local side = stage.level(floor - start):cross(stage.UP):normalized()
  local function reach(direction)
    local point = floor + direction * clearance(world, floor, direction, 3)
    return isSupported(world, point) and point or floor
  end
  return { from = reach(side), to = reach(-side), speed = 1.5 }
end

local function buildMesh(world, path)
  local mesh = salvo.loadMesh(path)
  local low, high = mesh.center - mesh.size / 2, mesh.center + mesh.size / 2
  world:addCollider { shape = mesh, data = { view = { color = 0x9A9590, grid = 1 } } }
  local floors = findFloors(world, low, high)
  local start, inSight = floors[1], {}
  for index = 1, #floors, 1 + #floors // 60 do
    local seen = floorsInSight(world, floors, floors[index])
    if #seen > #inSight then start, inSight = floors[index], seen end
  end
  if #inSight == 0 then
    -- The mesh is an object, not a level with floors, so add ground for the player to stand on.
    world:addCollider { shape = salvo.plane(stage.UP), position = low - stage.UP * 0.01 }
    start = vec3((low.x + high.x) / 2, low.y, high.z + 10)
    inSight = { start + { -4, 0, -7 }, start + { 4, 0, -8 } }
  end
  local rails = {}
  table.sort(inSight, byDistanceFrom(start))
  for index = 1, #inSight, 1 + #inSight // 8 do
    rails[#rails + 1] = railFrom(world, inSight[index], start)
  end
  local ahead = rails[(#rails + 1) // 2].from - start
  local yaw = math.deg(math.atan(-ahead.x, -ahead.z))
  return { start = start, yaw = yaw, rails = rails, lowest = low.y - 30, isMesh = true }
end

---@param world any
---@param path? string Of a mesh file.
---@return { start: any, yaw: number, rails: table[], lowest: number, isMesh: boolean?, turret: any }
function course.build(world, path)
  return path and buildMesh(world, path) or buildRange(world)
end

---Draws what is only for show.
---@param layout table
function course.draw(layout)
  if layout.isMesh then return end
  stage.drawMountains(0x384060)
  for _, rail in ipairs(layout.rails) do
    local middle = rail.from:lerp(rail.to, 0.5)
    if not rail.isRough then
      host.box(middle, vec3(rail.from:distance(rail.to) + 1, 0.02, 0.5), 0x30353F)
      host.box(middle, vec3(rail.from:distance(rail.to) + 0.8, 0.03, 0.06), 0x52C8FF, 0.8)
    end
  end
  if layout.towerError then host.text(layout.towerError, 24, 96, 12, 0xF2F5F8, 0.7) end
  host.box(vec3(0, 0, 0), vec3(49, 0.01, 0.2), 0xE0B040)
  host.box(vec3(0, 4.4, -51.5), vec3(48, 0.14, 0.1), 0x52C8FF, 1)
  for z = -46, 4, 12.5 do
    for x = -24, 24, 48 do
      local lamp = vec3(x * 0.96, 6, z)
      host.box(vec3(x, 3, z), vec3(0.25, 6, 0.25), 0x343A46)
      host.box(lamp, vec3(2, 0.12, 0.3), 0xFFE8C0, 1)
      host.glow(lamp, lamp, 1.6, 0xFFC880, 0.3)
    end
  end
end

return course
