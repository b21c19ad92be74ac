local salvo = require "salvo"

salvo.weapon "grenadeLauncher" {
  doc = "Lobs bouncing grenades a little above the crosshair.",
  fireRate = 1.5,
  clipSize = 4,
  maxAmmo = 24,
  launchers = { salvo.Launcher { projectilePrefab = "grenade", offset = { 0.2, -0.15, 0.7 }, pitch = 8 } },
  equipAnimTrigger = "equip", equipAnimDelay = 0.4,
  unequipAnimTrigger = "unequip", unequipAnimDelay = 0.25,
  reloadAnimTrigger = "reload", reloadAnimDelay = 2,
  fireAnimTrigger = "fire", fireAnimBool = "firing",
  view = { label = "Grenade launcher", color = { 0.5, 0.72, 0.3 }, model = "launcher", slot = 4 },
}
