local salvo = require "salvo"
local controls = require "scenes.common.controls"
local hud = require "scenes.common.hud"
local stage = require "scenes.common.stage"
local upgrades = require "cookbook.upgrades"

require "cookbook.flamethrower" -- For the status that the burn upgrade applies.

local vec3, host = salvo.vec3, salvo.host

local HALF_WIDTH, HALF_DEPTH, HEIGHT = 21, 12, 0.5
local HERO_SPEED, HERO_HEALTH, REPAIR_RATE, BITE_RATE, REACH = 6, 100, 4, 12, 1.1
local WALKERS, WALKER_HEALTH, RESPAWN_SECONDS, THINK_SECONDS = 160, 40, 1, 0.3
local KILLS_PER_UPGRADE = 12
local CROWD = { mask = { "walkers" } }

local UPGRADES = {
  { name = "pierce", color = hud.BLUE }, { name = "split", color = hud.AMBER },
  { name = "bounce", color = 0xC090FF }, { name = "burn", color = hud.RED },
  { name = "homing", color = hud.GREEN },
}

salvo.effect "walkerDust" { view = { color = 0x90D070, radius = 0.7, sparks = 10 } }

salvo.projectile "wandBolt" {
  doc = "A plain shot, to which the survivors scene adds its upgrades.",
  startSpeed = 24, maxLifeTime = 1.2, collisionRadius = 0.1, collisionMask = { "world", "walkers" },
  collisionBehaviour = "destroy", bounciness = 1, friction = 0,
  components = { salvo.ImpactDamage { damage = 10 } },
  view = { color = 0x60D0FF, size = 0.24, trail = 0.15, slot = false },
}

salvo.weapon "wand" {
  doc = "The hero's weapon in the survivors scene.",
  fireRate = 5, continuousFire = true, ammoPerShot = 0, aimRaycastLayers = { "world" },
  launchers = {
    salvo.Launcher { projectilePrefab = "wandBolt" },
    salvo.Launcher { projectilePrefab = "wandBolt", yaw = -9 },
    salvo.Launcher { projectilePrefab = "wandBolt", yaw = 9 },
  },
  view = { slot = false },
}

local Walker = salvo.target "walker" {
  doc = "It walks at the hero. When it dies it is switched off, and the same target comes back at the wall.",
  shape = salvo.sphere(0.45), layer = "walkers", team = "walkers", health = WALKER_HEALTH,
  survivesDeath = true,
}

-- It keeps its velocity between thoughts, so most ticks cost it no Lua.
function Walker:onAdd(walker) walker:every(THINK_SECONDS * (1 + walker.world:random() / 2), self, "think") end
function Walker:onRevive(walker) self:onAdd(walker) end

function Walker.think(_, walker)
  local position = walker.position
  if not walker.data.hero then return end
  local toHero = walker.data.hero.position - position
  local way = toHero:length() > REACH and toHero:normalized() or stage.ZERO
  for _, other in ipairs(walker.world:findTargets(position, 1.1, CROWD)) do
    way = way + (position - other.position):normalized() * 0.7
  end
  walker.velocity = stage.level(way) / math.max(way:length(), 1) * walker.data.speed
end

function Walker.onDamage(_, walker) walker.data.hurtAt = walker.world.time end

function Walker.onDeath(_, walker)
  walker.enabled = false
  walker.world:sendMessage("score", walker)
end

local Survivors = salvo.scene "survivors" {
  doc = "A horde, and five upgrades that stack on one weapon.",
  seconds = 60,
  world = { plane = "xz", gravity = 0 },
  view = {
    title = "Survivors", order = 8, horizon = 0x1C2838, fog = 400,
    sun = { -0.5, 0.8, 0.3 }, shadowRadius = 32,
    help = { { "W A S D", "Walk" }, { "1 to 5", "Switch an upgrade" } },
  },
}

local function anyGate(world)
  local along, side = 2 * world:random() - 1, world:random() < 0.5 and -1 or 1
  local x, z = HALF_WIDTH - 1, HALF_DEPTH - 1
  return world:random() < 0.6 and vec3(along * x, HEIGHT, side * z) or vec3(side * x, HEIGHT, along * z)
end

function Survivors:setup(world)
  local stone = { color = 0x586078 }
  stage.addGround(world, 0x28323C, 2)
  for side = -1, 1, 2 do
    stage.addBlock(world, { 0, 0, side * (HALF_DEPTH + 0.4) }, { 2 * HALF_WIDTH + 1.6, 1.2, 0.8 }, stone)
    stage.addBlock(world, { side * (HALF_WIDTH + 0.4), 0, 0 }, { 0.8, 1.2, 2 * HALF_DEPTH }, stone)
  end
  self.hero = world:addTarget {
    position = { 0, HEIGHT, 0 }, team = "hero", health = HERO_HEALTH, survivesDeath = true,
    data = { view = false },
  }
  self.wand = world:addWeapon("wand", { owner = self.hero })
  self.wand:equip()
  self.walkers, self.fallen, self.labels, self.has = {}, {}, {}, {}
  self.kills, self.earned, self.falls = 0, 0, 0
  for index = 1, WALKERS do
    self.walkers[index] = world:addTarget("walker", {
      position = anyGate(world),
      data = { view = false, hero = self.hero, speed = 1.4 + 1.4 * world:random(), hurtAt = -1 },
    })
  end
end

