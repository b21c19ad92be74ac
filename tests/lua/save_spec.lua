local freshEngine = require "fresh_engine"
local salvo = require "salvo"
local scripts = require "scripts"

local has, raises = scripts.assertHas, scripts.assertRaises

local SOURCE = [[
  local Bell = {}
  function Bell:ring(world) world:emit "rang" end
  salvo.projectile "shell" {
    startSpeed = 10, components = { salvo.TimedFuse { delay = 1 }, salvo.ImpactDamage { damage = %d } },
  }
  salvo.weapon "burster" {
    fireRate = 4, burstCount = 3, clipSize = 3, maxAmmo = 9, reloadAnimDelay = 1,
    launchers = { salvo.Launcher { projectilePrefab = "shell" } },
  }
  salvo.weapon "sabre" { fireType = "melee", fireRate = 1, swing = { length = 2, fromYaw = -90, toYaw = 90 } }
  local Clock = salvo.component "Clock" { elapsed = 0 }
  Clock.calculateVelocity = salvo.kernel(function(self, p, dt) self.elapsed = self.elapsed + dt end)
  salvo.projectile "timed" { maxLifeTime = false, components = { Clock {} } }
  salvo.projectile "falling" { maxLifeTime = false, startSpeed = 0, components = { "GravityMovement" } }
  salvo.scene "belfry" {
    setup = function(self, world) world:after(1, Bell, "ring") self.age = 0 end,
    onUpdate = function(self, world, dt) self.age = self.age + dt world.data.age = self.age end,
  }]]

local function define(damage) assert(scripts.load(SOURCE:format(damage), "saved.lua")) end
before_each(function() define(5) end)

local WAYS = {
  load = function(world) return salvo.loadWorld(world:save()) end,
  restore = function(world)
    local snapshot = world:snapshot()
    world:step(3)
    world:restore(snapshot)
    return world
  end,
}

local function ball(world, z)
  return world:addTarget { shape = salvo.sphere(0.1), position = { 0, 0, z }, health = 100 }
end

local function fire(world, name)
  local weapon = world:addWeapon(name)
  weapon:setEye({ 0, 0, 0 }, { 0, 0, -1 })
  weapon:equip() weapon:startFiring() weapon:stopFiring()
  return weapon
end

