-- Corners of the rules: awkward resting places, ties, and definitions that are nearly wrong.
local salvo = require "salvo"
local range = require "range"
local scripts = require "scripts"
local always, near = range.atEveryRate(it), range.assertNear

local function assertComesToRest(r, p)
  r:run(12)
  r.log = {}
  r:run(1)
  assert.same({}, r.log)
  assert.equal("flying", p.state)
  near({ 0, 0, 0 }, p.velocity)
end

describe("a bouncing projectile comes to rest", function()
  always("with a shape whose nose is longer than its tail", function(r)
    r:floor()
    local shape = salvo.compound {
      { shape = salvo.sphere(0.1), position = { 0, 0, 0.2 } }, { shape = salvo.box { 0.4, 0.05, 0.05 } },
    }
    local prefab = range.falling { collisionBehaviour = "bounce", shape = shape }
    assertComesToRest(r, r:fire(prefab, { 0, 2.5, 0 }, { 2, -2, 0 }))
  end)

  always("at the bottom of a funnel 10 km out", function(r)
    local corners = { { 0, 0, 0 }, { -2, 4, -2 }, { 2, 4, -2 }, { 2, 4, 2 }, { -2, 4, 2 } }
    local funnel = salvo.mesh(corners, { 1, 2, 3, 1, 3, 4, 1, 4, 5, 1, 5, 2 })
    r.world:addCollider { shape = funnel, position = { 1e4, 0, 1e4 } }
    local prefab = range.falling { collisionBehaviour = "bounce" }
    local p = r:fire(prefab, { 9999.8, 2.5, 10000.07 }, { 1.87, -2, 6.74 })
    assertComesToRest(r, p)
    near({ 1e4, 0, 1e4 }, p.position, 0.05)
  end)
end)

describe("missiles that lose one target", function()
  always("hear of it in launch order", function(r)
    local target = r.world:addTarget { position = { 50, 0, 0 } }
    local prefab = range.prefab { components = { salvo.HomingMovement { whenTargetLost = "explode" } } }
    local missiles, order = {}, {}
    for i = 1, 3 do missiles[i] = r:fire(prefab, { 0, i, 0 }, { 20, 0, 0 }, { userId = i }) end
    for _, i in ipairs { 2, 1, 3 } do missiles[i]:setAim(target) end
    target:remove()
    r:run(0.1)
    for i, event in ipairs(r:events "explode") do order[i] = event.projectile.userId end
    assert.same({ 1, 2, 3 }, order)
  end)
end)

describe("definitions", function()
  it("split in a ring when given only a wide minSplitAngle", function()
    local r = range.new(60)
    local split = salvo.ProjectileSplit { projectilePrefab = range.prefab {}, minSplitAngle = 60 }
    r:fire(range.prefab { components = { split } }, { 0, 0, 0 }, { 1, 0, 0 }):explode()
    assert.equal(4, r.world.projectileCount)
    for _, p in ipairs(r.world:projectiles()) do assert.near(0.5, p.forward.x, 1e-5) end
  end)

  it('take "vec3" as a type', function()
    local Pushed = salvo.component "Pushed" { push = salvo.field { type = "vec3", default = { 1, 2 } } }
    assert.equal(salvo.vec3(1, 2, 0), Pushed.push)
  end)

  it("refuse stock components that contradict each other at once, outside a load", function()
    scripts.assertRaises("same activationDelay", function()
      salvo.projectile "torn" { components = { salvo.GravityMovement {}, salvo.HomingMovement {} } }
    end)
    scripts.assertRaises("is above maxCount", function()
      local split = salvo.ProjectileSplit { projectilePrefab = "later", minCount = 3, maxCount = 2 }
      salvo.projectile "torn" { components = { split } }
    end)
    assert.is_nil(salvo.find("projectile", "torn"))
  end)

  it("fail a run only for a mistake that its script has not caught", function()
    local folder = require("shell").newFolder()
    finally(function() folder:remove() end)
    local broken = scripts.header .. 'salvo.projectile "a" { components = { "Missing" } } '
    folder:write("unused.lua", broken)
    folder:write("caught.lua", broken .. 'assert(not pcall(function() salvo.newWorld {}:launch "a" end))')
    assert.equal(1, folder:salvo("run unused.lua").status)
    assert.equal(0, folder:salvo("run caught.lua").status)
  end)
end)

