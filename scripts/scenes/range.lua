-- It names no weapon and no prefab, so it serves for any folder of scripts.
local salvo = require "salvo"
local course = require "scenes.range.course"
local dummies = require "scenes.range.dummies"
local hands = require "scenes.range.hands"
local player = require "scenes.range.player"
local sights = require "scenes.range.sights"
local stage = require "scenes.common.stage"
local turret = require "scenes.range.turret"

stage.loadArsenal()

-- This one looks for what the arsenal has defined.
local upgrades = require "scenes.range.upgrades"

local levelPath = salvo.host.levelPath and salvo.host.levelPath() or ...

local Range = salvo.scene "range" {
  doc = "Every weapon, against moving dummies.",
  seconds = 60,
  view = {
    title = "Range", order = 1, capturesMouse = true, horizon = 0xA08488, fog = 650,
    help = {
      { "Mouse", "Look" }, { "W A S D", "Walk" }, { "Space", "Jump" }, { "Left button", "Fire" },
      { "Right, middle", "Second and third fire modes" }, { "R", "Reload" }, { "1 to 0", "Choose a weapon" },
      { "Q, E or wheel", "Previous and next weapon" }, { "F, Shift F", "Try each projectile by itself" },
      { "Z, X, C, V, K", "Switch an upgrade on or off" },
    },
  },
}

function Range:setup(world)
  self.layout = course.build(world, levelPath)
  self.me, self.hands = player.new(world, self.layout), {}
  self.upgrades, self.turret = {}, self.layout.turret and turret.new(world, self.layout.turret)
  dummies.setup(self, world)
end

function Range:onUpdate(world, dt)
  -- Adding a weapon's file sends this scene no onReload, so it polls for new weapons.
  if world.time % 0.2 < dt then player.arm(self.me, world) end
  dummies.update(self, world, dt)
  if self.turret then turret.update(self.turret, world, self.me) end
  upgrades.update(self.upgrades, self.me.inventory)
  sights.update(self, world)
  hands.update(self.hands, world)
  player.update(self, world, dt)
end

function Range:showDamage(world, dummy, info) dummies.showDamage(self, world, dummy, info) end

function Range:knockDown(world, dummy, info) dummies.knockDown(self, world, dummy, info) end

function Range:onFinish()
  print(("%d dummies downed with %d weapons"):format(self.kills, #self.me.names))
end

local function weaponInHand(inventory)
  for _, weapon in ipairs(inventory.weapons) do
    if weapon.alive and weapon.state ~= "none" then return weapon end
  end
end

function Range:onDraw(world, time, blend)
  local me = self.me
  local camera = { eye = player.eye(me, blend), gaze = player.gaze(me, blend), walked = me.walked }
  salvo.host.camera(camera.eye, camera.gaze, 56)
  if self.layout.isMesh then salvo.host.light(camera.eye + stage.UP, 30, 0xFFE0B8, 0.22) end
  course.draw(self.layout)
  dummies.draw(self, time, blend)
  upgrades.draw(self.upgrades)
  local weapon = weaponInHand(me.inventory)
  if weapon then
    hands.draw(self.hands, weapon, camera, time)
    sights.draw(self, world, weapon, hands.progress(self.hands, weapon, time), time)
  end
end
