-- Power-ups for any weapon. These two change different fields, so that they stack.
local salvo = require "salvo"

local powerUps = {}

local FAN_DEGREES = 10

---Gives each launcher of the first fire mode a twin on either side.
---@param w salvo.Weapon
---@param seconds? number [10]
function powerUps.tripleShot(w, seconds)
  -- Picking it up again must not triple the three.
  w:removeModifier "tripleShot"
  local launchers = {}
  for _, launcher in ipairs(w.launchers) do
    for _, turn in ipairs { 0, -FAN_DEGREES, FAN_DEGREES } do
      launchers[#launchers + 1] = salvo.Launcher {
        projectilePrefab = launcher.projectilePrefab, count = launcher.count, offset = launcher.offset,
        yaw = launcher.yaw + turn, pitch = launcher.pitch,
      }
    end
  end
  w:addModifier("tripleShot", { launchers = launchers }, seconds or 10, 1)
end

---Turns whatever the weapon launches into seekers.
---@param w salvo.Weapon
---@param seconds? number [5]
function powerUps.homingMissiles(w, seconds)
  w:addModifier("homingMissiles", { projectileOverride = "seeker" }, seconds or 5)
end

return powerUps
