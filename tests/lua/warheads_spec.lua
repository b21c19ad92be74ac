local salvo = require "salvo"
local firingRange = require "firing_range"

local atEachRate, near, refusal = firingRange.it, firingRange.near, firingRange.refusal

describe("DamagingExplosion", function()
  local function detonate(range, blast, options)
    range:fire({ startSpeed = 0, salvo.TimedFuse { delay = 0.05 }, salvo.DamagingExplosion(blast) }, options)
    range:run(0.1)
  end

  atEachRate("fades linearly, and does not reach through the floor that it hits", function(range)
    range:floor()
    local above, below = range:target { 4, 3, 0 }, range:target { 4, -3, 0 }
    local onTheFloor = range:target { 0, 0, 8 }
    range:fire({
      salvo.DamagingExplosion { damage = 100, pushImpulse = 20, explosionRadius = 10, falloff = "linear" },
    }, { position = { 0, 3, 0 }, direction = { 0, -1, 0 } })
    range:run(0.3)
    near(50, above.data.taken, 0.01)
    near({ 8, 6, 0 }, above.data.last.impulse, 0.01)
    assert.equal(0, below.data.taken)
    near(20, onTheFloor.data.taken, 0.01)
  end)

  atEachRate("deals full damage, and a finite push, at a target's very centre", function(range)
    local target = range:target { 0, 0, 0 }
    detonate(range, { damage = 80, pushImpulse = 7, falloff = "linear" })
    assert.equal(80, target.data.taken)
    near(7, target.data.last.impulse:length())
  end)

  atEachRate("is the same throughout explosionRadius, and names its kind and source", function(range)
    local owner = range:target { 50, 0, 0 }
    local inside, outside = range:target { 2.99, 0, 0 }, range:target { 0, 3.01, 0 }
    detonate(range, { damage = 7, explosionRadius = 3, kind = "fire" }, { owner = owner })
    assert.same({ 7, 0 }, { inside.data.taken, outside.data.taken })
    assert.equal("fire", inside.data.last.kind)
    assert.equal(owner, inside.data.last.source)
  end)

  atEachRate("measures to a large target's surface if asked", function(range)
    local ship = range:ball({ 22, 0, 0 }, 20)
    detonate(range, { damage = 100, falloff = "linear" })
    assert.equal(0, ship.data.taken)
    detonate(range, { damage = 100, falloff = "linear", measureTo = "surface" })
    near(60, ship.data.taken)
  end)

  atEachRate("spares its owner and team without friendlyFire", function(range)
    local owner = range:target({ 1, 0, 0 }, { team = "red" })
    local friend, foe = range:target({ 2, 0, 0 }, { team = "red" }), range:target { 3, 0, 0 }
    detonate(range, { damage = 1 }, { owner = owner })
    detonate(range, { damage = 10, friendlyFire = false }, { owner = owner })
    assert.same({ 1, 1, 11 }, { owner.data.taken, friend.data.taken, foe.data.taken })
  end)

  atEachRate("spares a friend that it strikes without friendlyFire", function(range)
    local friend = range:ball({ 2, 0, 0 }, 1, { team = "red" })
    range:fire({ salvo.DamagingExplosion { friendlyFire = false } }, { team = "red" })
    range:run(0.2)
    range:only "explode"
    assert.equal(0, friend.data.taken)
  end)

  atEachRate("takes cover from affectedLayers, even behind a target that it kills", function(range)
    range:wall(-2, -1)
    local shield = range:ball({ 2, 0, 0 }, 1, { health = 1 })
    local behindShield, behindWall = range:target { 4, 0, 0 }, range:target { -4, 0, 0 }
    detonate(range, { damage = 5, affectedLayers = { "targets" } })
    assert.is_false(shield.alive)
    assert.same({ 0, 5 }, { behindShield.data.taken, behindWall.data.taken })
  end)

  atEachRate("reaches only targetLayers", function(range)
    local walker, flyer = range:target { 1, 0, 0 }, range:target({ 2, 0, 0 }, { layer = "aircraft" })
    detonate(range, { damage = 5, targetLayers = { "aircraft" } })
    assert.same({ 0, 5 }, { walker.data.taken, flyer.data.taken })
  end)

  atEachRate("deals it all, once, to the target struck, wherever its centre is", function(range)
    local large, small = range:ball({ 22, 0, 0 }, 20), range:ball({ -3, 0, 0 }, 1)
    local shell = firingRange.prefab { salvo.DamagingExplosion { explosionRadius = 2, falloff = "linear" } }
    range:launch(shell)
    range:launch(shell, { direction = { -1, 0, 0 } })
    range:run(0.2)
    assert.same({ 50, 50 }, { large.data.taken, small.data.taken })
  end)

  atEachRate("treats a target that it bounced off like any other", function(range)
    local target = range:ball({ 3, 0, 0 }, 1)
    range:fire {
      startSpeed = 10, collisionBehaviour = "bounce", bounciness = 1, salvo.TimedFuse { delay = 0.5 },
      salvo.DamagingExplosion { damage = 100, explosionRadius = 10, falloff = "linear" },
    }
    range:run(1)
    near(60, target.data.taken, 0.01)
  end)

  atEachRate("deals it all to the target that it is stuck to", function(range)
    local ship = range:ball({ 22, 0, 0 }, 20)
    range:fire { salvo.Sticky {}, salvo.TimedFuse { delay = 0.5 }, salvo.DamagingExplosion { damage = 9 } }
    range:run(1)
    assert.equal(9, ship.data.taken)
  end)

  it("refuses a negative radius", function()
    assert.matches("explosionRadius must be at least 0",
      refusal "components = { salvo.DamagingExplosion { explosionRadius = -1 } }")
  end)
end)

