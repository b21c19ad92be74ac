-- Zones and patterns in worlds that replicate their shots.
local network = require "network"
local salvo = require "salvo"

local steps = salvo.steps

local petal = salvo.projectile "sharedPetal" { startSpeed = 5 }
local bloom = salvo.pattern "sharedBloom" {
  prefab = petal,
  steps.wait(0.1),
  steps.fire { ring = 3, angle = function(v) return v.random(0, 120) end, play = {
    steps.wait(0.1), steps.fire { angle = function(v) return v.random(0, 360) end },
  } },
}
local seed = salvo.projectile "sharedSeed" {
  startSpeed = 10,
  onLaunch = function(_, p)
    p:play(bloom)
    p.world:addZone { shape = salvo.sphere(0.1), attachedTo = p, mask = { "targets" } }
  end,
}
salvo.weapon "sharedSower" { launchers = { salvo.Launcher { projectilePrefab = seed } } }

describe("a recorded shot that plays a pattern", function()
  for _, lag in ipairs { 0, 0.15, 0.5 } do
    it(("flies the same through a slow field, when its record is %g s late"):format(lag), function()
      local server, watcher = network.server(), network.watcher { seed = 9, history = 1 }
      for _, peer in ipairs { server, watcher } do
        peer.world:addZone { shape = salvo.box { 50, 50, 50 }, position = { 0, 0, -26.5 }, timeScale = 0.5 }
        peer:run(0.1)
      end
      server:arm "sharedSower":shoot()
      watcher:run(lag).world:receiveRecord(server:only())
      server:run(1)
      watcher:run(1 - lag)
      network.assertSameFlights(server, watcher, 1 + 3 + 3)
      -- It takes 0.15 s to reach the field, and then goes at half its speed.
      assert.near(-1.5 - 5 * 0.85, watcher.world:projectiles()[1].position.z, 1e-3)
    end)
  end

  it("takes its pattern's shots and its zone with it, when its prediction is withdrawn", function()
    local player = network.player()
    player:arm "sharedSower":shoot()
    assert.same({ 7, 1 }, { player:run(0.4).world.projectileCount, #player.world:zones() })
    assert.same({ 0, 0 }, { player:run(0.2).world.projectileCount, #player.world:zones() })
  end)
end)
