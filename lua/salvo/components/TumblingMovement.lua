local salvo = require "salvo"

return salvo.component "TumblingMovement" {
  doc = "Leaves off course and spinning, rights itself, and then flies straight in the launch direction.",
  movement = salvo.movement "tumbling",
  launchTumbleAngle = salvo.field {
    default = 30, min = 0, max = 180, unit = "°", doc = "How far off course it leaves, to a random side.",
  },
  launchSpeed = salvo.field { default = 5, min = 0, max = 1e9, unit = "m/s", doc = "How fast it drifts." },
  tumbleAngularVelocity = salvo.field {
    default = 360, min = 0, max = 1e9, unit = "°/s", doc = "How fast it spins while it tumbles.",
  },
  tumbleTime = salvo.field {
    default = 0.5, min = 0, max = 1e9, unit = "s",
    doc = "How long it tumbles, and then how long it rights itself.",
  },
  onTargetAngularVelocity = salvo.field {
    default = 360, min = 0, max = 1e9, unit = "°/s", doc = "How fast it rights itself.",
  },
}
