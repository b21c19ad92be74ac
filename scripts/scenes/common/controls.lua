---The keys and the mouse. Under a host that has none, such as `salvo run`, nobody ever plays.
local salvo = require "salvo"

local host = salvo.host
local controls = {}

---@return boolean # False while the scene should play itself.
function controls.hasPlayer() return host.hasPlayer ~= nil and host.hasPlayer() end

local function axis(less, lessArrow, more, moreArrow)
  local isLess = host.isDown(less) or host.isDown(lessArrow)
  local isMore = host.isDown(more) or host.isDown(moreArrow)
  return (isMore and 1 or 0) - (isLess and 1 or 0)
end

---@return number right From WASD or the arrows, and together no longer than 1.
---@return number forward
function controls.movement()
  local way = salvo.vec3(axis("A", "Left", "D", "Right"), axis("S", "Down", "W", "Up")):normalized()
  return way.x, way.y
end

---Passes a trigger's changes on to a weapon or an inventory.
---@param state table Remembers the trigger.
---@param weapon any
---@param isDown boolean
---@param mode? integer
function controls.setTrigger(state, weapon, isDown, mode)
  mode = mode or 1
  state.triggers = state.triggers or {}
  if isDown == (state.triggers[mode] or false) then return end
  state.triggers[mode] = isDown
  if isDown then weapon:startFiring(mode) else weapon:stopFiring(mode) end
end

return controls
