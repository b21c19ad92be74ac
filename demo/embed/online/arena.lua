---The online example's game, which the server and its clients both load.
local salvo = require "salvo"

local SPEED, TURNS_A_SECOND, HALF_WIDTH = 6, 1.5, 3

salvo.projectile "bullet" {
  startSpeed = 300,
  maxLifeTime = 0.2,
  collisionBehaviour = "destroy",
  components = { salvo.GravityMovement {}, salvo.ImpactDamage { damage = 10 } },
}

salvo.weapon "rifle" {
  fireRate = 60,
  aimSpread = 1.5,
  launchers = { salvo.Launcher { projectilePrefab = "bullet" } },
}

local function limb(name, height, length)
  local shape = salvo.capsule({ 0, 0, 0 }, { 0, -length, 0 }, 0.08)
  return { shape = shape, position = { 0, height, 0 }, name = name }
end

-- Its origin is at its hips.
local Runner = salvo.target "runner" {
  shape = salvo.compound {
    { shape = salvo.capsule({ 0, 0, 0 }, { 0, 0.5, 0 }, 0.2), name = "body" },
    { shape = salvo.sphere(0.13), position = { 0, 0.8, 0 }, name = "head" },
    limb("arm", 0.5, 0.65), limb("arm", 0.5, 0.65), limb("leg", 0, 0.85), limb("leg", 0, 0.85),
  },
}

-- The stride follows from the place, so one number is all that a client needs.
function Runner:walkTo(runner, x)
  local swing = 45 * salvo.math.sin(3 * x)
  local forth = { rotation = salvo.axisAngle({ 0, 0, 1 }, swing) }
  local back = { rotation = salvo.axisAngle({ 0, 0, 1 }, -swing) }
  runner:moveTo { x, runner.position.y, runner.position.z }
  runner:pose { {}, {}, forth, back, back, forth }
end

function Runner:onUpdate(runner, dt)
  if runner.world.cosmetic then return end
  local x, data = runner.position.x, runner.data
  if runner:random() < TURNS_A_SECOND * dt then data.way = -data.way end
  if math.abs(x - data.home) > HALF_WIDTH then data.way = x > data.home and -1 or 1 end
  self:walkTo(runner, x + data.way * SPEED * dt)
end

local Arena = salvo.scene "arena" { world = { history = 2 } }

function Arena:setup(world)
  local players, guns, runners = {}, {}, {}
  for id = 1, 4 do
    players[id] = world:addTarget { position = { 2 * id - 5, 1.6, 0 }, userId = id }
    guns[id] = world:addWeapon("rifle", { owner = players[id] })
    guns[id]:equip()
  end
  for index = 1, 3 do
    local home = 5 * (index - 2)
    runners[index] = world:addTarget("runner", {
      position = { home, 0.95, -10 - 2 * index }, userId = 100 + index, data = { home = home, way = 1 },
    })
  end
  world.data = { players = players, guns = guns, runners = runners }
end
