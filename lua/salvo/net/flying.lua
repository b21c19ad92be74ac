---From a shot that was read from a record to projectiles and rays. The world that wrote the record flies it
---in this way too, so that it has the same rounding and the same random draws as every other.
local native = require "salvo.core.native"
local proxy = require "salvo.weapons.proxy"
local replication = require "salvo.core.replication"
local shots = require "salvo.weapons.shots"
local sight = require "salvo.core.sight"

local flying = {}

---@param shot salvo.Shot
---@return integer # Whose shots it is numbered among. Those that nobody predicts are all numbered together.
function flying.sequenceOf(shot) return shot.predicted and shot.shooter or 0 end

---@param shot salvo.Shot
---@return integer # The same in every world, and whatever else the record holds.
function flying.keyOf(shot)
  return native.hashText(string.pack("<i8i8", flying.sequenceOf(shot), shot.number))
end

local function streamOf(key, shot, volley, pellet)
  return native.hashText(string.pack("<i8I2I2I2", key, shot.seed, volley, pellet))
end

local function findBody(world, userId)
  return userId and userId ~= 0 and replication.findBody(world, userId) or nil
end

local function optionsOf(shot, volley, w)
  return {
    position = volley.position, direction = volley.direction, speed = volley.speed, weapon = w,
    inheritVelocity = volley.inheritVelocity, damageScale = volley.damageScale, with = volley.with,
    team = volley.team, userId = volley.userId or shot.number, data = volley.data,
  }
end

local function fire(world, shot, list, w, launched)
  local key, weapon = flying.keyOf(shot), shot.mode and proxy.stateOf(w)
  local hasLeft, refusal, isClamped = false, nil, nil
  for index, volley in ipairs(shot.volleys) do
    local options = list[index]
    if weapon then replication.reseed(w, streamOf(key, shot, index, 0)) end
    -- All are drawn first, as an onShot may draw from the same stream, and in one world more than in another.
    local directions = {}
    for pellet = 1, volley.count or 1 do
      directions[pellet] = volley.spread and sight.scatter(w, volley.direction, volley.spread)
        or volley.direction
    end
    for pellet, direction in ipairs(directions) do
      options.direction = direction
      if volley.prefab then
        local p, remark =
          replication.launch(world, volley.prefab, options, key, streamOf(key, shot, index, pellet))
        if not p then
          refusal = remark
          break
        end
        launched[#launched + 1], isClamped = p, remark
        if weapon and not weapon.isRemoved then w:sendMessage("onShot", p) end
      elseif weapon then
        shots.castRay(weapon, weapon.modes[shot.mode], options)
      end
      hasLeft = true
    end
  end
  return hasLeft, refusal, isClamped
end

---Flies a shot that this world has just described.
---@param world salvo.World
---@param shot salvo.Shot As it was read back.
---@param given table[] The options that each volley was described from.
---@param launched salvo.Projectile[] Gets what it launches.
---@param point? salvo.Vec3 The aim point, for the `fire` event.
---@return boolean hasLeft
---@return string? refusal Why the world had no room for a projectile.
---@return boolean? isClamped
function flying.own(world, shot, given, launched, point)
  local w, list, first = given[1].weapon, {}, shot.volleys[1]
  for index, volley in ipairs(shot.volleys) do
    local options, own = optionsOf(shot, volley, w), given[index]
    options.owner, options.aim = own.owner, own.aim
    options.rewind, options.outrunsHistory = own.rewind, own.outrunsHistory
    options.team, options.data, options.with = own.team, own.data, own.with
    list[index] = options
  end
  if shot.announces then sight.announce(w, shot.mode, first.position, first.direction, point) end
  return fire(world, shot, list, w, launched)
end

local function findWeapon(owner, name)
  for _, object in ipairs(owner and sight.objectsOwnedBy(owner) or {}) do
    if object.kind == "weapon" and object.definition.name == name and proxy.stateOf(object) then
      return object
    end
  end
end

---Raises whatever error a launch would, such as for components that do not go together.
---@param world salvo.World
---@param shot salvo.Shot
function flying.check(world, shot)
  for _, volley in ipairs(shot.volleys) do
    if volley.prefab and (volley.with ~= nil or volley.team) then
      replication.check(world, volley.prefab, optionsOf(shot, volley))
    end
  end
end

---Flies another world's shot, caught up to this world's time.
---@param world salvo.World
---@param shot salvo.Shot
---@return string? refusal
function flying.foreign(world, shot)
  local shooter, list, first = findBody(world, shot.shooter), {}, shot.volleys[1]
  local held = shot.weapon and findWeapon(shooter, shot.weapon)
  local w = held or shot.weapon and world:addWeapon(shot.weapon, { owner = shooter }) or nil
  local late = world.time - shot.time
  for index, volley in ipairs(shot.volleys) do
    local options = optionsOf(shot, volley, w)
    options.owner = findBody(world, volley.owner) or shooter
    local target = findBody(world, volley.aim)
    options.aim = target and target.isTarget and target or volley.aimPoint
    if late > 1e-6 then options.rewind, options.outrunsHistory = late, true end
    list[index] = options
  end
  if shot.announces then sight.announce(w, shot.mode, first.position, first.direction) end
  local _, refusal = fire(world, shot, list, w, {})
  if w and not held then w:remove() end
  return refusal
end

return flying
