---Finds what is legal, but unlikely to be what its author meant.
local salvo = require "salvo"
local host = require "tools.host"
local text = require "tools.text"

local intent = {}

local ENGINE_LAYERS = { "world", "targets", "projectiles" }

---@alias tools.Warn fun(file: string, line: integer, message: string)

local function lineAt(source, position) return select(2, source:sub(1, position):gsub("\n", "")) + 1 end

-- The first line that has the name in quotes, from the definition's own onwards if there is one.
local function lineOfName(place, name)
  local source, first = host.read(place.file) or "", nil
  for position in source:gmatch("()[\"']" .. name:gsub("%p", "%%%0") .. "[\"']") do
    local line = lineAt(source, position)
    if line >= place.line then return line end
    first = first or line
  end
  return first or place.line
end

local findInFields

local function findInValue(field, value, found)
  if type(value) ~= "table" then return end
  if field.type == "layers" then
    for _, name in ipairs(value) do found(name) end
  elseif field.type == "component" then
    findInFields((salvo.describe("component", value.name) or {}).fields or {}, value, found)
  elseif field.of then
    for _, item in ipairs(value) do findInValue(field.of, item, found) end
  elseif field.fields then
    findInFields(field.fields, value, found)
  end
end

function findInFields(fields, values, found)
  for _, field in ipairs(fields) do findInValue(field, values[field.name], found) end
end

-- Layers also appear in code that a check may never run, such as a scene's setup.
local function findInSource(file, mentions)
  local source = (host.read(file) or ""):gsub("%-%-[^\n]*", "")
  for position, name in source:gmatch "()%f[%w_]layer%s*=%s*[\"']([^\"'\n]+)" do
    table.insert(mentions, { name = name, file = file, line = lineAt(source, position), isGiven = true })
  end
  for start, list in source:gmatch "%f[%w_]mask%s*=%s*()(%b{})" do
    for position, name in list:gmatch "()[\"']([^\"'\n]+)[\"']" do
      table.insert(mentions, { name = name, file = file, line = lineAt(source, start + position) })
    end
  end
end

local function findMentions()
  local mentions, isSearched = {}, {}
  for _, kind in ipairs { "component", "projectile", "weapon", "target", "status", "zone", "scene" } do
    for _, definition in ipairs(salvo.definitions(kind)) do
      -- One that raises is broken, and the load has said how.
      pcall(function()
        local place = salvo.describe(kind, definition)
        if not place or place.stock then return end
        if not isSearched[place.file] then findInSource(place.file, mentions) end
        isSearched[place.file] = true
        findInFields(place.fields, definition, function(name)
          table.insert(mentions, { name = name, file = place.file, line = lineOfName(place, name) })
        end)
      end)
    end
  end
  return mentions
end

-- "team1" and "team2" are two layers, and not one slip.
local function isSlip(name, known)
  if name == known or #name < 4 or name:gsub("%d+", "") == known:gsub("%d+", "") then return false end
  return text.editDistance(name:lower(), known:lower()) <= (#known < 9 and 1 or 2)
end

---A host may add layers, so a name is suspect only if it is nearly one that is known: the engine's, or one
---that a script gives to a body.
---@param warn tools.Warn
function intent.checkLayers(warn)
  local mentions, known, isGiven, isMasked = findMentions(), { table.unpack(ENGINE_LAYERS) }, {}, {}
  for _, name in ipairs(ENGINE_LAYERS) do isGiven[name], isMasked[name] = true, true end
  for _, mention in ipairs(mentions) do
    if mention.isGiven and not isGiven[mention.name] then table.insert(known, mention.name) end
    (mention.isGiven and isGiven or isMasked)[mention.name] = true
  end
  for _, mention in ipairs(mentions) do
    local name = mention.name
    for _, other in ipairs(isGiven[name] and isMasked[name] and {} or known) do
      if isSlip(name, other) and (not mention.isGiven or isMasked[other]) then
        warn(mention.file, mention.line, ("the layer '%s' is nearly '%s'; did you mean that?"):format(name,
          other))
        break
      end
    end
  end
end

local function findEmptyMode(weapon)
  local modes = #weapon.fireModes > 0 and weapon.fireModes or { {} }
  for number, mode in ipairs(modes) do
    if (mode.fireType or weapon.fireType) == "projectile" and #(mode.launchers or weapon.launchers) == 0 then
      return modes == weapon.fireModes and ("fireModes[%d] of "):format(number) or ""
    end
  end
end

---A weapon that others extend may leave its launchers to them.
---@param warn tools.Warn
function intent.checkLaunchers(warn)
  local weapons, isBase = salvo.definitions "weapon", {}
  for _, weapon in ipairs(weapons) do isBase[tostring(weapon.extends)] = true end
  for _, weapon in ipairs(weapons) do
    local isSound, mode = pcall(findEmptyMode, weapon)
    local place = isSound and mode and not isBase[weapon.name] and salvo.describe("weapon", weapon)
    if place then
      warn(place.file, place.line, ("%sweapon '%s' has no launchers, so it shoots nothing; add one, or "
        .. 'set fireType = "custom"'):format(mode, weapon.name))
    end
  end
end

return intent
