local range = require "range"
local salvo = require "salvo"
local scripts = require "scripts"

local atEveryRate, prefab = range.atEveryRate(it), range.prefab
local raises, has = scripts.assertRaises, scripts.assertHas

local function thisLine() return debug.getinfo(2, "l").currentline end

describe("a message", function()
  it("goes to the components in order, then the prefab, and to children only at an explosion", function()
    local heard, Ear = {}, salvo.component "Ear" { label = "" }
    local own = {}
    for _, name in ipairs { "onLaunch", "onExplode", "onDestroy", "ping" } do
      Ear[name] = function(self, _, extra) table.insert(heard, self.label .. name .. (extra or "")) end
      own[name] = function() table.insert(heard, "own") end
    end
    own.components = { Ear { label = "1" }, Ear { label = "2" } }
    own.children = { { name = "tail", components = { Ear { label = "child " } } } }
    local p = salvo.newWorld():launch(prefab(own))
    p:sendMessage("ping", "!")
    p:explode()
    assert.same({
      "1onLaunch", "2onLaunch", "own", "1ping!", "2ping!", "own",
      "1onExplode", "2onExplode", "own", "child onExplode", "1onDestroyexploded", "2onDestroyexploded", "own",
    }, heard)
  end)

  it("reaches everyone before a destruction takes effect", function()
    local wasAlive
    local Quitter = salvo.component "Quitter" { ping = function(_, p) p:destroy() end }
    local p = salvo.newWorld():launch(prefab { components = { Quitter },
      ping = function(_, p) wasAlive = p.alive end })
    p:sendMessage "ping"
    assert.same({ true, false }, { wasAlive, p.alive })
  end)

  it("gives each projectile a self that reads through to the configured value and the default", function()
    local Part = salvo.component "Part" { a = 1, b = 2 }
    local world, shot = salvo.newWorld(), prefab { components = { Part { b = 3 } } }
    local first, second = world:launch(shot):getComponent "Part", world:launch(shot):getComponent(Part)
    first.b = 4
    assert.same({ 1, 4, 3 }, { first.a, first.b, second.b })
    first.b = nil
    assert.equal(3, first.b)
    assert.is_nil(world:launch(shot):getComponent "TimedFuse")
  end)

  it("tells of each change of aim", function()
    local aims, world = {}, salvo.newWorld()
    local target = world:addTarget { position = { 0, 5, 0 } }
    local p = world:launch(prefab { setAim = function(_, _, aim) table.insert(aims, aim or false) end })
    p:setAim(target)
    assert.equal(salvo.vec3(0, 5, 0), p.aimPoint)
    p:setAim { 1, 2 }
    p:setAim(nil)
    assert.same({ target, salvo.vec3(1, 2, 0), false }, aims)
    raises("aim must be a target", function() p:setAim(world:addCollider { shape = salvo.sphere(1) }) end)
  end)

  it("costs no Lua memory for steering, updates and reading numbers", function()
    local world = salvo.newWorld()
    local shot = prefab {
      calculateVelocity = function(_, p, dt)
        local x, y, z = p:getVelocity()
        return x, y + dt * p.age, z
      end,
      onUpdate = function(self, p) self.x = p:getPosition() end,
    }
    for _ = 1, 100 do world:launch(shot) end
    collectgarbage "stop"
    finally(function() collectgarbage "restart" end)
    for _ = 1, 3 do world:step(0.01) end
    local before = collectgarbage "count"
    for _ = 1, 50 do world:step(0.01) end
    local after = collectgarbage "count"
    assert.equal(before, after)
  end)
end)

