local randomSteering = require "random_steering"
local salvo = require "salvo"
local shell = require "shell"

local vec3 = salvo.vec3

local function near(expected, actual)
  assert.is_true(vec3(expected):distance(actual) < 1e-4, tostring(actual))
end

local function errorOf(action) return select(2, pcall(action)) end

local function run(world, ticks, dt)
  for _ = 1, ticks do
    world:step(dt or 1 / 60)
  end
end

-- In a host's state callbacks run under the host's hook, which can count the calls of a chunk's functions.
local function countCalls(chunk, action)
  local count = 0
  debug.sethook(function()
    if debug.getinfo(2, "S").source:sub(2) == chunk then count = count + 1 end
  end, "c")
  action()
  debug.sethook()
  return count
end

describe("a kernel", function()
  local header = "local salvo = require 'salvo' local math, vec3 = salvo.math, salvo.vec3\n"
  local function load(source) assert(salvo.loadString(header .. source, "kernel.lua")) end

  -- Defines the component K and the projectile "k", in one line and then the body's.
  local function loadSteering(fields, body, wrap)
    return salvo.loadString(header .. ([[local K = salvo.component "K" { %s }
      salvo.projectile "k" { components = { K {} } } K.calculateVelocity = %s(function(self, p, dt) %s end)]])
      :format(fields, wrap or "salvo.kernel", body):gsub("\n", " ", 1), "kernel.lua")
  end

  local function launch(world, options)
    options = options or {}
    options.position, options.direction = options.position or { 0, 0, 0 }, options.direction or { 1, 0, 0 }
    return world:launch("k", options)
  end

  describe("flies exactly as the plain function does", function()
    local function fly(seed, wrap)
      math.randomseed(seed)
      load(randomSteering(math.random) .. ([[

        local K = salvo.component "K" {
          gain = 0.5, total = 0.0, drift = vec3(1, -2, 0), memory = vec3(0, 0, 1) }
        K.calculateVelocity = %s(steer)
        salvo.projectile "k" { collisionBehaviour = "bounce", components = { K {} } }
        salvo.projectile "late" { autoRotateToVelocity = false, components = {
          salvo.GravityMovement {}, K { gain = -2.0, activationDelay = 0.13 } } }]]):format(wrap))
      local world = salvo.newWorld { onError = function(err) error(err.message) end }
      world:addCollider { shape = salvo.plane { 0, 1, 0 } }
      local target = world:addTarget { position = { 5, 5, 5 }, velocity = { 1, 0, 0 } }
      local shots = {}
      for i = 1, 90 do
        shots[i] = world:launch(i % 9 == 0 and "late" or "k", {
          position = { i, 1, 0 },
          direction = { math.random() - 0.5, math.random() - 0.5, math.random() },
          aim = i % 7 == 0 and target or i % 11 == 0 and { 1, 2, 3 } or nil,
        })
        if i % 13 == 0 then shots[i]:addAcceleration { 0, 0, 1 } end
        if i % 17 == 0 then shots[i]:getComponent("K").gain = math.random() end
        if i % 30 == 0 then run(world, 1, 0.05) end
      end
      local calls = wrap ~= "" and countCalls("kernel.lua", function() run(world, 4, 0.05) end)
      if not calls then run(world, 4, 0.05) end
      local result = { errors = world:errors() }
      for i, p in ipairs(shots) do
        local state = p:getComponent "K"
        result[i] = { state.total, { state.memory:unpack() }, { p:getPosition() }, { p:getVelocity() } }
      end
      return result, calls
    end

    it("for random functions, without running their Lua", function()
      for seed = 1, os.getenv "SALVO_FULL" and 2000 or 40 do
        local plain, traced, calls = fly(seed, ""), fly(seed, "salvo.kernel")
        assert.same({}, plain.errors)
        for i = 1, #plain do
          assert.same(plain[i], traced[i], ("seed %d, shot %d"):format(seed, i))
        end
        assert.equal(0, calls, "seed " .. seed)
      end
    end)

    it("down to the world's hash, over several pages and among other projectiles", function()
      local function hashOf(wrap)
        assert(loadSteering("", "return p.velocity + p.forward:cross { 0, 1 } * math.sin(p.age * 6)", wrap))
        local world = salvo.newWorld {}
        world:addCollider { shape = salvo.sphere(30), position = { 40, 0, 300 } }
        for tick = 1, 60 do
          for i = 1, 12 do
            local p = launch(world, { position = { 0, i, tick * 10 } })
            if i == 5 then p:setSteering(nil) end
          end
          run(world, 1)
        end
        return world:hash()
      end
      assert.equal(hashOf "", hashOf "salvo.kernel")
    end)
  end)

  it("gives the plain function's hash in the sandbox, on both vector paths", function()
    local folder, hashes = shell.newFolder(), {}
    finally(function() folder:remove() end)
    math.randomseed(1)
    local source = header .. "local world = salvo.newWorld {}\n"
    for i = 1, 10 do
      source = source .. "do " .. randomSteering(math.random) .. ([[

        salvo.projectile "k%d" { components = { salvo.component "K%d" {
          gain = 0.5, total = 0.0, drift = vec3(1, -2, 0), memory = vec3(0, 0, 1),
          calculateVelocity = ... == "traced" and salvo.kernel(steer) or steer } {} } } end
      ]]):format(i, i)
    end
    folder:write("fly.lua", source .. [[
      for i = 1, 300 do
        world:launch("k" .. math.random(10), { position = { i, 0 }, direction = { 1, i } })
      end
      for _ = 1, 20 do world:step(0.1) end
      print("hash", world:hash())]])
    for i, options in ipairs { "-- plain", "-- traced", "--portable -- traced" } do
      local result = folder:salvo("run fly.lua " .. options)
      assert.equal(0, result.status, result.stderr)
      hashes[i] = assert(result.stdout:match "hash%s+(%S+)")
    end
    assert.same({ hashes[1], hashes[1], hashes[1] }, hashes)
  end)

  it("follows Lua in all that is constant", function()
    assert(loadSteering("", [[
      local function sum(first, ...) if first then return first + sum(...) end return 0 end
      local getters, list = {}, { 1, 2, n = 0.5, (function(...) return ... end)(3, 4) }
      for i = 3, 1, -1 do getters[i] = function() i = i * 2 return i end end
      local x = getters[1]() + getters[3]() + getters[3]() + #list + list.n + sum(1, 2, 3)
      for step = 0.5, 1.6, 0.5 do x = x + step end
      for _ = 1, 0 do x = 0 end
      local bits, count = (6 & 3 | 8) ~ 1 << #list - 2 >> 1, 0
      ::again:: count = count + 1
      if count < 3 then goto again end
      local isTyped = type(p.age) == "number" and "a" .. count == "a3" and p.age ~= nil
      return x, bits + (~count), isTyped and 100000 or -1]]))
    local world = salvo.newWorld {}
    local p = launch(world)
    assert.equal(0, countCalls("kernel.lua", function() run(world, 1) end))
    assert.same({ 2 + 6 + 12 + 4 + 0.5 + 6 + 3, 8 - 4, 100000 }, { p:getVelocity() })
  end)

  it("shares its fields with the other callbacks, also after the end", function()
    assert(loadSteering("rate = 1, total = 0, push = { 0, 0, 0 }",
      "self.total = self.total + self.rate * dt return p.velocity + self.push"))
    local world = salvo.newWorld {}
    local changed, other = launch(world), launch(world)
    local state = changed:getComponent "K"
    state.rate, state.push, state.note = 3, { 0, 2, 0 }, "mine"
    run(world, 4, 0.25)
    local own = {}
    for key, value in pairs(state) do
      own[key] = value
    end
    assert.same({ rate = 3, total = 3, push = vec3(0, 2, 0), note = "mine" }, own)
    assert.equal(1, other:getComponent("K").total)
    near({ 20, 8, 0 }, changed.velocity)
    near({ 20, 0, 0 }, other.velocity)

    state.rate = nil
    run(world, 2, 0.25)
    assert.matches("kernel_spec.lua:%d+: K: .*'rate'.*a number", errorOf(function() state.rate = "fast" end))
    changed:destroy()
    local heir = launch(world)
    assert.same({ 1, 3.5, 0 }, { state.rate, state.total, heir:getComponent("K").total })
  end)

  it("reads a field without a default as nil, and calls the component's methods", function()
    load [[
      local K = salvo.component "K" { lift = salvo.field { type = "number" } }
      K.calculateVelocity = salvo.kernel(function(self) return 0, self:height(), 1 end)
      function K:height() return self.lift or -1 end
      salvo.projectile "k" { components = { K {} } }]]
    local world = salvo.newWorld {}
    local unset, set = launch(world), launch(world)
    set:getComponent("K").lift = 4
    assert.equal(0, countCalls("kernel.lua", function() run(world, 1) end))
    assert.same({ -1, 4 }, { unset.velocity.y, set.velocity.y })
  end)

  it("can be a prefab's own steering", function()
    load [[salvo.projectile "k" { startSpeed = 7,
      calculateVelocity = salvo.kernel(function(self) return { 0, self.startSpeed } end) }]]
    local world = salvo.newWorld {}
    local p = launch(world)
    assert.equal(0, countCalls("kernel.lua", function() run(world, 60) end))
    near({ 0, 7, 0 }, p.position)
  end)

  it("is reloaded in flight, to and from a plain function, keeping its fields", function()
    local count = "self.count = self.count + 1 "
    local world = salvo.newWorld {}
    assert(loadSteering("count = 0, rise = 1", count .. "return 0, self.rise, 0", ""))
    local early = launch(world)
    run(world, 1)
    assert(loadSteering("count = 0, rise = 2", count .. "return 0, self.rise, 0"))
    local unseen, seenLater = launch(world), launch(world)
    run(world, 1)
    assert.same({ 2, 2 }, { early.velocity.y, early:getComponent("K").count })
    assert(loadSteering("count = 0, rise = 3, side = 5",
      "local x = self.side " .. count .. "return x, self.rise"))
    assert.is_nil(loadSteering("count = 0", "return math.random()"))
    run(world, 1)
    near({ 5, 3, 0 }, unseen.velocity)
    assert(loadSteering("count = 0", "return 1, 0, 0"))
    assert.equal(2, seenLater:getComponent("K").count)
    assert(loadSteering("count = 0", count .. "return self.count, 0, 0", ""))
    run(world, 1)
    assert.same({ 4, 3, 3 }, { early.velocity.x, unseen.velocity.x, seenLater.velocity.x })
    assert(loadSteering("count = 0", count .. "return self.count, 0, 0"))
    run(world, 1)
    assert.same({ 5, 4, 4 }, { early.velocity.x, unseen.velocity.x, seenLater.velocity.x })
  end)

  it("is predicted from fresh fields", function()
    assert(loadSteering("sink = 0", "self.sink = self.sink + 3 * dt return 10, -self.sink, 0"))
    local world = salvo.newWorld {}
    world:addCollider { shape = salvo.plane { 0, 1, 0 } }
    local options = { position = { 0, 6, 0 }, direction = { 1, 0, 0 } }
    local p, hash = launch(world, options), world:hash()
    local first, second = world:predict("k", options), world:predict("k", options)
    assert.equal(hash, world:hash())
    run(world, 180)
    -- It falls 1.5 t (t + dt) in the time t.
    assert.near(2 - 1 / 120, first.time, 1e-3)
    assert.equal(first.time, second.time)
    assert.near(first.hit.point.x, p.position.x, 1e-4)
  end)

  for body, message in pairs {
    ["\nreturn p.aimPoint - p.position"] = "kernel.lua:3: cannot compute nil %- vec3",
    ["return p.velocity / (p.aimPoint and 1 or 0)"] = "kernel.lua:2: the velocity .* must be",
    ["\nself.n = math.sqrt(p.aimPoint and 1 or -p.age - 1)"] = "kernel.lua:3: K: a kernel uses 'n'",
  } do
    it("fails for one projectile as the plain function would: " .. message, function()
      assert(loadSteering("n = 0", body))
      local errors = {}
      local world = salvo.newWorld { onError = function(err) table.insert(errors, err.message) end }
      local failing, aimed = launch(world), launch(world, { aim = { 20, 0, 0 } })
      run(world, 3)
      assert.equal(1, #errors)
      assert.matches(message, errors[1])
      assert.equal(1, world:errors()[1].count)
      assert.is_true(aimed.alive)
      failing:setAim { 0, 50, 0 }
      run(world, 1)
      near({ 20, 0, 0 }, failing.velocity)
    end)
  end

  local function ifs(count)
    return ("local x = 0 for i = 1, %d do if p.age > i then x = x + i end end return x, 1, 0"):format(count)
  end

  it("may have 64 ways through it", function()
    assert(loadSteering("", ifs(6)))
    local world = salvo.newWorld {}
    local p = launch(world)
    run(world, 10, 0.5)
    assert.equal(1 + 2 + 3 + 4, p.velocity.x)
  end)

  for body, message in pairs {
    ["if p.age == 0 then return end"] = "'==' or '~=' on a varying number",
    ["if p.age ~= 0.5 then return end"] = "'==' or '~=' on a varying number",
    ["local same = self.gain == p.age"] = "'==' or '~=' on a varying number",
    ["if p.velocity == vec3(0, 0, 0) then return end"] = "'==' or '~=' on a varying vec3",
    ["return p.velocity * math.random()"] = "cannot call math.random",
    ["return p.velocity * p:random()"] = "cannot use 'p.random'",
    ["vec3 = nil"] = "cannot change the upvalue 'vec3'",
    ["salvo.host.count = 1"] = "cannot assign 'count' outside itself",
    ["total = 1"] = "cannot assign 'total' outside itself",
    ["for _ = 1, p.age do end"] = "loop a varying number of times",
    ["local x = p.age while x < 9 do x = x + 1 end"] = "loop a varying number of times",
    ["local x = p.age repeat x = x + 1 until x > 9"] = "loop a varying number of times",
    ["while true do end"] = "cannot loop for this long",
    ["local function f() return 1 + f() end f()"] = "nest calls more than 100 deep",
    [ifs(7)] = "more than 64 ways",
    ["print(p.age)"] = "cannot call print",
    ["return os.clock(), 0, 0"] = "cannot call this function",
    ["salvo.find('projectile', 'k')"] = "cannot call this function",
    ["p:explode()"] = "cannot use 'p.explode'",
    ["p.velocity = p.forward"] = "cannot assign 'p.velocity'",
    ["return ({ 1, 2 })[p.age], 0, 0"] = "index with a varying number",
    ["local text = 'at ' .. p.age"] = "cannot use '..' on a varying value",
    ["local bit = p.age & 1"] = "cannot use '&' on a varying value",
    ["return salvo.axisAngle({ 0, 1, 0 }, p.age) * p.velocity"] = "call axisAngle with a varying value",
    ["return self.gian, 0, 0"] = "'self.gian', which is not declared; did you mean 'gain'?",
    ["self.somethingElse = 1"] = "not declared; give it a default",
    ["if self.flag then return end"] = "'self.flag', a boolean",
    ["self.gain = p.velocity"] = "must assign 'self.gain' a number, not a vec3",
    ["return p.age"] = "must return a vector, three numbers or nil",
    ["return p.velocity + 1"] = "cannot compute vec3 + number",
    ["return p.velocity:lenght()"] = "vec3 has no field 'lenght'",
  } do
    it("refuses at its line: " .. body, function()
      local loaded, problem = loadSteering("gain = 1, flag = true", "local _ = dt\n" .. body .. "\n")
      assert.is_nil(loaded)
      assert.matches("^kernel.lua:3: ", problem)
      assert.matches(message, problem, 1, true)
    end)
  end

  it("is checked even if no prefab uses it, and must be Lua", function()
    local _, problem = salvo.loadString(header .. [[
      salvo.component "Idle" { calculateVelocity = salvo.kernel(function(self) return self.x, 0 end) }]],
      "idle")
    assert.matches("^idle:2: a kernel cannot read 'self.x'", problem)
    assert.matches("kernel_spec.lua:%d+: salvo.kernel takes", errorOf(function() salvo.kernel(print) end))
    assert.matches("salvo.kernel takes .*, got nil", errorOf(salvo.kernel))
  end)
end)
