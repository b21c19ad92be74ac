-- HOST_ENTRY makes its call only for a host in another floating-point mode, or inside a callback.
-- A slip in it would pass most tests, so it is read here.
local shell = require "shell"

local function namesOf(list)
  local names = {}
  for item in list:gsub("%(%*([%w_]+)%)%b()", "%1"):gsub("%b[]", ""):gmatch "[^,]+" do
    names[#names + 1] = item:match "([%w_]+)%s*$"
  end
  return table.concat(names, ", ")
end

describe("each entry from the host", function()
  it("calls its own function, with its own arguments in order", function()
    local count = 0
    for path in shell.run("ls src/api/*.c").stdout:gmatch "%S+" do
      for name, parameters, body in shell.read(path):gmatch "%f[%w_]([%w_]+)(%b()) (%b{})" do
        local entry = body:match "_ENTRY[_AS]*(%b())"
        if entry then
          local called, arguments = entry:match "([%w_]+)(%b())%)$"
          assert.equal(name, called)
          assert.equal(namesOf(parameters:sub(2, -2)), namesOf(arguments:sub(2, -2)), name)
          count = count + 1
        end
      end
    end
    assert.equal(tonumber(shell.run("cat src/api/*.c | grep -c '[TD]_ENTRY[_AS]*('").stdout), count)
  end)
end)
