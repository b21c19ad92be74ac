local salvo = require "salvo"
local shell = require "shell"

local GUN = 'local salvo = require "salvo"\nlocal speed = require "common.speed"\n'
  .. 'salvo.projectile "slug" { startSpeed = speed }\n'
local FILES = { ["guns/slug.lua"] = GUN, ["common/speed.lua"] = "return 200\n" }

-- Loads `files` from a folder in another process, and gives what the program prints.
local function run(files, name, program)
  local folder = shell.newFolder()
  for path, text in pairs(files) do folder:write(name .. "/" .. path, text) end
  folder:write("main.lua", ('local salvo = require "salvo" assert(salvo.load %q) %s'):format(name, program))
  local result = folder:salvo "run main.lua"
  folder:remove()
  assert(result.status == 0, result.stderr)
  return result.stdout:match "<(.*)>"
end

describe("the fingerprint", function()
  local original = run(FILES, "scripts", 'print("<" .. salvo.fingerprint() .. ">")')

  local function differences(files, name)
    return run(files, name or "scripts",
      ('print(("<%%s>"):format(salvo.compareFingerprint %q))'):format(original))
  end

  it("lists the version and each file from the folder that was loaded", function()
    assert.equal("salvo " .. salvo.version, original:match "[^\n]+")
    assert.equal(3, select(2, original:gsub("\n", "")))
    assert.matches("\n%x+ guns/slug.lua\n", original)
  end)

  it("is the same for a copy with CRLF and a BOM, in another folder", function()
    local copy = {}
    for path, text in pairs(FILES) do copy[path] = "\239\187\191" .. text:gsub("\n", "\r\n") end
    assert.equal("nil", differences(copy, "déjà vu/game"))
  end)

  it("names each file that differs, is missing or is extra", function()
    assert.equal(
      "common/speed.lua differs\nextra.lua is loaded only here\nguns/slug.lua is loaded only there",
      differences { ["common/speed.lua"] = "return 201\n", ["extra.lua"] = "" })
  end)

  it("follows a reload", function()
    assert(salvo.loadString("return 1", "fingerprinted"))
    local before = salvo.fingerprint()
    assert.is_nil(salvo.compareFingerprint(before))
    assert(salvo.loadString("return 2", "fingerprinted"))
    assert.equal("fingerprinted differs", salvo.compareFingerprint(before))
  end)

  it("names another version, refuses other text, and repeats no control character", function()
    local own = salvo.fingerprint()
    assert.matches("and 9.9 there", salvo.compareFingerprint((own:gsub("^salvo %S+", "salvo 9.9"))))
    assert.equal("\\27[2J is loaded only there",
      salvo.compareFingerprint(own .. ("0"):rep(16) .. " \27[2J\n"))
    for _, text in ipairs { "", "hello", own .. "cut", own .. "\n" } do
      assert.error_matches(function() salvo.compareFingerprint(text) end, "not a fingerprint")
    end
  end)
end)
