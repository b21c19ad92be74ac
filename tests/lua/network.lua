-- A server's and a client's worlds with the same bodies, for the specs of records.
local salvo = require "salvo"
local assert = require "luassert"

local network = { SHOOTER = 1, VICTIM = 2 }

local Peer = {}
Peer.__index = Peer

local function adopt(make)
  local peer = setmetatable({ log = {}, errors = {}, rate = 60 }, Peer)
  peer.world = make(function(err) table.insert(peer.errors, err.message) end)
  return peer
end

-- The shooter is at the origin, and the victim's surface 30 m down -z.
function network.peer(replication, options)
  options = options or {}
  local peer = adopt(function(onError)
    options.seed, options.gravity, options.onError = options.seed or 1, 10, onError
    return salvo.newWorld(options)
  end)
  local world = peer.world
  peer.shooter = world:addTarget { shape = salvo.sphere(0.5), userId = network.SHOOTER, team = "red" }
  peer.victim = world:addTarget {
    shape = salvo.sphere(1), position = { 0, 0, -31 }, userId = network.VICTIM, health = 100,
  }
  world:replicate(replication)
  world.cosmetic = replication.role == "client"
  return peer
end

function network.server(options) return network.peer({ role = "server" }, options) end
function network.watcher(options) return network.peer({ role = "client" }, options) end

function network.player(options)
  return network.peer({ role = "client", predicts = { network.SHOOTER }, timeout = 0.5 }, options)
end

function network.load(save)
  return adopt(function(onError) return salvo.loadWorld(save, { onError = onError }) end)
end

function Peer:arm(name, direction)
  self.weapon = self.world:addWeapon(name, { owner = self.shooter })
  self.weapon:setEye({ 0, 0, 0 }, direction or { 0, 0, -1 })
  self.weapon:equip()
  return self.weapon
end

function Peer:run(seconds)
  for _ = 1, math.floor(seconds * self.rate + 0.5) do
    self.world:step(1 / self.rate)
    for _, event in ipairs(self.world:events()) do table.insert(self.log, event) end
  end
  assert.same({}, self.errors)
  return self
end

-- Those of a type, or the custom ones of a name.
function Peer:events(wanted)
  local found = {}
  for _, event in ipairs(self.log) do
    if (event.type == "custom" and event.name or event.type) == wanted then table.insert(found, event) end
  end
  return found
end

function Peer:only()
  local records = self.world:takeRecords()
  assert.equal(1, #records)
  return records[1]
end

-- The same projectiles in the same places, in any order.
function network.assertSameFlights(expected, actual, count, tolerance)
  local others = actual.world:projectiles()
  assert.equal(count, expected.world.projectileCount)
  assert.equal(count, #others)
  for _, p in ipairs(expected.world:projectiles()) do
    local nearest, least = nil, math.huge
    for index, other in ipairs(others) do
      local distance = other.prefab == p.prefab and other.position:distance(p.position) or math.huge
      if distance < least then nearest, least = index, distance end
    end
    assert.near(0, least, tolerance or 1e-3)
    table.remove(others, nearest)
  end
end

return network
