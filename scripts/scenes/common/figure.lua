---A mannequin: its shape, how it is drawn, and how it falls. The feet are at the origin, and it faces -z.
local salvo = require "salvo"
local stage = require "scenes.common.stage"

local vec3 = salvo.vec3
local figure = { HEAD = 1, RIGHT_SHOULDER = 4, RIGHT_ELBOW = 5, RIGHT_HAND = 6, MASS = 60 }

figure.JOINTS = {
  vec3(0, 1.72, 0), vec3(0, 1.36, 0), vec3(0, 1, 0),
  vec3(0.23, 1.43, 0), vec3(0.33, 1.15, 0.03), vec3(0.36, 0.88, -0.06),
  vec3(-0.23, 1.43, 0), vec3(-0.33, 1.15, 0.03), vec3(-0.36, 0.88, -0.06),
  vec3(0.13, 0.53, -0.04), vec3(0.16, 0.1, 0), vec3(-0.13, 0.53, -0.04), vec3(-0.16, 0.1, 0),
}

local HEAD_RADIUS = 0.15
-- Two joints, a radius and a hit zone.
local BONES = {
  { 2, 3, 0.2, "body" }, { 4, 7, 0.1, "body" },
  { 4, 5, 0.075, "arm" }, { 5, 6, 0.062, "arm" }, { 7, 8, 0.075, "arm" }, { 8, 9, 0.062, "arm" },
  { 3, 10, 0.105, "leg" }, { 10, 11, 0.085, "leg" }, { 3, 12, 0.105, "leg" }, { 12, 13, 0.085, "leg" },
}
figure.BONES = BONES
-- These keep the trunk in shape.
local BRACES = { { 1, 2 }, { 1, 4 }, { 1, 7 }, { 2, 4 }, { 2, 7 }, { 3, 4 }, { 3, 7 }, { 1, 3 }, { 10, 12 } }

local RAGDOLL_SECONDS, SINKING_SECONDS, JOINT_RADIUS, FASTEST_THROW = 4, 0.6, 0.09, 11

---@return any shape
function figure.newShape()
  local head = { shape = salvo.sphere(HEAD_RADIUS), position = figure.JOINTS[figure.HEAD], name = "head" }
  local parts = { head }
  for _, bone in ipairs(BONES) do
    local shape = salvo.capsule(figure.JOINTS[bone[1]], figure.JOINTS[bone[2]], bone[3])
    parts[#parts + 1] = { shape = shape, name = bone[4] }
  end
  return salvo.compound(parts)
end

---@param joints any[]
---@param color integer
---@param glow? number
function figure.draw(joints, color, glow)
  salvo.host.ball(joints[figure.HEAD], HEAD_RADIUS, color, glow)
  for _, bone in ipairs(BONES) do
    salvo.host.capsule(joints[bone[1]], joints[bone[2]], bone[3], color, glow)
  end
end

---Throws a dead target by the blow that killed it. Joints near the blow take more of it.
---@param target any
---@param blow { impulse: any, point: any }
---@param color integer
---@param joints? any[] If it is posed.
---@return table ragdoll
function figure.newRagdoll(target, blow, color, joints)
  local ragdoll = { joints = {}, before = {}, velocities = {}, age = 0, color = color }
  local throw = (blow.impulse or stage.ZERO) / figure.MASS
  throw = throw:normalized() * math.min(1 + throw:length(), FASTEST_THROW)
  for index, joint in ipairs(joints or figure.JOINTS) do
    local position = target.position + target.rotation * joint + stage.UP * 0.02
    local share = 0.6 + 1 / (0.7 + 2 * position:distance(blow.point or target.center))
    ragdoll.joints[index], ragdoll.before[index] = position, position
    ragdoll.velocities[index] = (throw + stage.UP * (0.3 * throw:length())) * share + target.velocity
  end
  return ragdoll
end

local function keepLengths(joints, links)
  for _, link in ipairs(links) do
    local a, b = link[1], link[2]
    local span = joints[b] - joints[a]
    local excess = span:normalized() * ((span:length() - figure.JOINTS[a]:distance(figure.JOINTS[b])) / 2)
    joints[a], joints[b] = joints[a] + excess, joints[b] - excess
  end
end

local function fall(ragdoll, world, dt)
  local before, joints, velocities = ragdoll.joints, ragdoll.before, ragdoll.velocities
  ragdoll.before, ragdoll.joints, ragdoll.age = before, joints, ragdoll.age + dt
  for index, position in ipairs(before) do
    joints[index] = position + (velocities[index] - stage.UP * (world.gravity * dt)) * dt
  end
  for _ = 1, 3 do
    keepLengths(joints, BONES)
    keepLengths(joints, BRACES)
  end
  for index, position in ipairs(before) do
    local reached, normal = stage.slide(world, position, joints[index] - position, JOINT_RADIUS)
    joints[index], velocities[index] = reached, (reached - position) * ((normal and 0.6 or 1) / dt)
  end
end

---@param ragdolls table[] Those that have lain long enough are removed.
---@param world any
---@param dt number
function figure.updateRagdolls(ragdolls, world, dt)
  if dt == 0 then return end
  for _, ragdoll in ipairs(ragdolls) do
    fall(ragdoll, world, dt)
  end
  stage.prune(ragdolls, function(ragdoll) return ragdoll.age < RAGDOLL_SECONDS end)
end

---@param ragdolls table[]
---@param blend number
function figure.drawRagdolls(ragdolls, blend)
  for _, ragdoll in ipairs(ragdolls) do
    local joints = {}
    for index, joint in ipairs(ragdoll.joints) do
      joints[index] = ragdoll.before[index]:lerp(joint, blend)
    end
    salvo.host.space(stage.UP * math.min(0, RAGDOLL_SECONDS - SINKING_SECONDS - ragdoll.age))
    figure.draw(joints, ragdoll.color)
  end
  salvo.host.space()
end

return figure
