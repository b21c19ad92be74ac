-- The manual's examples, commands, links and plots are true. DOC=docs/name.md tries one page.
local manual = require "manual"
local shell = require "shell"

package.path = "lua/?.lua;" .. package.path
local api = require "tools.api.init"
local writer = require "tools.api.writer"

describe("what is written from lua/tools/api", function()
  local function assertFresh(path, text)
    if os.getenv "SALVO_REDRAW" and shell.read(path) ~= text then
      assert(assert(io.open(path, "wb")):write(text)):close()
    end
    assert(shell.read(path) == text, path .. " is out of date: run `make generate`")
  end

  it("is up to date in the editor types", function() assertFresh("lua/types/salvo.lua", writer.types()) end)

  it("is up to date in the manual, which has every table", function()
    local everyPage = ""
    for path in shell.run("ls docs/*.md").stdout:gmatch "%S+" do
      assertFresh(path, writer.page(shell.read(path)))
      everyPage = everyPage .. shell.read(path)
    end
    for _, block in ipairs(api.blocks) do
      local mark = writer.tableName(block) and ("<!-- declared: %s -->"):format(writer.tableName(block))
      assert(not mark or everyPage:find(mark, 1, true), ("no page has %s"):format(mark))
    end
  end)

  it("replaces a stale table, and nothing else", function()
    local page = writer.page "| kept |\n<!-- declared: Timer -->\n| stale |\n\n| kept too |\n"
    assert.matches("^| kept |\n.*| `cancel%(%)` |  |\n\n| kept too |\n$", page)
    assert.not_matches("stale", page)
    assert.error_matches(function() writer.page "<!-- declared: Timr -->\n" end, "declares no 'Timr'")
  end)
end)

describe("the manual", function()
  for path in (os.getenv "DOC" or shell.run("ls README.md docs/*.md").stdout):gmatch "%S+" do
    it("is true in " .. path, function()
      local problems = manual.try(path)
      if #problems > 0 then error(table.concat(problems, "\n"), 0) end
    end)
  end
end)

describe("trying a page", function()
  local function problemsOf(text)
    local folder = shell.newFolder()
    folder:write("other.md", "# A `Heading`, too\n")
    folder:write("plot.svg", "old")
    local problems = table.concat(manual.try(folder:write("page.md", text)), "\n")
    folder:remove()
    return problems
  end

  it("carries locals from block to block, and follows good links", function()
    assert.equal("",
      problemsOf "```lua\nlocal a = 1\n```\n[x](other.md#a-heading-too)\n```lua\nprint(a)\n```")
  end)

  for name, case in pairs {
    ["an error at its line"] = { "text\n```lua\nlocal a\n```\n\n```lua\nerror 'no'\n```\n", "page.md:7: no" },
    ["a missing file"] = { "\n![x](gone.png)", "page.md:2: there is no gone.png" },
    ["a missing heading"] = { "[x](other.md#gone)", "no heading for #gone" },
    ["other output"] = { "```console\n$ echo a\nb\n```", "page.md:2: `echo a` prints" },
    ["a failing command"] = { "```console\n$ false\n```", "exits with 1" },
    ["a false excerpt"] = { "<!-- from: Makefile -->\n```c\nint a;\n```", "not an excerpt" },
    ["an error that does not come"] = { "<!-- fails: no -->\n```lua\nprint 'no'\n```", "should fail" },
    ["a stale plot"] = not os.getenv "SALVO_REDRAW"
      and { "```console\n$ echo new > plot.svg\n```\n![x](plot.svg)", "draw another plot.svg" } or nil,
  } do
    it("finds " .. name, function() assert.matches(case[2], problemsOf(case[1]), 1, true) end)
  end
end)
