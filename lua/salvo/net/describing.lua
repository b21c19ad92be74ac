---From a launch's options, or a weapon as it fires, to the shot that a record holds.
local aim = require "salvo.weapons.aim"
local arguments = require "salvo.weapons.arguments"
local bytes = require "salvo.net.bytes"
local native = require "salvo.core.native"
local replication = require "salvo.core.replication"
local salvo = require "salvo"
local shots = require "salvo.weapons.shots"
local tables = require "salvo.core.tables"

local describing = {}

local field = salvo.field
local ANY, VECTOR, FLAG = field { type = "any" }, field { type = "vector" }, field { type = "boolean" }
local AMOUNT = field { min = 0, max = native.largestMagnitude }
local OPTIONS = field {
  partial = true,
  fields = {
    position = VECTOR, direction = VECTOR, lookAt = ANY, inheritVelocity = VECTOR, speed = AMOUNT, aim = ANY,
    owner = ANY, weapon = ANY, team = field { type = { "string", "integer" } }, data = ANY,
    with = field { of = field { type = "any" } },
    userId = field { type = "integer" }, damageScale = AMOUNT, predicted = FLAG,
    rewind = field { min = 0, max = math.huge }, outrunsHistory = FLAG,
  },
}
local ORIGIN, FORWARD = salvo.vec3(0, 0, 0), salvo.vec3(0, 0, -1)
local VEC3 = getmetatable(ORIGIN)

local function isHandle(value) return type(value) == "userdata" and getmetatable(value) ~= VEC3 end

local function userIdOf(owner)
  if owner == nil then return 0 end
  if bytes.isNamedBody(owner) then return owner.userId end
  salvo.fail "the owner of a replicated shot must be a target or a collider with a userId"
end

local function nameOf(prefab)
  local slot = tables.secret(prefab, "definition")
  if type(prefab) == "string" then return prefab end
  if slot and slot.kind == "projectile" then return slot.name end
  salvo.fail("the prefab must be a projectile's name or definition, got " .. native.typeName(prefab))
end

local function directionOf(options, position)
  local goal = options.lookAt
  if goal == nil then return arguments.direction(options.direction or FORWARD, "direction") end
  if options.direction then salvo.fail "give either direction or lookAt, not both" end
  return arguments.direction(arguments.point(isHandle(goal) and goal.center or goal, "lookAt") - position,
    "the way to lookAt")
end

local function describeVolley(prefab, options, shooter)
  local owner, target = options.owner or shooter, options.aim
  local position = arguments.point(options.position or ORIGIN, "position")
  local volley = {
    prefab = prefab, position = position, direction = directionOf(options, position), speed = options.speed,
    inheritVelocity = options.inheritVelocity and arguments.point(options.inheritVelocity, "inheritVelocity"),
    damageScale = options.damageScale ~= 1 and options.damageScale or nil,
    with = options.with and options.with[1] and options.with or nil,
    userId = options.userId, data = options.data, owner = owner ~= shooter and userIdOf(owner) or nil,
  }
  if not isHandle(target) then
    volley.aimPoint = target and arguments.point(target, "aim") or nil
  elseif native.typeName(target) ~= "target"
    and not (native.typeName(target) == "projectile" and target.isTarget) then
    salvo.fail("aim must be a target, a targetable projectile or a point, got " .. native.typeName(target))
  elseif target.alive and bytes.isNamedBody(target) then
    volley.aim = target.userId
  elseif target.alive then
    volley.aimPoint = target.center
  end
  -- Another world takes the team from the owner, if it still has that.
  local team = options.team or options.weapon and options.weapon.team or owner and owner.team
  if not (owner and owner.alive and owner.team == team) then volley.team = team end
  return volley
end

local function timeOf(world, options)
  return options.rewind and replication.birthTime(world, options.rewind, options.outrunsHistory) or world.time
end

---@param world salvo.World
---@param prefab any
---@param options? salvo.ShotOptions
---@return salvo.Shot shot It has no number or seed yet.
---@return table[] options For each volley.
function describing.launch(world, prefab, options)
  salvo.check(OPTIONS, options, "options")
  options = options or {}
  local weapon = options.weapon
  if weapon ~= nil and not (native.typeName(weapon) == "scripted object" and weapon.kind == "weapon") then
    salvo.fail("weapon must be a weapon, got " .. native.typeName(weapon))
  end
  local owner = options.owner or weapon and weapon.owner
  local shooter = userIdOf(owner)
  if options.predicted and shooter == 0 then salvo.fail "a predicted launch needs an owner" end
  return {
    shooter = shooter, predicted = options.predicted == true, weapon = weapon and weapon.definition.name,
    time = timeOf(world, options), volleys = { describeVolley(nameOf(prefab), options, owner) },
  }, { options }
end

---@param weapon salvo.WeaponState
---@return integer
function describing.shooterOf(weapon) return userIdOf(weapon.handle.owner) end

---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@param overrides? table
---@param announces? boolean
---@return salvo.Shot shot It has no number or seed yet, and may have no volleys.
---@return table[] options For each volley.
---@return salvo.Vec3 point What is under the crosshair.
function describing.discharge(weapon, mode, overrides, announces)
  local owner, volleys, given = weapon.handle.owner, {}, {}
  local point, target = aim.look(weapon, mode)
  for _, muzzle in ipairs(mode.muzzles) do
    if muzzle.count > 0 then
      local position, direction, spread = aim.muzzle(weapon, mode, muzzle, point, target)
      local options = shots.launchOptions(weapon, mode, position, direction, target)
      if overrides then options = shots.overridden(options, overrides) end
      local volley = describeVolley(muzzle.prefab and nameOf(muzzle.prefab), options, owner)
      local isAimedByScript = overrides and (overrides.direction or overrides.lookAt)
      volley.count = muzzle.count > 1 and muzzle.count or nil
      volley.spread = spread > 0 and not isAimedByScript and spread or nil
      volleys[#volleys + 1], given[#given + 1] = volley, options
    end
  end
  local shooter = userIdOf(owner)
  return {
    shooter = shooter, predicted = shooter ~= 0, weapon = weapon.name, mode = mode.number,
    announces = announces,
    time = timeOf(weapon.world, given[1] or {}), volleys = volleys,
  }, given, point
end

return describing
