local salvo = require "salvo"
local Dud = require "components.Dud"

salvo.projectile "shell" {
  startSpeed = 30,
  explosionPrefab = "blast",
  components = {
    salvo.GravityMovement {},
    salvo.DamagingExplosion { damage = 50, explosionRadius = 4 },
    Dud { minSpeed = 12 },
  },
}
