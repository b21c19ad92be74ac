local salvo = require "salvo"
local firingRange = require "firing_range"
local atEachRate, near = firingRange.it, firingRange.near

describe("a projectile that starts inside a body", function()
  atEachRate("is not pushed out of it through the wall behind", function(range)
    range:ball({ 0, 0, 0 }, 1)
    range:sheets { 0.8 }
    local p = range:fire({ collisionBehaviour = "bounce" }, { position = { 0.5, 0, 0 }, speed = 0 })
    range:run(0.5)
    assert.is_true(p.position.x > 0.5 and p.position.x < 0.8)
    assert.same({ "stopped", 1 }, { p.state, #range:events "collision" })
  end)

  atEachRate("flies on at once when it has been lifted out", function(range)
    range:floor()
    local ball = { collisionBehaviour = "bounce", bounciness = 1, friction = 0, salvo.GravityMovement {} }
    local p = range:fire(ball,
      { position = { 0, -0.5, 0 }, direction = { 1, -1, 0 }, speed = 100 * math.sqrt(2) })
    range:run(0.1)
    near({ 10, 10 - 10 * 0.1 * 0.1 / 2, 0 }, p.position)
  end)
end)

describe("a split round an upright axis", function()
  it("is not turned by a rounding error in the axis", function()
    local shard = firingRange.prefab {}
    local function firstFragment(axis)
      local range = firingRange.new(60)
      range:fire { salvo.ProjectileSplit { projectilePrefab = shard, splitDirection = axis } }:explode()
      return range.world:projectiles()[1].velocity
    end
    for _, error in ipairs { 1e-12, 1e-9, 1e-7 } do
      near(firstFragment { 0, 1, 0 }, firstFragment { error, 1, 0 })
      near(firstFragment { 0, 1, 0 }, firstFragment { 0, 1, -error })
    end
  end)
end)
