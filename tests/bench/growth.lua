-- The cases of growth.c. Each sets up a scene of `size`, and returns the part to time, which checks itself.
local salvo = require "salvo"

local X = { 1, 0, 0 }
local ball = salvo.sphere(0.5)
local cases = {}

local function case(name, size, setUp) cases[#cases + 1] = { name = name, size = size, setUp = setUp } end

local function run(world, ticks)
  for _ = 1, ticks do world:step(1 / 60) end
end

-- On a square with the same density at any size.
local function somewhere(world, size)
  local side = 4 * math.sqrt(size)
  return { world:random(0, side), 0, world:random(0, side) }
end

local function crowd(world, size, team)
  local targets = {}
  for i = 1, size do
    targets[i] = world:addTarget { shape = ball, position = somewhere(world, size), team = team }
  end
  return targets
end

case("targetable shots from one point", 1000, function(world, size)
  local flare = salvo.projectile "flare" { targetable = { radius = 0.5 } }
  return function()
    for _ = 1, size do
      world:launch(flare, { direction = { world:random(-1, 1), world:random(-1, 1), 1 } })
    end
    run(world, 10)
    assert(world.projectileCount == size)
  end
end)

case("one blast in a dense crowd", 1000, function(world, size)
  local last
  for _ = 1, size do
    local position = { world:random(-2, 2), world:random(-2, 2), world:random(-2, 2) }
    last = world:addTarget { shape = ball, position = position, health = 1000 }
  end
  local bomb = salvo.projectile "bomb" { components = { salvo.DamagingExplosion { explosionRadius = 10 } } }
  return function()
    world:launch(bomb, { position = { 0, 4, 0 } }):explode()
    assert(last.health < 1000)
  end
end)

case("one shot through overlapping targets", 100, function(world, size)
  local last
  for i = 1, size do
    last = world:addTarget { shape = ball, position = { 2 + i / size, 0, 0 }, health = 100 }
  end
  local needle = salvo.projectile "needle" {
    collisionBehaviour = "nothing", components = { salvo.ImpactDamage { damage = 10 } },
  }
  return function()
    world:launch(needle, { direction = X, speed = 100 })
    run(world, 5)
    assert(last.health == 90)
  end
end)

case("a query and addTarget in turn", 2000, function(world, size)
  return function()
    for _ = 1, size do
      local position = somewhere(world, size)
      local target = world:addTarget { shape = ball, position = position }
      assert(world:findTargets(position, 2)[1] == target)
    end
  end
end)

case("teleport every target, then query", 1000, function(world, size)
  local targets = crowd(world, size)
  world:findTargets({ 0, 0, 0 }, 1)
  return function()
    for _ = 1, 5 do
      for _, target in ipairs(targets) do target.position = somewhere(world, size) end
      for _, target in ipairs(targets) do assert(world:findTargets(target.position, 2)[1] == target) end
    end
  end
end)

local function seekers(world, size, maxAngle)
  local seeker = salvo.projectile "seeker" {
    collisionMask = {},
    components = { salvo.HomingMovement {}, salvo.EnemySeeker { radius = 1e6, maxAngle = maxAngle } },
  }
  return function()
    local aimed = 0
    for _ = 1, size do
      local direction = { world:random(-1, 1), 0, world:random(-1, 1) }
      world:launch(seeker, { position = somewhere(world, size), direction = direction, team = "blue" })
    end
    run(world, 10)
    for _, p in ipairs(world:projectiles()) do aimed = aimed + (p.aimTarget and 1 or 0) end
    assert(aimed > size / 2)
  end
end

case("seekers with a huge radius and a cone", 1000, function(world, size)
  crowd(world, size, "red")
  return seekers(world, size, 30)
end)

case("seekers among friends", 1000, function(world, size)
  crowd(world, size, "blue")
  world:addTarget { position = { -1000, 0, 0 }, team = "red" }
  return seekers(world, size, 180)
end)

case("findProjectiles round each projectile", 1000, function(world, size)
  local dart = salvo.projectile "dart" {}
  for _ = 1, size do world:launch(dart, { position = somewhere(world, size) }) end
  return function()
    for _, p in ipairs(world:projectiles()) do assert(world:findProjectiles(p.position, 2)[1] == p) end
  end
end)

case("shots far from a moving plane", 10000, function(world, size)
  local dart = salvo.projectile "dart" {}
  world:addCollider { shape = salvo.plane { 0, 1, 0 }, position = { 0, -100, 0 }, velocity = { 0, 1, 0 } }
  for _ = 1, size do world:launch(dart, { position = somewhere(world, size) }) end
  run(world, 2)
  return function()
    run(world, 30)
    assert(world.projectileCount == size)
  end
end)

-- The shots grow with the mesh, so a tree that lets each shot try most triangles gives a square law.
case("shots at long thin diagonal triangles", 2000, function(world, size)
  local vertices, indices = {}, {}
  for i = 1, size do
    local x = 100 * i / size
    for _, corner in ipairs { { x, 0, 0 }, { x + 100 / size, 0, 0 }, { x + 100, 100, 100 } } do
      vertices[#vertices + 1], indices[#indices + 1] = corner, #indices + 1
    end
  end
  world:addCollider { shape = salvo.mesh(vertices, indices) }
  local dart = salvo.projectile "dart" { startSpeed = 200 }
  return function()
    for _ = 1, size // 2 do
      local up = world:random(1, 30)
      world:launch(dart, { position = { up + world:random(1, 99), up, 100 } })
    end
    run(world, 40)
    assert(world.projectileCount < size * 0.15)
  end
end)

case("scripts loaded one by one", 80, function(_, size)
  return function()
    for i = 1, size do
      salvo.loadString(("require('salvo').projectile 'shot%d' { startSpeed = %d }"):format(i, i), i .. ".lua")
    end
    assert(salvo.newWorld():launch("shot" .. size).velocity:length() == size)
  end
end)

local number, percent = ...
local chosen = cases[tonumber(number)]
if chosen then
  local size = math.ceil(chosen.size * tonumber(percent) / 100)
  local timed = chosen.setUp(salvo.newWorld { seed = 1 }, size)
  salvo.host.start(chosen.name, size)
  timed()
  salvo.host.stop()
end
