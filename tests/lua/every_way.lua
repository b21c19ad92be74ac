-- Runs one scenario in every way that must give the same result: at three tick rates, under the sync test,
-- and with the world replaced by its own save after every step.
local assert = require "luassert"
local ranges = require "range"
local salvo = require "salvo"

local everyWay = {}

-- What a scenario needs again goes in world.data, since a load makes new handles.
local function saving(range)
  local step = range.step
  function range:step(dt)
    step(self, dt)
    local hash = self.world:snapshot():hash()
    self.world = salvo.loadWorld(self.world:save(), {
      onError = function(err) table.insert(self.errors, err.message) end,
    })
    assert.equal(hash, self.world:snapshot():hash())
  end
  return range
end

local function synced(range)
  range.world:syncTest(8)
  return range
end

everyWay.ways = {
  { "at 10 Hz", function(options) return ranges.new(10, options) end },
  { "at 60 Hz", function(options) return ranges.new(60, options) end },
  { "at 240 Hz", function(options) return ranges.new(240, options) end },
  { "under the sync test", function(options) return synced(ranges.new(10, options)) end },
  { "through saves", function(options) return saving(ranges.new(10, options)) end },
}

-- Gives a busted `it` whose test gets a range, and a table that reads and writes the present world's data.
function everyWay.inEveryWay(it, options)
  return function(name, test)
    for _, way in ipairs(everyWay.ways) do
      it(name .. " " .. way[1], function()
        local range = way[2](options)
        test(range, setmetatable({}, {
          __index = function(_, key) return range.world.data[key] end,
          __newindex = function(_, key, value) range.world.data[key] = value end,
        }))
      end)
    end
  end
end

-- A ball with 1,000 health, unless the options say otherwise.
function everyWay.ball(range, position, radius, options)
  options = options or {}
  options.shape, options.position, options.health = salvo.sphere(radius), position, options.health or 1000
  return range.world:addTarget(options)
end

return everyWay
