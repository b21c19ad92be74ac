---Shows a target's statuses, for onDraw: flames for one whose `kind` is "fire", and the name of any other.
local salvo = require "salvo"
local hud = require "scenes.common.hud"

local vec3, host = salvo.vec3, salvo.host
local statuses = {}

local function drawFlames(height, time)
  for flame = 1, 14 do
    local age, angle = (time * 1.8 + flame * 0.37) % 1, flame * 2.4
    local width = 0.3 * (1 - age / 2)
    local base = vec3(width * math.cos(angle), height * (0.05 * flame + 0.4 * age), width * math.sin(angle))
    local color = age < 0.35 and 0xFFA030 or 0xFF5010
    host.glow(base, base + vec3(0, 0.3, 0), 0.3 - 0.2 * age, color, math.sin(age * math.pi))
  end
  host.light(vec3(0, height / 2, 0), 5, 0xFF7020, 0.5)
end

---Call it in the target's `bodySpace`.
---@param target any
---@param height number
---@param time number
function statuses.draw(target, height, time)
  local names = {}
  for _, status in ipairs(salvo.definitions "status") do
    local stacks = target:stacks(status)
    if stacks > 0 and status.kind == "fire" then
      drawFlames(height, time)
    elseif stacks > 0 then
      names[#names + 1] = stacks > 1 and ("%s × %d"):format(status.name, stacks) or status.name
    end
  end
  local at = #names > 0 and host.project(vec3(0, height, 0))
  if at then host.text(table.concat(names, ", "), at.x, at.y - 34, 13, hud.WHITE, 1, "center") end
end

return statuses
