-- Shells that stop and burst, into sparks that droop as a firework's do.
local salvo = require "salvo"
local steps = salvo.steps
local fire, wait = steps.fire, steps.wait

require "patterns.rose"

salvo.projectile "willowShell" {
  doc = "A large shot of the boss, which bursts.",
  extends = "rosePetal",
  collisionRadius = 0.3,
  view = { color = 0xF0FFC0, size = 0.6, trail = 0.3, slot = false },
}

salvo.projectile "willowSpark" {
  doc = "What it bursts into.",
  extends = "rosePetal",
  view = { color = 0x70F060, size = 0.26, slot = false },
}

salvo.pattern "willow" {
  doc = "Bursts on either side, whose sparks rain down.",
  plane = "xy",
  steps.loop {
    fire {
      prefab = "willowShell",
      angle = function(v) return (v.i % 2 == 0 and 1 or -1) * v.random(70, 125) end,
      speed = function(v) return v.random(7, 16) end,
      play = {
        steps.changeSpeed { speed = 0.5, over = 0.9 },
        wait(0.9),
        fire {
          prefab = "willowSpark", ring = function(v) return 14 + 12 * v.rank end,
          stack = 2, speed = 1.4, speedStep = 0.9,
          play = { steps.accelerate { y = -3.6, over = 2.5 } },
        },
        steps.vanish(),
      },
    },
    wait(0.45),
  },
}
