local salvo = require "salvo"

local Sticky = salvo.component "Sticky" {
  doc = "Stays where it hits and rides along with that body. It drops if the body dies or is removed. "
    .. "It leaves alone a hit whose response an earlier component has changed.",
}

function Sticky:onCollision(p, hit)
  if hit.response ~= p.prefab.collisionBehaviour then return end
  if hit.body then
    -- Not "stop", which would leave it hanging in the air if this very hit kills the body.
    hit.response = "nothing"
    p:attach(hit.body)
  else
    hit.response = "stop"
  end
end

return Sticky