describe("steering", function()
  for name, result in pairs {
    numbers = function() return 1, 2, 0 end,
    ["two numbers"] = function() return 1, 2 end,
    ["a list"] = function() return { 1, 2, 0 } end,
    ["a vec3"] = function() return salvo.vec3(1, 2, 0) end,
  } do
    it("takes " .. name, function()
      local r = range.new(10)
      local p = r:fire(prefab { calculateVelocity = result }, { 0, 0, 0 }, { 9, 9, 9 })
      r:run(1)
      range.assertNear({ 1, 2, 0 }, p.position)
    end)
  end

  for part, result in pairs {
    ["must return a vector, three numbers or nil, got string"] = function() return "up" end,
    ["got too few numbers"] = function() return 5 end,
    ["the velocity that calculateVelocity returns"] = function() return 0 / 0, 0, 0 end,
  } do
    it("flies on after " .. part, function()
      local r = range.new(10)
      r.expectsErrors = true
      local p = r:fire(prefab { calculateVelocity = result }, { 0, 0, 0 }, { 3, 0, 0 })
      r:run(1)
      range.assertNear({ 3, 0, 0 }, p.position)
      assert.equal(1, #r.errors)
      has(r.errors[1], part)
      has(r.errors[1], "messages_spec.lua:" .. debug.getinfo(result, "S").linedefined)
    end)
  end

  atEveryRate("passes a write to a stock steering's self on to its kernel, for one projectile", function(r)
    local shot = prefab { components = { salvo.GravityMovement { activationDelay = 1 } } }
    local early, late, plain = r:fire(shot, { 0, 0, 0 }), r:fire(shot, { 0, 0, 0 }), r:fire(shot, { 0, 0, 0 })
    early:getComponent("GravityMovement").gravity = 2
    r:run(2)
    late:getComponent("GravityMovement").gravity = 0
    early:getComponent("GravityMovement").gravity = nil
    r:run(1)
    assert.near(-12, early.velocity.y, 1e-4)
    assert.near(-10, late.velocity.y, 1e-4)
    assert.near(-20, plain.velocity.y, 1e-4)
    raises("drag must be at least 0", function() late:getComponent("GravityMovement").drag = -1 end)
  end)

  it("is chosen by name, definition, configuration or self", function()
    local activations = 0
    local Still = salvo.component "Still" {
      calculateVelocity = function() end,
      onActivate = function() activations = activations + 1 end,
    }
    local light = salvo.GravityMovement { gravity = 1, activationDelay = false }
    local p = salvo.newWorld():launch(prefab {
      components = {
        salvo.GravityMovement {}, light, Still { activationDelay = false }, salvo.TimedFuse { delay = 9 },
      },
    })
    for _, choice in ipairs { "Still", Still, p:getComponent "Still" } do
      p:setSteering(nil)
      assert.is_nil(p.steering)
      p:setSteering(choice)
      assert.equal("Still", p.steering)
    end
    assert.equal(3, activations)
    p:setSteering(light)
    p.world:step(1)
    assert.near(-1, p.velocity.y, 1e-4)
    raises("TimedFuse is not a steering", function() p:setSteering "TimedFuse" end)
    raises("has no component 'HomingMovement'", function() p:setSteering(salvo.HomingMovement) end)
  end)
end)

describe("an error in a callback", function()
  atEveryRate("costs only its own round's damage", function(r)
    local errors, line = {}, nil
    r.world = salvo.newWorld { onError = function(err) table.insert(errors, err) end }
    local target = r.world:addTarget { shape = salvo.sphere(1), position = { 10, 0, 0 }, health = 100 }
    local round = prefab {
      onCollision = function(_, p, hit)
        line = thisLine() + 1
        if p.data.number == 1 then error "jammed" end
        if p.data.number == 2 then p:destroy() end
        hit.target:damage(10)
      end,
    }
    for number = 1, 3 do r:fire(round, { 0, 0, 0 }, { 20, 0, 0 }, { data = { number = number } }) end
    r:run(1)
    assert.equal(80, target.health)
    assert.equal(1, #errors)
    assert.same({ round.name, line, "onCollision" },
      { errors[1].definition, errors[1].line, errors[1].callback })
    has(errors[1].file, "messages_spec.lua")
    has(errors[1].message, ("messages_spec.lua:%d: jammed (in onCollision of projectile '%s')"):format(line,
      round))
    has(errors[1].traceback, "messages_spec.lua:" .. line)
    assert.same({ line }, { r:events("error")[1].line, r:events("error")[2] })
  end)

  it("switches off that component of that projectile, with its timers, and counts repeats", function()
    local r, calls = range.new(10), { faulty = 0, sound = 0, timer = 0 }
    r.expectsErrors = true
    local function count(name) return function() calls[name] = calls[name] + 1 end end
    local Faulty = salvo.component "Faulty" { tick = count "timer" }
    function Faulty:onLaunch(p) p:every(0.25, self, "tick") end
    function Faulty:onUpdate(p)
      calls.faulty = calls.faulty + 1
      assert(p.data.isSound)
    end
    local shot = prefab { components = { Faulty }, onUpdate = count "sound" }
    for i = 1, 4 do r.world:launch(shot, { data = { isSound = i == 4 } }) end
    r:run(1)
    assert.same({ faulty = 3 + 10, sound = 40, timer = 4 }, calls)
    assert.equal(1, #r.errors)
    local err = r.world:errors()[1]
    assert.same({ 3, "Faulty", shot.name }, { err.count, err.definition, err.prefab })
  end)

  it("goes to the log without an onError, as does one in onError", function()
    local broken = prefab { onLaunch = function() error { message = "as a table" } end }
    local log = scripts.logOf(function() salvo.newWorld():launch(broken) end)
    assert.equal(1, #log)
    has(log[1], "as a table")
    has(log[1], "stack traceback:")
    local world = salvo.newWorld { onError = function() error "worse" end }
    log = scripts.logOf(function() world:launch(broken) end)
    has(log[1], "worse")
    has(log[2], "as a table")
  end)

  it("is what a launch from onLaunch for ever, a step in a step or a yield comes to", function()
    for part, onLaunch in pairs {
      ["nested more than 32 deep"] = function(_, p) p:launch(p.prefab) end,
      ["step cannot be called from inside"] = function(_, p) p.world:step(1) end,
      ["attempt to yield"] = function() coroutine.yield() end,
    } do
      local r = range.new(10)
      coroutine.wrap(function() r.world:launch(prefab { onLaunch = onLaunch }) end)()
      assert.equal(1, #r.errors)
      has(r.errors[1], part)
      has(r.errors[1], "messages_spec.lua:")
    end
  end)

  it("can come from a host's own hook", function()
    local r = range.new(10)
    r.world:launch(prefab { onUpdate = function() while true do r.spun = true end end })
    debug.sethook(function()
      debug.sethook()
      error "the host's limit"
    end, "", 100000)
    r.world:step(0.1)
    has(r.errors[1], "the host's limit")
  end)
end)

describe("a timer", function()
  it("calls its method with the world, target or projectile, until it is cancelled", function()
    local r, heard = range.new(10), {}
    local ear = { hear = function(_, owner) table.insert(heard, { owner, r.world.time }) end }
    local target, p = r.world:addTarget {}, r.world:launch(prefab {})
    r.world:after(0.125, ear, "hear")
    target:after(0.25, ear, "hear")
    local repeating = p:every(0.375, ear, "hear")
    r:run(1)
    repeating:cancel()
    repeating:cancel()
    r:run(1)
    assert.same({ { r.world, 0.125 }, { target, 0.25 }, { p, 0.375 }, { p, 0.75 } }, heard)
    assert.is_false(repeating.alive)
  end)

  it("refuses what could not work", function()
    local world, ear = salvo.newWorld(), { hear = function() end }
    raises("did you mean 'hear'?", function() world:after(1, ear, "haer") end)
    raises("an object and the name of its method", function() world:after(1, function() end) end)
    raises("every needs a period above 0", function() world:every(0, ear, "hear") end)
    raises("seconds", function() world:after(-1, ear, "hear") end)
    raises("seconds must be a number, got nan", function() world:after(0 / 0, ear, "hear") end)
  end)

  it("that fails is not called again", function()
    local r, calls = range.new(10), 0
    r.expectsErrors = true
    r.world:every(0.1, { tick = function()
      calls = calls + 1
      error "no"
    end }, "tick")
    r:run(1)
    assert.same({ 1, 1 }, { calls, #r.errors })
  end)
end)
