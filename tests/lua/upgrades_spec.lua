local armoury = require "armoury"
local everyWay = require "every_way"
local ranges = require "range"
local salvo = require "salvo"
local scripts = require "scripts"

assert(salvo.load "scripts")
local upgrades = dofile "scripts/cookbook/upgrades.lua"

local ball = everyWay.ball

local NAMES = { "split", "pierce", "homing", "bounce", "burn" }
-- A hit, and six ticks of burning.
local HIT, BURN = 10, 6 * 4

local dart = salvo.projectile "upgradedDart" {
  startSpeed = 100, maxLifeTime = 0.6, bounciness = 1, friction = 0,
  components = { salvo.ImpactDamage { damage = HIT } },
}

-- Two targets in a line from `start`, and two more along each of the ways that a split at the first takes.
local function plantFan(range, start, heading)
  local surface, fan = start + heading * 9, {}
  fan.first, fan.behind = ball(range, start + heading * 10, 1), ball(range, start + heading * 20, 1)
  for side = -1, 1, 2 do
    local way = heading:rotated({ 0, 1, 0 }, 30 * side)
    fan[side], fan[2 * side] = ball(range, surface + way * 10, 1), ball(range, surface + way * 20, 1)
  end
  return fan
end

local function assertFan(fan, has, loss)
  local split, pierce = has.split and 1 or 0, has.pierce and 1 or 0
  for key, hits in pairs {
    first = 1, behind = pierce, [-1] = split, [1] = split, [-2] = split * pierce, [2] = split * pierce,
  } do
    assert.equal(hits * loss, 1000 - fan[key].health, key)
  end
end

describe("the five upgrades", function()
  for combination = 0, 31 do
    local has, listed = {}, {}
    for bit, name in ipairs(NAMES) do
      has[name] = combination >> (bit - 1) & 1 == 1
      listed[#listed + 1] = has[name] and name or nil
    end

    everyWay.inEveryWay(it)("work as { " .. table.concat(listed, ", ") .. " }", function(r, kept)
      -- Three lanes, 200 m apart: a fan, a fan round a corner, and one target 8 degrees off the line.
      kept.ahead = plantFan(r, salvo.vec3(0, 0, 0), salvo.vec3(1, 0, 0))
      kept.roundCorner = plantFan(r, salvo.vec3(5, 200, 0), salvo.vec3(0, 0, 1))
      r.world:addCollider {
        shape = salvo.mesh({ { 4, 199, -1 }, { 6, 199, 1 }, { 5, 202, 0 } }, { 1, 2, 3 }),
      }
      kept.aside = ball(r, { 21, 400, 3 }, 1)
      for lane = 0, 2 do
        local w = armoury.equipped(r, { launchers = { salvo.Launcher { projectilePrefab = dart } } })
        for _, name in ipairs(listed) do w:addModifier(name, upgrades[name]) end
        w:setEye({ 0, 200 * lane, 0 }, { 1, 0, 0 })
        armoury.tap(w)
      end
      r:run(0.6)
      r:step(3)
      local loss = HIT + (has.burn and BURN or 0)
      assertFan(kept.ahead, has, loss)
      assertFan(kept.roundCorner, has, has.bounce and loss or 0)
      assert.equal(has.homing and loss or 0, 1000 - kept.aside.health)
    end)
  end

  everyWay.inEveryWay(it, { history = 1 })("work together in the past", function(r, kept)
    kept.ahead = plantFan(r, salvo.vec3(0, 0, 0), salvo.vec3(1, 0, 0))
    r:run(0.7)
    for _, target in pairs(kept.ahead) do target.position = target.position + { 0, 500, 0 } end
    local w = armoury.equipped(r, { launchers = { salvo.Launcher { projectilePrefab = dart } } })
    for _, name in ipairs(NAMES) do w:addModifier(name, upgrades[name]) end
    w.rewind = 0.6
    armoury.tap(w)
    r:step(3.1)
    assertFan(kept.ahead, { split = true, pierce = true }, HIT + BURN)
  end)

  it("all go on every bundled weapon that launches something", function()
    for _, definition in ipairs(salvo.definitions "weapon") do
      if (definition.view or {}).label then
        local r = ranges.new(60)
        ball(r, { 0, 0, -8 }, 1)
        local w = r.world:addWeapon(definition)
        assert.same({}, scripts.logOf(function()
          for _, name in ipairs(NAMES) do w:addModifier(name, upgrades[name]) end
        end))
        w:equip()
        w:startFiring()
        r:run(1.5)
        w:stopFiring()
        r:run(0.5)
      end
    end
  end)
end)
