local salvo = require "salvo"

local ApplyStatus = salvo.component "ApplyStatus" {
  doc = "Gives a status to each target that the projectile hits, with its owner, weapon and damageScale.",
  status = salvo.field { type = "status", required = true, doc = "Its name or definition." },
  stacks = salvo.field { type = "integer", default = 1, min = 1, max = 1e9, doc = "How many each hit adds." },
  duration = salvo.field {
    min = 0, max = math.huge, unit = "s", defaultDoc = "the status's own", doc = "How long it lasts.",
  },
}

function ApplyStatus:onCollision(p, hit)
  local target = hit.target
  -- A targetable projectile cannot have a status.
  if target and getmetatable(target) ~= getmetatable(p) then
    target:apply(self.status, { projectile = p, stacks = self.stacks, duration = self.duration })
  end
end

return ApplyStatus
