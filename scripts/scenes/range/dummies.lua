---Targets that run on rails, show their damage, fall as ragdolls and come back.
local salvo = require "salvo"
local figure = require "scenes.common.figure"
local hud = require "scenes.common.hud"
local stage = require "scenes.common.stage"

local vec3, host = salvo.vec3, salvo.host
local dummies = {}

local HEALTH, RESPAWN_SECONDS, FLASH_SECONDS = 100, 2.5, 0.05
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
  range.ragdolls[#range.ragdolls + 1] = figure.newRagdoll(dummy.target, info, FALLEN_COLOR)
  range.kills, range.killAt, dummy.returnAt = range.kills + 1, world.time, world.time + RESPAWN_SECONDS
end

local function spawn(range, world, dummy)
  dummy.goal, dummy.hurtAt = dummy.rail.to, -1
  local facing = stage.level(range.layout.start - dummy.rail.from:lerp(dummy.rail.to, 0.5))
  dummy.target = world:addTarget("rangeDummy", {
    shape = range.shape, position = dummy.rail.from, rotation = salvo.lookRotation(facing),
    center = { 0, 1.2, 0 }, health = HEALTH, team = "dummies", ragdoll = "mannequin",
    data = { view = { color = COLOR }, dummy = dummy },
  })
end

---@param range table The scene's `self`.
---@param world any
function dummies.setup(range, world)
  range.shape, range.dummies, range.ragdolls, range.labels = figure.newShape(), {}, {}, {}
  range.kills, range.hitAt, range.killAt = 0, -1, -1
  for index, rail in ipairs(range.layout.rails) do
    range.dummies[index] = { rail = rail }
    spawn(range, world, range.dummies[index])
  end
end

local function run(dummy, time, dt)
  local target, rail = dummy.target, dummy.rail
  local way = dummy.goal - target.position
  if way:length() <= rail.speed * dt then
    dummy.goal = dummy.goal == rail.to and rail.from or rail.to
    target.velocity = stage.ZERO
  else
    target.velocity = way:normalized() * rail.speed
  end
  target.data.view.color = time - dummy.hurtAt < FLASH_SECONDS and 0xFFFFFF or COLOR
end

---@param range table
---@param world any
---@param dt number
function dummies.update(range, world, dt)
  for _, dummy in ipairs(range.dummies) do
    if dummy.target.alive then
      run(dummy, world.time, dt)
    elseif world.time >= (dummy.returnAt or 0) then
      spawn(range, world, dummy)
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
      host.box(vec3(0, 1.74, -0.11), vec3(0.2, 0.06, 0.1), 0x1A2028)
      host.cylinder(vec3(0, 1.25, 0), vec3(0, 1.25, -0.205), 0.12, 0xF2F5F8)
      host.cylinder(vec3(0, 1.25, 0), vec3(0, 1.25, -0.21), 0.06, 0xD03028)
      hud.healthBar(vec3(0, 2.15, 0), dummy.target.health / HEALTH)
    end
  end
  figure.drawRagdolls(range.ragdolls, blend)
  hud.drawLabels(range.labels, time, 17)
end

return dummies
