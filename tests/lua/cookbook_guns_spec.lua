local armoury = require "armoury"
local everyWay = require "every_way"
local ranges = require "range"
local salvo = require "salvo"

local inEveryWay, ball = everyWay.inEveryWay(it), everyWay.ball

assert(salvo.load "scripts")

-- It is in hand at 1 s.
local function hold(range, kept, name)
  kept.w = range.world:addWeapon(name, { owner = ball(range, { 0, 0, 0 }, 0.4, { team = "blue" }) })
  kept.w:setEye({ 0, 0, 0 }, { 1, 0, 0 })
  kept.w:equip()
  range:run(1)
end

local function assertLosses(expected, targets)
  for index, loss in ipairs(expected) do assert.near(loss, 1000 - targets[index].health, 1e-3) end
end

describe("the cookbook's", function()
  inEveryWay("railgun hits five in a row at once, each for a fifth less", function(r, kept)
    kept.row = {}
    for index = 1, 6 do kept.row[index] = ball(r, { 30 * index, 0, 0 }, 1) end
    hold(r, kept, "railgun")
    armoury.tap(kept.w)
    r:run(0.1)
    assertLosses({ 100, 80, 64, 51.2, 40.96, 0 }, kept.row)
    r:assertTimes("damage", { 1, 1, 1, 1, 1 })
    r:assertTimes("ray", { 1, 1, 1, 1, 1 })
  end)

  it("railgun kills 100 health in one shot, in any direction", function()
    local r, kept = ranges.new(10), {}
    hold(r, kept, "railgun")
    kept.w:addModifier("endless", { infiniteClip = true })
    for shot = 1, 20 do
      local target = ball(r, { 10, shot, 7 - shot }, 1, { health = 100 })
      kept.w:setEye({ 0, 0, 0 }, target.position)
      armoury.tap(kept.w)
      r:run(1.3)
      assert.is_false(target.alive)
    end
  end)

  inEveryWay("lightningGun deals 140 a second for 20 cells, within 25 m, also in a flick", function(r, kept)
    kept.targets = { ball(r, { 20, 0, 0 }, 1), ball(r, { 10, 0, 10 }, 0.5), ball(r, { 0, 0, 27 }, 1) }
    hold(r, kept, "lightningGun")
    kept.w:startFiring()
    r:run(0.5)
    for step = 1, r.rate // 10 do
      local angle = math.pi / 2 * step / (r.rate // 10)
      kept.w:setEye({ 0, 0, 0 }, { math.cos(angle), 0, math.sin(angle) })
      r:run(1 / r.rate)
    end
    r:run(0.2)
    local perRadian = 140 * 0.1 / (math.pi / 2)
    assertLosses({ 70 + perRadian * math.asin(1 / 20), perRadian * 2 * math.asin(0.5 / 200 ^ 0.5), 0 },
      kept.targets)
    assert.equal(100 - 16, kept.w.currentAmmoInClip)
  end)

  inEveryWay("chainLightningGun leaps three times at once, and not to a friend", function(r, kept)
    kept.targets = {}
    for index = 1, 5 do kept.targets[index] = ball(r, { 20, 0, 6 * (index - 1) }, 0.5) end
    kept.targets[6] = ball(r, { 20, 0, -2 }, 0.5, { team = "blue" })
    hold(r, kept, "chainLightningGun")
    armoury.tap(kept.w)
    r:run(0.1)
    assertLosses({ 64, 32, 16, 8, 0, 0 }, kept.targets)
    r:assertTimes("damage", { 1, 1, 1, 1 })
    ranges.assertNear({ 20, 0, 18 }, r:events("ray")[4].point, 0.501)
  end)

  inEveryWay("minigun spins up for 0.75 s, and then fires 40 a second as its spread grows", function(r, kept)
    kept.targets = { ball(r, { 20, 0, 0 }, 2) }
    hold(r, kept, "minigun")
    kept.w:startFiring()
    r:run(1.2)
    kept.w:stopFiring()
    local shots, yaw, pitch, spread = 0.45 * 40, kept.w:getAim()
    assert.same({ 0.1, 0.5 }, { yaw, pitch })
    assert.near(1 + 0.1 * shots, spread, 1e-9)
    r:run(0.1)
    assert.near(1.75, r:events("fire")[1].time, 1e-6)
    assertLosses({ 6 * shots }, kept.targets)
  end)
end)

describe("with a rewind, the cookbook's", function()
  -- The runner is in the line from 0.76 s to 0.84 s, and shots are due at 1 s, or 1.75 s if spun up.
  for name, case in pairs {
    railgun = { rewind = 0.2, loss = 100 },
    chainLightningGun = { rewind = 0.2, loss = 64 },
    lightningGun = { rewind = 0.33, loss = 140 * 0.08 },
    -- Its rounds take 0.01 s, and so pass at 0.7475, 0.7725, 0.7975, 0.8225 and 0.8475 s.
    minigun = { rewind = 1.0125, loss = 6 * 3 },
  } do
    everyWay.inEveryWay(it, { history = 1.1 })(name .. " hits a runner who has gone", function(r, kept)
      kept.targets = { ball(r, { 5, 0, -20 }, 1, { velocity = { 0, 0, 25 } }) }
      hold(r, kept, name)
      kept.w.rewind = case.rewind
      kept.w:startFiring()
      r:run(1)
      assertLosses({ case.loss }, kept.targets)
    end)
  end
end)
