-- An owner who dies between two of a weapon's own looks.
local armoury = require "armoury"
local everyWay = require "every_way"
local salvo = require "salvo"
local steps = salvo.steps

local inEveryWay, ball = everyWay.inEveryWay(it), everyWay.ball

local function person(range, options)
  options = options or {}
  options.health, options.survivesDeath = 100, options.survivesDeath ~= false
  return ball(range, { 0, 0, 0 }, 0.3, options)
end

local dot = salvo.projectile "ownerDot" { startSpeed = 10, maxLifeTime = 5 }
local single = salvo.pattern "ownerSingle" { prefab = dot, steps.fire {} }
local gun = { fireType = "instantHit", fireRate = 2, continuousFire = true, instantHitDamage = 10 }
local rifle = salvo.weapon "ownerRifle" (gun)
local laser = salvo.weapon "ownerLaser" { fireType = "beam", damagePerSecond = 30, fireRate = 1 }

local Fate = salvo.component "OwnerFate" {}
function Fate.kill(_, w) w.owner:damage(100) end
function Fate.remove(_, w) w.owner:remove() end
function Fate.flicker(_, w)
  w.owner:damage(100)
  w.owner:revive()
end
function Fate.flickerAndPress(self, w)
  self:flicker(w)
  w:startFiring()
end
function Fate.onAdd() end
function Fate:plan(w, seconds, deed) w:after(seconds, self, deed) end

local function armed(range, definition, owner)
  local w = armoury.equipped(range, { extends = definition, components = { Fate {} } }, { owner = owner })
  w:startFiring()
  return w
end

describe("an owner who is revived between two shots", function()
  inEveryWay("must press again", function(r, kept)
    kept.target, kept.owner = ball(r, { 10, 0, 0 }, 1), person(r)
    kept.w = armed(r, rifle, kept.owner)
    r:run(1.1)
    kept.owner:damage(100)
    r:run(0.1)
    kept.owner:revive()
    assert.is_false(kept.w:isTriggerHeld())
    r:run(1)
    assert.equal(1000 - 3 * 10, kept.target.health)
    assert.is_true(kept.w:startFiring())
    r:run(0.7)
    assert.equal(1000 - 5 * 10, kept.target.health)
  end)

  -- Shots at 0, 0.5 and 1, and with the new press at 1.5 and 2.
  for deed, shots in pairs { flicker = 3, flickerAndPress = 5 } do
    inEveryWay("fires " .. shots .. " shots after a " .. deed .. " in one callback", function(r, kept)
      kept.target = ball(r, { 10, 0, 0 }, 1)
      armed(r, rifle, person(r)):sendMessage("plan", 1.13, deed)
      r:run(2.2)
      assert.equal(1000 - shots * 10, kept.target.health)
    end)
  end

  inEveryWay("does not take the old press to the next weapon", function(r, kept)
    kept.target, kept.owner = ball(r, { 10, 0, 0 }, 1), person(r)
    kept.inventory = r.world:addInventory({ rifle, rifle }, { owner = kept.owner })
    kept.inventory:setEye({ 0, 0, 0 }, { 1, 0, 0 })
    kept.inventory:startFiring()
    r:run(0.1)
    kept.owner:damage(100)
    kept.owner:revive()
    kept.inventory:next()
    r:run(1)
    assert.equal(1000 - 10, kept.target.health)
  end)
end)

describe("an owner who is revived without having died", function()
  inEveryWay("keeps the trigger", function(r, kept)
    kept.target, kept.owner = ball(r, { 10, 0, 0 }, 1), person(r)
    armed(r, rifle, kept.owner)
    r:run(0.1)
    kept.owner:revive()
    r:run(1)
    assert.equal(1000 - 3 * 10, kept.target.health)
  end)
end)

describe("a new owner", function()
  inEveryWay("can play a pattern", function(r, kept)
    kept.w = armed(r, rifle, person(r, { survivesDeath = false }))
    kept.w.owner:damage(100)
    r:run(0.6)
    kept.w.owner = person(r)
    kept.w:play(single)
    r:run(0.1)
    assert.equal(1, #r.world:projectiles())
  end)
end)

describe("a beam stops within the step", function()
  for _, case in ipairs { { "kill", true }, { "kill", false }, { "remove", false }, { "flicker", true } } do
    local deed, survives = case[1], case[2]
    inEveryWay(("at a %s, with survivesDeath %s,"):format(deed, survives), function(r, kept)
      kept.target = ball(r, { 10, 0, 0 }, 1)
      armed(r, laser, person(r, { survivesDeath = survives })):sendMessage("plan", 0.2221, deed)
      r:run(0.5)
      assert.near(1000 - 30 * 0.2221, kept.target.health, 1e-6)
    end)
  end

  inEveryWay("when another beam kills its owner", function(r, kept)
    kept.target = ball(r, { 10, 0, 0 }, 1)
    armed(r, laser, person(r))
    local killer = armoury.equipped(r, { extends = laser, damagePerSecond = 450 })
    killer:setEye({ 0, 0, 5 }, { 0, 0, -1 })
    killer:startFiring()
    r:run(0.5)
    assert.near(1000 - 30 * 100 / 450, kept.target.health, 1e-4)
  end)
end)
