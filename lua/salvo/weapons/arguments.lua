---Checks what scripts and hosts pass to weapons and inventories.
local salvo = require "salvo"

local field = salvo.field
local LARGEST = 1e9

local arguments = {}

local VECTOR = field { type = "vector", required = true }
local ZERO = salvo.vec3(0, 0, 0)
local VEC3 = getmetatable(ZERO)
local REWIND = field { min = 0, max = math.huge, required = true }
local ANY = field { type = "any" }

arguments.ROUNDS = field { type = "integer", min = 0, max = LARGEST, required = true }
arguments.NAME = field { type = "string", required = true }
arguments.SECONDS = field { min = 0, max = LARGEST }

-- Every set of options has these four.
local function options(declared)
  declared.owner, declared.data = ANY, ANY
  declared.team, declared.userId = field { type = { "string", "integer" } }, field { type = "integer" }
  return field { fields = declared, partial = true }
end

local OPTIONAL_ROUNDS = field { type = "integer", min = 0, max = LARGEST }

arguments.INVENTORY_OPTIONS = options {}
arguments.WEAPON_OPTIONS = options { currentAmmoInClip = OPTIONAL_ROUNDS, currentAmmo = OPTIONAL_ROUNDS }

local LAUNCH_OPTIONS = options {
  position = VECTOR, direction = VECTOR, lookAt = VECTOR, inheritVelocity = VECTOR,
  speed = field { min = 0, max = LARGEST }, damageScale = field { min = 0, max = LARGEST },
  rewind = field { min = 0, max = LARGEST },
  aim = ANY, with = field { of = field { type = "component" } },
}

---@param value any
---@param name string
---@return salvo.Vec3
function arguments.point(value, name)
  -- Hosts pass these every frame, and salvo.check is slower.
  local ok, point = true, value
  if getmetatable(value) ~= VEC3 then
    ok, point = pcall(salvo.vec3, value)
  end
  local isInRange = ok and point:lengthSquared() <= LARGEST * LARGEST
  if not isInRange then
    if value == nil then salvo.fail(name .. " is missing") end
    salvo.check(VECTOR, value, name)
    salvo.fail(("%s must be within %g m of the origin"):format(name, LARGEST))
  end
  return point
end

---@param value any
---@param name string
---@return salvo.Vec3 # Of length 1.
function arguments.direction(value, name)
  local direction = arguments.point(value, name):normalized()
  if direction == ZERO then salvo.fail(name .. " must not be zero") end
  return direction
end

---@param value any
---@return number? # Nil for none.
function arguments.rewind(value)
  -- A server sets it with every input, and salvo.check is slower.
  local isSound = type(value) == "number" and value >= 0
  if not isSound then salvo.check(REWIND, value, "rewind") end
  return value > 0 and value + 0.0 or nil
end

---@param declaration table
---@param value any
---@return table
function arguments.options(declaration, value)
  local checked = salvo.check(declaration, value, "options") or {}
  if checked.owner ~= nil and type(checked.owner) ~= "userdata" then
    salvo.fail("owner must be a target or a collider, got " .. type(checked.owner))
  end
  return checked
end

---Checks the options of `shoot` first, so that a mistake in them costs no ammo.
---@param value any
function arguments.launchOptions(value)
  local checked = arguments.options(LAUNCH_OPTIONS, value)
  if checked.direction then arguments.direction(checked.direction, "direction") end
  if checked.direction and checked.lookAt then salvo.fail "give either direction or lookAt, not both" end
  if checked.aim and type(checked.aim) ~= "userdata" and not pcall(salvo.vec3, checked.aim) then
    salvo.fail("aim must be a target or a point, got " .. type(checked.aim))
  end
end

return arguments
