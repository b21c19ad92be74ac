---Works out what a definition means: inheritance, defaults, and the components that it lists.
local conditions = require "salvo.core.conditions"
local fields = require "salvo.core.fields"
local kernels = require "salvo.core.kernels"
local kinds = require "salvo.core.kinds"
local native = require "salvo.core.native"
local places = require "salvo.core.places"
local registry = require "salvo.core.registry"
local steering = require "salvo.core.steering"
local tables = require "salvo.core.tables"

local resolver = {}

---A definition with all that it inherits.
---@class salvo.Merged
---@field declared table<string, table> Its fields.
---@field given table The values that it sets. A component sets none: it declares defaults.
---@field members table Its functions and movement.
---@field places table<string, salvo.Place>
---@field lineage table<string, boolean> Its name and its ancestors'.

---A component as one definition configured it.
---@class salvo.Configured
---@field reference any The component's name or definition.
---@field given table
---@field place salvo.Place

---@class salvo.Part
---@field name string
---@field values table What `self` reads through to.
---@field declared table<string, table>
---@field place salvo.Place
---@field configured? salvo.Configured
---@field places? table<string, salvo.Place> Where the component defines each field and function.
---@field child? table
---@field isAdded? boolean By a launch's `with`.
---@field idle? table<string, function> The callbacks that `salvo.onlyWith` has taken out of its values.
---@field twin? lightuserdata
---@field program? salvo.kernel.Program

---@param slot salvo.Slot
---@return string # For messages.
function resolver.title(slot)
  return slot.kind == "component" and slot.name or ("%s '%s'"):format(slot.kind, slot.name)
end

local function declareField(slot, merged, key, value, place)
  if type(key) ~= "string" then
    places.fail(place, "%s takes named fields, but got %s without a name", slot.name, fields.show(value))
  elseif kinds.isMessage(key) or key:find "^on%u" and not tables.secret(value, "field") then
    places.fail(place, "%s: '%s' is reserved for a message, so it must be a function, got %s", slot.name, key,
      fields.show(value))
  end
  local inherited = merged.declared[key] or key == "activationDelay" and kinds.activationDelay
  if inherited and not tables.secret(value, "field") then
    fields.convert(inherited, value, place, { owner = slot.name, isFinal = false }, key)
    merged.declared[key] = tables.assign({ default = value, place = place }, tables.assign(inherited))
  else
    merged.declared[key] = fields.from(value)
  end
  merged.members[key] = nil
end

local function addEntry(slot, merged, key, value, place)
  merged.places[key] = place
  local isFunction = type(value) == "function" and type(key) == "string"
  if isFunction and not merged.declared[key] or key == "movement" and steering.isMovement(value) then
    merged.members[key] = value
  elseif slot.kind == "component" then
    declareField(slot, merged, key, value, place)
  elseif not merged.declared[key] and kinds.isMessage(key, slot.kind) then
    places.fail(place, "%s: %s must be a function, got %s", resolver.title(slot), key, fields.show(value))
  else
    merged.given[key] = value
  end
end

local function placeOfEntry(record, key) return record.places[key] or places.field(record.place, key) end

-- The slot and its ancestors, eldest first.
local function ancestry(slot)
  local line, seen = {}, {}
  while slot do
    registry.need(slot)
    table.insert(line, 1, slot)
    seen[slot] = true
    local parent, place = slot.record.given.extends, placeOfEntry(slot.record, "extends")
    local heir = slot
    slot = parent ~= nil and fields.findSlot(slot.kind, parent, place, slot)
    if slot and seen[slot] then
      places.fail(place, "%s extends itself, through '%s'", resolver.title(heir), slot.name)
    end
  end
  return line
end

