---What leaves the muzzles: projectiles and instant hits.
local aim = require "salvo.weapons.aim"
local proxy = require "salvo.weapons.proxy"
local salvo = require "salvo"
local sight = require "salvo.core.sight"

local shots = {}

-- Lets the weapons of a target that this hit will kill finish the instant, so that a trade is fair.
local function allowTrade(target, now)
  for _, object in ipairs(sight.objectsOwnedBy(target)) do
    if object.kind == "weapon" then
      local weapon = proxy.stateOf(object)
      if weapon then weapon.ownerStruckDownAt = now end
    end
  end
end

---Hurts and pushes what a ray or the blade has hit.
---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@param hit salvo.Hit
---@param direction salvo.Vec3
function shots.land(weapon, mode, hit, direction)
  local w, impulse = weapon.handle, direction * mode.instantHitMomentum
  if mode.hitEffect then weapon.world:effect(mode.hitEffect, hit.point, { normal = hit.normal }) end
  local target = hit.target
  if target then
    if (target.health or math.huge) <= mode.instantHitDamage then allowTrade(target, weapon.world.time) end
    target:damage(mode.instantHitDamage, {
      impulse = impulse, point = hit.point, part = hit.part, kind = mode.fireType, source = w.owner,
    })
  elseif mode.instantHitMomentum > 0 then
    hit:push(impulse)
  end
  if not weapon.isRemoved then w:sendMessage("onHit", hit) end
end

local function castRay(weapon, mode, options)
  local direction = options.lookAt and options.lookAt - salvo.vec3(options.position) or options.direction
  direction = salvo.vec3(direction):normalized()
  local hit = aim.cast(weapon, options.position, direction * mode.maxAimDistance, mode.aimRaycastLayers)
  if hit then shots.land(weapon, mode, hit, direction) end
end

local function overridden(options, overrides)
  local merged = { position = options.position, aim = options.aim, weapon = options.weapon }
  if not overrides.lookAt then merged.direction = options.direction end
  for key, value in pairs(overrides) do
    merged[key] = value
  end
  return merged
end

-- It is raised from a timer, so that it becomes an error event instead of stopping the caller.
local function reportRefusal(weapon, reason)
  if not weapon.refusal then weapon.handle:after(0, weapon, "raiseRefusal") end
  weapon.refusal = reason
end

---Fires each of the mode's launchers.
---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@param overrides? table Launch options.
---@param announces? boolean
---@return boolean # False if the world had no room for any of its projectiles.
function shots.discharge(weapon, mode, overrides, announces)
  local hasLeft, isRefused = false, false
  local w, muzzles, point, target = weapon.handle, mode.muzzles, aim.look(weapon, mode)
  for index = 1, #muzzles do
    local muzzle = muzzles[index]
    local position, direction, spread = aim.muzzle(weapon, mode, muzzle, point, target)
    if announces and index == 1 then sight.announce(w, mode.number, position, direction, point) end
    local options = { position = position, direction = direction, aim = target, weapon = w }
    for _ = 1, muzzle.count do
      if spread > 0 then options.direction = sight.scatter(w, direction, spread) end
      local final = overrides and overridden(options, overrides) or options
      if muzzle.prefab then
        local p, reason = weapon.world:launch(muzzle.prefab, final)
        if not p then
          isRefused = true
          reportRefusal(weapon, reason)
          break
        end
        if not weapon.isRemoved then w:sendMessage("onShot", p) end
      else
        castRay(weapon, mode, final)
      end
      if weapon.isRemoved then return true end
      hasLeft = true
    end
  end
  if hasLeft or isRefused and weapon.shotHasLeft == nil then weapon.shotHasLeft = hasLeft end
  return hasLeft or not isRefused
end

---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@return any prefab Nil if the mode launches nothing.
---@return table? options The first launcher's, without spread.
function shots.preview(weapon, mode)
  local muzzle = mode.muzzles[1]
  if mode.fireType == "melee" or not muzzle.prefab then return nil end
  local point, target = aim.look(weapon, mode)
  local position, direction = aim.muzzle(weapon, mode, muzzle, point, target)
  local w = weapon.handle
  return muzzle.prefab,
    { position = position, direction = direction, aim = target, owner = w.owner, team = w.team }
end

return shots
