local salvo = require "salvo"
local armoury = require "armoury"
local ranges = require "range"

local atEveryRate = ranges.atEveryRate(it)
local tap, ball = armoury.tap, armoury.ball

local function sword(range, fields)
  fields.fireType, fields.fireRate = "melee", fields.fireRate or 5
  return armoury.equipped(range, fields)
end

local function halfTurn(fields)
  fields.swing = fields.swing or {}
  fields.swing.length, fields.swing.fromYaw, fields.swing.toYaw = 1.5, -90, 90
  return fields
end

local function post(range, x, z)
  local shape = salvo.capsule({ 0, -1, 0 }, { 0, 1, 0 }, 0.05)
  return range.world:addTarget { shape = shape, position = { x, 0, z } }
end

local function pose(w, degrees)
  w:setBlade({ 0, 0, 0 }, { 1.5 * math.sin(math.rad(degrees)), 0, -1.5 * math.cos(math.rad(degrees)) })
end

-- A line from the origin touches the post at (1.4, 0, 0) this long into a half turn of 0.2 s.
local TOUCH = (90 - math.deg(math.asin(0.05 / 1.4))) / 900

describe("a blade that the host poses", function()
  for _, rate in ipairs { 10, 15, 60, 240 } do
    it(("cuts a post that its tip's chords miss, posed at each step of %d Hz"):format(rate), function()
      local range = ranges.new(rate)
      post(range, 1.4, 0)
      local w = sword(range, { instantHitMomentum = 10 })
      pose(w, 0)
      tap(w)
      for step = 1, rate do
        pose(w, math.min(180, 900 * step / rate))
        range:step(1 / rate)
      end
      range:assertTimes("damage", { TOUCH })
      ranges.assertNear({ 9.9936, 0, -0.3571 }, range:events("damage")[1].impulse, 0.01)
    end)
  end

  atEveryRate("cuts it once when posed at 15 Hz", function(range)
    post(range, 1.4, 0)
    local w, posed = sword(range, {}), 0
    pose(w, 0)
    tap(w)
    for step = 1, range.rate do
      while posed < 3 and (posed + 1) / 15 <= step / range.rate + 1e-9 do
        posed = posed + 1
        pose(w, 60 * posed)
      end
      range:step(1 / range.rate)
    end
    assert.equal(1, #range:events "damage")
  end)

  atEveryRate("cuts nothing outside a swing, nor on its way to the first pose", function(range)
    post(range, 1.4, 0)
    local w = sword(range, {})
    for _, degrees in ipairs { 10, 170 } do
      pose(w, degrees)
      range:run(0.1)
    end
    pose(w, 10)
    tap(w)
    range:run(1)
    range:assertTimes("damage", {})
  end)
end)

describe("a swing", function()
  atEveryRate("cuts each target once, at its exact time, and not the owner", function(range)
    local hits = {}
    local first, second = post(range, 1.4, 0), ball(range, { 0.5, 0, 0.5 }, 0.5, { health = 100 })
    post(range, 1.6, 0)
    local w = sword(range, halfTurn {
      instantHitDamage = 30, onHit = function(_, _, hit) hits[#hits + 1] = hit.target end,
    })
    w.owner = ball(range, { 0, 0, 0 }, 0.3)
    w:startFiring()
    range:run(1)
    range:assertTimes("damage", { TOUCH, 0.1 })
    assert.same({ first, second }, hits)
    assert.equal(70, second.health)
  end)

  atEveryRate("reaches further with bladeRadius", function(range)
    post(range, 1.6, 0)
    tap(sword(range, halfTurn { bladeRadius = 0.06 }))
    range:run(1)
    assert.equal(1, #range:events "damage")
  end)

  atEveryRate("meets a fast target that is in reach for only a moment", function(range)
    ball(range, { 1, -10, 0 }, 0.1, { velocity = { 0, 100, 0 } })
    ball(range, { 1, -5, 0 }, 0.1, { velocity = { 0, 100, 0 } })
    tap(sword(range, halfTurn {}))
    range:run(1)
    assert.equal(1, #range:events "damage")
    assert.near(0.099, range:events("damage")[1].time, 1e-4)
  end)

  atEveryRate("follows a cone when it is pitched", function(range)
    ball(range, { 1, 1, 0 }, 0.005)
    ball(range, { 1, 0, 0 }, 0.3)
    tap(sword(range, halfTurn { swing = { pitch = 45 } }))
    range:run(1)
    assert.equal(1, #range:events "damage")
    assert.near(0.1, range:events("damage")[1].time, 1e-3)
  end)

  atEveryRate("hurts nobody through a wall, and reports the wall once", function(range)
    local wall, hits = range:wall(0.5, 0.55), {}
    post(range, 1.4, 0)
    tap(sword(range, halfTurn { onHit = function(_, _, hit) hits[#hits + 1] = hit.body end }))
    range:run(1)
    assert.same({ wall }, hits)
  end)

  atEveryRate("may start between ticks", function(range)
    post(range, 1.4, 0)
    sword(range, halfTurn { equipAnimDelay = 0.101, fireRate = 25 }):startFiring()
    range:run(1)
    range:assertTimes("damage", { 0.101 + TOUCH / 5 })
  end)

  atEveryRate("ends when the weapon is put away", function(range)
    post(range, 1.4, 0)
    local w = sword(range, halfTurn { fireRate = 1 })
    tap(w)
    range:run(0.4)
    assert.equal("firing", w.state)
    w:unequip()
    range:run(1)
    range:assertTimes("damage", {})
  end)
end)

describe("a combo", function()
  atEveryRate("needs a press for each swing, even with continuousFire", function(range)
    sword(range, halfTurn { continuousFire = true }):startFiring()
    range:run(1)
    range:assertTimes("fire", { 0 })
  end)

  atEveryRate("chains up to maxSwings, which come back an interval after the last", function(range)
    local w = sword(range, halfTurn { maxSwings = 2, fireAnimTrigger = "slash" })
    for _ = 1, 10 do
      tap(w)
      range:run(0.1)
    end
    range:assertTimes("fire", { 0, 0.2, 0.6, 0.8 })
    local swings = {}
    for index, event in ipairs(range:events "anim") do swings[index] = event.swing end
    assert.same({ 1, 2, 1, 2 }, swings)
  end)

  atEveryRate("goes on after a short pause, and keeps a press pending while it recovers", function(range)
    local w = sword(range, halfTurn { maxSwings = 2 })
    tap(w)
    range:run(0.3)
    tap(w)
    w:startFiring()
    range:run(1)
    range:assertTimes("fire", { 0, 0.3, 0.7 })
  end)

  atEveryRate("cuts the same target in each swing, backhand if it alternates", function(range)
    ball(range, { 0.5, 0, 0.5 }, 0.5)
    local w = sword(range, halfTurn { swing = { alternate = true } })
    tap(w)
    tap(w)
    range:run(1)
    range:assertTimes("damage", { 0.1, 0.2 })
  end)
end)
