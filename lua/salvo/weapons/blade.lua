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

---What the host did with the blade before a swing is no part of that swing.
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

-- Splits a span of time into equal legs, and gives the one that `time` is in, from 0, and when that ends.
local function findLeg(start, finish, count, time)
  local length = (finish - start) / count
  local leg = math.min(math.floor((time + clock.INSTANT - start) / length), count - 1)
  return leg, start + (leg + 1) * length, (time - start) / length - leg
end

local function posed(weapon, time)
  local poses, world = weapon.poses, weapon.world
  local start, finish = world.stepStart, world.stepEnd
  if #poses < 2 or weapon.posedAt ~= start or finish <= start then return poses[#poses], clock.NEVER end
  local leg, legEnd, fraction = findLeg(start, finish, #poses - 1, time)
  return between(poses[leg + 1], poses[leg + 2], fraction), legEnd
end

local function onArc(weapon, swing, time)
  local arc = swing.arc
  local from, to = arc.fromYaw, arc.toYaw
  if arc.alternate and swing.number % 2 == 0 then
    from, to = to, from
  end
  local count = math.floor(math.abs(to - from) / (arc.pitch == 0 and LEVEL_DEGREES or PITCHED_DEGREES)) + 1
  local leg, legEnd, fraction = findLeg(swing.startsAt, swing.endsAt, count, time)
  local yaw = from + (to - from) * (leg + fraction) / count
  local w = weapon.handle
  local eye, direction = sight.eye(w), sight.turn(w, sight.direction(w), yaw, arc.pitch)
  return { eye, eye + direction * arc.length }, legEnd
end

---@param weapon salvo.WeaponState
---@param time number
---@return salvo.BladePose? # Nil if there is no blade.
---@return number # Until when it keeps to one even turn.
function blade.at(weapon, time)
  local swing = weapon.swing
  if swing and swing.arc then return onArc(weapon, swing, time) end
  return posed(weapon, time)
end

blade.between = between

return blade
