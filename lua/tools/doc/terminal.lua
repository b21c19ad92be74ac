---Declarations as plain text.
local manual = require "tools.doc.manual"
local text = require "tools.text"
local wording = require "tools.doc.wording"

local terminal = {}

local function titleOf(entry)
  if entry.isKind then return ('salvo.%s "name" { ... }'):format(entry.name) end
  local what = entry.kind or wording.steers(entry) and "steering" or "component"
  if entry.stock then return ("salvo.%s { ... }, a stock %s"):format(entry.name, what) end
  return ("%s, the %s at %s:%d%s"):format(entry.name, what, entry.file, entry.line,
    entry.extends and ", which extends " .. entry.extends or "")
end

local function addField(lines, name, field)
  local default, isCode = wording.default(field)
  local unit = field.unit and " " .. field.unit or ""
  local hasQuantity = type(field.default) == "number" or type(field.default) == "userdata"
  local accepts = wording.accepts(field) .. (field.unit and not hasQuantity and ", in" .. unit or "")
  lines[#lines + 1] = isCode
    and ("  %s = %s%s  (%s)"):format(name, default, hasQuantity and unit or "", accepts)
    or ("  %s  (%s; %s%s)"):format(name, accepts, field.required and "" or "default: ", default)
  text.addWrapped(lines, "      ", field.doc)
end

---@param name string
---@param field table
---@return string[]
function terminal.field(name, field)
  local lines = {}
  addField(lines, name, field)
  for index, line in ipairs(lines) do lines[index] = line:sub(3) end
  return lines
end

---@param entries tools.Entry[]
---@return string[]
function terminal.some(entries)
  local lines = {}
  for index, entry in ipairs(entries) do
    lines[#lines + 1] = (index > 1 and "\n" or "") .. titleOf(entry)
    text.addWrapped(lines, "", entry.doc)
    lines[#lines + 1] = #entry.fields == 0 and "\n  It has no fields." or ""
    if entry.kind then
      for _, field in ipairs(entry.fields) do addField(lines, field.name, field) end
    else
      for _, row in ipairs(wording.flatten(entry.fields)) do addField(lines, row.name, row.field) end
    end
  end
  return lines
end

---@param entries tools.Entry[]
---@return string[]
function terminal.all(entries)
  local lines = {}
  for _, group in ipairs(wording.grouped(entries)) do
    local rows = {}
    for index, entry in ipairs(group.entries) do rows[index] = { entry.name, wording.summary(entry) } end
    lines[#lines + 1] = ("%s\n%s\n"):format(group.heading, table.concat(text.columns(rows), "\n"))
  end
  lines[#lines + 1] = "The manual"
  for _, line in ipairs(text.columns(manual.pages())) do lines[#lines + 1] = line end
  lines[#lines + 1] = "\n'salvo doc NAME [PATH]' prints the fields of one. It also finds methods and topics."
  return lines
end

return terminal
