-- Every bundled weapon's shots fly alike in a world that has only their records, three ticks late.
local network = require "network"
local salvo = require "salvo"

assert(salvo.load "scripts")

local TICKS, LATE = 90, 3

local function furnish(peer)
  peer.world:addCollider { shape = salvo.plane { 0, 1, 0 }, position = { 0, -1.5, 0 } }
  peer.victim.health = 1e9
  return peer
end

describe("the records of", function()
  for _, weapon in ipairs(salvo.definitions "weapon") do
    local launches = weapon.launchers[1] and weapon.launchers[1].projectilePrefab
    if weapon.fireType == "instantHit" or launches and weapon.fireType ~= "custom" then
      it(weapon.name .. " give the same flights", function()
        local server, watcher = furnish(network.server()), furnish(network.watcher { history = 1 })
        local w, sent, count = server:arm(weapon), {}, 0
        watcher:run(1)
        server:run(1)
        w:startFiring()
        for tick = 1, TICKS + LATE + 10 do
          if tick == TICKS then w:stopFiring() end
          sent[tick] = server:run(1 / 60).world:takeRecords()
          watcher:run(1 / 60)
          for _, record in ipairs(sent[tick - LATE] or {}) do
            assert.equal("new", watcher.world:receiveRecord(record))
            count = count + 1
          end
        end
        assert.is_true(count > 0)
        network.assertSameFlights(server:run(0.1), watcher:run(0.1), server.world.projectileCount, 2e-3)
        assert.equal(#server:events "collision", #watcher:events "collision")
        assert.equal(#server:events "fire", #watcher:events "fire")
      end)
    end
  end
end)
