---The link between steering components and the builtin movements in C.
local fields = require "salvo.core.fields"
local native = require "salvo.core.native"
local places = require "salvo.core.places"
local selves = require "salvo.core.selves"
local tables = require "salvo.core.tables"

local steering = {}

---Selects a builtin movement, as a component's `movement`.
---@param name string
---@return table
function steering.movement(name)
  local hint = native.suggest(tostring(name), native.movements)
  if hint then native.fail(("there is no movement '%s'%s"):format(name, hint)) end
  return setmetatable({}, { __index = { name = name }, __metatable = { tag = "movement" } })
end

---@param value any
---@return boolean
function steering.isMovement(value) return tables.secret(value, "movement") ~= nil end

---@param values table
---@return boolean
function steering.steers(values)
  return values.calculateVelocity ~= nil or steering.isMovement(values.movement)
end

---@param title string
---@param parts salvo.Part[]
function steering.checkDelays(title, parts)
  local byDelay = {}
  for _, part in ipairs(parts) do
    local delay = steering.steers(part.values) and part.values.activationDelay ~= false
      and (part.values.activationDelay or 0)
    if byDelay[delay] then
      places.fail(part.place,
        "%s: %s and %s have the same activationDelay (%s), but only one steering is active "
        .. "at a time; give one a later delay, or false to start it with setSteering",
        title, byDelay[delay], part.name, delay)
    end
    if delay then byDelay[delay] = part.name end
  end
end

---The `self` of a steering that runs in C stays empty, so that every write is seen and can be passed on.
---@param meta table The metatable that a plain `self` would have.
---@param projectile any
---@param partNumber integer
---@return table
function steering.newSelf(meta, projectile, partNumber)
  local own = setmetatable({}, meta)
  return setmetatable({}, {
    __index = own,
    __pairs = function() return pairs(own) end,
    __newindex = function(self, key, value)
      local field = meta.part.declared[key]
      if field and value ~= nil then
        value = fields.convert(field, value, places.caller(), { owner = meta.part.name, isFinal = true }, key)
      elseif not field and value ~= nil then
        selves.checkSpelling(meta, key)
      end
      rawset(own, key, value)
      if not field then return end
      native.tuneSteering(projectile, partNumber)
      selves.announce(self, meta.part, key)
    end,
  })
end

return steering
