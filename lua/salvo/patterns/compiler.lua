---Flattens a pattern's steps into the lists that src/sim/store/pattern.h describes. Indices count from 0.
local fields = require "salvo.core.fields"
local kinds = require "salvo.core.kinds"
local native = require "salvo.core.native"
local places = require "salvo.core.places"
local registry = require "salvo.core.registry"
local resolver = require "salvo.core.resolver"
local tables = require "salvo.core.tables"

local compiler = {}

local function numbered(names)
  local numbers = {}
  for index, name in ipairs(names) do numbers[name] = index - 1 end
  return numbers
end

local ACTIONS = numbered {
  "finish", "wait", "fire", "change", "loop", "lap", "call", "together", "branch", "vanish",
}
local SOURCES = numbered { "constant", "argument", "counter", "rank", "function" }
local BASES = numbered { "absolute", "aimed", "relative", "following", "perSecond" }
local PLANES = { xy = 1, xz = 2 }
local CHANGE_FIELDS = { "angle", "pitch", "speed", "x", "y", "z", "over" }
local FIRE_FIELDS = {
  "angle", "pitch", "speed", "ring", "cone", "fan", "arc", "stack", "speedStep", "distance",
}
local MAX_ARGUMENTS, MAX_LOOPS, MAX_NESTING, MAX_STEPS = 12, 8, 64, 100000
local RESERVED = { rank = true, random = true }

---A pattern that is being compiled.
---@class salvo.PatternProgram
---@field pattern table
---@field argumentNames string[]
---@field counters string[] The names of those of the loops round the present step.
---@field steps table[]
---@field operands table[]
---@field functions table[]
---@field nesting integer
local Program = {}
Program.__index = Program

