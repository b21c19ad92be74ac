---The manual's pages, which are compiled into the command, as sections that a terminal can show.
local host = require "tools.host"
local text = require "tools.text"

local manual = {}

---@class tools.Passage
---@field kind "prose"|"item"|"row"|"code"
---@field text string
---@field isDeclared? boolean It is a row of a table that is written from lua/tools/api.

---@class tools.Section
---@field page string Such as "saves".
---@field heading string
---@field level integer
---@field address string Such as "saves#rollback".
---@field passages tools.Passage[]
---@field children tools.Section[]

---@param markdown string
---@return string # Without links and emphasis.
function manual.plain(markdown)
  return (markdown:gsub("!%b[]%b()", ""):gsub("%[([^%]]*)%]%b()", "%1"):gsub("%*%*", ""))
end

local function addSection(sections, open, page, level, heading)
  heading = heading:gsub("`", "")
  local anchor = heading:lower():gsub("[^%w\128-\255 _-]", ""):gsub(" ", "-")
  local section = { page = page, heading = heading, level = level, passages = {}, children = {} }
  section.address = page .. (level == 1 and ".md" or "#" .. anchor)
  while #open > 0 and open[#open].level >= level do table.remove(open) end
  if #open > 0 then table.insert(open[#open].children, section) end
  table.insert(open, section)
  table.insert(sections, section)
  return section
end

local function readPage(sections, page, markdown)
  local open, passages, last, isCode, isDeclared = {}, {}, nil, false, false
  local function start(kind, line)
    last = { kind = kind, text = line, isDeclared = isDeclared }
    table.insert(passages, last)
  end
  for line in markdown:gmatch "([^\r\n]*)\r?\n" do
    local marks, heading = line:match "^(#+) (.*)"
    if line:find "^%s*```" then
      isCode, last = not isCode, nil
    elseif isCode and last then
      last.text = last.text .. "\n" .. line
    elseif isCode then
      start("code", line)
    elseif marks then
      passages, last = addSection(sections, open, page, #marks, heading).passages, nil
    elseif line == "" or line:find "^<!%-%-" then
      last, isDeclared = nil, line:find "^<!%-%- declared" ~= nil
    elseif line:find "^| %-%-%-" then
      table.remove(passages) -- A table's headings mean little once its rows are no longer in columns.
    elseif line:find "^|" then
      start("row", line)
    elseif line:find "^%- " or line:find "^%d+%. " then
      start("item", line)
    elseif last then
      last.text = last.text .. " " .. line
    else
      start("prose", line)
    end
  end
end

---@return tools.Section[]
function manual.sections()
  local sections = {}
  for page in host.manualPages():gmatch "([^\n]+)%.md\n" do
    readPage(sections, page, host.manualPage(page))
  end
  return sections
end

---@return string[][] # Each page's address and title.
function manual.pages()
  local rows = {}
  for _, section in ipairs(manual.sections()) do
    if section.level == 1 then table.insert(rows, { section.address, section.heading }) end
  end
  return rows
end

local function cellsOf(row)
  local cells = {}
  for cell in manual.plain(row):gsub("\\|", "\1"):gmatch "|([^|]+)" do
    cell = cell:match "^%s*(.-)%s*$":gsub("\1", "|")
    if cell ~= "" then table.insert(cells, cell) end
  end
  return cells
end

---@param passage tools.Passage
---@return string # On one line.
function manual.prose(passage)
  return passage.kind == "row" and table.concat(cellsOf(passage.text), ": ") or manual.plain(passage.text)
end

local function addPassage(lines, passage)
  if passage.kind == "code" then
    for line in (passage.text .. "\n"):gmatch "(.-)\n" do
      table.insert(lines, line == "" and "" or "    " .. line)
    end
  elseif passage.kind == "row" then
    local cells = cellsOf(passage.text)
    text.addWrapped(lines, "  ", cells[1])
    text.addWrapped(lines, "      ", table.concat(cells, " | ", 2))
  else
    text.addWrapped(lines, passage.kind == "item" and "  " or "", manual.plain(passage.text), "")
  end
end

---@param section tools.Section
---@return string[]
function manual.show(section)
  local lines, lastKind = { ("%s  (%s)"):format(section.heading, section.address) }, nil
  for _, passage in ipairs(section.passages) do
    local continues = passage.kind == lastKind and (lastKind == "row" or lastKind == "item")
    if not continues and lines[#lines] ~= "" then table.insert(lines, "") end
    addPassage(lines, passage)
    lastKind = passage.kind
  end
  if #section.children > 0 then table.insert(lines, "\nIt goes on in:") end
  for _, child in ipairs(section.children) do table.insert(lines, "  " .. child.address) end
  return lines
end

return manual
