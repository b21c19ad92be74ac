-- Random rows of targets, against times and amounts that are worked out without the engine.
local range = require "range"
local salvo = require "salvo"
local trials = require "trials"

local LIFE, RADIUS = 2, 0.3

local function skipsMist(_, _, hit)
  if hit.material == "mist" then hit:skip() end
end

local function between(low, high) return low + (high - low) * math.random() end

local function drawScene()
  local scene = {
    speed = between(2, 30), delay = between(0.02, 0.4), scale = between(0.5, 3),
    period = between(0.05, 0.3), duration = between(0.1, 0.8),
  }
  for index = 1, 6 do
    scene[index] = {
      x = between(2, 12), radius = between(0.2, 1.5), drift = between(-1, 1), factor = between(0, 2),
      team = math.random(4) == 1 and "red" or nil, material = math.random(4) == 1 and "mist" or nil,
    }
  end
  return scene
end

local function expectedLoss(scene, ball)
  if ball.team or ball.material then return 0 end
  local closing, reach = scene.speed - ball.drift, ball.radius + RADIUS
  local hits, ticks, began, ends = 0, 0, 0, -1
  local function settle() ticks = ticks + math.max(0, (ends - began) // scene.period) end
  for time = (ball.x - reach) / closing, math.min(LIFE, (ball.x + reach) / closing), scene.delay do
    if time > ends then
      settle()
      began = time
    end
    hits, ends = hits + 1, time + scene.duration
  end
  settle()
  return scene.scale * (hits * 3 * ball.factor + ticks * 2)
end

describe("a saw with a status, among friends, mist and resistances,", function()
  for seed = 1, 25 do
    it("deals what arithmetic says with seed " .. seed, function()
      math.randomseed(seed)
      local scene = drawScene()
      local rot = salvo.status("propertyRot" .. seed) { period = scene.period, duration = scene.duration,
        damage = 2 }
      local saw = range.prefab {
        startSpeed = scene.speed, maxLifeTime = LIFE, collisionRadius = RADIUS,
        collisionBehaviour = "nothing",
        hitsTeam = false, rehitDelay = scene.delay, onBeforeCollision = skipsMist,
        components = { salvo.ImpactDamage { damage = 3 }, salvo.ApplyStatus { status = rot } },
      }
      for _, rate in ipairs { 1, 7, 60 } do
        local r = range.new(rate)
        for index, ball in ipairs(scene) do
          trials.dummy(r, index, { ball.x, 0, 0 }, {
            shape = salvo.sphere(ball.radius), velocity = { ball.drift, 0, 0 }, team = ball.team,
            material = ball.material, damageMultipliers = { impact = ball.factor },
          }).health = 1e4
        end
        r.world:launch(saw, { direction = { 1, 0, 0 }, team = "red", damageScale = scene.scale })
        r:run(3)
        for index, ball in ipairs(scene) do
          assert.near(expectedLoss(scene, ball), 1e4 - r.world.data[index].health, 1e-6)
        end
      end
    end)
  end
end)
