local salvo = require "salvo"

local Launcher = salvo.component "Launcher" {
  doc = "A muzzle, listed in a weapon's launchers.",
  projectilePrefab = salvo.field {
    type = "prefab", defaultDoc = "none, which suits only instantHit", doc = "What it launches.",
  },
  count = salvo.field {
    type = "integer", default = 1, min = 1, max = 10000, doc = "Projectiles or rays in one shot.",
  },
  offset = salvo.field {
    type = "vector", default = { 0, 0, 0 }, unit = "m", doc = "Right, up and forward from the eye.",
  },
  yaw = salvo.field {
    default = 0, min = -360, max = 360, unit = "degrees", doc = "Turns its shots to the right.",
  },
  pitch = salvo.field { default = 0, min = -360, max = 360, unit = "degrees", doc = "Turns its shots up." },
}

-- The engine validates only what is listed in `components`, so this runs only for a misplaced Launcher.
function Launcher:validate()
  return "it belongs in a weapon's launchers, not in components"
end

return Launcher
