---The stand-ins for `self`, `p` and `dt` on one way through a kernel.
local Vector = require "salvo.kernel.vectors"
local graph = require "salvo.kernel.graph"
local library = require "salvo.kernel.library"
local program = require "salvo.kernel.program"
local values = require "salvo.kernel.values"

local inputs, refuse = program.inputs, values.refuse

local arguments = {}

---@class salvo.kernel.Field
---@field name string
---@field width integer 1 for a number, 3 for a vector.
---@field optional boolean
---@field first integer Counts the doubles of the fields before it.

---@class salvo.kernel.Way
---@field fields salvo.kernel.Field[] Those met on any way so far, also by name.
---@field describe fun(name: any): string?, any
---@field isPresent fun(input: any): boolean
---@field written table<string, any>

local function input(register, width)
  if width == 1 then return graph.input(register) end
  return Vector.new(graph.input(register), graph.input(register + 1), graph.input(register + 2))
end

local function standIn(read, write)
  return setmetatable({ read = read, write = write }, values.StandIn)
end

---@return salvo.kernel.Field
local function useField(way, name, verb)
  local fields = way.fields
  if type(name) == "string" and fields[name] then return fields[name] end
  local kind, detail = way.describe(name)
  if not kind then refuse("%s 'self.%s', which is not declared%s", verb, name, detail) end
  if kind ~= "number" and kind ~= "vector" then
    refuse("%s 'self.%s', a %s; it can use number and vector fields", verb, name, kind)
  end
  local last = fields[#fields]
  local first = last and last.first + last.width or 0
  fields[name] = { name = name, width = kind == "number" and 1 or 3, optional = detail, first = first }
  fields[#fields + 1] = fields[name]
  return fields[name]
end

---@param way salvo.kernel.Way
function arguments.self(way)
  local function read(name)
    local kind, method = way.describe(name)
    if kind == "method" then return method end
    local field = useField(way, name, "read")
    local register = inputs.firstField + field.first
    if way.written[name] then return way.written[name] end
    if field.optional and not way.isPresent(graph.input(register)) then return nil end
    return input(register, field.width)
  end

  local function write(name, value)
    local isNumber = useField(way, name, "assign").width == 1
    way.written[name] = isNumber and values.kind(value) == "number" and value
      or not isNumber and values.toVector(value)
      or error(("a kernel must assign 'self.%s' a %s, not a %s")
        :format(name, isNumber and "number" or "vector", values.kind(value)), 0)
  end

  return standIn(read, write)
end

local getters = {
  getPosition = library.expose(function() return input(inputs.position, 3):unpack() end),
  getVelocity = library.expose(function() return input(inputs.velocity, 3):unpack() end),
}

---@param way salvo.kernel.Way
function arguments.projectile(way)
  local function read(name)
    if name == "age" then return input(inputs.age, 1) end
    if name == "position" or name == "velocity" or name == "forward" then return input(inputs[name], 3) end
    if name == "aimPoint" then
      return way.isPresent(graph.input(inputs.aimPoint)) and input(inputs.aimPoint, 3) or nil
    end
    return getters[name]
      or refuse("use 'p.%s'; it can read position, velocity, forward, age and aimPoint", name)
  end

  return standIn(read, function(name)
    refuse("assign 'p.%s'; it returns the new velocity, and can assign fields of self", name)
  end)
end

function arguments.dt()
  return input(inputs.dt, 1)
end

---@param results table What the function returned, as from table.pack.
---@return any velocity
function arguments.resultingVelocity(results)
  if results[1] == nil then return input(inputs.velocity, 3) end
  local isNumbers = values.kind(results[1]) == "number"
  return values.toVector(isNumbers and { results[1], results[2], results[3] } or results[1])
    or error("a kernel must return a vector, three numbers or nil, not a " .. values.kind(results[1]), 0)
end

return arguments
