-- All hits along a ray, overlaps and anchors, as scripts use them.
local salvo = require "salvo"

local function near(expected, actual) assert.near(expected, actual, 1e-4) end

local function twoBalls()
  return salvo.compound {
    { shape = salvo.sphere(1), name = "near" },
    { shape = salvo.sphere(1), position = { 4, 0, 0 }, name = "far" },
  }
end

local function partsOf(hits)
  local names = {}
  for i, hit in ipairs(hits) do names[i] = ("%d %s"):format(hit.userId, hit.part) end
  return names
end

describe("a query for many hits", function()
  local world, figure, fence
  before_each(function()
    world = salvo.newWorld()
    fence = world:addCollider { shape = twoBalls(), position = { 20, 0, 0 }, userId = 2 }
    figure = world:addTarget { shape = twoBalls(), position = { 10, 0, 0 }, userId = 1, health = 100 }
  end)

  it("meets a target once and a collider at each entry", function()
    local hits = world:raycastAll({ 0, 0, 0 }, { 100, 0, 0 })
    assert.same({ "1 near", "2 near", "2 far" }, partsOf(hits))
    for i, x in ipairs { 9, 19, 23 } do near(x, hits[i].point.x) end
    assert.equal(figure, hits[1].target)
    assert.same({ "1 near" }, partsOf(world:raycastAll({ 0, 0, 0 }, { 100, 0, 0 }, { ignore = fence })))
    assert.same({}, world:raycastAll({ 0, 1.2, 0 }, { 100, 0, 0 }))
  end)

  it("sweeps a sphere", function()
    local hits = world:sweepAll({ 0, 1.2, 0 }, { 100, 0, 0 }, 0.3, { mask = { "world" } })
    assert.same({ "2 near", "2 far" }, partsOf(hits))
    near(24 - math.sqrt(1.3 ^ 2 - 1.2 ^ 2), hits[2].fraction * 100)
  end)

  it("starts inside, and need not move", function()
    local hits = world:raycastAll({ 20, 0, 0 }, { 10, 0, 0 })
    assert.same({ true, false }, { hits[1].startedInside, hits[2].startedInside })
    assert.same({ "2 near" }, partsOf(world:raycastAll({ 20, 0, 0 }, { 0, 0, 0 })))
  end)

  it("names the deepest part of each body that a volume overlaps", function()
    assert.same({ "2 near", "1 far" }, partsOf(world:overlap({ 17, 0, 0 }, 6.5)))
    assert.same({ "1 far" }, partsOf(world:overlap({ 14, 0, 0 }, 0)))
    local beam = salvo.box { 0.1, 0.1, 5 }
    assert.same({}, world:overlap({ 17, 0, 0 }, beam))
    local across = { rotation = { 0, math.sqrt(0.5), 0, math.sqrt(0.5) }, ignore = fence }
    assert.same({ "1 far" }, partsOf(world:overlap({ 17, 0, 0 }, beam, across)))
  end)

  it("sees each part where its pose puts it, and no disabled body", function()
    local raised = { { position = { 0, 5, 0 } }, { position = { 7, 5, 0 } } }
    figure:pose(raised)
    fence:pose(raised)
    world:step(0.1)
    assert.same({}, world:raycastAll({ 0, 0, 0 }, { 100, 0, 0 }))
    local hits = world:raycastAll({ 0, 5, 0 }, { 100, 0, 0 })
    assert.same({ "1 near", "2 near", "2 far" }, partsOf(hits))
    near(26, hits[3].point.x)
    assert.same({}, world:overlap({ 14, 0, 0 }, 1))
    assert.same({ "1 far" }, partsOf(world:overlap({ 17, 5, 0 }, 1)))
    figure.enabled = false
    assert.same({}, world:overlap({ 17, 5, 0 }, 1))
    assert.same({ "2 near", "2 far" }, partsOf(world:raycastAll({ 0, 5, 0 }, { 100, 0, 0 })))
  end)

  it("finds the ground from below it", function()
    local ground = world:addCollider { shape = salvo.plane { 0, 1, 0 }, position = { 0, -5, 0 } }
    assert.equal(ground, world:overlap({ 0, -500, 0 }, 1)[1].collider)
    assert.same({}, world:overlap({ 0, -3.9, 0 }, 1))
  end)

  it("names what is wrong", function()
    assert.error_matches(function() world:overlap({ 0, 0, 0 }, "big") end, "a radius or a shape")
    assert.error_matches(function() world:overlap({ 0, 0, 0 }, -1) end, "radius")
    assert.error_matches(function() world:overlap({ 0, 0, 0 }, salvo.plane { 0, 1, 0 }) end, "no plane")
    assert.error_matches(function() world:raycastAll({ 0, 0, 0 }, { 1, 0, 0 }, { msk = {} }) end, "mask")
  end)

  it("sees bodies at a callback's own instant, in a prediction and through rollbacks", function()
    salvo.projectile "hitQueriesRail" {
      startSpeed = 0,
      maxLifeTime = 0.25,
      onDestroy = function(_, p)
        local hit = p.world:raycastAll(p.position, { 100, 0, 0 })[1]
        p.world:overlap(hit.point, 0.1)[1].target:damage(hit.point.x)
      end,
    }
    figure.velocity = { 4, 0, 0 }
    world:syncTest(8)
    world:predict "hitQueriesRail"
    assert.equal(100, figure.health)
    world:launch "hitQueriesRail"
    for _ = 1, 14 do world:step(1 / 7) end
    near(90, figure.health)
    assert.same({}, world:errors())
  end)
end)

