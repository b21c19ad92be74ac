---Draws flights from the side and from above.
local salvo = require "salvo"
local Panel = require "tools.plot.panel"
local curve = require "tools.plot.curve"
local svg = require "tools.plot.svg"
local text = require "tools.text"

local WIDTH = 900
local PIECE_SECONDS = 0.02
local MAX_LABEL_LENGTH = 90
local INK, TARGET_INK = "#24292f", "#6e7781"
-- From Okabe and Ito's palette, which colour-blind readers can tell apart.
local COLORS = { "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9" }
local DASHES = { "none", "8 4", "2 4", "10 4 2 4" }

local function star(points, outer, inner)
  local corners = {}
  for index = 0, 2 * points - 1 do
    local radius, angle = index % 2 == 0 and outer or inner, math.pi * index / points
    corners[index + 1] = text.fixed(radius * math.sin(angle), 1) .. ","
      .. text.fixed(-radius * math.cos(angle), 1)
  end
  return svg.element("polygon", { points = table.concat(corners, " "), stroke_width = 0.5 })
end

local KINDS = { "steering", "bounce", "contact", "split", "explosion", "end" }
local SYMBOLS = {
  steering = '<path d="M0-5.5 5.5 0 0 5.5-5.5 0z" fill="#fff"/>',
  bounce = '<circle r="3.5" fill="#fff"/>',
  contact = '<circle r="2.5"/>',
  split = '<path d="M0-7 6.5 4.5H-6.5z" fill="#fff"/><circle cy="0.5" r="1"/>',
  explosion = star(8, 8, 3.6),
  ["end"] = '<path d="M-4-4 4 4M-4 4 4-4"/>',
}
local KIND_NAMES = { steering = "steering changes", contact = "hit" }

