local range = require "range"
local salvo = require "salvo"
local scripts = require "scripts"

local atEveryRate, prefab, vec3 = range.atEveryRate(it), range.prefab, salvo.vec3
local raises = scripts.assertRaises

describe("a handle", function()
  it("is the same value wherever its object is met", function()
    local r, met = range.new(10), {}
    local wall, target = r:wall(5, 6), r.world:addTarget { shape = salvo.sphere(1), position = { 0, 5, 0 } }
    local p = r:fire(prefab { onCollision = function(_, p, hit) met = { p, hit.projectile, hit.collider,
      hit.body } end },
      { 0, 0, 0 }, { 10, 0, 0 }, { aim = target, owner = target })
    assert.same({ { p }, { p }, { target } },
      { r.world:projectiles(), r.world:findProjectiles({ 0, 0, 0 }, 1), r.world:findTargets({ 0, 0, 0 }, 9) })
    assert.same({ target, target, target },
      { p.aim, p.owner, r.world:raycast({ 0, 0, 0 }, { 0, 9, 0 }).target })
    r:run(1)
    assert.same({ p, p, wall, wall }, met)
    assert.same({ p, wall }, { r:events("destroy")[1].projectile, r:events("collision")[1].collider })
  end)

  it("reads its last values when dead, even after its slot is reused", function()
    local r, shot = range.new(10), prefab { maxLifeTime = 0.5 }
    local p = r:fire(shot, { 0, 0, 0 }, { 4, 0, 0 }, { userId = -7, team = 3, data = { n = 1 } })
    local target = r.world:addTarget { position = { 1, 2, 3 }, health = 5, team = "3b", userId = 8 }
    target:damage(9)
    r:run(1)
    r.world:launch(shot)
    r.world:addTarget {}
    assert.same({ false, vec3(2, 0, 0), vec3(4, 0, 0), 0.5 }, { p.alive, p.position, p.velocity, p.age })
    assert.same({ -7, 3, 1, shot }, { p.userId, p.team, p.data.n, p.prefab })
    assert.same({ false, vec3(1, 2, 3), "3b", 8 },
      { target.alive, target.position, target.team, target.userId })
    assert.is_true(target.health <= 0)

    p:explode()
    p:destroy()
    target:remove()
    target:damage(1)
    assert.equal(1, r.world.projectileCount)
    raises("cannot set its velocity: this projectile is no longer alive",
      function() p.velocity = { 1, 0 } end)
    raises("cannot start a timer", function() p:after(1, p, "explode") end)
    raises("cannot launch from it", function() p:launch(shot) end)
    raises("cannot move it: this target is no longer alive", function() target:moveTo { 0, 0 } end)
  end)

  atEveryRate("of an owner that is removed in mid-flight still takes the credit", function(r)
    local info
    local owner = r.world:addTarget { shape = salvo.sphere(1), team = "red", userId = 5 }
    local target = r.world:addTarget {
      shape = salvo.sphere(1), position = { 10, 0, 0 }, health = 100,
      onDamage = function(_, given) info = given end,
    }
    local p = r:fire(prefab { onCollision = function(_, p, hit)
      assert.same({ target }, p.world:findTargets(p.position, 50, { enemiesOf = p }))
      hit.target:damage(10, { source = p.owner, projectile = p, kind = "bullet" })
    end }, { 0, 0, 0 }, { 10, 0, 0 }, { owner = owner })
    r:run(0.2)
    owner:remove()
    r:run(1)
    assert.same({ 90, 10, owner, p, "bullet" },
      { target.health, info.amount, info.source, info.projectile, info.kind })
    assert.same({ false, 5, "red" }, { info.source.alive, info.source.userId, p.team })
    assert.equal(owner, r:events("damage")[1].source)
  end)

  it("names the mistake in a field, a method or an argument, and changes nothing", function()
    local world, shot = salvo.newWorld(), prefab {}
    local p, target = world:launch(shot), world:addTarget {}
    local hash = world:hash()
    for part, mistake in pairs {
      ["a projectile has no field 'postion'; did you mean 'position'?"] = function() return p.postion end,
      ["keep your own values in its data table"] = function() p.bounces = 1 end,
      ["a projectile's age is read-only"] = function() p.age = 1 end,
      ["call explode on a projectile with a colon"] = function() p.explode() end,
      ["call step on a world with a colon"] = function() world.step(1) end,
      ["velocity must be finite"] = function() p.velocity = { 0 / 0, 0, 0 } end,
      ["collisionRadius must be"] = function() p.collisionRadius = -1 end,
      ["launch has no option 'dirction'; did you mean 'direction'?"] = function() p:launch(shot,
        { dirction = 1 }) end,
      ["direction must"] = function() world:launch(shot, { direction = { 0, 0, 0 } }) end,
      ["speed must be"] = function() world:launch(shot, { speed = -1 }) end,
      ["either direction or lookAt"] = function() world:launch(shot,
        { direction = { 1, 0 }, lookAt = { 1, 0 } }) end,
      ["owner belongs to another world"] = function() p.owner = salvo.newWorld():addTarget {} end,
      ["team must be a whole number"] = function() target.team = 1.5 end,
      ["dt must be"] = function() world:step(-1) end,
      ["health must be above 0"] = function() world:addTarget { health = 0 } end,
      ["shape must be a shape"] = function() world:addCollider {} end,
      ["addCollider has no option 'health'"] = function() world:addCollider { health = 1 } end,
      ["mask must be a list of layer names"] = function() world:raycast({ 0, 0 }, { 1, 0 },
        { mask = { a = 1 } }) end,
      ["maxAngle needs a direction"] = function() world:findTargets({ 0, 0 }, 1, { maxAngle = 5 }) end,
      ["indices[3] must be from 1 to 3, got 0"] = function() salvo.mesh({ { 0, 0 }, { 1, 0 }, { 0, 1 } },
        { 1, 2, 0 }) end,
      ["cannot read 'none.obj'"] = function() salvo.loadMesh "none.obj" end,
      ["plane cannot be 'yz'"] = function() salvo.newWorld { plane = "yz" } end,
    } do
      raises(part, mistake)
    end
    assert.equal(hash, world:hash())
  end)
end)

