-- Five upgrades for any weapon that launches projectiles: w:addModifier("split", upgrades.split).
local salvo = require "salvo"

local Fork = salvo.component "Fork" {
  doc = "At its first target it throws off a copy to either side, with the same added components.",
  angle = salvo.field { default = 30, min = 0, max = 180, unit = "°", doc = "How far each copy turns." },
}

function Fork:onCollision(p, hit)
  if not hit.target or p.generation > 0 or self.hasForked then return end
  self.hasForked = true
  for side = -1, 1, 2 do
    local direction = hit.velocity:rotated(p.world.up, side * self.angle)
    local copy = p:launch(p.prefab, { direction = direction, aim = false, with = p.with })
    if copy then copy:markHit(hit.target) end
  end
end

return {
  split = { shotComponents = { Fork {} } },
  pierce = { shotComponents = { salvo.Piercing { maxPierces = 1, speedLoss = 0 } } },
  bounce =
    { shotComponents = { salvo.Ricochet { maxAngle = 90, maxBounces = 2, bounceOffTargets = false } } },
  -- The status is in flamethrower.lua.
  burn = { shotComponents = { salvo.ApplyStatus { status = "burning" } } },
  homing = {
    shotComponents = {
      -- As a layer it also suits a shot that falls.
      salvo.HomingMovement { layered = true, angularTrackingSpeed = 720 },
      -- It looks often, or it would turn back towards a target that it has just pierced.
      salvo.EnemySeeker { radius = 40, maxAngle = 15, checkPeriod = 0.02 },
    },
  },
}
