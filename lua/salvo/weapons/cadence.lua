---The cooldown. A row is an unbroken run of shots at one rate. Its times are counted from its first shot
---instead of being added up, so that rounding errors do not grow.
local clock = require "salvo.weapons.clock"

local cadence = {}

---@class salvo.Cadence
---@field start number The time of the row's first shot.
---@field count integer Shots since that one.
---@field rate number
---@field mode? salvo.FireMode The last shot's, whose present fireRate sets the cooldown.
---@field pause number The burstDelay that follows the last shot, unless its burst goes on.

---@return salvo.Cadence
function cadence.new()
  return { start = clock.LONG_AGO, count = 0, rate = 1, pause = 0 }
end

---@param row salvo.Cadence
---@return number
function cadence.lastShotAt(row)
  return row.start + row.count / row.rate
end

---@param row salvo.Cadence
---@param continuesBurst? boolean
---@return number
function cadence.readyAt(row, continuesBurst)
  local pause = continuesBurst and 0 or row.pause
  local rate = row.mode and row.mode.fireRate or row.rate
  if rate == row.rate then return row.start + (row.count + 1) / rate + pause end
  return cadence.lastShotAt(row) + 1 / rate + pause
end

---@param row salvo.Cadence
---@param mode salvo.FireMode
---@return boolean # Whether a shot on time would carry on the row.
function cadence.isEven(row, mode)
  return row.pause == 0 and mode == row.mode and mode.fireRate == row.rate
end

---@param row salvo.Cadence
---@param mode salvo.FireMode
---@param now number
---@param continuesBurst boolean
function cadence.noteShot(row, mode, now, continuesBurst)
  if continuesBurst then row.pause = 0 end
  local due = cadence.readyAt(row)
  local isOnTime = now <= due + clock.INSTANT and now >= due - clock.INSTANT
  if isOnTime and cadence.isEven(row, mode) then
    row.count = row.count + 1
  else
    row.start, row.count, row.rate, row.mode = isOnTime and due or now, 0, mode.fireRate, mode
  end
  row.pause = mode.burstCount > 1 and mode.burstDelay or 0
end

return cadence
