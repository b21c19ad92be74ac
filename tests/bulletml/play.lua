-- Plays each imported pattern in a folder for 600 frames, at three ranks. An error in any fails the run.
local salvo = require "salvo"

local folder, count = ...
assert(salvo.load(folder))

local played, fired = 0, 0
for _, pattern in ipairs(salvo.definitions "pattern") do
  if pattern.plane then
    for _, rank in ipairs { 0, 0.5, 1 } do
      local world = salvo.newWorld { events = {} }
      world:play(pattern, { aim = { 60, -200 }, rank = rank })
      for _ = 1, 600 do world:step(1 / 60) end
      fired = fired + world.projectileCount
    end
    played = played + 1
  end
end
assert(played == tonumber(count), ("only %d of %s files define a pattern"):format(played, count))
print(("%d files played, and left %d bullets."):format(played, fired))
