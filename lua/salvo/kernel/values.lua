---What Lua's operators do to the values of a trace. Without a varying operand they do what they always do.
local Vector = require "salvo.kernel.vectors"
local graph = require "salvo.kernel.graph"
local host = require "salvo.kernel.host"

local values = {}

local sampleVector = host.vec3(0, 0, 0)
local realVector = host.metatable(sampleVector)
local realRotation = host.metatable(host.axisAngle({ 0, 1, 0 }, 0))

---The metatable of the stand-ins for `self` and `p`, which have `read(key)` and `write(key, value)`.
values.StandIn = {}

---Raises an error about something that Lua could do, but a kernel cannot.
---@param format string
function values.refuse(format, ...)
  error { refusal = "a kernel cannot " .. format:format(...) }
end

local refuse = values.refuse

---@return string kind Lua's name for the type, or "vec3", "rotation" or "object".
function values.kind(value)
  local metatable = host.metatable(value)
  if graph.varies(value) then return "number" end
  if metatable == Vector or metatable == realVector then return "vec3" end
  if metatable == realRotation then return "rotation" end
  return (metatable == values.StandIn or type(value) == "userdata") and "object" or type(value)
end

local kind = values.kind

local function readTable(source, key)
  for _ = 1, 100 do
    local value, metatable = rawget(source, key), host.metatable(source)
    if value ~= nil or not metatable or not metatable.__index then return value end
    source = metatable.__index
    if type(source) ~= "table" then break end
  end
  refuse("read '%s': it is undeclared, or comes from an __index function", key)
end

---@return any vector Nil unless the value is a vector in one of its forms.
function values.toVector(value)
  local x, y, z
  if kind(value) == "vec3" then
    x, y, z = value:unpack()
  elseif kind(value) == "table" then
    x, y, z = readTable(value, 1), readTable(value, 2), readTable(value, 3)
    if x == nil then x, y, z = readTable(value, "x"), readTable(value, "y"), readTable(value, "z") end
    if z == nil then z = 0 end
    if readTable(value, 4) ~= nil then return nil end
  end
  if kind(x) ~= "number" or kind(y) ~= "number" or kind(z) ~= "number" then return nil end
  return Vector.new(x * 1.0, y * 1.0, z * 1.0)
end

---@return boolean
function values.varies(value)
  if graph.varies(value) or host.metatable(value) == Vector then return true end
  if kind(value) ~= "table" then return false end
  for _, key in ipairs { 1, 2, 3, 4, "x", "y", "z", "w" } do
    if graph.varies(rawget(value, key)) then return true end
  end
  return false
end

local componentOf = { 1, 2, 3, x = 1, y = 2, z = 3 }

function values.index(object, key)
  if graph.varies(key) then refuse "index with a varying number" end
  local metatable, objectKind = host.metatable(object), kind(object)
  if metatable == values.StandIn then return object.read(key) end
  if metatable == Vector then return componentOf[key] and object[componentOf[key]] or sampleVector[key] end
  if objectKind == "table" then return readTable(object, key) end
  if objectKind == "vec3" or objectKind == "rotation" or objectKind == "string" then return object[key] end
  if objectKind == "object" then refuse("read '%s' of another object, which could change", key) end
  error(("attempt to index a %s value"):format(objectKind), 0)
end

---@param ownTables table<table, true> Those that the kernel made itself.
function values.assign(object, key, value, ownTables)
  if graph.varies(key) then refuse "index with a varying number" end
  if host.metatable(object) == values.StandIn then return object.write(key, value) end
  if kind(object) == "vec3" then error("a vec3 cannot be changed; make a new one", 0) end
  if not ownTables[object] then refuse("assign '%s' outside itself; keep state in a field of self", key) end
  object[key] = value
end

local operators = {
  ["+"] = function(a, b) return a + b end,
  ["-"] = function(a, b) return a - b end,
  ["*"] = function(a, b) return a * b end,
  ["/"] = function(a, b) return a / b end,
  ["%"] = function(a, b) return a % b end,
  ["^"] = function(a, b) return a ^ b end,
  ["//"] = function(a, b) return a // b end,
}

local constantOperators = {
  ["&"] = function(a, b) return a & b end,
  ["|"] = function(a, b) return a | b end,
  ["~"] = function(a, b) return a ~ b end,
  ["<<"] = function(a, b) return a << b end,
  [">>"] = function(a, b) return a >> b end,
  [".."] = function(a, b) return a .. b end,
}

local function vectorArithmetic(symbol, a, b)
  local left, right = values.toVector(a), values.toVector(b)
  if symbol == "*" and kind(a) == "rotation" and right then
    return right:turned(Vector.new(a.x, a.y, a.z), a.w)
  end
  if kind(a) ~= "vec3" and kind(b) ~= "vec3" then return nil end
  if symbol == "*" and kind(a) == "number" then left, right = right, a end
  if (symbol == "*" or symbol == "/") and kind(b) == "number" then right = b end
  return left and right and ("+-*/"):find(symbol, 1, true) and operators[symbol](left, right)
end

local function isInert(value)
  return not values.varies(value) and kind(value) ~= "object"
    and not (type(value) == "table" and host.metatable(value))
end

---@param symbol string
function values.arithmetic(symbol, a, b)
  local operate = operators[symbol] or constantOperators[symbol]
  if a ~= nil and b ~= nil and isInert(a) and isInert(b) then return operate(a, b) end
  if constantOperators[symbol] then refuse("use '%s' on a varying value", symbol) end
  if kind(a) == "number" and kind(b) == "number" then return operate(a, b) end
  return vectorArithmetic(symbol, a, b)
    or error(("cannot compute %s %s %s"):format(kind(a), symbol, kind(b)), 0)
end

function values.negate(value)
  if kind(value) == "number" or kind(value) == "vec3" then return -value end
  error(("attempt to negate a %s value"):format(kind(value)), 0)
end

function values.length(value)
  if type(value) == "string" or type(value) == "table" and not host.metatable(value) then return #value end
  refuse("take the length of this %s", kind(value))
end

---@return boolean
function values.equal(a, b)
  if kind(a) ~= kind(b) then return false end
  if type(a) ~= "table" and type(b) ~= "table" then return a == b end
  if kind(a) == "number" or kind(a) == "vec3" then
    refuse("use '==' or '~=' on a varying %s; compare with '<' or '<='", kind(a))
  end
  return rawequal(a, b)
end

---@param compare function graph.less or graph.lessOrEqual
---@return any condition
function values.order(compare, a, b)
  if kind(a) == kind(b) and (kind(a) == "number" or kind(a) == "string") then return compare(a, b) end
  error(("attempt to compare %s with %s"):format(kind(a), kind(b)), 0)
end

return values
