-- Runs the `salvo` command in temporary folders, for end-to-end specs.
local shell = {}

function shell.quote(word)
  return "'" .. tostring(word):gsub("'", [['\'']]) .. "'"
end

function shell.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

shell.salvo = shell.quote(assert(os.getenv "SALVO", "SALVO must name the command; `make spec` sets it"))

-- For PATH: the folders of the command and of the tests' own busted.
shell.programs = os.getenv("SALVO"):gsub("(.*)/salvo$", "%1:%1/tests")

-- Runs a line of sh, and gives { status, stdout, stderr }.
function shell.run(line)
  local errorPath = os.tmpname()
  local pipe = assert(io.popen(("{ %s\n} 2>%s </dev/null"):format(line, shell.quote(errorPath))))
  local stdout = pipe:read "a"
  local _, ending, code = pipe:close()
  local stderr = shell.read(errorPath)
  os.remove(errorPath)
  -- A sanitizer exits with 1, which must not pass for a script error.
  assert(not stderr:find "Sanitizer", stderr)
  return { status = ending == "exit" and code or 128 + code, stdout = stdout, stderr = stderr }
end

local Folder = {}
Folder.__index = Folder

function shell.newFolder()
  return setmetatable({ path = assert(shell.run("mktemp -d").stdout:match "[^\n]+") }, Folder)
end

function Folder:write(name, text)
  local path = self.path .. "/" .. name
  shell.run("mkdir -p " .. shell.quote(path:match "(.*)/"))
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
  return path
end

function Folder:run(line)
  return shell.run(("cd %s && %s"):format(shell.quote(self.path), line))
end

-- `arguments` is sh text.
function Folder:salvo(arguments)
  return self:run(shell.salvo .. " " .. arguments)
end

function Folder:remove()
  shell.run("rm -r " .. shell.quote(self.path))
end

return shell
