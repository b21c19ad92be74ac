---The results as an SVG chart: a panel for each figure, and in it a bar for each weapon and range.
local report = require "tools.balance.report"
local svg = require "tools.plot.svg"
local text = require "tools.text"

local MARGIN, PANEL_WIDTH, BAR_LENGTH, BAR_PITCH, WEAPON_GAP = 20, 165, 110, 13, 10
local INK, FAINT_INK, RULE = "#24292f", "#57606a", "#d8dee4"
local NEAR_COLOR, FAR_COLOR = { 8, 69, 148 }, { 140, 195, 228 }
local PANELS = {
  { name = "burst", title = "Burst DPS", decimals = 0, sharesScaleWith = "sustained" },
  { name = "sustained", title = "Sustained DPS", decimals = 0, sharesScaleWith = "burst" },
  { name = "shotsToKill", title = "Shots to kill" },
  { name = "timeToKill", title = "Time to kill (s)", decimals = 2 },
  { name = "hitRate", title = "Hits (%)", decimals = 0, least = 100 },
}

local function rangesOf(rows)
  local ranges, colors = {}, {}
  for _, row in ipairs(rows) do
    if not colors[row.range] then colors[row.range], ranges[#ranges + 1] = "", row.range end
  end
  table.sort(ranges)
  for index, range in ipairs(ranges) do
    local part, color = (index - 1) / math.max(#ranges - 1, 1), "#"
    for channel, near in ipairs(NEAR_COLOR) do
      color = color .. ("%02x"):format(math.floor(near + (FAR_COLOR[channel] - near) * part))
    end
    colors[range] = color
  end
  return ranges, colors
end

local function scaleOf(panel, rows)
  local greatest = panel.least or 1e-9
  for _, row in ipairs(rows) do
    for _, figures in ipairs { row, row.before } do
      greatest = math.max(greatest, figures[panel.name] or 0, figures[panel.sharesScaleWith] or 0)
    end
  end
  return BAR_LENGTH / greatest
end

local function earlierMark(x, y)
  return svg.element("rect", { class = "before", x = x - 1, y = y - 1, width = 2, height = BAR_PITCH - 1,
    fill = "#d55e00" })
end

local function labelOf(panel, value)
  if not value then return "-" end
  return panel.decimals and text.fixed(value, value < 10 and math.max(panel.decimals, 1) or panel.decimals)
    or text.number(value)
end

local function addBar(parts, panel, row, place)
  local value, before = row[panel.name], row.before and row.before[panel.name]
  local length, x, y = (value or 0) * place.scale, place.x, place.y
  if value then
    table.insert(parts, svg.element("rect",
      { class = panel.name, x = x, y = y, width = length, height = BAR_PITCH - 3, fill = place.color }))
  end
  if before and labelOf(panel, before) ~= labelOf(panel, value) then
    table.insert(parts, earlierMark(x + before * place.scale, y))
    length = math.max(length, before * place.scale)
  end
  table.insert(parts,
    svg.text(x + length + 4, y + BAR_PITCH - 4, labelOf(panel, value), { font_size = 10, fill = FAINT_INK }))
end

local function nameOf(row) return report.label(row) .. (row.change and ", " .. row.change or "") end

-- Gives where the next group starts.
local function addGroup(parts, group, layout, y)
  table.insert(parts, svg.text(MARGIN, y + 14, group.title, { font_size = 15, font_weight = "bold" }))
  local scales, lastName = {}, nil
  for index, panel in ipairs(PANELS) do
    scales[index] = scaleOf(panel, group.rows)
    local x = layout.left + (index - 1) * PANEL_WIDTH
    table.insert(parts, svg.text(x, y + 38, panel.title, { font_weight = "bold" }))
  end
  y = y + 42
  for _, row in ipairs(group.rows) do
    if nameOf(row) ~= lastName then
      lastName, y = nameOf(row), y + WEAPON_GAP
      local rule = y - WEAPON_GAP / 2 - 1
      table.insert(parts,
        svg.element("line", { x1 = MARGIN, x2 = layout.width - MARGIN, y1 = rule, y2 = rule, stroke = RULE }))
      table.insert(parts, svg.text(MARGIN, y + BAR_PITCH - 3, lastName))
    end
    table.insert(parts, svg.text(layout.left - 8, y + BAR_PITCH - 4, text.number(row.range) .. " m",
      { font_size = 10, fill = FAINT_INK, text_anchor = "end" }))
    for index, panel in ipairs(PANELS) do
      local x = layout.left + (index - 1) * PANEL_WIDTH
      addBar(parts, panel, row, { x = x, y = y, scale = scales[index], color = layout.colors[row.range] })
    end
    y = y + BAR_PITCH
  end
  return y + MARGIN
end

---@param rows tools.Result[]
---@return string
return function(rows)
  local groups, nameWidth, rangeWidth = report.groups(rows), 0, 0
  local ranges, colors = rangesOf(rows)
  for _, row in ipairs(rows) do nameWidth = math.max(nameWidth, svg.textWidth(nameOf(row))) end
  for _, range in ipairs(ranges) do rangeWidth = math.max(rangeWidth, svg.textWidth(text.number(range))) end
  local layout = { left = MARGIN + nameWidth + rangeWidth + 36, colors = colors }
  layout.width = layout.left + #PANELS * PANEL_WIDTH
  local parts, y = {}, MARGIN
  for _, group in ipairs(groups) do y = addGroup(parts, group, layout, y) end
  if rows[1].before then
    table.insert(parts, earlierMark(MARGIN + 1, y - 9))
    table.insert(parts, svg.text(MARGIN + 10, y, "Before, where it differs", { fill = FAINT_INK }))
    y = y + MARGIN
  end
  table.insert(parts, 1, svg.element("rect", { width = "100%", height = "100%", fill = "#fff" }))
  return svg.element("svg", {
    xmlns = "http://www.w3.org/2000/svg", width = layout.width, height = y,
    viewBox = ("0 0 %s %s"):format(text.number(layout.width), text.number(y)),
    font_family = "sans-serif", font_size = 12, fill = INK,
  }, "\n" .. table.concat(parts, "\n") .. "\n")
end
