-- Random weapons under random input, watched only through their events and public fields.
local armoury = require "armoury"
local ranges = require "range"

local IS_FULL = os.getenv "SALVO_FULL" == "1"
local INSTANT = 1e-6

local function pick(list) return list[math.random(#list)] end

local function randomMode(mode)
  mode.fireType = pick { "projectile", "projectile", "instantHit", "melee", "custom", "none" }
  mode.fireRate = pick { 1, 2.5, 7, 10, 30 }
  mode.continuousFire, mode.autoReload = pick { true, false }, pick { true, false, false }
  mode.burstCount, mode.burstDelay = pick { 1, 1, 3 }, pick { 0, 0.15 }
  mode.ammoPerShot, mode.maxSwings = pick { 0, 1, 1, 2 }, math.random(3)
  mode.reloadAmount = pick { false, 1, 2 } or nil
  return mode
end

local function randomFields(delays)
  return {
    clipSize = math.random(2, 8), maxAmmo = math.random(0, 30), aimSpread = 3, swing = { length = 2 },
    equipAnimDelay = pick(delays), unequipAnimDelay = pick(delays), reloadAnimDelay = pick(delays),
    fireModes = { randomMode {}, randomMode {}, randomMode { clipSize = 3, maxAmmo = 6 } },
  }
end

local function randomModifier()
  return pick {
    { fireRate = pick { 1, 5, 40 } }, { clipSize = math.random(2, 20) }, { maxAmmo = math.random(0, 40) },
    { continuousFire = true, burstCount = 2 }, { fireType = pick { "none", "projectile", "melee" } },
    { reloadAnimDelay = 0.1, reloadAmount = 1 }, { launchers = { armoury.launcher { count = 3 } } },
  }
end

local function totalAmmo(w)
  local clip, reserve = w:getAmmo(1)
  local ownClip, ownReserve = w:getAmmo(3)
  assert(math.min(clip, reserve, ownClip, ownReserve) >= 0, "ammo is negative")
  return clip + reserve + ownClip + ownReserve
end

local function finishAnimations(w)
  w:onEquipFinished()
  w:onReloadFinished()
  w:onUnequipFinished()
end

local inputs = {
  function(inventory) inventory:startFiring(math.random(3)) end,
  function(inventory) inventory:startFiring(math.random(3)) end,
  function(inventory) inventory:stopFiring(math.random(3)) end,
  function(inventory) armoury.tap(inventory, math.random(3)) end,
  function(inventory) inventory:reload(math.random(3)) end,
  function(inventory) inventory:setEye({ 0, 0, 0 }, { 1, 0, math.random() - 0.5 }) end,
  function(inventory)
    local method = pick { "next", "previous", "select" }
    if math.random(2) == 1 then inventory[method](inventory, math.random(3)) end
  end,
  function(_, w) w[pick { "equip", "equip", "unequip" }](w) end,
  function(_, w) w[pick { "startFiring", "stopFiring", "reload" }](w, math.random(3)) end,
  function(_, w) w:addModifier(pick { "a", "b", "c" }, randomModifier(), math.random(20) / 10) end,
  function(_, w)
    local added = w:addAmmo(math.random(10), math.random(3))
    w.data.expected = w.data.expected + added
  end,
  function(_, w) finishAnimations(w) end,
}

local function newInventory(range, delays, listeners)
  local definitions = {}
  for index = 1, 3 do
    local fields = randomFields(delays)
    for name, listener in pairs(listeners) do fields[name] = listener end
    definitions[index] = armoury.define(fields)
  end
  local inventory = range.world:addInventory(definitions)
  for _, w in ipairs(inventory.weapons) do w.data.expected = totalAmmo(w) end
  return inventory
end

local function play(inventory)
  for _ = 1, math.random(0, 2) do pick(inputs)(inventory, pick(inventory.weapons)) end
end

local function assertOneInHand(inventory)
  local inHand = 0
  for _, w in ipairs(inventory.weapons) do inHand = inHand + (w.state == "none" and 0 or 1) end
  assert(inHand <= 1, "two weapons are in hand")
end

local function audit(_, w, mode)
  local data, now = w.data, w.world.time
  data.expected = data.expected - w:getField("ammoPerShot", mode)
  if data.lastShot then
    assert(now - data.lastShot >= 1 / w:getField("fireRate", data.lastMode) - 2 * INSTANT, "too soon")
  end
  data.lastShot, data.lastMode, data.shots = now, mode, (data.shots or 0) + 1
end

local function comeToRest(range, inventory)
  for mode = 1, 3 do
    inventory:stopFiring(mode)
    for _, w in ipairs(inventory.weapons) do w:stopFiring(mode) end
  end
  inventory:select(inventory.currentWeaponIndex)
  for _ = 1, 40 do
    for _, w in ipairs(inventory.weapons) do finishAnimations(w) end
    range:step(0.5)
  end
end

describe("weapons under random input", function()
  it("keep their ammo and their rate, come to rest, and are held one at a time", function()
    local shots = 0
    for seed = 1, IS_FULL and 2000 or 40 do
      math.randomseed(seed)
      local range = ranges.new(60)
      armoury.ball(range, { 1.5, 0, 0 }, 0.5)
      local inventory = newInventory(range, { 0, 0.1, 0.37, false }, {
        onFire = audit, onStateChange = function(_, w) assertOneInHand(w.inventory) end,
      })
      for _ = 1, 300 do
        play(inventory)
        range:step(pick { 0, 1 / 240, 1 / 60, 0.1, math.random() / 2 })
        for _, w in ipairs(inventory.weapons) do
          assert(w.data.expected == totalAmmo(w), "ammo was made or lost with seed " .. seed)
        end
      end
      comeToRest(range, inventory)
      assert.same({}, range.errors, "seed " .. seed)
      for _, w in ipairs(inventory.weapons) do
        assert.same({ w == inventory.currentWeapon and "idle" or "none", {} }, { w.state, w.modifiers }, seed)
        shots = shots + (w.data.shots or 0)
      end
    end
    assert.is_true(shots > 1000)
  end)

  local function record(seed, rate)
    math.randomseed(seed)
    local range, log = ranges.new(rate), {}
    local function note(w, text) log[#log + 1] = ("%.5f %d %s"):format(w.world.time, w.data.slot, text) end
    local inventory = newInventory(range, { 0, 0.1, 0.25, 0.37 }, {
      onFire = function(_, w, mode) note(w, ("mode %d, %d left"):format(mode, totalAmmo(w))) end,
      onShot = function(_, w, p) note(w, tostring(p.velocity)) end,
    })
    for slot, w in ipairs(inventory.weapons) do w.data.slot = slot end
    for _ = 1, 150 do
      play(inventory)
      range:run(0.1)
    end
    return log
  end

  it("fire the same shots at the same times at 10, 60 and 240 Hz", function()
    local compared = 0
    for seed = 1, IS_FULL and 200 or 15 do
      local slowest = record(seed, 10)
      assert.same(slowest, record(seed, 60), "seed " .. seed)
      assert.same(slowest, record(seed, 240), "seed " .. seed)
      compared = compared + #slowest
    end
    assert.is_true(compared > 500)
  end)
end)
