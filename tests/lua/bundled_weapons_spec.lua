local salvo = require "salvo"
local armoury = require "armoury"
local ranges = require "range"

local atEveryRate = ranges.atEveryRate(it)
local tap, ball = armoury.tap, armoury.ball

assert(salvo.load "scripts")

local function holding(range, name)
  local w = range.world:addWeapon(name, { owner = ball(range, { 0, 0, 0 }, 0.4, { team = "blue" }) })
  w:setEye({ 0, 0, 0 }, { 1, 0, 0 })
  w:equip()
  range:run(1)
  return w
end

local function launched(range)
  local names = {}
  for index, event in ipairs(range:events "launch") do names[index] = event.prefab end
  return table.concat(names, " ")
end

describe("the bundled weapons", function()
  for name, distance in pairs {
    pistol = 20, rifle = 20, shotgun = 10, rocketLauncher = 20, swarmLauncher = 30, grenadeLauncher = 8,
    sword = 2, bow = 15, heatGun = 20, lockOnLauncher = 30, combiGun = 10,
  } do
    it(name .. " hurts the target under its crosshair", function()
      local range = ranges.new(60)
      local target = ball(range, { distance, 0, 0 }, 1, { health = 1e6 })
      local w = holding(range, name)
      w:startFiring()
      range:run(1)
      w:stopFiring()
      range:run(4)
      assert.is_true(target.health < 1e6)
      assert.equal("idle", w.state)
      assert.is_string(w.definition.view.label)
    end)
  end

  atEveryRate("bow shoots faster the longer it is drawn, and not when it is put away", function(range)
    local w = holding(range, "bow")
    for _, seconds in ipairs { 0, 0.3, 2 } do
      w:startFiring()
      range:run(seconds)
      assert.near(math.min(1, seconds / 0.9), w.data.charge, 1e-6)
      w:stopFiring()
      range:run(1)
    end
    w:startFiring()
    w:unequip()
    w:stopFiring()
    range:run(1)
    local arrows = range:events "launch"
    assert.equal(3, #arrows)
    for index, speed in ipairs { 15, 15 + 55 / 3, 70 } do
      assert.near(speed, arrows[index].velocity:length(), 1e-4)
    end
    armoury.assertAmmo(w, 1, 27)
  end)

  atEveryRate("heatGun locks at full heat, and goes on once it is cold", function(range)
    holding(range, "heatGun"):startFiring()
    range:run(4.8)
    -- The first shot adds 0.06 and each later one 0.06 - 0.4 / 14, so the 31st passes 1.
    local shots = range:events "fire"
    assert.near(1 + 30 / 14, shots[31].time, 1e-4)
    assert.near(1 + 30 / 14 + 2.5, shots[32].time, 1e-4)
  end)

  atEveryRate("lockOnLauncher sends a missile after each enemy in sight", function(range)
    local enemies = {
      ball(range, { 30, 0, 5 }, 1, { health = 1 }), ball(range, { 40, 0, -9 }, 1, { health = 1 }),
    }
    ball(range, { 20, 4, 0 }, 1, { team = "blue" })
    ball(range, { 70, 0, 0 }, 1)
    range:wall(60, 61)
    local w = holding(range, "lockOnLauncher")
    w:startFiring()
    range:run(2)
    assert.same(enemies, w.data.locks)
    w:stopFiring()
    range:run(3)
    assert.same({ 2, false, false }, { w.currentAmmoInClip, enemies[1].alive, enemies[2].alive })
  end)

  atEveryRate("take power-ups that stack and wear off", function(range)
    local powerUps = dofile "scripts/weapons/powerUps.lua"
    local w = holding(range, "pistol")
    powerUps.tripleShot(w, 1.5)
    powerUps.tripleShot(w, 1.5)
    powerUps.homingMissiles(w, 0.5)
    for _ = 1, 3 do
      tap(w)
      range:run(1)
    end
    assert.equal("seeker seeker seeker bullet bullet bullet bullet", launched(range))
  end)
end)
