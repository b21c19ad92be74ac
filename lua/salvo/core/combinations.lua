---A projectile's definition together with the components that `with` adds to a shot. Each combination has a
---slot that no name leads to, so it is resolved, linked and reloaded as any definition is.
local fields = require "salvo.core.fields"
local native = require "salvo.core.native"
local places = require "salvo.core.places"
local registry = require "salvo.core.registry"
local resolver = require "salvo.core.resolver"
local tables = require "salvo.core.tables"

local combinations = {}

-- Few games add components to a shot, so an engine starts without it.
local function componentText() return require "salvo.core.componentText" end

---@class salvo.Combination: salvo.Slot
---@field base salvo.Slot
---@field added table[] Configured components.
---@field text string Those, as componentText writes them.

-- A combination is kept for as long as the engine, so values that differ at each shot would fill the memory.
local MOST_OF_ONE_PROJECTILE = 4096

local function scriptsPlace()
  local file, line = native.caller(true)
  return { file = file, line = line }
end

local function configurations(list, place)
  local items, found = tables.plain(list) or {}, {}
  if not tables.plain(list) then
    places.fail(place, "with must be a list of components in braces, got %s", fields.show(list))
  end
  for key in pairs(items) do
    if math.type(key) ~= "integer" or key < 1 or key > 1 and items[key - 1] == nil then
      places.fail(place, "with must be a list without gaps, but it has the key %s", fields.show(key))
    end
  end
  for index, item in ipairs(items) do
    if not fields.types.component.test(item) then
      places.fail(place, "with[%d] must be %s, got %s", index, fields.types.component.wanted,
        fields.show(item))
    end
    found[index] = fields.configuration(item) or { reference = item, given = {}, place = place }
  end
  return found
end

-- A program may define a name again, which makes a new definition and leaves the old one as it was.
local function isCurrent(combination)
  for _, component in ipairs(combination.added) do
    local slot = tables.secret(fields.configuration(component).reference, "definition") --[[@as salvo.Slot]]
    if not slot.isStock and registry.find("component", slot.name) ~= slot then return false end
  end
  return true
end

local function find(base, text, given, place)
  base.combinations = base.combinations or { count = 0, byText = {} }
  local known = base.combinations
  if known.byText[text] and isCurrent(known.byText[text]) then return known.byText[text] end
  if known.count >= MOST_OF_ONE_PROJECTILE then
    places.fail(place, "%s has been given %d different lists of components, which is the most; "
      .. "put values that differ from shot to shot in its data", resolver.title(base), known.count)
  end
  local added = componentText().read(text)
  for index, configured in ipairs(given) do fields.configuration(added[index]).place = configured.place end
  local combination = setmetatable({
    base = base, added = tables.readOnly(added, "with"), text = text,
    memos = {}, layouts = false, applied = false,
  }, { __index = base })
  resolver.resolved(combination)
  known.byText[text], known.count = combination, known.count + 1
  return combination
end

---It fails if they do not go together.
---@param base salvo.Slot
---@param list any The `with` option.
---@param place salvo.Place
---@return salvo.Slot
function combinations.find(base, list, place)
  local given = configurations(list, place)
  return given[1] and find(base, componentText().write(given), given, place) or base
end

---@param list any
---@return string
function combinations.toText(list) return componentText().write(configurations(list, scriptsPlace())) end

local readings, readAt = {}, nil

---Gives the same components each time, so that a launch knows them at once.
---@param text string
---@return table[]? # Nil if edits have broken them.
---@return string? fault
function combinations.fromText(text)
  if readAt ~= registry.state.clock then readings, readAt = {}, registry.state.clock end
  if readings[text] then return readings[text] end
  local isRead, list = pcall(componentText().read, text)
  if not isRead then return nil, tostring(list) end
  for _, component in ipairs(list) do fields.configuration(component).place = scriptsPlace() end
  readings[text] = list
  return list
end

---If edits have broken the combination it gives `base`, whose layout can keep the parts as dropped ones.
---@param base salvo.Slot
---@param text? string
---@return salvo.Slot
function combinations.fromSave(base, text)
  if not text or text == "" or base.kind ~= "projectile" then return base end
  local isFound, combination = pcall(find, base, text, {}, base.record.place)
  return isFound and pcall(resolver.resolved, combination) and combination or base
end

---@param prefab any A projectile's name or definition.
---@param list any
---@return string? # Why they do not go together.
function combinations.findFault(prefab, list)
  local place = scriptsPlace()
  local isSound, fault = pcall(function()
    resolver.resolved(combinations.find(fields.findSlot("projectile", prefab, place), list, place))
  end)
  return not isSound and tostring(fault) or nil
end

return combinations
