---How far above the target a player must aim, for a shot that falls.
local Duel = require "tools.balance.duel"

local LONGEST_WAIT, LONGEST_FLIGHT = 30, 15
-- A muzzle moves as the eye turns, so each answer is a little better than the last.
local CORRECTIONS = 3

local function missDistance(duel, prefab, options)
  options.maxTime = LONGEST_FLIGHT
  local prediction, center, least = duel.world:predict(prefab, options), duel.target.center, math.huge
  if prediction.hit and prediction.hit.target == duel.target then return 0 end
  for index = 2, #prediction.points do
    local from = prediction.points[index - 1]
    local along = prediction.points[index] - from
    local part = math.max(0, math.min(1, (center - from):dot(along) / math.max(along:dot(along), 1e-12)))
    least = math.min(least, center:distance(from + along * part))
  end
  return least
end

local function pitchOf(direction) return math.asin(math.max(-1, math.min(1, direction:normalized().y))) end

---Sets the pairing's `elevation`.
---@param pairing tools.Pairing
return function(pairing)
  pairing.elevation = 0
  local duel = Duel.new(pairing, 0, {})
  if not duel.weapon:previewLaunch(pairing.mode) then return end
  -- A script may choose the speed, as a bow's does, so a real shot is asked.
  local sighter = Duel.new(pairing, 0, {})
  sighter:fire(LONGEST_WAIT, function() return sighter.tally.firstSpeed end)
  if not sighter.tally.firstSpeed then return end
  local best, least = 0, math.huge
  for _ = 0, CORRECTIONS do
    duel:aim()
    local prefab, options = duel.weapon:previewLaunch(pairing.mode)
    options.speed = sighter.tally.firstSpeed
    local miss, pitch = missDistance(duel, prefab, options), pitchOf(options.direction)
    if miss < least then best, least = pairing.elevation, miss end
    options.direction, options.target = nil, duel.target
    local solution = miss > 0 and duel.world:solveAim(prefab, options)
    if not solution then break end
    pairing.elevation = pairing.elevation + pitchOf(solution.direction) - pitch
  end
  pairing.elevation = best
end
