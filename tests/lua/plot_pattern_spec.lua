-- `salvo plot` of a bullet pattern.
local shell = require "shell"

describe("a pattern's plot", function()
  local folder
  setup(function()
    folder = shell.newFolder()
    folder:write("a.lua", [[local salvo = require "salvo" local S = salvo.steps
      salvo.projectile "<dot>" { startSpeed = 1 }
      salvo.pattern "<dot>" { prefab = "<dot>", plane = "xy", S.loop { S.fire { ring = "rank" }, S.wait(1) } }
      salvo.projectile "lone" {}
      salvo.pattern "broken" { S.wait(function() error "no" end) }]])
  end)
  teardown(function() folder:remove() end)

  it("has each shot where it is, at each time and on one scale", function()
    local result = folder:salvo "plot a.lua '<dot>' --at 1.5,0.5 --rank 1 --target 4,3,0"
    assert.equal("0.5 s: 1 shot\n1.5 s: 2 shots\n\nWrote plot.svg.\n", result.stdout)
    local picture, dots = shell.read(folder.path .. "/plot.svg"), {}
    for x, y in picture:gmatch "M([%d.]+) ([%d.]+)h0" do table.insert(dots, { tonumber(x), tonumber(y) }) end
    assert.same(dots[1], dots[3])
    -- The square is 4.4 m and 387 pixels wide, and the two are a metre apart on the way to the target.
    assert.near(0.8 * 387 / 4.4, dots[2][1] - dots[1][1], 0.15)
    assert.near(-0.6 * 387 / 4.4, dots[2][2] - dots[1][2], 0.15)
    assert.not_matches("<dot>", picture, 1, true)
  end)

  it("gives way to the projectile of the same name for --angle", function()
    assert.matches("at 10°", folder:salvo "plot a.lua '<dot>' --angle 10".stdout, 1, true)
  end)

  it("fails with the pattern's error", function()
    local result = folder:salvo "plot a.lua broken"
    assert.same({ 1, "a.lua:5: no" }, { result.status, result.stderr:sub(1, 11) })
  end)

  for arguments, complaint in pairs {
    ["broken --at -1"] = "none below 0", ["broken --at soon"] = "--at takes times",
    ["broken --wind 1,0,0"] = "--wind is for a projectile", ["broken lone"] = "drawn by itself",
    ["lone --at 1"] = "'lone' is not one",
  } do
    it("refuses " .. arguments, function()
      local result = folder:salvo("plot a.lua " .. arguments)
      assert.equal(2, result.status)
      assert.matches(complaint, result.stderr, 1, true)
    end)
  end
end)
