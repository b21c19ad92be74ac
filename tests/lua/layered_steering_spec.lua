local salvo = require "salvo"
local range = require "range"

local atEveryRate, near = range.atEveryRate(it), range.assertNear
local ORIGIN = { 0, 0, 0 }

local Nudge = salvo.component "LayerNudge" { push = 4, activations = 0 }
function Nudge:onActivate() self.activations = self.activations + 1 end

function Nudge:calculateVelocity(p, dt) return p.velocity + salvo.vec3(0, 0, self.push * dt) end

local KernelNudge = salvo.component "LayerKernelNudge" { push = 4, total = 0 }
KernelNudge.calculateVelocity = salvo.kernel(function(self, p, dt)
  self.total = self.total + dt
  return p.velocity + salvo.vec3(0, 0, self.push * dt)
end)

local function prefab(...) return range.prefab { components = { ... } } end

describe("a layered steering", function()
  atEveryRate("adds its gravity and drag to the active one's", function(r)
    local p = r:fire(prefab(salvo.GravityMovement { gravity = 4, drag = 0.5 },
      salvo.GravityMovement { layered = true, gravity = 6, drag = 1.5 }), ORIGIN, { 30, 0, 0 })
    r:run(1.5)
    local spent = 1 - math.exp(-3)
    near({ 15 * spent, -5 * 1.5 + 2.5 * spent, 0 }, p.position)
  end)

  atEveryRate("adds linear drag to the air's", function(r)
    local bullet = salvo.BallisticMovement { gravity = 0, dragModel = { { 1, 0.4 } } }
    local p = r:fire(prefab(bullet, salvo.GravityMovement { layered = true, gravity = 0, drag = 1 }), ORIGIN,
      { 600, 0, 0 })
    r:run(1)
    -- v' = -v - k v², so x = ln(1 + k v0 (1 - e^-t)) / k.
    local k = math.pi / 8 * 1.225 * 0.4 / (703.0696 * 0.5)
    near({ math.log(1 + k * 600 * (1 - math.exp(-1))) / k, 0, 0 }, p.position)
  end)

  atEveryRate("thrusts against drag, from rest", function(r)
    local p = r:fire(prefab(salvo.ThrustMovement { acceleration = 20 },
      salvo.GravityMovement { layered = true, gravity = 0, drag = 2 }), ORIGIN, ORIGIN)
    r:run(1)
    near({ 10 * (1 - math.exp(-2)), 0, 0 }, p.velocity)
  end)

  atEveryRate("begins at its delay, and lasts through a change of steering", function(r)
    local p = r:fire(prefab(salvo.GravityMovement { layered = true, activationDelay = 0.25 },
      salvo.GravityMovement { gravity = 2, activationDelay = 0.55 }), ORIGIN, { 1, 0, 0 })
    r:run(0.5)
    assert.is_nil(p.steering)
    r:run(0.5)
    assert.equal("GravityMovement", p.steering)
    near({ 1, -5 * 0.75 ^ 2 - 0.45 ^ 2, 0 }, p.position)
  end)

  for _, component in ipairs { Nudge, KernelNudge } do
    atEveryRate("acts once for each moment, as " .. component.name, function(r)
      local stages = prefab(component { push = 1 }, component { layered = true },
        component { push = 0, activationDelay = 0.5 }, salvo.GravityMovement { layered = true })
      local first = r:fire(stages, ORIGIN, { 1, 0, 0 })
      local late = r:fire(prefab(component { layered = true, activationDelay = 0.33 },
        salvo.GravityMovement { gravity = 0, activationDelay = 0.77 }), ORIGIN, { 1, 0, 0 })
      r:run(1)
      near({ 1, -10, 4.5 }, first.velocity)
      near({ 1, 0, 4 * 0.67 }, late.velocity)
      if component == Nudge then assert.equal(1, late:getComponent(Nudge).activations) end
      if component == KernelNudge then assert.near(0.67, late:getComponent(KernelNudge).total, 1e-6) end
    end)
  end

  atEveryRate("that homes leaves a fall alone until it has an aim", function(r)
    local p = r:fire(range.falling { components = { salvo.HomingMovement { layered = true } } }, ORIGIN,
      { 3, 0, 0 })
    r:run(2)
    near({ 6, -20, 0 }, p.position)
  end)

  it("that homes turns at its rate, keeps the energy of the fall, and hits", function()
    local r = range.new(240)
    local target = r.world:addTarget { shape = salvo.sphere(0.5), position = { 0, -10, 40 } }
    local homing = salvo.HomingMovement { layered = true, angularTrackingSpeed = 180 }
    local level = r:fire(prefab(homing), ORIGIN, { 20, 0, 0 }, { aim = { 0, 0, 1e6 } })
    r:fire(range.falling { components = { homing } }, ORIGIN, { 20, 0, 0 }, { aim = target })
    r:run(0.25)
    near({ 20 * math.sqrt(0.5), 0, 20 * math.sqrt(0.5) }, level.velocity)
    level:destroy()
    r:run(3)
    local hit = r:events "collision"[1]
    assert.equal(target, hit.target)
    assert.near(math.sqrt(400 - 20 * hit.position.y), hit.velocity:length(), 0.01)
  end)

  it("that homes acts on the loss of its target", function()
    local r = range.new(60)
    local target = r.world:addTarget { position = { 100, 0, 0 } }
    local p = r:fire(range.falling {
      components = { salvo.HomingMovement { layered = true, whenTargetLost = "explode" } },
    }, ORIGIN, { 1, 0, 0 }, { aim = target })
    target:remove()
    assert.is_false(p.alive)
  end)

  it("waits while a chase is active", function()
    local r = range.new(60)
    local p = r:fire(prefab(salvo.ChaseMovement { speed = 5 }, salvo.GravityMovement { layered = true }),
      ORIGIN, { 5, 0, 0 })
    r:run(1)
    p:setSteering(nil)
    r:run(1)
    near({ 10, -5, 0 }, p.position)
  end)

  it("takes writes to its self, through the sync test, a save and a prediction", function()
    local r = range.new(60)
    r.world:syncTest(8)
    local shot = prefab(salvo.HomingMovement { speed = 3, activationDelay = false },
      salvo.GravityMovement { layered = true }, Nudge { layered = true })
    local p, other = r:fire(shot, ORIGIN, { 3, 0, 0 }), r:fire(shot, ORIGIN, { 3, 0, 0 })
    r:run(0.5)
    p:getComponent "GravityMovement".gravity = 0
    r:run(0.25)
    local loaded = salvo.loadWorld(r.world:save())
    for _ = 1, 15 do loaded:step(1 / 60) end
    r:run(0.25)
    near({ 3, -5, 4 }, p.velocity)
    near({ 3, -10, 4 }, other.velocity)
    assert.equal(r.world:hash(), loaded:hash())
    local path = r.world:predict(shot, { direction = { 1, 0, 0 }, speed = 3, maxTime = 1, dt = 1 / 60 })
    near(other.position, path.points[#path.points])
  end)

  it("follows a reload in flight", function()
    local r = range.new(60)
    local shot = prefab(salvo.GravityMovement { layered = true })
    local p = r:fire(shot, ORIGIN, { 1, 0, 0 })
    r:run(0.5)
    shot.components = { salvo.GravityMovement { layered = true, gravity = 2 } }
    r:run(0.5)
    near({ 1, -6, 0 }, p.velocity)
  end)

  it("is refused where it can mean nothing", function()
    local function refused(message, ...)
      local components = { ... }
      assert.error_matches(function() salvo.newWorld():launch(range.prefab { components = components }) end,
        message, 1, true)
    end
    refused("add layered = true", salvo.GravityMovement {}, salvo.HomingMovement {})
    refused("ChaseMovement cannot be layered", salvo.ChaseMovement { layered = true })
    refused("it is not a steering", salvo.TimedFuse { layered = true })
    refused("setSteering cannot start it", salvo.GravityMovement { layered = true, activationDelay = false })
    local p = salvo.newWorld():launch(prefab(Nudge { layered = true }))
    assert.error_matches(function() p:setSteering(Nudge) end, "cannot take over")
  end)
end)
