---Swings and combos. The blade is swept ahead to the step's end, and each cut then lands at its exact time.
local aim = require "salvo.weapons.aim"
local blade = require "salvo.weapons.blade"
local clock = require "salvo.weapons.clock"
local savedValues = require "salvo.core.savedValues"
local shots = require "salvo.weapons.shots"

local melee = {}

---@class salvo.Swing
---@field weapon salvo.WeaponState
---@field mode salvo.FireMode
---@field arc? table The `swing` field as it was at the start.
---@field number integer Its place in the combo.
---@field startsAt number
---@field endsAt number
---@field pose? salvo.BladePose How far it has been swept.
---@field struck table<any, boolean>
---@field isCancelled? boolean
local Swing = savedValues.nameClass("swing", {})
Swing.__index = Swing

local Cut = savedValues.nameClass("cut", {})
Cut.__index = Cut

local function isBehindWall(weapon, mode, hilt, hit)
  local wall = aim.cast(weapon, hilt, hit.point - hilt, mode.aimRaycastLayers)
  return wall ~= nil and not wall.target and not wall.startedInside and wall.fraction < 1 - 1e-6
end

function Cut:land()
  local swing, hit, pose = self.swing, self.hit, self.pose
  -- A hit that comes from the host's own physics has no body.
  local key = hit.body or hit.userId or 0
  swing.weapon:checkOwner()
  if swing.weapon.isRemoved or swing.weapon:isUnattended() then return end
  if swing.isCancelled or swing.struck[key] or hit.body and not hit.body.alive then return end
  if hit.target and isBehindWall(swing.weapon, swing.mode, pose[1], hit) then return end
  swing.struck[key] = true
  shots.land(swing.weapon, swing.mode, hit, (pose[2] - pose[1]):normalized())
end

function Swing:cutBetween(from, to, duration)
  local w, mode = self.weapon.handle, self.mode
  local options = {
    radius = mode.bladeRadius, duration = duration, mask = mode.aimRaycastLayers, ignore = w.owner,
    at = aim.time(self.weapon),
  }
  for _, hit in ipairs((self.weapon.world:sweepBlade(from, to, options))) do
    if not self.struck[hit.body] then
      local cut = { swing = self, hit = hit, pose = blade.between(from, to, hit.fraction) }
      w:after(duration * hit.fraction, setmetatable(cut, Cut), "land")
    end
  end
end

-- Starting from where the last sweep ended leaves no gap when the eye has turned between steps. A hilt that
-- has jumped further than the blade's length is taken to have teleported, even without its owner.
function Swing:startingPose(present)
  local last = self.pose and (blade.acrossTeleport(self.weapon, self.pose, present) or self.pose)
  return last and last[1]:distance(present[1]) <= present[1]:distance(present[2]) and last or present
end

function Swing:sweep()
  local weapon = self.weapon
  weapon:checkOwner()
  if weapon.swing ~= self then return end
  local now, limit = weapon.world.time, math.min(weapon.world.stepEnd, self.endsAt)
  local present, evenUntil = blade.at(weapon, now)
  if not present or limit <= now then return end
  local finish = evenUntil < limit - clock.INSTANT and evenUntil or limit
  local from = self:startingPose(present)
  self.pose = blade.at(weapon, finish)
  self:cutBetween(from, self.pose, finish - now)
  if finish < limit then weapon.handle:after(finish - now, self, "sweep") end
end

local function swingsUsed(weapon, now)
  return now < weapon.swingsReturnAt - clock.INSTANT and weapon.swingsUsed or 0
end

---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@return boolean # Whether the combo has a swing left.
function melee.canContinue(weapon, mode)
  return not mode.maxSwings or weapon.swingsUsed < mode.maxSwings
end

---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@param now number
function melee.start(weapon, mode, now)
  local interval = 1 / mode.fireRate
  weapon.swingsUsed, weapon.swingsReturnAt = swingsUsed(weapon, now) + 1, now + 2 * interval
  weapon.swing = setmetatable({
    weapon = weapon, mode = mode, arc = mode.swing or nil, number = weapon.swingsUsed,
    startsAt = now, endsAt = now + interval, struck = {},
  }, Swing)
  if not weapon.poses[1] then weapon.ownerPlace, weapon.teleport = nil, nil end
  if weapon.world.stepEnd > weapon.world.stepStart then return weapon.swing:sweep() end
  blade.startFromLatestPose(weapon)
end

---@param weapon salvo.WeaponState
---@param isCancelled? boolean The cuts that it has yet to land are dropped.
function melee.finish(weapon, isCancelled)
  if not weapon.swing then return end
  weapon.swing.isCancelled = isCancelled
  weapon.swing = nil
end

return melee
