---Decides what a weapon does next, and when. It runs only at an input or an alarm, so an idle weapon is free.
---
---A message may do anything to the weapon, or fail. So the weapon is put in order and its alarms are set
---before each message, and nothing that was worked out before one is relied on after it.
local ammo = require "salvo.weapons.ammo"
local cadence = require "salvo.weapons.cadence"
local clock = require "salvo.weapons.clock"
local melee = require "salvo.weapons.melee"
local modes = require "salvo.weapons.modes"
local shots = require "salvo.weapons.shots"
local sight = require "salvo.core.sight"
local states = require "salvo.weapons.states"
local triggers = require "salvo.weapons.triggers"

local INSTANT, NEVER = clock.INSTANT, clock.NEVER
local AWAITS_INPUT = { awaitsInput = true }

---What is behind a weapon's handle.
---@class salvo.WeaponState
---@field handle salvo.Weapon
---@field world salvo.World
---@field name string
---@field state salvo.WeaponStateName
---@field toldState salvo.WeaponStateName The last one that onStateChange reported.
---@field stateEndsAt number
---@field raisedBool? string The fireAnimBool that the host holds true.
---@field mode salvo.FireMode The one that the state is about.
---@field modes salvo.FireMode[]
---@field magazines table<integer, salvo.Magazine>
---@field modifiers salvo.Modifier[] The latest comes last, and wins.
---@field nextExpiry number
---@field presses salvo.Press[] The triggers that are held, the latest last.
---@field owedShots integer What is left of a burst, or a chained swing.
---@field owedMode? salvo.FireMode
---@field cadence salvo.Cadence
---@field paidAt? number When onFire was sent, while it runs.
---@field swing? salvo.Swing
---@field swingsUsed integer
---@field swingsReturnAt number
---@field poses salvo.BladePose[]
---@field posedAt? number
---@field changeAlarm salvo.Alarm
---@field shotAlarm salvo.Alarm
---@field steadyUntil number Until then nothing is due but evenly spaced shots, which take a fast path.
---@field inventory? salvo.InventoryState
---@field isRemoved boolean
local Machine = {}
Machine.__index = Machine

---@param world salvo.World
---@return salvo.WeaponState
function Machine.new(world)
  return setmetatable({
    world = world, state = "none", toldState = "none", stateEndsAt = NEVER,
    modes = {}, magazines = {}, modifiers = {}, nextExpiry = NEVER,
    presses = {}, owedShots = 0, cadence = cadence.new(), steadyUntil = clock.LONG_AGO, isRemoved = false,
    swingsUsed = 0, swingsReturnAt = clock.LONG_AGO, poses = {},
    changeAlarm = clock.newAlarm "ringChange", shotAlarm = clock.newAlarm("ringShot", AWAITS_INPUT),
  }, Machine)
end

---@return boolean
function Machine:isUnattended()
  local owner = self.handle.owner
  return owner ~= nil and not owner.alive
end

---@return boolean # Whether the state allows a shot.
function Machine:isReady()
  local state = self.state
  return state == "firing" or state == "idle" or state == "reloading" and self.mode.reloadAmount ~= nil
end

---@param mode salvo.FireMode
---@return number
function Machine:readyAt(mode)
  local time = cadence.readyAt(self.cadence)
  if self.swing then time = math.max(time, self.swing.endsAt) end
  if mode.fireType ~= "melee" or melee.canContinue(self, mode) then return time end
  return math.max(time, self.swingsReturnAt)
end

---The next shot, or the reload that takes its place when the clip is empty.
---@return salvo.FireMode?
---@return number time
---@return salvo.Press?
function Machine:nextAction()
  if not self:isReady() then return nil, NEVER end
  local mayReload = self.state ~= "reloading"
  local mode, press = triggers.wanted(self, mayReload)
  if press and not press.isUsed and not self.swing and not ammo.hasShot(press.mode) then
    return mode, clock.LONG_AGO, press
  end
  local last = self.mode
  if not mode and last.autoReload and mayReload and not ammo.hasShot(last) and ammo.canReload(last) then
    mode = last
  end
  return mode, mode and self:readyAt(mode) or NEVER, press
end

---Firing lasts while more shots are coming, and otherwise until the trigger is let go or the cooldown ends.
function Machine:firingEndsAt(nextMode, press)
  local mode = self.mode
  if nextMode == mode and (not press or press.isUsed) and ammo.hasShot(mode) then return NEVER end
  if self.swing then return self.swing.endsAt end
  return triggers.find(self, mode) and cadence.readyAt(self.cadence) or clock.LONG_AGO
end

---The time between shots during plain automatic fire, for which one repeating timer is enough.
---@return number?
function Machine:steadyPeriod(mode, press)
  local isSteady = press and press.isUsed and self.state == "firing" and mode == self.mode
    and mode.burstCount == 1 and cadence.isEven(self.cadence, mode)
  return isSteady and 1 / mode.fireRate or nil
end

