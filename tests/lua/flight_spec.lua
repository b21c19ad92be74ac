local salvo = require "salvo"
local range = require "range"
local always, near = range.atEveryRate(it), range.assertNear

describe("a flight", function()
  always("follows the parabola", function(r)
    local p = r:fire(range.falling {}, { 0, 0, 0 }, { 10, 10, 0 })
    r:run(2)
    near({ 20, 0, 0 }, p.position, 1e-6)
    near({ 10, -10, 0 }, p.velocity, 1e-6)
    assert.near(2, p.age, 1e-9)
  end)

  always("does not drift 10 km out", function(r)
    local p = r:fire(range.prefab {}, { 10000.0004, 0, 0 }, { 0.001, 0, 0 })
    r:run(10)
    near({ 10000.0104, 0, 0 }, p.position, 1e-6)
  end)

  always("slows under strong linear drag without reversing", function(r)
    local p = r:fire(range.prefab { components = { salvo.GravityMovement { gravity = 0, drag = 30 } } },
      { 0, 0, 0 }, { 10, 0, 0 })
    r:run(0.1)
    near({ 10 * math.exp(-3), 0, 0 }, p.velocity, 1e-4)
    near({ (1 - math.exp(-3)) / 3, 0, 0 }, p.position, 2e-4)
  end)

  always("reaches terminal speed under drag and gravity", function(r)
    local p = r:fire(range.prefab { components = { salvo.GravityMovement { drag = 0.5 } } }, { 0, 0, 0 },
      { 30, 0, 0 })
    r:run(4)
    local faded = 1 - math.exp(-2)
    near({ 60 * faded, -80 + 40 * faded, 0 }, p.position)
    near({ 30 * (1 - faded), -20 * faded, 0 }, p.velocity)
  end)

  always("changes steering at the exact time", function(r)
    local p = r:fire(range.prefab { components = { salvo.GravityMovement { activationDelay = 0.333 } } },
      { 0, 0, 0 }, { 10, 0, 0 })
    r:run(1)
    near({ 10, -5 * 0.667 ^ 2, 0 }, p.position, 1e-6)
  end)

  always("adds standing accelerations up", function(r)
    local p = r:fire(range.falling {}, { 0, 0, 0 }, { 0, 0, 0 })
    p:addAcceleration { 2, 0, 0 }
    p:addAcceleration { 2, 10, 0 }
    r:run(1)
    near({ 2, 0, 0 }, p.position, 1e-6)
  end)

  always("hits the nearer of two targets, alone", function(r)
    r.world:addTarget { shape = salvo.box { 0.01, 1, 1 }, position = { 8, 0, 0 } }
    local nearer = r.world:addTarget { shape = salvo.box { 0.01, 1, 1 }, position = { 3, 0, 0 } }
    r:fire(range.prefab { maxLifeTime = 0.25 }, { 0, 0, 0 }, { 100, 0, 0 })
    r:run(1)
    r:assertTimes("collision", { 0.02995 })
    assert.equal(nearer, r:events("collision")[1].target)
  end)

  always("hits a wall that it reaches just before it expires", function(r)
    r:wall(24, 24.01)
    r:fire(range.prefab { maxLifeTime = 0.25 }, { 0, 0, 0 }, { 100, 0, 0 })
    r:run(1)
    r:assertTimes("collision", { 0.24 })
  end)

  always("expires short of a wall that it would reach in the same tick", function(r)
    r:wall(26, 26.01)
    local p = r:fire(range.prefab { maxLifeTime = 0.25 }, { 0, 0, 0 }, { 100, 0, 0 })
    r:run(1)
    r:assertTimes("collision", {})
    r:assertTimes("explode", {})
    r:assertTimes("destroy", { 0.25 })
    assert.equal("expired", r:events("destroy")[1].reason)
    near({ 25, 0, 0 }, p.position)
  end)

  always("is unchanged by a step of no time, and a still mine's fuse runs", function(r)
    r:floor()
    local mine = r:fire(range.prefab { components = { salvo.TimedFuse { delay = 0.55 } } }, { 0, 1, 0 },
      { 0, 0, 0 })
    local shell = r:fire(range.falling {}, { 0, 50, 0 }, { 3, 0, 0 })
    r:run(0.5)
    local hash = r.world:hash()
    r:step(0)
    assert.equal(hash, r.world:hash())
    near({ 1.5, 48.75, 0 }, shell.position)
    near({ 1, 0, 0 }, mine.forward)
    r:run(0.5)
    r:assertTimes("explode", { 0.55 })
    near({ 0, 1, 0 }, r:events("explode")[1].position)
  end)

  always("sees a wall that is added after it has looked ahead", function(r)
    r:fire(range.prefab {}, { 0, 0, 0 }, { 10, 0, 0 })
    r:run(0.1)
    r:wall(2.5, 3)
    r:run(1)
    r:assertTimes("collision", { 0.25 })
  end)

  always("flies the rest of the tick after a timer launches or turns it", function(r)
    local prefab = range.prefab {
      onLaunch = function(self, p) p:after(0.033, self, "turn") end,
      turn = function(_, p) p.velocity = { 100, 0, 0 } end,
    }
    r:wall(1, 2)
    r:fire(prefab, { 0, 0, 0 }, { 0, 10, 0 })
    r:run(0.1)
    r:assertTimes("collision", { 0.043 })
    near({ 1, 0.33, 0 }, r:events("collision")[1].point)
  end)
end)

