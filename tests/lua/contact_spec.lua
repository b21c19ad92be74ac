local salvo = require "salvo"
local range = require "range"
local always, near = range.atEveryRate(it), range.assertNear

local function joinedFloor(r)
  local corners = { { -50, 0, -50 }, { 50, 0, -50 }, { 50, 0, 50 }, { -50, 0, 50 } }
  return r.world:addCollider { shape = salvo.mesh(corners, { 1, 2, 3, 1, 3, 4 }) }
end

local function ball(fields)
  fields.collisionBehaviour = fields.collisionBehaviour or "bounce"
  return range.falling(fields)
end

describe("a sweep", function()
  always("stops a fast round at a thin wall", function(r)
    r:wall(20, 20.02)
    r:fire(range.prefab { collisionRadius = 0.01 }, { 0, 0, 0 }, { 900, 0, 0 })
    r:run(0.1)
    local hits = r:events "collision"
    assert.equal(1, #hits)
    assert.near(19.99 / 900, hits[1].time, 1e-9)
    near({ 19.99, 0, 0 }, hits[1].position)
    near({ 20, 0, 0 }, hits[1].point, 1e-6)
    near({ -1, 0, 0 }, hits[1].normal, 1e-9)
  end)

  always("is relative to a moving body", function(r)
    r.world:addTarget { shape = salvo.sphere(2), position = { 105, 0, 0 }, velocity = { 0, 0, 1000 } }
    r:fire(range.prefab {}, { 0, 0, 0 }, { 600, 0, 1000 })
    r:run(0.5)
    r:assertTimes("collision", { 103 / 600 })
    assert.near(103 / 600, r:events("collision")[1].time, 1e-9)
  end)

  always("follows the arc, not its chord", function(r)
    r.world:addCollider { shape = salvo.plane { 0, -1, 0 }, position = { 0, 0.008, 0 } }
    r:fire(range.falling {}, { 0, 0, 0 }, { 5, 0.5, 0 })
    r:run(0.2)
    r:assertTimes("collision", { 0.02 })
  end)

  it("misses when it only touches and moves along or away", function()
    for _, addFloor in ipairs { joinedFloor, function(r) r:floor() end } do
      local r = range.new(60)
      addFloor(r)
      assert.is_nil(r.world:sweep({ 0, 0.1001, 0 }, { 0, 1, 0 }, 0.1))
      assert.is_nil(r.world:sweep({ 0, 0.1001, 0 }, { 1, 0, 0 }, 0.1))
      assert.near(0.0001, r.world:sweep({ 0, 0.1001, 0 }, { 0, -1, 0 }, 0.1).fraction, 1e-8)
      assert.is_true(r.world:sweep({ 0, 0.09, 0 }, { 0, 1, 0 }, 0.1).startedInside)
    end
  end)

  always("spares the owner, and hits it on the way back only if asked", function(r)
    local owner = r.world:addTarget { shape = salvo.sphere(1) }
    r:fire(range.falling { maxLifeTime = 3 }, { 0, 0, 0 }, { 0, 10, 0 }, { owner = owner })
    r:fire(range.falling { hitsOwner = true }, { 0, 0, 0 }, { 0, 10, 0 }, { owner = owner })
    r:run(3)
    r:assertTimes("collision", { 1 + math.sqrt(0.8) })
  end)

  always("keeps to its mask and, if asked, to its aim", function(r)
    r.world:addCollider { shape = salvo.sphere(1), position = { 3, 0, 0 }, layer = "glass" }
    r.world:addTarget { shape = salvo.sphere(1), position = { 6, 0, 0 } }
    local aim = r.world:addTarget { shape = salvo.sphere(1), position = { 9, 0, 0 } }
    r:fire(range.prefab { collisionMask = { "targets" }, hitsOnlyAim = true }, { 0, 0, 0 }, { 10, 0, 0 },
      { aim = aim })
    r:run(1)
    r:assertTimes("collision", { 0.8 })
  end)
end)

describe("a bounce", function()
  always("on the join of two triangles is one contact", function(r)
    joinedFloor(r)
    local p = r:fire(range.prefab { collisionRadius = 0.1, collisionBehaviour = "bounce", bounciness = 0.7,
      friction = 0 },
      { -1, 1.1, 0 }, { 10, -10, 0 })
    r:run(0.5)
    r:assertTimes("collision", { 0.1 })
    near({ 10, 7, 0 }, p.velocity, 1e-5)
  end)

  always("leaves a ball that slides over a join undisturbed", function(r)
    joinedFloor(r)
    local p = r:fire(ball { collisionRadius = 0.1, bounciness = 0.7, friction = 0 }, { -5, 0.1001, 0 },
      { 10, 0, 0 })
    r:run(1)
    r:assertTimes("collision", {})
    near({ 5, 0.1, 0 }, p.position)
    near({ 10, 0, 0 }, p.velocity, 1e-6)
  end)

  always("gains no height when perfectly elastic", function(r)
    r:floor()
    local p = r:fire(ball { bounciness = 1 }, { 0, 5, 0 }, { 0, 0, 0 })
    for _ = 1, 55 do
      r:run(0.1)
      assert.is_true(p.position.y <= 5 + 1e-5)
    end
    r:assertTimes("collision", { 1, 3, 5 })
  end)

  always("dies away, and then sends nothing", function(r)
    r:floor()
    local p = r:fire(ball { bounciness = 0.5 }, { 0, 5, 0 }, { 0, 0, 0 })
    r:run(2.8)
    r:assertTimes("collision", { 1, 2, 2.5, 2.75 })
    r:run(0.3)
    r.log = {}
    r:run(2)
    assert.same({}, r.log)
    near({ 0, 0, 0 }, p.position)
    near({ 0, 0, 0 }, p.velocity, 0)
  end)

  always("loses speed along the surface by Coulomb's law", function(r)
    r:floor()
    local p = r:fire(range.prefab { collisionBehaviour = "bounce", bounciness = 0.5, friction = 0.2 },
      { 0, 1, 0 }, { 10, -10, 0 })
    r:run(0.2)
    near({ 10 - 0.2 * 15, 5, 0 }, p.velocity)
  end)

  always("takes speed from a moving wall", function(r)
    r:wall(5, 6).velocity = { -5, 0, 0 }
    local p = r:fire(range.prefab { collisionBehaviour = "bounce", bounciness = 1 }, { 0, 0, 0 }, { 5, 0, 0 })
    r:run(1)
    r:assertTimes("collision", { 0.5 })
    near({ -15, 0, 0 }, p.velocity)
  end)

  always("is replaced by a velocity that onCollision assigns", function(r)
    r:wall(1, 2)
    local p = r:fire(range.prefab {
      collisionBehaviour = "bounce",
      onCollision = function(_, self) self.velocity = { 0, 3, 0 } end,
    }, { 0, 0, 0 }, { 4, 0, 0 })
    r:run(1)
    near({ 1, 2.25, 0 }, p.position)
  end)
end)

describe("a slide", function()
  always("stops where friction says", function(r)
    r:floor()
    local p = r:fire(ball { friction = 0.5 }, { 0, 0.0001, 0 }, { 10, 0, 0 })
    r:run(3)
    near({ 10, 0, 0 }, p.position, 2e-3)
    near({ 0, 0, 0 }, p.velocity, 0)
    near({ 1, 0, 0 }, p.forward)
  end)

  always("holds on a gentle slope and runs down a steep one", function(r)
    local normal = salvo.vec3(0.6, 0.8, 0)
    r.world:addCollider { shape = salvo.plane(normal) }
    local held = r:fire(ball { friction = 0.8 }, normal * 1e-4, { 0, 0, 0 })
    local running = r:fire(ball { friction = 0.5 }, normal * 1e-4, { 0, 0, 0 })
    r:run(2)
    near({ 0, 0, 0 }, held.position)
    near(salvo.vec3(0.8, -0.6, 0) * (6 - 0.5 * 8) * 2, running.position)
  end)

  always("falls off an edge", function(r)
    r.world:addCollider { shape = salvo.box { 2, 1, 2 }, position = { 0, -0.5, 0 } }
    local p = r:fire(ball { friction = 0 }, { 0, 0.0001, 0 }, { 2, 0, 0 })
    r:run(1)
    near({ 2, -1.25, 0 }, p.position, 5e-3)
  end)

  always("comes to rest in a groove", function(r)
    r.world:addCollider { shape = salvo.plane { 0.8, 0.6, 0 } }
    r.world:addCollider { shape = salvo.plane { -0.8, 0.6, 0 } }
    local p = r:fire(ball { collisionRadius = 0.3, friction = 0.1 }, { 0.5, 3, 0 }, { 0, 0, 0 })
    r:run(6)
    near({ 0, 0.5, 0 }, p.position)
    near({ 0, 0, 0 }, p.velocity, 1e-6)
  end)

  always("is carried along by what it rests on, and falls when that goes", function(r)
    local deck = r.world:addCollider { shape = salvo.box { 20, 1, 20 }, position = { 0, -0.5, 0 } }
    local p = r:fire(ball { friction = 0.5 }, { 0, 0.0001, 0 }, { 0, 0, 0 })
    r:run(1)
    deck.velocity = { 1, 0, 0 }
    r:run(1)
    near({ 0.9, 0, 0 }, p.position)
    deck:remove()
    r:run(1)
    near({ 1.9, -5, 0 }, p.position)
  end)
end)

describe("the response", function()
  always("destroy has no explosion", function(r)
    r:wall(1, 2)
    r:fire(range.prefab { collisionBehaviour = "destroy" }, { 0, 0, 0 }, { 4, 0, 0 })
    r:run(1)
    r:assertTimes("explode", {})
    r:assertTimes("destroy", { 0.25 })
  end)

  always("nothing meets each surface once, and a target once until its hits are cleared", function(r)
    r:wall(1, 1.5)
    r:wall(1.6, 1.7)
    r.world:addTarget { shape = salvo.sphere(0.5), position = { 3, 0, 0 } }
    local p = r:fire(range.prefab { collisionBehaviour = "nothing" }, { 0, 0, 0 }, { 10, 0, 0 })
    r:run(0.5)
    near({ 5, 0, 0 }, p.position, 1e-6)
    p.velocity = { -10, 0, 0 }
    r:run(0.3)
    p:clearHits()
    p.velocity = { 10, 0, 0 }
    r:run(0.3)
    r:assertTimes("collision", { 0.1, 0.16, 0.25, 0.85 })
  end)

  always("stop holds it clear of the surface until it is given a velocity", function(r)
    r:floor()
    local p = r:fire(range.falling { collisionBehaviour = "stop" }, { 0, 5, 0 }, { 1, 0, 0 })
    r:run(2)
    assert.equal("stopped", p.state)
    near({ 1, 1e-4, 0 }, p.position, 1e-7)
    p.velocity = { 0, 10, 0 }
    r:run(1)
    assert.equal("flying", p.state)
    near({ 1, 5, 0 }, p.position)
  end)

  always("rigidbody ends steering and onCollision, and keeps the fuse", function(r)
    local calls = { onCollision = 0, onCollisionEnter = 0 }
    r:floor()
    local p = r:fire(range.prefab {
      collisionBehaviour = "rigidbody",
      components = { salvo.TimedFuse { delay = 5 } },
      onCollision = function() calls.onCollision = calls.onCollision + 1 end,
      onCollisionEnter = function() calls.onCollisionEnter = calls.onCollisionEnter + 1 end,
    }, { 0, 1, 0 }, { 0, -10, 0 })
    r:run(1.7)
    assert.equal("rigidbody", p.state)
    r:assertTimes("collision", { 0.1, 1.1, 1.6 })
    assert.same({ onCollision = 1, onCollisionEnter = 2 }, calls)
    r:run(4)
    r:assertTimes("explode", { 5 })
    near({ 0, 0, 0 }, p.position)
  end)
end)

describe("a split at a contact", function()
  always("starts fragments that are wider than their parent clear of the surface", function(r)
    r:floor()
    local fragment = range.prefab { startSpeed = 2, collisionRadius = 0.3 }
    local split = salvo.ProjectileSplit {
      projectilePrefab = fragment, minCount = 1, maxSplitAngle = 0, splitDirection = "normal",
    }
    r:fire(range.prefab { collisionRadius = 0.1, components = { split } }, { 0, 0.6, 0 }, { 0, -2, 0 })
    r:run(1)
    r:assertTimes("collision", { 0.25 })
    near({ 0, 1.8, 0 }, r.world:projectiles()[1].position)
  end)
end)
