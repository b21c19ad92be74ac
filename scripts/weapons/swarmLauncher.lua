local salvo = require "salvo"

salvo.weapon "swarmLauncher" {
  doc = "Ripples out missiles in pairs, which tumble and then home on the target under the crosshair.",
  fireRate = 12,
  burstCount = 3,
  burstDelay = 0.6,
  ammoPerShot = 2,
  clipSize = 12,
  maxAmmo = 72,
  launchers = {
    salvo.Launcher { projectilePrefab = "swarmMissile", offset = { 0.35, 0, 0.7 }, yaw = 6, pitch = 10 },
    salvo.Launcher { projectilePrefab = "swarmMissile", offset = { 0.15, 0, 0.7 }, yaw = -6, pitch = 10 },
  },
  equipAnimTrigger = "equip", equipAnimDelay = 0.5,
  unequipAnimTrigger = "unequip", unequipAnimDelay = 0.3,
  reloadAnimTrigger = "reload", reloadAnimDelay = 2,
  fireAnimTrigger = "fire", fireAnimBool = "firing",
  view = { label = "Swarm launcher", color = { 0.95, 0.4, 0.7 }, model = "launcher", slot = 3 },
}
