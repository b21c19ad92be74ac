local salvo = require "salvo"

salvo.weapon "sword" {
  doc = "A slash and a backhand, and then a moment to recover.",
  fireType = "melee",
  fireRate = 3,
  maxSwings = 2,
  swing = { length = 2, fromYaw = 70, toYaw = -70, pitch = -10, alternate = true },
  bladeRadius = 0.08,
  instantHitDamage = 45,
  instantHitMomentum = 250,
  hitEffect = "spark",
  equipAnimTrigger = "equip", equipAnimDelay = 0.25,
  unequipAnimTrigger = "unequip", unequipAnimDelay = 0.15,
  fireAnimTrigger = "fire", fireAnimBool = "firing",
  view = { label = "Sword", color = { 0.8, 0.88, 1 }, model = "sword", slot = 10 },
}
