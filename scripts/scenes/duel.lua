local salvo = require "salvo"
local controls = require "scenes.common.controls"
local figure = require "scenes.common.figure"
local hud = require "scenes.common.hud"
local stage = require "scenes.common.stage"

stage.loadArsenal()

local vec3, host = salvo.vec3, salvo.host

local RING_RADIUS, HEALTH, WALK_SPEED, REACH, SHOULDER_HEIGHT = 5, 250, 3.2, 1.7, 1.4
local ROUND_PAUSE, TRAIL_SECONDS = 2.5, 0.3
local SIDES = { { name = "BLUE", color = 0x3C9CFF, x = -2.5 }, { name = "RED", color = 0xFF5040, x = 2.5 } }

salvo.effect "clash" { view = { color = 0xFFD890, radius = 0.45, sparks = 40 } }

salvo.target "fighter" {
  doc = "One of the two in the duel scene.",
  onDamage = function(_, body, blow) body.world:sendMessage("takeBlow", body.data.fighter, blow) end,
  onDeath = function(_, body, blow) body.world:sendMessage("fall", body.data.fighter, blow) end,
}

local Duel = salvo.scene "duel" {
  doc = "Sword combos, swept blades and knockback.",
  seconds = 60,
  view = {
    title = "Duel", order = 4, sky = 0x14183C, horizon = 0xB86850, sunlight = 0xFFC090, ambient = 0x7080B0,
    sun = { 0.8, 0.4, 0.15 }, fog = 700, shadowRadius = 14,
    help = { { "W A S D", "Move the blue fighter" }, { "Space or click", "Swing, and again for a combo" } },
  },
}

function Duel:takeBlow(world, fighter, blow)
  fighter.knockback = fighter.knockback + stage.level(blow.impulse or stage.ZERO) / figure.MASS
  fighter.hurtAt, self.blows = world.time, self.blows + 1
  world:effect("clash", blow.point)
  local overhead = fighter.body.center + stage.UP * 0.9
  hud.addLabel(self.labels, world.time, overhead, ("%.0f"):format(blow.amount), hud.WHITE)
end

