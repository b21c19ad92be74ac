-- Reaches what scripts cannot, for the few specs that need it.
local salvo = require "salvo"

local internals = {}

function internals.upvalue(func, wanted)
  for index = 1, debug.getinfo(func, "u").nups do
    local name, value = debug.getupvalue(func, index)
    if name == wanted then return value end
  end
  error("there is no upvalue " .. wanted)
end

-- The `require` of the modules in lua/salvo.
internals.require = internals.upvalue(salvo.field, "_ENV").require

return internals
