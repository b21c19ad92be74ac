---The script of lua_game.c. It runs in the game's own state, with the game's libraries.
local salvo = require "salvo"

---@type salvo.World, fun(world: salvo.World): integer
local world, countInC = ...

world:addTarget {
  shape = salvo.sphere(1),
  position = { 41, 0, 0 },
  health = 25,
  userId = 7,
  onDeath = function() io.write(("Lua: hit at %.2f s.\n"):format(world.time)) end,
}
world:launch("slug", { direction = { 1, 0, 0 } })
io.write(("Lua: C counts %d in flight.\n"):format(countInC(world)))
