local salvo = require "salvo"
local controls = require "scenes.common.controls"
local hud = require "scenes.common.hud"
local powerUps = require "weapons.powerUps"
local stage = require "scenes.common.stage"

local vec3, host = salvo.vec3, salvo.host

local HALF_WIDTH, HALF_HEIGHT, SHIP_SPEED, SHIP_HEALTH, REPAIR_RATE = 16, 7, 13, 100, 8
local WAVE_SECONDS, POWER_UP_SECONDS, KILLS_PER_POWER_UP = 2, 5, 12
local AHEAD = vec3(1, 0, 0)

salvo.effect "shipHit" { view = { color = 0x60D8FF, radius = 0.5, sparks = 6 } }
salvo.effect "shipWreck" { view = { color = 0xFF7A38, radius = 1.8, sparks = 36 } }

salvo.projectile "shipBolt" {
  doc = "The ship's plain shot.",
  startSpeed = 32, maxLifeTime = 0.72, collisionRadius = 0.12, collisionMask = { "invaders" },
  explosionPrefab = "shipHit",
  components = { salvo.ImpactDamage { damage = 10 } },
  view = { color = 0x40C8FF, size = 0.2, trail = 0.06, slot = false },
}

salvo.projectile "shipMissile" {
  doc = "What the ship fires while the homing power-up lasts.",
  extends = "shipBolt",
  startSpeed = 17, maxLifeTime = 1.3,
  components = {
    salvo.HomingMovement { angularTrackingSpeed = 220 },
    salvo.EnemySeeker { radius = 16, maxAngle = 100 },
    salvo.ImpactDamage { damage = 14 },
  },
  view = { color = 0x50F090, size = 0.16, trail = 0.6, model = "rocket", slot = false },
}

salvo.projectile "invaderShot" {
  doc = "Slow enough to dodge.",
  startSpeed = 8, maxLifeTime = 5, collisionRadius = 0.15, collisionMask = { "ship" },
  explosionPrefab = "shipHit",
  components = { salvo.ImpactDamage { damage = 20 } },
  view = { color = 0xFF4080, size = 0.36, slot = false },
}

salvo.weapon "shipGun" {
  doc = "The gun of the ship in the shooter scene.",
  fireRate = 8, continuousFire = true, ammoPerShot = 0, aimRaycastLayers = { "world" },
  launchers = { salvo.Launcher { projectilePrefab = "shipBolt", offset = { 0, 0, 0.9 } } },
  view = { slot = false },
}

salvo.target "ship" {
  doc = "The player's ship in the shooter scene.",
  onDeath = function(_, ship) ship.world:effect("shipWreck", ship.position) end,
}

salvo.target "invader" {
  doc = "An enemy in the shooter scene.",
  onDamage = function(_, invader) invader.data.hurtAt = invader.world.time end,
  onDeath = function(_, invader) invader.world:sendMessage("score", invader) end,
}

local function giveHoming(gun, seconds)
  gun:addModifier("homing", { projectileOverride = "shipMissile", fireRate = 5 }, seconds)
end

-- They change different fields of the gun, so they stack.
local POWER_UPS = {
  { name = "homing", title = "HOMING", color = hud.GREEN, give = giveHoming },
  { name = "tripleShot", title = "TRIPLE SHOT", color = hud.AMBER, give = powerUps.tripleShot },
}

local INVADERS = {
  { color = 0xE0508C, radius = 0.55, health = 30, count = 8, speed = 5.5, weave = 2.2 },
  { color = 0x9A6CFF, radius = 0.5, health = 20, count = 10, speed = 7, weave = 3.5 },
  { color = 0xFF8A3C, radius = 0.95, health = 120, count = 3, speed = 3, weave = 1 },
}

local Shooter = salvo.scene "shooter" {
  doc = "A 2D game, with power-ups that run out.",
  seconds = 60,
  world = { plane = "xy", gravity = 0 },
  view = {
    title = "Shooter", order = 2,
    sky = 0x070A1C, horizon = 0x0C1030, sunlight = 0xFFE8D8, sun = { -0.6, 0.7, 0.3 }, stars = 1, fog = 5000,
    help = { { "W A S D", "Fly" }, { "Space or click", "Fire" } },
  },
}

function Shooter:launchShip(world)
  self.ship = world:addTarget("ship", {
    shape = salvo.sphere(0.45), position = { -12, 0 }, layer = "ship", team = "player", health = SHIP_HEALTH,
    data = { view = false },
  })
  if self.gun then self.gun:remove() end
  self.gun, self.triggers = world:addWeapon("shipGun", { owner = self.ship }), {}
  self.gun:equip()
