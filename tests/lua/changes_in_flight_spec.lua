-- What a script changes about a projectile or a body holds, although the flight was planned before.
local range = require "range"
local salvo = require "salvo"

local atEveryRate, prefab, near = range.atEveryRate(it), range.prefab, range.assertNear
local ORIGIN, STILL, ALONG_X = { 0, 0, 0 }, { 0, 0, 0 }, { 10, 0, 0 }
local inert = prefab {}

-- Inside a step at every rate.
local SOON = 0.31
-- In the same step as a hit at 0.552 s at every rate, so that step has to be swept again.
local LAST_MOMENT = 0.551

local function at(r, time, change) r.world:after(time, { change = change }, "change") end

local function ball(r, x, options)
  options = options or {}
  options.shape, options.position = salvo.sphere(1), { x, 0, 0 }
  return r.world:addTarget(options)
end

describe("a projectile in flight", function()
  atEveryRate("hits its former owner", function(r)
    local p = r:fire(inert, ORIGIN, ALONG_X, { owner = ball(r, 6.52) })
    at(r, LAST_MOMENT, function() p.owner = nil end)
    r:run(1)
    r:assertTimes("collision", { 5.52 / 10 })
  end)

  atEveryRate("with hitsOwner first leaves a new owner that it is inside", function(r)
    local catcher = ball(r, 0)
    local p = r:fire(prefab { hitsOwner = true }, ORIGIN, ALONG_X)
    p.owner = catcher
    at(r, SOON, function() p.velocity = { -10, 0, 0 } end)
    r:run(1)
    r:assertTimes("collision", { SOON + (10 * SOON - 1) / 10 })
  end)

  atEveryRate("with hitsOnlyAim hits its new aim", function(r)
    local nearer, further = ball(r, 6.52), ball(r, 9)
    local p = r:fire(prefab { hitsOnlyAim = true }, ORIGIN, ALONG_X, { aim = further })
    at(r, LAST_MOMENT, function() p:setAim(nearer) end)
    r:run(1)
    r:assertTimes("collision", { 5.52 / 10 })
  end)

  atEveryRate("expires at its new maxLifeTime", function(r)
    local p = r:fire(inert, ORIGIN, ALONG_X)
    at(r, SOON, function() p.maxLifeTime = 0.55 end)
    r:run(1)
    r:assertTimes("destroy", { 0.55 })
  end)

  atEveryRate("hits with its new collisionRadius", function(r)
    r.world:addCollider { shape = salvo.sphere(1), position = { 10, 3, 0 } }
    local p = r:fire(inert, ORIGIN, ALONG_X)
    at(r, SOON, function() p.collisionRadius = 4 end)
    r:run(1)
    -- The centres are 5 m apart with 3 m across, so 4 m along.
    r:assertTimes("collision", { (10 - 4) / 10 })
  end)

  atEveryRate("hits with its shape as newly turned", function(r)
    r:wall(8.02, 9)
    local rod = prefab { shape = salvo.capsule({ 0, 0, -2 }, { 0, 0, 2 }, 0.5), autoRotateToVelocity = false }
    local p = r:fire(rod, ORIGIN, ALONG_X, { direction = { 0, 0, -1 } })
    at(r, LAST_MOMENT, function() p.forward = { 1, 0, 0 } end)
    r:run(1)
    r:assertTimes("collision", { (8.02 - 2.5) / 10 })
  end)

  atEveryRate("hits a target again after clearHits", function(r)
    ball(r, 2)
    local piercing = prefab { onCollision = function(_, _, hit) hit.response = "nothing" end }
    local p = r:fire(piercing, ORIGIN, ALONG_X)
    at(r, 0.5, function() p.velocity = { -10, 0, 0 } end)
    at(r, 0.61, function() p:clearHits() end)
    r:run(1)
    r:assertTimes("collision", { 1 / 10, 0.5 + (5 - 3) / 10 })
  end)

  atEveryRate("senses a former friend as soon as it changes team", function(r)
    r.world:addTarget { position = { 1, 0, 0 }, team = "red" }
    local p, sensed = r:fire(inert, ORIGIN, STILL, { team = "red" }), nil
    p:watch(5, { sense = function() sensed = r.world.time end }, "sense")
    at(r, SOON, function() p.team = "blue" end)
    r:run(1)
    assert.near(SOON, sensed, 1e-6)
  end)

  atEveryRate("rides on from where it is put while attached", function(r)
    local p = r:fire(inert, { 0, 2, 0 }, STILL)
    p:attach(ball(r, 0, { velocity = ALONG_X }))
    p.position = { 0, 0, 3 }
    r:run(1)
    near({ 10, 0, 3 }, p.position)
  end)
end)

