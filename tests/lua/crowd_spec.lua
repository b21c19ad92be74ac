-- Among many moving targets the trees are renewed only every few ticks. Nothing may be missed for that.
local salvo = require "salvo"
local firingRange = require "firing_range"

local function within(size)
  return (salvo.vec3(math.random(), math.random(), math.random()) * 2 - { 1, 1, 1 }) * size
end

local function gather(range)
  math.randomseed(range.rate)
  local crowd = {}
  for index = 1, 150 do
    crowd[index] = range:ball(within(50), 0.05, { velocity = within(6) })
  end
  return crowd
end

-- Now and then one turns, is swept somewhere, or jumps.
local function stir(range, crowd, tick)
  crowd[math.random(#crowd)].velocity = within(tick % 20 == 0 and 40 or 6)
  local swept = crowd[math.random(#crowd)]
  swept:moveTo(swept.position + within(6 * range.dt))
  if tick % 25 == 0 then crowd[math.random(#crowd)].position = within(50) end
end

local function inCone(crowd, apex, radius, direction, maxAngle)
  local found = {}
  for _, target in ipairs(crowd) do
    local offset = target.center - apex
    if offset:length() <= radius and offset:angleTo(direction) <= maxAngle then found[#found + 1] = target end
  end
  table.sort(found, function(a, b) return a.center:distance(apex) < b.center:distance(apex) end)
  return found
end

describe("in a moving crowd", function()
  firingRange.it("findTargets and raycast agree with a look at everyone", function(range)
    local crowd, foundCount = gather(range), 0
    for tick = 1, 100 do
      stir(range, crowd, tick)
      range:step()
      local apex, radius, direction, maxAngle = within(40), 60 * math.random(), within(1), 120 * math.random()
      local expected = inCone(crowd, apex, radius, direction, maxAngle)
      local options = { direction = direction, maxAngle = maxAngle }
      assert.same(expected, range.world:findTargets(apex, radius, options))
      options.limit = 1
      assert.equal(expected[1], range.world:findTargets(apex, radius, options)[1])
      foundCount = foundCount + #expected

      local target = crowd[math.random(#crowd)]
      assert.equal(target, range.world:findTargets(target.center, 1e-6)[1])
      assert.equal(target, range.world:raycast(target.center + { 0, 0.1, 0 }, { 0, -0.1, 0 }).target)
    end
    assert.is_true(foundCount > 200)
  end)

  firingRange.it("shots hit and fuses sense even those who leave the crowd", function(range)
    local crowd = gather(range)
    local runner = range:ball({ 60, 0, 0 }, 0.05, { velocity = { 6, 0, 0 } })
    local bullet = firingRange.prefab { startSpeed = 0, salvo.ImpactDamage { damage = 1 } }
    local mine = firingRange.prefab {
      startSpeed = 0, collisionMask = {},
      salvo.ProximityFuse { trackingRadius = 0.001 }, salvo.DamagingExplosion { explosionRadius = 0.001 },
    }
    for tick = 1, 60 do
      stir(range, crowd, tick)
      local place = runner.center + { 3 * range.dt, 0, 0 }
      range:launch(bullet, { position = place + { 0.05, 0, 0 } })
      range:launch(mine, { position = place })
      range:step()
      assert.equal(51 * tick, runner.data.taken)
    end
  end)
end)
