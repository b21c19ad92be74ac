local function read(path)
  local file = assert(io.open(path))
  local text = file:read "a"
  file:close()
  return text
end

local function namesIn(text, pattern)
  local names = {}
  for name in text:gmatch(pattern) do names[name] = true end
  return names
end

describe("the C reference", function()
  it("lists the header's functions, and no others", function()
    local declared = namesIn(read "src/salvo.h", "\nSALVO_API [^(;]-(salvo_[%w_]+)%(")
    declared.salvo_event_at, declared.salvo_hit_at = true, true
    local index = read("docs/c-reference.md"):match "## Functions\n\n(.-)\n\n"
    assert.same(declared, namesIn(index, "`(salvo_[%w_]+)`"))
  end)
end)
