---Which parts may run in C. A stock component's twin does just what its Lua functions do, so it stands in for
---them only in a part that still has every one of those functions and fields.
local native = require "salvo.core.native"
local registry = require "salvo.core.registry"

local twins = {}

---@type { twin: lightuserdata, entries: table }[]
local stock = {}
local weaponTwin

---Call it before any script can have changed a stock component.
function twins.rememberStock()
  local byName = native.twins()
  weaponTwin, byName.weapon = byName.weapon, nil
  for name, twin in native.unorderedPairs(byName) do
    local entries = {}
    for key, value in native.unorderedPairs(registry.find("component", name).record.given) do
      if key ~= "doc" then entries[key] = value end
    end
    stock[#stock + 1] = { twin = twin, entries = entries }
  end
end

local function keepsAll(part, entries)
  for key, entry in native.unorderedPairs(entries) do
    if type(entry) ~= "function" then
      if not (part.declared[key] and part.declared[key].isStock) then return false end
    elseif part.values[key] ~= entry and not (part.idle and part.idle[key] == entry) then
      return false
    end
  end
  return true
end

---@param kind string Of the definition that has the part.
---@param part salvo.Part
---@return lightuserdata?
function twins.find(kind, part)
  -- No script can reach the functions that a weapon's twin stands in for.
  if kind == "weapon" and not part.configured then return weaponTwin end
  if kind ~= "projectile" or not part.configured or part.child then return nil end
  for _, candidate in ipairs(stock) do
    if keepsAll(part, candidate.entries) then return candidate.twin end
  end
end

return twins
