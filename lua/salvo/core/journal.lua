---Writes that a failed load takes back. C does the undoing, because a script that has spent its budget or its
---memory leaves Lua unable to run. Store `false` rather than nil, so that undoing never allocates.
local native = require "salvo.core.native"

local journal = {}

-- Triples of table, key and old value. `native.attempt` sets `isOpen`.
local log = { count = 0, isOpen = false }

---@param target table
---@param key any
---@param value any
function journal.set(target, key, value)
  if log.isOpen then
    local count = log.count
    log[count + 1], log[count + 2], log[count + 3] = target, key, target[key]
    log.count = count + 3
  end
  target[key] = value
end

---Runs `body`, and undoes its writes if it fails.
---@param mode "load"|"reload"|"program" A program has no budget, and a reload may not change a world.
---@param body function
---@return boolean ok
---@return string? message
function journal.attempt(mode, body)
  return native.attempt(log, mode, body)
end

return journal
