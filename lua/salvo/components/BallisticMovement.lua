local salvo = require "salvo"

local BallisticMovement = salvo.component "BallisticMovement" {
  doc = "Flies as a bullet does, through the world's air and wind.",
  movement = salvo.movement "ballistic",
  gravity = salvo.field {
    min = -1e9, max = 1e9, unit = "m/s²", defaultDoc = "the world's", doc = "The acceleration downwards.",
  },
  dragModel = salvo.field {
    type = { "string", "table" },
    default = "G1",
    choices = { "G1", "G7" },
    of = salvo.field { of = salvo.field { min = 0, max = 1e9 } },
    doc = "A standard drag curve, or a list of { Mach number, drag coefficient } in rising order.",
  },
  ballisticCoefficient = salvo.field {
    default = 0.5, min = 1e-9, max = 1e9, unit = "lb/in²", doc = "As published for the drag model.",
  },
}

function BallisticMovement:validate()
  local points = self.dragModel
  if type(points) == "string" then return end
  if #points == 0 then
    return "dragModel needs at least one { Mach number, drag coefficient }", "dragModel"
  end
  for index, point in ipairs(points) do
    if #point ~= 2 then
      return ("dragModel[%d] must be { Mach number, drag coefficient }"):format(index), "dragModel"
    elseif index > 1 and point[1] <= points[index - 1][1] then
      return ("dragModel[%d] must have a higher Mach number than the one before"):format(index), "dragModel"
    end
  end
end

return BallisticMovement