function Duel:fall(world, fighter, blow)
  local winner = 3 - fighter.side
  self.ragdolls[#self.ragdolls + 1] = figure.newRagdoll(fighter.body, blow, SIDES[fighter.side].color)
  self.wins[winner], self.nextRoundAt = self.wins[winner] + 1, world.time + ROUND_PAUSE
  fighter.sword:remove()
end

function Duel:addFighter(world, number)
  local side = SIDES[number]
  local fighter = { side = number, knockback = stage.ZERO, trail = {}, hurtAt = -1, walked = 0, swings = 0 }
  fighter.attackAt = world.time + 0.6 + world:random()
  fighter.body = world:addTarget("fighter", {
    shape = self.shape, position = { side.x, 0, 0 }, rotation = salvo.lookRotation { -side.x, 0, 0 },
    team = side.name, health = HEALTH, ragdoll = "mannequin", data = { view = false, fighter = fighter },
  })
  fighter.sword = world:addWeapon("sword", { owner = fighter.body })
  fighter.sword:equip()
  return fighter
end

function Duel:startRound(world)
  for _, fighter in ipairs(self.fighters or {}) do
    fighter.sword:remove()
    fighter.body:remove()
  end
  self.fighters, self.nextRoundAt = { self:addFighter(world, 1), self:addFighter(world, 2) }, math.huge
end

function Duel:setup(world)
  stage.addGround(world, 0x464858)
  self.shape, self.ragdolls, self.labels, self.wins, self.blows = figure.newShape(), {}, {}, { 0, 0 }, 0
  self:startRound(world)
end

-- Circles at a safe distance, then closes in and presses twice.
local function fightAlone(fighter, world, toRival)
  local time, facing = world.time, toRival:normalized()
  local isAttacking = time >= fighter.attackAt
  if isAttacking and not fighter.comboAt and toRival:length() < REACH then fighter.comboAt = time end
  local intoCombo = fighter.comboAt and time - fighter.comboAt
  if intoCombo and intoCombo > 1 then
    fighter.comboAt, fighter.attackAt = nil, time + 0.3 + 1.5 * world:random()
  end
  local gap = toRival:length() - (isAttacking and REACH - 0.4 or REACH + 0.8)
  local circling = facing:cross(stage.UP) * (0.3 * math.sin(time * 0.9 + fighter.side))
  local way = facing * stage.clamp(2 * gap, -0.5, 1) + circling - fighter.body.position * 0.08
  return way, intoCombo ~= nil and intoCombo < 0.4 and intoCombo % 0.25 < 0.12
end

local function obeyKeys()
  local right, forward = controls.movement()
  return vec3(right, 0, -forward), host.isDown "Space" or host.isDown "Left Mouse"
end

local function followBlade(fighter, time)
  local hilt, tip = fighter.sword:getBlade()
  if hilt and fighter.sword.state == "firing" then
    table.insert(fighter.trail, { hilt = hilt, tip = tip, time = time })
  end
  stage.prune(fighter.trail, function(pose) return time - pose.time < TRAIL_SECONDS end)
end

local function fight(fighter, rival, world, dt)
  local body = fighter.body
  local toRival = rival.body.position - body.position
  if toRival:length() < 0.01 then toRival = body.rotation:forward() end
  local way, isPressing = stage.ZERO, false
  if fighter.side == 1 and controls.hasPlayer() then
    way, isPressing = obeyKeys()
  elseif rival.body.alive then
    way, isPressing = fightAlone(fighter, world, toRival)
  end
  local velocity = way * WALK_SPEED + fighter.knockback
  if rival.body.alive and toRival:length() < 0.8 then
    velocity = velocity - toRival:normalized() * WALK_SPEED
  end
  local goal = body.position + velocity * dt
  fighter.knockback = fighter.knockback * math.exp(-5 * dt)
  fighter.walked = fighter.walked + way:length() * WALK_SPEED * dt
  followBlade(fighter, world.time)
  body:moveTo(goal * math.min(1, RING_RADIUS / goal:length()), salvo.lookRotation(toRival))
  fighter.sword:setEye(body.position + stage.UP * SHOULDER_HEIGHT, toRival)
  controls.setTrigger(fighter, fighter.sword, isPressing)
end

function Duel:onUpdate(world, dt)
  if world.time >= self.nextRoundAt then self:startRound(world) end
  for number, fighter in ipairs(self.fighters) do
    if fighter.body.alive then fight(fighter, self.fighters[3 - number], world, dt) end
  end
  figure.updateRagdolls(self.ragdolls, world, dt)
  self.lastFocus = self.focus or stage.ZERO
  local middle = self.fighters[1].body.position:lerp(self.fighters[2].body.position, 0.5)
  self.focus = self.lastFocus:lerp(middle, math.min(1, 2 * dt))
end

function Duel:onFinish()
  print(("%d blows landed; blue won %d rounds and red %d"):format(self.blows, self.wins[1], self.wins[2]))
end

local function drawArena(time)
  stage.drawMountains(0x383450)
  host.cylinder(stage.UP * -1, stage.UP * 0.004, RING_RADIUS + 0.75, 0xC8A050)
  host.cylinder(stage.UP * -1, stage.UP * 0.008, RING_RADIUS + 0.6, 0x686874)
  for radius = 1.5, 4.5, 1.5 do
    host.circle(stage.UP * 0.02, stage.UP, radius, 0xC8A050, 0.4)
  end
  for pillar = -3, 3 do
    local base = stage.heading(pillar * 27):forward() * (RING_RADIUS + 4)
    local height = pillar % 2 == 0 and 3.6 or 1.1
    local top = base + stage.UP * height
    host.box(base + stage.UP * 0.15, vec3(1, 0.3, 1), 0x8C8490)
    host.cylinder(base, top, 0.32, 0xA8A0A8)
    host.box(top, vec3(0.85, 0.2, 0.85), 0x8C8490)
    if pillar % 2 == 1 then
      local flame, flicker = top + stage.UP * 0.3, 0.08 * math.sin(time * 17 + pillar * 2)
      host.glow(flame, flame + vec3(flicker / 2, 0.3 + flicker, 0), 0.32, 0xFF6818, 0.8)
      host.light(flame, 6, 0xFF9040, 0.8 + flicker)
    end
  end
end

-- In the fighter's own space: the blade that the engine sweeps, or else a guard.
local function bladeOf(fighter, time)
  local body = fighter.body
  local hilt, tip = fighter.sword:getBlade()
  if not hilt or fighter.sword.state ~= "firing" then
    local hand = vec3(0.25, 1.1, -0.4)
    return hand, hand + vec3(-0.2, 0.95 + 0.04 * math.sin(time * 3), -0.75)
  end
  local toLocal = body.rotation:inverse()
  hilt, tip = toLocal * (hilt - body.position), toLocal * (tip - body.position)
  return hilt + (tip - hilt):normalized() * 0.55, tip
end

local function drawFighter(fighter, time)
  local color, sinceHurt = SIDES[fighter.side].color, math.max(time - fighter.hurtAt, 0)
  local joints, reel = {}, 0.7 * math.exp(-6 * sinceHurt)
  for index, joint in ipairs(figure.JOINTS) do
    local stride = (joint.x > 0 and -1 or 1) * (0.36 + 0.14 * math.sin(fighter.walked * 5))
    local belowHips, aboveHips = math.max(0.9 - joint.y, 0), math.max(joint.y - 0.9, 0)
    local knee = belowHips > 0 and belowHips < 0.5 and -0.12 or 0
    joints[index] = joint + vec3(0, -0.05 * joint.y, belowHips * stride + knee + aboveHips * (reel - 0.2))
  end
  local hand, tip = bladeOf(fighter, time)
  local along = (tip - hand):normalized()
  joints[figure.RIGHT_HAND] = hand
  joints[figure.RIGHT_ELBOW] = joints[figure.RIGHT_SHOULDER]:lerp(hand, 0.5) + { 0.08, -0.1, 0 }
  host.bodySpace(fighter.body)
  figure.draw(joints, color, 0.1 + 0.9 * math.exp(-10 * sinceHurt))
  host.box(joints[figure.HEAD] + { 0, 0.02, -0.11 }, vec3(0.2, 0.05, 0.1), 0xFFF0D0, 1)
  local turn = salvo.lookRotation(along)
  host.box(hand + along * 0.1, vec3(0.28, 0.04, 0.04), 0xC8A050, 0, turn)
  host.box(hand:lerp(tip, 0.5), vec3(0.07, 0.025, hand:distance(tip)), 0xE8F0FF, 0.6, turn)
  host.glow(hand + along * 0.2, tip, 0.09, color, 0.7)
  host.space()
end

-- The sheet is what the engine swept, and each rib is the blade at the end of a step.
local function drawTrail(fighter, time)
  local color = SIDES[fighter.side].color
  for index = 2, #fighter.trail do
    local old, new = fighter.trail[index - 1], fighter.trail[index]
    local oldFade, newFade = 1 - (time - old.time) / TRAIL_SECONDS, 1 - (time - new.time) / TRAIL_SECONDS
    local oldHilt, newHilt = old.hilt:lerp(old.tip, 0.3), new.hilt:lerp(new.tip, 0.3)
    if (old.tip - old.hilt):angleTo(new.tip - new.hilt) < 45 and new.time - old.time < 0.05 then
      host.triangle(oldHilt, old.tip, new.tip, color, 0, 0.9 * oldFade, 0.9 * newFade)
      host.triangle(oldHilt, newHilt, new.tip, color, 0, 0, 0.9 * newFade)
      host.line(old.tip, new.tip, 0xFFFFFF, newFade)
      host.line(newHilt, new.tip, color, 0.35 * newFade)
    end
  end
end

function Duel:drawScore()
  local screen = host.screenSize()
  local middle, top = screen.x / 2, screen.y - hud.MARGIN - 58
  hud.panel(middle - 370, top, 740, 58)
  host.boldText(("%d : %d"):format(self.wins[1], self.wins[2]), middle, top + 14, 25, hud.WHITE, 1, "center")
  for number, fighter in ipairs(self.fighters) do
    local side, left = SIDES[number], number == 1 and middle - 350 or middle + 70
    host.boldText(side.name, left, top + 11, 14, side.color)
    hud.bar(left, top + 34, 280, math.max(fighter.body.health, 0) / HEALTH, side.color, 10)
  end
end

function Duel:onDraw(_, time, blend)
  local focus = self.focus and self.lastFocus:lerp(self.focus, blend) or stage.ZERO
  stage.look(focus + { 0, 3.3, 5.8 }, focus + { 0, 1.45, 0 }, 46)
  drawArena(time)
  for _, fighter in ipairs(self.fighters) do
    if fighter.body.alive then drawFighter(fighter, time) end
    drawTrail(fighter, time)
  end
  figure.drawRagdolls(self.ragdolls, blend)
  hud.drawLabels(self.labels, time, 20)
  self:drawScore()
end
