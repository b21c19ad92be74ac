---Switches the cookbook's upgrades on and off, for every weapon in the inventory.
local salvo = require "salvo"
local controls = require "scenes.common.controls"
local hud = require "scenes.common.hud"

local host = salvo.host
local upgrades = {}

local KEYS = { { "Z", "split" }, { "X", "pierce" }, { "C", "homing" }, { "V", "bounce" }, { "K", "burn" } }

-- A designer's own folder need not have the cookbook, and must not get its definitions unasked.
local hasCookbook = salvo.find("component", "Fork") and salvo.find("status", "burning")
local modifiers = hasCookbook and require "cookbook.upgrades"

---@param state table Which are on, by name.
---@param inventory any
function upgrades.update(state, inventory)
  if not modifiers then return end
  local hasChanged = state.inventory ~= inventory
  for _, key in ipairs(controls.hasPlayer() and KEYS or {}) do
    if host.wasPressed(key[1]) then state[key[2]], hasChanged = not state[key[2]], true end
  end
  if not hasChanged then return end
  state.inventory = inventory
  for _, weapon in ipairs(inventory.weapons) do
    for _, key in ipairs(KEYS) do
      local name = key[2]
      if state[name] then weapon:addModifier(name, modifiers[name]) else weapon:removeModifier(name) end
    end
  end
end

---@param state table
function upgrades.draw(state)
  if not modifiers then return end
  local top = host.screenSize().y - hud.MARGIN - 104
  for index, key in ipairs(KEYS) do
    local left, color = hud.MARGIN + (index - 1) * 84, state[key[2]] and hud.AMBER or hud.GREY
    hud.panel(left, top, 80, 28)
    host.boldText(host.keyLabel(key[1]), left + 8, top + 6, 13, color)
    host.text(key[2], left + 24, top + 6, 13, color)
  end
end

return upgrades
