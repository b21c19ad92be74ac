local salvo = require "salvo"
local firingRange = require "firing_range"
local atEachRate, near, prefab = firingRange.it, firingRange.near, firingRange.prefab

-- From x = 0 and x = 10, towards each other at 20 m/s each.
local function meet(range, left, right)
  for _, fields in ipairs { left, right } do
    fields.collisionMask = fields.collisionMask or { "projectiles" }
    fields.targetable = fields.targetable or { radius = 0.5 }
  end
  local a, b = range:fire(left), range:fire(right, { position = { 10, 0, 0 }, direction = { -1, 0, 0 } })
  range:run(1)
  return a, b
end

local function collisionsOf(range, p)
  local found = {}
  for _, event in ipairs(range:events "collision") do
    if event.projectile == p then table.insert(found, event) end
  end
  return found
end

describe("two targetable projectiles that meet", function()
  local RESPONSES = { "explode", "destroy", "nothing", "stop", "bounce", "rigidbody" }
  for _, rate in ipairs(firingRange.RATES) do
    it(("each get one collision, whatever their radii and responses, at %d Hz"):format(rate), function()
      for index = 0, 3 * #RESPONSES * #RESPONSES - 1 do
        local range, radius = firingRange.new(rate), ({ 0.1, 0.5, 2 })[index // 36 + 1]
        local a, b = meet(range, { collisionBehaviour = RESPONSES[index % 6 + 1] },
          { collisionBehaviour = RESPONSES[index // 6 % 6 + 1], targetable = { radius = radius } })
        for p, other in pairs { [a] = b, [b] = a } do
          local hits = collisionsOf(range, p)
          assert.same({ 1, other.id }, { #hits, hits[1].body.id }, "case " .. index)
          near((10 - math.max(0.5, radius)) / 40, hits[1].time, 1e-5)
          near({ p == a and -1 or 1, 0, 0 }, hits[1].normal)
        end
      end
    end)
  end

  atEachRate("both hurt the other, though either blow or blast kills", function(range)
    local log = {}
    local function warhead(radius)
      return {
        targetable = { radius = radius, health = 1 }, salvo.ImpactDamage {},
        salvo.DamagingExplosion { targetLayers = { "projectiles" } },
        onCollision = function(_, _, hit) table.insert(log, hit.target and "hit") end,
        onExplode = function() table.insert(log, "explode") end,
      }
    end
    meet(range, warhead(0.2), warhead(1))
    assert.same({ "hit", "hit", "explode", "explode" }, log)
    assert.equal(2, #range:events "death")
    for _, event in ipairs(range:events "explode") do near(1, math.abs(event.normal.x)) end
  end)

  atEachRate("each keep the velocity that their own script assigns", function(range)
    local function dodger(velocity)
      return { collisionBehaviour = "bounce", onCollision = function(_, p) p.velocity = velocity end }
    end
    local a, b = meet(range, dodger { -30, 3, 0 }, dodger { 30, -4, 0 })
    near({ -30, 3, 0 }, a.velocity)
    near({ 30, -4, 0 }, b.velocity)
  end)

  atEachRate("leave out one whose mask lacks the other", function(range)
    local a, b = meet(range, {}, { collisionMask = { "world" } })
    assert.same({ 1, 0 }, { #collisionsOf(range, a), #collisionsOf(range, b) })
  end)

  atEachRate("part if they start at one point", function(range)
    local ball = prefab {
      collisionBehaviour = "bounce", collisionMask = { "projectiles" }, targetable = { radius = 0.5 },
    }
    local a, b = range:launch(ball), range:launch(ball)
    range:run(1)
    assert.same({ 1, 1 }, { #collisionsOf(range, a), #collisionsOf(range, b) })
    assert.is_true(a.position:distance(b.position) >= 0.5)
  end)

  atEachRate("raise no error if both are Sticky, and one carries the other", function(range)
    local a, b = meet(range, { salvo.Sticky {} }, { salvo.Sticky {}, targetable = { radius = 0.2 } })
    assert.same({ "flying", "attached" }, { a.state, b.state })
    assert.equal(2, #range:events "collision")
  end)
end)

describe("attach", function()
  it("refuses to close a ring, and changes nothing", function()
    local range, link = firingRange.new(60), prefab { targetable = { radius = 0.1 } }
    local a, b, c = range:launch(link), range:launch(link), range:launch(link)
    b:attach(a)
    c:attach(b)
    for _, rider in ipairs { b, c } do
      assert.error_matches(function() a:attach(rider) end, "cannot be attached to one that rides on it")
    end
    range:run(1)
    near({ 20, 0, 0 }, c.position)
    b:detach()
    a:attach(c)
    assert.equal(c, a.attachedTo)
  end)
end)

describe("a chase that arrives at its owner", function()
  local function returnTo(range, fields)
    local owner = range:ball({ 10, 0, 0 }, 0.5)
    table.move({ salvo.ChaseMovement {}, salvo.ImpactDamage { damage = 10 } }, 1, 2, 1, fields)
    local p = range:fire(fields, { owner = owner, aim = owner })
    range:run(1)
    return owner, p
  end

  for _, response in ipairs { "explode", "nothing", "bounce" } do
    atEachRate("arrives once, at a point with no body, with the response " .. response, function(range)
      local owner = returnTo(range, { collisionBehaviour = response })
      local arrival = range:only "collision"
      assert.is_nil(arrival.body)
      near(10 / 20, arrival.time, 1e-5)
      near({ 10, 0, 0 }, arrival.point)
      assert.equal(0, owner.data.taken)
    end)
  end

  atEachRate("hits it with hitsOwner", function(range)
    assert.equal(10, returnTo(range, { hitsOwner = true }).data.taken)
  end)
end)
