-- What a rich world of random_world.lua has on top of a plain one: characters, terrain, history, armour,
-- statuses, upgrades, zones, rays, beams, patterns and replication. It has dice of its own, and tells the
-- host of what a referee could not otherwise see.
local chances = require "dice"
local salvo = require "salvo"

local newDice, between, chance = chances.newDice, chances.between, chances.chance
local pick, pickFrom, within = chances.pick, chances.pickFrom, chances.within
local steps, vec3 = salvo.steps, salvo.vec3

local riches = { MOST_REWIND = 0.25, HALF_HEIGHT = 6 }

---- Definitions ----

local Swerve = salvo.component "Swerve" { strength = 20 }

function Swerve:calculateVelocity(p, dt) return p.velocity + p.rotation:right() * (self.strength * dt) end

local function anyPattern(dice, prefab)
  local change = pick(dice,
    steps.turn { angle = steps.relative(between(dice, -200, 200)), over = pick(dice, nil, 0.3) },
    steps.turn { angle = steps.aimed(0), pitch = steps.aimed(0) },
    steps.changeSpeed { speed = pick(dice, 0, 3, 30), over = 0.2 },
    steps.accelerate { y = between(dice, -9, 9), over = 0.3 })
  return {
    prefab = prefab,
    steps.loop { times = 2,
      steps.wait(between(dice, 0.03, 0.3)),
      pick(dice, change, {}),
      steps.fire {
        fan = pick(dice, 1, 2), arc = 40, angle = steps.aimed(function(v) return v.random(-20, 20) end),
        play = pick(dice, nil, { steps.wait(0.1), change }, { steps.wait(0.2), steps.vanish() }),
      },
    },
  }
end

local function defineZone(name, dice, status)
  local radius, deed = between(dice, 1, 4), pick(dice, nil, nil, "burn", "swallow", "turn")
  salvo.zone(name) {
    shape = salvo.sphere(radius), maxLifeTime = between(dice, 0.3, 1.2), data = { radius = radius },
    timeScale = pick(dice, 1, 0.2, 0.5, 2), pull = pick(dice, 0, 0, 40, -40),
    acceleration = pick(dice, vec3(0, 0, 0), within(dice, 20)),
    mask = deed and { deed == "burn" and "targets" or "projectiles" },
    onEnter = deed and function(_, _, other)
      if deed == "swallow" then other:destroy() end
      if deed == "turn" then other.velocity = -other.velocity end
      if deed == "burn" then other:apply(status) end
    end,
  }
end

local function defineFighter(name, dice)
  local components = {}
  for _, component in ipairs {
    salvo.Shield { capacity = 6, rechargeDelay = 0.2, rechargeRate = 20 },
    salvo.Armor { reduction = 1, parts = pick(dice, nil, { "chest" }) }, salvo.Grazing { radius = 1.5 },
  } do
    if chance(dice, 0.5) then table.insert(components, component) end
  end
  salvo.target(name) {
    components = components, survivesDeath = chance(dice, 0.7),
    damageMultipliers = { explosion = pick(dice, 0, 1, 2), poison = 0.5 },
  }
end

function riches.name(names, prefix)
  names.status, names.bead = prefix .. "Status", prefix .. "Bead"
  names.patterns, names.zones, names.fighters = {}, {}, {}
  for index = 1, 2 do
    names.patterns[index], names.zones[index] = prefix .. "Pattern" .. index, prefix .. "Zone" .. index
    names.fighters[index] = prefix .. "Fighter" .. index
  end
end

function riches.define(names, dice, reportPasses)
  salvo.status(names.status) {
    duration = between(dice, 0.2, 1), period = between(dice, 0.05, 0.3), damage = 2, maxStacks = 3,
    kind = "poison",
  }
  salvo.projectile(names.bead) {
    startSpeed = 12, maxLifeTime = 0.6, collisionBehaviour = pick(dice, "destroy", "bounce"), data = {},
    components = { salvo.ImpactDamage { damage = 2 }, reportPasses },
  }
  for index = 1, 2 do
    salvo.pattern(names.patterns[index])(anyPattern(dice, names.bead))
    defineZone(names.zones[index], dice, names.status)
    defineFighter(names.fighters[index], dice)
  end
