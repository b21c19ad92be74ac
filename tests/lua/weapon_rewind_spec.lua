local armoury = require "armoury"
local everyWay = require "every_way"
local ranges = require "range"
local salvo = require "salvo"
local scripts = require "scripts"

local inEveryWay, ball = everyWay.inEveryWay(it, { history = 1 }), everyWay.ball
local hurt = salvo.ImpactDamage { damage = 10 }
local ray = ranges.prefab { instantRange = 50, components = { hurt } }
local bullet = ranges.prefab { startSpeed = 20, components = { hurt } }

-- It crosses the line of fire at 0.25 s, and the world is then run to 0.5 s.
local function runPast(range, kept, distance)
  kept.runner = ball(range, { distance, 0, -10 }, 0.5, { velocity = { 0, 0, 40 } })
  range:run(0.5)
end

describe("a weapon's rewind", function()
  for name, case in pairs {
    ["an instant hit"] = { rewind = 0.25, fireType = "instantHit" },
    ["an instant shot"] = { rewind = 0.25, projectileOverride = ray },
    ["a bullet"] = { rewind = 0.35, projectileOverride = bullet },
    ["a blade"] = { rewind = 0.33, fireType = "melee", swing = { length = 3, fromYaw = -1, toYaw = 1 } },
    ["a beam"] = { rewind = 0.33, fireType = "beam", damagePerSecond = 10 * 40 },
  } do
    inEveryWay("takes " .. name .. " to where the target was", function(r, kept)
      runPast(r, kept, 2)
      for _, rewind in ipairs { 0, case.rewind } do
        local w = armoury.equipped(r, {
          fireType = case.fireType, projectileOverride = case.projectileOverride, swing = case.swing,
          damagePerSecond = case.damagePerSecond,
        })
        w.rewind = rewind
        w:startFiring()
      end
      r:run(0.3)
      assert.near(990, kept.runner.health, 1e-3)
    end)
  end

  inEveryWay("of less than a tick moves a beam's burn by as much", function(r, kept)
    kept.w = armoury.equipped(r, { fireType = "beam", damagePerSecond = 400 })
    kept.w.rewind = 0.003
    kept.w:startFiring()
    kept.runner = ball(r, { 2, 0, -12 }, 0.5, { velocity = { 0, 0, 40 } })
    r:run(0.3)
    assert.near(400 * (0.5 / 40 - 0.003), 1000 - kept.runner.health, 1e-3)
  end)

  it("finds the aim in the past, and is clamped to the history", function()
    local r, kept = ranges.new(10, { history = 0.25 }), {}
    runPast(r, kept, 10)
    local w = armoury.equipped(r, { fireType = "instantHit" })
    assert.is_nil(w.aimTarget)
    w.rewind = math.huge
    assert.equal(kept.runner, w.aimTarget)
    w:shoot(1, { rewind = 0 })
    assert.equal(1000, kept.runner.health)
  end)

  it("is passed on by an inventory, and refuses NaN and the future", function()
    local hand = ranges.new(10).world:addInventory { armoury.define {} }
    hand.rewind = 0.1
    hand:add(armoury.define {})
    assert.same({ 0.1, 0.1, 0.1 }, { hand.rewind, hand.weapons[1].rewind, hand.weapons[2].rewind })
    scripts.assertRaises("rewind must be at least 0", function() hand.rewind = -1 end)
    scripts.assertRaises("rewind must be a number", function() hand.currentWeapon.rewind = 0 / 0 end)
    assert.equal(0.1, hand.currentWeapon.rewind)
  end)
end)

describe("a weapon whose owner dies and is revived", function()
  local function arm(range, kept, ...)
    kept.owner = ball(range, { 0, 0, 0 }, 0.5, { survivesDeath = true })
    kept.hand = range.world:addInventory({ ... }, { owner = kept.owner })
  end

  local function dieFor(range, kept, seconds)
    kept.owner:damage(1000)
    range:run(seconds)
    kept.owner:revive()
  end

  inEveryWay("drops its burst, and fires again at a new press", function(r, kept)
    arm(r, kept, armoury.define { fireRate = 8, burstCount = 3 })
    armoury.tap(kept.hand)
    r:run(0.2)
    dieFor(r, kept, 0.3)
    r:run(0.2)
    armoury.tap(kept.hand)
    r:run(0.5)
    r:assertTimes("fire", { 0, 0.125, 0.7, 0.825, 0.95 })
  end)

  inEveryWay("finishes its reload, and has no trigger held, even after a switch", function(r, kept)
    local fields = { fireRate = 8, continuousFire = true, clipSize = 1, reloadAnimDelay = 0.3 }
    arm(r, kept, armoury.define(fields), armoury.define {})
    kept.hand:startFiring()
    r:run(0.2)
    dieFor(r, kept, 0.4)
    kept.hand:next()
    r:run(0.2)
    kept.hand:next()
    assert.is_true(kept.hand:startFiring())
    r:run(0.1)
    r:assertTimes("fire", { 0, 0.8 })
  end)

  it("is not woken by a shot at the corpse", function()
    local r, kept = ranges.new(10), {}
    arm(r, kept, armoury.define {})
    kept.owner:damage(1000)
    local w = armoury.equipped(r, { fireType = "instantHit" })
    w:setEye({ -5, 0, 0 }, { 1, 0, 0 })
    w:startFiring()
    assert.is_false(kept.hand:startFiring())
  end)
end)
