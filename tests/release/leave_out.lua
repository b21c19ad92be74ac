-- A busted helper that drops the cases listed in the file $LEFT_OUT, and notes each in the file $MATCHED.
local busted = require "busted"

local listed = {}
for line in io.lines(assert(os.getenv "LEFT_OUT")) do listed[line] = true end

local file
busted.subscribe({ "file", "start" }, function(element)
  file = element.name:match "[^/]+$"
  return nil, true
end)

-- The names of the `describe` blocks that are open.
local blocks = {}
busted.subscribe({ "describe", "start" }, function(element)
  table.insert(blocks, element.name .. " ")
  return nil, true
end)
busted.subscribe({ "describe", "end" }, function()
  table.remove(blocks)
  return nil, true
end)

-- A case that lacks a tool or data may be registered as `pending`.
for _, kind in ipairs { "it", "pending" } do
  busted.subscribe({ "register", kind }, function(name)
    local entry = ("%s | %s%s"):format(file, table.concat(blocks), name)
    if not listed[entry] then return nil, true end
    local matched <close> = assert(io.open(assert(os.getenv "MATCHED"), "a"))
    assert(matched:write(entry, "\n"))
    return nil, false
  end, { priority = 1 })
end
