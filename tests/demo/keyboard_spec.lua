-- Keys go by their place, and the screen names them as the player's keyboard does.
local desktop = require "tests.demo.desktop"
local shell = require "shell"

local SCENE = [[
local salvo = require "salvo"
local Scene = salvo.scene "keys" { view = { help = { { %q, "Walk" } } } }
function Scene:onUpdate(world)
  for _, key in ipairs { "W", "A", ";", "1", "Space", "Left Mouse" } do
    if salvo.host.wasPressed(key) then
      world:emit("pressed", { key = key, label = salvo.host.keyLabel(key) })
    end
  end
end
]]

describe("the keyboard's layout", function()
  local screen

  before_each(function() screen = desktop.open() end)
  after_each(function() screen:close() end)

  local function prepare(layout, keys)
    assert.equal(0, screen.folder:run(screen.prefix .. "setxkbmap " .. layout).status)
    screen.folder:write("scripts/keys.lua", SCENE:format(keys))
  end

  local function start(layout, keys)
    prepare(layout, keys)
    return screen:start "scripts --scene keys --size 800x450 --json"
  end

  -- Where the amber pixels are in the left half, which has the scene's own help. Only keys' names are amber.
  local function amberPixels()
    local dump, places = shell.read(screen.folder.path .. "/Xvfb_screen0"), {}
    local headerSize = string.unpack(">I4", dump)
    local colorCount = string.unpack(">I4", dump, 77)
    for place in dump:gmatch "()[\0-\80][\110-\190][\190-\255]" do
      local offset = (place - 1 - headerSize - 12 * colorCount) % (800 * 4)
      if offset % 4 == 0 and offset < 400 * 4 then places[#places + 1] = place end
    end
    return table.concat(places, " ")
  end

  local function helpPicture(layout, keys)
    local demo = start(layout, keys)
    assert(screen:xdotool "key F1")
    local last
    local picture = demo:waitFor("the help", function()
      local before = last
      last = amberPixels()
      return #last > 1000 and last == before and last
    end)
    assert.equal(0, demo:stop())
    return picture
  end

  it("puts AZERTY's letters in a scene's help, and leaves other words alone", function()
    local azerty = helpPicture("fr", "WASD, Q, Alt 1")
    assert(azerty == helpPicture("us", "ZQSD, A, Alt 1"), "AZERTY's help should read ZQSD, A, Alt 1")
    assert(azerty ~= helpPicture("us", "WASD, Q, Alt 1"), "the pictures should tell the letters apart")
  end)

  it("changes the menu's hint only if it moves the keys of the hint", function()
    local function menuPicture(layout)
      prepare(layout, "")
      assert.equal(0, screen:run("--size 640x360 --frames 1 --screenshot menu.png").status)
      return shell.read(screen.folder.path .. "/menu.png")
    end
    local qwerty = menuPicture "us"
    assert(menuPicture "de" == qwerty, "QWERTZ has H and Q where QWERTY does")
    assert(menuPicture "fr" ~= qwerty, "AZERTY quits with A")
  end)

  it("gives a scene the label of the key that was pressed", function()
    local demo = start("fr", "")
    for _, case in ipairs {
      { "key z", "W", "Z" }, { "key q", "A", "Q" }, { "key m", ";", "M" }, { "key ampersand", "1", "1" },
      { "key space", "Space", "Space" }, { "click 1", "Left Mouse", "Left Mouse" },
    } do
      assert(screen:xdotool(case[1]))
      assert.same({ key = case[2], label = case[3] }, demo:waitForEvent { name = "pressed" }.data)
    end
  end)
end)
