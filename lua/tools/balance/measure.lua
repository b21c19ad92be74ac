---The figures of one weapon, against one target at one range.
local Duel = require "tools.balance.duel"
local findElevation = require "tools.balance.elevation"
local host = require "tools.host"

local SUSTAINED_SECONDS, BURST_SECONDS = host.option "--seconds", 2
local LONGEST_CLIP, LONGEST_PAUSE, LONGEST_KILL = 300, 30, 60
-- Firing is over when nothing flies and nothing has hurt the target for a while, as a burn would.
local QUIET_SECONDS, LONGEST_AFTERMATH = 2.5, 20
local INSTANT, SAME_PAUSE = 1e-6, 0.01

---A figure that has no meaning for the weapon is nil.
---@class tools.Figures
---@field burst? number
---@field sustained? number
---@field shotsToKill? number
---@field timeToKill? number
---@field hitRate? number In percent.

-- A weapon's longest pause, for a reload, between bursts or to cool, ends its cycle. Pauses at the start are
-- passed over, because a weapon that spins up makes them only once.
local function cycleStarts(times)
  local longest, first, last = 0, nil, nil
  for index = 2, #times do
    local pause = times[index] >= times[#times] / 2 and times[index] - times[index - 1] or 0
    if pause > INSTANT and pause > longest * (1 - SAME_PAUSE) then
      first = pause > longest * (1 + SAME_PAUSE) and index or first
      longest, last = math.max(longest, pause), index
    end
  end
  return first, last
end

-- Damage over a fixed time would jump by a whole shot or clip, so the time is a whole number of cycles.
local function findCycles(pairing, seed, options, seconds)
  local duel = Duel.new(pairing, seed, options)
  local times, shotsAtReload = duel.tally.shotTimes, nil
  local mustReload = not options.neverReloads and duel.weapon:getAmmo(pairing.mode) < math.huge
    and duel.weapon:getField("ammoPerShot", pairing.mode) > 0
    and not duel.weapon:getField("infiniteClip", pairing.mode)
  duel:fire(seconds + LONGEST_CLIP, function()
    if duel.hasReloaded and not shotsAtReload then shotsAtReload = #times end
    local last = times[#times] or 0
    local isWhole = #times > 1 and last >= seconds and (not mustReload or #times > (shotsAtReload or #times))
    return isWhole or duel:time() > math.max(seconds, last + LONGEST_PAUSE)
  end)
  local first, last = cycleStarts(times)
  if not last then return { stop = seconds } end
  -- A burst is the opening, and sustained fire is what the weapon settles to.
  if first == last or options.neverReloads then first = 1 end
  return { stop = times[last] - INSTANT, shotRate = (last - first) / (times[last] - times[first]) }
end

local function damageRate(pairing, seeds, options, seconds)
  local cycles, rate, rounds, hits = findCycles(pairing, seeds[1], options, seconds), 0, 0, 0
  for _, seed in ipairs(seeds) do
    local duel = Duel.new(pairing, seed, options)
    local tally = duel.tally
    duel:fire(cycles.stop)
    duel:wait(cycles.stop + LONGEST_AFTERMATH, function()
      return duel.world.projectileCount == 0
        and duel:time() > math.max(cycles.stop, tally.lastBlowTime) + QUIET_SECONDS
    end)
    if not duel.target.alive then pairing.note "A script ended the target, so later damage is lost." end
    if not duel.weapon.alive then pairing.note "It removed itself, and was not followed further." end
    local perSecond = cycles.shotRate and cycles.shotRate / math.max(#tally.shotTimes, 1) or 1 / cycles.stop
    rate = rate + tally.damage * perSecond / #seeds
    rounds, hits = rounds + tally.rounds, hits + tally.hits
  end
  return rate, rounds > 0 and 100 * hits / rounds or nil
end

-- A trial without a kill counts as endless, which a mean could not take.
local function median(values)
  table.sort(values)
  local middle = (values[(#values + 1) // 2] + values[#values // 2 + 1]) / 2
  return middle < math.huge and middle or nil
end

local function kill(pairing, seeds)
  local times, shots = {}, {}
  for index, seed in ipairs(seeds) do
    local duel = Duel.new(pairing, seed, { canDie = true })
    duel:fire(LONGEST_KILL, function() return duel.tally.killTime end)
    times[index] = duel.tally.killTime or math.huge
    shots[index] = duel.tally.fireType ~= "beam" and duel.tally.shotsToKill or math.huge
  end
  return median(shots), median(times)
end

---@param pairing tools.Pairing
---@param seeds integer[] One for each trial.
---@return tools.Figures
return function(pairing, seeds)
  findElevation(pairing)
  local weapon, figures = Duel.new(pairing, 0, {}).weapon, {}
  if weapon:getField("fireType", pairing.mode) == "melee" and not weapon:getField("swing", pairing.mode) then
    pairing.note "The game moves its blade, so it cannot be measured."
    return figures
  end
  figures.burst = damageRate(pairing, seeds, { neverReloads = true }, BURST_SECONDS)
  figures.sustained, figures.hitRate = damageRate(pairing, seeds, {}, SUSTAINED_SECONDS)
  -- What misses altogether would only wait out each trial.
  if (pairing.target or Duel.DUMMY).health and (figures.sustained > 0 or figures.hitRate ~= 0) then
    figures.shotsToKill, figures.timeToKill = kill(pairing, seeds)
  end
  return figures
end
