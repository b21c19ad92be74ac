local salvo = require "salvo"
local scripts = require "scripts"
local shell = require "shell"

describe("world:find", function()
  local shot = salvo.projectile "foundShot" { maxLifeTime = 1 }
  local gun = salvo.weapon "foundGun" { fireType = "none" }

  it("gives the handle of each kind of live object, and nil once it is gone", function()
    local world = salvo.newWorld()
    local p = world:launch(shot, { position = { 0, 9, 0 } })
    local others = {
      world:addCollider { shape = salvo.sphere(1) }, world:addTarget(), world:addWeapon(gun),
      world:addInventory { gun },
    }
    assert.is_true(rawequal(p, world:find(p.id)))
    p:destroy()
    assert.is_nil(world:find(p.id))
    for _, object in ipairs(others) do
      assert.is_true(rawequal(object, world:find(object.id)))
      object:remove()
      assert.is_nil(world:find(object.id))
    end
  end)

  it("does not take a newcomer for the one whose slot it has", function()
    local world = salvo.newWorld()
    local old = world:addTarget()
    old:remove()
    world:step(0.1)
    local new = world:addTarget()
    assert.is_nil(world:find(old.id))
    assert.equal(new, world:find(new.id))
  end)

  it("gives nil for a number that is no id, and refuses what is no whole number", function()
    local world = salvo.newWorld()
    world:addTarget()
    world:launch(shot)
    world:after(1, { wait = print }, "wait")
    for _, id in ipairs { 0, 1, -1, math.mininteger, math.maxinteger } do assert.is_nil(world:find(id)) end
    for kind = 0, 15 do assert.is_nil(world:find(1 << 32 | kind << 28 | 0xfffffff)) end
    scripts.assertRaises("id must be a number, got string", function() world:find "1" end)
    assert.error_matches(function() world:find(1.5) end, "id must be a whole number")
    assert.error_matches(function() world.find = print end, "a world's find is read%-only")
    assert.error_matches(function() return world.fnid end, "did you mean 'find'")
  end)

  it("yields to a world method of a script's own", function()
    local folder = shell.newFolder()
    finally(function() folder:remove() end)
    folder:write("main.lua", scripts.header .. [[
      local world = salvo.newWorld()
      local target = world:addTarget()
      local wasStock = world:find(target.id) == target
      salvo.kind("loot", { worldMethods = { find = function(_, what) return "my " .. what end } })
      print(wasStock, world:find "gold")]])
    scripts.assertHas(folder:run(shell.salvo .. " run main.lua").stdout, "true\tmy gold")
  end)
end)
