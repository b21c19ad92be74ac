-- What a weapon does when its owner dies, when it is put away, and when it meets a limit of the world.
local armoury = require "armoury"
local ranges = require "range"

local atEveryRate = ranges.atEveryRate(it)
local ball, equipped, tap = armoury.ball, armoury.equipped, armoury.tap

local function person(range, position) return ball(range, position or { 0, 0, 0 }, 0.3, { health = 100 }) end

-- A weapon that shoots at 10 m/s, and 10 more for each second that its trigger was held.
local function bow(fireType)
  local fields, shots = armoury.recordShots { fireType = fireType, equipAnimDelay = 0.2 }
  local heard = {}
  function fields.onTrigger(self, w, mode, down)
    heard[#heard + 1] = down
    if not down then w:shoot(mode, { speed = 10 + 10 * (w.world.time - self.since) }) end
    self.since = w.world.time
  end
  return fields, shots, heard
end

describe("an owner's death", function()
  for _, fireType in ipairs { "projectile", "instantHit", "custom" } do
    atEveryRate("releases the trigger of a " .. fireType .. " weapon before a quick respawn", function(range)
      local owner = person(range)
      local fields = { fireType = fireType, fireRate = 1, continuousFire = true }
      local w = equipped(range, fields, { owner = owner })
      w:startFiring()
      range:run(0.2)
      owner:damage(100)
      assert.is_false(w:isTriggerHeld())
      w.owner = person(range)
      range:run(2.8)
      assert.equal("idle", w.state)
      assert.is_true(w:startFiring())
      range:run(1.5)
      range:assertTimes("fire", { 0, 3, 4 })
    end)
  end

  atEveryRate("drops the rest of a burst", function(range)
    local owner = person(range)
    local w = equipped(range, { fireRate = 2, burstCount = 3 }, { owner = owner })
    tap(w)
    owner:remove()
    w.owner = person(range)
    range:run(2)
    range:assertTimes("fire", { 0 })
  end)

  for _, respawns in ipairs { true, false } do
    atEveryRate(("lets go of a draw without a shot, respawn %s"):format(respawns), function(range)
      local owner, fields, shots, heard = person(range), bow "none"
      local w = equipped(range, fields, { owner = owner })
      w:startFiring()
      range:run(1)
      owner:damage(100)
      if respawns then w.owner = person(range) end
      range:run(0.1)
      assert.same({ { true, false }, {} }, { heard, shots })
    end)
  end

  atEveryRate("releases a trigger that is held through an inventory", function(range)
    local owner, gun = person(range), armoury.define { continuousFire = true }
    local hand = range.world:addInventory({ gun, gun }, { owner = owner })
    hand:startFiring()
    owner:damage(100)
    local reborn = person(range)
    for _, w in ipairs(hand.weapons) do w.owner = reborn end
    hand:next()
    range:run(2)
    range:assertTimes("fire", { 0 })
  end)

  atEveryRate("is not confused with handing the weapon to another", function(range)
    local w = equipped(range, { fireRate = 1, continuousFire = true }, { owner = person(range) })
    w:startFiring()
    w.owner = person(range)
    range:run(1.5)
    range:assertTimes("fire", { 0, 1 })
  end)

  -- The blade passes straight ahead at 0.5 s, and touches a 5 cm ball at 1.5 m 1.91° sooner, at 0.4841 s.
  for deathAt, health in pairs { [0.2] = 100, [0.483] = 100, [0.486] = 90 } do
    atEveryRate(("at %g s leaves a swing's victim with %d"):format(deathAt, health), function(range)
      local owner, victim = person(range), ball(range, { 1.5, 0, 0 }, 0.05, { health = 100 })
      local fields = { fireType = "melee", fireRate = 1, swing = { length = 2 } }
      local w = equipped(range, fields, { owner = owner })
      tap(w)
      range.world:after(deathAt, {
        respawn = function()
          owner:damage(100)
          w.owner = person(range)
        end,
      }, "respawn")
      range:run(1)
      assert.equal(health, victim.health)
    end)
  end
end)

describe("a trade", function()
  local function duel(range, first, second)
    local duellists, weapons = { person(range, { -1, 0, 0 }), person(range, { 1, 0, 0 }) }, {}
    for index, fields in ipairs { first, second } do
      fields.instantHitDamage = 100
      weapons[index] = equipped(range, fields, { owner = duellists[index] })
      weapons[index]:setEye(duellists[index].position, -duellists[index].position)
    end
    for _, w in ipairs(weapons) do w:startFiring() end
    range:run(2)
    return { duellists[1].health, duellists[2].health }
  end

  local function railgun(delay) return { fireType = "instantHit", equipAnimDelay = delay } end

  for _, delay in ipairs { 0, 0.33, 0.5 } do
    atEveryRate(("kills both when two instant hits are due at %g s"):format(delay), function(range)
      assert.same({ 0, 0 }, duel(range, railgun(delay), railgun(delay)))
    end)
  end

  atEveryRate("lets a projectile leave at the instant of its owner's death", function(range)
    assert.same({ 99, 0 }, duel(range, railgun(0.33), { equipAnimDelay = 0.33 }))
  end)

  atEveryRate("kills both when two blades land together", function(range)
    local function sword() return { fireType = "melee", swing = { length = 2 } } end
    assert.same({ 0, 0 }, duel(range, sword(), sword()))
  end)

  atEveryRate("does not happen if one is a millisecond late", function(range)
    assert.same({ 0, 100 }, duel(range, railgun(0.331), railgun(0.33)))
  end)
end)

describe("putting a weapon away", function()
  for _, fireType in ipairs { "none", "custom" } do
    atEveryRate("restarts the draw of a " .. fireType .. " mode", function(range)
      local fields, shots, heard = bow(fireType)
      local w = equipped(range, fields)
      range:run(0.5)
      w:startFiring()
      range:run(0.5)
      w:unequip()
      range:run(2)
      w:equip()
      range:run(0.5)
      w:stopFiring()
      assert.same({ true, false, true, false }, heard)
      assert.equal(1, #shots)
      assert.near(10 + 10 * (0.5 - 0.2), shots[1].velocity:length(), 1e-3)
    end)
  end

  it("tells scripts of one release if the trigger is let go in the holster", function()
    local range, fields, shots, heard = ranges.new(60), bow "none"
    local w = equipped(range, fields)
    w:startFiring()
    w:unequip()
    assert.is_true(w:stopFiring())
    w:equip()
    range:run(1)
    assert.same({ { true, false }, {} }, { heard, shots })
  end)

  for name, interrupt in pairs {
    unequipping = function(w) w:unequip(); w:equip() end,
    reloading = function(w) w:reload() end,
  } do
    atEveryRate("keeps burstDelay after a burst that is cut short by " .. name, function(range)
      local w = equipped(range, { fireRate = 4, burstCount = 3, burstDelay = 1, clipSize = 30 })
      tap(w)
      range:run(0.3)
      interrupt(w)
      w:startFiring()
      range:run(2.7)
      range:assertTimes("fire", { 0, 0.25, 1.5, 1.75, 2 })
    end)
  end
end)

describe("a weapon in a full world", function()
  for _, rate in ipairs(ranges.rates) do
    it(("reports it once, keeps its ammo, and fires when there is room, at %d Hz"):format(rate), function()
      local range = ranges.new(rate, { maxProjectiles = 3 })
      range.expectsErrors = true
      local w = equipped(range, {
        fireRate = 4, continuousFire = true, clipSize = 10, launchers = { armoury.launcher { count = 2 } },
      })
      w:startFiring()
      range:run(1.9)
      assert.equal(8, w.currentAmmoInClip)
      range:run(0.2)
      range:assertTimes("launch", { 0, 0, 0.25, 2, 2 })
      assert.equal(7, w.currentAmmoInClip)
      assert.equal(1, #range.errors)
      assert.matches("maxProjectiles is 3", range.errors[1], 1, true)
      assert.matches(w.name, range.errors[1], 1, true)
    end)
  end

  it("gives back the ammo of a script's shot", function()
    local range = ranges.new(60, { maxProjectiles = 1 })
    range.world:launch(armoury.round)
    local manual = equipped(range, { fireType = "none", clipSize = 1 })
    local custom = equipped(range, {
      fireType = "custom", clipSize = 1, onFire = function(_, w) w:shoot() end,
    })
    assert.is_false(manual:shoot())
    tap(custom)
    assert.same({ 1, 1 }, { manual.currentAmmoInClip, custom.currentAmmoInClip })
  end)
end)

describe("a weapon that trips maxEventChain", function()
  for name, fields in pairs {
    ["automatic fire"] = { continuousFire = true },
    ["a long burst"] = { burstCount = 1000 },
  } do
    it("goes on with " .. name .. " in the next step", function()
      local range = ranges.new(10, { maxEventChain = 20 })
      range.expectsErrors = true
      fields.fireType, fields.fireRate = "custom", 100
      equipped(range, fields):startFiring()
      range:step(1)
      assert.equal(1, #range.errors)
      assert.matches("maxEventChain", range.errors[1], 1, true)
      range.log = {}
      range:run(1)
      assert.equal(100, #range:events "fire")
    end)
  end
end)
