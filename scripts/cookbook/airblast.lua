-- A puff of air that sends enemy rockets where the crosshair points. They are then the gunner's own.
local salvo = require "salvo"

local Airblast = salvo.component "Airblast" {
  doc = "At each shot, reflects the enemy projectiles in front of the weapon.",
  range = salvo.field { default = 5, min = 0, unit = "m", doc = "How far it reaches." },
  maxAngle = salvo.field { default = 35, min = 0, max = 180, unit = "°", doc = "From the crosshair." },
  damageScale = salvo.field { default = 1.35, min = 0, doc = "What a reflected shot's damage is scaled by." },
}

function Airblast:onFire(w)
  w.world:effect("puff", w.eye + w.direction)
  for _, p in ipairs(w.world:findProjectiles(w.eye, self.range)) do
    local isFriendly = p.owner ~= nil and p.owner == w.owner or p.team ~= nil and p.team == w.team
    if not isFriendly and w.direction:angleTo(p.position - w.eye) <= self.maxAngle then
      p:reflect { weapon = w, direction = w.direction }
      p.damageScale = self.damageScale
    end
  end
end

salvo.effect "puff" { view = { color = { 0.85, 0.95, 1 }, radius = 1, sparks = 12 } }

salvo.weapon "airblast" {
  doc = "Returns rockets to their sender.",
  fireType = "custom",
  fireRate = 1.5,
  components = { Airblast {} },
  view = { label = "Airblast", color = { 0.85, 0.95, 1 }, model = "shotgun", drawsFire = true },
}
