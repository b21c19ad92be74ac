-- A weapon's steady shot runs in C, and its projectile gets no handle until a script meets it.
-- Neither may show.
local assertSameBothWays = require "both_ways"
local internals = require "internals"
local salvo = require "salvo"

local native = internals.require "salvo.core.native"

salvo.projectile "twinSlug" { startSpeed = 40, maxLifeTime = 0.5, components = { salvo.ImpactDamage {} } }

local weaponsMade = 0

local function define(fields, launcher)
  weaponsMade = weaponsMade + 1
  launcher = launcher or {}
  launcher.projectilePrefab = launcher.projectilePrefab or "twinSlug"
  fields.fireRate, fields.continuousFire = fields.fireRate or 14, true
  fields.launchers = { salvo.Launcher(launcher) }
  fields.clipSize, fields.maxAmmo, fields.reloadAnimDelay = 12, 100, 0.1
  return salvo.weapon("twinGun" .. weaponsMade)(fields)
end

local function arm(world, definition, owner)
  local gun = world:addWeapon(definition, { owner = owner, userId = 7 })
  gun:equip()
  gun:setEye(owner.position, { 0, 0, -1 })
  gun:startFiring()
  return gun
end

-- A shooter, a row of targets that move and die, and a wall behind them.
local function newRange(definition, options)
  local world = salvo.newWorld(options)
  local data, shape = world.data, salvo.compound { { shape = salvo.sphere(0.7), name = "head" } }
  world:addCollider { shape = salvo.box { 9, 9, 0.5 }, position = { 0, 0, -9 } }
  data.shooter = world:addTarget { shape = salvo.sphere(0.5), team = "red", data = { name = "Ada" } }
  data.shooter.health = 50
  for i = 1, 4 do
    data[i] = world:addTarget {
      shape = shape, position = { i - 3, 0, -1 - i }, velocity = { 1, 0, 0 }, health = 45,
    }
  end
  data.gun = arm(world, definition, data.shooter)
  return world, data.gun
end

local function sway(world, tick)
  if world.data.gun.alive then world.data.gun:setEye({ 0, 0, 0 }, { 0.5 * math.sin(tick / 3), 0.01, -1 }) end
  world:step(0.05)
end

local function countLuaCalls(play)
  local count = 0
  debug.sethook(function()
    if debug.getinfo(2, "S").short_src:find "salvo/weapons/" then count = count + 1 end
  end, "c")
  play()
  debug.sethook()
  return count
end

after_each(function() native.skipTwins(false) end)

