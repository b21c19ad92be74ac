local armoury = require "armoury"
local freshEngine = require "fresh_engine"
local ranges = require "range"
local salvo = require "salvo"
local scripts = require "scripts"
local everyWay = require "every_way"

local inEveryWay, ball, raises = everyWay.inEveryWay(it), everyWay.ball, scripts.assertRaises

local slug = salvo.projectile "addedSlug" {
  startSpeed = 100, maxLifeTime = 1, components = { salvo.ImpactDamage { damage = 10 } },
}

local function row(range)
  local targets = {}
  for index = 1, 4 do targets[index] = ball(range, { 15 * index, 0, 0 }, 1) end
  return targets
end

local function losses(targets)
  local list = {}
  for index, target in ipairs(targets) do list[index] = 1000 - target.health end
  return list
end

local function fire(range, with, prefab)
  return range.world:launch(prefab or slug, { direction = { 1, 0, 0 }, with = with })
end

local function pierce(count) return salvo.Piercing { maxPierces = count, speedLoss = 0 } end

describe("a launch's with", function()
  inEveryWay("changes that shot alone", function(range, kept)
    kept.row = row(range)
    fire(range, { pierce(2), salvo.ImpactDamage { damage = 1 } })
    fire(range, { pierce(1) })
    fire(range)
    fire(range, {})
    range:run(1)
    assert.same({ 41, 21, 11, 0 }, losses(kept.row))
    for _, event in ipairs(range:events "launch") do assert.equal("addedSlug", event.prefab) end
  end)

  it("takes names and definitions, and is the same list for equal components", function()
    local range = ranges.new(10)
    local first = fire(range, { "Piercing", salvo.Ricochet { maxBounces = 3, maxAngle = 5 } })
    local second = fire(range, { salvo.Piercing, salvo.Ricochet { maxAngle = 5, maxBounces = 3 } })
    assert.is_true(rawequal(first.with, second.with) and rawequal(first.with, fire(range, first.with).with))
    assert.same({ slug, 3 }, { first.prefab, first:getComponent("Ricochet").maxBounces })
    assert.is_nil(fire(range).with)
  end)

  it("follows a list that is changed between launches", function()
    local range, list = ranges.new(10), { pierce(1) }
    fire(range, list)
    list[2] = salvo.Ricochet {}
    assert.equal(2, #fire(range, list).with)
    list[1], list[2] = pierce(7), nil
    assert.equal(7, fire(range, list):getComponent("Piercing").maxPierces)
    list.oops = true
    raises('it has the key "oops"', function() fire(range, list) end)
  end)

  local Rise = salvo.component "AddedRise" { lift = 1, gained = 0 }
  Rise.calculateVelocity = salvo.kernel(function(self, p, dt)
    self.gained = self.gained + self.lift * dt
    return p.velocity + { 0, self.lift * dt, 0 }
  end)

  inEveryWay("takes a kernel, with each combination's own values", function(range, kept)
    kept.slow, kept.fast = fire(range, { Rise {} }), fire(range, { Rise { lift = 6 } })
    range:run(0.5)
    assert.near(0.5, kept.slow.velocity.y, 1e-4)
    assert.near(3, kept.fast:getComponent("AddedRise").gained, 1e-9)
  end)

  it("opens a save after an edit that makes the added components clash with the prefab's", function()
    local source = 'salvo.projectile "addedClashing" { components = { %s } }'
    assert(scripts.load(source:format "", "clashing.lua"))
    local range = ranges.new(10)
    range.world.data.p = fire(range, { salvo.GravityMovement { gravity = 4 } }, "addedClashing")
    local save = range.world:save()
    assert(scripts.load(source:format "salvo.ThrustMovement {}", "clashing.lua"))
    local loaded = salvo.loadWorld(save)
    loaded:step(1)
    ranges.assertNear({ 20, -2, 0 }, loaded.data.p.position)
  end)

  it("is predicted", function()
    local with = { salvo.GravityMovement {} }
    local flight = ranges.new(10).world:predict(slug, { direction = { 1, 0, 0 }, with = with })
    ranges.assertNear({ 100, -5, 0 }, flight.points[#flight.points])
  end)

  it("refuses what is no list of components, or does not go together", function()
    local range = ranges.new(10)
    local Holder = salvo.component "AddedHolder" { thing = salvo.field { type = "any" } }
    local loop = {}
    loop[1] = loop
    for text, with in pairs {
      ["with must be a list of components in braces"] = salvo.Piercing {},
      ["with[1] must be a component"] = { 3 },
      ["there is no component 'Pierce'"] = { "Pierce" },
      ["without gaps"] = { [2] = salvo.Piercing {} },
      ["same activationDelay"] = { salvo.GravityMovement {}, salvo.HomingMovement {} },
      ["a falloff needs falloffEnd"] = { salvo.ImpactDamage { falloffStart = 3 } },
      ["must be plain data, but one holds a function"] = { Holder { thing = print } },
      ["a table that is too deep"] = { Holder { thing = loop } },
    } do
      raises(text, function() fire(range, with) end)
    end
    assert.equal(0, #range.world:projectiles())
  end)

  it("reaches shots in flight with a reload of the component or the prefab", function()
    local source = [[
      local Toll = salvo.component "AddedToll" { amount = %d, extra = 0 }
      function Toll:onCollision(_, hit) hit.target:damage(self.amount + self.extra) end
      salvo.projectile "addedReloaded" { components = { salvo.ImpactDamage { damage = %d } } }]]
    assert(scripts.load(source:format(1, 10), "added.lua"))
    local range = ranges.new(10)
    local targets = row(range)
    fire(range, { salvo.find("component", "AddedToll") { extra = 100 } }, "addedReloaded")
    range:run(0.3)
    assert(scripts.load(source:format(2, 20), "added.lua"))
    range:run(1)
    assert.equal(122, losses(targets)[1])
  end)

  it("goes on in a fresh engine, as does a timer that outlives the shot", function()
    local source = [[
      local Echo = salvo.component "AddedEcho" { amount = 1, at = salvo.vec3(0, 0, 0) }
      function Echo:onCollision(p, hit) p.world:after(1, self, "ring", { args = { hit.target } }) end
      function Echo:ring(_, target) target:damage(self.amount + self.at.y) end
      salvo.projectile "addedEchoer" { startSpeed = 10 }]]
    assert(scripts.load(source, "echo.lua"))
    local range, Echo = ranges.new(10), salvo.find("component", "AddedEcho")
    range.world.data.target = ball(range, { 3, 0, 0 }, 1)
    fire(range, { Echo { amount = 20, at = salvo.vec3(0, 3, 0) } }, "addedEchoer")
    range:run(0.5)
    fire(range, { Echo { amount = 400 } }, "addedEchoer")
    local lines = freshEngine.run({ range.world:save() }, [[
      assert(salvo.load "echo.lua")
      local world = salvo.loadWorld(saves[1])
      world:step(2)
      print(world.data.target.health)]], { ["echo.lua"] = scripts.header .. source })
    assert.equal(1000 - 423, tonumber(lines[1]))
  end)
end)

describe("shotComponents", function()
  local function gun(range, fields)
    fields.launchers = { salvo.Launcher { projectilePrefab = slug } }
    return armoury.equipped(range, fields)
  end

  inEveryWay("of a weapon and its modifiers add up, and wear off", function(range, kept)
    kept.row, kept.w = row(range), gun(range, { shotComponents = { pierce(1) } })
    kept.w:addModifier("deeper", { shotComponents = { pierce(1) } }, 0.7)
    kept.w:addModifier("harder", { shotComponents = { salvo.ImpactDamage { damage = 5 } } })
    range:run(0.2)
    armoury.tap(kept.w)
    range:run(1)
    assert.same({ 15, 15, 15, 0 }, losses(kept.row))
    armoury.tap(kept.w)
    range:run(1)
    assert.same({ 30, 30, 15, 0 }, losses(kept.row))
  end)

  it("come before those of shoot, and are in the preview", function()
    local range = ranges.new(10)
    local w = gun(range, { fireType = "none", shotComponents = { salvo.GravityMovement {} } })
    w:shoot(1, { with = { pierce(1) } })
    local with = range.world:projectiles()[1].with
    assert.same({ "GravityMovement", "Piercing" }, { with[1].name, with[2].name })
    local points = range.world:predict(w:previewLaunch()).points
    ranges.assertNear({ 100, -5, 0 }, points[#points])
  end)

  it("that do not suit the projectile are refused before any shot", function()
    local w = gun(ranges.new(10), { shotComponents = { salvo.GravityMovement {} } })
    raises("same activationDelay", function()
      w:addModifier("x", { shotComponents = { "HomingMovement" } })
    end)
    assert.same({}, w.modifiers)
    scripts.assertLoadFails(2, "same activationDelay", [[salvo.weapon "addedClash" {
      shotComponents = { salvo.GravityMovement {}, salvo.HomingMovement {} },
      launchers = { salvo.Launcher { projectilePrefab = "addedSlug" } } }]])
  end)

  it("of a modifier are left out, with a warning, once a reload has deleted their component", function()
    local source = 'salvo.weapon "addedOrphan" { fireRate = %d, projectileOverride = "addedSlug" } %s'
    assert(scripts.load(source:format(2, 'salvo.component "AddedGone" {}'), "orphan.lua"))
    local w = ranges.new(10).world:addWeapon "addedOrphan"
    w:addModifier("gone", { shotComponents = { "AddedGone" } })
    local log = scripts.logOf(function() assert(scripts.load(source:format(3, ""), "orphan.lua")) end)
    scripts.assertHas(log[1], "modifier 'gone' are left out: there is no component 'AddedGone'")
    assert.same({ 3, 0 }, { w.fireRate, #w.shotComponents })
  end)
end)

describe("modifiers that add and multiply", function()
  inEveryWay("change the rate of fire", function(range, kept)
    kept.w = armoury.equipped(range, { fireRate = 2, continuousFire = true })
    kept.w:addModifier("double", { multiply = { fireRate = 2 } }, 0.5)
    kept.w:addModifier("more", { add = { fireRate = 3 } })
    kept.w:startFiring()
    range:run(0.9)
    range:assertTimes("fire", { 0, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8 })
  end)

  it("give the same bits in every order", function()
    local terms, factors = { 0.1, 0.2, 0.3, 1e-9 }, { 1.1, 1.3, 0.7, 1.9 }
    local range, results, naive = ranges.new(10), {}, {}
    for order = 0, 23 do
      local w = armoury.add(range, { fireRate = 0.7 })
      local left, code, sum, product = { 1, 2, 3, 4 }, order, 0.7, 1
      for count = 4, 1, -1 do
        local index = table.remove(left, code % count + 1)
        code, sum, product = code // count, sum + terms[index], product * factors[index]
        w:addModifier("m" .. index, {
          add = { fireRate = terms[index] }, multiply = { fireRate = factors[index] },
          shotComponents = { pierce(index) },
        })
      end
      results[w.fireRate], naive[sum * product] = true, true
      assert.near(sum * product, w.fireRate, 1e-12)
      for index, component in ipairs(w.shotComponents) do assert.equal(index, component.maxPierces) end
    end
    assert.is_nil(next(results, next(results)))
    assert.is_not_nil(next(naive, next(naive)))
  end)

  it("apply after overrides, round whole numbers, keep to the range and leave no limit alone", function()
    local w = armoury.add(ranges.new(10), { clipSize = 10, ammoPerShot = 4, reloadAnimDelay = false })
    w:addModifier("a", { multiply = { clipSize = 1.26, fireRate = 3, maxAmmo = 2, reloadAnimDelay = 2 } })
    w:addModifier("b", { fireRate = 5, add = { aimSpread = -3 } })
    assert.same({ 13, 15, math.huge, false, 0 },
      { w.clipSize, w.fireRate, w.maxAmmo, w.reloadAnimDelay, w.aimSpread })
    w:addModifier("c", { add = { clipSize = -8 } })
    assert.same({ 3, 3 }, { w.clipSize, w.ammoPerShot })
    raises("no field 'continuousFire'", function() w:addModifier("d", { add = { continuousFire = 1 } }) end)
    raises("fireRate must be at least 0", function() w:addModifier("d", { multiply = { fireRate = -1 } }) end)
  end)
end)