local function argumentNames(pattern)
  local names = {}
  for _, name in ipairs(tables.sortedKeys(pattern.args or {})) do
    if type(name) == "string" then names[#names + 1] = name end
  end
  return names
end

local function indexOf(list, item)
  for index = #list, 1, -1 do
    if list[index] == item then return index - 1 end
  end
end

function Program:add(action, place)
  if #self.steps == MAX_STEPS then places.fail(place, "a pattern has at most %d steps", MAX_STEPS) end
  local step = {
    action = ACTIONS[action], next = #self.steps + 1, firstOperand = #self.operands, operandCount = 0,
    loop = #self.counters, file = place.file, line = place.line,
  }
  self.steps[#self.steps + 1] = step
  return step
end

function Program:findVariable(name, title, place)
  local counter, argument = indexOf(self.counters, name), indexOf(self.argumentNames, name)
  if counter then return SOURCES.counter, counter end
  if argument then return SOURCES.argument, argument end
  if name == "rank" then return SOURCES.rank end
  local known = table.move(self.counters, 1, #self.counters, 2, { "rank" })
  table.move(self.argumentNames, 1, #self.argumentNames, #known + 1, known)
  places.fail(place, "%s: there is no argument or counter '%s'%s", title, name, native.suggest(name, known))
end

-- Of the newest step.
function Program:addOperand(record, position, key, value, base)
  if value == nil then return end
  local based, title = tables.secret(value, "measure"), ("%s: %s"):format(record.name, key)
  if based then value, base = based.value, based.base end
  local operand = { position = position, field = title, base = BASES[base or "absolute"] }
  if type(value) == "string" then
    operand.source, operand.index = self:findVariable(value, title, places.field(record.place, key))
  elseif type(value) == "function" then
    self.functions[#self.functions + 1] = {
      call = value, counters = tables.assign(self.counters),
      title = ("%s: %s"):format(places.text(record.place), title),
    }
    operand.source, operand.index = SOURCES["function"], #self.functions
  else
    operand.source, operand.constant = SOURCES.constant, value
  end
  self.operands[#self.operands + 1] = operand
  self.steps[#self.steps].operandCount = self.steps[#self.steps].operandCount + 1
end

function Program:addCallee(step, record, reference, firstPosition)
  local slot, given = fields.findSlot("pattern", reference, record.place), record.given.args or {}
  local names = argumentNames(resolver.draft(slot))
  step.callee = slot.name
  for _, name in ipairs(tables.sortedKeys(given)) do
    local index = indexOf(names, name)
    if not index or index >= MAX_ARGUMENTS then
      places.fail(record.place, "pattern '%s' has no argument '%s'%s", slot.name, name,
        native.suggest(name, names) or "")
    end
    self:addOperand(record, firstPosition + index, name, given[name])
  end
end

local emitters = {}

local function checkList(list, place)
  for index, key in ipairs(tables.sortedKeys(list)) do
    if key ~= index then
      local fault = math.type(key) == "integer" and ("item %d is nil"):format(index)
        or "it has the key " .. fields.show(key)
      places.fail(place, "steps must be a list, but %s", fault)
    end
  end
end

---@param item any A step, or a list of steps and lists.
---@param place salvo.Place
function Program:emit(item, place)
  local record, list = tables.secret(item, "step"), tables.plain(item)
  if self.nesting == MAX_NESTING then
    places.fail(place, "steps are nested more than %d deep", MAX_NESTING)
  end
  self.nesting = self.nesting + 1
  if record then
    emitters[record.name](self, record)
  elseif list then
    checkList(list, place)
    for _, inner in ipairs(list) do self:emit(inner, place) end
  else
    places.fail(place, "expected a step from salvo.steps, such as wait(1), got %s%s", fields.show(item),
      type(item) == "function" and "; is it missing its brackets, as in vanish()?" or "")
  end
  self.nesting = self.nesting - 1
end

-- Steps that a cursor of their own runs.
function Program:emitBody(step, item, place)
  step.body = #self.steps
  self:emit(item, place)
  self:add("finish", place)
  step.next = #self.steps
end

local function baseOf(value)
  local based = tables.secret(value, "measure")
  return based and based.base or "absolute"
end

function emitters.fire(program, record)
  local step, given = program:add("fire", record.place), record.given
  local prefab = given.prefab or program.pattern.prefab
  if prefab == nil then places.fail(record.place, "fire needs a `prefab`, here or in the pattern") end
  step.prefab = fields.findSlot("projectile", prefab, places.field(record.place, "prefab")).proxy
  if not given.angle then program:addOperand(record, 0, "angle", 0, "aimed") end
  if not given.pitch then
    program:addOperand(record, 1, "pitch", 0, given.angle and baseOf(given.angle) or "aimed")
  end
  for position, key in ipairs(FIRE_FIELDS) do program:addOperand(record, position - 1, key, given[key]) end
  if tables.plain(given.play) or tables.secret(given.play, "step") then
    if given.args then places.fail(record.place, "fire: `args` is for a `play` that names a pattern") end
    program:emitBody(step, given.play, record.place)
  elseif given.play ~= nil then
    program:addCallee(step, record, given.play, #FIRE_FIELDS)
  end
end

function emitters.wait(program, record)
  program:add("wait", record.place)
  program:addOperand(record, 0, "seconds", record.given.seconds)
end

function emitters.turn(program, record)
  local given = record.given
  program:add("change", record.place)
  if baseOf(given.angle) == "aimed" and not given.pitch then
    program:addOperand(record, 1, "pitch", 0, "aimed")
  end
  for position, key in ipairs(CHANGE_FIELDS) do program:addOperand(record, position - 1, key, given[key]) end
end
emitters.changeSpeed, emitters.accelerate = emitters.turn, emitters.turn

-- What is called is left to the check that runs with it.
function Program:mayPause(first)
  while first < #self.steps do
    local step = self.steps[first + 1]
    if step.action == ACTIONS.wait or step.action == ACTIONS.call or step.action == ACTIONS.vanish then
      return true
    end
    first = step.action == ACTIONS.fire and step.next or first + 1
  end
  return false
end

function emitters.loop(program, record)
  local place, counter = record.place, record.given.counter or "i"
  if #program.counters == MAX_LOOPS then
    places.fail(place, "loops are nested more than %d deep", MAX_LOOPS)
  end
  if RESERVED[counter] or indexOf(program.argumentNames, counter) then
    places.fail(place, "loop: the counter's name '%s' is taken; give it another with `counter`", counter)
  end
  local step = program:add("loop", place)
  program:addOperand(record, 0, "times", record.given.times)
  step.body = #program.steps
  table.insert(program.counters, counter)
  program:emit(record.items, place)
  table.remove(program.counters)
  if not record.given.times and not program:mayPause(step.body) then
    places.fail(place, "this loop goes round for ever and never waits; give it a wait or `times`")
  end
  program:add("lap", place).body = step.body
  step.next = #program.steps
end

function emitters.together(program, record)
  local step = program:add("together", record.place)
  step.body = #program.steps
  checkList(record.items, record.place)
  for _, item in ipairs(record.items) do
    program:emitBody(program:add("branch", record.place), item, record.place)
  end
  step.next = #program.steps
end

function emitters.call(program, record)
  program:addCallee(program:add("call", record.place), record, record.given.pattern, 0)
end

function emitters.vanish(program, record) program:add("vanish", record.place) end

local function hash(parts) return native.hashText(table.concat(parts, " ")) & 0xffffffff end

local function compile(pattern)
  local slot, names = registry.find("pattern", pattern.name), argumentNames(pattern)
  local place = slot and slot.record.place or places.caller()
  local program = setmetatable({
    pattern = pattern, argumentNames = names, counters = {}, steps = {}, operands = {}, functions = {},
    nesting = 0,
  }, Program)
  program:emit(pattern.steps, place)
  program:add("finish", place)

  local shape, arguments = { table.concat(names, " ") }, {}
  for index, step in ipairs(program.steps) do shape[index + 1] = step.action .. ":" .. step.next end
  for index, name in ipairs(names) do arguments[index] = { name = name, default = pattern.args[name] } end
  return {
    steps = program.steps, operands = program.operands, functions = program.functions, arguments = arguments,
    shape = hash(shape), signature = hash(names), plane = PLANES[pattern.plane],
    direction = pattern.direction,
  }
end

local ARGUMENT = fields.from(fields.declare { min = -native.largestMagnitude, max = native.largestMagnitude })

---@param pattern table
---@return string? message
---@return string? field
function compiler.validate(pattern)
  for index, name in ipairs(tables.sortedKeys(pattern.args or {})) do
    local rule = fields.brokenRule(ARGUMENT, pattern.args[name])
    if type(name) ~= "string" then return "args takes names with defaults, as in { speed = 3 }", "args" end
    if rule then return ("the default of %s must be %s"):format(name, rule), "args" end
    if RESERVED[name] then return ("an argument cannot be called '%s'"):format(name), "args" end
    if index > MAX_ARGUMENTS then
      return ("a pattern has at most %d arguments"):format(MAX_ARGUMENTS), "args"
    end
  end
  if pattern.direction and pattern.direction:length() == 0 then
    return "direction must not be zero", "direction"
  end
  compile(pattern)
end

---@param name string
---@return table? program
---@return string? # Why there is no such pattern.
function compiler.compile(name)
  if not kinds.byName.pattern.isStock then
    return nil, "patterns cannot be played, because salvo.kind has replaced the kind 'pattern'"
  end
  local slot = registry.find("pattern", name)
  if not slot then
    return nil, ("there is no pattern '%s'%s"):format(name, native.suggest(name, registry.names "pattern"))
  end
  slot.usedVersion = slot.version
  return compile(tables.assign(resolver.resolved(slot).values, { name = name }))
end

return compiler
