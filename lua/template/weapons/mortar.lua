local salvo = require "salvo"

salvo.weapon "mortar" {
  fireRate = 1,
  continuousFire = true,
  clipSize = 3,
  maxAmmo = 12,
  reloadAnimDelay = 2,
  launchers = { salvo.Launcher { projectilePrefab = "shell", pitch = 30 } },
}
