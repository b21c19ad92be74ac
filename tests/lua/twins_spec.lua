-- Stock components run in C where no script has changed them. Each must do just what its Lua version does.
local internals = require "internals"
local randomWorld = require "random_world"
local salvo = require "salvo"

local native = internals.require "salvo.core.native"
local SEEDS = os.getenv "SALVO_FULL" and 600 or 25

local function eventsOf(world)
  local lines = {}
  for index, event in ipairs(world:events()) do
    lines[index] = ("%s %a %s %s %s"):format(event.type, event.time, event.key, event.amount, event.impulse)
  end
  return lines
end

-- Plays the same ticks both ways, from the same snapshot.
local function assertSameBothWays(world, ticks, advance)
  local start, states, events = world:snapshot(), {}, {}
  native.skipTwins(true)
  for tick = 1, ticks do
    advance(world)
    states[tick], events[tick] = world:snapshot(), eventsOf(world)
  end
  native.skipTwins(false)
  world:restore(start)
  for tick = 1, ticks do
    advance(world)
    assert.is_nil(states[tick]:diff(world:snapshot()))
    assert.same(events[tick], eventsOf(world))
  end
  assert.same({}, world:errors())
end

-- The names of the stock components whose Lua functions run during the call.
local function componentsRunBy(call)
  local names = {}
  debug.sethook(function()
    local name = debug.getinfo(2, "S").short_src:match "salvo/components/(%w+)"
    if name then names[name] = true end
  end, "c")
  call()
  debug.sethook()
  return names
end

describe("the twins", function()
  after_each(function() native.skipTwins(false) end)

  for seed = 1, SEEDS do
    it(("give the state and the events that Lua gives in random world %d"):format(seed), function()
      assertSameBothWays(randomWorld.new(seed, { rate = 10 }), 15, randomWorld.advance)
    end)
  end

  local everything = {
    salvo.HomingMovement { angularTrackingSpeed = 400 },
    salvo.EnemySeeker { delay = 0.05, maxAngle = 70, loseIfAngleMoreThanMax = true },
    salvo.Piercing { maxPierces = 2 }, salvo.Ricochet { maxAngle = 60 },
    salvo.ImpactDamage { partMultipliers = { head = 3 }, falloffStart = 2, falloffEnd = 9,
      fullDamageSpeed = 20 },
    salvo.TimedFuse { delay = 0.9, armOnCollision = true }, salvo.ProximityFuse { trackingRadius = 0.01 },
  }
  salvo.projectile "everything" { components = everything }

  local function newRange()
    local world = salvo.newWorld()
    world:addCollider { shape = salvo.plane { 0, 1, 0 }, position = { 0, -1, 0 } }
    for i = 1, 8 do
      world:addTarget {
        shape = salvo.compound { { shape = salvo.sphere(0.6), name = i % 2 == 0 and "head" or nil } },
        position = { i % 3, 0, -2 * i }, velocity = { 0, 0, 1 }, health = 60, team = i % 3,
      }
    end
    return world
  end

  local function fire(world, prefab)
    local direction = { world:random(-1, 1), world:random(-1, 0.2), -1 }
    local shot = world:launch(prefab or "everything", { direction = direction, team = 0 })
    world:step(0.05)
    return shot
  end

  it("agree with Lua on a shot that has them all", function() assertSameBothWays(newRange(), 50, fire) end)

  it("run no Lua for it", function()
    local world = newRange()
    local function play() for _ = 1, 50 do fire(world) end end
    fire(world)
    assert.same({}, componentsRunBy(play))
    native.skipTwins(true)
    world = newRange()
    assert.same({
      EnemySeeker = true, Piercing = true, Ricochet = true, ImpactDamage = true, TimedFuse = true,
      ProximityFuse = true,
    }, componentsRunBy(play))
  end)

  describe("give way", function()
    local world, target
    before_each(function()
      world = salvo.newWorld()
      target = world:addTarget { shape = salvo.sphere(1), position = { 0, 0, -3 }, health = 100 }
    end)

    local function damageOf(prefab, tamper)
      local before, shot = target.health, world:launch(prefab)
      if tamper then tamper(shot:getComponent "ImpactDamage") end
      world:step(1)
      return before - target.health
    end

    it("to a method that a script overrides", function()
      local Half = salvo.component "Half" { extends = salvo.ImpactDamage, share = function() return 0.5 end }
      assert.equal(5, damageOf(salvo.projectile "half" { components = { Half {} } }))
    end)

    it("to what a script writes to one shot", function()
      salvo.projectile "plain" { components = { salvo.ImpactDamage {} } }
      assert.equal(7, damageOf("plain", function(self) self.damage = 7 end))
      assert.equal(20, damageOf("plain", function(self) self.share = function() return 2 end end))
      assert.equal(10, damageOf "plain")
    end)

    it("to a reload, in flight", function()
      local source = [[local salvo = require "salvo"
        local Mine = salvo.component "Mine" { extends = salvo.ImpactDamage, damage = 4, %s }
        salvo.projectile "mine" { components = { Mine {} } }]]
      assert(salvo.loadString(source:format "", "mine.lua"))
      assert.equal(4, damageOf "mine")
      assert.equal(12, damageOf("mine", function()
        assert(salvo.loadString(source:format "share = function() return 3 end", "mine.lua"))
      end))
    end)
  end)
end)