describe("a launch", function()
  it("from a projectile passes on what it does not override", function()
    local world, shot = salvo.newWorld(), prefab { startSpeed = 2 }
    local owner, aim = world:addTarget { team = 1 }, world:addTarget { position = { 1, 9, 3 } }
    local parent = world:launch(shot, { position = { 1, 2, 3 }, lookAt = aim, owner = owner, aim = aim })
    local child, rebel = parent:launch(shot), parent:launch(shot, { team = "own", aim = false, speed = 5 })
    range.assertNear({ 0, 2, 0 }, child.velocity)
    assert.same({ vec3(1, 2, 3), owner, 1, aim, 1 },
      { child.position, child.owner, child.team, child.aim, child.generation })
    assert.same({ "own", nil, 2 }, { rebel.team, rebel.aim, rebel:launch(shot).generation })
  end)

  it("gives nil and a reason when the world is full", function()
    local world, shot = salvo.newWorld { maxProjectiles = 1 }, prefab {}
    world:launch(shot)
    local p, reason = world:launch(shot)
    assert.is_nil(p)
    scripts.assertHas(reason, "maxProjectiles")
  end)

  it("in a prediction gives an inert handle, and the ghost has a copy of its data", function()
    local r, data, seen = range.new(10), { list = { 1 } }, nil
    local target = r.world:addTarget { health = 5 }
    local shot = prefab { maxLifeTime = 1, onLaunch = function(self, p)
      p.data.list[1] = p.data.list[1] + 1
      local child, added = p:launch(p.prefab), p.world:addTarget {}
      child.velocity, added.position = { 1, 0 }, { 1, 0 }
      child:after(1, self, "onLaunch"):cancel()
      child:launch(p.prefab)
      target:damage(5)
      p.world:emit "ghost"
      seen = { p.predicting, p.data.list[1], child.alive, added.alive }
    end }
    local hash = r.world:hash()
    assert.near(1, r.world:predict(shot, { data = data }).time, 1e-9)
    assert.same({ { true, 2, false, false }, 1, hash }, { seen, data.list[1], r.world:hash() })
    r:run(0.1)
    assert.same({}, r.log)
  end)
end)

