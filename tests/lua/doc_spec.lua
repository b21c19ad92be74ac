local shell = require "shell"

local SCRIPT = [[
local salvo = require "salvo"
local Own = salvo.component "Own" {
  doc = "Does <little> | nothing.",
  height = salvo.field { default = 2.5, min = 0, max = 10, unit = "m", doc = "How high." },
  mode = salvo.field { choices = { "a", "b|c" }, required = true },
  offset = salvo.vec3(0, 1, 0),
  wait = salvo.field { above = 0, orFalse = true, unit = "s", defaultDoc = "for ever" },
}
salvo.projectile "dart" { startSpeed = 7, components = { Own { mode = "a" } } }
]]

describe("salvo doc", function()
  local folder
  setup(function()
    folder = shell.newFolder()
    folder:write("s/own.lua", SCRIPT)
  end)
  teardown(function() folder:remove() end)

  local function doc(arguments)
    local result = folder:salvo("doc " .. arguments)
    assert.same({ 0, "" }, { result.status, result.stderr })
    return result.stdout
  end

  it("prints a stock component's fields, defaults and units", function()
    local output = doc "salvo.HomingMovement"
    assert.matches("angularTrackingSpeed = 90 °/s  (number, 0 or more)", output, 1, true)
    assert.matches('guidance = "pursuit"  ("pursuit", "lead" or "proportional")', output, 1, true)
  end)

  it("prints a user's component", function()
    assert.equal([[
Own, the component at s/own.lua:2
Does <little> | nothing.

  height = 2.5 m  (number, 0 to 10)
      How high.
  mode  ("a" or "b|c"; required)
  offset = { 0, 1, 0 }  (vector)
  wait  (number, above 0, or false, in s; default: for ever)
]], doc "Own s")
  end)

  it("prints a kind's fields, and a prefab's values", function()
    assert.matches("startSpeed = 20 m/s.*targetable.radius", doc "projectile")
    assert.matches("clipSize.*fireModes%[%].name", doc "weapon")
    assert.matches("components = { Own }.*startSpeed = 7 m/s", doc "dart s/own.lua")
  end)

  it("lists the names", function()
    assert.matches("Stock steering.*HomingMovement.*Stock components.*TimedFuse", doc "")
    assert.matches("Your components\n  Own .*Your projectiles\n  dart", doc "./s")
  end)

  it("keeps text as text in Markdown", function()
    local output = doc "Own s --format markdown"
    assert.matches("Does \\<little> \\| nothing.", output, 1, true)
    assert.matches('| `mode` | "a" or "b\\|c" | required |', output, 1, true)
  end)

  it("exits with 1 if the scripts do not load", function()
    folder:write("broken.lua", "=")
    local result = folder:salvo "doc Own broken.lua"
    assert.same({ 1, "broken.lua:1:" }, { result.status, result.stderr:match "%S+" })
  end)

  for path, format in pairs { ["docs/reference.md"] = "markdown", ["lua/types/definitions.lua"] = "luals" } do
    it("wrote " .. path .. " from the present declarations", function()
      assert(shell.read(path) == doc("--format " .. format), path .. " is out of date: run `make generate`")
    end)
  end
end)

describe("the editor definitions", function()
  local server =
    shell.run("ls \"$PWD\"/.tools/bin/lua-language-server || command -v lua-language-server").stdout
  if server == "" then return pending "need lua-language-server, which `make setup lint` installs" end

  it("pass a new folder and the bundled scripts, and catch wrong fields", function()
    local folder = shell.newFolder()
    finally(function() folder:remove() end)
    folder:salvo "new game"
    shell.run("cp -R scripts/projectiles scripts/components " .. shell.quote(folder.path .. "/game"))
    folder:write("game/wrong.lua", [[
local salvo = require "salvo"
salvo.HomingMovement { angularTrackingSpeed = 90, guidance = "lead", activationDelay = false }
salvo.HomingMovement { angularTrackSpeed = 90 }
salvo.HomingMovement { speed = "fast" }
salvo.HomingMovement { guidance = "leed" }
salvo.projectile "a" { startSpeed = 1, helper = function() end, targetable = { radius = 1 } }
salvo.projectile "b" { startSped = 1 }
salvo.weapon "c" { fireRate = true }
salvo.HomingMovment {}
]])
    local output = folder:run(("%s --check=game --checklevel=Warning --logpath=log --metapath=meta"):format(
      shell.quote(server:match "[^\n]+"))).stdout
    local places = {}
    for place in output:gsub("\27%[[%d;]*m", ""):gmatch "([%w_]+%.lua:%d+):%d+ %[" do
      table.insert(places, place)
    end
    table.sort(places)
    assert.same({ "wrong.lua:3", "wrong.lua:4", "wrong.lua:5", "wrong.lua:7", "wrong.lua:8", "wrong.lua:9" },
      places, output)
  end)
end)
