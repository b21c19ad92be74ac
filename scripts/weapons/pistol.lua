local salvo = require "salvo"

salvo.weapon "pistol" {
  doc = "One shot for each press.",
  fireRate = 6,
  clipSize = 12,
  maxAmmo = 96,
  aimSpread = 0.6,
  launchers = { salvo.Launcher { projectilePrefab = "bullet", offset = { 0.18, -0.12, 0.5 } } },
  equipAnimTrigger = "equip", equipAnimDelay = 0.2,
  unequipAnimTrigger = "unequip", unequipAnimDelay = 0.15,
  reloadAnimTrigger = "reload", reloadAnimDelay = 1.1,
  fireAnimTrigger = "fire", fireAnimBool = "firing",
  view = { label = "Pistol", color = { 0.75, 0.78, 0.85 }, model = "pistol", slot = 6 },
}