describe("a targetable projectile, as others see it,", function()
  local missile = prefab { targetable = { radius = 0.5 } }
  local MISSILES = { mask = { "projectiles" } }

  atEveryRate("is on its new path once the step of a turn has ended", function(r)
    local p = r:fire(missile, ORIGIN, ALONG_X)
    at(r, 0.5 / r.rate, function() p.velocity = { 0, 10, 0 } end)
    r:step(1 / r.rate)
    assert.same({ p }, r.world:findTargets({ 5 / r.rate, 5 / r.rate, 0 }, 1e-3, MISSILES))
  end)

  it("moves at once between steps", function()
    local r = range.new(60)
    r:fire(missile, ORIGIN, STILL).position = { 10, 0, 0 }
    near({ 9.5, 0, 0 }, r.world:raycast({ 5, 0, 0 }, { 10, 0, 0 }, MISSILES).point)
  end)

  it("is on its new team", function()
    local r = range.new(60)
    local options = { mask = { "projectiles" }, enemiesOf = ball(r, 5, { team = "red" }) }
    local p = r:fire(missile, ORIGIN, STILL, { team = "red" })
    assert.same({}, r.world:findTargets(ORIGIN, 1, options))
    p.team = "blue"
    assert.same({ p }, r.world:findTargets(ORIGIN, 1, options))
  end)
end)

describe("a change of steering", function()
  local function constant(name, x, y, z)
    return salvo.component(name) { calculateVelocity = function() return x, y, z end }
  end
  local Up, Down = constant("Up", 0, 10, 0), constant("Down", 0, -10, 0)

  atEveryRate("in onLaunch wins over the steering with no delay", function(r)
    local p = r:fire(prefab {
      components = { Up, Down { activationDelay = false } },
      onLaunch = function(_, p) p:setSteering "Down" end,
    }, ORIGIN, ALONG_X)
    r:run(1)
    near({ 0, -10, 0 }, p.position)
  end)

  atEveryRate("in calculateVelocity drops what that call returns", function(r)
    local Resign = salvo.component "Resign" {}
    function Resign.calculateVelocity(_, p)
      p:setSteering(nil)
      return 0, 10, 0
    end
    local p = r:fire(prefab { components = { Resign } }, ORIGIN, ALONG_X)
    r:run(1)
    near({ 10, 0, 0 }, p.position)
  end)

  atEveryRate("by another's steering is applied once in that step", function(r)
    local Boost, Order = salvo.component "Boost" {}, salvo.component "Order" {}
    function Boost.calculateVelocity(_, p, dt) return p.velocity.x + 6 * dt, 0, 0 end
    function Order.calculateVelocity(_, p)
      p.data.wingman:setSteering "Boost"
      p:destroy()
    end
    local leader = r:fire(prefab { components = { Order } }, ORIGIN, STILL)
    local wingman = r:fire(prefab { components = { Up, Boost { activationDelay = false } } }, ORIGIN, ALONG_X)
    leader.data.wingman = wingman
    r:run(1)
    near({ 10 + 6, 0, 0 }, wingman.velocity)
  end)

  it("in onActivate starts the next steering once", function()
    local function positionWith(components)
      local r = range.new(60)
      local p = r:fire(prefab { components = components }, ORIGIN, ALONG_X)
      r:run(1)
      return p.position
    end
    local Pass = constant("Pass", 0, 0, 0)
    function Pass.onActivate(_, p) p:setSteering "TumblingMovement" end
    -- A tumble draws random numbers as it starts, so a second start would show.
    near(positionWith { salvo.TumblingMovement {} },
      positionWith { Pass, salvo.TumblingMovement { activationDelay = false } }, 1e-6)
  end)
end)

describe("a body's moveTo", function()
  local r, body

  before_each(function()
    r = range.new(10)
    body = ball(r, 0)
  end)

  it("waits through a step of no time", function()
    body:moveTo { 4, 0, 0 }
    r:step(0)
    near(ORIGIN, body.position)
    r:step(0.1)
    near({ 4, 0, 0 }, body.position)
  end)

  it("gives way to a later teleport", function()
    body:moveTo { 4, 0, 0 }
    body.position = { 0, 7, 0 }
    r:step(0.1)
    near({ 0, 7, 0 }, body.position)
  end)

  it("keeps its position but not its rotation when a rotation is assigned later", function()
    local unturned = body.rotation
    body:moveTo({ 4, 0, 0 }, { 0, 1, 0, 0 })
    body.rotation = unturned
    r:step(0.1)
    near({ 4, 0, 0 }, body.position)
    near({ 1, 0, 0 }, body.rotation * salvo.vec3(1, 0, 0))
  end)
end)

describe("a removed body", function()
  it("gives back its timers at once", function()
    local r, bell = range.new(10, { maxTimers = 1 }), { ring = function() end }
    local body = ball(r, 0)
    body:after(100, bell, "ring")
    body:remove()
    assert.is_true(r.world:after(1, bell, "ring").alive)
  end)
end)
