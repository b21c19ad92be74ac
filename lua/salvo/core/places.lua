---Where in a script something was written.
local native = require "salvo.core.native"

local places = {}

---@class salvo.Place
---@field file string
---@field line integer
---@field source? string The file's text, if the loader has it.
---@field outer? salvo.Place The place is that of the field `key` in the table that starts here.
---@field key? any

local MAX_LINES_SEARCHED = 500

---The text of each file that the loader has compiled, by path.
---@type table<string, string>
places.sources = {}

---@return salvo.Place # The nearest line on the stack that is not the engine's own.
function places.caller()
  local file, line = native.caller()
  return { file = file, line = line, source = places.sources[file] }
end

---@param outer salvo.Place
---@param key any
---@return salvo.Place
function places.field(outer, key)
  return { file = outer.file, line = outer.line, source = outer.source, outer = outer, key = key }
end

local function withoutTextOrComment(line)
  line = line:gsub('%[%s*["\']([%w_]+)["\']%s*%]', "%1"):gsub('"[^"]*"', '""'):gsub("'[^']*'", '""')
  return (line:gsub("%-%-.*", ""))
end

-- Lua knows only the line where a call starts. The field is the shallowest `key =` before its braces close.
local function searchField(source, firstLine, key)
  local number, depth, hasOpened = 0, 0, false
  local bestLine, bestDepth = firstLine, math.huge
  for line in (source:gsub("\r\n?", "\n") .. "\n"):gmatch "([^\n]*)\n" do
    number = number + 1
    if number >= firstLine then
      for word, mark in withoutTextOrComment(line):gmatch "([%w_]*)%s*([^%w_%s]=?)" do
        if mark:sub(1, 1) == "{" then
          depth, hasOpened = depth + 1, true
        elseif mark:sub(1, 1) == "}" then
          depth = depth - 1
        elseif mark == "=" and word == key and depth > 0 and depth < bestDepth then
          bestLine, bestDepth = number, depth
        end
      end
      if (depth <= 0 and (hasOpened or number > firstLine)) or number > firstLine + MAX_LINES_SEARCHED then
        break
      end
    end
  end
  return bestLine
end

---@param place salvo.Place
---@return integer
function places.line(place)
  if not place.outer then return place.line end
  local line = places.line(place.outer)
  local source = type(place.key) == "string" and (place.source or native.read(place.file))
  return source and searchField(source, line, place.key) or line
end

---@param place salvo.Place
---@return string # Such as "rocket.lua:7".
function places.text(place)
  return ("%s:%d"):format(place.file, places.line(place))
end

---@param place salvo.Place
---@param format string
function places.fail(place, format, ...)
  error((place.line > 0 and places.text(place) .. ": " or "") .. format:format(...), 0)
end

---@param place salvo.Place
---@param format string
function places.warn(place, format, ...)
  native.warn(places.text(place) .. ": " .. format:format(...))
end

return places
