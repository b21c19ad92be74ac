-- `salvo doc` finds what lua/tools/api declares and what the manual says.
local shell = require "shell"

local function doc(name)
  local result = shell.run(shell.salvo .. " doc " .. shell.quote(name))
  assert.same({ 0, "" }, { result.status, result.stderr })
  return result.stdout
end

describe("salvo doc, given another name", function()
  it("prints a method with its options, however it is spelled", function()
    for _, name in ipairs { "raycast", "Ray cast", "world:raycast" } do
      assert.matches("^World:raycast%(origin: Vector, .-\n    The nearest hit.*\nSweepOptions\n",
        doc(name))
    end
  end)

  it("finds a method through a class that inherits it, and the module's functions", function()
    assert.matches("^Actor:random%(", doc "projectile:random")
    assert.matches("^Projectile\n.*\nand, from Actor\n.*  :random%(", doc "Projectile")
    assert.matches("^salvo.loadMesh%(path: string%)", doc "salvo.loadMesh")
  end)

  it("prints a field with its default, and a class", function()
    assert.matches("weapon.fireRate = 2 1/s  (number, 0.001 to 10000)", doc "fireRate", 1, true)
    assert.matches("^Snapshot\n  time: number\n.*  :diff%(other: Snapshot%)", doc "Snapshot")
  end)

  it("prints the section of the manual that has the heading, as plain text", function()
    local output = doc "saves#rollback"
    local start = shell.read("docs/saves.md"):match "\n## Rollback\n\n(%w+ %w+)"
    assert.matches("^Rollback  %(saves#rollback%)\n\n" .. start, output)
    assert.matches("\n  saves#event%-keys\n", output)
    assert.not_matches("%]%(", output)
    assert.not_matches("```", output)
    local alone = doc "saves#edited-scripts"
    assert.equal(alone, doc("edited scripts"):sub(1, #alone))
  end)

  it("lists what speaks of a topic, by addresses that it can show", function()
    local output = doc "hitscan"
    assert.matches("\n  World:raycast\n      [^\n]*hitscan", output)
    local count = 0
    for address in output:match " on 'hitscan':(.*)":gmatch "\n  (%S+)%f[\n]" do
      local word = address:match "[%w_]+$"
      assert.matches(word, doc(address):match "[^\n]+", 1, true)
      count = count + 1
      if count == 3 then break end
    end
    assert.is_true(count >= 2)
  end)

  it("knows statuses, as salvo check does", function()
    local folder = shell.newFolder()
    finally(function() folder:remove() end)
    folder:write("a.lua",
      'require("salvo").status "rot" { duration = 2, period = 1, onTick = function() error "rotten" end }')
    assert.matches("\nYour statuses\n  rot\n", folder:salvo "doc ./a.lua".stdout)
    assert.matches("^a.lua:1: rotten", folder:salvo "check a.lua".stdout)
  end)

  it("has every page of the manual but the reference and the internals", function()
    local listing = doc ""
    for page in shell.run("cd docs && ls *.md").stdout:gmatch "%S+" do
      local isLeftOut = page == "reference.md" or page == "internals.md"
      assert.equal(not isLeftOut, listing:find("\n  " .. page .. " ", 1, true) ~= nil, page)
    end
  end)

  it("takes punctuation as text, and suggests a near name", function()
    for name, complaint in pairs { ["%(["] = "is called '%(['", raycats = "mean 'raycast'?" } do
      local result = shell.run(shell.salvo .. " doc " .. shell.quote(name))
      assert.equal(2, result.status)
      assert.matches(complaint, result.stderr, 1, true)
    end
  end)
end)
