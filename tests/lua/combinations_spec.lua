local salvo = require "salvo"
local firingRange = require "firing_range"

local function pick(...) return (select(math.random(select("#", ...)), ...)) end
local function coin() return math.random() < 0.5 end

local function within(size)
  return (salvo.vec3(math.random(), math.random(), math.random()) * 2 - { 1, 1, 1 }) * size
end

local fragment = firingRange.prefab { maxLifeTime = 0.3, salvo.ImpactDamage {}, salvo.Sticky {} }
local EVERYTHING = { "world", "targets", "projectiles" }

local function anySteering(delay)
  local lost = pick("straight", "destroy", "explode")
  return pick(
    salvo.GravityMovement { activationDelay = delay, drag = pick(0, 5) },
    salvo.BallisticMovement { activationDelay = delay, ballisticCoefficient = pick(0.001, 0.5) },
    salvo.ThrustMovement { activationDelay = delay },
    salvo.TumblingMovement { activationDelay = delay, tumbleTime = pick(0, 0.1) },
    salvo.ChaseMovement { activationDelay = delay, arcHeight = pick(0, 2), whenTargetLost = lost },
    salvo.HomingMovement {
      activationDelay = delay, guidance = pick("pursuit", "lead", "proportional"), whenTargetLost = lost,
    })
end

local function anyPrefab()
  local fields = {
    startSpeed = pick(0, 15, 400), collisionRadius = pick(0, 0.1), maxLifeTime = 1,
    collisionBehaviour = pick("explode", "destroy", "stop", "rigidbody"),
    destroyOnExplosion = pick(true, true, false),
    collisionMask = pick(nil, EVERYTHING), targetable = pick(nil, { radius = 0.3, health = 5 }),
    anySteering(0), anySteering(0.3),
    -- It keeps the seeker's warning away.
    setAim = function() end,
  }
  for _, component in ipairs {
    salvo.TimedFuse { delay = pick(0, 0.5), armOnCollision = coin() },
    salvo.ProximityFuse { trackingRadius = pick(0, 1), armOnCollision = coin(), targetLayers = EVERYTHING },
    salvo.EnemySeeker { retarget = coin(), loseIfAngleMoreThanMax = coin(), maxAngle = pick(0, 45, 180) },
    salvo.ProjectileSplit { projectilePrefab = fragment, splitDirection = pick("forward", "normal") },
    salvo.DamagingExplosion {
      explosionRadius = pick(0, 4), falloff = "linear", measureTo = pick("center", "surface"),
      pushImpulse = 1, friendlyFire = coin(),
      affectedLayers = pick(nil, EVERYTHING), targetLayers = EVERYTHING,
    },
    salvo.ImpactDamage { impulse = 1, falloffEnd = pick(nil, 0, 20) },
    salvo.Piercing { maxThickness = 1, sheetThickness = pick(nil, 0), speedLoss = pick(0, 0.5, 1) },
    salvo.Ricochet { maxAngle = pick(30, 90), maxBounces = 3 },
    salvo.Sticky {},
  } do
    if coin() then table.insert(fields, math.random(#fields + 1), component) end
  end
  return firingRange.prefab(fields)
end

describe("any mix of stock components", function()
  it("flies to its end with no error or NaN, and is predicted without a trace, in seeded cases", function()
    math.randomseed(6)
    local deaths = 0
    for case = 1, firingRange.isFull and 2000 or 60 do
      local range = firingRange.new(pick(10, 60), { plane = pick(nil, nil, "xy", "xz") })
      range:floor(-4)
      range:wall(4, 4.2)
      range:sheets { -4, -4.3 }
      local targets = {}
      for index = 1, 8 do
        local shape = pick(nil, salvo.sphere(1), salvo.box { 2, 2, 2 })
        targets[index] = range:target(within(4), { shape = shape, velocity = within(2), health = 10 })
      end
      local prefab = anyPrefab()
      for _ = 1, 6 do
        local aim = pick(nil, targets[1], within(4))
        local options = { position = within(3), direction = within(1), aim = aim }
        range:launch(prefab, options)
        local hash = range.world:hash()
        options.throughHits = true
        range.world:predict(prefab, options)
        assert.equal(hash, range.world:hash(), "case " .. case)
      end
      range:run(1.5)
      assert.equal(0, range.world.projectileCount, "case " .. case)
      for _, event in ipairs(range:events "destroy") do
        assert.is_true(event.position:length() < 1e4, "case " .. case)
      end
      deaths = deaths + #range:events "death"
    end
    assert.is_true(deaths > 20)
  end)
end)
