---Decides what a weapon does next, and when. It runs only at an input or an alarm, so an idle weapon is free.
---
---A message may do anything to the weapon, or fail. So the weapon is put in order and its alarms are set
---before each message, and nothing that was worked out before one is relied on after it.
local aim = require "salvo.weapons.aim"
local ammo = require "salvo.weapons.ammo"
local beam = require "salvo.weapons.beam"
local cadence = require "salvo.weapons.cadence"
local clock = require "salvo.weapons.clock"
local eye = require "salvo.weapons.eye"
local melee = require "salvo.weapons.melee"
local modes = require "salvo.weapons.modes"
local salvo = require "salvo"
local savedValues = require "salvo.core.savedValues"
local shots = require "salvo.weapons.shots"
local sight = require "salvo.core.sight"
local states = require "salvo.weapons.states"
local steps = require "salvo.weapons.steps"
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
---@field shotHasLeft? boolean Of the shot under way. False if all its launches so far were refused.
---@field shotAim? salvo.ShotAim Of the shot under way.
---@field shotAimedAt? number
---@field refusal? string Why a launch was refused, until that has been reported.
---@field lastOwner? salvo.Handle|false The owner when it last looked, or false if that one has died since.
---@field ownerStruckDownAt? number When an instant hit or a blade killed the owner.
---@field lettingGoAt? number While scripts are told that a dead owner's triggers are released.
---@field rewind? number
---@field followsOwner boolean Some mode has eyeFollowsOwner.
---@field eyeMount? salvo.EyeMount
---@field beam? salvo.Beam
---@field swing? salvo.Swing
---@field swingsUsed integer
---@field swingsReturnAt number
---@field poses salvo.BladePose[]
---@field posedAt? number
---@field hasNewPose? boolean The blade has yet to move through its poses.
---@field ownerPlace? salvo.Placement Where the owner was when the blade last moved.
---@field teleport? salvo.Teleport
---@field alarmsAtRisk? boolean The engine may cancel one in this step.
---@field wantsSteps? boolean
---@field changeAlarm salvo.Alarm
---@field shotAlarm salvo.Alarm
---@field steadyUntil number Until then nothing is due but evenly spaced shots, which take a fast path.
---@field inventory? salvo.InventoryState
---@field isRemoved boolean
local Machine = savedValues.nameClass("weapon state", {})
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

local function isDead(owner) return owner == false or owner ~= nil and not owner.alive end

-- An owner who is killed by an instant hit or a blade still acts for the rest of that instant.
local function isTrading(weapon)
  local time = weapon.ownerStruckDownAt
  return time ~= nil and weapon.world.time <= time + INSTANT
end

---@return boolean # Whether it has no live owner to fire it.
function Machine:isUnattended()
  if self.lettingGoAt and self.lettingGoAt == self.world.time then return true end
  return isDead(self.handle.owner) and not isTrading(self)
end

---@return boolean # Whether the owner who held it has died, even if another has been assigned since.
function Machine:hasLostOwner()
  return (isDead(self.lastOwner) or isDead(self.handle.owner)) and not isTrading(self)
end

---Ends whatever a dead owner was doing: held triggers, a burst and a swing.
function Machine:checkOwner()
  local owner = self.handle.owner
  if owner == self.lastOwner and not isDead(owner) or isTrading(self) then return end
  local isInterrupted = self:hasLostOwner() and (self.presses[1] or self.owedShots > 0 or self.swing)
  self.lastOwner = owner
  if not isInterrupted then return end
  -- A projectile that owns a weapon ends with no word to it.
  if self.inventory then self.inventory:dropDeadOwnersTriggers() end
  melee.finish(self, true)
  self.lettingGoAt = self.world.time
  self:letGo()
  self.lettingGoAt = nil
end

---Remembers the death for the next look, by when the owner may have been revived. It sends no message.
function Machine:noteOwnerDown()
  if self.world.predicting or not isDead(self.handle.owner) then return end
  self.lastOwner = false
  if self.inventory then self.inventory:dropDeadOwnersTriggers() end
  if self.beam then self.handle:after(0, self, "stopDeadOwnersBeam") end
end

-- A beam does its harm between alarms, so it cannot wait for the next one.
function Machine:stopDeadOwnersBeam()
  if isTrading(self) then self.handle:after(2 * INSTANT, self, "checkOwner") end
  self:checkOwner()
end

---Input after another owner has been assigned is that owner's, and no part of a trade.
function Machine:checkOwnerBeforeInput()
  if self.ownerStruckDownAt and not isDead(self.handle.owner) then self.ownerStruckDownAt = nil end
  self:checkOwner()
end

---@return boolean
function Machine:isInHand()
  return self.state == "idle" or self.state == "firing" or self.state == "reloading"
end

---@return boolean # Whether the state allows a shot.
function Machine:isReady()
  local state = self.state
  return state == "firing" or state == "idle" or state == "reloading" and self.mode.reloadAmount ~= nil
end

