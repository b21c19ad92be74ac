-- Plays scenes that use every stock component and bundled weapon, and prints a hash of each whole run.
-- An argument names one scene.
local salvo = require "salvo"
for _, folder in ipairs { "components", "projectiles", "weapons" } do
  assert(salvo.load("../../scripts/" .. folder))
end

local Wander = salvo.component "Wander" { strength = 30 }
function Wander:calculateVelocity(p, dt)
  local angle = math.atan(p.velocity.y, p.velocity.x) + math.exp(-p.age) * math.log(2 + math.random())
  return p.velocity + salvo.vec3(math.cos(angle), math.sin(angle), 0) * self.strength * dt
end

local Coil = salvo.component "Coil" { rate = 7 }
Coil.calculateVelocity = salvo.kernel(function(self, p, dt)
  local push = 40 * salvo.math.sin(p.age * self.rate)
  if p.age > 1 then push = push / 2 end
  return p.velocity + p.forward:cross { 0, 1, 0 } * (push * dt)
end)

salvo.projectile "wanderer" { maxLifeTime = 2, components = { Wander {} } }
salvo.projectile "coiler" { maxLifeTime = 2, components = { Coil {} } }
salvo.projectile "brick" {
  shape = salvo.box { 0.3, 0.2, 0.6 },
  collisionBehaviour = "bounce",
  targetable = { radius = 0.5, health = 5 },
  components = { salvo.GravityMovement { drag = 0.4 } },
}
salvo.projectile "booster" {
  components = {
    salvo.ThrustMovement {},
    salvo.HomingMovement { activationDelay = 0.4, guidance = "proportional" },
    salvo.EnemySeeker {},
    salvo.Ricochet {},
  },
}
salvo.projectile "pebble" {
  maxLifeTime = 1,
  collisionRadius = 0.05,
  collisionBehaviour = "bounce",
  components = { salvo.GravityMovement {} },
}

local function requireEveryStockComponent()
  local used = { Launcher = true }
  -- These leave flights alone, and only add and multiply.
  for _, name in ipairs { "ApplyStatus", "Armor", "Grazing", "Shield" } do used[name] = true end
  for _, prefab in ipairs(salvo.definitions "projectile") do
    for _, part in ipairs { prefab, table.unpack(prefab.children or {}) } do
      for _, component in ipairs(part.components or {}) do used[component.name] = true end
    end
  end
  for _, component in ipairs(salvo.definitions "component") do
    local isForShots = salvo.describe("component", component.name).stock and not component.onFire
    assert(used[component.name] or not isForShots, component.name)
  end
end

local function between(world, low, high) return low + (high - low) * world:random() end

local function furnish(world)
  world:addCollider { shape = salvo.loadMesh "../../scripts/levels/hall.obj" }
  local figure = salvo.compound {
    { shape = salvo.capsule({ 0, -0.6, 0 }, { 0, 0.4, 0 }, 0.4), name = "body" },
    { shape = salvo.sphere(0.25), position = { 0, 1, 0 }, name = "head" },
  }
  local targets = {}
  for i = 1, 16 do
    targets[i] = world:addTarget {
      shape = figure,
      position = { between(world, -18, 18), 2, world.plane and 0 or between(world, -7, 7) },
      velocity = { between(world, -2, 2), 0, 0 },
      health = 40 * i,
    }
  end
  local vane = world:addCollider { shape = salvo.box { 6, 2, 0.1 }, position = { 8, 3, 0 },
    material = "wood" }
  local function turn() vane:moveTo({ 8, 3, 0 }, salvo.axisAngle({ 0, 1, 0 }, 70 * world.time)) end
  world:every(0.05, { turn = turn }, "turn")
  return targets
end

local function heading(world)
  return { between(world, -1, 1), between(world, -0.2, 0.4), world.plane and 0 or between(world, -0.5, 0.5) }
end

local function launchEverything(world, targets, tick)
  if tick % 40 ~= 1 then return end
  for i, prefab in ipairs(salvo.definitions "projectile") do
    world:launch(prefab,
      { position = { 0, 3, 0 }, direction = heading(world), aim = targets[(i + tick) % 20] })
  end
end

