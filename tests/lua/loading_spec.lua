-- Many loads, a program that loads, and files that move.
local internals = require "internals"
local salvo = require "salvo"
local scripts = require "scripts"
local shell = require "shell"

describe("loading file by file", function()
  -- Lua instructions, in hundreds.
  local function workOf(body)
    local work = 0
    debug.sethook(function() work = work + 1 end, "", 100)
    body()
    debug.sethook()
    return work
  end

  it("does no more work for a file when many are loaded", function()
    local function loadTen(first)
      for index = first, first + 9 do
        assert(scripts.load(('salvo.projectile "many%d" { components = { "TimedFuse" } }'):format(index)))
      end
    end
    local early = workOf(function() loadTen(0) end)
    for first = 10, 290, 10 do loadTen(first) end
    assert.is_true(early > 0)
    assert.near(early, workOf(function() loadTen(300) end), early / 10)
  end)

  it("still refuses a new file that breaks an earlier definition", function()
    assert(scripts.load 'salvo.projectile "user" { components = { salvo.find("component", "Sticky").name } }')
    local shadow = 'salvo.component "%s" { need = salvo.field { required = true } }'
    scripts.assertHas(select(2, scripts.load(shadow:format "Sticky")), "Sticky needs the field 'need'")

    salvo.newWorld():launch(salvo.projectile "outside" { components = { "Ricochet" } })
    scripts.assertHas(select(2, scripts.load(shadow:format "Ricochet")), "Ricochet needs the field 'need'")
  end)
end)

describe("a program that loads", function()
  local runFile = internals.require("salvo.core.native").core.runFile -- What salvo_run_file calls.

  it("does not keep the versions that it has replaced", function()
    local versions = setmetatable({}, { __mode = "k" })
    function salvo.host.note(data) versions[data] = true end
    function salvo.host.countVersions()
      collectgarbage()
      local count = 0
      for _ in pairs(versions) do count = count + 1 end
      return count
    end
    assert(runFile("program", {}, scripts.header .. [=[
      for speed = 1, 50 do
        assert(salvo.loadString(([[local salvo, data = require "salvo", {} salvo.host.note(data)
          salvo.projectile "again" { startSpeed = %d, data = data }]]):format(speed), "again.lua"))
      end
      assert(salvo.host.countVersions() == 1, salvo.host.countVersions() .. " versions are kept")]=]))
  end)

  it("has all of its loads undone if it fails", function()
    assert(scripts.load('salvo.projectile "kept" { startSpeed = 1 }', "kept.lua"))
    local ok, message = runFile("program", {}, scripts.header .. [=[
      salvo.effect "early" {}
      for speed = 2, 4 do
        assert(salvo.loadString(([[local salvo = require "salvo" salvo.effect "added" {}
          salvo.projectile "kept" { startSpeed = %d }]]):format(speed), "kept.lua"))
      end
      assert(not salvo.loadString "error()" and salvo.find("projectile", "kept").startSpeed == 4)
      salvo.effect "late" {}
      error "at the end"]=])
    assert.is_nil(ok)
    scripts.assertHas(message, "at the end")
    assert.equal(1, salvo.newWorld():launch("kept").velocity:length())
    for _, name in ipairs { "early", "added", "late" } do assert.is_nil(salvo.find("effect", name)) end
  end)
end)

describe("a script that leaves its folder", function()
  local folder
  local function write(speed)
    local source = ('salvo.projectile "moved" { startSpeed = %d }'):format(speed)
    folder:write("game/a.lua", scripts.header .. source)
  end
  local function speedAfterReload()
    assert(salvo.reload())
    return (salvo.find("projectile", "moved") or {}).startSpeed
  end

  before_each(function()
    folder = shell.newFolder()
    write(1)
    folder:run "mkdir backups"
    assert(salvo.load(folder.path .. "/game"))
  end)

  after_each(function()
    folder:remove()
    assert.is_nil(speedAfterReload())
  end)

  local function move(to) assert(os.rename(folder.path .. "/game/a.lua", folder.path .. "/" .. to)) end

  it("keeps its definitions while an editor saves through a backup folder, time after time", function()
    for speed = 1, 3 do
      move "backups/%game%a.lua~"
      assert.equal(speed, speedAfterReload())
      assert.equal(speed, speedAfterReload())
      write(speed + 1)
      assert.equal(speed + 1, speedAfterReload())
    end
  end)

  it("loses them if it does not come back", function()
    move "backups/a.lua"
    folder:run "sleep 0.6"
    assert.is_nil(speedAfterReload())
  end)

  it("loses them at once if it is deleted", function()
    os.remove(folder.path .. "/game/a.lua")
    assert.is_nil(speedAfterReload())
  end)

  it("is followed at once if it is renamed", function()
    move "game/b.lua"
    assert.same({ true, 2 }, { salvo.reload() })
    assert.matches("b%.lua$", salvo.describe("projectile", "moved").file)
  end)
end)
