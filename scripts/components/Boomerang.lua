local salvo = require "salvo"

local Boomerang = salvo.component "Boomerang" {
  doc = 'A steering that flies out and swings back to the thrower. A catch sends the event "caught".',
  outTime = salvo.field { default = 0.6, min = 0, unit = "s", doc = "How long it flies straight out." },
  turnRate = salvo.field { default = 300, min = 0, unit = "°/s", doc = "How fast it swings round." },
  catchRadius = salvo.field { default = 1, min = 0, unit = "m", doc = "How near it must come to be caught." },
}

function Boomerang:onLaunch(p)
  self.home = p.position
  p:after(self.outTime, self, "turnBack")
end

function Boomerang:turnBack(p)
  self.returning = true
  -- What it cut on the way out can be cut again on the way back.
  p:clearHits()
end

function Boomerang:calculateVelocity(p, dt)
  if not self.returning then return nil end
  local owner = p.owner
  if owner and owner.alive and owner.isTarget then self.home = owner.center end
  local toHome = self.home - p.position
  if toHome:length() <= math.max(self.catchRadius, p.velocity:length() * dt) then
    p.world:emit("caught", { position = p.position })
    p:destroy()
  end
  local axis = p.world.plane == "xy" and { 0, 0, 1 } or p.world.up
  return p.velocity:rotatedTowards(toHome, self.turnRate * dt, axis)
end

function Boomerang:onCollision(p, hit)
  hit.response = hit.target and "nothing" or "bounce"
  if not hit.target then self.returning = true end
end

return Boomerang
