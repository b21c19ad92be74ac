-- Fired level from 19.62 m, it falls for 2 s and lands 20 m away.
local salvo = require "salvo"

salvo.projectile "shell" {
  startSpeed = 10,
  components = { salvo.GravityMovement {} },
  onCollision = function(_, _, hit) print(string.format("landed at %.2f", hit.point.x)) end,
}

local function setup(_, world)
  world:addCollider { shape = salvo.plane { 0, 1, 0 } }
  world:launch("shell", { position = { 0, 19.62, 0 }, direction = { 1, 0, 0 } })
end

salvo.scene "drop" { setup = setup }

return setup
