local salvo = require "salvo"
local range = require "range"
local near = range.assertNear

local FULL = os.getenv "SALVO_FULL"
local SIDE, CELL = 17, 0.7
local MIDDLE = (SIDE - 1) / 2

-- A rough bowl, whose heights are exact as floats.
local function bowl(seed)
  math.randomseed(seed)
  local heights = {}
  for row = 0, SIDE - 1 do
    for column = 0, SIDE - 1 do
      heights[#heights + 1] = ((row - MIDDLE) ^ 2 + (column - MIDDLE) ^ 2 + math.random(0, 8)) / 16
    end
  end
  return heights, salvo.heightfield { heights = heights, columns = SIDE, cellSize = CELL }
end

-- Nil beyond the rim.
local function groundAt(heights, x, z)
  local column, row = x // CELL, z // CELL
  if math.min(column, row) < 0 or math.max(column, row) > SIDE - 2 then return nil end
  local u, v, first = x / CELL - column, z / CELL - row, row * SIDE + column + 1
  local across, down = heights[first + 1], heights[first + SIDE]
  if u + v <= 1 then return heights[first] * (1 - u - v) + across * u + down * v end
  return heights[first + SIDE + 1] * (u + v - 1) + across * (1 - v) + down * (1 - u)
end

-- On a corner, on an edge along x or z, or on a diagonal.
local function pointOnAnEdge(heights)
  local column, row, share = math.random(3, SIDE - 5), math.random(3, SIDE - 5), math.random()
  local offset = ({ { 0, 0 }, { share, 0 }, { 0, share }, { share, 1 - share } })[math.random(4)]
  local x, z = (column + offset[1]) * CELL, (row + offset[2]) * CELL
  return salvo.vec3(x, groundAt(heights, x, z), z)
end

local grounds = {
  still = { position = { 0, 0, 0 } },
  ["10 km out"] = { position = { 1e4, -300, 1e4 } },
  moving = { position = { 0, 0, 0 }, velocity = { 3, 1.5, -2 } },
}

local function addGround(r, shape, ground)
  return r.world:addCollider { shape = shape, position = ground.position, velocity = ground.velocity }
end

local pebble = salvo.hull { { 0, 0, 0.1 }, { 0.08, 0, -0.05 }, { -0.08, 0.02, -0.05 }, { 0, 0.07, -0.03 },
  { 0, -0.06, 0 } }

describe("no shot leaks through a heightfield", function()
  local shots = {}
  for i, radius in ipairs { 0, 1e-5, 0.05 } do shots[i] = range.falling { collisionRadius = radius } end
  local balls = { range.falling { collisionBehaviour = "bounce", shape = pebble } }
  for _, radius in ipairs { 0, 0.1 } do
    for _, bounciness in ipairs { 0, 0.6 } do
      balls[#balls + 1] = range.falling {
        collisionBehaviour = "bounce", collisionRadius = radius, bounciness = bounciness, friction = 0.05,
      }
    end
  end

  for name, ground in pairs(grounds) do
    local drift = salvo.vec3(ground.velocity or { 0, 0, 0 })
    for _, rate in ipairs { 7, 60, 240 } do
      it(("when aimed at its edges, %s at %d Hz"):format(name, rate), function()
        local r, count = range.new(rate), FULL and 30000 or 300
        local heights, shape = bowl(rate)
        addGround(r, shape, ground)
        -- Each gets there just as a tick ends.
        local time = (rate // 7) / rate
        for i = 1, count do
          local back = salvo.vec3(math.random(-2, 2), math.random(8, 60), math.random(-2, 2))
          local velocity = -back / time + drift + { 0, 5 * time, 0 }
          r:fire(shots[i % #shots + 1], pointOnAnEdge(heights) + back + ground.position, velocity)
        end
        r:run(2 / 7)
        assert.equal(count, #r:events "collision")
        for _, event in ipairs(r:events "collision") do
          local point = event.point - ground.position - drift * event.time
          assert(math.abs(point.y - groundAt(heights, point.x, point.z)) < 1e-5 and event.time < time + 1e-4)
        end
      end)

      it(("when it bounces or rolls, %s at %d Hz"):format(name, rate), function()
        local r = range.new(rate, { events = {} })
        local heights, shape = bowl(rate)
        local body, flying = addGround(r, shape, ground), {}
        for i = 1, FULL and 500 or 10 do
          local velocity = drift + { math.random(-1, 1), -1, math.random(-1, 1) }
          flying[i] = r:fire(balls[i % #balls + 1], pointOnAnEdge(heights) + ground.position + { 0, 0.5, 0 },
            velocity)
        end
        for _ = 1, 21 do
          r:run(1 / 7)
          for i, p in ipairs(flying) do
            local point = p.position - body.position
            assert(point.y > groundAt(heights, point.x, point.z), ("ball %d is %s"):format(i, p.state))
          end
        end
      end)
    end
  end
end)

describe("a heightfield", function()
  local function steps(heights)
    return salvo.heightfield {
      heights = heights or { 0, 0, 2, 0, 0, 2, 4, 4, 6 }, columns = 3, cellSize = 2,
      materials = { "grass", false, "rock", "mud" }, holes = { 4 },
    }
  end

  local function assertIsSteps(world)
    local function down(x, z)
      local hit = world:raycast({ x, 10, z }, { 0, -20, 0 })
      return hit and { hit.triangle, hit.material, math.floor(hit.point.y * 1e6 + 0.5) / 1e6 }
    end
    assert.same({ 1, "grass", 0 }, down(0.5, 0.5))
    assert.same({ 2, "grass", 0 }, down(1.5, 1.5))
    assert.same({ 3, "soil", 0.5 }, down(2.5, 0.5))
    assert.same({ 6, "rock", 3 }, down(1.5, 3.5))
    assert.is_nil(down(3, 3))
    assert.is_nil(down(-0.1, 1))
  end

  local function worldWith(shape)
    local world = salvo.newWorld()
    return world, world:addCollider { shape = shape, material = "soil" }
  end

  it("goes row by row from its origin, from a list or from floats", function()
    assertIsSteps(worldWith(steps()))
    assertIsSteps(worldWith(steps(string.pack("<fffffffff", 0, 0, 2, 0, 0, 2, 4, 4, 6))))
    local shape = steps()
    assert.same({ "heightfield", 8, salvo.vec3(4, 4, 4) }, { shape.kind, shape.triangleCount, shape.size })
  end)

  it("is saved whole, or by reference, alone or as a part", function()
    for _, shape in ipairs { steps(), salvo.compound { steps() } } do
      local world = worldWith(shape)
      assertIsSteps(salvo.loadWorld(world:save()))
      local named = world:save { shapes = { steps() } }
      assert.is_nil(named:find "grass")
      assertIsSteps(salvo.loadWorld(named, { shapes = { steps() } }))
      assert.error_matches(function()
        salvo.loadWorld(named, { shapes = { steps { 0, 0, 2, 0, 1, 2, 4, 4, 6 } } })
      end, "a heightfield of 8 triangles")
    end
  end)

  it("is cut by a blade", function()
    local cuts = worldWith(steps()):sweepBlade({ { 0.5, 6, 2.5 }, { 0.5, 5, 2.5 } },
      { { 0.5, 1, 2.5 }, { 0.5, 0, 2.5 } })
    assert.same({ 5, "rock" }, { cuts[1].triangle, cuts[1].material })
    near({ 0.5, 1, 2.5 }, cuts[1].point)
  end)

  it("is as thick as the hill, and has no bottom", function()
    local _, hill = worldWith(salvo.heightfield { heights = { 0, 2, 0, 0, 2, 0 }, columns = 3 })
    assert.near(1, hill:thickness({ 0.5, 1, 0.5 }, { 1, 0, 0 }), 1e-4)
    assert.equal(math.huge, hill:thickness({ 0.5, 1, 0.5 }, { 0, -1, 0 }))
    assert.equal(0, hill:thickness({ 0.5, 1, 0.5 }, { 0, 1, 0 }))
  end)

  it("is pierced through a thin ridge, and never downwards", function()
    local r = range.new(60)
    r.world:addCollider { shape = salvo.heightfield { heights = { 0, 2, 0, 0, 2, 0 }, columns = 3 } }
    local prefab = range.prefab { components = { salvo.Piercing { maxThickness = 2, sheetThickness = 0.1 } } }
    local across = r:fire(prefab, { -1, 1, 0.5 }, { 100, 0, 0 })
    local down = r:fire(prefab, { 0.5, 3, 0.5 }, { 0, -100, 0 })
    r:run(0.1)
    assert.near(100 * 0.5 ^ 0.5, across.velocity.x, 0.01)
    assert.is_false(down.alive)
  end)

  it("keeps its triangles and materials as a posed part, beside a hull", function()
    local first, body = worldWith(salvo.compound { { pebble, material = "flint" }, steps() })
    body:pose { { position = { 9, 0, 0 } }, { position = { 0, -5, 0 } } }
    first:step(0.1)
    for _, world in ipairs { first, salvo.loadWorld(first:save()) } do
      local hit = world:raycast({ 1.5, 10, 3.5 }, { 0, -20, 0 })
      assert.same({ 6, "rock" }, { hit.triangle, hit.material })
      near({ 1.5, -2, 3.5 }, hit.point)
      assert.equal("flint", world:raycast({ 9, 10, 0 }, { 0, -20, 0 }).material)
    end
  end)

  it("may be all holes", function()
    local world, body = worldWith(salvo.heightfield { heights = { 1, 1, 1, 1 }, columns = 2, holes = { 1 } })
    assert.is_nil(world:sweep({ 0.5, 5, 0.5 }, { 0, -9, 0 }, 2))
    near({ 0.5, 0, 0.5 }, body:closestPoint { 9, 9, 9 })
  end)

  it("gives the same future after a save, in a prediction and under the sync test", function()
    local _, shape = bowl(1)
    local world = salvo.newWorld { gravity = 10 }
    world:addCollider { shape = salvo.compound { shape, { pebble, position = { 5, 1, 5 } } } }
    local prefab = range.falling { collisionBehaviour = "bounce", shape = pebble }
    local launch = { position = { 4, 3, 4 }, direction = { 1, 0, 1 }, speed = 2 }
    local foreseen, first = world:predict(prefab, launch).hit, nil
    world:launch(prefab, launch)
    world:syncTest(8)
    local loaded = salvo.loadWorld(world:save())
    for _ = 1, 90 do
      world:step(1 / 60)
      loaded:step(1 / 60)
      for _, event in ipairs(world:events()) do
        if event.type == "collision" then first = first or event end
      end
    end
    assert.equal(world:hash(), loaded:hash())
    assert.equal(first.triangle, assert(foreseen.triangle))
  end)

  it("names what is wrong with it", function()
    local function refuses(words, changes)
      local options = { heights = { 0, 0, 0, 0 }, columns = 2 }
      for key, value in pairs(changes) do options[key] = value end
      assert.error_matches(function() salvo.heightfield(options) end, words, 1, true)
    end
    refuses("2 or more rows of 3, got 4", { columns = 3 })
    refuses("heights[3]", { heights = { 0, 0, 0 / 0, 0 } })
    refuses("heights[2]", { heights = { 0, "1", 0, 0 } })
    refuses("4 bytes for each", { heights = "abcde" })
    refuses("cell size", { cellSize = 0 })
    refuses("holes[1]", { holes = { 2 } })
    refuses("list of cell numbers", { holes = { [9] = true } })
    refuses("one for each cell, which is 1, got 4", { materials = { "a", "a", "a", "a" } })
    local names = {}
    for i = 1, 255 do names[i] = "m" .. i end
    refuses("at most 254 materials", { heights = ("\0"):rep(4 * 512), materials = names })
    assert.error_matches(function()
      salvo.newWorld():launch(range.prefab { shape = steps() })
    end, "heightfield")
  end)
end)
