---Hands resolved definitions to C as layouts. A definition has one layout for each list of components that it
---has had, because what is in flight keeps the list that it was launched with.
local combinations = require "salvo.core.combinations"
local fields = require "salvo.core.fields"
local kernels = require "salvo.core.kernels"
local kinds = require "salvo.core.kinds"
local native = require "salvo.core.native"
local places = require "salvo.core.places"
local registry = require "salvo.core.registry"
local resolver = require "salvo.core.resolver"
local selves = require "salvo.core.selves"
local steering = require "salvo.core.steering"
local tables = require "salvo.core.tables"
local twins = require "salvo.core.twins"

local linker = {}

local linkedSlots = {}
local layoutsByNumber = {}

-- A part is known across reloads by its child, its name and which occurrence of that name it is.
local function partKeys(parts)
  local keys, occurrences = {}, {}
  for index, part in ipairs(parts) do
    local name = not part.configured and "" or part.name
    if part.isAdded then name = "+" .. name end
    if part.child then name = ("%s\0%s"):format(part.child.name or "", name) end
    occurrences[name] = (occurrences[name] or 0) + 1
    keys[index] = ("%s\0%d\0"):format(name, occurrences[name])
  end
  return keys
end

local function update(slot, layout, resolved, partsByKey)
  local parts = {}
  for index, key in ipairs(layout.keys) do
    parts[index] = partsByKey[key] or resolver.reconfigure(layout.metas[index].part)
    parts[index].steers = slot.kind == "projectile" and not parts[index].child
      and steering.steers(parts[index].values)
    parts[index].twin = twins.find(slot.kind, parts[index])
    layout.metas[index] = layout.metas[index] or { __index = false, part = false }
    layout.metas[index].__static, layout.metas[index].layout, layout.metas[index].key = true, layout, key
    selves.link(layout.metas[index], parts[index])
    kernels.link(layout, layout.metas[index], parts[index])
  end
  layout.number = native.setLayout(layout.number, slot, resolved, parts, layout.metas)
  layoutsByNumber[layout.number] = layout
end

local function indexParts(resolved)
  local keys, partsByKey = partKeys(resolved.parts), {}
  for index, key in ipairs(keys) do
    partsByKey[key] = resolved.parts[index]
  end
  return keys, partsByKey
end

