---Starts a tool of the `salvo` command. The tools' modules have a `require` of their own, so that they stay
---apart from the scripts that they load.
local salvo = require "salvo"

local ask = salvo.host.salvoTool
salvo.host.salvoTool = nil

local loaded = { salvo = salvo, ["tools.ask"] = ask }
local environment = setmetatable({}, { __index = _G })

function environment.require(name)
  if not loaded[name] then
    loaded[name] =
      assert(load(ask("module", name), "@" .. name:gsub("%.", "/") .. ".lua", "t", environment))()
  end
  return loaded[name]
end

local host = environment.require "tools.host"
local ok, problem = pcall(environment.require("tools." .. ask("name", "") .. ".init"), ...)
if not ok and problem ~= host.STOP then error(problem, 0) end
ask("done", "")