end

function Shooter:setup(world)
  self.invaders, self.pickups, self.labels = {}, {}, {}
  self.wave, self.kills, self.collected = 0, 0, 0
  self:launchShip(world)
end

function Shooter:score(world, invader)
  world:effect("shipWreck", invader.position)
  self.kills = self.kills + 1
  if self.kills % KILLS_PER_POWER_UP ~= 0 then return end
  local kind = self.kills // KILLS_PER_POWER_UP % #POWER_UPS + 1
  self.pickups[#self.pickups + 1] = { kind = kind, origin = invader.position, droppedAt = world.time }
end

function Shooter:sendWave(world)
  self.wave = self.wave + 1
  local kindNumber = (self.wave - 1) % #INVADERS + 1
  local kind, lane = INVADERS[kindNumber], (world:random() - 0.5) * 7
  for index = 1, kind.count do
    self.invaders[#self.invaders + 1] = world:addTarget("invader", {
      shape = salvo.sphere(kind.radius), position = { HALF_WIDTH + index * kind.radius * 3, lane },
      layer = "invaders", team = "invaders", health = kind.health,
      data = { view = false, kind = kindNumber, lane = lane, hurtAt = -1 },
    })
  end
end

function Shooter:moveInvader(world, invader, dt)
  local kind, position = INVADERS[invader.data.kind], invader.position
  local x = position.x - kind.speed * dt
  if x < -HALF_WIDTH - 4 then return invader:remove() end
  invader:moveTo { x, invader.data.lane + kind.weave * math.sin((x - HALF_WIDTH) * 0.35) }
  local isInFront = x < HALF_WIDTH and x > self.ship.position.x + 3
  if isInFront and world:random() < 0.3 * kind.radius * dt then
    world:launch("invaderShot", { position = position, lookAt = self.ship.position, owner = invader })
  end
  if position:distance(self.ship.position) < kind.radius + 0.45 then
    self.ship:damage(30)
    invader:damage(invader.health)
  end
end

local function placeOf(pickup, time) return pickup.origin - AHEAD * (7 * (time - pickup.droppedAt)) end

-- Gives whether the pickup can still be collected.
function Shooter:offer(world, pickup)
  local place, powerUp = placeOf(pickup, world.time), POWER_UPS[pickup.kind]
  if place:distance(self.ship.position) > 1.3 then return place.x > -HALF_WIDTH - 4 end
  powerUp.give(self.gun, POWER_UP_SECONDS)
  self.collected = self.collected + 1
  hud.addLabel(self.labels, world.time, place, powerUp.title, powerUp.color)
  return false
end

function Shooter:steerAlone(world)
  local position, goal = self.ship.position, vec3(-11, 0)
  local prey = world:findTargets(position, 30, { direction = AHEAD, maxAngle = 50, enemiesOf = self.ship })[1]
  if prey then goal = vec3(-11, prey.position.y) end
  local pickup = self.pickups[1]
  if pickup then goal = placeOf(pickup, world.time):lerp({ -10, pickup.origin.y }, 0.7) end
  local way = goal - position
  for _, shot in ipairs(world:findProjectiles(position, 2.5)) do
    if shot.team == "invaders" then way = way + (position - shot.position):normalized() * 2.5 end
  end
  return way / math.max(way:length(), 2)
end

function Shooter:fly(world, dt)
  local hasPlayer = controls.hasPlayer()
  local way = hasPlayer and vec3(controls.movement()) or self:steerAlone(world)
  local goal = self.ship.position + way * (SHIP_SPEED * dt)
  self.bank = (self.bank or 0) + (way.y - (self.bank or 0)) * math.min(1, 10 * dt)
  self.ship:moveTo {
    stage.clamp(goal.x, 1 - HALF_WIDTH, HALF_WIDTH - 1), stage.clamp(goal.y, -HALF_HEIGHT, HALF_HEIGHT),
  }
  self.ship.health = math.min(SHIP_HEALTH, self.ship.health + REPAIR_RATE * dt)
  self.gun:setEye(self.ship.position, AHEAD)
  controls.setTrigger(self, self.gun, not hasPlayer or host.isDown "Space" or host.isDown "Left Mouse")
end

