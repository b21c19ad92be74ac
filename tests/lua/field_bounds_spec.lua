-- A world's bounds, and cancelShots.
local salvo = require "salvo"
local scripts = require "scripts"

local function note(_, p, reason) p.data.reason, p.data.time = reason, p.world.time end

local plain = salvo.projectile "fieldPlain" { startSpeed = 4, onDestroy = note }
local FIELD = { min = { -2, -3 }, max = { 2, 3 } }

describe("bounds", function()
  local function endOf(prefab, options, rate)
    local world = salvo.newWorld { bounds = FIELD }
    local shot = world:launch(prefab, options)
    for _ = 1, 11 * (rate or 7) do world:step(1 / (rate or 7)) end
    return shot.data.reason, shot.data.time, shot.position
  end

  local function assertLeaves(expected, reason, time)
    assert.equal("outOfBounds", reason)
    assert.near(expected, time, 1e-5)
  end

  it("end a shot at the exact time, on a line or a parabola", function()
    local stone = salvo.projectile "fieldStone" {
      components = { salvo.GravityMovement { gravity = 2 } }, onDestroy = note,
    }
    for _, rate in ipairs { 1, 60 } do
      assertLeaves(0.5, endOf(plain, { direction = { -1, 0 } }, rate))
      assertLeaves(3, endOf(stone, { direction = { 0, 1 }, speed = 2 }, rate))
    end
    assertLeaves(1, endOf(stone, { position = { 0, -9 }, direction = { 0, 1 }, speed = 2 }))
  end)

  it("let a shot come in from outside, and ignore an axis with no size", function()
    assertLeaves(3, endOf(plain, { position = { -10, 0 }, direction = { 1, 0 } }))
    assertLeaves(0, endOf(plain, { position = { -10, 0 }, direction = { -1, 0 } }))
    assert.equal("expired", (endOf(plain, { direction = { 0, 0, 1 } })))
  end)

  it("end shots that scripts and kernels steer", function()
    local function steer() return 0, 4, 0 end
    for name, calculateVelocity in pairs { fieldScripted = steer, fieldTraced = salvo.kernel(steer) } do
      local prefab = salvo.projectile(name) { calculateVelocity = calculateVelocity, onDestroy = note }
      assertLeaves(0.75, endOf(prefab, {}, 50))
    end
  end)

  it("hold in a prediction and after a save", function()
    local world = salvo.loadWorld(salvo.newWorld { bounds = FIELD }:save())
    assert.near(0.5, world:predict(plain, { direction = { 1, 0 } }).time, 1e-5)
  end)

  it("must be a box", function()
    scripts.assertRaises("must not be above",
      function() salvo.newWorld { bounds = { min = { 1, 0 }, max = { 0, 1 } } } end)
    scripts.assertRaises("the max of bounds", function() salvo.newWorld { bounds = { min = { 1, 0 } } } end)
  end)
end)

describe("cancelShots", function()
  it("takes those in an area, of a team, of an owner, or all", function()
    local world, shots = salvo.newWorld(), {}
    local boss = world:addTarget {}
    for x = 1, 10 do
      shots[x] = world:launch(plain, { position = { x, 0 }, team = x % 2, owner = x > 8 and boss or nil })
    end
    assert.equal(2, world:cancelShots { center = { 3, 0 }, radius = 1.5, team = 0 })
    assert.same({ "cancelled", true, "cancelled" },
      { shots[2].data.reason, shots[3].alive, shots[4].data.reason })
    assert.same({ 2, 4, 2, 0 }, {
      world:cancelShots { owner = boss }, world:cancelShots { team = 1 }, world:cancelShots(),
      world.projectileCount,
    })
    scripts.assertRaises("together", function() world:cancelShots { radius = 1 } end)
  end)

  it("works in a callback, and does nothing in a prediction", function()
    local bomb = salvo.projectile "fieldBomb" {
      maxLifeTime = 1, onDestroy = function(_, p) p.world:cancelShots() end,
    }
    local world = salvo.newWorld()
    local shot = world:launch(plain)
    world:predict(bomb)
    assert.is_true(shot.alive)
    world:launch(bomb)
    world:step(2)
    assert.same({ reason = "cancelled", time = 1 }, shot.data)
  end)
end)
