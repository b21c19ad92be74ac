---A list of weapons, of which at most one is in hand.
local arguments = require "salvo.weapons.arguments"
local controls = require "salvo.weapons.controls"
local eye = require "salvo.weapons.eye"
local handle = require "salvo.weapons.handle"
local modes = require "salvo.weapons.modes"
local proxy = require "salvo.weapons.proxy"
local salvo = require "salvo"
local savedValues = require "salvo.core.savedValues"
local sight = require "salvo.core.sight"

---@class salvo.InventoryState
---@field handle salvo.Inventory
---@field world salvo.World
---@field weapons salvo.WeaponState[]
---@field current? salvo.WeaponState
---@field isSwitching? boolean The current weapon is waiting for the old one to be put away.
---@field held integer[] The modes whose triggers were pressed through the inventory.
---@field heldBy? salvo.Handle The owner who pressed them.
---@field team? any
---@field rewind? number
---@field eye? salvo.Vec3
---@field direction? salvo.Vec3
---@field isRemoved? boolean
local Inventory = savedValues.nameClass("inventory state", {})
Inventory.__index = Inventory

local function indexOf(list, item)
  for index, other in ipairs(list) do
    if other == item then return index end
  end
end

---@param weapon salvo.WeaponState
---@return boolean # Whether it may be equipped now.
function Inventory:allows(weapon)
  for _, other in ipairs(self.weapons) do
    if other.state ~= "none" then return false end
  end
  return weapon == self.current
end

function Inventory:handOver()
  local current = self.current
  if not current or not self.isSwitching or not self:allows(current) then return end
  self.isSwitching = false
  controls.equip(current)
end

function Inventory:dropDeadOwnersTriggers()
  if self.heldBy and not self.heldBy.alive then self.held = {} end
end

---The old weapon's triggers are let go, and those held through the inventory go over to the new one.
---@param weapon salvo.WeaponState
function Inventory:switchTo(weapon)
  local old = self.current
  self.current, self.isSwitching = weapon, false
  self:dropDeadOwnersTriggers()
  if old and old ~= weapon and not old.isRemoved then
    if not self.eye then eye.set(weapon, eye.position(old, old.mode), sight.direction(old.handle)) end
    controls.unequip(old)
    old:letGo()
  end
  if self.eye then sight.setEye(weapon.handle, self.eye, self.direction) end
  for _, number in ipairs(self.held) do
    local mode = weapon.modes[number]
    if mode and self.current == weapon then controls.startFiring(weapon, mode) end
  end
  -- The calls above send messages, and a script may have selected another weapon in one of them.
  if self.current == weapon and (weapon.state == "none" or weapon.state == "unequipping") then
    self.isSwitching = true
    self:handOver()
  end
end

---@param weapon salvo.WeaponState
function Inventory:forget(weapon)
  local index = indexOf(self.weapons, weapon) --[[@as integer]]
  table.remove(self.weapons, index)
  weapon.inventory = nil
  if self.current ~= weapon then return self:handOver() end
  self.current = nil
  local successor = self.weapons[index] or self.weapons[1]
  if successor then self:switchTo(successor) end
end

local methods, getters, setters, hooks = {}, {}, {}, {}