describe("a query for many hits at a past time", function()
  it("gives what it gave at that time, while bodies move, pose, come and go", function()
    local world, bodies, answers, total = salvo.newWorld { seed = 5, history = 10 }, {}, {}, 0
    local function point()
      return salvo.vec3(world:random(-20, 20), world:random(-1, 1), world:random(-1, 1))
    end
    local function ask(options)
      local hits, lines = world:raycastAll({ -30, 0, 0 }, { 60, 0, 0 }, options), {}
      local overlaps = world:overlap({ 0, 0, 0 }, 8, options)
      for i, hit in ipairs(table.move(overlaps, 1, #overlaps, #hits + 1, hits)) do
        lines[i] = ("%d %s %.4f"):format(hit.userId, hit.part, hit.point.x)
      end
      return lines
    end
    for tick = 1, 80 do
      local add = tick % 2 == 0 and world.addTarget or world.addCollider
      if tick < 20 or tick % 5 == 0 then
        bodies[#bodies + 1] = add(world, { shape = twoBalls(), position = point(), userId = tick })
      end
      local index = math.floor(world:random() * #bodies) + 1
      if tick % 7 == 0 then
        table.remove(bodies, index):remove()
      elseif tick % 3 == 0 then
        bodies[index]:pose { { position = point() / 5 }, { position = point() / 5 } }
      elseif tick % 3 == 1 then
        bodies[index]:moveTo(point())
      else
        bodies[index].position = point()
      end
      answers[tick] = { time = world.time, lines = ask() }
      world:step(0.1)
    end
    for _, answer in ipairs(answers) do
      assert.same(answer.lines, ask { at = answer.time })
      total = total + #answer.lines
    end
    assert.is_true(total > 800)
  end)

  it("says if the history was too short", function()
    local world = salvo.newWorld { history = 0.2 }
    for _ = 1, 10 do world:step(0.1) end
    assert.is_true((select(2, world:overlap({ 0, 0, 0 }, 1, { at = 0 }))))
    assert.is_false((select(2, world:raycastAll({ 0, 0, 0 }, { 1, 0, 0 }, { at = 0.9 }))))
  end)
end)

describe("an anchor", function()
  it("turns what it carries, and is hit by nothing", function()
    salvo.projectile "hitQueriesDart" { startSpeed = 1 }
    local world = salvo.newWorld()
    world:syncTest(8)
    local door = world:addAnchor { position = { 5, 0, 0 } }
    local dart = world:launch("hitQueriesDart", { position = { 7, 0, 0 } })
    dart:attach(door)
    door:moveTo({ 5, 1, 0 }, { 0, math.sqrt(0.5), 0, math.sqrt(0.5) })
    for _ = 1, 12 do world:step(0.1) end
    near(0, dart.position:distance { 5, 1, -2 })
    assert.is_nil(world:sweep({ 0, 1, 0 }, { 10, 0, 0 }, 1))
    assert.same({}, world:overlap(door.position, 1))
    assert.error_matches(function() world:addAnchor { shape = salvo.sphere(1) } end, "has no shape")
  end)
end)
