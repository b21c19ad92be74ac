local salvo = require "salvo"

salvo.weapon "combiGun" {
  doc = "A shotgun, a grenade launcher with its own ammo, and a club.",
  clipSize = 8,
  maxAmmo = 40,
  fireModes = {
    {
      name = "buckshot",
      fireRate = 2,
      aimSpread = 7,
      launchers = { salvo.Launcher { projectilePrefab = "pellet", count = 8, offset = { 0.2, -0.1, 0.8 } } },
    },
    {
      name = "grenade",
      fireRate = 1.5,
      clipSize = 1,
      maxAmmo = 8,
      launchers = { salvo.Launcher { projectilePrefab = "grenade", offset = { 0.2, -0.2, 0.7 }, pitch = 8 } },
    },
    {
      name = "club",
      fireType = "melee",
      fireRate = 2.5,
      ammoPerShot = 0,
      swing = { length = 1.5, fromYaw = 45, toYaw = -45, pitch = -10 },
      bladeRadius = 0.15,
      instantHitDamage = 30,
      instantHitMomentum = 400,
    },
  },
  equipAnimTrigger = "equip", equipAnimDelay = 0.4,
  unequipAnimTrigger = "unequip", unequipAnimDelay = 0.25,
  reloadAnimTrigger = "reload", reloadAnimDelay = 1.5,
  fireAnimTrigger = "fire", fireAnimBool = "firing",
  view = { label = "Combi gun", color = { 0.85, 0.75, 0.35 }, model = "shotgun", slot = 11 },
}
