-- The worlds of random_world.lua are rolled back, saved, loaded, looked at and reloaded at random ticks,
-- and must stay equal to a run that was left alone. SALVO_SEEDS=first-last runs other seeds, or one again.
local freshEngine = require "fresh_engine"
local randomWorld = require "random_world"
local salvo = require "salvo"
local shell = require "shell"

local SEEDS = os.getenv "SALVO_SEEDS" or os.getenv "SALVO_FULL" and "1-400" or "1-6"
local FIRST, LAST = SEEDS:match "^(%d+)-(%d+)$"
FIRST, LAST = assert(tonumber(FIRST), "SALVO_SEEDS must be like 1-100"), tonumber(LAST)
local RATES, SECONDS, SEEDS_A_PROCESS = { 10, 30, 60 }, 2, 12

local function raise(err) error(err.message, 0) end

local reloads = 0

local function reload(seed, isRich)
  reloads = reloads + 1
  local source = ("salvoSpecDefine(%d, { isRich = %s }, true) -- %d"):format(seed, isRich, reloads)
  assert(salvo.loadString(source, ("%s%d.lua"):format(isRich and "rich" or "plain", seed)))
end

local function reloadOther()
  reloads = reloads + 1
  local source = 'require("salvo").projectile "unused" { startSpeed = %d }'
  assert(salvo.loadString(source:format(reloads), "other.lua"))
end

