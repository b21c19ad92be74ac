-- The demo imports a dropped BulletML file as "droppedPattern", at 5 cm to a unit, and starts this scene.
local salvo = require "salvo"
local controls = require "scenes.common.controls"
local hud = require "scenes.common.hud"
local stage = require "scenes.common.stage"

local vec3, host = salvo.vec3, salvo.host

local CORNER, EMITTER, SHIP_SPEED = vec3(9, 10, 0), vec3(0, 5.5, 0), 9
local SHORTEST_REST, LONGEST_REST = 1, 8

salvo.projectile "droppedBullet" {
  doc = "What a dropped BulletML file fires.",
  startSpeed = 3, -- One unit a frame.
  maxLifeTime = 60,
  collisionRadius = 0.08,
  collisionBehaviour = "destroy",
  components = { salvo.ImpactDamage { damage = 1 } },
  view = { color = 0xFF70C0, size = 0.2, slot = false },
}

local Player = salvo.scene "bulletml" {
  doc = "Plays a BulletML file that you drop on the window.",
  seconds = 10,
  world = { plane = "xy", bounds = { min = -CORNER, max = CORNER } },
  view = {
    title = "BulletML", order = 90, eye = { 0, 0, 22 }, focus = { 0, 0, 0 },
    sky = 0x060812, horizon = 0x0C1024, stars = 0.5,
    help = { { "W A S D", "Dodge" }, { "Q, E", "Lower and raise the rank" } },
  },
}

function Player:setup(world)
  self.rank, self.hits, self.activeAt = 5, 0, -LONGEST_REST
  self.ship = world:addTarget {
    shape = salvo.sphere(0.12), position = { 0, -7 }, team = "player",
    data = { view = { color = hud.WHITE, glow = 1 } },
  }
end

local function steer(self, world, dt)
  if not controls.hasPlayer() then return self.ship:moveTo { 4 * math.sin(world.time * 0.7), -7 } end
  local goal = self.ship.position + vec3(controls.movement()) * (SHIP_SPEED * dt)
  self.ship:moveTo { stage.clamp(goal.x, -CORNER.x, CORNER.x), stage.clamp(goal.y, -CORNER.y, CORNER.y) }
  local change = (host.wasPressed "E" and 1 or 0) - (host.wasPressed "Q" and 1 or 0)
  if change == 0 then return end
  if self.play then self.play:cancel() end
  self.rank, self.activeAt = stage.clamp(self.rank + change, 0, 10), world.time - LONGEST_REST
end

function Player:onUpdate(world, dt)
  steer(self, world, dt)
  for _, event in ipairs(world:events()) do
    if event.type == "damage" then self.hits = self.hits + 1 end
  end
  -- A pattern's bullets may go on with patterns of their own, so it waits for the field to clear.
  local rest = world.projectileCount > 0 and LONGEST_REST or SHORTEST_REST
  if self.play and self.play.alive then
    self.activeAt = world.time
  elseif world.time >= self.activeAt + rest and salvo.find("pattern", "droppedPattern") then
    self.play = world:play("droppedPattern", { position = EMITTER, aim = self.ship, rank = self.rank / 10 })
    self.activeAt = world.time
  end
end

function Player:onDraw(world)
  for side = -1, 1, 2 do
    host.line(CORNER * side, CORNER * vec3(side, -side, 0), hud.GREY, 0.5)
    host.line(CORNER * side, CORNER * vec3(-side, side, 0), hud.GREY, 0.5)
  end
  host.circle(EMITTER, vec3(0, 0, 1), 0.4, hud.AMBER)
  host.bodySpace(self.ship)
  host.cone(vec3(0, -0.35, -0.3), vec3(0, 0.55, -0.3), 0.3, hud.BLUE, 0.6)
  hud.figures { { "BULLETS", world.projectileCount }, { "HITS", self.hits }, { "RANK", self.rank / 10 } }
  if self.play then return end
  local middle = host.screenSize() / 2
  host.boldText("Drop a BulletML file on this window", middle.x, middle.y, 24, hud.WHITE, 1, "center")
end
