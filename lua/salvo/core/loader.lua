---Runs script files, all or nothing.
local fields = require "salvo.core.fields"
local files = require "salvo.core.files"
local journal = require "salvo.core.journal"
local native = require "salvo.core.native"
local places = require "salvo.core.places"
local plainTables = require "salvo.core.plainTables"
local registry = require "salvo.core.registry"
local resolver = require "salvo.core.resolver"
local tables = require "salvo.core.tables"

local loader = {}

---What to run. Without text, the script is removed.
---@class salvo.Source
---@field key string
---@field path string
---@field text string|false
---@field root string The folder that `require` starts from.
---@field isText? boolean It came from loadString.
---@field arguments? string[] Of a program.

---@class salvo.Script: salvo.Source
---@field slots salvo.Slot[]
---@field requires table<string, boolean>
---@field isRunning boolean
---@field isProgram boolean
---@field value any

local PARENTS_SEARCHED = 2
local MAX_PROBLEMS_SHOWN = 20

---@type table<string, salvo.Script|false>
loader.scripts = {}
---The folders that were loaded.
---@type table<string, boolean>
loader.roots = {}

local scripts, state = loader.scripts, registry.state
local scriptsByPath, postponed, wasEverRequired = {}, {}, {}
-- `sources` are those that the present load has yet to run, and `tolerated` is its list of problems if it
-- keeps going.
---@type { sources: table<string, salvo.Source>, tolerated: string[]|false }
local progress = { sources = {}, tolerated = false }
local environment = native.newEnvironment()

local function run(source, isProgram)
  local text = source.text:gsub("^\239\187\191", ""):gsub("^#", "--")
  places.sources[source.path] = text
  local chunk = plainTables.compile(text, source.path, environment)
  local script = tables.assign(source)
  script.slots, script.requires, script.isRunning, script.isProgram = {}, {}, true, isProgram
  local outer = state.file
  journal.set(scripts, source.key, script)
  journal.set(scriptsByPath, source.path, script)
  journal.set(state, "file", script)
  local value = chunk(table.unpack(source.arguments or {}))
  journal.set(state, "file", outer)
  script.value, script.isRunning = value == nil or value, false
  return script
end

local function withDependents(sources)
  local all, hasGrown = tables.assign(sources), false
  for key in pairs(sources) do hasGrown = hasGrown or wasEverRequired[key] end
  while hasGrown do
    hasGrown = false
    for key, script in pairs(scripts) do
      if script and not all[key] and not script.isRunning then
        for _, required in ipairs(script.requires) do
          if all[required] then
            all[key], hasGrown = script, true
          end
        end
      end
    end
  end
  return all
end

