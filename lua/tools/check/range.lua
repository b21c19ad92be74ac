---A test range that puts a projectile, a weapon or a target through what it will meet in a game.
local salvo = require "salvo"
local host = require "tools.host"

local range = {}

local RATE, SECONDS = host.option "--rate", host.option "--seconds"
-- Enough for any split, and few enough that a runaway one is soon over.
local MAX_PROJECTILES = 2000
-- Hidden state shows in the shortest replay. Two ticks also try a replay that goes on.
local SYNC_TICKS = host.option "--sync-test" and 2 or 0
local MUZZLE = salvo.vec3(0, 1.5, 0)

local function newRange(report)
  local world = salvo.newWorld {
    maxProjectiles = MAX_PROJECTILES,
    events = {},
    onError = function(err) report(err.message) end,
  }
  world:syncTest(SYNC_TICKS)
  world:addCollider { shape = salvo.plane { 0, 1, 0 }, material = "ground" }
  world:addCollider { shape = salvo.box { 0.2, 20, 20 }, position = { -5, 10, 0 }, material = "wood" }
  return world
end

local function addShooter(world)
  return world:addTarget { shape = salvo.sphere(0.4), position = MUZZLE, team = "shooter", health = 1e9 }
end

local function addEnemy(world, distance, health, velocity)
  local shape = salvo.compound {
    { shape = salvo.capsule({ 0, -1, 0 }, { 0, 0.1, 0 }, 0.45), name = "body" },
    { shape = salvo.sphere(0.2), position = { 0, 0.7, 0 }, name = "head" },
  }
  return world:addTarget {
    shape = shape, position = MUZZLE + { distance, 0, 0 }, velocity = velocity, team = "enemy",
    health = health,
  }
end

local function pass(world, seconds, afterStep)
  for _ = 1, math.ceil(seconds * RATE) do
    world:step(1 / RATE)
    if afterStep and afterStep() then return end
  end
end

local function settle(world)
  pass(world, SECONDS, function() return world.projectileCount == 0 end)
  world:syncTest(0)
end

-- Each gives the launch options, and may give what happens after one step.
local SHOTS = {
  function() return { direction = { 1, 1, 0 } } end,
  function() return { direction = { 0, 1, 0 } } end,
  function() return { direction = { -1, 0, 0 } } end,
  function(world) return { direction = { 1, -0.15, 0 }, owner = addShooter(world) } end,
  function() return { direction = { 1, 0.2, 0 }, aim = salvo.vec3(20, 0, 5) } end,
  function(world)
    addEnemy(world, 6, 1e9)
    return { direction = { 1, 0, 0 }, owner = addShooter(world), aim = addEnemy(world, 3, 1) }
  end,
  function(world)
    addEnemy(world, 30, 100, { 0, 0, 3 })
    return { direction = { 1, 0.1, 0 }, owner = addShooter(world) }
  end,
  function(world)
    local owner, aim = addShooter(world), addEnemy(world, 40, 100, { 0, 0, -3 })
    return { direction = { 1, 0.1, 0 }, owner = owner, aim = aim }, function()
      aim:remove()
      owner:remove()
    end
  end,
  function() return { direction = { 1, 1, 0 } }, function(p) p:explode() end end,
  function() return { direction = { 1, 1, 0 } }, function(p) p:destroy() end end,
}

local function shoot(prefab, shot, report)
  local world = newRange(report)
  local options, interfere = shot(world)
  options.position = MUZZLE
  local p = world:launch(prefab, options)
  world:step(1 / RATE)
  if interfere and p then interfere(p) end
  settle(world)
end

local function attempt(report, action, ...)
  local ok, message = pcall(action, ...)
  if not ok then report(tostring(message)) end
end

---@param prefab any
---@param report fun(message: string)
function range.fly(prefab, report)
  for _, shot in ipairs(SHOTS) do attempt(report, shoot, prefab, shot, report) end
end

local ANIMATION_ENDS = {
  equipping = "onEquipFinished", reloading = "onReloadFinished", unequipping = "onUnequipFinished",
}

local function useWeapon(definition, mode, distance, report)
  local world = newRange(report)
  if distance then addEnemy(world, distance, 200) end
  local weapon = world:addWeapon(definition, { owner = distance and addShooter(world) })
  local function wait(seconds)
    pass(world, seconds, function()
      -- The range plays the game's part: it moves a blade, and ends every animation.
      local turn = world.time * 10
      weapon:setBlade(MUZZLE, MUZZLE + { 1.5 * math.cos(turn), 0, 1.5 * math.sin(turn) })
      if ANIMATION_ENDS[weapon.state] then weapon[ANIMATION_ENDS[weapon.state]](weapon) end
    end)
  end
  weapon:setEye(MUZZLE, { 1, 0, 0 })
  weapon:equip()
  wait(2)
  for _, held in ipairs { 0, 0.1, 5, 0.1 } do
    weapon:startFiring(mode)
    wait(held)
    weapon:stopFiring(mode)
    wait(0.5)
  end
  weapon:reload()
  wait(4)
  weapon:unequip()
  wait(2)
  settle(world)
end

---@param definition any A weapon.
---@param report fun(message: string)
function range.fire(definition, report)
  attempt(report, function()
    for mode = 1, math.max(1, #(definition.fireModes or {})) do
      attempt(report, useWeapon, definition, mode, 1.2, report)
      attempt(report, useWeapon, definition, mode, 15, report)
      attempt(report, useWeapon, definition, mode, nil, report)
    end
  end)
end

-- Each is what happens to a target after its first second.
local FATES = {
  function() end,
  function(target) target:damage(0.5) end,
  function(target, world)
    local options = { impulse = { 5, 0, 0 }, part = "head", kind = "impact", source = addShooter(world) }
    for _ = 1, 10 do
      target:damage(math.min((target.health or 100) / 4, 1e30), options)
      pass(world, 0.1)
    end
  end,
  function(target, world) target:damage(1e30, { kind = "explosion", source = addShooter(world) }) end,
  function(target)
    if target.alive then target.health = 0 end
  end,
  function(target) target:remove() end,
}

local function meetFate(definition, fate, report)
  local world = newRange(report)
  local target = world:addTarget(definition, { position = MUZZLE + { 10, 0, 0 } })
  pass(world, 1)
  fate(target, world)
  pass(world, SECONDS, function() return not target.alive and world.projectileCount == 0 end)
  world:syncTest(0)
end

---@param definition any A target.
---@param report fun(message: string)
function range.attack(definition, report)
  for _, fate in ipairs(FATES) do attempt(report, meetFate, definition, fate, report) end
end

local function suffer(status, stacks, health, report)
  local world = newRange(report)
  local target = addEnemy(world, 10, health)
  for _ = 1, stacks do target:apply(status, { source = stacks > 1 and addShooter(world) or nil }) end
  pass(world, SECONDS, function() return not target.alive or target:stacks(status) == 0 end)
  if target.alive then target:clearStatus(status) end
  settle(world)
end

---@param status any
---@param report fun(message: string)
function range.afflict(status, report)
  attempt(report, suffer, status, 1, 1e9, report)
  attempt(report, suffer, status, 3, 1e-3, report)
end

return range
