---Where the blade is at any time: as the host poses it, or on the arc of a `swing` field.
local clock = require "salvo.weapons.clock"
local sight = require "salvo.core.sight"

local blade = {}

---@alias salvo.BladePose salvo.Vec3[] The hilt and the tip.

local MAX_POSES = 32
-- Between two poses the blade turns in a plane. A pitched swing is a cone, which takes more poses to follow.
local LEVEL_DEGREES, PITCHED_DEGREES = 90, 3

---The blade moves from its last pose through each new one, evenly over the next step.
---@param weapon salvo.WeaponState
---@param pose salvo.BladePose
function blade.pose(weapon, pose)
  local poses, now = weapon.poses, weapon.world.time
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
  local eye, direction = sight.eye(w), sight.turn(w, sight.direction(w), yaw, arc.pitch)
  return { eye, eye + direction * arc.length }, substepEnd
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
