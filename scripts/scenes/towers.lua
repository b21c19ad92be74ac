local salvo = require "salvo"
local controls = require "scenes.common.controls"
local hud = require "scenes.common.hud"
local stage = require "scenes.common.stage"

stage.loadArsenal()

local vec3, host = salvo.vec3, salvo.host

local PATH = {
  vec3(-30, 0, -8), vec3(-12, 0, -8), vec3(-12, 0, 6), vec3(-1, 0, 6), vec3(-1, 0, -7), vec3(10, 0, -7),
  vec3(10, 0, 4), vec3(19, 0, 4),
}
local EYE = vec3(0, 28, 32)
local CREEP_RADIUS, CREEPS_PER_WAVE, WAVE_SECONDS, MAX_TOWERS = 0.55, 14, 11, 20
local SHELL_SPEED = 13

salvo.projectile "towerBolt" {
  doc = "A slow bolt that never misses. If its aim dies first, it fizzles out where it is.",
  extends = "towerArrow",
  startSpeed = 9, explosionPrefab = "zap",
  components = { salvo.ChaseMovement { whenTargetLost = "explode" }, salvo.ImpactDamage { damage = 35 } },
  view = { color = 0xB070FF, size = 0.4, trail = 0.5 },
}

salvo.target "creep" {
  doc = "Walks the path of the towers scene.",
  onDeath = function(_, creep, blow) creep.world:sendMessage("bury", creep, blow) end,
}

local TOWERS = {
  archer = { prefab = "towerArrow", range = 11, period = 0.4, height = 3.2, color = 0x52A8FF },
  mage = { prefab = "towerBolt", range = 13, period = 0.9, height = 3.8, color = 0xB070FF },
  mortar = { prefab = "mortarShell", range = 16, period = 2.2, height = 1.4, color = 0xFF9A3C },
}
local FIRST_TOWERS = {
  { "archer", -16, -4 }, { "mortar", -6.5, -3 }, { "mage", -16, 4 }, { "archer", -6.5, 2.5 },
  { "mortar", 4.5, 3 }, { "mage", 4.5, -3 }, { "archer", 14, 0 },
}
local BUILD_KEYS = { { "Left Mouse", "archer" }, { "Right Mouse", "mortar" }, { "Middle Mouse", "mage" } }

-- Gives nil beyond the end.
local function pathPoint(distance)
  for index = 2, #PATH do
    local length = PATH[index]:distance(PATH[index - 1])
    if distance <= length then
      return PATH[index - 1]:lerp(PATH[index], distance / length) + stage.UP * CREEP_RADIUS
    end
    distance = distance - length
  end
end

local function distanceToPath(point)
  local least = math.huge
  for index = 2, #PATH do
    local from, span = PATH[index - 1], PATH[index] - PATH[index - 1]
    local nearest = from + span * stage.clamp((point - from):dot(span) / span:lengthSquared(), 0, 1)
    least = math.min(least, nearest:distance(point))
  end
  return least
end

local Towers = salvo.scene "towers" {
  doc = "Arrows that never miss, and shells that lead.",
  seconds = 60,
  view = {
    title = "Towers", order = 3, fog = 160, horizon = 0x283858, sun = { -0.7, 0.5, 0.3 }, shadowRadius = 52,
    help = {
      { "Left button", "Build an archer" }, { "Right button", "Build a mortar" },
      { "Middle button", "Build a mage" }, { "X", "Pull down the nearest tower" },
    },
  },
}