local function merge(slot)
  local declared = tables.assign(kinds.get(slot.kind).fields)
  local merged = { declared = declared, given = {}, members = {}, places = {}, lineage = {} }
  for _, ancestor in ipairs(ancestry(slot)) do
    local record = ancestor.record
    merged.lineage[ancestor.name] = true
    for _, key in ipairs(tables.sortedKeys(record.given)) do
      if key ~= "extends" then
        addEntry(ancestor, merged, key, record.given[key], placeOfEntry(record, key))
      end
    end
  end
  if slot.kind == "component" and steering.steers(merged.members) then
    declared.activationDelay = declared.activationDelay or kinds.activationDelay
    if steering.canBeLayered(merged.members) then declared.layered = declared.layered or kinds.layered end
  end
  return merged
end

---@param slot salvo.Slot
---@return salvo.Merged
function resolver.merged(slot) return registry.memoize(slot, "merged", merge) end

local function ownValues(slot, isFinal)
  local merged, checking = resolver.merged(slot), { owner = resolver.title(slot), isFinal = isFinal }
  -- `extends` is listed only so that a misspelling of it is recognised.
  local declared = tables.assign(merged.declared, { extends = fields.from(nil) })
  local function placeOf(key) return merged.places[key] end
  local values = fields.convertAll(declared, merged.given, placeOf, checking)
  fields.complete(merged.declared, values, slot.record.place, checking)
  return tables.assign(merged.members, values)
end

local function draft(slot) return ownValues(slot, false) end

---A definition's values, checked as far as they can be without looking at those that it refers to.
---@param slot salvo.Slot
---@return table
function resolver.draft(slot) return registry.memoize(slot, "draft", draft) end

local function traced(slot)
  local merged = resolver.merged(slot)
  for _, key in ipairs(tables.sortedKeys(merged.declared)) do
    local method = merged.declared[key].onChange
    if method and not merged.members[method] then
      places.fail(merged.places[key], "%s: the onChange of %s is '%s', but there is no such method%s",
        slot.name, key, method, native.suggest(method, tables.sortedKeys(merged.members), true))
    end
  end
  return { program = kernels.trace(resolver.draft(slot), merged.declared) }
end

---A component, wholly checked.
---@param slot salvo.Slot
---@return { program: salvo.kernel.Program? }
function resolver.traced(slot) return registry.memoize(slot, "traced", traced) end

---@param configured salvo.Configured
---@param isFinal boolean
---@return salvo.Part
function resolver.configure(configured, isFinal)
  local slot = fields.findSlot("component", configured.reference, configured.place)
  local merged, checking = resolver.merged(slot), { owner = slot.name, isFinal = isFinal }
  local declared = merged.declared
  if not declared.activationDelay and configured.given.activationDelay ~= nil then
    if isFinal then
      places.fail(places.field(configured.place, "activationDelay"),
        "%s has no field 'activationDelay', because it is not a steering: it has no calculateVelocity",
        slot.name)
    end
    -- It may yet be given a calculateVelocity.
    declared = tables.assign(declared, { activationDelay = kinds.activationDelay })
  end
  if not declared.layered and configured.given.layered ~= nil then
    if isFinal then steering.refuseLayer(slot.name, merged.members, configured.place) end
    declared = tables.assign(declared, { layered = kinds.layered })
  end
  local function placeOf(key) return places.field(configured.place, key) end
  local values = fields.convertAll(declared, configured.given, placeOf, checking)
  fields.complete(declared, values, configured.place, checking)
  tables.assign(merged.members, values)
  return {
    name = slot.name, values = values, declared = declared, place = configured.place, configured = configured,
    places = merged.places,
  }
end

---A part that its definition no longer lists keeps those of its settings that are still valid.
---@param part salvo.Part
---@return salvo.Part
function resolver.reconfigure(part)
  local old = part.configured --[[@as salvo.Configured]]
  local given = {}
  for key, value in pairs(old.given) do
    local alone = { reference = old.reference, given = { [key] = value }, place = old.place }
    if pcall(resolver.configure, alone, false) then given[key] = value end
  end
  local kept = { reference = old.reference, given = given, place = old.place }
  local ok, fresh = pcall(resolver.configure, kept, false)
  if not ok then fresh = { name = part.name, values = {}, declared = {}, place = part.place } end
  fresh.configured, fresh.child, fresh.values.child = old, part.child, part.child
  return fresh
