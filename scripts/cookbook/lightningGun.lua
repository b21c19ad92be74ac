-- A beam. It hurts each target for as long as it is on it, even in a flick between two ticks.
local salvo = require "salvo"

salvo.weapon "lightningGun" {
  doc = "A short beam that rewards tracking. It uses 20 cells a second.",
  fireType = "beam",
  damagePerSecond = 140,
  instantHitMomentum = 120,
  maxAimDistance = 25,
  fireRate = 20,
  clipSize = 100,
  maxAmmo = 300,
  hitEffect = "zap",
  launchers = { salvo.Launcher { offset = { 0.2, -0.12, 0.7 } } },
  equipAnimTrigger = "equip", equipAnimDelay = 0.35,
  unequipAnimTrigger = "unequip", unequipAnimDelay = 0.2,
  reloadAnimTrigger = "reload", reloadAnimDelay = 1.5,
  fireAnimBool = "firing",
  view = { label = "Lightning gun", color = { 0.55, 0.75, 1 }, model = "rifle" },
}
