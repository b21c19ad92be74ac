-- A world with a log of its events, for specs of flights and components. Gravity is 10.
local assert = require "luassert"
local busted = require "busted"
local salvo = require "salvo"

local firingRange = { RATES = { 10, 60, 240 }, isFull = os.getenv "SALVO_FULL" == "1" }

local Range = {}
Range.__index = Range

local prefabCount = 0

-- Defines a projectile under a name of its own. The list part of `fields` is its components.
function firingRange.prefab(fields)
  local definition = { components = table.move(fields, 1, #fields, 1, {}) }
  for key, value in pairs(fields) do
    if type(key) == "string" then definition[key] = value end
  end
  prefabCount = prefabCount + 1
  return salvo.projectile("rangeShot" .. prefabCount)(definition)
end

function firingRange.new(rate, options)
  local range = setmetatable({ rate = rate, dt = 1 / rate, log = {} }, Range)
  local settings = { seed = 1, gravity = 10, onError = function(err) range.failure = err.message end }
  for key, value in pairs(options or {}) do
    settings[key] = value
  end
  range.world = salvo.newWorld(settings)
  return range
end

-- One test for each tick rate. `test` gets a fresh range.
function firingRange.it(name, test, options)
  for _, rate in ipairs(firingRange.RATES) do
    busted.it(("%s, at %d Hz"):format(name, rate), function() test(firingRange.new(rate, options)) end)
  end
end

-- For numbers or vectors. The tolerance is a millimetre unless it is given.
function firingRange.near(expected, actual, tolerance)
  local wanted = type(expected) == "number" and expected or salvo.vec3(expected)
  local gap = type(expected) == "number" and math.abs(wanted - actual) or wanted:distance(actual)
  if gap ~= gap or gap > (tolerance or 1e-3) then error(("expected %s, got %s"):format(wanted, actual), 2) end
end

-- The message with which a projectile is refused. Its fields are on line 3.
function firingRange.refusal(fields)
  local source = ('local salvo = require "salvo"\nsalvo.projectile "refused" {\n%s\n}'):format(fields)
  local ok, message = salvo.loadString(source, "refused.lua")
  assert.is_nil(ok)
  assert.matches("refused.lua:3:", message, 1, true)
  return message
end

-- From the origin along +x, unless the options say otherwise.
function Range:launch(prefab, options)
  options = options or {}
  options.position, options.direction = options.position or { 0, 0, 0 }, options.direction or { 1, 0, 0 }
  return assert(self.world:launch(prefab, options))
end

function Range:fire(fields, options) return self:launch(firingRange.prefab(fields), options) end

function Range:step(dt)
  self.world:step(dt or self.dt)
  assert.is_nil(self.failure)
  for _, event in ipairs(self.world:events()) do
    self.log[#self.log + 1] = event
  end
end

function Range:run(seconds)
  for _ = 1, math.floor(seconds * self.rate + 0.5) do
    self:step()
  end
end

function Range:events(eventType)
  local found = {}
  for _, event in ipairs(self.log) do
    if event.type == eventType then found[#found + 1] = event end
  end
  return found
end

function Range:only(eventType)
  local found = self:events(eventType)
  if #found ~= 1 then error(("expected one %s event, got %d"):format(eventType, #found), 2) end
  return found[1]
end

-- A target that adds up its damage in data.taken, and keeps the last report of it in data.last.
function Range:target(position, options)
  options = options or {}
  local data = { taken = 0 }
  options.position, options.data = position, data
  options.onDamage = function(_, info) data.taken, data.last = data.taken + info.amount, info end
  return self.world:addTarget(options)
end

function Range:ball(position, radius, options)
  options = options or {}
  options.shape = salvo.sphere(radius)
  return self:target(position, options)
end

function Range:floor(height)
  return self.world:addCollider { shape = salvo.plane { 0, 1, 0 }, position = { 0, height or 0, 0 } }
end

-- A slab across the x axis.
function Range:wall(from, to, options)
  options = options or {}
  options.shape, options.position = salvo.box { to - from, 100, 100 }, { (from + to) / 2, 0, 0 }
  return self.world:addCollider(options)
end

-- One mesh with a sheet across the x axis at each of the places.
function Range:sheets(places)
  local vertices, indices = {}, {}
  for _, x in ipairs(places) do
    for _, corner in ipairs { { x, -100, -100 }, { x, 200, -100 }, { x, -100, 200 } } do
      vertices[#vertices + 1], indices[#indices + 1] = corner, #vertices + 1
    end
  end
  return self.world:addCollider { shape = salvo.mesh(vertices, indices) }
end

return firingRange
