local salvo = require "salvo"
local scripts = require "scripts"
local shell = require "shell"

describe("a timer whose receiver is a plain table in a reloaded file", function()
  local world, target, files = nil, nil, 0
  local function load(source) return scripts.load(source, ("regrowth%d.lua"):format(files)) end
  local function start(source)
    files, world = files + 1, salvo.newWorld()
    target = world:addTarget { health = 1 }
    assert(load(source))
    return salvo.host.start(target)
  end
  local function gain()
    local before = target.health
    world:step(1)
    return target.health - before
  end
  local function source(declaration, receiver, amount)
    return (declaration:gsub("BODY", "(target) target.health = target.health + " .. amount .. " end "))
      .. ("function salvo.host.start(t) return t:every(1, %s, 'heal') end"):format(receiver)
  end
  local PLAIN = "local Regrowth = {} function Regrowth:heal BODY"
  after_each(function() salvo.host.start = nil end)

  for name, case in pairs {
    ["a local"] = { PLAIN, "Regrowth" },
    ["a field of a local"] = {
      "local Buffs = { slow = { Heal = {} } } function Buffs.slow.Heal:heal BODY", "Buffs.slow.Heal",
    },
    ["an instance"] = { PLAIN .. "Regrowth.__index = Regrowth ", "setmetatable({}, Regrowth)" },
    ["an instance with its own metatable"] = { PLAIN, "setmetatable({}, { __index = Regrowth })" },
  } do
    it("runs each new function of " .. name, function()
      start(source(case[1], case[2], 5))
      assert.equal(5, gain())
      for _, amount in ipairs { 7, 11 } do
        assert(load(source(case[1], case[2], amount)))
        collectgarbage()
        assert.equal(amount, gain())
      end
    end)
  end

  it("keeps the old function after a reload that fails", function()
    start(source(PLAIN, "Regrowth", 5))
    assert.is_nil(load(source(PLAIN, "Regrowth", 7) .. " salvo.projectile 'broken' { startSped = 1 }"))
    assert.equal(5, gain())
    assert(load(source(PLAIN, "Regrowth", 9)))
    assert.equal(9, gain())
  end)

  it("takes new settings, and keeps what it has changed itself", function()
    local text = [[
      local Regrowth = { amount = %d, count = 0 }
      function Regrowth:heal(t) self.count = self.count + 1 t.health = t.health + self.amount * self.count end
      function salvo.host.start(t) t:every(1, Regrowth, "heal") end]]
    start(text:format(5))
    assert.equal(5 * 1, gain())
    assert(load(text:format(7)))
    assert.equal(7 * 2, gain())
  end)

  for name, text in pairs { method = "local Regrowth = {}", table = "" } do
    it(("is dropped if the %s is gone"):format(name), function()
      local timer = start(source(PLAIN, "Regrowth", 5))
      assert(load(text))
      assert.equal(0, gain())
      assert.is_false(timer.alive)
    end)
  end

  it("leaves a file room for Lua's 200 locals", function()
    assert(scripts.load(("local a "):rep(199)))
  end)

  it("runs the new function in the sandbox", function()
    local folder = shell.newFolder()
    finally(function() folder:remove() end)
    folder:write("main.lua", scripts.header .. [[
      local text = "local R = {} function R:say() print 'version %d' end require('salvo').host.R = R"
      assert(salvo.loadString(text:format(1), "r.lua"))
      local world = salvo.newWorld()
      world:every(1, salvo.host.R, "say")
      world:step(1)
      assert(salvo.loadString(text:format(2), "r.lua"))
      world:step(1)]])
    scripts.assertHas(folder:run(shell.salvo .. " run main.lua").stdout, "version 1\nversion 2\n")
  end)
end)
