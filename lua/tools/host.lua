---What the tools need from the command, which answers in src/cli/tool.c.
local salvo = require "salvo"
local ask = require "tools.ask"

---`STOP` is raised to end a tool that has said why.
local host = { STOP = {} }

---@param name string Such as "--rate".
---@return any
function host.option(name) return ask("option", name) end

---@param path string
---@return string?
function host.read(path) return ask("read", path) end

---@return string # The file names of the manual's pages, a line each.
function host.manualPages() return ask("list", "docs/") end

---@param page string Such as "saves".
---@return string
function host.manualPage(page) return ask("module", "docs." .. page .. ".md") end

---Writes the tool's output file.
---@param text string
---@return string? # Why it could not.
function host.save(text) return ask("save", text) end

---Leaves a text for the tool's next run, which is in another engine.
---@param text string
function host.remember(text) ask("remember", text) end

---@return string?
function host.recall() return ask("recall", "") end

---@return string # Every warning so far, a line each.
function host.warnings() return ask("warnings", "") end

---@param text string
function host.print(text) ask("print", text) end

---Writes to stderr.
---@param text string
function host.complain(text) ask("complain", text) end

---Makes the exit status 1.
function host.fail() ask("fail", "") end

---Ends the tool with exit status 2.
---@param format string
function host.misuse(format, ...)
  ask("misuse", format:format(...))
  error(host.STOP)
end

---Gives scripts the functions that --host names.
function host.standIn()
  local names = host.option "--host"
  for name in (names and names .. "," or ""):gmatch "(.-)," do
    if not name:find "^[%a_][%w_]*$" then host.misuse("--host takes names such as a,b, not '%s'", names) end
    salvo.host[name] = function() end
  end
end

---Loads the user's scripts, or ends the tool with their errors.
---@param path string
function host.load(path)
  host.standIn()
  local ok, message = salvo.load(path)
  for warning in host.warnings():gmatch "[^\n]+" do host.complain("warning: " .. warning) end
  if ok then return end
  host.complain(message --[[@as string]])
  host.fail()
  error(host.STOP)
end

return host
