local armoury = require "armoury"
local ranges = require "range"

local atEveryRate = ranges.atEveryRate(it)

local function inventoryOf(range, options)
  local list = {}
  for index = 1, 3 do
    list[index] = armoury.define {
      fireRate = 4, continuousFire = true, clipSize = 10, maxAmmo = 10,
      equipAnimDelay = 0.2, unequipAnimDelay = 0.3, reloadAnimDelay = 1,
      fireModes = index == 1 and { {}, {} } or nil,
    }
  end
  local inventory = range.world:addInventory(list, options)
  range:run(1)
  return inventory
end

local function assertStates(inventory, expected)
  local states = {}
  for index, w in ipairs(inventory.weapons) do states[index] = w.state end
  assert.equal(expected, table.concat(states, " "))
end

describe("an inventory", function()
  it("equips the first, gives all its owner, and wraps round", function()
    local range = ranges.new(60)
    local owner = range.world:addTarget { team = "red" }
    local inventory = inventoryOf(range, { owner = owner })
    assertStates(inventory, "idle none none")
    assert.same({ owner, "red" }, { inventory.weapons[3].owner, inventory.weapons[3].team })
    inventory:previous()
    assert.same({ 3, inventory.weapons[3] }, { inventory.currentWeaponIndex, inventory.currentWeapon })
    inventory:next()
    assert.equal(1, inventory.currentWeaponIndex)
    assert.is_false(inventory:select(1))
  end)

  atEveryRate("equips the last choice once the old weapon is away", function(range)
    local inventory = inventoryOf(range)
    inventory:next()
    range:run(0.1)
    inventory:next()
    assert.same({ false, false }, { inventory.weapons[2]:equip(), inventory.weapons[3]:equip() })
    range:run(0.1)
    assertStates(inventory, "unequipping none none")
    range:run(0.1)
    assertStates(inventory, "none none equipping")
    inventory:select(2)
    inventory:select(3)
    range:run(0.5)
    assertStates(inventory, "none none idle")
  end)

  atEveryRate("cancels a reload, and lets go of the old weapon's trigger", function(range)
    local inventory = inventoryOf(range)
    local first = inventory.currentWeapon
    first:startFiring()
    inventory:reload()
    inventory:next()
    range:run(2)
    inventory:previous()
    range:run(2)
    armoury.assertAmmo(first, 9, 10)
    assertStates(inventory, "idle none none")
  end)

  atEveryRate("carries its own trigger and eye over to the new weapon", function(range)
    local inventory = inventoryOf(range)
    inventory:setEye({ 1, 2, 3 }, { 0, 0, 5 })
    inventory:startFiring(2)
    inventory:startFiring()
    inventory:next()
    range:run(0.8)
    assert.same({ true, true }, { inventory:stopFiring(2), inventory:stopFiring() })
    inventory:previous()
    range:run(2)
    range:assertTimes("fire", { 1, 1.5, 1.75 })
    local last = range:events("fire")[3]
    assert.equal(inventory.weapons[2], last.weapon)
    ranges.assertNear({ 1, 2, 3 }, last.position)
    ranges.assertNear({ 0, 0, 1 }, last.direction)
  end)

  atEveryRate("leaves a holstered weapon away until it is chosen again", function(range)
    local inventory = inventoryOf(range)
    inventory.currentWeapon:unequip()
    range:run(1)
    assertStates(inventory, "none none none")
    assert.is_true(inventory:select(1))
    assertStates(inventory, "equipping none none")
  end)

  atEveryRate("calls a switch off when it is told to unequip", function(range)
    local inventory = inventoryOf(range)
    inventory:next()
    assert.same({ true, false }, { inventory:unequip(), inventory:unequip() })
    range:run(1)
    assertStates(inventory, "none none none")
    assert.same({ true, false }, { inventory:equip(), inventory:equip() })
    assertStates(inventory, "none equipping none")
  end)

  it("picks weapons up and drops them", function()
    local range = ranges.new(60)
    local inventory = range.world:addInventory {}
    assert.same({ false, false, false }, { inventory:next(), inventory:startFiring(), inventory:reload() })
    local first = inventory:add(armoury.define { clipSize = 5 }, { currentAmmoInClip = 2 })
    assert.same({ "idle", 2, false }, { first.state, first.currentAmmoInClip, inventory:next() })
    local second = inventory:add(armoury.define {})
    assertStates(inventory, "idle none")
    first:remove()
    assertStates(inventory, "idle")
    assert.same({ 1, second }, { inventory.currentWeaponIndex, inventory.currentWeapon })
    inventory:remove()
    assert.is_false(second.alive)
  end)

  it("names a slot or a weapon that does not exist", function()
    local range = ranges.new(60)
    armoury.assertFails("no slot 4; it has 3", function() inventoryOf(range):select(4) end)
    armoury.assertFails("no weapon 'spoon'", function() range.world:addInventory { "spoon" } end)
    armoury.assertFails("weapons must be", function() range.world:addInventory "rifle" end)
  end)
end)
