local armoury = require "armoury"
local ranges = require "range"
local salvo = require "salvo"
local scripts = require "scripts"
local everyWay = require "every_way"

local inEveryWay = everyWay.inEveryWay(it)

local function automatic(range, component, fields)
  fields = fields or {}
  fields.fireRate, fields.continuousFire, fields.components = 10, true, { component }
  return armoury.equipped(range, fields)
end

local function assertAim(expected, w)
  for index, value in ipairs { w:getAim() } do assert.near(expected[index], value, 1e-5) end
end

describe("Recoil", function()
  local recoil = salvo.Recoil {
    pattern = { { pitch = 1 }, { pitch = 3 }, { pitch = 4, yaw = -2 } },
    recoveryDelay = 0.2, recoveryRate = 5,
  }

  inEveryWay("walks its pattern, stays at the end and settles back along it", function(range, kept)
    kept.w = automatic(range, recoil)
    kept.w:startFiring()
    range:run(0.5)
    kept.w:stopFiring()
    -- The last shot was at 0.4, so by 0.9 it has gone back 5 * 0.3 entries.
    range:run(0.4)
    assertAim({ 0, 2, 0 }, kept.w)
    armoury.tap(kept.w)
    range:run(1)
    assertAim({ 0, 0, 0 }, kept.w)
    for index, aim in ipairs { { 0, 0 }, { 0, 1 }, { 0, 3 }, { -2, 4 }, { -2, 4 }, { 0, 2 } } do
      local direction = range:events("launch")[index].velocity:normalized()
      assert.near(aim[1], math.deg(math.atan(direction.z, direction.x)), 1e-4)
      assert.near(aim[2], math.deg(math.asin(direction.y)), 1e-4)
    end
  end)

  it("turns instant hits and previews, and asking changes nothing", function()
    local range = ranges.new(10)
    local w, ray = automatic(range, recoil), automatic(range, recoil, { fireType = "instantHit" })
    local high = everyWay.ball(range, { 100, 100 * math.tan(math.rad(1)), 0 }, 0.1)
    armoury.tap(w)
    local hash = range.world:snapshot():hash()
    assert.equal(high, range.world:predict(w:previewLaunch()).hit.target)
    assert.equal(hash, range.world:snapshot():hash())
    ray:startFiring()
    range:run(0.3)
    assert.equal(990, high.health)
  end)

  it("needs a pattern", function()
    scripts.assertLoadFails(1, "pattern needs an entry",
      'salvo.weapon "feelFlat" { components = { salvo.Recoil { pattern = {} } } }')
  end)
end)

describe("Bloom", function()
  inEveryWay("widens the spread up to its limit, and recovers", function(range, kept)
    local bloom = salvo.Bloom { spreadPerShot = 2, maxSpread = 5, recoveryDelay = 0.2, recoveryRate = 10 }
    kept.w = automatic(range, bloom, { aimSpread = 1, launchers = { armoury.launcher { count = 40 } } })
    kept.w:startFiring()
    range:run(0.5)
    kept.w:stopFiring()
    range:run(0.3)
    assertAim({ 0, 0, 1 + 5 - 0.2 * 10 }, kept.w)
    local launches = range:events "launch"
    for shot, spread in ipairs { 1, 3, 5, 6, 6 } do
      local widest = 0
      for pellet = 1, 40 do
        local v = launches[(shot - 1) * 40 + pellet].velocity
        widest = math.max(widest, 100 * math.sqrt(v.y ^ 2 + v.z ^ 2) / v.x)
      end
      -- The chance that 40 pellets all fall in the inner 0.85 of a disc is 0.85 ^ 80.
      assert.is_true(widest <= spread + 1e-4 and widest > 0.85 * spread)
    end
  end)
end)

describe("SpinUp", function()
  inEveryWay("waits for full spin, and for less while it still turns", function(range, kept)
    kept.w = automatic(range, salvo.SpinUp { spinUpTime = 0.45, spinDownTime = 0.9 })
    kept.w:startFiring()
    range:run(0.6)
    kept.w:stopFiring()
    range:run(0.3)
    assert.near(2 / 3, kept.w:getComponent("SpinUp"):spin(kept.w), 1e-6)
    kept.w:startFiring()
    range:run(0.3)
    range:assertTimes("fire", { 0.45, 0.55, 1.05, 1.15 })
  end)

  inEveryWay("with a startRate fires at once, and faster as it spins", function(range, kept)
    kept.w = automatic(range, salvo.SpinUp { spinUpTime = 0.5, startRate = 0.25 })
    kept.w:startFiring()
    range:run(0.8)
    local third = 0.4 + 1 / (10 * (0.25 + 0.75 * 0.8))
    range:assertTimes("fire", { 0, 0.4, third, third + 0.1, third + 0.2 })
    assert.same({}, kept.w.modifiers)
  end)

  inEveryWay("does not spin until it is in hand, and fires nothing for a tap", function(range, kept)
    kept.w = automatic(range, salvo.SpinUp { spinUpTime = 0.25 }, { equipAnimDelay = 0.3 })
    kept.w:startFiring()
    range:run(0.6)
    kept.w:unequip()
    range:run(0.5)
    kept.w:equip()
    range:run(0.6)
    kept.w:stopFiring()
    range:run(0.3)
    armoury.tap(kept.w)
    range:run(0.5)
    range:assertTimes("fire", { 0.55, 1.65 })
  end)
end)

describe("a timer's args", function()
  local Notes = salvo.component "FeelNotes" {}
  function Notes.note(_, p, ...) table.insert(p.world.data.notes, table.pack(p.world.time, ...)) end
  local noted = ranges.prefab { startSpeed = 10, components = { Notes {} } }

  inEveryWay("follow the owner, as they were at the start", function(range, kept)
    kept.notes, kept.enemy = {}, everyWay.ball(range, { 0, 1, -3.5 }, 0.1)
    local p, args = range.world:launch(noted), { "once", kept.enemy }
    local self = p:getComponent "FeelNotes"
    p:after(0.15, self, "note", { args = args })
    args[1] = "changed"
    p:every(0.25, self, "note", { args = table.pack(nil, 2, nil) })
    p:watch(2, self, "note", { args = { "near" }, closest = true })
    range:run(0.6)
    for index, note in ipairs {
      { 0.15, "once", kept.enemy, n = 3 }, { 0.25, nil, 2, n = 4 }, { 0.35, kept.enemy, "near", n = 3 },
      { 0.5, nil, 2, n = 4 },
    } do
      assert.near(note[1], kept.notes[index][1], 1e-5)
      note[1] = kept.notes[index][1]
      assert.same(note, kept.notes[index])
    end
  end)

  it("must be a short list", function()
    local p = ranges.new(10).world:launch(noted)
    for text, args in pairs {
      ["args must be a table"] = 1, ["further braces"] = { a = 1 }, ["250"] = { n = 251 },
    } do
      scripts.assertRaises(text, function()
        p:after(1, p:getComponent "FeelNotes", "note", { args = args })
      end)
    end
  end)
end)
