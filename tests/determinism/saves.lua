-- With no arguments, plays some scenes for a second, prints a save of each in hexadecimal, and prints the
-- hash of its whole state two seconds later. Given the words that it printed, it loads the saves and must
-- reach the same hashes.
local salvo = require "salvo"
assert(salvo.load "../../scripts")
assert(salvo.load "../saves/format1/game.lua")

local function play(world, ticks)
  for _ = 1, ticks do world:step(1 / 60) end
  return world
end

local function finish(name, world)
  print(("%s: hash %016x"):format(name, play(world, 120):snapshot():hash()))
end

if not ... then
  for _, scene in ipairs { "everything", "duel", "range", "shooter", "towers" } do
    local world = play(salvo.startScene(scene), 60)
    local digits = world:save():gsub(".", function(byte) return ("%02x"):format(byte:byte()) end)
    print("save " .. scene)
    -- No argument of a command may be very long.
    for from = 1, #digits, 1000 do print("save +" .. digits:sub(from, from + 999)) end
    finish(scene, world)
  end
end

for name, digits in table.concat({ ... }, " "):gmatch "(%w+)( %+[%x +]+%f[ \0])" do
  local bytes = digits:gsub("[ +]", ""):gsub("..", function(pair) return string.char(tonumber(pair, 16)) end)
  finish(name, salvo.loadWorld(bytes))
end
