-- The game that game.save was made in. Do not edit it: it stands for scripts that are in players' hands.
-- One second into its scene, the world holds every kind of thing that a save can. Each happening has a lane
-- of its own, 100 m from the next along z, and flies along x.
local salvo = require "salvo"

local Tally = {}
Tally.__index = Tally
function Tally:add() self.count = self.count + 1 end

local Bell = { rings = 0 }
function Bell:ring() self.rings = self.rings + 1 end

local Regeneration = salvo.component "Regeneration" { delay = 1.5, amount = 25 }
function Regeneration:onDamage(target, info)
  target.data.blamed = info.source
  self.timer = self.timer or target:after(self.delay, self, "heal")
end
function Regeneration:heal(target) target.health = target.health + self.amount end

local Odometer = salvo.component "Odometer" { travelled = 0 }
Odometer.calculateVelocity = salvo.kernel(function(self, p, dt)
  self.travelled = self.travelled + p.velocity:length() * dt
  return p.velocity
end)

local Clock = salvo.component "Clock" { age = 0 }
function Clock:onUpdate(_, dt) self.age = self.age + dt end

salvo.target "troll" {
  shape = salvo.sphere(1), health = 100, team = "monsters", components = { Regeneration {} },
}
salvo.effect "glint" {}

local function projectile(name, fields)
  fields.startSpeed, fields.maxLifeTime, fields.collisionRadius = 10, 20, 0
  return salvo.projectile(name, fields)
end

local dart = projectile("dart", { components = { salvo.ImpactDamage { damage = 7 } } })
projectile("shell", {
  components = {
    salvo.GravityMovement {}, salvo.TimedFuse { delay = 2.25 }, salvo.DamagingExplosion { damage = 9 },
  },
})
projectile("missile", {
  components = {
    salvo.HomingMovement {}, salvo.ProximityFuse { trackingRadius = 5, explodeImmediately = true },
  },
})
projectile("rover", {
  components = { Odometer {}, Clock {} }, children = { { components = { salvo.DetachOnDestroy {} } } },
})
projectile("needle", { components = { salvo.ImpactDamage { damage = 3 }, salvo.Piercing { speedLoss = 0 } } })
projectile("limpet", { components = { salvo.Sticky {} } })
projectile("pebble", { collisionBehaviour = "stop" })
projectile("brick", {
  shape = salvo.box { 0.5, 0.5, 0.5 }, collisionBehaviour = "rigidbody",
  targetable = { radius = 0.5, health = 5 },
})

salvo.weapon "burster" {
  fireRate = 2.5, burstCount = 5, clipSize = 10, maxAmmo = 40, reloadAnimDelay = 1.75,
  launchers = { salvo.Launcher { projectilePrefab = "dart" } },
}
salvo.weapon "sabre" { fireType = "melee", fireRate = 0.4, instantHitDamage = 11, swing = { length = 2 } }

local function lane(number, x, y) return salvo.vec3(x or 0, y or 5, 100 * number) end
local EAST = salvo.vec3(1, 0, 0)

local function addBodies(world, data)
  local floor = salvo.mesh({ { -50, 0, -50 }, { 50, 0, -50 }, { 50, 0, 50 }, { -50, 0, 50 } },
    { 1, 2, 3, 1, 3, 4 })
  local figure = salvo.compound {
    { shape = salvo.capsule({ 0, -3, 0 }, { 0, -2, 0 }, 0.5), name = "body" },
    { shape = salvo.sphere(1), name = "head" },
  }
  data.floor = world:addCollider { shape = floor, material = "stone", userId = 77 }
  data.abyss = world:addCollider {
    shape = salvo.plane { 0, 1, 0 }, position = { 0, -1000, 0 }, layer = "abyss",
  }
  data.cart = world:addCollider {
    shape = salvo.box { 2, 2, 2 }, position = lane(5, 5), velocity = { 2, 0, 0 },
  }
  data.hero = world:addTarget { position = lane(1), team = 3, health = 50, ragdoll = "heroDoll" }
  data.troll = world:addTarget("troll", { position = lane(1, 22) })
  data.drone = world:addTarget { shape = figure, position = lane(3, 32), team = "monsters" }
  data.near = world:addTarget { shape = salvo.sphere(4), position = lane(4, 10), health = 10 }
  data.far = world:addTarget { shape = salvo.sphere(1), position = lane(4, 25), health = 10 }
  data.victim = world:addTarget { shape = salvo.sphere(0.25), position = lane(8, 1.5), health = 30 }
  data.fallen = world:addTarget { position = lane(9), health = 1, data = { name = "Boromir" } }
