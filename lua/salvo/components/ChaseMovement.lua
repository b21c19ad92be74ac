local salvo = require "salvo"

return salvo.component "ChaseMovement" {
  doc = "Moves straight at its aim with no turn limit and no overshoot, so a slower target is never missed.",
  movement = salvo.movement "chase",
  speed = salvo.field {
    min = 0, max = 1e9, unit = "m/s", defaultDoc = "startSpeed", doc = "How fast it closes.",
  },
  arcHeight = salvo.field {
    default = 0, min = 0, max = 1e9, unit = "m",
    doc = "Lobs it this high on the way, but no higher than twice the distance.",
  },
  whenTargetLost = salvo.field {
    default = "straight",
    choices = { "straight", "destroy", "explode", "resume" },
    doc = 'What it does if its target goes. "resume" takes the launch direction again.',
  },
}
