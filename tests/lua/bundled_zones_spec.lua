local salvo = require "salvo"
local range = require "range"

local near = range.assertNear

assert(salvo.load "scripts")

local stray = range.prefab {}

-- Plays the rest of a scene twice: under the sync test, and from a save made after `before` seconds.
local function checkEachWay(rate, arrange, before, after, check)
  local world = salvo.newWorld { gravity = 10 }
  local ids = {}
  for name, object in pairs(arrange(world)) do ids[name] = object.id end
  world:syncTest(8)
  for _ = 1, math.floor(before * rate + 0.5) do world:step(1 / rate) end
  for _, copy in ipairs { salvo.loadWorld(world:save()), world } do
    local objects = {}
    for name, id in pairs(ids) do objects[name] = copy:find(id) end
    for _ = 1, math.floor(after * rate + 0.5) do copy:step(1 / rate) end
    assert.same({}, copy:errors())
    check(objects, copy)
  end
end

local function fire(world, weapon, owner)
  local gun = world:addWeapon(weapon, { owner = owner })
  gun:setEye({ 0, 0, 0 }, { 1, 0, 0 })
  gun:equip()
  for _ = 1, 30 do world:step(1 / 60) end
  gun:startFiring()
  world:step(1 / 60)
  return world:projectiles()[1]
end

for _, rate in ipairs { 10, 30, 120 } do
  it(("the black hole grenade bends, swallows and crushes at %d Hz"):format(rate), function()
    -- It opens after a second, 18 m on and 5 m down, and lasts for four.
    local orbit = math.sqrt(120 * 5)
    checkEachWay(rate, function(world)
      local thrower = world:addTarget { position = { -1, 0, 0 } }
      world:launch("blackHoleGrenade", { direction = { 1, 0, 0 }, owner = thrower })
      return {
        victim = world:addTarget { position = { 18, -5, 7 }, health = 100 },
        still = world:launch(stray, { position = { 18, 2, 0 }, speed = 0 }),
        moon = world:launch(stray,
          { position = { 23, -5 - orbit, 0 }, direction = { 0, 1, 0 }, speed = orbit }),
      }
    end, 1.2, 4, function(seen, world)
      assert.equal(100 - 8 * 10, seen.victim.health)
      assert.is_false(seen.still.alive)
      near({ 18, -4.25, 0 }, seen.still.position)
      local angle = 4 * orbit / 5
      local radial = salvo.vec3(math.cos(angle), math.sin(angle), 0)
      local along = salvo.vec3(-radial.y, radial.x, 0)
      near(salvo.vec3(18, -5, 0) + radial * 5 + along * (0.2 * orbit), seen.moon.position, 0.03)
      assert.same({}, world:zones())
    end)
  end)

  it(("the slow bubble holds up enemy shots only at %d Hz"):format(rate), function()
    checkEachWay(rate, function(world)
      -- It stops against this wall, 5 m on.
      world:addCollider { shape = salvo.box { 1, 1, 1 }, position = { 5.7, 0, 0 } }
      local function cross(team)
        return world:launch(stray,
          { position = { 5, 0, -43 }, direction = { 0, 0, 1 }, speed = 40, team = team })
      end
      world:launch("slowBubble", { direction = { 1, 0, 0 }, team = "blue" })
      return { enemy = cross "red", friend = cross "blue" }
    end, 1.5, 1.5, function(seen)
      -- Its 6 m take 1.5 s instead of 0.15 s.
      near({ 5, 0, 77 - 40 * 1.35 }, seen.enemy.position, 0.01)
      near({ 5, 0, 77 }, seen.friend.position)
    end)
  end)
end

for _, rate in ipairs { 10, 30, 120 } do
  it(("rewound shots open a black hole, and meet a bubble as it was, at %d Hz"):format(rate), function()
    local world = salvo.newWorld { gravity = 10, history = 2 }
    world:launch("slowBubble", { direction = { 1, 0, 0 }, position = { 0, 100, 0 }, team = "blue" })
    for _ = 1, 1.5 * rate do world:step(1 / rate) end
    -- It starts inside the bubble, and crawls until that has moved 3 m of its 12 (1 - e^-t).
    local shot = world:launch(stray, { position = { 0, 100, 0 }, speed = 0, rewind = 1.5 })
    assert.near(1.5 - 0.9 * -math.log(0.75), shot.age, 1e-3)
    world:launch("blackHoleGrenade", { direction = { 1, 0, 0 }, rewind = 1.2 })
    near({ 18, -5, 0 }, world:zones()[2].position)
    local late = world:launch("slowBubble", { direction = { 1, 0, 0 }, position = { 0, 200, 0 }, rewind = 1 })
    world:syncTest(8)
    for _ = 1, 0.5 * rate do world:step(1 / rate) end
    local loaded = salvo.loadWorld(world:save())
    assert.equal(late.id, loaded:zones()[4].attachedTo.id)
    near({ 12 * (1 - math.exp(-1.5)), 200, 0 }, loaded:zones()[4].position)
    assert.is_nil(loaded:raycast({ 0, 90, 0 }, { 0, 20, 0 }, { at = 0.1 }))
  end)
end

it("their weapons fire them", function()
  assert.equal("blackHoleGrenade", fire(salvo.newWorld(), "blackHoleLauncher").prefab.name)
  local world = salvo.newWorld()
  local bubble = fire(world, "bubbleGun", world:addTarget { team = "blue" })
  assert.same({ bubble, "blue" }, { world:zones()[1].attachedTo, world:zones()[1].team })
end)
