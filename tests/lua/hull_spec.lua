local salvo = require "salvo"
local range = require "range"
local always, near = range.atEveryRate(it), range.assertNear

-- It rises along +x, from 0 at the origin to 2 at x = 4.
local ramp = salvo.hull { { 0, 0, -1 }, { 0, 0, 1 }, { 4, 0, -1 }, { 4, 0, 1 }, { 4, 2, -1 }, { 4, 2, 1 },
  { 3, 0.5, 0 }, { 4, 2, 1 } }

local function globe(count, radius)
  local points = {}
  for i = 1, count do
    local y, turn = 2 * (i - 0.5) / count - 1, i * math.pi * (3 - 5 ^ 0.5)
    points[i] = salvo.vec3(math.cos(turn) * (1 - y * y) ^ 0.5, y, math.sin(turn) * (1 - y * y) ^ 0.5) * radius
  end
  return salvo.hull(points)
end

describe("a hull", function()
  it("is a solid, alone or as a part, before and after a save", function()
    assert.same({ "hull", salvo.vec3(4, 2, 2), salvo.vec3(2, 1, 0) }, { ramp.kind, ramp.size, ramp.center })
    for _, shape in ipairs { ramp, salvo.compound { ramp } } do
      local first = salvo.newWorld()
      local id = first:addCollider { shape = shape }.id
      for _, world in ipairs { first, salvo.loadWorld(first:save()) } do
        local hit, body = world:raycast({ 2, 5, 0 }, { 0, -9, 0 }), world:find(id)
        near({ 2, 1, 0 }, hit.point, 1e-9)
        near(salvo.vec3(-1, 2, 0):normalized(), hit.normal, 1e-9)
        assert.is_nil(hit.triangle)
        assert.is_true(world:raycast({ 3, 0.5, 0 }, { 0, 0.1, 0 }).startedInside)
        assert.near(1, body:thickness(hit.point, { 0, -1, 0 }), 1e-6)
        near({ 4, 2, 1 }, body:closestPoint { 6, 5, 3 }, 1e-9)
        local cuts = world:sweepBlade({ { 2, 6, 0 }, { 2, 5, 0 } }, { { 2, 1, 0 }, { 2, 0, 0 } })
        near({ 2, 1, 0 }, cuts[1].point)
      end
    end
  end)

  always("flies with its +z forward", function(r)
    r:wall(10, 11)
    local dart = salvo.hull { { 0, 0, 2 }, { 0.1, 0, -0.5 }, { -0.1, 0.1, -0.5 }, { -0.1, -0.1, -0.5 } }
    r:fire(range.prefab { shape = dart }, { 0, 0, 0 }, { 100, 0, 0 })
    r:run(0.2)
    r:assertTimes("collision", { 0.08 })
    near({ 10, 0, 0 }, r:events("collision")[1].point)
  end)

  always("is slid down at the rate of its slope", function(r)
    r.world:addCollider { shape = ramp }
    local prefab = range.falling { collisionBehaviour = "bounce", bounciness = 0, friction = 0 }
    local p = r:fire(prefab, { 3.5, 1.7502, 0 }, { 0, 0, 0 })
    r:run(1)
    near({ 1.5, 0.75, 0 }, p.position, 0.01)
  end)

  always("of 256 points comes to rest on one of 1,024", function(r)
    r.world:addCollider { shape = globe(1024, 20) }
    local prefab = range.falling { collisionBehaviour = "bounce", bounciness = 0.3, shape = globe(256, 0.5) }
    local p = r:fire(prefab, { 0.2, 21.5, 0 }, { 0, 0, 0 })
    r:run(2)
    near({ 0, 0, 0 }, p.velocity)
    assert.near(20.45, p.position:length(), 0.1)
  end)

  it("names what is wrong with its points", function()
    local function refuses(words, points)
      assert.error_matches(function() salvo.hull(points) end, words, 1, true)
    end
    refuses("from 4 to 1024 points, not 0", {})
    refuses("in one plane", { { 0, 0 }, { 1, 0 }, { 0, 1 }, { 1, 1 } })
    refuses("in one plane", { { 1, 1, 1 }, { 1, 1, 1 }, { 1, 1, 1 }, { 1, 1, 1 } })
    refuses("points[2]", { { 0, 0 }, { 1 / 0, 0 }, { 0, 1 }, { 1, 1, 1 } })
    refuses("point 4 of the hull", { { 0, 0 }, { 1, 0 }, { 0, 1 }, { 1, 1, 1e10 } })
    assert.error_matches(function() globe(1025, 1) end, "not 1025")
  end)
end)
