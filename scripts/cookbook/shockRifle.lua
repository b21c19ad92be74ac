-- The orb is `targetable`, and the beam's layers include "projectiles", so the one can hit the other.
local salvo = require "salvo"

local violet = { 0.7, 0.45, 1 }

local orb = salvo.projectile "shockOrb" {
  startSpeed = 10,
  targetable = { radius = 0.5 },
  explosionPrefab = "zap",
  components = { salvo.DamagingExplosion { damage = 45, explosionRadius = 1.5 } },
  view = { color = violet, size = 0.7, slot = false },
}

salvo.projectile "shockCombo" {
  doc = "Takes the place of an orb, and explodes at once.",
  startSpeed = 0,
  explosionPrefab = "shockwave",
  components = { salvo.DamagingExplosion { damage = 200, explosionRadius = 6, falloff = "linear" } },
  onLaunch = function(_, p) p:explode() end,
  view = { slot = false },
}

salvo.effect "shockwave" { view = { color = violet, radius = 6, sparks = 80 } }

salvo.weapon "shockRifle" {
  doc = "Fires a beam or a slow orb. Hit your own orb with the beam for a large blast.",
  fireModes = {
    { name = "beam", fireType = "instantHit", instantHitDamage = 40, hitEffect = "zap",
      aimRaycastLayers = { "world", "targets", "projectiles" } },
    { name = "orb", launchers = { salvo.Launcher { projectilePrefab = orb, offset = { 0, 0, 1 } } } },
  },
  onHit = function(_, w, hit)
    local p = hit.target --[[@as salvo.Projectile?]]
    if p and p.definition == orb and p.weapon == w then
      p:launch "shockCombo"
      p:destroy()
    end
  end,
  view = { label = "Shock rifle", color = violet, model = "rifle" },
}
