-- Who still gets a message after an error, a removal or a reload, and during a prediction.
local range = require "range"
local salvo = require "salvo"
local scripts = require "scripts"

local prefab = range.prefab
local gadget = salvo.kind("gadget", {})

describe("delivery", function()
  local r, world, heard
  local function note(what) return function() table.insert(heard, what) end end
  local function addGadget(state, definition)
    return world:addObject("gadget", definition, { state = state })
  end

  before_each(function()
    r, heard = range.new(1), {}
    world = r.world
  end)

  it("of a script's own message passes over a component that has failed", function()
    local Faulty = salvo.component "Faulty" { onLaunch = function() error "jammed" end, ping = note "faulty" }
    world:launch(prefab { components = { Faulty }, ping = note "prefab" }):sendMessage "ping"
    assert.same({ "prefab" }, heard)
  end)

  it("of onStepStart ends at its first error", function()
    local function jam()
      table.insert(heard, "start")
      error "jammed"
    end
    addGadget { onStepStart = jam }:wantSteps(true)
    r.expectsErrors = true
    r:run(3)
    assert.same({ "start" }, heard)
  end)

  it("of onUpdate ends when a component removes the object", function()
    local Quit = salvo.component "Quit" { onUpdate = function(_, object) object:remove() end }
    local quitter = gadget "quitter" { components = { Quit }, onUpdate = note "update" }
    addGadget({ onRemove = note "removed" }, quitter)
    r:run(1)
    assert.same({ "removed" }, heard)
  end)

  it("of onRemove happens once, even if that removes the object again", function()
    local function removeAgain(_, object)
      table.insert(heard, "removed")
      object:remove()
    end
    addGadget { onRemove = removeAgain }:remove()
    assert.same({ "removed" }, heard)
  end)

  it("of onStepEnd begins in the step in which it is asked for", function()
    local object = addGadget { onStepStart = note "start", onStepEnd = note "end" }
    world:after(0.5, { wake = function() object:wantSteps(true) end }, "wake")
    r:run(2)
    assert.same({ "end", "start", "end" }, heard)
  end)

  describe("in a prediction", function()
    local function predict(onLaunch)
      world:predict(prefab { onLaunch = onLaunch, ping = note "ghost" }, { maxTime = 0.1 })
      r:run(1)
    end

    it("reaches the ghost alone", function()
      local real = world:launch(prefab { ping = note "real" })
      predict(function(_, ghost)
        real:sendMessage "ping"
        ghost:sendMessage "ping"
      end)
      assert.same({ "ghost" }, heard)
    end)

    it("cannot be switched off for an object", function()
      local object = addGadget { onStepStart = note "start" }
      object:wantSteps(true)
      predict(function() object:wantSteps(false) end)
      assert.same({ "start" }, heard)
    end)

    it("leaves an object's random stream where it was", function()
      local object, twin = addGadget {}, range.new(1).world:addObject "gadget"
      predict(function() object:random() end)
      assert.equal(twin:random(), object:random())
    end)
  end)

  describe("after a reload", function()
    local function load(source, name) assert(scripts.load(source, name)) end

    it("of onUpdate begins for an object that has gained one", function()
      local source = 'salvo.weapon "lateRiser" { %s }'
      load(source:format "", "lateRiser.lua")
      local object = world:addObject("weapon", "lateRiser")
      r:run(1)
      load(source:format "onUpdate = function(_, object) object.data.updated = true end", "lateRiser.lua")
      r:run(1)
      assert.is_true(object.data.updated)
    end)

    it("of onReload reaches every component before a destruction, and then skips the destroyed", function()
      local source = [[
        local Purge = salvo.component "Purge" { version = %d }
        function Purge:onReload(p)
          for _, each in ipairs(p.world:projectiles()) do each:destroy() end
        end
        salvo.projectile "purger" {
          components = { Purge },
          onReload = function(_, p) table.insert(p.data.heard, p.userId) end,
        }]]
      load(source:format(1), "purger.lua")
      for id = 1, 2 do world:launch("purger", { userId = id, data = { heard = heard } }) end
      load(source:format(2), "purger.lua")
      r:run(1)
      assert.same({ 1 }, heard)
      assert.equal(0, world.projectileCount)
    end)
  end)
end)
