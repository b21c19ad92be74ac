local salvo = require "salvo"
local scripts = require "scripts"
local vec3 = salvo.vec3

local function figure(height)
  return salvo.compound {
    { shape = salvo.sphere(0.25), position = { 0, height, 0 }, name = "head" },
    { shape = salvo.box { 0.5, 0.5, 0.5 }, position = { 0, 0.5, 0 }, name = "body", material = "mail" },
    { shape = salvo.sphere(0.25), position = { -1, 0.5, 0 }, name = "hand" },
  }
end
local standing, crouching = figure(2), figure(1)

salvo.projectile "slug" {
  startSpeed = 100, collisionRadius = 0, components = { salvo.ImpactDamage { damage = 10 } },
}
salvo.projectile "arrow" { startSpeed = 100, collisionRadius = 0, components = { salvo.Sticky {} } }
salvo.projectile "spike" {
  startSpeed = 100, components = { salvo.Piercing { maxPierces = 5 }, salvo.ImpactDamage { damage = 10 } },
}
salvo.projectile "seeker" { startSpeed = 1, components = { salvo.HomingMovement {}, salvo.EnemySeeker {} } }
salvo.projectile "ball" {
  collisionRadius = 0.1, collisionBehaviour = "bounce", bounciness = 1, friction = 0, maxLifeTime = 100,
}

local function assertAt(expected, actual) assert.near(0, (actual - expected):length(), 1e-3) end

