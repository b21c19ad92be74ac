-- Which of two events comes first, and where a chain of them is cut.
local range = require "range"
local salvo = require "salvo"
local scripts = require "scripts"

local prefab = range.prefab
local ORIGIN, STILL = { 0, 0, 0 }, { 0, 0, 0 }
local inert = prefab {}

describe("the order of events", function()
  local r, world, heard
  local function note(what) return function() table.insert(heard, what) end end
  local function after(seconds, what) return world:after(seconds, { ring = note(what) }, "ring") end

  before_each(function()
    r, heard = range.new(1), {}
    world = r.world
  end)

  it("is not changed by a cancelled timer just before an instant", function()
    after(0.5, "cancelled"):cancel()
    r:fire(prefab { maxLifeTime = 0.5 + 0.6e-6, onDestroy = note "expiry" }, ORIGIN, STILL)
    after(0.5 + 1.4e-6, "timer")
    r:run(1)
    assert.same({ "timer", "expiry" }, heard)
  end)

  it("is by time after most timers were cancelled", function()
    local timers, expected = {}, {}
    for i = 1, 1000 do
      local millisecond = i * 377 % 1000 + 1
      timers[millisecond] = after(millisecond / 1000, millisecond)
    end
    for millisecond = 1000, 1, -1 do
      if millisecond % 7 == 0 then
        table.insert(expected, 1, millisecond)
      else
        timers[millisecond]:cancel()
      end
    end
    r:run(1)
    assert.same(expected, heard)
  end)

  it("puts the older of two watches first, even if its enemy is further off", function()
    world:addTarget { position = { 1, 0, 0 }, layer = "infantry" }
    world:addTarget { position = { 2, 0, 0 }, layer = "armour" }
    local p = r:fire(inert, ORIGIN, STILL)
    p:watch(5, { sense = note "older" }, "sense", { mask = { "armour" } })
    p:watch(5, { sense = note "newer" }, "sense", { mask = { "infantry" } })
    r:run(1)
    assert.same({ "older", "newer" }, heard)
  end)

  it("gives a watch the nearest first of the enemies already in range", function()
    for _, x in ipairs { 3, 1, 2 } do world:addTarget { position = { x, 0, 0 }, userId = x } end
    local fuse = { sense = function(_, _, enemy) table.insert(heard, enemy.userId) end }
    r:fire(inert, ORIGIN, STILL):watch(5, fuse, "sense")
    r:run(1)
    assert.same({ 1, 2, 3 }, heard)
  end)

  it("gives a search for one target the oldest of those equally near", function()
    local places = { { 5, 0, 0 }, { -5, 0, 0 }, { 0, 5, 0 }, { 0, -5, 0 }, { 0, 0, 5 }, { 0, 0, -5 } }
    local targets = {}
    for i, place in ipairs(places) do targets[i] = world:addTarget { position = place } end
    -- The newest takes the place in memory of the oldest.
    targets[1]:remove()
    world:addTarget { position = places[1] }
    for i = 2, #places do
      r:run(1)
      assert.equal(targets[i], world:findTargets(ORIGIN, 10, { limit = 1 })[1])
      targets[i]:remove()
    end
  end)

  it("is the same in a prediction as in the flight", function()
    local Noted = salvo.component "Noted" { calculateVelocity = note "steering", ring = note "timer" }
    function Noted:onUpdate(p) p:after(0, self, "ring") end
    local noted = prefab { components = { Noted } }
    local expected = { "steering", "timer", "steering", "timer" }
    world:predict(noted, { dt = 1, maxTime = 2 })
    assert.same(expected, heard)
    heard = {}
    world:launch(noted)
    r:run(2)
    assert.same(expected, heard)
  end)
end)

describe("a chain of events", function()
  local LIMIT = 10
  local r, world

  before_each(function()
    r = range.new(1, { maxEventChain = LIMIT, maxProjectiles = 1000 })
    world = r.world
  end)

  local function stepAndAssertCut()
    r:step(1)
    assert.equal(1, #r.errors)
    scripts.assertHas(r.errors[1], "maxEventChain")
  end

  -- The events that start a chain are not among those that descend from it.
  local function assertNearLimit(count) assert(count >= LIMIT and count <= LIMIT + 2, count) end

  it("is cut when each steering launches another", function()
    local calls = 0
    local Breed = salvo.component "Breed" {}
    function Breed.calculateVelocity(_, p)
      calls = calls + 1
      p:launch(p.prefab)
    end
    world:launch(prefab { components = { Breed } })
    stepAndAssertCut()
    assertNearLimit(calls)
  end)

  it("is cut when each explosion sets off the next, and the mines beyond are left", function()
    local mine = prefab { onExplode = function(_, p) p.data.next:explode() end }
    local last = world:launch(inert)
    local first = last
    for _ = 1, 5 * LIMIT do first = world:launch(mine, { data = { next = first } }) end
    world:after(0.5, { ring = function() first:explode() end }, "ring")
    stepAndAssertCut()
    assertNearLimit(#r:events "explode")
    assert.is_true(last.alive)
  end)

  it("loses its timers when cut, but not the older projectile that set them", function()
    local p, rings = world:launch(inert), 0
    r:run(1)
    local Echo = {}
    function Echo:ring()
      rings = rings + 1
      p:after(0, self, "ring")
      p:after(0, self, "ring")
    end
    p:after(0.5, Echo, "ring")
    stepAndAssertCut()
    r:step(1)
    assertNearLimit(rings)
    assert.is_true(p.alive)
  end)

  it("reports a death wherever the cut falls", function()
    local survivors = 0
    for health = 1, 2 * LIMIT do
      local deaths = 0
      local target = world:addTarget {
        health = health,
        onDamage = function(self) self:damage(1) end,
        onDeath = function() deaths = deaths + 1 end,
      }
      target:damage(1)
      assert.equal(target.alive and 0 or 1, deaths, "with a health of " .. health)
      if target.alive then survivors = survivors + 1 end
    end
    assertNearLimit(2 * LIMIT - survivors)
  end)

  it("does not count the short parabolas of a flight with drag", function()
    local p = r:fire(prefab { components = { salvo.BallisticMovement {} } }, ORIGIN, { 800, 0, 0 })
    r:step(20)
    assert.same({}, r.errors)
    assert.is_true(p.alive)
  end)

  it("starts afresh in each step, for a timer that awaits input too", function()
    local Metronome = { beats = 0 }
    function Metronome:beat()
      self.beats = self.beats + 1
      world:after(1, self, "beat", { awaitsInput = true })
    end
    world:after(0, Metronome, "beat")
    r:run(3 * LIMIT)
    assert.equal(3 * LIMIT, Metronome.beats)
  end)
end)
