---The kind "pattern", and salvo.steps. What checks and compiles the steps is loaded on first use.
local definitions = require "salvo.core.definitions"
local fields = require "salvo.core.fields"
local kinds = require "salvo.core.kinds"
local native = require "salvo.core.native"
local places = require "salvo.core.places"
local tables = require "salvo.core.tables"

local patterns = {}

local field = fields.declare

kinds.add("pattern", {
  fields = {
    steps = field {
      type = "table", default = {}, defaultDoc = "none",
      doc = "What it does, from salvo.steps. They can be listed without a name.",
    },
    prefab = field { type = "prefab", doc = "What its fire steps launch, unless they name their own." },
    args = field { type = "table", doc = "Its arguments' names, each with a number as its default." },
    plane = field {
      choices = { "xy", "xz" }, defaultDoc = "the world's", doc = "The plane that its angles turn in.",
    },
    direction = field {
      type = "vector", defaultDoc = "angle 0", doc = "The way that it faces, unless play is given one.",
    },
  },
  validate = function(pattern) return require "salvo.patterns.compiler".validate(pattern) end,
})

local function withNamedSteps(given, place)
  local source = tables.plain(given)
  if not source then return given end
  local named, steps = {}, {}
  for key, value in pairs(source) do
    (math.type(key) == "integer" and steps or named)[key] = value
  end
  if next(steps) and named.steps then
    places.fail(place, "a pattern has both `steps` and steps with no name")
  end
  named.steps = next(steps) and steps or named.steps
  return named
end

local define = definitions.definer "pattern"

patterns.define = native.keepCaller(function(name, given)
  local place, finish = places.caller(), define(name)
  if not kinds.byName.pattern.isStock then
    places.fail(place, "salvo.pattern cannot be used, because salvo.kind has replaced the kind 'pattern'")
  end
  if given ~= nil then return finish(withNamedSteps(given, place)) end
  return function(later) return finish(withNamedSteps(later, place)) end
end)

patterns.steps = {}
for _, name in ipairs {
  "fire", "wait", "loop", "together", "call", "turn", "changeSpeed", "accelerate", "vanish",
  "aimed", "relative", "following", "perSecond",
} do
  patterns.steps[name] = native.keepCaller(function(...)
    local place = places.caller()
    return require "salvo.patterns.steps"[name](place, ...)
  end)
end

---@param name string
---@return table? program
---@return string? # Why there is no such pattern.
function patterns.compile(name) return require "salvo.patterns.compiler".compile(name) end

---@param definition any
---@return string
function patterns.nameOf(definition)
  local file, line = native.caller(true)
  return fields.findSlot("pattern", definition, { file = file, line = line }).name
end

---@param handle any A scripted object.
---@return salvo.Vec3? eye Nil unless it is a weapon that can still fire.
---@return salvo.Vec3? direction
---@return number? damageScale
---@return table? shotComponents
function patterns.findWeaponEye(handle)
  local weapon = handle.kind == "weapon" and require "salvo.weapons.proxy".stateOf(handle)
  if not weapon or weapon:hasLostOwner() then return nil end
  local eye, sight = require "salvo.weapons.eye", require "salvo.core.sight"
  return eye.position(weapon, weapon.mode), sight.direction(handle), weapon.mode.damageScale, weapon.mode.with
end

return patterns
