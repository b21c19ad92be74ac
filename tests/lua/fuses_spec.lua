local salvo = require "salvo"
local firingRange = require "firing_range"

local atEachRate, near = firingRange.it, firingRange.near

describe("TimedFuse", function()
  atEachRate("explodes after its delay, between ticks", function(range)
    range:fire { startSpeed = 10, salvo.TimedFuse { delay = 0.737 } }
    range:run(1)
    near({ 7.37, 0, 0 }, range:only("explode").position)
  end)

  atEachRate("counts from the first collision only, with armOnCollision", function(range)
    range:wall(5, 6)
    range:wall(-2, -1)
    range:fire {
      startSpeed = 10, collisionBehaviour = "bounce", bounciness = 1,
      salvo.TimedFuse { delay = 1, armOnCollision = true },
    }
    range:run(3)
    near(1.5, range:only("explode").time, 1e-4)
  end)

  atEachRate("runs on a mine that does not move, but not in an empty step", function(range)
    local mine = range:fire({ startSpeed = 0, salvo.TimedFuse { delay = 0.55 } }, { position = { 1, 2, 3 } })
    range:step(0)
    assert.is_true(mine.alive)
    assert.equal(salvo.vec3(1, 2, 3), mine.position)
    near(1, mine.forward:length())
    range:run(1)
    near(0.55, range:only("explode").time, 1e-6)
    near({ 1, 2, 3 }, range:only("explode").position)
  end)
end)

describe("ProximityFuse", function()
  local function burst(range, fuse, options)
    range:fire({ startSpeed = 1200, salvo.ProximityFuse(fuse) }, options)
    range:run(0.2)
    return range:only("explode").position
  end

  atEachRate("explodes at the closest approach", function(range)
    range:target { 30, 3, 0 }
    near({ 30, 0, 0 }, burst(range, { trackingRadius = 5 }))
  end)

  atEachRate("explodes on entry with explodeImmediately", function(range)
    range:target { 30, 3, 0 }
    near({ 26, 0, 0 }, burst(range, { trackingRadius = 5, explodeImmediately = true }))
  end)

  atEachRate("finds the closest approach to an enemy that moves", function(range)
    range:target({ 30, 3, 0 }, { velocity = { -300, 0, 0 } })
    near({ 30 * 1200 / 1500, 0, 0 }, burst(range, { trackingRadius = 5 }))
  end)

  atEachRate("passes friends, its owner and enemies beyond trackingRadius", function(range)
    local owner = range:target({ 10, 0.5, 0 }, { team = "red" })
    range:target({ 20, 0.5, 0 }, { team = "red" })
    range:target({ 30, 1.01, 0 }, { team = "blue" })
    range:target({ 40, 0.99, 0 }, { team = "blue" })
    near({ 40, 0, 0 }, burst(range, { trackingRadius = 1 }, { owner = owner }))
  end)

  atEachRate("is safe until armingDelay", function(range)
    range:target { 30, 1, 0 }
    range:target { 90, 1, 0 }
    near({ 90, 0, 0 }, burst(range, { armingDelay = 0.05 }))
  end)

  atEachRate("senses only targetLayers", function(range)
    range:target { 30, 1, 0 }
    range:target({ 60, 1, 0 }, { layer = "aircraft" })
    near({ 60, 0, 0 }, burst(range, { targetLayers = { "aircraft" } }))
  end)

  atEachRate("counts armingDelay from the first collision with armOnCollision", function(range)
    range:target { 4, 1, 0 }
    range:wall(5, 6)
    range:fire {
      startSpeed = 10, collisionBehaviour = "stop",
      salvo.ProximityFuse { armOnCollision = true, armingDelay = 0.25 },
    }
    range:run(1)
    near(0.75, range:only("explode").time, 1e-4)
  end)

  atEachRate("lets a still mine wait for an enemy that walks in", function(range)
    range:target({ 10, 0, 0 }, { velocity = { -3, 0, 0 } })
    range:fire { startSpeed = 0, salvo.ProximityFuse { trackingRadius = 2, explodeImmediately = true } }
    range:run(3)
    near(8 / 3, range:only("explode").time, 1e-4)
  end)

  atEachRate("sees a new enemy only at the next search with updateTargetDelay", function(range)
    range:fire { startSpeed = 0, salvo.ProximityFuse { updateTargetDelay = 0.5, explodeImmediately = true } }
    range:run(0.2)
    range:target { 1, 0, 0 }
    range:run(1)
    near(0.5, range:only("explode").time, 1e-4)
  end)

  atEachRate("is not told early of a still enemy because another moves fast", function(range)
    local sleeper = range:target { 20, 0, 0 }
    range:target({ 0, 500, 0 }, { velocity = { 0, 300, 0 } })
    range:fire { startSpeed = 0, salvo.ProximityFuse { updateTargetDelay = 0.5, explodeImmediately = true } }
    range:run(0.2)
    sleeper.position = { 1, 0, 0 }
    range:run(1)
    near(0.5, range:only("explode").time, 1e-4)
  end)

  atEachRate("stays exact between searches", function(range)
    range:target { 130, 3, 0 }
    near({ 130, 0, 0 }, burst(range, { trackingRadius = 5, updateTargetDelay = 0.15 }))
  end)

  it("takes a new radius at a reload", function()
    local function load(radius)
      assert(salvo.loadString(([[local salvo = require "salvo"
        salvo.projectile "reloadedFuse" {
          components = { salvo.ProximityFuse { trackingRadius = %d, explodeImmediately = true } },
        }]]):format(radius), "reloadedFuse.lua"))
    end
    local range = firingRange.new(60)
    load(1)
    range:target { 30, 3, 0 }
    range:launch "reloadedFuse"
    range:run(0.5)
    load(5)
    range:run(2)
    near({ 26, 0, 0 }, range:only("explode").position)
  end)
end)

