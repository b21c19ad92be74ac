---Beams. One moves from each aim to the next over a step, and is measured afterwards: how long it was on each
---body. Measuring changes nothing, so it can be done at any change. The damage follows when it is safe.
local aim = require "salvo.weapons.aim"
local eye = require "salvo.weapons.eye"
local savedValues = require "salvo.core.savedValues"
local shots = require "salvo.weapons.shots"
local sight = require "salvo.core.sight"

local beam = {}

---@class salvo.Beam
---@field weapon salvo.WeaponState
---@field mode salvo.FireMode
---@field rate number The damagePerSecond in force since `measuredAt`.
---@field scale number The damageScale.
---@field measuredAt number
---@field origin salvo.Vec3 Where it was then.
---@field direction salvo.Vec3
---@field goal? { origin: salvo.Vec3, direction: salvo.Vec3 } Where it will be at this step's end.
---@field burns salvo.Burn[] Measured, and yet to be dealt.
---@field pulse? table The timer of its damagePeriod.
---@field victim? salvo.Body The last target that it hurt.
---@field effect? number The part of its damage that that one took.
local Beam = savedValues.nameClass("beam", {})
Beam.__index = Beam

---@class salvo.Burn
---@field hit salvo.Hit
---@field direction salvo.Vec3
---@field seconds number
---@field damage number
---@field scale number

-- So that rounding does not leave a crumb of health at the time of a kill.
local KILL_MARGIN = 1e-8

local function presentAim(weapon, mode, ahead)
  local w = weapon.handle
  local direction = sight.direction(w)
  if mode.hearsAim then
    local shot = aim.ask(weapon, mode)
    direction = sight.turn(w, direction, shot.yaw, shot.pitch)
  end
  return eye.position(weapon, mode, ahead), direction
end

local function turned(w, direction, muzzle)
  if muzzle.yaw == 0 and muzzle.pitch == 0 then return direction end
  return sight.turn(w, direction, muzzle.yaw, muzzle.pitch)
end

function Beam:addBurn(hit, direction, seconds)
  local found
  for _, burn in ipairs(self.burns) do
    if burn.hit.body == hit.body and burn.hit.userId == hit.userId and burn.scale == self.scale then
      found = burn
    end
  end
  if not found then
    found = { seconds = 0, damage = 0, scale = self.scale }
    table.insert(self.burns, found)
  end
  found.hit, found.direction = hit, direction
  found.seconds, found.damage = found.seconds + seconds, found.damage + seconds * self.rate
end

function Beam:measure()
  local w, world, mode = self.weapon.handle, self.weapon.world, self.mode
  local start, now = math.max(self.measuredAt, world.stepStart), world.time
  if now <= start then return end
  local origin, direction, goal = self.origin, self.direction, self.goal
  if goal then
    local share = math.min(1, (now - start) / (world.stepEnd - start))
    origin = origin:lerp(goal.origin, share)
    direction = share == 1 and goal.direction
      or direction:rotatedTowards(goal.direction, direction:angleTo(goal.direction) * share)
  end
  local range = mode.maxAimDistance
  for _, muzzle in ipairs(mode.muzzles) do
    local from, to = turned(w, self.direction, muzzle), turned(w, direction, muzzle)
    local hits = sight.sweepBeam(w, self.origin, from * range, origin, to * range, now - start,
      mode.aimRaycastLayers, aim.rewind(self.weapon))
    for _, hit in ipairs(hits) do self:addBurn(hit, to, hit.fraction * (now - start) * muzzle.count) end
  end
  self.measuredAt, self.origin, self.direction = now, origin, direction
end

function Beam:deal()
  local burns, weapon = self.burns, self.weapon
  self.burns = {}
  for _, burn in ipairs(burns) do
    local body = burn.hit.body
    if not weapon.isRemoved and (not body or body.alive) then
      local impulse = burn.direction * (self.mode.instantHitMomentum * burn.seconds)
      local taken = shots.hurt(weapon, self.mode, burn.hit, burn.damage, impulse, burn.scale, "beam")
      if taken and burn.damage > 0 then self.victim, self.effect = body, taken / burn.damage end
    end
  end
end

function Beam:catchUp()
  if self.weapon.beam == self then self:measure() end
  self:deal()
end

---A target that will die within this step dies at its exact time, and the beam goes on to what is behind.
function Beam:planKill()
  local weapon, mode, world = self.weapon, self.mode, self.weapon.world
  if self.pulse or self.rate == 0 then return end
  local hit = aim.cast(weapon, self.origin, self.direction * mode.maxAimDistance, mode.aimRaycastLayers)
  local target = hit and hit.target
  if not target or not target.alive or not target.health then return end
  local effect = target == self.victim and self.effect or self.scale * mode.muzzles[1].count
  local seconds = target.health / (self.rate * effect) + KILL_MARGIN
  if world.time + seconds < world.stepEnd then
    weapon.handle:after(seconds, self, "kill", { args = { target } })
  end
end

function Beam:kill(_, target)
  self:catchUp()
  if self.weapon.beam == self and not target.alive then self:planKill() end
end

function Beam:startStep()
  local weapon, world = self.weapon, self.weapon.world
  local origin, direction = presentAim(weapon, self.mode, world.stepEnd - world.time)
  self.goal = { origin = origin, direction = direction }
  self:planKill()
end

-- The beam is cast from the eye, so that it hits what is under the crosshair. It is drawn from the muzzle.
function Beam:announce()
  local weapon, mode, w = self.weapon, self.mode, self.weapon.handle
  for _, muzzle in ipairs(mode.muzzles) do
    local ray = turned(w, self.direction, muzzle) * mode.maxAimDistance
    local hit = aim.cast(weapon, self.origin, ray, mode.aimRaycastLayers)
    local point = hit and hit.point or self.origin + ray
    sight.announceRay(w, (sight.muzzle(w, muzzle.offset, point, mode.aimRaycastLayers, self.origin)), point)
  end
end

function Beam:endStep()
  self:measure()
  self.goal = nil
  self:announce()
  if not self.pulse then self:deal() end
end

local function start(weapon, mode)
  local origin, direction = presentAim(weapon, mode)
  local self = setmetatable({
    weapon = weapon, mode = mode, rate = mode.damagePerSecond, scale = mode.damageScale,
    measuredAt = weapon.world.time, origin = origin, direction = direction, burns = {},
  }, Beam)
  weapon.beam = self
  if mode.damagePeriod > 0 then self.pulse = weapon.handle:every(mode.damagePeriod, self, "catchUp") end
  if weapon.world.stepEnd > weapon.world.time then self:startStep() end
end

local function stop(weapon)
  local self = weapon.beam
  self:measure()
  weapon.beam = nil
  if self.pulse then self.pulse:cancel() end
  if self.burns[1] then weapon.handle:after(0, self, "deal") end
end

---Switches the beam on or off, and takes up new values, after any change to the weapon.
---@param weapon salvo.WeaponState
function beam.follow(weapon)
  local mode, self = weapon.mode, weapon.beam
  local isOn = weapon.state == "firing" and mode.fireType == "beam"
  if self and (not isOn or self.mode ~= mode) then stop(weapon) end
  if not isOn then return end
  if not self or weapon.beam ~= self then return start(weapon, mode) end
  if self.rate == mode.damagePerSecond and self.scale == mode.damageScale then return end
  self:measure()
  self.rate, self.scale, self.victim = mode.damagePerSecond, mode.damageScale, nil
end

return beam
