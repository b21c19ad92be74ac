-- Two wheels of petals that turn against each other. Change a number while the boss scene plays, and save.
local salvo = require "salvo"
local steps = salvo.steps
local fire, wait, loop, following = steps.fire, steps.wait, steps.loop, steps.following

salvo.projectile "rosePetal" {
  doc = "A shot of the boss. It flies until it leaves the field.",
  startSpeed = 7, maxLifeTime = 12, collisionRadius = 0.1, collisionMask = { "pilot" },
  collisionBehaviour = "destroy",
  components = { salvo.ImpactDamage { damage = 1 } },
  view = { color = 0xFF4890, size = 0.3, slot = false },
}

salvo.projectile "roseLeaf" {
  doc = "The same, for the other wheel.",
  extends = "rosePetal",
  view = { color = 0xA070FF, size = 0.3, slot = false },
}

local function wheel(prefab, way)
  return loop {
    loop { times = 7,
      fire {
        prefab = prefab, ring = function(v) return 5 + 4 * v.rank end, angle = following(4 * way),
        distance = 1,
        play = {
          steps.changeSpeed { speed = 2.6, over = 0.9 },
          steps.turn { angle = steps.relative(-70 * way), over = 2 },
        },
      },
      wait(0.09),
    },
    wait(0.35),
  }
end

salvo.pattern "rose" {
  doc = "Curved arms that cross, with gaps between them.",
  plane = "xy",
  steps.together { wheel("rosePetal", 1), wheel("roseLeaf", -1) },
}
