-- A slow blade that cuts again and again for as long as it is inside a target, and bounces off walls.
local salvo = require "salvo"

salvo.projectile "sawBlade" {
  doc = "Cuts each enemy that it touches ten times a second.",
  startSpeed = 4,
  maxLifeTime = 6,
  collisionRadius = 0.4,
  collisionBehaviour = "bounce",
  bounciness = 1,
  friction = 0,
  hitsTeam = false,
  rehitDelay = 0.1,
  components = { salvo.ImpactDamage { damage = 12, kind = "cut" } },
  onCollision = function(_, _, hit)
    if hit.target then hit.response = "nothing" end
  end,
  view = { color = { 0.8, 0.85, 0.9 }, size = 0.8, model = "disc", slot = false },
}

salvo.weapon "sawLauncher" {
  doc = "Sends a saw blade down the corridor.",
  fireRate = 1.5,
  clipSize = 6,
  autoReload = true,
  reloadAnimDelay = 1.5,
  launchers = { salvo.Launcher { projectilePrefab = "sawBlade", offset = { 0, -0.3, 0.9 } } },
  view = { label = "Saw launcher", color = { 0.8, 0.85, 0.9 }, model = "launcher" },
}
