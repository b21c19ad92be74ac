---The values in force in each fire mode: the weapon's, then the mode's, then each modifier's in turn, and
---last what the modifiers add and multiply.
local ammo = require "salvo.weapons.ammo"
local clock = require "salvo.weapons.clock"
local fields = require "salvo.weapons.fields"
local salvo = require "salvo"
local stacking = require "salvo.weapons.stacking"

local modes = {}

---It has every overridable field, and these.
---@class salvo.FireMode
---@field number integer
---@field name? string
---@field magazine salvo.Magazine
---@field muzzles salvo.Muzzle[]
---@field hearsAim boolean Some script has an onAimShot.
---@field with? table[] Its shotComponents, if there are any.
---@field [string] any

---@class salvo.Modifier
---@field name string
---@field values table What it overrides.
---@field add? table<string, number>
---@field multiply? table<string, number>
---@field shotComponents? string As componentText writes them.
---@field endsAt number
---@field modeNumber? integer The only mode that it changes.

---A launcher, as a shot needs it.
---@class salvo.Muzzle
---@field prefab any Nil if it launches nothing.
---@field count integer
---@field offset salvo.Vec3
---@field yaw number
---@field pitch number

local SHARED = 0
local AT_THE_EYE = { { count = 1, offset = salvo.vec3(0, 0, 0), yaw = 0, pitch = 0 } }

local function override(values, overrides)
  for key, value in pairs(overrides) do
    values[key] = value
  end
end

local function applies(modifier, number)
  return modifier.modeNumber == nil or modifier.modeNumber == number
end

local function findMagazine(weapon, key)
  local unlimited = math.huge
  weapon.magazines[key] = weapon.magazines[key] or { clip = unlimited, reserve = unlimited }
  return weapon.magazines[key]
end