function Shooter:onUpdate(world, dt)
  if not self.ship.alive then self:launchShip(world) end
  if world.time >= self.wave * WAVE_SECONDS then self:sendWave(world) end
  self:fly(world, dt)
  stage.prune(self.pickups, function(pickup) return self:offer(world, pickup) end)
  stage.prune(self.invaders, function(invader) return invader.alive end)
  for _, invader in ipairs(self.invaders) do
    self:moveInvader(world, invader, dt)
  end
end

function Shooter:onFinish()
  print(("%d waves, %d invaders shot down, %d power-ups"):format(self.wave, self.kills, self.collected))
end

local function drawBackdrop(time)
  local planet = vec3(30, -34, -120)
  host.ball(planet, 25, 0x182C68)
  host.glow(planet - { 0, 0, 70 }, planet - { 0, 0, 70 }, 50, 0x1C3C90, 0.5)
  for star = 1, 40 do
    local depth = 5 + star * 37 % 40
    local at = vec3(40 - (star * 61.8 + time * 14) % 80, star * 23.7 % 36 - 18, -depth)
    host.glow(at, at + AHEAD, 0.05, 0x8098D0, 0.5)
  end
end

function Shooter:drawShip(time)
  host.bodySpace(self.ship)
  local roll = salvo.axisAngle(AHEAD, -35 * (self.bank or 0))
  host.cone(vec3(-0.5, 0), vec3(1.1, 0), 0.32, 0xDCE4F0)
  host.ball(vec3(0.05, 0, 0.16), 0.16, hud.BLUE, 0.8)
  for side = -1, 1, 2 do
    local pod = roll * vec3(-0.6, 0.62 * side)
    host.box(roll * vec3(-0.35, 0.35 * side), vec3(0.5, 0.75, 0.07), 0x7890B8, 0,
      roll * salvo.axisAngle({ 0, 0, 1 }, 25 * side))
    host.cone(pod, pod + AHEAD * 0.9, 0.12, hud.BLUE, 0.3)
    host.glow(pod, pod - AHEAD * (0.6 + 0.15 * math.sin(time * 50)), 0.2, 0x4090FF)
  end
end

local function drawInvader(invader, time)
  local kind = INVADERS[invader.data.kind]
  local radius, flash = kind.radius, time - invader.data.hurtAt < 0.06
  host.bodySpace(invader)
  host.ball(stage.ZERO, radius * 0.75, flash and 0xFFFFFF or kind.color, flash and 1 or 0.15)
  host.ball(vec3(-0.3, 0, 0.55) * radius, radius * 0.25, 0xFFF0C0, 1)
  for spike = 1, 6 do
    local way = AHEAD:rotated({ 0, 0, 1 }, spike * 60 + time * 50 / radius) * radius
    host.cone(way * 0.6, way * 1.25, radius * 0.28, kind.color, 0.45)
  end
end

function Shooter:drawPowerUps(time)
  for _, pickup in ipairs(self.pickups) do
    local place, color = placeOf(pickup, time), POWER_UPS[pickup.kind].color
    host.box(place, vec3(0.5, 0.5, 0.5), color, 0.6, salvo.axisAngle({ 1, 1, 0.3 }, time * 160))
    host.glow(place, place, 1.2, color, 0.5)
    host.circle(place, vec3(0, 0, 1), 0.7, color)
  end
  local screen = host.screenSize()
  local x, y = screen.x - hud.MARGIN - 230, screen.y - hud.MARGIN - 48
  for _, powerUp in ipairs(POWER_UPS) do
    local left = self.gun:modifierTimeLeft(powerUp.name)
    if left and left > 0 then
      hud.panel(x, y, 230, 48)
      host.boldText(powerUp.title, x + 16, y + 10, 14, powerUp.color)
      host.text(("%.1f s"):format(left), x + 214, y + 10, 14, hud.WHITE, 1, "right")
      hud.bar(x + 16, y + 33, 198, left / POWER_UP_SECONDS, powerUp.color)
      y = y - 56
    end
  end
end

function Shooter:onDraw(_, time)
  stage.look(vec3(0, 0, 40), stage.ZERO, 25.4)
  drawBackdrop(time)
  if self.ship.alive then self:drawShip(time) end
  for _, invader in ipairs(self.invaders) do
    if invader.alive then drawInvader(invader, time) end
  end
  host.space()
  self:drawPowerUps(time)
  hud.drawLabels(self.labels, time, 15)
  local hull = math.max(self.ship.health, 0)
  hud.figures {
    { "SCORE", self.kills * 100 }, { "WAVE", self.wave },
    { "HULL", ("%.0f%%"):format(hull), hull < 40 and hud.RED or hud.GREEN },
  }
end
