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

-- These lay down the whole path, so they have nothing to add to another's.
local WHOLE_PATHS = { chase = true, tumbling = true }

---@param values table
---@return boolean
function steering.canBeLayered(values)
  return values.calculateVelocity ~= nil
    or steering.isMovement(values.movement) and not WHOLE_PATHS[values.movement.name]
end

---@param name string Of a component that cannot be layered.
---@param values table
---@param place salvo.Place
function steering.refuseLayer(name, values, place)
  places.fail(places.field(place, "layered"), "%s cannot be layered, because %s", name,
    steering.steers(values) and "it lays down the whole path"
    or "it is not a steering: it has no calculateVelocity")
end

local function checkLayer(title, part)
  if not steering.canBeLayered(part.values) then steering.refuseLayer(part.name, part.values, part.place) end
  if part.values.activationDelay == false then
    places.fail(part.place, "%s: %s is layered, so setSteering cannot start it; give its activationDelay "
      .. "in seconds", title, part.name)
  end
end

---@param title string
---@param parts salvo.Part[]
function steering.checkDelays(title, parts)
  local byDelay = {}
  for _, part in ipairs(parts) do
    local isLayer = part.values.layered == true and steering.steers(part.values)
    if isLayer then checkLayer(title, part) end
    local delay = steering.steers(part.values) and not isLayer and part.values.activationDelay ~= false
      and (part.values.activationDelay or 0)
    if byDelay[delay] then
      places.fail(part.place,
        "%s: %s and %s have the same activationDelay (%s), but only one steering is active "
        .. "at a time; give one a later delay, or false to start it with setSteering; or add "
        .. "layered = true to have both act",
        title, byDelay[delay], part.name, delay)
    end
    if delay then byDelay[delay] = part.name end
  end
end

local function read(self, key) return selves.read(self, getmetatable(self).meta, key) end

local function ownValues(self) return pairs(selves.contents(self)) end

local function write(self, key, value)
  local link = getmetatable(self)
  local part = link.meta.part
  local field = part.declared[key]
  if field and value ~= nil then
    value = fields.convert(field, value, places.caller(), { owner = part.name, isFinal = true }, key)
  elseif not field and value ~= nil then
    selves.checkSpelling(link.meta, key)
  end
  selves.assign(self, key, value)
  if not field then return end
  native.tuneSteering(link.projectile, link.partNumber)
  selves.announce(self, part, key)
end

---The `self` of a steering that runs in C keeps its values apart, so that every write is seen and passed on.
---@param self table New or from a save, with no metatable.
---@param meta table The metatable that a plain `self` would have.
---@param projectile any
---@param partNumber integer
function steering.dressSelf(self, meta, projectile, partNumber)
  setmetatable(self, {
    __index = read, __newindex = write, __pairs = ownValues,
    __static = true, meta = meta, projectile = projectile, partNumber = partNumber,
  })
end

return steering
