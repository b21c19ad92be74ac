-- Opens saves in another process, in a sandboxed engine that has met none of the spec's definitions.
local shell = require "shell"

local freshEngine = {}

local function toHex(bytes)
  return (bytes:gsub(".", function(byte) return ("%02x"):format(byte:byte()) end))
end

function freshEngine.fromHex(hex)
  return (hex:gsub("..", function(pair) return string.char(tonumber(pair, 16)) end))
end

local PRELUDE = [[
local salvo = require "salvo"
local function toHex(bytes)
  return (bytes:gsub(".", function(byte) return ("%%02x"):format(byte:byte()) end))
end
local saves = { %s }
for index, hex in ipairs(saves) do
  saves[index] = hex:gsub("..", function(pair) return string.char(tonumber(pair, 16)) end)
end
]]

-- Runs `program`, which has `salvo`, `saves` and `toHex`, beside `files`. Gives the lines that it prints.
function freshEngine.run(saves, program, files)
  local folder, literals = shell.newFolder(), {}
  for index, save in ipairs(saves) do literals[index] = '"' .. toHex(save) .. '"' end
  for name, text in pairs(files or {}) do folder:write(name, text) end
  folder:write("main.lua", PRELUDE:format(table.concat(literals, ",\n")) .. program)
  local result = folder:salvo "run main.lua"
  folder:remove()
  assert(result.status == 0 and result.stderr == "", result.stderr)
  local lines = {}
  for line in result.stdout:gmatch "[^\n]+" do
    if line:find "^Simulated " then break end -- The command's own summary follows.
    table.insert(lines, line)
  end
  return lines
end

return freshEngine
