---`salvo check`: loads what can be loaded, tries it on the range, and lists every problem once.
local salvo = require "salvo"
local host = require "tools.host"
local intent = require "tools.check.intent"
local range = require "tools.check.range"
local text = require "tools.text"

local problems = {}

local function add(file, line, message)
  -- The same fault shows in many shots, and in every projectile that has the component.
  local key = ("%s:%d: %s"):format(file, line, (message:gsub(" %(in [^()]*%)$", "")))
  -- Hidden state gives other values in each shot.
  key = key:gsub(": sync test: .*", ": sync test")
  if problems[key] then return end
  problems[key] = true
  local isWarning = message:find "^warning: " ~= nil
  problems[#problems + 1] = { file = file, line = line, message = message, isWarning = isWarning }
end

local function warn(file, line, message) add(file, line, "warning: " .. message) end

-- A message that names no line of the user's scripts is listed at `place`.
local function addLines(lines, place, prefix)
  local isFirst = true
  for line in lines:gmatch "[^\n]+" do
    local file, number, message = line:match "^(.-):(%d+): (.*)$"
    if file and not file:find "^salvo/" and not file:find "^tools/check/" then
      add(file, tonumber(number), (prefix or "") .. message)
    elseif file or isFirst then
      add(place.file, place.line, (prefix or "") .. (message or line))
    end
    isFirst = false
  end
end

-- A file that stops at a mistake defines nothing, which is no fault of those that name its definitions.
local function isEcho(problem)
  local kind, name = problem.message:match "^there is no (%a+) '(.-)'"
  local definition = kind and ("%%.%s[%%s(]*[\"']%s[\"']"):format(kind, (name:gsub("%p", "%%%0")))
  for _, other in ipairs(kind and problems or {}) do
    if other.file ~= problem.file and (host.read(other.file) or ""):find(definition) then return true end
  end
  return false
end

local function tryAll(kind, try)
  local tried = 0
  for _, definition in ipairs(salvo.definitions(kind)) do
    -- One that cannot be described is broken, and the load has said how.
    local isSound, place = pcall(salvo.describe, kind, definition)
    if isSound and place then
      try(definition, function(message) addLines(message, place) end)
    end
    tried = tried + 1
  end
  return tried
end

local function printProblems()
  table.sort(problems, function(a, b) return a.file < b.file or a.file == b.file and a.line < b.line end)
  local errors, warnings = 0, 0
  for _, problem in ipairs(problems) do
    if not isEcho(problem) then
      host.print(("%s:%d: %s"):format(problem.file, problem.line, problem.message))
      if problem.isWarning then warnings = warnings + 1 else errors = errors + 1 end
    end
  end
  return errors, warnings
end

local function definesAnything()
  for kind in ("projectile weapon target status pattern effect scene component"):gmatch "%a+" do
    for _, definition in ipairs(salvo.definitions(kind)) do
      if kind ~= "component" or salvo[definition.name] ~= definition then return true end
    end
  end
  return false
end

---@param path string
return function(path)
  host.standIn()
  local start = { file = path, line = 1 }
  local ok, message = salvo.load(path, { keepGoing = true })
  if not ok then
    addLines(message, start)
  elseif not definesAnything() then
    host.misuse("'%s' has no definitions to check", path)
  end
  local projectiles, weapons = tryAll("projectile", range.fly), tryAll("weapon", range.fire)
  -- A script's own kind of that name is not one that addTarget takes.
  if (salvo.describe "target" or {}).stock then tryAll("target", range.attack) end
  if salvo.describe "status".stock then tryAll("status", range.afflict) end
  intent.checkLayers(warn)
  intent.checkLaunchers(warn)
  addLines(host.warnings(), start, "warning: ")
  local errors, warnings = printProblems()
  local found = #problems == 0 and "no problems"
    or text.count(errors, "error") .. " and " .. text.count(warnings, "warning")
  -- Build scripts match this line, so it keeps its form and does not count the targets.
  host.print(("Checked %s and %s: %s."):format(text.count(projectiles, "projectile"),
    text.count(weapons, "weapon"), found))
  if not ok or errors > 0 or warnings > 0 and host.option "--strict" then host.fail() end
end
