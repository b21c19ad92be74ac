---Clips and reserves. Rounds only move between the two, so none is made or lost.
local ammo = {}

---The ammo of one or more fire modes. What has no limit is math.huge.
---@class salvo.Magazine
---@field clip number
---@field reserve number
---@field clipSize number
---@field maxAmmo number

local function room(count, limit)
  return count < limit and limit - count or 0
end

local function without(count, taken)
  return count == math.huge and count or count - taken
end

---Rounds above a smaller clipSize go back to the reserve. Those that it has no room for stay to be fired.
---@param magazine salvo.Magazine
---@param clipSize number
---@param maxAmmo number
function ammo.resize(magazine, clipSize, maxAmmo)
  magazine.clipSize, magazine.maxAmmo = clipSize, maxAmmo
  if magazine.clip == math.huge then magazine.clip = clipSize end
  if magazine.reserve == math.huge then magazine.reserve = maxAmmo end
  local excess = room(clipSize, magazine.clip)
  if magazine.reserve ~= math.huge then excess = math.min(excess, room(magazine.reserve, maxAmmo)) end
  magazine.clip, magazine.reserve = magazine.clip - excess, magazine.reserve + excess
end

---@param mode salvo.FireMode
---@return boolean
function ammo.hasShot(mode)
  return mode.infiniteClip or mode.magazine.clip >= mode.ammoPerShot
end

---@param mode salvo.FireMode
---@return boolean
function ammo.hasTwoShots(mode)
  return mode.infiniteClip or mode.magazine.clip >= 2 * mode.ammoPerShot
end

---@param mode salvo.FireMode
---@return integer # The rounds that it took.
function ammo.spend(mode)
  local rounds = mode.infiniteClip and 0 or mode.ammoPerShot
  mode.magazine.clip = mode.magazine.clip - rounds
  return rounds
end

---@param mode salvo.FireMode
---@param rounds integer
function ammo.refund(mode, rounds)
  mode.magazine.clip = mode.magazine.clip + rounds
end

---@param mode salvo.FireMode
---@return boolean
function ammo.canReload(mode)
  local magazine = mode.magazine
  return magazine.clip < magazine.clipSize and (mode.infiniteAmmo or magazine.reserve > 0)
end

---@param mode salvo.FireMode
---@param limit? integer
function ammo.load(mode, limit)
  local magazine = mode.magazine
  local moved = math.min(room(magazine.clip, magazine.clipSize), limit or math.huge)
  if not mode.infiniteAmmo then
    moved = math.min(moved, magazine.reserve)
    magazine.reserve = without(magazine.reserve, moved)
  end
  magazine.clip = magazine.clip + moved
end

---@param magazine salvo.Magazine
---@param count integer
---@return number # How many the reserve had room for.
function ammo.add(magazine, count)
  local taken = math.min(count, room(magazine.reserve, magazine.maxAmmo))
  magazine.reserve = magazine.reserve + taken
  return taken
end

return ammo
