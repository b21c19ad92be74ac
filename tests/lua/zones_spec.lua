local salvo = require "salvo"
local range = require "range"
local scripts = require "scripts"
local shell = require "shell"

local atEveryRate, near = range.atEveryRate(it), range.assertNear
local ORIGIN = { 0, 0, 0 }
local plain = range.prefab {}

local function prefab(...) return range.prefab { components = { ... } } end

local function addZone(r, shape, options)
  options.shape = shape
  return r.world:addZone(options)
end

-- Across the x axis.
local function slab(r, from, to, options)
  options.position = { (from + to) / 2, 0, 0 }
  return addZone(r, salvo.box { to - from, 1000, 1000 }, options)
end

local function everywhere(r, options) return addZone(r, salvo.sphere(1e4), options) end

local function later(r, seconds, action) r.world:after(seconds, { act = action }, "act") end

describe("a zone", function()
  atEveryRate("notices a shot that crosses it within a tick, and is never hit", function(r)
    local seen = {}
    local function note(zone, p) table.insert(seen, { zone, p, p.position.x }) end
    local zone = slab(r, 100, 100.05, { onEnter = note, onLeave = note })
    local p = r:fire(plain, ORIGIN, { 900, 0, 0 })
    r:run(1)
    r:assertTimes("enter", { 100 / 900 })
    r:assertTimes("leave", { 100.05 / 900 })
    assert.same({ zone, p, zone, p }, { seen[1][1], seen[1][2], r:events "leave"[1].zone, seen[2][2] })
    assert.near(100, seen[1][3], 1e-4)
    assert.near(100.05, seen[2][3], 1e-4)
    near({ 900, 0, 0 }, p.position)
    assert.is_nil(r.world:raycast(ORIGIN, { 200, 0, 0 }))
  end)

  atEveryRate("notices one that has long been asleep, among many", function(r)
    for index = 1, 100 do r:fire(plain, { 0, 10 * index, 0 }, { 10, 0, 0 }) end
    addZone(r, salvo.sphere(2), { position = { 20, 500, 0 } })
    addZone(r, salvo.plane { -1, 0, 0 }, { position = { 25, 0, 0 } })
    r:run(2.4)
    r:assertTimes("enter", { 1.8 })
    r:run(0.2)
    assert.equal(101, #r:events "enter")
  end)

  atEveryRate("accelerates a falling shot for as long as it is inside", function(r)
    slab(r, 3, 10, { acceleration = { 0, 10, 4 } })
    local p = r:fire(range.falling {}, ORIGIN, { 10, 0, 0 })
    r:run(2)
    near({ 20, -0.45 - 3 * 0.7 - 3 - 5, 2 * 0.49 + 2.8 }, p.position)
  end)

  atEveryRate("adds to drag", function(r)
    everywhere(r, { acceleration = { 0, 0, 6 } })
    local p = r:fire(prefab(salvo.GravityMovement { gravity = 0, drag = 2 }), ORIGIN, ORIGIN)
    r:run(1.5)
    near({ 0, 0, 3 * 1.5 - 1.5 * (1 - math.exp(-3)) }, p.position)
  end)

  atEveryRate("holds a shot in orbit, also while it moves", function(r)
    addZone(r, salvo.sphere(8), { pull = 20, velocity = { 0, 0, 3 } })
    local p = r:fire(plain, { 5, 0, 0 }, { 0, 10, 3 })
    r:run(3)
    near({ 5 * math.cos(6), 5 * math.sin(6), 9 }, p.position, 5e-3)
  end)

  atEveryRate("gives back at its rim the speed that its pull lent", function(r)
    addZone(r, salvo.sphere(5), { pull = 200 })
    r:fire(plain, { -10, 2, 0 }, { 20, 0, 0 })
    r:fire(plain, { -10, 0, 0 }, { 20, 0, 0 })
    r:run(2)
    assert.equal(2, #r:events "leave")
    for _, event in ipairs(r:events "leave") do assert.near(20, event.velocity:length(), 0.05) end
  end)

  atEveryRate("repels with a pull below 0", function(r)
    addZone(r, salvo.sphere(5), { pull = -25 })
    local p = r:fire(plain, { -10, 0, 0 }, { 10, 0, 0 })
    r:run(2)
    r:assertTimes("leave", { 1.3 })
    near({ -12, 0, 0 }, p.position)
  end)

  atEveryRate("begins, changes and ends at exact times", function(r)
    local p = r:fire(plain, ORIGIN, ORIGIN)
    local zone
    later(r, 0.123, function() zone = everywhere(r, { acceleration = { 2, 0, 0 }, maxLifeTime = 0.71 }) end)
    later(r, 0.456, function() zone.acceleration = { 0, 2, 0 } end)
    r:run(1)
    r:assertTimes("enter", { 0.123 })
    r:assertTimes("leave", { 0.833 })
    near({ 0.666, 0.754, 0 }, p.velocity)
    assert.same({}, r.world:zones())
  end)

  atEveryRate("jumps and turns back at exact times", function(r)
    r:fire(plain, ORIGIN, ORIGIN)
    local zone = addZone(r, salvo.sphere(1), { position = { -2.75, 0, 0 }, velocity = { 10, 0, 0 } })
    later(r, 0.174, function() zone.velocity = { -10, 0, 0 } end)
    later(r, 0.333, function() zone.position = ORIGIN end)
    r:run(1)
    r:assertTimes("enter", { 0.333 })
    r:assertTimes("leave", { 0.433 })
  end)

  atEveryRate("rides a projectile through a bounce, and ends with it", function(r)
    r:wall(7.3, 8)
    local ball = range.prefab { collisionBehaviour = "bounce", bounciness = 1, maxLifeTime = 1.77 }
    local carrier = r:fire(ball, ORIGIN, { 10, 0, 0 })
    local zone = addZone(r, salvo.sphere(1), { attachedTo = carrier })
    r.world:addTarget { position = { 6, 0, 0 } }
    r:fire(plain, { -3, 0, 0 }, ORIGIN)
    r:run(1)
    near(carrier.position, zone.position)
    r:run(1)
    r:assertTimes("enter", { 0.5, 0.76, 1.66 })
    r:assertTimes("leave", { 0.7, 0.96, 1.77 })
    assert.is_false(zone.alive)
  end)

  atEveryRate("that pulls another's carrier keeps their momentum", function(r)
    local pair = { r:fire(plain, { 2, 0, 0 }, { 0, 4, 0 }), r:fire(plain, { -2, 0, 0 }, { 0, -4, 0 }) }
    for _, p in ipairs(pair) do addZone(r, salvo.sphere(9), { attachedTo = p, pull = 8 }) end
    r:run(1)
    near({ 2 * math.cos(2), 2 * math.sin(2), 0 }, pair[1].position, 0.02)
    near(-pair[1].position, pair[2].position, 0.02)
  end)

  atEveryRate("rides a target that its host moves", function(r)
    local target = r.world:addTarget { shape = salvo.sphere(0.1), health = 1 }
    local zone = addZone(r, salvo.sphere(2), { attachedTo = target })
    r:fire(plain, { 5.5, 0, 0 }, ORIGIN)
    for tick = 1, r.rate do
      target:moveTo { 4 * tick / r.rate, 0, 0 }
      r:step(1 / r.rate)
    end
    r:assertTimes("enter", { 0.875 })
    target:damage(1)
    assert.is_false(zone.alive)
  end)

  atEveryRate("notices a target's shape", function(r)
    local zone = slab(r, 10, 12, {})
    local target = r.world:addTarget { shape = salvo.box { 1, 2, 1 }, velocity = { 20, 0, 0 } }
    r.world:addCollider { shape = salvo.sphere(1), position = { 11, 0, 0 } }
    r:run(0.5)
    assert.same({ target }, zone:targets())
    r:run(0.5)
    r:assertTimes("enter", { 9.5 / 20 })
    r:assertTimes("leave", { 12.5 / 20 })
    assert.equal(target, r:events "leave"[1].target)
  end)

  it("notices a posed limb, and lets a disabled target go", function()
    local r = range.new(10)
    local zone = slab(r, 3, 5, {})
    local target = r.world:addTarget { shape = salvo.compound { { shape = salvo.sphere(1) } } }
    target:pose { { position = { 4, 0, 0 } } }
    r:run(0.2)
    r:assertTimes("enter", { 0.05 })
    target.enabled = false
    r:run(0.1)
    assert.same({}, zone:targets())
  end)

  it("sweeps round as it turns", function()
    local r = range.new(60)
    local zone = addZone(r, salvo.box { 20, 1, 0.2 }, {})
    r:fire(plain, { 0, 0, 5 }, ORIGIN)
    for tick = 1, 60 do
      zone:moveTo(ORIGIN, salvo.axisAngle({ 0, 1, 0 }, 3 * tick))
      r:step(1 / 60)
    end
    r:assertTimes("enter", { 0.5 - math.asin(0.02) / math.pi })
    r:assertTimes("leave", { 0.5 + math.asin(0.02) / math.pi })
  end)

  it("goes by team and layer", function()
    local r = range.new(60)
    local red = r:fire(plain, ORIGIN, ORIGIN, { team = "red" })
    local blue = r:fire(plain, ORIGIN, ORIGIN, { team = "blue" })
    local ghost = r.world:addTarget { position = { 5, 0, 0 }, layer = "ghosts", team = "red" }
    local enemies = everywhere(r, { team = "blue" })
    local friends = everywhere(r, { team = "blue", affects = "friends" })
    local all = everywhere(r, { team = "blue", affects = "all", mask = { "projectiles" } })
    local ghosts = everywhere(r, { mask = { "ghosts" } })
    r:run(0.1)
    local function inside(zone) return { zone:projectiles(), zone:targets() } end
    assert.same({ { red }, { ghost } }, inside(enemies))
    assert.same({ { blue }, {} }, inside(friends))
    assert.same({ { red, blue }, {} }, inside(all))
    assert.same({ {}, { ghost } }, inside(ghosts))
    red.team, ghost.team = "blue", "blue"
    r:run(0.1)
    assert.same({ {}, {} }, inside(enemies))
    assert.same({ { red, blue }, { ghost } }, inside(friends))
  end)

  atEveryRate("carries along on its rim a shot that is too slow inside it and too fast outside", function(r)
    for _ = 1, 2 do slab(r, 1, 9, { timeScale = 0.1, velocity = { 10, 0, 0 } }) end
    local p = r:fire(plain, ORIGIN, { 20, 0, 5 })
    r:run(1)
    assert.near(11, p.position.x, 0.2)
    assert.is_true(#r:events "enter" < 4 * 64)
  end)

  atEveryRate("lets a shot hover on an updraught", function(r)
    addZone(r, salvo.plane { 0, 1, 0 }, { acceleration = { 0, 30, 0 } })
    local p = r:fire(prefab(salvo.GravityMovement { drag = 20 }), { 0, 0.01, 0 }, ORIGIN)
    r:run(3)
    near(ORIGIN, p.position, 0.02)
    assert.is_true(#r:events "enter" < 3 * 64)
  end)

  it("lifts a ball that had come to rest", function()
    local r = range.new(60)
    r:floor()
    local dead = range.falling { collisionBehaviour = "bounce", bounciness = 0 }
    local ball = r:fire(dead, { 0, 0.1, 0 }, ORIGIN)
    r:run(1)
    everywhere(r, { acceleration = { 0, 14, 0 } })
    r:run(1)
    near({ 0, 2, 0 }, ball.position)
  end)

  it("takes in more at once than maxEventChain, but cuts a script that never lets go", function()
    local r = range.new(60, { maxEventChain = 20 })
    for _ = 1, 50 do r:fire(plain, ORIGIN, ORIGIN) end
    later(r, 0.01, function() everywhere(r, {}) end)
    r:run(0.1)
    assert.equal(50, r.world.projectileCount)
    for _, isShot in ipairs { true, false } do
      r = range.new(60, { maxEventChain = 20 })
      if isShot then r:fire(plain, ORIGIN, ORIGIN) else r.world:addTarget {} end
      addZone(r, salvo.sphere(1), {
        onEnter = function(zone) zone.position = { 9, 0, 0 } end,
        onLeave = function(zone) if zone.alive then zone.position = ORIGIN end end,
      })
      r:step(0.1)
      scripts.assertHas(r.errors[1], "maxEventChain")
    end
  end)

  it("is felt by predictions, which run none of its scripts", function()
    local r = range.new(60)
    slab(r, 5, 15, { acceleration = { 0, 0, 8 }, timeScale = 0.5, onEnter = error })
    local path = r.world:predict(plain, { direction = { 1, 0, 0 }, maxTime = 1.5 })
    near({ 20, 0, 2 }, path.points[#path.points])
    local aim = r.world:solveAim(plain, { target = { 20, 0, 2 } })
    near({ 1, 0, 0 }, aim.direction)
    assert.same({}, r.errors)
  end)
end)

local Weave = salvo.component "ZoneWeave" {}
local function weave(self, p, dt)
  return p.velocity + salvo.vec3(0, 0, 3 * (salvo.math.sin(4 * (p.age + dt)) - salvo.math.sin(4 * p.age)))
end
Weave.calculateVelocity = weave
local KernelWeave = salvo.component "ZoneKernelWeave" { calculateVelocity = salvo.kernel(weave) }

local STEERINGS = {
  falling = salvo.GravityMovement {},
  dragged = salvo.GravityMovement { drag = 1 },
  ballistic = salvo.BallisticMovement { ballisticCoefficient = 0.01 },
  thrust = salvo.ThrustMovement { maxSpeed = 30 },
  tumbling = salvo.TumblingMovement { tumbleTime = 0.3 },
  homing = salvo.HomingMovement { angularTrackingSpeed = 40, speed = 25, acceleration = 10 },
  chasing = salvo.ChaseMovement { arcHeight = 5 },
  scripted = Weave {},
  kernel = KernelWeave {},
}
local REACTS = { homing = true, chasing = true, scripted = true, kernel = true }

describe("in a zone,", function()
  for name, steering in pairs(STEERINGS) do
    local shot = prefab(steering)
    local function fly(rate, seconds, prepare)
      local r = range.new(rate)
      local p = r:fire(shot, ORIGIN, { 20, 0, 0 }, { aim = { 30, 0, 40 } })
      prepare(r)
      r:run(seconds)
      return p
    end

    it(("a %s shot keeps its path through slow time"):format(name), function()
      local free = fly(600, 1, function() end)
      for _, rate in ipairs { 60, 240 } do
        local slowed = fly(rate, 1.6, function(r)
          later(r, 0.2, function() everywhere(r, { timeScale = 0.25, maxLifeTime = 0.8 }) end)
        end)
        -- One that reacts is a tick's turn ahead, which moves it by less than a tick's flight.
        near(free.position, slowed.position, REACTS[name] and 20 / rate or 1e-3)
        assert.near(1, slowed.age, 1e-6)
      end
    end)

    it(("a %s shot has one path at any tick rate"):format(name), function()
      local function prepare(r)
        addZone(r, salvo.sphere(6), { position = { 8, 2, 0 }, pull = 15, acceleration = { 0, 0, 3 } })
        slab(r, 2, 4, { timeScale = 0.5 })
      end
      local finest = fly(960, 1, prepare)
      for _, rate in ipairs { 30, 60, 240 } do
        near(finest.position, fly(rate, 1, prepare).position, REACTS[name] and 20 / rate or 1e-6)
      end
    end)
  end

  it("a kernel flies as its plain function does", function()
    local r = range.new(60)
    addZone(r, salvo.sphere(6), { position = { 8, 2, 0 }, pull = 15, timeScale = 0.3 })
    local scripted = r:fire(prefab(Weave), ORIGIN, { 20, 0, 0 })
    local traced = r:fire(prefab(KernelWeave), ORIGIN, { 20, 0, 0 })
    r:run(3)
    assert.equal(2, #r:events "leave")
    near(scripted.position, traced.position, 1e-9)
  end)

  atEveryRate("fuses, lifetimes and delays go by the shot's own time", function(r)
    everywhere(r, { timeScale = 0.5, maxLifeTime = 1.1 })
    everywhere(r, { timeScale = 0.5, maxLifeTime = 0.4 })
    r:fire(prefab(salvo.TimedFuse { delay = 0.75 }), ORIGIN, ORIGIN)
    r:fire(range.prefab { maxLifeTime = 0.2 }, ORIGIN, ORIGIN)
    local p = r:fire(prefab(salvo.GravityMovement { activationDelay = 0.3 }), ORIGIN, { 1, 0, 0 })
    local beats = {}
    r:run(0.2)
    assert.equal(0.25, p.timeScale)
    p:every(0.3, { beat = function() table.insert(beats, p.age) end }, "beat")
    p.velocity = p.velocity * 2
    r:run(1.3)
    r:assertTimes("destroy", { 0.6, 1.4 })
    near({ 0.05 + 2 * 0.8, -5 * 0.55 ^ 2, 0 }, p.position)
    near({ 0.35, 0.65, #beats }, salvo.vec3(beats[1], beats[2], 2))
  end)
end)

describe("a zone's definition", function()
  local Counter = salvo.component "ZoneCounter" { entered = 0, left = 0, seconds = 0 }
  function Counter:onEnter() self.entered = self.entered + 1 end

  function Counter:onLeave() self.left = self.left + 1 end

  function Counter:onUpdate(_, dt) self.seconds = self.seconds + dt end

  it("has components, and follows a reload where it has no value of its own", function()
    local r = range.new(60)
    local gust = salvo.zone "zoneGust" {
      shape = salvo.sphere(50), acceleration = { 1, 0, 0 }, components = { Counter },
    }
    local zone, own = r.world:addZone "zoneGust", r.world:addZone(gust, { acceleration = { 0, 1, 0 } })
    local p = r:fire(plain, ORIGIN, ORIGIN)
    r:run(1)
    gust.acceleration = { 0, 0, 1 }
    r:run(1)
    near({ 1, 2, 1 }, p.velocity)
    own:remove()
    local counts = zone:getComponent(Counter)
    assert.same({ 1, 0, 1 }, { counts.entered, counts.left, own:getComponent(Counter).left })
    assert.near(2, zone:getComponent(Counter).seconds, 1e-9)
  end)

  it("goes through the sync test and saves, in a busy world", function()
    local whirl = salvo.zone "zoneWhirl" {
      shape = salvo.sphere(4), pull = 30, timeScale = 0.6, components = { Counter },
    }
    local ball = range.falling { collisionBehaviour = "bounce", maxLifeTime = 1.3 }
    local fused = prefab(salvo.TimedFuse { delay = 1 })
    local shots = { plain, ball, fused, prefab(KernelWeave), prefab(STEERINGS.homing) }
    local world = salvo.newWorld { seed = 3 }
    local function anywhere() return { world:random(-6, 6), world:random(0, 4), world:random(-6, 6) } end
    world:addCollider { shape = salvo.plane { 0, 1, 0 } }
    for index = 1, 15 do
      local target = world:addTarget { shape = salvo.sphere(1), position = anywhere(), velocity = anywhere() }
      local p = world:launch(shots[index % #shots + 1],
        { position = anywhere(), direction = anywhere(), speed = 4, aim = target })
      if index % 4 == 0 then world:addZone(whirl, { attachedTo = index == 8 and target or p }) end
    end
    local fixed = world:addZone(whirl)
    world:syncTest(8)
    for round = 1, 4 do
      fixed.pull = 10 * round
      fixed:moveTo(anywhere())
      local loaded = salvo.loadWorld(world:save())
      for _ = 1, 12 do
        world:step(1 / 30)
        loaded:step(1 / 30)
      end
      assert.equal(world:snapshot():hash(), loaded:snapshot():hash())
    end
    assert.is_true(fixed:getComponent(Counter).left > 5)
    assert.same({}, world:errors())
  end)

  it("yields to a script's own kind and world method", function()
    local folder = shell.newFolder()
    folder:write("main.lua", scripts.header .. [[
      local methods = { addZone = function() return 7 end }
      local zone = salvo.kind("zone", { fields = { area = 1 }, worldMethods = methods })
      print(zone "park" { area = 3 }.area + salvo.newWorld():addZone())]])
    local result = folder:salvo "run main.lua"
    folder:remove()
    assert.equal("10", result.stdout:match "^%d+", result.stderr)
  end)
end)

describe("addZone", function()
  local world, ball = salvo.newWorld(), salvo.sphere(1)
  local p = world:launch(plain)
  for message, options in pairs {
    ["a zone needs a shape"] = {},
    ["needs an inside"] = { shape = salvo.mesh({ ORIGIN, { 1, 0, 0 }, { 0, 1, 0 } }, { 1, 2, 3 }) },
    ["timeScale must be"] = { shape = ball, timeScale = 0 },
    ["pull must be"] = { shape = ball, pull = 1e7 },
    ["maxLifeTime must be above 0"] = { shape = ball, maxLifeTime = 0 },
    ["needs a team"] = { shape = ball, affects = "friends" },
    ["takes its carrier's position"] = { shape = ball, attachedTo = p, position = { 1, 0, 0 } },
    ["another zone"] = { shape = ball, attachedTo = world:addZone { shape = ball } },
    ["onEnter must be"] = { shape = ball, onEnter = 1 },
    ["nowhere"] = "nowhere",
  } do
    it("refuses with: " .. message, function()
      scripts.assertRaises(message, function() world:addZone(options) end)
    end)
  end

  it("gives a zone that cannot be used as a body", function()
    local zone = world:addZone { shape = ball, attachedTo = p }
    scripts.assertRaises("only with its carrier", function() zone.position = ORIGIN end)
    scripts.assertRaises("zone", function() world:launch(plain):attach(zone) end)
  end)
end)
