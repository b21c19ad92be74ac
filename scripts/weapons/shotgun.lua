local salvo = require "salvo"

salvo.weapon "shotgun" {
  doc = "Loads a shell at a time, and can fire as soon as it has one.",
  fireRate = 1.25,
  clipSize = 6,
  maxAmmo = 48,
  reloadAmount = 1,
  aimSpread = 6,
  launchers = { salvo.Launcher { projectilePrefab = "pellet", count = 10, offset = { 0.2, -0.12, 0.8 } } },
  equipAnimTrigger = "equip", equipAnimDelay = 0.35,
  unequipAnimTrigger = "unequip", unequipAnimDelay = 0.2,
  reloadAnimTrigger = "reload", reloadAnimDelay = 0.45,
  fireAnimTrigger = "fire", fireAnimBool = "firing",
  view = { label = "Shotgun", color = { 0.7, 0.45, 0.25 }, model = "shotgun", slot = 5 },
}
