local salvo = require "salvo"
local armoury = require "armoury"
local ranges = require "range"

local atEveryRate = ranges.atEveryRate(it)
local equipped, tap, launcher, ball = armoury.equipped, armoury.tap, armoury.launcher, armoury.ball
local assertNear = ranges.assertNear

local function shotsOf(fields, worldOptions, prepare)
  local range = ranges.new(60, worldOptions)
  local _, shots = armoury.recordShots(fields)
  local w = equipped(range, fields)
  if prepare then prepare(range, w) end
  tap(w)
  return shots, w
end

describe("aim", function()
  it("sends a shot from its muzzle to what is under the crosshair, and past the owner", function()
    local range = ranges.new(60)
    local owner, enemy = ball(range, { 0.5, 0, 0 }, 1, { team = "red" }), ball(range, { 14, 0, 0 }, 1)
    local fields, shots = armoury.recordShots { launchers = { launcher { offset = { 4, 3, 1 } } } }
    local w = equipped(range, fields, { owner = owner })
    tap(w)
    assertNear({ 13, 0, 0 }, w.aimPoint)
    assertNear({ 1, 3, 4 }, shots[1].position)
    assertNear(salvo.vec3(12, -3, -4) / 13 * 100, shots[1].velocity)
    assert.same({ enemy, enemy, owner, "red", w },
      { w.aimTarget, shots[1].aim, shots[1].owner, shots[1].team, shots[1].weapon })
  end)

  it("looks only on its layers, and only so far", function()
    for _, fields in ipairs { { maxAimDistance = 10 }, { aimRaycastLayers = { "world" } } } do
      local shots, w = shotsOf(fields, nil, function(range) ball(range, { 14, 0, 0 }, 1) end)
      assertNear({ fields.maxAimDistance or 1000, 0, 0 }, w.aimPoint)
      assert.is_nil(shots[1].aim)
    end
  end)

  it("turns launchers right by yaw and up by pitch", function()
    local shots = shotsOf {
      launchers = { launcher { yaw = 30, count = 2 }, launcher { yaw = -90, pitch = 30 } },
    }
    assert.equal(3, #shots)
    assertNear({ 86.6025, 0, 50 }, shots[2].velocity)
    assertNear({ 0, 50, -86.6025 }, shots[3].velocity)
  end)

  it("works straight up, and with z as up", function()
    local fields = { launchers = { launcher { offset = { 3, 4, 0 } } } }
    local shot = shotsOf(fields, nil, function(_, w) w:setEye({ 0, 0, 0 }, { 0, 1, 0 }) end)[1]
    assert.near(5, shot.position:length(), 1e-9)
    assertNear({ 0, 100, 0 }, shot.velocity, 0.6)
    assertNear({ 0, -3, 4 }, shotsOf(fields, { up = { 0, 0, 1 } })[1].position)
  end)

  it("spreads evenly over a disc of aimSpread at 100 m", function()
    local inner, widest, sum = 0, 0, salvo.vec3(0, 0, 0)
    for _, shot in ipairs((shotsOf { aimSpread = 5, launchers = { launcher { count = 4000 } } })) do
      local miss = shot.velocity * (100 / shot.velocity.x) - { 100, 0, 0 }
      inner = inner + (miss:length() < 2.5 and 1 or 0)
      widest, sum = math.max(widest, miss:length()), sum + miss
    end
    assert.is_true(widest <= 5 + 1e-9 and widest > 4.99)
    assert.near(1000, inner, 100)
    assertNear({ 0, 0, 0 }, sum / 4000, 0.15)
  end)

  it("keeps spread, yaw and offsets in a 2D world's plane", function()
    for plane, sides in pairs { xy = { "y", "z", -1 }, xz = { "z", "y", 1 } } do
      local least, most = math.huge, -math.huge
      local launchers = { launcher { yaw = 45, offset = { 1, 0, 0 } }, launcher { count = 500 } }
      local shots = shotsOf({ aimSpread = 5, launchers = launchers }, { plane = plane })
      for index, shot in ipairs(shots) do
        assert.equal(0, shot.velocity[sides[2]])
        local miss = 100 * shot.velocity[sides[1]] / shot.velocity.x
        if index > 1 then least, most = math.min(least, miss), math.max(most, miss) end
      end
      assert.near(-4.95, least, 0.05)
      assert.near(4.95, most, 0.05)
      assert.near(sides[3], shots[1].position[sides[1]], 1e-9)
      assert.near(70.7 * sides[3], shots[1].velocity[sides[1]], 4)
    end
  end)

  it("keeps up as up in a side view, whichever way the eye looks", function()
    for _, side in ipairs { 1, -1 } do
      local fields = { maxAimDistance = 1e8, launchers = { launcher { offset = { 0, 1, 2 }, pitch = 30 } } }
      local shot = shotsOf(fields, { plane = "xy" }, function(_, w) w:setEye({ 0, 0 }, { side, 0 }) end)[1]
      assertNear({ 2 * side, 1, 0 }, shot.position)
      assertNear({ 86.6025 * side, 50, 0 }, shot.velocity)
    end
  end)

  it("draws from the weapon's own random stream", function()
    local function secondWeaponsShot(firstFires)
      local range = ranges.new(60)
      local fields, shots = armoury.recordShots { aimSpread = 5 }
      local first, second = equipped(range, { aimSpread = 5 }), equipped(range, fields)
      if firstFires then tap(first) end
      tap(second)
      return shots[1].velocity
    end
    assert.equal(secondWeaponsShot(false), secondWeaponsShot(true))
  end)

  for _, fireType in ipairs { "projectile", "instantHit" } do
    atEveryRate("hits the wall that a muzzle pokes through, with fireType " .. fireType, function(range)
      local wall, struck = range:wall(0.5, 0.55), nil
      local enemy = ball(range, { 3, 0, 0 }, 0.5, { health = 100 })
      tap(equipped(range, {
        fireType = fireType, launchers = { launcher { offset = { 0, 0, 0.8 } } },
        onHit = function(_, _, hit) struck = hit end,
      }))
      range:run(1)
      struck = struck or range:events("collision")[1]
      assert.equal(wall, struck.collider)
      assertNear({ 0.5, 0, 0 }, struck.point)
      assert.equal(100, enemy.health)
    end)
  end

  it("hits a wall at the side that only the muzzle is behind, unless the shot passes such walls", function()
    local ghost = ranges.prefab { collisionMask = { "targets" } }
    for prefab, z in pairs { [armoury.round] = 0.499, [ghost] = 1 } do
      local fields = { launchers = { launcher { projectilePrefab = prefab, offset = { 1, 0, 0 } } } }
      local shots = shotsOf(fields, nil, function(range)
        range.world:addCollider { shape = salvo.box { 10, 10, 0.2 }, position = { 0, 0, 0.6 } }
      end)
      assertNear({ 0, 0, z }, shots[1].position, 1e-6)
    end
  end)

  it("gives the flight that one launch call gives, and previews it", function()
    local range = ranges.new(60)
    range.world:addCollider { shape = salvo.plane { 0, 1, 0 }, position = { 0, -4, 0 } }
    local shell = ranges.falling { startSpeed = 20 }
    local w = equipped(range, { launchers = { launcher { projectilePrefab = shell, offset = { 0, 1, 0 } } } })
    local predicted = range.world:predict(w:previewLaunch())
    tap(w)
    range.world:launch(shell, { position = { 0, 1, 0 }, lookAt = { 1000, 0, 0 } })
    range:run(2)
    local hits = range:events "collision"
    assertNear({ 19.96, -4, 0 }, hits[1].point, 0.01)
    assertNear(hits[1].point, hits[2].point, 1e-9)
    assertNear(hits[1].point, predicted.hit.point)
  end)
end)

describe("an instant hit", function()
  atEveryRate("meets a moving target where it is at the shot's instant", function(range)
    local owner, info = range.world:addTarget {}, nil
    ball(range, { 50, 0, -25 }, 1, { velocity = { 0, 0, 100 }, onDamage = function(_, got) info = got end })
    equipped(range, {
      fireType = "instantHit", fireRate = 4, continuousFire = true, launchers = {},
      instantHitDamage = 7, instantHitMomentum = 3, hitEffect = "puff",
    }, { owner = owner }):startFiring()
    range:run(1)
    range:assertTimes("damage", { 0.25 })
    range:assertTimes("effect", { 0.25 })
    range:assertTimes("launch", {})
    assert.same({ 7, owner, "instantHit" }, { info.amount, info.source, info.kind })
    assertNear({ 3, 0, 0 }, info.impulse)
    assertNear({ 49, 0, 0 }, info.point)
  end)

  it("pushes a collider with each ray, and reaches only maxAimDistance", function()
    for reach, pushes in pairs { [9] = 0, [11] = 3 } do
      local range = ranges.new(60)
      range:wall(10, 11)
      tap(equipped(range, {
        fireType = "instantHit", instantHitMomentum = 3, maxAimDistance = reach,
        launchers = { salvo.Launcher { count = 3 } },
      }))
      range:run(0.1)
      assert.equal(pushes, #range:events "impulse")
    end
  end)
end)
