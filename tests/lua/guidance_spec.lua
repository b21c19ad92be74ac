local salvo = require "salvo"
local firingRange = require "firing_range"

local atEachRate, near = firingRange.it, firingRange.near

local CASES = firingRange.isFull and 10000 or 300

local function between(low, high) return low + (high - low) * math.random() end

local function anyDirection()
  local height, turn = between(-1, 1), between(0, 2 * math.pi)
  local aside = math.sqrt(1 - height * height)
  return salvo.vec3(aside * math.cos(turn), height, aside * math.sin(turn))
end

-- Takes the target away at 0.5 s, and flies on until 1 s.
local function loseTarget(range, steering)
  local target = range:target { 0, 0, 100 }
  local p = range:fire({ startSpeed = 10, steering }, { aim = target })
  range:run(0.5)
  local velocity = p.velocity
  target:remove()
  range:run(0.5)
  return p, velocity
end

for _, name in ipairs { "HomingMovement", "ChaseMovement" } do
  describe(name, function()
    atEachRate("flies straight at speed without an aim", function(range)
      local p = range:fire { startSpeed = 10, salvo[name] { speed = 25 } }
      range:run(1)
      near({ 25, 0, 0 }, p.position)
    end)

    atEachRate("flies on when its target is lost", function(range)
      local p, velocity = loseTarget(range, salvo[name] {})
      assert.is_true(p.alive and velocity.z > 5)
      near(velocity, p.velocity)
    end)

    for choice, reason in pairs { destroy = "destroyed", explode = "exploded" } do
      atEachRate("is " .. reason .. " when its target is lost, if asked", function(range)
        loseTarget(range, salvo[name] { whenTargetLost = choice })
        assert.equal(reason, range:only("destroy").reason)
        near(0.5, range:only("destroy").time, 1e-6)
      end)
    end
  end)
end

describe("HomingMovement", function()
  atEachRate("hits a target inside its turning circle, and never turns too fast", function(range)
    local target = range:ball({ 0, 0, 10 }, 0.5)
    local p = range:fire({ salvo.HomingMovement { angularTrackingSpeed = 90 } }, { aim = target })
    while p.alive do
      local before = p.velocity
      range:step()
      assert.is_true(before:angleTo(p.velocity) <= 90 * range.dt + 1e-4)
    end
    assert.is_true(range:only("collision").time < 5)
  end)

  atEachRate("turns at angularTrackingSpeed", function(range)
    local p = range:fire({ salvo.HomingMovement { angularTrackingSpeed = 30 } }, { aim = { 0, 1000, 0 } })
    range:run(1)
    near({ 20 * math.cos(math.rad(30)), 10, 0 }, p.velocity)
  end)

  atEachRate("reaches speed at acceleration", function(range)
    local p = range:fire { startSpeed = 10, salvo.HomingMovement { speed = 40, acceleration = 20 } }
    range:run(1)
    near(30, p.velocity.x)
    range:run(1)
    near(40, p.velocity.x)
  end)

  local function crossing(range, settings)
    settings.angularTrackingSpeed = 3600
    local target = range:ball({ 400, 0, 0 }, 0.01, { velocity = { 0, 0, 30 } })
    return range:fire({ startSpeed = 50, maxLifeTime = 20, salvo.HomingMovement(settings) }, { aim = target })
  end

  atEachRate("flies straight to the meeting with lead guidance", function(range)
    crossing(range, { guidance = "lead" })
    range:run(11)
    near(10, range:only("collision").time)
  end)

  atEachRate("trails the target with pursuit guidance", function(range)
    local p = crossing(range, {})
    range:run(1)
    near(0, p.velocity:angleTo(p.aimPoint - p.position), 0.6)
  end)

  atEachRate("turns navigationConstant times as fast as the bearing, and hits", function(range)
    local p = crossing(range, { guidance = "proportional", navigationConstant = 3 })
    range:run(2)
    local bearing = (p.aimPoint - p.position):angleTo { 1, 0, 0 }
    near(3, p.velocity:angleTo { 1, 0, 0 } / bearing, 0.1)
    range:run(10)
    range:only "collision"
  end)

  atEachRate("turns back within a 2D world's plane", function(range)
    local target = range:ball({ -30, 0, 0 }, 0.5)
    local p = range:fire({ salvo.HomingMovement { angularTrackingSpeed = 180 } }, { aim = target })
    while p.alive do
      range:step()
      near(0, p.position.z, 1e-9)
    end
    range:only "collision"
  end, { plane = "xy" })

  it(("never orbits a still target, in %d cases"):format(CASES), function()
    math.randomseed(8)
    local guidances = { "pursuit", "lead", "proportional" }
    local missile = firingRange.prefab { maxLifeTime = false, salvo.HomingMovement {} }
    for case = 1, CASES do
      local range = firingRange.new(firingRange.RATES[case % 3 + 1], { events = {} })
      local speed, turnRate = between(2, 300), between(30, 720)
      local radius = speed / math.rad(turnRate)
      local place = anyDirection() * between(0, 4 * radius)
      local target = range:ball(place, between(0.02, 1))
      local p = range:launch(missile, { aim = target, speed = speed, direction = anyDirection() })
      local homing = p:getComponent "HomingMovement"
      homing.speed, homing.angularTrackingSpeed, homing.guidance = speed, turnRate, guidances[math.random(3)]
      -- Out of the circle, once round it and in again, with no time for a second lap.
      local limit = (place:length() + (2 * math.pi + 4) * radius) / speed + 4 * range.dt
      while p.alive and range.world.time < limit do
        range.world:step(range.dt)
      end
      assert.is_false(p.alive, ("case %d: %s, %g m/s, %g degrees a second"):format(case, homing.guidance,
        speed, turnRate))
    end
  end)
end)

