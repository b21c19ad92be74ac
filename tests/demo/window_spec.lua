-- A designer at the real window, with a folder of their own.
local desktop = require "tests.demo.desktop"

local ERROR_RED, NOTICE_GREEN, MAGENTA = 0xFF5050, 0x50E090, 0xFF00FF

local WEAPONS = [[
local salvo = require "salvo"

-- The range plays itself at first, so it says when the keys have taken over.
local Witness = salvo.component "Witness" {}
function Witness:onUpdate(w)
  if not self.hasSpoken and salvo.host.hasPlayer() and w.state ~= "none" then
    self.hasSpoken = true
    w.world:emit("player", {})
  end
  if w.state ~= "none" then w.world:emit("tick", {}) end
end

salvo.projectile "bullet" { startSpeed = 300 }
for slot, name in ipairs { "gun", "tube" } do
  salvo.weapon(name) {
    clipSize = 50, maxAmmo = 500, fireRate = 20,
    equipAnimTrigger = "equip", reloadAnimTrigger = "reload", reloadAnimDelay = false,
    launchers = { salvo.Launcher { projectilePrefab = slot == 1 and "bullet" or "rocket" } },
    components = { Witness {} },
    view = { slot = slot },
  }
end
]]

local function rocket(climb)
  return ([[
local salvo = require "salvo"
local Rocket = salvo.projectile "rocket" { maxLifeTime = false, collisionMask = { "nothing" } }
function Rocket:calculateVelocity() return 0, %s, 0 end
function Rocket:onUpdate(p) p.world:emit("rocket", { id = p.id, climb = p.velocity.y }) end
]]):format(climb)
end

describe("the window", function()
  local screen, demo

  local function press(keys) assert(screen:xdotool("key " .. keys)) end

  local function waitForColor(color)
    demo:waitFor("a colour", function() return screen:count(color) > 20 end)
  end

  local function waitForNoColor(color)
    demo:waitFor("a colour to go", function() return screen:count(color) == 0 end)
  end

  local function takeOver()
    press "1"
    demo:waitForEvent { name = "player" }
  end

  local function waitForClimb(id, climb)
    repeat
      local data = demo:waitForEvent { name = "rocket" }.data
    until data.id == id and data.climb == climb
  end

  before_each(function()
    screen = desktop.open()
    screen.folder:write("my scripts/weapons.lua", WEAPONS)
    screen.folder:write("my scripts/rocket.lua", rocket(1))
  end)

  after_each(function()
    local status = screen.process and screen.process:stop()
    local log = screen.process and screen.process:read "err"
    screen:close()
    assert.equal(0, status, log)
  end)

  it("fires, reloads and switches, and changes a rocket in flight as its script is saved", function()
    demo = screen:start "--json --size 480x270 'my scripts'"
    takeOver()
    assert(screen:xdotool "click 1")
    demo:waitForEvent { type = "fire", name = "gun" }
    press "r"
    demo:waitForEvent { type = "anim", name = "reload" }
    -- Only the range's animation can end this weapon's reload.
    assert(screen:xdotool "mousedown 1")
    demo:waitForEvent { type = "fire", name = "gun" }
    assert(screen:xdotool "mouseup 1")
    press "2"
    demo:waitForEvent { type = "anim", name = "equip" }
    assert(screen:xdotool "click 1")
    local id = demo:waitForEvent { type = "launch", prefab = "rocket" }.projectile
    waitForClimb(id, 1)

    screen.folder:write("my scripts/rocket.lua", rocket(2))
    waitForClimb(id, 2)
    demo:waitForText "Reloaded 1 script"
    assert.equal(0, screen:count(ERROR_RED))

    screen.folder:write("my scripts/rocket.lua", rocket "3 +")
    demo:waitForText "my scripts/rocket.lua:3:"
    waitForColor(ERROR_RED)
    demo:newEvents()
    waitForClimb(id, 2)

    screen.folder:write("my scripts/rocket.lua", rocket(4))
    waitForClimb(id, 4)
    waitForNoColor(ERROR_RED)

    screen.folder:write("my scripts/rocket.lua", rocket "self.speed * 2")
    demo:waitForText "attempt to perform arithmetic"
    waitForColor(ERROR_RED)
    screen.folder:write("my scripts/rocket.lua", rocket(5))
    waitForClimb(id, 5)
    waitForNoColor(ERROR_RED)
  end)

  it("waits for a broken folder, and takes up new scenes and weapons", function()
    screen.folder:write("my scripts/rocket.lua", rocket "+")
    demo = screen:start "--json --size 480x270 'my scripts'"
    waitForColor(ERROR_RED)
    screen.folder:write("my scripts/rocket.lua", rocket(1))
    demo:waitForEvent { name = "tick" }
    takeOver()

    screen.folder:write("my scripts/new.lua", [[
      local salvo = require "salvo"
      salvo.weapon "club" { fireType = "custom", view = { slot = 3 }, onUpdate = function(_, w)
        w.world:emit("club", {})
      end }
      salvo.scene "mine" {
        onDraw = function() salvo.host.ball({ 0, 3, 0 }, 10, 0xFF00FF, 1) end,
        view = { fog = 1e9 },
      }
    ]])
    demo:waitForEvent { name = "club" }
    press "3"
    assert(screen:xdotool "click 1")
    demo:waitForEvent { type = "fire", name = "club" }

    press "Escape 2"
    waitForColor(MAGENTA)
    assert.equal("Salvo: mine\n", screen:xdotool("getwindowname " .. screen.window))
    waitForNoColor(NOTICE_GREEN)
    local before = screen:count(MAGENTA)
    assert(screen:xdotool(("windowmove %s 0 0 windowsize %s 768 432"):format(screen.window, screen.window)))
    demo:waitFor("a larger ball", function() return screen:count(MAGENTA) > 2 * before end)
  end)

  it("pauses and takes single steps", function()
    screen.folder:write("my scripts/clock.lua", [[
      local salvo = require "salvo"
      salvo.scene "clock" {
        onUpdate = function(self, world) world:emit("tick", {}) end,
        onDraw = function(self, world)
          self.frames = world.time == self.time and self.frames + 1 or 0
          self.time = world.time
          if self.frames == 30 then print(("still after %.0f steps"):format(world.time * 60)) end
        end,
      }
    ]])
    demo = screen:start "--json --size 160x90 --scene clock 'my scripts'"
    demo:waitForEvent { name = "tick" }
    press "p"
    local steps = demo:waitFor("a pause", function() return demo:read "err":match "after (%d+) steps" end)
    press "n"
    demo:waitForText(("still after %d steps"):format(steps + 1))
    demo:newEvents()
    press "p"
    demo:waitForEvent { name = "tick" }
    demo:waitForEvent { name = "tick" }
  end)
end)
