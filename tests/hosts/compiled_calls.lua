-- A hot loop may call salvo.C, though the first callback comes long after LuaJIT has compiled the loop.
package.path = "../../bindings/?.lua"
local salvo = require("salvo_ffi").open(os.getenv "SALVO_LIBRARY", "../../src/salvo.h")
assert(require("jit").status(), "this needs the compiler on")

local logged = {}
local engine = salvo.newEngine { log = function(text) logged[#logged + 1] = text end }
engine:loadString([[
  require("salvo").projectile "dart" { maxLifeTime = 5, onDestroy = function() print "gone" end }
]], "dart")
local world = engine:newWorld()
world:launch "dart"

local step, failures = salvo.C.salvo_world_step, 0
for _ = 1, 6000 do
  if step(world.pointer, 0.001) ~= salvo.C.SALVO_OK then failures = failures + 1 end
end
assert(failures == 0 and #logged == 1 and logged[1] == "gone")
assert(not pcall(function() return salvo.C.salvo_no_such_function end))
engine:destroy()
print "It holds."