describe("a hit", function()
  it("has its fields, takes a checked response, and can push", function()
    local r, kept = range.new(10), nil
    local shape = salvo.compound {
      { shape = salvo.sphere(1), name = "head" }, { salvo.sphere(1), { 0, -5, 0 } },
    }
    local target = r.world:addTarget { shape = shape, position = { 6, 0, 0 }, material = "flesh", userId = 4 }
    local p = r:fire(prefab { onCollision = function(_, _, hit)
      kept = hit
      raises("did you mean 'stop'?", function() hit.response = "stopp" end)
      hit.response = "stop"
      hit:push { 3, 0, 0 }
    end }, { 0, 0, 0 }, { 10, 0, 0 })
    r:run(1)
    assert.same({ "stopped", target, nil, "head", "flesh", 4, false, vec3(10, 0, 0) },
      { p.state, kept.target, kept.collider, kept.part, kept.material, kept.userId, kept.startedInside,
        kept.velocity })
    range.assertNear({ 5, 0, 0 }, kept.point)
    assert.near(0.5, kept.time, 1e-4)
    local push = r:events("impulse")[1]
    assert.same({ target, p, vec3(3, 0, 0), kept.point },
      { push.target, push.projectile, push.impulse, push.point })
    raises("only while the collision's callbacks run", function() kept.response = "bounce" end)
  end)
end)