describe("ChaseMovement", function()
  atEachRate("arrives at a target with no shape, without overshooting", function(range)
    local target = range:target { 0, 3, 4 }
    range:fire({ salvo.ChaseMovement { speed = 7 }, salvo.ImpactDamage {} }, { aim = target })
    range:run(1)
    near(5 / 7, range:only("collision").time, 1e-4)
    near({ 0, 3, 4 }, range:only("explode").position)
    assert.equal(10, target.data.taken)
  end)

  atEachRate("lobs arcHeight high, and takes no longer", function(range)
    local p = range:fire({ startSpeed = 10, salvo.ChaseMovement { arcHeight = 3 } }, { aim = { 20, 0, 0 } })
    range:run(0.5)
    near({ 5, 2.25, 0 }, p.position)
    range:run(0.5)
    near({ 10, 3, 0 }, p.position)
    range:run(1.5)
    near(2, range:only("explode").time, 1e-4)
    near({ 20, 0, 0 }, range:only("explode").position)
  end)

  atEachRate("lobs no higher than twice the distance", function(range)
    local p = range:fire({ startSpeed = 1, salvo.ChaseMovement { arcHeight = 50 } }, { aim = { 1, 0, 0 } })
    range:run(0.5)
    near({ 0.5, 2, 0 }, p.position)
  end)

  atEachRate("still arrives after a script knocks it off a fast lob", function(range)
    range:fire({
      startSpeed = 400, salvo.ChaseMovement { arcHeight = 2 },
      onLaunch = function(self, p) p:after(0.001, self, "halt") end,
      halt = function(_, p) p.velocity = { 0, 0, 0 } end,
    }, { aim = { 1, 0, 0 } })
    range:run(0.3)
    near({ 1, 0, 0 }, range:only("explode").position)
  end)

  atEachRate("resumes the launch direction, if asked", function(range)
    near({ 5, 0, 5 }, loseTarget(range, salvo.ChaseMovement { whenTargetLost = "resume" }).position)
  end)

  it(("never misses a slower target that swerves, in %d cases"):format(CASES), function()
    math.randomseed(4)
    local arrow = firingRange.prefab { maxLifeTime = false, salvo.ChaseMovement {}, salvo.ImpactDamage {} }
    for case = 1, CASES do
      local range = firingRange.new(firingRange.RATES[case % 3 + 1], { events = {} })
      local speed = between(5, 300)
      local targetSpeed, place = speed * between(0, 0.95), anyDirection() * (speed * between(0, 1))
      local target = range:target(place, { shape = case % 2 == 0 and salvo.sphere(between(0.01, 1)) or nil })
      local p = range:launch(arrow, { aim = target, direction = anyDirection() })
      local chase = p:getComponent "ChaseMovement"
      chase.speed, chase.arcHeight = speed, case % 5 == 0 and between(0, 10) or 0
      local limit = place:length() / (speed - targetSpeed) + range.dt
      while p.alive and range.world.time < limit do
        local fleeing = (target.center - p.position):normalized()
        local swerve = (anyDirection() + fleeing * (case % 4)):normalized() * targetSpeed
        if case % 7 < 3 then
          target:moveTo(target.position + swerve * range.dt)
        else
          target.velocity = swerve
        end
        range.world:step(range.dt)
      end
      assert.equal(10, target.data.taken, "case " .. case)
    end
  end)
end)
