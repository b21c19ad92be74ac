-- Reads as much of Markdown as the manual uses.
local markdown = {}

local function anchorOf(heading)
  -- Lua lowers only ASCII. These are Latin-1's capitals, as in LÖVE.
  heading = heading:gsub("\195([\128-\158])", function(last) return string.char(195, last:byte() + 32) end)
  return (heading:lower():gsub("%[(.-)%]%b()", "%1"):gsub("[^%w\128-\255 _-]", ""):gsub(" ", "-"))
end

local function readProse(page, line, number)
  local heading = line:match "^#+ +(.-) *$"
  if heading then
    local anchor, repeats = anchorOf(heading), 0
    while page.anchors[anchor] do
      repeats = repeats + 1
      anchor = anchorOf(heading) .. "-" .. repeats
    end
    page.anchors[anchor] = true
  end
  for _, pattern in ipairs { "%]%(([^%s)]+)", ' src="(.-)"', ' href="(.-)"' } do
    for target in line:gsub("`.-`", ""):gmatch(pattern) do
      table.insert(page.links, { target = target, line = number })
    end
  end
end

-- Gives { blocks, links, anchors }. A block has its `language`, its `lines`, the `line` of its opening fence,
-- and the `directive` and `argument` of a comment such as <!-- file: a.lua --> just before it.
function markdown.parse(text)
  local page = { blocks = {}, links = {}, anchors = {} }
  local block, previous, number = nil, "", 0
  for line in text:gmatch "([^\n]*)\n?" do
    number = number + 1
    local indent, language = line:match "^( *)```(%S*)"
    if block and indent then
      block = nil
    elseif block then
      table.insert(block.lines, line:sub(block.indent + 1))
    elseif indent then
      block = { language = language, lines = {}, line = number, indent = #indent }
      block.directive, block.argument = previous:match "^ *<!%-%- (%a+): (.-) %-%->$"
      table.insert(page.blocks, block)
    else
      readProse(page, line, number)
    end
    if line ~= "" then previous = line end
  end
  assert(not block, "a code block is never closed")
  return page
end

return markdown
