-- Seeded worlds of every sort of shot among every sort of zone, which must replay and load bit for bit.
local salvo = require "salvo"
local range = require "range"

local SEEDS = os.getenv "SALVO_FULL" and 120 or 6

local Drift = salvo.component "ZoneDrift" {
  calculateVelocity = salvo.kernel(function(_, p, dt)
    return p.velocity + salvo.vec3(0, 0, salvo.math.sin(p.age) * dt)
  end),
}
local fall = salvo.GravityMovement

local PREFABS = {
  {},
  { components = { fall {} }, collisionBehaviour = "bounce", collisionRadius = 0.1 },
  { components = { fall { drag = 2 }, salvo.TimedFuse { delay = 1.3 } }, collisionBehaviour = "rigidbody" },
  { components = { salvo.BallisticMovement {} }, collisionBehaviour = "stop" },
  { components = { fall {}, salvo.Sticky {} } },
  {
    components = { salvo.ThrustMovement { maxSpeed = 9 }, fall { layered = true } },
    shape = salvo.box { 0.2, 0.2, 0.5 }, collisionBehaviour = "bounce",
  },
  { components = { salvo.TumblingMovement {} } },
  { components = { salvo.ChaseMovement { arcHeight = 1 } } },
  {
    components = { Drift {}, salvo.HomingMovement { layered = true }, salvo.EnemySeeker {} },
    targetable = { radius = 0.3 },
  },
}
for index, fields in ipairs(PREFABS) do
  fields.maxLifeTime = 2
  PREFABS[index] = range.prefab(fields)
end

local SHAPES = {
  salvo.sphere(3), salvo.box { 4, 2, 6 }, salvo.capsule({ 0, 0, 0 }, { 3, 1, 0 }, 1),
  salvo.plane { 1, 0, 0 },
  salvo.compound { { shape = salvo.sphere(1) }, { shape = salvo.sphere(1.5), position = { 2, 0, 0 } } },
}

local fickle = salvo.zone "fickleZone" {
  onEnter = function(_, zone, other)
    if zone:random() < 0.03 and other.layer == "projectiles" then other:destroy() end
  end,
  onLeave = function(_, zone)
    if zone:random() < 0.02 then zone:remove() end
  end,
}

local function pick(world, list) return list[math.floor(world:random(1, #list + 1))] end

local function within(world, size)
  return { world:random(-size, size), world:random(0, size), world:random(-size, size) }
end

local function addZone(world, p)
  local options = { shape = pick(world, SHAPES), maxLifeTime = world:random(0.2, 2) }
  if world:random() < 0.5 then options.pull = world:random(-50, 200) end
  if world:random() < 0.5 then options.timeScale = pick(world, { 0.01, 0.1, 0.5, 3 }) end
  if world:random() < 0.5 then options.acceleration = within(world, 30) end
  if world:random() < 0.5 and p.alive then
    options.attachedTo = p
  else
    options.position, options.velocity = within(world, 4), within(world, 5)
  end
  world:addZone(fickle, options)
end

local function play(world, tick, aim, rewind)
  local p = world:launch(pick(world, PREFABS), {
    position = within(world, 5), direction = within(world, 1), speed = world:random(1, 15), aim = aim,
    rewind = rewind,
  })
  if tick % 6 == 1 then addZone(world, p) end
  local oldest = world:zones()[1]
  if oldest and not oldest.attachedTo and tick % 20 < 8 then
    oldest:moveTo(oldest.position + salvo.vec3(0.1, 0, 0), salvo.axisAngle({ 0, 1, 0 }, tick * 5))
  end
end

for seed = 1, SEEDS do
  it(("a world of zones with seed %d replays and loads"):format(seed), function()
    local hasHistory = seed % 2 == 1
    local world, targets, entries = salvo.newWorld { seed = seed, history = hasHistory and 0.5 or 0 }, {}, 0
    world:addCollider { shape = salvo.plane { 0, 1, 0 }, position = { 0, -0.5, 0 } }
    for index = 1, 4 do
      targets[index] =
        world:addTarget { shape = salvo.sphere(1), position = within(world, 6), velocity = within(world, 2) }
    end
    if seed % 3 == 0 then world:syncTest(4) end
    for tick = 1, 60 do
      play(world, tick, targets[tick % 6], hasHistory and tick % 5 == 0 and 0.2 or nil)
      local loaded = tick % 15 == 0 and salvo.loadWorld(world:save())
      if loaded then world:predict(PREFABS[2], { position = { 0, 2, 0 }, maxTime = 1 }) end
      world:step(1 / 30)
      if loaded then
        loaded:step(1 / 30)
        assert.is_nil(world:snapshot():diff(loaded:snapshot()))
      end
      assert.is_true(#world:events() < 1000, "something is chattering on a rim")
      for _, event in ipairs(world:events()) do entries = entries + (event.type == "enter" and 1 or 0) end
    end
    assert.is_true(entries > 10)
    assert.same({}, world:errors())
  end)
end
