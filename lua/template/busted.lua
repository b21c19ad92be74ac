-- Salvo needs Lua 5.4, and the system's `busted` may start another.
return { _all = { lua = _VERSION ~= "Lua 5.4" and "lua5.4" or nil } }
