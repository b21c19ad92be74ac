---The methods and properties of a weapon's handle.
local Machine = require "salvo.weapons.machine"
local aim = require "salvo.weapons.aim"
local ammo = require "salvo.weapons.ammo"
local arguments = require "salvo.weapons.arguments"
local blade = require "salvo.weapons.blade"
local clock = require "salvo.weapons.clock"
local controls = require "salvo.weapons.controls"
local eye = require "salvo.weapons.eye"
local fields = require "salvo.weapons.fields"
local modes = require "salvo.weapons.modes"
local proxy = require "salvo.weapons.proxy"
local salvo = require "salvo"
local shots = require "salvo.weapons.shots"
local sight = require "salvo.core.sight"
local stacking = require "salvo.weapons.stacking"
local steps = require "salvo.weapons.steps"
local triggers = require "salvo.weapons.triggers"

local methods, queries, getters, setters, hooks = {}, {}, {}, {}, {}

local function inMode(action)
  return function(weapon, mode) return action(weapon, modes.get(weapon, mode)) end
end

methods.equip = controls.equip
methods.unequip = controls.unequip
methods.startFiring = inMode(controls.startFiring)
methods.stopFiring = inMode(controls.stopFiring)
methods.reload = inMode(controls.reload)
queries.canShoot = inMode(controls.canShoot)
queries.previewLaunch = inMode(shots.preview)
queries.isTriggerHeld = inMode(function(weapon, mode)
  return triggers.find(weapon, mode) ~= nil and not weapon:hasLostOwner()
end)
queries.getAim = inMode(function(weapon, mode)
  local shot = aim.ask(weapon, mode)
  return shot.yaw, shot.pitch, shot.spread
end)
queries.getAmmo = inMode(function(_, mode) return mode.magazine.clip, mode.magazine.reserve end)

function methods.onEquipFinished(weapon) return controls.finish(weapon, "equipping") end
function methods.onUnequipFinished(weapon) return controls.finish(weapon, "unequipping") end
function methods.onReloadFinished(weapon) return controls.finish(weapon, "reloading") end

function methods.shoot(weapon, mode, launchOptions)
  arguments.launchOptions(launchOptions)
  return controls.shoot(weapon, modes.get(weapon, mode), launchOptions)
end

function methods.setEye(weapon, position, direction)
  eye.set(weapon, arguments.point(position, "position"), arguments.direction(direction, "direction"))
end

function methods.setBlade(weapon, hilt, tip)
  blade.pose(weapon, { arguments.point(hilt, "hilt"), arguments.point(tip, "tip") })
  steps.subscribe(weapon)
end

function queries.getBlade(weapon)
  local pose = blade.at(weapon, weapon.world.time)
  if pose then return pose[1], pose[2] end
end

function methods.play(weapon, pattern, options)
  weapon:checkOwnerBeforeInput()
  if weapon.isRemoved then return false end
  return require "salvo.core.native".playOn(weapon.handle, pattern, options)
end

function methods.addAmmo(weapon, count, mode)
  local taken = ammo.add(modes.get(weapon, mode).magazine, salvo.check(arguments.ROUNDS, count, "count"))
  weapon:settle()
  return taken
end

function methods.addModifier(weapon, name, values, seconds, mode)
  local modifier = stacking.newModifier(salvo.check(arguments.NAME, name, "name"), values)
  modifier.endsAt = weapon.world.time + (salvo.check(arguments.SECONDS, seconds, "seconds") or clock.NEVER)
  modifier.modeNumber = mode ~= nil and modes.get(weapon, mode).number or nil
  modes.addModifier(weapon, modifier)
  weapon:adapt()
end

function methods.removeModifier(weapon, name)
  if not modes.removeModifier(weapon, salvo.check(arguments.NAME, name, "name")) then return false end
  weapon:adapt()
  return true
end

function queries.modifierTimeLeft(weapon, name)
  local modifier = modes.findModifier(weapon, name)
  return modifier and modifier.endsAt - weapon.world.time
end

local function valueInForce(mode, key)
  if key == "clipSize" or key == "maxAmmo" then return mode.magazine[key] end
  return mode[key]
end

