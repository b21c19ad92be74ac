---Writes the declarations of the Lua API as editor types, and as tables in the manual.
local api = require "tools.api.init"
local wording = require "tools.doc.wording"

local writer = {}

local HEADER = "---@meta salvo\n-- Written by `make generate` from lua/tools/api. Change that.\n"

local function qualified(types) return (types:gsub('%f[%w_"]%u', "salvo.%0")) end

local function fieldLine(class, row)
  local colon, name, arguments, results = row[1]:match "^(:?)([%w_]+%??)(%b())(.*)$"
  local luaType
  if name then
    local self = colon == "" and "(" or "(self: " .. class .. (arguments == "()" and "" or ", ")
    luaType = "fun" .. self .. arguments:sub(2) .. results
  else
    name, luaType = row[1]:match "^(.-): (.*)$"
  end
  local doc = wording.meaning(row):gsub("%[([^%]]*)%]%b()", "%1")
  return ("---@field %s %s%s"):format(name, qualified(luaType), doc == "" and "" or " # " .. doc)
end

local function addClass(lines, class)
  local fields = {}
  for _, block in ipairs(api.blocks) do
    if api.className(block) == class then
      if block.doc then table.insert(lines, "---" .. block.doc) end
      if #fields == 0 then fields[1] = "---@class " .. qualified(block.class) end
      for _, row in ipairs(block) do table.insert(fields, fieldLine(class, row)) end
      for _, line in ipairs(block.annotations or {}) do table.insert(fields, "---" .. qualified(line)) end
    end
  end
  table.insert(lines, table.concat(fields, "\n") .. (class == "salvo" and "\nlocal salvo = {}\n" or "\n"))
end

---@return string # The text of lua/types/salvo.lua.
function writer.types()
  local lines, isWritten = { HEADER }, {}
  for _, block in ipairs(api.blocks) do
    local class = api.className(block)
    for index, alias in ipairs(block.aliases or {}) do
      local ending = index == #block.aliases and "\n" or ""
      table.insert(lines, qualified(("---@alias %s %s"):format(alias[1], alias[2])) .. ending)
    end
    if class and not isWritten[class] then
      isWritten[class] = true
      addClass(lines, class)
    end
  end
  return table.concat(lines, "\n") .. "\nreturn salvo\n"
end

---@param block tools.Block
---@return string? # What a page calls its table, if it has one.
function writer.tableName(block)
  if not block.class or block.editorOnly then return nil end
  return api.className(block) .. (block.part and "/" .. block.part or "")
end

local function markdownTable(block)
  local isModule = api.className(block) == "salvo"
  local lines = { ("| `%s` | Meaning |\n| --- | --- |"):format(block.class) }
  if isModule then lines[1] = "| Function | Meaning |\n| --- | --- |" end
  for _, row in ipairs(block) do
    local signature = (isModule and "salvo." or "") .. row[1]:gsub("^:", ""):gsub("|", "\\|")
    local meaning = wording.meaning(row)
    if api.rowName(row) then table.insert(lines, ("| `%s` | %s |"):format(signature, meaning)) end
  end
  return table.concat(lines, "\n") .. "\n"
end

---@param page string Markdown, in which each `<!-- declared: NAME -->` leads a table that is written afresh.
---@return string
function writer.page(page)
  local tables = {}
  for _, block in ipairs(api.blocks) do
    local name = writer.tableName(block)
    if name then tables[name] = markdownTable(block) end
  end
  local lines, isInTable = {}, false
  for line in page:gmatch "[^\n]*\n" do
    local name = line:match "^<!%-%- declared: (%S+) %-%->"
    isInTable = isInTable and line:find "^|" ~= nil
    if not isInTable then table.insert(lines, line) end
    if name then
      table.insert(lines, tables[name] or error(("lua/tools/api declares no '%s'"):format(name), 0))
      isInTable = true
    end
  end
  return table.concat(lines)
end

return writer
