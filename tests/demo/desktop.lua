-- An Xvfb screen of the spec's own, and the demo running on it.
local json = require "dkjson"
local shell = require "shell"

local desktop = { demo = shell.quote((os.getenv "SALVO" or "") .. "-demo") }

local XVFB = "Xvfb -displayfd 1 -noreset -nolisten tcp -fbdir . -screen 0 800x600x24"
local PATIENCE_SECONDS = 90

local function readIfThere(path)
  local file <close> = io.open(path, "rb")
  return file and file:read "a" or ""
end

-- Gives what `probe` gives, once that is something.
function desktop.waitFor(what, probe, explain)
  local deadline = os.time() + PATIENCE_SECONDS
  repeat
    local found = probe()
    if found then return found end
    os.execute "sleep 0.05"
  until os.time() > deadline
  error(("gave up waiting for %s\n%s"):format(what, explain and explain() or ""), 2)
end

local Process = {}
Process.__index = Process

local function spawn(folder, name, command)
  local self = setmetatable({ stem = folder.path .. "/" .. name, cursor = 1 }, Process)
  local line = "rm -f NAME.*; (%s >NAME.out 2>NAME.err & echo $! >NAME.id; wait $!; echo $? >NAME.status)"
  folder:run(line:gsub("NAME", name):format(command) .. " >/dev/null 2>&1 &")
  self.id = desktop.waitFor(name, function() return self:read "id":match "(%d+)\n" end)
  return self
end

function Process:read(stream) return readIfThere(self.stem .. "." .. stream) end

function Process:status() return tonumber(self:read "status") end

function Process:waitFor(what, probe)
  return desktop.waitFor(what, function()
    local hasEnded, found = self:status(), probe()
    assert(found or not hasEnded, ("it ended before %s\n%s"):format(what, self:read "err"))
    return found
  end, function() return self:read "err" end)
end

-- The events that have been written since the last call.
function Process:newEvents()
  local events = {}
  for line, after in self:read "out":gmatch("([^\n]*)\n()", self.cursor) do
    events[#events + 1], self.cursor = assert(json.decode(line)), after
  end
  return events
end

-- Passes over events until one has all these fields.
function Process:waitForEvent(fields)
  local function matches(event)
    for key, value in pairs(fields) do
      if event[key] ~= value then return false end
    end
    return true
  end
  return self:waitFor(json.encode(fields), function()
    for line, after in self:read "out":gmatch("([^\n]*)\n()", self.cursor) do
      self.cursor = after
      local event = assert(json.decode(line))
      if matches(event) then return event end
    end
  end)
end

function Process:waitForText(text)
  self:waitFor(text, function() return self:read "err":find(text, 1, true) end)
end

function Process:stop()
  if not self:status() then shell.run("kill " .. self.id) end
  return self:waitFor("its end", function() return self:status() end)
end

local Screen = {}
Screen.__index = Screen

function desktop.open()
  local self = setmetatable({ folder = shell.newFolder() }, Screen)
  local server = spawn(self.folder, "xvfb", XVFB)
  self.server = server
  local number = server:waitFor("a display", function() return server:read "out":match "(%d+)\n" end)
  self.prefix = ("env -u WAYLAND_DISPLAY DISPLAY=:%s LIBGL_ALWAYS_SOFTWARE=1 "):format(number)
    .. "SDL_AUDIODRIVER=dummy "
  return self
end

function Screen:run(arguments, settings)
  return self.folder:run(("%s%s %s %s"):format(self.prefix, settings or "", desktop.demo, arguments))
end

function Screen:xdotool(arguments)
  local result = self.folder:run(self.prefix .. "xdotool " .. arguments)
  return result.status == 0 and result.stdout
end

-- Starts the demo, and gives it the keyboard and the mouse.
function Screen:start(arguments, settings)
  local command = ("%s%s %s %s"):format(self.prefix, settings or "", desktop.demo, arguments)
  self.process = spawn(self.folder, "demo", command)
  self.window = self.process:waitFor("a window", function()
    return (self:xdotool "search --onlyvisible --name '^Salvo: '" or ""):match "%d+"
  end)
  assert(self:xdotool(("windowfocus --sync %s mousemove --window %s 80 45"):format(self.window, self.window)))
  return self.process
end

-- How many pixels of the screen have exactly this colour.
function Screen:count(color)
  local dump, count = readIfThere(self.folder.path .. "/Xvfb_screen0"), 0
  local headerSize, pattern = string.unpack(">I4", dump), string.pack("<I3", color):gsub("%W", "%%%0")
  for position in dump:gmatch("()" .. pattern) do
    if (position - 1 - headerSize) % 4 == 0 then count = count + 1 end
  end
  return count
end

function Screen:close()
  if self.process then self.process:stop() end
  self.server:stop()
  self.folder:remove()
end

return desktop
