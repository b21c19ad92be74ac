---Tracks a target, works out where to aim for it, and draws the range's head-up display.
local salvo = require "salvo"
local controls = require "scenes.common.controls"
local hud = require "scenes.common.hud"
local player = require "scenes.range.player"
local stage = require "scenes.common.stage"

local host = salvo.host
local sights = {}

local TRACKING_ANGLE, TRACKING_RANGE, SOLVING_PERIOD = 20, 120, 0.1
local FASTEST_LOB, MARKER_SECONDS = 45, 0.3

local function uses(prefab, componentName)
  for _, component in ipairs(salvo.find("projectile", tostring(prefab)).components) do
    if component.name == componentName then return true end
  end
  return false
end

local function chooseTarget(range, world, eye, forward)
  local hasPlayer = controls.hasPlayer()
  local tracked = range.tracked --[[@as salvo.Body?]]
  local isFixed = not hasPlayer and tracked and tracked.alive
  if isFixed and world.time < range.trackedAt + 1.5 then return end
  local best, leastCost = nil, math.huge
  local angle = hasPlayer and TRACKING_ANGLE or 180
  local search = { direction = forward, maxAngle = angle, enemiesOf = range.me.body }
  for _, target in ipairs(world:findTargets(eye, TRACKING_RANGE, search)) do
    local way = target.center - eye
    local cost = way:angleTo(forward) + (hasPlayer and 0 or 4 * way:length())
    if cost < leastCost and not world:raycast(eye, way, stage.SOLID) then best, leastCost = target, cost end
  end
  if best ~= range.tracked then range.lead, range.solvedAt = nil, -1 end
  range.tracked, range.trackedAt = best, world.time
end

-- A timer's receiver. Its method is in a class, since a function in the receiver itself could not be saved.
local AimJob = {}
AimJob.__index = AimJob

function AimJob:solve(target)
  local range = self.range
  local eye = player.eye(range.me)
  range.unsolved = self.prefab
  local aim = target.world:solveAim(self.prefab, { position = eye, target = target, owner = range.me.body })
  range.unsolved = nil
  if not aim then return end
  -- A launcher that points up does some of the aiming itself.
  local direction = aim.direction:rotatedTowards(-stage.UP, self.pitch)
  range.lead = eye + direction * eye:distance(aim.point) - target.center
end

---@param range table The scene's `self`. It gets `tracked`, and `lead`: the offset from its centre to aim at.
---@param world any
function sights.update(range, world)
  local me = range.me
  chooseTarget(range, world, player.eye(me), stage.heading(me.yaw, me.pitch):forward())
  if not range.tracked or world.time < range.solvedAt + SOLVING_PERIOD then return end
  local weapon = me.inventory.currentWeapon
  local prefab = weapon:previewLaunch()
  range.solvedAt, range.lead = world.time, nil
  if not prefab or prefab == range.unsolved or uses(prefab, "HomingMovement") then return end
  -- In a callback of its own, a steering that is too slow to solve for cannot stop the scene.
  local job = setmetatable({ range = range, prefab = prefab, pitch = weapon.launchers[1].pitch }, AimJob)
  range.tracked:after(0, job, "solve")
end

local function drawArc(world, weapon)
  local prefab, launch = weapon:previewLaunch()
  if not prefab or not uses(prefab, "GravityMovement") or uses(prefab, "HomingMovement") then return end
  if salvo.find("projectile", tostring(prefab)).startSpeed > FASTEST_LOB then return end
  launch.maxTime = 6
  local flight = world:predict(prefab, launch)
  for index = 6, #flight.points, 3 do
    local point = flight.points[index]
    host.glow(point, point, 0.015 + 0.0016 * index, hud.GREEN, 0.9)
  end
  if not flight.hit then return end
  local spot = flight.hit.point + flight.hit.normal * 0.03
  host.circle(spot, flight.hit.normal, 0.7, hud.GREEN)
  host.circle(spot, flight.hit.normal, 0.35, hud.GREEN)
end

local function centerOnScreen(target, offset)
  host.bodySpace(target)
  local at = host.project(target.rotation:inverse() * (target.center + offset - target.position))
  host.space()
  return at
end

