---What a save holds of a definition that is in use: the parts that its objects have, enough to make a part
---that the script has since dropped, and a fingerprint that tells whether its fields have been edited.
local combinations = require "salvo.core.combinations"
local fields = require "salvo.core.fields"
local linker = require "salvo.core.linker"
local native = require "salvo.core.native"
local savedValues = require "salvo.core.savedValues"
local tables = require "salvo.core.tables"

local savedLayouts = {}

local MAX_DEPTH = 8
-- Scripts may change what is in the first two, and none of them changes a flight.
local UNPRINTED = { data = true, view = true, doc = true, child = true }
local PLAIN_SORTS = { boolean = true, number = true, string = true, vec3 = true, shape = true }

-- A copy of plain data, with names for definitions. Anything else is nil.
local function plainCopy(value, depth)
  local slot, source = tables.secret(value, "definition"), tables.plain(value)
  if slot then return slot.name end
  if type(value) ~= "table" then
    local sort = type(value) == "userdata" and getmetatable(value) or type(value)
    if PLAIN_SORTS[sort] then return value end
    return nil
  end
  if not source or depth > MAX_DEPTH then return nil end
  local copy = {}
  for key, item in native.unorderedPairs(source) do
    if type(key) == "string" or type(key) == "number" then copy[key] = plainCopy(item, depth + 1) end
  end
  return copy
end

local function addPrint(texts, value, depth)
  local sort = getmetatable(value)
  local slot, view = tables.secret(value, "definition"), tables.secret(value, "readOnly")
  if type(value) == "number" then
    texts[#texts + 1] = ("<d"):pack(value)
  elseif sort == "vec3" then
    texts[#texts + 1] = ("<ddd"):pack(value.x, value.y, value.z)
  elseif sort == "shape" then
    addPrint(texts, { value.kind, value.center, value.size }, depth)
  elseif slot or tables.secret(value, "movement") then
    texts[#texts + 1] = value.name
  elseif type(value) == "table" and depth < MAX_DEPTH then
    local contents, keys = view and view.contents or value, {}
    for key, item in native.unorderedPairs(contents) do
      local counts = type(item) ~= "function" or key == "calculateVelocity"
      if counts and not UNPRINTED[key] and (type(key) == "string" or type(key) == "number") then
        keys[key] = true
      end
    end
    for _, key in ipairs(tables.sortedKeys(keys)) do
      texts[#texts + 1] = key
      addPrint(texts, contents[key], depth + 1)
    end
  else
    local isSpelt = type(value) == "string" or type(value) == "boolean"
    texts[#texts + 1] = isSpelt and tostring(value) or type(value)
  end
end

local function fingerprint(layout)
  local texts = {}
  for _, meta in ipairs(layout.metas) do
    local values = tables.assign(meta.part.values)
    -- A part that has come or gone changes nothing for what is in flight.
    values.components = nil
    addPrint(texts, values, 0)
  end
  return native.hashText(table.concat(texts, "\0"))
end

---@param number integer
---@param isUntold boolean Its objects have yet to hear of a reload.
---@return table
function savedLayouts.describe(number, isUntold)
  local layout, parts = linker.layoutByNumber(number), {}
  for index, meta in ipairs(layout.metas) do
    local part, columns = meta.part, {}
    for place, column in ipairs(meta.columns or {}) do
      columns[place] = { name = column.name, width = column.width }
    end
    parts[index] = {
      key = layout.keys[index], name = part.name, columns = columns,
      given = part.configured and plainCopy(part.configured.given, 0),
      child = part.child and plainCopy({ name = part.child.name, offset = part.child.offset }, 0),
    }
  end
  return {
    kind = layout.slot.kind, name = layout.slot.name, parts = parts, fingerprint = fingerprint(layout),
    isUntold = isUntold, with = layout.slot.text,
  }
end

local field = fields.declare
local DESCRIPTION = field {
  required = true,
  fields = {
    kind = "", name = "", with = "", isUntold = false, fingerprint = field { type = "any" },
    parts = field {
      required = true,
      of = field {
        fields = {
          key = "", name = "", given = field { type = "any" }, child = field { type = "any" },
          columns = field {
            required = true,
            of = field { fields = { name = "", width = field { default = 1, min = 1, max = 3 } } },
          },
        },
      },
    },
  },
}

local function isWellFormed(description)
  if not pcall(fields.check, DESCRIPTION, description, "it") then return false end
  local seen, own = {}, 0
  for _, part in ipairs(description.parts) do
    if not part.key or seen[part.key] or part.given ~= nil and type(part.given) ~= "table" then
      return false
    end
    seen[part.key], own = true, own + (part.given and 0 or 1)
    for _, column in ipairs(part.columns) do
      if not column.name or column.width ~= 1 and column.width ~= 3 then return false end
    end
  end
  return own == 1 and #description.parts <= native.maxParts and description.kind ~= "component"
end

---@param description table
---@return integer number Of a layout with the saved parts.
---@return boolean isEdited
---@return boolean isUntold
function savedLayouts.link(description)
  if not isWellFormed(description) then error("the save is damaged: a definition is malformed", 0) end
  local slot = savedValues.needSlot(description.kind, description.name)
  local layout = linker.linkParts(combinations.fromSave(slot, description.with), description.parts,
    function(name) return savedValues.needSlot("component", name) end)
  return layout.number, fingerprint(layout) ~= description.fingerprint, description.isUntold
end

return savedLayouts
