-- The LuaJIT wrapper's values, errors and log. It runs from demo/embed.
package.path = "../../bindings/?.lua"
local salvo = require("salvo_ffi").open(os.getenv "SALVO_LIBRARY", "../../src/salvo.h")

local logged = {}
local engine = salvo.newEngine { log = function(text) logged[#logged + 1] = text end }
engine:loadString([[
  local salvo = require "salvo"
  salvo.projectile "dart" { startSpeed = 10, maxLifeTime = 5, onDestroy = function() print(7 // 2) end }
]], "dart")
local world = engine:newWorld { gravity = 10, plane = "xy" }
local target = world:addTarget { shape = engine:shape("box", { 1, 1, 1 }), health = 9, team = "red" }
local dart = world:launch("dart", { position = { 0, 5, 0 }, direction = { 1, 0, 0 }, userId = 4 })

-- Enough steps for LuaJIT to compile the loop before the log is first called.
for _ = 1, 1000 do world:step(0.001) end
assert(math.abs(world:get(dart, "position")[1] - 10) < 1e-6)
assert(world:get(dart, "userId") == 4 and world:get(dart, "alive") == true and world:get(dart, "aim") == nil)
world:set(dart, "data", { tags = { "a", "b" }, target = target })
assert(world:get(dart, "data.tags.2") == "b" and world:get(dart, "data.target") == target)
world:call(target, "damage", 4, { kind = "fire" })
assert(world:get(target, "health") == 5 and world:get(target, "team") == "red")
for _ = 1, 5000 do world:step(0.001) end
assert(#logged == 1 and logged[1] == "3")

local ok, message = pcall(world.launch, world, "dert")
assert(not ok and message:find "dart", message)
engine:destroy()
print "The wrapper works."
