-- Runs of the demo that end by themselves.
local desktop = require "tests.demo.desktop"
local shell = require "shell"

local IS_FULL = os.getenv "SALVO_FULL" == "1"
local SMALL = "--size 320x180 --quality low "

local function assertSays(result, status, text)
  assert.equal(status, result.status, result.stderr)
  assert.truthy(result.stderr:find(text, 1, true), result.stderr)
end

-- The most memory of one kind in each half of a run.
local function peaks(report, kind)
  local samples, halves = {}, { 0, 0 }
  for size in report:gmatch(kind .. " (%d+) KiB") do samples[#samples + 1] = tonumber(size) end
  assert.equal(60, #samples)
  for index, size in ipairs(samples) do
    local half = index <= 30 and 1 or 2
    halves[half] = math.max(halves[half], size)
  end
  return halves[1], halves[2]
end

describe("salvo-demo", function()
  local screen
  lazy_setup(function() screen = desktop.open() end)
  lazy_teardown(function() screen:close() end)

  for scene, seconds in pairs {
    range = 15, shooter = 15, towers = 15, duel = 15, storm = 1, boss = 5, survivors = 5, netplay = 2,
  } do
    it(("takes random input in %s, and saves a picture of it #%s"):format(scene, scene), function()
      local result = screen:run(SMALL .. ("--scene %s --seconds %d --random-input --seed 1 --draw-every 300 "
        .. "--memory --screenshot %s.png"):format(scene, IS_FULL and 600 or seconds, scene))
      assert.equal(0, result.status, result.stderr)
      assert.equal("", (result.stderr:gsub("%d+ s: engine [^\n]*\n", "")))
      local png = shell.read(("%s/%s.png"):format(screen.folder.path, scene))
      assert.same({ "\137PNG", 320, 180, 25 }, { string.unpack(">c4xxxxxxxxxxxxI4I4", png) })
      assert.is_true(#png > 10000, "a picture that packs so well is blank")
      if not IS_FULL then return end
      for _, kind in ipairs { "engine", "drawing" } do
        local first, second = peaks(result.stderr, kind)
        print(("%s, %s: at most %d KiB, then %d KiB"):format(scene, kind, first, second))
        assert.is_true(second < first * 1.1 + 1024, result.stderr)
      end
    end)
  end

  it("plays a level from an OBJ file by itself", function()
    local hall = shell.run("pwd").stdout:gsub("\n", "/scripts/levels/hall.obj")
    local result = screen:run(SMALL .. "--frames 200 --draw-every 200 --json --level " .. shell.quote(hall))
    assert.equal(0, result.status, result.stderr)
    assert.truthy(result.stdout:find '"type":"death"')
  end)

  it("puts the weapon of a new folder in the range", function()
    assert.equal(0, screen.folder:salvo "new fresh".status)
    local result = screen:run(SMALL .. "--frames 120 --draw-every 120 --json fresh")
    assert.equal(0, result.status, result.stderr)
    -- Only the range's weapons have an owner.
    assert.matches('"type":"fire"[^\n]*"owner"', result.stdout)
  end)

  it("plays on beside a steering that is too slow to aim, and odd views", function()
    screen.folder:write("odd/odd.lua", [[
      local salvo = require "salvo"
      salvo.projectile "slug" {
        maxLifeTime = false,
        calculateVelocity = function() for _ = 1, 20000 do end return 0, 1, 0 end,
        view = { color = "red", size = -1, trail = 0 / 0, model = 7 },
      }
      salvo.weapon "odd" {
        launchers = { salvo.Launcher { projectilePrefab = "slug" } },
        view = { color = "red", label = 5, model = {} },
      }
    ]])
    local result = screen:run(SMALL .. "--frames 120 --draw-every 60 --json odd")
    assert.equal(1, select(2, result.stderr:gsub("past its budget", "")), result.stderr)
    assert.is_true(select(2, result.stdout:gsub('"type":"fire"', "")) >= 2)
  end)

  it("blames the script's line for a wrong call of a host function", function()
    screen.folder:write("wrong/scenes.lua", [[
      local salvo = require "salvo"
      salvo.scene "nan" { onDraw = function() salvo.host.ball({ 0, 0, 0 }, 0 / 0, 0xFFFFFF) end }
      salvo.scene "early" { onUpdate = function() salvo.host.ball({ 0, 0, 0 }, 1, 0xFFFFFF) end }
    ]])
    assertSays(screen:run(SMALL .. "--frames 2 --scene nan wrong"), 1,
      "scenes.lua:2: salvo.host.ball: argument 2 must be a finite number")
    assertSays(screen:run(SMALL .. "--frames 2 --scene early wrong"), 1,
      "scenes.lua:3: salvo.host.ball: drawing is done in a scene's onDraw")
  end)

  it("says what is missing", function()
    screen.folder:write("fonts.conf", "<fontconfig></fontconfig>")
    assertSays(screen:run("--frames 1", "env -u DISPLAY XDG_RUNTIME_DIR=."), 3, "there is no display")
    assertSays(screen:run("--frames 1", "FONTCONFIG_FILE=\"$PWD/fonts.conf\""), 1, "fonts-dejavu-core")
    assertSays(screen:run("--frames 1", "SDL_VIDEODRIVER=dummy"), 1, "libgl1-mesa-dri")
    assertSays(screen:run("--frames 1", "SALVO_SCRIPTS=."), 1, "Set SALVO_SCRIPTS")
  end)

  it("refuses wrong usage and bad files", function()
    screen.folder:write("bad.obj", "v 0 0 0\nf 1 2 3\n")
    assertSays(screen:run "--scene rnage", 2, "the scenes are range, shooter, towers, duel, ")
    assertSays(screen:run "--frames 0", 2, "--frames must be a whole number from 1")
    assertSays(screen:run "--size 640", 2, "--size must be like 1280x720")
    assertSays(screen:run "--fast", 2, "unknown option '--fast'")
    assertSays(screen:run "nowhere", 2, "cannot read 'nowhere'")
    assertSays(screen:run "--level bad.obj", 1, "bad.obj:2:")
    assertSays(screen:run(SMALL .. "--frames 1 --screenshot no/a.png"), 1, "cannot write 'no/a.png'")
  end)
end)
