-- Two worlds stand for a run and its replay: a key is a function of causes, so no snapshot is needed.
local salvo = require "salvo"
local range = require "range"
local scripts = require "scripts"
local shell = require "shell"

salvo.projectile "keyBullet" {
  startSpeed = 100, maxLifeTime = 1, components = { salvo.ImpactDamage { damage = 10 } },
}
salvo.effect "keyBoom" {}
salvo.projectile "keyShard" { startSpeed = 20, maxLifeTime = 0.25 }
salvo.projectile "keyRocket" {
  startSpeed = 20, explosionPrefab = "keyBoom",
  components = { salvo.DamagingExplosion {}, salvo.ProjectileSplit { projectilePrefab = "keyShard" } },
  onExplode = function(_, p) p.world:emit("bang") p.world:emit("bang") end,
}
salvo.weapon "keyShotgun" {
  fireRate = 5, continuousFire = true,
  launchers = { salvo.Launcher { projectilePrefab = "keyBullet", count = 4 } },
}
salvo.weapon "keyRail" {
  fireRate = 5, continuousFire = true, fireType = "instantHit", instantHitDamage = 1, hitEffect = "spark",
}

local function keysOf(events)
  local keys = {}
  for index, event in ipairs(events) do keys[index] = event.key end
  return keys
end

local function assertDistinct(events)
  local seen = {}
  for _, event in ipairs(events) do
    assert(math.type(event.key) == "integer" and event.key > 0 and event.key < 2 ^ 53, event.type)
    assert(not seen[event.key], event.type .. " shares a key with " .. tostring(seen[event.key]))
    seen[event.key] = event.type
  end
end

-- Each event of the first has one in the second with its key, that is the same sort of thing.
local function assertRepeated(events, others)
  local byKey = {}
  for _, other in ipairs(others) do byKey[other.key] = other end
  for _, event in ipairs(events) do
    local other = assert(byKey[event.key], ("no %s at %g"):format(event.type, event.time))
    assert.same({ event.type, event.name, event.userId, event.prefab },
      { other.type, other.name, other.userId, other.prefab })
    assert.near(event.time, other.time, 1e-5)
  end
end

local function victim(r, x, y, userId)
  return r.world:addTarget { shape = salvo.sphere(1), position = { x, y, 0 }, health = 100, userId = userId }
end

local function arm(r, name, y, owned)
  local owner = owned and r.world:addTarget { position = { 0, y, 0 } } or nil
  local weapon = r.world:addWeapon(name, { owner = owner, userId = not owned and y + 1 or nil })
  weapon:setEye({ 0, y, 0 }, { 1, 0, 0 })
  weapon:equip()
  weapon:startFiring()
end

local function fight(r, y)
  victim(r, 10.5, y, y + 1)
  victim(r, 10.5, y + 20)
  victim(r, 10.5, y + 40)
  victim(r, 10.5, y + 42)
  arm(r, "keyShotgun", y, true)
  arm(r, "keyRail", y + 20, false)
  r.world:launch("keyRocket", { position = { 0, y + 40, 0 }, direction = { 1, 0, 0 } })
  r.world:effect("flash", { 0, y, 0 })
end

