local salvo = require "salvo"

local world = salvo.newWorld {}
dofile("shell.lua")(nil, world)
world:step(3)
