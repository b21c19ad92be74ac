---Flies a prefab over flat ground, and records where it and all that it launches go.
local salvo = require "salvo"
local host = require "tools.host"

local flights = {}

---@class tools.Sample
---@field time number
---@field position any
---@field velocity any That with which it arrived.

---@class tools.Mark: tools.Sample
---@field kind "steering"|"bounce"|"contact"|"split"|"explosion"|"end"
---@field note string
---@field steering? string

---@class tools.Track
---@field samples tools.Sample[]
---@field marks tools.Mark[]
---@field handle any
---@field steering string?
---@field due? tools.Sample Where it was when a steering's delay ran out.
---@field contact? table The last collision, until it is known what came of it.

---@class tools.Flight
---@field label string
---@field tracks tools.Track[] The projectile's, and then those of its fragments.
---@field fragments integer Of which only the first are followed.
---@field seconds number
---@field damage number To the target.

local MAX_TRACKS = 200
local MAX_PROJECTILES = 20000
local INSTANT = 1e-6

local Recorder = {}
Recorder.__index = Recorder

local function addSample(track, sample)
  local samples = track.samples
  local last, before = samples[#samples], samples[#samples - 1]
  -- One that lies still needs no more than the start and the end of that.
  if before and before.position == last.position and last.position == sample.position then
    samples[#samples] = sample
  elseif not last or sample.time > last.time + INSTANT then
    samples[#samples + 1] = sample
  end
end

local function addMark(track, sample, kind, note)
  addSample(track, sample)
  local mark = { kind = kind, note = note, time = sample.time }
  mark.position, mark.velocity = sample.position, sample.velocity
  track.marks[#track.marks + 1] = mark
  return mark
end

local function sampleOf(p) return { time = p.world.time, position = p.position, velocity = p.velocity } end

local function sampleAt(event)
  return { time = event.time, position = event.position, velocity = event.velocity }
end

-- No event tells of a change of steering, so a timer notes where it is whenever one is due.
local function watchDelays(track, world)
  local p, watcher = track.handle, {}
  function watcher.note()
    if p.alive then track.due = sampleOf(p) end
  end
  for _, component in ipairs(p.prefab.components) do
    local left = (component.activationDelay or 0) - p.age
    if left > 0 then world:after(left, watcher, "note") end
  end
end

function Recorder:follow(p, sample)
  local track = { handle = p, samples = { sample }, marks = {}, steering = p.steering }
  self.tracks[#self.tracks + 1], self.byHandle[p] = track, track
  if p.alive then watchDelays(track, self.world) end
end

local function noteSteering(track, sample)
  local name = track.handle.steering
  if name and name ~= track.steering then addMark(track, sample, "steering", name).steering = name end
  track.steering = name
end

local function noteDueSteering(track, time)
  if not track.due or track.due.time > time then return end
  noteSteering(track, track.due)
  track.due = nil
end

-- A collision was a bounce if the projectile is next seen off the surface, on the side that it came from.
local function settleContact(track, sample)
  local contact = track.contact
  if not contact or sample.time <= contact.mark.time + INSTANT then return end
  track.contact = nil
  local isFree = track.handle.state ~= "attached" and sample.position ~= contact.mark.position
  if isFree and (sample.position - contact.mark.position):dot(contact.normal) > -1e-3 then
    contact.mark.kind, contact.mark.note = "bounce", "bounces off " .. contact.what
  end
end

local STATES = {
  flying = "is still flying", stopped = "has stopped", attached = "is stuck", rigidbody = "is still there",
}
local ENDINGS = { expired = "expires", destroyed = "is destroyed" }

function Recorder:noteEvent(track, event)
  local sample = sampleAt(event)
  noteDueSteering(track, event.time)
  settleContact(track, sample)
  if event.type == "collision" then
    local what = event.target and "the target" or "the ground"
    track.contact = { mark = addMark(track, sample, "contact", "hits " .. what), what = what }
    track.contact.normal = event.normal
  elseif event.type == "explode" then
    self.explosions[#self.explosions + 1] = addMark(track, sample, "explosion", "explodes")
  elseif event.type == "destroy" and ENDINGS[event.reason] then
    addMark(track, sample, "end", ENDINGS[event.reason])
  end
end

-- An explosion at whose place and time something is launched is a split.
function Recorder:noteSplits(launches)
  for _, mark in ipairs(self.explosions) do
    local count = 0
    for _, launch in ipairs(launches) do
      local isThen = math.abs(launch.time - mark.time) <= INSTANT
      if isThen and launch.position:distance(mark.position) < 0.01 then count = count + 1 end
    end
    if count > 0 then mark.kind, mark.note = "split", "splits into " .. count end
  end
  self.explosions = {}
end

function Recorder:readEvents()
  local launches = {}
  for _, event in ipairs(self.world:events()) do
    local track = self.byHandle[event.projectile or false]
    if event.type == "damage" then
      if event.target == self.target then self.damage = self.damage + event.amount end
    elseif event.type == "launch" and not track then
      launches[#launches + 1], self.fragments = event, self.fragments + 1
      if #self.tracks <= MAX_TRACKS then self:follow(event.projectile, sampleAt(event)) end
    elseif track and event.type ~= "launch" then
      self:noteEvent(track, event)
    end
  end
  self:noteSplits(launches)
end

---@return boolean # Whether any that it follows is left.
function Recorder:sampleAll()
  local isAnyLeft = false
  for _, track in ipairs(self.tracks) do
    if track.handle.alive then
      local sample = sampleOf(track.handle)
      noteDueSteering(track, sample.time)
      settleContact(track, sample)
      noteSteering(track, sample)
      addSample(track, sample)
      isAnyLeft = true
    end
  end
  return isAnyLeft
end

local function newRecorder(setup, onError)
  local world = salvo.newWorld {
    wind = setup.wind,
    maxProjectiles = MAX_PROJECTILES,
    events = { "launch", "collision", "explode", "destroy", "damage" },
    onError = onError,
  }
  world:addCollider { shape = salvo.plane { 0, 1, 0 } }
  local target = setup.target and world:addTarget {
    shape = salvo.sphere(setup.target.radius), position = setup.target.position,
    velocity = setup.target.velocity,
  }
  local recorder = { world = world, target = target, tracks = {}, byHandle = {}, explosions = {} }
  recorder.fragments, recorder.damage = 0, 0
  return setmetatable(recorder, Recorder)
end

---@param name string
---@param direction any
---@param setup tools.Setup
---@param onError function
---@return tools.Flight
function flights.fly(name, direction, setup, onError)
  local recorder = newRecorder(setup, onError)
  local world, aim = recorder.world, setup.target and setup.target.isAim and recorder.target or nil
  local p = world:launch(name,
    { position = setup.muzzle, direction = direction, speed = setup.speed, aim = aim })
  if not p then host.misuse("'%s' cannot be launched", name) end
  recorder:follow(p, sampleOf(p))
  repeat
    world:step(math.min(1 / setup.rate, setup.seconds - world.time))
    recorder:readEvents()
  until not recorder:sampleAll() or world.time >= setup.seconds - INSTANT

  local seconds = 0
  for _, track in ipairs(recorder.tracks) do
    if track.handle.alive then
      addMark(track, sampleOf(track.handle), "end", STATES[track.handle.state])
    end
    seconds = math.max(seconds, track.samples[#track.samples].time)
  end
  return {
    label = name, tracks = recorder.tracks, fragments = recorder.fragments, seconds = seconds,
    damage = recorder.damage,
  }
end

return flights
