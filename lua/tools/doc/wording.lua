---How a field's declaration reads.
local salvo = require "salvo"
local text = require "tools.text"

local wording = {}

-- The engine's bound on every quantity, which says nothing about a field in particular.
local LARGEST = 1e9
local MAX_DEPTH = 3

local function tableText(value, depth)
  local items = {}
  for key, item in pairs(value) do
    local isNext = key == #items + 1
    items[#items + 1] = (isNext and "" or tostring(key) .. " = ") .. wording.value(item, depth + 1)
  end
  return #items == 0 and "{}" or "{ " .. table.concat(items, ", ") .. " }"
end

---@param value any
---@param depth? integer
---@return string # As a script would write it.
function wording.value(value, depth)
  if type(value) == "number" then return text.number(value) end
  if type(value) == "string" then return (("%q"):format(value):gsub("\n", "n")) end
  if type(value) == "userdata" and tostring(value):find "^vec3" then
    return tableText({ value.x, value.y, value.z }, 0)
  end
  if type(value) ~= "table" then return tostring(value) end
  if type(value.name) == "string" and salvo.find("component", value.name) then return value.name end
  if salvo.find("projectile", tostring(value)) == value or salvo.find("effect", tostring(value)) == value then
    return wording.value(tostring(value))
  end
  return (depth or 0) < MAX_DEPTH and tableText(value, depth or 0) or "{ ... }"
end

---@param row tools.Row
---@return string # In Markdown.
function wording.meaning(row)
  local sentences = { row[2] }
  if row.writable then table.insert(sentences, "Can be assigned.") end
  if row.default ~= nil then table.insert(sentences, ("[`%s`]"):format(wording.value(row.default))) end
  return table.concat(sentences, " ")
end

---@param field table
---@return string[]
function wording.types(field) return type(field.type) == "table" and field.type or { field.type } end

local function rangeOf(field)
  local min = field.min and field.min > -LARGEST and text.number(field.min)
  local max = field.max and field.max < LARGEST and text.number(field.max)
  if field.above then return ", above " .. text.number(field.above) .. (max and ", up to " .. max or "") end
  return min and max and (", %s to %s"):format(min, max) or min and (", %s or more"):format(min)
    or max and ", up to " .. max or ""
end

---@param field table
---@param typeName string
---@return string[] # The only values of that type that it takes, if it has such a list.
function wording.choices(field, typeName)
  local choices = {}
  for _, choice in ipairs(field.choices or {}) do
    if type(choice) == (typeName == "integer" and "number" or typeName) then
      choices[#choices + 1] = wording.value(choice)
    end
  end
  return choices
end

local function describeType(field, name)
  if name == "number" or name == "integer" then return name .. rangeOf(field) end
  if name == "table" and field.of then
    return "list of " .. wording.accepts(field.of):gsub("^[%a]+", "%0s", 1)
  end
  if name == "component" then return field.component or name end
  return name == "layers" and "list of layer names" or name == "prefab" and "projectile" or name
end

---@param field table
---@return string # Such as "number, 0 to 1, or false".
function wording.accepts(field)
  local kinds = {}
  for _, name in ipairs(wording.types(field)) do
    local choices = wording.choices(field, name)
    if #choices == 0 then choices = { describeType(field, name) } end
    table.move(choices, 1, #choices, #kinds + 1, kinds)
  end
  if field.orFalse then kinds[#kinds + 1] = "false" end
  local last = table.remove(kinds)
  if #kinds == 0 then return last end
  return table.concat(kinds, ", ") .. (kinds[#kinds]:find "," and ", or " or " or ") .. last
end

---@param field table
---@return string
---@return boolean isCode
function wording.default(field)
  if field.default ~= nil then return wording.value(field.default), true end
  return field.required and "required" or field.defaultDoc or "none", false
end

---The fields of a record, or of each record in a list.
---@param field table
---@return table[]?
---@return boolean isPartial Its fields override others, and have no defaults of their own.
function wording.record(field)
  local record = field.of or field
  return record.fields, record.partial == true
end

---Fields with those of their records after them, named as in `children[].name`. A record of overrides adds
---only what is not listed already.
---@param fields table[]
---@return { name: string, field: table }[]
function wording.flatten(fields)
  local rows, isListed = {}, {}
  for _, field in ipairs(fields) do isListed[field.name] = true end
  for _, field in ipairs(fields) do
    rows[#rows + 1] = { name = field.name, field = field }
    local inner, isPartial = wording.record(field)
    for _, row in ipairs(wording.flatten(inner or {})) do
      if not (isPartial and isListed[row.name:match "^[^.[]*"]) then
        rows[#rows + 1] = { name = field.name .. (field.of and "[]." or ".") .. row.name, field = row.field }
      end
    end
  end
  return rows
end

---@param entry tools.Entry
---@return boolean
function wording.steers(entry)
  for _, field in ipairs(entry.fields) do
    if field.name == "activationDelay" then return true end
  end
  return false
end

---@param entry tools.Entry
---@return string # The heading of the group that it is listed in.
function wording.group(entry)
  if entry.isKind then return "Definitions" end
  if not entry.stock then return "Your " .. (entry.kind or "component"):gsub("s$", "se") .. "s" end
  return wording.steers(entry) and "Stock steering" or "Stock components"
end

---@param entries tools.Entry[]
---@return { heading: string, entries: tools.Entry[] }[]
function wording.grouped(entries)
  local groups = {}
  for _, heading in ipairs {
    "Definitions", "Stock steering", "Stock components", "Your components", "Your projectiles",
    "Your weapons", "Your targets", "Your statuses", "Your patterns",
    "Your effects", "Your scenes",
  } do
    local group = { heading = heading, entries = {} }
    for _, entry in ipairs(entries) do
      if wording.group(entry) == heading then table.insert(group.entries, entry) end
    end
    if #group.entries > 0 then groups[#groups + 1] = group end
  end
  return groups
end

---@param entry tools.Entry
---@return string # The first sentence of its doc.
function wording.summary(entry)
  local doc = (entry.doc or ""):gsub("%s+", " ")
  return doc:match "^(.-%.) %u" or doc
end

return wording
