---Which definition each name means, and what must be worked out again when that changes.
local journal = require "salvo.core.journal"
local native = require "salvo.core.native"
local tables = require "salvo.core.tables"

local registry = {}

---A definition's identity, which outlives reloads.
---@class salvo.Slot: salvo.Versioned
---@field tag "definition"
---@field kind string
---@field name string
---@field isStock boolean
---@field proxy table What scripts hold.
---@field record salvo.Record|false What it says now. False once it is deleted.
---@field version integer Changes with the record.
---@field presence salvo.Versioned Changes when the name comes, goes or passes to another slot.
---@field memos table<string, salvo.Memo|false>
---@field isLeaving? boolean Its file is being loaded again, and may yet define it.
---@field usedVersion? integer Its version when a script last used it, and so heard of any mistake in it.
---@field layouts? table|false
---@field applied? table|false
---@field combinations? { count: integer, byText: table<string, salvo.Combination> }

---A slot, or the presence of a name.
---@class salvo.Versioned
---@field version integer
---@field kind string
---@field name string
---@field dependents? table<salvo.Versioned, true> The presence of each definition that has used it.

---@class salvo.Record
---@field given table
---@field place salvo.Place
---@field places table<string, salvo.Place> Of what was assigned afterwards.
---@field file string|false The key of the loaded file that made it.

---@class salvo.Memo
---@field value any
---@field sources { version: integer }[] The slots and presences that it was made from.
---@field versions integer[] Theirs at the time.
---@field checkedAt integer

---`file` is the loaded file that is running. While `checks` is a list, checks wait there for the load's end.
---During a load, `affected` has each slot that it has changed, itself or through what that uses, and whether
---the slot was sound before.
---@type { clock: integer, file: any, checks: function[]|false, affected: table<salvo.Slot, boolean>|false }
registry.state = { clock = 0, file = false, checks = false, affected = false }

local state = registry.state
local stock, users, presences = {}, {}, {}
local isDefiningStock = true
local lastVersion = 0
local needs = nil

local function shelf(shelves, kind)
  shelves[kind] = shelves[kind] or {}
  return shelves[kind]
end

---@param kind string Empty for the name of a kind itself.
---@param name string
---@return salvo.Versioned
function registry.presence(kind, name)
  local byName = shelf(presences, kind)
  byName[name] = byName[name] or { version = 0, kind = kind, name = name }
  return byName[name]
end

local function noteAffected(named)
  local affected = state.affected
  if not affected then return end
  local slot = shelf(users, named.kind)[named.name]
  if slot and affected[slot] == nil then affected[slot] = registry.isFresh(slot.memos.resolved) end
end

---@param versioned salvo.Versioned
function registry.touch(versioned)
  noteAffected(versioned)
  if state.affected and versioned.dependents then
    for dependent in native.unorderedPairs(versioned.dependents) do noteAffected(dependent) end
  end
  native.invalidate()
  lastVersion = lastVersion + 1
  journal.set(versioned, "version", lastVersion)
  journal.set(state, "clock", lastVersion)
end

---Notes that the memo being made depends on it.
---@param versioned { version: integer }
function registry.need(versioned)
  if needs then needs[versioned] = versioned.version end
end

---@param kind string
---@param name string
---@return salvo.Slot? # Even one that has been deleted.
function registry.ownSlot(kind, name)
  return shelf(isDefiningStock and stock or users, kind)[name] or nil
end

---@param kind string
---@param name string
---@param shadowing? salvo.Slot Is passed over, so that it can extend the stock definition of its own name.
---@return salvo.Slot?
function registry.find(kind, name, shadowing)
  registry.need(registry.presence(kind, name))
  local slot = shelf(users, kind)[name]
  if slot and slot.record and slot ~= shadowing then return slot end
  return shelf(stock, kind)[name]
end

---@param slot salvo.Slot
---@param record salvo.Record|false
function registry.put(slot, record)
  journal.set(shelf(slot.isStock and stock or users, slot.kind), slot.name, slot)
  journal.set(slot, "record", record)
  registry.touch(slot)
end

---@return boolean
function registry.isDefiningStock() return isDefiningStock end

---Stock definitions are checked only in a build with assertions, as the tests use.
---@return boolean
function registry.isTrusting() return isDefiningStock and not native.hasAssertions end

---@return table<string, table> # The stock components.
function registry.endStock()
  isDefiningStock = false
  local components = {}
  for name, slot in pairs(shelf(stock, "component")) do
    components[name] = slot.proxy
  end
  return components
end

---@param kind string
---@return string[] # Sorted.
function registry.names(kind)
  local names = tables.assign(shelf(stock, kind))
  for name, slot in pairs(shelf(users, kind)) do
    if slot.record then names[name] = slot end
  end
  return tables.sortedKeys(names)
end

---@return salvo.Slot[] # Every user's definition, by kind and name.
function registry.userSlots()
  local slots = {}
  for _, kind in ipairs(tables.sortedKeys(users)) do
    for _, name in ipairs(tables.sortedKeys(users[kind])) do
      if users[kind][name].record then slots[#slots + 1] = users[kind][name] end
    end
  end
  return slots
end

---@param affected table<salvo.Slot, boolean>
---@return salvo.Slot[] # Those of them that are still defined, by kind and name.
function registry.userSlotsAmong(affected)
  local slots = {}
  for slot in native.unorderedPairs(affected) do
    if slot.record and users[slot.kind][slot.name] == slot then slots[#slots + 1] = slot end
  end
  table.sort(slots, function(a, b) return a.kind < b.kind or a.kind == b.kind and a.name < b.name end)
  return slots
end

---@param memo salvo.Memo|false|nil
---@return boolean
function registry.isFresh(memo)
  if not memo then return false end
  if memo.checkedAt == state.clock then return true end
  for index = 1, #memo.sources do
    if memo.sources[index].version ~= memo.versions[index] then return false end
  end
  memo.checkedAt = state.clock
  return true
end

local function makeMemo(slot, make)
  local outer, own = needs, { [slot] = slot.version }
  needs = own
  local ok, value = pcall(make, slot)
  needs = outer
  if not ok then error(value, 0) end
  local memo = { value = value, sources = {}, versions = {}, checkedAt = state.clock }
  for source, version in native.unorderedPairs(own) do
    memo.sources[#memo.sources + 1], memo.versions[#memo.versions + 1] = source, version
    source.dependents = source.dependents or {}
    source.dependents[slot.presence] = true
  end
  return memo
end

---Gives `make(slot)`, which runs again only after something that it used has changed.
---@param slot salvo.Slot
---@param name string
---@param make fun(slot: salvo.Slot): any
---@return any
function registry.memoize(slot, name, make)
  local memo = slot.memos[name]
  if not memo or not registry.isFresh(memo) then
    memo = makeMemo(slot, make)
    journal.set(slot.memos, name, memo)
  end
  if needs then
    for index, source in ipairs(memo.sources) do
      needs[source] = memo.versions[index]
    end
  end
  return memo.value
end

return registry
