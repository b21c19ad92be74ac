-- Patterns beside the rest of the engine.
local salvo = require "salvo"

local steps = salvo.steps
local fire, wait, loop = steps.fire, steps.wait, steps.loop

local dot = salvo.projectile "togetherDot" {
  startSpeed = 10, components = { salvo.ImpactDamage { damage = 5 } },
}

local function run(world, seconds, rate)
  rate = rate or 60
  for _ = 1, math.floor(seconds * rate + 0.5) do world:step(1 / rate) end
  return world:projectiles()
end

local function assertAt(expected, actual)
  assert(actual:distance(expected) < 1e-3, ("%s is not %s"):format(actual, salvo.vec3(expected)))
end

local function carrierOf(name, pattern)
  return salvo.projectile(name) { startSpeed = 10, onLaunch = function(_, p) p:play(pattern) end }
end

local elbow = carrierOf("togetherElbow", salvo.pattern "togetherElbow" {
  prefab = dot,
  wait(0.1), steps.turn { angle = 90 }, wait(0.05),
  fire { angle = 180, play = { wait(0.1), steps.turn { angle = 270 } } },
  steps.changeSpeed { speed = 0, over = 1 },
})

describe("a rewound shot's play", function()
  it("catches up, with the shots that it fires", function()
    for _, rate in ipairs { 20, 60, 140 } do
      local world = salvo.newWorld { history = 1 }
      run(world, 1, rate)
      world:launch(elbow, { rewind = 0.3 })
      assertAt({ 0.5 + 1.5 - 5 * 0.15 ^ 2, 0, -1 }, world:projectiles()[1].position)
      assertAt({ 0, 0, 0 }, world:projectiles()[2].position)
      local shots = run(world, 1, rate)
      assertAt({ 0.5 + 5, 0, -1 }, shots[1].position)
      assertAt({ -10, 0, 0 }, shots[2].position)
    end
  end)

  it("leaves the world's own plays in the present", function()
    local burst = salvo.pattern "togetherBurst" { prefab = dot, fire {}, wait(0.1), fire {} }
    local shell = salvo.projectile "togetherShell" {
      maxLifeTime = 0.05, onDestroy = function(_, p) p.world:play(burst) end,
    }
    local world = salvo.newWorld { history = 1 }
    run(world, 1)
    world:launch(shell, { rewind = 0.3 })
    local shots = run(world, 0.5)
    assert.near(0.5, shots[1].age, 1e-6)
    assert.near(0.4, shots[2].age, 1e-6)
  end)
end)

