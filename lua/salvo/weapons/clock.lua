---Time constants, and timers that can be rescheduled.
local clock = {}

---Events this close, in seconds, are simultaneous.
clock.INSTANT = 1e-6
clock.NEVER = math.huge
clock.LONG_AGO = -math.huge

---One of the weapon's timers, which can be moved.
---@class salvo.Alarm
---@field time number When it first goes off.
---@field period? number
---@field method string The weapon's method that it calls.
---@field options? table
---@field timer? table

---@param method string
---@param options? table As `after` takes.
---@return salvo.Alarm
function clock.newAlarm(method, options)
  return { time = clock.NEVER, method = method, options = options }
end

---With a period it may be set to repeat, which is cheaper than setting it again each time.
---@param weapon salvo.WeaponState
---@param alarm salvo.Alarm
---@param time number
---@param now number
---@param period? number
function clock.setAlarm(weapon, alarm, time, now, period)
  if time < now then time = now end
  if time == alarm.time and (not alarm.period or alarm.period == period) then return end
  clock.clearAlarm(alarm)
  if time == clock.NEVER then return end
  if period and math.abs(now + period - time) <= clock.INSTANT then
    alarm.timer, alarm.period = weapon.handle:every(period, weapon, alarm.method, alarm.options), period
  else
    alarm.timer = weapon.handle:after(time - now, weapon, alarm.method, alarm.options)
  end
  alarm.time = time
  if clock.mayBeLost(weapon, time) or not alarm.timer.alive then weapon.alarmsAtRisk = true end
end

---A timer that is due in the step that set it is cancelled if its chain of events passes maxEventChain.
---@param weapon salvo.WeaponState
---@param time number
---@return boolean
function clock.mayBeLost(weapon, time)
  return time <= weapon.world.stepEnd + clock.INSTANT
end

---@param alarm salvo.Alarm
---@return boolean # Whether the engine had cancelled its timer.
function clock.clearIfLost(alarm)
  if not alarm.timer or alarm.timer.alive then return false end
  clock.clearAlarm(alarm)
  return true
end

---@param alarm salvo.Alarm
function clock.clearAlarm(alarm)
  if alarm.timer then alarm.timer:cancel() end
  alarm.time, alarm.timer, alarm.period = clock.NEVER, nil, nil
end

return clock
