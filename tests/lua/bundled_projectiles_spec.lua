local salvo = require "salvo"
local firingRange = require "firing_range"

local atEachRate, near = firingRange.it, firingRange.near

assert(salvo.load "scripts")

-- Its tumble draws a random side before its first impact.
local RANDOM = { swarmMissile = true }

local function addScenery(range)
  range:floor(-2)
  range:wall(60, 61)
  return range:ball({ 25, 0, -3 }, 1, { velocity = { 0, 0, 2 } })
end

describe("predict, for the bundled projectile", function()
  for _, prefab in ipairs(salvo.definitions "projectile") do
    local file = salvo.describe("projectile", prefab.name).file
    if file:find "scripts/projectiles/" and not RANDOM[prefab.name] then
      atEachRate(prefab.name .. ", matches the real flight and leaves the hash alone", function(range)
        local aim = addScenery(range)
        for _, direction in ipairs { { 1, 0.1, 0 }, { 1, 1, 0.3 }, { 1, -0.5, 0 } } do
          range:run(0.3)
          local hash, start = range.world:hash(), range.world.time
          local path = range.world:predict(prefab, { direction = direction, aim = aim, dt = range.dt })
          assert.equal(hash, range.world:hash())

          range.log = {}
          local p = range:launch(prefab, { direction = direction, aim = aim })
          while p.alive and #range:events "collision" == 0 do
            range:step()
          end
          local impact = range:events("collision")[1]
          if impact and impact.projectile ~= p then impact = nil end
          assert.equal(impact ~= nil, path.hit ~= nil)
          local last = impact or range:events("destroy")[1]
          near(last.time - start, path.time, 1e-6)
          near(last.position, path.points[#path.points], 1e-6)
          if impact then near(impact.point, path.hit.point, 1e-6) end
          for _, other in ipairs(range.world:projectiles()) do
            other:destroy()
          end
        end
      end, { wind = { 0, 0, 3 } })
    end
  end
end)

describe("the bundled", function()
  atEachRate("boomerang cuts a target and comes back to a thrower who has moved", function(range)
    local thrower = range:ball({ 0, 0, 0 }, 0.5, { velocity = { 0, 0, 1 } })
    local target = range:ball({ 8, 0, 0 }, 0.5)
    range:launch("boomerang", { owner = thrower })
    range:run(3)
    assert.equal("caught", range:only("custom").name)
    assert.equal(35, target.data.taken)
    assert.equal(0, range.world.projectileCount)
  end)

  atEachRate("lightningBolt leaps four times, weakening, and not through a wall", function(range)
    local chain = {}
    for index = 1, 6 do
      chain[index] = range:ball({ 5, 0, 4 * (index - 1) }, 0.5, { health = index == 2 and 1 or nil })
    end
    range:wall(6, 6.5)
    local hidden = range:ball({ 7.5, 0, 0 }, 0.5)
    range:launch "lightningBolt"
    range:run(1)
    for index, expected in ipairs { 40, 30, 22.5, 16.875, 12.65625, 0 } do
      near(expected, chain[index].data.taken)
    end
    assert.equal(0, hidden.data.taken)
  end)

  atEachRate("airburst opens on the way down, near its height above the ground", function(range)
    range:floor(-20)
    range:launch("airburst", { direction = { 1, 0.5, 0 } })
    range:run(6)
    local burst = range:events("explode")[1]
    assert.is_true(burst.position.y <= -14 and burst.position.y > -14 - 25 * range.dt)
    assert.is_true(#range:events "collision" >= 6)
  end)

  atEachRate("plasmaWave swings by its amplitude and keeps its course", function(range)
    local p = range:launch "plasmaWave"
    range:run(1.1)
    near({ 22, 0, 0.6 * math.sin(2 * math.pi * 2 * 1.1) }, p.position)
  end)

  atEachRate("swarmMissile tumbles, homes, and falls when its fuel ends", function(range)
    local target = range:ball({ 40, 5, 10 }, 0.5)
    local hunter = range:launch "swarmMissile"
    local stray = range:launch("swarmMissile", { direction = { -1, 0, 0 } })
    for _, stage in ipairs { { 0.3, "Tumbling" }, { 3, "Homing" }, { 1.2, "Gravity" } } do
      range:run(stage[1])
      assert.equal(stage[2] .. "Movement", stray.steering)
    end
    near({ -45, -10, 0 }, stray.velocity)
    assert.same({ false, 25 }, { hunter.alive, target.data.taken })
  end)

  atEachRate("clusterBomb scatters bomblets that fly before they land", function(range)
    range:floor(-2)
    range:launch "clusterBomb"
    range:run(4)
    local explosions = range:events "explode"
    assert.is_true(#explosions >= 7 and explosions[2].time > explosions[1].time + 1)
  end)

  atEachRate("mine settles, spares its team and takes an enemy", function(range)
    range:floor(-1)
    local mine = range:launch("mine", { team = "red" })
    range:run(3)
    assert.equal(0, mine.velocity:length())
    range:target(mine.position + { 1, 0, 0 }, { team = "red" })
    local enemy = range:target(mine.position + { 0, 0, 4.5 }, { velocity = { 0, 0, -2 }, health = 100 })
    range:run(2)
    near(4, range:only("explode").time, 1e-4)
    assert.is_false(enemy.alive)
  end)
end)
