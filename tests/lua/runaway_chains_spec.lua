local salvo = require "salvo"

describe("a shell that splits into itself", function()
  local function drop(prefab)
    local errors = {}
    local world = salvo.newWorld {
      maxEventChain = 5000, onError = function(err) errors[#errors + 1] = err end,
    }
    world:addCollider { shape = salvo.plane { 0, 1, 0 } }
    local bystander = world:launch(salvo.projectile "bystander" {}, { position = { 0, 100, 0 } })
    world:launch(prefab, { position = { 0, 0.1, 0 }, direction = { 0, -1, 0 } })
    world:step(1 / 60)
    local launches = 0
    for _, event in ipairs(world:events()) do launches = launches + (event.type == "launch" and 1 or 0) end
    assert.equal(1, #errors)
    assert.matches("maxEventChain", errors[1].message)
    assert.same({ bystander }, world:projectiles())
    -- Eight from each of the first 1,000 events, and then one for each event that is left.
    assert.is_true(launches <= 8 * 1000 + 4000 + 16, launches)
  end

  it("costs one error and leaves nothing, with ProjectileSplit", function()
    drop(salvo.projectile "hydra" {
      components = {
        salvo.ProjectileSplit {
          projectilePrefab = "hydra", minCount = 8, maxGenerations = 100, maxSplitAngle = 180,
        },
      },
    })
  end)

  it("costs one error and leaves nothing, with p:launch", function()
    drop(salvo.projectile "medusa" {
      onExplode = function(_, p)
        for i = 1, 8 do p:launch("medusa", { direction = { i, i % 2 - 0.5, 0 } }) end
      end,
    })
  end)

  it("is no reason to stop one event from launching more than maxEventChain", function()
    local world = salvo.newWorld { maxEventChain = 2000 }
    local spark = salvo.projectile "spark" {}
    world:after(0.01, { burst = function() for _ = 1, 3000 do world:launch(spark) end end }, "burst")
    world:step(1 / 60)
    assert.equal(3000, world.projectileCount)
  end)
end)

describe("a prediction", function()
  it("leaves the ids of later timers as they would have been", function()
    local fused = salvo.projectile "twiceFused" {
      onLaunch = function(self, p)
        p:after(0.1, self, "tick")
        p:after(0.2, self, "tick")
      end,
      tick = function() end,
    }
    local function laterTimers(predicts)
      local world, receiver, timers = salvo.newWorld {}, { tick = function() end }, {}
      world:launch(fused)
      world:step(0.5)
      if predicts then world:predict(fused, { maxTime = 1 }) end
      for i = 1, 3 do timers[i] = tostring(world:after(i, receiver, "tick")) end
      return timers
    end
    assert.same(laterTimers(false), laterTimers(true))
  end)
end)
