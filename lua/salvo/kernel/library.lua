---The built-in functions that a kernel may call, and what stands in for each during a trace.
local Vector = require "salvo.kernel.vectors"
local host = require "salvo.kernel.host"
local numbers = require "salvo.kernel.numbers"
local values = require "salvo.kernel.values"

local library = {}

---@type table<function, function>
local standIns = {}
---@type table<function, string>
local names = {}

local function convert(name, position, letter, value)
  if value == nil and letter == letter:upper() then return nil end
  local wanted = letter:lower() == "n" and "number" or "vector"
  local converted = wanted == "vector" and values.toVector(value)
    or wanted == "number" and values.kind(value) == "number" and value
  if converted then return converted end
  local got = values.kind(value)
  error(("bad argument #%d to '%s' (%s expected, got %s)"):format(position, name, wanted, got), 0)
end

---`signature` has a letter for each argument: n for a number, v for a vector, in capitals if optional.
local function checked(name, signature, symbolic)
  return function(...)
    local arguments = { ... }
    local letters = signature == "n..." and ("n"):rep(select("#", ...)) or signature
    for i = 1, #letters do
      arguments[i] = convert(name, i, letters:sub(i, i), arguments[i])
    end
    return symbolic(table.unpack(arguments, 1, #letters))
  end
end

---Lets a kernel call a function without side effects: the real one on constants, and otherwise `symbolic`.
local function allow(real, name, symbolic)
  if not real then return end
  standIns[real] = function(...)
    local varies = false
    for i = 1, select("#", ...) do
      varies = varies or values.varies((select(i, ...)))
    end
    if not varies then return real(...) end
    if not symbolic then values.refuse("call %s with a varying value", name) end
    return symbolic(...)
  end
end

local signatures = { atan = "nN", log = "nN", pow = "nn", fmod = "nn", max = "n...", min = "n..." }

for _, source in ipairs { math, host.math } do
  for name, symbolic in pairs(numbers) do
    allow(source[name], name, checked(name, signatures[name] or "n", symbolic))
  end
  for _, name in ipairs { "tointeger", "type", "ult" } do
    allow(source[name], "math." .. name)
  end
  names[source.random] = "math.random; draw numbers in onLaunch, and keep them in fields of self"
end

local sampleVector = host.vec3(0, 0, 0)
for name, signature in pairs {
  length = "v", lengthSquared = "v", normalized = "v", unpack = "v", dot = "vv", cross = "vv",
  distance = "vv", angleTo = "vv", reflected = "vv", lerp = "vvn", rotatedTowards = "vvnV",
} do
  allow(sampleVector[name], name, checked(name, signature, Vector[name]))
end

allow(sampleVector.rotated, "rotated", function(v, rotation, degrees)
  if values.kind(rotation) == "rotation" then return values.arithmetic("*", rotation, v) end
  return checked("rotated", "vvn", Vector.rotated)(v, rotation, degrees)
end)

allow(host.vec3, "vec3", function(x, y, z)
  return checked("vec3", "v", function(v) return v end)(y == nil and x or { x, y, z })
end)

allow(host.axisAngle, "axisAngle")
allow(host.lookRotation, "lookRotation")
local sampleRotation = host.axisAngle({ 0, 1, 0 }, 0)
for _, name in ipairs { "inverse", "forward", "up", "right", "unpack" } do
  allow(sampleRotation[name], name)
end

---Marks one of the tracer's own functions as something that a kernel can be handed, and can call.
---@param own function
---@return function
function library.expose(own)
  standIns[own] = own
  return own
end

local followingItem = library.expose(function(list, position)
  local item = values.index(list, position + 1)
  if item ~= nil then return position + 1, item end
end)

standIns[ipairs] = function(list) return followingItem, list, 0 end

standIns[type] = function(value)
  local kind = values.kind(value)
  return (kind == "vec3" or kind == "rotation" or kind == "object") and "userdata" or kind
end

for name, real in pairs { assert = assert, error = error, pairs = pairs, pcall = pcall, print = print } do
  names[real] = name
end

---@param real function
---@return function?
function library.standIn(real)
  return standIns[real]
end

---@param real function
function library.refuse(real)
  values.refuse("call %s", names[real] or "this function; it can use salvo.math, vec3 and Lua functions")
end

return library
