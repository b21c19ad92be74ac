---salvo.component, salvo.projectile and their like, and the definitions that they give.
local fields = require "salvo.core.fields"
local journal = require "salvo.core.journal"
local kinds = require "salvo.core.kinds"
local native = require "salvo.core.native"
local places = require "salvo.core.places"
local registry = require "salvo.core.registry"
local resolver = require "salvo.core.resolver"
local tables = require "salvo.core.tables"

local definitions = {}

local state = registry.state

local function hasAncestors(slot)
  for _ = 1, 100 do
    local parent = slot.record and slot.record.given.extends
    if type(parent) ~= "string" then return true end
    slot = registry.find(slot.kind, parent, slot)
    if not slot then return false end
  end
  return true
end

-- A load checks at its end, when every name is known. Otherwise a mistake is best reported at once.
local function checkSoon(slot, check)
  if registry.isTrusting() then return end
  if state.checks then
    journal.set(state.checks, #state.checks + 1, check)
  elseif hasAncestors(slot) then
    check()
  end
end

local function checkTable(given, place, what)
  if type(given) ~= "table" or getmetatable(given) ~= nil and not tables.plain(given) then
    places.fail(place, "%s takes a table of fields in braces, got %s", what, fields.show(given))
  end
end

local function configure(proxy, given)
  local slot, place = getmetatable(proxy), places.caller()
  if slot.kind ~= "component" then
    places.fail(place, "%s is not a component, so it cannot be configured; use extends", resolver.title(slot))
  end
  if given == nil then given = {} end
  checkTable(given, place, slot.name)
  local configured = { tag = "configured", reference = proxy, given = tables.snapshot(given), place = place }
  checkSoon(slot, function() resolver.configure(configured, false) end)
  return setmetatable({}, {
    __index = function(_, key)
      if configured.given[key] ~= nil then return configured.given[key] end
      return proxy[key]
    end,
    __newindex = function() native.fail "a configured component is read-only; configure another" end,
    __name = "configured component",
    __tostring = function() return slot.name end,
    __metatable = configured,
  })
end

local function read(proxy, key)
  local slot = getmetatable(proxy)
  if key == "name" then return slot.name end
  if not slot.record then return nil end
  local own = slot.record.given[key]
  if type(own) == "function" or key == "extends" then return own end
  if (key == "components" or key == "children") and slot.kind ~= "component" then
    return resolver.resolved(slot).values[key]
  end
  return resolver.draft(slot)[key]
end

local function noteEntry(slot, key, value, place)
  if type(value) == "function" and type(key) == "string" and not slot.isStock
    and not kinds.isMessage(key, slot.kind) then
    kinds.warnOfNearMiss(resolver.title(slot), key, place)
  end
end

-- Outside a load there is no journal, so a change that proves wrong is taken back here.
local function checkOrRestore(slot, restore)
  local isDeferred = state.checks
  checkSoon(slot, function()
    if not slot.record then return end
    local ok, message = pcall(isDeferred and resolver.draft or resolver.checkStockParts, slot)
    if ok then return end
    if not isDeferred then restore() end
    error(message, 0)
  end)
end

local function write(proxy, key, value)
  local slot, place = getmetatable(proxy), places.caller()
  local record = slot.record
  if not record then places.fail(place, "%s has been deleted", resolver.title(slot)) end
  if slot.isStock and not registry.isDefiningStock() then
    places.fail(place,
      '%s is shared by every script, so it cannot be changed; define one with extends = "%s"',
      slot.name, slot.name)
  end
  noteEntry(slot, key, value, place)
  local old = record.given[key]
  local isMethod = type(value) == "function"
  journal.set(record.given, key, isMethod and value or tables.snapshot { [key] = value }[key])
  journal.set(record.places, key, place)
  registry.touch(slot)
  if isMethod then return end
  checkOrRestore(slot, function()
    record.given[key] = old
    registry.touch(slot)
  end)
end

local configureFromCaller = native.keepCaller(configure)

local function newSlot(kind, name)
  local slot = {
    tag = "definition",
    kind = kind,
    name = name,
    isStock = registry.isDefiningStock(),
    record = false,
    version = 0,
    presence = registry.presence(kind, name),
    memos = {},
  }
  slot.proxy = setmetatable({}, {
    __index = read,
    __newindex = write,
    __call = configureFromCaller,
    __tostring = function() return name end,
    __order = function() return kind .. " " .. name end,
    __name = kind .. " definition",
    __metatable = slot,
  })
  return slot
end

-- A file that is loaded again takes up its old slots, which is how what is in flight gets the new values.
local function slotFor(kind, name, place)
  local old, file = registry.ownSlot(kind, name), state.file
  if old and not old.record then return old end
  if old and file and old.record.file and not (file.isProgram and old.record.file == file.key) then
    places.fail(place, "%s is already defined at %s", resolver.title(old), places.text(old.record.place))
  end
  return newSlot(kind, name)
end

local function define(kind, name, given, place)
  checkTable(given, place, ('salvo.%s "%s"'):format(kind, name))
  local old, slot, file = registry.ownSlot(kind, name), slotFor(kind, name, place), state.file
  local record = { given = tables.snapshot(given), place = place, places = {}, file = file and file.key }
  for _, key in ipairs(tables.sortedKeys(given)) do
    noteEntry(slot, key, given[key], places.field(place, key))
  end
  registry.put(slot, record)
  -- A reload that brings a name back leaves alone those that only mention it.
  if not (slot == old and slot.isLeaving) then registry.touch(slot.presence) end
  checkOrRestore(slot, function()
    registry.put(slot, false)
    if old then registry.put(old, old.record) end
    registry.touch(slot.presence)
  end)
  if file then journal.set(file.slots, #file.slots + 1, slot) end
  return slot.proxy
end

---@param kind string
---@return function # Takes a name and then a table, in one call or in two.
function definitions.definer(kind)
  return native.keepCaller(function(name, given)
    local place = places.caller()
    if type(name) ~= "string" or name == "" or name:find("\0", 1, true) then
      places.fail(place, 'salvo.%s takes a name first, as in salvo.%s "name" { ... }; got %s', kind, kind,
        fields.show(name))
    end
    if given ~= nil then return define(kind, name, given, place) end
    return function(later) return define(kind, name, later, place) end
  end)
end

local KIND_OPTIONS = fields.declare {
  fields = {
    fields = fields.declare { type = "table" },
    messages = fields.declare { of = "" },
    validate = fields.declare { type = "function" },
    worldMethods = fields.declare { type = "table" },
  },
}

local builtIn = tables.assign(kinds.byName)
-- A script's own kind of one of these names takes the stock one's place.
builtIn.target, builtIn.status, builtIn.zone = nil, nil, nil

---@param name string
---@param options table
---@return function
function definitions.addKind(name, options)
  if type(name) ~= "string" or builtIn[name] then
    native.fail("salvo.kind needs a name that the engine does not use, got " .. fields.show(name))
  end
  fields.check(KIND_OPTIONS, options, "options")
  kinds.add(name, options or {}, true)
  return definitions.definer(name)
end

return definitions
