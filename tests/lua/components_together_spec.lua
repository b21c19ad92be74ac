-- Stock components in company: fragments next to surfaces, seekers among changing sides, and teleports.
local salvo = require "salvo"
local ranges = require "range"

local atEveryRate, assertNear, prefab = ranges.atEveryRate(it), ranges.assertNear, ranges.prefab

local function ball(range, position, team)
  return range.world:addTarget { shape = salvo.sphere(0.5), position = position, health = 100, team = team }
end

local function split(fragment, fields)
  fields.projectilePrefab, fields.minCount = fragment, fields.minCount or 1
  return salvo.ProjectileSplit(fields)
end

local function lastLaunch(range)
  local launches = range:events "launch"
  assert.is_true(#launches > 1)
  return launches[#launches]
end

describe("fragments", function()
  local function grenade(fragment)
    return prefab {
      collisionRadius = 0.05, collisionBehaviour = "rigidbody", bounciness = 0, friction = 10,
      components = {
        salvo.TimedFuse { delay = 2 }, split(fragment, { splitDirection = "normal", maxSplitAngle = 0 }),
      },
    }
  end

  local floors = {
    plane = salvo.plane { 0, 1, 0 },
    box = salvo.compound { { shape = salvo.box { 9, 2, 9 }, position = { 0, -1, 0 } } },
    mesh = salvo.mesh({ { -9, 0, -9 }, { 9, 0, -9 }, { 0, 0, 9 } }, { 1, 2, 3 }),
  }
  for name, shape in pairs(floors) do
    atEveryRate("start clear of a corner with a " .. name .. " floor", function(range)
      range.world:addCollider { shape = shape }
      range:wall(0.1, 1)
      range:fire(grenade(prefab { collisionRadius = 0.3 }), { 0, 0.2, 0 }, { 0, -1, 0 })
      range:run(2.2)
      assertNear({ -0.2, 0.3, 0 }, lastLaunch(range).position)
      assert.equal(1, range.world.projectileCount)
    end)
  end

  atEveryRate("that have a shape start clear", function(range)
    range:floor()
    range:fire(grenade(prefab { shape = salvo.box { 0.4, 0.4, 0.4 } }), { 0, 0.2, 0 }, { 0, -1, 0 })
    range:run(2.2)
    assertNear({ 0, 0.2 * math.sqrt(3), 0 }, lastLaunch(range).position)
    assert.equal(1, range.world.projectileCount)
  end)

  atEveryRate("are not pushed through a thin ceiling", function(range)
    range:floor()
    range.world:addCollider { shape = floors.mesh, position = { 0, 0.3, 0 } }
    range:fire(grenade(prefab { collisionRadius = 1 }), { 0, 0.2, 0 }, { 0, -1, 0 })
    range:run(2.2)
    assert.near(0.15, lastLaunch(range).position.y, 0.15)
  end)

  atEveryRate("follow the normal of a deck that has tilted under their parent", function(range)
    local deck = range.world:addCollider { shape = floors.box }
    range:fire(grenade(prefab {}), { 0, 0.2, 0 }, { 0, -1, 0 })
    range:run(0.5)
    for tick = 1, range.rate do
      deck:moveTo({ 0, 0, 0 }, salvo.axisAngle({ 0, 0, 1 }, 20 * tick / range.rate))
      range:step(1 / range.rate)
    end
    range:run(0.6)
    local tilt = math.rad(20)
    assertNear({ -math.sin(tilt), math.cos(tilt), 0 }, lastLaunch(range).velocity:normalized())
  end)

  for _, kind in ipairs { "addCollider", "addTarget" } do
    atEveryRate("leave a turned body from " .. kind .. " along its present normal", function(range)
      local body = range.world[kind](range.world, {
        shape = salvo.sphere(1), rotation = salvo.axisAngle({ 1, 0, 0 }, 50),
      })
      range:fire(prefab { components = {
        salvo.Sticky {}, salvo.TimedFuse { delay = 1 },
        split(prefab { collisionRadius = 0.25 }, { splitDirection = "normal", maxSplitAngle = 0 }),
      } }, { -3, 0, 0 }, { 10, 0, 0 })
      range:run(0.5)
      body.rotation = salvo.axisAngle({ 0, 1, 0 }, 90) * body.rotation
      range:run(0.6)
      assertNear({ 0, 0, 1 }, lastLaunch(range).velocity:normalized())
      assertNear({ 0, 0, 1.25 }, lastLaunch(range).position)
    end)
  end

  for sparesVictim, health in pairs { [true] = 90, [false] = 60 } do
    atEveryRate(("with sparesVictim = %s leave the victim %d"):format(sparesVictim, health), function(range)
      local victim, behind = ball(range, { 5, 0, 0 }), ball(range, { 8, 0, 0 })
      local shard = prefab { components = { salvo.ImpactDamage {} } }
      range:fire(prefab { components = {
        salvo.ImpactDamage {}, split(shard, { minCount = 3, maxSplitAngle = 0, sparesVictim = sparesVictim }),
      } }, { 0, 0, 0 }, { 20, 0, 0 })
      range:run(2)
      assert.same({ health, 160 - health }, { victim.health, behind.health })
    end)
  end

  atEveryRate("with sparesVictim seek another target, and stop at a wall", function(range)
    local victim, other = ball(range, { 5, 0, 0 }), ball(range, { 15, 6, 0 })
    local hornet = prefab { startSpeed = 20, components = {
      salvo.HomingMovement { angularTrackingSpeed = 360 }, salvo.EnemySeeker {}, salvo.ImpactDamage {},
    } }
    local hive = prefab { components = { split(hornet, { maxSplitAngle = 0, sparesVictim = true }) } }
    range:fire(hive, { 0, 0, 0 }, { 20, 0, 0 }, { aim = victim })
    range:run(3)
    assert.same({ 100, 90 }, { victim.health, other.health })
    range:wall(2, 2.1)
    range:fire(hive, { 0, 0, 0 }, { 20, 0, 0 })
    range:run(3)
    assert.same({ 100, 90, 0 }, { victim.health, other.health, range.world.projectileCount })
  end)
end)

describe("markHit and hasHit", function()
  it("share the list that clearHits empties", function()
    local range = ranges.new(60)
    local near, far = ball(range, { 5, 0, 0 }), ball(range, { 15, 0, 0 })
    local p = range:fire(prefab { components = { salvo.ImpactDamage {} } }, { 0, 0, 0 }, { 10, 0, 0 })
    p:markHit(near)
    p:markHit(far)
    range:run(1)
    assert.is_true(p:hasHit(far))
    p:clearHits()
    assert.is_false(p:hasHit(far))
    assert.error_matches(function() p:markHit(range:floor()) end, "a target or a targetable projectile")
    range:run(1)
    assert.same({ 100, 90 }, { near.health, far.health })
  end)
end)

describe("a seeker", function()
  -- It stands still, so the nearest enemy stays the nearest.
  local function watcher(range, fields, options)
    local components = { salvo.HomingMovement { speed = 0 }, salvo.EnemySeeker(fields) }
    return range:fire(prefab { components = components }, { 0, 0, 0 }, { 0, 0, 0 }, options)
  end

  for name, change in pairs {
    ["joins its team"] = function(_, target) target.team = "blue" end,
    ["is on the team that it joins"] = function(p) p.team = "red" end,
    ["becomes its owner"] = function(p, target) p.owner = target end,
  } do
    atEveryRate("drops at its next look a target that " .. name, function(range)
      local near, far = ball(range, { 5, 0, 0 }, "red"), ball(range, { 9, 0, 0 }, "green")
      local p = watcher(range, { checkPeriod = 0.25 }, { team = "blue" })
      range:run(0.6)
      change(p, near)
      range:run(0.1)
      assert.equal(near, p.aimTarget)
      range:run(0.1)
      assert.equal(far, p.aimTarget)
    end)
  end

  atEveryRate("keeps a friend that it was aimed at, until that is its owner", function(range)
    local friend, enemy = ball(range, { 9, 0, 0 }, "blue"), ball(range, { 5, 0, 0 }, "red")
    local p = watcher(range, {}, { team = "blue", aim = friend })
    range:run(1)
    assert.equal(friend, p.aimTarget)
    p.owner = friend
    range:run(0.2)
    assert.equal(enemy, p.aimTarget)
  end)

  atEveryRate("with needsSight picks the nearest enemy that is not behind its coverLayers", function(range)
    local wall = range:wall(2, 3)
    local hidden = ball(range, { 5, 0, 0 })
    ball(range, { 6, 1, 0 })
    local blind = watcher(range, { needsSight = true })
    range:run(0.3)
    assert.is_nil(blind.aimTarget)
    local visible = ball(range, { -20, 0, 0 })
    assert.equal(visible, watcher(range, { needsSight = true }).aimTarget)
    assert.equal(hidden, watcher(range, {}).aimTarget)
    assert.equal(hidden, watcher(range, { needsSight = true, coverLayers = { "smoke" } }).aimTarget)
    wall:remove()
    range:run(0.2)
    assert.equal(hidden, blind.aimTarget)
  end)

  atEveryRate("that pierces visits each target once", function(range)
    local targets = { ball(range, { 10, 0, 0 }), ball(range, { 25, 8, 0 }), ball(range, { 45, 0, 5 }) }
    range:fire(prefab { startSpeed = 20, components = {
      salvo.HomingMovement { angularTrackingSpeed = 360 }, salvo.EnemySeeker {}, salvo.ImpactDamage {},
      salvo.Piercing { maxPierces = 2 },
    } }, { 0, 0, 0 }, { 20, 0, 0 })
    range:run(6)
    assert.same({ 90, 90, 90 }, { targets[1].health, targets[2].health, targets[3].health })
  end)
end)

describe("falloff", function()
  atEveryRate("counts the flight between teleports, and not the jumps", function(range)
    local target = ball(range, { -19.5, 40, 0 })
    local fading = prefab { components = { salvo.ImpactDamage { damage = 50, falloffEnd = 100 } } }
    local p = range:fire(fading, { 0, 0, 0 }, { 10, 0, 0 })
    range:run(1)
    p.position = { 500, 0, 0 }
    range:run(2)
    p.position = { -25, 40, 0 }
    range:run(1)
    assert.near(50 * (1 - (10 + 20 + 5) / 100), 100 - target.health, 1e-3)
  end)
end)

describe("Piercing", function()
  for _, velocity in ipairs { { -5, 0, 0 }, { 5, 0, 0 }, { 0, 4, 0 } } do
    atEveryRate(("counts once a mesh wall that moves at %s"):format(salvo.vec3(velocity)), function(range)
      local faces = salvo.mesh(
        { { 0, -9, -9 }, { 0, 9, -9 }, { 0, 0, 9 }, { 0.3, -9, -9 }, { 0.3, 9, -9 }, { 0.3, 0, 9 } },
        { 1, 2, 3, 4, 5, 6 })
      range.world:addCollider { shape = faces, position = { 5, 0, 0 }, velocity = velocity }
      local p = range:fire(prefab { components = {
        salvo.ImpactDamage { impulse = 1 }, salvo.Piercing { maxThickness = 0.4 },
      } }, { 0, 0, 0 }, { 30, 0, 0 })
      range:run(1)
      assert.same({ true, 1 }, { p.alive, #range:events "impulse" })
      assert.near(30 * math.sqrt(1 - 0.3 / 0.4), p.velocity.x, 1e-3)
    end)
  end
end)
