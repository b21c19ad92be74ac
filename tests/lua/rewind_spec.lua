local salvo = require "salvo"
local scripts = require "scripts"
local puppets = require "puppets"

local TRIALS = os.getenv "SALVO_FULL" and 300 or 8

local Log = salvo.component "Log" {}
function Log.onCollision(_, p, hit)
  table.insert(p.data.log, { part = hit.part, point = hit.point, time = hit.time })
end

local Drift = salvo.component "Drift" {}
function Drift.calculateVelocity(_, p, dt)
  return p.velocity + salvo.vec3(0, math.sin(20 * p.age), 0) * (30 * dt)
end

local Curl = salvo.component "Curl" {}
Curl.calculateVelocity = salvo.kernel(function(_, p, dt) return p.velocity + salvo.vec3(3, 0, 0) * dt end)

local Veer = salvo.component "Veer" {}
function Veer.onUpdate(_, p, dt) p.velocity = p.velocity + salvo.vec3(2, 0, 0) * dt end

local steerings = {
  straight = {}, gravity = { salvo.GravityMovement {} }, ballistic = { salvo.BallisticMovement {} },
  thrust = { salvo.ThrustMovement {} },
  tumbling = { salvo.TumblingMovement { launchSpeed = 25, launchTumbleAngle = 3 } },
  homing = { salvo.HomingMovement {} }, chase = { salvo.ChaseMovement {} },
  seeking = { salvo.HomingMovement {}, salvo.EnemySeeker {} },
  scripted = { Drift {} }, kernel = { Curl {} }, updating = { Veer {} },
  piercing = { salvo.Piercing { maxPierces = 3 } },
}
for name, components in pairs(steerings) do
  table.insert(components, Log {})
  salvo.projectile(name) { startSpeed = 25, collisionRadius = 0.05, components = components }
end

-- Plays the same match either way, and gives the hits of a shot that is fired on time or late.
local function hitsOf(prefab, seed, isLate)
  local world = salvo.newWorld { history = 1, seed = seed }
  local dt = ({ 1 / 30, 1 / 60, 1 / 144 })[seed % 3 + 1]
  local crowd, log = { puppets.add(world, seed, 40), puppets.add(world, -seed, 0) }, {}
  local from, delay = crowd[1].vector(1):normalized() * 4, math.ceil(crowd[1].number(0.05, 0.3) / dt)
  for tick = -3, math.ceil(0.5 / dt) do
    if tick == (isLate and delay or 0) then
      world:launch(prefab, {
        position = from, direction = -from, aim = prefab ~= "seeking" and crowd[1].body or nil,
        data = { log = log }, rewind = tick * dt,
      })
    end
    for _, puppet in ipairs(crowd) do puppet:flail() end
    world:step(dt)
  end
  assert.same({}, world:errors())
  return log
end

