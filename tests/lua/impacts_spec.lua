local salvo = require "salvo"
local firingRange = require "firing_range"

local atEachRate, near, refusal = firingRange.it, firingRange.near, firingRange.refusal

-- Runs a test with two components in each order.
local function inEitherOrder(name, first, second, test)
  atEachRate(name, function(range) test(range, first, second) end)
  atEachRate(name .. ", listed the other way", function(range) test(range, second, first) end)
end

describe("ImpactDamage", function()
  local function damageAt(range, distance, settings, speed)
    local target = range:ball({ distance + 1, 0, 0 }, 1)
    range:fire { startSpeed = speed or 500, salvo.ImpactDamage(settings) }
    range:run(0.3)
    target:remove()
    return target.data.taken, target.data.last
  end

  atEachRate("hurts and pushes a target at the point of the hit", function(range)
    local taken, info = damageAt(range, 9, { damage = 33, impulse = 4, kind = "bullet" })
    assert.same({ 33, "bullet" }, { taken, info.kind })
    near({ 4, 0, 0 }, info.impulse)
    near({ 9, 0, 0 }, info.point)
  end)

  atEachRate("pushes a collider", function(range)
    range:wall(5, 6)
    range:fire { salvo.ImpactDamage { impulse = 4 } }
    range:run(0.3)
    near({ 4, 0, 0 }, range:only("impulse").impulse)
  end)

  atEachRate("multiplies by hit zone", function(range)
    local target = range:target({ 5, 0, 0 }, {
      shape = salvo.compound {
        { shape = salvo.sphere(0.4), name = "body" },
        { shape = salvo.sphere(0.4), position = { 0, 1, 0 }, name = "head" },
      },
    })
    local bullet = firingRange.prefab { salvo.ImpactDamage { damage = 10, partMultipliers = { head = 3 } } }
    range:launch(bullet)
    range:run(0.3)
    assert.equal(10, target.data.taken)
    range:launch(bullet, { position = { 0, 1, 0 } })
    range:run(0.3)
    assert.same({ 40, "head" }, { target.data.taken, target.data.last.part })
  end)

  atEachRate("fades with range", function(range)
    local fading = { damage = 100, falloffStart = 10, falloffEnd = 50, falloffMultiplier = 0.2 }
    for distance, expected in pairs { [5] = 100, [20] = 80, [40] = 40, [90] = 20 } do
      near(expected, (damageAt(range, distance, fading)))
    end
  end)

  atEachRate("is less below fullDamageSpeed", function(range)
    near(25, (damageAt(range, 5, { damage = 100, fullDamageSpeed = 200 }, 50)))
    near(100, (damageAt(range, 5, { damage = 100, fullDamageSpeed = 200 }, 400)))
  end)
end)

describe("Piercing", function()
  inEitherOrder("goes through maxPierces targets, slowing, and hurts one more",
    salvo.Piercing { maxPierces = 2, speedLoss = 0.5 },
    salvo.ImpactDamage { damage = 80, fullDamageSpeed = 100 },
    function(range, first, second)
      local row = {}
      for index = 1, 4 do
        row[index] = range:ball({ 10 * index + 1, 0, 0 }, 1, { health = index == 1 and 1 or 500 })
      end
      range:fire { startSpeed = 100, first, second }
      range:run(2)
      for index, expected in ipairs { 80, 40, 20, 0 } do
        near(expected, row[index].data.taken)
      end
      near(10 / 100 + 10 / 50 + 10 / 25, range:only("explode").time, 1e-4)
    end)

  atEachRate("spends its energy on walls, and stops at one that is too thick", function(range)
    range:wall(5, 5.36)
    range:wall(15, 15.28)
    range:wall(40, 40.37)
    local p = range:fire { startSpeed = 100, salvo.Piercing { maxThickness = 1 } }
    range:run(0.1)
    near({ 80, 0, 0 }, p.velocity, 0.01)
    range:run(0.2)
    near({ 60, 0, 0 }, p.velocity, 0.01)
    range:run(1)
    near({ 40, 0, 0 }, range:only("explode").position)
  end)

  atEachRate("measures a wall along its path", function(range)
    range:wall(1, 1.45)
    local p = range:fire({ startSpeed = 100, salvo.Piercing { maxThickness = 1 } },
      { direction = { 3, 4, 0 } })
    range:run(0.1)
    near(100 * math.sqrt(1 - 0.45 * 5 / 3), p.velocity:length(), 0.01)
  end)

  atEachRate("scales a wall by materialResistance", function(range)
    range:wall(1, 2, { material = "glass" })
    range:wall(3, 6, { material = "wood" })
    range:wall(20, 20.1, { material = "steel" })
    local resistance = { glass = 0, wood = 0.25, steel = 10 }
    local p = range:fire {
      startSpeed = 100, salvo.Piercing { maxThickness = 1, materialResistance = resistance },
    }
    range:run(0.1)
    near(50, p.velocity.x, 0.01)
    range:run(1)
    near({ 20, 0, 0 }, range:only("explode").position)
  end)

  for _, radius in ipairs { 0, 0.05, 0.5 } do
    inEitherOrder("pays for a mesh wall once and pushes it once, with radius " .. radius,
      salvo.Piercing { maxThickness = 1 }, salvo.ImpactDamage { impulse = 1 },
      function(range, first, second)
        range:sheets { 5, 5.36 }
        local p = range:fire { startSpeed = 100, collisionRadius = radius, first, second }
        range:run(0.3)
        assert.is_true(p.alive)
        near(80, p.velocity.x, 0.01)
        range:only "impulse"
      end)
  end

  atEachRate("passes an open mesh only with sheetThickness, and never the ground", function(range)
    range:sheets { 5 }
    range:floor(-1)
    local stopped = range:fire { startSpeed = 100, salvo.Piercing { maxThickness = 1 } }
    local piercer = firingRange.prefab {
      startSpeed = 100, salvo.Piercing { maxThickness = 1, sheetThickness = 0.19 },
    }
    local through, grounded = range:launch(piercer), range:launch(piercer, { direction = { 0, -1, 0 } })
    range:run(0.2)
    assert.same({ false, true, false }, { stopped.alive, through.alive, grounded.alive })
    near(90, through.velocity.x, 0.01)
  end)
end)

