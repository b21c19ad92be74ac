---A list of configured components as a string. Equal lists give equal strings, and a save holds the string.
local fields = require "salvo.core.fields"
local native = require "salvo.core.native"
local places = require "salvo.core.places"
local registry = require "salvo.core.registry"
local tables = require "salvo.core.tables"

local componentText = {}

local MAX_DEPTH = 16

local function writeDefinition(slot)
  return ("<c1s4s4"):pack(slot.isStock and "D" or "d", slot.kind, slot.name)
end

local write

local function writeTable(contents, owner, depth)
  local entries = {}
  for key, item in native.unorderedPairs(contents) do
    entries[#entries + 1] = write(key, owner, depth + 1) .. write(item, owner, depth + 1)
  end
  -- Sorting the strings themselves would go by the host's locale.
  table.sort(entries, function(a, b)
    local place = 1
    while place < #a and a:byte(place) == b:byte(place) do place = place + 1 end
    return a:byte(place) < (b:byte(place) or 0)
  end)
  return ("<c1I4"):pack("{", #entries) .. table.concat(entries)
end

local function writeConfigured(configured, depth)
  local slot = fields.findSlot("component", configured.reference, configured.place)
  local owner = { name = slot.name, place = configured.place }
  return "c" .. writeDefinition(slot) .. writeTable(configured.given, owner, depth)
end

function write(value, owner, depth)
  local sort = math.type(value) or native.typeName(value)
  if sort == "integer" then return ("<c1i8"):pack("i", value) end
  if sort == "float" then return ("<c1d"):pack("n", value) end
  if sort == "string" then return ("<c1s4"):pack("s", value) end
  if sort == "boolean" then return value and "t" or "f" end
  if sort == "vec3" then return ("<c1ddd"):pack("v", value.x, value.y, value.z) end
  local slot, configured = tables.secret(value, "definition"), fields.configuration(value)
  if slot then return writeDefinition(slot) end
  if depth < MAX_DEPTH and configured then return writeConfigured(configured, depth) end
  if depth < MAX_DEPTH and tables.plain(value) then return writeTable(tables.plain(value), owner, depth) end
  places.fail(owner.place,
    "%s is added to single shots, so its fields must be plain data, but one holds %s; "
    .. 'put that in the shot\'s data, or in a component with extends = "%s"',
    owner.name, depth < MAX_DEPTH and fields.show(value) or "a table that is too deep", owner.name)
end

---@param list salvo.Configured[]
---@return string
function componentText.write(list)
  local texts = {}
  for index, configured in ipairs(list) do texts[index] = writeConfigured(configured, 0) end
  return table.concat(texts)
end

local FORMATS = { i = "<i8", n = "<d", s = "<s4" }

-- Gives a value, and the place after it.
local function read(text, place)
  local tag = text:sub(place, place)
  place = place + 1
  if FORMATS[tag] then return FORMATS[tag]:unpack(text, place) end
  if tag == "t" or tag == "f" then return tag == "t", place end
  if tag == "v" then
    local x, y, z, after = ("<ddd"):unpack(text, place)
    return native.toVector { x, y, z }, after
  elseif tag == "d" or tag == "D" then
    local kind, name, after = ("<s4s4"):unpack(text, place)
    local slot = registry.find(kind, name, tag == "D" and registry.find(kind, name) or nil)
    return (slot or error(("there is no %s '%s'"):format(kind, name), 0)).proxy, after
  elseif tag == "c" then
    local component, afterName = read(text, place)
    local given, after = read(text, afterName)
    return component(given), after
  end
  assert(tag == "{")
  local contents, count, after = {}, ("<I4"):unpack(text, place)
  for _ = 1, count do
    local key, afterKey = read(text, after)
    contents[key], after = read(text, afterKey)
  end
  return contents, after
end

---It fails if the text is damaged, or if what it names is gone or no longer takes those fields.
---@param text string
---@return table[] # Configured components, as a script would make them.
function componentText.read(text)
  local list, place = {}, 1
  while place <= #text do list[#list + 1], place = read(text, place) end
  return list
end

return componentText
