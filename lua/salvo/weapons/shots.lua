---What leaves the muzzles: projectiles and instant hits.
local aim = require "salvo.weapons.aim"
local proxy = require "salvo.weapons.proxy"
local salvo = require "salvo"
local sight = require "salvo.core.sight"
local tables = require "salvo.core.tables"

local shots = {}

---Set once some world replicates its shots. It gives that world's replicator, which then fires them.
---@type (fun(world: salvo.World): table?)?
shots.findReplicator = nil

---Lets the weapons of a target that this hit will kill finish the instant, so that a trade is fair.
---@param killer salvo.WeaponState
---@param target salvo.Body
function shots.allowTrade(killer, target)
  local now = killer.world.time
  for _, object in ipairs(sight.objectsOwnedBy(target)) do
    if object.kind == "weapon" then
      local weapon = proxy.stateOf(object)
      if weapon then weapon.ownerStruckDownAt = now end
    end
  end
end

---Hurts and pushes what a ray, a beam or the blade has hit.
---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@param hit salvo.Hit
---@param amount number
---@param impulse salvo.Vec3
---@param scale number
---@param kind string
---@return number? # The health that it took, if it hit a target.
function shots.hurt(weapon, mode, hit, amount, impulse, scale, kind)
  local w, target, taken = weapon.handle, hit.target, nil
  if mode.hitEffect then weapon.world:effect(mode.hitEffect, hit.point, { normal = hit.normal }) end
  if target then
    -- Between steps onDeath runs within the damage, so a likely kill is not left until afterwards.
    local wasAlive = target.alive
    local isLikelyKill = wasAlive and (target.health or math.huge) <= amount * scale
    if isLikelyKill then shots.allowTrade(weapon, target) end
    taken = target:damage(amount, {
      impulse = impulse, point = hit.point, part = hit.part, kind = kind, source = w.owner,
      weapon = w, damageScale = scale,
    })
    if wasAlive and not isLikelyKill and not target.alive then shots.allowTrade(weapon, target) end
  elseif mode.instantHitMomentum > 0 then
    hit:push(impulse)
  end
  if not weapon.isRemoved then w:sendMessage("onHit", hit) end
  return taken
end

---An instant hit or a cut.
---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@param hit salvo.Hit
---@param direction salvo.Vec3
---@param scale? number [the mode's damageScale]
function shots.land(weapon, mode, hit, direction, scale)
  local impulse = direction * mode.instantHitMomentum
  shots.hurt(weapon, mode, hit, mode.instantHitDamage, impulse, scale or mode.damageScale, mode.fireType)
end

---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@param options table As for a launch.
function shots.castRay(weapon, mode, options)
  local direction = options.lookAt and options.lookAt - salvo.vec3(options.position) or options.direction
  direction = salvo.vec3(direction):normalized()
  local world, rewind = weapon.world, options.rewind
  local hit = world:raycast(options.position, direction * mode.maxAimDistance, {
    mask = mode.aimRaycastLayers, ignore = weapon.handle.owner, at = rewind and world.time - rewind,
  })
  if hit then shots.land(weapon, mode, hit, direction, options.damageScale or 1) end
end

---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@param position salvo.Vec3
---@param direction salvo.Vec3
---@param target? salvo.Body
---@return table
function shots.launchOptions(weapon, mode, position, direction, target)
  local options = { position = position, direction = direction, aim = target, weapon = weapon.handle }
  if weapon.rewind then options.rewind = aim.rewind(weapon) end
  if mode.with then options.with = mode.with end
  if mode.damageScale ~= 1 then options.damageScale = mode.damageScale end
  return options
end

---@param options table
---@param overrides table Its `with` and `damageScale` go on top of the weapon's, and the rest replace them.
---@return table
function shots.overridden(options, overrides)
  local merged = tables.assign(options)
  if overrides.lookAt then merged.direction = nil end
  for key, value in pairs(overrides) do
    merged[key] = value
  end
  local own, extra = options.with, overrides.with
  if own and extra then own = table.move(extra, 1, #extra, #own + 1, table.move(own, 1, #own, 1, {})) end
  merged.with = own or extra
  merged.damageScale = overrides.damageScale and overrides.damageScale * (options.damageScale or 1)
    or options.damageScale
  return merged
end

---It is raised from a timer, so that it becomes an error event instead of stopping the caller.
---@param weapon salvo.WeaponState
---@param reason string
function shots.reportRefusal(weapon, reason)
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
  local replicator = shots.findReplicator and shots.findReplicator(weapon.world)
  if replicator then return replicator:discharge(weapon, mode, overrides, announces) end
  local hasLeft, isRefused = false, false
  local w, muzzles, point, target = weapon.handle, mode.muzzles, aim.look(weapon, mode)
  for index = 1, #muzzles do
    local muzzle = muzzles[index]
    local position, direction, spread = aim.muzzle(weapon, mode, muzzle, point, target)
    if announces and index == 1 then sight.announce(w, mode.number, position, direction, point) end
    local options = shots.launchOptions(weapon, mode, position, direction, target)
    for _ = 1, muzzle.count do
      if spread > 0 then options.direction = sight.scatter(w, direction, spread) end
      local final = overrides and shots.overridden(options, overrides) or options
      if muzzle.prefab then
        local p, reason = weapon.world:launch(muzzle.prefab, final)
        if not p then
          isRefused = true
          shots.reportRefusal(weapon, reason --[[@as string]])
          break
        end
        if not weapon.isRemoved then w:sendMessage("onShot", p) end
      else
        shots.castRay(weapon, mode, final)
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
  return muzzle.prefab, {
    position = position, direction = direction, aim = target, owner = w.owner, team = w.team,
    with = mode.with, rewind = aim.rewind(weapon),
  }
end

return shots
