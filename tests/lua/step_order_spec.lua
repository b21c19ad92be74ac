-- Each phase of a step, by what a script would miss without it. Steps last a second, so that a speed is
-- also a distance.
local range = require "range"
local salvo = require "salvo"

local prefab, near = range.prefab, range.assertNear
local ORIGIN, STILL = { 0, 0, 0 }, { 0, 0, 0 }

salvo.kind("stepListener", {})

-- The same calls that a weapon gets: `state` has onStepStart or onStepEnd.
local function listen(world, state)
  world:addObject("stepListener", nil, { state = state }):wantSteps(true)
end

local function steering(name, calculateVelocity)
  return salvo.component(name) { calculateVelocity = calculateVelocity }
end

local Climb = steering("Climb", function() return 0, 10, 0 end)
local inert = prefab {}

describe("a step", function()
  local r, world, heard
  local function note(what) return function() table.insert(heard, what) end end

  before_each(function()
    r, heard = range.new(1), {}
    world = r.world
  end)

  it("runs the scene, steering, onStepStart, events, onUpdate and onStepEnd, in that order", function()
    salvo.scene "everyPhase" { setup = function() end, onUpdate = note "scene" }
    world = salvo.startScene "everyPhase"
    listen(world, { onStepStart = note "start", onStepEnd = note "end" })
    world:after(1, { ring = note "timer" }, "ring")
    world:launch(prefab { components = { steering("Noted", note "steering") }, onUpdate = note "update" })
    world:step(1)
    assert.same({ "scene", "steering", "start", "timer", "update", "end" }, heard)
  end)

  describe("begins by", function()
    it("setting off the bodies that were given a moveTo", function()
      local wall = r:wall(10, 11)
      wall:moveTo { -9.5, 0, 0 }
      r:fire(inert, ORIGIN, STILL)
      r:run(1)
      r:assertTimes("collision", { 10 / 20 })
    end)

    for kind, wrap in pairs { ["plain Lua"] = function(f) return f end, ["a kernel"] = salvo.kernel } do
      it("steering for the whole step, with " .. kind, function()
        local Rise = steering("Rise", wrap(function() return 0, 10, 0 end))
        local p = r:fire(prefab { components = { Rise } }, ORIGIN, { 10, 0, 0 })
        r:run(1)
        near({ 0, 10, 0 }, p.position)
      end)
    end

    it("steering what another's steering handed over, before onStepStart", function()
      local waiting = prefab { components = { Climb { activationDelay = false } } }
      local wingman = r:fire(waiting, ORIGIN, { 10, 0, 0 })
      local Lead = steering("Lead", function() wingman:setSteering "Climb" end)
      r:fire(prefab { components = { Lead } }, ORIGIN, STILL)
      local seen
      listen(world, { onStepStart = function() seen = wingman.velocity end })
      r:run(1)
      near({ 0, 10, 0 }, seen)
    end)

    -- The missile would fly along x, but climbs at 10 m/s to a mine 6 m up.
    local function assertMeetsMine(components)
      local missile = prefab { targetable = { radius = 0.75 }, components = components }
      local mine = prefab { collisionMask = { "projectiles" }, collisionRadius = 0.25 }
      local p = r:fire(missile, ORIGIN, { 10, 0, 0 })
      r:fire(mine, { 0, 6, 0 }, STILL)
      return p, function()
        r:run(1)
        r:assertTimes("collision", { (6 - 0.75 - 0.25) / 10 })
      end
    end

    it("putting a targetable projectile's hitbox on its newly steered path", function()
      local _, check = assertMeetsMine { Climb }
      check()
    end)

    it("putting the hitbox on that path after a handover too", function()
      local missile, check = assertMeetsMine { Climb { activationDelay = false } }
      local Lead = steering("Lead", function() missile:setSteering "Climb" end)
      r:fire(prefab { components = { Lead } }, { 50, 0, 0 }, STILL)
      check()
    end)

    it("steering what onStepStart launched, before any watch looks for targets", function()
      local lit, enemy = false, nil
      r = range.new(1, { tracker = function() return { lit and enemy or nil } end })
      enemy = r.world:addTarget { position = { 8, 0, 0 } }
      local flare = prefab { components = { steering("Light", function() lit = true end) } }
      listen(r.world, { onStepStart = function() r:fire(flare, ORIGIN, STILL) end })
      local fuse = { sense = function() table.insert(heard, r.world.time) end }
      r:fire(inert, ORIGIN, { 10, 0, 0 }):watch(3, fuse, "sense")
      r:run(1)
      assert.equal(1, #heard)
      assert.near((8 - 3) / 10, heard[1], 1e-4)
    end)

    it("sweeping what onStepStart launched, along its steered path", function()
      world:addCollider { shape = salvo.plane { 0, -1, 0 }, position = { 0, 4, 0 } }
      local rocket = prefab { collisionRadius = 0, components = { Climb } }
      listen(world, { onStepStart = function() r:fire(rocket, ORIGIN, { 10, 0, 0 }) end })
      r:run(1)
      r:assertTimes("collision", { 4 / 10 })
    end)
  end)

  describe("sends onUpdate", function()
    it("at its end, in launch order, to those that survived it", function()
      r:wall(5, 6)
      local function record(_, p, dt) table.insert(heard, { p.userId, world.time, dt }) end
      local updating = prefab { onUpdate = record }
      local first = r:fire(updating, ORIGIN, STILL)
      r:fire(updating, ORIGIN, STILL, { userId = 1 })
      r:fire(updating, ORIGIN, { 10, 0, 0 }, { userId = 2 })
      -- The newest takes the place in memory of the oldest.
      first:destroy()
      r:fire(updating, ORIGIN, STILL, { userId = 3 })
      r:run(1)
      assert.same({ { 1, 1, 1 }, { 3, 1, 1 } }, heard)
    end)

    it("to what an onUpdate launched only from the next step on", function()
      local child = prefab { onUpdate = function(_, p) table.insert(heard, p.age) end }
      local function split(_, p)
        p:launch(child)
        p:destroy()
      end
      r:fire(prefab { onUpdate = split }, ORIGIN, STILL)
      r:run(3)
      assert.same({ 1, 2 }, heard)
    end)

    it("to every component before a destruction takes effect, and to the next projectile after", function()
      local Quit = salvo.component "Quit" { onUpdate = function(_, p) p:destroy() end }
      local quitter = prefab { components = { Quit }, onUpdate = note "first", onDestroy = note "gone" }
      r:fire(quitter, ORIGIN, STILL)
      r:fire(prefab { onUpdate = note "second" }, ORIGIN, STILL)
      r:run(1)
      assert.same({ "first", "gone", "second" }, heard)
    end)

    it("after its last collision, so what that launches inside a wall hits in the next step", function()
      r:wall(5, 6)
      local function drop(_, p)
        r:fire(inert, { 5.5, 0, 0 }, STILL)
        p:destroy()
      end
      r:fire(prefab { onUpdate = drop }, ORIGIN, STILL)
      r:run(1)
      r:assertTimes("collision", {})
      r:run(1)
      r:assertTimes("collision", { 1 })
    end)
  end)

  for _, message in ipairs { "onStepStart", "onStepEnd" } do
    it(("sends %s to every object before a destruction takes effect"):format(message), function()
      local p = r:fire(prefab { onDestroy = note "gone" }, ORIGIN, STILL)
      listen(world, { [message] = function() p:destroy() end })
      listen(world, { [message] = note "second" })
      r:run(1)
      assert.same({ "second", "gone" }, heard)
    end)
  end

  describe("ends by", function()
    it("firing the timers that onUpdate and onStepEnd set with no delay", function()
      local bell = { update = note "from onUpdate", stepEnd = note "from onStepEnd" }
      listen(world, { onStepEnd = function() world:after(0, bell, "stepEnd") end })
      r:fire(prefab { onUpdate = function(_, p) p:after(0, bell, "update") end }, ORIGIN, STILL)
      r:run(1)
      assert.same({ "from onUpdate", "from onStepEnd" }, heard)
    end)

    it("keeping a timer that awaits input for the next step, after onStepStart", function()
      world:after(1, { ring = note "timer" }, "ring", { awaitsInput = true })
      listen(world, { onStepStart = note "start", onStepEnd = note "end" })
      r:run(2)
      assert.same({ "start", "end", "start", "timer", "end" }, heard)
    end)

    it("moving the bodies that were moved during it", function()
      local wall = r:wall(5, 6)
      world:after(0.1, { shift = function() wall.position = { 15.5, 0, 0 } end }, "shift")
      local dart = prefab { collisionRadius = 0 }
      r:fire(dart, ORIGIN, { 10, 0, 0 })
      r:run(1)
      near({ 15.5, 0, 0 }, wall.position)
      r:fire(dart, ORIGIN, { 20, 0, 0 })
      r:run(1)
      r:assertTimes("collision", { 5 / 10, 1 + 15 / 20 })
    end)

    it("handing over its events, once", function()
      world:after(0.5, { ring = function() world:emit "rang" end }, "ring")
      world:step(1)
      assert.equal("rang", world:events()[1].name)
      world:step(1)
      assert.same({}, world:events())
    end)

    it("noting how far flights have looked ahead, so that they hit what is added in their way", function()
      r = range.new(60)
      r:fire(prefab { collisionRadius = 0 }, ORIGIN, { 10, 0, 0 })
      r:run(0.1)
      r.world:addCollider { shape = salvo.sphere(0.5), position = { 20.5, 0, 0 } }
      r:run(3)
      r:assertTimes("collision", { 20 / 10 })
    end)
  end)
end)
