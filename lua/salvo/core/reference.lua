---What tools can ask about definitions.
local fields = require "salvo.core.fields"
local kinds = require "salvo.core.kinds"
local native = require "salvo.core.native"
local registry = require "salvo.core.registry"
local resolver = require "salvo.core.resolver"
local tables = require "salvo.core.tables"

local reference = {}

---@param kind string
---@param name string
---@return table?
function reference.find(kind, name)
  kinds.get(kind)
  if type(name) ~= "string" then native.fail("name must be a string, got " .. fields.show(name)) end
  local slot = registry.find(kind, name)
  return slot and slot.proxy
end

---@param kind string
---@return table[]
function reference.list(kind)
  kinds.get(kind)
  local list = {}
  for index, name in ipairs(registry.names(kind)) do
    list[index] = reference.find(kind, name)
  end
  return list
end

local describeFields

local function describeField(name, field)
  local description = { name = name, type = #field.types == 1 and field.types[1] or tables.copy(field.types) }
  for _, key in ipairs {
    "above", "choices", "component", "default", "defaultDoc", "doc", "max", "min", "orFalse", "partial",
    "required", "unit",
  } do
    description[key] = tables.copy(field[key])
  end
  description.of = field.of and describeField(nil, field.of)
  description.fields = field.fields and describeFields(field.fields, {})
  return description
end

function describeFields(declared, leftOut)
  local list = {}
  for _, name in ipairs(tables.sortedKeys(declared)) do
    if not leftOut[name] then list[#list + 1] = describeField(name, declared[name]) end
  end
  return list
end

---@param kind string
---@param name? any A name or a definition. Without one, the kind's own fields are described.
---@return table?
function reference.describe(kind, name)
  local own = kinds.get(kind)
  if name == nil then return { name = kind, stock = own.isStock, fields = describeFields(own.fields, {}) } end
  local slot = tables.secret(name, "definition") or getmetatable(reference.find(kind, name))
  if not slot or not slot.record then return nil end
  local merged = resolver.merged(slot)
  local functions = tables.assign(merged.members)
  functions.movement = nil
  local parent = slot.record.given.extends
  return {
    name = slot.name,
    doc = resolver.draft(slot).doc,
    file = slot.record.place.file,
    line = slot.record.place.line,
    stock = slot.isStock,
    extends = parent and tostring(parent),
    fields = describeFields(merged.declared, kinds.commonFields),
    functions = tables.sortedKeys(functions),
  }
end

return reference