end

local function addShots(world, data)
  local function launch(name, number, options)
    options = options or {}
    options.position, options.direction = lane(number), options.direction or EAST
    return world:launch(name, options)
  end
  data.dart = launch("dart", 1, { owner = data.hero, userId = -5, data = { note = "mine" } })
  data.shell = launch("shell", 2)
  data.missile = launch("missile", 3, { aim = data.drone, team = 3 })
  data.missile:getComponent("HomingMovement").angularTrackingSpeed = 45
  data.needle = launch("needle", 4)
  data.limpet = launch("limpet", 5)
  data.rover = launch("rover", 6)
  data.orphan = launch("dart", 9, { owner = data.fallen, aim = lane(9, 500) })
  data.pebble = launch("pebble", 0, { direction = { 0, -1, 0 } })
  data.brick = world:launch("brick", { position = { 20, 2, 20 }, direction = { 0, -1, 0 } })
  data.spent = launch("dart", 10)
end

local function addWeapons(world, data)
  local function arm(name, number, options)
    local weapon = world:addWeapon(name, options)
    weapon:setEye(lane(number), EAST)
    weapon:equip()
    return weapon
  end
  data.bursting = arm("burster", 7, { owner = data.hero })
  data.bursting:startFiring()
  data.bursting:stopFiring()
  data.reloading = arm("burster", 11, { currentAmmoInClip = 4, currentAmmo = 20 })
  data.reloading:reload()
  data.reloading:addModifier("haste", { fireRate = 20 }, 2.5)
  data.sword = arm("sabre", 8)
  data.sword:startFiring()
  data.sword:stopFiring()
  data.hand = world:addInventory({ "burster", "sabre" }, { owner = data.hero })
  data.hand:next()
end

local function addValues(world, data)
  local shared = { "shared" }
  data.values = {
    integer = math.mininteger, float = 0.1, infinite = -math.huge, nan = 0 / 0, yes = true, no = false,
    text = "a\0\r\n\255", [2.5] = "by number", [true] = "by boolean",
    [shared] = "by table", [data.troll] = "by handle",
    left = shared, right = shared, vector = salvo.vec3(1, 2, 3), rotation = salvo.axisAngle({ 0, 1, 0 }, 90),
    shape = salvo.sphere(2), world = world, definition = dart, configured = salvo.TimedFuse { delay = 4 },
    hit = world:raycast({ 10, 8, -10 }, { 0, -16, 0 }), bell = Bell,
  }
  data.values.cycle = data.values
  data.tally = setmetatable({ count = 0 }, Tally)
  data.ticker = world:every(0.375, data.tally, "add")
  data.cancelled = world:after(2, data.tally, "add")
  data.cancelled:cancel()
  world:after(0.25, Bell, "ring")
  world:after(1.25, Bell, "ring")
end

local scene = salvo.scene "everything" {
  world = { seed = 12, gravity = 10, wind = { 1, 0, 0 }, maxEventChain = 100 },
}

function scene:setup(world)
  for _, add in ipairs { addBodies, addShots, addWeapons, addValues } do add(world, world.data) end
  world.data.troll:damage(40)
  world:after(0.5, self, "thin")
  world:after(0.995, self, "announce")
end

function scene:thin(world)
  self.hasThinned = true
  world.data.fallen:damage(1)
  world.data.spent:destroy()
end

function scene:announce(world)
  world:emit("news", { count = 3, about = world.data.troll })
  world:effect("glint", { 1, 2, 3 })
end
