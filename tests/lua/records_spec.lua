-- Another world flies the same shot from its record.
local network = require "network"
local salvo = require "salvo"

local Jink = salvo.component "RecordJink" {
  onLaunch = function(_, p) p.velocity = p.velocity + salvo.vec3(salvo.math.random(), p:random(), 0) end,
}
local Litter = salvo.component "RecordLitter" {
  onExplode = function(_, p)
    p.world:launch("recordShard", { position = p.position, direction = { 0, 1, 0 } })
  end,
}
salvo.projectile "recordShard" { startSpeed = 5, components = { Jink, salvo.TumblingMovement {} } }
salvo.projectile "recordPellet" {
  startSpeed = 100, collisionBehaviour = "destroy", components = { salvo.ImpactDamage { damage = 30 } },
}
salvo.projectile "recordCluster" {
  components = {
    Jink, Litter, salvo.GravityMovement {}, salvo.TimedFuse { delay = 0.21 },
    salvo.ProjectileSplit { projectilePrefab = "recordShard", minCount = 6, maxCount = 6 },
  },
}
salvo.projectile "recordMissile" { components = { salvo.HomingMovement { angularTrackingSpeed = 90 } } }

local function gun(name, fields, launcher)
  fields.launchers = fields.launchers or { salvo.Launcher(launcher or { projectilePrefab = "recordPellet" }) }
  return salvo.weapon(name)(fields)
end

gun("recordRifle", { fireRate = 10, continuousFire = true, aimSpread = 1 })
gun("recordShotgun", { aimSpread = 8 },
  { projectilePrefab = "recordPellet", count = 9, offset = { 0.2, -0.1, 0.6 } })
gun("recordMortar", { aimSpread = 5 }, { projectilePrefab = "recordCluster", count = 2 })
gun("recordLaser", { fireType = "instantHit", aimSpread = 2, hitEffect = "spark" }, { count = 3 })
gun("recordTwin", {
  aimSpread = 3,
  launchers = {
    salvo.Launcher { projectilePrefab = "recordPellet", offset = { -1, 0, 0 } },
    salvo.Launcher { projectilePrefab = "recordMissile", offset = { 1, 0, 0 }, yaw = 40 },
  },
})

local UP = { 0, 1, -1 }

