---Walks, looks and works the inventory, for a person or by itself.
local salvo = require "salvo"
local controls = require "scenes.common.controls"
local sampler = require "scenes.range.sampler"
local stage = require "scenes.common.stage"

local host = salvo.host
local player = {}

local EYE_HEIGHT, WAIST_HEIGHT, RADIUS = 1.65, 0.9, 0.35
local WALK_SPEED, JUMP_SPEED, STEP_HEIGHT = 6, 5, 0.3
local MASS, GROUND_GRIP, AIR_GRIP = 75, 12, 1.5
local DEGREES_PER_PIXEL = 0.11
local SECONDS_PER_WEAPON, RESUPPLY = 4, 1000
local FIRE_KEYS = { "Left Mouse", "Right Mouse", "Middle Mouse" }

salvo.target "rangePlayer" {
  doc = "Cannot die, but is thrown by blasts, so a rocket at the feet is a jump.",
  onDamage = function(_, target, info)
    local me = target.data.me
    if me then me.velocity = me.velocity + (info.impulse or stage.ZERO) / MASS end
  end,
}

local function weaponNames()
  local weapons, names = {}, {}
  for _, weapon in ipairs(salvo.definitions "weapon") do
    local view = weapon.view or {}
    local slot = type(view.slot) == "number" and view.slot or 1000
    if view.slot ~= false then weapons[#weapons + 1] = { name = weapon.name, slot = slot } end
  end
  table.sort(weapons, function(a, b) return a.slot < b.slot end)
  for index, weapon in ipairs(weapons) do
    names[index] = weapon.name
  end
  return names
end

---Hands out every weapon that is defined. After a reload it does so again, if the list has changed.
---@param me table
---@param world any
function player.arm(me, world)
  local names = weaponNames()
  if me.names and table.concat(names, " ") == table.concat(me.names, " ") then
    return sampler.choose(me.inventory.currentWeapon, 0)
  end
  local held = me.inventory and me.names[me.inventory.currentWeaponIndex]
  if me.inventory then me.inventory:remove() end
  me.names, me.triggers = names, {}
  me.inventory = world:addInventory(names, { owner = me.body })
  for index, name in ipairs(names) do
    if name == held then me.inventory:select(index) end
  end
end

---@param world any
---@param layout table
---@return table me
function player.new(world, layout)
  local me = { feet = layout.start, before = layout.start, velocity = stage.ZERO, walked = 0 }
  me.yaw, me.pitch = layout.yaw, 0
  me.body = world:addTarget("rangePlayer", {
    position = me.feet, center = { 0, 1.3, 0 }, team = "player", layer = "player",
    data = { view = false, me = me },
  })
  player.arm(me, world)
  return me
end

---@param me table
---@param blend? number
---@return any
function player.eye(me, blend) return me.before:lerp(me.feet, blend or 1) + stage.UP * EYE_HEIGHT end

-- The yaw and the pitch, with what the mouse has moved since the last step.
local function turnedByMouse(me)
  local travel = host.mouseTravel()
  local turn = (travel - (me.mouseTravel or travel)) * DEGREES_PER_PIXEL
  return me.yaw - turn.x, stage.clamp(me.pitch - turn.y, -89, 89)
end

local function obeyKeys(me)
  me.yaw, me.pitch = turnedByMouse(me)
  local right, forward = controls.movement()
  local wish = stage.heading(me.yaw) * salvo.vec3(right, 0, -forward)
  local inventory = me.inventory
  for slot = 1, math.min(#me.names, 10) do
    if host.wasPressed(tostring(slot % 10)) then inventory:select(slot) end
  end
  if host.wasPressed "E" or host.wasPressed "Wheel Down" then inventory:next() end
  if host.wasPressed "Q" or host.wasPressed "Wheel Up" then inventory:previous() end
  if host.wasPressed "F" then
    local wasInHand = not inventory:select(#me.names)
    sampler.choose(inventory.currentWeapon, not wasInHand and 0 or host.isDown "Left Shift" and -1 or 1)
  end
  if host.wasPressed "R" then inventory:reload() end
  for mode, key in ipairs(FIRE_KEYS) do
    controls.setTrigger(me, inventory, host.isDown(key) and mode <= inventory.currentWeapon.modeCount, mode)
  end
  return wish
end

local function turnTowards(me, way, dt)
  local yaw = math.deg(math.atan(-way.x, -way.z))
  local pitch = math.deg(math.atan(way.y, stage.level(way):length()))
  local haste = math.min(1, 9 * dt)
  me.yaw = me.yaw + ((yaw - me.yaw + 180) % 360 - 180) * haste
  me.pitch = me.pitch + (pitch - me.pitch) * haste
end

local function playAlone(me, range, world, dt)
  local inventory, time = me.inventory, world.time
  local home = range.layout.start + stage.heading(range.layout.yaw):right() * (1.5 * math.sin(time * 0.6))
  local target, lead = range.tracked, range.lead
  local slot = math.floor(time / SECONDS_PER_WEAPON) % #me.names + 1
  if slot ~= inventory.currentWeaponIndex then inventory:select(slot) end
  if time % 1.2 < dt then sampler.choose(inventory.currentWeapon, 1) end

  local settings, isReady = inventory.currentWeapon.settings, false
  if target then
    local way = target.center + (lead or stage.ZERO) - player.eye(me)
    turnTowards(me, way, dt)
    isReady = way:angleTo(stage.heading(me.yaw, me.pitch):forward()) < 6
    if settings.fireType == "melee" then home = target.position - stage.level(way):normalized() * 1.2 end
  end
  -- A weapon with components may well be charged by holding the trigger.
  local period = (settings.continuousFire or #settings.components > 0) and 1.3 or 0.3
  controls.setTrigger(me, inventory, isReady and time % period < period - 0.15)
  local way = stage.level(home - me.feet)
  return way / math.max(way:length(), 2)
end

local function walk(me, world, wish, dt)
  local rise = me.velocity.y - world.gravity * dt
  if me.isStanding and controls.hasPlayer() and host.isDown "Space" then
    rise = math.max(rise, 0) + JUMP_SPEED
  end
  local grip = me.isStanding and GROUND_GRIP or AIR_GRIP
  local pace = stage.level(me.velocity):lerp(wish * WALK_SPEED, math.min(1, grip * dt))
  local waist = stage.slide(world, me.feet + stage.UP * WAIST_HEIGHT, (pace + stage.UP * rise) * dt, RADIUS)
  local reach = WAIST_HEIGHT + (me.isStanding and STEP_HEIGHT or 0)
  local ground = rise <= 0 and world:raycast(waist, stage.UP * -reach, stage.SOLID)
  me.isStanding = ground and true or false
  me.before, me.feet = me.feet, ground and ground.point or waist - stage.UP * WAIST_HEIGHT
  me.velocity = pace + stage.UP * (ground and 0 or rise)
  me.walked = me.walked + pace:length() * dt
end

---@param range table The scene's `self`.
---@param world any
---@param dt number
function player.update(range, world, dt)
  local me = range.me
  me.lastYaw, me.lastPitch = me.yaw, me.pitch
  walk(me, world, controls.hasPlayer() and obeyKeys(me) or playAlone(me, range, world, dt), dt)
  me.mouseTravel = host.mouseTravel and host.mouseTravel()
  if me.feet.y < range.layout.lowest then me.feet, me.velocity = range.layout.start, stage.ZERO end
  me.body:moveTo(me.feet)
  me.inventory:setEye(player.eye(me), stage.heading(me.yaw, me.pitch):forward())
  local weapon = me.inventory.currentWeapon
  -- Ammunition is free here.
  for mode = 1, weapon.modeCount do
    if select(2, weapon:getAmmo(mode)) == 0 then weapon:addAmmo(RESUPPLY, mode) end
  end
end

---It follows the mouse between steps, so that looking stays smooth in a pause or in slow motion. It changes
---nothing, since pictures fall at other moments in a replay.
---@param me table
---@param blend number
---@return any rotation
function player.gaze(me, blend)
  if controls.hasPlayer() or not me.lastYaw then return stage.heading(turnedByMouse(me)) end
  local lag = 1 - blend
  return stage.heading(me.yaw + (me.lastYaw - me.yaw) * lag, me.pitch + (me.lastPitch - me.pitch) * lag)
end

return player
