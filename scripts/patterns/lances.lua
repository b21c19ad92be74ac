-- Rings that hang in the air and then dart at the player, between aimed volleys.
local salvo = require "salvo"
local steps = salvo.steps
local fire, wait, loop = steps.fire, steps.wait, steps.loop

require "patterns.rose"

salvo.projectile "lance" {
  doc = "A fast shot of the boss.",
  extends = "rosePetal",
  view = { color = 0xFFB030, size = 0.26, slot = false },
}

salvo.projectile "lurker" {
  doc = "A shot of the boss that waits before it aims.",
  extends = "rosePetal",
  view = { color = 0xFF5040, size = 0.34, slot = false },
}

salvo.pattern "lances" {
  doc = "All of it is aimed, so keep moving.",
  plane = "xy",
  steps.together {
    loop {
      fire {
        prefab = "lance", fan = function(v) return 5 + 2 * (v.i % 3) end, arc = 130, distance = 1,
        stack = function(v) return 4 + 4 * v.rank end, speed = 3.5, speedStep = 0.55,
      },
      wait(0.8),
    },
    loop {
      fire { prefab = "lurker", ring = 24, speed = 9, play = {
        steps.changeSpeed { speed = 0.2, over = 0.8 },
        wait(1.2),
        steps.turn { angle = steps.aimed(0) },
        steps.changeSpeed { speed = 7, over = 1.2 },
      } },
      wait(2),
    },
  },
}