describe("a character", function()
  local world, hero
  before_each(function()
    world = salvo.newWorld()
    hero = world:addTarget { shape = standing, position = { 10, 0, 0 }, health = 30, survivesDeath = true }
  end)
  after_each(function() assert.same({}, world:errors()) end)

  local function partAt(height)
    local hit = world:raycast({ 10, height, 5 }, { 0, 0, -10 })
    return hit and hit.part
  end

  local function shoot(prefab, height)
    local shot = world:launch(prefab, { position = { 10, height, 5 } })
    world:step(0.1)
    return shot
  end

  describe("that is posed", function()
    it("gets there over the next step, or at once with teleport, and leaves others alone", function()
      local twin = world:addTarget { shape = standing }
      hero:pose { { position = { 0, 3, 0 } }, {}, {} }
      assert.same({ "head", nil }, { partAt(2), partAt(3) })
      world:step(0.1)
      assert.same({ nil, "head", "body" }, { partAt(2), partAt(3), partAt(0.5) })
      hero:pose({ { position = { 0, 4, 0 } }, {}, {} }, { teleport = true })
      assert.equal("head", partAt(4))
      assert.equal("mail", world:raycast({ 10, 0.5, 5 }, { 0, 0, -10 }).material)
      assertAt({ 10, 4, 0 }, hero:hitboxes()[1].position)
      assertAt({ 0, 2, 0 }, twin:hitboxes()[1].position)
    end)

    it("is not swept through a teleport", function()
      local mine = world:launch("slug", { position = { 10, 3, 0 }, speed = 0 })
      hero:pose({ { position = { 0, 4, 0 } }, {}, {} }, { teleport = true })
      world:step(0.1)
      assert.is_true(mine.alive)
      hero:pose { { position = { 0, 2, 0 } }, {}, {} }
      world:step(0.1)
      assert.same({ false, 20 }, { mine.alive, hero.health })
    end)

    it("poses a compound inside its compound as one part", function()
      hero.shape = salvo.compound { { shape = salvo.sphere(0.1) }, { shape = standing, name = "rider" } }
      hero:pose({ {}, { position = { 0, 10, 0 } } }, { teleport = true })
      assert.same({ "head", "body" }, { partAt(12), partAt(10.5) })
    end)

    it("is pierced once, and its own shots pass through all of it", function()
      hero:pose({ {}, {}, { position = { 0, 0.5, 2 } } }, { teleport = true })
      shoot("spike", 0.5)
      assert.equal(20, hero.health)
      world:launch("slug", { position = { 10, 0.5, 5 }, owner = hero })
      world:step(0.1)
      assert.equal(20, hero.health)
    end)

    it("bats a ball away with the speed of the part", function()
      local ball = world:launch("ball", { position = { 10, 3, 0 }, speed = 0 })
      hero:pose { { position = { 0, 3, 0 } }, {}, {} }
      world:step(0.1)
      assertAt({ 0, 20, 0 }, ball.velocity)
    end)

    for _, rate in ipairs { 7, 60, 240 } do
      it(("carries an arrow on the part that it hit, at %d Hz"):format(rate), function()
        local arrow = shoot("arrow", 2)
        for tick = 1, rate do
          hero:pose {
            { position = { tick / rate, 2, 0 }, rotation = salvo.axisAngle({ 0, 1, 0 }, 90 * tick / rate) },
            {}, {},
          }
          world:step(1 / rate)
        end
        assertAt({ 11.25, 2, 0 }, arrow.position)
        assertAt({ -1, 0, 0 }, arrow.forward)
      end)
    end

    it("is seen by a prediction, which cannot pose it", function()
      salvo.projectile "meddler" {
        onLaunch = function() hero:pose({ { position = { 0, 9, 0 } }, {}, {} }, { teleport = true }) end,
      }
      hero:pose({ { position = { 0, 3, 0 } }, {}, {} }, { teleport = true })
      assert.equal("head", world:predict("meddler", { position = { 10, 3, 5 } }).hit.part)
      assert.equal("head", partAt(3))
    end)

    it("refuses a bad pose, and keeps the one that it had", function()
      scripts.assertRaises("has 3 parts, but the pose has 2", function() hero:pose { {}, {} } end)
      scripts.assertRaises("part 2 must be", function() hero:pose { {}, 5, {} } end)
      scripts.assertRaises("position", function() hero:pose { {}, { positon = { 0, 0, 0 } }, {} } end)
      scripts.assertRaises("part 3: position", function()
        hero:pose { { position = { 0, 9, 0 } }, {}, { position = { 1e10, 0, 0 } } }
      end)
      scripts.assertRaises("is a compound",
        function() world:addTarget { shape = salvo.sphere(1) }:pose { {} } end)
      scripts.assertRaises("plane", function()
        world:addCollider { shape = salvo.compound { { shape = salvo.plane { 0, 1, 0 } } } }:pose { {} }
      end)
      world:step(0.1)
      assert.equal("head", partAt(2))
    end)
  end)

  describe("with another shape", function()
    it("is hit by it, sought at its centre, and keeps an arrow in the same part", function()
      local arrow = shoot("arrow", 2)
      hero:pose({ { position = { 0, 3, 0 } }, {}, {} }, { teleport = true })
      hero.shape = crouching
      assert.same({ nil, nil, "head" }, { partAt(3), partAt(2), partAt(1) })
      assert.is_true(hero.shape == crouching and hero.shape ~= standing)
      assert.near(0.75, hero.center.y, 1e-9)
      assertAt({ 10, 1, 0.25 }, arrow.position)
    end)

    it("drops only the arrows whose surface is gone", function()
      local door = world:addCollider { shape = salvo.box { 1, 4, 1 }, position = { 10, 20, 0 } }
      local high, middle = shoot("arrow", 21.5), shoot("arrow", 20)
      for _ = 1, 20 do world:step(0.1) end
      door.shape = salvo.box { 1, 1, 1 }
      assert.same({ "flying", "attached" }, { high.state, middle.state })
      assert.is_nil(world:raycast({ 10, 21, 5 }, { 0, 0, -10 }))
      scripts.assertRaises("a collider needs a shape", function() door.shape = nil end)
    end)

    it("changes at the end of the step that asks for it", function()
      scripts.later(world, 0.01, function() hero.shape = nil end)
      shoot("slug", 2)
      shoot("slug", 2)
      assert.same({ 20, nil }, { hero.health, hero.shape })
    end)
  end)

  describe("that is disabled", function()
    it("is out of everything until it is enabled, with the same id", function()
      local arrow, seeker = shoot("arrow", 2), world:launch("seeker", { aim = hero })
      hero.enabled = false
      shoot("slug", 2)
      assert.same({ 30, true, false }, { hero.health, hero.alive, hero.enabled })
      assert.same({ {}, {} }, { world:findTargets({ 10, 0, 0 }, 50), hero:hitboxes() })
      assert.is_true(arrow.attachedTo == nil and seeker.aimTarget == nil and world:find(hero.id) == hero)
      hero.position = { 10, 1, 0 }
      hero.enabled = true
      assert.same({ "head", 1 }, { partAt(3), #world:findTargets({ 10, 0, 0 }, 50) })
    end)

    it("is missed by a shot that would have hit later in that step", function()
      scripts.later(world, 0.01, function() hero.enabled = false end)
      assert.is_true(shoot("slug", 2).alive)
      assert.equal(30, hero.health)
    end)

    it("can be added so", function()
      assert.is_false(world:addCollider { shape = salvo.sphere(9), enabled = false }.enabled)
      assert.is_nil(world:raycast({ 0, 20, 0 }, { 0, -20, 0 }))
    end)
  end)

  describe("that survives its death", function()
    it("stays to be hit, but is not sought or hurt, and dies once", function()
      local arrow, seeker = shoot("arrow", 2), world:launch("seeker", { aim = hero })
      hero:damage(50)
      hero:damage(50)
      assert.is_false(shoot("slug", 2).alive)
      local counts = {}
      for _, event in ipairs(world:events()) do counts[event.type] = (counts[event.type] or 0) + 1 end
      assert.same({ 1, 1 }, { counts.damage, counts.death })
      assert.same({ false, 0, {} }, { hero.alive, hero.health, world:findTargets({ 10, 0, 0 }, 50) })
      assert.is_true(arrow.attachedTo == hero and seeker.aimTarget == nil)
      scripts.assertRaises("revive it", function() hero.health = 5 end)
      hero:remove()
      assert.is_nil(world:find(hero.id))
    end)

    it("respawns, as often as it dies", function()
      salvo.target "phoenix" {
        onDeath = function(self, target) target:after(1, self, "rise") end,
        rise = function(_, target) target:revive() end,
        onRevive = function(_, target) target.data.lives = (target.data.lives or 1) + 1 end,
      }
      local phoenix = world:addTarget("phoenix", { health = 7, survivesDeath = true })
      for life = 2, 3 do
        phoenix:damage(7)
        world:step(0.9)
        assert.is_false(phoenix.alive)
        world:step(0.2)
        assert.same({ true, 7, life }, { phoenix.alive, phoenix.health, phoenix.data.lives })
        assert.same({ phoenix }, world:findTargets({ 0, 0, 0 }, 1))
      end
      hero.health = 0
      hero:revive(15)
      shoot("slug", 2)
      assert.equal(5, hero.health)
    end)

    it("is the only kind that can be revived", function()
      local mortal = world:addTarget { health = 1 }
      mortal:damage(1)
      scripts.assertRaises("survivesDeath", function() mortal:revive(1) end)
      scripts.assertRaises("above 0", function() hero:revive(0) end)
    end)
  end)

  it("goes through the sync test, and through a save at every tick", function()
    local function play(inWorld, tick)
      local target = inWorld:find(hero.id)
      if tick % 7 == 0 then target.shape = tick % 14 == 0 and standing or crouching end
      if tick % 11 == 0 then target.enabled = not target.enabled end
      if not target.alive and tick % 5 == 0 then target:revive() end
      target:pose({ { position = { 0, 1.5, math.sin(tick) } },
        { rotation = salvo.axisAngle({ 0, 1, 0 }, 9 * tick) }, {} },
        { teleport = tick % 9 == 0 })
      inWorld:launch(tick % 2 == 0 and "arrow" or "slug", { position = { 10, 0.5 + tick % 3 / 2, 3 } })
    end
    world:syncTest(8)
    for tick = 1, 60 do
      play(world, tick)
      local loaded = salvo.loadWorld(world:save())
      world:step(1 / 60)
      loaded:step(1 / 60)
      assert.is_nil(world:snapshot():diff(loaded:snapshot()))
      assertAt(hero:closestPoint(vec3(9, 9, 9)), loaded:find(hero.id):closestPoint(vec3(9, 9, 9)))
    end
  end)
end)
