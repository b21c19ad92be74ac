---Carries a reload to the plain tables of a file that have methods, such as a timer's receiver or the
---metatable of one. Running the file again makes new tables, while timers hold the old. So each old table
---is given the functions of the new one that has its name.
local fileLocals = require "salvo.core.fileLocals"
local journal = require "salvo.core.journal"
local native = require "salvo.core.native"
local tables = require "salvo.core.tables"

local plainTables = {}

-- As in `Effects.fire.Burn`.
local MAX_NAME_PARTS = 3
-- It goes on the file's first line, so that line numbers stay.
local CAPTURE = "local _salvoEnvironment <close> = _ENV; "

---@class salvo.PlainTable
---@field name string
---@field written table<string, any> The fields that the file last gave it, apart from tables.

---By path. The keys are weak: a table that nothing holds needs no new functions.
---@type table<string, table<table, salvo.PlainTable>>
local known = {}
---By path and name: the tables with methods that each file made when it last ran.
---@type table<string, table<string, table>>
local latest = {}

-- Nil if the table has no function from this file.
local function writtenFields(value, path)
  local written, hasMethod = {}, false
  for key, field in native.unorderedPairs(value) do
    local isMethod = type(field) == "function" and fileLocals.isWrittenIn(field, path)
    if type(key) == "string" and (isMethod or type(field) ~= "function" and type(field) ~= "table") then
      written[key], hasMethod = field, hasMethod or isMethod
    end
  end
  return hasMethod and written or nil
end

local function addChildren(entries, parent, prefix)
  local keys = {}
  for key, field in native.unorderedPairs(parent) do
    if type(key) == "string" and type(field) == "table" then keys[#keys + 1] = key end
  end
  table.sort(keys)
  for _, key in ipairs(keys) do
    entries[#entries + 1] = { name = prefix .. key, value = rawget(parent, key) }
  end
end

-- Gives the tables under each of their names, and the shortest name of each. Lists are data, and may be huge.
local function nameTables(locals)
  local byName, names, level = {}, {}, {}
  addChildren(level, locals, "")
  for parts = 1, MAX_NAME_PARTS do
    local below = {}
    for _, entry in ipairs(level) do
      local value = entry.value
      byName[entry.name] = value
      if not names[value] and value ~= native.module and rawget(value, 1) == nil then
        names[value] = entry.name
        if parts < MAX_NAME_PARTS then addChildren(below, value, entry.name .. ".") end
      end
    end
    level = below
  end
  return byName, names
end

-- A field that a script has changed since the file wrote it is state, and stays. So does a table, which may
-- have been changed inside. If the new file has no such table, the old one loses only its functions.
local function update(old, record, new)
  local before, written = record.written, {}
  for key, value in native.unorderedPairs(new or {}) do
    if type(key) == "string" then
      if rawequal(rawget(old, key), before[key]) then journal.set(old, key, value) end
      if type(value) ~= "table" then written[key] = value end
    end
  end
  for key, value in native.unorderedPairs(before) do
    local isGone = new and rawget(new, key) == nil or not new and type(value) == "function"
    if isGone and rawequal(rawget(old, key), value) then journal.set(old, key, nil) end
  end
  journal.set(record, "written", written)
end

local function remember(path, names)
  latest[path] = nil
  for value, name in native.unorderedPairs(names) do
    local written = writtenFields(value, path)
    if written then
      known[path] = known[path] or native.newWeakTable()
      known[path][value] = known[path][value] or { name = name, written = written }
      latest[path] = latest[path] or {}
      latest[path][known[path][value].name] = value
    end
  end
end

local function adopt(path, locals)
  local byName, names = nameTables(locals)
  for old, record in native.unorderedPairs(known[path] or {}) do
    if not names[old] then update(old, record, byName[record.name]) end
  end
  remember(path, names)
end

-- A program may save or load while its own top level is still running.
local function rememberRunningFiles()
  for path, locals in native.unorderedPairs(fileLocals.running()) do
    remember(path, (select(2, nameTables(locals))))
  end
end

local function findRecord(value)
  for path, records in native.unorderedPairs(known) do
    if records[value] then return path, records[value] end
  end
end

---@param value table
---@return string? path
---@return string name
---@return table written What its file gave it, apart from tables.
function plainTables.nameOf(value)
  if not findRecord(value) then rememberRunningFiles() end
  local path, record = findRecord(value)
  return path, record and record.name, record and record.written
end

-- How many folders and file names, from the last, two paths have in common.
local function likeness(first, second)
  local count, a, b = 0, first:reverse():gmatch "[^/\\]+", second:reverse():gmatch "[^/\\]+"
  for part in a do
    if part ~= b() then break end
    count = count + 1
  end
  return count
end

---The scripts may be in another folder than they were when the save was made.
---@param path string
---@param name string
---@return table?
function plainTables.find(path, name)
  rememberRunningFiles()
  local best, found = 0, nil
  for _, other in ipairs(tables.sortedKeys(latest)) do
    local score = other == path and math.huge or likeness(path, other)
    if score > best and latest[other][name] then best, found = score, latest[other][name] end
  end
  return found
end

---Restoring a snapshot from before a reload has put the old functions back.
function plainTables.renewMethods()
  for _, records in native.unorderedPairs(known) do
    for value, record in native.unorderedPairs(records) do
      for key, field in native.unorderedPairs(record.written) do
        local old = rawget(value, key)
        if type(field) == "function" and (old == nil or type(old) == "function") then
          rawset(value, key, field)
        end
      end
    end
  end
end

---As `native.compile`, but running the result also updates the tables of the file's earlier versions.
---@param text string
---@param path string
---@param environment? table
---@return function
function plainTables.compile(text, path, environment)
  -- A file with a mistake is compiled as it stands, for the message. So is one with 200 locals of its own.
  local isCompiled, chunk = pcall(native.compile, CAPTURE .. text, path, environment)
  if not isCompiled then return native.compile(text, path, environment) end
  fileLocals.watch(environment)
  return function(...)
    local value = chunk(...)
    local locals = fileLocals.tables
    fileLocals.tables, locals["(returned)"] = nil, value
    adopt(path, locals)
    return value
  end
end

return plainTables
