-- The demo's boss and survivors scenes, playing themselves with no window.
local salvo = require "salvo"
local shell = require "shell"

local function play(world, seconds, onEvent)
  for _ = 1, seconds * 60 do
    world:step(1 / 60)
    for _, event in ipairs(world:events()) do
      assert(event.type ~= "error", event.message)
      onEvent(event)
    end
  end
end

describe("the scene", function()
  local folder = nil
  lazy_setup(function()
    folder = shell.newFolder()
    assert.equal(0, shell.run("cp -R scripts/. " .. shell.quote(folder.path)).status)
    assert(salvo.load(folder.path))
  end)
  lazy_teardown(function() folder:remove() end)

  it("boss plays its three patterns, with grazes and bombs, and keeps its shots in the field", function()
    local world, prefabs, grazes, phaseEndedAt, bombed = salvo.startScene "boss", {}, 0, -1, 0
    play(world, 30, function(event)
      if event.type == "launch" then prefabs[event.prefab] = prefabs[event.prefab] or event.time end
      if event.name == "graze" then grazes = grazes + 1 end
      if event.type == "death" then phaseEndedAt = event.time end
      if event.type ~= "destroy" then return end
      local beyond = math.max(math.abs(event.position.x) - 9, math.abs(event.position.y) - 8)
      assert(beyond < 1e-3 and (event.reason ~= "outOfBounds" or beyond > -1e-3), event.reason)
      if event.reason == "cancelled" and event.time > phaseEndedAt + 0.1 then
        assert(event.prefab ~= "pilotDart")
        bombed = bombed + 1
      end
    end)
    assert.is_true(prefabs.rosePetal < prefabs.lance and prefabs.lance < prefabs.willowSpark)
    assert.is_true(grazes > 10 and bombed > 10)
  end)

  it("boss takes up a pattern that is saved in mid-fight", function()
    local world = salvo.startScene "boss"
    local function lastVolley()
      local count, time = 0, nil
      play(world, 1, function(event)
        if event.type == "launch" and event.prefab == "rosePetal" then
          count, time = event.time == time and count + 1 or 1, event.time
        end
      end)
      return count
    end
    -- The rank starts at 0.4, so a ring has 5 + 1.6 petals, cut to a whole number.
    assert.equal(6, lastVolley())
    folder:write("patterns/rose.lua", (shell.read "scripts/patterns/rose.lua":gsub("return 5 ", "return 9 ")))
    assert(salvo.reload())
    assert.equal(10, lastVolley())
  end)

  it("survivors stacks its five upgrades, and its walkers come back as the same targets", function()
    local world, deaths, mostDeaths, kinds, last = salvo.startScene "survivors", {}, 0, {}, nil
    play(world, 20, function(event)
      if event.type == "death" then
        deaths[event.target] = (deaths[event.target] or 0) + 1
        mostDeaths = math.max(mostDeaths, deaths[event.target])
      end
      if event.type == "damage" then kinds[event.kind or "bite"] = true end
      if event.type == "launch" then last = event.projectile end
    end)
    assert.is_true(mostDeaths >= 2 and kinds.impact and kinds.fire)
    for _, name in ipairs { "Fork", "Piercing", "Rebound", "ApplyStatus", "HomingMovement" } do
      assert.is_table(last:getComponent(name), name)
    end
  end)

  for scene, summary in pairs { boss = "[1-9]%d* grazes", survivors = "[1-9]%d* walkers killed" } do
    it(scene .. " loads what it needs under salvo run", function()
      local result = shell.run(("%s run scripts/scenes/%s.lua --seconds 5"):format(shell.salvo, scene))
      assert.same({ 0, "" }, { result.status, result.stderr })
      assert.matches(summary, result.stdout)
    end)
  end
end)
