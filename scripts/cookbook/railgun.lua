-- Hitscan that pierces: an ordinary projectile that flies its whole range at the instant of its launch.
local salvo = require "salvo"

salvo.projectile "rail" {
  doc = "Goes through four targets and half a metre of wall, and is a fifth weaker after each target.",
  instantRange = 200,
  startSpeed = 5000,
  explosionPrefab = "spark",
  components = {
    salvo.ImpactDamage { damage = 100, fullDamageSpeed = 5000, partMultipliers = { head = 2 } },
    salvo.Piercing { maxPierces = 4, speedLoss = 0.2, maxThickness = 0.5 },
  },
  view = { color = { 0.4, 1, 0.7 }, size = 0.06, trail = 0.6 },
}

salvo.weapon "railgun" {
  doc = "Hits everything in a line, at once.",
  fireRate = 0.8,
  clipSize = 5,
  maxAmmo = 30,
  launchers = { salvo.Launcher { projectilePrefab = "rail", offset = { 0, -0.1, 0.8 } } },
  equipAnimTrigger = "equip", equipAnimDelay = 0.4,
  unequipAnimTrigger = "unequip", unequipAnimDelay = 0.2,
  reloadAnimTrigger = "reload", reloadAnimDelay = 2,
  fireAnimTrigger = "fire",
  view = { label = "Railgun", color = { 0.4, 1, 0.7 }, model = "rifle" },
}
