local salvo = require "salvo"

salvo.weapon "rocketLauncher" {
  doc = "Holds one rocket, and loads the next by itself.",
  fireRate = 3,
  clipSize = 1,
  maxAmmo = 16,
  autoReload = true,
  launchers = { salvo.Launcher { projectilePrefab = "rocket", offset = { 0.25, -0.08, 0.9 } } },
  equipAnimTrigger = "equip", equipAnimDelay = 0.5,
  unequipAnimTrigger = "unequip", unequipAnimDelay = 0.3,
  reloadAnimTrigger = "reload", reloadAnimDelay = 0.9,
  fireAnimTrigger = "fire", fireAnimBool = "firing",
  view = { label = "Rocket launcher", color = { 0.9, 0.45, 0.2 }, model = "launcher", slot = 2 },
}
