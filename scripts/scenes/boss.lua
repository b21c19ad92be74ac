local salvo = require "salvo"
local controls = require "scenes.common.controls"
local hud = require "scenes.common.hud"
local stage = require "scenes.common.stage"

require "patterns.lances"
require "patterns.rose"
require "patterns.willow"

local vec3, host = salvo.vec3, salvo.host

local HALF_WIDTH, HALF_HEIGHT, SPEED, CAREFUL_SPEED = 9, 8, 9, 4
local LIVES, BOMBS, GRAZES_PER_BOMB, SAFE_SECONDS = 3, 3, 40, 2
local BOMB_RADIUS, BOMB_SECONDS, PHASE_HEALTH, PAUSE_SECONDS = 8, 0.6, 80, 1
local START, LAIR, FACING = vec3(0, -6), vec3(0, 4), vec3(0, 0, 1)

local PHASES = {
  { pattern = "rose", color = 0xFF4890 }, { pattern = "lances", color = 0xFFB030 },
  { pattern = "willow", color = 0x70F060 },
}

salvo.effect "grazeSpark" { view = { color = 0xFFFFFF, radius = 0.3, sparks = 4 } }
salvo.effect "bossBlast" { view = { color = 0xFFA060, radius = 2, sparks = 80 } }

salvo.projectile "pilotDart" {
  doc = "The player's shot in the boss scene.",
  startSpeed = 30, maxLifeTime = 1, collisionRadius = 0.1, collisionMask = { "boss" },
  collisionBehaviour = "destroy",
  components = { salvo.ImpactDamage { damage = 1 } },
  view = { color = 0x40C8FF, size = 0.14, slot = false },
}

salvo.weapon "pilotGun" {
  doc = "The player's gun in the boss scene.",
  fireRate = 12, continuousFire = true, ammoPerShot = 0, aimRaycastLayers = { "world" },
  launchers = { salvo.Launcher { projectilePrefab = "pilotDart", offset = { 0, 0, 0.6 } } },
  view = { slot = false },
}

local function spareIfSafe(_, target, info)
  if target.world.time < (target.data.safeUntil or 0) then info.amount = 0 end
end

salvo.target "pilot" {
  doc = "The player in the boss scene. Only the dot in the middle can be hit.",
  shape = salvo.sphere(0.08), layer = "pilot", team = "player", health = LIVES, survivesDeath = true,
  components = { salvo.Grazing { radius = 0.6 } },
  onBeforeDamage = spareIfSafe,
  onGraze = function(_, pilot, shot) pilot.world:sendMessage("graze", shot) end,
  onDamage = function(_, pilot, info)
    if info.amount == 0 then return end
    pilot.data.safeUntil = pilot.world.time + SAFE_SECONDS
    pilot.world:effect("bossBlast", pilot.position)
  end,
}

salvo.target "boss" {
  doc = "It has a life for each of its patterns.",
  shape = salvo.sphere(1.1), layer = "boss", team = "boss", health = PHASE_HEALTH, survivesDeath = true,
  onBeforeDamage = spareIfSafe,
  onDeath = function(_, boss) boss.world:sendMessage("endPhase") end,
}

local Boss = salvo.scene "boss" {
  doc = "A boss fight against the patterns in scripts/patterns.",
  seconds = 60,
  world = {
    plane = "xy", gravity = 0,
    bounds = { min = { -HALF_WIDTH, -HALF_HEIGHT }, max = { HALF_WIDTH, HALF_HEIGHT } },
  },
  view = {
    title = "Boss", order = 7,
    sky = 0x080616, horizon = 0x100A24, sunlight = 0xFFE8F0, sun = { -0.4, 0.6, 0.7 }, stars = 1, fog = 5000,
    help = {
      { "W A S D", "Fly" }, { "Left Shift", "Fly slowly" }, { "Space or click", "Fire" }, { "X", "Bomb" },
      { "1 2 3", "Choose a pattern" },
    },
  },
}