---@param now number
function Machine:setAlarms(now)
  if self.isRemoved then return end
  local mode, time, press = self:nextAction()
  if self.state == "firing" then self.stateEndsAt = self:firingEndsAt(mode, press) end
  local change = math.min(self.stateEndsAt, self.nextExpiry, self.swing and self.swing.endsAt or NEVER)
  clock.setAlarm(self, self.changeAlarm, change, now)
  clock.setAlarm(self, self.shotAlarm, time, now, self:steadyPeriod(mode, press))
  self.steadyUntil = self.shotAlarm.period and self.changeAlarm.time or clock.LONG_AGO
end

---@param now number
---@return boolean # Whether anything's time was up.
function Machine:endWhatIsDue(now)
  local instant = now + INSTANT
  if self.nextExpiry <= instant then
    modes.expireModifiers(self, instant)
    states.adoptDelay(self, now)
  elseif self.swing and self.swing.endsAt <= instant then
    melee.finish(self)
  elseif self.stateEndsAt <= instant then
    states.finish(self, now)
  else
    return false
  end
  return true
end

---Brings the weapon up to date after any change. It never shoots: that is left to the alarm.
---@param now? number
function Machine:settle(now)
  now = now or self.world.time
  repeat
    self:setAlarms(now)
    states.notify(self)
  until self.isRemoved or not self:endWhatIsDue(now)
end

---@param state salvo.WeaponStateName
---@param mode salvo.FireMode
function Machine:enter(state, mode)
  states.enter(self, state, mode, self.world.time)
  self:settle()
end

---Takes the ammo, and starts the cooldown and the firing state.
function Machine:commitShot(mode, now, press)
  local isSwing = mode.fireType == "melee"
  ammo.spend(mode)
  if press then
    press.isUsed, self.owedMode, self.owedShots = true, mode, isSwing and 1 or mode.burstCount
  end
  self.owedShots = ammo.hasShot(mode) and math.max(self.owedShots - 1, 0) or 0
  local endsBurst = self.owedShots == 0 and mode.burstCount > 1
  cadence.noteShot(self.cadence, mode, now, endsBurst and mode.burstDelay or 0)
  if isSwing then melee.start(self, mode, now) end
  if isSwing or self.state ~= "firing" or self.mode ~= mode then states.enter(self, "firing", mode, now) end
  self:setAlarms(now)
end

---@param mode salvo.FireMode
---@param now number
---@param press? salvo.Press
---@param options? table
function Machine:fire(mode, now, press, options)
  self:commitShot(mode, now, press)
  states.notify(self)
  if not self.isRemoved then self:deliverShot(mode, now, options) end
end

function Machine:deliverShot(mode, now, options)
  local w, fireType = self.handle, mode.fireType
  local launches = fireType ~= "melee" and fireType ~= "custom"
  if not launches then sight.announce(w, mode.number, sight.eye(w), sight.direction(w)) end
  self.paidAt = now
  w:sendMessage("onFire", mode.number)
  self.paidAt = nil
  if launches and not self.isRemoved then shots.discharge(self, mode, options, true) end
end

---Lets go of every trigger, and drops the rest of a burst.
function Machine:letGo()
  local presses = self.presses
  self.presses, self.owedShots = {}, 0
  self:settle()
  for _, press in ipairs(presses) do
    if not self.isRemoved then self.handle:sendMessage("onTrigger", press.mode.number, false) end
  end
end

---Fires or reloads, if that is wanted and due.
---@param now number
---@return boolean # Whether it did.
function Machine:act(now)
  local mode, time, press = self:nextAction()
  if not mode or time > now + INSTANT then return false end
  if (press or self.owedShots > 0) and self:isUnattended() then
    self:letGo()
  elseif ammo.hasShot(mode) then
    self:fire(mode, now, press)
  else
    self:enter("reloading", mode)
    -- A reload that took no time leaves the shot still due.
    if self.state == "idle" and ammo.hasShot(mode) then self:act(now) end
  end
  return true
end

function Machine:ringChange()
  clock.clearAlarm(self.changeAlarm)
  self:settle()
end

-- Whatever else is due at this instant, such as a modifier's end, goes before the shot. Otherwise the order
-- would depend on whether a step ends here.
function Machine:ringShot()
  local now, mode = self.world.time, self.mode
  if now + INSTANT < self.steadyUntil and ammo.hasTwoShots(mode) and not self:isUnattended() then
    ammo.spend(mode)
    self.cadence.count = self.cadence.count + 1
    return self:deliverShot(mode, now)
  end
  clock.clearAlarm(self.shotAlarm)
  if self.changeAlarm.time <= now + INSTANT then self:settle(now) end
  if not self:act(now) then self:setAlarms(now) end
end

---Follows a change to the definition or the modifiers.
function Machine:adapt()
  for index = #self.presses, 1, -1 do
    local mode = self.presses[index].mode
    if self.modes[mode.number] ~= mode then table.remove(self.presses, index) end
  end
  if self.owedMode and self.modes[self.owedMode.number] ~= self.owedMode then self.owedShots = 0 end
  self.mode = self.modes[self.mode.number] or self.modes[1]
  states.adoptDelay(self, self.world.time)
  self:settle()
end

return Machine
