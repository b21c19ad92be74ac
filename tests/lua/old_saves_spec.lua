-- Every release must open the saves in tests/saves. It need not go on bit for bit, so what is expected here
-- follows from the speeds, distances and delays in game.lua.
local salvo = require "salvo"

describe("a save in format 1", function()
  local bytes, world, data

  setup(function()
    assert(salvo.load "tests/saves/format1/game.lua")
    local file = assert(io.open("tests/saves/format1/game.save", "rb"))
    bytes = file:read "a"
    file:close()
  end)

  before_each(function()
    world = salvo.loadWorld(bytes, { shapes = { salvo.box { 1, 2, 3 } } })
    data = world.data
  end)

  after_each(function() assert.same({}, world:errors()) end)

  local function assertAt(expected, actual) assert.near(0, (actual - expected):length(), 1e-3) end

  -- Returns the events on the way.
  local function playUntil(time)
    local events = {}
    while world.time < time - 1e-9 do
      world:step(math.min(1 / 50, time - world.time))
      for _, event in ipairs(world:events()) do events[#events + 1] = event end
    end
    return events
  end

  local function assertTimes(expected, events, eventType, field, value)
    local count = 0
    for _, event in ipairs(events) do
      if event.type == eventType and event[field] == value then
        count = count + 1
        assert.near(expected[count] or -1, event.time, 0.01)
      end
    end
    assert.equal(#expected, count)
  end

  it("has the world's options and its bodies", function()
    assert.same({ 1, 12, 10, 1 }, { world.time, world.seed, world.gravity, world.wind.x })
    assert.same({ 3, 50, 60 }, { data.hero.team, data.hero.health, data.troll.health })
    assert.equal("troll", data.troll.definition.name)
    assert.equal(data.troll, world:find(data.troll.id))
    assert.equal("abyss", data.abyss.layer)
    assertAt({ 7, 5, 500 }, data.cart.position)
    local hit = world:raycast({ -10, 4, 10 }, { 0, -8, 0 })
    assert.same({ 0.5, "stone", 77 }, { hit.fraction, hit.material, hit.userId })
    assert.equal("body", world:raycast({ 0, 2.5, 300 }, { 50, 0, 0 }).part)
    playUntil(1.02)
    assertAt({ 4, 5, -100 }, data.door.position)
  end)

  it("asks for the shape that it only names", function()
    assert.error_matches(function() salvo.loadWorld(bytes) end, "shape")
  end)

  it("has every sort of value", function()
    local values = data.values
    assert.same({ "integer", math.mininteger, 0.1, -math.huge, true, false, "a\0\r\n\255" },
      { math.type(values.integer), values.integer, values.float, values.infinite,
        values.yes, values.no, values.text })
    assert.is_true(values.nan ~= values.nan and values.cycle == values and values.left == values.right)
    assert.same({ "by number", "by boolean", "by table", "by handle" },
      { values[2.5], values[true], values[values.left], values[data.troll] })
    assertAt({ 1, 2, 3 }, values.vector)
    assertAt({ 0, 0, -1 }, values.rotation * salvo.vec3(1, 0, 0))
    assertAt({ 4, 4, 4 }, values.shape.size)
    assert.is_true(values.world == world and values.definition == salvo.find("projectile", "dart"))
    assert.equal(4, salvo.projectile "fromSave" { components = { values.configured } }.components[1].delay)
    assertAt({ 10, 0, -10 }, values.hit.point)
    assert.equal(data.floor, values.hit.collider)
    assert.same({ false, false, "Boromir" }, { data.spent.alive, data.fallen.alive, data.fallen.data.name })
    assertAt({ 5, 5, 1000 }, data.spent.position)
  end)

  it("has the last step's events, and one that was yet to be reported", function()
    local events = world:events()
    assert.same({ "news", 3, "glint" }, { events[1].name, events[1].data.count, events[2].name })
    assert.equal(data.troll, events[1].data.about)
    assert.equal(events[1].key, data.kept.key)
    local pending = playUntil(1.02)[1]
    assert.same({ "pending", "soon", "own" }, { pending.name, pending.data.word, pending.key })
  end)

  it("has its projectiles where a second at 10 m/s put them", function()
    assertAt({ 10, 5, 100 }, data.dart.position)
    assert.same({ 1, -5, "mine" }, { data.dart.age, data.dart.userId, data.dart.data.note })
    assertAt({ 10, 0, 200 }, data.shell.position)
    assertAt({ 10, -10, 0 }, data.shell.velocity)
    assert.is_true(data.missile.aim == data.drone and data.orphan.owner == data.fallen)
    assertAt({ 500, 5, 900 }, data.orphan.aimPoint)
    assert.equal(45, data.missile:getComponent("HomingMovement").angularTrackingSpeed)
    assert.same({ "stopped", "rigidbody", 5 }, { data.pebble.state, data.brick.state, data.brick.health })
    assert.is_true(data.limpet.attachedTo == data.cart and data.needle:hasHit(data.near))
  end)

  it("goes on with their flights, fuses and fields", function()
    local events = playUntil(3)
    assertTimes({ 2.1 }, events, "damage", "source", data.hero)
    assert.equal(data.hero, data.troll.data.blamed)
    assertTimes({ 2.25 }, events, "explode", "projectile", data.shell)
    -- The fuse senses the drone's centre, at x = 32 and 1.25 m below the missile, from 5 m away.
    assertTimes({ (math.sqrt(32 ^ 2 + 1.25 ^ 2) - 5) / 10 }, events, "explode", "projectile", data.missile)
    assert.same({ 7, 7 }, { data.near.health, data.far.health })
    assertAt({ 10, 5, 500 }, data.limpet.position)
    assert.near(30, data.rover:getComponent("Odometer").travelled, 0.25)
    assert.near(3, data.rover:getComponent("Clock").age, 1e-6)
  end)

  it("goes on with its timers", function()
    assert.same({ 2, 1 }, { data.tally.count, data.values.bell.rings })
    playUntil(1.6)
    assert.same({ 4, 2, 85 }, { data.tally.count, data.values.bell.rings, data.troll.health })
    playUntil(2.1)
    data.ticker:cancel()
    playUntil(3)
    assert.same({ 5, 78 }, { data.tally.count, data.troll.health })
  end)

  it("finishes a burst, a reload, a swing and a modifier", function()
    assert.same({ 7, "reloading", 20 },
      { data.bursting.currentAmmoInClip, data.reloading.state, data.reloading.fireRate })
    assert.same({ 2, 30 }, { data.hand.currentWeaponIndex, data.victim.health })
    assertTimes({ 1.2, 1.6 }, playUntil(1.7), "fire", "weapon", data.bursting)
    assert.equal(4, data.reloading.currentAmmoInClip)
    assertTimes({}, playUntil(3), "fire", "weapon", data.bursting)
    assert.same({ 10, 14, 2.5 },
      { data.reloading.currentAmmoInClip, data.reloading.currentAmmo, data.reloading.fireRate })
    assert.same({ "idle", 19 }, { data.sword.state, data.victim.health })
  end)
end)
