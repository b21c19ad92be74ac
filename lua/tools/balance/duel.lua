---One weapon, one target and flat ground, with a player who fires as fast as the weapon allows.
local salvo = require "salvo"
local Tally = require "tools.balance.tally"
local host = require "tools.host"

local RATE, HOLD_SECONDS = host.option "--rate", host.option "--hold"
local EVENTS = { "fire", "launch", "collision", "explode", "destroy", "damage", "death" }
local LONGEST_EQUIP = 60
-- With no definition, the target is as large as a person.
local DUMMY = { shape = salvo.capsule({ 0, -0.5, 0 }, { 0, 0.5, 0 }, 0.4), health = 100 }
local LOWEST_EYE = 0.9

---@class tools.Pairing
---@field weapon any A definition.
---@field mode integer
---@field target? any A definition.
---@field range number
---@field elevation number Of the crosshair above the target's centre, in radians.
---@field report fun(message: string) Gets the scripts' errors.
---@field note fun(remark: string) Gets what a reader of the figures should know.

---@class tools.Duel
---@field pairing tools.Pairing
---@field world any
---@field weapon any
---@field target any
---@field eye any
---@field tally tools.Tally
---@field start number The world's time at the first press.
---@field style "hold"|"tap"|"charge"
---@field dt number
---@field isFiring boolean
---@field aimedAt any
---@field releaseTime? number When the trigger is next let go, and pressed again.
---@field hasReloaded boolean
local Duel = { DUMMY = DUMMY }
Duel.__index = Duel

local function styleOf(weapon, mode)
  local fireType = weapon:getField("fireType", mode)
  if fireType == "none" then return "charge" end
  local repeats = fireType == "beam" or fireType ~= "melee" and weapon:getField("continuousFire", mode)
  return repeats and "hold" or "tap"
end

function Duel:equip()
  local weapon = self.weapon
  weapon:equip()
  if weapon:getField("equipAnimDelay") == false then weapon:onEquipFinished() end
  repeat self.world:step(0.1) until weapon.state ~= "equipping" or self.world.time > LONGEST_EQUIP
end

function Duel:aim()
  self.aimedAt = self.target.center
  local way = self.aimedAt - self.eye
  local lifted = math.atan(way.y, math.sqrt(way.x ^ 2 + way.z ^ 2)) + self.pairing.elevation
  local level = salvo.vec3(way.x, 0, way.z):normalized()
  self.weapon:setEye(self.eye, level * math.cos(lifted) + { 0, math.sin(lifted), 0 })
end

---The target is at the origin and faces the player, whose eye is level with its centre.
---@param pairing tools.Pairing
---@param seed integer
---@param options { canDie: boolean?, neverReloads: boolean? }
---@return tools.Duel
function Duel.new(pairing, seed, options)
  local world =
    salvo.newWorld { seed = seed, events = EVENTS, onError = function(err) pairing.report(err.message) end }
  local model = pairing.target or DUMMY
  local center = salvo.vec3(model.center or model.shape.center)
  local ground = math.min(model.shape.center.y - model.shape.size.y / 2, center.y - LOWEST_EYE)
  world:addCollider { shape = salvo.plane { 0, 1, 0 }, position = { 0, ground, 0 }, material = "ground" }

  local self = setmetatable({ pairing = pairing, world = world, isFiring = false, hasReloaded = false }, Duel)
  self.eye = center - { 0, 0, pairing.range }
  local player = world:addTarget { shape = salvo.sphere(0.1), position = self.eye, team = "salvo balance" }
  self.weapon = world:addWeapon(pairing.weapon, { owner = player })
  self.weapon:setEye(self.eye, { 0, 0, 1 })
  self.weapon:addModifier("salvo balance", { infiniteAmmo = true, infiniteClip = options.neverReloads })
  self:equip()

  local health = not options.canDie and math.huge or model.health
  self.target = pairing.target and world:addTarget(pairing.target, { health = health })
    or world:addTarget { shape = DUMMY.shape, health = health }
  self:aim()
  self.start, self.style = world.time, styleOf(self.weapon, pairing.mode)
  self.tally = Tally.new(self.weapon, pairing.mode, self.target, self.start)
  -- The next press must be there before the cooldown ends, and it comes between steps.
  local interval = 1 / self.weapon:getField("fireRate", pairing.mode)
  self.dt = self.style == "tap" and math.min(1 / RATE, interval / 2) or 1 / RATE
  return self
end

---@return number # Since the first press.
function Duel:time() return self.world.time - self.start end

function Duel:pressAgainIfDue()
  if not self.releaseTime or self:time() < self.releaseTime - 1e-9 then return end
  self.releaseTime = nil
  self.weapon:stopFiring(self.pairing.mode)
  self.weapon:startFiring(self.pairing.mode)
end

function Duel:isEmpty()
  local weapon, mode = self.weapon, self.pairing.mode
  return weapon:getAmmo(mode) < weapon:getField("ammoPerShot", mode)
end

function Duel:charge()
  local weapon, mode = self.weapon, self.pairing.mode
  -- This comes first because at the instant of a shot the weapon could shoot again, as a volley.
  if not self.releaseTime and weapon:canShoot(mode) then self.releaseTime = self:time() + HOLD_SECONDS end
  self:pressAgainIfDue()
  if self:isEmpty() then weapon:reload(mode) end
end

-- A press on an empty clip reloads at once. It waits for the cooldown, as a held trigger does, so that the
-- figures do not depend on where the steps fall.
function Duel:tap(hasFired)
  if hasFired then
    local times, wait = self.tally.shotTimes, 1 / self.weapon:getField("fireRate", self.pairing.mode)
    self.releaseTime = times[#times] + (self:isEmpty() and wait or 0)
  end
  self:pressAgainIfDue()
end

function Duel:followReload(clipBefore)
  local weapon, mode = self.weapon, self.pairing.mode
  local isReloading = weapon.state == "reloading"
  self.hasReloaded = self.hasReloaded or isReloading or weapon:getAmmo(mode) > clipBefore
  if isReloading and weapon:getField("reloadAnimDelay", mode) == false then
    self.pairing.note "The game ends its reload, which takes no time here."
    weapon:onReloadFinished()
  end
end

---Takes one step, which ends no later than `limit`.
---@param limit number
function Duel:step(limit)
  if self.isFiring and self.style == "charge" then self:charge() end
  local shots, clip = #self.tally.shotTimes, self.isFiring and self.weapon:getAmmo(self.pairing.mode)
  local stop = math.min(limit, self.isFiring and self.releaseTime or math.huge)
  self.world:step(math.min(self.dt, stop - self:time()))
  self.tally:add(self.world:events())
  if not self.isFiring or not self.weapon.alive then return end
  self:followReload(clip)
  if self.target.alive and self.target.center ~= self.aimedAt then self:aim() end
  if self.style == "tap" then self:tap(#self.tally.shotTimes > shots) end
end

---@param limit number Seconds since the first press.
---@param isOver? fun(): any Ends it sooner.
function Duel:wait(limit, isOver)
  while self:time() < limit - 1e-9 and self.weapon.alive and not (isOver and isOver()) do self:step(limit) end
end

---The same, with the trigger at work.
---@param limit number
---@param isOver? fun(): any
function Duel:fire(limit, isOver)
  self.isFiring = true
  self.weapon:startFiring(self.pairing.mode)
  self:wait(limit, isOver)
  self.isFiring = false
  -- Letting go of a charge would be one more shot.
  if self.style ~= "charge" and self.weapon.alive then self.weapon:stopFiring(self.pairing.mode) end
end

return Duel
