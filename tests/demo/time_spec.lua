-- Going back and forth in time, and quick saves, at the real window.
local desktop = require "tests.demo.desktop"
local shell = require "shell"

local ERROR_RED = 0xFF5050

-- It says which step is on the screen, and counts its shots in `self`.
local SCENE = [[
local salvo = require "salvo"
local host = salvo.host
local Lab = salvo.scene "lab" {
  view = { eye = { 0, 0, 20 }, focus = { 0, 0, 0 }, sky = 0, horizon = 0, fog = 1e9 },
}
function Lab:onUpdate(world)
  if host.wasPressed "Space" then
    self.shots = (self.shots or 0) + 1
    world:launch("shot", { direction = { 1, 0, 0 } })
  end
  if host.wasPressed "C" then world.data.callback = function() end end
  world:emit("tick", { shots = self.shots or 0, inFlight = world.projectileCount })
end
local shown, frames
function Lab:onDraw(world)
  local step = math.floor(world.time * 60 + 0.5)
  shown, frames = step, step == shown and frames + 1 or 0
  if frames == 0 or frames == 10 then print(("%s %d"):format(frames == 0 and "shows" or "rests at", step)) end
end
]]

local function shot(speed, lifeTime, trail)
  return ([[
require("salvo").projectile "shot" {
  startSpeed = %s, maxLifeTime = %s, view = { color = 0xFF00FF, size = 0.6, trail = %s },
}
]]):format(speed, lifeTime or false, trail or 0)
end

