-- Projectiles and weapons whose fields and components are drawn afresh at each load.
local salvo = require "salvo"
local Rogue = require "rogue"
local draw = require "draw"

salvo.status "rot" { duration = 2, period = 0.1, damage = 1, maxStacks = 3 }

local forProjectiles = {}
local others = {
  Armor = true, Bloom = true, DetachOnDestroy = true, Grazing = true, Launcher = true, Recoil = true,
  Shield = true, SpinUp = true,
}
for _, component in ipairs(salvo.definitions "component") do
  if not others[component.name] then
    table.insert(forProjectiles, component)
  end
end

local function configured(component, delay)
  local values = draw.fields(salvo.describe("component", component))
  if component.activationDelay then values.activationDelay = delay end
  return component(values)
end

for index = 1, 4 do
  local values = draw.fields(salvo.describe "projectile")
  values.components = {}
  for place = 1, draw.below(5) do
    values.components[place] = draw.oneIn(4) and Rogue {}
      or configured(draw.from(forProjectiles), (place - 1) / 8)
  end
  if draw.oneIn(4) then values.targetable = { radius = 1, health = 5 } end
  if draw.oneIn(4) then values.children = { { components = { salvo.DetachOnDestroy {}, Rogue {} } } } end
  salvo.projectile("shot" .. index, values)
end

local everything = {}
for place, component in ipairs(forProjectiles) do
  local values = { activationDelay = component.activationDelay and place / 32 }
  if component.name == "ProjectileSplit" then values.projectilePrefab = "shot1" end
  if component.name == "ApplyStatus" then values.status = "rot" end
  if component.name == "BallisticMovement" then values.ballisticCoefficient = 0.3 end
  everything[place] = component(values)
end
salvo.projectile "kitchenSink" { components = everything }
salvo.projectile "rogue" { components = { Rogue {}, salvo.find("component", "Wander") {} } }
salvo.target "imp" { health = 5, components = { Rogue {}, salvo.Shield { capacity = 2 }, salvo.Grazing {} } }
salvo.zone "mire" { shape = salvo.sphere(3), components = { Rogue {} } }

local steps = salvo.steps
salvo.pattern "spray" {
  prefab = "shot" .. 1 + draw.below(4), args = { count = 2 },
  steps.loop { times = 4,
    steps.fire { ring = "count", speed = function() return draw.number() end, play = {
      steps.turn { angle = steps.aimed(20), over = 0.2 }, steps.wait(0.1),
      steps.together { steps.accelerate { y = 3, over = 1 }, steps.fire { prefab = "rogue" } },
    } },
    steps.wait(0.15),
  },
}

for index = 1, 2 do
  local values = draw.fields(salvo.describe "weapon")
  values.launchers = { salvo.Launcher { projectilePrefab = "shot" .. index, count = 1 + draw.below(3) } }
  values.components = { Rogue {} }
  salvo.weapon("gun" .. index, values)
end
