local salvo = require "salvo"
local scripts = require "scripts"

local has, raises = scripts.assertHas, scripts.assertRaises

local SOURCE = [[
  local Tally = salvo.component "Tally" { gain = %d, total = 0 }
  function Tally:onUpdate(_, dt) self.total = self.total + self.gain * dt end
  function Tally:onReload() self.reloads = (self.reloads or 0) + 1 end
  salvo.target "counter" { health = 10, components = { Tally {} } }
  salvo.projectile "stone" {
    startSpeed = 0, components = { Tally {}, salvo.GravityMovement { gravity = %d } },
    onDestroy = function(_, p) p.world:emit "gone" salvo.find("projectile", "stone").data.ends[p] = true end,
    data = { ends = {} },
  }
  salvo.weapon "gun" { clipSize = 5, launchers = { salvo.Launcher { projectilePrefab = "stone" } } }]]

local function define(strength) assert(scripts.load(SOURCE:format(strength, strength), "tally.lua")) end

describe("a snapshot", function()
  local world, stone, counter, gun

  before_each(function()
    define(2)
    world = salvo.newWorld { data = { list = { 1 } } }
    stone, counter, gun = world:launch "stone", world:addTarget "counter", world:addWeapon "gun"
    world:step(0)
  end)

  it("brings the same handles back to life, and ends later ones with no message or event", function()
    local snapshot = world:snapshot()
    stone:destroy() counter:remove() gun:remove()
    world:step(1)
    local later = { world:launch "stone", world:addTarget "counter", world:addWeapon "gun" }
    world:restore(snapshot)
    for _, handle in ipairs { stone, counter, gun } do assert.equal(handle, world:find(handle.id)) end
    for _, handle in ipairs(later) do assert.is_false(handle.alive) end
    assert.is_nil(stone.prefab.data.ends[later[1]])
    world:step(0)
    assert.same({}, world:events())
  end)

  it("restores data and self in place, and keeps a closure by reference", function()
    local data, list, tally = world.data, world.data.list, stone:getComponent "Tally"
    data.call = has
    local snapshot = world:snapshot()
    list[2], data.list, data.call, tally.gain, world.data = 2, nil, nil, 7, {}
    world:restore(snapshot)
    assert.is_true(world.data == data and data.list == list and stone:getComponent "Tally" == tally)
    assert.same({ { 1 }, has, 2 }, { list, data.call, tally.gain })
  end)

  it("goes back and forward many times, and can be reused", function()
    local old = world:snapshot()
    world:step(1)
    local new = world:snapshot()
    for _ = 1, 3 do
      world:restore(old)
      assert.same({ 0, 0 }, { world.time, stone.position.y })
      world:restore(new)
      assert.same({ 1, -1 }, { world.time, stone.position.y })
    end
    assert.equal(old, world:snapshot(old))
    assert.same({ 1, new:hash() }, { old.time, old:hash() })
  end)

  for text, change in pairs {
    ["5 in the first and 4 in the second"] = function() gun.currentAmmoInClip = 4 end,
    ["modifiers[1] is nil in the first and a table in the second"] = function()
      gun:addModifier("haste", { fireRate = 20 })
    end,
    ["is only in the second"] = function() world:after(1, { ring = has }, "ring") end,
    ['"counter": Tally.gain is nil in the first and 3 in'] = function()
      counter:getComponent("Tally").gain = 3
    end,
    ["the world: data.list[1] is 1 in the first and 2 in the second"] = function() world.data.list[1] = 2 end,
    ["health is 10 in the first and 9 in the second"] = function() counter.health = 9 end,
  } do
    it("has another hash after a change, of which diff says " .. text, function()
      local before = world:snapshot()
      assert.is_nil(before:diff(world:snapshot()))
      change()
      assert.not_equal(before:hash(), world:snapshot():hash())
      has(before:diff(world:snapshot()), text)
    end)
  end

  for _, rate in ipairs { 10, 60, 240 } do
    it(("replays with a script that was edited since, at %d Hz"):format(rate), function()
      local snapshot = world:snapshot()
      world:step(1)
      define(6)
      world:restore(snapshot)
      for _ = 1, rate do world:step(1 / rate) end
      assert.near(-3, stone.position.y, 1e-4)
      for _, handle in ipairs { stone, counter } do
        assert.near(6, handle:getComponent("Tally").total, 1e-4)
        assert.equal(1, handle:getComponent("Tally").reloads)
      end
    end)
  end

  it("is refused inside a step, and by another world", function()
    local snapshot, messages = world:snapshot(), {}
    world:after(0.5, { try = function()
      messages = { select(2, pcall(world.snapshot, world)), select(2, pcall(world.restore, world, snapshot)) }
    end }, "try")
    world:step(1)
    for index = 1, 2 do has(messages[index], "only between steps") end
    raises("another world", function() salvo.newWorld():restore(snapshot) end)
    raises("another world", function() salvo.newWorld():snapshot(snapshot) end)
  end)
end)
