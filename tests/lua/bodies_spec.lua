local salvo = require "salvo"
local range = require "range"
local always, near = range.atEveryRate(it), range.assertNear

local function bullet(damage)
  return range.prefab {
    onCollision = function(_, p, hit)
      if hit.target then hit.target:damage(damage, { projectile = p, impulse = { 7, 0, 0 } }) end
    end,
  }
end

describe("a body", function()
  it("is swept by moveTo, and jumps when its position is assigned", function()
    local r = range.new(10)
    local door = r.world:addCollider { shape = salvo.sphere(1), position = { -10, 0, 0 } }
    r:fire(range.prefab {}, { 0, 0, 0 }, { 0, 0, 0 })
    door.position = { 10, 0, 0 }
    r:run(0.1)
    door:moveTo { -10, 0, 0 }
    r:run(0.2)
    r:assertTimes("collision", { 0.1 + 0.1 * 9 / 20 })
    near({ -10, 0, 0 }, door.position, 0)
  end)

  it("is swept through its turn", function()
    local r = range.new(10)
    local bar = r.world:addCollider { shape = salvo.capsule({ 0, 0, 0 }, { 4, 0, 0 }, 0.1) }
    r:fire(range.prefab {}, { 2, 2, 0 }, { 0, 0, 0 })
    bar:moveTo({ 0, 0, 0 }, salvo.axisAngle({ 0, 0, 1 }, 90))
    r:run(0.1)
    r:assertTimes("collision", { 0.1 * (45 - math.deg(math.asin(0.1 / math.sqrt(8)))) / 90 })
  end)

  it("goes at once inside a step, but comes and moves only at its end", function()
    local r = range.new(10)
    local removed, moved = r:wall(5, 5.1), r:wall(8, 8.1)
    r.world:after(0.01, { act = function()
      removed:remove()
      moved.position = { 500, 0, 0 }
      r:wall(6, 6.1)
    end }, "act")
    r:fire(range.prefab {}, { 0, 0, 0 }, { 100, 0, 0 })
    r:run(0.1)
    r:assertTimes("collision", { 0.08 })
    near({ 500, 0, 0 }, moved.position)
    assert.near(0.6, r.world:raycast({ 0, 0, 0 }, { 10, 0, 0 }).fraction, 1e-9)
  end)

  always("that dies lets the next round through to what is behind it", function(r)
    r.world:addTarget { shape = salvo.sphere(1), position = { 3, 0, 0 }, health = 10, ragdoll = "limp" }
    r:wall(9, 10)
    local prefab = bullet(10)
    r:fire(prefab, { 0, 0, 0 }, { 100, 0, 0 })
    r:fire(prefab, { -0.1, 0, 0 }, { 100, 0, 0 })
    r:run(0.1)
    r:assertTimes("collision", { 0.02, 0.091 })
    r:assertTimes("death", { 0.02 })
    assert.equal("limp", r:events("death")[1].ragdoll)
    near({ 7, 0, 0 }, r:events("death")[1].impulse)
  end)

  always("still takes a hit from a shot whose owner is gone", function(r)
    local owner = r.world:addTarget { shape = salvo.sphere(1), team = "red" }
    local enemy = r.world:addTarget { shape = salvo.sphere(1), position = { 6, 0, 0 }, health = 30 }
    local p = r:fire(bullet(10), { 0, 0, 0 }, { 10, 0, 0 }, { owner = owner })
    r:run(0.2)
    owner:remove()
    r:run(0.8)
    assert.equal(20, enemy.health)
    assert.equal("red", p.team)
  end)

  it("can set off a chain of 10,000 deaths", function()
    local r = range.new(60)
    local barrels = {}
    for i = 1, 10000 do
      barrels[i] = r.world:addTarget {
        position = { i, 0, 0 },
        health = 1,
        onDeath = function() if barrels[i + 1] then barrels[i + 1]:damage(1) end end,
      }
    end
    barrels[1]:damage(1)
    r:run(1 / 60)
    assert.equal(10000, #r:events "death")
  end)
end)

describe("the tracker", function()
  local function scatter(world)
    math.randomseed(5)
    local function anywhere(size) return salvo.vec3(math.random(), math.random(), math.random()) * size end
    local targets = {}
    for i = 1, 300 do
      targets[i] = world:addTarget { position = anywhere(100), velocity = anywhere(i % 3 * 9),
        team = i % 2 == 0 and "red" or nil }
    end
    return targets, anywhere
  end

  it("agrees with looking at every target, as they move, come and go", function()
    local r = range.new(10)
    local targets, anywhere = scatter(r.world)
    local total = 0
    for round = 1, 40 do
      r:run(0.1)
      targets[round]:remove()
      targets[100 + round].position = anywhere(100)
      table.insert(targets, r.world:addTarget { position = anywhere(100) })
      local center, direction, expected = salvo.vec3(anywhere(100)), salvo.vec3(anywhere(1)), {}
      for _, target in ipairs(targets) do
        local offset = target.center - center
        local isEnemy = target.alive and target.team ~= "red"
        if isEnemy and offset:length() <= 50 and offset:angleTo(direction) <= 60 then
          table.insert(expected, target)
        end
      end
      table.sort(expected, function(a, b) return a.center:distance(center) < b.center:distance(center) end)
      local options = { direction = direction, maxAngle = 60, enemiesOf = targets[300] }
      local found = r.world:findTargets(center, 50, options)
      assert.equal(#expected, #found)
      for i = 1, #found do assert.equal(expected[i], found[i]) end
      options.limit = 1
      assert.equal(expected[1], r.world:findTargets(center, 50, options)[1])
      total = total + #found
    end
    assert.is_true(total > 100)
  end)

  it("can be replaced, for searches and for watches", function()
    local visible
    local r = range.new(10, { tracker = function() return { visible, visible } end })
    r.world:addTarget { position = { 3, 0, 0 } }
    visible = r.world:addTarget { position = { 7, 0, 0 } }
    assert.same({ visible }, r.world:findTargets({ 0, 0, 0 }, 50))
    assert.same({}, r.world:findTargets({ 0, 0, 0 }, 5))
    r:fire(range.prefab {
      onLaunch = function(self, p) p:watch(0.5, self, "sense") end,
      sense = function(_, p) p:explode() end,
    }, { 0, 0, 0 }, { 10, 0, 0 })
    r:run(1)
    r:assertTimes("explode", { 0.65 })
  end)

  it("finds projectiles, nearest first", function()
    local r = range.new(10)
    local prefab = range.prefab {}
    local far, close = r:fire(prefab, { 0, 0, 0 }, { 30, 0, 0 }), r:fire(prefab, { 0, 0, 0 }, { 10, 0, 0 })
    r:fire(prefab, { 0, 0, 0 }, { 90, 0, 0 })
    r:run(0.1)
    local found = r.world:findProjectiles({ 0, 0, 0 }, 5)
    assert.equal(2, #found)
    assert.equal(close, found[1])
    assert.equal(far, found[2])
  end)
end)
