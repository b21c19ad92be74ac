---The six states, and the animation events that go with them.
local ammo = require "salvo.weapons.ammo"
local clock = require "salvo.weapons.clock"
local eye = require "salvo.weapons.eye"
local melee = require "salvo.weapons.melee"
local sight = require "salvo.core.sight"

local states = {}

local TRIGGERS = {
  equipping = "equipAnimTrigger", unequipping = "unequipAnimTrigger",
  reloading = "reloadAnimTrigger", firing = "fireAnimTrigger",
}
local DELAYS = {
  equipping = "equipAnimDelay", unequipping = "unequipAnimDelay", reloading = "reloadAnimDelay",
}

local function animate(weapon, name, details)
  details.name, details.state, details.mode = name, weapon.state, weapon.mode.number
  local w = weapon.handle
  details.weapon, details.direction = w, sight.direction(w)
  details.position = eye.position(weapon, weapon.mode)
  w:emit("anim", details)
end

local function setFireAnimBool(weapon, name)
  if weapon.raisedBool == name then return end
  if weapon.raisedBool then animate(weapon, weapon.raisedBool, { value = false }) end
  if name then animate(weapon, name, { value = true }) end
  weapon.raisedBool = name
end

---Starts a state, or another round of the present one. Scripts hear of it in `notify`.
---@param weapon salvo.WeaponState
---@param state salvo.WeaponStateName
---@param mode salvo.FireMode
---@param now number
function states.enter(weapon, state, mode, now)
  if state ~= "firing" then
    melee.finish(weapon, true)
    weapon.owedShots = 0
  end
  local delay, trigger = mode[DELAYS[state]], mode[TRIGGERS[state]]
  weapon.state, weapon.mode, weapon.stateEndsAt = state, mode, delay and now + delay or clock.NEVER
  if state == "none" then weapon.poses = {} end
  setFireAnimBool(weapon, state == "firing" and mode.fireAnimBool or nil)
  if trigger then
    local swing = weapon.swing
    local duration = delay or state == "firing" and 1 / mode.fireRate or nil
    animate(weapon, trigger, { duration = duration, swing = swing and swing.number })
  end
end

local function finishReload(weapon, now)
  local mode = weapon.mode
  ammo.load(mode, mode.reloadAnimDelay ~= 0 and mode.reloadAmount or nil)
  states.enter(weapon, ammo.canReload(mode) and "reloading" or "idle", mode, now)
end

---Moves on from a state whose time is up.
---@param weapon salvo.WeaponState
---@param now number
function states.finish(weapon, now)
  if weapon.state == "reloading" then return finishReload(weapon, now) end
  states.enter(weapon, weapon.state == "unequipping" and "none" or "idle", weapon.mode, now)
end

---A state that waited for the host must not wait for ever once its delay has become a number.
---@param weapon salvo.WeaponState
---@param now number
function states.adoptDelay(weapon, now)
  local delay = weapon.mode[DELAYS[weapon.state]]
  if delay and weapon.stateEndsAt == clock.NEVER then weapon.stateEndsAt = now + delay end
end

---Tells scripts and the inventory of a change of state. They may change it again.
---@param weapon salvo.WeaponState
function states.notify(weapon)
  if weapon.toldState == weapon.state or weapon.isRemoved then return end
  weapon.toldState = weapon.state
  weapon.handle:sendMessage("onStateChange", weapon.state)
  if weapon.inventory then weapon.inventory:handOver() end
end

return states