describe("a rewound shot", function()
  for name in pairs(steerings) do
    it("hits what it would have hit back then: " .. name, function()
      local count = 0
      for seed = 1, TRIALS do
        local onTime, late = hitsOf(name, seed, false), hitsOf(name, seed, true)
        assert.equal(#onTime, #late, "seed " .. seed)
        for i, hit in ipairs(onTime) do
          assert.equal(hit.part, late[i].part)
          assert.near(0, (hit.point - late[i].point):length(), 1e-3)
          assert.near(hit.time, late[i].time, 1e-4)
        end
        count = count + #late
      end
      assert.is_true(count >= TRIALS / 2)
    end)
  end
end)

salvo.projectile "round" {
  startSpeed = 100, collisionRadius = 0, components = { salvo.ImpactDamage { damage = 10 } },
}
salvo.projectile "dart" { startSpeed = 100, collisionRadius = 0, components = { salvo.Sticky {} } }
salvo.projectile "airburst" {
  startSpeed = 100, collisionRadius = 0,
  components = { salvo.TimedFuse { delay = 0.08 },
    salvo.DamagingExplosion { explosionRadius = 2.5, damage = 10 } },
}
salvo.projectile "flak" {
  startSpeed = 100, collisionRadius = 0,
  components = { salvo.ProximityFuse { trackingRadius = 2 },
    salvo.DamagingExplosion { explosionRadius = 2.5, damage = 10 } },
}
salvo.projectile "carrier" {
  startSpeed = 100,
  onLaunch = function(self, p) p:after(0.05, self, "release") end,
  release = function(_, p)
    p:launch "round"
    p:destroy()
  end,
}

describe("a shot that is rewound by half a second", function()
  local world, runner

  local function play(seconds, rate)
    for _ = 1, math.floor(seconds * (rate or 60) + 0.5) do world:step(1 / (rate or 60)) end
  end

  -- The runner crosses its line at 0.6 s, just as a shot from 0.5 s gets there.
  local function start()
    world = salvo.newWorld { history = 1 }
    runner = world:addTarget {
      shape = salvo.sphere(0.5), position = { -12, 0, -10 }, velocity = { 20, 0, 0 }, health = 100,
      survivesDeath = true,
    }
  end
  before_each(start)
  after_each(function() assert.same({}, world:errors()) end)

  local function fire(prefab) return world:launch(prefab or "round", { rewind = world.time - 0.5 }) end

  for _, prefab in ipairs { "round", "airburst", "flak", "carrier" } do
    for _, rate in ipairs { 7, 60, 240 } do
      it(("hurts now and once where the target was, at %d Hz: %s"):format(rate, prefab), function()
        play(1, rate)
        fire(prefab)
        local health = runner.health
        assert.is_true(health < 100)
        world:launch(prefab)
        world:step(1 / rate)
        local damages = 0
        for _, event in ipairs(world:events()) do
          assert.is_true(event.time >= 1 - 1e-9)
          if event.type == "damage" then damages = damages + 1 end
        end
        play(1, rate)
        assert.same({ 1, health }, { damages, runner.health })
      end)
    end
  end

  it("does not hit where the target is now", function()
    play(1)
    local shot = world:launch("round", { position = { 8, 0, 0 }, rewind = 0.5 })
    assert.equal(100, runner.health)
    assert.near(-50, shot.position.z, 1e-3)
    assert.near(0.5, shot.age, 1e-9)
  end)

  it("works from inside a step, and tells the target in the present", function()
    local told
    runner:remove()
    world:addTarget { shape = salvo.sphere(0.5), position = { -12, 0, -10 }, velocity = { 20, 0, 0 },
      onDamage = function(target) told = { world.time, target.position.x } end }
    local passing
    scripts.later(world, 0.905, function()
      fire()
      passing = world:launch("round", { position = { 0, 9, 0 }, rewind = 0.105 })
    end)
    play(1)
    assert.near(0.905, told[1], 1e-9)
    assert.near(6.1, told[2], 1e-6)
    assert.near(-20, passing.position.z, 1e-3)
  end)

  it("leaves the present's timers alone, and takes its own along", function()
    local rung = {}
    play(1)
    scripts.later(world, 0, function() table.insert(rung, world.time) end)
    local shell = world:launch("airburst", { direction = { 0, 1, 0 }, rewind = 0.05 })
    assert.same({}, rung)
    world:step(0.029)
    assert.is_true(shell.alive and #rung == 1)
    world:step(0.002)
    assert.is_false(shell.alive)
  end)

  it("sticks where it hit, and rides on from there", function()
    play(1)
    local dart = fire "dart"
    assert.equal(runner, dart.attachedTo)
    assert.near(0.5, (dart.position - runner.position):length(), 1e-3)
  end)

  it("hits a victim that has reached cover since, but not through cover that was there", function()
    play(0.7)
    local wall = world:addCollider { shape = salvo.box { 50, 5, 1 }, position = { 0, 0, -5 } }
    play(0.1)
    fire()
    assert.equal(90, runner.health)
    wall:remove()
    play(0.1)
    assert.is_false(world:launch("round", { rewind = 0.19 }).alive)
  end)

  it("is stopped by a victim that has died or gone since, and hurts nobody", function()
    for _, prefab in ipairs { "round", "dart", "flak" } do
      for _, leave in ipairs { runner.remove, function(target) target.health = 0 end } do
        start()
        play(0.8)
        leave(runner)
        play(0.2)
        local shot = fire(prefab)
        assert.is_true(not shot.alive or shot.position.z > -10)
        world:step(0.01)
        for _, event in ipairs(world:events()) do assert.are_not.equal("damage", event.type) end
        assert.same({}, world:errors())
      end
    end
  end)

  it("passes a victim that has respawned since, and one that had not spawned yet", function()
    play(0.8)
    runner.health = 0
    runner:revive()
    local newcomer = world:addTarget { shape = salvo.sphere(1), position = { 0, 0, -20 }, health = 100 }
    play(0.2)
    assert.is_true(fire().alive)
    assert.same({ 100, 100 }, { runner.health, newcomer.health })
  end)

  it("is clamped to the history, unless it outruns that", function()
    local wall = world:addCollider { shape = salvo.box { 1, 1, 1 }, position = { 0, 9, -20 } }
    play(3)
    local shot, clamped = world:launch("round", { position = { 0, 5, 0 }, rewind = 2 })
    assert.is_true(clamped)
    assert.near(1, shot.age, 1e-6)
    shot, clamped = world:launch("round", { position = { 0, 5, 0 }, rewind = 2.5, outrunsHistory = true })
    assert.is_false(clamped)
    assert.near(-250, shot.position.z, 1e-3)
    assert.is_false(world:launch("round",
      { position = { 0, 9, 0 }, rewind = 2, outrunsHistory = true }).alive)
    assert.is_true(wall.alive)
    scripts.assertRaises("rewind", function() world:launch("round", { rewind = -0.1 }) end)
    scripts.assertRaises("rewind", function() world:launch("round", { rewind = 0 / 0 }) end)
  end)

  it("can be predicted", function()
    play(1)
    local before = world:snapshot()
    local hit = world:predict("round", { rewind = 0.5 }).hit
    assert.equal(runner, hit.target)
    assert.is_nil(world:predict("round", { maxTime = 1 }).hit)
    assert.is_nil(before:diff(world:snapshot()))
  end)

  it("passes the sync test, and goes on from a save", function()
    salvo.target "gunner" {
      onAdd = function(self, target) target:every(0.07, self, "fire") end,
      fire = function(_, target)
        for _, prefab in ipairs { "round", "dart", "flak", "carrier", "homing" } do
          target.world:launch(prefab, { rewind = target:random(0, 0.6), data = { log = {} }, owner = target })
        end
      end,
    }
    world:addTarget "gunner"
    runner.health = 1000
    world:syncTest(8)
    play(0.7)
    local loaded = salvo.loadWorld(world:save())
    for _ = 1, 30 do
      world:step(1 / 60)
      loaded:step(1 / 60)
    end
    assert.is_nil(world:snapshot():diff(loaded:snapshot()))
    assert.is_true(runner.health < 1000)
  end)
end)
