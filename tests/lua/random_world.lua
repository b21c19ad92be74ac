-- Seeded worlds that mix stock components, weapons and moving bodies inside a closed cage.
--
--   local world = randomWorld.new(seed, { rate = 60 })
--   for _ = 1, 120 do randomWorld.advance(world) end
--
-- All that a world needs to go on is plain data and handles in `world.data`, so a copy of it can be advanced
-- too. Its inputs come ten times a second, so any rate that is a multiple of 10 gets the same.
local chances = require "dice"
local riches = require "random_riches"
local salvo = require "salvo"

local newDice, between, chance = chances.newDice, chances.between, chances.chance
local pick, pickFrom, within = chances.pick, chances.pickFrom, chances.within
local vec3 = salvo.vec3

local randomWorld = {}

local BEATS_A_SECOND, LAG_IN_BEATS = 10, 2
local EVERYTHING = { "world", "targets", "projectiles" }
-- In metres along each axis: to the cage's walls, to the furthest home of a body, and from a body's home.
local CAGE, ROOM, SWAY = 8, 2, 0.5

---- Definitions ----

-- Events do not say what became of a hit, so this sends "passed" for each that the projectile flies through.
local ReportPasses = salvo.component "ReportPasses" {}

function ReportPasses.onCollision(_, p, hit)
  if hit.response == "nothing" and p.state == "flying" and hit.body then
    p.world:emit("passed", { projectile = p, body = hit.body })
  end
end

local function anySteering(dice, isSteady, delay)
  local guided = isSteady and {} or { "HomingMovement", "ChaseMovement", "ChaseMovement" }
  local name = pick(dice, "GravityMovement", "GravityMovement", "BallisticMovement", "ThrustMovement",
    "TumblingMovement", table.unpack(guided))
  local fields = ({
    GravityMovement = { drag = pick(dice, 0, 0, 2) },
    BallisticMovement = { ballisticCoefficient = pick(dice, 0.01, 0.5) },
    ThrustMovement = { maxSpeed = pick(dice, nil, 40) },
    TumblingMovement = { tumbleTime = between(dice, 0.05, 0.3) },
    HomingMovement = { angularTrackingSpeed = 720, guidance = pick(dice, "pursuit", "lead", "proportional") },
    ChaseMovement = {
      arcHeight = pick(dice, 0, 2), whenTargetLost = pick(dice, "straight", "explode", "resume"),
    },
  })[name]
  fields.activationDelay = delay
  return salvo[name](fields), name == "HomingMovement" or name == "ChaseMovement"
end