describe("a record", function()
  it("takes 48 bytes or less for a rifle, a shotgun or a launch, hours into a match", function()
    local server = network.server()
    server.shooter:remove()
    server.shooter = server.world:addTarget { userId = 9999, team = "red" }
    for _ = 1, 8 do server.world:step(3600) end
    server.world:skipShots(9999, 1000)
    for _, name in ipairs { "recordRifle", "recordShotgun" } do
      server:arm(name):shoot()
      local record = server:only()
      assert.equal(network.VICTIM, server.world:readRecord(record).volleys[1].aim)
      assert.is_true(#record <= 48, name .. " takes " .. #record)
    end
    server.world:launchShot("recordMissile", { owner = server.shooter, aim = server.victim, speed = 3 })
    assert.is_true(#server:only() <= 48)
  end)

  -- Put together from the table in docs/records.md, so that a change to the format is noticed.
  it("is in the documented format", function()
    local function fnv(text)
      local hash = 0xcbf29ce484222325
      for index = 1, #text do hash = (hash ~ text:byte(index)) * 0x100000001b3 end
      return hash
    end
    local function name(text) return string.pack("<I4", fnv(text) & 0xffffffff) end
    local server, cube = network.server(), (1 << 21) - 1
    server.world:step(0.25)
    server:arm "recordRifle":shoot()
    local expected = "\1" .. string.char(16 + 4 + 2 + 1) .. "\1\1\x90\xa1\x0f"
      .. string.pack("<I2", fnv(string.pack("<i8", 1)) >> 48) .. name "recordRifle" .. string.char(1 + 4 + 8)
      .. string.pack("<fffI6", 0, 0, 0, 5 << 44 | cube << 22 | cube) .. name "recordPellet"
      .. string.pack("<f", 1) .. "\2"
    assert.equal(expected, server:only())
  end)

  for _, rate in ipairs { 10, 60, 240 } do
    it("gives the same spread, fragments and draws after another past, at " .. rate .. " Hz", function()
      local server, watcher = network.server(), network.watcher { seed = 77 }
      server.rate, watcher.rate = rate, rate
      for _ = 1, 5 do watcher.world:launch("recordCluster"):destroy() end
      watcher:arm "recordMortar":random()
      server:arm("recordMortar", UP):shoot()
      assert.equal("new", watcher.world:receiveRecord(server:only()))
      network.assertSameFlights(server:run(1), watcher:run(1), 2 * 7, 0)
      assert.equal(1, #watcher:events "fire")
    end)
  end

  it("gives each shot and each pellet a spread of its own, within aimSpread", function()
    local server, seen = network.server(), {}
    server:arm("recordShotgun", { 0, 0, 1 }):shoot()
    server:run(0.5).weapon:shoot()
    for _, p in ipairs(server.world:projectiles()) do
      assert.is_nil(seen[p.velocity.x])
      assert.is_true(math.sqrt(p.velocity.x ^ 2 + p.velocity.y ^ 2) / p.velocity.z <= 0.08 + 1e-3)
      seen[p.velocity.x] = true
    end
    assert.equal(18, server.world.projectileCount)
  end)

  it("needs no weapon in the other world, and finds the owner and the aim by userId", function()
    local server, watcher = network.server(), network.watcher()
    watcher.victim:remove()
    watcher.victim = watcher.world:addTarget { position = { 0, 0, -31 }, userId = network.VICTIM }
    server:arm "recordTwin":shoot()
    watcher.world:receiveRecord(server:only())
    for _, p in ipairs(watcher.world:projectiles()) do
      assert.same({ watcher.shooter, watcher.victim, "red", "recordTwin", 1 },
        { p.owner, p.aimTarget, p.team, p.weapon.definition.name, p.userId })
    end
    network.assertSameFlights(server:run(0.2), watcher:run(0.2), 2, 0)
  end)

  it("carries instant hits", function()
    local server, watcher = network.server(), network.watcher()
    server:arm "recordLaser":shoot()
    watcher.world:receiveRecord(server:only())
    local expected, actual = server:run(0.1):events "effect", watcher:run(0.1):events "effect"
    assert.same({ 3, 3 }, { #expected, #actual })
    for index, event in ipairs(expected) do assert.equal(event.position, actual[index].position) end
    assert.same({ 70, 100 }, { server.victim.health, watcher.victim.health })
  end)

  it("carries a modifier's prefab and spread, and the options of shoot", function()
    local server, watcher = network.server(), network.watcher()
    server:arm("recordRifle", UP):addModifier("wild", { projectileOverride = "recordShard", aimSpread = 40 })
    server.weapon:shoot(1, { speed = 7, inheritVelocity = { 1, 2, 3 } })
    watcher.world:receiveRecord(server:only())
    network.assertSameFlights(server:run(0.5), watcher:run(0.5), 1, 0)
  end)

  it("carries a launch's team, userId, aim point and data", function()
    local server, watcher = network.server(), network.watcher()
    local data = { 1, -2 ^ 60 // 1 | 0, 0.1, "é\0", false, at = salvo.vec3(1, 2, 3), who = server.victim,
      prefab = salvo.find("projectile", "recordShard"), inner = { deep = { true } } }
    local own = server.world:launchShot("recordMissile",
      { team = 7, userId = -5, aim = { 9, 8, 7 }, data = data })
    watcher.world:receiveRecord(server:only())
    local p = watcher.world:projectiles()[1]
    assert.equal(data, own.data)
    assert.same({ 7, -5, salvo.vec3(9, 8, 7) }, { p.team, p.userId, p.aimPoint })
    data.who = watcher.victim
    assert.same(data, p.data)
  end)

  it("carries added components and the damage scale, of a launch and of a weapon's modifiers", function()
    local server, watcher = network.server(), network.watcher()
    local with = { "RecordJink", salvo.GravityMovement { gravity = 2 } }
    server.world:launchShot("recordPellet", { owner = server.shooter, with = with, damageScale = 1.1 })
    server:arm("recordRifle", UP):addModifier("heavy", { shotComponents = { salvo.GravityMovement {} } })
    server.weapon:shoot()
    for _, record in ipairs(server.world:takeRecords()) do watcher.world:receiveRecord(record) end
    network.assertSameFlights(server:run(0.2), watcher:run(0.2), 2, 0)
    assert.near(-2 * 0.2, watcher.world:projectiles()[1].velocity.y, 1)
    assert.near(100 * math.sqrt(0.5) - 10 * 0.2, watcher.world:projectiles()[2].velocity.y, 0.8)
    assert.near(30 * 1.1, watcher:run(0.2):events "damage"[1].amount, 1e-9)
  end)

  it("carries a weapon's damage scale, which the receiver's own weapon does not add to", function()
    for name, damage in pairs { recordRifle = 30, recordLaser = 10 } do
      local server, watcher = network.server(), network.watcher()
      server:arm(name):addModifier("quad", { damageScale = 2 })
      watcher:arm(name):addModifier("other", { damageScale = 5 })
      server.weapon:shoot()
      watcher.world:receiveRecord(server:only())
      assert.equal(2 * damage, server:run(0.4):events "damage"[1].amount)
      assert.equal(2 * damage, watcher:run(0.4):events "damage"[1].amount)
    end
  end)

  it("finds a prefab that was defined after the first record, and refuses two whose names collide", function()
    local server = network.server()
    server.world:launchShot "recordShard"
    assert.is_not_nil(server.world:launchShot(salvo.projectile "rhldnqpg" {}))
    salvo.projectile "hlhrxrxn" {}
    assert.error_matches(function() server.world:launchShot "hlhrxrxn" end, "cannot tell .* rename one")
  end)

  it("follows a reload of the prefab that it names", function()
    local script = 'require "salvo".projectile "recordEdited" { startSpeed = %d }'
    local server, watcher = network.server(), network.watcher()
    assert(salvo.loadString(script:format(10), "recordEdited"))
    server.world:launchShot("recordEdited", { owner = server.shooter })
    assert(salvo.loadString(script:format(20), "recordEdited"))
    watcher.world:receiveRecord(server:only())
    assert.equal(-20, watcher.world:projectiles()[1].velocity.z)
  end)

  it("is not made by a prediction, or for a shot that the world has no room for", function()
    local Echo = salvo.component "RecordEcho" {
      onLaunch = function(_, p) p.world:launchShot "recordShard" end,
    }
    local server = network.server { maxProjectiles = 1 }
    server.world:predict(salvo.projectile "recordEcho" { components = { Echo } }, { maxTime = 0.1 })
    server.world:launch("recordShard", { direction = UP, owner = server.shooter })
    assert.matches("full", select(2, server.world:launchShot "recordShard"))
    assert.is_false(server:arm "recordRifle":shoot())
    assert.same({}, server.world:takeRecords())
  end)

  it("keeps the team of an owner who has died", function()
    local server, watcher = network.server(), network.watcher()
    server.shooter:remove()
    watcher.shooter:remove()
    server.world:launchShot("recordPellet", { owner = server.shooter })
    watcher.world:receiveRecord(server:only())
    assert.equal("red", watcher.world:projectiles()[1].team)
  end)

  it("is within 0.1 mm at any distance and 0.5 mm a kilometre in direction, and stays in a plane", function()
    local server = network.server()
    for index = 1, 200 do
      local function draw() return server.world:random(-1, 1) end
      local position = salvo.vec3(draw(), draw(), draw()) * 10 ^ (index % 9)
      local parts = { draw(), draw(), draw() }
      if index % 4 > 0 then parts[index % 4] = 0 end
      local direction = salvo.vec3(parts):normalized()
      server.world:launchShot("recordPellet", { position = position, direction = direction })
      local volley = server.world:readRecord(server:only()).volleys[1]
      assert.near(0, volley.position:distance(position), 1e-4)
      assert.near(0, volley.direction:distance(direction), 5e-7)
      if index % 4 > 0 then assert.equal(0, volley.direction[({ "x", "y", "z" })[index % 4]]) end
    end
  end)

  it("waits for its time in a world that is behind", function()
    local server, watcher = network.server(), network.watcher()
    server:run(0.25).world:launchShot("recordPellet", { direction = UP, owner = server.shooter })
    watcher.world:receiveRecord(server:only())
    assert.equal(0, watcher:run(0.2).world.projectileCount)
    network.assertSameFlights(server:run(0.25), watcher:run(0.3), 1)
  end)

  for name, late in pairs { recordMortar = 0.6, recordTwin = 0.2 } do
    for _, history in ipairs { 0, 1 } do
      it(("of %s catches up in a world that is ahead, with a history of %g"):format(name, history), function()
        local server, watcher = network.server(), network.watcher { history = history }
        server:run(7 / 60):arm(name, name == "recordMortar" and UP or nil):shoot()
        watcher:run(7 / 60 + late).world:receiveRecord(server:only())
        network.assertSameFlights(server:run(late), watcher, name == "recordMortar" and 14 or 2)
        network.assertSameFlights(server:run(0.05), watcher:run(0.05), server.world.projectileCount)
      end)
    end
  end

  it("catches up against where targets were, not where they are", function()
    local server, watcher = network.server(), network.watcher { history = 1 }
    server.world:launchShot("recordPellet", { owner = server.shooter })
    watcher:run(0.4).victim.position = { 9, 0, 0 }
    watcher:run(0.1).world:receiveRecord(server:only())
    assert.equal(1, #watcher:run(0.1):events "damage")
  end)

  it("of a rewound launch has the time at which it left, clamped as the launch was", function()
    local server = network.server { history = 0.5 }:run(2)
    for _, case in ipairs { { 0.25, 1.75, false }, { 1, 1.5, true }, { 1, 1, false, outruns = true } } do
      local p, isClamped = server.world:launchShot("recordShard",
        { owner = server.shooter, rewind = case[1], outrunsHistory = case.outruns })
      assert.near(case[2], server.world:readRecord(server:only()).time, 1e-6)
      assert.near(2 - case[2], p.age, 1e-6)
      assert.equal(case[3], isClamped)
    end
  end)

  it("is flown once, in whatever order and however often it comes", function()
    local server, watcher = network.server(), network.watcher()
    for _ = 1, 150 do server.world:launchShot("recordPellet", { direction = UP }) end
    local records = server.world:takeRecords()
    for index = 1, 150 do assert.equal("new", watcher.world:receiveRecord(records[index * 77 % 150 + 1])) end
    for _, record in ipairs(records) do assert.equal("duplicate", watcher.world:receiveRecord(record)) end
    assert.equal(150, watcher.world.projectileCount)
  end)

  it("says what it cannot carry, and then launches and numbers nothing", function()
    local server, loop = network.server(), {}
    local world = server.world
    loop.next = loop
    for message, options in pairs {
      ["cannot carry data.call, which is"] = { data = { call = print } },
      ["nested more than 8 deep"] = { data = loop },
      ["up to 16384 bytes"] = { data = { ("x"):rep(20000) } },
      ["with a userId"] = { owner = world:addTarget {} },
      ["did you mean 'speed'"] = { sped = 1 },
      ["direction must not be zero"] = { direction = { 0, 0, 0 } },
      ["aim must be a target"] = { aim = world:addCollider { shape = salvo.sphere(1), userId = 5 } },
      ["steer"] = { with = { salvo.GravityMovement, salvo.HomingMovement } },
      ["needs an owner"] = { predicted = true },
    } do
      assert.error_matches(function() world:launchShot("recordPellet", options) end, message, 1, true)
    end
    assert.error_matches(function() world:launchShot "recordPelet" end, "did you mean")
    assert.same({ 0, 0, {} }, { world.projectileCount, world:shotCount(0), world:takeRecords() })
    assert.error_matches(function() world:receiveRecord "" end, 'role = "client"')
    assert.error_matches(function() salvo.newWorld():launchShot "recordPellet" end, "needs world:replicate")
  end)

  it("is an error and nothing else if it is cut short, too long or of another format", function()
    local server, watcher = network.server(), network.watcher()
    server:arm "recordTwin":shoot(1, { data = { "text", { 1.5 } }, team = "blue" })
    local record, before = server:only(), watcher.world:snapshot()
    local function refused(text, message)
      assert.error_matches(function() watcher.world:receiveRecord(text) end, message)
    end
    for length = 0, #record - 1 do refused(record:sub(1, length), "ends too soon") end
    refused(record .. "\0", "after its end")
    refused("\2" .. record:sub(2), "format 2")
    refused(record:sub(1, 8) .. "????" .. record:sub(13), "weapon is not defined here")
    refused(7, "must be a string")
    assert.is_nil(before:diff(watcher.world:snapshot()))
    server.world:step(61)
    server.weapon:shoot()
    refused(server:only(), "more than 60 s apart")
  end)

  it("with any one byte changed is refused with no change, or flies", function()
    local server, watcher = network.server(), network.watcher()
    server:arm "recordShotgun":shoot(1, { data = { 1, at = salvo.vec3(1, 2, 3) }, team = "blue", speed = 3 })
    local record, before, refusals = server:only(), watcher.world:snapshot(), 0
    for at = 1, #record do
      for _, flip in ipairs { 1, 0x40, 0x80, 0xff } do
        local text = record:sub(1, at - 1) .. string.char(record:byte(at) ~ flip) .. record:sub(at + 1)
        local ok, message = pcall(watcher.world.receiveRecord, watcher.world, text)
        if not ok then
          refusals = refusals + 1
          assert.matches("record", message:gsub("records_spec", ""), 1)
          assert.is_nil(before:diff(watcher.world:snapshot()))
        end
        watcher:run(1 / 60).world:restore(before)
      end
    end
    assert.is_true(refusals >= 8 * 4, "at least the two names")
  end)
end)

describe("a predicted shot", function()
  local function pair(name, direction)
    local server, player = network.server(), network.player()
    server:arm(name, direction)
    player:arm(name, direction)
    return server, player
  end

  it("is confirmed, and does not appear twice", function()
    local server, player = pair "recordShotgun"
    player.weapon:shoot()
    server.weapon:shoot()
    local record, pellets = server:only(), player:run(0.1).world:projectiles()
    assert.equal("confirmed", player.world:receiveRecord(record))
    assert.equal("duplicate", player.world:receiveRecord(record))
    assert.same(pellets, player.world:projectiles())
    network.assertSameFlights(server:run(0.1), player, 9, 0)
    player:run(1)
    assert.same({ 9, 1, 0 },
      { #player:events "launch", #player:events "fire", #player:events "shotCancelled" })
    assert.same({ shooter = network.SHOOTER, number = 1 }, player:events "shotConfirmed"[1].data)
  end)

  it("is confirmed after it has hit, and does not hit again", function()
    local server, player = pair "recordRifle"
    player.weapon:shoot()
    server.weapon:shoot()
    assert.equal("confirmed", player:run(0.4).world:receiveRecord(server:only()))
    assert.equal(1, #player:run(1):events "damage")
  end)

  it("is confirmed within the tolerance, and corrected beyond it", function()
    for miss, outcome in pairs { [0.04] = "confirmed", [0.06] = "corrected" } do
      local server, player = pair("recordRifle", { 0, 0, 100 })
      player.weapon:setEye({ 0, 0, 0 }, { miss, 0, 100 })
      player.weapon:shoot()
      server.weapon:shoot()
      assert.equal(outcome, player.world:receiveRecord(server:only()))
      network.assertSameFlights(server:run(0.1), player:run(0.1), 1, outcome == "corrected" and 0 or 0.01)
      assert.equal(1, #player:events "fire")
    end
  end)

  it("is replaced by a correction that has flown as far, with its fragments", function()
    local server, player = pair("recordMortar", UP)
    player.weapon:setEye({ 0, 0, 0 }, { 0.1, 1, -1 })
    player.weapon:shoot()
    server.weapon:shoot()
    assert.equal("corrected", player:run(0.3).world:receiveRecord(server:only()))
    network.assertSameFlights(server:run(1), player:run(0.7), 14)
    assert.same({ 2, 1, 0 },
      { #player:events "explode", #player:events "fire", #player:events "shotCancelled" })
  end)

  it("shows one impact, whether it is corrected before its own, after it, or after its timeout", function()
    for _, late in ipairs { 0.1, 0.4, 0.7 } do
      local server, player = pair "recordRifle"
      player.weapon:setEye({ 0, 0, 0 }, { 0.5, 0, -100 })
      player.weapon:shoot()
      server.weapon:shoot()
      assert.equal("corrected", player:run(late).world:receiveRecord(server:only()))
      assert.same({ 1, 1 }, { #player:run(1):events "collision", #player:events "damage" })
      local flights = late < 0.3 and 2 or 1 -- One in flight is replaced, and one that has ended is not.
      assert.same({ flights, flights }, { #player:events "launch", #player:events "destroy" })
    end
  end)

  it("that hit is followed by the true one if that flies on", function()
    local server, player = pair("recordRifle", UP)
    player.weapon:setEye({ 0, 0, 0 }, { 0, 0, -1 })
    player.weapon:shoot()
    server.weapon:shoot()
    player:run(0.4).world:receiveRecord(server:only())
    network.assertSameFlights(server:run(0.5), player:run(0.1), 1)
    assert.same({ 2, 1 }, { #player:events "launch", #player:events "destroy" })
  end)

  it("with the weapon's rewind hits where the client saw it hit, and is confirmed", function()
    for _, name in ipairs { "recordRifle", "recordLaser" } do
      local server, player = network.server { history = 1 }, network.player()
      for _, peer in ipairs { server, player } do peer:run(0.1):arm(name) end
      player.weapon:shoot()
      server:run(0.35).victim.position = { 5, 0, -31 }
      server:run(0.05).weapon.rewind = 0.4
      server.weapon:shoot()
      local record = server:only()
      assert.near(0.1, server.world:readRecord(record).time, 1e-6)
      assert.equal("confirmed", player:run(0.4).world:receiveRecord(record))
      local seen, dealt = player:events "damage", server:run(0.1):events "damage"
      assert.is_true(#seen > 0 and #seen == #dealt)
      for index, event in ipairs(seen) do assert.near(0, event.point:distance(dealt[index].point), 1e-3) end
    end
  end)

  it("is not started again by a server that does not rewind", function()
    local server, player = pair("recordRifle", UP)
    player.weapon:shoot()
    server:run(0.3).weapon:setEye({ 0, 0, 0 }, { 1, 0, 0 })
    server.weapon:shoot()
    assert.equal("corrected", player:run(0.2).world:receiveRecord(server:only()))
    assert.near(0.2, player.world:projectiles()[1].age, 1e-6)
  end)

  it("is cancelled with its fragments if no record comes, and they launch nothing as they go", function()
    local Spite = salvo.component "RecordSpite" { onDestroy = function(_, p) p:launch "recordPellet" end }
    local _, player = pair("recordMortar", UP)
    player.weapon:shoot()
    player.world:launchShot(salvo.projectile "recordSpite" { components = { Spite } },
      { owner = player.shooter, predicted = true, direction = UP })
    local other = player.world:launch("recordShard", { position = { 0, 9, 0 } })
    assert.equal(14 + 1 + 1, player:run(0.45).world.projectileCount)
    assert.same({ other }, player:run(0.1).world:projectiles())
    assert.equal(2, #player:events "shotCancelled")
  end)

  it("that the server refused does not put later ones out of step", function()
    local server, player = pair("recordRifle", UP)
    player.weapon:shoot()
    server:run(0.2).world:skipShots(network.SHOOTER, player:run(0.2).world:shotCount(network.SHOOTER))
    player.weapon:shoot()
    server.weapon:shoot()
    assert.equal("confirmed", player.world:receiveRecord(server:only()))
    network.assertSameFlights(server:run(0.5), player:run(0.5), 1, 0)
    assert.same({ shooter = network.SHOOTER, number = 1 }, player:events "shotCancelled"[1].data)
  end)

  it("is not put out of step by a launch that only the server makes, or by a shot that it missed", function()
    local server, player = pair("recordRifle", UP)
    assert.is_nil(player.world:launchShot("recordShard", { owner = player.shooter }))
    server.weapon:shoot()
    assert.equal("new", player.world:receiveRecord(server:only()))
    server:run(0.2).world:launchShot("recordShard", { owner = server.shooter })
    player:run(0.2).weapon:shoot()
    server.weapon:shoot()
    local records = server.world:takeRecords()
    assert.equal("new", player.world:receiveRecord(records[1]))
    assert.equal("confirmed", player.world:receiveRecord(records[2]))
  end)

  it("is fired only for the shooters that the client predicts", function()
    local watcher = network.watcher()
    watcher:arm "recordRifle":startFiring()
    assert.same({ 0, 0 }, { #watcher:run(0.5):events "launch", #watcher:events "fire" })
  end)

  it("passes the sync test and a save while it waits", function()
    local server, player = pair("recordMortar", UP)
    server.world:syncTest(8)
    player.world:syncTest(8)
    player.weapon:shoot()
    server.weapon:shoot()
    local loaded = network.load(player:run(0.15).world:save())
    local record = network.load(server:run(0.15).world:save()):only()
    for _, client in ipairs { player, loaded } do
      assert.equal("confirmed", client.world:receiveRecord(record))
    end
    network.assertSameFlights(server:run(0.6), player:run(0.6), 14, 0)
    network.assertSameFlights(server, loaded:run(0.6), 14, 0)
  end)

  it("is predicted again under its own number after a rollback", function()
    local server, player = pair("recordRifle", UP)
    local before = player.world:snapshot()
    player.weapon:shoot()
    player:run(0.1).world:restore(before)
    player.weapon:shoot()
    server.weapon:shoot()
    assert.equal("confirmed", player.world:receiveRecord(server:only()))
    assert.equal(1, player:run(1).world.projectileCount)
  end)
end)

describe("a cosmetic world", function()
  it("shows hits, and leaves health and death to the server", function()
    local player = network.player()
    player:arm "recordRifle":startFiring()
    player.world:replicate { role = "client", predicts = { network.SHOOTER }, timeout = 5 }
    assert.equal(7, #player:run(0.95):events "damage")
    assert.same({ 100, 0 }, { player.victim.health, #player:events "death" })
    player.victim.health = 0
    assert.equal(1, #player:run(0.1):events "death")
  end)

  it("still lets a projectile be shot down, and stays cosmetic through a save", function()
    local world = salvo.loadWorld(network.watcher().world:save())
    local p = world:launch(salvo.projectile "recordDrone" { targetable = { radius = 1, health = 5 } })
    p:damage(5)
    assert.same({ true, false }, { world.cosmetic, p.alive })
  end)
end)

describe("a late joiner", function()
  it("starts from the server's save, and flies only the records that came after it", function()
    local server = network.server()
    server:arm("recordRifle", UP):startFiring()
    server.world:launchShot("recordCluster", { direction = UP, owner = server.shooter })
    local joiner = network.load(server:run(0.15).world:save())
    joiner.world:replicate { role = "client" }
    local outcomes = {}
    for index, record in ipairs(server:run(0.3).world:takeRecords()) do
      outcomes[index] = joiner.world:receiveRecord(record)
    end
    assert.same({ "duplicate", "duplicate", "duplicate", "new", "new", "new" }, outcomes)
    network.assertSameFlights(server, joiner:run(0.3), 5 + 7)
  end)
end)
