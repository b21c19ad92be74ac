---The numbers, vectors, names and values of a record, as bytes. docs/records.md gives the format.
---
---Each codec is a pair: `write(value)` gives a string, and `read(reader)` takes a value or raises.
local fields = require "salvo.core.fields"
local native = require "salvo.core.native"
local registry = require "salvo.core.registry"
local replication = require "salvo.core.replication"
local salvo = require "salvo"
local tables = require "salvo.core.tables"

local pack, unpack, char = string.pack, string.unpack, string.char
local LARGEST = native.largestMagnitude
local MAX_DEPTH = 8

local bytes = {}

---@class salvo.RecordReader
---@field text string
---@field at integer
---@field world salvo.World Whose bodies the user ids name.

---@param what string
---@param ... any For the formats in `what`.
function bytes.refuse(what, ...) salvo.fail("the record is malformed: " .. what:format(...)) end

local refuse = bytes.refuse

local function take(reader, size)
  local at = reader.at
  if size < 0 or size > #reader.text - at + 1 then refuse "it ends too soon" end
  reader.at = at + size
  return at
end

local function readPacked(reader, format, size) return unpack(format, reader.text, take(reader, size)) end

---@param format string For string.pack.
---@return table codec
function bytes.packed(format)
  local size = string.packsize(format)
  return {
    write = function(value) return pack(format, value) end,
    read = function(reader) return (readPacked(reader, format, size)) end,
  }
end

local function writeInteger(value)
  if value >> 7 == 0 then return char(value) end
  return char(value & 127 | 128) .. writeInteger(value >> 7)
end

local function readInteger(reader)
  local value = 0
  for shift = 0, 63, 7 do
    local byte = reader.text:byte(take(reader, 1))
    if byte == 0 and shift > 0 or shift == 63 and byte > 1 then break end
    value = value | (byte & 127) << shift
    if byte < 128 then return value end
  end
  refuse "an integer has too many bytes"
end

---Any 64 bits, in LEB128.
bytes.integer = { write = writeInteger, read = readInteger }

---@param codec table
---@param name string
---@param low number
---@param high number
---@return table codec
function bytes.within(codec, name, low, high)
  return {
    write = codec.write,
    read = function(reader)
      local value = codec.read(reader)
      local isInRange = value >= low and value <= high
      if not isInRange then refuse("%s must be from %g to %g", name, low, high) end
      return value
    end,
  }
end

local function vectorOf(format)
  local size = string.packsize(format)
  return {
    write = function(value) return pack(format, value.x, value.y, value.z) end,
    read = function(reader)
      local x, y, z = readPacked(reader, format, size)
      local isInRange = math.abs(x) <= LARGEST and math.abs(y) <= LARGEST and math.abs(z) <= LARGEST
      if not isInRange then refuse("a coordinate is not a number within %g of 0", LARGEST) end
      return salvo.vec3(x, y, z)
    end,
  }
end

bytes.floats, bytes.doubles = vectorOf "<fff", vectorOf "<ddd"

-- A direction is a point on a cube, which keeps a coordinate of 0 exact, as a 2D world needs.
local CUBE = (1 << 21) - 1
local CUBE_BITS = (1 << 22) - 1

bytes.direction = {
  write = function(value)
    local parts, axis = { value.x, value.y, value.z }, 1
    for other = 2, 3 do
      if math.abs(parts[other]) > math.abs(parts[axis]) then axis = other end
    end
    local scale = CUBE / math.abs(parts[axis])
    local u = math.floor(parts[axis % 3 + 1] * scale + 0.5) + CUBE
    local v = math.floor(parts[(axis + 1) % 3 + 1] * scale + 0.5) + CUBE
    return pack("<I6", ((axis - 1) * 2 + (parts[axis] < 0 and 1 or 0)) << 44 | v << 22 | u)
  end,
  read = function(reader)
    local bits, parts = readPacked(reader, "<I6", 6), { 0, 0, 0 }
    local face, u, v = bits >> 44, (bits & CUBE_BITS) - CUBE, (bits >> 22 & CUBE_BITS) - CUBE
    if face > 5 or u > CUBE or v > CUBE then refuse "a direction is not on the cube" end
    local axis = face // 2 + 1
    parts[axis], parts[axis % 3 + 1], parts[(axis + 1) % 3 + 1] = face % 2 == 0 and CUBE or -CUBE, u, v
    return salvo.vec3(parts[1], parts[2], parts[3]):normalized()
  end,
}

local function hashName(name) return native.hashText(name) & 0xffffffff end

-- A cache, by kind, until any definition changes. A hash that two names share leads to a list of both.
local indexes, indexedAt = {}, {}

local function findNames(kind, hash)
  local index = indexes[kind]
  if indexedAt[kind] ~= registry.state.clock then
    index = {}
    for _, name in ipairs(registry.names(kind)) do
      local key = hashName(name)
      index[key] = index[key] or {}
      table.insert(index[key], name)
    end
    indexes[kind], indexedAt[kind] = index, registry.state.clock
  end
  local names = index[hash]
  if not names then
    salvo.fail(("the record's %s is not defined here; compare the fingerprints"):format(kind))
  elseif names[2] then
    salvo.fail(("a record cannot tell %s '%s' from '%s'; rename one"):format(kind, names[1], names[2]))
  end
  return names[1]
end

