local salvo = require "salvo"

-- A projectile with a watch gets no shortcut for a bare line or the open air, so it is the reference.
describe("the shortcuts for scripted steering", function()
  local function weave(self, p, dt)
    if p.age % 0.5 > 0.4 then return nil end
    return p.velocity + (p.forward:cross { 0, 1, 0 } * salvo.math.sin(p.age * 6) - { 0, 0.3, 0 }) * (40 * dt)
  end

  local function fly(steer, isReference, rate)
    local Weave = salvo.component "Weave" { calculateVelocity = steer, sense = function() end }
    if isReference then
      function Weave:onLaunch(p) p:watch(1e-6, self, "sense") end
    end
    salvo.projectile "1" { collisionRadius = 0.3, collisionBehaviour = "bounce", components = { Weave {} } }
    salvo.projectile "2" { maxLifeTime = 0.83, components = { Weave {} } }
    salvo.projectile "3" { components = { Weave {}, salvo.GravityMovement { activationDelay = 0.61 } } }

    math.randomseed(rate)
    local function spread(size) return (math.random() - 0.5) * size end
    local world, log, hits = salvo.newWorld {}, {}, 0
    world:addCollider { shape = salvo.plane { 0, 1, 0 }, rotation = salvo.axisAngle({ 1, 0, 1 }, 15) }
    world:addCollider { shape = salvo.box { 10, 30, 10 } }
    world:addTarget { shape = salvo.sphere(4), position = { -20, 15, 10 }, velocity = { 10, 0, 0 } }
    for tick = 1, 3 * rate do
      if tick == rate then world:addCollider { shape = salvo.sphere(6), position = { 20, 12, 0 } } end
      for _ = 1, 240 // rate do
        world:launch(tostring(math.random(3)), {
          position = { spread(50), 15 + spread(10), spread(50) },
          direction = { spread(1), spread(1), spread(1) },
        })
      end
      world:step(1 / rate)
      for _, event in ipairs(world:events()) do
        log[#log + 1] = ("%s %a %a %a %a"):format(event.type, event.time, event.projectile:getPosition())
        hits = hits + (event.type == "collision" and 1 or 0)
      end
    end
    assert.is_true(hits > 200)
    return log
  end

  for _, rate in ipairs { 10, 60 } do
    it(("change no event at %d Hz"):format(rate), function()
      local reference = fly(weave, true, rate)
      for _, steer in ipairs { weave, salvo.kernel(weave) } do
        local log = fly(steer, false, rate)
        for i = 1, math.max(#log, #reference) do
          assert.equal(reference[i], log[i])
        end
      end
    end)
  end
end)
