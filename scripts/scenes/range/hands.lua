---The weapon in the player's hands. It moves only as the weapon's `anim` and `fire` events say.
local salvo = require "salvo"
local stage = require "scenes.common.stage"

local vec3, host = salvo.vec3, salvo.host
local hands = {}

local BODY, METAL, GRIP, GLOVE, SLEEVE = 0x4C5462, 0x8A93A2, 0x2A2E36, 0x3C342E, 0x34465C
local REST = vec3(0.24, -0.2, -0.58)
local HOST_ENDED_SECONDS, BEAM_SECONDS = 0.4, 0.1
local FINISHERS = {
  equipping = "onEquipFinished", unequipping = "onUnequipFinished", reloading = "onReloadFinished",
}

local function box(y, z, width, height, length, color, glow)
  host.box(vec3(0, y, z), vec3(width, height, length), color, glow)
end

local function tube(y, fromZ, toZ, radius, color, glow)
  host.cylinder(vec3(0, y, fromZ), vec3(0, y, toZ), radius, color, glow)
end

local function hand(at)
  host.capsule(at, at + { 0, -0.035, 0.01 }, 0.036, GLOVE)
  host.capsule(at + { 0.012, -0.03, 0.07 }, at + { 0.14, -0.2, 0.5 }, 0.04, SLEEVE)
end

local function grip(z)
  hand(vec3(0.004, -0.065, z))
  host.box(vec3(0, -0.075, z), vec3(0.036, 0.13, 0.05), GRIP, 0, stage.heading(0, -15))
end

-- Each draws a weapon that points along -z, and gives the z of its muzzle.
---@type table<string, fun(color: any, charge: number): number?>
local models = {}

function models.pistol(color)
  grip(0)
  box(0.02, -0.08, 0.04, 0.04, 0.22, METAL)
  box(-0.01, -0.07, 0.036, 0.03, 0.19, BODY)
  box(0.02, -0.08, 0.043, 0.007, 0.14, color, 0.9)
  box(0.046, -0.175, 0.007, 0.012, 0.012, color, 1)
  box(0.045, 0.02, 0.03, 0.012, 0.01, GRIP)
  return -0.2
end

function models.rifle(color)
  grip(0.04)
  box(0, -0.05, 0.05, 0.07, 0.36, BODY)
  box(-0.012, 0.28, 0.036, 0.075, 0.3, GRIP)
  box(0.005, -0.31, 0.044, 0.05, 0.18, GRIP)
  box(0.012, -0.1, 0.053, 0.008, 0.22, color, 0.9)
  box(-0.08, -0.12, 0.03, 0.12, 0.06, METAL)
  box(0.04, -0.1, 0.02, 0.012, 0.3, METAL)
  tube(0.068, 0, -0.11, 0.018, GRIP)
  tube(0.068, 0.001, -0.01, 0.013, color, 0.8)
  tube(0.01, -0.4, -0.55, 0.011, METAL)
  return -0.57
end

function models.shotgun(color)
  grip(0.06)
  box(0, 0, 0.052, 0.075, 0.22, BODY)
  box(0.012, 0, 0.055, 0.008, 0.15, color, 0.9)
  box(-0.02, 0.27, 0.04, 0.07, 0.32, 0x9C6A3C)
  tube(0.02, -0.1, -0.55, 0.017, METAL)
  tube(-0.015, -0.1, -0.48, 0.015, GRIP)
  tube(-0.018, -0.2, -0.36, 0.029, 0x9C6A3C)
  box(0.042, -0.53, 0.006, 0.012, 0.012, color, 1)
  return -0.57
end

function models.launcher(color)
  grip(-0.1)
  tube(0.01, 0.4, -0.45, 0.05, BODY)
  tube(0.01, -0.4, -0.52, 0.062, GRIP)
  tube(0.01, -0.36, -0.38, 0.054, color, 0.9)
  tube(0.01, -0.02, -0.035, 0.053, color, 0.9)
  box(0.065, -0.18, 0.025, 0.02, 0.24, METAL)
  host.box(vec3(-0.065, 0.05, -0.2), vec3(0.04, 0.045, 0.08), GRIP)
  host.box(vec3(-0.065, 0.05, -0.16), vec3(0.03, 0.033, 0.004), color, 0.8)
  return -0.55
end

function models.bow(color, charge)
  local nock = vec3(-0.05, 0.06, -0.12 + 0.2 * charge)
  for side = -1, 1, 2 do
    local middle = vec3(-0.05, 0.06, -0.36)
    local tip = vec3(-0.05 + 0.1 * side, 0.06 + 0.36 * side, -0.2 + 0.05 * charge)
    local bend = middle:lerp(tip, 0.55) - { 0, 0, 0.05 }
    host.capsule(middle, bend, 0.014, 0x9C6A3C)
    host.capsule(bend, tip, 0.009, color, 0.3)
    host.cylinder(tip, nock, 0.0015, 0xF2F5F8, 0.6)
  end
  host.cylinder(nock, nock - { 0, 0, 0.55 }, 0.004, 0xD8B878)
