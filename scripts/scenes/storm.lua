local salvo = require "salvo"
local controls = require "scenes.common.controls"
local hud = require "scenes.common.hud"
local stage = require "scenes.common.stage"

local vec3, host = salvo.vec3, salvo.host

local COUNT, LIFE_SECONDS, LAUNCHES_PER_STEP = 100000, 7.5, 5000
local NOZZLE = vec3(0, 2.5, 0)
local COLORS = { 0x0C3C80, 0x0A5C60, 0x401680, 0x801638, 0x80400C }
local GLOBE_RADIUS, BOUNCINESS = 5, 0.6

local SPARKS = {}
for index, color in ipairs(COLORS) do
  SPARKS[index] = salvo.projectile("stormSpark" .. index) {
    doc = "One of the storm's hundred thousand.",
    maxLifeTime = LIFE_SECONDS, collisionRadius = 0.05, collisionBehaviour = "bounce",
    bounciness = BOUNCINESS, friction = 0,
    components = { salvo.GravityMovement {} },
    view = { color = color, size = 0.09, slot = false },
  }
end

local Storm = salvo.scene "storm" {
  doc = "100,000 projectiles, each swept exactly.",
  world = { events = { "error" } },
  view = {
    title = "Storm", order = 5, sky = 0x04060F, horizon = 0x141C34, sunlight = 0x8090C0, ambient = 0x505C88,
    stars = 0.8, fog = 330, shadowRadius = 90,
    help = { { "W A S D", "Move the bright globe" }, { "Q, E", "Turn the camera" } },
  },
}

function Storm:setup(world)
  stage.addGround(world, 0x343C54, 4)
  stage.addBlock(world, { 0, 0, 0 }, { 4, 2, 4 }, { color = 0x8090B0 })
  self.globes, self.launched, self.turn = {}, 0, 0
  for index = 1, 3 do
    self.globes[index] = world:addCollider {
      shape = salvo.sphere(GLOBE_RADIUS),
      position = stage.heading(index * 120):forward() * 32 + stage.UP * 12,
      data = { view = { color = index == 1 and 0xE8ECF8 or 0x7884A8 } },
    }
  end
end

-- Each colour has a nozzle that turns and nods.
local function jet(world, arm, time)
  local yaw = math.rad(time * 50 + arm * 360 / #COLORS)
  local spread, rise = 6.5 + 2 * math.sin(time * 1.7 + arm), 25 + 2 * math.sin(time * 1.1 + 2 * arm)
  return spread * math.cos(yaw) + world:random() - 0.5, rise + 2 * world:random(),
    spread * math.sin(yaw) + world:random() - 0.5
end

-- The first hundred thousand start part way through their lives, so that the storm is there at once.
function Storm:launch(world, age)
  local arm = self.launched % #COLORS + 1
  local x, rise, z = jet(world, arm, world.time - age)
  local base, aloft, gravity = NOZZLE.y, age, world.gravity
  while base + (rise - gravity * aloft / 2) * aloft < 0 do
    local landing = math.sqrt(rise * rise + 2 * gravity * base)
    base, rise, aloft = 0, BOUNCINESS * landing, aloft - (rise + landing) / gravity
  end
  local position = vec3(x * age, 0.1 + base + (rise - gravity * aloft / 2) * aloft, z * age)
  if age > 0.1 and world:sweep(position, stage.UP * 0.01, 0.06) then return end
  local velocity = vec3(x, rise - gravity * aloft, z)
  local launch = { position = position, direction = velocity, speed = velocity:length() }
  local spark = world:launch(SPARKS[arm], launch)
  if age > 0.1 then spark.maxLifeTime = LIFE_SECONDS - age end
  self.launched = self.launched + 1
end

function Storm:onUpdate(world, dt)
  -- It also replaces those that are about to expire.
  local missing = math.ceil(COUNT * (1 + 1.5 * dt / LIFE_SECONDS)) - world.projectileCount
  for _ = 1, math.min(missing, LAUNCHES_PER_STEP) do
    self:launch(world, world:random() * (missing > COUNT / 100 and LIFE_SECONDS or math.min(dt, 0.1)))
  end
  local hasPlayer, globe = controls.hasPlayer(), self.globes[1]
  local velocity = stage.ZERO
  if hasPlayer then
    local right, forward = controls.movement()
    velocity = stage.heading(self.turn) * vec3(right, 0, -forward) * 25
    if (globe.position + velocity * dt):length() > 60 then velocity = stage.ZERO end
  end
  if velocity ~= globe.velocity then globe.velocity = velocity end
  self.turnSpeed = not hasPlayer and 3 or host.isDown "E" and 50 or host.isDown "Q" and -50 or 0
  self.turn = self.turn + self.turnSpeed * dt
end

function Storm:onFinish(world)
  print(("%d projectiles in flight, of %d launched"):format(world.projectileCount, self.launched))
end

local function withCommas(number) return (tostring(number):gsub("(%d)(%d%d%d)$", "%1,%2")) end

function Storm:onDraw(world, time)
  local turn = self.turn + (self.turnSpeed or 0) * (time - world.time)
  stage.look(stage.heading(turn) * vec3(0, 38, 104), vec3(0, 14, 0), 42)
  host.light(NOZZLE + stage.UP * 8, 70, 0x70A0FF, 1.2)
  host.glow(NOZZLE, NOZZLE + stage.UP * 2, 5, 0x70A0FF, 0.7)
  hud.figures({
    { "IN FLIGHT", withCommas(world.projectileCount) },
    { "STEP: SALVO AND LUA", ("%.2f ms"):format(host.stepTime() * 1000), hud.GREEN },
    { "FRAME: DRAWING", ("%.1f ms"):format(host.frameTime() * 1000), hud.AMBER },
  }, 170)
end
