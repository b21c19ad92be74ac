-- Weapons on a range, for the weapon specs. The eye is at the origin and looks along +x, so that right is +z.
local salvo = require "salvo"
local assert = require "luassert"

local armoury = {}

armoury.round = salvo.projectile "armouryRound" {
  startSpeed = 100,
  maxLifeTime = 2,
  onCollision = function(_, _, hit)
    if hit.target then hit.target:damage(1) end
  end,
}

local defined = 0

function armoury.define(fields)
  defined = defined + 1
  fields.launchers = fields.launchers or { armoury.launcher {} }
  return salvo.weapon("armouryWeapon" .. defined)(fields)
end

function armoury.launcher(fields)
  fields.projectilePrefab = fields.projectilePrefab or armoury.round
  return salvo.Launcher(fields)
end

function armoury.add(range, fields, options)
  local w = range.world:addWeapon(armoury.define(fields), options)
  w:setEye({ 0, 0, 0 }, { 1, 0, 0 })
  return w
end

function armoury.equipped(range, fields, options)
  local w = armoury.add(range, fields, options)
  w:equip()
  return w
end

function armoury.tap(w, mode)
  w:startFiring(mode)
  w:stopFiring(mode)
end

function armoury.ball(range, position, radius, options)
  options = options or {}
  options.shape, options.position = salvo.sphere(radius), position
  return range.world:addTarget(options)
end

-- Gives the fields an onShot that lists each projectile as it leaves.
function armoury.recordShots(fields)
  local shots = {}
  function fields.onShot(_, w, p)
    shots[#shots + 1] = {
      time = w.world.time, position = p.position, velocity = p.velocity, aim = p.aim, prefab = p.prefab.name,
      owner = p.owner, team = p.team, weapon = p.weapon,
    }
  end
  return fields, shots
end

function armoury.assertAmmo(w, clip, reserve, mode)
  assert.same({ clip, reserve }, { w:getAmmo(mode) })
end

-- The error must have the text, and blame a line of a spec.
function armoury.assertFails(text, action)
  local ok, message = pcall(action)
  assert.is_false(ok, "it did not fail")
  assert.matches(text, message, 1, true)
  assert.matches("^[^\n]-_spec%.lua:%d+: ", message)
end

return armoury
