-- Where shots and blades are: at point-blank range, on a moving owner, and across a teleport.
local salvo = require "salvo"
local armoury = require "armoury"
local ranges = require "range"

local atEveryRate, assertNear = ranges.atEveryRate(it), ranges.assertNear
local ball, equipped, launcher, tap = armoury.ball, armoury.equipped, armoury.launcher, armoury.tap

describe("a point-blank shot", function()
  local slug = ranges.prefab { startSpeed = 100, components = { salvo.ImpactDamage {} } }

  local function shoot(range, fireType, prefab)
    local muzzle = launcher { projectilePrefab = prefab or slug, offset = { 0.2, -0.3, 0.8 } }
    tap(equipped(range, { fireType = fireType, launchers = { muzzle } }))
    range:run(0.2)
    return range:events "damage"
  end

  for _, fireType in ipairs { "projectile", "instantHit" } do
    for _, headAt in ipairs { 0.5, 1 } do
      atEveryRate(("hits a head at %g m past the chest, as %s"):format(headAt, fireType), function(range)
        range.world:addTarget { shape = salvo.compound {
          { shape = salvo.sphere(0.1), position = { headAt, 0, 0 }, name = "head" },
          { shape = salvo.box { 0.8, 0.6, 1 }, position = { 0.7, -0.45, 0 }, name = "chest" },
        } }
        local hits = shoot(range, fireType)
        assert.same({ 1, "head" }, { #hits, hits[1].part })
        assertNear({ headAt - 0.1, 0, 0 }, hits[1].point)
      end)
    end

    atEveryRate("hits a small target before a wall that the muzzle is in, as " .. fireType, function(range)
      ball(range, { 0.4, 0, 0 }, 0.05)
      assertNear({ 0.35, 0, 0 }, shoot(range, fireType)[1].point)
      range:wall(0.6, 1)
      assert.equal(2, #shoot(range, fireType))
    end)
  end

  it("leaves from the muzzle if it cannot hit what is under the crosshair", function()
    local range = ranges.new(60)
    ball(range, { 0.4, 0, 0 }, 0.05)
    shoot(range, "projectile", ranges.prefab { collisionMask = { "world" } })
    assertNear({ 0.8, -0.3, 0.2 }, range:events("launch")[1].position)
  end)
end)

describe("eyeFollowsOwner", function()
  for _, fireType in ipairs { "projectile", "instantHit", "custom" } do
    for _, setsEye in ipairs { "once", "every tick" } do
      atEveryRate(("moves %s shots, with the eye set %s"):format(fireType, setsEye), function(range)
        local runner = range.world:addTarget { velocity = { 0, 0, 6 } }
        local w = equipped(range, {
          fireType = fireType, fireRate = 35, continuousFire = true, eyeFollowsOwner = true,
        }, { owner = runner })
        for tick = 1, range.rate do
          if tick == 1 or setsEye ~= "once" then w:setEye(runner.position + { 0, 1.5, 0 }, { 1, 0, 0 }) end
          w:startFiring()
          range:step(1 / range.rate)
        end
        local shots = range:events "fire"
        assert.equal(35, #shots)
        for _, shot in ipairs(shots) do assertNear({ 0, 1.5, 6 * shot.time }, shot.position, 1e-6) end
      end)
    end
  end

  it("is off by default, and a modifier can switch it on", function()
    local range = ranges.new(10)
    local w = equipped(range, {}, { owner = range.world:addTarget { velocity = { 0, 0, 6 } } })
    range:run(1)
    assertNear({ 0, 0, 0 }, w.eye)
    w:addModifier("mounted", { eyeFollowsOwner = true })
    range:run(0.5)
    assertNear({ 0, 0, 3 }, w.eye)
  end)

  it("takes an eye that is set before its owner is teleported as it is, and turns with the owner", function()
    local range = ranges.new(10)
    local tank = range.world:addTarget {}
    local w = equipped(range, { eyeFollowsOwner = true }, { owner = tank })
    w:setEye({ 52, 0, 0 }, { 1, 0, 0 })
    tank.position = { 50, 0, 0 }
    tank:moveTo({ 50, 0, 0 }, salvo.axisAngle({ 0, 0, 1 }, 90))
    range:run(0.1)
    assertNear({ 50, 2, 0 }, w.eye)
  end)

  atEveryRate("carries a swing", function(range)
    local runner = range.world:addTarget { velocity = { 10, 0, 0 } }
    ball(range, { 4.5, 0, 0 }, 0.25)
    tap(equipped(range, {
      fireType = "melee", fireRate = 1, eyeFollowsOwner = true,
      swing = { length = 1, fromYaw = 0, toYaw = 0 },
    }, { owner = runner }))
    range:run(1)
    range:assertTimes("damage", { (4.5 - 0.25 - 1) / 10 })
  end)
end)

describe("a teleport in mid-swing", function()
  local function pose(w, z, degrees)
    w:setBlade({ 0, 0, z }, { 2 * math.cos(math.rad(degrees)), 0, z + 2 * math.sin(math.rad(degrees)) })
  end

  for _, jump in ipairs { 1.5, 30 } do
    for _, delay in ipairs { 0, 0.25 } do
      atEveryRate(("of %g m cuts nothing, in a swing from %g s"):format(jump, delay), function(range)
        local owner = range.world:addTarget {}
        ball(range, { 1, 0, jump / 2 }, 0.1)
        local fields = { fireType = "melee", fireRate = 1, equipAnimDelay = delay }
        local w = equipped(range, fields, { owner = owner })
        pose(w, 0, 0)
        w:startFiring()
        range:run(0.2)
        pose(w, jump, 0)
        owner.position = { 0, 0, jump }
        range:run(1)
        assert.same({ 1, 0 }, { #range:events "fire", #range:events "damage" })
      end)
    end

    atEveryRate(("of %g m is skipped by a swing about the eye"):format(jump), function(range)
      local owner = range.world:addTarget {}
      ball(range, { 1, 0, jump / 2 }, 0.1)
      local swing = { length = 2, fromYaw = 0, toYaw = 0 }
      local w = equipped(range, { fireType = "melee", fireRate = 1, swing = swing }, { owner = owner })
      tap(w)
      range:run(0.2)
      owner.position = { 0, 0, jump }
      w:setEye(owner.position, { 1, 0, 0 })
      range:run(1)
      range:assertTimes("damage", {})
    end)
  end

  atEveryRate("still cuts what the blade turns through at the far side", function(range)
    local owner, victim = range.world:addTarget {}, ball(range, { 1, 0, 30 }, 0.1, { health = 100 })
    local w = equipped(range, { fireType = "melee", fireRate = 1 }, { owner = owner })
    pose(w, 0, -40)
    tap(w)
    range:run(0.2)
    owner.position = { 0, 0, 30 }
    pose(w, 30, 40)
    range:run(1)
    assert.equal(90, victim.health)
  end)

  atEveryRate("is not what moveTo does", function(range)
    local owner, victim = range.world:addTarget {}, ball(range, { 1, 0, 15 }, 0.1, { health = 100 })
    local w = equipped(range, { fireType = "melee", fireRate = 1 }, { owner = owner })
    pose(w, 0, 0)
    tap(w)
    range:run(0.2)
    owner:moveTo { 0, 0, 30 }
    pose(w, 30, 0)
    range:run(1)
    assert.equal(90, victim.health)
  end)
end)