describe("a world", function()
  it("reports custom events, effects and detached children, and only the types asked for", function()
    local r, data, view = range.new(10, { events = { "custom", "effect", "detach" } }), {}, { 1 }
    local Drop = salvo.component "Drop" { onExplode = function(self, p) p:detachChild(self, 2) end }
    r.world:emit("score", data)
    r.world:effect("spark", { 1, 2, 3 }, { normal = { 0, 1, 0 } })
    local child = { name = "trail", offset = { 0, 1, -2 }, view = view, components = { Drop } }
    r:fire(prefab { children = { child } }, { 0, 0, 0 }, { 1, 0, 0 }):explode()
    collectgarbage()
    r:run(0.3)
    assert.equal(3, #r.log)
    assert.same({ "score", true }, { r.log[1].name, r.log[1].data == data })
    assert.same({ type = "effect", time = 0, name = "spark", position = vec3(1, 2, 3),
      normal = vec3(0, 1, 0) }, r.log[2])
    assert.same({ "trail", 2, view }, { r.log[3].name, r.log[3].linger, r.log[3].view })
    range.assertNear({ -2, 1, 0 }, r.log[3].position)
  end)

  it("asks its tracker instead of searching", function()
    local listed
    local world = salvo.newWorld { tracker = function() return listed end }
    local near, far = world:addTarget { position = { 1, 0 } }, world:addTarget { position = { 2, 0 } }
    world:addTarget {}
    listed = { far, near }
    assert.same({ near, far }, world:findTargets({ 0, 0 }, 5))
  end)

  it("is collected with all that is in it, but not while a handle is held", function()
    local weak = setmetatable({}, { __mode = "v" })
    local function populate()
      local world = salvo.newWorld { onError = function() end }
      weak.world = world
      world:every(1, { world = world, tick = function() end }, "tick")
      world:addTarget { data = { world }, onDeath = function() return world end }
      return world:launch(prefab { components = { salvo.TimedFuse {} } })
    end
    local held = { populate() }
    collectgarbage()
    held[1].world:step(2)
    assert.is_false(held[1].alive)
    held[1] = nil
    collectgarbage()
    assert.is_nil(weak.world)
  end)

  it("lets go of the dead once their events are gone", function()
    local world, weak = salvo.newWorld(), setmetatable({}, { __mode = "k" })
    for _ = 1, 10 do
      weak[world:launch(prefab { components = { salvo.TimedFuse { delay = 0.05 } } })] = true
      local target = world:addTarget {}
      target:remove()
      weak[target] = true
    end
    for _ = 1, 2 do world:step(0.1) end
    collectgarbage()
    assert.is_nil(next(weak))
  end)

  it("gives each object a stream of its own, which salvo.math.random draws from in a callback", function()
    local function draws(extra)
      local world = salvo.newWorld { seed = 5 }
      local shot = prefab { onLaunch = function(_, p) p.data.drawn = salvo.math.random() end }
      local first = world:launch(prefab {})
      for _ = 1, extra do first:random(); world:random() end
      return world:launch(shot).data.drawn
    end
    local world = salvo.newWorld { seed = 5 }
    world:launch(prefab {})
    local expected = world:launch(prefab {}):random()
    assert.same({ expected, expected }, { draws(0), draws(3) })
  end)
end)

describe("a scripted object", function()
  local turret = salvo.kind("turret", {
    fields = { rate = salvo.field { default = 2, above = 0 } },
    messages = { "onSpot" },
    validate = function(values) if values.rate == 13 then return "rate is unlucky", "rate" end end,
    worldMethods = {
      addTurret = function(world, name, options) return world:addObject("turret", name, options) end,
    },
  })

  it("has a checked definition, components, state, timers and events", function()
    local r, heard = range.new(10), {}
    local Eye = salvo.component "Eye" { onSpot = function(_, object, what) heard = { object, what } end }
    turret "gun" { rate = 4, components = { Eye } }
    scripts.assertLoadFails(2, "turret 'bad': rate is unlucky", [[
      local turret = salvo.kind("turret", { validate = function() return "rate is unlucky" end })
      turret "bad" {}]])
    local owner, enemy = r.world:addTarget { team = 1 }, r.world:addTarget { team = 2 }
    local state = { shoot = function(_, object) object:emit("fire", { name = "gun", shots = 1 }) end }
    local gun = r.world:addTurret("gun", { state = state, owner = owner, userId = 9 })
    gun.heat = 3
    assert.same({ 4, 1, 3, state, "turret" },
      { gun.settings.rate, gun.team, state.heat, salvo.stateOf(gun), gun.kind })
    gun:sendMessage("onSpot", enemy)
    assert.same({ gun, enemy }, heard)
    assert.same({ enemy }, r.world:findTargets({ 0, 0 }, 1, { enemiesOf = gun }))
    local p = r.world:launch(prefab {}, { weapon = gun })
    assert.same({ gun, owner, 1 }, { p.weapon, p.owner, p.team })

    gun:every(0.25, state, "shoot")
    r:run(0.6)
    gun:remove()
    r:run(1)
    r:assertTimes("fire", { 0.25, 0.5 })
    local shot = r:events("fire")[1]
    assert.same({ "gun", 1, gun, owner, 9, false },
      { shot.name, shot.shots, shot.source, shot.owner, shot.userId, gun.alive })
  end)

  it("hears of steps only while it asks to", function()
    local r, heard = range.new(10), {}
    local function note(label)
      return function() table.insert(heard, ("%s %.1f"):format(label, r.world.time)) end
    end
    local object = r.world:addObject("turret", nil,
      { state = { onStepStart = note "start", onStepEnd = note "end" } })
    r:run(0.1)
    object:wantSteps(true)
    r:run(0.1)
    object:wantSteps(false)
    r:run(0.1)
    assert.same({ "start 0.1", "end 0.2" }, heard)
  end)
end)

describe("a scene", function()
  it("has its own world and self for each run, and is updated before each step", function()
    salvo.scene "count" {
      world = { gravity = 3 },
      setup = function(self, world) self.times, world.data.scene = {}, self end,
      onUpdate = function(self, world) table.insert(self.times, world.time) end,
    }
    local first, second = salvo.startScene "count", salvo.startScene "count"
    first:step(1)
    first:step(1)
    assert.same({ 3, { 0, 1 }, {} }, { first.gravity, first.data.scene.times, second.data.scene.times })
    raises("no floor",
      function() salvo.startScene(salvo.scene "bad" { setup = function() error "no floor" end }) end)
  end)
end)
