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

-- A program may load and reload for as long as it likes, and its log would keep every old version alive. So
-- after each of its loads the log is folded into `originals`: by table and key, only the oldest value.
---@type { originals: table<table, table>|false, isLoading: boolean }
local program = { originals = false, isLoading = false }
local NIL = {}

local function fold(originals)
  for index = 1, log.count, 3 do
    local target, key, old = log[index], log[index + 1], log[index + 2]
    local values = originals[target] or {}
    originals[target] = values
    if values[key] == nil then values[key] = old == nil and NIL or old end
  end
  -- The count goes first, so that the log is sound even if the budget runs out here.
  local count = log.count
  log.count = 0
  for index = 1, count do log[index] = false end
end

---Runs `body`, and undoes its writes if it fails.
---@param mode "load"|"reload" A reload may not change a world.
---@param body function
---@return boolean ok
---@return string? message
function journal.attempt(mode, body)
  if not program.originals or program.isLoading then return native.attempt(log, mode, body) end
  local ok, message = native.attempt(log, mode, function()
    journal.set(program, "isLoading", true)
    body()
    program.isLoading = false
  end)
  fold(program.originals)
  return ok, message
end

---Runs `body` inside an attempt, and leaves the undoing of a failure to that.
---@param mode "load"|"reload"
---@param body function
---@return boolean ok
---@return string? message
function journal.try(mode, body) return native.attempt({ count = 0, isOpen = false }, mode, body) end

---The same as `attempt` for a whole program, which has no budget.
---@param body function
---@return boolean ok
---@return string? message
function journal.attemptProgram(body)
  if log.isOpen then
    return native.attempt(log, "program", function()
      local wasLoading = program.isLoading
      journal.set(program, "isLoading", true)
      body()
      program.isLoading = wasLoading
    end)
  end
  local originals = native.newWeakTable()
  program.originals = originals
  local hasReturned, ok, message = pcall(native.attempt, log, "program", body)
  program.originals = false
  if hasReturned and ok then return true end
  for target, values in native.unorderedPairs(originals) do
    for key, old in native.unorderedPairs(values) do
      if old == NIL then target[key] = nil else target[key] = old end
    end
  end
  if not hasReturned then error(ok, 0) end
  return false, message
end

return journal
