---Fires slow rockets at a player whose weapon has `view.drawsFire`, to give it something to work on.
local salvo = require "salvo"
local player = require "scenes.range.player"
local stage = require "scenes.common.stage"

local turret = {}

local PERIOD, HEALTH, REPAIR_SECONDS = 1.5, 60, 4

salvo.effect "rangeBlast" { view = { color = 0xFF6038, radius = 2, sparks = 30 } }

salvo.projectile "rangeRocket" {
  doc = "What the range's turret fires. It is slow enough to reflect.",
  startSpeed = 11,
  maxLifeTime = 12,
  collisionRadius = 0.15,
  explosionPrefab = "rangeBlast",
  components = { salvo.DamagingExplosion { damage = 80, pushImpulse = 150, explosionRadius = 2.5 } },
  view = { color = 0xFF4030, size = 0.22, trail = 0.5, smoke = true, model = "rocket", slot = false },
}

---@param world any
---@param position any
---@return table
function turret.new(world, position)
  local shape = salvo.compound {
    { shape = salvo.sphere(0.5) }, { shape = salvo.capsule({ 0, 0, 0 }, { 0, 0, -1 }, 0.16) },
  }
  local body = world:addTarget {
    shape = shape, position = position, health = HEALTH, survivesDeath = true, team = "dummies",
    data = { view = { color = 0xD03028 } },
  }
  return { body = body, fireAt = 0 }
end

---@param state table
---@param world any
---@param me table
function turret.update(state, world, me)
  local body = state.body
  if not body.alive and body.enabled then
    world:effect("rangeBlast", body.position)
    body.enabled, state.fireAt = false, world.time + REPAIR_SECONDS
  end
  if world.time < state.fireAt then return end
  if not body.alive then
    body.enabled = true
    body:revive()
  end
  if not (me.inventory.currentWeapon.definition.view or {}).drawsFire then return end
  local way = player.eye(me) - stage.UP * 0.5 - body.position
  body.rotation, state.fireAt = salvo.lookRotation(way), world.time + PERIOD
  world:launch("rangeRocket", { position = body.position + way:normalized(), direction = way, owner = body })
end

return turret