function methods.select(inventory, slot)
  local weapon = inventory.weapons[slot]
  if not weapon then
    local shown = type(slot) == "number" and math.tointeger(slot) or slot
    salvo.fail(("the inventory has no slot %s; it has %d"):format(tostring(shown), #inventory.weapons))
  end
  local isPutAway = not inventory.isSwitching and (weapon.state == "none" or weapon.state == "unequipping")
  if weapon == inventory.current and not isPutAway then return false end
  inventory:switchTo(weapon)
  return true
end

local function cycle(inventory, step)
  local index = indexOf(inventory.weapons, inventory.current)
  return index ~= nil and methods.select(inventory, (index - 1 + step) % #inventory.weapons + 1)
end

function methods.equip(inventory)
  return inventory.current ~= nil and methods.select(inventory, indexOf(inventory.weapons, inventory.current))
end

---Puts away whatever is in hand, and calls off a switch.
function methods.unequip(inventory)
  local wasSwitching = inventory.isSwitching == true
  inventory.isSwitching = false
  return inventory.current ~= nil and controls.unequip(inventory.current) or wasSwitching
end

function methods.next(inventory) return cycle(inventory, 1) end
function methods.previous(inventory) return cycle(inventory, -1) end

local function stow(inventory, definition, options)
  local holder = inventory.handle
  local w = handle.add(inventory.world, definition, options)
  w.owner = w.owner or holder.owner
  w.team = options and options.team or inventory.team
  local weapon = handle.stateOf(w)
  weapon.inventory, weapon.rewind = inventory, inventory.rewind
  table.insert(inventory.weapons, weapon)
  return weapon
end

function methods.add(inventory, definition, options)
  local weapon = stow(inventory, definition, options)
  if not inventory.current then inventory:switchTo(weapon) end
  return weapon.handle
end

function methods.setEye(inventory, position, direction)
  local point, forward = arguments.point(position, "position"), arguments.direction(direction, "direction")
  inventory.eye, inventory.direction = point, forward
  for _, weapon in ipairs(inventory.weapons) do
    eye.set(weapon, point, forward)
  end
end

function methods.setBlade(inventory, hilt, tip)
  if inventory.current then handle.methods.setBlade(inventory.current, hilt, tip) end
end

function methods.startFiring(inventory, reference)
  local weapon = inventory.current
  if not weapon then return false end
  local mode = modes.get(weapon, reference)
  inventory:dropDeadOwnersTriggers()
  inventory.heldBy = weapon.handle.owner
  if not indexOf(inventory.held, mode.number) then table.insert(inventory.held, mode.number) end
  return controls.startFiring(weapon, mode)
end

-- A trigger that was pressed on an earlier weapon can be let go even if this one has no such mode.
function methods.stopFiring(inventory, reference)
  local weapon = inventory.current
  local mode = weapon and modes.find(weapon, reference)
  local index = indexOf(inventory.held, mode and mode.number or reference or 1)
  if index then table.remove(inventory.held, index) end
  if not weapon or index and not mode then return index ~= nil end
  return controls.stopFiring(weapon, modes.get(weapon, reference))
end

function methods.reload(inventory, mode)
  return inventory.current ~= nil and handle.methods.reload(inventory.current, mode)
end

function getters.currentWeapon(inventory) return inventory.current and inventory.current.handle end
function getters.currentWeaponIndex(inventory) return indexOf(inventory.weapons, inventory.current) end

function getters.rewind(inventory) return inventory.rewind or 0 end

function setters.rewind(inventory, seconds)
  inventory.rewind = arguments.rewind(seconds)
  for _, weapon in ipairs(inventory.weapons) do
    weapon.rewind = inventory.rewind
  end
end

function getters.weapons(inventory)
  local list = {}
  for index, weapon in ipairs(inventory.weapons) do
    list[index] = weapon.handle
  end
  return list
end

function hooks.onRemove(inventory)
  local weapons = inventory.weapons
  inventory.isRemoved, inventory.weapons, inventory.current = true, {}, nil
  for _, weapon in ipairs(weapons) do
    weapon.inventory = nil
    weapon.handle:remove()
  end
end

local newProxy =
  proxy.define { kind = "inventory", methods = methods, getters = getters, setters = setters, hooks = hooks }

local WEAPON_LIST = salvo.field { of = salvo.field { type = "any" }, required = true }

local function stowAll(inventory, definitions)
  for _, definition in ipairs(definitions) do
    stow(inventory, definition)
  end
end

---@param world salvo.World
---@param definitions any[] Weapons' names or definitions.
---@param options? salvo.InventoryOptions
---@return salvo.Inventory
local function add(world, definitions, options)
  salvo.check(WEAPON_LIST, definitions, "weapons")
  arguments.options(arguments.INVENTORY_OPTIONS, options)
  local given = options or {}
  local inventory = setmetatable({ world = world, team = given.team, weapons = {}, held = {} }, Inventory)
  inventory.handle = world:addObject("inventory", nil, {
    state = newProxy(inventory), owner = given.owner, team = given.team, userId = given.userId,
    data = given.data,
  }) --[[@as salvo.Inventory]]
  local ok, message = pcall(stowAll, inventory, definitions)
  if not ok then
    inventory.handle:remove()
    error(message, 0)
  end
  if inventory.weapons[1] then inventory:switchTo(inventory.weapons[1]) end
  return inventory.handle
end

return { add = add }
