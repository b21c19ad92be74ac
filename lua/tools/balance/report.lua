---The results as a table and as CSV.
local text = require "tools.text"

local report = {}

local FIGURES = {
  { name = "burst", heading = "Burst DPS", column = "burst_dps", decimals = 1 },
  { name = "sustained", heading = "Sustained DPS", column = "sustained_dps", decimals = 1 },
  { name = "shotsToKill", heading = "Shots to kill", column = "shots_to_kill" },
  { name = "timeToKill", heading = "Time to kill (s)", column = "time_to_kill_s", decimals = 2 },
  { name = "hitRate", heading = "Hits (%)", column = "hit_percent", decimals = 0 },
}

---@param row { weapon: string, mode: string }
---@return string
function report.label(row)
  return row.mode == "" and row.weapon or ("%s (%s)"):format(row.weapon, row.mode)
end

---@param rows tools.Result[]
---@return { title: string, rows: tools.Result[] }[] # One for each target.
function report.groups(rows)
  local groups, groupOf = {}, {}
  for _, row in ipairs(rows) do
    if not groupOf[row.target] then
      local health = row.health and text.number(row.health) .. " health" or "no health to lose"
      local title = ("Against %s, with %s"):format(row.target == "" and "a plain dummy" or row.target, health)
      groupOf[row.target] = { title = title, rows = {} }
      table.insert(groups, groupOf[row.target])
    end
    table.insert(groupOf[row.target].rows, row)
  end
  return groups
end

local function shown(figure, value)
  if not value then return "-" end
  return figure.decimals and text.fixed(value, figure.decimals) or text.number(value)
end

local function cell(figure, row)
  local now, before = row[figure.name], row.before and row.before[figure.name]
  if not row.before or row.change == "new" or shown(figure, now) == shown(figure, before) then
    return shown(figure, now), false
  end
  return ("%s -> %s"):format(shown(figure, before), shown(figure, now)), true
end

local function groupLines(group)
  local cells, unchanged = { { "Weapon", "Range (m)" } }, 0
  for _, figure in ipairs(FIGURES) do table.insert(cells[1], figure.heading) end
  for _, row in ipairs(group.rows) do
    local line = { report.label(row) .. (row.change and ", " .. row.change or ""), text.number(row.range) }
    local isListed = not row.before or row.change
    for _, figure in ipairs(FIGURES) do
      local value, hasChanged = cell(figure, row)
      line[#line + 1], isListed = value, isListed or hasChanged
    end
    if isListed then table.insert(cells, line) else unchanged = unchanged + 1 end
  end
  local lines = #cells > 1 and text.columns(cells, #cells[1], 1) or {}
  table.insert(lines, 1, group.title)
  if unchanged > 0 then table.insert(lines, ("  No change in %s."):format(text.count(unchanged, "row"))) end
  return table.concat(lines, "\n")
end

---@param rows tools.Result[]
---@return string
function report.table(rows)
  local parts = {}
  for index, group in ipairs(report.groups(rows)) do parts[index] = groupLines(group) end
  return table.concat(parts, "\n\n")
end

-- A spreadsheet would run a name such as "=1+1" as a formula.
local function csvText(value)
  value = value:gsub("^[=+%-@\t\r]", "'%0")
  return value:find '[",\r\n]' and '"' .. value:gsub('"', '""') .. '"' or value
end

local function addNumbers(line, figures)
  for _, figure in ipairs(FIGURES) do
    local value = figures[figure.name]
    table.insert(line, value and (text.fixed(value, 4):gsub("%.?0+$", "", 1)) or "")
  end
end

---@param rows tools.Result[]
---@return string
function report.csv(rows)
  local headings = { "weapon", "mode", "target", "range_m" }
  for _, prefix in ipairs(rows[1].before and { "", "before_" } or { "" }) do
    for _, figure in ipairs(FIGURES) do table.insert(headings, prefix .. figure.column) end
  end
  local lines = { table.concat(headings, ",") }
  for _, row in ipairs(rows) do
    local line = { csvText(row.weapon), csvText(row.mode), csvText(row.target), text.number(row.range) }
    addNumbers(line, row)
    if row.before then addNumbers(line, row.before) end
    table.insert(lines, table.concat(line, ","))
  end
  return table.concat(lines, "\n")
end

return report
