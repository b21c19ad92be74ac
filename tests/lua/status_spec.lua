-- Statuses: their times, stacks, credit and ends.
local freshEngine = require "fresh_engine"
local range = require "range"
local salvo = require "salvo"
local scripts = require "scripts"
local trials = require "trials"

local always, dummy, lost, assertRaises = trials.using(it), trials.dummy, trials.lost, scripts.assertRaises
local X = { 1, 0, 0 }

local function noteEnd(self, target, reason) target.world:emit("end", { self.name, reason }) end

local poison = salvo.status "specPoison" {
  duration = 0.9, period = 0.3, maxStacks = 3, onEnd = noteEnd,
  onTick = function(self, target) target:damage(2 * self.stacks) end,
}
local curse = salvo.status "specCurse" { duration = math.huge, onEnd = noteEnd }
local dart = range.prefab { startSpeed = 10, components = { salvo.ApplyStatus { status = "specPoison" } } }
local pipe = salvo.weapon "specBlowpipe" { fireType = "none" }

local function ends(r)
  local list = {}
  for index, event in ipairs(r:events "custom") do list[index] = table.concat(event.data, " ") end
  return list
end

describe("a status", function()
  always("ticks one period after it is applied, and at its very end", function(r)
    dummy(r, "a", { 1.73, 0, 0 })
    r.world:launch(dart, { direction = X })
    r:run(1)
    assert.equal(1, r.world.data.a:stacks "specPoison")
    r:run(0.5)
    r:assertTimes("damage", { 0.423, 0.723, 1.023 })
    r:assertTimes("custom", { 1.023 })
    assert.same({ 0, { "specPoison expired" } }, { r.world.data.a:stacks(poison), ends(r) })
  end)

  always("stacks up to its limit and lasts longer, but keeps its beat", function(r)
    dummy(r, "a", X):apply(poison)
    r:run(0.5)
    r.world.data.a:apply(poison, { stacks = 5 })
    r:run(1.5)
    r:assertTimes("damage", { 0.3, 0.6, 0.9, 1.2 })
    r:assertTimes("custom", { 1.4 })
    assert.equal(2 + 3 * 6, lost(r, "a"))
  end)

  always("credits a kill to the shot's owner and weapon, at its scale", function(r)
    dummy(r, "a", { 2, 0, 0 }, { health = 5, damageMultipliers = { specPoison = 0.5 } }):apply(curse)
    local weapon = r.world:addWeapon(pipe, { owner = dummy(r, "assassin", { 0, 9, 0 }) })
    r.world:launch(dart, { direction = X, weapon = weapon, damageScale = 3 })
    r:run(2)
    r:assertTimes("death", { 0.15 + 0.6 })
    local death = r:events "death"[1]
    assert.same({ 3, r.world.data.assassin.id, "specBlowpipe" },
      { death.amount, death.source.id, death.weaponName })
    assert.same({ "specCurse died", "specPoison died" }, ends(r))
  end)

  it("does not lend its credit to the functions that its damage sets off", function()
    local r = range.new(10)
    local other = dummy(r, "other", X)
    local thorny = dummy(r, "a", X, { onBeforeDamage = function() other:damage(1) end })
    thorny:apply(poison, { source = other })
    r:run(0.4)
    local events = r:events "damage"
    assert.same({ 2, nil, other }, { #events, events[1].source, events[2].source })
  end)

  it("gets every tick of a long run", function()
    local r = range.new(10)
    dummy(r, "a", X):apply(salvo.status "specDrip" { duration = 7, period = 0.01, damage = 1 })
    r:run(8)
    assert.equal(700, lost(r, "a"))
  end)

  it("can be cleared, from its own tick too", function()
    local r = range.new(10)
    local target = dummy(r, "a", X)
    target:apply(salvo.status "specOnce" { period = 0.1, damage = 1,
      onTick = function(self, t) t:clearStatus(self.name) end })
    target:apply(poison)
    target:apply(curse)
    assert.same({ true, false }, { target:clearStatus(poison), (target:clearStatus(poison)) })
    r:run(1)
    target:clearStatus()
    r:run(0.1)
    assert.same({ 1, { "specPoison cleared", "specCurse cleared" } }, { lost(r, "a"), ends(r) })
  end)

  it("is not given to the dead, to a projectile or in a prediction", function()
    local r = range.new(10)
    local target = dummy(r, "a", { 5, 0, 0 })
    r.world:predict(dart, { direction = X, throughHits = true })
    assert.equal(0, target:stacks(poison))
    target:apply(poison)
    target:remove()
    assert.same({ nil, 0 }, { target:apply(poison), target:stacks(poison) })
    r.world:launch(range.prefab { startSpeed = 0, targetable = { radius = 1 } }, { position = { 3, 0, 0 } })
    r.world:launch(range.prefab { extends = dart, collisionMask = { "projectiles" } }, { direction = X })
    r:run(1)
    assert.same({ 1, 0 }, { #r:events "collision", #r:events "damage" })
  end)

  it("still ends on time when its function fails", function()
    local r = range.new(10)
    r.expectsErrors = true
    local target = dummy(r, "a", X)
    target:apply(salvo.status "specFaulty" { period = 0.25, onTick = function() error "ouch" end })
    r:run(1)
    scripts.assertHas(r.errors[1], "status_spec.lua")
    assert.same({ "onTick", 4, 0 },
      { r.world:errors()[1].callback, r.world:errors()[1].count, target:stacks "specFaulty" })
  end)

  it("names mistakes", function()
    local world = salvo.newWorld()
    assertRaises("did you mean 'specPoison'", function() world:addTarget {}:apply "specPoisen" end)
    assertRaises("stacks must be", function() world:addTarget {}:apply(poison, { stacks = 0 }) end)
    assertRaises("a collider cannot", function()
      world:addCollider { shape = salvo.sphere(1) }:apply(poison)
    end)
    scripts.assertLoadFails(1, "needs a period", 'salvo.status "s" { damage = 1 }')
    scripts.assertLoadFails(1, "there is no status 'nope'",
      'salvo.projectile "p" { components = { salvo.ApplyStatus { status = "nope" } } }')
    assert.same({}, scripts.logOf(function()
      assert(scripts.load 'salvo.status "specQuiet" { period = 1, onTick = function() end }')
    end))
  end)

  it("follows a reload, and ends if that deletes it", function()
    local source = [[
      salvo.status "specTuned" { duration = 9, period = 0.5, onTick = function(_, t) t:damage(%d) end }]]
    assert(scripts.load(source:format(1), "specTuned.lua"))
    local r = range.new(10)
    dummy(r, "a", X):apply "specTuned"
    r:run(1)
    assert(scripts.load(source:format(10), "specTuned.lua"))
    r:run(1)
    assert(scripts.load("", "specTuned.lua"))
    r:run(1)
    assert.equal(2 + 20, lost(r, "a"))
  end)

  it("goes on in another process", function()
    local source = 'salvo.status "specFar" { duration = 2, period = 0.5, damage = 3 }'
    assert(scripts.load(source))
    local r = range.new(10)
    dummy(r, "a", X):apply "specFar"
    r:run(0.7)
    assert.same({ "988.0" }, freshEngine.run({ r.world:save() }, source .. [[

      local world = salvo.loadWorld(saves[1])
      world:step(5)
      print(world.data.a.health)]]))
  end)

  it("yields to a script's own kind", function()
    local lines = freshEngine.run({}, [[
      print(salvo.kind("status", { fields = { power = 7 } }) "own" {}.power)
      local target = salvo.newWorld():addTarget {}
      print(select(2, pcall(target.apply, target, "own")))]])
    assert.equal("7", lines[1])
    scripts.assertHas(lines[2], "has replaced the kind 'status'")
  end)
end)
