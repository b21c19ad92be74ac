---Counts what a weapon does to a target, from events alone, so that any script's damage is counted.

-- A launch further than this from a shot's muzzle is a fragment that was only born at the same instant.
local MUZZLES_APART = 3

---What left a muzzle, with the fragments that came of it.
---@class tools.Round
---@field shot integer
---@field hasHit? boolean

---@class tools.Tally
---@field weapon any
---@field target any
---@field start number
---@field fireType string
---@field raysPerShot integer
---@field shotTimes number[] Since the start, like the other times.
---@field lastFire? table The event.
---@field roundOf table<integer, tools.Round> By a projectile's id.
---@field rounds integer
---@field hits integer
---@field damage number
---@field lastBlowTime number
---@field lastShotToLand? integer
---@field firstSpeed? number Of the first projectile.
---@field killTime? number
---@field shotsToKill? integer
local Tally = {}
Tally.__index = Tally

local function raysPerShot(weapon, mode, fireType)
  if fireType ~= "instantHit" then return fireType == "melee" and 1 or 0 end
  local rays = 0
  for _, launcher in ipairs(weapon:getField("launchers", mode)) do rays = rays + launcher.count end
  return math.max(rays, 1)
end

---@param weapon any
---@param mode integer
---@param target any
---@param start number The world's time.
---@return tools.Tally
function Tally.new(weapon, mode, target, start)
  local fireType = weapon:getField("fireType", mode)
  return setmetatable({
    weapon = weapon, target = target, start = start, fireType = fireType,
    raysPerShot = raysPerShot(weapon, mode, fireType),
    shotTimes = {}, roundOf = {}, rounds = 0, hits = 0, damage = 0, lastBlowTime = 0,
  }, Tally)
end

-- No event names a fragment's parent, but as a rule something happens to the parent at that time and place.
function Tally:roundOfParent(launch, events)
  local round, least = nil, math.huge
  for _, event in ipairs(events) do
    local known = event.time == launch.time and event.type ~= "launch" and event.position and event.projectile
      and self.roundOf[event.projectile.id]
    local distance = known and event.position:distance(launch.position)
    if distance and distance < least then round, least = known, distance end
  end
  return round
end

local COUNT = {}

function COUNT.fire(self, event)
  if event.source ~= self.weapon then return end
  table.insert(self.shotTimes, event.time - self.start)
  self.lastFire, self.rounds = event, self.rounds + self.raysPerShot
end

function COUNT.launch(self, event, events)
  local fire = self.lastFire
  if not fire or event.owner ~= fire.owner then return end
  if event.time == fire.time and event.position:distance(fire.position) < MUZZLES_APART then
    self.roundOf[event.projectile.id], self.rounds = { shot = #self.shotTimes }, self.rounds + 1
    self.firstSpeed = self.firstSpeed or event.velocity:length()
  else
    self.roundOf[event.projectile.id] = self:roundOfParent(event, events)
  end
end

function Tally:land(round)
  if not round.hasHit then round.hasHit, self.hits = true, self.hits + 1 end
  self.lastShotToLand = math.max(self.lastShotToLand or 0, round.shot)
end

function COUNT.collision(self, event)
  local round = event.target == self.target and self.roundOf[event.projectile.id]
  if round then self:land(round) end
end

function COUNT.damage(self, event)
  if event.target ~= self.target then return end
  self.damage, self.lastBlowTime = self.damage + (event.amount or 0), event.time - self.start
  local round = event.projectile and self.roundOf[event.projectile.id]
  if round then
    self:land(round)
  elseif event.kind == self.fireType and self.raysPerShot > 0 then
    self:land { shot = #self.shotTimes }
  end
end

-- Shots that are still on their way at the death were not needed.
function COUNT.death(self, event)
  if event.target ~= self.target or self.killTime then return end
  self.killTime, self.shotsToKill = event.time - self.start, self.lastShotToLand or #self.shotTimes
end

---@param events table[] Those of one step.
function Tally:add(events)
  for _, event in ipairs(events) do
    if COUNT[event.type] then COUNT[event.type](self, event, events) end
  end
end

return Tally
