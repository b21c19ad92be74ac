---Declarations as a page of the manual.
local text = require "tools.text"
local wording = require "tools.doc.wording"

local markdown = {}

local INTRODUCTION = [[
# Field reference

<!-- Written by `salvo doc --format markdown` from the declarations. Change those, not this page. -->

Every field of every definition and component. `salvo doc NAME` prints the same in a terminal. A vector is
`{ x, y, z }`, `{ x, y }` or a `salvo.vec3`. A projectile is given by its name or its definition. Any
definition may also have `extends = "name"`. Most quantities are limited to 1e9, which the tables leave out.]]

-- Outside code spans, nothing may be taken for markup.
local function prose(value)
  local escaped = ((value or ""):gsub("%s+", " ") .. "``"):gsub("([^`]*)(`[^`]*`)", function(plain, span)
    return plain:gsub("[\\*<%[]", "\\%0") .. span
  end)
  return (escaped:gsub("``$", ""):gsub("|", "\\|"))
end

local function code(value)
  local fence = value:find "`" and "`` " or "`"
  return fence .. value:gsub("|", "\\|") .. fence:reverse()
end

local function addEntry(lines, entry, level)
  lines[#lines + 1] = ("%s %s\n"):format(level, prose(entry.name))
  if entry.doc then lines[#lines + 1] = table.concat(text.wrap(prose(entry.doc), 118), "\n") .. "\n" end
  if #entry.fields == 0 then return table.insert(lines, "It has no fields.\n") end
  lines[#lines + 1] = "| Field | Takes | Default | Unit | Meaning |\n| --- | --- | --- | --- | --- |"
  for _, row in ipairs(wording.flatten(entry.fields)) do
    local default, isCode = wording.default(row.field)
    local accepts = prose(wording.accepts(row.field))
    lines[#lines + 1] = ("| %s | %s | %s | %s | %s |"):format(code(row.name), accepts,
      isCode and code(default) or prose(default), prose(row.field.unit), prose(row.field.doc))
  end
  lines[#lines + 1] = ""
end

local function trimmed(lines) return { (table.concat(lines, "\n"):gsub("\n+$", "")) } end

---@param entries tools.Entry[]
---@return string[]
function markdown.some(entries)
  local lines = {}
  for _, entry in ipairs(entries) do addEntry(lines, entry, "##") end
  return trimmed(lines)
end

---@param entries tools.Entry[]
---@return string[]
function markdown.all(entries)
  local lines, declaring = { INTRODUCTION, "" }, {}
  for _, entry in ipairs(entries) do
    if not entry.kind then declaring[#declaring + 1] = entry end
  end
  local groups = wording.grouped(declaring)
  for _, group in ipairs(groups) do
    local links = {}
    for index, entry in ipairs(group.entries) do
      links[index] =
        ("[%s](#%s)"):format(prose(entry.name), (entry.name:lower():gsub("[^%w_\128-\255-]", "")))
    end
    lines[#lines + 1] = ("- **%s:** %s"):format(group.heading, table.concat(links, ", "))
  end
  lines[#lines + 1] = ""
  for _, group in ipairs(groups) do
    lines[#lines + 1] = ("## %s\n"):format(group.heading)
    for _, entry in ipairs(group.entries) do addEntry(lines, entry, "###") end
  end
  return trimmed(lines)
end

return markdown
