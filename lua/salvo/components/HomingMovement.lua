local salvo = require "salvo"

return salvo.component "HomingMovement" {
  doc = "Turns towards its aim at a limited rate, and flies straight without one. It does not orbit.",
  movement = salvo.movement "homing",
  angularTrackingSpeed = salvo.field {
    default = 90, min = 0, max = 1e9, unit = "°/s", doc = "The fastest that it turns.",
  },
  speed = salvo.field {
    min = 0, max = 1e9, unit = "m/s", defaultDoc = "startSpeed", doc = "Its cruising speed.",
  },
  acceleration = salvo.field {
    min = 0, max = math.huge, unit = "m/s²", defaultDoc = "at once",
    doc = "How quickly it reaches that speed.",
  },
  guidance = salvo.field {
    default = "pursuit",
    choices = { "pursuit", "lead", "proportional" },
    doc = "Whether it heads for the aim, heads for where they will meet, or holds the bearing steady.",
  },
  navigationConstant = salvo.field {
    default = 4, min = 0, max = 100,
    doc = "Proportional guidance turns this many times as fast as the bearing.",
  },
  whenTargetLost = salvo.field {
    default = "straight", choices = { "straight", "destroy", "explode" },
    doc = "What it does if its target goes.",
  },
}
