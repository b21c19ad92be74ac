-- What the demo plays, as SDL's disk driver writes it: pairs of floats, left and right.
local desktop = require "tests.demo.desktop"

local TO_DISK = "SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE=sound.raw"
local SECOND = 44100 * 8

local SCENE = [[
local salvo = require "salvo"
salvo.effect "pop" { view = { radius = 1 } }
local Scene = salvo.scene "yard" { view = { eye = { 0, 0, 0 }, focus = { 0, 0, -1 } } }
function Scene:setup() end
function Scene:onUpdate(world)
  if salvo.host.wasPressed "A" then world:effect("pop", { -10, 0, 0 }) end
  if salvo.host.wasPressed "D" then world:effect("pop", { 10, 0, 0 }) end
end
]]

describe("sound", function()
  local screen, demo, heard

  -- The peak of each side, from the last call until a second from now.
  local function listen()
    local path = screen.folder.path .. "/sound.raw"
    local file <close> = demo:waitFor("a file", function() return io.open(path, "rb") end)
    local last = (file:seek "end" + SECOND) // 8 * 8
    demo:waitFor("more sound", function() return file:seek "end" >= last end)
    file:seek("set", heard)
    local bytes, left, right = file:read(last - heard), 0, 0
    heard = last
    for position = 1, #bytes, 8 do
      local a, b = string.unpack("ff", bytes, position)
      assert(math.abs(a) <= 1 and math.abs(b) <= 1)
      left, right = math.max(left, math.abs(a)), math.max(right, math.abs(b))
    end
    return left, right
  end

  local function pop(key)
    assert(screen:xdotool("key " .. key))
    demo:waitForEvent { type = "effect" }
    return listen()
  end

  before_each(function()
    screen, heard = desktop.open(), 0
    screen.folder:write("game/scene.lua", SCENE)
  end)

  after_each(function() screen:close() end)

  it("comes from where an event is, and not while scrubbing or muted", function()
    demo = screen:start("--json --size 160x90 --scene yard game", TO_DISK)
    assert.same({ 0, 0 }, { listen() })
    local left, right = pop "a"
    assert.is_true(left > 0.02 and left > 2 * right)
    left, right = pop "d"
    assert.is_true(right > 0.02 and right > 2 * left)

    assert(screen:xdotool "keydown j sleep 3 keyup j keydown l sleep 4 keyup l")
    assert.same({ 0, 0 }, { listen() })

    assert(screen:xdotool "key F5 m")
    demo:waitForText "Sound off"
    assert.same({ 0, 0 }, { pop "a" })
    assert(screen:xdotool "key m")
    assert.is_true(pop "a" > 0.02)
  end)

  it("is left out in silence where there is no device", function()
    screen.folder:write("no-cards.conf", "")
    for _, driver in ipairs { "alsa ALSA_CONFIG_PATH=$PWD/no-cards.conf", "unheard-of" } do
      local result = screen:run("--size 160x90 --scene yard --frames 5 game", "SDL_AUDIODRIVER=" .. driver)
      assert.same({ 0, "" }, { result.status, result.stderr })
    end
  end)
end)
