---`salvo doc`: prints what components and kinds declare, for a terminal, the manual or an editor.
local salvo = require "salvo"
local host = require "tools.host"
local text = require "tools.text"

---@class tools.Entry
---@field name string
---@field kind? string Of a definition that is not a component.
---@field isKind? boolean It stands for every definition of the kind `name`.
---@field doc? string
---@field stock boolean
---@field file? string
---@field line? integer
---@field extends? string
---@field fields table[] As salvo.describe gives them.

local KINDS = { "projectile", "weapon", "target", "status", "zone", "pattern", "effect", "scene" }
local KIND_DOCS = {
  projectile = "Something that flies. Functions in its table get messages, after its components do.",
  weapon = "Something that fires. Functions in its table get messages, after its components do.",
  target = "Something to seek and hurt. Functions in its table get messages, after its components do.",
  status = "Something that a target has for a time, such as burning. It gets onApply, onTick and onEnd.",
  zone = "A volume that pushes, pulls or slows shots, and notices what enters and leaves it.",
  pattern = "A bullet pattern: its fields, and then the steps that a world or a weapon plays.",
  effect = "A name with a view, which the engine sends to the host to draw.",
  scene = "A world and what happens in it, played by its functions setup, onUpdate and onFinish.",
}
local FORMATS = { text = "tools.doc.terminal", markdown = "tools.doc.markdown", luals = "tools.doc.luals" }

local function describeDefinition(kind, definition)
  local entry = salvo.describe(kind, definition) --[[@as tools.Entry]]
  if kind == "component" then return entry end
  entry.kind = kind
  for _, field in ipairs(entry.fields) do
    if definition[field.name] ~= nil then field.default = definition[field.name] end
  end
  return entry
end

local function allEntries()
  local entries = {}
  for index, kind in ipairs(KINDS) do
    entries[index] = salvo.describe(kind)
    entries[index].isKind, entries[index].doc = true, entries[index].stock and KIND_DOCS[kind] or nil
  end
  for _, kind in ipairs { "component", table.unpack(KINDS) } do
    for _, definition in ipairs(salvo.definitions(kind)) do
      entries[#entries + 1] = describeDefinition(kind, definition)
    end
  end
  return entries
end

local function lookUp(entries, name, path, format)
  local found, names = {}, {}
  for index, entry in ipairs(entries) do
    names[index] = entry.name
    if name == entry.name or name == "salvo." .. entry.name then found[#found + 1] = entry end
  end
  if #found > 0 then return require(FORMATS[format]).some(found) end
  if format == "text" then
    found, names = require("tools.doc.search").find(entries, name)
    if #found > 0 then return found end
  end
  local advice = format ~= "text" and "; only --format text finds methods and topics"
    or path and (" in '%s'"):format(path) or "; for one of your own, give its folder after the name"
  host.misuse("nothing is called '%s'%s", name, text.suggest(name, names) or advice)
  return found
end

---@param name string Empty for all of them.
---@param path? string
return function(name, path)
  local format = host.option "--format" or "text"
  if not FORMATS[format] then host.misuse("--format must be text, markdown or luals, not '%s'", format) end
  if format == "luals" and (name ~= "" or path and path ~= ".") then
    host.misuse "--format luals describes all that is stock, so it takes no name or path"
  end
  if path and format ~= "luals" then host.load(path) end
  local entries = allEntries()
  local lines = name == "" and require(FORMATS[format]).all(entries) or lookUp(entries, name, path, format)
  host.print(table.concat(lines, "\n"))
end
