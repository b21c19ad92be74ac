local salvo = require "salvo"
local scripts = require "scripts"

local fails, raises, has = scripts.assertLoadFails, scripts.assertRaises, scripts.assertHas

local function launch(prefab) return salvo.newWorld():launch(prefab) end

describe("a mistake in a definition", function()
  it("is reported at the field's own line, with the nearest name", function()
    fails(5, "HomingMovement has no field 'angularTrackSpeed'; did you mean 'angularTrackingSpeed'?", [[
      salvo.projectile "a" {
        components = {
          salvo.HomingMovement { -- angularTrackSpeed = 1
            speed = 3, guidance = "lead",
            angularTrackSpeed = 1,
          },
        },
      }]])
    fails(3, "no field 'speed'; did you mean 'startSpeed'?", [[
      salvo.projectile "a" {
        view = { speed = 1 },
        speed = 3,
      }]])
  end)

  for _, case in ipairs {
    { 'startSpeed = "fast"', 'startSpeed must be a number, got "fast"' },
    { "startSpeed = 0 / 0", "startSpeed must be a number, got nan" },
    { "collisionRadius = -1", "collisionRadius must be at least 0, got -1" },
    { "bounciness = 1.5", "bounciness must be at most 1, got 1.5" },
    { "maxLifeTime = true", "maxLifeTime must be a number or false, got true" },
    { 'collisionBehaviour = "bounse"', "did you mean 'bounce'?" },
    { 'collisionMask = "world"', "collisionMask must be a list of layer names" },
    { "shape = salvo.plane { 0, 1, 0 }", "shape cannot be or hold a plane or a mesh" },
    { "targetable = { health = 1 }", "needs the field 'radius'" },
    { "components = salvo.TimedFuse {}", "are the braces round it missing?" },
    { "components = { salvo.Missing, salvo.TimedFuse }", "components must be a list, but item 1 is nil" },
    { "components = { 5 }", "components[1] must be a component" },
    { 'components = { "TimedFuze" }', "there is no component 'TimedFuze'; did you mean 'TimedFuse'?" },
    { "components = { salvo.TimedFuse { 2 } }", "TimedFuse takes named fields, but got 2" },
    { "components = { salvo.TimedFuse { activationDelay = 1 } }", "it is not a steering" },
    { "components = { salvo.GravityMovement, salvo.HomingMovement }", "have the same activationDelay (0)" },
    { "children = { { components = { salvo.GravityMovement {} } } }", "GravityMovement is a steering" },
    { "children = { { ofset = { 0, 0, 1 } } }", "did you mean 'offset'?" },
    { 'extends = "nothing"', "there is no projectile 'nothing'" },
    { 'extend = "a"', "did you mean 'extends'?" },
    { 'onLaunch = "go"', "onLaunch must be a function" },
    {
      "components = { salvo.BallisticMovement { dragModel = { { 2, 1 }, { 1, 1 } } } }", "higher Mach number",
    },
  } do
    it("such as " .. case[1] .. " is a load error", function()
      fails(2, case[2], 'salvo.projectile "a" {\n' .. case[1] .. "\n}")
    end)
  end

  it("keeps its line when the file returns the definition", function()
    fails(2, "did you mean 'delay'?", "\nreturn salvo.TimedFuse { dely = 1 }")
    fails(3, "startSpeed must be", '\nreturn salvo.projectile "a" {\nstartSpeed = -1 }')
  end)

  it("is explained when it is a character pasted from a page", function()
    for _, source in ipairs { "local\u{A0}x = 1", "local x = \u{201C}a\u{201D}" } do
      fails(1, "a curly quote or a no-break space", source)
    end
  end)

  it("keeps a long path whole", function()
    local path = ("folder/"):rep(20) .. "a.lua"
    for _, source in ipairs { "x = = 1", "error 'no'", "local t; t.x = 1", "salvo.sphere(-1)",
      "salvo.vec3 'a'" } do
      has(select(2, scripts.load("\n" .. source, path)), path .. ":2: ")
    end
  end)

  it("comes with the others of its load, and none of the load is kept", function()
    local _, message = scripts.load([[
      salvo.projectile "kept" {}
      salvo.projectile "first" { startSpeed = -1 }
      salvo.projectile "second" { friction = -1 }]], "two.lua")
    has(message, "two.lua:2: ")
    has(message, "two.lua:3: ")
    assert.is_nil(salvo.find("projectile", "kept"))
  end)

  it("is raised at once outside a load, and leaves the old definition", function()
    local old = salvo.projectile "direct" { startSpeed = 7 }
    raises("did you mean 'delay'?", function() salvo.TimedFuse { dealy = 1 } end)
    raises("startSpeed must be", function() salvo.projectile "direct" { startSpeed = -1 } end)
    raises("startSpeed must be", function() old.startSpeed = -1 end)
    assert.equal(7, launch("direct").velocity:length())
    raises("takes a name first", function() salvo.projectile {} end)
    raises("there is no projectile 'dirct'; did you mean 'direct'?", function() launch "dirct" end)
  end)

  it("includes a circle of extends and a name defined twice", function()
    fails(2, "extends itself",
      'salvo.projectile "a" { extends = "b" }\nsalvo.projectile "b" { extends = "a" }')
    assert(scripts.load('salvo.projectile "twice" {}', "one.lua"))
    fails(1, "projectile 'twice' is already defined at one.lua:1", 'salvo.projectile "twice" {}')
  end)

  it("includes more components than a projectile can have", function()
    fails(3, "has 64 components; the most is 63", [[
      local list = {}
      for i = 1, 64 do list[i] = salvo.TimedFuse {} end
      salvo.projectile "a" { components = list }]])
  end)
end)

