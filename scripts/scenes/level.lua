---Keeps 20,000 scripted balls bouncing round a level, and counts what they strike.
---
---    salvo run scripts/scenes/level.lua -- [LEVEL.obj [COUNT]]
local salvo = require "salvo"

local levelPath, countText = ...
local COUNT = math.tointeger(tonumber(countText or "20000"))
if not COUNT or COUNT < 1 then
  error(("COUNT must be a whole number above 0, not '%s'"):format(countText), 0)
end

local SPOTS = 500
local RADIUS = 0.05
local LIFE_TIME = 4

---Tallies each bounce by material, and bursts the ball on its last.
local BounceCounter = salvo.component "BounceCounter" {
  maxBounces = salvo.field { default = 12, min = 1, doc = "The ball bursts on this bounce." },
}

---@param p salvo.Projectile
---@param hit salvo.Hit
function BounceCounter:onCollision(p, hit)
  local tally, material = p.world.data, hit.material or "the level"
  tally[material] = (tally[material] or 0) + 1
  if material == "outside" then
    hit.response = "destroy"
    return
  end
  self.count = (self.count or 0) + 1
  if self.count >= self.maxBounces then hit.response = "explode" end
end

salvo.projectile "levelBall" {
  maxLifeTime = LIFE_TIME,
  collisionRadius = RADIUS,
  collisionBehaviour = "bounce",
  bounciness = 0.8,
  friction = 0,
  components = { salvo.GravityMovement {}, BounceCounter {} },
  view = { color = { 0.7, 0.4, 0.1 }, size = 0.015, slot = false },
}

---@return salvo.Vec3 # Within a cube from -1 to 1.
local function randomVector()
  return salvo.vec3(math.random() * 2 - 1, math.random() * 2 - 1, math.random() * 2 - 1)
end

---Finds places in the open with a floor beneath them, and a ceiling above if the level has enough of those.
---@param world salvo.World
---@param level salvo.Shape
---@return salvo.Vec3[]
local function findSpots(world, level)
  local size, floored, roofed = level.size, {}, {}
  for _ = 1, 100 * SPOTS do
    local share = randomVector() / 2
    local above = level.center + { share.x * size.x, share.y * size.y + 2, share.z * size.z }
    local floor = world:sweep(above, { 0, -size.y - 3, 0 }, 2 * RADIUS)
    if floor and not floor.startedInside and floor.normal.y > 0.7 then
      local spot = above + salvo.vec3(0, -size.y - 3, 0) * floor.fraction * (0.5 + math.random() / 2)
      local list = world:raycast(spot, { 0, size.y, 0 }) and roofed or floored
      list[#list + 1] = spot
      if #roofed == SPOTS then break end
    end
  end
  local spots = #roofed >= SPOTS / 10 and roofed or floored
  if #spots == 0 then error("the level has no floor to launch from; is y its up axis?", 0) end
  return spots
end

---Surrounds the level with planes, to catch the balls that leave by a door or a window.
---@param world salvo.World
---@param level salvo.Shape
local function addOutside(world, level)
  for _, axis in ipairs { salvo.vec3(1, 0, 0), salvo.vec3(0, 1, 0), salvo.vec3(0, 0, 1) } do
    for side = -1, 1, 2 do
      local position = level.center + axis * (side * (level.size:dot(axis) / 2 + 5))
      world:addCollider {
        shape = salvo.plane(axis * -side), position = position, material = "outside", data = { view = false },
      }
    end
  end
end

local Level = salvo.scene "level" {
  doc = "20,000 scripted balls in a hall, and no onDraw.",
  seconds = 10,
  view = { title = "Level", eye = { -19, 5, 6 }, focus = { 0, 3, -2 } },
}

---@param world salvo.World
function Level:setup(world)
  local level = salvo.loadMesh(levelPath or "../levels/hall.obj")
  world:addCollider { shape = level }
  self.spots = findSpots(world, level)
  addOutside(world, level)
  print(("Keeping %d balls in flight in a level of %.0f x %.0f x %.0f m."):format(COUNT, level.size:unpack()))
end

---@param world salvo.World
function Level:onUpdate(world)
  -- One callback has a budget, so a large crowd builds up over a few ticks.
  for _ = 1, math.min(COUNT - world.projectileCount, 5000) do
    world:launch("levelBall", {
      position = self.spots[math.random(#self.spots)],
      direction = randomVector(),
      speed = 10 + 50 * math.random(),
    })
  end
end

---@param world salvo.World
function Level:onFinish(world)
  for material, count in pairs(world.data) do
    if material ~= "outside" then print(("%9d bounces off %s"):format(count, material)) end
  end
  print(("%9d balls left the level and were replaced"):format(world.data.outside or 0))
end
