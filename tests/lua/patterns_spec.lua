-- What each step of a pattern does. The figures come from arithmetic.
local salvo = require "salvo"
local scripts = require "scripts"

local steps, vec3 = salvo.steps, salvo.vec3
local fire, wait, loop, together, call = steps.fire, steps.wait, steps.loop, steps.together, steps.call
local turn, changeSpeed, accelerate, vanish = steps.turn, steps.changeSpeed, steps.accelerate, steps.vanish
local aimed, relative, following, perSecond = steps.aimed, steps.relative, steps.following, steps.perSecond

local dot = salvo.projectile "patternDot" { startSpeed = 2, maxLifeTime = false }

local made = 0
local function pattern(given)
  made, given.prefab = made + 1, given.prefab or dot
  return salvo.pattern("pattern" .. made)(given)
end

local function run(world, seconds, rate)
  rate = rate or 60
  for _ = 1, math.floor(seconds * rate + 0.5) do world:step(1 / rate) end
  return world:projectiles()
end

local function play(given, options, worldOptions)
  local world = salvo.newWorld(worldOptions or { plane = "xy" })
  return world, world:play(pattern(given), options)
end

local function assertAt(expected, actual, tolerance)
  assert(actual:distance(expected) < (tolerance or 1e-5), ("%s is not %s"):format(actual, vec3(expected)))
end

local function heading(degrees, speed)
  return vec3(math.sin(math.rad(degrees)), math.cos(math.rad(degrees)), 0) * (speed or 2)
end

