local scripts = require "scripts"
local shell = require "shell"

describe("an engine in a process where LuaJIT has taken Lua's names", function()
  local name = "is an error, not a crash"
  local preload = "LD_PRELOAD=libluajit-5.1.so.2 "
  -- A sanitizer's library must come first, and a Lua that is linked in cannot be displaced.
  local libraries = shell.run("ldd " .. shell.salvo).stdout
  if shell.run(preload .. "env true").stderr ~= "" or libraries:find "san%.so"
    or not libraries:find "liblua" then
    return pending(name .. ": needs LuaJIT's library, a shared Lua and no sanitizer")
  end

  it(name, function()
    local folder = shell.newFolder()
    finally(function() folder:remove() end)
    folder:write("empty.lua", "")
    local result = folder:run(preload .. shell.salvo .. " run empty.lua")
    assert.equal(1, result.status)
    scripts.assertHas(result.stderr, "another Lua in this process has taken the place of Lua 5.4")
  end)
end)
