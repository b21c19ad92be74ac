---Runs a steering function once for each way through its `if`s, and merges the ways into one program.
local Machine = require "salvo.kernel.machine"
local arguments = require "salvo.kernel.arguments"
local graph = require "salvo.kernel.graph"
local program = require "salvo.kernel.program"
local values = require "salvo.kernel.values"

local MAX_WAYS = 64
local NOT_A_NUMBER = graph.notANumber

---Follows the choices that `tracer.choices` holds, and says yes to any new condition.
local function decide(tracer, condition)
  if type(condition) == "boolean" then return condition end
  local way, machine = tracer.way, tracer.machine
  if way.outcomes[condition] == nil then
    local depth = #way.conditions + 1
    if tracer.choices[depth] == nil then tracer.choices[depth] = true end
    way.conditions[depth], way.outcomes[condition] = condition, tracer.choices[depth]
    tracer.lastFork = { file = machine.file, line = machine.line }
    if depth > MAX_WAYS then
      values.refuse("loop a varying number of times, or have more than %d ways through its ifs", MAX_WAYS)
    end
  end
  return way.outcomes[condition]
end

local function newWay(tracer)
  local way = { fields = tracer.fields, describe = tracer.describe }
  way.written, way.conditions, way.outcomes = {}, {}, {}
  function way.isPresent(input)
    local isPresent = decide(tracer, graph.lessOrEqual(input, input))
    way.metNil = way.metNil or not isPresent
    return isPresent
  end
  return way
end

---The velocity, whether there is one, and then the doubles of the fields that were assigned. Assigning NaN
---spoils the velocity, as it fails in the plain function.
local function outputsOf(way, results)
  local outputs = { arguments.resultingVelocity(results):unpack() }
  outputs[4] = results[1] == nil and 0 or 1
  for _, field in ipairs(way.fields) do
    local value = way.written[field.name]
    for i = 1, value and field.width or 0 do
      local number = field.width == 1 and value or value[i]
      outputs[program.resultCount + field.first + i] = number
      outputs[1] = graph.select(graph.lessOrEqual(number, number), outputs[1], NOT_A_NUMBER)
    end
  end
  return outputs
end

local function runWay(tracer)
  local way, machine = tracer.way, tracer.machine
  local results = machine:run(tracer.steer, arguments.self(way), arguments.projectile(way), arguments.dt())
  local outputs = outputsOf(way, results)
  tracer.wayCount = tracer.wayCount + 1
  if tracer.wayCount > MAX_WAYS then
    machine.file, machine.line = tracer.lastFork.file, tracer.lastFork.line
    values.refuse("have more than %d ways through its ifs, or loop a varying number of times", MAX_WAYS)
  end
  return outputs
end

---An ordinary error after a nil, such as an aim point that is used unchecked, may never happen in the game.
---That way gives NaN, and the plain function reports the error if it does happen.
local function takeWay(tracer)
  tracer.way = newWay(tracer)
  local ok, outcome = pcall(runWay, tracer)
  if ok then return outcome end
  if type(outcome) == "table" or not tracer.way.metNil then error(outcome, 0) end
  return { NOT_A_NUMBER, fails = true }
end

local function merge(condition, yes, no)
  local merged = { fails = yes.fails and no.fails }
  for _, outputs in ipairs { yes, no } do
    for position in pairs(outputs) do
      if position == 1 or position ~= "fails" and not (yes.fails or no.fails) then
        merged[position] = graph.merge(condition, yes[position] or NOT_A_NUMBER, no[position] or NOT_A_NUMBER)
      elseif position ~= "fails" then
        merged[position] = outputs[position]
      end
    end
  end
  return merged
end

---The merged outputs of every way that starts with the choices made so far.
local function explore(tracer)
  local known = #tracer.choices
  local outputs = takeWay(tracer)
  local conditions = tracer.way.conditions
  for depth = #conditions, known + 1, -1 do
    tracer.choices = table.move(tracer.choices, 1, depth - 1, 1, {})
    tracer.choices[depth] = false
    outputs = merge(conditions[depth], outputs, explore(tracer))
  end
  return outputs
end

---`describe` says what a name on `self` is: "number" or "vector" and whether it can be nil, "method" and the
---function, another type's name, or nil and advice.
---@param steer function
---@param describe fun(name: any): string?, any
---@return salvo.kernel.Program? program
---@return string? message It starts with the file and line.
---@return boolean? isRefusal The function is good Lua, but cannot be a kernel.
return function(steer, describe)
  local tracer = { steer = steer, describe = describe, fields = {}, choices = {}, wayCount = 0 }
  local machine = Machine.new(function(condition) return decide(tracer, condition) end)
  tracer.machine = machine
  graph.reset()
  local ok, outcome = pcall(function() return program.build(explore(tracer), tracer.fields) end)
  graph.reset()
  if ok then return outcome end
  -- An error from a real function or operator comes with a line of the tracer's.
  local message = type(outcome) == "table" and outcome.refusal or tostring(outcome):gsub("^.-%.lua:%d+: ", "")
  return nil, ("%s:%d: %s"):format(machine.file, machine.line, message), type(outcome) == "table"
end
