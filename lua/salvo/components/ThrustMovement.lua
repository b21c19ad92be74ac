local salvo = require "salvo"

return salvo.component "ThrustMovement" {
  doc = "Speeds up along its course.",
  movement = salvo.movement "thrust",
  acceleration = salvo.field { default = 20, min = 0, max = 1e9, unit = "m/s²", doc = "How hard it pushes." },
  maxSpeed = salvo.field {
    min = 0, max = math.huge, unit = "m/s", defaultDoc = "no limit", doc = "The thrust ends at this speed.",
  },
}
