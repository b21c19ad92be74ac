-- Spin-up, spread that blooms, and a recoil pattern: the three stock components of feel.
local salvo = require "salvo"

salvo.projectile "minigunRound" {
  startSpeed = 400,
  maxLifeTime = 1,
  explosionPrefab = "spark",
  components = { salvo.ImpactDamage { damage = 6, impulse = 8 } },
  view = { color = { 1, 0.7, 0.3 }, size = 0.04, trail = 0.03 },
}

salvo.weapon "minigun" {
  doc = "Takes a moment to spin up, and then sprays ever wider.",
  fireRate = 40,
  continuousFire = true,
  clipSize = 200,
  maxAmmo = 600,
  aimSpread = 1,
  launchers = { salvo.Launcher { projectilePrefab = "minigunRound", offset = { 0.2, -0.2, 0.9 } } },
  components = {
    salvo.SpinUp { spinUpTime = 0.75, spinDownTime = 1.5 },
    salvo.Bloom { spreadPerShot = 0.1, maxSpread = 3, recoveryRate = 4 },
    salvo.Recoil { pattern = { { pitch = 0.2 }, { pitch = 0.4 }, { pitch = 0.5, yaw = 0.1 } } },
  },
  equipAnimTrigger = "equip", equipAnimDelay = 0.6,
  unequipAnimTrigger = "unequip", unequipAnimDelay = 0.4,
  reloadAnimTrigger = "reload", reloadAnimDelay = 3,
  fireAnimTrigger = "fire", fireAnimBool = "firing",
  view = { label = "Minigun", color = { 0.5, 0.5, 0.55 }, model = "rifle" },
}
