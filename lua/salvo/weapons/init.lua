---Weapons and inventories, as two kinds of definition. They are built on salvo.kind and addObject.
local fields = require "salvo.weapons.fields"
local handle = require "salvo.weapons.handle"
local inventory = require "salvo.weapons.inventory"
local salvo = require "salvo"

require "salvo.weapons.Launcher"

salvo.weapon = salvo.kind("weapon", {
  fields = fields.ofWeapon,
  validate = fields.validate,
  messages = { "onTrigger", "onAimShot", "onFire", "onShot", "onHit", "onStateChange" },
  worldMethods = { addWeapon = handle.add },
})

salvo.kind("inventory", { worldMethods = { addInventory = inventory.add } })
