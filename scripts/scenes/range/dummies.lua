---Targets that walk, crouch, show their damage, fall as ragdolls and are revived.
local salvo = require "salvo"
local figure = require "scenes.common.figure"
local gait = require "scenes.range.gait"
local hud = require "scenes.common.hud"
local stage = require "scenes.common.stage"
local statuses = require "scenes.common.statuses"

local vec3, host = salvo.vec3, salvo.host
local dummies = {}

local HEALTH, RESPAWN_SECONDS, FLASH_SECONDS = 100, 2.5, 0.05
local REST_SECONDS, CROUCH_SECONDS, TURNING_SPEED = 1.5, 0.25, 500
local COLOR, FALLEN_COLOR = 0xF08A3C, 0xB86A38

salvo.target "rangeDummy" {
  doc = "A mannequin on a rail of the range.",
  onDamage = function(_, target, info) target.world:sendMessage("showDamage", target.data.dummy, info) end,
  onDeath = function(_, target, info) target.world:sendMessage("knockDown", target.data.dummy, info) end,
}

---@param range table The scene's `self`.
---@param world any
---@param dummy table
---@param info table
function dummies.showDamage(range, world, dummy, info)
  local time = world.time
  -- Hits that come close together add up to one number.
  if time - dummy.hurtAt > 0.3 then
    dummy.total, dummy.label = 0, hud.addLabel(range.labels, time, stage.ZERO, "", hud.WHITE)
  end
  dummy.total, dummy.hurtAt, range.hitAt = dummy.total + info.amount, time, time
  dummy.label.text, dummy.label.time = ("%.0f"):format(dummy.total), time
  dummy.label.point = dummy.target.center + stage.UP
  if info.part == "head" then dummy.label.color = hud.AMBER end
end

---@param range table
---@param world any
---@param dummy table
---@param info table
function dummies.knockDown(range, world, dummy, info)
  range.ragdolls[#range.ragdolls + 1] = figure.newRagdoll(dummy.target, info, FALLEN_COLOR, dummy.joints)
  dummy.target.enabled = false
  range.kills, range.killAt, dummy.returnAt = range.kills + 1, world.time, world.time + RESPAWN_SECONDS
end

local function animate(dummy, options)
  local parts, joints = gait.pose(dummy.phase, dummy.crouch)
  dummy.target:pose(parts, options)
  dummy.joints, dummy.lean = joints, parts[figure.HEAD].rotation
end

local function startWalking(dummy)
  local target, rail = dummy.target, dummy.rail
  dummy.goal, dummy.hurtAt, dummy.restsUntil, dummy.phase, dummy.crouch = rail.to, -1, 0, 0, 0
  target.position, target.rotation = rail.from, salvo.lookRotation(dummy.facing)
  animate(dummy, { teleport = true })
end

---@param range table The scene's `self`.
---@param world any
function dummies.setup(range, world)
  range.shape, range.dummies, range.ragdolls, range.labels = figure.newShape(), {}, {}, {}
  range.kills, range.hitAt, range.killAt = 0, -1, -1
  for index, rail in ipairs(range.layout.rails) do
    local dummy = { rail = rail, facing = stage.level(range.layout.start - rail.from:lerp(rail.to, 0.5)) }
    dummy.target = world:addTarget("rangeDummy", {
      shape = range.shape, center = { 0, 1, 0 }, health = HEALTH, survivesDeath = true, team = "dummies",
      ragdoll = "mannequin", data = { view = { color = COLOR }, dummy = dummy },
    })
    range.dummies[index] = dummy
    startWalking(dummy)
  end
end

-- It walks to the end of its rail, crouches there facing the player's deck, and walks back.
local function patrol(dummy, world, dt)
  local target, rail = dummy.target, dummy.rail
  local way, isResting = stage.level(dummy.goal - target.position), world.time < dummy.restsUntil
  local position, facing = target.position, isResting and dummy.facing or way
  dummy.crouch = stage.clamp(dummy.crouch + (isResting and dt or -dt) / CROUCH_SECONDS, 0, 1)
  local distance = isResting and 0 or rail.speed * (1 - dummy.crouch) * dt
  if way:length() <= distance and not isResting then
    dummy.goal, facing = dummy.goal == rail.to and rail.from or rail.to, dummy.facing
    dummy.restsUntil = world.time + REST_SECONDS
  else
    position = position + way:normalized() * distance
    dummy.phase = dummy.phase + 2 * math.pi * distance / (1 + 0.35 * rail.speed)
  end
  local ground = rail.isRough and world:raycast(position + stage.UP, stage.UP * -3, stage.SOLID)
  local heading = target.rotation:forward():rotatedTowards(facing, TURNING_SPEED * dt)
  local yaw = math.deg(math.atan(-heading.x, -heading.z))
  target:moveTo(ground and ground.point or position, stage.heading(yaw))
  animate(dummy)
  target.data.view.color = world.time - dummy.hurtAt < FLASH_SECONDS and 0xFFFFFF or COLOR
end

---@param range table
---@param world any
---@param dt number
function dummies.update(range, world, dt)
  for _, dummy in ipairs(range.dummies) do
    if dummy.target.alive then
      patrol(dummy, world, dt)
    elseif world.time >= (dummy.returnAt or 0) then
      startWalking(dummy)
      dummy.target.enabled = true
      dummy.target:revive()
    end
  end
  figure.updateRagdolls(range.ragdolls, world, dt)
end

---@param range table
---@param time number
---@param blend number
function dummies.draw(range, time, blend)
  for _, dummy in ipairs(range.dummies) do
    if dummy.target.alive then
      host.bodySpace(dummy.target)
      local head, lean = dummy.joints[figure.HEAD], dummy.lean
      local chest, forward = head + lean * vec3(0, -0.47, 0), lean:forward()
      host.box(head + lean * vec3(0, 0.02, -0.11), vec3(0.2, 0.06, 0.1), 0x1A2028, 0, lean)
      host.cylinder(chest, chest + forward * 0.205, 0.12, 0xF2F5F8)
      host.cylinder(chest, chest + forward * 0.21, 0.06, 0xD03028)
      hud.healthBar(vec3(0, head.y + 0.43, 0), dummy.target.health / HEALTH)
      statuses.draw(dummy.target, head.y, time)
    end
  end
  figure.drawRagdolls(range.ragdolls, blend)
  hud.drawLabels(range.labels, time, 17)
end

return dummies
