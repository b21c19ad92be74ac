-- Chain lightning as hitscan. With an instantRange, ChaseMovement goes straight to each new aim at once.
local salvo = require "salvo"
local ChainLightning = require "components.ChainLightning"

salvo.projectile "chainBolt" {
  doc = "Leaps through up to four enemies at the instant of its launch, and halves at each leap.",
  instantRange = 60, -- The leaps count towards it.
  startSpeed = 5000,
  explosionPrefab = "zap",
  components = {
    salvo.ChaseMovement {},
    ChainLightning { damage = 64, decay = 0.5, maxLeaps = 3, leapRange = 8 },
  },
  view = { color = { 0.7, 0.6, 1 }, size = 0.08, trail = 0.3 },
}

salvo.weapon "chainLightningGun" {
  doc = "Strikes what is under the crosshair, and then the enemies near it.",
  fireRate = 1.5,
  clipSize = 8,
  maxAmmo = 48,
  launchers = { salvo.Launcher { projectilePrefab = "chainBolt", offset = { 0.2, -0.12, 0.7 } } },
  equipAnimTrigger = "equip", equipAnimDelay = 0.35,
  unequipAnimTrigger = "unequip", unequipAnimDelay = 0.2,
  reloadAnimTrigger = "reload", reloadAnimDelay = 1.6,
  fireAnimTrigger = "fire",
  view = { label = "Chain lightning", color = { 0.7, 0.6, 1 }, model = "rifle" },
}
