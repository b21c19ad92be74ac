---Finds what has changed since the scripts were loaded.
local files = require "salvo.core.files"
local loader = require "salvo.core.loader"
local native = require "salvo.core.native"
local registry = require "salvo.core.registry"
local tables = require "salvo.core.tables"

local reloader = {}

-- The last failure stands until a file or a definition changes, so that polling a broken script stays cheap.
local failure = nil
local isPostponed = false

local function addChange(changes, path, root)
  local sighting, isNews = files.look(path)
  if isNews then failure = nil end
  local change = loader.changeOf(sighting, root)
  if not change then return end
  changes.isBeingSaved = changes.isBeingSaved or files.isBeingSaved(path, sighting.text)
  changes.sources[change.key] = change
  if files.wasJustMoved(sighting) then table.insert(changes.moved, sighting) end
end

-- A file that has moved to a backup folder is about to be written again. One that turns up as another script
-- was renamed.
local function awaitsMovedFile(changes)
  local isNewText = {}
  for _, source in native.unorderedPairs(changes.sources) do isNewText[source.text] = true end
  for _, sighting in ipairs(changes.moved) do
    if not isNewText[sighting.lastText] then return true end
  end
  return false
end

local function findChanges()
  local changes, seen = { sources = {}, moved = {}, isBeingSaved = false }, {}
  for _, root in ipairs(tables.sortedKeys(loader.roots)) do
    for _, path in ipairs(files.scan(root) or {}) do
      seen[path] = true
      addChange(changes, path, root)
    end
  end
  for _, script in native.unorderedPairs(loader.scripts) do
    if script and not script.isText and not seen[script.path] then
      seen[script.path] = true
      addChange(changes, script.path, script.root)
    end
  end
  return changes, seen
end

-- A failure may be mended by a file that is not loaded, such as a missing module.
local function lookAtOthers(seen)
  for path in native.unorderedPairs(files.sightings) do
    if not seen[path] and not failure then
      files.forget(path)
    elseif not seen[path] and select(2, files.look(path)) then
      failure = nil
    end
  end
end

local function reloadAfterStep()
  isPostponed = false
  local ok, message, count = reloader.reload()
  return ok or count == 0 or nil, message --[[@as string]]
end

---@return true? ok
---@return integer|string countOrMessage How many files changed, or what is wrong.
---@return integer? count After a failure: 0 if it is the same one as last time.
function reloader.reload()
  if registry.state.checks then return nil, "salvo.reload cannot be called while scripts are loading", 1 end
  if native.isBusy() then
    isPostponed = isPostponed or loader.postpone(reloadAfterStep)
    return true, 0
  end
  local changes, seen = findChanges()
  lookAtOthers(seen)
  if failure and failure.clock == registry.state.clock then return nil, failure.message, 0 end
  local count = #tables.sortedKeys(changes.sources)
  if count == 0 or changes.isBeingSaved or awaitsMovedFile(changes) then return true, 0 end

  local ok, message = loader.apply(changes.sources)
  failure = not ok and { message = message, clock = registry.state.clock } or nil
  if ok then return true, count end
  return nil, message --[[@as string]], count
end

return reloader