local function assertVelocities(expected, world)
  local shots = world:projectiles()
  assert.equal(#expected, #shots)
  for index, shot in ipairs(shots) do assertAt(expected[index], shot.velocity) end
end

describe("fire", function()
  it("measures from the world, the aim, the heading or the last shot", function()
    local world = play({
      fire { angle = following(5), speed = following(9) }, fire { angle = 30 }, fire { angle = aimed(10) },
      fire { angle = relative(10), speed = 3 }, fire { angle = following(20), speed = following(1) }, fire(),
    }, { position = { 1, 1 }, direction = { 0, -1 }, aim = { 5, 1, 7 } })
    assertVelocities({ heading(90), heading(30), heading(100), heading(190, 3), heading(210, 4),
      heading(90) }, world)
  end)

  it("makes rings, fans and stacks", function()
    assertVelocities({ heading(10), heading(130), heading(250) }, (play { fire { ring = 3, angle = 10 } }))
    assertVelocities({ heading(-20), heading(10), heading(40) },
      (play { fire { fan = 3, arc = 60, angle = 10 } }))
    assertVelocities({ heading(0, -1), heading(0, 1), heading(180, -1), heading(180, 1) },
      (play { fire { ring = 2, stack = 2, speed = -1, speedStep = 2 } }))
    assertAt({ 3, 0 }, play { fire { angle = 90, distance = 3 } }:projectiles()[1].position)
  end)

  it("aims, fans and makes cones in 3D", function()
    local way = vec3(2, 3, -6) / 7
    local shots = play({ fire {}, fire { fan = 2, arc = 40 }, fire { ring = 5, cone = 25 } }, { aim = way },
      {})
      :projectiles()
    assertAt(way * 2, shots[1].velocity)
    assertAt(way * 4 * math.cos(math.rad(20)), shots[2].velocity + shots[3].velocity)
    assert.near(shots[2].velocity.y, shots[3].velocity.y, 1e-6)
    local sum = vec3(0, 0, 0)
    for index = 4, 8 do sum = sum + shots[index].velocity end
    assertAt(way * 10 * math.cos(math.rad(25)), sum)
    assertVelocities({ { 2, 0, 0 }, { 0, 1, -math.sqrt(3) } },
      (play({ fire { angle = 90 }, fire { angle = 0, pitch = 30 } }, {}, {})))
    assertVelocities({ { 2, 0, 0 }, { 0, 0, 2 } },
      (play({ fire { angle = 90 }, fire { angle = 0, pitch = 90 } }, {}, { up = { 0, 0, 1 } })))
  end)

  it("aims at where a target is at that instant, and straight on once it is gone", function()
    local world = salvo.newWorld { plane = "xy" }
    local target = world:addTarget { position = { 0, 10 }, velocity = { 40, 0 } }
    world:play(pattern { wait(0.25), fire {}, wait(1), fire {} }, { aim = target, direction = { -1, 0 } })
    world:step(1)
    target:remove()
    world:step(1)
    assertVelocities({ heading(45), heading(270) }, world)
  end)

  it("gives shots the owner, team and user id, and the aim to one that homes", function()
    local world = salvo.newWorld()
    local boss, prey = world:addTarget { team = 7 }, world:addTarget { position = { 9, 0, 0 } }
    local seeker = salvo.projectile "patternSeeker" { components = { salvo.HomingMovement {} } }
    world:play(pattern { fire { play = { wait(1), fire { prefab = seeker } } } },
      { owner = boss, aim = prey, userId = 3 })
    boss:remove()
    local child = run(world, 1.1)[2]
    assert.same({ 7, 3, 1 }, { child.team, child.userId, child.generation })
    assert(child.owner == boss and child.aim == prey)
  end)

  it("leaves shots out of a full world, and goes on", function()
    local world = play({ fire { ring = 5 }, wait(1), fire {} }, {}, { maxProjectiles = 3 })
    assert.equal(3, world:cancelShots())
    assert.equal(1, #run(world, 2))
  end)
end)

describe("the order of steps", function()
  local function birthsOf(given, options)
    local world, handle = play(given, options)
    world:step(10)
    assert.is_false(handle.alive)
    local births = {}
    for index, shot in ipairs(world:projectiles()) do
      births[index] = ("%.6g:%.6g"):format(math.floor((10 - shot.age) * 1e6 + 0.5) / 1e6,
        shot.velocity:length())
    end
    return table.concat(births, " ")
  end

  it("loops, with counters", function()
    assert.equal("0:11 0:12 0.3:21 0.3:22", birthsOf {
      loop { times = 2, counter = "row",
        loop { times = 2, fire { speed = function(v) return 10 * v.row + v.i end } }, wait(0.3) },
      loop { times = 0, fire {} },
    })
  end)

  it("runs branches side by side, and then goes on", function()
    assert.equal("0:3 1:1 1:4 1.5:2 1.5:5", birthsOf {
      together { { wait(1), fire { speed = 1 }, wait(0.5), fire { speed = 2 } }, fire { speed = 3 },
        together { { wait(1), fire { speed = 4 } } } },
      fire { speed = 5 },
    })
  end)

  it("calls with arguments, and follows on across the call", function()
    local callee = pattern { args = { a = 1, b = 2 }, fire { speed = "a" }, wait "b",
      fire { speed = following "rank" } }
    assert.equal("0:6 2:6.25 2:7.25 2:1 5:1.25", birthsOf({
      args = { first = 0 }, call(callee, { a = "first" }), fire { speed = following(1) },
      call(callee, { b = 3 }),
    }, { args = { first = 6 }, rank = 0.25 }))
  end)

  it("lets a pattern end by calling itself, for ever", function()
    salvo.pattern "patternAgain" { prefab = dot, fire {}, wait(0.001), call "patternAgain" }
    local world = salvo.newWorld()
    world:play "patternAgain"
    assert.equal(500, #run(world, 0.5))
  end)

  it("gives a shot's steps the values of its firing", function()
    assert.equal("0:9 0:9 1:1 1:2",
      birthsOf { loop { times = 2, fire { speed = 9, play = { wait(1), fire { speed = "i" } } } } })
  end)

  it("stops at vanish or cancel", function()
    assert.equal("0:2", birthsOf { fire {}, together { vanish(), fire {} }, fire {} })
    local world, handle = play { loop { fire { play = { wait(1.5), vanish() } }, wait(1) } }
    assert.equal(2, #run(world, 1.25))
    handle:cancel()
    assert.same({ 1, 0 }, { #run(world, 1), #run(world, 1) })
  end)

  it("draws random numbers from the seed, and apart for each shot", function()
    local given = pattern { fire { ring = 2,
      play = changeSpeed { speed = function(v) return v.random(3, 4) end } } }
    local function speeds(seed)
      local world = salvo.newWorld { seed = seed }
      world:play(given)
      return { world:projectiles()[1].velocity:length(), world:projectiles()[2].velocity:length() }
    end
    assert.same(speeds(1), speeds(1))
    assert.not_same(speeds(1), speeds(2))
    assert(speeds(1)[1] ~= speeds(1)[2] and math.abs(speeds(1)[1] - 3.5) <= 0.5)
  end)
end)

describe("changes", function()
  local function shotAfter(seconds, own, options)
    return run(play({ fire { angle = 0, play = own } }, options), seconds)[1]
  end

  it("turn along a circle", function()
    local radius = 2 / (math.pi / 2)
    local shot = shotAfter(2, { turn { angle = 90, over = 1 } })
    assertAt({ radius + 2, radius }, shot.position)
    assertAt({ 2, 0 }, shot.velocity)
    local angle = math.pi / 2 * 4.45
    assertAt({ radius * (1 - math.cos(angle)), radius * math.sin(angle) },
      shotAfter(4.45, { turn { angle = perSecond(90) } }).position, 1e-4)
  end)

  it("turn the short way, unless they are relative", function()
    assert(shotAfter(0.2, { turn { angle = 270, over = 1 } }).velocity.x < 0)
    assert(shotAfter(0.2, { turn { angle = relative(270), over = 1 } }).velocity.x > 0)
    assertAt({ -2, 0 }, shotAfter(2, { wait(1), turn { angle = aimed() } }, { aim = { -5, 2 } }).velocity)
  end)

  it("keep the heading through a stop", function()
    local shot = shotAfter(4, {
      changeSpeed { speed = 0, over = 1 }, wait(1.5), turn { angle = relative(90) }, wait(0.5),
      changeSpeed { speed = perSecond(3), over = 1 },
    })
    assertAt({ 1.5 + 3, 1 }, shot.position)
  end)

  it("drift beside the heading, and replace an earlier change", function()
    assertAt({ 2 + 4, 6 },
      shotAfter(3, { accelerate { x = 2, over = 2 }, wait(2), accelerate { x = relative(2) } }).position)
    assertAt({ 0, 3 + 1 },
      shotAfter(2, { changeSpeed { speed = 22, over = 10 }, wait(1), changeSpeed { speed = 1 } }).position)
  end)

  it("move an emitter", function()
    local world = play({ changeSpeed { speed = 4, over = 1 }, wait(2), fire { speed = 0 } },
      { direction = { 1, 0 } })
    assertAt({ 6, 0 }, run(world, 3)[1].position)
  end)

  it("add to gravity, and go on after a bounce", function()
    local stone = salvo.projectile "patternStone" { components = { salvo.GravityMovement { gravity = 10 } } }
    local world = play { fire { prefab = stone, angle = 90, speed = 1,
      play = accelerate { x = 4, over = 1 } } }
    assertAt({ 2 + 2 + 4, -20 }, run(world, 2)[1].position, 1e-4)

    local ball = salvo.projectile "patternBall" { collisionBehaviour = "bounce", bounciness = 1,
      friction = 0 }
    world = play { fire { prefab = ball, angle = 180, speed = 2,
      play = { wait(1), changeSpeed { speed = relative(3) } } } }
    world:addCollider { shape = salvo.box { 9, 1, 9 }, position = { 0, -1.5 } }
    assertAt({ 0, 5 }, run(world, 2)[1].velocity)
  end)

  it("end with a cancelled play", function()
    local world = salvo.newWorld()
    local shot = world:launch(dot, { direction = { 1, 0, 0 } })
    local handle = shot:play(pattern { changeSpeed { speed = 12, over = 10 } })
    run(world, 1)
    handle:cancel()
    assertAt({ 2.5 + 3, 0, 0 }, run(world, 1)[1].position)
  end)
end)

describe("a carried play", function()
  local ticking = pattern { loop { fire { angle = relative() }, wait(1) } }

  it("follows a target, turns with it and ends with it", function()
    local world = salvo.newWorld()
    local target = world:addTarget { velocity = { 0, 3, 0 }, health = 1, team = "red" }
    local handle = target:play(ticking, { position = { 0, 0, 1 } })
    assertAt({ 0, 0, -1 }, world:projectiles()[1].position)
    target.rotation, target.team = salvo.axisAngle({ 0, 1, 0 }, -90), "blue"
    local second = run(world, 1.5)[2]
    assertAt({ 2, 3, 0 }, second.position)
    assert(second.owner == target and second.team == "blue")
    target:damage(1)
    assert.same({ false, 2 }, { handle.alive, #run(world, 2) })
  end)

  it("follows a weapon's eye, and ends with the weapon", function()
    local world = salvo.newWorld()
    local owner = world:addTarget { team = "red" }
    local weapon = world:addWeapon(salvo.weapon "patternGun" { fireType = "none" }, { owner = owner })
    local handle = weapon:play(ticking)
    weapon:setEye({ 5, 0, 0 }, { 0, 3, 4 })
    local second = run(world, 1.5)[2]
    assertAt({ 5, 0.6, 0.8 }, second.position)
    assert(second.owner == owner and second.team == "red")
    weapon:remove()
    assert.same({ false, 2 }, { handle.alive, #run(world, 2) })
  end)

  it("is followed by a prediction, which fires nothing", function()
    local swerve = pattern { wait(0.5), fire { ring = 4 }, turn { angle = aimed(), over = 0.5 }, wait(1),
      vanish() }
    local prefab = salvo.projectile "patternSwerver" { onLaunch = function(_, p) p:play(swerve) end }
    local world, options = salvo.newWorld(), { aim = { 30, 9, 0 } }
    local before = world:snapshot():hash()
    local prediction = world:predict(prefab, options)
    assert.equal(before, world:snapshot():hash())
    local shot = world:launch(prefab, options)
    assert.equal(4, #run(world, 2))
    assert(shot.position.x > 10 and shot.position.y > 1)
    assertAt(shot.position, prediction.points[#prediction.points])
  end)

  it("survives its own shots cancelling it", function()
    local world, handle = salvo.newWorld(), nil
    local spoiler = salvo.projectile "patternSpoiler" { onLaunch = function() handle:cancel() end }
    handle = world:play(pattern { wait(0.5), fire { prefab = spoiler, ring = 9, play = wait(9) }, fire {} })
    assert.equal(1, #run(world, 1))
  end)
end)

describe("a busy pattern", function()
  local SOURCE = [[
    local S = salvo.steps
    salvo.projectile "busyDot" { startSpeed = 3 }
    salvo.pattern "busyCurl" { args = { by = 1 }, prefab = "busyDot",
      S.turn { angle = S.perSecond "by", over = 0.7 }, S.accelerate { y = -1, over = 0.4 }, S.wait(0.43),
      S.fire { fan = 2, arc = 30, speed = function(v) return v.random(1, 3) end } }
    salvo.pattern "busy" { prefab = "busyDot",
      S.changeSpeed { speed = 1, over = 1 },
      S.together {
        S.loop { S.fire { ring = 3, angle = S.following(13), play = "busyCurl", args = { by = 100 } },
          S.wait(0.25) },
        S.loop { times = 9, S.wait(0.11), S.fire { play = { S.changeSpeed { speed = "i", over = 0.3 } } } },
      } }
  ]]
  assert(scripts.load(SOURCE))

  local function start()
    local world = salvo.newWorld { seed = 5, bounds = { min = { -4, -4, -4 }, max = { 4, 4, 4 } } }
    local prey = world:addTarget { position = { 3, 2, 1 }, velocity = { -1, 0, 0 } }
    world.data.handle = world:play("busy", { aim = prey })
    return world
  end

  it("gives the same positions at 30, 60 and 144 Hz", function()
    local expected = run(start(), 2, 60)
    assert(#expected > 30)
    for _, rate in ipairs { 30, 144, 0.5 } do
      local shots = run(start(), 2, rate)
      assert.equal(#expected, #shots)
      for index, shot in ipairs(shots) do assertAt(expected[index].position, shot.position, 1e-6) end
    end
  end)

  it("passes the sync test", function()
    local world, plain = start(), start()
    world:syncTest(8)
    run(world, 1, 30)
    run(plain, 1, 30)
    assert.equal(plain:hash(), world:hash())
  end)

  it("goes on from a save, here and in another process", function()
    local world = start()
    run(world, 0.6)
    local save = world:save()
    local loaded = salvo.loadWorld(save)
    run(world, 1)
    run(loaded, 1)
    assert.equal(world:snapshot():hash(), loaded:snapshot():hash())
    assert.same({ tostring(world:snapshot():hash()) }, require "fresh_engine".run({ save }, SOURCE .. [[
      local world = salvo.loadWorld(saves[1])
      for _ = 1, 60 do world:step(1 / 60) end
      print(world:snapshot():hash())]]))
    loaded.data.handle:cancel()
    assert.same({ true, false }, { world.data.handle.alive, loaded.data.handle.alive })
  end)

  it("names a pattern that a save needs", function()
    local lines = require "fresh_engine".run({ start():save() },
      'salvo.projectile "busyDot" {} print(select(2, pcall(salvo.loadWorld, saves[1])))')
    assert.matches("there is no pattern 'busy", lines[1])
  end)

  it("comes back after a cancel is rolled back", function()
    local world = start()
    local snapshot = world:snapshot()
    world.data.handle:cancel()
    assert.not_equal(snapshot:hash(), world:snapshot():hash())
    world:restore(snapshot)
    assert.equal(#run(start(), 1), #run(world, 1))
    assert.is_true(world.data.handle.alive)
  end)
end)

describe("a reload", function()
  local function define(body)
    assert(scripts.load("local S = salvo.steps " .. body, "reloadedPattern.lua"))
  end
  local HEAD = 'salvo.pattern "edited" { prefab = "patternDot", '

  it("changes numbers in place, starts again for new steps, and ends what is deleted", function()
    define(HEAD .. 'S.loop { S.fire { angle = 0, speed = "i" }, S.wait(1) } }')
    local world = salvo.newWorld { plane = "xy" }
    local handle = world:play "edited"
    define(HEAD .. 'S.loop { S.fire { angle = 90, speed = "i" }, S.wait(1) } }')
    run(world, 1.5)
    define(HEAD .. 'S.wait(0), S.loop { S.fire { angle = 180, speed = "i" }, S.wait(1) } }')
    run(world, 1)
    define ""
    run(world, 1)
    assertVelocities({ heading(0, 1), heading(90, 2), heading(180, 1) }, world)
    assert.same({ false, {} }, { handle.alive, world:errors() })
  end)

  it("reaches a pattern that is waiting for an endless call", function()
    local inner = 'salvo.pattern "editedInner" { S.loop { S.wait(1) } } '
    define(inner .. HEAD .. 'S.together { S.call "editedInner" } }')
    local world = salvo.newWorld()
    world:play "edited"
    define(inner .. HEAD .. 'S.together { S.call "editedInner", S.fire {} } }')
    assert.equal(1, #run(world, 3))
  end)

  it("lets a shot fly on when its steps have moved", function()
    define(HEAD .. "S.fire { play = { S.wait(1), S.vanish() } } }")
    local world = salvo.newWorld()
    world:play "edited"
    define(HEAD .. "S.wait(0), S.fire { play = { S.wait(1), S.vanish() } } }")
    assert.equal(1, #run(world, 2))
  end)
end)

describe("mistakes", function()
  local HEAD = 'local S = salvo.steps salvo.pattern "wrong" { prefab = "patternDot",\n\n'

  for source, message in pairs {
    ["S.loop { S.fire { play = S.wait(1) } }"] = "goes round for ever and never waits",
    ["S.fire { rign = 3 }"] = "fire has no field 'rign'; did you mean 'ring'?",
    ["S.fire { fan = 3 }"] = "`fan` needs `arc`",
    ["S.fire { ring = 2.5 }"] = "ring must be a whole number",
    ["S.fire { speed = S.aimed() }"] = "speed cannot be aimed",
    ["S.fire { speed = 'rnak' }"] = "no argument or counter 'rnak'; did you mean 'rank'?",
    ["S.fire { prefab = 'nothing' }"] = "there is no projectile 'nothing'",
    ["S.call('wrong', { n = 1 })"] = "pattern 'wrong' has no argument 'n'",
    ["S.call 'absent'"] = "there is no pattern 'absent'",
    ["S.wait(-1)"] = "seconds must be from 0",
    ["S.turn { over = 1 }"] = "turn needs `angle` or `pitch`",
    ["S.loop { S.vanish }"] = "is it missing its brackets",
    ["S.loop { S.wait(1), nil, S.wait(1) }"] = "item 2 is nil",
  } do
    it("are refused at their line: " .. source, function()
      scripts.assertLoadFails(3, message, HEAD .. source .. " }")
    end)
  end

  for source, message in pairs {
    ["S.loop { S.wait(function() return 0 end) }"] = "goes round for ever and never waits",
    ["S.call 'wrong'"] = "goes round for ever and never waits",
    ["S.call 'wrong', S.wait(1)"] = "does a pattern call itself?",
    ["S.fire { ring = 2, play = 'wrong' }"] = "these shots fire others for ever",
    ["S.loop { times = 1e9 }"] = "more than a million steps",
    ["S.fire { ring = 1e9 }"] = "more than a million steps",
    ["S.wait(function() return 0 / 0 end)"] = "wait: seconds must be",
    ["S.wait(function() end)"] = "wait: seconds must return a number, got nil",
    ["S.wait(function(v) return v.rnak + 1 end)"] = "field 'rnak'",
  } do
    it("stop the play at their line: " .. source, function()
      assert(scripts.load(HEAD .. source .. " }", "running.lua"))
      local world = salvo.newWorld { onError = function() end }
      local handle = world:play "wrong"
      local errors = world:errors()
      assert(scripts.load("", "running.lua"))
      assert.same({ false, 1, "running.lua", 3 }, { handle.alive, #errors, errors[1].file, errors[1].line })
      scripts.assertHas(errors[1].message, message)
    end)
  end

  it("in play's arguments are the caller's", function()
    local world, empty = salvo.newWorld(), pattern {}
    scripts.assertRaises("there is no pattern 'bussy'; did you mean 'busy'?",
      function() world:play "bussy" end)
    scripts.assertRaises("has no argument 'n'", function() world:play(empty, { args = { n = 1 } }) end)
    scripts.assertRaises("expected a pattern's name", function() world:play(dot) end)
    scripts.assertRaises("its own position",
      function() world:launch(dot):play(empty, { position = { 1, 0 } }) end)
  end)
end)

describe("a script's own kind `pattern` and method `play`", function()
  it("take the place of the stock ones", function()
    assert.same({ "3", "true" }, require "fresh_engine".run({}, [[
      local define = salvo.kind("pattern", {
        fields = { size = 1 },
        worldMethods = { play = function(_, name) return salvo.find("pattern", name).size end },
      })
      define "mine" { size = 3 }
      print(salvo.newWorld():play "mine")
      print(select(2, pcall(salvo.pattern, "other")):find "has replaced" ~= nil)
      salvo.newWorld():step(1)]]))
  end)
end)