local function forget(script, leaving)
  for _, slot in ipairs(script.slots) do
    if slot.record and slot.record.file == script.key and registry.ownSlot(slot.kind, slot.name) == slot then
      registry.put(slot, false)
      journal.set(slot, "isLeaving", true)
      leaving[#leaving + 1] = slot
    end
  end
  journal.set(scripts, script.key, false)
  journal.set(scriptsByPath, script.path, false)
end

local function note(problems, ok, message)
  for line in (ok and "" or message):gmatch "[^\n]+" do
    if not problems[line] then problems[line], problems[#problems + 1] = true, line end
  end
end

-- Fields are checked at the end of a load, by when a file that failed has been undone. So a load that keeps
-- going checks what the file did define, and only then undoes it. A name that is missing is no mistake, since
-- the rest of the file might have defined it.
local function attemptRun(mode, source)
  local tolerated, checks = progress.tolerated, state.checks
  if not tolerated or not checks then return journal.attempt(mode, function() run(source) end) end
  local first, failure = #checks + 1, nil
  local ok, message = journal.attempt(mode, function()
    failure = select(2, journal.try(mode, function() run(source) end))
    if not failure then return end
    local problems = {}
    for index = first, #checks do note(problems, journal.attempt(mode, checks[index])) end
    for _, problem in ipairs(problems) do
      if not problem:find "^.-:%d+: there is no " then tolerated[#tolerated + 1] = problem end
    end
    error(failure, 0)
  end)
  return ok, failure or message
end

-- A load that keeps going gives `tolerated`, which collects the problems instead.
local function raiseAny(problems, tolerated)
  if tolerated then table.move(problems, 1, #problems, #tolerated + 1, tolerated) end
  if tolerated or #problems == 0 then return end
  local hidden = #problems - MAX_PROBLEMS_SHOWN
  local text = table.concat(problems, "\n", 1, math.min(#problems, MAX_PROBLEMS_SHOWN))
  error(hidden > 0 and ("%s\nand %d more"):format(text, hidden) or text, 0)
end

-- A definition made outside a loaded file is checked only if it was sound before, so that one which a spec
-- or a program left broken does not fail every later load.
local function validate(mode, checks, slots, wasSound, tolerated)
  local problems = {}
  for _, check in ipairs(checks) do
    note(problems, journal.attempt(mode, check))
  end
  for _, slot in ipairs(slots) do
    local isComponent = slot.kind == "component"
    local script = scripts[slot.record.file]
    local isExcused = script and script.isProgram and (script.isRunning or slot.usedVersion == slot.version)
    local isOwed = script and not isExcused or wasSound[slot]
    if isOwed and not registry.isFresh(slot.memos[isComponent and "traced" or "resolved"]) then
      local resolve = isComponent and resolver.traced or resolver.resolved
      note(problems, journal.attempt(mode, function() resolve(slot) end))
    end
  end
  raiseAny(problems, tolerated)
end

local function runAll(sources, mode, tolerated)
  local ordered, leaving, problems = {}, {}, {}
  for key, source in pairs(sources) do
    if scripts[key] then forget(scripts[key], leaving) end
    ordered[#ordered + 1] = source
  end
  table.sort(ordered, function(a, b) return a.path < b.path end)
  local outer = progress.sources
  journal.set(progress, "sources", tables.assign(sources, tables.assign(outer)))
  for _, source in ipairs(ordered) do
    if source.text and not scripts[source.key] then
      note(problems, attemptRun(mode, source))
    end
  end
  journal.set(progress, "sources", outer)
  raiseAny(problems, tolerated)
  for _, slot in ipairs(leaving) do
    journal.set(slot, "isLeaving", false)
    if not slot.record then registry.touch(slot.presence) end
  end
end

---Runs the sources and the scripts that require them, and keeps the result only if all is well.
---@param sources table<string, salvo.Source>
---@param tolerated? string[] Collects the problems instead, and what could be run is kept.
---@return true? ok
---@return string? message
function loader.apply(sources, tolerated)
  local mode, isNested = "load", state.checks
  for key in pairs(sources) do
    if scripts[key] then mode = "reload" end
  end
  if mode == "reload" and not isNested and native.isBusy() then
    return loader.postpone(function() return loader.apply(sources) end)
  end
  local ok, message = journal.attempt(mode, function()
    if isNested then return runAll(withDependents(sources), mode, tolerated) end
    local checks, affected = {}, {}
    journal.set(state, "checks", checks)
    journal.set(state, "affected", affected)
    journal.set(progress, "tolerated", tolerated or false)
    runAll(withDependents(sources), mode, tolerated)
    journal.set(state, "checks", false)
    journal.set(state, "affected", false)
    journal.set(progress, "tolerated", false)
    -- New files check only what they affect, so that loading them one by one takes linear time. A reload also
    -- reports what an earlier load with keepGoing left broken.
    local slots = mode == "reload" and registry.userSlots() or registry.userSlotsAmong(affected)
    validate(mode, checks, slots, affected, tolerated)
  end)
  if not ok then return nil, message end
  if mode == "reload" and not isNested then native.finishReload() end
  return true
end

---@param action fun(): true?, string?
---@return true
function loader.postpone(action)
  postponed[#postponed + 1] = action
  native.wantPostponed()
  return true
end

---Runs the reloads that were asked for during a step.
function loader.runPostponed()
  local actions = postponed
  postponed = {}
  for _, action in ipairs(actions) do
    local ok, message = action()
    if not ok then native.logError(message) end
  end
end

---@param sighting salvo.Sighting
---@param root string
---@return salvo.Source? # Nil if the loaded script is up to date.
function loader.changeOf(sighting, root)
  local script = scripts[sighting.key]
  if script and (script.isRunning or script.text == sighting.text) then return nil end
  if not script and (not sighting.text or sighting.text:find "^%-%-%-@meta") then return nil end
  return {
    key = sighting.key,
    path = script and script.path or sighting.path,
    text = sighting.text,
    root = script and script.root or root,
    arguments = script and script.arguments or nil,
  }
end

---@param path string A file or a folder.
---@param keepGoing? boolean
---@return true? ok
---@return string? message
---@return boolean? isUnreadable
function loader.loadPath(path, keepGoing)
  path = files.tidy(path)
  local found, sources = files.scan(path), {}
  for _, file in ipairs(found or { path }) do
    local sighting = files.look(file)
    if not sighting.text then return nil, sighting.problem, true end
    sources[sighting.key] = loader.changeOf(sighting, found and path or files.parent(path))
  end
  local tolerated = keepGoing and {} or nil
  local ok, message = loader.apply(sources, tolerated)
  if not ok then return nil, message end
  if found then journal.set(loader.roots, path, true) end
  if tolerated and #tolerated > 0 then return nil, table.concat(tolerated, "\n") end
  return true
end

local function checkText(value, name)
  if type(value) ~= "string" or name ~= "source" and (value == "" or value:find("\0", 1, true)) then
    native.fail(("%s must be a string with text in it, got %s"):format(name, fields.show(value)))
  end
end

local function callingScript() return scriptsByPath[native.caller()] or state.file end

local function besideCaller(path)
  local script = callingScript()
  return script and not script.isText and files.join(files.parent(script.path), path)
end

local function exists(path) return native.list(path) or native.read(path) end

local LOAD_OPTIONS = fields.declare { fields = { keepGoing = false } }

---A loaded script's relative path means the one beside it, if there is one.
---@param path string
---@param options? { keepGoing: boolean? } To keep the files that can be run, and report every problem.
---@return true? ok
---@return string? message
function loader.load(path, options)
  checkText(path, "path")
  local keepGoing = options ~= nil and fields.check(LOAD_OPTIONS, options, "options").keepGoing
  local beside = besideCaller(path)
  local ok, message = loader.loadPath(beside and exists(beside) and beside or path, keepGoing)
  if ok then return true end
  return nil, message
end

---@param path string
---@return any shape
function loader.loadMesh(path)
  checkText(path, "path")
  return native.loadMesh(path, besideCaller(path) or nil)
end

---@param source string
---@param name? string
---@return true? ok
---@return string? message
function loader.loadString(source, name)
  name = name or "string"
  checkText(source, "source")
  checkText(name, "name")
  local key = "\0" .. name
  if scripts[key] and scripts[key].isRunning then
    return nil, name .. " cannot reload itself while it runs"
  end
  return loader.apply { [key] = { key = key, path = name, text = source, root = ".", isText = true } }
end

---@param path string
---@param arguments string[]
---@param text? string The program, if it is not in a file. Then `path` is only its name.
---@return true? ok
---@return string? # The name of the last scene that it defined, or why it failed.
---@return boolean? isUnreadable
function loader.runFile(path, arguments, text)
  local sighting = text and { key = "\0" .. path, path = path, text = text } or files.look(files.tidy(path))
  if not sighting.text then return nil, sighting.problem, true end
  local source = { root = files.parent(sighting.path), arguments = arguments, isText = text ~= nil }
  source.key, source.path, source.text = sighting.key, sighting.path, sighting.text
  local scene = nil
  local ok, message = journal.attemptProgram(function()
    for _, slot in ipairs(run(source, true).slots) do
      if slot.kind == "scene" and slot.record then scene = slot.name end
    end
    validate("load", {}, registry.userSlots(), {})
  end)
  if not ok then return nil, message end
  return true, scene
end

-- A file that was loaded alone may lie inside the folder that its `require`s count from.
local function searchedFolders(script)
  if not script or script.isText then return tables.sortedKeys(loader.roots) end
  local folders = { script.root, files.parent(script.path) }
  local folder = script.root
  for _ = 1, loader.roots[script.root] and 0 or PARENTS_SEARCHED do
    folder = files.parent(folder)
    folders[#folders + 1] = folder
  end
  return folders
end

local function findModule(name, script)
  for _, key in ipairs { "\0" .. name, "\0" .. name .. ".lua" } do
    if progress.sources[key] or scripts[key] then return progress.sources[key] or scripts[key] end
  end
  local relative = name:gsub("%.lua$", "")
  if not relative:find "/" then relative = relative:gsub("%.", "/") end
  local folders = searchedFolders(script)
  for _, folder in ipairs(folders) do
    for _, ending in ipairs { ".lua", "/init.lua" } do
      local sighting = files.look(files.join(folder, relative .. ending))
      if sighting.text then
        return { key = sighting.key, path = sighting.path, text = sighting.text, root = folder }
      end
    end
  end
  return nil, files.join(folders[1] or ".", relative .. ".lua")
end

-- A module is checked with the load or the program that requires it, which may define what it mentions.
local function runModule(source)
  if not state.checks and not state.file then return loader.apply { [source.key] = source } end
  return attemptRun("load", progress.sources[source.key] or source)
end

---The `require` of loaded scripts.
---@param name string
---@return any
function loader.require(name)
  if name == "salvo" then return native.module end
  checkText(name, "the module's name")
  local requirer = callingScript()
  local source, expected = findModule(name, requirer)
  if not source then
    if native.hostRequire then return native.hostRequire(name) end
    return native.fail(("there is no module '%s': it would be the file %s"):format(name, expected))
  end
  wasEverRequired[source.key] = true
  if requirer and not requirer.requires[source.key] then
    requirer.requires[source.key], requirer.requires[#requirer.requires + 1] = true, source.key
  end
  if not scripts[source.key] then
    local ok, message = runModule(source)
    if not ok then error(message, 0) end
  elseif scripts[source.key].isRunning then
    native.fail(("'%s' is still loading, so the files require each other in a circle; definitions can name "
      .. "each other without require"):format(name))
  end
  return scripts[source.key].value
end

return loader