describe("a near miss of a message's name", function()
  for wrong, right in pairs {
    onColision = "onCollision", OnLaunch = "onLaunch", OnProjectileLaunch = "onLaunch",
    OnProjectileCollision = "onCollision", calculateVelocty = "calculateVelocity", on_update = "onUpdate",
  } do
    it("warns of " .. wrong, function()
      local log = scripts.logOf(function()
        assert(scripts.load(('local C = salvo.component "C" {}\nfunction C:%s() end'):format(wrong),
          "near.lua"))
      end)
      assert.equal(1, #log)
      has(log[1], "warning near.lua:2: ")
      has(log[1], ("did you mean '%s'?"):format(right))
    end)
  end

  it("is not seen in a designer's own names", function()
    assert.same({}, scripts.logOf(function()
      local function nothing() end
      salvo.component "Own" { onHeat = nothing, launch = nothing, explode = nothing, onOverload = nothing }
    end))
  end)
end)

describe("definitions", function()
  it("refer to each other in any order, and inherit what they do not override", function()
    assert(scripts.load [[
      salvo.projectile "heir" { extends = "base", startSpeed = 3 }
      salvo.projectile "base" { startSpeed = 9, collisionRadius = 2, components = { "Late" } }
      local Late = salvo.component "Late" { extends = "Early", size = 5 }
      salvo.component "Early" { size = salvo.field { default = 1, max = 8 }, onLaunch = function(self, p)
        p.data.size = self.size
      end }]])
    local p = launch "heir"
    assert.same({ 3, 2, 5 }, { p.velocity:length(), p.collisionRadius, p.data.size })
    raises("size must be at most 8", function() salvo.find("component", "Late") { size = 9 } end)
  end)

  it("see a function that is added after a launch, in flight too", function()
    local Counter = salvo.component "Counter" {}
    local prefab, world, ticks = salvo.projectile "counted" { components = { Counter } }, salvo.newWorld(), 0
    world:launch(prefab)
    world:step(0.1)
    function Counter:onUpdate() ticks = ticks + 1 end
    world:step(0.1)
    assert.equal(1, ticks)
  end)

  it("shadow a stock one, and can extend it", function()
    local own = salvo.component "ThrustMovement" { extends = "ThrustMovement", acceleration = 2 }
    assert.equal(own, salvo.find("component", "ThrustMovement"))
    assert.equal(20, salvo.ThrustMovement.acceleration)
    local p = launch(salvo.projectile "shadowed" { startSpeed = 1, components = { "ThrustMovement" } })
    p.world:step(1)
    assert.near(3, p.velocity:length(), 1e-4)
    raises("define one with extends", function() salvo.TimedFuse.delay = 3 end)
  end)

  it("give scripts their name, fields, data and view", function()
    local view = { color = { 1, 0, 0 } }
    local prefab = salvo.projectile "seen" {
      view = view, data = { cost = 3 }, components = { salvo.TimedFuse {} },
    }
    local p = launch "seen"
    assert.equal(prefab, p.prefab)
    assert.same({ "seen", "seen", view, 3 }, { prefab.name, tostring(prefab), prefab.view, prefab.data.cost })
    assert.same({ 20, "TimedFuse", 1 }, { prefab.startSpeed, prefab.components[1].name,
      prefab.components[1].delay })
  end)

  it("share configured tables read-only at every depth, and copy them from the script", function()
    local given = { { 1, 2 }, name = "x" }
    local Holder = salvo.component "Holder" { list = {} }
    local prefab = salvo.projectile "holder" { components = { Holder { list = given } } }
    given[1][1] = 99
    local list = launch(prefab):getComponent("Holder").list
    assert.same({ 1, 2, 2 }, { list[1][1], list[1][2], #list[1] })
    raises("'list' is shared", function() list[1][1] = 5 end)
    raises("read-only", function() table.insert(list, 5) end)
    local keys = 0
    for _ in pairs(list) do keys = keys + 1 end
    assert.equal(2, keys)
  end)

  it("run a component's validate and warn on the configured values", function()
    local source = [[
      local Span = salvo.component "Span" { low = 0, high = 1, next = salvo.field { type = "prefab" } }
      function Span:validate() if self.low > self.high then return "low is above high", "low" end end
      function Span:warn(prefab) if #prefab.components == 1 then return "is alone in " .. prefab.name end end
      salvo.projectile "span" { components = { Span {
        %s } } }]]
    fails(5, "Span: low is above high", source:format "low = 2")
    fails(5, "there is no projectile 'spam'; did you mean 'span'?", source:format 'next = "spam"')
    local log = scripts.logOf(function()
      assert(scripts.load(source:format 'next = "span"', "span.lua"))
      launch "span"
    end)
    assert.same({ "warning span.lua:4: Span: is alone in span" }, log)
  end)

  it("describe themselves to tools", function()
    local about = salvo.describe("component", "TimedFuse")
    assert.same({ true, "armOnCollision", "boolean" },
      { about.stock, about.fields[1].name, about.fields[1].type })
    local delay = about.fields[2]
    assert.same({ "delay", 1, 0, "s" }, { delay.name, delay.default, delay.min, delay.unit })
    assert.is_nil(salvo.describe("component", "Nothing"))
    salvo.effect "zz" {}
    salvo.effect "aa" {}
    assert.same({ "aa", "zz" }, { salvo.definitions("effect")[1].name, salvo.definitions("effect")[2].name })
    raises("did you mean 'projectile'?", function() salvo.definitions "projectiles" end)
  end)
end)

describe("salvo.field", function()
  it("converts and checks by type", function()
    local field = salvo.field
    assert.equal("integer", math.type(salvo.check(field { type = "integer" }, 3.0)))
    assert.equal(salvo.vec3(1, 2, 0), salvo.check(field { type = "vector" }, { 1, 2 }))
    assert.equal(false, salvo.check(field { default = 1, orFalse = true }, false))
    assert.equal(math.huge, salvo.check(field { max = math.huge }, math.huge))
    assert.equal(4, salvo.check(field { fields = { size = 4 } }, {}).size)
    assert.is_nil(salvo.check(field { fields = { size = 4 }, partial = true }, {}).size)
    raises("n must be a whole number, got 1.5",
      function() salvo.check(field { type = "integer" }, 1.5, "n") end)
    raises("n must be finite", function() salvo.check(1, math.huge, "n") end)
    raises("n must be above 0", function() salvo.check(field { above = 0 }, 0, "n") end)
    raises("n[2] must be a number", function() salvo.check(field { of = 0 }, { 1, "a" }, "n") end)
  end)

  it("refuses a declaration that makes no sense", function()
    raises("did you mean 'default'?", function() salvo.field { defualt = 1 } end)
    raises("did you mean 'number'?", function() salvo.field { type = "numbr" } end)
    raises("min (2) is above max (1)", function() salvo.field { min = 2, max = 1 } end)
    raises("default must be at least 1", function() salvo.field { default = 0, min = 1 } end)
    raises("'onLaunch' is reserved for a message", function() salvo.component "C" { onLaunch = 1 } end)
  end)
end)
