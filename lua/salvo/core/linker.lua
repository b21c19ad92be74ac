---Hands resolved definitions to C as layouts. A definition has one layout for each list of components that it
---has had, because what is in flight keeps the list that it was launched with.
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

local linker = {}

local linkedSlots = {}
local layoutsByNumber = {}

-- A part is known across reloads by its child, its name and which occurrence of that name it is.
local function partKeys(parts)
  local keys, occurrences = {}, {}
  for index, part in ipairs(parts) do
    local name = not part.configured and "" or part.name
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
    layout.metas[index] = layout.metas[index] or { __index = false, part = false }
    selves.link(layout.metas[index], parts[index])
    kernels.link(layout, layout.metas[index], parts[index])
  end
  layout.number = native.setLayout(layout.number, slot, resolved, parts, layout.metas)
  layoutsByNumber[layout.number] = layout
end

local function apply(slot, resolved)
  local keys, partsByKey = partKeys(resolved.parts), {}
  for index, key in ipairs(keys) do
    partsByKey[key] = resolved.parts[index]
  end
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
    current = { signature = signature, keys = keys, metas = {} }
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

return linker