describe("ProjectileSplit", function()
  local fragment = firingRange.prefab { startSpeed = 5 }

  -- The fragments of a shot along +x, just after they are launched.
  local function split(range, settings, options)
    settings.projectilePrefab = fragment
    range:fire({ startSpeed = 10, salvo.ProjectileSplit(settings) }, options):explode()
    local fragments, velocities = range.world:findProjectiles({ 0, 0, 0 }, 1e6), {}
    for index, p in ipairs(fragments) do
      velocities[index] = p.velocity
      p:destroy()
    end
    return velocities, fragments
  end

  atEachRate("splits a prefab into itself for three generations", function(range)
    local name = "selfSplitting" .. range.rate
    salvo.projectile(name) {
      components = {
        salvo.TimedFuse { delay = 0 },
        salvo.ProjectileSplit { projectilePrefab = name, minCount = 4, maxCount = 4 },
      },
    }
    range:launch(name)
    range:run(0.3)
    assert.equal(1 + 4 + 16 + 64, #range:events "launch")
    assert.equal(0, range.world.projectileCount)
  end)

  it("stops at maxGenerations", function()
    local range = firingRange.new(60)
    salvo.projectile "splitsOnce" {
      components = {
        salvo.TimedFuse { delay = 0 },
        salvo.ProjectileSplit { projectilePrefab = "splitsOnce", maxCount = 2, maxGenerations = 1 },
      },
    }
    range:launch "splitsOnce"
    range:run(0.1)
    assert.equal(3, #range:events "launch")
  end)

  it("launches every count from minCount to maxCount, and no other", function()
    local range, seen = firingRange.new(60), {}
    for _ = 1, 60 do
      seen[#split(range, { minCount = 2, maxCount = 5 })] = true
    end
    assert.same({ [2] = true, [3] = true, [4] = true, [5] = true }, seen)
    assert.equal(7, #split(range, { minCount = 7 }))
  end)

  it("fills the band between the two angles", function()
    local least, most = 180, 0
    local band = { minCount = 400, minSplitAngle = 50, maxSplitAngle = 70 }
    for _, velocity in ipairs((split(firingRange.new(60), band))) do
      local angle = velocity:angleTo { 1, 0, 0 }
      least, most = math.min(least, angle), math.max(most, angle)
    end
    near(50.5, least, 0.501)
    near(69.5, most, 0.501)
  end)

  it("makes a regular ring round a world vector with spreadEvenly", function()
    local ring = split(firingRange.new(60), {
      minCount = 6, minSplitAngle = 30, maxSplitAngle = 30, splitDirection = { 0, 0, 2 }, spreadEvenly = true,
    })
    for index, velocity in ipairs(ring) do
      near(30, velocity:angleTo { 0, 0, 1 })
      -- A hexagon's side is its radius, 5 sin 30.
      near(2.5, velocity:distance(ring[index % 6 + 1]))
    end
  end)

  it("passes on its team and a part of its velocity", function()
    local velocities, fragments = split(firingRange.new(60),
      { minCount = 1, maxSplitAngle = 0, splitDirection = { 0, 1, 0 }, inheritVelocity = 0.3 },
      { team = "red" })
    near({ 3, 5, 0 }, velocities[1])
    assert.equal("red", fragments[1].team)
  end)

  atEachRate("sprays back along the normal, clear of the surface", function(range)
    range:wall(2, 3)
    range:fire({
      startSpeed = 10 * math.sqrt(2),
      salvo.ProjectileSplit { projectilePrefab = fragment, splitDirection = "normal", maxSplitAngle = 0 },
    }, { direction = { 1, 1, 0 } })
    range:run(1)
    assert.equal(4, #range.world:findProjectiles({ 2 - 5 * 0.8, 2, 0 }, 1e-3))
  end)

  for plane, across in pairs { xy = "z", xz = "y" } do
    it("fans out within the plane " .. plane, function()
      local range = firingRange.new(60, { plane = plane })
      for _, velocity in ipairs((split(range, { minCount = 30, maxSplitAngle = 120 }))) do
        near(0, velocity[across], 1e-9)
      end
      local circle = split(range, { minCount = 8, maxSplitAngle = 180, spreadEvenly = true })
      for index, velocity in ipairs(circle) do
        near(45, velocity:angleTo(circle[index % 8 + 1]))
      end
    end)
  end

  for settings, message in pairs {
    ['projectilePrefab = "refused", minCount = 5, maxCount = 4'] = "minCount (5) is above maxCount (4)",
    ['projectilePrefab = "refused", minSplitAngle = 6, maxSplitAngle = 5'] = "(6) is above maxSplitAngle (5)",
    ['projectilePrefab = "refused", splitDirection = { 0, 0, 0 }'] = "splitDirection must not be zero",
    ['projectilePrefab = "refuse"'] = "there is no projectile 'refuse'",
    ["minCount = 1"] = "needs the field 'projectilePrefab'",
  } do
    it("refuses " .. settings, function()
      local fields = ("components = { salvo.ProjectileSplit { %s } }"):format(settings)
      assert.matches(message, refusal(fields), 1, true)
    end)
  end
end)

describe("DetachOnDestroy", function()
  local function trail(linger)
    local components = { salvo.DetachOnDestroy { linger = linger } }
    return { name = "smoke", offset = { 1, 2, -3 }, components = components }
  end

  atEachRate("lets its child go where it is at the explosion", function(range)
    range:fire { startSpeed = 10, children = { trail(4.5) }, salvo.TimedFuse { delay = 0.55 } }
    range:run(1)
    local detach = range:only "detach"
    assert.same({ "smoke", 4.5 }, { detach.name, detach.linger })
    -- Facing +x with +y up, right is +z.
    near({ 5.5 - 3, 2, 1 }, detach.position)
    near(0.55, detach.time, 1e-6)
  end)

  it("lets go once, however often the projectile explodes", function()
    local range = firingRange.new(60)
    range:fire {
      destroyOnExplosion = false, children = { trail(1) },
      salvo.TimedFuse { delay = 0.1 }, salvo.TimedFuse { delay = 0.2 },
    }
    range:run(1)
    assert.equal(2, #range:events "explode")
    range:only "detach"
  end)

  it("is refused outside a child", function()
    assert.matches("belongs in a child's components", refusal "components = { salvo.DetachOnDestroy {} }")
  end)
end)
