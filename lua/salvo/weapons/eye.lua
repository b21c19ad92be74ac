---Where the eye is now: where it was set, or with `eyeFollowsOwner` where its owner has carried it since.
local sight = require "salvo.core.sight"

local eye = {}

---@class salvo.EyeMount
---@field setAt salvo.Vec3 The position that setEye gave. The C API sets a new one without running any Lua.
---@field offset salvo.Vec3 In the owner's own axes.

---A scripted object can be an owner, and has no place.
---@param weapon salvo.WeaponState
---@return salvo.Body?
function eye.carrier(weapon)
  local owner = weapon.handle.owner --[[@as salvo.Body?]]
  return owner and owner.rotation and owner.position and owner or nil
end

---Fixes a newly set eye to the owner. Between steps that has to wait, as the host may move the owner next.
---@param weapon salvo.WeaponState
function eye.mount(weapon)
  local owner, position, mount = eye.carrier(weapon), sight.eye(weapon.handle), weapon.eyeMount
  if not owner or mount and mount.setAt == position then return end
  weapon.eyeMount = { setAt = position, offset = owner.rotation:inverse() * (position - owner.position) }
end

---@param weapon salvo.WeaponState
---@param position salvo.Vec3
---@param direction salvo.Vec3 Of length 1.
function eye.set(weapon, position, direction)
  sight.setEye(weapon.handle, position, direction)
  if not weapon.followsOwner then return end
  weapon.eyeMount = nil
  if weapon.world.stepEnd > weapon.world.stepStart then eye.mount(weapon) end
end

---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@param ahead? number Seconds from now, within the present step.
---@return salvo.Vec3? # Nil if it is where it was set.
function eye.carried(weapon, mode, ahead)
  local mount = weapon.eyeMount
  if not mount or not mode.eyeFollowsOwner or mount.setAt ~= sight.eye(weapon.handle) then return nil end
  local owner = eye.carrier(weapon)
  if not owner then return nil end
  local position = owner.position + owner.rotation * mount.offset
  return ahead and position + owner.velocity * ahead or position
end

---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@param ahead? number
---@return salvo.Vec3
function eye.position(weapon, mode, ahead)
  return eye.carried(weapon, mode, ahead) or sight.eye(weapon.handle)
end

return eye