local function drawLead(range, time)
  local target = range.tracked
  if not target or not target.alive then return end
  local center, lead = centerOnScreen(target, stage.ZERO), centerOnScreen(target, range.lead or stage.ZERO)
  if not center or not lead then return end
  host.stroke(center.x, center.y, lead.x, lead.y, 1.5, hud.BLUE, 0.6)
  hud.reticle(lead, 21, time * 150, hud.BLUE)
end

local function drawCrosshair(range, weapon, time)
  local middle = host.screenSize() / 2
  hud.cross(middle, 5, 12, 0, hud.WHITE, 0.9)
  local isKill = time - range.killAt < MARKER_SECONDS
  local fade = 1 - (time - range.hitAt) / MARKER_SECONDS
  hud.cross(middle, 11, isKill and 25 or 19, 45, isKill and hud.RED or hud.WHITE, 2 * fade)
  local heat, charge = tonumber(weapon.data.heat), tonumber(weapon.data.charge)
  local gauge = heat or charge or 0
  if gauge > 0 then hud.bar(middle.x - 30, middle.y + 40, 60, gauge, heat and hud.RED or hud.AMBER) end
  for _, target in ipairs(type(weapon.data.locks) == "table" and weapon.data.locks or {}) do
    local at = target.alive and centerOnScreen(target, stage.ZERO)
    if at then hud.reticle(at, 29, -time * 300, hud.RED) end
  end
end

local function titleOf(weapon)
  local name = weapon.data.sample or weapon.name
  return tostring((weapon.definition.view or {}).label or name:gsub("(%l)(%u)", "%1 %2")):upper()
end

local function countOf(ammo) return ammo == math.huge and "∞" or ("%.0f"):format(ammo) end

local function drawAmmo(weapon, progress)
  local screen = host.screenSize()
  local left, top = screen.x - hud.MARGIN - 250, screen.y - hud.MARGIN - 104
  local clip, isBusy = weapon.currentAmmoInClip, weapon.state ~= "idle"
  hud.panel(left, top, 250, 104)
  host.boldText(titleOf(weapon), left + 18, top + 12, 14, hud.WHITE)
  host.boldText(countOf(clip), left + 84, top + 33, 38, clip == 0 and hud.RED or hud.WHITE, 1, "right")
  if weapon.data.sample then host.text("F  next", left + 232, top + 36, 13, hud.GREY, 1, "right") end
  host.text("/ " .. countOf(weapon.currentAmmo), left + 92, top + 52, 17, hud.GREY)
  host.text(weapon.state, left + 232, top + 56, 13, isBusy and hud.AMBER or hud.GREY, 1, "right")
  local fullness = clip == math.huge and 1 or clip / math.max(weapon.clipSize, 1)
  hud.bar(left + 18, top + 85, 214, progress or fullness, progress and hud.AMBER or hud.BLUE)
end

local function drawSlots(inventory)
  local count, chosen, screen = #inventory.weapons, inventory.currentWeaponIndex, host.screenSize()
  local width = math.min(34, 580 / count)
  local left, top = (screen.x - count * width) / 2, screen.y - hud.MARGIN - 30
  for slot = 1, count do
    local x, color = left + (slot - 1) * width, slot == chosen and hud.AMBER or hud.GREY
    hud.panel(x + 2, top, width - 4, 30)
    local key = slot == count and host.keyLabel "F" or slot <= 10 and tostring(slot % 10) or "·"
    host.boldText(key, x + width / 2, top + 7, 13, color, 1, "center")
    if slot == chosen then host.rectangle(x + 2, top + 27, width - 4, 3, color) end
  end
end

---@param range table
---@param world any
---@param weapon any The one in hand.
---@param progress number? Of its animation.
---@param time number
function sights.draw(range, world, weapon, progress, time)
  drawArc(world, weapon)
  drawLead(range, time)
  drawCrosshair(range, weapon, time)
  drawAmmo(weapon, progress)
  drawSlots(range.me.inventory)
  local target = range.tracked
  local distance = target and ("%.0f m"):format(target.center:distance(player.eye(range.me))) or "–"
  local me = range.me
  local hit = world:raycast(player.eye(me), stage.heading(me.yaw, me.pitch):forward() * TRACKING_RANGE)
  local surface = hit and (hit.part or hit.material) or "–"
  hud.figures({ { "DOWNED", range.kills }, { "RANGE", distance }, { "AIMED AT", surface } }, 94)
end

return sights
