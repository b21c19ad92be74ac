-- The indexes behind searches, against a look at everything, while the world churns.
local salvo = require "salvo"

local TEAMS, LAYERS = { "red", "blue", "red", false }, { "targets", "targets", "targets", "drones" }

local function ids(list)
  local result = {}
  for i, item in ipairs(list) do result[i] = item.id end
  return result
end

local function nearestFirst(list, center, limit)
  table.sort(list, function(a, b) return a.position:distance(center) < b.position:distance(center) end)
  return table.move(list, 1, math.min(#list, limit or #list), 1, {})
end

describe("a search", function()
  for seed = 1, 2 do
    it("finds the targets that a look at all of them does, with seed " .. seed, function()
      local world, targets, found = salvo.newWorld { seed = seed }, {}, 0
      local function pick(list) return list[math.floor(world:random() * #list) + 1] end
      local function point()
        return salvo.vec3(world:random(-50, 50), world:random(-5, 5), world:random(-50, 50))
      end
      local function add()
        targets[#targets + 1] = world:addTarget {
          shape = salvo.sphere(1), position = point(), team = pick(TEAMS) or nil, layer = pick(LAYERS),
          velocity = seed % 2 == 0 and point() / 5 or nil,
        }
      end
      local function remove()
        if #targets > 1 then table.remove(targets, math.floor(world:random() * #targets) + 1):remove() end
      end
      local changes = {
        add, add, remove,
        function() pick(targets).position = point() end,
        function()
          local target = pick(targets)
          target.position = target.position + point() / 100
        end,
        function() pick(targets).team = pick(TEAMS) or nil end,
      }
      for _ = 1, 300 do add() end

      for _ = 1, 150 do
        local change = pick(changes)
        for _ = 1, pick { 1, 1, 20, 60, 150 } do change() end
        if world:random() < 0.3 then world:step(1 / 60) end

        local asker, center, direction = pick(targets), point() * 1.5, point()
        local radius, angle = pick { 10, 40, 1e6, math.huge }, pick { 5, 30, 100, 180 }
        local limit = pick { 1, 3, false }
        local layer, wanted, nearest = pick(LAYERS), {}, math.huge
        for _, target in ipairs(targets) do
          local offset = target.position - center
          local isEnemy = target ~= asker and (not target.team or target.team ~= asker.team)
          if target.layer == layer and isEnemy and offset:length() <= radius
            and offset:angleTo(direction) <= angle then
            wanted[#wanted + 1] = target
          end
          local along = offset:dot(direction:normalized())
          local inside = 1 - (offset:dot(offset) - along * along)
          if target.layer == layer and inside > 0 and along + math.sqrt(inside) > 0 then
            nearest = math.min(nearest, math.max(0, along - math.sqrt(inside)))
          end
        end
        found = found + #wanted
        assert.same(ids(nearestFirst(wanted, center, limit or nil)), ids(world:findTargets(center, radius, {
          mask = { layer }, enemiesOf = asker, direction = direction, maxAngle = angle, limit = limit or nil,
        })))
        local hit = world:raycast(center, direction:normalized() * 1000, { mask = { layer } })
        assert.equal(nearest < math.huge, hit ~= nil)
        if hit then assert.near(nearest, hit.fraction * 1000, 1e-3) end
      end
      assert.is_true(found > 1000)
    end)
  end

  it("finds the projectiles that a look at all of them does, in every part of a step", function()
    local world, searches = salvo.newWorld { seed = 1 }, 0
    local function point()
      return salvo.vec3(world:random(-20, 20), world:random(0, 9), world:random(-20, 20))
    end
    local function search()
      local all = world:projectiles()
      for _ = 1, 12 do
        local center, wanted = all[math.floor(world:random() * #all) + 1].position + point() / 20, {}
        for _, p in ipairs(all) do
          if p.position:distance(center) <= 2 then wanted[#wanted + 1] = p end
        end
        assert.same(ids(nearestFirst(wanted, center)), ids(world:findProjectiles(center, 2)))
        searches = searches + 1
      end
    end
    local pebble = salvo.projectile "searchedPebble" {
      collisionBehaviour = "bounce", components = { salvo.GravityMovement { drag = 1 } },
    }
    local Swerve = salvo.component "SearchedSwerve" {
      calculateVelocity = function(_, p)
        if p.userId == 1 then search() end
        return point() * 5
      end,
    }
    local fly = salvo.projectile "searchedFly" { collisionMask = {}, components = { Swerve {} } }
    local Meddler = {}
    function Meddler.meddle()
      search()
      local p = world:launch(pebble, { position = point(), direction = point() })
      world:findProjectiles(point(), 9)[1].position = point()
      search()
      p:destroy()
    end
    world:addCollider { shape = salvo.plane { 0, 1, 0 } }
    local cart = world:addCollider {
      shape = salvo.sphere(1), position = { 0, 50, 0 }, velocity = { 30, 0, 0 },
    }
    for i = 1, 40 do
      world:launch(pebble, { position = point(), direction = point() - point(), speed = 60 })
      world:launch(fly, { position = point(), userId = i })
      world:launch(pebble, { position = point() }):attach(cart)
    end
    world:every(0.07, Meddler, "meddle")
    for tick = 1, 10 do
      cart:moveTo(point(), salvo.axisAngle({ 0, 1, 0 }, tick % 3 * 20))
      world:step(0.1)
      search()
      cart.position = point()
      search()
    end
    assert.same({}, world:errors())
    assert.is_true(searches > 600)
  end)
end)

describe("a moving plane", function()
  for _, rate in ipairs { 7, 60, 240 } do
    it(("meets each of a crowd of still shots when it gets there, at %d Hz"):format(rate), function()
      local world, late = salvo.newWorld {}, 0
      local mote = salvo.projectile "planeMote" {
        startSpeed = 0,
        onCollision = function(_, p) late = math.max(late, math.abs(world.time - p.userId / 100)) end,
      }
      world:addCollider {
        shape = salvo.plane { 0, 1, 0 }, position = { 5000, 0, 0 }, velocity = { 0, 10, 0 },
      }
      for i = 1, 99 do world:launch(mote, { position = { 3 * i, i / 10, 0 }, userId = i }) end
      for _ = 1, rate do world:step(1 / rate) end
      assert.equal(0, world.projectileCount)
      assert.is_true(late < 1e-4)
    end)
  end
end)