describe("an event's key", function()
  for _, rate in ipairs(range.rates) do
    it("stays when another fight takes its ids, at " .. rate .. " Hz", function()
      local alone, crowded = range.new(rate), range.new(rate)
      fight(crowded, 1000)
      fight(crowded, 0)
      fight(alone, 0)
      alone:run(1.5)
      crowded:run(1.5)
      for _, kind in ipairs { "launch", "collision", "explode", "destroy", "damage", "death", "effect",
        "fire", "custom" } do
        assert(#alone:events(kind) > 0, kind)
      end
      assertDistinct(crowded.log)
      -- Fragments fly by their parent's serial, so they may hit other things.
      local steady = {}
      for _, event in ipairs(alone.log) do
        if event.prefab ~= "keyShard" or event.type == "launch" then table.insert(steady, event) end
      end
      assertRepeated(steady, crowded.log)
    end)

    it("differs for each of 40 bounces, at " .. rate .. " Hz", function()
      local r = range.new(rate)
      r:wall(-2, -1)
      r:wall(1, 2)
      r:fire(range.prefab { collisionBehaviour = "bounce", bounciness = 1, collisionRadius = 0 }, { 0, 0, 0 },
        { 80, 0, 0 })
      r:run(1)
      assert.equal(40, #r:events "collision")
      assertDistinct(r.log)
    end)
  end

  it("stays for a hit and all that follows from it, when the target moves it into another step", function()
    local function play(x)
      local r = range.new(10)
      local target = victim(r, 11, 0, 7)
      r.world:launch("keyRocket", { direction = { 1, 0, 0 } })
      r:run(0.2)
      target.position = { x, 0, 0 }
      r:run(0.4)
      local kept = {}
      for _, event in ipairs(r.log) do
        if event.prefab ~= "keyShard" or event.type == "launch" then table.insert(kept, event) end
      end
      return kept, r:events "explode"[1].time
    end
    local early, earlyTime = play(10.8)
    local late, lateTime = play(11.4)
    assert(earlyTime < 0.5 and lateTime > 0.5)
    assert(#early >= 11)
    assert.same(keysOf(early), keysOf(late))
  end)

  it("stays for a proximity fuse that a moved target sets off in another step", function()
    local flak = range.prefab { components = { salvo.ProximityFuse { explodeImmediately = true } } }
    local function play(x)
      local r = range.new(10)
      victim(r, x, 0, 7)
      r:fire(flak, { 0, 0, 0 }, { 20, 0, 0 })
      r:run(1)
      return r:events "explode"[1]
    end
    local early, late = play(12.8), play(13.2)
    assert(early.time < 0.5 and late.time > 0.5)
    assert.equal(early.key, late.key)
  end)

  it("differs each time that a watch senses the same target", function()
    local r = range.new(10)
    local target = victim(r, 10, 0)
    local sensor = { ping = function() r.world:emit("ping") end }
    r:fire(range.prefab {}, { 0, 0, 0 }, { 0, 0, 0 }):watch(5, sensor, "ping")
    for _, speed in ipairs { -7, 7, -7 } do
      target.velocity = { speed, 0, 0 }
      r:run(1)
    end
    assert.equal(2, #r:events "custom")
    assertDistinct(r.log)
  end)

  it("differs for an explosion against something else", function()
    local function play(dodges)
      local r = range.new(60)
      local target = victim(r, 5, 0, 7)
      r:wall(10, 11)
      r.world:launch("keyRocket", { direction = { 1, 0, 0 } })
      if dodges then target.position = { 5, 50, 0 } end
      r:run(1)
      return r:events "launch"[1].key, r:events "explode"[1].key
    end
    local launch, explosion = play(false)
    local sameLaunch, otherExplosion = play(true)
    assert.equal(launch, sameLaunch)
    assert.are_not.equal(explosion, otherExplosion)
  end)

  it("stays for a blast's victim when another walks into the blast", function()
    local function play(crowded)
      local r = range.new(60)
      if crowded then victim(r, 9, 1.5, 2) end
      victim(r, 9, -2.5, 1)
      r:wall(10, 11)
      r.world:launch("keyRocket", { direction = { 1, 0, 0 } })
      r:run(0.5)
      local keys = {}
      for _, event in ipairs(r:events "damage") do keys[event.userId] = event.key end
      return keys
    end
    local alone, crowded = play(false), play(true)
    assert(alone[1] and crowded[2])
    assert.equal(alone[1], crowded[1])
  end)

  it("stays for a shot whose shooter has died, and for a fuse that outlasts an extra bounce", function()
    local grenade = range.prefab {
      collisionBehaviour = "bounce", components = { salvo.TimedFuse { delay = 0.55 } },
    }
    local function play(changed)
      local r = range.new(60)
      local owner = r.world:addTarget {}
      victim(r, 10, 0, 1)
      r.world:launch("keyBullet", { direction = { 1, 0, 0 }, owner = owner })
      r:fire(grenade, { 0, 5, 0 }, { 0, 10, 0 })
      r:run(1 / 60)
      if changed then
        owner:remove()
        victim(r, 0, 9)
      end
      r:run(1)
      local explosions = r:events "explode"
      return { r:events "damage"[1].key, explosions[#explosions].key }, #r:events "collision"
    end
    local keys, collisions = play(false)
    local changedKeys, moreCollisions = play(true)
    assert.equal(collisions + 1, moreCollisions)
    assert.same(keys, changedKeys)
  end)

  it("differs for equal things at one instant and in later steps", function()
    local r = range.new(60)
    local target = victim(r, 10, 0)
    local lasting = range.prefab { destroyOnExplosion = false, onLaunch = function(self, p)
      p:every(0.004, self, "bang")
      self.p = p
    end, bang = function(self) self.p:explode() end }
    r:fire(lasting, { 0, 50, 0 }, { 1, 0, 0 })
    for _ = 1, 3 do
      for _ = 1, 50 do
        r.world:emit("tick")
        r.world:effect("puff", { 0, 0, 0 })
        r.world:launch("keyShard")
        target:damage(0)
        target:push { 1, 0, 0 }
      end
      r:run(1 / 60)
    end
    assert.equal(3 * 50 * 5 + 1 + 12, #r.log)
    assertDistinct(r.log)
  end)

  it("follows the texts and objects in a custom event's data, but not its numbers", function()
    local function play(crowded)
      local r = range.new(60)
      local bob = crowded and victim(r, 0, 9)
      local alice = victim(r, 0, 0)
      if crowded then
        r.world:emit("score", { who = bob, id = bob.id })
        r.world:emit("chat", "bob")
      end
      r.world:emit("score", { who = alice, id = alice.id })
      r.world:emit("chat", "alice")
      r:run(1 / 60)
      return keysOf(r.log)
    end
    assert.same(play(false), { table.unpack(play(true), 3) })
  end)

  it("does not depend on predictions, or on which types a world keeps", function()
    local function play(events, predicts)
      local r = range.new(60, { events = events })
      fight(r, 0)
      for _ = 1, 60 do
        local shot = { position = { 0, 40, 0 }, direction = { 1, 0, 0 } }
        if predicts then r.world:predict("keyRocket", shot) end
        r:run(1 / 60)
      end
      return keysOf(r:events "destroy")
    end
    local keys = play(nil, false)
    assert(#keys > 10)
    assert.same(keys, play({ "destroy" }, false))
    assert.same(keys, play(nil, true))
  end)

  it("is the script's own if it gives one", function()
    local r = range.new(60)
    r.world:addWeapon "keyRail":emit("anim", { name = "press", key = "W" })
    r.world:emit("door", nil, { key = 12 })
    r.world:effect("puff", { 0, 0, 0 }, { key = "vent" })
    r:run(1 / 60)
    assert.same({ "W", 12, "vent" }, keysOf(r.log))
    scripts.assertRaises("key", function() r.world:emit("door", nil, { key = 1.5 }) end)
    scripts.assertRaises("key", function() r.world:effect("puff", { 0, 0, 0 }, { key = 0 }) end)
  end)
end)

describe("keys in JSON", function()
  local folder
  local SOURCE = [[
    salvo.projectile "dart" { maxLifeTime = 0.05 }
    local world = salvo.newWorld()
    world:launch "dart"
    world:emit("door", nil, { key = "front" })
    world:step(0.1)
    print(world:events()[1].key)]]
  before_each(function()
    folder = shell.newFolder()
    folder:write("main.lua", scripts.header .. SOURCE)
  end)
  after_each(function() folder:remove() end)

  local function run(flags)
    local result = folder:run(shell.salvo .. " run main.lua " .. flags)
    return result, select(2, result.stdout:gsub('"key":', ""))
  end

  it("are only a script's own, unless they are asked for", function()
    local result, count = run "--json"
    assert.equal(1, count)
    scripts.assertHas(result.stdout, '"key":"front"')
  end)

  for flags, quote in pairs { ["--json --keys"] = "", ["--json --keys --string-ids"] = '"' } do
    it("follow " .. flags, function()
      local result, count = run(flags)
      assert.equal(3, count)
      scripts.assertHas(result.stdout, '"key":' .. quote .. result.stderr:match "^%d+" .. quote .. "}")
      scripts.assertHas(result.stdout, '"key":"front"')
    end)
  end

  it("do not depend on what an engine met first", function()
    local usual = run "--json --keys".stderr:match "^%d+"
    folder:write("main.lua", scripts.header .. [[
      salvo.projectile "other" {}
      salvo.newWorld():launch("other", { team = "red" })]] .. "\n" .. SOURCE)
    assert.equal(assert(usual), run "--json --keys".stderr:match "^%d+")
  end)

  it("cannot be asked for without --json", function()
    local result = run "--keys"
    assert.equal(2, result.status)
    scripts.assertHas(result.stderr, "--keys needs --json")
  end)
end)
