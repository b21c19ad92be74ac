-- As old_saves_spec.lua: what is expected follows from the speeds, distances and delays in game.lua.
local salvo = require "salvo"

describe("a save in format 2", function()
  local bytes, world, data

  setup(function()
    assert(salvo.load "tests/saves/format2/game.lua")
    local file = assert(io.open("tests/saves/format2/game.save", "rb"))
    bytes = file:read "a"
    file:close()
  end)

  before_each(function()
    world = salvo.loadWorld(bytes)
    data = world.data
  end)

  after_each(function() assert.same({}, world:errors()) end)

  local function playUntil(time)
    while world.time < time - 1e-9 do world:step(math.min(1 / 50, time - world.time)) end
  end

  local function across(y, z, options) return world:raycast({ -5, y, z }, { 10, 0, 0 }, options) end

  it("has a pose, a corpse and a body that is switched off", function()
    assert.equal(2, bytes:byte(9))
    assert.equal("head", across(3, 0).part)
    assert.is_nil(across(2, 0))
    assert.is_false(data.corpse.alive)
    data.corpse:revive()
    assert.equal(40, data.corpse.health)
    assert.is_nil(across(0, 20))
    data.hidden.enabled = true
    assert.equal(data.hidden, across(0, 20).target)
  end)

  it("has a hull and a heightfield", function()
    assert.near(2, world:raycast({ 1, 10, 41 }, { 0, -10, 0 }).point.y, 1e-4)
    assert.near(1.5, world:raycast({ 1, 10, 51 }, { 0, -10, 0 }).point.y, 1e-4)
  end)

  it("has the history", function()
    assert.is_nil(across(5, 30))
    assert.equal(data.runner, across(5, 30, { at = 0.5 }).target)
  end)

  it("goes on with scales, multipliers and a status", function()
    assert.same({ 2, 100 - 2 * 2 }, { data.stung:stacks "stinging", data.stung.health })
    playUntil(3.1)
    assert.equal(100 - 10 * 3 * 0.5, data.knight.health)
    assert.same({ 0, 100 - 4 * 2 * 2 }, { data.stung:stacks "stinging", data.stung.health })
  end)

  it("goes on with a beam and a held trigger", function()
    playUntil(2)
    assert.near(100 - 10 * 2, data.scorched.health, 1e-3)
    -- The shots of 0 s and 0.5 s have had the 1.2 s that they need.
    assert.equal(100 - 2 * 10, data.pincushion.health)
  end)

  it("goes on with a zone, the bounds and a pattern", function()
    playUntil(2.4)
    assert.near(2.4 * 10 * 0.5, data.slowed.position.x, 1e-3)
    assert.is_true(data.stray.alive)
    playUntil(2.6)
    assert.is_false(data.stray.alive)
    local inRings = 0
    for _, p in ipairs(world:projectiles()) do
      if p.position.z == 800 then inRings = inRings + 1 end
    end
    assert.equal(4 * 3, inRings)
  end)

  it("has a server's count of shots", function()
    assert.equal(1, world:shotCount(7))
  end)
end)
