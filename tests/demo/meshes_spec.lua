-- A designer saves a level while the demo plays.
local desktop = require "tests.demo.desktop"
local models = require "tests.lua.models"

-- It keeps one mesh from its top level, where a restart of the scene alone would not reach.
local SCENE = [[
local salvo = require "salvo"
local prop = salvo.loadMesh "prop.obj"
local Scene = salvo.scene "yard" {}
function Scene:setup(world)
  local level = salvo.loadMesh "level.gltf"
  world:addCollider { shape = level }
  print(("level at %g, prop at %g"):format(level.center.z, prop.center.z))
end
]]

local function prop(z) return ("v 0 0 Z\nv 1 0 Z\nv 0 1 Z\nf 1 2 3\n"):gsub("Z", z) end

describe("a mesh that is saved", function()
  local screen

  before_each(function() screen = desktop.open() end)

  after_each(function()
    local status = screen.process and screen.process:stop()
    local log = screen.process and screen.process:read "err"
    screen:close()
    assert.equal(0, status, log)
  end)

  it("starts the scene again, unless it is broken", function()
    local folder = screen.folder
    folder:write("game/scene.lua", SCENE)
    folder:write("game/prop.obj", prop(1))
    folder:write("game/level.gltf", models.gltf "the%20level.bin")
    folder:write("game/the level.bin", models.squareBytes(2))
    local demo = screen:start "--size 160x90 --scene yard game"
    demo:waitForText "level at 2, prop at 1"
    folder:write("game/the level.bin", models.squareBytes(3))
    demo:waitForText "level at 3, prop at 1"
    folder:write("game/prop.obj", prop(4))
    demo:waitForText "level at 3, prop at 4"
    folder:write("game/level.gltf", models.gltf "other.bin")
    demo:waitForText "cannot read 'game/other.bin'"
    assert.equal(2, select(2, demo:read "err":gsub("Reloaded the meshes", "")))
    folder:write("game/other.bin", models.squareBytes(5))
    demo:waitForText "level at 5, prop at 4"
  end)

  it("is followed when --level names it", function()
    screen.folder:write("level.glb", models.glb(models.squareBytes(0)))
    local demo = screen:start "--json --size 160x90 --level level.glb"
    demo:waitForEvent { type = "launch" }
    screen.folder:write("level.glb", models.glb(models.squareBytes(1)))
    demo:waitForText "Reloaded the meshes"
    demo:newEvents()
    demo:waitForEvent { type = "launch" }
  end)
end)
