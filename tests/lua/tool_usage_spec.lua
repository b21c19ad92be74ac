local shell = require "shell"

describe("each tool", function()
  local folder
  setup(function()
    folder = shell.newFolder()
    folder:write("a.lua", 'require("salvo").projectile "shot" {}')
    folder:write("empty/notes.txt", "")
  end)
  teardown(function() folder:remove() end)

  for _, tool in ipairs { "new", "check", "plot", "balance", "doc" } do
    it("has help, and every option in the manual and the man page: " .. tool, function()
      local result = folder:salvo(tool .. " --help")
      assert.equal(0, result.status)
      assert.matches("^Usage: salvo " .. tool, result.stdout)
      local manual = (shell.read "docs/command.md" .. "\n## "):match("\n## salvo " .. tool .. "\n(.-)\n## ")
      local page = shell.read("docs/salvo.1"):gsub("\\%-", "-"):match("\n%.SS " .. tool .. "\n(.-)\n%.S[SH] ")
      for option in result.stdout:gsub("  %-%-help.*", ""):gmatch "\n  (%-%-%S+)" do
        assert.matches(option, manual, 1, true)
        assert.matches(option, page, 1, true)
      end
    end)
  end

  for arguments, complaint in pairs {
    ["new"] = "which folder",
    ["new ''"] = "which folder",
    ["new a b"] = "unexpected 'b'",
    ["new --force a"] = "unknown option '--force'",
    ["check"] = "which file or folder",
    ["check a.lua a.lua"] = "unexpected 'a.lua'",
    ["check gone"] = "cannot read 'gone'",
    ["check empty"] = "'empty' has no definitions",
    ["check a.lua --rate 0"] = "--rate must be a number from 1",
    ["check a.lua --host 'a b'"] = "--host takes names",
    ["plot a.lua"] = "a projectile's name",
    ["plot a.lua shoot"] = "no projectile 'shoot'; did you mean 'shot'?",
    ["plot a.lua shot --output a.lua"] = "must end with .svg",
    ["plot a.lua shot --angle 91"] = "from -90 to 90, not '91'",
    ["plot a.lua shot --angle 1,,2"] = "not '1,,2'",
    ["plot a.lua shot --angle 1 --angle 2"] = "--angle is given twice",
    ["plot a.lua shot --target 1,2"] = "three numbers",
    ["plot a.lua shot --target 0,2,0"] = "at the muzzle",
    ["plot a.lua shot --wind 0x1,0,0"] = "three numbers",
    ["plot a.lua shot --target-velocity 1,0,0"] = "needs --target",
    ["plot a.lua shot --every 0.001"] = "over 10000 rows",
    ["plot a.lua shot shot shot shot shot --angle 1,2,3,4,5"] = "room for 24",
    ["doc HomingMovment"] = "did you mean 'HomingMovement'?",
    ["doc Zzzzzz"] = "give its folder",
    ["doc TimedFuse gone"] = "cannot read 'gone'",
    ["doc a b c"] = "unexpected 'c'",
    ["doc --format pdf"] = "text, markdown or luals",
    ["doc TimedFuse --format luals"] = "takes no name",
  } do
    it("refuses " .. arguments, function()
      local result = folder:salvo(arguments)
      assert.matches(complaint, result.stderr, 1, true)
      assert.same({ 2, "" }, { result.status, result.stdout })
      assert.equal("a.lua\nempty\n", folder:run("ls -A").stdout)
    end)
  end
end)
