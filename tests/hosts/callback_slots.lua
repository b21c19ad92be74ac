-- LuaJIT has room for about 900 callbacks, so a loop here that leaks them ends in "too many callbacks".
package.path = "../../bindings/?.lua"
local salvo = require("salvo_ffi").open(os.getenv "SALVO_LIBRARY", "../../src/salvo.h")
local ROUNDS = 1100

local function assertFails(pattern, ...)
  local ok, message = pcall(...)
  assert(not ok and message:find(pattern), message)
end

local function ignore() end
local function findNothing() return false end

for _ = 1, ROUNDS do
  assertFails("out of range", salvo.newEngine, { log = ignore, maxNesting = 0, afterStep = ignore })
  assertFails("no member named 'wrong'", salvo.newEngine, { wrong = 1 })
end

-- An engine frees its own, those inside a struct of its def, and those of the worlds that it still has.
local PER_ENGINE = 10
for _ = 1, ROUNDS / PER_ENGINE do
  local engine = salvo.newEngine()
  for _ = 1, PER_ENGINE do engine:newWorld { sweep = findNothing } end
  engine:destroy()
end
for _ = 1, ROUNDS / 2 do
  local reader = { read = ignore, list = ignore }
  salvo.newEngine { afterStep = ignore, fileReader = reader }:destroy()
end

local engine, sweeps = salvo.newEngine(), 0
engine:loadString('require("salvo").projectile "dart" { startSpeed = 1 }', "dart")
local function sweep()
  sweeps = sweeps + 1
  return false
end
local survivor = engine:newWorld { sweep = sweep }
for _ = 1, ROUNDS do
  assertFails("gravity", engine.newWorld, engine, { sweep = findNothing, gravity = 0 / 0 })
  engine:newWorld { sweep = findNothing }:destroy()
end
survivor:launch "dart"
survivor:step(0.1)
assert(sweeps > 0)
engine:destroy()
survivor:destroy()
print "It holds."
