local salvo = require "salvo"

local Sticky = salvo.component "Sticky" {
  doc = "Stays where it hits and rides along with that body. It drops if the body dies or is removed. "
    .. "It leaves alone a hit whose response an earlier component has changed.",
}

-- Whether the body is a projectile that is stuck to `p`, or to another that is.
local function ridesOn(body, p)
  while body and body ~= p and getmetatable(body) == getmetatable(p) do
    body = body.attachedTo
  end
  return body == p
end

function Sticky:onCollision(p, hit)
  if hit.response ~= p.prefab.collisionBehaviour then return end
  if hit.body then
    -- Not "stop", which would leave it hanging in the air if this very hit kills the body.
    hit.response = "nothing"
    -- Of two that meet, the first has stuck to the second already.
    if not ridesOn(hit.body, p) then p:attach(hit.body) end
  else
    hit.response = "stop"
  end
end

return Sticky
