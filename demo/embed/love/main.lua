---A 2D game in LÖVE: a turret shoots at the mouse, or by itself, while missiles hunt drones.
---After `make`, run `love demo/embed/love`. With `--frames N --screenshot FILE` it plays that long and ends.
local love = rawget(_G, "love")

local root = love.filesystem.getSource() .. "/../../../"
package.path = root .. "bindings/?.lua;" .. package.path
local library = os.getenv "SALVO_LIBRARY" or root .. "build/libsalvo.so"
local salvo = require("salvo_ffi").open(library, root .. "src/salvo.h")

local TICK, PIXELS_A_METRE = 1 / 60, 14
local engine = salvo.newEngine()
local world = engine:newWorld { plane = "xy", seed = 1 }
local drones, blasts, options = {}, {}, {}
local gun, droneShape
local ticks, kills, owed = 0, 0, 0

local function addDrone()
  local side = ticks % 2 * 2 - 1
  local id = world:addTarget {
    shape = droneShape,
    position = { 30 * side, 14 + ticks % 17, 0 },
    velocity = { -5 * side, 0, 0 },
    health = 50,
  }
  drones[tostring(id)] = id
end

function love.load(arguments)
  for i = 1, #arguments, 2 do options[arguments[i]] = arguments[i + 1] end
  engine:load(root .. "demo/embed/arsenal.lua")
  droneShape = engine:shape("sphere", 1)
  world:addCollider { shape = engine:shape("plane", { 0, 1, 0 }) }
  gun = world:call(0, "addWeapon", "carbine")
  world:call(gun, "equip")
  world:call(gun, "startFiring")
end

local function aim()
  if not love.mouse.isDown(1) then return { math.sin(ticks / 40), 1, 0 } end
  local x, y = love.mouse.getPosition()
  return { x - love.graphics.getWidth() / 2, math.max(1, love.graphics.getHeight() - y), 0 }
end

local function tick()
  ticks = ticks + 1
  if ticks % 25 == 1 then addDrone() end
  if ticks % 40 == 0 then world:launch("missile", { position = { 0, 1, 0 }, direction = { 0, 1, 0 } }) end
  world:call(gun, "setEye", { 0, 1, 0 }, aim())
  world:step(TICK)
  for kind, event in world:events() do
    if kind == "death" then kills, drones[tostring(event.body)] = kills + 1, nil end
    if kind == "effect" then blasts[#blasts + 1] = { event.position.x, event.position.y, born = ticks } end
  end
  if blasts[1] and ticks - blasts[1].born > 30 then table.remove(blasts, 1) end
end

function love.update(dt)
  owed = options["--frames"] and TICK or math.min(owed + dt, 0.25)
  while owed >= TICK do
    owed = owed - TICK
    tick()
  end
  if ticks ~= tonumber(options["--frames"]) then return end
  love.graphics.captureScreenshot(function(image)
    local file = options["--screenshot"] and assert(io.open(options["--screenshot"], "wb"))
    if file then assert(file:write(image:encode("png"):getString()) and file:close()) end
    print(("%d drones down in %d ticks."):format(kills, ticks))
    love.event.quit()
  end)
end

function love.draw()
  local graphics = love.graphics
  graphics.clear(0.07, 0.09, 0.15)
  graphics.setColor(1, 1, 1)
  graphics.print(("Drones down: %d   Clip: %d"):format(kills, world:get(gun, "currentAmmoInClip")), 10, 10)
  graphics.translate(graphics.getWidth() / 2, graphics.getHeight())
  graphics.scale(PIXELS_A_METRE, -PIXELS_A_METRE)
  graphics.setLineWidth(0.25)
  graphics.circle("fill", 0, 0, 1.5, 24)

  graphics.setColor(0.4, 0.8, 0.6)
  for key, id in pairs(drones) do
    local position = world:get(id, "position")
    graphics.circle("fill", position[1], position[2], 1, 24)
    if math.abs(position[1]) > 31 then drones[key] = world:call(id, "remove") end
  end
  for _, blast in ipairs(blasts) do
    graphics.setColor(1, 0.5, 0.2, 1 - (ticks - blast.born) / 30)
    graphics.circle("line", blast[1], blast[2], 1 + (ticks - blast.born) / 15, 32)
  end
  graphics.setColor(1, 0.9, 0.4)
  local flying, count = world:projectiles()
  for i = 0, 3 * count - 1, 3 do
    local from, to = flying.previous_positions + i, flying.positions + i
    graphics.line(from[0], from[1], to[0], to[1])
    graphics.circle("fill", to[0], to[1], 0.25, 8)
  end
end

function love.quit()
  engine:destroy()
end