end

local function anyLayer(dice)
  return pick(dice, salvo.HomingMovement { layered = true, angularTrackingSpeed = 360 },
    salvo.GravityMovement { layered = true }, Swerve { layered = true, activationDelay = 0.1 })
end

function riches.enrichProjectile(fields, names, dice)
  fields.hitsTeam, fields.rehitDelay = chance(dice, 0.6), pick(dice, nil, nil, nil, 0.07)
  if chance(dice, 0.2) then fields.instantRange, fields.startSpeed = pick(dice, 6, 40), 1000 end
  local components = fields.components
  if chance(dice, 0.3) then table.insert(components, 1, salvo.ApplyStatus { status = names.status }) end
  if chance(dice, 0.3) then table.insert(components, #components, anyLayer(dice)) end
  local pattern = chance(dice, 0.2) and pickFrom(dice, names.patterns)
  local zone = chance(dice, 0.1) and pickFrom(dice, names.zones)
  fields.onLaunch = (pattern or zone) and function(_, p)
    if pattern then p:play(pattern) end
    if zone and p.generation == 0 and not p.world.predicting then
      p.world:addZone(zone, { attachedTo = p })
    end
  end or nil
end

function riches.enrichWeapon(fields, dice)
  fields.damageScale = pick(dice, 1, 1, 2.5)
  if fields.fireType == "melee" then return end
  if fields.fireType == "instantHit" and chance(dice, 0.6) then
    fields.fireType, fields.burstCount, fields.damagePerSecond = "beam", 1, 30
    fields.damagePeriod = pick(dice, nil, 0.15)
  end
  fields.components = {
    pick(dice, nil, salvo.Bloom { spreadPerShot = 2, maxSpread = 8 },
      salvo.Recoil { pattern = { { pitch = 2 }, { pitch = 4, yaw = 3 } } }),
  }
end

local function anyAdded(dice, names)
  return { pick(dice, salvo.ApplyStatus { status = names.status }, anyLayer(dice)) }
end

---- Bodies ----

local STANCES = {
  salvo.compound {
    { shape = salvo.sphere(0.3), position = { 0, 0.6, 0 }, name = "head" },
    { shape = salvo.box { 0.9, 0.9, 0.5 }, name = "chest" },
    { shape = salvo.capsule({ 0, 0, 0 }, { 0.7, 0, 0 }, 0.15), position = { 0.4, 0.3, 0 }, name = "arm" },
  },
  salvo.compound {
    { shape = salvo.sphere(0.3), position = { 0, 0.2, 0 }, name = "head" },
    { shape = salvo.hull { { -0.6, -0.5, -0.4 }, { 0.6, -0.5, -0.4 }, { 0, -0.5, 0.7 }, { 0, 0.3, 0 } } },
  },
  salvo.sphere(0.6),
}

function riches.worldOptions(options, seed)
  local dice = newDice(seed, 4)
  options.history = pick(dice, 0.15, 0.5, 0.5)
  options.data.hasBounds = chance(dice, 0.3)
  options.data.role = pick(dice, nil, nil, "server", "client")
  if not options.data.hasBounds then return end
  options.bounds = { min = { 0, -riches.HALF_HEIGHT, 0 }, max = { 0, riches.HALF_HEIGHT, 0 } }
end

function riches.furnish(world, dice)
  local data, heights, corners = world.data, {}, {}
  for index = 1, 16 do heights[index], corners[index] = between(dice, -0.5, 0.5), within(dice, 0.9) end
  world:addCollider {
    shape = salvo.heightfield { heights = heights, columns = 4, cellSize = 1.6, holes = { 5 } },
    position = { -2.4, -3.5, -2.4 },
  }
  if data.role == "server" then world:replicate { role = "server" } end
  if data.role == "client" then world:replicate { role = "client", predicts = { 1, 2 }, timeout = 0.3 } end
  return world:addCollider { shape = salvo.hull(corners), position = within(dice, 2) }
end

function riches.addFighter(world, dice, options, userId)
  local stance = pick(dice, 1, 2, 3)
  options.shape, options.userId, options.data = STANCES[stance], userId, { stance = stance }
  return world:addTarget(pickFrom(dice, world.data.names.fighters), options)
end

---- Inputs ----

local function anyRewind(dice) return pick(dice, nil, between(dice, 0, riches.MOST_REWIND)) end

function riches.launch(world, dice, prefab, options)
  options.rewind, options.damageScale = anyRewind(dice), pick(dice, nil, 0.5, 3)
  options.with = chance(dice, 0.3) and anyAdded(dice, world.data.names) or nil
  if not world.data.role or not options.owner.alive then return world:launch(prefab, options) end
  return world:launchShot(prefab, options)
end

local function anyShot(world, dice)
  local shots = world:findProjectiles(within(dice, 2), 8)
  return shots[math.floor(between(dice, 1, #shots + 1))]
end

local DEEDS = {
  function(world, _, weapon)
    weapon.owner.enabled = false
    world:emit("switched", { body = weapon.owner })
  end,
  function(world, dice, weapon)
    weapon.owner.data.stance = pick(dice, 1, 2, 3)
    weapon.owner.shape = STANCES[weapon.owner.data.stance]
    world:emit("reshaped", { body = weapon.owner })
  end,
  function(_, dice, weapon) weapon.rewind = anyRewind(dice) or 0 end,
  function(world, dice, weapon)
    local added = weapon.fireType == "projectile" and anyAdded(dice, world.data.names) or nil
    weapon:addModifier(pick(dice, "a", "b"),
      { multiply = { fireRate = 1.3 }, add = { damageScale = 1 }, shotComponents = added },
      between(dice, 0.1, 1))
  end,
  function(world, dice, weapon)
    world:addZone(pickFrom(dice, world.data.names.zones),
      pick(dice, { attachedTo = weapon.owner }, { position = within(dice, 4), velocity = within(dice, 3) },
        { position = within(dice, 4) }))
  end,
  function(world, dice, weapon)
    local aim = pickFrom(dice, world.data.shooters).owner
    pick(dice, weapon, weapon.owner)
      :play(pickFrom(dice, world.data.names.patterns), { aim = aim.alive and aim or nil })
  end,
  function(world, dice, weapon)
    local p = anyShot(world, dice)
    if not p or p.state ~= "flying" then return end
    world:emit("reflected", { projectile = p })
    p:reflect { owner = weapon.owner }
  end,
  function(world, dice) world:cancelShots { center = within(dice, 4), radius = 2 } end,
}

function riches.play(world, dice, weapon)
  local owner = weapon.owner
  if owner.alive and not owner.enabled and chance(dice, 0.3) then
    owner.enabled = true
    world:emit("switched", { body = owner, isOn = true })
  elseif owner.alive and chance(dice, 0.5) then
    pickFrom(dice, DEEDS)(world, dice, weapon)
  elseif not owner.alive and not owner.data.isRemoved and owner.definition.survivesDeath
    and chance(dice, 0.4) then
    world:emit("revived", { weapon = weapon, body = owner })
    owner:revive(20)
  end
end

function riches.animate(world)
  local data = world.data
  for index, weapon in ipairs(data.shooters) do
    local owner, turn = weapon.owner, salvo.axisAngle({ 0, 1, 0 }, 500 * data.tick / data.rate + 70 * index)
    local head = { position = { 0.3 * turn:forward().x, 0.5, 0 } }
    local limb = { rotation = turn }
    if owner.alive and owner.data.stance < 3 then
      owner:pose(owner.data.stance == 1 and { head, {}, limb } or { head, limb })
    end
  end
end

return riches
