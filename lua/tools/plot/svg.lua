---Writes SVG.
local text = require "tools.text"

local svg = {}

local ESCAPES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;" }
local REPLACEMENT = "\u{FFFD}"
-- A line is thinned for as long as it strays less than this many pixels.
local TOLERANCE = 0.05

---@param value string
---@return string # With what XML cannot hold replaced.
function svg.escape(value)
  local _, bad = utf8.len(value)
  while bad do
    value = value:sub(1, bad - 1) .. REPLACEMENT .. value:sub(bad + 1)
    _, bad = utf8.len(value)
  end
  value = value:gsub("[\0-\31]", REPLACEMENT):gsub("\239\191[\190\191]", REPLACEMENT)
  return (value:gsub('[&<>"]', ESCAPES))
end

local function number(value) return (text.fixed(value, 2):gsub("%.?0+$", "", 1)) end

---@param name string
---@param attributes table An underscore in a name stands for a dash.
---@param content? string Markup.
---@return string
function svg.element(name, attributes, content)
  local parts = { name }
  for key, value in pairs(attributes) do
    local written = type(value) == "number" and number(value) or svg.escape(value)
    parts[#parts + 1] = ('%s="%s"'):format(key:gsub("_", "-"), written)
  end
  return "<" .. table.concat(parts, " ") .. (content and (">%s</%s>"):format(content, name) or "/>")
end

---@param x number
---@param y number
---@param value string
---@param attributes? table
---@return string
function svg.text(x, y, value, attributes)
  attributes = attributes or {}
  attributes.x, attributes.y = x, y
  return svg.element("text", attributes, svg.escape(value))
end

---@param value string
---@return number # A generous guess, at the figure's usual size.
function svg.textWidth(value) return text.width(value) * 7 end

local function distanceToSegment(point, from, to)
  local alongX, alongY, x, y = to[1] - from[1], to[2] - from[2], point[1] - from[1], point[2] - from[2]
  local part = (x * alongX + y * alongY) / math.max(alongX * alongX + alongY * alongY, 1e-12)
  part = math.max(0, math.min(1, part))
  return math.sqrt((x - part * alongX) ^ 2 + (y - part * alongY) ^ 2)
end

local function isStraight(points, first, last)
  for index = first + 1, last - 1 do
    if distanceToSegment(points[index], points[first], points[last]) > TOLERANCE then return false end
  end
  return true
end

local function thin(points, first, last, kept)
  if isStraight(points, first, last) then
    kept[#kept + 1] = number(points[last][1]) .. "," .. number(points[last][2])
  else
    thin(points, first, (first + last) // 2, kept)
    thin(points, (first + last) // 2, last, kept)
  end
end

---@param points number[][]
---@param attributes table
---@return string
function svg.line(points, attributes)
  local kept = {}
  thin(points, 1, 1, kept)
  thin(points, 1, #points, kept)
  attributes.points, attributes.fill = table.concat(kept, " "), "none"
  return svg.element("polyline", attributes)
end

---@param x number
---@param y number
---@param attributes table
---@param content string
---@return string
function svg.at(x, y, attributes, content)
  attributes.transform = ("translate(%s %s)%s"):format(number(x), number(y), attributes.transform or "")
  return svg.element("g", attributes, content)
end

return svg
