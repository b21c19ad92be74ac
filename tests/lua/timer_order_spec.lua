local scripts = require "scripts"
local shell = require "shell"

describe("timers as keys in the sandbox", function()
  it("go in the order in which they were started, and a prediction changes nothing of them", function()
    local folder = shell.newFolder()
    finally(function() folder:remove() end)
    folder:write("main.lua", scripts.header .. [[
      local Idle = { wait = function() end }
      salvo.projectile "timed" { onLaunch = function(_, p)
        for i = 1, 5 do p:after(i / 10, Idle, "wait") end
      end }
      local function play(predicts)
        local world, timers, order, texts = salvo.newWorld(), {}, {}, {}
        world:after(1, Idle, "wait"):cancel()
        if predicts then world:predict "timed" end
        for i = 1, 6 do timers[world:after(1, Idle, "wait")] = i end
        for timer, i in pairs(timers) do order[#order + 1], texts[i] = i, tostring(timer) end
        return table.concat(order), table.concat(texts)
      end
      local order, texts = play(false)
      local predictedOrder, predictedTexts = play(true)
      print(order, predictedOrder, texts == predictedTexts)]])
    scripts.assertHas(folder:run(shell.salvo .. " run main.lua").stdout, "123456\t123456\ttrue")
  end)
end)
