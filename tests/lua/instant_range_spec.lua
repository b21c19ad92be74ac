local armoury = require "armoury"
local everyWay = require "every_way"
local ranges = require "range"
local salvo = require "salvo"
local scripts = require "scripts"

local inEveryWay, ball, assertNear = everyWay.inEveryWay(it), everyWay.ball, ranges.assertNear
local hurt = salvo.ImpactDamage { damage = 10 }

local function ray(fields)
  fields.instantRange = fields.instantRange or 100
  fields.components = table.move(fields, 1, #fields, 2, { hurt })
  for index = #fields, 1, -1 do fields[index] = nil end
  return ranges.prefab(fields)
end

local function fire(range, prefab, options)
  options = options or {}
  options.direction = options.direction or { 1, 0, 0 }
  return range.world:launch(prefab, options)
end

local function assertPath(range, corners)
  local segments = range:events "ray"
  assert.equal(#corners - 1, #segments)
  for index, segment in ipairs(segments) do
    assertNear(corners[index], segment.position)
    assertNear(corners[index + 1], segment.point)
  end
end

describe("a projectile with an instantRange", function()
  local rail = ray { salvo.Piercing { maxPierces = 9, maxThickness = 2 }, salvo.GravityMovement {} }

  inEveryWay("pierces at its launch, where moving bodies are then, and then expires", function(r, kept)
    kept.runner = ball(r, { 10, -25, 0 }, 1, { velocity = { 0, 100, 0 } })
    kept.fleeing = ball(r, { 5, 0, 0 }, 1, { velocity = { 100, 0, 0 } })
    kept.beyond = ball(r, { 102, 0, 0 }, 1)
    r:wall(50, 51)
    kept.w = armoury.equipped(r, { equipAnimDelay = 0.25, projectileOverride = rail })
    kept.w:startFiring()
    r:run(0.5)
    assert.same({ 990, 990, 1000 }, { kept.runner.health, kept.fleeing.health, kept.beyond.health })
    r:assertTimes("damage", { 0.25, 0.25 })
    r:assertTimes("destroy", { 0.25 })
    assert.equal("expired", r:events("destroy")[1].reason)
    assertPath(r, { { 0, 0, 0 }, { 9, 0, 0 }, { 29, 0, 0 }, { 50, 0, 0 }, { 51, 0, 0 }, { 100, 0, 0 } })
  end)

  inEveryWay("bounces any number of times within its range", function(r)
    r:wall(1, 2)
    r:wall(-2, -1)
    fire(r, ray { instantRange = 200.5, collisionBehaviour = "bounce", bounciness = 1, startSpeed = 1e4 })
    r:run(0.1)
    assert.equal(100, #r:events "collision")
    assertNear({ 0.5, 0, 0 }, r:events("destroy")[1].position, 0.05)
  end)

  it("never leaves a closed mesh, however fast it is said to be", function()
    local corners = { { 3, 0, 0 }, { -3, 0, 0 }, { 0, 3, 0 }, { 0, -3, 0 }, { 0, 0, 3 }, { 0, 0, -3 } }
    local faces = { 1, 3, 5, 3, 2, 5, 2, 4, 5, 4, 1, 5, 3, 1, 6, 2, 3, 6, 4, 2, 6, 1, 4, 6 }
    local r, mirror = ranges.new(10), ray { collisionBehaviour = "bounce", bounciness = 1, friction = 0 }
    r.world:addCollider { shape = salvo.mesh(corners, faces) }
    r:step(1000)
    for shot = 1, 90 do
      local direction = corners[shot]
        or { r.world:random() - 0.5, r.world:random() - 0.5, r.world:random() - 0.5 }
      fire(r, mirror, { direction = direction, speed = 10 ^ (1 + shot % 6) })
    end
    r:run(0.1)
    assert.equal(90, #r:events "destroy")
    for _, event in ipairs(r:events "destroy") do
      assert.is_true(math.abs(event.position.x) + math.abs(event.position.y) + math.abs(event.position.z) < 3)
    end
  end)

  inEveryWay("splits into more of its kind, which spare the victim", function(r, kept)
    local split = salvo.ProjectileSplit {
      projectilePrefab = ray {}, maxCount = 3, maxSplitAngle = 0, sparesVictim = true,
    }
    kept.first, kept.second = ball(r, { 10, 0, 0 }, 1), ball(r, { 20, 0, 0 }, 1)
    fire(r, ray { split })
    r:run(0.1)
    assert.same({ 990, 970 }, { kept.first.health, kept.second.health })
    r:assertTimes("explode", { 0, 0, 0, 0 })
  end)

  inEveryWay("sets off a proximity fuse on the way", function(r)
    ball(r, { 30, 3, 0 }, 0.1)
    fire(r, ray { salvo.ProximityFuse { trackingRadius = 5, explodeImmediately = true } })
    fire(r, ray { salvo.ProximityFuse { trackingRadius = 5 } })
    r:run(0.1)
    r:assertTimes("explode", { 0, 0 })
    assertNear({ 26, 0, 0 }, r:events("explode")[1].position)
    assertNear({ 30, 0, 0 }, r:events("explode")[2].position)
  end)

  inEveryWay("stays where it sticks, and keeps its fuse", function(r)
    r:wall(40, 41)
    fire(r, ray { salvo.Sticky {}, salvo.TimedFuse { delay = 0.35 } })
    r:run(0.5)
    r:assertTimes("explode", { 0.35 })
    assertNear({ 40, 0, 0 }, r:events("explode")[1].position)
  end)

  inEveryWay("goes straight to its aim if it has a steering that follows one", function(r, kept)
    kept.seen = ball(r, { 30, 40, 0 }, 5)
    kept.shapeless = r.world:addTarget { position = { 0, 0, 9 }, health = 50 }
    fire(r, ray { salvo.HomingMovement { layered = true }, salvo.EnemySeeker { maxAngle = 60, radius = 99 } })
    fire(r, ray { salvo.ChaseMovement {} }, { aim = kept.shapeless })
    r:run(0.1)
    assert.same({ 990, 40 }, { kept.seen.health, kept.shapeless.health })
    assertNear({ 27, 36, 0 }, r:events("ray")[1].point)
  end)

  local mirrorField = salvo.zone "instantMirror" {
    shape = salvo.sphere(2), mask = { "projectiles" },
    onEnter = function(_, _, p) p.velocity = -p.velocity end,
  }

  inEveryWay("crosses zones, which can turn it but neither slow nor bend it", function(r)
    local slab = salvo.box { 2, 9, 9 }
    r.world:addZone { shape = slab, position = { 10, 0, 0 }, timeScale = 0.01, acceleration = { 0, 99, 0 } }
    r.world:addZone(mirrorField, { position = { 30, 0, 0 } })
    fire(r, ray {})
    r:run(0.1)
    r:assertTimes("enter", { 0, 0, 0 })
    assertNear({ 28, 0, 0 }, r:events("enter")[2].position)
    r:assertTimes("destroy", { 0 })
    assertNear({ 28 - 72, 0, 0 }, r:events("destroy")[1].position)
  end)

  it("ends at the world's bounds, and can come in from outside them", function()
    local world = salvo.newWorld { bounds = { min = { -10, 0, 0 }, max = { 10, 0, 0 } } }
    local beyond = world:addTarget { shape = salvo.sphere(1), position = { 12, 0, 0 }, health = 100 }
    world:launch(ray {}, { position = { -20, 0, 0 }, direction = { 1, 0, 0 } })
    world:step(0.1)
    local last = world:events()[#world:events()]
    assert.same({ "destroy", "outOfBounds", 100 }, { last.type, last.reason, beyond.health })
    assertNear({ 10, 0, 0 }, last.position)
  end)

  it("does not hurt a friend that it chases, without hitsTeam", function()
    local world = salvo.newWorld()
    local friend = world:addTarget { position = { 5, 0, 0 }, team = "blue", health = 100 }
    for _, hitsTeam in ipairs { false, true } do
      local options = { aim = friend, team = "blue", with = { salvo.ChaseMovement {} } }
      world:launch(ray { hitsTeam = hitsTeam }, options)
      world:step(0.1)
      assert.equal(hitsTeam and 90 or 100, friend.health)
    end
  end)

  inEveryWay("passes friends, and hits once with a rehitDelay", function(r, kept)
    kept.friend, kept.enemy = ball(r, { 5, 0, 0 }, 1, { team = "blue" }), ball(r, { 9, 0, 0 }, 1)
    fire(r, ray { hitsTeam = false, rehitDelay = 0.01, collisionBehaviour = "nothing" }, { team = "blue" })
    r:run(0.1)
    assert.same({ 1000, 990 }, { kept.friend.health, kept.enemy.health })
  end)

  inEveryWay("lets two duellists kill each other", function(r, kept)
    for side = -1, 1, 2 do
      kept[side] = ball(r, { 5 * side, 0, 0 }, 1, { health = 10 })
      local w = armoury.equipped(r, { equipAnimDelay = 0.15, projectileOverride = rail })
      w.owner = kept[side]
      w:setEye({ 5 * side, 0, 0 }, { -side, 0, 0 })
      w:startFiring()
    end
    r:run(0.3)
    r:assertTimes("death", { 0.15, 0.15 })
  end)

  it("is in a save that is made before the step that flies it", function()
    local r = ranges.new(10)
    r.world.data.target = ball(r, { 10, 0, 0 }, 1)
    fire(r, rail)
    local loaded = salvo.loadWorld(r.world:save())
    loaded:step(0)
    assert.same({ 990, 0 }, { loaded.data.target.health, #loaded:projectiles() })
  end)

  it("takes the path of a timed shot among things that stand still", function()
    local glance = salvo.Ricochet { maxAngle = 40, maxBounces = 3 }
    local pierce = salvo.Piercing { maxThickness = 3 }
    local timed = ranges.prefab { components = { hurt, glance, pierce } }
    local instant = ray { glance, pierce, instantRange = 1e4 }
    local contacts = 0
    for seed = 1, 80 do
      local paths = {}
      for index, prefab in ipairs { timed, instant } do
        local r = ranges.new(1, { seed = seed })
        local function near(reach) return reach * (2 * r.world:random() - 1) end
        for number = 1, 30 do
          local options = { shape = salvo.box { 2, 1, 3 }, position = { 12 + near(10), near(4), near(4) } }
          options.rotation = salvo.lookRotation { near(1), near(1), near(1) }
          r.world[number % 3 == 0 and "addTarget" or "addCollider"](r.world, options)
        end
        fire(r, prefab)
        r:step(1000)
        paths[index] = r:events "collision"
      end
      assert.equal(#paths[1], #paths[2])
      for index, contact in ipairs(paths[1]) do assertNear(contact.point, paths[2][index].point) end
      contacts = contacts + #paths[1]
    end
    assert.is_true(contacts > 80)
  end)

  it("is predicted", function()
    local r = ranges.new(10)
    r:wall(20, 21)
    local flight = r.world:predict(ray {}, { direction = { 1, 0, 0 } })
    assertNear({ 20, 0, 0 }, flight.hit.point)
    assert.equal(0, flight.time)
  end)

  it("is aimed with no lead, within its range, and inherits no velocity", function()
    local r = ranges.new(10)
    local runner = ball(r, { 30, 40, 0 }, 1, { velocity = { 0, 0, 50 } })
    local options = { target = runner, inheritVelocity = { 0, 0, 9 } }
    local solution = r.world:solveAim(rail, options)
    assertNear({ 0.6, 0.8, 0 }, solution.direction)
    fire(r, rail, { direction = solution.direction, inheritVelocity = options.inheritVelocity })
    r:run(0.1)
    assert.same({ 990, 0 }, { runner.health, solution.time })
    assert.same({ nil, "the target is out of reach" }, { r.world:solveAim(rail, { target = { 101, 0, 0 } }) })
  end)

  it("gives each segment a key of its own", function()
    local r, keys = ranges.new(10), {}
    r:wall(5, 5.1)
    r:wall(7, 7.1)
    fire(r, rail)
    r:run(0.1)
    for _, segment in ipairs(r:events "ray") do
      assert.is_nil(keys[segment.key])
      keys[segment.key] = true
    end
    assert.equal(5, #r:events "ray")
  end)

  it("leaves what is in flight alone when a reload gives it one, and needs a speed", function()
    local source = 'salvo.projectile "instantLater" { startSpeed = %d, instantRange = %s }'
    assert(scripts.load(source:format(10, "nil"), "later.lua"))
    local r = ranges.new(10)
    local p = fire(r, "instantLater")
    assert(scripts.load(source:format(10, 50), "later.lua"))
    fire(r, "instantLater")
    r:run(1)
    assertNear({ 10, 0, 0 }, p.position)
    assertPath(r, { { 0, 0, 0 }, { 50, 0, 0 } })
    scripts.assertLoadFails(1, "instantRange needs a startSpeed", source:gsub("Later", "Still"):format(0, 50))
  end)
end)
