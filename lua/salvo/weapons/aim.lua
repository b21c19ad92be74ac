---From the eye to where each shot starts and which way it goes.
local salvo = require "salvo"

local cos, sin, rad, lookRotation = salvo.math.cos, salvo.math.sin, salvo.math.rad, salvo.lookRotation

local aim = {}

local PLANE_NORMALS = { xy = salvo.vec3(0, 0, 1), xz = salvo.vec3(0, 1, 0) }
local SPREAD_RANGE = 100
local CLEARANCE = 0.001

-- Every shot uses these, so they are looked up once and the tables are reused.
local dot, normalized = PLANE_NORMALS.xy.dot, PLANE_NORMALS.xy.normalized
local castOptions, scratch = {}, { 0, 0, 0 }

---Which way is up. A 2D world that is seen from the side has both up and right in its plane.
---@class salvo.Space
---@field pivot salvo.Vec3 What yaw turns about.
---@field isFlat boolean
---@field sideOnUp? salvo.Vec3

---@param world salvo.World
---@return salvo.Space
function aim.spaceOf(world)
  local up, normal = world.up, PLANE_NORMALS[world.plane]
  if not normal then return { pivot = up, isFlat = false } end
  local lean = up:dot(normal)
  local pivot = lean < -0.5 and -normal or normal
  return { pivot = pivot, isFlat = true, sideOnUp = math.abs(lean) <= 0.5 and up or nil }
end

---A vector that is given as right, up and forward of a direction of length 1.
---@return salvo.Vec3
local function relativeTo(space, direction, right, up, forward)
  if not space.isFlat then
    scratch[1], scratch[2], scratch[3] = right, up, -forward
    return lookRotation(direction, space.pivot) * scratch --[[@as salvo.Vec3]]
  end
  -- A rotation's rounding would leave the plane.
  local side = direction:cross(space.pivot):normalized()
  local above = not space.sideOnUp and side:cross(direction) or side:dot(space.sideOnUp) < 0 and -side or side
  return side * right + above * up + direction * forward
end

---@param space salvo.Space
---@param direction salvo.Vec3
---@param yaw number
---@param pitch number
---@return salvo.Vec3
function aim.turn(space, direction, yaw, pitch)
  if space.sideOnUp then
    yaw, pitch = yaw + (direction:cross(space.pivot):dot(space.sideOnUp) < 0 and -pitch or pitch), 0
  end
  yaw, pitch = rad(yaw), rad(pitch)
  return relativeTo(space, direction, sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch))
end

---Misses are even over a disc, or along a line in a 2D world.
---@param weapon salvo.WeaponState
---@param direction salvo.Vec3
---@param spread number
---@return salvo.Vec3 # Not of length 1.
function aim.scatter(weapon, direction, spread)
  local w, space = weapon.handle, weapon.space
  local random = w.random
  local right, up
  repeat
    right, up = 2 * random(w) - 1, space.isFlat and 0 or 2 * random(w) - 1
  until right * right + up * up <= 1
  return relativeTo(space, direction, right * spread, up * spread, SPREAD_RANGE)
end

---A ray that passes through the owner.
---@param weapon salvo.WeaponState
---@param origin salvo.Vec3
---@param translation salvo.Vector
---@param mask? string[]
---@return salvo.Hit?
local function cast(weapon, origin, translation, mask)
  castOptions.mask, castOptions.ignore = mask, weapon.handle.owner
  local hit = weapon.world:raycast(origin, translation, castOptions)
  castOptions.ignore = nil
  return hit
end

aim.cast = cast

---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@return salvo.Vec3 point What is under the crosshair.
---@return salvo.Body? target
function aim.look(weapon, mode)
  local ray = weapon.direction * mode.maxAimDistance
  local hit = cast(weapon, weapon.eye, ray, mode.aimRaycastLayers)
  if hit and not hit.startedInside then return hit.point, hit.target end
  return weapon.eye + ray, nil
end

-- How much of the way from the eye to the muzzle a shot could fly, if not all of it.
local function findObstruction(weapon, mode, prefab, barrel)
  if not prefab then
    local hit = cast(weapon, weapon.eye, barrel, mode.aimRaycastLayers)
    return hit and hit.fraction - CLEARANCE / barrel:length()
  end
  -- Looking the prefab up is slow, and there is seldom anything there at all.
  if not cast(weapon, weapon.eye, barrel) then return nil end
  local definition = type(prefab) == "string" and salvo.find("projectile", prefab) or prefab
  local hit = cast(weapon, weapon.eye, barrel, definition.collisionMask)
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
  local position, direction = weapon.eye, weapon.direction
  local right, up, forward = launcher.right, launcher.up, launcher.forward
  if right ~= 0 or up ~= 0 or forward ~= 0 then
    local barrel = relativeTo(weapon.space, direction, right, up, forward)
    local clear = findObstruction(weapon, mode, launcher.prefab, barrel)
    if clear then return position + barrel * math.max(clear, 0), barrel:normalized(), 0 end
    position = position + barrel
    -- A shot never turns back to a point that the muzzle has passed.
    local toPoint = point - position
    if dot(toPoint, direction) > CLEARANCE then direction = normalized(toPoint) end
  end
  local yaw, pitch = launcher.yaw, launcher.pitch
  if yaw ~= 0 or pitch ~= 0 then direction = aim.turn(weapon.space, direction, yaw, pitch) end
  return position, direction, mode.aimSpread
end

return aim