describe("a ball with hardly any bounce", function()
  local mine = range.falling {
    collisionBehaviour = "bounce", bounciness = 0.1, friction = 0,
    onCollision = function(_, _, hit)
      if hit.target then hit.response = "explode" end
    end,
  }

  always("hears of a target that it rolls into", function(r)
    r:floor()
    r.world:addTarget { shape = salvo.box { 2, 2, 2 }, position = { 3, 0, 0 } }
    r:fire(mine, { 0, 0.1, 0 }, { 0.5, 0, 0 })
    r:run(5)
    r:assertTimes("explode", { 4 })
  end)

  always("hears of a target that walks into it", function(r)
    r:floor()
    r.world:addTarget { shape = salvo.box { 2, 2, 2 }, position = { 3, 0, 0 }, velocity = { -0.5, 0, 0 } }
    r:fire(mine, { 0, 0.1, 0 }, { 0, 0, 0 })
    r:run(5)
    r:assertTimes("explode", { 4 })
  end)
end)

describe("an attached projectile", function()
  always('falls if its own hit kills the body, though its response is "stop"', function(r)
    r.world:addTarget { shape = salvo.sphere(1), position = { 5, 0, 0 }, health = 1 }
    local p = r:fire(range.prefab {
      collisionBehaviour = "stop",
      components = { salvo.ImpactDamage {} },
      onCollision = function(_, p, hit) p:attach(hit.target) end,
    }, { 0, 0, 0 }, { 10, 0, 0 })
    r:run(1)
    near({ 4, -5 * 0.6 ^ 2, 0 }, p.position)
  end)

  it("is found as a target as soon as its carrier teleports", function()
    local r = range.new(60)
    local carrier = r.world:addTarget {}
    local p = r:fire(range.prefab { targetable = { radius = 0.3 } }, { 1, 0, 0 }, { 0, 0, 0 })
    p:attach(carrier)
    carrier.position = { 0, 9, 0 }
    assert.equal(p, r.world:findTargets({ 1, 9, 0 }, 0.1, { mask = { "projectiles" } })[1])
  end)
end)

describe("a proximity fuse", function()
  always("spares a target that has changed sides earlier in the step", function(r)
    local target = r.world:addTarget { position = { 10, 1, 0 }, team = "red" }
    local shell = range.prefab { components = { salvo.ProximityFuse {} } }
    r:fire(shell, { 0, 0, 0 }, { 10, 0, 0 }, { team = "blue" })
    r.world:after(0.95, { defect = function() target.team = "blue" end }, "defect")
    r:run(2)
    r:assertTimes("explode", {})
  end)
end)

describe("a chain of events that is cut", function()
  it("leaves none of its projectiles behind", function()
    local r = range.new(60, { maxEventChain = 100 })
    r.expectsErrors = true
    local hydra = range.prefab {
      components = { salvo.TimedFuse { delay = 0 } },
      onExplode = function(_, p)
        for _ = 1, 2 do p:launch(p.prefab) end
      end,
    }
    r:fire(hydra, { 0, 0, 0 }, { 1, 0, 0 })
    r:run(0.1)
    assert.equal(1, #r.errors)
    assert.is_true(r.world.projectileCount <= 1, "only the one that is blamed may be left")
  end)
end)

describe("a needle that turns with its velocity", function()
  always("never bounces out of a closed mesh", function(r)
    local room = salvo.mesh({
      { -2, -2, -2 }, { 2, -2, -2 }, { 2, -2, 2 }, { -2, -2, 2 }, { -2, 2, -2 }, { 2, 2, -2 }, { 2, 2, 2 },
      { -2, 2, 2 },
    }, {
      1, 2, 3, 1, 3, 4, 5, 6, 7, 5, 7, 8, 1, 2, 6, 1, 6, 5, 2, 3, 7, 2, 7, 6, 3, 4, 8, 3, 8, 7, 4, 1, 5,
      4, 5, 8,
    })
    local world = r.world
    world:addCollider { shape = room, rotation = salvo.axisAngle({ 1, 2, 3 }, 25) }
    local shape = salvo.capsule({ 0, 0, -0.4 }, { 0, 0, 0.4 }, 0.02)
    local needle = range.falling { shape = shape, collisionBehaviour = "bounce", bounciness = 0.9 }
    for _ = 1, 100 do
      r:fire(needle, { 0, 0, 0 }, { world:random(-99, 99), world:random(-99, 99), world:random(-99, 99) })
    end
    for _ = 1, 8 * r.rate do world:step(1 / r.rate) end
    assert.equal(100, #world:findProjectiles({ 0, 0, 0 }, 2 * math.sqrt(3)))
  end)
end)