describe("a pattern's shots", function()
  local later = salvo.pattern "togetherLater" { prefab = dot, wait(0.1),
    fire { play = { wait(0.1), fire {} } } }

  it("inherit the damageScale of a projectile or a weapon", function()
    local world = salvo.newWorld()
    local victim = world:addTarget { shape = salvo.sphere(1), position = { 0, 0, -5 }, health = 100 }
    world:launch(salvo.projectile "togetherSeed" {}, { speed = 0, damageScale = 2 }):play(later)
    world:addWeapon(salvo.weapon "togetherGun" { fireType = "none", damageScale = 3 }):play(later)
    run(world, 1)
    assert.equal(100 - 2 * 10 - 2 * 15, victim.health)
  end)

  it("have a weapon's shotComponents, and credit it even when it is gone", function()
    local world = salvo.newWorld()
    local victim = world:addTarget { shape = salvo.sphere(1), position = { 0, 0, -5 }, health = 100 }
    local gun = world:addWeapon(salvo.weapon "togetherWand" { fireType = "none" })
    gun:addModifier("sharp", { shotComponents = { salvo.ImpactDamage { damage = 20 } } })
    gun:play(later)
    world:syncTest(4)
    run(world, 0.15)
    gun:remove()
    local shots = run(world, 0.1)
    assert.same({ 2, true, true }, { #shots, shots[1].weapon == gun, shots[2].weapon == gun })
    run(world, 1)
    -- Like a fragment, the second shot has no added components.
    assert.equal(100 - (5 + 20) - 5, victim.health)
  end)

  it("keep their dead owner through a rollback, if they were fired after its death", function()
    local world = salvo.newWorld()
    local boss = world:addTarget { data = { name = "Mab" } }
    world:play(later, { owner = boss })
    boss:remove()
    boss = nil -- luacheck: ignore
    world:snapshot()
    run(world, 0.1 + 1 / 60)
    local snapshot = world:snapshot()
    run(world, 0.5)
    world:restore(snapshot)
    assert.equal("Mab", world:projectiles()[1].owner.data.name)
  end)

  it("are not fired by a weapon whose owner is dead", function()
    local world = salvo.newWorld()
    local gun = world:addWeapon(salvo.weapon "togetherRelic" { fireType = "none" }, {
      owner = world:addTarget { health = 1 },
    })
    gun.owner:damage(1)
    assert.same({ false, 0 }, { gun:play(later).alive, #run(world, 0.5) })
    gun.owner = world:addTarget {}
    assert.same({ true, 2 }, { gun:play(later).alive, #run(world, 0.5) })
  end)

  it("stop at the death of a carrier that survives it", function()
    local world = salvo.newWorld()
    local boss = world:addTarget { health = 1, survivesDeath = true }
    local play = boss:play(salvo.pattern "togetherTicking" { prefab = dot, loop { fire {}, wait(0.1) } })
    boss:damage(1)
    assert.same({ 1, false }, { #run(world, 1), play.alive })
  end)
end)

describe("a slow field", function()
  it("slows a shot's play with it, from the start or part of the way", function()
    for _, rate in ipairs { 10, 60 } do
      local world = salvo.newWorld()
      world:launch(elbow)
      world:syncTest(4)
      run(world, 0.1, rate)
      local field = world:addZone { shape = salvo.sphere(100), timeScale = 0.5 }
      local shots = run(world, 0.4, rate)
      assertAt({ 0.5 + 1.5 - 5 * 0.15 ^ 2, 0, -1 }, shots[1].position)
      assertAt({ 0, 0, 0 }, shots[2].position)
      field:remove()
      assertAt({ 0.5 + 5, 0, -1 }, run(world, 1, rate)[1].position)
    end
  end)
end)

describe("Grazing", function()
  local scripts = require "scripts"
  local function define(radius)
    assert(scripts.load(([[salvo.target "togetherShip" {
      shape = salvo.sphere(0.1), team = "player", health = 1, components = { salvo.Grazing { radius = %s } },
      onGraze = function(_, ship) table.insert(ship.data, ship.world.time) end,
    }]]):format(radius), "togetherShip.lua"))
  end

  local function start()
    define(1)
    local world = salvo.newWorld()
    return world, world:addTarget("togetherShip", { position = { 10, 0, 0 }, survivesDeath = true })
  end

  local function pass(world, miss, options)
    options = options or {}
    options.position, options.direction = { 0, miss, 0 }, { 1, 0, 0 }
    world:launch(dot, options)
  end

  it("counts each enemy shot that comes near once, at the exact time", function()
    for _, rate in ipairs { 0.5, 30 } do
      local world, ship = start()
      pass(world, 0.6)
      pass(world, 1.01)
      pass(world, 0.5, { team = "player" })
      pass(world, 0.5, { owner = ship, team = "other" })
      world:syncTest(4)
      run(world, 2, rate)
      assert.same({ 1, 1 }, { #ship.data, ship:getComponent("Grazing").count })
      assert.near(0.92, ship.data[1], 1e-5)
    end
  end)

  it("tells the host, and goes on after a save, a revival and a reload", function()
    local world, ship = start()
    world = salvo.loadWorld(world:save())
    ship = world:find(ship.id)
    ship:damage(1)
    pass(world, 0.5)
    world:step(2)
    ship:revive(1)
    pass(world, 0.5)
    pass(world, 1.5)
    world:step(2)
    local grazes = 0
    for _, event in ipairs(world:events()) do
      if event.name == "graze" and event.data.target == ship then grazes = grazes + 1 end
    end
    define(2)
    pass(world, 1.5)
    world:step(2)
    assert.same({ 1, 2, {} }, { grazes, ship:getComponent("Grazing").count, world:errors() })
  end)
end)
