---Where the blade is at any time: as the host poses it, or on the arc of a `swing` field.
local clock = require "salvo.weapons.clock"
local eye = require "salvo.weapons.eye"
local sight = require "salvo.core.sight"

local blade = {}

---@alias salvo.BladePose salvo.Vec3[] The hilt and the tip.

local MAX_POSES = 32
-- Between two poses the blade turns in a plane. A pitched swing is a cone, which takes more poses to follow.
local LEVEL_DEGREES, PITCHED_DEGREES = 90, 3

-- The owner's position may differ by this much, in metres, from rounding alone.
local ROUNDING = 1e-4

---@class salvo.Placement
---@field position salvo.Vec3
---@field rotation salvo.Rotation

---@class salvo.Teleport
---@field from salvo.Placement
---@field to salvo.Placement
---@field isSpent? boolean The blade has been carried across it.

local function placeOfOwner(weapon)
  local owner = eye.carrier(weapon)
  return owner and { position = owner.position, rotation = owner.rotation }
end

---Carries a pose across the owner's last teleport, if that brings it nearer to the pose that follows.
---@param weapon salvo.WeaponState
---@param pose salvo.BladePose
---@param following salvo.BladePose
---@return salvo.BladePose?
function blade.acrossTeleport(weapon, pose, following)
  local teleport = weapon.teleport
  if not teleport then return nil end
  local from, to = teleport.from, teleport.to
  local hilt, tip = pose[1] - from.position, pose[2] - from.position
  -- A host that walks its owner by teleporting it every frame also turns it that way, and a spin must cut.
  if from.position:distance(to.position) > hilt:distance(tip) then
    local turn = to.rotation * from.rotation:inverse()
    hilt, tip = turn * hilt, turn * tip
  end
  if following[1]:distance(to.position + hilt) >= following[1]:distance(pose[1]) then return nil end
  teleport.isSpent = true
  return { to.position + hilt, to.position + tip }
end

---Bodies move only during steps, so an owner that is not where the last step left it has been teleported.
---The poses from before that are carried across, and the swing goes on at the far side.
---@param weapon salvo.WeaponState
function blade.skipTeleport(weapon)
  local from, to = weapon.ownerPlace, placeOfOwner(weapon)
  if from and to and from.position:distance(to.position) > ROUNDING then
    weapon.teleport = { from = from, to = to }
  end
  local poses = weapon.poses
  if weapon.posedAt ~= weapon.world.stepStart then return end
  for index = #poses - 1, 1, -1 do
    poses[index] = blade.acrossTeleport(weapon, poses[index], poses[index + 1]) or poses[index]
  end
end

---@param weapon salvo.WeaponState
function blade.endStep(weapon)
  weapon.ownerPlace, weapon.hasNewPose = placeOfOwner(weapon), weapon.posedAt == weapon.world.time
  if weapon.teleport and weapon.teleport.isSpent then weapon.teleport = nil end
end

---The blade moves from its last pose through each new one, evenly over the next step.
---@param weapon salvo.WeaponState
---@param pose salvo.BladePose
function blade.pose(weapon, pose)
  local poses, now = weapon.poses, weapon.world.time
  if not poses[1] then weapon.ownerPlace = placeOfOwner(weapon) end
  weapon.hasNewPose = true
  if weapon.posedAt ~= now then
    poses = { poses[#poses] }
    weapon.poses, weapon.posedAt = poses, now
  end
  poses[math.min(#poses + 1, MAX_POSES)] = pose
end

---Forgets all but the latest pose, so that a new swing does not cut along moves made before it began.
---@param weapon salvo.WeaponState
function blade.startFromLatestPose(weapon)
  weapon.poses = { weapon.poses[#weapon.poses] }
end

local function between(from, to, fraction)
  if fraction <= 0 or fraction >= 1 then return fraction <= 0 and from or to end
  local first, last = from[2] - from[1], to[2] - to[1]
  local hilt = from[1]:lerp(to[1], fraction)
  local length = first:length() + (last:length() - first:length()) * fraction
  return { hilt, hilt + first:rotatedTowards(last, first:angleTo(last) * fraction):normalized() * length }
end

-- Splits a span of time into `count` equal substeps. Gives the index, from 0, of the one that holds `time`,
-- when that one ends, and how far through it `time` is.
local function findSubstep(start, finish, count, time)
  local length = (finish - start) / count
  local substep = math.min(math.floor((time + clock.INSTANT - start) / length), count - 1)
  return substep, start + (substep + 1) * length, (time - start) / length - substep
end

local function posed(weapon, time)
  local poses, world = weapon.poses, weapon.world
  local start, finish = world.stepStart, world.stepEnd
  if #poses < 2 or weapon.posedAt ~= start or finish <= start then return poses[#poses], clock.NEVER end
  local substep, substepEnd, fraction = findSubstep(start, finish, #poses - 1, time)
  return between(poses[substep + 1], poses[substep + 2], fraction), substepEnd
end

local function onArc(weapon, swing, time)
  local arc = swing.arc
  local from, to = arc.fromYaw, arc.toYaw
  if arc.alternate and swing.number % 2 == 0 then
    from, to = to, from
  end
  local count = math.floor(math.abs(to - from) / (arc.pitch == 0 and LEVEL_DEGREES or PITCHED_DEGREES)) + 1
  local substep, substepEnd, fraction = findSubstep(swing.startsAt, swing.endsAt, count, time)
  local yaw = from + (to - from) * (substep + fraction) / count
  local w = weapon.handle
  local hilt = eye.position(weapon, swing.mode, time - weapon.world.time)
  return { hilt, hilt + sight.turn(w, sight.direction(w), yaw, arc.pitch) * arc.length }, substepEnd
end

---@param weapon salvo.WeaponState
---@param time number
---@return salvo.BladePose? # Nil if there is no blade.
---@return number # Until when it turns in one plane at one rate, which is what one sweep can follow.
function blade.at(weapon, time)
  local swing = weapon.swing
  if swing and swing.arc then return onArc(weapon, swing, time) end
  return posed(weapon, time)
end

blade.between = between

return blade
