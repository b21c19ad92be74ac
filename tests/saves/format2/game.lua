-- The scripts of game.save: the sorts of state that format 2 added. Each has a lane of its own
-- in z, and is saved at 1 s.
local salvo = require "salvo"
local steps = salvo.steps

salvo.projectile "tack" {
  startSpeed = 10, maxLifeTime = 60, collisionBehaviour = "destroy",
  components = { salvo.ImpactDamage { damage = 10, kind = "sharp" } },
}
salvo.status "stinging" { duration = 3, period = 0.75, damage = 2, maxStacks = 5 }
salvo.zone "treacle" { shape = salvo.sphere(50), timeScale = 0.5 }
salvo.weapon "tacker" {
  fireRate = 2, continuousFire = true, launchers = { salvo.Launcher { projectilePrefab = "tack" } },
}
salvo.weapon "torch" { fireType = "beam", damagePerSecond = 10, maxAimDistance = 100 }
salvo.pattern "tackRing" {
  prefab = "tack", plane = "xy", steps.loop { steps.fire { ring = 3 }, steps.wait(0.75) },
}

local along, ball = { 1, 0, 0 }, salvo.sphere(1)

local function addCharacters(world, data)
  local figure = salvo.compound {
    { shape = ball, name = "body" },
    { shape = salvo.sphere(0.25), position = { 0, 2, 0 }, name = "head" },
  }
  data.guard = world:addTarget { shape = figure, position = { 0, 0, 0 }, health = 100 }
  data.guard:pose { {}, { position = { 0, 3, 0 } } }
  data.corpse = world:addTarget { shape = ball, position = { 0, 0, 10 }, health = 40, survivesDeath = true }
  data.corpse:damage(40)
  data.hidden = world:addTarget { shape = ball, position = { 0, 0, 20 } }
  data.hidden.enabled = false
  data.runner = world:addTarget { shape = ball, position = { 0, 0, 30 }, velocity = { 0, 10, 0 } }
end

local function addGround(world)
  world:addCollider {
    shape = salvo.hull { { 0, 0, 0 }, { 4, 0, 0 }, { 0, 4, 0 }, { 0, 0, 4 } }, position = { 0, 0, 40 },
  }
  world:addCollider {
    shape = salvo.heightfield { columns = 2, heights = { 1, 3, 1, 3 }, cellSize = 4 },
    position = { 0, 0, 50 },
  }
end

local function addFights(world, data)
  data.knight = world:addTarget {
    shape = ball, position = { 16, 0, 100 }, health = 100, damageMultipliers = { sharp = 0.5 },
  }
  data.heavy = world:launch("tack", { position = { 0, 0, 100 }, direction = along, damageScale = 3 })
  data.stung = world:addTarget { shape = ball, position = { 0, 0, 200 }, health = 100 }
  for _ = 1, 2 do data.stung:apply("stinging", { source = data.knight }) end
  data.scorched = world:addTarget { shape = ball, position = { 10, 0, 300 }, health = 100 }
  data.pincushion = world:addTarget { shape = ball, position = { 13, 0, 400 }, health = 100 }
  for lane, name in ipairs { "torch", "tacker" } do
    data[name] = world:addWeapon(name)
    data[name]:setEye({ 0, 0, 200 + 100 * lane }, along)
    data[name]:equip()
    data[name]:startFiring()
  end
end

salvo.scene "additions" {
  world = { history = 1, bounds = { min = { -30, -30, -10 }, max = { 30, 30, 1000 } } },
  setup = function(self, world)
    local data = world.data
    addCharacters(world, data)
    addGround(world)
    addFights(world, data)
    data.zone = world:addZone("treacle", { position = { 0, 0, 600 } })
    data.slowed = world:launch("tack", { position = { 0, 0, 600 }, direction = along })
    data.stray = world:launch("tack", { position = { 5, 0, 700 }, direction = along })
    data.ring = world:play("tackRing", { position = { 0, 0, 800 } })
    world:replicate { role = "server" }
    data.shooter = world:addTarget { userId = 7, position = { 0, 0, 900 } }
    world:launchShot("tack", { owner = data.shooter, position = { 0, 0, 900 }, predicted = true })
  end,
}
