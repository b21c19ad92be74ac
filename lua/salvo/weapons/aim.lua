---From the eye to where each shot starts and which way it goes.
local eye = require "salvo.weapons.eye"
local salvo = require "salvo"
local sight = require "salvo.core.sight"

local aim = {}

local CLEARANCE = 0.001

---@param weapon salvo.WeaponState
---@return number? # Its rewind as far as the history goes, or nil for none.
function aim.rewind(weapon)
  local rewind = weapon.rewind and math.min(weapon.rewind, weapon.world.history)
  return rewind ~= 0 and rewind or nil
end

---@param weapon salvo.WeaponState
---@return number? # The time at which it sees the world, if that is not the present.
function aim.time(weapon)
  local rewind = aim.rewind(weapon)
  return rewind and weapon.world.time - rewind
end

---A ray that passes through the owner.
---@param weapon salvo.WeaponState
---@param origin salvo.Vec3
---@param translation salvo.Vector
---@param mask? string[]
---@return salvo.Hit?
function aim.cast(weapon, origin, translation, mask)
  local options = { mask = mask, ignore = weapon.handle.owner, at = aim.time(weapon) }
  return (weapon.world:raycast(origin, translation, options))
end

---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@return salvo.Vec3 point What is under the crosshair.
---@return salvo.Body? target
function aim.look(weapon, mode)
  return sight.look(weapon.handle, mode.maxAimDistance, mode.aimRaycastLayers, eye.carried(weapon, mode),
    weapon.rewind and aim.time(weapon))
end

local function collisionRules(mode, prefab)
  return type(prefab) == "string" and salvo.find("projectile", prefab) or prefab
    or { collisionMask = mode.aimRaycastLayers }
end

-- What a shot would hit along a line from the eye, and where on that line it can start, just short of it.
local function findObstacle(weapon, rules, origin, line, aimed)
  local hit = aim.cast(weapon, origin, line, rules.collisionMask)
  if not hit or rules.hitsOnlyAim and hit.target and hit.target ~= aimed then return nil end
  local clear = hit.fraction - (CLEARANCE + (rules.collisionRadius or 0)) / line:length()
  return hit, origin + line * math.max(clear, 0)
end

-- Gives another start for a shot whose muzzle pokes through something, or reaches past the aim point. If the
-- muzzle is blocked, it also gives the direction in which the shot must leave.
local function startShort(weapon, mode, launcher, barrel, point, target)
  local origin, gaze = eye.position(weapon, mode), sight.direction(weapon.handle)
  local rules, range = collisionRules(mode, launcher.prefab), point:distance(origin)
  local blocker, start = findObstacle(weapon, rules, origin, barrel, target)
  local facesAim = math.abs(launcher.yaw) < 90 and math.abs(launcher.pitch) < 90
  local isPointBlank = (blocker or facesAim) and range <= barrel:dot(gaze) + CLEARANCE
    or blocker and target and blocker.target == target
  if isPointBlank then
    local _, onAimLine = findObstacle(weapon, rules, origin, gaze * (range + CLEARANCE), target)
    if onAimLine then return onAimLine, blocker and gaze end
  end
  return start, blocker and barrel:normalized()
end

---Where scripts would send a shot that left now. Asking changes nothing.
---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@return salvo.ShotAim
function aim.ask(weapon, mode)
  local shot = { mode = mode.number, yaw = 0, pitch = 0, spread = mode.aimSpread }
  if mode.hearsAim and not weapon.isRemoved then weapon.handle:sendMessage("onAimShot", shot) end
  return shot
end

-- A shot under way was aimed before its onFire, so that it does not feel its own recoil.
local function aimOfShot(weapon, mode)
  local shot = weapon.shotAim
  return shot and weapon.shotAimedAt == weapon.world.time and shot.mode == mode.number and shot
    or aim.ask(weapon, mode)
end

---A point-blank shot starts on the aim line. Any other whose muzzle pokes through something fires into that.
---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@param launcher salvo.Muzzle
---@param point salvo.Vec3 The aim point.
---@param target? salvo.Body What that is on.
---@return salvo.Vec3 position
---@return salvo.Vec3 direction
---@return number spread
function aim.muzzle(weapon, mode, launcher, point, target)
  local w, yaw, pitch = weapon.handle, launcher.yaw, launcher.pitch
  -- Finding a prefab's collisionMask is slow, so that waits until a ray on the default layers hits something.
  local layers = not launcher.prefab and mode.aimRaycastLayers or nil
  local carried, at = eye.carried(weapon, mode), weapon.rewind and aim.time(weapon)
  local position, direction, barrel = sight.muzzle(w, launcher.offset, point, layers, carried, at)
  if barrel then
    local start, forced = startShort(weapon, mode, launcher, barrel, point, target)
    if start and forced then return start, forced, 0 end
    position = start or position
  end
  local spread = mode.aimSpread
  if mode.hearsAim then
    local shot = aimOfShot(weapon, mode)
    yaw, pitch, spread = yaw + shot.yaw, pitch + shot.pitch, shot.spread
  end
  if yaw ~= 0 or pitch ~= 0 then direction = sight.turn(w, direction, yaw, pitch) end
  return position, direction, spread
end

return aim
