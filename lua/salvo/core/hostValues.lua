---What a C host asks for by name: a subject's component, and all that a table holds.
local resolver = require "salvo.core.resolver"
local tables = require "salvo.core.tables"

local hostValues = {}

---@param subject any A definition or a handle.
---@param name string
---@return table? # A handle's `self` for it, or the component as the definition configures it.
function hostValues.findComponent(subject, name)
  if not tables.secret(subject, "definition") then return (subject:getComponent(name)) end
  for _, component in ipairs(subject.components or {}) do
    if component.name == name then return component end
  end
end

-- A definition, a configured component and a `self` show fields that `pairs` does not go through.
local function inheritedFields(value)
  local slot, meta = tables.secret(value, "definition"), getmetatable(value)
  if slot then return slot.record and resolver.draft(slot) or {} end
  local configured = tables.secret(value, "configured")
  if configured then return inheritedFields(configured.reference) end
  if type(meta) ~= "table" or not rawget(meta, "__static") then return {} end
  local part = (meta.meta or meta).part
  return part and part.declared or {}
end

---@param value table
---@return any[] keys Numbers in order, then strings in order, then the rest as `pairs` gives them.
---@return any[] values
function hostValues.listEntries(value)
  local found = tables.assign(value)
  for key in pairs(inheritedFields(value)) do found[key] = value[key] end
  local keys, strings, others = {}, {}, {}
  for key in pairs(found) do
    local list = type(key) == "number" and keys or type(key) == "string" and strings or others
    list[#list + 1] = key
  end
  table.sort(keys)
  table.sort(strings)
  table.move(strings, 1, #strings, #keys + 1, keys)
  table.move(others, 1, #others, #keys + 1, keys)
  local values = {}
  for position, key in ipairs(keys) do values[position] = found[key] end
  return keys, values
end

return hostValues
