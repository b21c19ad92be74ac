-- The option posts the event that SDL sends for a dropped file.
local desktop = require "tests.demo.desktop"

local FAN = [[
<bulletml><action label="top">
  <repeat><times>5</times><action>
    <fire><direction type="sequence">10</direction><speed>2</speed><bullet/></fire>
  </action></repeat>
</action></bulletml>
]]

describe("a dropped file", function()
  local screen
  lazy_setup(function() screen = desktop.open() end)
  lazy_teardown(function() screen:close() end)

  local function drop(arguments)
    local result = screen:run("--size 160x90 --frames 240 --draw-every 60 --json --bulletml " .. arguments)
    return result, select(2, result.stdout:gsub('"type":"launch"[^\n]*"droppedBullet"', ""))
  end

  it("plays, and again once its bullets have left, with the bundled scripts or a designer's", function()
    screen.folder:write("é fan.xml", FAN)
    screen.folder:write("game/empty.lua", "")
    for _, folder in ipairs { "", "game" } do
      local result, launches = drop("'é fan.xml' " .. folder)
      assert.same({ 0, "Playing é fan.xml\n", 10 }, { result.status, result.stderr, launches })
    end
  end)

  it("gives its error if it is bad, and the scene plays on", function()
    screen.folder:write("bad.xml", (FAN:gsub("speed>", "sped>")))
    for file, message in pairs { ["bad.xml"] = "bad.xml:3:", ["missing.xml"] = "missing.xml" } do
      local result, launches = drop(file .. " --scene range")
      assert.same({ 1, 0 }, { result.status, launches })
      assert.truthy(result.stderr:find(message, 1, true), result.stderr)
      assert.truthy(result.stdout:find '"type":"fire"')
    end
  end)
end)
