---The methods that a world has for sending shots to other worlds. What is behind them is loaded on first
---use, which keeps making an engine quick.
local kinds = require "salvo.core.kinds"
local native = require "salvo.core.native"
local replication = require "salvo.core.replication"
local salvo = require "salvo"

local MAX_SKIPPED = 1000

local field = salvo.field
local USER_ID = field { type = "integer", required = true }
local COUNT = field { type = "integer", min = 0, max = 1 << 48, required = true }
local OPTIONS = field {
  required = true,
  fields = {
    role = field { type = "string", choices = { "server", "client" }, required = true },
    predicts = field { of = USER_ID, default = {} },
    timeout = field { default = 1, above = 0, max = 60 },
    tolerance = field { default = 0.05, min = 0, max = native.largestMagnitude },
  },
}

local methods = {}

local function need(world, method, role)
  local replicator = replication.find(world)
  if not replicator or role and replicator.role ~= role then
    salvo.fail(('%s needs world:replicate { role = "%s" }'):format(method, role or 'server" or "client'))
  end
  return replicator
end

local function refuseInPrediction(world, method)
  if world.predicting then salvo.fail(method .. " cannot be called during a prediction") end
end

function methods.replicate(world, options)
  local replicator = replication.find(world)
  refuseInPrediction(world, "replicate")
  options = salvo.check(OPTIONS, options, "options")
  if options.role == "server" and options.predicts[1] then salvo.fail "only a client predicts" end
  for _, userId in ipairs(options.predicts) do
    if userId == 0 then salvo.fail "predicts must list the userIds of shooters, and 0 is none" end
  end
  if not replicator then
    replicator = require "salvo.net.replicator".new(world)
    replication.attach(world, world:addObject("replicator", nil, { state = replicator }))
  end
  replicator:configure(options)
end

function methods.launchShot(world, prefab, options)
  return need(world, "launchShot"):launch(prefab, options)
end

function methods.takeRecords(world)
  local replicator = need(world, "takeRecords", "server")
  refuseInPrediction(world, "takeRecords")
  local records = table.move(replicator.untaken, replicator.taken + 1, #replicator.untaken, 1, {})
  replicator.untaken, replicator.taken = {}, 0
  return records
end

function methods.receiveRecord(world, text)
  local replicator = need(world, "receiveRecord", "client")
  refuseInPrediction(world, "receiveRecord")
  return replicator:receive(text)
end

function methods.readRecord(world, text)
  replication.find(world)
  return require "salvo.net.record".read(world, text)
end

function methods.shotCount(world, shooter)
  return need(world, "shotCount").counts[salvo.check(USER_ID, shooter, "shooter")] or 0
end

function methods.skipShots(world, shooter, count)
  local counts = need(world, "skipShots", "server").counts
  refuseInPrediction(world, "skipShots")
  shooter, count = salvo.check(USER_ID, shooter, "shooter"), salvo.check(COUNT, count, "count")
  counts[shooter] = math.max(counts[shooter] or 0, math.min(count, (counts[shooter] or 0) + MAX_SKIPPED))
end

-- A script's own method of one of these names replaces it for scripts, but not for salvo.h.
local forHosts = {}
native.core.net = forHosts
for name, method in pairs(methods) do
  kinds.worldMethods[name], forHosts[name] = native.keepCaller(method), method
end

function forHosts.peekRecord(world)
  local replicator = need(world, "taking a record", "server")
  refuseInPrediction(world, "salvo_world_take_record")
  return replicator.untaken[replicator.taken + 1]
end

function forHosts.dropRecord(world)
  local replicator = replication.find(world)
  if replicator.taken + 1 < #replicator.untaken then
    replicator.taken = replicator.taken + 1
  else
    replicator.untaken, replicator.taken = {}, 0
  end
end

-- Most engines never ask, so this is loaded on first use.
function salvo.fingerprint() return require "salvo.net.fingerprint".take() end
salvo.compareFingerprint = native.keepCaller(function(other)
  return require "salvo.net.fingerprint".compare(other)
end)
native.core.fingerprint, native.core.compareFingerprint = salvo.fingerprint, salvo.compareFingerprint