---@param mode salvo.FireMode
---@param isOwed? boolean The shot is the rest of a burst, or a chained swing.
---@return number
function Machine:readyAt(mode, isOwed)
  local time = cadence.readyAt(self.cadence, isOwed and mode.fireType ~= "melee")
  -- A cooldown would keep a beam off after a short release.
  if mode.fireType == "beam" and self.cadence.mode == mode and self.state ~= "firing" then
    time = clock.LONG_AGO
  end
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
  local last, isOwed = self.mode, mode and not press
  if not mode and last.autoReload and mayReload and not ammo.hasShot(last) and ammo.canReload(last) then
    mode = last
  end
  return mode, mode and self:readyAt(mode, isOwed) or NEVER, press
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
  if self.beam or self.mode.fireType == "beam" then beam.follow(self) end
  steps.subscribe(self)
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
  self:checkOwner()
  repeat
    self:setAlarms(now)
    self:resumeTriggers()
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
---@return integer # The rounds that it took.
function Machine:commitShot(mode, now, press)
  local isSwing = mode.fireType == "melee"
  local rounds = ammo.spend(mode)
  cadence.noteShot(self.cadence, mode, now, not press and not isSwing and self.owedShots > 0)
  if press then
    press.isUsed, self.owedMode, self.owedShots = true, mode, isSwing and 1 or mode.burstCount
  end
  self.owedShots = ammo.hasShot(mode) and math.max(self.owedShots - 1, 0) or 0
  if isSwing then melee.start(self, mode, now) end
  if isSwing or self.state ~= "firing" or self.mode ~= mode then states.enter(self, "firing", mode, now) end
  self:setAlarms(now)
  return rounds
end

---@param mode salvo.FireMode
---@param now number
---@param press? salvo.Press
---@param options? table
---@return boolean # False if the world had no room for the shot.
function Machine:fire(mode, now, press, options)
  local rounds = self:commitShot(mode, now, press)
  states.notify(self)
  return self.isRemoved or self:deliverShot(mode, now, rounds, options)
end

function Machine:deliverShot(mode, now, rounds, options)
  local w, fireType = self.handle, mode.fireType
  local launches = fireType ~= "melee" and fireType ~= "custom" and fireType ~= "beam"
  if not launches then sight.announce(w, mode.number, eye.position(self, mode), sight.direction(w)) end
  if mode.hearsAim then self.shotAim, self.shotAimedAt = aim.ask(self, mode), now end
  if self.isRemoved then return true end
  self.paidAt, self.shotHasLeft = now, nil
  w:sendMessage("onFire", mode.number)
  self.paidAt = nil
  if launches and not self.isRemoved then shots.discharge(self, mode, options, true) end
  self.shotAim, self.shotAimedAt = nil, nil
  if self.shotHasLeft ~= false then return true end
  ammo.refund(mode, rounds)
  self:settle(now)
  return false
end

-- The twin of ringShot, in twin_of_weapon.c, leaves these to Lua.
Machine.land, Machine.allowTrade, Machine.reportRefusal = shots.land, shots.allowTrade, shots.reportRefusal

function Machine:raiseRefusal()
  local reason = self.refusal
  self.refusal = nil
  salvo.fail("a shot was not launched: " .. reason)
end

---@param mode salvo.FireMode
---@param isDown boolean
function Machine:tellTrigger(mode, isDown)
  if not self.isRemoved then self.handle:sendMessage("onTrigger", mode.number, isDown) end
end

---Tells scripts of a release as the weapon is put away, so that a charge does not build up in the holster.
function Machine:suspendTriggers()
  self:setAlarms(self.world.time)
  for press in triggers.findToSuspend, self do
    if self:isInHand() then return end
    press.isSuspended = true
    self:tellTrigger(press.mode, false)
  end
end

---Tells scripts of a new press of each suspended trigger, once the weapon is back in hand.
function Machine:resumeTriggers()
  for press in triggers.findSuspended, self do
    if not self:isInHand() then return end
    press.isSuspended = nil
    self:tellTrigger(press.mode, true)
  end
end

---Lets go of every trigger, and drops the rest of a burst.
function Machine:letGo()
  local presses = self.presses
  self.presses, self.owedShots = {}, 0
  self:settle()
  for _, press in ipairs(presses) do
    if not press.isSuspended then self:tellTrigger(press.mode, false) end
  end
end

---Fires or reloads, if that is wanted and due.
---@param now number
---@return boolean # Whether it did.
function Machine:act(now)
  self:checkOwner()
  local mode, time, press = self:nextAction()
  if not mode or time > now + INSTANT then return false end
  if ammo.hasShot(mode) then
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
-- would depend on whether a step ends here. Its steady branch has a twin in C, which must be changed with it.
function Machine:ringShot()
  local now, mode, owner = self.world.time, self.mode, self.handle.owner
  local isAttended = owner == self.lastOwner and not isDead(owner)
  if now + INSTANT < self.steadyUntil and ammo.hasTwoShots(mode) and isAttended then
    self.cadence.count = self.cadence.count + 1
    if not self.alarmsAtRisk and clock.mayBeLost(self, now + self.shotAlarm.period) then
      self.alarmsAtRisk = true
      steps.subscribe(self)
    end
    return self:deliverShot(mode, now, ammo.spend(mode))
  end
  clock.clearAlarm(self.shotAlarm)
  if self.changeAlarm.time <= now + INSTANT then self:settle(now) end
  if not self:act(now) then self:setAlarms(now) end
end

---Lets go of the modes that the definition no longer has.
function Machine:dropLostModes()
  for index = #self.presses, 1, -1 do
    local mode = self.presses[index].mode
    if self.modes[mode.number] ~= mode then table.remove(self.presses, index) end
  end
  if self.owedMode and self.modes[self.owedMode.number] ~= self.owedMode then self.owedShots = 0 end
  self.mode = self.modes[self.mode.number] or self.modes[1]
end

---Follows a change to the definition or the modifiers.
function Machine:adapt()
  self:dropLostModes()
  states.adoptDelay(self, self.world.time)
  self:settle()
end

return Machine
