---The cooldown. A row is an unbroken run of shots at one rate. Its times are counted from its first shot
---instead of being added up, so that rounding errors do not grow.
local clock = require "salvo.weapons.clock"

local cadence = {}

---@class salvo.Cadence
---@field start number The time of the row's first shot.
---@field count integer Shots since that one.
---@field rate number
---@field mode? salvo.FireMode The last shot's, whose present fireRate sets the cooldown.
---@field pause number After the last shot.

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
---@return number
function cadence.readyAt(row)
  local rate = row.mode and row.mode.fireRate or row.rate
  if rate == row.rate then return row.start + (row.count + 1) / rate + row.pause end
  return cadence.lastShotAt(row) + 1 / rate + row.pause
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
---@param pause number
function cadence.noteShot(row, mode, now, pause)
  local due = cadence.readyAt(row)
  local isOnTime = now <= due + clock.INSTANT and now >= due - clock.INSTANT
  if isOnTime and cadence.isEven(row, mode) then
    row.count = row.count + 1
  else
    row.start, row.count, row.rate, row.mode = isOnTime and due or now, 0, mode.fireRate, mode
  end
  row.pause = pause
end

return cadence
