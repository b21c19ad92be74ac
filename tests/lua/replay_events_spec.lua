local salvo = require "salvo"

local DT = 0.1

salvo.projectile "replayDart" {
  startSpeed = 20, maxLifeTime = 1, components = { salvo.ImpactDamage { damage = 10 } },
}
salvo.weapon "replayGun" {
  fireRate = 7, continuousFire = true, fireAnimBool = "firing", aimSpread = 2,
  launchers = { salvo.Launcher { projectilePrefab = "replayDart", count = 2 } },
}

local function names(events)
  local list = {}
  for index, event in ipairs(events) do list[index] = event.name or event.type end
  return table.concat(list, " ")
end

-- One step for each word, which it emits. A dash is a quiet step.
local function play(world, words)
  for word in words:gmatch "%S+" do
    if word ~= "-" then world:emit(word) end
    world:step(DT)
  end
end

local function assertChanges(world, cancelled, added, isComplete)
  local gone, new, complete = world:replayEvents()
  assert.same({ cancelled, added, isComplete ~= false }, { names(gone), names(new), complete })
end

describe("replayEvents", function()
  local world, start
  before_each(function()
    world = salvo.newWorld()
    play(world, "before")
    start = world:snapshot()
  end)

  it("is empty without a restore, and after a faithful replay", function()
    play(world, "a b c")
    assertChanges(world, "", "")
    world:restore(start)
    play(world, "a b c")
    assertChanges(world, "", "")
  end)

  it("lists each change once, and leaves new time to events()", function()
    play(world, "a b c")
    assert.is_false(world.replaying)
    world:restore(start)
    play(world, "a x c")
    assert.is_true(world.replaying)
    play(world, "d")
    assert.is_false(world.replaying)
    assertChanges(world, "b", "x")
    assertChanges(world, "", "")
  end)

  it("holds back what a partial replay may yet repeat", function()
    play(world, "a b c d")
    world:restore(start)
    assertChanges(world, "", "")
    play(world, "x -")
    assertChanges(world, "a b", "x")
    play(world, "c -")
    assertChanges(world, "d", "")
  end)

  for _, asks in ipairs { false, true } do
    local when = asks and ", after the host has heard of the first" or ""

    it("follows a second rollback in the middle of a replay" .. when, function()
      play(world, "a b c")
      world:restore(start)
      play(world, "x b")
      if asks then assertChanges(world, "a", "x") end
      world:restore(start)
      play(world, "a y c")
      assertChanges(world, asks and "x b" or "b", asks and "a y" or "y")
    end)

    it("follows a jump to a newer snapshot" .. when, function()
      play(world, "a b c")
      local newer = world:snapshot()
      world:restore(start)
      play(world, "x b")
      if asks then assertChanges(world, "a", "x") end
      world:restore(newer)
      assertChanges(world, asks and "x" or "", asks and "a" or "")
    end)
  end

  it("counts the snapshot's pending events once, and never those that a restore threw away", function()
    world:emit "pending"
    local holding = world:snapshot()
    play(world, "a")
    world:emit "unheard"
    world:restore(holding)
    assert.equal("before", names(world:events()))
    play(world, "-")
    assertChanges(world, "a", "")
  end)

  it("works across steps that take no time, and at another tick rate", function()
    world:emit "a"
    world:step(0)
    world:restore(start)
    world:emit "x"
    world:step(0)
    assertChanges(world, "a", "x")
    play(world, "b c d e")
    world:restore(start)
    world:emit "x"
    world:step(4 * DT)
    play(world, "f")
    assertChanges(world, "b c d e", "")
  end)

  it("knows a hit again in the next step", function()
    local target = world:addTarget { shape = salvo.sphere(1), position = { 0, 0, -4.8 } }
    world:launch "replayDart"
    play(world, "-")
    world:snapshot(start)
    play(world, "- - -")
    world:restore(start)
    target.position = { 0, 0, -5.4 }
    play(world, "- -")
    assert.equal("collision", world:events()[1].type)
    play(world, "-")
    assertChanges(world, "", "")
  end)

  it("pairs off events that share a script's own key", function()
    local function knock(count)
      for _ = 1, count do world:emit("knock", nil, { key = "door" }) end
    end
    knock(3)
    play(world, "- -")
    world:restore(start)
    play(world, "-")
    knock(2)
    play(world, "-")
    assertChanges(world, "knock", "")
  end)

  it("gives whole events, long after their step", function()
    local target = world:addTarget { shape = salvo.sphere(1), position = { 0, 0, -2 }, userId = 5 }
    play(world, "-")
    world:snapshot(start)
    local dart = world:launch("replayDart", { userId = 9 })
    local id = dart.id
    world:emit("made " .. "up", { score = 3 })
    play(world, "- - - - -")
    world:restore(start)
    local other = world:launch("replayDart", { direction = { 0, 1, 0 }, userId = 8 })
    play(world, "- - - - -")
    collectgarbage()
    local cancelled, added = world:replayEvents()
    assert.equal("launch made up collision damage explode destroy", names(cancelled))
    assert.same({ score = 3 }, cancelled[2].data)
    assert.equal(target, cancelled[3].target)
    -- The id has gone to another projectile, which the cancelled events must not lead to.
    assert.equal(id, other.id)
    assert.equal(other, added[1].projectile)
    assert.is_true(other.alive)
    local ghost = cancelled[3].projectile
    assert.same({ id, 9, false }, { ghost.id, ghost.userId, ghost.alive })
  end)

  it("adds an error but never cancels one", function()
    world = salvo.newWorld { onError = function() end }
    local faulty = { first = function() error "first" end, second = function() error "second" end }
    start = world:snapshot()
    world:after(0, faulty, "first")
    play(world, "- - - -")
    world:restore(start)
    world:after(0, faulty, "second")
    play(world, "- - - -")
    local cancelled, added = world:replayEvents()
    assert.same({ 0, 1 }, { #cancelled, #added })
    assert.matches("second", added[1].message)
    assert.is_number(added[1].line)
  end)

  it("changes no state", function()
    world:addTarget { shape = salvo.sphere(1), position = { 0, 0, -2 } }
    world:snapshot(start)
    world:launch("replayDart", { userId = 1 })
    play(world, "- - - - -")
    world:restore(start)
    world:launch("replayDart", { userId = 2 })
    play(world, "- - - - -")
    local unasked = world:snapshot()
    local cancelled, added = world:replayEvents()
    assert.same({ 5, 5 }, { #cancelled, #added })
    assert.is_nil(unasked:diff(world:snapshot()))
  end)

  it("outlasts the snapshot", function()
    play(world, "a b")
    world:restore(start)
    start = nil
    collectgarbage()
    collectgarbage()
    play(world, "a x c")
    assertChanges(world, "b", "x")
  end)

  it("says when the limit has lost some history", function()
    world = salvo.newWorld { maxReplayEvents = 4 }
    start = world:snapshot()
    play(world, "a b c d")
    world:restore(start)
    play(world, "- - - -")
    assertChanges(world, "a b c d", "")
    world:snapshot(start)
    play(world, "e f g h i")
    world:restore(start)
    play(world, "- - - - -")
    local cancelled, _, isComplete = world:replayEvents()
    assert.is_false(isComplete)
    assert.matches("h i$", names(cancelled))
    assertChanges(world, "", "")
  end)

  it("keeps nothing with a limit of 0", function()
    world = salvo.newWorld { maxReplayEvents = 0 }
    start = world:snapshot()
    play(world, "a")
    world:restore(start)
    play(world, "x")
    assert.is_false(world.replaying)
    assertChanges(world, "", "", false)
  end)

  it("gives up on a host that has not asked for 64 restores, and says so", function()
    for round = 0, 65 do
      if round > 0 then world:restore(start) end
      play(world, "word" .. round)
    end
    assertChanges(world, "word64", "word65", false)
  end)
end)

describe("a host that follows replayEvents", function()
  for seed = 1, 12 do
    it("believes just what happened, with seed " .. seed, function()
      local dice = salvo.newWorld { seed = seed }
      local function roll(sides) return 1 + math.floor(dice:random() * sides) end
      local world, guns = salvo.newWorld { seed = seed }, {}
      local wall = world:addTarget { shape = salvo.box { 40, 40, 1 }, position = { 0, 0, -7 } }
      for index = 1, 3 do
        guns[index] = world:addWeapon("replayGun", { userId = index })
        guns[index]:setEye({ index * 3, 0, 0 }, { 0, 0, -1 })
        guns[index]:equip()
      end
      -- The truth is a list with a link for each step, and each snapshot keeps its own.
      local past, furthest, saved, believed, changes = { tick = 0, events = {} }, 0, {}, {}, 0

      local function step()
        local gun, action = guns[roll(3)], roll(8)
        if action == 1 then gun:startFiring() elseif action == 2 then gun:stopFiring() end
        if action == 3 then wall.position = { 0, 0, -6 - dice:random() * 2 } end
        if action == 4 then world:emit("noise" .. roll(2)) end
        world:step(DT)
        past = { tick = past.tick + 1, events = world:events(), before = past }
        assert.equal(past.tick <= furthest, world.replaying)
        if past.tick <= furthest then return end
        furthest = past.tick
        for _, event in ipairs(past.events) do believed[event.key] = true end
      end

      local function ask()
        local truth, link = {}, past
        while link do
          for _, event in ipairs(link.events) do truth[event.key] = true end
          link = link.before
        end
        local cancelled, added, isComplete = world:replayEvents()
        assert(isComplete)
        for _, event in ipairs(cancelled) do
          assert(believed[event.key] and not truth[event.key] and event.time <= world.time + 1e-6)
          believed[event.key] = nil
        end
        for _, event in ipairs(added) do
          assert(truth[event.key] and not believed[event.key])
          believed[event.key] = true
        end
        changes = changes + math.min(#cancelled, #added)
        for key in pairs(truth) do assert(believed[key]) end
        if past.tick < furthest then return end
        for key in pairs(believed) do assert(truth[key]) end
      end

      for _ = 1, 400 do
        local action, slot = roll(12), roll(4)
        if action <= 2 then
          saved[slot] = { snapshot = world:snapshot(saved[slot] and saved[slot].snapshot), past = past }
        elseif action == 3 and saved[slot] then
          world:restore(saved[slot].snapshot)
          past = saved[slot].past
        elseif action == 4 then
          ask()
        else
          step()
        end
      end
      while past.tick < furthest do step() end
      ask()
      assert(changes > 0)
    end)
  end
end)

describe("keys", function()
  it("go on as they were after a restore and after a load, from between two equal events", function()
    local function finish(world)
      local keys = {}
      world:emit "twice"
      world:launch("replayDart", { position = { 5, 0, 0 } })
      for _ = 1, 8 do
        for _, event in ipairs(world:events()) do table.insert(keys, event.key) end
        world:step(DT)
      end
      return keys
    end
    local world = salvo.newWorld()
    world:addTarget { shape = salvo.box { 40, 40, 1 }, position = { 0, 0, -7 } }
    local gun = world:addWeapon "replayGun"
    gun:equip()
    gun:startFiring()
    play(world, "- - a")
    world:emit "twice"
    world:launch("replayDart", { position = { 5, 0, 0 } })
    local snapshot, bytes = world:snapshot(), world:save()
    local keys = finish(world)
    assert(#keys > 30)
    world:restore(snapshot)
    assert.same(keys, finish(world))
    assert.same(keys, finish(salvo.loadWorld(bytes)))
  end)

  it("are saved with an event that a script has kept", function()
    local world = salvo.newWorld()
    play(world, "a")
    world.data.kept = world:events()[1]
    assert.equal(assert(world.data.kept.key), salvo.loadWorld(world:save()).data.kept.key)
  end)
end)
