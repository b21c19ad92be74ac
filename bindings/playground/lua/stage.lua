-- The scenes in which the playground shows a weapon, a projectile or a pattern. Each plays itself until it
-- gets setAutomatic(false), and takes the messages aimAt(point) and setTrigger(isDown).
local salvo = require "salvo"

local stage = {}

local EYE = salvo.vec3(0, 1.5, 0)
local MAX_PROJECTILES = 20000
-- A volley holds the trigger for this long, which is enough to draw a bow or to spin up a minigun.
local HOLD_SECONDS, REST_SECONDS = 1.2, 0.3

local FIGURE = salvo.compound {
  { shape = salvo.capsule({ 0, 0.35, 0 }, { 0, 1.1, 0 }, 0.35), name = "body" },
  { shape = salvo.sphere(0.2), position = { 0, 1.65, 0 }, name = "head" },
}

local function addFigure(world, position, options)
  options.shape, options.position, options.survivesDeath = FIGURE, position, true
  return world:addTarget(options)
end

local function furnish(self, world)
  world:addCollider { shape = salvo.plane { 0, 1, 0 }, material = "ground" }
  world:addCollider { shape = salvo.box { 0.6, 4, 16 }, position = { 24, 2, 0 }, material = "concrete" }
  world:addCollider { shape = salvo.box { 0.1, 2, 2 }, position = { 12, 1, -7 }, material = "wood" }
  self.shooter = addFigure(world, { 0, 0, 0 }, { team = "player", data = { view = { color = 0x5AA9E6 } } })
  self.dummies, self.diedAt = {}, {}
  for index, position in ipairs { { 8, 0, 2 }, { 15, 0, -3 }, { 20, 0, 0 }, { -1.2, 0, -0.8 } } do
    self.dummies[index] = addFigure(world, position, { team = "enemy", health = 100 })
  end
  self.aim, self.volleys, self.changesAt, self.isAutomatic = self.dummies[1].center, 0, 0, true
end

local function tendDummies(self, world)
  self.dummies[3]:moveTo { 20, 0, 5 * math.sin(world.time / 2) }
  for index, dummy in ipairs(self.dummies) do
    self.diedAt[index] = dummy.health <= 0 and (self.diedAt[index] or world.time) or false
    if self.diedAt[index] and world.time > self.diedAt[index] + 1 then dummy:revive() end
  end
end

local function playAutomatically(self, world)
  if not self.isAutomatic then return end
  local isDue = world.time >= self.changesAt
  if isDue and not self.isDown then self.volleys = self.volleys + 1 end
  local dummy = self.dummies[self.isMelee and 4 or 1 + (self.volleys - 1) % 3]
  world:sendMessage("aimAt", dummy.center + { 0, 0.3, 0 })
  if not isDue then return end
  self.changesAt = world.time + (self.isDown and REST_SECONDS or HOLD_SECONDS)
  world:sendMessage("setTrigger", not self.isDown)
end

local function setAutomatic(self, world, isAutomatic)
  if self.isAutomatic and not isAutomatic and self.isDown then world:sendMessage("setTrigger", false) end
  self.isAutomatic = isAutomatic
end

local function headingOf(self) return self.aim == EYE and salvo.vec3(1, 0, 0) or self.aim - EYE end

local function range(scene)
  scene.world = { maxProjectiles = MAX_PROJECTILES, maxReplayEvents = 0 }
  scene.view = { eye = { -3, 6, 15 }, focus = { 10, 0.5, 0 } }
  scene.setAutomatic = setAutomatic
  return scene
end

---@param name string
---@param mode integer
---@return table # The fields of a scene.
function stage.weapon(name, mode)
  local scene = range {}
  function scene:setup(world)
    furnish(self, world)
    self.weapon = world:addWeapon(name, { owner = self.shooter })
    self.weapon:equip()
  end
  function scene:onUpdate(world)
    local weapon = self.weapon
    tendDummies(self, world)
    self.isMelee = weapon:getField("fireType", mode) == "melee"
    weapon:addAmmo(1000, mode)
    -- These wait for the game's animation if their delay is false.
    if weapon.state == "equipping" and weapon:getField "equipAnimDelay" == false then
      weapon:onEquipFinished()
    end
    if weapon.state == "reloading" and weapon:getField("reloadAnimDelay", mode) == false then
      weapon:onReloadFinished()
    end
    if self.isDown or weapon.state ~= "equipping" then playAutomatically(self, world) end
  end
  function scene:aimAt(_, point)
    self.aim = point
    self.weapon:setEye(EYE, headingOf(self))
  end
  function scene:setTrigger(_, isDown)
    self.isDown = isDown
    if isDown then self.weapon:startFiring(mode) else self.weapon:stopFiring(mode) end
  end
  return scene
end

---@param name string
---@return table
function stage.projectile(name)
  local scene = range { setup = furnish }
  function scene:onUpdate(world)
    tendDummies(self, world)
    playAutomatically(self, world)
  end
  function scene:aimAt(_, point) self.aim = point end
  function scene:setTrigger(world, isDown)
    self.isDown = isDown
    if not isDown then return end
    local aim = world:findTargets(self.aim, 1, { enemiesOf = self.shooter })[1] or self.aim
    world:launch(name, { position = EYE, direction = headingOf(self), owner = self.shooter, aim = aim })
  end
  return scene
end

---@param name string
---@return table
function stage.pattern(name)
  local plane = assert(salvo.find("pattern", name), "there is no such pattern").plane
  local function place(right, ahead)
    return plane == "xy" and salvo.vec3(right, ahead, 0) or salvo.vec3(right, 0, -ahead)
  end
  local scene = {
    world = {
      plane = plane, maxProjectiles = MAX_PROJECTILES, maxReplayEvents = 0,
      bounds = { min = { -24, -24, -24 }, max = { 24, 24, 24 } },
    },
    view = { eye = { 0, 18, 28 }, focus = { 0, 0, 0 } },
    setAutomatic = setAutomatic,
  }
  function scene:setup(world)
    self.isAutomatic = true
    -- The bundled patterns hit only the layer "pilot".
    self.pilot = world:addTarget {
      shape = salvo.sphere(0.35), position = place(0, -9), team = "player", layer = "pilot",
      data = { view = { color = 0x5AA9E6 } },
    }
  end
  function scene:onUpdate(world)
    if not self.isAutomatic then return end
    self.pilot:moveTo(place(6 * math.sin(world.time / 2), -9))
    if world.time >= (self.startsAt or 0) then world:sendMessage("setTrigger", true) end
  end
  function scene:aimAt(_, point) self.pilot.position = point end
  function scene:setTrigger(world, isDown)
    if not isDown or self.play and self.play.alive then return end
    self.startsAt = world.time + 1
    self.play = world:play(name, { position = place(0, 5), aim = self.pilot, team = "boss" })
  end
  return scene
end

---@param name string
---@return table
function stage.scene(name) return { extends = name } end

return stage
