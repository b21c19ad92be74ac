local salvo = require "salvo"
local firingRange = require "firing_range"

local atEachRate, near = firingRange.it, firingRange.near

describe("a swept shape", function()
  atEachRate("hits with a capsule's tip, whichever way it flies", function(range)
    range:wall(10, 10.01)
    range:floor(-20)
    local spear = firingRange.prefab {
      startSpeed = 300, shape = salvo.capsule({ 0, 0, -1 }, { 0, 0, 2 }, 0.1),
    }
    range:launch(spear)
    range:launch(spear, { direction = { 0, -1, 0 } })
    range:run(0.1)
    near({ 10 - 2.1, 0, 0 }, range:events("explode")[1].position)
    near({ 0, -20 + 2.1, 0 }, range:events("explode")[2].position)
  end)

  atEachRate("catches with a box's width what passes over its height", function(range)
    range:ball({ 5, 0.7, 0 }, 0.5)
    local beside = range:ball({ 10, 0, 1.9 }, 0.5)
    range:fire { startSpeed = 100, shape = salvo.box { 4, 0.2, 1 }, salvo.ImpactDamage {} }
    range:run(0.2)
    assert.equal(10, beside.data.taken)
    near(0.09, range:only("collision").time, 1e-4)
  end)

  atEachRate("passes a post between a compound's parts, and hits one on its right", function(range)
    local ball = salvo.sphere(0.25)
    range:ball({ 5, 0, 0 }, 0.25)
    range:ball({ 10, 0, 2 }, 0.25)
    range:fire {
      startSpeed = 100,
      shape = salvo.compound {
        { shape = ball, position = { -1, 0, 0 } },
        { shape = ball, position = { 2, 0, 1 } },
      },
    }
    range:run(0.2)
    near({ 8.5, 0, 0 }, range:only("explode").position)
  end)
end)

describe("a turned part of a swept shape", function()
  it("turns as it does on a collider, with z as forward", function()
    local range = firingRange.new(60)
    range:ball({ 10, 0, 4 }, 0.25)
    -- This takes the tip from (0, 0, 5) to (4, 0, 3).
    local rotation = salvo.axisAngle({ 0, 1, 0 }, math.deg(math.atan(4, 3)))
    local lance = salvo.capsule({ 0, 0, 4.999 }, { 0, 0, 5 }, 0.25)
    range:fire { shape = salvo.compound { { shape = lance, rotation = rotation } } }
    range:run(1)
    near({ 6.5, 0, 0 }, range:only("explode").position)
  end)
end)

