-- Plays the same ticks with the twins and without, from the same snapshot, and compares states and events.
local assert = require "luassert"
local native = require "internals".require "salvo.core.native"

local FIELDS = { "key", "amount", "impulse", "kind", "part", "weaponName", "direction", "position", "point" }

local function eventsOf(world)
  local lines = {}
  for index, event in ipairs(world:events()) do
    local words = { event.type, ("%a"):format(event.time) }
    for _, field in ipairs(FIELDS) do words[#words + 1] = tostring(event[field]) end
    lines[index] = table.concat(words, " ")
  end
  return lines
end

return function(world, ticks, advance)
  local start, states, events = world:snapshot(), {}, {}
  native.skipTwins(true)
  for tick = 1, ticks do
    advance(world, tick)
    states[tick], events[tick] = world:snapshot(), eventsOf(world)
  end
  native.skipTwins(false)
  world:restore(start)
  for tick = 1, ticks do
    advance(world, tick)
    assert.same(events[tick], eventsOf(world))
    local state = world:snapshot()
    assert.is_nil(states[tick]:diff(state))
    assert.equal(states[tick]:hash(), state:hash())
  end
  assert.same({}, world:errors())
end
