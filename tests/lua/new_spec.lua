local shell = require "shell"

describe("salvo new", function()
  local folder
  before_each(function() folder = shell.newFolder() end)
  after_each(function() folder:remove() end)

  local function files() return folder:run("find . | LC_ALL=C sort").stdout end

  it("makes a folder in which everything that it suggests works", function()
    local made = folder:salvo "new 'my gämé/scripts'"
    assert.equal(0, made.status)
    local outputs = {}
    for command in made.stdout:gmatch "\n  ([^\n]+)" do
      local result =
        folder:run(("cd 'my gämé/scripts' && PATH=%s:$PATH %s"):format(shell.quote(shell.programs),
        command))
      assert.same({ 0, "" }, { result.status, result.stderr }, command .. "\n" .. result.stdout)
      outputs[#outputs + 1] = result.stdout
    end
    assert.equal("Checked 1 projectile and 1 weapon: no problems.\n", outputs[1])
    assert.matches("Wrote plot.svg", outputs[2])
    assert.matches("The target is down", outputs[3])
    assert.matches("2 successes / 0 failures / 0 errors", outputs[4])
  end)

  it("adds to a folder that has other files", function()
    folder:write("game/components/Mine.lua", "-- mine")
    assert.equal(0, folder:salvo("new game/").status)
    assert.equal("-- mine", shell.read(folder.path .. "/game/components/Mine.lua"))
    assert.equal(0, folder:run("test -f game/.luarc.json -a -f game/.salvo/types/definitions.lua").status)
  end)

  it("changes nothing if any of its files exists, and names each", function()
    folder:write("game/README.md", "mine")
    folder:run "mkdir game/weapons && ln -s nowhere game/weapons/mortar.lua"
    local before, result = files(), folder:salvo "new game"
    assert.equal(1, result.status)
    assert.matches("'game/README.md' exists already.*'game/weapons/mortar.lua' exists already", result.stderr)
    assert.equal(before, files())
    assert.equal("mine", shell.read(folder.path .. "/game/README.md"))
  end)

  it("takes back what it wrote if it cannot finish", function()
    folder:write("game/weapons", "a file where a folder must go")
    local before, result = files(), folder:salvo "new game"
    assert.equal(1, result.status)
    assert.matches("cannot write 'game/weapons/mortar.lua'", result.stderr)
    assert.equal(before, files())
  end)
end)
