---Animates the mannequin, as a game's animation system would: it turns bones about their joints.
local salvo = require "salvo"
local figure = require "scenes.common.figure"

local gait = {}

local REST, HIP, ACROSS = figure.JOINTS, 3, salvo.vec3(1, 0, 0)
local TRUNK = { 1, 2, 4, 7 }
-- The joints of each limb from the trunk outwards, right and then left.
local ARMS, LEGS = { { 4, 5, 6 }, { 7, 8, 9 } }, { { HIP, 10, 11 }, { HIP, 12, 13 } }

local function bend(joints, turns, limb, upper, lower)
  for place = 2, 3 do
    local parent, joint = limb[place - 1], limb[place]
    turns[joint] = salvo.axisAngle(ACROSS, place == 2 and upper or lower)
    joints[joint] = joints[parent] + turns[joint] * (REST[joint] - REST[parent])
  end
end

---@param phase number Of the stride, in radians.
---@param crouch number From 0, walking, to 1.
---@return table[] parts For `body:pose`, in the order of `figure.newShape`.
---@return any[] joints
function gait.pose(phase, crouch)
  local lean = salvo.axisAngle(ACROSS, -4 - 10 * crouch)
  local joints, turns = { [HIP] = REST[HIP] }, { [HIP] = lean }
  for _, joint in ipairs(TRUNK) do
    joints[joint], turns[joint] = REST[HIP] + lean * (REST[joint] - REST[HIP]), lean
  end
  for side = 1, 2 do
    local angle = phase + side * math.pi
    local swing, lift = math.sin(angle) * (1 - crouch), math.max(math.cos(angle), 0) * (1 - crouch)
    bend(joints, turns, LEGS[side], 30 * swing + 80 * crouch, 30 * swing - 50 * lift - 45 * crouch)
    bend(joints, turns, ARMS[side], -28 * swing + 25 * crouch, 25 - 28 * swing + 70 * crouch)
  end
  -- The lower foot stays on the ground.
  local drop = salvo.vec3(0, math.min(joints[11].y, joints[13].y) - REST[11].y, 0)
  for joint = 1, #REST do
    joints[joint] = joints[joint] - drop
  end
  local parts = { { position = joints[figure.HEAD], rotation = lean } }
  for index, bone in ipairs(figure.BONES) do
    local tip = bone[2]
    parts[index + 1] = { position = joints[tip] - turns[tip] * REST[tip], rotation = turns[tip] }
  end
  return parts, joints
end

return gait