describe("EnemySeeker", function()
  -- It cannot turn, so the geometry stays plain.
  local function seek(range, seeker, options, speed)
    local aimedAt = {}
    return range:fire({
      startSpeed = speed or 0,
      salvo.HomingMovement { angularTrackingSpeed = 0 }, salvo.EnemySeeker(seeker),
      setAim = function(_, p) aimedAt[#aimedAt + 1] = p.age end,
    }, options), aimedAt
  end

  atEachRate("aims at the nearest enemy at once", function(range)
    range:target({ 2, 0, 0 }, { team = "red" })
    range:target { 9, 0, 0 }
    local nearest = range:target { -5, 0, 0 }
    assert.equal(nearest, seek(range, {}, { team = "red" }).aim)
  end)

  atEachRate("looks only within radius, maxAngle and targetLayers", function(range)
    range:target({ 1, 1.01, 0 }, { layer = "aircraft" })
    range:target { 3, 0, 0 }
    local wanted = range:target({ 6, 5.9, 0 }, { layer = "aircraft" })
    assert.equal(wanted, seek(range, { maxAngle = 45, radius = 8.5, targetLayers = { "aircraft" } }).aim)
    assert.is_nil(seek(range, { maxAngle = 45, radius = 8.4, targetLayers = { "aircraft" } }).aim)
  end)

  atEachRate("looks after delay and then every checkPeriod", function(range)
    local first = range:target { 5, 0, 0 }
    local second = range:target { 9, 0, 0 }
    local p, aimedAt = seek(range, { delay = 0.13, checkPeriod = 0.37 })
    range:run(0.6)
    first:remove()
    range:run(0.6)
    assert.equal(second, p.aim)
    assert.equal(3, #aimedAt)
    near(0.13, aimedAt[1], 1e-6)
    near(0.13 + 2 * 0.37, aimedAt[3], 1e-6)
  end)

  atEachRate("keeps its target unless retarget is set", function(range)
    local first = range:target { 9, 0, 0 }
    local loyal, fickle = seek(range, {}), seek(range, { retarget = true })
    local nearer = range:target { 5, 0, 0 }
    range:run(0.3)
    assert.equal(first, loyal.aim)
    assert.equal(nearer, fickle.aim)
  end)

  atEachRate("loses a target that leaves the cone only with loseIfAngleMoreThanMax", function(range)
    local target = range:target { 10.5, 5, 0 }
    local keeping = seek(range, { maxAngle = 45 }, nil, 10)
    local losing, aimedAt = seek(range, { maxAngle = 45, loseIfAngleMoreThanMax = true }, nil, 10)
    range:run(1)
    assert.equal(target, keeping.aim)
    assert.is_nil(losing.aim)
    near(0.6, aimedAt[2], 1e-6)
  end)

  atEachRate("keeps an aim at a point until it finds an enemy", function(range)
    local p = seek(range, { retarget = true }, { aim = { 1, 2, 3 } })
    range:run(0.3)
    near({ 1, 2, 3 }, p.aimPoint)
    local enemy = range:target { 5, 0, 0 }
    range:run(0.3)
    assert.equal(enemy, p.aim)
  end)

  it("wakes when a reload asks it to retarget", function()
    local function load(retarget)
      assert(salvo.loadString(([[local salvo = require "salvo"
        salvo.projectile "reloadedSeeker" {
          startSpeed = 0, components = { salvo.HomingMovement {}, salvo.EnemySeeker { retarget = %s } },
        }]]):format(retarget), "reloadedSeeker.lua"))
    end
    local range = firingRange.new(60)
    load(false)
    range:target { 9, 0, 0 }
    local p, nearer = range:launch "reloadedSeeker", range:target { 5, 0, 0 }
    range:run(0.5)
    load(true)
    range:run(0.2)
    assert.equal(nearer, p.aim)
  end)

  it("warns, with file and line, if no steering uses its aim", function()
    local folder = require("shell").newFolder()
    finally(function() folder:remove() end)
    local function warningsFor(steering)
      folder:write("a.lua", ([[local salvo = require "salvo"
        salvo.projectile "blind" { components = { salvo.%s {},
          salvo.EnemySeeker {} } }
        salvo.newWorld {}:launch("blind", { direction = { 1, 0, 0 } })]]):format(steering))
      return folder:salvo("run a.lua").stderr
    end
    assert.matches("a.lua:3:.*'blind' has no steering that uses the aim", warningsFor "GravityMovement")
    assert.not_matches("steering", warningsFor "ChaseMovement")
  end)
end)
