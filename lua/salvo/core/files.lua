---Paths, folders, and the text of scripts as it was last seen.
local native = require "salvo.core.native"

local files = {}

local MAX_FOLDER_DEPTH = 32
local SECONDS_TO_SAVE = 0.5

---@class salvo.Sighting
---@field path string
---@field key string The same for every path to one file.
---@field text string|false
---@field problem string? Why there is no text.
---@field stamp integer Changes with the file. With 0, only reading it can tell.
---@field held any The file that was last read at this path, kept open.
---@field lastText string? Its text, if the path is gone.

---Every path that has been looked at, so that a reload notices when it changes or appears.
---@type table<string, salvo.Sighting>
files.sightings = {}

local listings = {}

-- Gives the start that makes a path absolute, or "", and the rest. Both have only forward slashes.
local function splitRoot(path)
  if not native.isWindows then return path:match "^(/?)(.*)" end
  path = path:gsub("\\", "/")
  local root = path:match "^%a:/" or path:match "^//[^/]+/" or path:match "^/?"
  return root, path:sub(#root + 1)
end

---@param path string
---@return string # Without "." or doubled slashes. ".." stays, because it may follow a link.
function files.tidy(path)
  local parts, root, rest = {}, splitRoot(path)
  for part in rest:gmatch "[^/]+" do
    if part ~= "." then parts[#parts + 1] = part end
  end
  local tidy = root .. table.concat(parts, "/")
  return tidy == "" and "." or tidy
end

---@param path string
---@return string
function files.parent(path)
  if path == "." then return ".." end
  if path == ".." or path:sub(-3) == "/.." then return path .. "/.." end
  local root, rest = splitRoot(path)
  local parent = root .. (rest:match "^(.+)/" or "")
  return parent == "" and "." or parent
end

---@param folder string
---@param path string
---@return string
function files.join(folder, path)
  local root, rest = splitRoot(path)
  if root ~= "" then return files.tidy(path) end
  for part in rest:gmatch "[^/]+" do
    folder = part == ".." and files.parent(folder) or folder:gsub("/?$", "/", 1) .. part
  end
  return files.tidy(folder)
end

-- Editors keep swap and backup files beside a script, and specs are not scripts.
local function isPassedOver(name)
  return name:find "^[.#~]" or name:find "_spec%.lua$" or name:find "%.bak%.lua$" or name:find "%.orig%.lua$"
    or name:find "~[./]"
end

local function listFolder(folder)
  local text = native.list(folder)
  if not text then return nil end
  if not listings[folder] or listings[folder].text ~= text then
    local names, paths = {}, {}
    for name in text:gmatch "[^\0]+" do
      if (name:find "%.lua$" or name:find "/$") and not isPassedOver(name) then names[#names + 1] = name end
    end
    table.sort(names)
    for index, name in ipairs(names) do
      paths[index] = { path = files.join(folder, name), isFolder = name:sub(-1) == "/" }
    end
    listings[folder] = { text = text, entries = paths }
  end
  return listings[folder].entries
end

local function scan(folder, found, visited, depth)
  local entries = listFolder(folder)
  if not entries then return nil end
  local key = native.identify(folder)
  if visited[key] or depth > MAX_FOLDER_DEPTH then return found end
  visited[key] = true
  for _, entry in ipairs(entries) do
    if entry.isFolder then
      scan(entry.path, found, visited, depth + 1)
    else
      found[#found + 1] = entry.path
    end
  end
  return found
end

---@param folder string
---@return string[]? # The scripts under it at any depth, in order. Nil if it is not a folder.
function files.scan(folder) return scan(folder, {}, {}, 0) end

---Reads a file, unless it is known not to have changed.
---@param path string
---@return salvo.Sighting
---@return boolean isNews
function files.look(path)
  local old, stamp = files.sightings[path], native.stamp(path)
  if old and stamp ~= 0 and stamp == old.stamp then return old, false end
  local text, problem = native.read(path)
  local held = old and old.held
  text = text or false
  if text then
    if held then held:release() end
    held = native.holdFile(path)
  end
  if old and old.text == text then
    old.stamp, old.held = stamp, held
    return old, false
  end
  local key = not text and old and old.key or native.identify(path)
  files.sightings[path] = {
    path = path, key = key, text = text, problem = problem, stamp = stamp, held = held,
    lastText = not text and old and old.text or nil,
  }
  return files.sightings[path], true
end

---@param path string One that has been looked at, and is no longer of interest.
function files.forget(path)
  if files.sightings[path].held then files.sightings[path].held:release() end
  files.sightings[path] = nil
end

---@param sighting salvo.Sighting
---@return boolean # Whether it has only just gone from its path, and still exists somewhere else.
function files.wasJustMoved(sighting)
  return not sighting.text and sighting.held ~= nil and sighting.held:secondsSinceMoved() < SECONDS_TO_SAVE
end

local BACKUP_ENDINGS = { "~", ".bak", "___jb_old___" }

---An editor that empties a file before writing it, or moves it aside first, leaves a moment in which the
---script seems to be gone.
---@param path string
---@param text string|false
---@return boolean
function files.isBeingSaved(path, text)
  if text then return text == "" and native.isRecent(path) end
  -- There an editor may lock the file while it writes.
  if native.isWindows and native.isRecent(path) then return true end
  for _, ending in ipairs(BACKUP_ENDINGS) do
    if native.isRecent(path .. ending) then return true end
  end
  return false
end

return files