local function newWorld(seed, isRich)
  return randomWorld.new(seed, { rate = RATES[seed % #RATES + 1], isRich = isRich, onError = raise })
end

-- Gives a snapshot of each tick, from 0.
local function undisturbed(seed, isRich)
  reload(seed, isRich)
  local world = newWorld(seed, isRich)
  local history = { [0] = world:snapshot() }
  for tick = 1, SECONDS * world.data.rate do
    randomWorld.advance(world)
    history[tick] = world:snapshot()
  end
  return history
end

local function anyOf(list) return list[math.random(#list)] end
local function anyPoint()
  return salvo.vec3(math.random(-3, 3), math.random(-3, 3), math.random(-3, 3) + 0.5)
end

local function lookAtRiches(world, body)
  local at = math.max(0, world.time - math.random() / 2)
  world:raycastAll(anyPoint(), anyPoint() * 9, { at = at })
  world:overlap(anyPoint(), 2, { at = at })
  world:findTargets(anyPoint(), 9, { at = at })
  if body.alive then assert(body:hitboxes() and body:stacks(world.data.names.status)) end
  for _, zone in ipairs(world:zones()) do assert(zone.data and zone:targets() and zone:projectiles()) end
end

local function look(world)
  local data, weapon = world.data, anyOf(world.data.shooters)
  local prefab = anyOf(data.names.projectiles)
  world:predict(prefab, {
    position = anyPoint(), direction = anyPoint(), owner = weapon.owner, aim = data.outsider,
    throughHits = true,
  })
  world:solveAim(prefab, { position = anyPoint(), target = data.outsider, maxTime = 0.5 })
  world:raycast(anyPoint(), anyPoint() * 9)
  world:sweep(anyPoint(), anyPoint() * 9, 0.3, { mask = { "targets", "projectiles" } })
  world:findTargets(anyPoint(), 9, { enemiesOf = weapon })
  world:events()
  if data.isRich then lookAtRiches(world, weapon.owner) end
  assert(weapon.aimPoint)
  for _, p in ipairs(world:findProjectiles(anyPoint(), 6)) do
    assert(p.data and p.position and p.rotation and p:getComponent "ReportPasses")
  end
end

local function disturb(world, history)
  local kept, deeds = {}, {}
  local function did(deed)
    table.insert(deeds, deed .. " at " .. world.data.tick)
    local difference = history[world.data.tick]:diff(world:snapshot())
    if difference then error(difference .. "\nafter: " .. table.concat(deeds, ", "), 0) end
    if deed == "step" then table.remove(deeds) end
  end
  local rollbacks = 12
  while world.data.tick < #history do
    local roll = math.random()
    if roll < 0.15 then
      local place = math.random(math.min(#kept + 1, 4))
      kept[place] = world:snapshot(kept[place])
      did "snapshot"
    elseif roll < 0.25 and #kept > 0 and rollbacks > 0 then
      world:restore(anyOf(kept))
      rollbacks = rollbacks - 1
      did "restore"
    elseif roll < 0.27 then
      world, kept = salvo.loadWorld(world:save(), { onError = raise }), {}
      did "load"
    elseif roll < 0.35 then
      look(world)
      did "look"
    elseif roll < 0.38 then
      reloadOther()
      did "reload"
    elseif roll < 0.385 then
      collectgarbage()
    else
      randomWorld.advance(world)
      did "step"
    end
  end
end

-- It defines the seeds in the opposite order, so that nothing has the number that it had here.
local GO_ON = [[
  local randomWorld = require "random_world"
  for seed = %d, %d, -1 do randomWorld.define(seed, { isRich = %s }) end
  for _, save in ipairs(saves) do
    local world = salvo.loadWorld(save)
    local first, last = world:snapshot():hash(), %d * world.data.rate
    for _ = 1, (last - world.data.tick) // 2 do randomWorld.advance(world) end
    local halfway = world:save()
    while world.data.tick < last do randomWorld.advance(world) end
    print(first .. " " .. world:snapshot():hash() .. " " .. toHex(halfway))
  end
]]

local function describeWorlds(isRich, lastSeed)
  lazy_setup(function() rawset(_G, "salvoSpecDefine", randomWorld.define) end)
  lazy_teardown(function() rawset(_G, "salvoSpecDefine", nil) end)

  for seed = FIRST, lastSeed do
    it(("of seed %d is the same after rollbacks, loads, looks and reloads"):format(seed), function()
      math.randomseed(seed)
      local history = undisturbed(seed, isRich)
      disturb(newWorld(seed, isRich), history)

      -- Reloading its own definitions steers each flight afresh, so both runs have that reload.
      local world, tick = history[0].world, math.random(#history - 1)
      local before = history[tick]
      world:restore(before)
      reload(seed, isRich)
      world:step(0)
      while world.data.tick < #history do
        randomWorld.advance(world)
        history[world.data.tick] = world:snapshot()
      end
      world:restore(before)
      world:step(0) -- It hears of the reload now, before its next inputs.
      randomWorld.advance(world)
      disturb(world, history)
    end)
  end

  for first = FIRST, lastSeed, SEEDS_A_PROCESS do
    local last = math.min(first + SEEDS_A_PROCESS - 1, lastSeed)
    it(("of seeds %d to %d goes on in a fresh engine, and comes back from it"):format(first, last), function()
      local saves, cases = {}, {}
      for seed = first, last do
        math.randomseed(seed)
        local history = undisturbed(seed, isRich)
        local world, tick = history[0].world, math.random(#history - 1)
        world:restore(history[tick])
        table.insert(saves, world:save())
        table.insert(cases,
          { name = "seed " .. seed, start = history[tick]:hash(), final = history[#history] })
      end
      local modules = {}
      for _, name in ipairs { "dice.lua", "random_riches.lua", "random_world.lua" } do
        modules[name] = shell.read("tests/lua/" .. name)
      end
      local lines = freshEngine.run(saves, GO_ON:format(last, first, isRich, SECONDS), modules)
      assert.equal(#cases, #lines)
      for index, case in ipairs(cases) do
        local start, final, halfway = lines[index]:match "^(%S+) (%S+) (%x+)$"
        local world = salvo.loadWorld(freshEngine.fromHex(halfway), { onError = raise })
        while world.data.tick < SECONDS * world.data.rate do randomWorld.advance(world) end
        assert.is_nil(case.final:diff(world:snapshot()), case.name)
        assert.same({ case.start, case.final:hash() }, { tonumber(start), tonumber(final) }, case.name)
      end
    end)
  end
end

describe("a plain random world", function() describeWorlds(false, LAST) end)
-- It costs several times as much.
local LAST_RICH = os.getenv "SALVO_SEEDS" and LAST or LAST // 2
describe("a rich random world", function() describeWorlds(true, LAST_RICH) end)
