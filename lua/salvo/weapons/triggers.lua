---Which triggers are held, and which mode they ask to fire.
local ammo = require "salvo.weapons.ammo"

local triggers = {}

---@class salvo.Press
---@field mode salvo.FireMode
---@field isUsed boolean This press has fired at least once.
---@field isSuspended? boolean Still held, but scripts were told of a release as the weapon was put away.

---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@return salvo.Press?
---@return integer? index
function triggers.find(weapon, mode)
  local presses = weapon.presses
  for index = 1, #presses do
    if presses[index].mode == mode then return presses[index], index end
  end
end

---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@return salvo.Press? # Nil if it was held already.
function triggers.press(weapon, mode)
  if triggers.find(weapon, mode) then return nil end
  local press = { mode = mode, isUsed = false }
  table.insert(weapon.presses, press)
  return press
end

---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@return salvo.Press? # Nil if it was not held.
function triggers.release(weapon, mode)
  local press, index = triggers.find(weapon, mode)
  if index then table.remove(weapon.presses, index) end
  return press
end

---A trigger that a script may be timing, as a bow does, and that has yet to be suspended.
---@param weapon salvo.WeaponState
---@return salvo.Press?
function triggers.findToSuspend(weapon)
  for _, press in ipairs(weapon.presses) do
    local fireType = press.mode.fireType
    if not press.isSuspended and (fireType == "none" or fireType == "custom") then return press end
  end
end

---@param weapon salvo.WeaponState
---@return salvo.Press?
function triggers.findSuspended(weapon)
  local presses = weapon.presses
  for index = 1, #presses do
    if presses[index].isSuspended then return presses[index] end
  end
end

local function asksForShot(press)
  local mode = press.mode
  return mode.fireType ~= "none" and (not press.isUsed or mode.continuousFire and mode.fireType ~= "melee")
end

---A burst or a chained swing comes first, and then the latest press that can fire or reload.
---@param weapon salvo.WeaponState
---@param mayReload boolean
---@return salvo.FireMode?
---@return salvo.Press?
function triggers.wanted(weapon, mayReload)
  local owed = weapon.owedShots > 0 and weapon.owedMode
  if owed and owed.fireType ~= "none" and ammo.hasShot(owed) then return owed end
  local presses = weapon.presses
  for index = #presses, 1, -1 do
    local press = presses[index]
    if asksForShot(press) and (ammo.hasShot(press.mode) or mayReload and ammo.canReload(press.mode)) then
      return press.mode, press
    end
  end
end

return triggers
