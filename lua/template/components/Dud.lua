local salvo = require "salvo"

local Dud = salvo.component "Dud" {
  doc = "Fails to explode if it lands too gently.",
  minSpeed = salvo.field { default = 10, min = 0, unit = "m/s", doc = "The least speed that sets it off." },
}

---@param p salvo.Projectile
---@param hit salvo.Hit
function Dud:onCollision(p, hit)
  if p.velocity:length() < self.minSpeed then hit.response = "stop" end
end

return Dud
