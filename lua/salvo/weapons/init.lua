---Weapons and inventories, as two kinds of definition. They are built on salvo.kind and addObject.
local fields = require "salvo.weapons.fields"
local salvo = require "salvo"

require "salvo.weapons.Launcher"

-- The rest is loaded with the first weapon, which keeps making an engine quick.
local function addWeapon(...) return require "salvo.weapons.handle".add(...) end
local function addInventory(...) return require "salvo.weapons.inventory".add(...) end

salvo.weapon = salvo.kind("weapon", {
  fields = fields.ofWeapon,
  validate = fields.validate,
  messages = { "onTrigger", "onAimShot", "onFire", "onShot", "onHit", "onStateChange" },
  worldMethods = { addWeapon = addWeapon },
})

salvo.kind("inventory", { worldMethods = { addInventory = addInventory } })
