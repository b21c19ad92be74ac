local salvo = require "salvo"
local shell = require "shell"

local DT = 1 / 60

local function pass(world, ticks)
  for _ = 1, ticks do world:step(DT) end
end

describe("world:syncTest", function()
  local calls
  local counted = salvo.projectile "syncCounted" {
    onUpdate = function(_, p)
      calls = calls + 1
      p.data.ticks = (p.data.ticks or 0) + 1
    end,
  }
  local hiding = salvo.projectile "syncHiding" {
    onUpdate = function(_, p)
      calls = calls + 1
      if p.age > 4.5 * DT then p.data.calls = calls end
    end,
  }
  local world
  before_each(function()
    calls = 0
    world = salvo.newWorld()
  end)

  it("replays that many ticks before each step, and leaves the result alone", function()
    world:syncTest(3)
    local p = world:launch(counted)
    pass(world, 10)
    assert.equal(10, p.data.ticks)
    assert.equal(10 + (0 + 1 + 2) + 7 * 3, calls)
    local plain = salvo.newWorld()
    plain:launch(counted)
    pass(plain, 10)
    assert.is_nil(plain:snapshot():diff(world:snapshot()))
  end)

  it("names the first field that differs, and does not take the step", function()
    world:syncTest(4)
    local p = world:launch(hiding)
    assert.error_matches(function() pass(world, 20) end,
      'sync test: .* differs from the first run: projectile %d+ "syncHiding": data.calls')
    assert.is_true(p.alive)
    assert.is_true(world.time < 6.5 * DT)
  end)

  it("checks the last tick when it is switched off", function()
    world:launch(hiding)
    pass(world, 10)
    world:syncTest(4)
    pass(world, 1)
    assert.error_matches(function() world:syncTest(0) end, "a replay of 1 tick differs")
    world:syncTest(0)
    calls = 0
    pass(world, 5)
    assert.equal(5, calls)
  end)

  it("takes what the host does between steps as input, at any length of step", function()
    world:syncTest(8)
    local shots = {}
    for tick = 1, 20 do
      if tick % 3 == 0 then shots[#shots + 1] = world:launch(counted) end
      world.data.tick = tick % 5 == 0 and tick or world.data.tick
      world:step(tick / 1000)
    end
    world:syncTest(0)
    for index, p in ipairs(shots) do assert.equal(21 - 3 * index, p.data.ticks) end
  end)

  it("reports each event once, and none as replayed", function()
    world:syncTest(4)
    world:launch(salvo.projectile "syncBrief" { components = { salvo.TimedFuse { delay = 3.5 * DT } } })
    local explosions = 0
    for _ = 1, 12 do
      world:step(DT)
      for _, event in ipairs(world:events()) do
        if event.type == "explode" then explosions = explosions + 1 end
      end
    end
    assert.equal(1, explosions)
  end)

  it("does not blame a reload or an error", function()
    local source = 'require("salvo").projectile "syncEdited" { onUpdate = function(_, p) %s end }'
    local errors = 0
    world = salvo.newWorld { onError = function() errors = errors + 1 end }
    world:syncTest(4)
    assert(salvo.loadString(source:format "p.data.n = 1", "edited.lua"))
    local p = world:launch "syncEdited"
    pass(world, 6)
    assert(salvo.loadString(source:format "p.data.n = 2 assert(p.age < 8.5 / 60)", "edited.lua"))
    pass(world, 10)
    assert.same({ 2, 1 }, { p.data.n, errors })
  end)

  it("refuses too many ticks", function()
    assert.error_matches(function() world:syncTest(601) end, "ticks")
  end)
end)

describe("--sync-test", function()
  local folder
  before_each(function() folder = shell.newFolder() end)
  after_each(function() folder:remove() end)

  local function writeGame(counter)
    folder:write("game.lua", ([[
      local salvo = require "salvo"
      local hidden = {}
      salvo.projectile "tracer" {
        onUpdate = function(_, p)
          local counter = %s
          counter.n = (counter.n or 0) + 1
          p.data.seen = counter.n
          if counter.n == 3 then print "third" end
        end,
      }
      salvo.scene "main" { seconds = 0.5, setup = function(_, world) world:launch "tracer" end }
    ]]):format(counter))
  end

  it("changes nothing that a sound script prints or raises", function()
    writeGame "p.data"
    local plain, tested = folder:salvo "run game.lua --json", folder:salvo "run game.lua --json --sync-test 8"
    assert.same({ 0, plain.stdout }, { tested.status, tested.stdout })
    assert.equal(1, select(2, tested.stderr:gsub("third", "")))
    assert.equal(0, folder:salvo "check game.lua --sync-test --seconds 0.2".status)
  end)

  it("stops a run at state in a file's locals", function()
    writeGame "hidden"
    local result = folder:salvo "run game.lua --sync-test 8"
    assert.equal(1, result.status)
    assert.matches('"tracer": data.seen is 1 .*2', result.stderr)
  end)

  it("lets check list that state at its definition", function()
    writeGame "hidden"
    assert.equal(0, folder:salvo "check game.lua --seconds 0.2".status)
    local result = folder:salvo "check game.lua --sync-test --seconds 0.2"
    assert.equal(1, result.status)
    assert.matches("^game.lua:3: sync test: [^\n]*data.seen[^\n]*\nChecked [^\n]*1 error", result.stdout)
  end)

  it("has a limit", function()
    writeGame "p.data"
    assert.matches("at most 600", folder:salvo "run game.lua --sync-test 601".stderr)
  end)
end)