---@param kind string
---@return table codec For the name of a definition of that kind.
function bytes.name(kind)
  return {
    write = function(name)
      if not registry.find(kind, name) then
        salvo.fail(("there is no %s '%s'%s"):format(kind, name, native.suggest(name, registry.names(kind))))
      end
      return pack("<I4", hashName(name))
    end,
    read = function(reader) return findNames(kind, (readPacked(reader, "<I4", 4))) end,
  }
end

---@param value any
---@return boolean # Whether another world can find it: a collider or target with a userId.
function bytes.isNamedBody(value)
  local class = native.typeName(value)
  return (class == "target" or class == "collider") and value.userId ~= 0
end

local FALSE, TRUE, INTEGER, NUMBER, TEXT, VECTOR, TABLE, BODY, CONFIGURED = 0, 1, 2, 3, 4, 5, 6, 7, 8
local DEFINITION, DEFINED_KINDS = 9, { "component", "projectile", "effect", "weapon", "target", "status" }
local VEC3 = getmetatable(salvo.vec3(0, 0, 0))
local COMPONENT = bytes.name "component"

local function writeValue(value, path, depth)
  if type(value) == "boolean" then return char(value and TRUE or FALSE) end
  if math.type(value) == "integer" then return char(INTEGER) .. writeInteger(value << 1 ~ -(value >> 63)) end
  if math.type(value) == "float" and value == value then return pack("<Bd", NUMBER, value) end
  if type(value) == "string" then return char(TEXT) .. writeInteger(#value) .. value end
  if getmetatable(value) == VEC3 then return char(VECTOR) .. bytes.doubles.write(value) end
  if bytes.isNamedBody(value) then return char(BODY) .. writeInteger(value.userId) end
  if depth > MAX_DEPTH then salvo.fail(("%s is nested more than %d deep"):format(path, MAX_DEPTH)) end

  local slot, configured = tables.secret(value, "definition"), tables.secret(value, "configured")
  for index, kind in ipairs(slot and DEFINED_KINDS or {}) do
    if slot and slot.kind == kind then
      return char(DEFINITION + index - 1) .. bytes.name(kind).write(slot.name)
    end
  end
  if configured then
    return char(CONFIGURED) .. COMPONENT.write(configured.reference.name)
      .. writeValue(configured.given, path, depth + 1)
  end
  local contents = tables.plain(value)
  if not contents then
    return salvo.fail(("a record cannot carry %s, which is %s"):format(path, fields.show(value)))
  end
  local keys = tables.sortedKeys(contents)
  local parts = { char(TABLE), writeInteger(#keys) }
  for _, key in ipairs(keys) do
    if type(key) ~= "string" and math.type(key) ~= "integer" then
      salvo.fail(("a record cannot carry %s, which has the key %s"):format(path, fields.show(key)))
    end
    parts[#parts + 1] = writeValue(key) .. writeValue(contents[key], path .. "." .. key, depth + 1)
  end
  return table.concat(parts)
end

local function readValue(reader, depth)
  local tag = reader.text:byte(take(reader, 1))
  if tag == FALSE or tag == TRUE then
    return tag == TRUE
  elseif tag == INTEGER then
    local bits = readInteger(reader)
    return bits >> 1 ~ -(bits & 1)
  elseif tag == NUMBER then
    local number = readPacked(reader, "<d", 8)
    return number == number and number or refuse "a value is not a number"
  elseif tag == TEXT then
    return reader.text:sub(take(reader, readInteger(reader)), reader.at - 1)
  elseif tag == VECTOR then
    return bytes.doubles.read(reader)
  elseif tag == BODY then
    return replication.findBody(reader.world, readInteger(reader))
  elseif depth > MAX_DEPTH then
    refuse("a value is nested more than %d deep", MAX_DEPTH)
  elseif tag == CONFIGURED then
    local component = assert(salvo.find("component", COMPONENT.read(reader)))
    local given = readValue(reader, depth + 1)
    return tables.plain(given) and component(given) or refuse "a component's fields are not a table"
  elseif tag == TABLE then
    local contents, count = {}, readInteger(reader)
    if count < 0 then refuse "it ends too soon" end
    for _ = 1, count do
      local key = readValue(reader, MAX_DEPTH + 1)
      if not key or type(key) ~= "string" and math.type(key) ~= "integer" then
        return refuse "a key is not text or an integer"
      end
      contents[key] = readValue(reader, depth + 1)
    end
    return contents
  end
  local kind = DEFINED_KINDS[tag - DEFINITION + 1]
  if not kind then return refuse("a value has the unknown tag %d", tag) end
  local name = bytes.name(kind).read(reader)
  return salvo.find(kind, name)
end

---@param name string What errors call it.
---@return table codec For plain data, definitions, configured components and bodies with a userId.
function bytes.value(name)
  return {
    write = function(value) return writeValue(value, name, 1) end,
    read = function(reader) return readValue(reader, 1) end,
  }
end

---A launch's `with`. A name takes more bytes than the component that it stands for.
bytes.components = {
  write = function(list)
    local text = writeInteger(#list)
    for _, item in ipairs(list) do
      text = text .. writeValue(type(item) == "string" and salvo.find("component", item) or item, "with", 1)
    end
    return text
  end,
  read = function(reader)
    local list, count = {}, readInteger(reader)
    if count < 1 or count > native.maxParts then
      refuse("with must list 1 to %d components", native.maxParts)
    end
    for index = 1, count do
      list[index] = readValue(reader, 1)
      if not fields.types.component.test(list[index]) then refuse "with lists what is not a component" end
    end
    return list
  end,
}

return bytes
