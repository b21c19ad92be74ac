-- The path of a blow: damageScale, multipliers, onBeforeDamage, Shield and Armor, and who gets the credit.
local range = require "range"
local salvo = require "salvo"
local scripts = require "scripts"
local trials = require "trials"

local always, dummy, lost, assertRaises = trials.using(it), trials.dummy, trials.lost, scripts.assertRaises
local X = { 1, 0, 0 }

local slug = range.prefab { startSpeed = 20,
  components = { salvo.ImpactDamage { damage = 10, kind = "fire" } } }
local shell = range.prefab {
  startSpeed = 20,
  components = { salvo.TimedFuse { delay = 0.1 } },
  onExplode = function(_, p) p:launch(slug) end,
}
local gun = salvo.weapon "damageSpecGun" { fireType = "none" }

local defined = 0
local function targetWith(fields)
  defined = defined + 1
  fields.health = 1000
  return salvo.target("damageSpecTarget" .. defined)(fields)
end

describe("damageScale", function()
  always("passes to fragments, and then meets the multiplier", function(r)
    dummy(r, "near", { 9, 0, 0 }, { damageMultipliers = { fire = 0.5, ice = 7 } })
    r.world:launch(shell, { direction = X, damageScale = 3, weapon = r.world:addWeapon(gun) })
    r:run(0.6)
    assert.equal(10 * 3 * 0.5, lost(r, "near"))
    local event = r:events "damage"[1]
    assert.same({ 15, "damageSpecGun", gun }, { event.amount, event.weaponName, event.weapon.definition })
  end)

  always("can be changed in flight, down to nothing", function(r)
    dummy(r, "a", { 9, 0, 0 })
    dummy(r, "b", { 9, 5, 0 })
    r.world:launch(slug, { direction = X }).damageScale = 2.5
    r.world:launch(shell, { direction = X, position = { 0, 5, 0 }, damageScale = 0 })
    r:run(0.6)
    assert.same({ 25, 0, 2 }, { lost(r, "a"), lost(r, "b"), #r:events "damage" })
  end)

  it("outlasts its projectile, as its weapon does, unless the blow has its own", function()
    local r = range.new(10)
    local target, weapon = dummy(r, "a", { 0, 9, 0 }), r.world:addWeapon(gun)
    local p = r.world:launch(slug, { damageScale = 4, weapon = weapon })
    assert.equal(5, target:damage(10, { projectile = p, damageScale = 0.5 }))
    p:destroy()
    weapon:remove()
    r:run(0.3)
    assert.equal(4000, target:damage(1000, { projectile = p }))
    r:run(0.1)
    local death = r:events "death"[1]
    assert.same({ "damageSpecGun", weapon }, { death.weaponName, death.weapon })
    assert.equal(0, target:damage(1))
  end)

  it("must be a number in range", function()
    local world = salvo.newWorld()
    assertRaises("damageScale must be", function() world:launch(slug, { damageScale = -1 }) end)
    assertRaises("damageScale must be", function() world:launch(slug).damageScale = math.huge end)
    assertRaises("weapon must be a weapon", function()
      world:addTarget {}:damage(1, { weapon = world:addTarget {} })
    end)
  end)
end)

describe("damageMultipliers", function()
  local imp = targetWith { damageMultipliers = { fire = 0, holy = 2 } }

  it("come from the definition, an option or an assignment", function()
    local world = salvo.newWorld()
    local plain, odd = world:addTarget(imp), world:addTarget(imp, { damageMultipliers = { fire = 3 } })
    local function taken(target)
      return { target:damage(8, { kind = "fire" }), target:damage(8, { kind = "holy" }), (target:damage(8)) }
    end
    assert.same({ { 0, 16, 8 }, { 24, 8, 8 } }, { taken(plain), taken(odd) })
    local before = world:snapshot()
    plain.damageMultipliers, odd.damageMultipliers = odd.damageMultipliers, nil
    assert.same({ { 24, 8, 8 }, { 8, 8, 8 } }, { taken(plain), taken(odd) })
    world:restore(before)
    assert.same({ 0, 2 }, { plain.damageMultipliers.fire, plain.damageMultipliers.holy })
    plain.damageMultipliers = { fire = 0.25, holy = 2 }
    scripts.assertHas(before:diff(world:snapshot()), "damage multiplier")
  end)

  it("are not left to the next target in the slot", function()
    local world = salvo.newWorld()
    world:addTarget(imp):remove()
    assert.equal(8, world:addTarget {}:damage(8, { kind = "fire" }))
  end)

  it("refuse what is wrong, and keep what they had", function()
    local target = salvo.newWorld():addTarget(imp)
    assertRaises("damageMultipliers.ice must be", function() target.damageMultipliers = { ice = -1 } end)
    assertRaises("must be kinds of damage", function() target.damageMultipliers = { 0.5 } end)
    assertRaises("read-only", function() target.damageMultipliers.fire = 1 end)
    assertRaises("must be a table", function() target.world:addTarget { damageMultipliers = 2 } end)
    assert.equal(0, target:damage(8, { kind = "fire" }))
    scripts.assertLoadFails(2, "damageMultipliers.fire must be",
      'salvo.target "t" {\ndamageMultipliers = { fire = "x" } }')
  end)
end)

describe("onBeforeDamage", function()
  local Subtract = salvo.component "DamageSpecSubtract" { amount = 1 }
  function Subtract:onBeforeDamage(_, info) info.amount = info.amount - self.amount end

  it("runs after the multiplier: the target's own, and then its components'", function()
    local world, seen = salvo.newWorld(), nil
    local target = world:addTarget(targetWith {
      damageMultipliers = { fire = 0.5 },
      components = { Subtract {} },
      onBeforeDamage = function(_, _, info) info.amount = info.amount + 4 end,
    }, {
      onBeforeDamage = function(t, info) info.amount, info.impulse = info.amount * 3, { 0, t.health, 0 } end,
      onDamage = function(_, info) seen = info end,
    })
    local weapon = world:addWeapon(gun)
    assert.equal((20 * 0.5 + 4) * 3 - 1, target:damage(20, { kind = "fire", weapon = weapon }))
    assert.same({ 41, 1000, 959, "damageSpecGun" },
      { seen.amount, seen.impulse.y, target.health, seen.weaponName })
    assert.equal(weapon, seen.weapon)
  end)

  it("blames the function that leaves a bad amount, and goes on without it", function()
    local r = range.new(10)
    local target = r.world:addTarget(targetWith { components = { Subtract { amount = 50 }, Subtract {} } })
    assert.equal(9, target:damage(10))
    scripts.assertHas(r.errors[1], "info.amount must be")
    assert.same({ "DamageSpecSubtract", "onBeforeDamage" },
      { r.world:errors()[1].component, r.world:errors()[1].callback })
    assert.equal(10, r.world:addTarget { onBeforeDamage = function(_,
      info) info.amount = "x" end }:damage(10))
    scripts.assertHas(r.errors[2], "info.amount must be")
  end)

  it("may kill its target, add bodies, or set itself off", function()
    local r = range.new(10)
    local brittle = r.world:addTarget { health = 50, onBeforeDamage = function(t) t.health = 0 end }
    assert.equal(0, brittle:damage(5))
    local corpse = r.world:addTarget {
      health = 50, survivesDeath = true, onBeforeDamage = function(t) t.health = 0 end,
    }
    assert.equal(0, corpse:damage(5))
    local breeder = dummy(r, "breeder", X, { onBeforeDamage = function(t)
      for _ = 1, 100 do t.world:addTarget {} end
    end })
    breeder:damage(5)
    r:run(0.1)
    assert.same({ 2, 5 }, { #r:events "death", lost(r, "breeder") })
    r.world:addTarget { onBeforeDamage = function(t) t:damage(1) end }:damage(1)
    scripts.assertHas(r.errors[1], "nested more than")
  end)

  it("is not sent in a prediction", function()
    local r = range.new(10)
    dummy(r, "a", { 5, 0, 0 }, { onBeforeDamage = error })
    assert.is_not_nil(r.world:predict(slug, { direction = X, throughHits = true, damageScale = 2 }).hit)
    assert.same({}, r.errors)
  end)
end)

describe("Shield and Armor", function()
  local spartan = targetWith {
    components = {
      salvo.Shield { capacity = 50, rechargeDelay = 0.33, rechargeRate = 20 },
      salvo.Armor { reduction = 2, absorption = 0.5, capacity = 12 },
    },
    onShieldBreak = function(_, target) target.data.breaks = (target.data.breaks or 0) + 1 end,
    strike = function(_, target) target:damage(30) end,
  }

  always("take their shares in list order, and the shield recharges", function(r)
    local target = r.world:addTarget(spartan)
    r.world.data.t = target
    assert.same({ 0, (60 - 50 - 2) / 2 }, { target:damage(20), (target:damage(40)) })
    target:after(0.87, target:getComponent(spartan.name), "strike")
    r:run(1)
    -- The armour has 12 - 6 points left, which is less than its share.
    assert.near(4 + 30 - (0.87 - 0.33) * 20 - 6, lost(r, "t"), 1e-6)
    assert.same({ 2, 0 }, { r.world.data.t.data.breaks, r.world.data.t:getComponent "Armor".points })
    r:run(3)
    assert.equal(50, r.world.data.t:getComponent "Shield".charge)
  end)

  local hero = targetWith {
    survivesDeath = true,
    components = { salvo.Shield { capacity = 50, rechargeRate = 1 },
      salvo.Armor { absorption = 1, capacity = 7 } },
    onUpdate = function(_, target, dt) target.data.awake = (target.data.awake or 0) + dt end,
  }
  local rot = salvo.status "damageSpecRot" { duration = 9, period = 0.5, damage = 1 }

  always("start afresh at a revive, which no status outlasts", function(r)
    local target = r.world:addTarget(hero)
    r.world.data.t = target
    target:apply(rot)
    assert.same({ 2000 - 57, 0 }, { target:damage(2000), (target:damage(5)) })
    assert.is_nil(target:apply(rot))
    r:run(1)
    r.world.data.t:revive()
    r:run(1)
    target = r.world.data.t
    assert.same({ 0, 60 - 57, 1 }, { target:stacks(rot), target:damage(60), #r:events "death" })
    assert.near(1, target.data.awake, 1e-6)
  end)

  it("stop only their kinds and parts", function()
    local target = salvo.newWorld():addTarget(targetWith { components = {
      salvo.Shield { kinds = { "plasma" } }, salvo.Armor { absorption = 0.75, parts = { "head" } },
    } })
    assert.same({ 0, 8, 2 }, {
      target:damage(8, { kind = "plasma" }), target:damage(8, { part = "leg" }),
      target:damage(8, { part = "head" }),
    })
  end)

  it("follow a reload", function()
    local source = [[
      salvo.target "tunedShield" { components = { salvo.Shield { rechargeDelay = 0, rechargeRate = %d } } }]]
    assert(scripts.load(source:format(0), "tunedShield.lua"))
    local r = range.new(10)
    local target = r.world:addTarget "tunedShield"
    target:damage(100)
    r:run(1)
    assert(scripts.load(source:format(10), "tunedShield.lua"))
    r:run(1)
    assert.near(30 - 10, target:damage(30), 1e-6)
  end)
end)

describe("ImpactDamage without a falloff", function()
  it("still hears of a launch in which an earlier component may give it one", function()
    local Fade = salvo.component "DamageSpecFade" {}
    function Fade.onLaunch(_, p) p:getComponent "ImpactDamage".falloffEnd = 10 end
    local r = range.new(10)
    dummy(r, "a", { 5.5, 0, 0 })
    r.world:launch(range.prefab { components = { Fade {}, salvo.ImpactDamage {} } }, { direction = X })
    r:run(0.5)
    assert.near(5, lost(r, "a"), 1e-3)
  end)
end)
