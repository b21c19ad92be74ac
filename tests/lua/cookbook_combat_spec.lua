-- The flamethrower, saw blade, needler, rocket jump and airblast in scripts/cookbook.
local range = require "range"
local salvo = require "salvo"
local trials = require "trials"

assert(salvo.load "scripts")

local always, dummy, lost = trials.using(it), trials.dummy, trials.lost
local X = { 1, 0, 0 }

local function arm(r, name, eye, direction, owner)
  local weapon = r.world:addWeapon(name, { owner = owner or dummy(r, "gunner", eye, { team = "red" }) })
  r.world.data.weapon = weapon
  weapon:setEye(eye, direction)
  weapon:equip()
  weapon:startFiring()
  return weapon
end

describe("the cookbook's", function()
  always("flamethrower burns a row of enemies, and is credited with a later kill", function(r)
    dummy(r, "friend", { 5, 0, 0 }, { team = "red" })
    dummy(r, "near", { 4, 0, 0 })
    dummy(r, "weak", { 6, 0, 0 }, { health = 31 })
    dummy(r, "far", { 12, 0, 0 })
    arm(r, "flamethrower", { 0, 0, 0 }, X)
    r:run(0.3)
    r.world.data.weapon:stopFiring()
    r:run(3.7)
    -- Six flames land over a quarter of a second, so the burning lasts 3.25 s and ticks six times.
    assert.same({ 0, 6 * 2 + 6 * 4, 0 }, { lost(r, "friend"), lost(r, "near"), lost(r, "far") })
    local death = r:events "death"[1]
    assert.same({ "flamethrower", r.world.data.gunner.id }, { death.weaponName, death.source.id })
    assert.near((6 - 0.8 - 0.8) / 15 + 5 * 0.5, death.time, 0.02)
  end)

  always("saw blade cuts for as long as it is inside, on the way out and back", function(r)
    dummy(r, "a", { 3, 0, 0 })
    r:wall(5.4, 6)
    r.world:launch("sawBlade", { direction = X })
    r:run(2.5)
    -- It overlaps from 2.1 m to 3.9 m, at 4 m/s, and turns at 5 m.
    r:assertTimes("damage", { 0.525, 0.625, 0.725, 0.825, 0.925, 1.525, 1.625, 1.725, 1.825, 1.925 })
    assert.equal(120, lost(r, "a"))
  end)

  for needles, damage in pairs { [6] = 6 * 3, [7] = 7 * (3 + 15), [8] = 7 * (3 + 15) + 3 } do
    always(("needler deals %d with %d needles"):format(damage, needles), function(r)
      dummy(r, "a", { 6, 0, 0 })
      arm(r, "needler", { 0, 0, 0 }, X)
      r:run(needles / 10)
      r.world.data.weapon:stopFiring()
      r:run(1.8)
      assert.same({ damage, needles // 7 * 7, 0 },
        { lost(r, "a"), #r:events "explode", r.world.projectileCount })
    end)
  end

  always("rocket jump throws its owner up, for a quarter of the damage", function(r)
    r:floor()
    r.world.data.jumper = r.world:addTarget("rocketJumper", { team = "red" })
    dummy(r, "friend", { 2, 1, 0 }, { team = "red" })
    dummy(r, "enemy", { 0, 1.8, 2.4 })
    arm(r, "jumpLauncher", { 0, 1.5, 0 }, { 0, -1, 0 }, r.world.data.jumper):stopFiring()
    r:run(0.2)
    -- Their centres are 1 m and 3 m from a blast that fades over 4 m.
    range.assertNear({ 0, 1200 * 0.75 / 75, 0 }, r.world.data.jumper.velocity, 0.01)
    assert.near(200 - 100 * 0.75 * 0.25, r.world.data.jumper.health, 0.01)
    assert.near(25, lost(r, "enemy"), 0.01)
    assert.equal(0, lost(r, "friend"))
  end)

  always("airblast sends a rocket back to its shooter, and leaves one that is behind it", function(r)
    local soldier = dummy(r, "soldier", { 13, 0, 0 }, { team = "blue" })
    r.world:launch("jumpRocket", { position = { 13, 0, 0 }, direction = { -1, 0, 0 }, owner = soldier })
    r.world.data.behind = r.world:launch("jumpRocket", { position = { -3, 0, 0 }, speed = 0 })
    r:run(0.4)
    arm(r, "airblast", { 0, 0, 0 }, X):stopFiring()
    r:run(0.6)
    r:assertTimes("damage", { 0.4 + (12.5 - 3) / 25 })
    assert.same({ 135, "airblast" }, { lost(r, "soldier"), r:events "damage"[1].weaponName })
    assert.is_nil(r.world.data.behind.owner)
  end)
end)

describe("with a rewind, the cookbook's", function()
  local lagged = trials.using(it, { history = 1 })

  -- He crosses the x axis at the time given, and by 0.5 s is well clear of it.
  local function runner(r, x, time, speed)
    dummy(r, "runner", { x, 0, -speed * time }, { velocity = { 0, 0, speed } })
    r:run(0.5)
  end

  lagged("flame hits where he was, and he burns from now", function(r)
    runner(r, 3, 0.2, 10)
    r.world:launch("flame", { direction = X, rewind = 0.5 })
    r:run(3.1)
    r:assertTimes("damage", { 0.5, 1, 1.5, 2, 2.5, 3, 3.5 })
    assert.equal(2 + 6 * 4, lost(r, "runner"))
  end)

  lagged("saw blade shares its cuts between the past and the present", function(r)
    dummy(r, "a", { 2, 0, 0 })
    r:run(0.5)
    r.world:launch("sawBlade", { direction = X, rewind = 0.5 })
    r:run(0.5)
    -- It is inside from 0.275 s to 0.725 s.
    r:assertTimes("damage", { 0.5, 0.5, 0.5, 0.575, 0.675 })
  end)

  lagged("needles stick and go off", function(r)
    runner(r, 3, 0.1, 4)
    for _ = 1, 7 do r.world:launch("needlerShard", { direction = X, rewind = 0.5 }) end
    r:run(0.1)
    assert.same({ 7 * (3 + 15), 0 }, { lost(r, "runner"), r.world.projectileCount })
  end)

  lagged("rocket's blast is measured to where he was, through a moving fence", function(r)
    r:floor()
    r.world:addCollider {
      shape = salvo.box { 0.1, 9, 99 }, position = { 1, 0, 0 }, velocity = { 0, 0, 1 }, givesCover = false,
    }
    runner(r, 2, 0.2, 20)
    r:run(0.1)
    r.world:launch("jumpRocket", { position = { 0, 5, 0 }, direction = { 0, -1, 0 }, rewind = 0.6 })
    assert.near(100 * (1 - 2 / 4), lost(r, "runner"), 0.01)
  end)

  lagged("airblast returns a rocket that has caught up", function(r)
    dummy(r, "soldier", { 13, 0, 0 })
    r:run(0.5)
    local owner = r.world.data.soldier
    r.world:launch("jumpRocket",
      { position = owner.position, direction = { -1, 0, 0 }, owner = owner, rewind = 0.4 })
    arm(r, "airblast", { 0, 0, 0 }, X):stopFiring()
    r:run(0.5)
    r:assertTimes("damage", { 0.5 + (12.5 - 3) / 25 })
  end)
end)
