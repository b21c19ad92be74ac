-- What every platform plays, at 60 steps a second, with the default engine. It needs no other file.
--
-- hashes.txt has salvo_world_hash after 60 and 180 steps. A platform must reach both. After the first 60 it
-- writes the bytes of salvo_world_save to build/platforms/NAME.save. It then loads each *.save of that
-- folder, which must have the first hash, and the second after 120 more steps.
local salvo = require "salvo"

local Wander = salvo.component "Wander" { strength = 30 }
function Wander:calculateVelocity(p, dt)
  local angle = math.atan(p.velocity.y, p.velocity.x) + math.exp(-p.age) * math.log(2 + p.world:random())
  return p.velocity + salvo.vec3(math.cos(angle), math.sin(angle), 0) * self.strength * dt
end

local Coil = salvo.component "Coil" { rate = 7 }
Coil.calculateVelocity = salvo.kernel(function(self, p, dt)
  return p.velocity + p.forward:cross { 0, 1, 0 } * (40 * salvo.math.sin(p.age * self.rate) * dt)
end)

local shots = {
  salvo.projectile "wanderer" { maxLifeTime = 2, components = { Wander {} } },
  salvo.projectile "coiler" { maxLifeTime = 2, components = { Coil {} } },
  salvo.projectile "brick" {
    maxLifeTime = 4, shape = salvo.box { 0.3, 0.2, 0.6 }, collisionBehaviour = "bounce",
    components = { salvo.GravityMovement { drag = 0.4 } },
  },
  salvo.projectile "rocket" {
    maxLifeTime = 3,
    components = { salvo.HomingMovement { guidance = "proportional" }, salvo.EnemySeeker {} },
  },
}

local Exchange = salvo.scene "exchange" { seconds = 3, world = { seed = 18, wind = { 3, 0, 1 } } }

function Exchange:setup(world)
  world:addCollider { shape = salvo.box { 80, 1, 80 }, position = { 0, -0.5, 0 } }
  for i = 1, 12 do
    world:addTarget {
      shape = salvo.capsule({ 0, -0.6, 0 }, { 0, 0.6, 0 }, 0.8), health = 50 * i,
      position = { 9 * math.cos(i / 2), 1.5, 9 * math.sin(i / 2) }, velocity = { world:random() - 0.5, 0, 0 },
    }
  end
  self.launched = 0
end

function Exchange:onUpdate(world)
  for _, shot in ipairs(shots) do
    self.launched = self.launched + 1
    local direction = { math.cos(self.launched), world:random() * 0.5 - 0.3, math.sin(self.launched) }
    world:launch(shot, { position = { 0, 2, 0 }, direction = direction })
  end
end
