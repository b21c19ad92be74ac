local salvo = require "salvo"
local scripts = require "scripts"
local puppets = require "puppets"

describe("a query at a past time", function()
  local world, runner

  -- Where a ray down the x axis meets a surface.
  local function frontAt(time, y)
    local hit, clamped = world:raycast({ -100, y or 0, 0 }, { 200, 0, 0 }, { at = time })
    return hit and hit.point.x, clamped
  end

  local function play(ticks, each)
    for _ = 1, ticks do
      if each then each() end
      world:step(0.1)
    end
  end

  before_each(function()
    world = salvo.newWorld { history = 1 }
    runner = world:addTarget { shape = salvo.sphere(1), health = 10, survivesDeath = true }
  end)

  for name, move in pairs {
    moveTo = function() runner:moveTo { 10 * (world.time + 0.1), 0, 0 } end,
    velocity = function() runner.velocity = { 10, 0, 0 } end,
  } do
    it("is exact between ticks, and not a tick off, for a body that moves by " .. name, function()
      play(20, move)
      for _, time in ipairs { 1, 1.1, 1.15, 1.5, 1.999, world.time } do
        local front, clamped = frontAt(time)
        assert.near(10 * time - 1, front, 1e-4)
        assert.is_false(clamped)
        local place = salvo.vec3(10 * time, 0, 0)
        assert.near(time, world:sweep(place + { 0, 3, 0 }, { 0, -2, 0 }, 0.01, { at = time }).time, 1e-9)
        assert.same({ runner }, (world:findTargets(place, 0.01, { at = time })))
        assert.equal(0, #world:findTargets(place + { 0.02, 0, 0 }, 0.01, { at = time }))
        local cut = world:sweepBlade({ place + { 0, 5, -1 }, place + { 0, 5, 1 } },
          { place + { 0, -5, -1 }, place + { 0, -5, 1 } }, { at = time })
        assert.near(0.4, cut[1].fraction, 1e-3)
      end
    end)
  end

  it("never blends across a teleport", function()
    play(15)
    play(3, function() runner.position = runner.position + { 10, 0, 0 } end)
    play(3)
    local places = { [1.2] = 0, [1.499] = 0, [1.5] = 10, [1.55] = 10, [1.65] = 20, [1.7] = 30, [2] = 30 }
    for time, x in pairs(places) do
      assert.near(x - 1, frontAt(time), 1e-4)
    end
  end)

  it("knows whether a body was there, was enabled, and what shape it had", function()
    play(12)
    local wall = world:addCollider { shape = salvo.sphere(1), position = { 0, 5, 0 } }
    play(2)
    wall.shape = salvo.sphere(2)
    play(2)
    wall.enabled = false
    play(1)
    wall.enabled = true
    scripts.later(world, 0.15, function() wall:remove() end)
    play(3)
    for time, x in pairs { [1.19] = false, [1.2] = -1, [1.39] = -1, [1.4] = -2, [1.65] = false, [1.84] = -2,
      [1.86] = false } do
      local front = frontAt(time, 5)
      if x then assert.near(x, front, 1e-4) else assert.is_nil(front) end
    end
    assert.is_false(world:raycast({ 0, 9, 0 }, { 0, -5, 0 }, { at = 1.3 }).collider.alive)
  end)

  it("loses a moving body at the moment of its removal", function()
    runner.velocity = { 10, 0, 0 }
    scripts.later(world, 0.25, function() runner:remove() end)
    play(5)
    assert.near(1.4, frontAt(0.24), 1e-4)
    assert.is_nil(frontAt(0.26))
  end)

  it("finds a target that has died since, but nothing of the life before a respawn", function()
    play(2)
    runner.health = 0
    play(2)
    assert.same({ 1, 0 }, { #world:findTargets({ 0, 0, 0 }, 1, { at = 0.1 }),
      #world:findTargets({ 0, 0, 0 }, 1, { at = 0.3 }) })
    runner:revive()
    play(2)
    assert.is_nil(frontAt(0.1))
    assert.near(-1, frontAt(0.5), 1e-4)
  end)

  it("sees each of a crowd's poses as brute force does", function()
    local crowd, seen = {}, {}
    runner:remove()
    for i = 1, 12 do crowd[i] = puppets.add(world, i, 60) end
    for tick = 0, 5 do
      for _, puppet in ipairs(crowd) do puppet:flail() end
      local point, share = crowd[1].vector(1):normalized() * 3, crowd[1].number(0, 1)
      local gap = math.huge
      for _, puppet in ipairs(crowd) do gap = math.min(gap, puppet:gap(point, share)) end
      seen[(tick + share) / 10] = { point = point, gap = gap }
      world:step(0.1)
    end
    for _, inWorld in ipairs { world, salvo.loadWorld(world:save()) } do
      for time, was in pairs(seen) do
        assert.equal(0, #inWorld:findTargets(was.point, was.gap - 1e-4, { at = time, measureTo = "surface" }))
        assert.is_true(#inWorld:findTargets(was.point, was.gap + 1e-4,
          { at = time, measureTo = "surface" }) > 0)
        assert.is_nil((inWorld:sweep(was.point, { 0, 0, 1e-6 }, was.gap - 2e-3, { at = time })))
        assert.is_true(inWorld:sweep(was.point, { 0, 0, 1e-6 }, was.gap + 2e-3, { at = time }).startedInside)
      end
    end
  end)

  it("is clamped to the history, and says so", function()
    runner.velocity = { 10, 0, 0 }
    play(20)
    local front, clamped = frontAt(0.2)
    assert.near(9, front, 1e-4)
    assert.is_true(clamped and select(2, frontAt(0.2, 50)))
    assert.is_true(select(2, world:findTargets({ 0, 0, 0 }, 1, { at = 0 })))
    world = salvo.newWorld()
    play(1)
    assert.is_true(select(2, frontAt(0.05)))
  end)

  it("refuses NaN and the future", function()
    scripts.assertRaises("at", function() frontAt(0 / 0) end)
    scripts.assertRaises("future", function() frontAt(0.01) end)
    scripts.assertRaises("future", function() world:findTargets({ 0, 0, 0 }, 1, { at = math.huge }) end)
    scripts.assertRaises("history", function() salvo.newWorld { history = 61 } end)
  end)

  it("changes nothing, and follows a restore", function()
    runner.velocity = { 10, 0, 0 }
    play(5)
    local before = world:snapshot()
    frontAt(0.25)
    assert.is_nil(before:diff(world:snapshot()))
    play(20)
    world:restore(before)
    runner.velocity = { -10, 0, 0 }
    play(2)
    assert.near(1.5, frontAt(0.25), 1e-4)
    assert.near(3, frontAt(0.6), 1e-4)
  end)

  it("keeps nothing for bodies that stand still", function()
    local function growth(count)
      world = salvo.newWorld { history = 1 }
      for i = 1, count do world:addCollider { shape = salvo.sphere(1), position = { i, 0, 0 } } end
      play(12)
      local bare = salvo.newWorld()
      for i = 1, count do bare:addCollider { shape = salvo.sphere(1), position = { i, 0, 0 } } end
      for _ = 1, 12 do bare:step(0.1) end
      return #world:save() - #bare:save()
    end
    assert.equal(growth(1), growth(100))
  end)
end)
