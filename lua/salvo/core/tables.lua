---Copies, orders and read-only views of tables.
local native = require "salvo.core.native"

local tables = {}

---Definitions, configured components, fields and read-only views hide a table with a `tag` behind their
---protected metatable.
---@param value any
---@param tag string
---@return table?
function tables.secret(value, tag)
  local secret = type(value) == "table" and getmetatable(value)
  if type(secret) == "table" and rawget(secret, "tag") == tag then return secret end
end

---@param value any
---@return table? # The contents of a table without a metatable, or of a read-only copy of one.
function tables.plain(value)
  if type(value) ~= "table" then return nil end
  if getmetatable(value) == nil then return value end
  local view = tables.secret(value, "readOnly")
  return view and not view.part and view.contents or nil
end

---@param source table
---@param target? table
---@return table target
function tables.assign(source, target)
  target = target or {}
  for key, value in (getmetatable(source) == nil and native.unorderedPairs or pairs)(source) do
    target[key] = value
  end
  return target
end

local function keyBefore(a, b)
  if type(a) == "number" and type(b) == "number" then return a < b end
  return tostring(a) < tostring(b)
end

---A host's `pairs` has no order, and which error comes first should not be left to chance.
---@param source table
---@return any[]
function tables.sortedKeys(source)
  local keys, last, allText, isSorted = {}, "", true, true
  for key in pairs(source) do
    keys[#keys + 1] = key
    allText = allText and type(key) == "string"
    isSorted, last = isSorted and allText and last <= key, key
  end
  if not isSorted then table.sort(keys, not allText and keyBefore or nil) end
  return keys
end

---@param contents table
---@param label string
---@return table
function tables.readOnly(contents, label)
  local function step(_, key) return next(contents, key) end
  return setmetatable({}, {
    __index = contents,
    __newindex = function()
      native.fail(("'%s' is shared by all that use it, so it is read-only; change a copy"):format(label))
    end,
    __len = function() return #contents end,
    __pairs = function(view) return step, view, nil end,
    __metatable = { tag = "readOnly", contents = contents, label = label },
  })
end

---Copies plain tables at any depth. With a label the copy is read-only.
---@param value any
---@param label? string
---@param copies? table
---@return any
function tables.copy(value, label, copies)
  local source = tables.plain(value)
  if not source then return value end
  copies = copies or {}
  if copies[value] then return copies[value] end
  local contents = {}
  copies[value] = label and tables.readOnly(contents, label) or contents
  for key, item in pairs(source) do
    contents[key] = tables.copy(item, label, copies)
  end
  return copies[value]
end

---Copies what a script passed to a definition, so that reusing the table changes nothing. `data` and `view`
---stay the script's own.
---@param given table
---@return table
function tables.snapshot(given)
  local snapshot = {}
  for key, value in pairs(given) do
    snapshot[key] = (key == "data" or key == "view") and value or tables.copy(value)
  end
  return snapshot
end

return tables
