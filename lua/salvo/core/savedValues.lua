---The names under which a save holds what scripts define: definitions, the tables with methods at a file's
---top level, and the stock classes. They are found again by name, so a save follows edits as a reload does.
local linker = require "salvo.core.linker"
local native = require "salvo.core.native"
local plainTables = require "salvo.core.plainTables"
local registry = require "salvo.core.registry"
local tables = require "salvo.core.tables"

local savedValues = {}

---@class salvo.SavedValue
---@field name? string A word for its sort, a space, and the rest. Without one, the engine rebuilds it.
---@field detail? string More that finds it, but that may differ between machines.
---@field contents? table What to save with it.
---@field written? table Save what it holds, apart from these fields and its functions.
---@field opaque? string What it is, if it cannot be saved.

local classes = {}

---@generic T: table
---@param name string It is in saves, so it must never change.
---@param class T A metatable that stock code gives to state.
---@return T
function savedValues.nameClass(name, class)
  classes[name] = rawset(class, "__static", name)
  return class
end

-- What is left out comes from a definition, and nothing calls it through a view.
local function withoutFunctions(contents)
  local copy = {}
  for key, value in native.unorderedPairs(contents) do
    if type(value) ~= "function" and key ~= "child" and not tables.secret(value, "movement") then
      copy[key] = value
    end
  end
  return copy
end

local function describeSecret(secret)
  if secret.tag == "definition" then
    return { name = ("definition %s %s"):format(secret.kind, secret.name), detail = secret.kind }
  elseif secret.tag == "readOnly" then
    return { name = "view " .. secret.label, contents = withoutFunctions(secret.contents) }
  elseif secret.tag == "configured" then
    local contents = { reference = secret.reference, given = secret.given }
    return { name = "configured component", contents = contents }
  end
  return { opaque = "a " .. secret.tag }
end

---@param value table It holds a function, has a protected metatable, or is a metatable of the engine's.
---@return salvo.SavedValue? # Nil for an ordinary table.
function savedValues.describe(value)
  local secret, static = getmetatable(value), rawget(value, "__static")
  if type(secret) == "table" and secret ~= native.kernels.metatable(value)
    and type(rawget(secret, "tag")) == "string" then
    return describeSecret(secret)
  elseif classes[static] == value then
    return { name = "class " .. static }
  elseif static == true then
    local meta = rawget(value, "meta") or value
    return meta.layout and { name = "part " .. meta.key, detail = linker.layoutName(meta.layout) } or {}
  end
  local path, name, written = plainTables.nameOf(value)
  -- A class's own tables are its author's constants, and an edit to them should count.
  return path
    and { name = "table " .. name, detail = path,
      written = rawget(value, "__index") == nil and written or nil }
end

---@param kind string
---@param name string
---@return salvo.Slot
function savedValues.needSlot(kind, name)
  return registry.find(kind, name)
    or error(("the save needs %s '%s', which is not defined; load its script first"):format(kind, name), 0)
end

local finders = {}

function finders.definition(name, kind) return savedValues.needSlot(kind, name:sub(#kind + 2)).proxy end

function finders.class(name)
  -- These are loaded on first use, and name their classes as they load.
  if not classes[name] then require "salvo.weapons.inventory" end
  if not classes[name] then require "salvo.net.replicator" end
  return classes[name] or error("the save is damaged: it names no class of Salvo's", 0)
end

function finders.view(label)
  local contents = {}
  return tables.readOnly(contents, label), contents
end

function finders.configured(_, _, finishing)
  local pending = { value = {}, contents = {} }
  finishing[#finishing + 1] = pending
  return pending.value, pending.contents
end

function finders.part(key, layoutName) return linker.findMeta(layoutName, key) end

function finders.table(name, path)
  local found = plainTables.find(path, name)
  if not found then
    error(("the save needs the table '%s' of %s, which is not loaded or no longer has it")
      :format(name, path), 0)
  end
  return found, rawget(found, "__index") == nil and found
end

---@param name string
---@param detail string
---@param finishing table[] For `finish`.
---@return any value
---@return table|false|nil container Where its saved entries go. With false they are dropped.
function savedValues.find(name, detail, finishing)
  local sort, rest = name:match "^(%l+) (.*)$"
  if not finders[sort] then error("the save is damaged: a value has no name", 0) end
  return finders[sort](rest, detail, finishing)
end

---Configures the components that `find` began, now that their settings have been read.
---@param finishing table[]
function savedValues.finish(finishing)
  for _, pending in ipairs(finishing) do
    local configured = pending.contents.reference(pending.contents.given)
    setmetatable(pending.value, native.kernels.metatable(configured))
  end
end

return savedValues
