---A flight between its samples. Each piece is the parabola through two of them that arrives with the second
---one's velocity, which is exact under gravity or thrust, and for a velocity that is held for a tick.
local curve = {}

local SEARCH_STEPS = 50

---@param from tools.Sample
---@param to tools.Sample
---@param time number
---@return tools.Sample
function curve.between(from, to, time)
  local span, early = to.time - from.time, to.time - time
  local halfAcceleration = (from.position - to.position + to.velocity * span) / (span * span)
  return {
    time = time,
    position = to.position - to.velocity * early + halfAcceleration * (early * early),
    velocity = to.velocity - halfAcceleration * (2 * early),
  }
end

---The first sample of a piece at which `isPast` holds, given that it does at the end.
---@param from tools.Sample
---@param to tools.Sample
---@param isPast fun(sample: tools.Sample): boolean
---@return tools.Sample
function curve.first(from, to, isPast)
  local low, high = from.time, to.time
  for _ = 1, SEARCH_STEPS do
    local middle = (low + high) / 2
    if isPast(curve.between(from, to, middle)) then high = middle else low = middle end
  end
  return curve.between(from, to, high)
end

---Where `measure` is least. `isRising` says whether it is growing at a sample.
---@param samples tools.Sample[]
---@param measure fun(sample: tools.Sample): number
---@param isRising fun(sample: tools.Sample): boolean
---@return tools.Sample
function curve.least(samples, measure, isRising)
  local best = samples[1]
  for index = 2, #samples do
    local from, to = samples[index - 1], samples[index]
    local turns = isRising(to) and not isRising(curve.between(from, to, from.time))
    local candidate = turns and curve.first(from, to, isRising) or to
    if measure(candidate) < measure(best) then best = candidate end
  end
  return best
end

---The least of 1, 2 or 5 times a power of ten that is at least `rough`.
---@param rough number
---@return number step
---@return integer decimals Those that its multiples need.
function curve.roundStep(rough)
  local exponent = math.floor(math.log(rough, 10)) - 1
  while true do
    for _, digit in ipairs { 1, 2, 5 } do
      local step = tonumber(digit .. "e" .. exponent) --[[@as number]]
      if step >= rough * (1 - 1e-9) then return step, math.max(0, -exponent) end
    end
    exponent = exponent + 1
  end
end

return curve
