-- Vectors and rotations that come from C, such as an event's position, are values as ids are.
package.path = "../../bindings/?.lua"
local salvo = require("salvo_ffi").open(os.getenv "SALVO_LIBRARY", "../../src/salvo.h")
local ffi = require "ffi"

local function assertNear(expected, actual)
  for i, number in ipairs(expected) do assert(math.abs(actual[i] - number) < 1e-9, actual[i]) end
end

local engine = salvo.newEngine()
engine:loadString('require("salvo").projectile "dart" { startSpeed = 1 }', "dart")
local world = engine:newWorld()
local dart = world:launch("dart", { position = { 4, 5, 6 } })
local target = world:addTarget { shape = engine:shape("sphere", 1), position = { 50, 0, 0 } }

world:set(dart, "velocity", ffi.new("salvo_vec3", 1, 2, 3))
assertNear({ 1, 2, 3 }, world:get(dart, "velocity"))
world:call(target, "moveTo", ffi.new("salvo_vec3", 70, 8, 9), ffi.new("salvo_quat", 0, 0.6, 0, 0.8))
world:step(0.1)
assertNear({ 70, 8, 9 }, world:get(target, "position"))
assertNear({ 0, 0.6, 0, 0.8 }, world:get(target, "rotation"))

local kind, event = world:events()()
assert(kind == "launch")
world:set(dart, "data", { from = event.position, who = event.projectile })
assertNear({ 4, 5, 6 }, world:get(dart, "data.from"))
assert(world:get(dart, "data.who") == dart)

for _, value in ipairs { ffi.new "double[3]", ffi.new("float", 2), event } do
  local ok, message = pcall(world.set, world, dart, "data.other", value)
  assert(not ok and tostring(message):find "must be a salvo_id, salvo_vec3 or salvo_quat", message)
end
engine:destroy()
print "It holds."
