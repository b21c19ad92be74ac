---What modifiers add and multiply. The result does not depend on the order in which they came.
local combinations = require "salvo.core.combinations"
local fields = require "salvo.weapons.fields"
local native = require "salvo.core.native"
local salvo = require "salvo"
local tables = require "salvo.core.tables"

local stacking = {}

---@param name string
---@param given any The fields that addModifier got.
---@return table # All of a modifier but its time and its mode.
function stacking.newModifier(name, given)
  local values = tables.assign(salvo.check(fields.ofModifier, given, "fields"))
  local modifier = { name = name, add = values.add, multiply = values.multiply }
  if values.shotComponents and values.shotComponents[1] then
    modifier.shotComponents = combinations.toText(values.shotComponents)
  end
  values.add, values.multiply, values.shotComponents = nil, nil, nil
  modifier.values = tables.readOnly(values, "fields")
  return modifier
end

-- Sums and products of floats depend on their order, so the operands are put in order of size.
local function operands(modifiers, operation, key)
  local found = {}
  for _, modifier in ipairs(modifiers) do
    found[#found + 1] = modifier[operation] and modifier[operation][key]
  end
  table.sort(found)
  return found
end

---Adds first, and then multiplies. The result is kept within the field's range.
---@param key string
---@param value any What is no number, such as a limit that is not set, stays as it is.
---@param modifiers salvo.Modifier[]
---@return any
function stacking.number(key, value, modifiers)
  if type(value) ~= "number" then return value end
  local terms, factors = operands(modifiers, "add", key), operands(modifiers, "multiply", key)
  if not terms[1] and not factors[1] then return value end
  local result, field = value + 0.0, fields.overridable[key]
  for _, term in ipairs(terms) do result = result + term end
  for _, factor in ipairs(factors) do result = result * factor end
  result = math.max(field.min or field.above + 1e-9, math.min(result, field.max))
  return field.type == "integer" and math.floor(result + 0.5) or result
end

---The order of components decides which of them acts on a hit, so modifiers take turns by name.
---@param own table[] The mode's.
---@param modifiers salvo.Modifier[]
---@return table[]
function stacking.shotComponents(own, modifiers)
  local adding = {}
  for _, modifier in ipairs(modifiers) do
    if modifier.shotComponents then adding[#adding + 1] = modifier end
  end
  if not adding[1] then return own end
  table.sort(adding, function(a, b) return a.name < b.name end)
  local all = table.move(own, 1, #own, 1, {})
  for _, modifier in ipairs(adding) do
    local components, fault = combinations.fromText(modifier.shotComponents)
    if components then
      table.move(components, 1, #components, #all + 1, all)
    else
      native.warn(("the shotComponents of modifier '%s' are left out: %s"):format(modifier.name, fault))
    end
  end
  return tables.readOnly(all, "shotComponents")
end

---@param values table A mode's, after every override.
---@param modifiers salvo.Modifier[] Those that apply to it.
function stacking.apply(values, modifiers)
  local stacked = {}
  for _, modifier in ipairs(modifiers) do
    for key in pairs(modifier.add or {}) do stacked[key] = true end
    for key in pairs(modifier.multiply or {}) do stacked[key] = true end
  end
  for key in pairs(stacked) do values[key] = stacking.number(key, values[key], modifiers) end
  -- Refusing the modifier that crosses this line would make the order matter.
  if (stacked.ammoPerShot or stacked.clipSize) and values.clipSize then
    values.ammoPerShot = math.min(values.ammoPerShot, values.clipSize)
  end
  values.shotComponents = stacking.shotComponents(values.shotComponents, modifiers)
end

return stacking