describe("the demo's time", function()
  local screen, demo

  local function send(command) assert(screen:xdotool(command)) end

  local function start(arguments)
    demo = screen:start("--json --size 480x270 " .. (arguments or "--save-file game.save --scene lab lab"))
  end

  local function stepOf(event) return math.floor(event.time * 60 + 0.5) end

  local function shownStep() return tonumber(demo:read "err":match ".*shows (%d+)\n") or 0 end

  local function waitForStep(step)
    demo:waitFor("step " .. step, function() return shownStep() >= step end)
  end

  local function restingStep()
    return demo:waitFor("a rest", function() return tonumber(demo:read "err":match "rests at (%d+)\n$") end)
  end

  local function hold(key, isThere)
    send("keydown " .. key)
    demo:waitFor("the key to get there", function() return isThere(shownStep()) end)
    send("keyup " .. key)
    return restingStep()
  end

  local function fire()
    waitForStep(30)
    send "key space"
    return demo:waitForEvent { type = "launch" }
  end

  local function rewindBefore(event)
    return hold("j", function(step) return step < stepOf(event) - 5 end)
  end

  -- A trail fades, so any shade counts.
  local function magentaPixels()
    local dump, count = shell.read(screen.folder.path .. "/Xvfb_screen0"), 0
    local headerSize = string.unpack(">I4", dump)
    for place in dump:gmatch "()[\20-\255][\0-\8][\20-\255]" do
      if (place - 1 - headerSize) % 4 == 0 then count = count + 1 end
    end
    return count
  end

  before_each(function()
    screen = desktop.open()
    screen.folder:write("lab/scene.lua", SCENE)
    screen.folder:write("lab/shot.lua", shot(2))
  end)

  after_each(function()
    local status = screen.process and screen.process:stop() or 0
    local log = screen.process and screen.process:read "err"
    screen:close()
    assert.equal(0, status, log)
  end)

  it("goes back and forth with no events, and replays a shot with an edited script", function()
    start()
    local first = fire()
    waitForStep(stepOf(first) + 20)
    send "key p"
    local present = restingStep()
    demo:newEvents()
    rewindBefore(first)
    assert.equal(present, hold("l", function(step) return step == present end))
    local past = rewindBefore(first)
    assert.same({}, demo:newEvents())

    screen.folder:write("lab/shot.lua", shot(7))
    demo:waitForText "Reloaded 1 script"
    send "click 1 key p"
    local tick = demo:waitForEvent { name = "tick" }
    assert.same({ past, { shots = 0, inFlight = 0 } }, { stepOf(tick), tick.data })
    local second = demo:waitForEvent { type = "launch" }
    assert.same({ first.time, 2, 7 }, { second.time, first.velocity[1], second.velocity[1] })
  end)

  it("drops the rest of a replay when the player takes over", function()
    start()
    local first = fire()
    waitForStep(stepOf(first) + 5)
    rewindBefore(first)
    demo:newEvents()
    send "key --delay 0 t p x t"
    local tick
    repeat tick = demo:waitForEvent { name = "tick" } until tick.time > first.time + 0.5
    assert.equal(0, tick.data.shots)
  end)

  it("shows a trail only at the times when it was there", function()
    screen.folder:write("lab/shot.lua", shot(40, 0.25, 1))
    start()
    local launch = fire()
    local fired = stepOf(launch)
    waitForStep(fired + 90)
    send "key p"
    restingStep()
    assert.equal(0, magentaPixels())
    hold("j", function(step) return step < fired end)
    assert.equal(0, magentaPixels())
    -- Slow motion lets a held key stop within the trail's first moments, after the shot itself has ended.
    send "key t"
    local step = hold("l", function(shown) return shown > fired + 16 end)
    assert.is_true(magentaPixels() > 20, ("no trail %d steps after the shot"):format(step - fired))

    rewindBefore(launch)
    send "key b p"
    waitForStep(fired + 20)
    assert.equal(0, magentaPixels())
  end)

  it("replays the mouse and the keys in the range, to the same shots", function()
    start "--scene range"
    local function shotsUntil(time)
      local shots = {}
      repeat
        local event = demo:waitForEvent { type = "launch" }
        shots[#shots + 1] = event
      until event.time >= time
      return shots
    end
    send "key 1 keydown d mousedown 1"
    local began = demo:waitForEvent { type = "launch" }.time
    for _ = 1, 5 do send "mousemove_relative 25 3 sleep 0.1" end
    local first = shotsUntil(began + 1.5)
    send "keyup d mouseup 1 key p"
    assert.is_true(math.abs(first[#first].velocity[1] - first[1].velocity[1]) > 20, "the mouse turns it")
    -- The oldest moment is the scene's start, so the key can be held for too long.
    send(("keydown j sleep %.0f keyup j"):format(2 * first[#first].time + 3))
    demo:newEvents()
    send "key p"
    shotsUntil(began)
    assert.same(first, shotsUntil(began + 1.5))
  end)

  it("leaves a key to a scene that uses it", function()
    screen.folder:write("lab/scene.lua", (SCENE:gsub('"Space"', '"J"')))
    start()
    waitForStep(30)
    send "key j"
    local launch = demo:waitForEvent { type = "launch" }
    hold("F7", function(step) return step < stepOf(launch) end)
  end)

  it("saves a game that another run goes on from", function()
    start()
    fire()
    send "key p"
    local saved = restingStep()
    send "key F6"
    demo:waitForText "Saved to game.save"
    assert.equal(0, demo:stop())

    start "--save-file game.save lab"
    send "key F9"
    local tick = demo:waitForEvent { name = "tick" }
    assert.same({ saved, { shots = 1, inFlight = 1 } }, { stepOf(tick), tick.data })
    assert.equal("Salvo: lab\n", screen:xdotool("getwindowname " .. screen.window))
  end)

  it("names the mesh of --level in a save, and needs it to load", function()
    local faces = { "v -50 0 -50\nv -50 0 50\nv 50 0 0\nf 1 2 3\n" }
    for index = 1, 5000 do
      local x, z = index % 100 / 10, index // 100 / 10
      faces[#faces + 1] = ("v %g -9 %g\n"):rep(3):format(x, z, x + 0.1, z, x, z + 0.1) .. "f -1 -2 -3\n"
    end
    screen.folder:write("floor.obj", table.concat(faces))
    start "--save-file game.save --level floor.obj"
    send "key F6"
    demo:waitForText "Saved to game.save"
    assert.is_true(#shell.read(screen.folder.path .. "/game.save") < 15000 * 12, "it holds the vertices")
    send "key F9"
    demo:waitForText "Loaded game.save"
    assert.equal(0, demo:stop())
    start "--save-file game.save"
    send "key F9"
    demo:waitForText "Not loaded: game.save: "
  end)

  it("saves in the user's data folder", function()
    screen.prefix = screen.prefix .. 'XDG_DATA_HOME="$PWD/data" '
    start "--scene lab lab"
    send "key F6"
    demo:waitForText "Saved to "
    assert.equal("quick.save\n", screen.folder:run "ls data/salvo".stdout)
  end)

  it("says why it cannot save or load, and loses neither the file nor the game", function()
    local function assertFails(key, text)
      send("key " .. key)
      demo:waitFor(text, function() return demo:read "err":find(text) end)
    end
    local path = screen.folder.path .. "/game.save"
    start()
    fire()
    assertFails("F9", "Not loaded: game.save: No such file")
    send "key F6"
    demo:waitForText "Saved to game.save"
    local good = shell.read(path)
    send "key space c"
    demo:waitForEvent { type = "launch" }
    assertFails("F6", "Not saved: game.save: [^\n]*data.callback is a function")
    demo:waitFor("a red card", function() return screen:count(ERROR_RED) > 20 end)
    assert(good == shell.read(path), "the old save should be untouched")

    screen.folder:write("game.save", good:sub(1, -20))
    assertFails("F9", "Not loaded: game.save: [^\n]*truncated")
    screen.folder:write("game.save", "a letter\n")
    assertFails("F9", "Not loaded: game.save: it is not a save of this demo")
    demo:newEvents()
    assert.same({ shots = 2, inFlight = 2 }, demo:waitForEvent { name = "tick" }.data)

    screen.folder:write("game.save", good)
    send "key F9"
    demo:waitForText "Loaded game.save"
    screen.folder:run "rm game.save && mkdir game.save"
    assertFails("F6", "Not saved: game.save: Is a directory")
    assert.equal("game.save\n", screen.folder:run "ls -d game.save*".stdout)
  end)

  it("keeps snapshots of the storm within 320 MiB", function()
    local result = screen:run "--scene storm --size 160x90 --seconds 10 --draw-every 600 --memory"
    local count, size = result.stderr:match "(%d+) snapshots of (%d+) KiB"
    assert.is_true(tonumber(count) >= 2 and tonumber(size) <= 320 * 1024, result.stderr)
  end)
end)
