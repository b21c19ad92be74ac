local salvo = require "salvo"

salvo.weapon "blackHoleLauncher" {
  doc = "Lobs grenades that open black holes.",
  fireRate = 0.5,
  clipSize = 2,
  maxAmmo = 10,
  launchers = { salvo.Launcher { projectilePrefab = "blackHoleGrenade", offset = { 0.2, -0.15, 0.7 } } },
  equipAnimTrigger = "equip", equipAnimDelay = 0.4,
  unequipAnimTrigger = "unequip", unequipAnimDelay = 0.25,
  reloadAnimTrigger = "reload", reloadAnimDelay = 2,
  fireAnimTrigger = "fire", fireAnimBool = "firing",
  view = { label = "Black hole launcher", color = { 0.45, 0.2, 0.8 }, model = "launcher" },
}
