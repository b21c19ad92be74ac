local armoury = require "armoury"
local everyWay = require "every_way"
local ranges = require "range"
local salvo = require "salvo"
local scripts = require "scripts"

local inEveryWay, ball = everyWay.inEveryWay(it), everyWay.ball

local function laser(range, fields, options)
  fields = fields or {}
  fields.fireType, fields.damagePerSecond = "beam", 100
  fields.launchers = fields.launchers or {}
  return armoury.equipped(range, fields, options)
end

local function heading(degrees) return { math.cos(math.rad(degrees)), 0, math.sin(math.rad(degrees)) } end

-- As a host does: the aim for the end of each step is set before it.
local function turn(range, kept, from, to, seconds)
  kept.w:setEye({ 0, 0, 0 }, heading(from))
  kept.w:startFiring()
  local steps = math.floor(seconds * range.rate + 0.5)
  for step = 1, steps do
    kept.w:setEye({ 0, 0, 0 }, heading(from + (to - from) * step / steps))
    range:run(1 / range.rate)
  end
  kept.w:stopFiring()
end

local function assertLost(expected, target) assert.near(expected, 1000 - target.health, 2e-3) end
local function width(radius, distance) return 2 * math.deg(math.asin(radius / distance)) end

describe("a beam", function()
  inEveryWay("hurts and pushes for as long as it is on, and goes on again at once", function(r, kept)
    kept.target = ball(r, { 10, 0, 0 }, 1)
    kept.w = laser(r, { equipAnimDelay = 0.03, instantHitMomentum = 50, damageScale = 2 })
    for _ = 1, 2 do
      kept.w:startFiring()
      r:run(0.2)
      kept.w:stopFiring()
      r:run(0.1)
    end
    assertLost(2 * 100 * (0.17 + 0.2), kept.target)
    local push = 0
    for _, event in ipairs(r:events "damage") do
      push = push + event.impulse.x
      assert.same({ "beam", kept.w.name }, { event.kind, event.weaponName })
    end
    assert.near(50 * 0.37, push, 1e-6)
  end)

  inEveryWay("shares a flick between what it crosses, nearest first", function(r, kept)
    kept.near, kept.far = ball(r, { 10, 0, 0 }, 0.2), ball(r, { 40, 0, 0 }, 2)
    kept.w = laser(r)
    turn(r, kept, -33, 67, 0.1)
    assertLost(100 * 0.1 * width(0.2, 10) / 100, kept.near)
    assertLost(100 * 0.1 * (width(2, 40) - width(0.2, 10)) / 100, kept.far)
  end)

  inEveryWay("finds a target through a slit in one wall", function(r, kept)
    local slab = salvo.box { 1e-3, 10, 10 }
    r.world:addCollider {
      shape = salvo.compound {
        { shape = slab, position = { 10, 0, 5.1 } }, { shape = slab, position = { 10, 0, -5.1 } },
      },
    }
    kept.target, kept.w = ball(r, { 20, 0, 0 }, 3), laser(r)
    turn(r, kept, -17, 23, 0.1)
    assertLost(100 * 0.1 * 2 * math.deg(math.atan(0.1 / 10)) / 40, kept.target)
  end)

  inEveryWay("catches a target that crosses between two ticks, and is cut by a door", function(r, kept)
    kept.runner = ball(r, { 10, 0, -13 }, 0.5, { velocity = { 0, 0, 100 } })
    r.world:addCollider { shape = salvo.box { 1, 2, 2 }, position = { 5, -12, 0 }, velocity = { 0, 50, 0 } }
    kept.behind, kept.w = ball(r, { 20, 0, 0 }, 1), laser(r)
    kept.w:startFiring()
    r:run(0.4)
    assertLost(100 * 1 / 100, kept.runner)
    assertLost(100 * (0.4 - 1 / 100 - 2 / 50), kept.behind)
  end)

  it("catches a limb that swings through it within a tick", function()
    local r = ranges.new(10)
    local hand = { shape = salvo.sphere(0.1), position = { 0, 0, -0.7 }, name = "hand" }
    local dancer = r.world:addTarget {
      shape = salvo.compound { { shape = salvo.sphere(0.2), position = { 0, -1, 0 } }, hand },
      position = { 10, 0, 0 }, health = 1000,
    }
    laser(r):startFiring()
    dancer:pose { {}, { position = { 0, 0, 1.3 } } }
    r:run(0.1)
    assertLost(100 * 0.1 * 0.2 / 2, dancer)
    assert.equal("hand", r:events("damage")[1].part)
  end)

  inEveryWay("kills at the exact time, and goes on to what is behind", function(r, kept)
    ball(r, { 5, 0, 0 }, 1, { health = 12 })
    ball(r, { 8, 0, 0 }, 1, { health = 3 })
    ball(r, { 11, 0, 0 }, 1, { health = 44, damageMultipliers = { beam = 2 } })
    kept.last, kept.w = ball(r, { 20, 0, 0 }, 1), laser(r)
    kept.w:startFiring()
    r:run(0.5)
    r:assertTimes("death", { 0.12, 0.15, 0.37 })
    assertLost(13, kept.last)
  end)

  inEveryWay("pays for its time at fireRate, and is off while it reloads", function(r, kept)
    kept.target = ball(r, { 10, 0, 0 }, 1)
    kept.w = laser(r, { fireRate = 8, clipSize = 3, maxAmmo = 2, reloadAnimDelay = 0.2 })
    kept.w:startFiring()
    r:run(1)
    r:assertTimes("fire", { 0, 0.125, 0.25, 0.575, 0.7 })
    assertLost(100 * 5 / 8, kept.target)
  end)

  inEveryWay("follows a modifier that ends between two ticks", function(r, kept)
    kept.target, kept.w = ball(r, { 10, 0, 0 }, 1), laser(r)
    kept.w:addModifier("hot", { multiply = { damagePerSecond = 3, damageScale = 2 } }, 0.13)
    kept.w:startFiring()
    r:run(0.3)
    assertLost(600 * 0.13 + 100 * 0.17, kept.target)
  end)

  inEveryWay("with a damagePeriod deals the same blows, so that armour takes the same", function(r, kept)
    kept.target, kept.w = ball(r, { 10, 0, 0 }, 1), laser(r, { damagePeriod = 0.25 })
    kept.w:startFiring()
    r:run(0.6)
    kept.w:stopFiring()
    r:run(0.5)
    r:assertTimes("damage", { 0.25, 0.5, 0.6 })
    for index, amount in ipairs { 25, 25, 10 } do
      assert.near(amount, r:events("damage")[index].amount, 1e-6)
    end
  end)

  inEveryWay("rides with its owner", function(r, kept)
    kept.target = ball(r, { 10, 0, 3 }, 0.5)
    local owner = ball(r, { 0, 0, 0 }, 0.5, { velocity = { 0, 0, 20 } })
    kept.w = laser(r, { eyeFollowsOwner = true }, { owner = owner })
    kept.w:startFiring()
    r:run(0.3)
    assertLost(100 * 1 / 20, kept.target)
  end)

  it("agrees with 2,000 raycasts, in a crowd that moves", function()
    local SLICES, total = 2000, 0
    for seed = 1, 3 do
      local r, crowd, counted = ranges.new(10, { seed = seed }), {}, {}
      local function near(reach) return reach * (2 * r.world:random() - 1) end
      for index = 1, 12 do
        crowd[index] = r.world:addTarget {
          shape = index % 2 == 0 and salvo.sphere(0.7) or salvo.box { 0.4, 3, 1 }, health = 1000,
          position = { 20 + near(10), near(0.5), near(8) }, velocity = { near(20), 0, near(40) },
        }
      end
      local before = r.world:snapshot()
      r.world:step(0.05 / SLICES)
      for slice = 1, SLICES do
        local hit = r.world:raycast({ 0, 0, 0 }, salvo.vec3(heading(-30 + 60 * (slice - 0.5) / SLICES)) * 99)
        if hit then counted[hit.target] = (counted[hit.target] or 0) + 1 end
        r.world:step(0.1 / SLICES)
      end
      r.world:restore(before)
      turn(r, { w = laser(r) }, -30, 30, 0.1)
      for _, target in ipairs(crowd) do
        assert.near(10 * (counted[target] or 0) / SLICES, 1000 - target.health, 10 * 2 / SLICES)
        total = total + 1000 - target.health
      end
    end
    assert.is_true(total > 10)
  end)

  it("has one ray for each launcher, which the host gets on each tick from its muzzle", function()
    local r = ranges.new(10)
    local side = ball(r, { 0, 0, 10 }, 1)
    local w = laser(r, {
      maxAimDistance = 30,
      launchers = { salvo.Launcher { offset = { 0, -1, 2 } }, salvo.Launcher { yaw = 90 } },
    })
    w:startFiring()
    r:run(0.2)
    local rays = r:events "ray"
    assert.same({ 4, w }, { #rays, rays[1].weapon })
    ranges.assertNear({ 2, -1, 0 }, rays[1].position)
    ranges.assertNear({ 30, 0, 0 }, rays[1].point)
    ranges.assertNear({ 0, 0, 9 }, rays[2].point)
    assertLost(20, side)
  end)

  it("takes new values at a reload, and stops with its owner or its removal", function()
    local source = 'salvo.weapon "beamEdited" { fireType = "beam", damagePerSecond = %d }'
    assert(scripts.load(source:format(10), "beam.lua"))
    local r = ranges.new(10)
    local target, owner = ball(r, { 0, 0, -10 }, 1), ball(r, { 0, 0, 0 }, 1)
    local owned = r.world:addInventory({ "beamEdited" }, { owner = owner })
    local other = r.world:addInventory { "beamEdited" }
    owned:startFiring()
    r:run(0.2)
    assert(scripts.load(source:format(100), "beam.lua"))
    r:run(0.2)
    owner:remove()
    other:startFiring()
    r:run(0.2)
    other:remove()
    r:run(0.2)
    assertLost(2 + 20 + 20, target)
  end)
end)
