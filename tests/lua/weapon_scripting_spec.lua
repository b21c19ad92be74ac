local salvo = require "salvo"
local armoury = require "armoury"
local ranges = require "range"

local atEveryRate = ranges.atEveryRate(it)
local equipped, tap, assertFails = armoury.equipped, armoury.tap, armoury.assertFails

describe("a weapon's scripts", function()
  it("get their messages in order, components first", function()
    local log = {}
    local function listener(prefix)
      local functions = {}
      for _, message in ipairs { "onTrigger", "onStateChange", "onFire", "onShot", "onUpdate" } do
        functions[message] = function(_, _, first, second)
          local detail = message == "onShot" and first.prefab.name or second == nil and first or second
          log[#log + 1] = ("%s%s %s"):format(prefix, message, detail)
        end
      end
      return functions
    end
    local range = ranges.new(4)
    local w = equipped(range, {
      components = { salvo.component "WeaponListener"(listener "") {} }, onFire = listener("own ").onFire,
    })
    tap(w)
    range:run(0.25)
    assert.same({
      "onStateChange equipping", "onStateChange idle", "onTrigger true", "onStateChange firing", "onFire 1",
      "own onFire 1", "onShot armouryRound", "onStateChange idle", "onTrigger false", "onUpdate 0.25",
    }, log)
  end)

  it("launch from a custom mode for the trigger's one round", function()
    local fields, shots = armoury.recordShots {
      fireType = "custom", clipSize = 5,
      onFire = function(_, w, mode)
        w:shoot(mode, { speed = 7 })
        w:shoot(mode, { lookAt = { 0, 9, 0 } })
      end,
    }
    local w = equipped(ranges.new(60), fields)
    tap(w)
    assert.same({ 2, 4 }, { #shots, w.currentAmmoInClip })
    ranges.assertNear({ 7, 0, 0 }, shots[1].velocity)
    ranges.assertNear({ 0, 100, 0 }, shots[2].velocity)
  end)

  it("pay for other shots in ammo and time, as one volley if the trigger does nothing", function()
    for fireType, left in pairs { projectile = 4, none = 3 } do
      local range = ranges.new(60)
      local w = equipped(range, { fireType = fireType, clipSize = 5 })
      assert.same({ true, fireType == "none" }, { w:shoot(), w:shoot() })
      range:run(0.4)
      assert.same({ false, false, left }, { w:canShoot(), w:shoot(), w.currentAmmoInClip })
      range:run(0.1)
      assert.is_true(w:shoot())
    end
  end)

  for _, message in ipairs { "onTrigger", "onStateChange", "onFire", "onShot", "onHit" } do
    for _, action in ipairs { "remove", "unequip", "reload", "stopFiring" } do
      it(("may call %s in %s"):format(action, message), function()
        local range, calls = ranges.new(60), 0
        armoury.ball(range, { 1, 0, 0 }, 0.5)
        for _, fireType in ipairs { "projectile", "instantHit", "melee" } do
          local w = equipped(range, {
            fireType = fireType, clipSize = 9, swing = {}, launchers = { armoury.launcher { count = 2 } },
            [message] = function(_, w)
              if not w.data.isArmed then return end
              calls, w.data.isArmed = calls + 1, false
              w[action](w)
            end,
          })
          w.data.isArmed = true
          w:startFiring()
          range:run(1)
          assert.is_true(w.state == "idle" or w.state == "none")
        end
        assert.is_true(calls > 0)
      end)
    end
  end

  atEveryRate("may fail without stopping the weapon", function(range)
    range.expectsErrors = true
    local w = equipped(range, { fireRate = 4, continuousFire = true, onFire = function() error "jammed" end })
    w:startFiring()
    range:run(1)
    range:assertTimes("launch", { 0, 0.25, 0.5, 0.75 })
    assert.equal(1, #range.errors)
  end)
end)

describe("a prediction", function()
  it("leaves alone the weapon that its projectile's script would change", function()
    local range, seen = ranges.new(60), nil
    local w = equipped(range, { clipSize = 5, maxAmmo = 9 }, { currentAmmo = 1 })
    local refund = ranges.prefab {
      maxLifeTime = 1,
      onLaunch = function(_, p)
        p.weapon:addAmmo(1)
        p.weapon.currentAmmoInClip = 0
        seen = p.weapon:getAmmo()
      end,
    }
    range.world:predict(refund, { weapon = w })
    assert.equal(5, seen)
    armoury.assertAmmo(w, 5, 1)
    range.world:launch(refund, { weapon = w })
    armoury.assertAmmo(w, 0, 2)
  end)
end)

describe("a weapon whose owner dies", function()
  atEveryRate("stops firing until it has another, and its shots still land", function(range)
    local owner, enemy = range.world:addTarget { health = 1 }, armoury.ball(range, { 81, 0, 0 }, 1)
    local w = equipped(range, { fireRate = 4, continuousFire = true }, { owner = owner })
    w:startFiring()
    range:run(0.3)
    owner:damage(1)
    range:run(1)
    range:assertTimes("collision", { 0.8, 1.05 })
    assert.same({ "idle", false, false }, { w.state, w:startFiring(), w:shoot() })
    w.owner = enemy
    assert.is_true(w:shoot())
  end)
end)

describe("a weapon in hand at a hot reload", function()
  local function define(text)
    assert(salvo.loadString(([[
      local salvo = require "salvo"
      salvo.weapon "reloaded" {
        fireType = "custom", continuousFire = true, clipSize = 10, maxAmmo = 20, %s,
        onFire = function(self, w) self.shots = (self.shots or 0) + 1; w.data.shots = self.shots end,
      }]]):format(text), "reloaded.lua"))
  end

  atEveryRate("keeps its ammo, trigger, self and modifiers, and takes the new values", function(range)
    define "fireRate = 2"
    local w = range.world:addWeapon "reloaded"
    w:equip()
    w:addModifier("kept", { aimSpread = 3 }, 5)
    w:startFiring()
    range:run(0.6)
    define "fireRate = 4"
    range:run(0.6)
    range:assertTimes("fire", { 0, 0.5, 0.75, 1 })
    assert.same({ 6, 4, 3 }, { w.currentAmmoInClip, w.data.shots, w.aimSpread })
  end)

  it("survives the loss of the mode that it is firing, and of its wait for the host", function()
    local range = ranges.new(60)
    define "equipAnimDelay = false, fireModes = { {}, { burstCount = 5 } }"
    local waiting, firing = range.world:addWeapon "reloaded", range.world:addWeapon "reloaded"
    waiting:equip()
    firing:equip()
    firing:onEquipFinished()
    firing:startFiring(2)
    define "equipAnimDelay = 0.5"
    range:run(2)
    assert.same({ "idle", "idle", 9 }, { waiting.state, firing.state, firing.currentAmmoInClip })
  end)
end)

describe("mistakes", function()
  it("in a definition are load errors with their line", function()
    for text, fault in pairs {
      ["fireRat = 3"] = "did you mean 'fireRate'",
      ["fireRate = 0"] = "fireRate must be at least",
      ['fireType = "hitscan"'] = "fireType must be",
      ["ammoPerShot = 3, clipSize = 2"] = "ammoPerShot (3) is above clipSize (2)",
      ["launchers = { salvo.Launcher {} }"] = "launchers[1] needs a projectilePrefab",
      ['launchers = { salvo.Launcher { projectilePrefab = "nothing" } }'] = "no projectile 'nothing'",
      ["launchers = { salvo.TimedFuse {} }"] = "expected a Launcher",
      ["components = { salvo.Launcher {} }"] = "belongs in a weapon's launchers",
      ["fireModes = { { maxAmmo = 3 } }"] = "fireModes[1]: maxAmmo needs clipSize",
      ['fireModes = { { name = "a" }, { name = "a" } }'] = "the name 'a' is taken",
      ["swing = { lenght = 1 }"] = "did you mean 'length'",
    } do
      local _, message = salvo.loadString(('require("salvo").weapon "bad" {\n%s }'):format(text)
        :gsub("^", 'local salvo = require "salvo"; '), "bad.lua")
      assert.matches("bad.lua:2: ", message, 1, true)
      assert.matches(fault, message, 1, true)
    end
  end)

  it("in a call name the argument, blame the caller and change nothing", function()
    local range = ranges.new(60)
    local w = equipped(range, { clipSize = 5, maxAmmo = 9 })
    assertFails("direction must not be zero", function() w:setEye({ 1, 1, 1 }, { 0, 0, 0 }) end)
    assertFails("position must be a finite vector", function() w:setEye({ 0 / 0, 0, 0 }, { 1, 0, 0 }) end)
    assertFails("tip is missing", function() w:setBlade { 0, 0, 0 } end)
    assertFails("count must be at least 0", function() w:addAmmo(-1) end)
    assertFails("aim must be a target or a point", function() w:shoot(1, { aim = 5 }) end)
    assertFails("owner must be", function() range.world:addWeapon(w.name, { owner = "me" }) end)
    assertFails("team must be", function() range.world:addInventory({ w.name }, { team = {} }) end)
    assertFails("did you mean 'speed'", function() w:shoot(1, { sped = 3 }) end)
    assertFails("direction must not be zero", function() w:shoot(1, { direction = { 0, 0, 0 } }) end)
    assertFails("did you mean 'fireRate'", function() w:addModifier("fast", { fireRat = 3 }, 1) end)
    assertFails("seconds must be", function() w:addModifier("fast", {}, -1) end)
    assertFails("is above clipSize", function() w:addModifier("greedy", { ammoPerShot = 6 }, 1) end)
    assertFails("'state' is read-only", function() w.state = "firing" end)
    assertFails("no field 'heat'", function() w.heat = 1 end)
    assertFails("above the maxAmmo", function() w.currentAmmo = 10 end)
    assertFails("with a colon", function() w.equip() end)
    assertFails("above the clipSize", function() range.world:addWeapon(w.name, { currentAmmoInClip = 6 }) end)
    assertFails("did you mean 'owner'", function() range.world:addWeapon(w.name, { ownr = 1 }) end)
    assert.same({ salvo.vec3(0, 0, 0), {}, "idle" }, { w.eye, w.modifiers, w.state })
    armoury.assertAmmo(w, 5, 9)
    w:remove()
    assertFails("has been removed", function() w:startFiring() end)
    assert.equal(5, w.currentAmmoInClip)
  end)
end)
