-- The blast gives its owner all of the push and little of the damage. Friends get neither.
local salvo = require "salvo"

salvo.projectile "jumpRocket" {
  doc = "Fire it at your feet.",
  startSpeed = 25,
  hitsTeam = false,
  explosionPrefab = "blast",
  components = {
    salvo.DamagingExplosion {
      damage = 100, pushImpulse = 1200, explosionRadius = 4, falloff = "linear",
      friendlyFire = false, ownerScale = 0.25,
    },
  },
  view = { color = { 1, 0.6, 0.2 }, size = 0.2, trail = 0.6, smoke = true, model = "rocket", slot = false },
}

salvo.weapon "jumpLauncher" {
  doc = "A rocket launcher for getting about.",
  fireRate = 1.25,
  launchers = { salvo.Launcher { projectilePrefab = "jumpRocket" } },
  view = { label = "Jump launcher", color = { 0.9, 0.3, 0.2 }, model = "launcher" },
}

-- A game with its own physics applies the `impulse` of each damage event instead.
salvo.target "rocketJumper" {
  shape = salvo.capsule({ 0, 0.4, 0 }, { 0, 1.6, 0 }, 0.4),
  health = 200,
  data = { mass = 75 },
  onDamage = function(self, target, info)
    if target.alive then target.velocity = target.velocity + info.impulse / self.data.mass end
  end,
}
