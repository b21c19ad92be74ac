-- Tries a page of the manual in a temporary folder that has scripts/ in it.
--
-- Its `lua` blocks are joined into one file, at their own line numbers, which `salvo run` must run without an
-- error or a warning. In a `console` block each "$ " line is run, and must print the lines below it, where
-- "..." stands for anything. A comment before a block changes what is done with it:
--
--   <!-- file: a/b.lua -->   it is written to that file, beside the commands
--   <!-- from: demo/x.c -->  it must be an excerpt of that file of the repository
--   <!-- fails: text -->     it is run alone, and must fail with that text
local markdown = require "markdown"
local shell = require "shell"

local manual = {}

local ROOT = shell.run("pwd").stdout:match "[^\n]+"

local function readIfThere(path)
  local ok, text = pcall(shell.read, path)
  return ok and text or nil
end

local function textOf(block) return table.concat(block.lines, "\n") .. "\n" end

local function squeezed(text) return (text:gsub("%s+", " ")) end

local Trial = {}
Trial.__index = Trial

function Trial:complain(line, format, ...)
  table.insert(self.problems, ("%s:%d: " .. format):format(self.path, line, ...))
end

function Trial:runLua(blocks)
  local lines = {}
  for _, block in ipairs(blocks) do
    for number = #lines + 1, block.line do lines[number] = "" end
    table.move(block.lines, 1, #block.lines, block.line + 1, lines)
  end
  local name = self.path:match "[^/]*$"
  self.folder:write(name, table.concat(lines, "\n"))
  return self.folder:salvo("run " .. shell.quote(name))
end

local function matches(expected, actual)
  local pattern = expected:gsub("%p", "%%%0"):gsub("%%%.%%%.%%%.\n?", ".-")
  return actual:find("^" .. pattern .. "$") ~= nil
end

-- Each command has a shell of its own, so `cd` is followed here.
function Trial:runCommand(line, command, expected)
  self.inside = command:match "^cd (%S+)$" or self.inside
  if command:find "^cd " then return end
  local result = self.folder:run(("cd %s && PATH=%s:$PATH && { %s\n} 2>&1"):format(self.inside,
    shell.quote(shell.programs), command))
  if not matches(expected, result.stdout) then
    self:complain(line, "`%s` prints\n%s", command, result.stdout)
  elseif result.status ~= 0 and not expected:find "%.lua:%d+: " then
    self:complain(line, "`%s` exits with %d, but the page shows no error", command, result.status)
  end
end

function Trial:runConsole(block)
  local commands = {}
  for index, line in ipairs(block.lines) do
    if line:find "^%$ " then
      table.insert(commands, { line = block.line + index, text = line:sub(3), output = "" })
    elseif #commands > 0 then
      commands[#commands].output = commands[#commands].output .. line .. "\n"
    end
  end
  for _, command in ipairs(commands) do self:runCommand(command.line, command.text, command.output) end
end

local directives = {}

function directives.file(trial, block)
  trial.folder:write(trial.inside .. "/" .. block.argument, textOf(block))
end

function directives.from(trial, block)
  if not squeezed(readIfThere(block.argument) or ""):find(squeezed(textOf(block)), 1, true) then
    trial:complain(block.line, "this is not an excerpt of %s", block.argument)
  end
end

function directives.fails(trial, block)
  local result = trial:runLua { block }
  if result.status ~= 1 or not result.stderr:find(block.argument, 1, true) then
    trial:complain(block.line, "this should fail with '%s', but gives\n%s", block.argument, result.stderr)
  end
end

function Trial:runBlocks()
  local joined = {}
  for _, block in ipairs(self.page.blocks) do
    if directives[block.directive] then
      directives[block.directive](self, block)
    elseif block.language == "lua" then
      table.insert(joined, block)
    elseif block.language == "console" then
      self:runConsole(block)
    end
  end
  local result = self:runLua(joined)
  if result.status ~= 0 or result.stderr ~= "" then
    self:complain(tonumber(result.stderr:match "%.md:(%d+):") or 1, "the examples fail:\n%s", result.stderr)
  end
end

-- A picture that the page's commands draw must be the one that it shows. SALVO_REDRAW=1 makes it so.
function Trial:comparePicture(link, path)
  local drawn = readIfThere(("%s/%s/%s"):format(self.folder.path, self.inside, path:match "[^/]*$"))
  if not drawn or drawn == readIfThere(path) then return end
  if os.getenv "SALVO_REDRAW" ~= "1" then
    return self:complain(link.line, "the commands draw another %s; `make generate` redraws it", link.target)
  end
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(drawn))
end

function Trial:followLink(link)
  local file, anchor = link.target:match "^([^#]*)#?(.*)$"
  local path = file == "" and self.path or (self.path:match "^.*/" or "") .. file
  if file:find "%.svg$" then self:comparePicture(link, path) end
  if not io.open(path) then
    self:complain(link.line, "there is no %s", link.target)
  elseif anchor ~= "" and path:find "%.md$" and not markdown.parse(shell.read(path)).anchors[anchor] then
    self:complain(link.line, "%s has no heading for #%s", path, anchor)
  end
end

-- Gives the page's problems, each as "page:line: message".
function manual.try(path)
  local trial = setmetatable({ path = path, problems = {}, folder = shell.newFolder(), inside = "." }, Trial)
  trial.page = markdown.parse(shell.read(path))
  trial.folder:run(("cp -R %s ."):format(shell.quote(ROOT .. "/scripts")))
  trial:runBlocks()
  for _, link in ipairs(trial.page.links) do
    if not link.target:find "^%a+:" then trial:followLink(link) end
  end
  trial.folder:remove()
  return trial.problems
end

return manual
