---Statuses, such as burning. A target has one table for each, which sleeps on one timer until its next tick
---or its end.
local fields = require "salvo.core.fields"
local kinds = require "salvo.core.kinds"
local native = require "salvo.core.native"
local savedValues = require "salvo.core.savedValues"
local tables = require "salvo.core.tables"

local statuses = {}

local field = fields.declare
local INSTANT = 1e-6
local LARGEST = native.largestMagnitude

fields.types.status = {
  wanted = "a status's name or definition",
  test = function(value)
    return type(value) == "string" or (tables.secret(value, "definition") or {}).kind == "status"
  end,
  convert = function(value, _, place, checking)
    if checking.isFinal then fields.findSlot("status", value, place) end
    return value
  end,
}

kinds.add("status", {
  unreserved = { "onApply", "onTick", "onEnd" },
  fields = {
    duration = field {
      default = 1, min = 0, max = math.huge, unit = "s", doc = "How long it lasts after each `apply`.",
    },
    period = field {
      min = 0.001, max = LARGEST, unit = "s", defaultDoc = "it never ticks", doc = "The time between ticks.",
    },
    maxStacks = field { type = "integer", default = 1, min = 1,
      doc = "Each `apply` adds a stack, up to this." },
    damage = field { default = 0, min = 0, max = LARGEST, doc = "What each stack deals at each tick." },
    kind = field { type = "string", defaultDoc = "its name", doc = "The kind of the damage that it deals." },
  },
  validate = function(status)
    if not status.period and (status.damage > 0 or status.onTick) then
      return "it needs a period, or it never ticks", status.onTick and "onTick" or "damage"
    end
  end,
})

local advance

local Status = savedValues.nameClass("Status", {
  __index = function(status, key)
    if key == "advanceStatus" then return advance end
    return rawget(status, "definition")[key]
  end,
})

local function call(status, target, name, callback, ...)
  if not callback then return end
  native.callStatus(name, status.source, status.weapon, status.damageScale, status.kind or status.name,
    callback, status, target, ...)
end

local function isOn(status, target)
  local active = native.statusesOf(target)
  return active ~= nil and active[status.name] == status
end

local function finish(status, target, reason)
  if not isOn(status, target) then return end
  native.statusesOf(target)[status.name] = nil
  if status.timer then status.timer:cancel() end
  call(status, target, "onEnd", status.onEnd, reason)
end

local function sleep(status, target)
  local now = target.world.time
  status.wakesAt = math.min(status.endsAt, status.tickedAt + (status.period or math.huge), now + LARGEST / 2)
  status.timer = target:after(math.max(0, status.wakesAt - now), status, "advanceStatus")
end

local function hurt(status, target) target:damage(status.damage * status.stacks) end

-- `wakesAt` stands for the time, so that the rounding of timers never adds up.
function advance(status, target)
  local function goesOn() return target.alive and isOn(status, target) end
  if not goesOn() then return end
  if not status.maxStacks then return finish(status, target, "cleared") end -- A reload has deleted it.
  if status.period and status.tickedAt + status.period <= status.wakesAt + INSTANT then
    status.tickedAt = status.wakesAt
    call(status, target, "onTick", status.damage > 0 and hurt)
    if goesOn() then call(status, target, "onTick", status.onTick) end
  end
  if not goesOn() then return end
  if status.endsAt <= status.wakesAt + INSTANT then return finish(status, target, "expired") end
  sleep(status, target)
end

local function definitionOf(reference)
  if not kinds.byName.status.isStock then
    native.fail "a target cannot have a status, because salvo.kind has replaced the kind 'status'"
  end
  local file, line = native.caller(true)
  return fields.findSlot("status", reference, { file = file, line = line }).proxy
end

---The options have been checked.
---@param target salvo.Body
---@param reference any A name or a definition.
---@param mayChange boolean False for the dead, and in a prediction.
---@return table? status
function statuses.apply(target, reference, mayChange, source, projectile, weapon, scale, duration, stacks)
  local definition = definitionOf(reference)
  if not mayChange then return nil end
  local active, now = native.statusesOf(target, true), target.world.time
  local status = active[definition.name]
    or setmetatable({ stacks = 0, tickedAt = now, endsAt = now, definition = definition }, Status)
  status.endsAt = math.max(status.endsAt, now + (duration or definition.duration))
  if not rawget(status, "timer") then sleep(status, target) end
  active[definition.name] = status
  status.stacks = math.min(definition.maxStacks, status.stacks + math.tointeger(stacks or 1))
  status.projectile, status.weapon = projectile, weapon or projectile and projectile.weapon
  status.source = source or projectile and projectile.owner or weapon and weapon.owner
  status.damageScale = scale or projectile and projectile.damageScale or 1
  call(status, target, "onApply", status.onApply)
  return status
end

---@param target salvo.Body
---@param reference any
---@return integer
function statuses.count(target, reference)
  local name, active = definitionOf(reference).name, native.statusesOf(target)
  return active and active[name] and active[name].stacks or 0
end

---In the order of their names.
---@param target salvo.Body
---@param reason string
---@param only? string
---@return boolean # Whether it had any.
function statuses.finishAll(target, reason, only)
  local active, hadAny = tables.assign(native.statusesOf(target) or {}), false
  for _, name in ipairs(tables.sortedKeys(active)) do
    if name == (only or name) then
      hadAny = true
      finish(active[name], target, reason)
    end
  end
  return hadAny
end

---@param target salvo.Body
---@param reference any Nil for all.
---@param mayChange boolean
---@return boolean
function statuses.clear(target, reference, mayChange)
  local name = reference ~= nil and definitionOf(reference).name or nil
  return mayChange and statuses.finishAll(target, "cleared", name)
end

return statuses