describe("a weapon's twin", function()
  local function ray(fields)
    fields.fireType, fields.instantHitDamage = "instantHit", 4
    return fields
  end

  local cases = {
    { "a plain rifle", {} },
    { "spread and a turned muzzle", { aimSpread = 5 }, { offset = { 0.2, -0.1, 0.8 }, yaw = 3, pitch = -1 } },
    { "a muzzle that pokes into targets", {}, { offset = { 0, 0, 2.2 } } },
    { "pellets that take two rounds", { aimSpread = 9, ammoPerShot = 2 }, { count = 5 } },
    { "added components and a scale", { shotComponents = { salvo.Piercing {} }, damageScale = 1.5 } },
    { "several shots in a step", { fireRate = 70, infiniteClip = true } },
    { "an instant hit", ray {} },
    { "rays with spread and a scale", ray { aimSpread = 9, damageScale = 0.5 }, { count = 4 } },
    { "rays that push, from an offset", ray { instantHitMomentum = 3 }, { offset = { 0.3, 0, 0.5 } } },
    { "rays with an effect", ray { hitEffect = "spark" } },
    { "rays that a script hears", ray { onHit = function(_, w, hit) w.data.last = hit end } },
    { "shots that a script hears", { onShot = function(_, w, p) w.data.last = p end } },
  }
  for _, case in ipairs(cases) do
    local definition = define(case[2], case[3])
    it("agrees with Lua on " .. case[1], function() assertSameBothWays(newRange(definition), 30, sway) end)
  end

  it("agrees with Lua in the past", function()
    for _, fields in ipairs { {}, ray {}, ray { aimSpread = 3 } } do
      local world, gun = newRange(define(fields), { history = 0.2 })
      gun.rewind = 0.3
      assertSameBothWays(world, 20, sway)
    end
  end)

  it("agrees with Lua when the world fills up between pellets", function()
    local definition, counts = define({}, { count = 3 }), {}
    for index, skips in ipairs { true, false } do
      native.skipTwins(skips)
      local world, gun = newRange(definition, { maxProjectiles = 7, onError = function() end })
      gun:setEye({ 0, 0, 0 }, { 0, 1, 0 })
      for _ = 1, 8 do world:step(0.05) end
      counts[index] = { #world:projectiles(), gun.currentAmmoInClip, world:errors()[1].message:match "full" }
    end
    -- The first three hit a target. Then 3, 3 and 1 fly up, and the shots after those cost nothing.
    assert.same({ { 7, 8, "full" }, { 7, 8, "full" } }, counts)
  end)

  local meddlers = {
    ["removes the weapon"] = function(gun) gun:remove() end,
    ["changes its values"] = function(gun)
      gun:addModifier("m", { instantHitDamage = 1, maxAimDistance = 3 })
    end,
    ["kills its owner"] = function(gun) gun.owner:damage(100) end,
    ["turns its eye"] = function(gun) gun:setEye({ 0, 1, 0 }, { 0, 1, 0 }) end,
  }
  for name, meddle in pairs(meddlers) do
    it("agrees with Lua when a script that a pellet sets off " .. name, function()
      local function onSixth(world)
        world.data.count = (world.data.count or 0) + 1
        if world.data.count == 6 then meddle(world.data.gun) end
      end
      local shot = salvo.projectile("meddler" .. weaponsMade) {
        onLaunch = function(_, p) onSixth(p.world) end,
      }
      assertSameBothWays(newRange(define({}, { count = 4, projectilePrefab = shot })), 6, sway)
      local world = newRange(define(ray {}, { count = 4 }))
      world:addTarget {
        shape = salvo.sphere(0.6), position = { 0, 0, -1 }, onBeforeDamage = function() onSixth(world) end,
      }
      assertSameBothWays(world, 6, sway)
      assert.is_true(world.data.count >= 6)
    end)
  end

  it("lets the victim of an unforeseen kill shoot back", function()
    local world = salvo.newWorld()
    local definition = define(ray { infiniteClip = true })
    for side = -1, 1, 2 do
      local fighter = world:addTarget {
        shape = salvo.sphere(0.5), position = { 0, 0, 3 * side }, health = 30,
        onBeforeDamage = function(_, info) info.amount = info.amount * 3 end,
      }
      world.data[side] = fighter
    end
    for side = -1, 1, 2 do
      local gun = world:addWeapon(definition, { owner = world.data[side] })
      gun:equip()
      gun:setEye(world.data[side].position, { 0, 0, -side })
      gun:startFiring()
    end
    assertSameBothWays(world, 8, function() world:step(0.05) end)
    assert.same({ false, false }, { world.data[-1].alive, world.data[1].alive })
  end)

  it("runs no Lua for a steady shot", function()
    for _, fields in ipairs { { infiniteClip = true }, ray { infiniteClip = true } } do
      local world, gun = newRange(define(fields))
      gun:setEye({ 0, 0, 0 }, { 1, 0, -1 })
      local function play() for _ = 1, 10 do world:step(0.05) end end
      play()
      assert.equal(0, countLuaCalls(play))
      native.skipTwins(true)
      assert.is_true(countLuaCalls(play) > 7)
      native.skipTwins(false)
    end
  end)

  it("follows a reload of the weapon and of its projectile", function()
    local source = [[local salvo = require "salvo"
      salvo.projectile "twinBolt" { startSpeed = %d }
      salvo.weapon "twinReloaded" {
        fireRate = 10, continuousFire = true, projectileOverride = "twinBolt", %s }]]
    assert(salvo.loadString(source:format(10, ""), "twin.lua"))
    local world, gun = newRange "twinReloaded"
    gun:setEye({ 0, 0, 0 }, { 0, 1, 0 })
    local function speedAfter(...)
      assert(salvo.loadString(source:format(...), "twin.lua"))
      for _ = 1, 6 do world:step(0.05) end
      local shots = world:projectiles()
      return shots[#shots].velocity.y
    end
    assert.equal(10, speedAfter(10, ""))
    assert.equal(20, speedAfter(20, ""))
    assert.equal(5, speedAfter(20, "onShot = function(_, _, p) p.velocity = { 0, 5, 0 } end"))
  end)

  it("leaves alone a script's own method called ringShot", function()
    local world, gun = newRange(define {})
    local own = { mode = setmetatable({}, {}), ringShot = function(self) self.hasRung = true end }
    gun:after(0.01, own, "ringShot")
    world:step(0.05)
    assert.is_true(own.hasRung)
    assert.same({}, world:errors())
  end)
end)

describe("a shot that no script has met", function()
  local rifle = define {}
  local world, gun

  -- Leaves one in the air that the twin launched at 1/14 s. It flies straight up, and expires.
  before_each(function()
    world, gun = newRange(rifle)
    gun:setEye({ 0, 0, 0 }, { 0, 1, 0 })
    world:step(0.05)
    world:projectiles()[1]:destroy()
    world:step(0.05)
    gun:stopFiring()
  end)

  local function forget(...)
    for _, key in ipairs { ... } do world.data[key] = nil end
    for _ = 1, 3 do
      world:step(0.01)
      collectgarbage()
    end
  end

  local function stepUntil(type)
    for _ = 1, 100 do
      world:step(0.01)
      for _, event in ipairs(world:events()) do
        if event.type == type then return event end
      end
    end
  end

  it("knows its weapon, owner and team", function()
    local shot = world:projectiles()[1]
    assert.same({ true, true, "red" }, { shot.weapon == gun, shot.owner == world.data.shooter, shot.team })
  end)

  it("hashes the same once it is met", function()
    local before = world:snapshot()
    assert.equal(gun, world:projectiles()[1].weapon)
    assert.equal(before:hash(), world:snapshot():hash())
  end)

  it("keeps a weapon that is removed, and credits it", function()
    gun.data.mark = 1
    gun:remove()
    gun = nil
    forget "gun"
    world:addTarget { shape = salvo.sphere(1), position = { 0, 12, 0 } }
    local damage = stepUntil "damage"
    assert.same({ rifle.name, 1 }, { damage.weaponName, damage.projectile.weapon.data.mark })
  end)

  it("keeps a dead owner whose weapon has another", function()
    world.data.shooter:remove()
    gun.owner = world.data[1]
    forget "shooter"
    assert.equal("Ada", world:projectiles()[1].owner.data.name)
  end)

  it("has its last values in the events of its end", function()
    local shot = stepUntil "destroy".projectile
    assert.same({ false, true, "red" }, { shot.alive, shot.weapon == gun, shot.team })
    assert.equal("Ada", shot.owner.data.name)
    assert.near(0.5, shot.age, 1e-6)
  end)

  it("keeps its weapon through a restore and a save", function()
    local snapshot, loaded = world:snapshot(), salvo.loadWorld(world:save())
    local shot = world:projectiles()[1]
    world:step(1)
    world:restore(snapshot)
    assert.equal(gun, shot.weapon)
    assert.equal(loaded.data.gun, loaded:projectiles()[1].weapon)
  end)
end)
