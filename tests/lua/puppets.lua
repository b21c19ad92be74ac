-- Characters of capsules that flail at random, and where their parts are by plain arithmetic.
local salvo = require "salvo"
local vec3 = salvo.vec3

local puppets = {}

puppets.HALF_LENGTH, puppets.RADIUS, puppets.PARTS = 0.4, 0.08, 5

function puppets.random(seed)
  local stream = salvo.newWorld { seed = seed }
  local function number(low, high) return stream:random(low, high) end
  local function vector(size) return vec3(number(-size, size), number(-size, size), number(-size, size)) end
  return number, vector
end

local parts = {}
for i = 1, puppets.PARTS do
  parts[i] = {
    shape = salvo.capsule({ 0, -puppets.HALF_LENGTH, 0 }, { 0, puppets.HALF_LENGTH, 0 }, puppets.RADIUS),
    position = { 0.2 * i, 0, 0 }, name = "limb" .. i,
  }
end
puppets.shape = salvo.compound(parts)

-- A place, and a turn about one axis, both of which are linear in time within a step.
local function newTrack(number, vector, size, degrees)
  return { position = vector(size), rotation = salvo.axisAngle(vector(1), number(0, 360)), degrees = degrees }
end

local function advance(track, number, vector, size)
  if track.to then track.position, track.rotation = track.to.position, track.to.rotation end
  track.axis, track.turn = vector(1), number(0, track.degrees)
  track.to = { position = vector(size), rotation = salvo.axisAngle(track.axis, track.turn) * track.rotation }
  return track.to
end

local function placeAt(track, share)
  return track.position + (track.to.position - track.position) * share,
    salvo.axisAngle(track.axis, track.turn * share) * track.rotation
end

local Puppet = {}
Puppet.__index = Puppet

-- It stays within about two metres of the origin, and turns by up to `bodyDegrees` in a step.
function puppets.add(world, seed, bodyDegrees, options)
  local number, vector = puppets.random(seed)
  local puppet = setmetatable({ number = number, vector = vector, limbs = {} }, Puppet)
  puppet.trunk = newTrack(number, vector, 0.3, bodyDegrees)
  for i = 1, puppets.PARTS do puppet.limbs[i] = newTrack(number, vector, 0.6, 170) end
  options = options or {}
  options.shape = puppets.shape
  options.position, options.rotation = puppet.trunk.position, puppet.trunk.rotation
  puppet.body = world:addTarget(options)
  local pose = {}
  for i, limb in ipairs(puppet.limbs) do pose[i] = { position = limb.position, rotation = limb.rotation } end
  puppet.body:pose(pose, { teleport = true })
  return puppet
end

-- Chooses where the next step takes it.
function Puppet:flail()
  local to, pose = advance(self.trunk, self.number, self.vector, 0.3), {}
  self.body:moveTo(to.position, to.rotation)
  for i, limb in ipairs(self.limbs) do pose[i] = advance(limb, self.number, self.vector, 0.6) end
  self.body:pose(pose)
end

function Puppet:middleOf(part, share)
  local origin, rotation = placeAt(self.trunk, share)
  return origin + rotation * placeAt(self.limbs[part], share)
end

-- From a point to each part's surface, at a share of that step.
function Puppet:gaps(point, share)
  local origin, rotation = placeAt(self.trunk, share)
  local inBody, gaps = rotation:inverse() * (point - origin), {}
  for i, limb in ipairs(self.limbs) do
    local position, turn = placeAt(limb, share)
    local at = turn:inverse() * (inBody - position)
    local along = math.max(-puppets.HALF_LENGTH, math.min(puppets.HALF_LENGTH, at.y))
    gaps[i] = (at - vec3(0, along, 0)):length() - puppets.RADIUS
  end
  return gaps
end

function Puppet:gap(point, share) return math.min(table.unpack(self:gaps(point, share))) end

return puppets
