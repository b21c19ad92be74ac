---What the holder does with a weapon. Each gives false, and does nothing, if it makes no sense now.
local ammo = require "salvo.weapons.ammo"
local cadence = require "salvo.weapons.cadence"
local clock = require "salvo.weapons.clock"
local melee = require "salvo.weapons.melee"
local shots = require "salvo.weapons.shots"
local states = require "salvo.weapons.states"
local triggers = require "salvo.weapons.triggers"

local controls = {}

---@param weapon salvo.WeaponState
---@return boolean
function controls.equip(weapon)
  if weapon.state ~= "none" or weapon.inventory and not weapon.inventory:allows(weapon) then return false end
  weapon:enter("equipping", weapon.modes[1])
  return true
end

---@param weapon salvo.WeaponState
---@return boolean
function controls.unequip(weapon)
  if weapon.state == "none" or weapon.state == "unequipping" then return false end
  states.enter(weapon, "unequipping", weapon.modes[1], weapon.world.time)
  weapon:suspendTriggers()
  weapon:settle()
  return true
end

---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@return boolean
function controls.reload(weapon, mode)
  local isFree = weapon.state == "idle" or weapon.state == "firing" and not weapon.swing
  if not isFree or not ammo.canReload(mode) then return false end
  weapon:enter("reloading", mode)
  return true
end

---@param weapon salvo.WeaponState
---@param state salvo.WeaponStateName The one whose animation has ended.
---@return boolean
function controls.finish(weapon, state)
  if weapon.state ~= state then return false end
  states.finish(weapon, weapon.world.time)
  weapon:settle()
  return true
end

local function chainSwing(weapon, press)
  local mode = press.mode
  if weapon.swing and mode.fireType == "melee" and melee.canContinue(weapon, mode) and ammo.hasShot(mode) then
    press.isUsed, weapon.owedMode, weapon.owedShots = true, mode, 1
  end
end

---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@return boolean
function controls.startFiring(weapon, mode)
  weapon:checkOwnerBeforeInput()
  local press = not weapon.isRemoved and not weapon:isUnattended() and triggers.press(weapon, mode)
  if not press then return false end
  chainSwing(weapon, press)
  weapon:settle()
  weapon:tellTrigger(mode, true)
  weapon:act(weapon.world.time)
  return true
end

---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@return boolean
function controls.stopFiring(weapon, mode)
  weapon:checkOwnerBeforeInput()
  local press = triggers.release(weapon, mode)
  if not press then return false end
  weapon:settle()
  if not press.isSuspended then weapon:tellTrigger(mode, false) end
  return true
end

local function hasCooled(weapon, mode, now)
  local joinsVolley = mode.fireType == "none" and weapon.cadence.mode == mode
    and now <= cadence.lastShotAt(weapon.cadence) + clock.INSTANT
  return joinsVolley or weapon:readyAt(mode) <= now + clock.INSTANT
end

---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@return boolean
function controls.canShoot(weapon, mode)
  return weapon:isReady() and ammo.hasShot(mode) and hasCooled(weapon, mode, weapon.world.time)
    and not weapon:isUnattended()
end

---In onFire and in a custom mode the ammo and the cooldown have been charged already, so it only launches.
---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@param options? table
---@return boolean
function controls.shoot(weapon, mode, options)
  local now = weapon.world.time
  weapon:checkOwner()
  if weapon.isRemoved or mode.fireType == "beam" then return false end
  local isCustom = mode.fireType == "custom" and weapon:isInHand() and not weapon:isUnattended()
  if weapon.paidAt == now or isCustom then return shots.discharge(weapon, mode, options) end
  if not controls.canShoot(weapon, mode) then
    if not ammo.hasShot(mode) then controls.reload(weapon, mode) end
    return false
  end
  weapon.owedShots = 0
  local hasFired = weapon:fire(mode, now, nil, options)
  weapon:settle(now)
  return hasFired
end

return controls
