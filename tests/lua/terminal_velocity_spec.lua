-- Under heavy drag a flight is worked out in tiny pieces, which must end once it has settled. Otherwise each
-- hour here would take hundreds of millions of them.
local salvo = require "salvo"

local function velocityInAnHour(steering, wind)
  local world = salvo.newWorld { wind = wind }
  local prefab = salvo.projectile "feather" { maxLifeTime = false, components = { steering } }
  local p = world:launch(prefab, { direction = { 1, 0, 0 } })
  world:step(3600)
  return p.velocity
end

describe("a feather", function()
  it("settles at the speed at which the air bears its weight", function()
    local coefficient, dragAtRest = 1e-7, 0.2629
    local perSpeedSquared = math.pi / 8 * 1.225 * dragAtRest / (703.0696 * coefficient)
    local velocity = velocityInAnHour(salvo.BallisticMovement { ballisticCoefficient = coefficient })
    assert.near(-math.sqrt(9.81 / perSpeedSquared), velocity.y, 2e-4)
  end)

  it("goes with the wind however light it is", function()
    local velocity = velocityInAnHour(salvo.BallisticMovement { ballisticCoefficient = 1e-9 }, { 0, 0, 5 })
    assert.near(0, velocity:distance { 0, 0, 5 }, 1e-3)
  end)

  it("settles at gravity over a linear drag", function()
    assert.near(-9.81 / 3e4, velocityInAnHour(salvo.GravityMovement { drag = 3e4 }).y, 1e-6)
  end)
end)
