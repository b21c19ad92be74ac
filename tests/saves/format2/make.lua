-- This made game.save, from the top of the repository:
--   LUA_CPATH='build/?.so' lua5.4 tests/saves/format2/make.lua
-- The file is never made again: every later release must open it. A new format gets a new folder.
local salvo = require "salvo"
assert(salvo.load "tests/saves/format2/game.lua")

local world = salvo.startScene "additions"
for _ = 1, 64 do world:step(1 / 64) end

local file = assert(io.open("tests/saves/format2/game.save", "wb"))
assert(file:write(world:save()))
assert(file:close())
