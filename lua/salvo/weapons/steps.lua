---What a weapon does as a step starts and ends. It asks for those calls only while it needs them.
local blade = require "salvo.weapons.blade"
local clock = require "salvo.weapons.clock"
local eye = require "salvo.weapons.eye"

local steps = {}

-- A weapon acts on its owner's death when it next looks: at each alarm, and at each step if it has no alarm.
local function holdsTriggerWithoutAlarm(weapon)
  return weapon.presses[1] and weapon.lastOwner ~= nil and weapon.shotAlarm.time == clock.NEVER
end

---@param weapon salvo.WeaponState
function steps.subscribe(weapon)
  local wants = weapon.swing or weapon.beam or weapon.followsOwner or weapon.alarmsAtRisk
    or weapon.hasNewPose or holdsTriggerWithoutAlarm(weapon)
  if wants or weapon.wantsSteps then weapon.handle:wantSteps(wants and true or false) end
  weapon.wantsSteps = wants and true or false
end

---@param weapon salvo.WeaponState
function steps.onStart(weapon)
  if weapon.followsOwner then eye.mount(weapon) end
  if weapon.swing or weapon.hasNewPose then blade.skipTeleport(weapon) end
  if weapon.swing then weapon.swing:sweep() end
  if weapon.beam then weapon:checkOwner() end
  if weapon.beam then weapon.beam:startStep() end
end

---@param weapon salvo.WeaponState
function steps.onEnd(weapon)
  if weapon.beam then weapon.beam:endStep() end
  if weapon.isRemoved then return end
  if weapon.swing or weapon.hasNewPose then blade.endStep(weapon) end
  if weapon.alarmsAtRisk then
    weapon.alarmsAtRisk = false
    local lostChange, lostShot = clock.clearIfLost(weapon.changeAlarm), clock.clearIfLost(weapon.shotAlarm)
    if lostChange or lostShot then weapon:settle() end
  end
  weapon:checkOwner()
  if not weapon.isRemoved then steps.subscribe(weapon) end
end

return steps
