---What the netplay scene's server and client both have: a shooter, a wall, and a runner in between.
local salvo = require "salvo"

local vec3 = salvo.vec3
local match = {
  SHOOTER = 1, EYE = vec3(0, 0.7, 3), WALL_CENTER = vec3(0, 1.3, -5), WALL_SIZE = vec3(6.4, 2.6, 0.3),
  BULLET_SPEED = 60,
}

-- Each part hangs from its joint, measured from the hips. The last four swing.
local PARTS = {
  { name = "head", joint = 0.8, length = 0, radius = 0.15 },
  { name = "body", joint = 0.45, length = 0.42, radius = 0.19 },
  { name = "arm", joint = 0.5, length = 0.6, radius = 0.07, swing = 50 },
  { name = "arm", joint = 0.5, length = 0.6, radius = 0.07, swing = -50 },
  { name = "leg", joint = 0, length = 0.85, radius = 0.09, swing = 32 },
  { name = "leg", joint = 0, length = 0.85, radius = 0.09, swing = -32 },
}

---@param body any
---@return table[] # Each with `from`, `to`, `radius` and `name`.
function match.capsulesOf(body)
  local capsules = {}
  for index, box in ipairs((body:hitboxes())) do
    local part = PARTS[index]
    local to = box.position + box.rotation * vec3(0, -part.length, 0)
    capsules[index] = { from = box.position, to = to, radius = part.radius, name = box.name }
  end
  return capsules
end

local NoteHit = salvo.component "NetplayNoteHit" { doc = "Lists a hit, and the hitboxes, in world.data." }

-- A rewound shot's callbacks see the bodies as they were at that moment of its flight.
function NoteHit:onCollision(p, hit)
  if not hit.target or p.predicting or not p.world.data.hits then return end
  table.insert(p.world.data.hits,
    { number = p.userId, point = hit.point, part = hit.part, capsules = match.capsulesOf(hit.target) })
end

salvo.projectile "netplayBullet" {
  doc = "The netplay scene's, slow enough to watch.",
  startSpeed = match.BULLET_SPEED, maxLifeTime = 1, collisionBehaviour = "destroy",
  components = { salvo.ImpactDamage {}, NoteHit {} },
  view = { color = 0xFFD860, size = 0.12, trail = 0.03, slot = false },
}

salvo.weapon "netplayRifle" {
  doc = "The netplay scene's.",
  fireRate = 20, aimSpread = 2,
  launchers = { salvo.Launcher { projectilePrefab = "netplayBullet" } },
  view = { slot = false },
}

---@param world any
---@param role table For world:replicate.
function match.populate(world, role)
  local parts, data = {}, world.data
  for index, part in ipairs(PARTS) do
    local shape = salvo.capsule({ 0, 0, 0 }, { 0, -part.length, 0 }, part.radius)
    parts[index] = { shape = shape, position = { 0, part.joint, 0 }, name = part.name }
  end
  world:addCollider {
    shape = salvo.box(match.WALL_SIZE), position = match.WALL_CENTER, data = { view = false },
  }
  data.runner = world:addTarget {
    shape = salvo.compound(parts), position = { 0, 0.93, -4 }, userId = 2, data = { view = false },
  }
  local shooter = world:addTarget { position = match.EYE, userId = match.SHOOTER, data = { view = false } }
  data.gun, data.hits = world:addWeapon("netplayRifle", { owner = shooter }), {}
  data.gun:equip()
  world:replicate(role)
end

---The stride follows from the place, so one number is all that the client needs.
---@param runner any
---@param x number
function match.walkTo(runner, x)
  local pose = {}
  for index, part in ipairs(PARTS) do
    pose[index] = { rotation = salvo.axisAngle({ 0, 0, 1 }, (part.swing or 0) * salvo.math.sin(3 * x)) }
  end
  runner:moveTo { x, runner.position.y, runner.position.z }
  runner:pose(pose)
end

return match
