---`vec3` for vectors that may vary. Each function follows the real one operation for operation. Where the
---real one raises an error these give NaN, which sends that projectile to the plain function.
local graph = require "salvo.kernel.graph"
local numbers = require "salvo.kernel.numbers"

local less, choose = graph.less, graph.select

local RADIANS_PER_DEGREE = math.pi / 180

---The metatable, which also holds the methods.
local Vector = {}
Vector.__index = Vector

---@return any
function Vector.new(x, y, z)
  return setmetatable({ x, y, z }, Vector)
end

local new = Vector.new

local function axes(x, y, z)
  return new(x * 1.0, y * 1.0, z * 1.0)
end

---Applies `operate` to each component. Either operand may be a number.
local function componentwise(operate)
  return function(a, b)
    if getmetatable(a) ~= Vector then a = new(a, a, a) end
    if getmetatable(b) ~= Vector then b = new(b, b, b) end
    return new(operate(a[1], b[1]), operate(a[2], b[2]), operate(a[3], b[3]))
  end
end

Vector.__add = componentwise(function(a, b) return a + b end)
Vector.__sub = componentwise(function(a, b) return a - b end)
Vector.__mul = componentwise(function(a, b) return a * b end)
Vector.__div = componentwise(function(a, b) return a / b end)

function Vector.__unm(v)
  return axes(0, 0, 0) - v
end

local function chooseVector(condition, yes, no)
  return componentwise(function(a, b) return choose(condition, a, b) end)(yes, no)
end

function Vector:unpack()
  return self[1], self[2], self[3]
end

function Vector:dot(other)
  return self[1] * other[1] + self[2] * other[2] + self[3] * other[3]
end

function Vector:cross(other)
  local x, y, z = self:unpack()
  return new(y * other[3] - z * other[2], z * other[1] - x * other[3], x * other[2] - y * other[1])
end

function Vector:lengthSquared()
  return self:dot(self)
end

function Vector:length()
  return numbers.sqrt(self:dot(self))
end

function Vector:distance(other)
  return (self - other):length()
end

function Vector:normalized()
  local length = self:length()
  return self / choose(less(0, length), length, 1.0)
end

local function direction(v)
  return v / v:length()
end

---Adding 0 keeps a zero vector's angle at 0, where a negative zero would give pi.
local function radiansBetween(a, b)
  return numbers.atan(a:cross(b):length(), a:dot(b) + 0)
end

function Vector:angleTo(other)
  return radiansBetween(self, other) / RADIANS_PER_DEGREE
end

function Vector:lerp(other, fraction)
  return self * (1 - fraction) + other * fraction
end

function Vector:reflected(normal)
  normal = direction(normal)
  return self + normal * (-2 * self:dot(normal))
end

---Turns by the unit quaternion whose parts are `axis` and `w`.
function Vector:turned(axis, w)
  local twice = axis:cross(self) * 2
  return self + twice * w + axis:cross(twice)
end

function Vector:rotated(axis, degrees)
  local half = degrees * RADIANS_PER_DEGREE / 2
  return self:turned(direction(axis) * numbers.sin(half), numbers.cos(half))
end

local function isNegligible(v)
  return less(v:dot(v), 1e-20)
end

---The unit vector at right angles to `heading`, on the way to `wanted`.
local function sideTowards(heading, wanted, up)
  local side = wanted + heading * -wanted:dot(heading)
  side = chooseVector(isNegligible(side), up:cross(heading), side)
  local isVertical = less(0.999 * heading:length(), numbers.abs(heading[2]))
  local anySide = heading:cross(chooseVector(isVertical, axes(0, 0, 1), axes(0, 1, 0)))
  return direction(chooseVector(isNegligible(side), anySide, side))
end

function Vector:rotatedTowards(other, degrees, up)
  local limit = choose(less(degrees, 0), graph.notANumber, degrees) * RADIANS_PER_DEGREE
  local length, wanted = self:length(), direction(other)
  local side = sideTowards(direction(self), wanted, up and direction(up) or axes(0, 1, 0))
  local partly = self * numbers.cos(limit) + side * (length * numbers.sin(limit))
  local turned = chooseVector(graph.lessOrEqual(radiansBetween(self, other), limit), wanted * length, partly)
  return chooseVector(less(0, length * other:length()), turned, self)
end

return Vector