local function colorOf(index) return COLORS[(index - 1) % #COLORS + 1] end

local function lineStyle(index, isFragment)
  return {
    class = isFragment and "fragment" or "flight",
    stroke = colorOf(index),
    stroke_dasharray = DASHES[(index - 1) // #COLORS + 1],
    stroke_width = isFragment and 1 or 2,
    opacity = isFragment and 0.6 or 1,
  }
end

local function targetStyle() return { class = "target", stroke = TARGET_INK, stroke_dasharray = "4 3" } end

local function shortened(label)
  if text.width(label) <= MAX_LABEL_LENGTH then return label end
  return label:sub(1, (utf8.len(label) and utf8.offset(label, MAX_LABEL_LENGTH) or MAX_LABEL_LENGTH) - 1)
    .. "…"
end

local function pathOf(track)
  local samples, path = track.samples, { track.samples[1].position }
  for index = 2, #samples do
    local from, to = samples[index - 1], samples[index]
    local pieces = math.min(math.ceil((to.time - from.time) / PIECE_SECONDS), 50)
    for piece = 1, pieces do
      path[#path + 1] = curve.between(from, to, from.time + (to.time - from.time) * piece / pieces).position
    end
  end
  return path
end

local function targetAt(target, time) return target.position + target.velocity * time end

local function boundsOf(flights, target)
  local low, high = { 0, 0, 0 }, { 0, 0, 0 }
  local function include(position)
    for index, value in ipairs { position.x, position.y, position.z } do
      low[index], high[index] = math.min(low[index], value), math.max(high[index], value)
    end
  end
  for _, flight in ipairs(flights) do
    for _, track in ipairs(flight.tracks) do
      track.path = pathOf(track)
      for _, position in ipairs(track.path) do include(position) end
    end
    for _, time in ipairs(target and { 0, flight.seconds } or {}) do
      include(targetAt(target, time) + { target.radius, target.radius, target.radius })
      include(targetAt(target, time) - { target.radius, target.radius, target.radius })
    end
  end
  return salvo.vec3(low[1], low[2], low[3]), salvo.vec3(high[1], high[2], high[3])
end

local function drawPath(add, panel, path, style)
  local points = {}
  for index, position in ipairs(path) do points[index] = { panel:place(position) } end
  add(svg.line(points, style))
end

local function drawTarget(add, panel, target, flights)
  local function drawAt(time, stroke, fill)
    local x, y = panel:place(targetAt(target, time))
    add(svg.element("ellipse", {
      cx = x, cy = y, stroke = stroke, fill = fill, fill_opacity = 0.3,
      rx = math.max(4, target.radius * panel.rangeScale), ry = math.max(4, target.radius * panel.scale),
    }))
  end
  local isMoving, seconds = target.velocity:length() > 0, 0
  drawAt(0, TARGET_INK, isMoving and "none" or TARGET_INK)
  for index, flight in ipairs(isMoving and flights or {}) do
    local samples = flight.tracks[1].samples
    drawAt(samples[#samples].time, colorOf(index), TARGET_INK)
    seconds = math.max(seconds, flight.seconds)
  end
  drawPath(add, panel, { target.position, targetAt(target, seconds) }, targetStyle())
end

local function symbol(kind, x, y, color, attributes, hint)
  attributes.fill, attributes.stroke, attributes.stroke_width = color, color, 1.5
  local title = hint and svg.element("title", {}, svg.escape(hint)) or ""
  return svg.at(x, y, attributes, title .. SYMBOLS[kind])
end

-- A label goes in the first place round its mark that is inside the panel and clear of the others.
local function drawLabel(add, panel, taken, x, y, label, color)
  local width = svg.textWidth(label)
  for _, offset in ipairs { { 9, 17 }, { 9, -9 }, { -9 - width, -9 }, { -9 - width, 17 }, { 9, 31 } } do
    local left, base = x + offset[1], y + offset[2]
    local isClear = left > panel.left and left + width < panel.left + panel.width
      and base > panel.top + 12 and base < panel.top + panel.height - 2
    for _, other in ipairs(taken) do
      if math.abs(other.base - base) < 13 and left < other.right and other.left < left + width then
        isClear = false
      end
    end
    if isClear then
      taken[#taken + 1] = { left = left, right = left + width, base = base }
      local anchor = offset[1] < 0 and "end" or "start"
      return add(svg.text(offset[1] < 0 and left + width or left, base, label,
        { fill = color, font_size = 11, text_anchor = anchor }))
    end
  end
end

local function isCovered(mark, following)
  return mark.kind == "contact" and following ~= nil and following.time - mark.time < 1e-6
end

local function drawMarks(add, panel, flights, kindsShown)
  local taken = {}
  for index, flight in ipairs(flights) do
    for number = #flight.tracks, 1, -1 do
      local marks = flight.tracks[number].marks
      for position, mark in ipairs(marks) do
        if not isCovered(mark, marks[position + 1]) then
          local x, y = panel:place(mark.position)
          local attributes = { class = mark.kind, transform = number > 1 and " scale(0.65)" or nil }
          add(symbol(mark.kind, x, y, colorOf(index), attributes,
            ("%.3f s: %s"):format(mark.time, mark.note)))
          kindsShown[mark.kind] = true
          if mark.steering and number == 1 and panel.axis == "y" then
            drawLabel(add, panel, taken, x, y, mark.steering, colorOf(index))
          end
        end
      end
    end
  end
end

local function drawPanel(add, panel, flights, target, kindsShown)
  if target then drawTarget(add, panel, target, flights) end
  for index, flight in ipairs(flights) do
    for number, track in ipairs(flight.tracks) do
      drawPath(add, panel, track.path, lineStyle(index, number > 1))
    end
  end
  drawMarks(add, panel, flights, kindsShown)
end

local function legendOf(flights, target, kindsShown)
  local entries = {}
  local function addLine(label, style)
    style.class = "key"
    entries[#entries + 1] = { label = shortened(label), key = svg.line({ { 0, 0 }, { 22, 0 } }, style) }
  end
  local firstSplit = nil
  for index, flight in ipairs(flights) do
    addLine(flight.label, lineStyle(index))
    firstSplit = firstSplit or flight.fragments > 0 and index
  end
  if firstSplit then addLine("fragments", lineStyle(firstSplit, true)) end
  if target then addLine("target", targetStyle()) end
  for _, kind in ipairs(KINDS) do
    if kindsShown[kind] then
      entries[#entries + 1] = { label = KIND_NAMES[kind] or kind, key = symbol(kind, 14, 0, INK, {}) }
    end
  end
  return entries
end

---@return number # Where it ends.
local function drawLegend(add, entries, top)
  local x, y = Panel.LEFT, top
  for _, entry in ipairs(entries) do
    local width = 28 + svg.textWidth(entry.label)
    if x > Panel.LEFT and x + width > Panel.LEFT + Panel.WIDTH then x, y = Panel.LEFT, y + 20 end
    add(svg.at(x, y, {}, entry.key .. svg.text(28, 4, entry.label)))
    x = x + width + 14
  end
  return y
end

local function conditionsOf(setup)
  local function list(v)
    return ("(%s, %s, %s)"):format(text.number(v.x), text.number(v.y), text.number(v.z))
  end
  local parts, target = { ("Launched from %s m up"):format(text.number(setup.muzzle.y)) }, setup.target
  if setup.speed then parts[1] = ("%s at %s m/s"):format(parts[1], text.number(setup.speed)) end
  if setup.wind then parts[#parts + 1] = ("wind %s m/s"):format(list(setup.wind)) end
  if target then
    local motion = target.velocity:length() > 0 and (", moving at %s m/s"):format(list(target.velocity)) or ""
    parts[#parts + 1] = ("target at %s m%s"):format(list(target.position), motion)
  end
  parts[#parts + 1] = text.number(setup.rate) .. " Hz"
  return table.concat(parts, "; ")
end

---@param title string
---@param flights tools.Flight[]
---@param setup tools.Setup
---@return string
return function(title, flights, setup)
  local parts, kindsShown = {}, {}
  local function add(markup) parts[#parts + 1] = markup end
  add(svg.element("title", {}, svg.escape(title)))
  add(svg.element("rect", { width = "100%", height = "100%", fill = "#fff" }))
  add(svg.text(Panel.LEFT, 30, shortened(title), { font_size = 16, font_weight = "bold" }))
  add(svg.text(Panel.LEFT, 49, conditionsOf(setup), { fill = TARGET_INK }))

  local low, high = boundsOf(flights, setup.target)
  local side = Panel.new("y", 84, low, high)
  local above = Panel.new("z", side.top + side.height + 62, low, high)
  side:drawFrame(add, "From the side", "Height (m)")
  drawPanel(add, side, flights, setup.target, kindsShown)
  above:drawFrame(add, "From above", "Right (m)")
  drawPanel(add, above, flights, setup.target, kindsShown)

  local height =
    drawLegend(add, legendOf(flights, setup.target, kindsShown), above.top + above.height + 58) + 22
  return svg.element("svg", {
    xmlns = "http://www.w3.org/2000/svg", width = WIDTH, height = height,
    viewBox = ("0 0 %d %.0f"):format(WIDTH, height), font_family = "sans-serif", font_size = 12, fill = INK,
    stroke_linejoin = "round",
  }, "\n" .. table.concat(parts, "\n") .. "\n") .. "\n"
end
