local salvo = require "salvo"

salvo.weapon "rifle" {
  doc = "Fires for as long as the trigger is held.",
  fireRate = 10,
  continuousFire = true,
  clipSize = 30,
  maxAmmo = 240,
  aimSpread = 1,
  launchers = { salvo.Launcher { projectilePrefab = "bullet", offset = { 0.2, -0.1, 0.8 } } },
  equipAnimTrigger = "equip", equipAnimDelay = 0.35,
  unequipAnimTrigger = "unequip", unequipAnimDelay = 0.2,
  reloadAnimTrigger = "reload", reloadAnimDelay = 1.8,
  fireAnimTrigger = "fire", fireAnimBool = "firing",
  view = { label = "Rifle", color = { 0.45, 0.62, 0.4 }, model = "rifle", slot = 1 },
}
