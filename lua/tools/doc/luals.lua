---Declarations as definitions for lua-language-server. They lean on the classes in lua/types/salvo.lua.
local wording = require "tools.doc.wording"

local luals = {}

local TYPES = {
  layers = "string[]",
  prefab = "string|salvo.Definition",
  status = "string|salvo.Definition",
  shape = "salvo.Shape",
  vector = "salvo.Vector",
  component = "string|salvo.Component|salvo.Configured",
}
-- The server lets a table have any field that its class lacks. With this, such a field has the wrong type.
local NO_OTHERS = '"no such field"'

local addClass

local function capitalised(name) return (name:gsub("^%l", string.upper)) end

local function typeOf(field, name, classes)
  local options = {}
  for _, typeName in ipairs(wording.types(field)) do
    local choices = wording.choices(field, typeName)
    if typeName == "table" and field.of then
      local item = typeOf(field.of, name, classes)
      choices = { (item:find "|" and "(%s)[]" or "%s[]"):format(item) }
    elseif typeName == "table" and field.fields then
      addClass(classes, name, field.fields, NO_OTHERS)
      choices = { name }
    end
    options[#options + 1] = #choices > 0 and table.concat(choices, "|") or TYPES[typeName] or typeName
  end
  return table.concat(options, "|") .. (field.orFalse and "|false" or "")
end

local function fieldLine(field, class, classes)
  local default = wording.default(field)
  local unit = field.unit and ("In %s. "):format(field.unit) or ""
  local doc = (field.doc and field.doc .. " " or "") .. unit
    .. (field.required and "Required." or ("Default: %s."):format(default))
  return ("---@field %s? %s # %s"):format(field.name, typeOf(field, class .. "." .. field.name, classes), doc)
end

function addClass(classes, name, fields, others, parent)
  local lines = { "---@class " .. name .. (parent and ": " .. parent or "") }
  for _, field in ipairs(fields) do lines[#lines + 1] = fieldLine(field, name, classes) end
  if parent then lines[#lines + 1] = "---@field extends? string|salvo.Definition # What it inherits from." end
  lines[#lines + 1] = ("---@field [string] %s\n"):format(others)
  classes[#classes + 1] = table.concat(lines, "\n")
end

---@param entries tools.Entry[]
---@return string[]
function luals.all(entries)
  local classes = {
    "---@meta\n-- Written by `salvo doc --format luals` from the declarations. Change those.\n",
  }
  local stock = { "---@class salvo.Stock" }
  for _, entry in ipairs(entries) do
    local name = "salvo." .. capitalised(entry.name)
    if entry.isKind then
      -- A pattern's table also holds its steps, and it gets no messages, so no class describes it.
      if entry.name ~= "pattern" then
        addClass(classes, name .. "Fields", entry.fields, "function|" .. NO_OTHERS, name .. "Messages")
      end
    else
      addClass(classes, name .. "Fields", entry.fields, NO_OTHERS)
      local call = ("fun(fields?: %sFields): salvo.Configured"):format(name)
      stock[#stock + 1] = ("---@field %s salvo.Component|(%s) # %s"):format(entry.name, call, entry.doc or "")
    end
  end
  classes[#classes + 1] = table.concat(stock, "\n")
  return classes
end

return luals