end

function fields.types.component.convert(value, field, place, checking)
  if not checking.isFinal then return value end
  local configured = fields.configuration(value) or { reference = value, given = {}, place = place }
  local slot = fields.findSlot("component", configured.reference, configured.place)
  if field.component and not resolver.merged(slot).lineage[field.component] then
    places.fail(configured.place, "%s: expected a %s, got %s", checking.owner, field.component, slot.name)
  end
  local part = resolver.configure(configured, true)
  part.program = part.values.calculateVelocity and resolver.traced(slot).program
  local view = tables.readOnly(tables.assign(part.values, { name = part.name }), part.name)
  getmetatable(view).part = part
  return view
end

local function addParts(parts, views, child)
  for _, view in ipairs(views or {}) do
    local part = getmetatable(view).part
    if child then
      if steering.steers(part.values) then
        places.fail(part.place, "%s is a steering, so it belongs in the projectile's own components",
          part.name)
      end
      part.child, part.values.child = child, child
    end
    parts[#parts + 1] = part
  end
end

local function validatePart(part, view)
  if type(part.values.validate) ~= "function" then return end
  local message, key = part.values.validate(tables.readOnly(part.values, part.name), view)
  if type(message) == "string" then
    places.fail(places.field(part.place, key), "%s: %s", part.name, message)
  end
end

local function consult(part, view)
  validatePart(part, view)
  if type(part.values.warn) == "function" then
    local message, key = part.values.warn(tables.readOnly(part.values, part.name), view)
    if type(message) == "string" then return { place = places.field(part.place, key), part.name, message } end
  end
end

-- A component that suits several kinds is in the right place if this kind sends it anything.
local function findMisplacement(slot, part)
  local foreign, hasOwn = kinds.foreignMessages(slot.kind, part.values)
  local isGrounded = slot.kind == "weapon" or (slot.kind == "target" or slot.kind == "zone")
    and kinds.byName[slot.kind].isStock
  local home = isGrounded and steering.steers(part.values) and "projectile"
    or foreign[1] and foreign[1].kind
  if hasOwn or not home then return nil end
  local message = ("%s is for %ss, so it does not work among a %s's components"):format(part.name, home,
    slot.kind)
  return { place = part.place, resolver.title(slot), message }
end

local COUNTERPARTS = {
  projectile = { onHit = "onCollision", onFire = "onLaunch", onDeath = "onExplode" },
  weapon = { onCollision = "onHit", onLaunch = "onShot" },
  target = { onCollision = "onDamage", onDestroy = "onDeath", onHit = "onDamage", onLaunch = "onAdd" },
}

-- A name that is also in quotes may be a timer's method, or a message of the script's own.
local function addStrayMessages(warnings, slot, merged)
  local strays = kinds.foreignMessages(slot.kind, merged.members)
  -- These names are free on other projectiles, but one that can be hurt seems to be sent them.
  if slot.kind == "projectile" and merged.given.targetable then
    for _, name in ipairs { "onBeforeDamage", "onDamage", "onDeath" } do
      if type(merged.members[name]) == "function" then
        strays[#strays + 1] = { name = name, kind = "target" }
      end
    end
  end
  for _, stray in ipairs(strays) do
    local place, meant = merged.places[stray.name], (COUNTERPARTS[slot.kind] or {})[stray.name]
    if stray.name:find "^on%u" and not (place.source or ""):find("[\"']" .. stray.name .. "[\"']") then
      local message = ("%s is sent to %ss, and never to a %s%s"):format(stray.name, stray.kind, slot.kind,
        meant and ("; did you mean '%s'?"):format(meant) or "")
      warnings[#warnings + 1] = { place = place, resolver.title(slot), message }
    end
  end
end

-- These cannot be told when a component is defined, because they depend on the kind that lists it.
local function addNearMisses(warnings, slot, part, placesByKey)
  for _, miss in ipairs(kinds.nearUnreserved(slot.kind, part.values)) do
    local owner = part.configured and part.name or resolver.title(slot)
    local message = ("the function '%s' is not a message; did you mean '%s'?"):format(miss.name, miss.meant)
    warnings[#warnings + 1] = { place = placesByKey[miss.name] or part.place, owner, message }
  end
end

---Finds contradictions among a projectile's stock components, which nothing defined later can mend.
---@param slot salvo.Slot
function resolver.checkStockParts(slot)
  local values, parts = resolver.draft(slot), {}
  for _, listed in ipairs(slot.kind == "projectile" and values.components or {}) do
    local configured = fields.configuration(listed)
    local component = configured and tables.secret(configured.reference, "definition")
    if configured and component and component.isStock then
      parts[#parts + 1] = resolver.configure(configured, false)
      validatePart(parts[#parts], tables.readOnly(values, slot.name))
    end
  end
  steering.checkDelays(resolver.title(slot), parts)
end

local function withAdded(components, added, title)
  local all = table.move(components, 1, #components, 1, {})
  for _, component in ipairs(added) do
    all[#all + 1] = fields.types.component.convert(component, {}, nil, { owner = title, isFinal = true })
    getmetatable(all[#all]).part.isAdded = true
  end
  return tables.readOnly(all, "components")
end

local function resolve(slotOrCombination)
  local slot, added = slotOrCombination.base or slotOrCombination, slotOrCombination.added
  local merged, title, place = resolver.merged(slot), resolver.title(slot), slot.record.place
  local values = ownValues(slot, true)
  if added then values.components = withAdded(values.components, added, title) end
  local view = tables.readOnly(tables.assign(values, { name = slot.name }), slot.name)
  local validate = kinds.byName[slot.kind].validate
  if validate then
    local message, key = validate(view)
    if message then places.fail(merged.places[key] or place, "%s: %s", title, message) end
  end

  local parts = {}
  addParts(parts, values.components)
  parts[#parts + 1] = { name = slot.name, values = values, declared = merged.declared, place = place }
  parts[#parts].program = slot.kind == "projectile" and kernels.trace(values, merged.declared) or nil
  for _, child in ipairs(slot.kind == "projectile" and values.children or {}) do
    addParts(parts, child.components, child)
  end
  if #parts > native.maxParts then
    places.fail(merged.places.components or place,
      "%s has %d components; the most is %d, with its children's",
      title, #parts - 1, native.maxParts - 1)
  end
  steering.checkDelays(title, parts)

  conditions.dropIdle(parts)

  local resolved = { values = values, parts = parts, warnings = {} }
  for _, part in ipairs(parts) do
    -- A combination does not repeat the warnings of its definition.
    local warnings = added and not part.isAdded and {} or resolved.warnings
    if part.configured then
      warnings[#warnings + 1] = consult(part, view)
      warnings[#warnings + 1] = findMisplacement(slot, part)
    end
    addNearMisses(warnings, slot, part, part.places or merged.places)
  end
  if not added then addStrayMessages(resolved.warnings, slot, merged) end
  if slot.kind == "projectile" then
    local mask, message = native.layerMask(values.collisionMask)
    resolved.mask = mask or places.fail(merged.places.collisionMask, "%s: %s", title, message)
  end
  return resolved
end

---A definition that is not a component, wholly checked.
---@param slot salvo.Slot
---@return { values: table, parts: salvo.Part[], mask: integer?, warnings: table[] }
function resolver.resolved(slot)
  local resolved = registry.memoize(slot, "resolved", resolve)
  for index, warning in ipairs(resolved.warnings) do
    resolved.warnings[index] = nil
    places.warn(warning.place, "%s: %s", warning[1], warning[2])
  end
  return resolved
end

return resolver
