local salvo = require "salvo"

salvo.weapon "bubbleGun" {
  doc = "Blows bubbles that slow enemy shots.",
  fireRate = 0.5,
  clipSize = 2,
  maxAmmo = 10,
  launchers = { salvo.Launcher { projectilePrefab = "slowBubble", offset = { 0.2, -0.15, 0.7 } } },
  equipAnimTrigger = "equip", equipAnimDelay = 0.4,
  unequipAnimTrigger = "unequip", unequipAnimDelay = 0.25,
  reloadAnimTrigger = "reload", reloadAnimDelay = 2,
  fireAnimTrigger = "fire", fireAnimBool = "firing",
  view = { label = "Bubble gun", color = { 0.4, 0.9, 1 }, model = "launcher" },
}
