local salvo = require "salvo"

-- Forty upright triangles in a row, given in a scrambled order that a tree must sort.
local COUNT = 40
local function placeOf(triangle) return triangle * 17 % COUNT * 2 end
local function materialOf(triangle) return triangle % 3 ~= 0 and "m" .. triangle end

local function fence()
  local vertices, indices, materials = {}, {}, {}
  for triangle = 1, COUNT do
    local x = placeOf(triangle)
    for _, corner in ipairs { { x - 0.9, -1, 0 }, { x + 0.9, -1, 0 }, { x, 1, 0 } } do
      vertices[#vertices + 1] = corner
      indices[#indices + 1] = #vertices
    end
    materials[triangle] = materialOf(triangle)
  end
  return salvo.mesh(vertices, indices, { materials = materials })
end

local function rayAt(world, x, y) return world:raycast({ x, y or 0, 5 }, { 0, 0, -10 }) end

describe("materials and triangles", function()
  salvo.projectile "materialsDart" {
    startSpeed = 100,
    onCollision = function(_, p, hit) p.world.data.hit = hit end,
  }

  it("are reported by rays, shots and blades, before and after a save", function()
    local first = salvo.newWorld { data = {} }
    first:addCollider { shape = fence(), material = "body" }
    for _, world in ipairs { first, salvo.loadWorld(first:save()) } do
      for triangle = 1, COUNT do
        local x = placeOf(triangle)
        world:launch("materialsDart", { position = { x, 0, 1 }, direction = { 0, 0, -1 } })
        world:step(1 / 60)
        local cuts = world:sweepBlade({ { x, 0, 2 }, { x, 0, 1 } }, { { x, 0, 0.5 }, { x, 0, -0.5 } })
        local collision
        for _, event in ipairs(world:events()) do
          if event.type == "collision" then collision = event end
        end
        local found = { rayAt(world, x), world.data.hit, cuts[1], collision }
        for i = 1, 4 do
          assert.same({ triangle, materialOf(triangle) or "body" }, { found[i].triangle, found[i].material })
        end
      end
      assert.equal(COUNT, salvo.loadWorld(world:save()).data.hit.triangle)
    end
  end)

  it("go by the triangle, then the innermost part, then the body", function()
    local ball = salvo.sphere(0.4)
    local inner = salvo.compound { { ball, material = "glass" }, { ball, position = { 1, 0, 0 } } }
    local first = salvo.newWorld()
    first:addCollider { material = "body", shape = salvo.compound {
      { fence(), material = "planks" },
      { salvo.compound { salvo.compound { inner } }, position = { 0, 5, 0 }, material = "steel" },
      { ball, position = { 0, 9, 0 } },
    } }
    for _, world in ipairs { first, salvo.loadWorld(first:save()) } do
      assert.equal("m1", rayAt(world, placeOf(1)).material)
      assert.same({ "planks", 3 }, { rayAt(world, placeOf(3)).material, rayAt(world, placeOf(3)).triangle })
      assert.equal("glass", rayAt(world, 0, 5).material)
      assert.equal("steel", rayAt(world, 1, 5).material)
      assert.equal("body", rayAt(world, 0, 9).material)
      assert.is_nil(rayAt(world, 0, 9).triangle)
    end
  end)

  it("survive a nest of any depth", function()
    local shape = salvo.compound { { salvo.sphere(1), material = "core" } }
    for _ = 1, 20000 do shape = salvo.compound { shape } end
    local world = salvo.newWorld()
    world:addCollider { shape = shape }
    assert.equal("core", rayAt(salvo.loadWorld(world:save()), 0).material)
  end)

  it("must be one name for each triangle", function()
    local function triangleWith(options)
      return function() salvo.mesh({ { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } }, { 1, 2, 3 }, options) end
    end
    assert.error_matches(triangleWith { materials = { "a", "b" } }, "each triangle, which is 1, got 2")
    assert.error_matches(triangleWith { materials = { 7 } }, "materials%[1%] must be a string or false")
    assert.error_matches(triangleWith { material = { "a" } }, "material")
  end)
end)
