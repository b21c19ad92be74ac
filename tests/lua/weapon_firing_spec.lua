local armoury = require "armoury"
local ranges = require "range"

local atEveryRate = ranges.atEveryRate(it)
local equipped, tap, assertAmmo = armoury.equipped, armoury.tap, armoury.assertAmmo

local EMPTY = { currentAmmoInClip = 0 }

local function animations(range)
  local list = {}
  for _, event in ipairs(range:events "anim") do
    local value = event.value == nil and "" or "=" .. tostring(event.value)
    list[#list + 1] = ("%s%s %.3f"):format(event.name, value, event.time)
  end
  return list
end

describe("a weapon's states", function()
  atEveryRate("follow their delays and send animation events", function(range)
    local seen = {}
    local owner = range.world:addTarget {}
    local w = armoury.add(range, {
      fireRate = 4, continuousFire = true, clipSize = 2, maxAmmo = 2,
      equipAnimTrigger = "raise", unequipAnimTrigger = "lower", reloadAnimTrigger = "load",
      fireAnimTrigger = "bang", fireAnimBool = "busy",
      equipAnimDelay = 0.13, unequipAnimDelay = 0.07, reloadAnimDelay = 0.31,
      onStateChange = function(_, _, state) seen[#seen + 1] = state end,
    }, { owner = owner })
    assert.equal("none", w.state)
    w:equip()
    w:startFiring()
    range:run(1)
    assert.is_true(w.fireAnimBool)
    w:unequip()
    range:run(1)
    assert.same({
      "equipping", "idle", "firing", "idle", "reloading", "idle", "firing", "unequipping", "none",
    }, seen)
    assert.same({
      "raise 0.000", "busy=true 0.130", "bang 0.130", "busy=false 0.630", "load 0.630", "busy=true 0.940",
      "bang 0.940", "busy=false 1.000", "lower 1.000",
    }, animations(range))
    local first = range:events("anim")[1]
    assert.same({ w, owner, "equipping", 0.13 }, { first.weapon, first.owner, first.state, first.duration })
  end)

  atEveryRate("wait for the host where a delay is false", function(range)
    local w = equipped(range, {
      clipSize = 5, maxAmmo = 9, equipAnimDelay = false, reloadAnimDelay = false, unequipAnimDelay = false,
    }, { currentAmmoInClip = 1 })
    for _, stage in ipairs {
      { "equipping", "onEquipFinished", "reload" },
      { "reloading", "onReloadFinished", "unequip" },
      { "unequipping", "onUnequipFinished", "getAmmo" },
    } do
      range:run(1)
      assert.equal(stage[1], w.state)
      assert.is_true(w[stage[2]](w))
      assert.is_false(w[stage[2]](w))
      w[stage[3]](w)
    end
    assert.equal("none", w.state)
    assertAmmo(w, 5, 5)
  end)

  it("refuse what makes no sense", function()
    local w = armoury.add(ranges.new(60), { clipSize = 5, equipAnimDelay = 1, unequipAnimDelay = 1 })
    assert.same({ false, false, false, false }, { w:unequip(), w:reload(), w:stopFiring(), w:shoot() })
    assert.same({ true, false, false }, { w:equip(), w:equip(), w:shoot() })
    assert.same({ true, false, true }, { w:startFiring(), w:startFiring(), w:stopFiring() })
    assert.same({ true, false }, { w:onEquipFinished(), w:reload() })
    assert.same({ true, false, false }, { w:unequip(), w:unequip(), w:equip() })
  end)
end)

describe("the rate of fire", function()
  atEveryRate("gives 60 shots in 3 s at 20 a second, and stores none up while idle", function(range)
    local w = equipped(range, { fireRate = 20, continuousFire = true, infiniteClip = true })
    local expected = {}
    for _, start in ipairs { 0, 5 } do
      w:startFiring()
      range:run(3)
      w:stopFiring()
      range:run(2)
      for shot = 0, 59 do expected[#expected + 1] = start + shot * 0.05 end
    end
    range:assertTimes("launch", expected)
    range:assertTimes("fire", expected)
  end)

  it("does not drift in an hour", function()
    local range, count, worst = ranges.new(10), 0, 0
    equipped(range, {
      fireRate = 7, continuousFire = true, fireType = "custom",
      onFire = function(_, w)
        count, worst = count + 1, math.max(worst, math.abs(w.world.time - count / 7))
      end,
    }):startFiring()
    for _ = 1, 36000 do range.world:step(0.1) end
    assert.equal(25200, count)
    assert.is_true(worst < 1e-8)
  end)

  atEveryRate("fires once for a tap between steps, but not for one in the cooldown", function(range)
    local w = equipped(range, { fireRate = 4 })
    for _ = 1, 4 do
      tap(w)
      tap(w)
      range:run(0.1)
    end
    range:assertTimes("fire", { 0, 0.3 })
  end)

  atEveryRate("needs a new press without continuousFire, and keeps an early one pending", function(range)
    local w = equipped(range, { fireRate = 4 })
    tap(w)
    range:run(0.1)
    w:startFiring()
    range:run(2)
    range:assertTimes("fire", { 0, 0.25 })
    assert.equal("idle", w.state)
  end)

  atEveryRate("drops a pending press that is let go", function(range)
    local w = equipped(range, { equipAnimDelay = 0.5 })
    w:startFiring()
    range:run(0.5)
    assert.equal("idle", w.state)
    w:stopFiring()
    range:run(1)
    range:assertTimes("fire", {})
  end)

  atEveryRate("aims a shot that is due at a step's end with the next input", function(range)
    local fields, shots = armoury.recordShots { fireRate = 10, continuousFire = true }
    local w = equipped(range, fields)
    w:startFiring()
    range:run(0.1)
    w:setEye({ 0, 0, 0 }, { 0, 0, 1 })
    range:run(0.1)
    assert.equal(2, #shots)
    ranges.assertNear({ 0, 0, 100 }, shots[2].velocity)
  end)

  atEveryRate("finishes a burst after a tap, and cuts it short when the clip empties", function(range)
    local w = equipped(range, { fireRate = 20, burstCount = 3, clipSize = 5 })
    for _ = 1, 2 do
      tap(w)
      range:run(1)
    end
    range:assertTimes("fire", { 0, 0.05, 0.1, 1, 1.05 })
    assert.same({ "idle", 0 }, { w.state, w.currentAmmoInClip })
  end)

  atEveryRate("repeats bursts with continuousFire, burstDelay apart", function(range)
    equipped(range, { fireRate = 10, burstCount = 2, burstDelay = 0.25, continuousFire = true }):startFiring()
    range:run(1)
    range:assertTimes("fire", { 0, 0.1, 0.45, 0.55, 0.9 })
  end)

  atEveryRate("is not beaten by putting the weapon away", function(range)
    local w = equipped(range, { fireRate = 1 })
    tap(w)
    w:unequip()
    w:equip()
    w:startFiring()
    range:run(2)
    range:assertTimes("fire", { 0, 1 })
  end)
end)

describe("ammo", function()
  atEveryRate("moves from the reserve when a reload ends, until none is left", function(range)
    local w = equipped(range, {
      fireRate = 10, continuousFire = true, clipSize = 5, maxAmmo = 4, ammoPerShot = 2,
      reloadAnimDelay = 0.55,
    })
    w:startFiring()
    range:run(0.7)
    assertAmmo(w, 1, 4)
    range:run(1.3)
    range:assertTimes("fire", { 0, 0.1, 0.75, 0.85 })
    assertAmmo(w, 1, 0)
    assert.equal("idle", w.state)

    assert.equal(4, w:addAmmo(7))
    range:run(0.6)
    range:assertTimes("fire", { 0, 0.1, 0.75, 0.85, 2.55 })
  end)

  atEveryRate("is reloaded by a tap on an empty clip, even in the cooldown", function(range)
    local w = equipped(range, { fireRate = 1, clipSize = 1, maxAmmo = 3, reloadAnimDelay = 0.2 })
    tap(w)
    assert.equal("idle", w.state)
    tap(w)
    assert.equal("reloading", w.state)
    range:run(2)
    assertAmmo(w, 1, 2)
    range:assertTimes("fire", { 0 })
  end)

  it("is reloaded and fired by one tap if reloading takes no time", function()
    local w = equipped(ranges.new(60), { clipSize = 4, maxAmmo = 9, reloadAmount = 1 }, EMPTY)
    tap(w)
    assertAmmo(w, 3, 5)
  end)

  atEveryRate("loads by the shell until a shot interrupts", function(range)
    local w = equipped(range, {
      clipSize = 6, maxAmmo = 10, reloadAmount = 1, reloadAnimDelay = 0.25, reloadAnimTrigger = "shell",
    }, { currentAmmoInClip = 0 })
    w:reload()
    range:run(0.6)
    assertAmmo(w, 2, 8)
    tap(w)
    range:run(2)
    assertAmmo(w, 1, 8)
    range:assertTimes("anim", { 0, 0.25, 0.5 })
    w:reload()
    range:run(2)
    assertAmmo(w, 6, 3)
  end)

  atEveryRate("fires a held trigger with the first shell", function(range)
    local w = equipped(range, { clipSize = 6, reloadAmount = 1, reloadAnimDelay = 0.25 }, EMPTY)
    w:startFiring()
    range:run(2)
    range:assertTimes("fire", { 0.25 })
  end)

  atEveryRate("lets no shot interrupt a whole clip, and loses nothing to an unequip", function(range)
    local w = equipped(range, { clipSize = 6, maxAmmo = 10, reloadAnimDelay = 1 }, { currentAmmoInClip = 2 })
    w:reload()
    tap(w)
    range:run(0.9)
    w:unequip()
    range:run(1)
    assertAmmo(w, 2, 10)
    range:assertTimes("fire", {})
  end)

  atEveryRate("reloads by itself with autoReload", function(range)
    local w = equipped(range, { fireRate = 4, clipSize = 1, autoReload = true, reloadAnimTrigger = "load" })
    tap(w)
    range:run(1)
    range:assertTimes("anim", { 0.25 })
    range:assertTimes("fire", { 0 })
    assertAmmo(w, 1, math.huge)
  end)

  it("is kept by the infinite flags, and by ammoPerShot 0", function()
    for flag, left in pairs { infiniteAmmo = { 3, 2 }, infiniteClip = { 3, 2 }, neither = { 3, 1 } } do
      local fields = { clipSize = 3, maxAmmo = 2 }
      fields[flag] = flag ~= "neither" or nil
      local w = equipped(ranges.new(60), fields)
      tap(w)
      assert.equal(flag ~= "infiniteClip", w:reload())
      assertAmmo(w, left[1], left[2])
    end
    assert.is_true(equipped(ranges.new(60), { clipSize = 3, ammoPerShot = 0 }, EMPTY):shoot())
  end)
end)

describe("fire modes", function()
  local function threeModes(range)
    return equipped(range, {
      fireRate = 10, clipSize = 8, maxAmmo = 20,
      fireModes = {
        { continuousFire = true },
        { name = "grenade", fireRate = 2, clipSize = 2, maxAmmo = 3 },
        { name = "double", ammoPerShot = 2 },
      },
    })
  end

  atEveryRate("share the cooldown, and the ammo unless they set clipSize", function(range)
    local w = threeModes(range)
    tap(w, "grenade")
    w:startFiring(3)
    range:run(1)
    range:assertTimes("fire", { 0, 0.5 })
    assert.equal(3, range:events("fire")[2].mode)
    assertAmmo(w, 6, 20)
    assertAmmo(w, 1, 3, 2)
    w:reload(2)
    assert.equal(1, w:addAmmo(5, 2))
    assertAmmo(w, 2, 3, 2)
    assertAmmo(w, 6, 20, 3)
  end)

  atEveryRate("put the latest press first, and then go back", function(range)
    local w = threeModes(range)
    w:startFiring(1)
    range:run(0.2)
    w:startFiring(2)
    range:run(0.7)
    range:assertTimes("fire", { 0, 0.1, 0.2, 0.7, 0.8 })
  end)

  it("name one that does not exist", function()
    local w = threeModes(ranges.new(60))
    armoury.assertFails("no fire mode 4; it has 1, 2 ('grenade'), 3", function() w:startFiring(4) end)
    armoury.assertFails("no fire mode 'laser'", function() w:reload "laser" end)
    armoury.assertFails("no fire mode 1.5", function() w:stopFiring(1.5) end)
  end)
end)

describe("modifiers", function()
  atEveryRate("change the rate at once, both ways", function(range)
    local w = equipped(range, { fireRate = 2, continuousFire = true })
    w:startFiring()
    range:run(0.1)
    w:addModifier("rapid", { fireRate = 5 }, 0.5)
    range:run(1.4)
    range:assertTimes("fire", { 0, 0.2, 0.4, 0.9, 1.4 })
  end)

  atEveryRate("overlap, and expire in any order", function(range)
    for _, seconds in ipairs { { 1, 2 }, { 2, 1 } } do
      local w = equipped(range, { fireRate = 1, aimSpread = 1 })
      w:addModifier("old", { fireRate = 2, aimSpread = 2 }, seconds[1])
      w:addModifier("new", { fireRate = 3 }, seconds[2])
      assert.same({ 3, 2, { "old", "new" } }, { w.fireRate, w.aimSpread, w.modifiers })
      range:run(1)
      assert.same(seconds[1] == 1 and { 3, 1 } or { 2, 2 }, { w.fireRate, w.aimSpread })
      range:run(1)
      assert.same({ 1, 1, {} }, { w.fireRate, w.aimSpread, w.modifiers })
    end
  end)

  atEveryRate("restart their clock, or stay until they are removed", function(range)
    local w = equipped(range, {})
    w:addModifier("timed", { aimSpread = 5 }, 1)
    w:addModifier("kept", { fireRate = 9 })
    range:run(0.6)
    w:addModifier("timed", { aimSpread = 5 }, 1)
    range:run(0.6)
    assert.near(0.4, w:modifierTimeLeft "timed", 1e-9)
    range:run(0.4)
    assert.is_nil(w:modifierTimeLeft "timed")
    assert.same({ 9, true, false, 2 },
      { w.fireRate, w:removeModifier "kept", w:removeModifier "kept", w.fireRate })
  end)

  atEveryRate("lose no round when a clip shrinks back", function(range)
    local w = equipped(range, { clipSize = 10, maxAmmo = 30 })
    w:addModifier("drum", { clipSize = 25 }, 1)
    w:reload()
    assertAmmo(w, 25, 15)
    w:addAmmo(5)
    range:run(1)
    assertAmmo(w, 15, 30)
  end)

  it("may be for one mode", function()
    local w = equipped(ranges.new(60), {
      fireRate = 1, clipSize = 4, fireModes = { {}, {}, { clipSize = 2 } },
    })
    w:addModifier("second", { fireRate = 7, clipSize = 9 }, 1, 2)
    assert.same({ 1, 7 }, { w:getField("fireRate", 1), w:getField("fireRate", 2) })
    assert.same({ 9, 2 }, { w.clipSize, w:getField("clipSize", 3) })
  end)
end)