function Towers:build(kind, position)
  if #self.towers == MAX_TOWERS then table.remove(self.towers, 1) end
  self.towers[#self.towers + 1] = { kind = kind, position = position, readyAt = 0, aim = vec3(0, 1, 0.3) }
end

function Towers:setup(world)
  stage.addGround(world, 0x3A5C44, 2)
  self.towers, self.creeps, self.labels, self.marks = {}, {}, {}, {}
  self.sent, self.kills, self.escaped, self.orphans = 0, 0, 0, 0
  for _, tower in ipairs(FIRST_TOWERS) do
    self:build(tower[1], vec3(tower[2], 0, tower[3]))
  end
end

function Towers:bury(world, creep, blow)
  self.kills = self.kills + 1
  world:effect("zap", creep.position)
  local orphan = nil
  for _, shot in ipairs(creep.data.incoming) do
    if shot.alive and shot ~= blow.projectile then
      self.orphans = self.orphans + 1
      orphan = shot
    end
  end
  if orphan then hud.addLabel(self.labels, world.time, orphan.position, "target lost", hud.WHITE) end
end

function Towers:sendCreep(world)
  local isRunner = self.sent % 4 == 3
  local health = (isRunner and 120 or 200) * (1 + self.sent // CREEPS_PER_WAVE % 4 / 3)
  self.sent = self.sent + 1
  self.creeps[#self.creeps + 1] = world:addTarget("creep", {
    shape = salvo.sphere(CREEP_RADIUS), position = pathPoint(0), team = "creeps", health = health,
    data = {
      view = { color = isRunner and 0xF0D040 or 0xE04848 },
      distance = 0, speed = isRunner and 6 or 4.2, fullHealth = health, incoming = {},
    },
  })
end

function Towers:march(creep, dt)
  local data = creep.data
  data.distance = data.distance + data.speed * dt
  local point = pathPoint(data.distance)
  if point then return creep:moveTo(point, salvo.lookRotation(point - pathPoint(data.distance - 1))) end
  self.escaped = self.escaped + 1
  creep:remove()
end

-- The path bends, so this iterates: a flight time gives the creep's place, which gives a better flight time.
local function leadAlongPath(world, muzzle, creep)
  local shot = nil
  for _ = 1, 3 do
    local place = pathPoint(creep.data.distance + creep.data.speed * (shot and shot.time or 2))
    shot = place and salvo.intercept {
      origin = muzzle, speed = SHELL_SPEED, position = place, gravity = world.gravity, arc = "high",
    }
    if not shot then return nil end
  end
  return shot
end

function Towers:shoot(world, tower, creep)
  local kind = TOWERS[tower.kind]
  local launch = { position = tower.position + stage.UP * (kind.height + 0.6), team = "towers" }
  if tower.kind == "mortar" then
    local shot = leadAlongPath(world, launch.position, creep)
    if not shot then return false end
    launch.direction, launch.speed = shot.direction, SHELL_SPEED
    self.marks[#self.marks + 1] = { point = stage.level(shot.point), time = world.time + shot.time }
  else
    launch.direction, launch.aim = creep.center - launch.position, creep
  end
  local projectile = world:launch(kind.prefab, launch)
  if launch.aim then table.insert(creep.data.incoming, projectile) end
  tower.aim, tower.readyAt = launch.direction:normalized(), world.time + kind.period
  return true
end

function Towers:guard(world, tower)
  if world.time < tower.readyAt then return end
  local creeps = world:findTargets(tower.position, TOWERS[tower.kind].range)
  -- A mortar picks from the back, as the front is often dead before a shell lands.
  local order = tower.kind == "mortar" and -1 or 1
  table.sort(creeps, function(a, b) return a.data.distance * order > b.data.distance * order end)
  for _, creep in ipairs(creeps) do
    if self:shoot(world, tower, creep) then return end
  end
end

local function pointedAt()
  local ray = host.pointerRay()
  return ray.y < -0.1 and EYE - ray * (EYE.y / ray.y) or nil
end

function Towers:isFree(place)
  for _, tower in ipairs(self.towers) do
    if tower.position:distance(place) < 2.2 then return false end
  end
  return distanceToPath(place) > 2.2
end

function Towers:obey()
  local place = pointedAt()
  if not place then return end
  for _, key in ipairs(BUILD_KEYS) do
    if host.wasPressed(key[1]) and self:isFree(place) then self:build(key[2], place) end
  end
  if host.wasPressed "X" then
    table.sort(self.towers, function(a, b) return a.position:distance(place) > b.position:distance(place) end)
    table.remove(self.towers)
  end
end

function Towers:onUpdate(world, dt)
  local due = self.sent // CREEPS_PER_WAVE * WAVE_SECONDS + self.sent % CREEPS_PER_WAVE * 0.45
  if world.time >= due then self:sendCreep(world) end
  if controls.hasPlayer() then self:obey() end
  stage.prune(self.creeps, function(creep) return creep.alive end)
  stage.prune(self.marks, function(mark) return mark.time > world.time end)
  for _, creep in ipairs(self.creeps) do
    self:march(creep, dt)
  end
  for _, tower in ipairs(self.towers) do
    self:guard(world, tower)
  end
end

function Towers:onFinish()
  local summary = "%d creeps killed, %d escaped, %d shots lost their target"
  print(summary:format(self.kills, self.escaped, self.orphans))
end

local function drawLand()
  for index = 2, #PATH do
    local from, to = PATH[index - 1], PATH[index]
    host.box(from:lerp(to, 0.5), vec3(2.4, 0.04 + index * 0.004, from:distance(to) + 2.4), 0x94845F, 0,
      salvo.lookRotation(to - from))
  end
  for tree = 1, 220 do
    local base = vec3(tree * 0.7549 % 1 * 88 - 44, 0, tree * 0.5698 % 1 * 50 - 33) + { math.sin(tree), 0, 0 }
    local size = 0.8 + tree * 7 % 5 * 0.14
    if (math.abs(base.x) > 24 or base.z < -12 or base.z > 11) and distanceToPath(base) > 3 then
      host.cone(base + stage.UP * 0.3, base + stage.UP * (2.6 * size), 1.2 * size, 0x2E5A40)
      host.cone(base + stage.UP * (1.5 * size), base + stage.UP * (3.6 * size), 0.85 * size, 0x3A6E48)
    end
  end
  host.space(PATH[#PATH] + { 1, 0, 0 })
  host.box(stage.UP * 1.5, vec3(3.6, 3, 3.6), 0xA8A8B0)
  for corner = 0, 3 do
    local base = vec3(1.8, 0, 1.8):rotated(stage.UP, corner * 90)
    host.cylinder(base, base + stage.UP * 3.8, 0.7, 0xB8B8C0)
    host.cone(base + stage.UP * 3.8, base + stage.UP * 5.2, 0.9, 0x3C78C8)
  end
end

local function drawTower(tower)
  local kind = TOWERS[tower.kind]
  local top = stage.UP * kind.height
  local muzzle = top + stage.UP * 0.6
  host.space(tower.position)
  host.cylinder(stage.ZERO, stage.UP * 0.4, 1.15, 0x787C88)
  host.cylinder(stage.ZERO, top * 0.9, 0.75, 0xB0B0B8)
  host.cylinder(top - stage.UP * 0.35, top, 1, kind.color, 0.15)
  if tower.kind == "mage" then
    host.box(muzzle + stage.UP * 0.2, vec3(0.6, 0.6, 0.6), kind.color, 0.8, salvo.lookRotation(tower.aim))
    host.glow(muzzle, muzzle, 1.5, kind.color, 0.5)
  else
    host.ball(top + stage.UP * 0.2, 0.55, 0x3A404C)
    host.cylinder(top + stage.UP * 0.3, muzzle + tower.aim, tower.kind == "mortar" and 0.4 or 0.13, 0x4A5262)
  end
end

local function drawCreep(creep)
  host.bodySpace(creep)
  for side = -1, 1, 2 do
    local stride = 0.25 * side * math.sin(creep.data.distance * 4)
    host.ball(vec3(0.2 * side, 0.25, -0.42), 0.14, 0xFFFFFF, 0.5)
    host.cone(vec3(0.25 * side, 0.35, 0), vec3(0.5 * side, 0.85, -0.1), 0.14, 0xF0E8D8)
    host.ball(vec3(0.4 * side, -0.4, stride), 0.18, 0x402828)
  end
  hud.healthBar(stage.UP * 1.7, creep.health / creep.data.fullHealth)
end

function Towers:onDraw(_, time)
  stage.look(EYE, vec3(0, 1, -0.5), 35)
  drawLand()
  for _, tower in ipairs(self.towers) do
    drawTower(tower)
  end
  for _, creep in ipairs(self.creeps) do
    if creep.alive then drawCreep(creep) end
  end
  host.space(stage.UP * 0.12)
  for _, mark in ipairs(self.marks) do
    host.circle(mark.point, stage.UP, 0.4, TOWERS.mortar.color)
    host.circle(mark.point, stage.UP, 0.5 + 0.6 * (mark.time - time), TOWERS.mortar.color)
  end
  local place = controls.hasPlayer() and pointedAt()
  if place then host.circle(place, stage.UP, 1.1, self:isFree(place) and hud.GREEN or hud.RED) end
  host.space()
  hud.drawLabels(self.labels, time, 13)
  hud.figures {
    { "WAVE", (self.sent - 1) // CREEPS_PER_WAVE + 1 }, { "KILLED", self.kills }, { "ESCAPED", self.escaped },
    { "TARGETS LOST", self.orphans },
  }
end