local function apply(slot, resolved)
  local keys, partsByKey = indexParts(resolved)
  if not slot.layouts then
    slot.layouts = {}
    linkedSlots[#linkedSlots + 1] = slot
  end

  local signature, current = table.concat(keys), nil
  for _, layout in ipairs(slot.layouts) do
    update(slot, layout, resolved, partsByKey)
    if layout.signature == signature then current = layout end
  end
  if not current then
    current = { slot = slot, signature = signature, keys = keys, metas = {} }
    update(slot, current, resolved, partsByKey)
    slot.layouts[#slot.layouts + 1] = current
  end
  return current.number
end

local function applyResolved(slot) return { number = apply(slot, resolver.resolved(slot)) } end

-- Undoing a failed load restores the old memo, but C keeps what that load gave it. So a fresh memo is not
-- enough: it must also be the one that C was given last.
local function isLinked(slot)
  return registry.isFresh(slot.memos.layout) and slot.memos.layout.value == slot.applied
end

local function linkSlot(slot)
  if not isLinked(slot) then
    slot.memos.layout = false
    slot.applied = registry.memoize(slot, "layout", applyResolved)
  end
  return slot.applied.number
end

---@param kind string
---@param reference any A name or a definition.
---@return integer # The layout that new objects get.
function linker.link(kind, reference)
  kinds.get(kind)
  local file, line = native.caller(true)
  local slot = fields.findSlot(kind, reference, { file = file, line = line })
  slot.usedVersion = slot.version
  return linkSlot(slot)
end

---@param reference any A projectile's name or definition.
---@param with any The components to add.
---@return integer
function linker.linkCombination(reference, with)
  local file, line = native.caller(true)
  local place = { file = file, line = line }
  return linkSlot(combinations.find(fields.findSlot("projectile", reference, place), with, place))
end

---@param number integer A layout.
---@return table[]? # What `with` added to it.
function linker.addedComponents(number) return layoutsByNumber[number].slot.added end

---@param reference any The first argument of addTarget. Another kind's definition can serve as its options.
---@param isRequired boolean
---@return integer? # The layout that new targets get, or nil if it is not a target's name or definition.
function linker.linkTarget(reference, isRequired)
  local slot, isStock = tables.secret(reference, "definition"), kinds.byName.target.isStock
  local isTarget = type(reference) == "string" or slot and (isRequired or isStock and slot.kind == "target")
  if not isTarget then return nil end
  if not isStock then
    native.fail "addTarget cannot take a definition, because salvo.kind has replaced the kind 'target'"
  end
  return linker.link("target", reference)
end

---@param reference any The first argument of addZone.
---@return integer # The layout that new zones get.
function linker.linkZone(reference)
  if not kinds.byName.zone.isStock then
    native.fail "addZone cannot take a definition, because salvo.kind has replaced the kind 'zone'"
  end
  return linker.link("zone", reference)
end

---Brings what is in flight up to date. A definition that is broken for now keeps its last layouts.
function linker.linkChanged()
  for _, slot in ipairs(linkedSlots) do
    if slot.record and not isLinked(slot) then pcall(linkSlot, slot) end
  end
end

---@param number integer A layout.
---@param reference any A component's definition, or a configured one.
---@return integer? # The part's number, from 1.
function linker.findPart(number, reference)
  local configured = fields.configuration(reference)
  local slot = tables.secret(configured and configured.reference or reference, "definition")
  if not slot and not configured then
    places.fail(places.caller(), "expected a component's name, definition or self, got %s",
      fields.show(reference))
  end
  local name, first = slot and slot.name or configured and configured.reference, nil
  for index, meta in ipairs(layoutsByNumber[number].metas) do
    if configured and meta.part.configured == configured then return index end
    if meta.part.configured and meta.part.name == name then first = first or index end
  end
  return first
end

---@param number integer
---@return table
function linker.layoutByNumber(number) return layoutsByNumber[number] end

---@param layout table
---@return string
function linker.layoutName(layout)
  local slot = layout.slot
  return slot.kind .. "\0" .. slot.name .. (slot.text and "\0" .. slot.text or "")
end

---@param layoutName string
---@param key string
---@return table? # The metatable of that part's `self`, if the definition still has the part.
function linker.findMeta(layoutName, key)
  local kind, name, with = layoutName:match "^([^\0]*)\0?([^\0]*)\0?(.*)$"
  local slot = registry.find(kind, name)
  if not slot or slot.kind == "component" then return nil end
  for _, meta in ipairs(layoutsByNumber[linkSlot(combinations.fromSave(slot, with))].metas) do
    if meta.key == key then return meta end
  end
end

-- What `update` needs in order to make a part that the definition no longer lists.
local function droppedPart(slot, saved, findComponent)
  local place = slot.record.place
  local configured = { reference = findComponent(saved.name).proxy, given = saved.given, place = place }
  return { name = saved.name, place = place, configured = configured, child = saved.child }
end

---Gives the layout that has the parts of a save, and their kernels' columns. It makes one if need be.
---@param slot salvo.Slot
---@param savedParts table[]
---@param findComponent fun(name: string): salvo.Slot
---@return table
function linker.linkParts(slot, savedParts, findComponent)
  linkSlot(slot)
  local resolved, keys, metas, layout = resolver.resolved(slot), {}, {}, nil
  local _, partsByKey = indexParts(resolved)
  for index, saved in ipairs(savedParts) do
    local part = partsByKey[saved.key]
    if (not saved.given) ~= (part ~= nil and not part.configured) then
      error("the save is damaged: a definition has wrong parts", 0)
    end
    keys[index] = saved.key
  end
  for _, known in ipairs(slot.layouts) do
    if known.signature == table.concat(keys) and #known.keys == #keys then layout = known end
  end
  if not layout then
    for index, saved in ipairs(savedParts) do
      local part = not partsByKey[saved.key] and droppedPart(slot, saved, findComponent)
      metas[index] = { __index = false, part = part }
    end
    layout = { slot = slot, signature = table.concat(keys), keys = keys, metas = metas }
  end
  local isNew, hasNewColumns = not layout.number, false
  for index, saved in ipairs(savedParts) do
    hasNewColumns = kernels.needColumns(layout, layout.metas[index], saved.columns) or hasNewColumns
  end
  if isNew or hasNewColumns then update(slot, layout, resolved, partsByKey) end
  if isNew then slot.layouts[#slot.layouts + 1] = layout end
  return layout
end

return linker
