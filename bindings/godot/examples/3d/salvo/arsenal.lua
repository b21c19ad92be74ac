-- Change a number and save while the game runs.
local salvo = require "salvo"

salvo.projectile "slug" { startSpeed = 30, components = { salvo.ImpactDamage { damage = 10, impulse = 4 } } }

salvo.weapon "carbine" {
  fireRate = 10, continuousFire = true, clipSize = 30, reloadAnimDelay = 1,
  launchers = { salvo.Launcher { projectilePrefab = "slug", offset = { 0, 0, 0.8 } } },
}

salvo.projectile "spark" {
  startSpeed = 7, maxLifeTime = 2.5, collisionBehaviour = "bounce", collisionMask = { "world" },
  components = { salvo.GravityMovement {} },
}

local Fountain = salvo.component "Fountain" { lean = 0.25 }
function Fountain:onUpdate(fountain)
  local world = fountain.world
  local direction = { (world:random() * 2 - 1) * self.lean, 1, (world:random() * 2 - 1) * self.lean }
  world:launch("spark", { position = fountain.position, direction = direction })
end

salvo.target "fountain" { components = { Fountain {} } }