end

function models.sword(color)
  host.capsule(vec3(0, 0, -0.02), vec3(0, 0, 0.04), 0.034, GLOVE)
  tube(0, 0.12, -0.06, 0.016, GRIP)
  box(0, -0.07, 0.17, 0.022, 0.025, 0xC8A050)
  box(0, -0.5, 0.055, 0.008, 0.85, 0xD8E0EA, 0.25)
  host.box(vec3(0, 0, -0.925), vec3(0.039, 0.0075, 0.039), 0xD8E0EA, 0.25, stage.heading(45))
  box(0, -0.46, 0.012, 0.011, 0.7, color, 0.9)
end

---@param state table
---@param world any
function hands.update(state, world)
  for _, event in ipairs(world:events()) do
    if event.type == "fire" then
      state.firedAt = event.time
      state.beam = event.weapon:getField("fireType", event.mode) == "instantHit" and event or nil
    elseif event.type == "anim" and FINISHERS[event.state] then
      state.clip = event
    end
  end
  -- A weapon whose delay is false waits for its animation to end.
  local clip = state.clip
  if clip and not clip.duration and world.time >= clip.time + HOST_ENDED_SECONDS then
    state.clip = nil
    if clip.weapon.alive then clip.weapon[FINISHERS[clip.state]](clip.weapon) end
  end
end

---@param state table
---@param weapon any
---@param time number
---@return number? # How far the weapon's present animation has played, from 0 to 1.
function hands.progress(state, weapon, time)
  local clip = state.clip
  if not clip or clip.weapon ~= weapon or clip.state ~= weapon.state then return nil end
  return stage.clamp((time - clip.time) / math.max(clip.duration or HOST_ENDED_SECONDS, 0.001), 0, 1)
end

local function animatedPose(state, weapon, time, walked)
  local progress = hands.progress(state, weapon, time)
  local lowered, tilted = 0, 0
  if progress and weapon.state == "reloading" then
    tilted = math.min(1, 1.6 * math.sin(progress * math.pi))
  elseif progress then
    lowered = (weapon.state == "equipping" and 1 - progress or progress) ^ 2
  end
  local kick = math.exp(-14 * math.max(time - (state.firedAt or -1), 0))
  local sway = vec3(8 * math.sin(walked * 1.6), 5 * math.sin(walked * 3.2) + 2 * math.sin(time * 2), 0) / 1000
  local turn = stage.heading(2 + 12 * tilted, 5 * kick - 40 * lowered - 9 * tilted)
  return REST + sway + vec3(0, -0.25 * lowered - 0.03 * tilted, 0.06 * kick),
    turn * salvo.axisAngle({ 0, 0, 1 }, -35 * tilted)
end

local function drawFlash(muzzle, age)
  if age < 0 or age > 0.06 then return end
  local at, strength = vec3(0, 0.01, muzzle), 1 - age * 8
  host.glow(at, at - { 0, 0, 0.25 }, 0.09, 0xFFB860, strength)
  host.glow(at, at, 0.16, 0xFF9040, strength)
  host.light(at, 7, 0xFFB860, strength)
end

---@param state table
---@param weapon any
---@param camera { eye: any, gaze: any, walked: number }
---@param time number
function hands.draw(state, weapon, camera, time)
  local view = weapon.definition.view or {}
  local model = models[view.model] or models[weapon.fireType == "melee" and "sword" or "rifle"]
  local isColor = type(view.color) == "number" or pcall(vec3, view.color)
  local color = isColor and view.color or 0x52C8FF
  local offset, turn = animatedPose(state, weapon, time, camera.walked)
  local hilt, tip = weapon:getBlade()
  if hilt and weapon.state == "firing" then
    local along = camera.gaze:inverse() * (tip - hilt):normalized()
    offset, turn = vec3(0, -0.22, -0.15) + along * 0.3, salvo.lookRotation(along + { 0, 0.15, 0 })
  elseif model == models.sword then
    turn = turn * stage.heading(-8, 48)
  end
  host.space(camera.eye + camera.gaze * offset, camera.gaze * turn, true)
  local muzzle = model(color, tonumber(weapon.data.charge) or 0)
  local hasFlash = muzzle and not hilt and weapon.fireType ~= "beam"
  if hasFlash then drawFlash(muzzle, time - (state.firedAt or -1)) end
  host.space()
  local beam, fade = state.beam, 1 - (time - (state.firedAt or -1)) / BEAM_SECONDS
  if beam and fade > 0 then host.glow(beam.position, beam.point, 0.03, color, fade) end
end

return hands