-- A modifier that changes the size of one mode's magazine changes it for all that share it.
local function resizeMagazine(weapon, magazine, own, settings)
  local clipSize, maxAmmo = own.clipSize or settings.clipSize, own.maxAmmo or settings.maxAmmo
  local applying = {}
  for _, modifier in ipairs(weapon.modifiers) do
    local only = weapon.modes[modifier.modeNumber]
    if not modifier.modeNumber or only and only.magazine == magazine then
      clipSize, maxAmmo = modifier.values.clipSize or clipSize, modifier.values.maxAmmo or maxAmmo
      applying[#applying + 1] = modifier
    end
  end
  clipSize = stacking.number("clipSize", clipSize, applying)
  maxAmmo = stacking.number("maxAmmo", maxAmmo, applying)
  ammo.resize(magazine, clipSize or math.huge, maxAmmo or math.huge)
end

local function muzzlesOf(mode)
  local muzzles, isRay = {}, mode.fireType == "instantHit" or mode.fireType == "beam"
  for index, launcher in ipairs(mode.launchers[1] and mode.launchers or AT_THE_EYE) do
    local prefab = not isRay and (mode.projectileOverride or launcher.projectilePrefab)
    muzzles[index] = {
      prefab = prefab or nil, count = (prefab or isRay) and launcher.count or 0,
      offset = launcher.offset, yaw = launcher.yaw, pitch = launcher.pitch,
    }
  end
  return muzzles
end

local function hearsAim(settings)
  for _, component in ipairs(settings.components) do
    if component.onAimShot then return true end
  end
  return settings.onAimShot ~= nil
end

-- Gives the metatable through which a mode reads its values. A save leaves it out.
local function resolve(settings, own, modifiers, number)
  local values = {}
  for key in pairs(fields.overridable) do
    values[key] = settings[key]
  end
  override(values, own)
  local applying = {}
  for _, modifier in ipairs(modifiers) do
    if applies(modifier, number) then
      override(values, modifier.values)
      applying[#applying + 1] = modifier
    end
  end
  stacking.apply(values, applying)
  values.continuousFire = values.continuousFire or values.fireType == "beam"
  values.hearsAim = hearsAim(settings)
  values.muzzles, values.with = muzzlesOf(values), values.shotComponents[1] and values.shotComponents or nil
  return { __index = values, __static = true }
end

-- A cache, by the weapon's name. Weapons without modifiers share their values, which keeps many of them fast.
local unmodified = {}

local function findValues(weapon, settings, own, number)
  if weapon.modifiers[1] then return resolve(settings, own, weapon.modifiers, number) end
  local shared = unmodified[weapon.name]
  if not shared or shared.settings ~= settings then
    shared = { settings = settings }
    unmodified[weapon.name] = shared
  end
  shared[number] = shared[number] or resolve(settings, own, {}, number)
  return shared[number]
end

---Works the modes out again, after a change to the definition or the modifiers.
---@param weapon salvo.WeaponState
function modes.refresh(weapon)
  local settings = weapon.handle.settings
  local listed = #settings.fireModes > 0 and settings.fireModes or { {} }
  for number = #weapon.modes, #listed + 1, -1 do
    weapon.modes[number] = nil
  end
  for number, own in ipairs(listed) do
    -- A mode keeps its table, because presses and the cooldown refer to it.
    local mode = weapon.modes[number] or { number = number }
    mode.magazine = findMagazine(weapon, own.clipSize and number or SHARED)
    weapon.modes[number] = setmetatable(mode, findValues(weapon, settings, own, number))
  end
  weapon.followsOwner = false
  for number, own in ipairs(listed) do
    resizeMagazine(weapon, weapon.modes[number].magazine, own, settings)
    weapon.followsOwner = weapon.followsOwner or weapon.modes[number].eyeFollowsOwner
  end
  if not weapon.followsOwner then weapon.eyeMount = nil end
  weapon.nextExpiry = clock.NEVER
  for _, modifier in ipairs(weapon.modifiers) do
    weapon.nextExpiry = math.min(weapon.nextExpiry, modifier.endsAt)
  end
end

---@param weapon salvo.WeaponState
---@param reference any A number or a name. Nil is the first.
---@return salvo.FireMode?
function modes.find(weapon, reference)
  if reference == nil then return weapon.modes[1] end
  if type(reference) ~= "string" then return weapon.modes[reference] end
  for _, mode in ipairs(weapon.modes) do
    if mode.name == reference then return mode end
  end
end

local function refuse(weapon, reference)
  local known = {}
  for number, mode in ipairs(weapon.modes) do
    known[number] = mode.name and ("%d ('%s')"):format(number, mode.name) or tostring(number)
  end
  local asked = type(reference) == "string" and "'" .. reference .. "'"
    or tostring(type(reference) == "number" and math.tointeger(reference) or reference)
  salvo.fail(("weapon '%s' has no fire mode %s; it has %s"):format(
    weapon.name, asked, table.concat(known, ", ")))
end

---@param weapon salvo.WeaponState
---@param reference any
---@return salvo.FireMode
function modes.get(weapon, reference)
  local found = modes.find(weapon, reference)
  if not found then refuse(weapon, reference) end
  return found --[[@as salvo.FireMode]]
end

---@param weapon salvo.WeaponState
---@param name string
---@return salvo.Modifier?
---@return integer? index
function modes.findModifier(weapon, name)
  for index, modifier in ipairs(weapon.modifiers) do
    if modifier.name == name then return modifier, index end
  end
end

---@param weapon salvo.WeaponState
---@param modifier salvo.Modifier
function modes.addModifier(weapon, modifier)
  local modifiers, settings = {}, weapon.handle.settings
  for _, other in ipairs(weapon.modifiers) do
    if other.name ~= modifier.name then modifiers[#modifiers + 1] = other end
  end
  modifiers[#modifiers + 1] = modifier
  local changesShots = modifier.shotComponents or modifier.values.launchers
    or modifier.values.projectileOverride
  for number, mode in ipairs(weapon.modes) do
    local fault = applies(modifier, number) and (
      fields.findContradiction(fields.overlay(modifier.values, mode)) or changesShots
      and fields.findClash(resolve(settings, settings.fireModes[number] or {}, modifiers, number).__index))
    if fault then salvo.fail(("modifier '%s' on '%s': %s"):format(modifier.name, weapon.name, fault)) end
  end
  weapon.modifiers = modifiers
  modes.refresh(weapon)
end

---@param weapon salvo.WeaponState
---@param name string
---@return boolean
function modes.removeModifier(weapon, name)
  local _, index = modes.findModifier(weapon, name)
  if not index then return false end
  table.remove(weapon.modifiers, index)
  modes.refresh(weapon)
  return true
end

---@param weapon salvo.WeaponState
---@param time number
function modes.expireModifiers(weapon, time)
  for index = #weapon.modifiers, 1, -1 do
    if weapon.modifiers[index].endsAt <= time then table.remove(weapon.modifiers, index) end
  end
  modes.refresh(weapon)
end

return modes
