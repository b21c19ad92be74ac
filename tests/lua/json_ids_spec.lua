local scripts = require "scripts"
local shell = require "shell"

describe("ids in JSON", function()
  local folder
  before_each(function()
    folder = shell.newFolder()
    -- 2^53 + 1 is the first whole number that a double cannot hold.
    folder:write("main.lua", scripts.header .. [[
      local world = salvo.newWorld()
      local target = world:addTarget { userId = 9007199254740993 }
      target:damage(2)
      world:emit("note", { who = target, count = 7 })
      world:step(0.1)
      print(target.id)]])
  end)
  after_each(function() folder:remove() end)

  for flags, quote in pairs { ["--json"] = "", ["--json --string-ids"] = '"' } do
    it("follow " .. flags, function()
      local result = folder:run(shell.salvo .. " run main.lua " .. flags)
      local id = quote .. result.stderr:match "^%d+" .. quote
      scripts.assertHas(result.stdout, '"target":' .. id .. ",")
      scripts.assertHas(result.stdout, '"userId":' .. quote .. "9007199254740993" .. quote .. ",")
      scripts.assertHas(result.stdout, '{"count":7,"who":' .. id .. "}")
      scripts.assertHas(result.stdout, '"amount":2,')
    end)
  end

  it("cannot be asked for without --json", function()
    local result = folder:run(shell.salvo .. " run main.lua --string-ids")
    assert.equal(2, result.status)
    scripts.assertHas(result.stderr, "--string-ids needs --json")
  end)
end)
