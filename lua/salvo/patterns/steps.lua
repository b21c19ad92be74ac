---What the functions of salvo.steps make. Each takes the place of its call first, and checks all that does
---not depend on the pattern round it.
local fields = require "salvo.core.fields"
local native = require "salvo.core.native"
local places = require "salvo.core.places"
local tables = require "salvo.core.tables"

local steps = {}

local LARGEST = native.largestMagnitude

---@class salvo.StepRecord
---@field name string Of the function that made it.
---@field place salvo.Place
---@field given table Its named fields.
---@field items? any[] Those with no name.

local function seal(tag, record)
  record.tag = tag
  return setmetatable({}, { __metatable = record, __name = tag })
end

local function checkNumber(step, key, value, rule)
  local place, based = places.field(step.place, key), tables.secret(value, "measure")
  if based and not (rule.bases or {})[based.base] then
    places.fail(place, "%s: %s cannot be %s", step.name, key, based.base)
  end
  if based then value = based.value end
  if type(value) == "function" or type(value) == "string" then return end
  if type(value) ~= "number" then
    places.fail(place, "%s: %s must be a number, a function or a variable's name, got %s", step.name, key,
      fields.show(value))
  end
  local least = rule.min or -LARGEST
  if value ~= value or value < least or value > LARGEST then
    places.fail(place, "%s: %s must be from %g to %g, got %s", step.name, key, least, LARGEST,
      fields.show(value))
  elseif rule.isWhole and value % 1 ~= 0 then
    places.fail(place, "%s: %s must be a whole number, got %s", step.name, key, fields.show(value))
  end
end

local function bases(...)
  local set = {}
  for _, base in ipairs { ... } do set[base] = true end
  return { bases = set }
end

-- A field's rule is for a number, unless it is a function that does the checking.
local NUMBER, SECONDS, COUNT = {}, { min = 0 }, { min = 0, isWhole = true }

local function checkArguments(step, key, given)
  if not tables.plain(given) then
    places.fail(step.place, "%s: %s must be a table of named numbers, got %s", step.name, key,
      fields.show(given))
  end
  for _, name in ipairs(tables.sortedKeys(given)) do
    if type(name) ~= "string" then places.fail(step.place, "%s: each argument needs a name", step.name) end
    checkNumber(step, name, given[name], NUMBER)
  end
end

local function checkedByCompiler() end

local function checkCounter(step, _, name)
  if type(name) ~= "string" then
    places.fail(step.place, "loop: counter must be a name, got %s", fields.show(name))
  end
end

local function read(name, place, given, rules, takesItems)
  if not tables.plain(given) then
    places.fail(place, "%s takes a table in braces, got %s", name, fields.show(given))
  end
  local step = { name = name, place = place, given = {}, items = takesItems and {} or nil }
  for _, key in ipairs(tables.sortedKeys(given)) do
    local value, rule = tables.copy(given[key]), rules[key]
    if takesItems and type(key) == "number" then
      step.items[key] = value
    elseif type(key) ~= "string" then
      places.fail(place, "%s takes named fields, but got %s without a name", name, fields.show(value))
    elseif not rule then
      places.fail(places.field(place, key), "%s has no field '%s'%s", name, key,
        native.suggest(key, tables.sortedKeys(rules)))
    else
      (type(rule) == "function" and rule or checkNumber)(step, key, value, rule)
      step.given[key] = value
    end
  end
  return step
end

local SHOT_ANGLE = bases("aimed", "relative", "following")
local FIRE = {
  prefab = checkedByCompiler, play = checkedByCompiler, args = checkArguments,
  angle = SHOT_ANGLE, pitch = SHOT_ANGLE, speed = bases("relative", "following"), distance = NUMBER,
  ring = COUNT, cone = NUMBER, fan = COUNT, arc = NUMBER, stack = COUNT, speedStep = NUMBER,
}
local FIRE_NEEDS = {
  { "cone", "ring" }, { "fan", "arc" }, { "arc", "fan" }, { "stack", "speedStep" }, { "speedStep", "stack" },
  { "args", "play" },
}

function steps.fire(place, given)
  local step = read("fire", place, given == nil and {} or given, FIRE)
  for _, pair in ipairs(FIRE_NEEDS) do
    if step.given[pair[1]] and not step.given[pair[2]] then
      places.fail(places.field(place, pair[1]), "fire: `%s` needs `%s`", pair[1], pair[2])
    end
  end
  return seal("step", step)
end

function steps.wait(place, seconds)
  local step = { name = "wait", place = place, given = { seconds = seconds } }
  checkNumber(step, "seconds", seconds, SECONDS)
  return seal("step", step)
end

function steps.loop(place, given)
  return seal("step", read("loop", place, given, { times = COUNT, counter = checkCounter }, true))
end

function steps.together(place, given) return seal("step", read("together", place, given, {}, true)) end

function steps.call(place, pattern, arguments)
  local step = { name = "call", place = place, given = { pattern = pattern, args = tables.copy(arguments) } }
  if arguments ~= nil then checkArguments(step, "the second argument", arguments) end
  return seal("step", step)
end

function steps.vanish(place) return seal("step", { name = "vanish", place = place, given = {} }) end

local function change(name, rule, ...)
  local rules, keys = { over = SECONDS }, { ... }
  for _, key in ipairs(keys) do rules[key] = rule end
  return function(place, given)
    local step = read(name, place, given, rules)
    for _, key in ipairs(keys) do
      if step.given[key] then return seal("step", step) end
    end
    places.fail(place, "%s needs `%s`", name, table.concat(keys, "` or `"))
  end
end

steps.turn = change("turn", bases("aimed", "relative", "perSecond"), "angle", "pitch")
steps.changeSpeed = change("changeSpeed", bases("relative", "perSecond"), "speed")
steps.accelerate = change("accelerate", bases("relative", "perSecond"), "x", "y", "z")

for _, base in ipairs { "aimed", "relative", "following", "perSecond" } do
  steps[base] = function(place, value)
    if value == nil then value = 0 end
    checkNumber({ name = base, place = place }, "its argument", value, NUMBER)
    return seal("measure", { base = base, value = value })
  end
end

return steps