describe("a child", function()
  it("hears of the explosion, after the projectile, and of nothing else", function()
    local heard = {}
    local Listener = salvo.component "ChildListener" {}
    for _, message in ipairs { "onLaunch", "onCollision", "onUpdate", "onExplode", "onDestroy" } do
      Listener[message] = function(self) heard[#heard + 1] = self.child.name .. " " .. message end
    end
    local range = firingRange.new(60)
    range:wall(5, 6)
    range:fire {
      children = { { name = "fin", components = { Listener {} } } },
      onExplode = function() heard[#heard + 1] = "parent" end,
    }
    range:run(1)
    assert.same({ "parent", "fin onExplode" }, heard)
  end)
end)

describe("watch", function()
  local function sentry(range, options, fields)
    local sightings = {}
    fields.onLaunch = function(self, p) self.watch = p:watch(5, self, "note", options) end
    fields.note = function(self, p, target) sightings[#sightings + 1] = { p.age, target, self.watch } end
    range:fire(fields)
    return sightings
  end

  atEachRate("reports each enemy once, in order", function(range)
    local second, first = range:target { 12, 0, 4 }, range:target { 10, 3, 0 }
    local sightings = sentry(range, nil, { startSpeed = 100 })
    range:run(1)
    assert.equal(2, #sightings)
    assert.is_true(sightings[1][2] == first and sightings[2][2] == second)
    near(0.06, sightings[1][1], 1e-5)
    near(0.09, sightings[2][1], 1e-5)
  end)

  atEachRate("follows a curved path, and reports an enemy again when it comes back", function(range)
    range:target { 6, 0, 0 }
    local sightings = sentry(range, nil, { startSpeed = 20, salvo.GravityMovement {} })
    range:run(5)
    -- Gravity pulls along -x, so x = 20 t - 5 t², which passes 1 going out and 11 coming back.
    assert.equal(2, #sightings)
    near(2 - math.sqrt(3.8), sightings[1][1], 1e-5)
    near(2 + math.sqrt(1.8), sightings[2][1], 1e-5)
  end, { up = { 1, 0, 0 } })

  atEachRate("ends when it is cancelled", function(range)
    range:target { 6, 0, 0 }
    range:target { 30, 0, 0 }
    local sightings = sentry(range, { closest = true }, { startSpeed = 10 })
    range:run(1)
    near(0.6, sightings[1][1], 1e-5)
    sightings[1][3]:cancel()
    range:run(3)
    assert.equal(1, #sightings)
  end)
end)

describe("attach", function()
  atEachRate("turns with the body, and leaves with its velocity at detach", function(range)
    local cart = range:target({ 0, 0, 0 }, { velocity = { 0, 3, 0 } })
    local p = range:fire({}, { position = { 2, 0, 0 } })
    p:attach(cart)
    cart.rotation = salvo.axisAngle({ 0, 1, 0 }, 90)
    range:run(1)
    near({ 0, 3, -2 }, p.position)
    near({ 0, 0, -1 }, p.forward)
    p:detach()
    range:run(1)
    assert.equal("flying", p.state)
    near({ 0, 6, -2 }, p.position)
  end)

  atEachRate("falls when the body is removed", function(range)
    local hook = range:target { 0, 0, 0 }
    local p = range:fire {}
    p:attach(hook)
    range:run(0.5)
    hook:remove()
    range:run(1)
    near({ 0, -5, 0 }, p.position)
  end)
end)

describe("a targetable projectile", function()
  local missile = firingRange.prefab { startSpeed = 50, targetable = { radius = 0.5, health = 15 } }
  local function incoming(range, offset)
    return range:launch(missile,
      { position = { 100, offset or 0, 0 }, direction = { -1, 0, 0 }, team = "red" })
  end

  atEachRate("is hit only by masks that name its layer, and explodes when it dies", function(range)
    local p = incoming(range)
    local round = firingRange.prefab { collisionMask = { "projectiles" }, salvo.ImpactDamage { damage = 10 } }
    range:fire { startSpeed = 900, salvo.ImpactDamage { damage = 99 } }
    range:launch(round, { speed = 450 })
    range:launch(round, { speed = 150 })
    range:run(0.3)
    assert.equal(5, p.health)
    range:run(0.3)
    assert.is_false(p.alive)
    near(99.5 / 200, range:only("death").time, 1e-4)
    assert.equal(3, #range:events "explode")
  end)

  atEachRate("is sought, sensed and blasted by a point-defence missile", function(range)
    local p = incoming(range, 30)
    local layers = { "projectiles" }
    range:fire({
      startSpeed = 80,
      salvo.HomingMovement { guidance = "lead", angularTrackingSpeed = 360 },
      salvo.EnemySeeker { radius = 200, targetLayers = layers },
      salvo.ProximityFuse { trackingRadius = 2, targetLayers = layers },
      salvo.DamagingExplosion { explosionRadius = 2, targetLayers = layers },
    }, { team = "blue" })
    range:run(1.5)
    assert.is_false(p.alive)
    range:only "death"
  end)

  atEachRate("takes no more damage from a blast once the same shot's impact has killed it", function(range)
    incoming(range)
    range:fire {
      startSpeed = 450, collisionMask = { "projectiles" },
      salvo.ImpactDamage { damage = 20 }, salvo.DamagingExplosion {},
      onCollision = function(_, _, hit) hit.target:damage(1) end,
    }
    range:run(0.3)
    assert.equal(20, range:only("damage").amount)
    assert.equal(2, #range:events "explode")
  end)

  atEachRate("flies on with another stuck to it, when both are sticky", function(range)
    local burr = firingRange.prefab {
      collisionMask = { "projectiles" }, targetable = { radius = 0.5 }, salvo.Sticky {},
    }
    local first = range:launch(burr)
    local second = range:launch(burr, { position = { 10, 0, 0 }, direction = { -1, 0, 0 } })
    range:run(1)
    assert.same({ "attached", "flying" }, { first.state, second.state })
    near({ -10, 0, 0 }, second.position)
    near({ -10.5, 0, 0 }, first.position)
  end)

  atEachRate("sets off a chain, and does not blast itself", function(range)
    local bomb = firingRange.prefab {
      startSpeed = 0, targetable = { radius = 0.1, health = 1 },
      salvo.DamagingExplosion { explosionRadius = 1.5, targetLayers = { "projectiles" } },
    }
    local first = range:launch(bomb)
    for x = 1, 50 do
      range:launch(bomb, { position = { x, 0, 0 } })
    end
    first:explode()
    range:step()
    assert.same({ 51, 50 }, { #range:events "explode", #range:events "damage" })
  end)
end)