function Survivors:setUpgrade(world, upgrade, isOn)
  self.has[upgrade.name] = isOn
  if not isOn then return self.wand:removeModifier(upgrade.name) end
  self.wand:addModifier(upgrade.name, upgrades[upgrade.name])
  hud.addLabel(self.labels, world.time, self.hero.position, upgrade.name:upper(), upgrade.color)
end

function Survivors:score(world, walker)
  world:effect("walkerDust", walker.position)
  self.fallen[#self.fallen + 1] = { walker = walker, returnsAt = world.time + RESPAWN_SECONDS }
  self.kills = self.kills + 1
  -- Each takes more kills than the one before.
  local level = self.earned + 1
  if level > #UPGRADES or self.kills < KILLS_PER_UPGRADE * level * (level + 1) / 2 then return end
  self.earned = level
  self:setUpgrade(world, UPGRADES[level], true)
end

function Survivors:respawn(world)
  while self.fallen[1] and self.fallen[1].returnsAt <= world.time do
    local walker = table.remove(self.fallen, 1).walker
    walker:revive()
    walker.position, walker.velocity, walker.enabled = anyGate(world), stage.ZERO, true
  end
  if self.hero.alive then return end
  self.hero:revive()
  self.falls, self.triggers = self.falls + 1, {}
end

-- It circles the middle, and backs away from what is near.
function Survivors:steerAlone(world, near)
  local position = self.hero.position
  local way = stage.level(stage.heading(world.time * 20):forward() * 4 - position) * 0.15
  for _, walker in ipairs(near) do
    local away = position - walker.position
    way = way + away / math.max(away:lengthSquared(), 0.1)
  end
  return way / math.max(way:length(), 1)
end

function Survivors:obeyKeys(world)
  for index, upgrade in ipairs(UPGRADES) do
    if host.wasPressed(tostring(index)) then self:setUpgrade(world, upgrade, not self.has[upgrade.name]) end
  end
  local right, forward = controls.movement()
  return vec3(right, 0, -forward)
end

function Survivors:onUpdate(world, dt)
  self:respawn(world)
  local hero, position = self.hero, self.hero.position
  local near = world:findTargets(position, 4, CROWD)
  local way = controls.hasPlayer() and self:obeyKeys(world) or self:steerAlone(world, near)
  local goal = position + way * (HERO_SPEED * dt)
  hero:moveTo {
    stage.clamp(goal.x, 1 - HALF_WIDTH, HALF_WIDTH - 1), HEIGHT,
    stage.clamp(goal.z, 1 - HALF_DEPTH, HALF_DEPTH - 1),
  }

  local prey = near[1] or world:findTargets(position, 2 * HALF_WIDTH, CROWD)[1]
  local toPrey = prey and stage.level(prey.position - position) or stage.ZERO
  self.wand:setEye(position, toPrey:length() > 1e-6 and toPrey or self.wand.direction)
  controls.setTrigger(self, self.wand, prey ~= nil)

  hero.health = math.min(HERO_HEALTH, hero.health + REPAIR_RATE * dt)
  local biters = #world:findTargets(position, REACH, CROWD)
  if biters > 0 then hero:damage(biters * BITE_RATE * dt) end
end

function Survivors:onFinish()
  print(("%d walkers killed, %d upgrades, %d falls"):format(self.kills, self.earned, self.falls))
end

local function drawWalker(walker, time)
  local isHurt, isBurning = time - walker.data.hurtAt < 0.06, walker:stacks "burning" > 0
  local color = isHurt and hud.WHITE or isBurning and 0xFF7030 or 0x68A058
  local bob, ahead = stage.UP * (0.06 * math.sin(time * 5 * walker.data.speed)), walker.velocity:normalized()
  host.bodySpace(walker)
  host.cone(stage.UP * -HEIGHT, bob + stage.UP * 0.7, 0.45, color, (isHurt or isBurning) and 0.6 or 0)
  host.ball(bob + stage.UP * 0.5 + ahead * 0.15, 0.25, 0xC0D0A0)
end

function Survivors:drawUpgrades()
  local screen = host.screenSize()
  local x, y = screen.x - hud.MARGIN - 20 - 84 * #UPGRADES, screen.y - hud.MARGIN - 48
  hud.panel(x, y, 20 + 84 * #UPGRADES, 48)
  for index, upgrade in ipairs(UPGRADES) do
    local left, isOn = x + 84 * index - 68, self.has[upgrade.name]
    host.boldText(upgrade.name:upper(), left, y + 10, 14, upgrade.color, isOn and 1 or 0.3)
    hud.bar(left, y + 33, 72, isOn and 1 or 0, upgrade.color)
  end
end

function Survivors:onDraw(_, time)
  stage.look(vec3(0, 42, 25), vec3(0, 0, 1.6), 34)
  for _, walker in ipairs(self.walkers) do
    if walker.alive then drawWalker(walker, time) end
  end
  host.bodySpace(self.hero)
  host.cone(stage.UP * -HEIGHT, stage.UP, 0.55, hud.BLUE, 0.3)
  host.ball(stage.UP * 0.85, 0.3, hud.WHITE, 0.3)
  host.cylinder(stage.ZERO, self.wand.direction * 1.1, 0.06, hud.WHITE, 1)
  host.light(stage.UP * 2, 8, hud.BLUE, 0.5)
  host.space()
  hud.drawLabels(self.labels, time, 17)
  self:drawUpgrades()
  local health = math.max(self.hero.health, 0)
  hud.figures {
    { "KILLS", self.kills }, { "HEALTH", ("%.0f%%"):format(health), health < 40 and hud.RED or hud.GREEN },
  }
end
