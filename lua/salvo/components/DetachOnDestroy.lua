local salvo = require "salvo"

local DetachOnDestroy = salvo.component "DetachOnDestroy" {
  doc = "Lets a child, such as a smoke trail, outlast the explosion. The host gets a detach event.",
  linger = salvo.field { default = 2, min = 0, max = 1e9, unit = "s", doc = "How long the child stays." },
}

function DetachOnDestroy:validate()
  if not self.child then return "it belongs in a child's components, not in the projectile's own" end
end

function DetachOnDestroy:onExplode(p)
  if self.detached then return end
  self.detached = true
  p:detachChild(self, self.linger)
end

return DetachOnDestroy
