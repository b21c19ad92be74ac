-- Seeded chance for the random worlds. Each part of a world has dice of its own, so what one draws does not
-- change another.
local salvo = require "salvo"

local chances = {}

function chances.newDice(seed, part) return { state = seed * 1000003 + part } end

-- SplitMix64.
local function between(dice, low, high)
  dice.state = dice.state + 0x9e3779b97f4a7c15
  local bits = (dice.state ~ dice.state >> 30) * 0xbf58476d1ce4e5b9
  bits = (bits ~ bits >> 27) * 0x94d049bb133111eb
  return low + (high - low) * ((bits ~ bits >> 31) >> 11) / 2 ^ 53
end

chances.between = between

function chances.chance(dice, probability) return between(dice, 0, 1) < probability end
function chances.pick(dice, ...) return (select(math.floor(between(dice, 1, select("#", ...) + 1)), ...)) end
function chances.pickFrom(dice, list) return chances.pick(dice, table.unpack(list)) end

function chances.within(dice, size)
  return salvo.vec3(between(dice, -size, size), between(dice, -size, size), between(dice, -size, size))
end

return chances