function Boss:setup(world)
  self.pilot = world:addTarget("pilot", { position = START, data = { view = false, safeUntil = 0 } })
  self.boss = world:addTarget("boss", { position = LAIR, data = { view = false, safeUntil = 0 } })
  self.gun = world:addWeapon("pilotGun", { owner = self.pilot })
  self.gun:equip()
  self.bombs, self.grazes, self.beaten, self.cancelled, self.labels = BOMBS, 0, 0, 0, {}
  self:startPhase(world, 1)
end

function Boss:startPhase(world, phase)
  if self.play then self.play:cancel() end
  if not self.boss.alive then self.boss:revive() end
  self.phase, self.boss.health, self.boss.data.safeUntil = phase, PHASE_HEALTH, world.time + PAUSE_SECONDS
  local rank = math.min(1, 0.4 + 0.1 * self.beaten)
  self.play = self.boss:play(PHASES[phase].pattern, { aim = self.pilot, rank = rank })
end

function Boss:endPhase(world)
  self.beaten, self.nextPhaseAt = self.beaten + 1, world.time + PAUSE_SECONDS
  world:effect("bossBlast", self.boss.position)
  world:cancelShots { team = "boss" }
end

function Boss:graze(world, shot)
  self.grazes = self.grazes + 1
  world:effect("grazeSpark", shot.position)
  if self.grazes % GRAZES_PER_BOMB ~= 0 or self.bombs == BOMBS then return end
  self.bombs = self.bombs + 1
  hud.addLabel(self.labels, world.time, self.pilot.position, "+1 BOMB", hud.AMBER)
end

-- How far the last bomb's wave has got, from 0 to 1, or nil once it is over.
function Boss:bombProgress(time)
  local progress = self.bomb and (time - self.bomb.time) / BOMB_SECONDS
  return progress and progress >= 0 and progress <= 1 and progress or nil
end

local function bombRadius(progress) return 1 + (BOMB_RADIUS - 1) * progress end

function Boss:useBombs(world, isWanted)
  if isWanted and self.bombs > 0 and not self:bombProgress(world.time) then
    self.bombs, self.bomb = self.bombs - 1, { time = world.time, center = self.pilot.position }
  end
  local progress = self:bombProgress(world.time)
  if not progress then return end
  local count = world:cancelShots { team = "boss", center = self.bomb.center, radius = bombRadius(progress) }
  self.cancelled = self.cancelled + count
end

local function withinField(point)
  return vec3(stage.clamp(point.x, 0.5 - HALF_WIDTH, HALF_WIDTH - 0.5),
    stage.clamp(point.y, 0.5 - HALF_HEIGHT, HALF_HEIGHT - 0.5))
end

-- It keeps under the boss, and sidesteps each shot that will pass close. Gives its velocity, and
-- whether to bomb.
function Boss:steerAlone(world)
  local position, threats = self.pilot.position, 0
  local way = (vec3(self.boss.position.x, START.y + 1) - position) * 0.25
  for _, shot in ipairs(world:findProjectiles(position, 2)) do
    local offset, velocity = position - shot.position, shot.velocity
    local seconds = offset:dot(velocity) / math.max(velocity:lengthSquared(), 1e-6)
    local miss = offset - velocity * math.max(seconds, 0)
    if shot.team == "boss" and miss:length() < 0.5 then
      local aside = miss:length() > 1e-3 and miss:normalized() or velocity:cross(FACING):normalized()
      way = way + aside * ((0.5 - miss:length()) * 3 / (0.3 + offset:length()))
      threats = threats + 1
    end
  end
  return way / math.max(way:length(), 1) * CAREFUL_SPEED, threats >= 5
end

function Boss:obeyKeys(world)
  for phase = 1, #PHASES do
    if host.wasPressed(tostring(phase)) then
      world:cancelShots { team = "boss" }
      self:startPhase(world, phase)
    end
  end
  local speed = host.isDown "Left Shift" and CAREFUL_SPEED or SPEED
  return vec3(controls.movement()) * speed, host.wasPressed "X"
end

