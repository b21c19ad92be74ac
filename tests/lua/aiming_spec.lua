local salvo = require "salvo"
local firingRange = require "firing_range"

local atEachRate, near = firingRange.it, firingRange.near

describe("intercept", function()
  atEachRate("leads a crossing target to the true meeting", function(range)
    local aim = salvo.intercept { speed = 50, position = { 40, 0, 0 }, velocity = { 0, 0, 30 } }
    near({ 40, 0, 30 }, aim.point)
    range:ball({ 40, 0, 0 }, 0.002, { velocity = { 0, 0, 30 } })
    range:fire({ startSpeed = 50 }, { direction = aim.direction })
    range:run(1.5)
    near(1, range:only("collision").time, 1e-4)
  end)
end)

describe("predict", function()
  local lob = firingRange.prefab {
    startSpeed = 10 * math.sqrt(2), collisionBehaviour = "bounce", friction = 0, maxLifeTime = 2.5,
    salvo.GravityMovement {},
  }

  it("gives the points of each tick, and ends at the first impact", function()
    local range = firingRange.new(60)
    local floor = range:floor()
    range:run(1)
    local path = range.world:predict(lob, { position = { 0, 1e-4, 0 }, direction = { 1, 1, 0 }, dt = 0.25 })
    near(2, path.time, 1e-4)
    near({ 10, 5, 0 }, path.points[5])
    near({ 20, 0, 0 }, path.points[#path.points])
    near({ 20, 0, 0 }, path.hit.point)
    assert.equal(floor, path.hit.collider)
  end)

  it("flies on with throughHits, and stops at maxTime", function()
    local range = firingRange.new(60)
    range:floor()
    local path = range.world:predict(lob, { direction = { 1, 1, 0 }, throughHits = true })
    near({ 25, 1.25, 0 }, path.points[#path.points])
    path = range.world:predict(lob, { direction = { 1, 1, 0 }, maxTime = 1 })
    assert.is_nil(path.hit)
    near({ 10, 5, 0 }, path.points[#path.points])
  end)

  it("suppresses damage, launches and events, and copies data", function()
    local range = firingRange.new(60)
    local target, data, predicting = range:ball({ 6, 0, 0 }, 1, { health = 5 }), { count = 0 }, nil
    local hash = range.world:hash()
    local bomb = firingRange.prefab {
      salvo.ImpactDamage {}, salvo.ProjectileSplit { projectilePrefab = lob },
      onExplode = function(_, p)
        predicting, p.data.count = p.predicting, p.data.count + 1
        p.world:emit("boom", {})
      end,
    }
    range.world:predict(bomb, { direction = { 1, 0, 0 }, data = data, throughHits = true })
    assert.equal(hash, range.world:hash())
    range:step()
    assert.same({ true, 0, 5, 0 }, { predicting, data.count, target.health, #range.log })
  end)
end)

describe("solveAim", function()
  local shell = firingRange.prefab { startSpeed = 20, salvo.GravityMovement {} }

  it("finds the low shot and the lob", function()
    -- A range of v² sin(2 angle) / g = 20 m needs 15 or 75 degrees.
    for arc, degrees in pairs { low = 15, high = 75 } do
      local aim = firingRange.new(60).world:solveAim(shell, { target = { 20, 0, 0 }, arc = arc })
      near(salvo.vec3(1, 0, 0):rotated({ 0, 0, 1 }, degrees), aim.direction, 1e-4)
      near(1 / math.cos(math.rad(degrees)), aim.time)
      assert.is_true(aim.missDistance < 1e-3)
    end
  end)

  it("says when the target is out of reach", function()
    local world = firingRange.new(60).world
    for _, arc in ipairs { "low", "high" } do
      assert.is_table(world:solveAim(shell, { target = { 39.9, 0, 0 }, arc = arc }))
      assert.same({ nil, "the target is out of reach" },
        { world:solveAim(shell, { target = { 40.1, 0, 0 }, arc = arc }) })
    end
  end)

  it("does not offer the low shot when the lob would outlive the projectile", function()
    local brief = firingRange.prefab { maxLifeTime = 3, salvo.GravityMovement {} }
    assert.is_nil((firingRange.new(60).world:solveAim(brief, { target = { 20, 0, 0 }, arc = "high" })))
  end)

  it("finds every shot that can be made through drag and wind, in seeded cases", function()
    math.randomseed(5)
    local world = firingRange.new(60, { wind = { 4, 0, -6 } }).world
    local prefabs = {
      firingRange.prefab { maxLifeTime = 60, salvo.GravityMovement { drag = 0.4 } },
      firingRange.prefab { maxLifeTime = 60, salvo.BallisticMovement { ballisticCoefficient = 0.05 } },
      firingRange.prefab { salvo.ThrustMovement {}, salvo.GravityMovement { activationDelay = 1 } },
    }
    for case = 1, firingRange.isFull and 3000 or 90 do
      local prefab, speed = prefabs[case % 3 + 1], 20 + 200 * math.random()
      local direction = salvo.vec3(1, 0, 0):rotated({ 0, 0, 1 }, 100 * math.random() - 20)
      local path = world:predict(prefab, {
        speed = speed, direction = direction:rotated({ 0, 1, 0 }, case), maxTime = 0.1 + 7 * math.random(),
      })
      local reached = path.points[#path.points]
      local aim = assert(world:solveAim(prefab, { speed = speed, target = reached }), "case " .. case)
      local check = world:predict(prefab, { speed = speed, direction = aim.direction, maxTime = aim.time })
      near(reached, check.points[#check.points], 0.015)
    end
  end)

  it("agrees with intercept on a drag-free shell, in seeded cases", function()
    math.randomseed(3)
    local world = firingRange.new(60).world
    local lasting = firingRange.prefab { maxLifeTime = false, salvo.GravityMovement {} }
    local function within(size)
      return (salvo.vec3(math.random(), math.random(), math.random()) * 2 - { 1, 1, 1 }) * size
    end
    for case = 1, firingRange.isFull and 10000 or 200 do
      local speed, arc = 10 + 90 * math.random(), case % 2 == 0 and "high" or "low"
      local place = within(speed * speed / 10 * math.random()) * { 1, 0.4, 1 }
      local velocity, inherited = within(speed / 10) * { 1, 0, 1 }, within(speed / 20)
      local exact = salvo.intercept {
        speed = speed, position = place, velocity = velocity, inheritVelocity = inherited,
        gravity = 10, arc = arc,
      }
      local flown = world:solveAim(lasting,
        { speed = speed, target = place, velocity = velocity, inheritVelocity = inherited, arc = arc })
      assert.equal(exact ~= nil, flown ~= nil, "case " .. case)
      assert.is_true(not exact or math.abs(exact.time - flown.time) < 0.01, "case " .. case)
    end
  end)

  atEachRate("hits a moving half-metre target at 800 m, through drag and a crosswind", function(range)
    local round = firingRange.prefab {
      startSpeed = 850, salvo.BallisticMovement { dragModel = "G7", ballisticCoefficient = 0.25 },
    }
    local target = range:ball({ 800, 10, 0 }, 0.25, { velocity = { -2, 0, 5 } })
    range:run(0.5)
    local aim = range.world:solveAim(round, { position = { 0, 2, 0 }, target = target })
    near(target.center + target.velocity * aim.time, aim.point)
    range:launch(round, { position = { 0, 2, 0 }, direction = aim.direction })
    range:run(2)
    near(0.5 + aim.time, range:only("collision").time)
    near(0.25, range:only("explode").position:distance(aim.point), 0.005)
  end, { wind = { 0, 0, -8 } })

  it("allows for steering that is written in Lua, and ignores what is in the way", function()
    local range = firingRange.new(60)
    local Hook = salvo.component "Hook" {}
    function Hook:calculateVelocity(p, dt) return p.velocity:rotated({ 0, 1, 0 }, 20 * dt) end
    local curveBall, wall = firingRange.prefab { Hook {} }, range:wall(5, 6)
    local target = range:ball({ 40, 3, 0 }, 0.01)
    local aim = range.world:solveAim(curveBall, { target = target })
    wall:remove()
    range:launch(curveBall, { direction = aim.direction })
    range:run(3)
    range:only "collision"
    assert.is_true(aim.direction:angleTo { 1, 0, 0 } > 15)
  end)

  it("leads a lob with heavy drag", function()
    local range = firingRange.new(60)
    local shuttlecock = firingRange.prefab { startSpeed = 60, salvo.GravityMovement { drag = 1 } }
    for _, arc in ipairs { "low", "high" } do
      local target = range:ball({ 40, 0, 0 }, 0.01, { velocity = { 0, 0, 1 } })
      local aim = range.world:solveAim(shuttlecock, { target = target, arc = arc })
      assert.equal(arc == "high", aim.direction.y > 0.5)
      local p = range:launch(shuttlecock, { direction = aim.direction })
      range:run(aim.time + 0.1)
      assert.is_false(p.alive)
      target:remove()
    end
    assert.equal(2, #range:events "collision")
  end)

  it("aims a shot whose proximity fuse would go off short of the target", function()
    local range = firingRange.new(60)
    local target = range:target { 20, 0, 0 }
    local flak = firingRange.prefab {
      salvo.GravityMovement {}, salvo.ProximityFuse { explodeImmediately = true },
    }
    near(15, range.world:solveAim(flak, { target = target }).direction:angleTo { 1, 0, 0 }, 0.01)
  end)
end)