describe("an instant", function()
  always("has one explosion, however many causes coincide", function(r)
    local explosions = 0
    r:wall(50, 51)
    local p = r:fire(range.prefab {
      destroyOnExplosion = false,
      components = { salvo.TimedFuse { delay = 1 } },
      onCollision = function(_, self) self:explode() end,
      onExplode = function() explosions = explosions + 1 end,
    }, { 0, 0, 0 }, { 50, 0, 0 })
    r:run(2)
    assert.equal(1, explosions)
    assert.equal("stopped", p.state)
    near({ 50, 0, 0 }, p.position)
  end)

  always("orders collision, proximity, timer, steering change and expiry", function(r)
    local order = {}
    local function note(name) return function() table.insert(order, name) end end
    local Late = salvo.component("Late" .. r.rate) { calculateVelocity = function() end,
      onActivate = note "steering" }
    r:wall(5, 6)
    r.world:addTarget { position = { 6, 200, 0 } }
    r:fire(range.prefab { maxLifeTime = 0.5, onDestroy = note "expiry" }, { 0, 300, 0 }, { 1, 0, 0 })
    r:fire(range.prefab { components = { Late { activationDelay = 0.5 } } }, { 0, 300, 0 }, { 1, 0, 0 })
    r.world:after(0.5 - 4e-7, { ring = note "timer" }, "ring")
    r:fire(range.prefab { onLaunch = function(self, p) p:watch(1, self, "sense") end,
      sense = note "proximity" },
      { 0, 200, 0 }, { 10, 0, 0 })
    r:fire(range.prefab { onCollision = note "first collision" }, { -2e-6, 0, 0 }, { 10, 0, 0 })
    r:fire(range.prefab { onCollision = note "second collision" }, { 0, 0, 0 }, { 10, 0, 0 })
    r:run(0.5)
    assert.same({ "first collision", "second collision", "proximity", "timer", "steering", "expiry" }, order)
  end)

  always("of a repeating timer does not drift", function(r)
    local times = {}
    r.world:every(0.07, { ring = function() table.insert(times, r.world.time) end }, "ring")
    r:run(7)
    assert.equal(100, #times)
    assert.near(6.93, times[99], 1e-12)
  end)

  always("shows a callback the world as it is then", function(r)
    local target = r.world:addTarget { velocity = { 0, 0, 8 } }
    local other = r:fire(range.prefab {}, { 0, 200, 0 }, { 0, 0, 4 })
    local seen
    r:wall(3.3, 4)
    r:fire(range.prefab { onCollision = function() seen = { r.world.time, target.position.z,
      other.position.z } end },
      { 0, 0, 0 }, { 100, 0, 0 })
    r:run(0.1)
    near({ 0.033, 0.264, 0.132 }, salvo.vec3(seen), 1e-7)
  end)
end)
