---`math` for numbers that may vary. Each function follows the real one operation for operation.
local graph = require "salvo.kernel.graph"
local host = require "salvo.kernel.host"

local less, node, choose = graph.less, graph.node, graph.select

local numbers = {}

for _, name in ipairs { "abs", "sqrt", "sin", "cos", "tan", "exp" } do
  numbers[name] = function(x)
    return graph.varies(x) and node(name, x) or host.math[name](x)
  end
end

function numbers.atan(y, x)
  x = x or 1
  return (graph.varies(y) or graph.varies(x)) and node("atan2", y, x) or host.math.atan(y, x)
end

local function otherLeg(leg)
  return numbers.sqrt((1 - leg) * (1 + leg))
end

function numbers.asin(x)
  return numbers.atan(x, otherLeg(x))
end

function numbers.acos(x)
  return numbers.atan(otherLeg(x), x)
end

function numbers.pow(base, power)
  return node("pow", base, power)
end

function numbers.log(x, base)
  if not base then return graph.varies(x) and node("log", x) or host.math.log(x) end
  local quotient = numbers.log(x) / numbers.log(base)
  local whole = node("floor", quotient + 0.5)
  local exact = choose(graph.lessOrEqual(numbers.abs(numbers.pow(base, whole) - x), 0), whole, quotient)
  return choose(less(numbers.abs(quotient - whole), 1e-6), exact, quotient)
end

-- The real ones give integers, which have no negative zero.

function numbers.floor(x)
  return node("floor", x) + 0
end

function numbers.ceil(x)
  return 0 - node("floor", -x)
end

function numbers.modf(x)
  local whole = choose(less(x, 0), numbers.ceil(x), numbers.floor(x))
  return whole, x - whole + 0
end

function numbers.fmod(x, y)
  return node("fmod", x, y)
end

function numbers.deg(x)
  return x * (180 / math.pi)
end

function numbers.rad(x)
  return x * (math.pi / 180)
end

function numbers.max(greatest, ...)
  for _, x in ipairs { ... } do
    greatest = choose(less(greatest, x), x, greatest)
  end
  return greatest
end

function numbers.min(least, ...)
  for _, x in ipairs { ... } do
    least = choose(less(x, least), x, least)
  end
  return least
end

return numbers
