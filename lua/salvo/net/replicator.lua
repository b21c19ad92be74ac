---Numbers a world's shots, and matches those that a client predicted with its server's records.
local describing = require "salvo.net.describing"
local flying = require "salvo.net.flying"
local native = require "salvo.core.native"
local numberSet = require "salvo.net.numberSet"
local record = require "salvo.net.record"
local replication = require "salvo.core.replication"
local salvo = require "salvo"
local savedValues = require "salvo.core.savedValues"
local shots = require "salvo.weapons.shots"

local MAX_UNTAKEN = 100000
local MAX_SECONDS_APART = 60

---The state of a scripted object, so that snapshots and saves hold it.
---@class salvo.Replicator
---@field world salvo.World
---@field role "server"|"client"
---@field predicts table<integer, true> By userId.
---@field timeout number
---@field tolerance number
---@field counts table<integer, integer> The last number in each sequence.
---@field untaken string[] A server's records.
---@field taken integer How many of them a C host has had.
---@field received table<integer, salvo.NumberSet> By sequence.
---@field cancelled table<integer, salvo.NumberSet>
---@field predictions table<integer, salvo.PendingShot> By key.
local Replicator = savedValues.nameClass("replicator", {})
Replicator.__index = Replicator

---A prediction that waits for its record, or a record that waits for its time.
---@class salvo.PendingShot
---@field replicator salvo.Replicator
---@field record string
---@field shooter integer
---@field number integer
---@field key integer
---@field launched salvo.Projectile[]
---@field timer salvo.Timer
local Pending = savedValues.nameClass("pending shot", {})
Pending.__index = Pending

---@param world salvo.World
---@return salvo.Replicator
function Replicator.new(world)
  return setmetatable({
    world = world, counts = {}, untaken = {}, taken = 0, received = {}, cancelled = {}, predictions = {},
  }, Replicator)
end

---A server that becomes a client is a late joiner's copy, which has every shot so far.
---@param options table Checked.
function Replicator:configure(options)
  if self.role == "client" and options.role == "server" then salvo.fail "a client cannot become a server" end
  if self.role == "server" and options.role == "client" then
    self.untaken, self.taken = {}, 0
    for sequence, count in pairs(self.counts) do self.received[sequence] = numberSet.new(count) end
  end
  self.role, self.timeout, self.tolerance = options.role, options.timeout, options.tolerance
  self.predicts = {}
  for _, userId in ipairs(options.predicts) do self.predicts[userId] = true end
end

local function note(sets, sequence, number)
  sets[sequence] = sets[sequence] or numberSet.new()
  numberSet.add(sets[sequence], number)
end

local function tell(world, name, shot) world:emit(name, { shooter = shot.shooter, number = shot.number }) end

function Pending:cancel()
  local replicator = self.replicator
  replicator.predictions[self.key] = nil
  note(replicator.cancelled, self.shooter, self.number)
  replication.withdraw(replicator.world, self.key)
  tell(replicator.world, "shotCancelled", self)
end

function Replicator:predict(shot, text, launched)
  local pending = setmetatable({
    replicator = self, record = text, shooter = shot.shooter, number = shot.number, key = flying.keyOf(shot),
    launched = launched,
  }, Pending)
  pending.timer = self.world:after(self.timeout, pending, "cancel")
  self.predictions[pending.key] = pending
end

function Replicator:fire(described, given, point)
  local world, sequence, launched = self.world, flying.sequenceOf(described), {}
  if #self.untaken >= MAX_UNTAKEN then
    salvo.fail(("%d records are waiting: a server must call takeRecords"):format(MAX_UNTAKEN))
  end
  described.number = (self.counts[sequence] or 0) + 1
  described.seed = native.hashText(string.pack("<i8", world.seed)) >> 48
  local text = record.write(described)
  local shot = record.read(world, text)
  flying.check(world, shot)
  self.counts[sequence] = shot.number
  if self.role == "client" then self:predict(shot, text, launched) end
  local hasLeft, refusal, isClamped = flying.own(world, shot, given, launched, point)
  if hasLeft and self.role == "server" then table.insert(self.untaken, text) end
  return hasLeft, refusal, launched[1], isClamped
end

---@param prefab any
---@param options? salvo.ShotOptions
---@return salvo.Projectile?
---@return string|boolean|nil # As from world:launch.
function Replicator:launch(prefab, options)
  local shot, given = describing.launch(self.world, prefab, options)
  if self.world.predicting then return nil end
  if self.role == "client" and not self.predicts[flying.sequenceOf(shot)] then return nil end
  local _, refusal, p, isClamped = self:fire(shot, given)
  return p, refusal or isClamped
end

---Takes the place of shots.discharge.
---@param weapon salvo.WeaponState
---@param mode salvo.FireMode
---@param overrides? table
---@param announces? boolean
---@return boolean
function Replicator:discharge(weapon, mode, overrides, announces)
  if self.role == "client" and not self.predicts[describing.shooterOf(weapon)] then return true end
  local shot, given, point = describing.discharge(weapon, mode, overrides, announces)
  if not given[1] then return true end
  local hasLeft, refusal = self:fire(shot, given, point)
  if refusal and not weapon.isRemoved then shots.reportRefusal(weapon, refusal) end
  if hasLeft or weapon.shotHasLeft == nil then weapon.shotHasLeft = hasLeft end
  return hasLeft
end

local function show(world, shot)
  local refusal = flying.foreign(world, shot)
  if refusal then salvo.fail("a record's shot was not launched: " .. refusal) end
end

function Pending:show()
  local world = self.replicator.world
  show(world, record.read(world, self.record))
end

local function hasShownAnEnd(pending)
  for _, p in ipairs(pending.launched) do
    if not p.alive then return true end
  end
  return #pending.launched == 0
end

-- The true shot takes over where the wrong one has got to. If that has shown an impact, there is no second.
local function correct(world, shot, pending, predictedAt)
  local isQuiet = not pending or hasShownAnEnd(pending)
  shot.time, shot.announces = math.min(shot.time, predictedAt), false
  replication.withdraw(world, flying.keyOf(shot))
  tell(world, "shotCorrected", shot)
  if isQuiet then replication.quietly(world, show, world, shot) else show(world, shot) end
  return "corrected"
end

---@param text string
---@return salvo.RecordOutcome
function Replicator:receive(text)
  local world = self.world
  local shot = record.read(world, text)
  local sequence, key = flying.sequenceOf(shot), flying.keyOf(shot)
  if numberSet.has(self.received[sequence], shot.number) then return "duplicate" end
  if math.abs(shot.time - world.time) > MAX_SECONDS_APART then
    salvo.fail(("the record is of time %g and this world is at %g, which is more than %d s apart")
      :format(shot.time, world.time, MAX_SECONDS_APART))
  end
  flying.check(world, shot)

  local pending = self.predictions[key]
  local predicted = pending and record.read(world, pending.record)
  note(self.received, sequence, shot.number)
  self.counts[sequence] = math.max(self.counts[sequence] or 0, shot.number)
  if pending then
    self.predictions[key] = nil
    pending.timer:cancel()
    if not record.agree(predicted, shot, self.tolerance) then
      return correct(world, shot, pending, predicted.time)
    end
    tell(world, "shotConfirmed", shot)
    return "confirmed"
  elseif numberSet.has(self.cancelled[sequence], shot.number) then
    return correct(world, shot, nil, world.time)
  elseif shot.time > world.time + 1e-6 then
    world:after(shot.time - world.time, setmetatable({ replicator = self, record = text }, Pending), "show")
  else
    show(world, shot)
  end
  return "new"
end

shots.findReplicator = replication.find

return Replicator
