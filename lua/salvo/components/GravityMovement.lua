local salvo = require "salvo"

return salvo.component "GravityMovement" {
  doc = "Falls in an arc, whatever the mass.",
  movement = salvo.movement "gravity",
  gravity = salvo.field {
    min = -1e9, max = 1e9, unit = "m/s²", defaultDoc = "the world's", doc = "The acceleration downwards.",
  },
  drag = salvo.field {
    default = 0, min = 0, max = 1e9, unit = "1/s", doc = "Slows it by this much of its velocity each second.",
  },
}
