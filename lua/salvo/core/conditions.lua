---Callbacks that have nothing to do unless a field is set. Leaving them out spares a launch all its Lua.
local native = require "salvo.core.native"

local conditions = {}

local fieldOf = native.newWeakTable()

---@param field string
---@param callback function
---@return function callback
function conditions.onlyWith(field, callback)
  if type(field) ~= "string" or type(callback) ~= "function" then
    native.fail 'salvo.onlyWith takes a field\'s name and a function, as in salvo.onlyWith("range", onLaunch)'
  end
  fieldOf[callback] = field
  return callback
end

---A callback stays if an earlier part gets the same message, since that one may set the field.
---@param parts salvo.Part[]
function conditions.dropIdle(parts)
  local isSent = {}
  for _, part in ipairs(parts) do
    for name, value in native.unorderedPairs(part.values) do
      local field = fieldOf[value]
      if field and part.configured and not part.values[field] and not isSent[name] then
        part.values[name], part.idle = nil, part.idle or {}
        part.idle[name] = value
      elseif type(value) == "function" then
        isSent[name] = true
      end
    end
  end
end

return conditions