function Boss:onUpdate(world, dt)
  if not self.pilot.alive then
    self.pilot:revive()
    self.pilot.position, self.bombs, self.triggers = START, BOMBS, {}
  end
  if not self.boss.alive and world.time >= self.nextPhaseAt then
    self:startPhase(world, self.phase % #PHASES + 1)
  end
  if self.boss.alive then
    self.boss:moveTo(self.boss.position:lerp(LAIR + { 2 * math.sin(world.time * 0.4), 0 }, math.min(1, dt)))
  end

  local hasPlayer = controls.hasPlayer()
  local velocity, wantsBomb = (hasPlayer and self.obeyKeys or self.steerAlone)(self, world)
  self.pilot:moveTo(withinField(self.pilot.position + velocity * dt))
  self.gun:setEye(self.pilot.position, stage.UP)
  controls.setTrigger(self, self.gun, not hasPlayer or host.isDown "Space" or host.isDown "Left Mouse")
  self:useBombs(world, wantsBomb)
end

function Boss:onFinish()
  print(("%d patterns beaten, %d grazes, %d shots bombed"):format(self.beaten, self.grazes, self.cancelled))
end

local function drawField()
  local corner = vec3(HALF_WIDTH, HALF_HEIGHT)
  for side = 1, 4 do
    local following = side % 2 == 1 and vec3(-corner.x, corner.y) or vec3(corner.x, -corner.y)
    host.glow(corner, following, 0.08, 0x5048B0, 0.8)
    corner = following
  end
end

function Boss:drawBoss(time)
  local color = self.boss.alive and PHASES[self.phase].color or hud.GREY
  host.bodySpace(self.boss)
  host.ball(stage.ZERO, 0.8, 0x383050)
  host.ball(FACING * 0.55, 0.36, color, 1)
  for spike = 1, 10 do
    local way = stage.UP:rotated(FACING, spike * 36 + time * 25)
    host.cone(way * 0.7, way * (spike % 2 == 0 and 1.5 or 1.15), 0.2, color, 0.35)
  end
end

function Boss:drawPilot(time)
  host.bodySpace(self.pilot)
  host.circle(stage.ZERO, FACING, self.pilot:getComponent("Grazing").radius, hud.BLUE, 0.45)
  if time < self.pilot.data.safeUntil and time % 0.2 < 0.1 then return end
  host.cone(vec3(0, -0.35, -0.3), vec3(0, 0.55, -0.3), 0.24, 0x7890B8)
  for side = -1, 1, 2 do
    host.cone(vec3(0.3 * side, -0.45, -0.3), vec3(0.3 * side, 0.1, -0.3), 0.09, hud.BLUE, 0.4)
  end
  host.ball(stage.ZERO, 0.1, hud.WHITE, 1)
end

function Boss:drawStatus()
  local phase, x = PHASES[self.phase], host.screenSize().x - hud.MARGIN - 230
  local y = host.screenSize().y - hud.MARGIN - 68
  hud.panel(x, y, 230, 68)
  host.boldText(phase.pattern:upper(), x + 16, y + 10, 14, phase.color)
  host.text(("Edit patterns/%s.lua"):format(phase.pattern), x + 16, y + 29, 13, hud.GREY)
  hud.bar(x + 16, y + 53, 198, math.max(self.boss.health, 0) / PHASE_HEALTH, phase.color)
  hud.figures({
    { "LIVES", ("%.0f"):format(math.max(self.pilot.health, 0)), hud.GREEN },
    { "BOMBS", self.bombs, hud.AMBER }, { "GRAZES", self.grazes },
  }, 66)
end

function Boss:onDraw(_, time)
  stage.look(vec3(0, 0, 40), stage.ZERO, 25.4)
  drawField()
  self:drawBoss(time)
  self:drawPilot(time)
  host.space()
  local progress = self:bombProgress(time)
  for ring = 0, progress and 3 or -1 do
    host.circle(self.bomb.center, FACING, bombRadius(progress) - 0.12 * ring, hud.WHITE, 1 - ring / 4)
  end
  hud.drawLabels(self.labels, time, 15)
  self:drawStatus()
end