for way, goBack in pairs(WAYS) do
  for _, rate in ipairs { 10, 60, 240 } do
    -- Goes back at `time`, and then wants such events at just those times. Gives the world and the first.
    local function expect(world, time, type, times)
      for _ = 1, math.floor(time * rate + 0.5) do world:step(1 / rate) end
      world = goBack(world)
      local found = {}
      for _ = 1, 2 * rate do
        world:step(1 / rate)
        for _, event in ipairs(world:events()) do found[#found + 1] = event.type == type and event or nil end
      end
      assert.equal(#times, #found)
      for index, event in ipairs(found) do assert.near(times[index], event.time, 1e-3) end
      return world, found[1]
    end

    describe(("after a %s at %d Hz"):format(way, rate), function()
      it("a shell in flight explodes once, when it is due", function()
        local world = salvo.newWorld()
        world:launch "shell"
        assert.near(-10, select(2, expect(world, 0.5, "explode", { 1 })).position.z, 1e-3)
      end)

      it("a shot knows its shooter", function()
        local world = salvo.newWorld()
        local shooter = ball(world, -4)
        ball(world, -8.1)
        world:launch("shell", { owner = shooter })
        local after, damage = expect(world, 0.2, "damage", { 0.8 })
        assert.equal(assert(after:find(shooter.id)), damage.source)
      end)

      it("a burst fires the rest of its shots", function()
        local world = salvo.newWorld()
        fire(world, "burster")
        expect(world, 0.1, "launch", { 0.25, 0.5 })
      end)

      it("a reload fills the clip once", function()
        local world = salvo.newWorld()
        local weapon = world:addWeapon("burster", { currentAmmoInClip = 1, currentAmmo = 5 })
        weapon:equip() weapon:reload()
        assert.same({ 3, 3 }, { expect(world, 0.5, "launch", {}):find(weapon.id):getAmmo() })
      end)

      it("a swing cuts once", function()
        local touch = (90 - math.deg(math.asin(0.1))) / 180
        for time, cuts in pairs { [0.2] = { touch }, [0.5] = {} } do
          local world = salvo.newWorld()
          ball(world, -1)
          fire(world, "sabre")
          expect(world, time, "damage", cuts)
        end
      end)

      it("a kernel and a tuned steering keep their values", function()
        local world = salvo.newWorld()
        local timed, falling = world:launch "timed", world:launch "falling"
        falling:getComponent("GravityMovement").gravity = 2
        world = expect(world, 0.5, "destroy", {})
        assert.near(2.5, world:find(timed.id):getComponent("Clock").elapsed, 1e-3)
        assert.near(-5, world:find(falling.id).velocity.y, 1e-3)
      end)

      it("a scene goes on, and its timer fires once", function()
        assert.near(2.5, expect(salvo.startScene "belfry", 0.5, "custom", { 1 }).data.age, 1e-4)
        expect(salvo.startScene "belfry", 1, "custom", {})
      end)
    end)
  end
end

describe("a save", function()
  it("names the path to what it cannot hold, and leaves the world alone", function()
    local values = { ["function"] = has, userdata = io.stdout, coroutine = coroutine.create(has) }
    for what, value in pairs(values) do
      local world = salvo.newWorld()
      local weapon = world:addWeapon("sabre", { data = { onDraw = value } })
      local before = world:snapshot()
      raises(('%d "sabre": data.onDraw is a %s'):format(weapon.id, what), function() world:save() end)
      assert.is_nil(before:diff(world:snapshot()))
    end
  end)

  it("keeps shared and cyclic tables, and the engine's values", function()
    local world, shared = salvo.newWorld(), {}
    local live, dead = ball(world, -2), ball(world, 7)
    dead:remove()
    shared.loop = shared
    world.data = {
      shared, shared, [live] = dead, at = salvo.vec3(1, 2, 3), prefab = salvo.find("projectile", "shell"),
      hit = world:raycast({ 0, 0, 0 }, { 0, 0, -5 }), shape = salvo.box { 1, 2, 3 },
      hand = world:addInventory { "burster", "sabre" },
    }
    local loaded = WAYS.load(world)
    local data, twin = loaded.data, loaded:find(live.id)
    assert.is_true(data[1] == data[2] and data[1].loop == data[1] and data.hit.target == twin)
    assert.same({ false, 7, "shell" }, { data[twin].alive, data[twin].position.z, data.prefab.name })
    assert.equal(data.at, data.shape.size)
    data.hand:next()
    assert.equal("sabre", data.hand.currentWeapon.name)
  end)

  it("follows a script that has been edited", function()
    local world = salvo.newWorld()
    local id = ball(world, -5).id
    world:launch "shell"
    local bytes = world:save()
    define(30)
    world = salvo.loadWorld(bytes)
    world:step(1)
    assert.equal(70, world:find(id).health)
  end)

  it("says what is wrong with a file", function()
    local world = salvo.newWorld()
    world:launch "shell"
    local bytes = world:save()
    for text, bad in pairs {
      truncated = bytes:sub(1, -2), damaged = bytes:sub(1, -2) .. string.char(bytes:byte(-1) ~ 1),
      newer = bytes:sub(1, 8) .. "\99" .. bytes:sub(10),
    } do raises(text, function() salvo.loadWorld(bad) end) end
    local lines = freshEngine.run({ bytes }, "print(pcall(salvo.loadWorld, saves[1]))")
    has(lines[1], "projectile 'shell'")
  end)

  it("can hold a mesh by reference", function()
    local world = salvo.newWorld()
    local mesh = salvo.mesh({ { -1, -1, -2 }, { 1, -1, -2 }, { 0, 1, -2 } }, { 1, 2, 3 })
    world:addCollider { shape = mesh }
    local bytes = world:save { shapes = { mesh } }
    assert.is_true(#bytes < #world:save())
    raises("shape", function() salvo.loadWorld(bytes) end)
    local loaded = salvo.loadWorld(bytes, { shapes = { mesh } })
    assert.near(0.5, loaded:raycast({ 0, 0, 0 }, { 0, 0, -4 }).fraction, 1e-5)
  end)
end)
