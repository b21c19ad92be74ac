-- Stock components run in C where no script has changed them. Each must do just what its Lua version does.
local assertSameBothWays = require "both_ways"
local internals = require "internals"
local randomWorld = require "random_world"
local salvo = require "salvo"

local native = internals.require "salvo.core.native"
local SEEDS = os.getenv "SALVO_FULL" and 600 or 25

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

  it("agree with Lua on a shot that has them all", function()
    assertSameBothWays(newRange(), 50, function(world) fire(world) end)
  end)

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

  describe("count for a shot that has no handle", function()
    salvo.projectile "counted" {
      startSpeed = 10, maxLifeTime = 2,
      components = { salvo.Ricochet { maxAngle = 50 }, salvo.Piercing { maxPierces = 2, speedLoss = 0 } },
    }
    salvo.weapon "counter" { projectileOverride = "counted", fireRate = 0.2, continuousFire = true }

    -- The second shot of a weapon is the first that no script has met. It passes through two targets,
    -- glances off the floor at z = -4, and ends on a third target.
    local function newShot()
      local world = salvo.newWorld()
      world:addCollider { shape = salvo.plane { 0, 1, 0 } }
      for _, z in ipairs { 1, 2, 8 } do
        world:addTarget { shape = salvo.box { 1, 9, 0.1 }, position = { 0, 0, -z } }
      end
      local gun = world:addWeapon "counter"
      gun:equip()
      gun:setEye({ 0, 3, 0 }, { 0, -3, -4 })
      gun:startFiring()
      for _ = 1, 5 do world:step(1) end
      return world
    end

    local function countsOf(shot)
      return { shot:getComponent "Piercing".pierced, shot:getComponent "Ricochet".bounces }
    end

    it("until a script meets it", function()
      local world = newShot()
      world:step(0.6)
      assert.same({ 2, 1 }, countsOf(world:projectiles()[1]))
    end)

    it("until its end", function()
      local world = newShot()
      world:step(0.9)
      world:step(1)
      local events = world:events()
      assert.equal("exploded", events[#events].reason)
      assert.same({ 2, 1 }, countsOf(events[#events].projectile))
    end)

    it("through a restore", function()
      local world = newShot()
      world:step(0.01)
      local early = world:snapshot()
      world:step(0.15)
      world:restore(early)
      world:step(0.15)
      local later = world:snapshot()
      world:step(1)
      world:restore(later)
      assert.same({ 1 }, countsOf(world:projectiles()[1]))
    end)
  end)

  for _, skips in ipairs { false, true } do
    it(("deal all the damage at fullDamageSpeed, %s"):format(skips and "in Lua" or "in C"), function()
      native.skipTwins(skips)
      local impact = salvo.ImpactDamage { damage = 100, fullDamageSpeed = 5000 }
      local rail = salvo.projectile("fullSpeed" .. tostring(skips)) { components = { impact } }
      local world = salvo.newWorld()
      local target = world:addTarget { shape = salvo.sphere(5), position = { 0, 0, -9 }, health = 1e4 }
      local function damageAt(speed)
        local before = target.health
        world:launch(rail, { direction = { world:random(-1, 1), world:random(-1, 1), -4 }, speed = speed })
        world:step(0.1)
        return before - target.health
      end
      for _ = 1, 40 do assert.equal(100, damageAt(5000)) end
      assert.near(99.999, damageAt(4999.95), 1e-4)
    end)
  end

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