describe("Ricochet", function()
  local function skim(range, degrees, fields)
    fields.startSpeed, fields.bounciness, fields.friction = 100, 1, 0
    return range:fire(fields, { direction = salvo.vec3(1, 0, 0):rotated({ 0, 0, 1 }, -degrees) })
  end

  atEachRate("bounces only within maxAngle of the surface", function(range)
    range:floor(-1)
    local glancing = skim(range, 29.9, { salvo.Ricochet { maxAngle = 30 } })
    local steep = skim(range, 30.1, { salvo.Ricochet { maxAngle = 30 } })
    range:run(0.2)
    assert.same({ true, false }, { glancing.alive, steep.alive })
    near(100 * math.sin(math.rad(29.9)), glancing.velocity.y)
  end)

  atEachRate("bounces maxBounces times", function(range)
    range:floor(-1)
    range.world:addCollider { shape = salvo.plane { 0, -1, 0 }, position = { 0, 1, 0 } }
    skim(range, 30, { salvo.Ricochet { maxAngle = 45, maxBounces = 3 } })
    range:run(0.3)
    near(7 / 50, range:only("explode").time, 1e-4)
  end)

  atEachRate("judges the angle as a moving surface sees it", function(range)
    range:floor(-1).velocity = { 90, 0, 0 }
    skim(range, 10, { salvo.Ricochet {} })
    range:run(0.2)
    range:only "explode"
  end)

  inEitherOrder("hurts a target that it glances off", salvo.Ricochet {}, salvo.ImpactDamage {},
    function(range, first, second)
      local deck = range:target({ 0, -2, 0 }, { shape = salvo.box { 100, 2, 100 } })
      local p = skim(range, 10, { first, second })
      range:run(0.2)
      assert.same({ true, 10 }, { p.alive, deck.data.taken })
    end)

  atEachRate("does not glance off a target without bounceOffTargets", function(range)
    range:target({ 0, -2, 0 }, { shape = salvo.box { 100, 2, 100 } })
    skim(range, 10, { salvo.Ricochet { bounceOffTargets = false } })
    range:run(0.2)
    range:only "explode"
  end)

  atEachRate("gives way to a Piercing that is listed first, and not to a later one", function(range)
    range.world:addCollider { shape = salvo.box { 100, 0.01, 100 }, position = { 0, -1, 0 } }
    local piercing, ricochet = salvo.Piercing { maxThickness = 1 }, salvo.Ricochet {}
    local through, glancing = skim(range, 10, { piercing, ricochet }), skim(range, 10, { ricochet, piercing })
    range:run(0.2)
    assert.is_true(through.alive and through.position.y < -2)
    near(100 * math.sin(math.rad(10)), glancing.velocity.y)
  end)
end)

describe("Sticky", function()
  atEachRate("rides along with what it hits", function(range)
    local wall = range:wall(5, 6, { velocity = { 0, 0, 2 } })
    local p = range:fire { startSpeed = 10, salvo.Sticky {} }
    range:run(2)
    assert.equal("attached", p.state)
    assert.equal(wall, p.attachedTo)
    near({ 5, 0, 3 }, p.position)
  end)

  inEitherOrder("drops from a target that its hit kills", salvo.Sticky {}, salvo.ImpactDamage { damage = 10 },
    function(range, first, second)
      local floor = range:floor(-5)
      range:ball({ 6, 0, 0 }, 1, { health = 10 })
      local p = range:fire { startSpeed = 10, first, second }
      range:run(1)
      near({ 5, -1.25, 0 }, p.position)
      range:run(1)
      assert.equal(floor, p.attachedTo)
      near({ 5, -5, 0 }, p.position)
    end)

  atEachRate("sticks in the first target that an earlier Piercing cannot pass", function(range)
    range:ball({ 3, 0, 0 }, 1)
    local second = range:ball({ 6, 0, 0 }, 1)
    local p = range:fire { salvo.Piercing {}, salvo.Sticky {} }
    range:run(1)
    assert.equal(second, p.attachedTo)
  end)
end)

describe("contradictory settings", function()
  for fields, message in pairs {
    ["components = { salvo.ImpactDamage { falloffStart = 9, falloffEnd = 5 } }"] = "is above falloffEnd",
    ["components = { salvo.ImpactDamage { falloffStart = 9 } }"] = "needs falloffEnd",
    ["components = { salvo.ImpactDamage { partMultipliers = { head = -1 } } }"] = "partMultipliers must",
    ['components = { salvo.Piercing { materialResistance = { "wood" } } }'] = "materialResistance must",
  } do
    it("are refused: " .. fields, function() assert.matches(message, refusal(fields), 1, true) end)
  end
end)

describe("a component that has nothing left to do", function()
  for fields, message in pairs {
    ['collisionBehaviour = "nothing", components = { salvo.Piercing {} }'] = "through everything already",
    ['collisionBehaviour = "bounce", components = { salvo.Ricochet {} }'] = "off everything already",
  } do
    it("loads with a warning: " .. fields, function()
      local scripts = require "scripts"
      local source = ('salvo.projectile "redundant" { %s }'):format(fields)
      local lines = scripts.logOf(function() assert(scripts.load(source, "redundant.lua")) end)
      scripts.assertHas(lines[1], message)
    end)
  end
end)
