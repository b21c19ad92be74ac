---Finds a method, field, class or topic, in the declarations and the manual.
local api = require "tools.api.init"
local manual = require "tools.doc.manual"
local terminal = require "tools.doc.terminal"
local text = require "tools.text"
local wording = require "tools.doc.wording"

local search = {}

local MAX_MENTIONS = 10
local EXCERPT_BYTES = 150

---Something that can be found. Giving its `address` to `salvo doc` shows it.
---@class tools.Findable
---@field name string
---@field address string
---@field owner? string The class, kind or component that has it.
---@field isSection? boolean
---@field texts string[] What describes it.
---@field show fun(isAlone: boolean): string[]

---So that "ray cast", "ray-cast" and "Raycast" are one word.
local function squeezed(words) return (words:lower():gsub("[^%w\128-\255]", "")) end

local function addRow(lines, title, indent, row)
  table.insert(lines, title)
  text.addWrapped(lines, indent, manual.plain(wording.meaning(row)))
end

-- What it inherits follows, under the name of each parent.
local function addClass(lines, class, heading)
  local rows, parents = {}, nil
  table.insert(lines, heading or class)
  for _, block in ipairs(api.blocks) do
    if api.className(block) == class then
      parents = parents or block.class:match ":(.*)"
      text.addWrapped(lines, "", not heading and block.doc or nil)
      table.move(block, 1, #block, #rows + 1, rows)
    end
  end
  for _, row in ipairs(rows) do addRow(lines, "  " .. row[1], "      ", row) end
  for parent in (parents or ""):gmatch "[%w_]+" do addClass(lines, parent, "and, from " .. parent) end
  return lines
end

local function findableRow(class, row)
  local prefix = class .. (row[1]:find "^:" and "" or ".")
  local function show(isAlone)
    local lines = {}
    addRow(lines, prefix .. row[1], "    ", row)
    for options in (isAlone and row[1] or ""):gmatch "%u%w*Options" do
      table.insert(lines, "")
      addClass(lines, options)
    end
    return lines
  end
  local address = prefix .. row[1]:match "^:?[%w_]+"
  return { name = api.rowName(row), owner = class, address = address, texts = { row[2] }, show = show }
end

local function addDeclared(all)
  local isAdded = {}
  for _, block in ipairs(api.blocks) do
    local class = api.className(block)
    if class and not isAdded[class] then
      isAdded[class] = true
      local function show() return addClass({}, class) end
      table.insert(all, { name = class, address = class, texts = { block.doc }, show = show })
    end
    for _, row in ipairs(block) do
      if api.rowName(row) then table.insert(all, findableRow(class, row)) end
    end
  end
end

local function addEntry(all, entry)
  local function showEntry() return terminal.some { entry } end
  table.insert(all, { name = entry.name, address = entry.name, texts = { entry.doc }, show = showEntry })
  -- A definition's fields are its kind's.
  for _, row in ipairs(entry.kind and {} or wording.flatten(entry.fields)) do
    local address = entry.name .. "." .. row.name
    local function show() return terminal.field(address, row.field) end
    table.insert(all, {
      name = row.field.name, owner = entry.name, address = address, texts = { row.field.doc }, show = show,
    })
  end
end

local function findableSection(section)
  local texts = {}
  -- This command's own section names topics only as examples.
  for _, passage in ipairs(section.address == "command#salvo-doc" and {} or section.passages) do
    if passage.kind ~= "code" and not passage.isDeclared then table.insert(texts, manual.prose(passage)) end
  end
  local function show() return manual.show(section) end
  return { name = section.heading, address = section.address, texts = texts, show = show, isSection = true }
end

local function everything(entries)
  local all = {}
  for _, entry in ipairs(entries) do addEntry(all, entry) end
  addDeclared(all)
  for _, section in ipairs(manual.sections()) do table.insert(all, findableSection(section)) end
  return all
end

-- "projectile:after" finds the method in the class that Projectile has it from.
local function isMember(findable, query)
  local owner, name = query:match "^([%w_]+)[.:]([%w_]+)$"
  if not owner or not findable.owner or name:lower() ~= findable.name:lower() then return false end
  local class = owner:gsub("^%l", string.upper)
  local row = api.rows(class)[findable.name]
  return owner:lower() == findable.owner:lower()
    or row ~= nil and row == api.rows(findable.owner)[findable.name]
end

local function matching(all, accepts)
  local found = {}
  for _, findable in ipairs(all) do
    if accepts(findable) then table.insert(found, findable) end
  end
  return #found > 0 and found or nil
end

local function isCalled(findable, word)
  return squeezed(findable.name) == word or findable.address == word .. ".md"
end

local function exactMatches(all, query)
  local word = squeezed(query)
  return query:find "[.:#]" and matching(all, function(one)
    return one.address == query or isMember(one, query)
  end) or matching(all, function(one) return one.address == query end)
    or matching(all, function(one) return isCalled(one, word) end) or {}
end

local function excerpt(prose, pattern)
  local place = prose:lower():find(pattern)
  if not place then return nil end
  local first = prose:sub(1, place):match "^.*%. ()" or prose:match "^%- ()" or 1
  local last, lead = prose:find("%. ", place) or #prose, ""
  if place - first > EXCERPT_BYTES * 2 / 3 then
    first, lead = prose:sub(1, place - EXCERPT_BYTES // 3):match "^.* ()" or first, "... "
  end
  local sentence = lead .. prose:sub(first, last)
  return #sentence <= EXCERPT_BYTES and sentence or sentence:sub(1, EXCERPT_BYTES):gsub("%s*%S*$", " ...", 1)
end

-- A name with the word in it comes first, and then what speaks of it most.
local function mentions(all, query, isShown)
  local word, found = squeezed(query), {}
  local pattern = "%f[%w\128-\255]" .. word:gsub(".", "%0[ %%-_]?"):sub(1, -8)
  for order, findable in ipairs(#word > 1 and all or {}) do
    local score, quote = squeezed(findable.name):find(word, 1, true) and 100 or 0, nil
    if isCalled(findable, word) then score = findable.address:find "%.md$" and 10000 or 1000 end
    for _, prose in ipairs(findable.texts) do
      local passage = excerpt(manual.plain(prose), pattern)
      score, quote = score + (passage and 1 or 0), quote or passage
    end
    if score > 0 and not isShown[findable] then
      quote = quote or findable.texts[1] and excerpt(manual.plain(findable.texts[1]), "^")
      table.insert(found, { address = findable.address, quote = quote, score = score, order = order })
    end
  end
  table.sort(found, function(a, b) return a.score > b.score or a.score == b.score and a.order < b.order end)
  return found
end

local function addMentions(lines, found, query)
  if #found == 0 then return end
  table.insert(lines, (#lines > 0 and "\nMore" or "What there is") .. (" on '%s':"):format(query))
  for index = 1, math.min(#found, MAX_MENTIONS) do
    table.insert(lines, "  " .. found[index].address)
    text.addWrapped(lines, "      ", found[index].quote)
  end
  if #found > MAX_MENTIONS then table.insert(lines, ("  and %d more"):format(#found - MAX_MENTIONS)) end
  table.insert(lines, ("\nGive one of these to see it whole, as in: salvo doc '%s'"):format(found[1].address))
end

---@param entries tools.Entry[]
---@param query string
---@return string[] lines None if nothing is found.
---@return string[] names Everything that has one, for a suggestion.
function search.find(entries, query)
  local all, lines, names, isShown = everything(entries), {}, {}, {}
  local exact = exactMatches(all, query)
  -- A section is long, so beside other matches it is only listed.
  local shown = #exact == 1 and exact or matching(exact, function(one) return not one.isSection end) or {}
  for _, findable in ipairs(shown) do
    if #lines > 0 then table.insert(lines, "") end
    for _, line in ipairs(findable.show(#shown == 1)) do table.insert(lines, line) end
    isShown[findable] = true
  end
  if #shown == 0 or not query:find "[.:#]" then addMentions(lines, mentions(all, query, isShown), query) end
  for index, findable in ipairs(all) do names[index] = findable.name end
  return lines, names
end

return search