local function fireEverything(world, _, tick)
  if tick == 1 then
    world.data = {}
    for i, weapon in ipairs(salvo.definitions "weapon") do
      world.data[i] = world:addWeapon(weapon)
      world.data[i]:equip()
    end
  end
  for i, weapon in ipairs(world.data) do
    weapon:setEye({ 2 * i - 12, 2, 0 }, heading(world))
    if (tick + i) % 30 == 0 then weapon:startFiring(1 + tick // 30 % weapon.modeCount) end
    if (tick + i) % 30 == 20 then weapon:stopFiring(1 + (tick - 20) // 30 % weapon.modeCount) end
  end
end

-- Large enough for the step to be shared between threads.
local function launchCrowd(world, _, tick)
  for i = 1, tick == 1 and 17000 or 0 do
    world:launch(i % 50 == 0 and "coiler" or "pebble", { position = { 0, 4, 0 }, direction = heading(world) })
  end
end

-- The scenes above launch whatever is defined, so this one comes last and defines its own late.
local function addFields(world)
  local steps = salvo.steps
  salvo.status "searing" { duration = 1, period = 0.3, damage = 1.5, maxStacks = 3 }
  salvo.projectile "spark" { startSpeed = 9, components = { salvo.ApplyStatus { status = "searing" } } }
  salvo.projectile "flash" { instantRange = 30, components = { salvo.Ricochet {}, salvo.ImpactDamage {} } }
  salvo.weapon "ray" { fireType = "beam", damagePerSecond = 7 }
  salvo.pattern "whirl" {
    prefab = "spark", plane = "xz",
    steps.loop {
      steps.fire { ring = 5, angle = steps.following(11), play = {
        steps.wait(0.2), steps.turn { angle = steps.relative(70), over = 0.5 },
      } },
      steps.wait(0.07),
    },
  }
  world:play("whirl", { position = { 1, 2, 0 } })
  world:addZone { shape = salvo.sphere(4), position = { 5, 3, 0 }, pull = 30, acceleration = { 0, 1, 2 } }
  world:addZone { shape = salvo.box { 4, 6, 9 }, position = { -5, 3, 0 }, timeScale = 0.3 }
  local points, heights = {}, {}
  for i = 1, 25 do points[i], heights[i] = salvo.vec3(heading(world)) * 3, between(world, 0, 1.5) end
  world:addCollider { shape = salvo.hull(points), position = { -2, 2, 3 } }
  world:addCollider { shape = salvo.heightfield { columns = 5, cellSize = 2, heights = heights } }
  world.data.ray = world:addWeapon "ray"
  world.data.ray:equip()
  world.data.ray:startFiring()
end

local function playFields(world, targets, tick)
  if tick == 1 then addFields(world) end
  for i, target in ipairs(targets) do
    if target.alive then target:pose { {}, { position = { math.sin(i + tick / 9), 1, 0 } } } end
  end
  world.data.ray:setEye({ 0, 2, 0 }, { math.cos(tick / 7), 0, math.sin(tick / 7) })
  for _, prefab in ipairs { "pebble", "bullet", "flash" } do
    world:launch(prefab, { position = { 0, 3, 0 }, direction = heading(world), rewind = tick % 3 / 10 })
  end
end

local scenes = {
  { name = "arsenal", ticks = 240, play = launchEverything, world = { seed = 1, wind = { 3, 0, 1 } } },
  { name = "flat", ticks = 120, play = launchEverything, world = { seed = 2, plane = "xy" } },
  { name = "armoury", ticks = 240, play = fireEverything, world = { seed = 3 } },
  { name = "crowd", ticks = 30, play = launchCrowd, world = { seed = 4 } },
  { name = "fields", ticks = 120, play = playFields, world = { seed = 5, history = 0.5 } },
}

requireEveryStockComponent()
local wanted = ...
for _, scene in ipairs(scenes) do
  if scene.name == (wanted or scene.name) then
    local world = salvo.newWorld(scene.world)
    local targets, digest, hits = furnish(world), 0, 0
    for tick = 1, scene.ticks do
      scene.play(world, targets, tick)
      world:step(1 / 60)
      digest = digest * 31 + world:hash()
      for _, event in ipairs(world:events()) do hits = hits + (event.type == "collision" and 1 or 0) end
    end
    print(("%s: %d hits, hash %016x"):format(scene.name, hits, digest))
  end
end
