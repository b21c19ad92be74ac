---Checks a target's `damageMultipliers`, which a definition, an option or an assignment may give.
local fields = require "salvo.core.fields"
local native = require "salvo.core.native"
local tables = require "salvo.core.tables"

local multipliers = {}

local LARGEST = 1e9

---@param value any
---@return string?
function multipliers.findFault(value)
  local factors = value == nil and {} or tables.plain(value)
  if not factors then
    return "damageMultipliers must be a table such as { fire = 0.5 }, got " .. fields.show(value)
  end
  for _, kind in ipairs(tables.sortedKeys(factors)) do
    local factor = factors[kind]
    if type(kind) ~= "string" or kind:find("\0", 1, true) then
      return "the keys of damageMultipliers must be kinds of damage, got " .. fields.show(kind)
    elseif type(factor) ~= "number" or factor ~= factor or factor < 0 or factor > LARGEST then
      return ("damageMultipliers.%s must be a number from 0 to 1e9, got %s"):format(kind, fields.show(factor))
    end
  end
end

---@param value any
---@return table<string, number> # A plain copy.
function multipliers.check(value)
  local fault = multipliers.findFault(value)
  if fault then native.fail(fault) end
  return tables.copy(value)
end

return multipliers
