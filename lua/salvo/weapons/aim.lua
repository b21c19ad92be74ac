---From the eye to where each shot starts and which way it goes.
local salvo = require "salvo"
local sight = require "salvo.core.sight"

local aim = {}

local CLEARANCE = 0.001

---A ray that passes through the owner.
---@param weapon salvo.WeaponState
---@param origin salvo.Vec3
---@param translation salvo.Vector
---@param mask? string[]
---@return salvo.Hit?
function aim.cast(weapon, origin, translation, mask)
  return weapon.world:raycast(origin, translation, { mask = mask, ignore = weapon.handle.owner })
end

---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@return salvo.Vec3 point What is under the crosshair.
---@return salvo.Body? target
function aim.look(weapon, mode)
  return sight.look(weapon.handle, mode.maxAimDistance, mode.aimRaycastLayers)
end

-- The fraction of the line from the eye to the muzzle that is free for this shot, or nil if all of it is.
local function findObstruction(weapon, mode, prefab, barrel)
  local definition = type(prefab) == "string" and salvo.find("projectile", prefab) or prefab
    or { collisionMask = mode.aimRaycastLayers }
  local hit = aim.cast(weapon, sight.eye(weapon.handle), barrel, definition.collisionMask)
  if not hit or hit.target and definition.hitsOnlyAim then return nil end
  return hit.fraction - (CLEARANCE + (definition.collisionRadius or 0)) / barrel:length()
end

---A muzzle that pokes through something fires into it, from just in front.
---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@param launcher salvo.Muzzle
---@param point salvo.Vec3 The aim point.
---@return salvo.Vec3 position
---@return salvo.Vec3 direction
---@return number spread
function aim.muzzle(weapon, mode, launcher, point)
  local w, prefab, yaw, pitch = weapon.handle, launcher.prefab, launcher.yaw, launcher.pitch
  -- Finding a prefab's collisionMask is slow, so that waits until a ray on the default layers hits something.
  local layers = not prefab and mode.aimRaycastLayers or nil
  local position, direction, barrel = sight.muzzle(w, launcher.offset, point, layers)
  local clear = barrel and findObstruction(weapon, mode, prefab, barrel)
  if barrel and clear then return sight.eye(w) + barrel * math.max(clear, 0), barrel:normalized(), 0 end
  if yaw ~= 0 or pitch ~= 0 then direction = sight.turn(w, direction, yaw, pitch) end
  return position, direction, mode.aimSpread
end

return aim