function queries.getField(weapon, key, mode)
  if not fields.overridable[salvo.check(arguments.NAME, key, "field")] and key ~= "name" then
    salvo.fail(("a fire mode has no field '%s'"):format(key))
  end
  return valueInForce(modes.get(weapon, mode), key)
end

for key in pairs(fields.overridable) do
  getters[key] = function(weapon) return valueInForce(weapon.modes[1], key) end
end

function getters.name(weapon) return weapon.name end
function getters.state(weapon) return weapon.state end
function getters.eye(weapon) return eye.position(weapon, weapon.modes[1]) end
function getters.direction(weapon) return sight.direction(weapon.handle) end
function getters.fireAnimBool(weapon) return weapon.state == "firing" end
function getters.mode(weapon) return weapon.mode.number end
function getters.modeCount(weapon) return #weapon.modes end
function getters.aimPoint(weapon) return (aim.look(weapon, weapon.modes[1])) end
function getters.aimTarget(weapon) return (select(2, aim.look(weapon, weapon.modes[1]))) end
function getters.currentAmmoInClip(weapon) return weapon.modes[1].magazine.clip end
function getters.currentAmmo(weapon) return weapon.modes[1].magazine.reserve end
function getters.inventory(weapon) return weapon.inventory and weapon.inventory.handle end

function getters.rewind(weapon) return weapon.rewind or 0 end
function setters.rewind(weapon, seconds) weapon.rewind = arguments.rewind(seconds) end

function getters.modifiers(weapon)
  local names = {}
  for index, modifier in ipairs(weapon.modifiers) do
    names[index] = modifier.name
  end
  return names
end

local AMMO_PROPERTIES = {
  { name = "currentAmmoInClip", count = "clip", limit = "clipSize" },
  { name = "currentAmmo", count = "reserve", limit = "maxAmmo" },
}

local function findAmmoFault(weapon, property, count)
  local limit = weapon.modes[1].magazine[property.limit]
  if count <= limit then return nil end
  return ("%s (%d) is above the %s of weapon '%s' (%d)"):format(
    property.name, count, property.limit, weapon.name, limit)
end

for _, property in ipairs(AMMO_PROPERTIES) do
  setters[property.name] = function(weapon, value)
    local count = salvo.check(arguments.ROUNDS, value, property.name)
    local fault = findAmmoFault(weapon, property, count)
    if fault then salvo.fail(fault) end
    weapon.modes[1].magazine[property.count] = count
    weapon:settle()
  end
end

hooks.onStepStart = steps.onStart
hooks.onStepEnd = steps.onEnd
hooks.onOwnerDown = Machine.noteOwnerDown

function hooks.onLoad(weapon)
  modes.refresh(weapon)
  weapon:dropLostModes()
end

function hooks.onReload(weapon)
  modes.refresh(weapon)
  weapon:adapt()
end

function hooks.onRemove(weapon)
  weapon.isRemoved, weapon.state, weapon.presses, weapon.swing = true, "none", {}, nil
  weapon.beam = nil
  if weapon.inventory then weapon.inventory:forget(weapon) end
end

local newProxy, stateOf = proxy.define {
  kind = "weapon", methods = methods, queries = queries, getters = getters, setters = setters, hooks = hooks,
}

local handle = { methods = methods, stateOf = stateOf }

---@param world salvo.World
---@param definition any A weapon's name or definition.
---@param options? salvo.WeaponOptions
---@return salvo.Weapon
function handle.add(world, definition, options)
  if definition == nil then salvo.fail "addWeapon needs a weapon's name or definition" end
  local counts = arguments.options(arguments.WEAPON_OPTIONS, options)
  local weapon, given = Machine.new(world), options or {}
  local w = world:addObject("weapon", definition, {
    state = newProxy(weapon), owner = given.owner, team = given.team, userId = given.userId,
    data = given.data,
  }) --[[@as salvo.Weapon]]
  weapon.handle, weapon.name = w, w.definition.name
  modes.refresh(weapon)
  weapon.mode = weapon.modes[1]
  steps.subscribe(weapon)
  for _, property in ipairs(AMMO_PROPERTIES) do
    local count = counts[property.name]
    local fault = count and findAmmoFault(weapon, property, count)
    if fault then
      w:remove()
      salvo.fail(fault)
    end
    if count then weapon.mode.magazine[property.count] = count end
  end
  return w
end

return handle