local function anyComponents(dice, isSteady, behaviour, fragment, traits)
  local components, follows = {}, false
  local function maybe(probability, component)
    if not chance(dice, probability) then return false end
    table.insert(components, math.floor(between(dice, 1, #components + 2)), component)
    return true
  end
  for stage, probability in ipairs { 0.8, 0.3 } do
    local steering, followsAim = anySteering(dice, isSteady, (stage - 1) * between(dice, 0.1, 0.5))
    follows = maybe(probability, steering) and followsAim or follows
  end
  local layers = not isSteady and pick(dice, nil, EVERYTHING) or nil
  maybe(follows and 0.5 or 0, salvo.EnemySeeker {
    retarget = chance(dice, 0.5), needsSight = chance(dice, 0.3), targetLayers = layers,
  })
  maybe(0.3, salvo.TimedFuse { delay = between(dice, 0, 0.8), armOnCollision = chance(dice, 0.5) })
  maybe(0.15, salvo.ProximityFuse {
    trackingRadius = between(dice, 0.5, 2), explodeImmediately = chance(dice, 0.5),
    armingDelay = between(dice, 0, 0.3), targetLayers = layers,
  })
  maybe(0.7, salvo.ImpactDamage { damage = 4, impulse = 1, falloffEnd = pick(dice, nil, 40) })
  traits.friendlyFire = chance(dice, 0.5)
  maybe(0.3, salvo.DamagingExplosion {
    damage = 3, explosionRadius = between(dice, 1, 9), friendlyFire = traits.friendlyFire,
    falloff = pick(dice, "none", "linear"), measureTo = pick(dice, "center", "surface"),
    targetLayers = layers,
  })
  maybe(fragment and 0.4 or 0, fragment and salvo.ProjectileSplit {
    projectilePrefab = fragment, minCount = 2, maxCount = 4, splitDirection = pick(dice, "forward", "normal"),
    maxSplitAngle = pick(dice, 45, 180), sparesVictim = chance(dice, 0.3),
    inheritVelocity = pick(dice, 0, 0.5),
  })
  maybe(behaviour ~= "nothing" and 0.35 or 0,
    salvo.Piercing { maxPierces = 3, maxThickness = pick(dice, 0, 0, 2) })
  maybe(behaviour ~= "bounce" and 0.3 or 0, salvo.Ricochet { maxAngle = pick(dice, 30, 90), maxBounces = 2 })
  traits.isSticky = maybe(0.2, salvo.Sticky {})
  table.insert(components, ReportPasses {})
  return components
end

local function anyProjectile(dice, isSteady, fragment)
  local behaviour = pick(dice, "explode", "explode", "destroy", "stop", "nothing", "bounce", "rigidbody")
  local fields = {
    collisionBehaviour = behaviour, startSpeed = pick(dice, 6, 15, 40, 300),
    maxLifeTime = between(dice, 0.5, 1.5),
    collisionRadius = pick(dice, 0, 0, 0.002, 0.05, 0.2), bounciness = pick(dice, 0, 0.4, 0.8),
    friction = pick(dice, 0, 0.3, 1), hitsOwner = chance(dice, 0.25), destroyOnExplosion = chance(dice, 0.9),
    data = {},
  }
  if not isSteady then
    if chance(dice, 0.15) then
      fields.collisionRadius = 0
      fields.shape = pick(dice, salvo.box { 0.05, 0.02, 0.2 },
        salvo.capsule({ 0, 0, -0.1 }, { 0, 0, 0.1 }, 0.01))
    end
    if chance(dice, 0.35) then
      fields.targetable = { radius = between(dice, 0.1, 0.6), health = pick(dice, nil, 4) }
    end
    if chance(dice, fields.targetable and 0.7 or 0.2) then fields.collisionMask = EVERYTHING end
  end
  fields.components = anyComponents(dice, isSteady, behaviour, fragment, fields.data)
  return fields
end

local function anyWeapon(dice, isSteady, projectile)
  local fields = {
    fireType = pick(dice, "projectile", "projectile", "instantHit", "melee"), fireRate = between(dice, 2, 9),
    continuousFire = chance(dice, 0.7), eyeFollowsOwner = chance(dice, 0.5),
    instantHitDamage = pick(dice, 5, 40),
    clipSize = pick(dice, nil, 4), reloadAnimDelay = between(dice, 0, 0.3),
    equipAnimDelay = between(dice, 0, 0.2),
  }
  if fields.fireType == "melee" then
    fields.swing = { length = 3, fromYaw = -pick(dice, 60, 250), toYaw = pick(dice, 60, 250) }
    fields.fireRate, fields.bladeRadius = between(dice, 1.5, 4), pick(dice, 0, 0.3)
    -- A target that a wall shields from the blade is tried again once a step.
    fields.aimRaycastLayers = isSteady and { "targets" } or nil
  else
    fields.burstCount, fields.aimSpread = pick(dice, 1, 1, 3), pick(dice, 0, 10)
    fields.launchers = {
      salvo.Launcher {
        projectilePrefab = fields.fireType == "projectile" and projectile or nil, count = pick(dice, 1, 1, 2),
        offset = pick(dice, { 0, 0, 0 }, { 0.2, -0.1, 0.8 }),
      },
    }
  end
  return fields
end

---Defines a seed's projectiles and weapons, once. `new` calls it, and so must whoever loads a save.
---@param kind { isSteady: boolean?, isRich: boolean? }
---@param isReload? boolean Defines them again.
---@return { projectiles: string[], weapons: string[] }
function randomWorld.define(seed, kind, isReload)
  local names, isSteady = { projectiles = {}, weapons = {} }, kind.isSteady
  local prefix = (kind.isRich and "rich" or isSteady and "steady" or "random") .. seed
  if kind.isRich then riches.name(names, prefix) end
  for index = 1, 4 do
    names.projectiles[index], names.weapons[index] = prefix .. "Shot" .. index, prefix .. "Weapon" .. index
  end
  if not isReload and salvo.find("projectile", names.projectiles[1]) then return names end
  local dice, richDice = newDice(seed, 1), newDice(seed, 3)
  if kind.isRich then riches.define(names, richDice, ReportPasses {}) end
  for index, name in ipairs(names.projectiles) do
    local projectile = anyProjectile(dice, isSteady, index > 1 and names.projectiles[1] or nil)
    local weapon = anyWeapon(dice, isSteady, name)
    if kind.isRich then
      riches.enrichProjectile(projectile, names, richDice)
      riches.enrichWeapon(weapon, richDice)
    end
    salvo.projectile(name)(projectile)
    salvo.weapon(names.weapons[index])(weapon)
  end
  return names
end

---- Bodies ----

local function cubeMesh()
  local vertices = {}
  for corner = 0, 7 do
    vertices[corner + 1] = vec3(corner & 1, corner >> 1 & 1, corner >> 2) * (2 * CAGE) - { CAGE, CAGE, CAGE }
  end
  return salvo.mesh(vertices, {
    1, 3, 4, 1, 4, 2, 5, 6, 8, 5, 8, 7, 1, 2, 6, 1, 6, 5,
    3, 7, 8, 3, 8, 4, 1, 5, 7, 1, 7, 3, 2, 4, 8, 2, 8, 6,
  })
end

local function crate(thickness)
  local parts, outer = {}, 2 * (CAGE + thickness)
  for axis = 1, 3 do
    for side = -1, 1, 2 do
      local size, position = { outer, outer, outer }, { 0, 0, 0 }
      size[axis], position[axis] = thickness, side * (CAGE + thickness / 2)
      table.insert(parts, { shape = salvo.box(size), position = position })
    end
  end
  return salvo.compound(parts)
end

local CAGES = { cubeMesh(), crate(0.001), crate(0.3) }
local SOLIDS = {
  salvo.sphere(0.7), salvo.box { 1.2, 1, 0.8 }, salvo.capsule({ 0, -0.4, 0 }, { 0, 0.4, 0 }, 0.4),
}
local FIGURE = salvo.compound {
  { shape = salvo.sphere(0.3), position = { 0, 0.5, 0 }, name = "head" },
  { shape = salvo.box { 0.9, 0.9, 0.5 }, name = "chest" },
}

---How far a point is inside the cage's walls, and negative outside.
function randomWorld.depthInCage(world, point)
  local cage = world.data.cage
  local offset = cage.rotation:inverse() * (point - cage.position)
  return CAGE - math.max(math.abs(offset.x), math.abs(offset.y), math.abs(offset.z))
end

local function addMover(data, dice, body, fastestSpin)
  table.insert(data.movers, {
    body = body, home = body.position, axis = within(dice, 1):normalized(),
    spin = data.isSteady and 0 or pick(dice, 0, fastestSpin / 8, fastestSpin),
    sways = chance(dice, 0.7),
  })
  return body
end

local function addFighter(world, dice, number)
  local options = {
    shape = pick(dice, FIGURE, table.unpack(SOLIDS)), position = within(dice, ROOM),
    health = pick(dice, 8, 30, 200), team = pick(dice, nil, "red", "blue"),
  }
  local body = world.data.isRich and riches.addFighter(world, dice, options, number)
    or world:addTarget(options)
  return addMover(world.data, dice, body, 720)
end

---`isSteady` leaves out what the manual says depends on the tick rate: homing, chasing, turning bodies,
---projectiles that have a shape or are targetable, and blades that are shielded or aimed in mid-swing.
---`isRich` adds what random_riches.lua has, and `role` replaces the part in a network game that it draws.
---@param options { rate: integer, isSteady: boolean?, isRich: boolean?, role: string?, onError: function? }
function randomWorld.new(seed, options)
  assert(options.rate % BEATS_A_SECOND == 0, "the rate must be a multiple of 10")
  local dice = newDice(seed, 2)
  local data = {
    seed = seed, rate = options.rate, isSteady = options.isSteady, tick = 0, movers = {}, shooters = {},
    isRich = options.isRich, names = randomWorld.define(seed, options),
  }
  local settings = { seed = seed, data = data, onError = options.onError }
  if data.isRich then riches.worldOptions(settings, seed) end
  data.role = options.role or data.role
  local world = salvo.newWorld(settings)
  data.cage = addMover(data, dice, world:addCollider { shape = pickFrom(dice, CAGES) }, 240)
  -- It draws seekers and chasers to the wall.
  local outside = within(dice, 1):normalized() * (2.1 * CAGE)
  data.outsider = world:addTarget { shape = SOLIDS[1], position = outside }
  for _ = 1, 2 do
    local obstacle = world:addCollider { shape = pickFrom(dice, SOLIDS), position = within(dice, ROOM) }
    addMover(data, dice, obstacle, 720)
  end
  if data.isRich then addMover(data, dice, riches.furnish(world, dice), 720) end
  for index, name in ipairs(data.names.weapons) do
    local weapon = world:addWeapon(name, { owner = addFighter(world, dice, index) })
    weapon:equip()
    data.shooters[index] = weapon
  end
  return world
end

---- Inputs ----

-- Sends the host "pressed", "removed" and "respawned", so that a test can follow what the players do.
local function play(world, dice, weapon)
  local data, owner = world.data, weapon.owner
  local other = pickFrom(dice, data.shooters).owner
  local gaze, roll = within(dice, 1), between(dice, 0, 1)
  if other ~= owner and other.position ~= owner.position then
    gaze = gaze / 3 + other.position - owner.position
  end
  -- A blade gets to a new eye over one step, however long that is.
  local isSwinging = weapon.fireType == "melee" and weapon.state == "firing"
  if not (data.isSteady and isSwinging) then weapon:setEye(owner.position, gaze) end
  if roll < 0.45 then
    weapon:stopFiring()
    world:emit("pressed", { weapon = weapon })
    weapon:startFiring()
  elseif roll < 0.55 then
    weapon:stopFiring()
  elseif roll < 0.57 then
    owner:remove()
    if data.isRich then owner.data.isRemoved = true end
    world:emit("removed", { body = owner })
  elseif roll < 0.6 then
    weapon:unequip()
  elseif roll < 0.85 then
    weapon:equip()
  elseif not owner.alive then
    -- Two bodies must not share a userId.
    if data.isRich then owner:remove() end
    weapon.owner = addFighter(world, dice, owner.userId)
    world:emit("respawned", { weapon = weapon })
  end
end

local function throw(world, dice)
  local data = world.data
  local owner, position = pickFrom(dice, data.shooters).owner, within(dice, ROOM + 1)
  local aim = pick(dice, owner, owner, pickFrom(dice, data.shooters).owner, data.outsider,
    within(dice, 2 * CAGE))
  local lookAt, prefab = pick(dice, owner.position, within(dice, 1)), pickFrom(dice, data.names.projectiles)
  local options = { position = position, lookAt = lookAt, aim = aim, owner = owner }
  if data.isRich then riches.launch(world, dice, prefab, options) else world:launch(prefab, options) end
end

local servers = {}

-- A client gets the records of a server that has the same inputs, so some predictions hold and some do not.
-- They do not depend on the client, so they need not be part of its state.
local function recordsBefore(data, beatNumber)
  local key = data.seed .. " " .. data.rate
  if servers.key ~= key then
    local world = randomWorld.new(data.seed, { rate = data.rate, isRich = true, role = "server" })
    servers = { key = key, world = world }
  end
  while #servers < beatNumber - LAG_IN_BEATS do
    for _ = 1, data.rate // BEATS_A_SECOND do randomWorld.advance(servers.world) end
    table.insert(servers, servers.world:takeRecords())
  end
  return servers[beatNumber - LAG_IN_BEATS] or {}
end

local function beat(world, number)
  local data = world.data
  if data.role == "client" then
    for _, record in ipairs(recordsBefore(data, number)) do world:receiveRecord(record) end
  end
  for index, weapon in ipairs(data.shooters) do
    play(world, newDice(data.seed, 1000 * number + index), weapon)
    if data.isRich then riches.play(world, newDice(data.seed, 1000 * number + 20 + index), weapon) end
  end
  throw(world, newDice(data.seed, 1000 * number + 10))
  for index, mover in ipairs(data.movers) do
    local dice = newDice(data.seed, 1000 * number + 100 + index)
    if mover.body.alive and mover.sways and chance(dice, 0.6) then
      mover.body.velocity = (mover.home + within(dice, SWAY) - mover.body.position) * BEATS_A_SECOND
    elseif mover.body.alive then
      mover.body.velocity = { 0, 0, 0 }
    end
  end
end

---Gives the world its inputs for one tick, and steps it.
function randomWorld.advance(world)
  local data = world.data
  local ticksABeat = data.rate // BEATS_A_SECOND
  if data.tick % ticksABeat == 0 then beat(world, data.tick // ticksABeat + 1) end
  data.tick = data.tick + 1
  for _, mover in ipairs(data.movers) do
    local body = mover.body
    if body.alive and mover.spin > 0 then
      local rotation = salvo.axisAngle(mover.axis, mover.spin * data.tick / data.rate)
      body:moveTo(body.position + body.velocity / data.rate, rotation)
    end
  end
  if data.isRich then riches.animate(world) end
  world:step(1 / data.rate)
end

return randomWorld
