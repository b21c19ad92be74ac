-- Posed parts against brute force: the distance to each capsule, sampled through the step.
local salvo = require "salvo"
local puppets = require "puppets"

local TOLERANCE, SAMPLES = 3e-4, 150
local TRIALS = os.getenv "SALVO_FULL" and 1500 or 40

local hits
for name, radius in pairs { thin = 0, fat = 0.05 } do
  salvo.projectile(name) {
    collisionRadius = radius, collisionBehaviour = "destroy",
    onCollision = function(_, _, hit) hits[#hits + 1] = { time = hit.time, part = hit.part } end,
  }
end

describe("a shot among flailing limbs", function()
  for _, rate in ipairs { 7, 60, 240 } do
    for _, bodyDegrees in ipairs { 0, 120 } do
      it(("hits what brute force says at %d Hz, on a body turning %d°"):format(rate, bodyDegrees), function()
        local count = 0
        for seed = 1, TRIALS do
          local world = salvo.newWorld()
          local puppet = puppets.add(world, seed * rate, bodyDegrees)
          -- Slow shots are the ones that limbs swing through.
          local travel = puppet.vector(seed % 2 == 0 and 0.05 or 1.5)
          local prefab, radius = table.unpack(seed % 3 == 0 and { "fat", 0.05 } or { "thin", 0 })
          puppet:flail()
          local from = puppet:middleOf(1, 0.5) - travel / 2 + puppet.vector(0.3)
          if puppet:gap(from, 0) > radius + 0.01 then
            hits = {}
            world:launch(prefab, { position = from, direction = travel, speed = travel:length() * rate })
            world:step(1 / rate)
            local last = hits[1] and hits[1].time * rate or 1
            for i = 0, SAMPLES do
              local share = last * i / SAMPLES
              assert(puppet:gap(from + travel * share, share) > radius - TOLERANCE,
                "a leak, with seed " .. seed)
            end
            if hits[1] then
              count = count + 1
              local gaps = puppet:gaps(from + travel * last, last)
              assert.near(radius, gaps[tonumber(hits[1].part:match "%d")], TOLERANCE)
            end
          end
        end
        assert.is_true(count > TRIALS / 8)
      end)
    end
  end
end)

describe("a query", function()
  it("sees the pose", function()
    for seed = 1, TRIALS do
      local world = salvo.newWorld()
      local puppet = puppets.add(world, seed, 90)
      puppet:flail()
      world:step(0.1)
      local point = puppet.vector(1):normalized() * 2.5
      local gap, closest = puppet:gap(point, 1), puppet.body:closestPoint(point)
      assert.near(gap, (closest - point):length(), 1e-6)
      assert.equal(1, #world:findTargets(point, gap + 1e-3, { measureTo = "surface" }))
      assert.equal(0, #world:findTargets(point, gap - 1e-3, { measureTo = "surface" }))

      local direction = (closest - point):normalized()
      assert.near(gap / 5, world:raycast(point, direction * 5).fraction, 1e-5)
      local stab = world:sweepBlade({ point - direction, point },
        { point + direction * 3, point + direction * 4 })
      assert.near(gap / 4, stab[1].fraction, 1e-3)

      local depth = puppet.body:thickness(closest, direction)
      assert.near(0, puppet:gap(closest + direction * depth, 1), 1e-3)
      for i = 1, 19 do assert.is_true(puppet:gap(closest + direction * (depth * i / 20), 1) < 1e-3) end
    end
  end)
end)
