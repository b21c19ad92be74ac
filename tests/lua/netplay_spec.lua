-- The demo's netplay scene, playing itself with no window.
local salvo = require "salvo"

describe("the netplay scene", function()
  lazy_setup(function() assert(salvo.load "scripts") end)

  -- Presses a key on each of the first ticks, and gives the hits that each side shows, by shot.
  local function play(keys, seconds)
    local world, hits = salvo.startScene "netplay", { client = {}, server = {} }
    local host = salvo.host
    host.hasPlayer = function() return true end
    host.wasPressed = function(key) return keys[math.floor(world.time * 60 + 1.5)] == key end
    finally(function() host.hasPlayer, host.wasPressed = nil, nil end)
    for _ = 1, seconds * 60 do
      world:step(1 / 60)
      for side, view in pairs(world.data.views) do
        for _, hit in ipairs(view.hits) do hits[side][hit.number] = hit end
      end
    end
    assert.same({}, world:errors())
    return hits.client, hits.server, world
  end

  it("draws the same hitboxes for the server as the client saw, at another latency too", function()
    local seen, dealt = play({ "E", "E" }, 3)
    assert.is_not_nil(next(seen))
    for number, hit in pairs(seen) do
      assert.equal(hit.part, dealt[number].part)
      -- The input takes half of 300 ms, and the client's bullet about 7 m at 60 m/s.
      assert.near(0.15 - 7 / 60, dealt[number].shownAt - hit.shownAt, 0.03)
      for index, capsule in ipairs(hit.capsules) do
        assert.near(0, capsule.to:distance(dealt[number].capsules[index].to), 1e-3)
      end
    end
  end)

  it("has the server deny most hits with compensation off", function()
    local seen, dealt = play({ "C" }, 3)
    local balance = 0
    for number in pairs(seen) do balance = balance + (dealt[number] and -1 or 1) end
    assert.is_true(balance > 0)
  end)
end)
