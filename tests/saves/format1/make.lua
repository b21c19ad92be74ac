-- This made game.save, from the top of the repository:
--   LUA_CPATH='build/?.so' lua5.4 tests/saves/format1/make.lua
-- The file is never made again: every later release must open it. A new format gets a new folder.
local salvo = require "salvo"
assert(salvo.load "tests/saves/format1/game.lua")

local world = salvo.startScene "everything"
for _ = 1, 64 do world:step(1 / 64) end
world:emit("pending", { word = "soon" }, { key = "own" })
world.data.kept = world:events()[1]
world.data.door = world:addCollider { shape = salvo.box { 1, 2, 3 }, position = { 0, 5, -100 } }
world.data.door:moveTo { 4, 5, -100 }

local file = assert(io.open("tests/saves/format1/game.save", "wb"))
assert(file:write(world:save { shapes = { salvo.box { 1, 2, 3 } } }))
assert(file:close())
