-- As much of busted's three C modules as it needs to run one file, since Debian has none of them for Windows.
local function attributes(path, name)
  local file = io.open(path)
  if not file then return nil end
  file:close()
  return name and "file" or { mode = "file" }
end

package.loaded.lfs = {
  attributes = attributes,
  symlinkattributes = attributes,
  currentdir = function() return os.getenv "SALVO_ROOT" end,
  chdir = function(path) return path == "./" or path == "." or path == ".\\" end,
}
package.loaded.system = { gettime = os.clock, monotime = os.clock }
package.loaded["term.core"] = { isatty = function() return false end }

-- Ends a spec that needs a POSIX shell, with a status that tests/platforms/windows.sh knows.
local function leaveOut() os.exit(77) end
package.preload.shell = leaveOut
rawset(io, "popen", leaveOut)
rawset(os, "execute", leaveOut)
