-- Runs one scenario at three tick rates, under the sync test, and through saves.
local range = require "range"
local salvo = require "salvo"

local trials = {}

local function reopen(r)
  local function onError(err) table.insert(r.errors, err.message) end
  r.world = salvo.loadWorld(r.world:save(), { onError = onError })
end

-- `test` gets a range. A load replaces `r.world`, so after `r:run` it finds its handles in `r.world.data`.
function trials.using(it, options)
  return function(name, test)
    for _, rate in ipairs(range.rates) do
      it(("%s at %d Hz"):format(name, rate), function() test(range.new(rate, options)) end)
    end
    it(name .. " under the sync test", function()
      local r = range.new(10, options)
      r.world:syncTest(8)
      test(r)
      r.world:syncTest(0)
    end)
    it(name .. " through saves", function()
      local r = range.new(10, options)
      local step = r.step
      function r.step(_, dt)
        reopen(r)
        step(r, dt)
      end
      test(r)
    end)
  end
end

-- A ball of radius 0.5 with 1,000 health, kept as `r.world.data[name]`.
function trials.dummy(r, name, position, options)
  options = options or {}
  options.shape, options.position = options.shape or salvo.sphere(0.5), position
  options.health = options.health or 1000
  r.world.data[name] = r.world:addTarget(options)
  return r.world.data[name]
end

function trials.lost(r, name) return 1000 - r.world.data[name].health end

return trials
