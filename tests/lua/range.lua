-- A world with gravity 10 that keeps its events, for specs that must hold at any tick rate.
local salvo = require "salvo"
local assert = require "luassert"

local range = { rates = { 10, 60, 240 } }

local Range = {}
Range.__index = Range

function range.new(rate, options)
  local settings = { gravity = 10, seed = 1 }
  for key, value in pairs(options or {}) do settings[key] = value end
  local self = setmetatable({ rate = rate, log = {}, errors = {} }, Range)
  settings.onError = function(err) table.insert(self.errors, err.message) end
  self.world = salvo.newWorld(settings)
  return self
end

local defined = 0

-- A prefab with a name of its own, which lives for ever unless it says otherwise.
function range.prefab(fields)
  defined = defined + 1
  if fields.maxLifeTime == nil then fields.maxLifeTime = false end
  return salvo.projectile("rangePrefab" .. defined)(fields)
end

function range.falling(fields)
  fields.components = fields.components or {}
  table.insert(fields.components, 1, salvo.GravityMovement {})
  return range.prefab(fields)
end

function Range:fire(prefab, position, velocity, options)
  options = options or {}
  options.position, options.speed, options.inheritVelocity = position, 0, velocity
  options.direction = options.direction or { 1, 0, 0 }
  return self.world:launch(prefab, options)
end

function Range:floor(options)
  options = options or {}
  options.shape = salvo.plane { 0, 1, 0 }
  return self.world:addCollider(options)
end

-- A slab across the x axis.
function Range:wall(from, to)
  return self.world:addCollider { shape = salvo.box { to - from, 100, 100 },
    position = { (from + to) / 2, 0, 0 } }
end

function Range:step(dt)
  self.world:step(dt)
  for _, event in ipairs(self.world:events()) do table.insert(self.log, event) end
end

-- Fails on a script error, unless the spec expects some.
function Range:run(seconds)
  for _ = 1, math.floor(seconds * self.rate + 0.5) do self:step(1 / self.rate) end
  if not self.expectsErrors then assert.same({}, self.errors) end
end

function Range:events(kind)
  local found = {}
  for _, event in ipairs(self.log) do
    if event.type == kind then table.insert(found, event) end
  end
  return found
end

function Range:assertTimes(kind, expected)
  local events = self:events(kind)
  assert.equal(#expected, #events, "the number of " .. kind .. " events")
  for i, time in ipairs(expected) do assert.near(time, events[i].time, 1e-4) end
end

function range.assertNear(expected, actual, tolerance)
  local distance = actual:distance(expected)
  assert(distance <= (tolerance or 1e-3), ("%s is %g from %s"):format(actual, distance, salvo.vec3(expected)))
end

-- Gives a busted `it` that runs its test on a fresh range at each rate.
function range.atEveryRate(it)
  return function(name, test)
    for _, rate in ipairs(range.rates) do
      it(("%s at %d Hz"):format(name, rate), function() test(range.new(rate)) end)
    end
  end
end

return range
