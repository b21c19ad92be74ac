---Writes to a component's `self`: warnings of likely mistakes, and the `onChange` of its fields.
---
---Lua shows a metatable only the writes to keys that a table lacks. So a field whose every write matters, a
---stock one or one with `onChange`, is kept in a table inside `self`, which exists only after such a write.
local fields = require "salvo.core.fields"
local kinds = require "salvo.core.kinds"
local native = require "salvo.core.native"
local places = require "salvo.core.places"
local tables = require "salvo.core.tables"

local selves = {}

local ASSIGNED = "assigned fields"
-- A script may use any number of strings as keys.
local MAX_KEYS_REMEMBERED = 256

local hasWarned = {}

local function isStock(place) return place.file:find "^salvo/" ~= nil end

local function ownField(part, key)
  local field = part.declared[key]
  return field ~= kinds.commonFields[key] and field or nil
end

local function isObserved(field) return field ~= nil and (field.onChange ~= nil or field.isStock == true) end

local function warnOnce(part, key, format, ...)
  local place = places.caller()
  local identity = ("%s\0%d\0%s\0%s"):format(place.file, place.line, part.name, key)
  if hasWarned[identity] or isStock(place) then return end
  hasWarned[identity] = true
  places.warn(place, format, ...)
end

-- A component that reads `self.target` means it, even beside a field called `targets`.
local function isReadByComponent(part, key)
  for _, place in native.unorderedPairs(part.places or {}) do
    local source = place.source or not isStock(place) and native.read(place.file) or ""
    for after in source:gmatch("self%." .. key .. "%f[^%w_]%s*(.?.?)") do
      if after == "==" or after:sub(1, 1) ~= "=" then return true end
    end
  end
  return false
end

local function fieldMeantBy(part, key)
  if #key < 3 or not key:find "^[%w_]+$" or part.values[key] ~= nil then return nil end
  local nearest, least = nil, #key < 4 and 1 or #key < 9 and 2 or 3
  for _, name in ipairs(tables.sortedKeys(part.declared)) do
    local distance = ownField(part, name) and native.distance(key, name) or least
    if distance < least then nearest, least = name, distance end
  end
  return nearest and not isReadByComponent(part, key) and nearest or nil
end

---Warns if a key that is not a field is nearly one. Any other is the script's own to use.
---@param meta table The metatable of a plain `self`.
---@param key any
function selves.checkSpelling(meta, key)
  if type(key) ~= "string" or meta.spellings[key] == true then return end
  local meant = meta.spellings[key] or fieldMeantBy(meta.part, key)
  if not meta.spellings[key] and meta.spellingCount < MAX_KEYS_REMEMBERED then
    meta.spellings[key], meta.spellingCount = meant or true, meta.spellingCount + 1
  end
  if meant then
    warnOnce(meta.part, key, "%s has no field '%s'; did you mean '%s'?", meta.part.name, key, meant)
  end
end

---Calls the field's `onChange`, if it has one.
---@param self table
---@param part salvo.Part
---@param key string
function selves.announce(self, part, key)
  local method = part.declared[key] and part.declared[key].onChange
  if method and self[method] then self[method](self, key) end
end

---@param self table
---@param meta table
---@param key any
---@return any # What `self[key]` is when the table itself lacks the key.
function selves.read(self, meta, key)
  local assigned = rawget(self, ASSIGNED)
  if assigned and assigned[key] ~= nil then return assigned[key] end
  return meta.__index[key]
end

---@param self table
---@return table # A copy of all that has been set on it.
function selves.contents(self)
  local contents = tables.assign(rawget(self, ASSIGNED) or {})
  for key, value in native.unorderedPairs(self) do
    if key ~= ASSIGNED then contents[key] = value end
  end
  return contents
end

---@param self table
---@param meta table
---@return table # `meta`, or the part's other metatable if `self` has fields that are kept apart.
function selves.metatableFor(self, meta)
  if not rawget(self, ASSIGNED) then return meta end
  meta.observing = meta.observing or {
    __index = function(owner, key) return selves.read(owner, meta, key) end,
    __newindex = function(owner, key, value) selves.write(owner, meta, key, value) end,
    __pairs = function(owner) return pairs(selves.contents(owner)) end,
    __static = true, meta = meta, part = meta.part,
  }
  return meta.observing
end

-- A script's own fields are often its state too, so they may leave their range, and `false` may stand for
-- "nothing yet".
local function brokenRule(field, value)
  if value == nil or field.default == false and field.isInferred then return nil end
  return fields.brokenRule(field, value, not isObserved(field))
end

---Stores a value with no check and no `onChange`. It leaves the metatable to the caller.
---@param self table
---@param meta table
---@param key any
---@param value any
---@param isPlain? boolean Put it in the table itself, whatever the field.
function selves.place(self, meta, key, value, isPlain)
  local assigned = rawget(self, ASSIGNED)
  if isPlain or not isObserved(ownField(meta.part, key)) then
    if assigned then assigned[key] = nil end
    rawset(self, key, value)
  else
    selves.assign(self, key, value)
    rawset(self, key, nil)
  end
end

---Sets a key that the table itself lacks.
---@param self table
---@param meta table
---@param key any
---@param value any
function selves.write(self, meta, key, value)
  local part = meta.part
  local field = ownField(part, key)
  local rule = field and brokenRule(field, value)
  if rule then
    warnOnce(part, key, "%s: %s must be %s, got %s", part.name, key, rule, fields.show(value))
  elseif not field and value ~= nil then
    selves.checkSpelling(meta, key)
  end
  selves.place(self, meta, key, value)
  if not isObserved(field) then return end
  if getmetatable(self) == meta then setmetatable(self, selves.metatableFor(self, meta)) end
  if not rule then selves.announce(self, part, key) end
end

---Prepares the metatable that every `self` of a part shares.
---@param meta table
---@param part salvo.Part
function selves.link(meta, part)
  local hasFields = false
  for key in native.unorderedPairs(part.declared) do
    hasFields = hasFields or part.configured ~= nil and ownField(part, key) ~= nil
  end
  if not meta.spellings then
    -- By key: true if it is the script's own, or else the field that it is a misspelling of.
    meta.spellings = {}
    meta.writer = native.newWriter(meta.spellings, function(self, key, value)
      selves.write(self, meta, key, value)
    end)
  end
  for key in native.unorderedPairs(meta.spellings) do meta.spellings[key] = nil end
  meta.spellingCount, meta.__newindex = 0, hasFields and meta.writer or nil
  if meta.observing then meta.observing.part = part end
end

---@param self table From a save, with no metatable.
---@param meta table
function selves.dress(self, meta) setmetatable(self, selves.metatableFor(self, meta)) end

---@param self table
---@param key any
---@param value any
function selves.assign(self, key, value)
  rawset(self, ASSIGNED, rawget(self, ASSIGNED) or {})[ASSIGNED][key] = value
end

return selves
