local salvo = require "salvo"

local AltitudeFuse = salvo.component "AltitudeFuse" {
  doc = "Explodes on the way down, at the first tick that finds the ground near enough.",
  height = salvo.field { default = 5, min = 0, max = 1e4, unit = "m", doc = "How far above the ground." },
  groundLayers = salvo.field { type = "layers", default = { "world" }, doc = "What counts as ground." },
}

function AltitudeFuse:onUpdate(p)
  local world = p.world
  if p.velocity:dot(world.up) >= 0 then return end
  if world:raycast(p.position, world.up * -self.height, { mask = self.groundLayers }) then p:explode() end
end

return AltitudeFuse
