---Tells two machines whether they have loaded the same scripts.
local loader = require "salvo.core.loader"
local native = require "salvo.core.native"
local salvo = require "salvo"
local tables = require "salvo.core.tables"

local fingerprint = {}

local MAX_SHOWN = 20

-- Lua reads every kind of line end as "\n", in long strings too, so this changes no script's meaning.
local function hashOf(text)
  local plain = text:gsub("^\239\187\191", ""):gsub("\r\n?", "\n")
  return ("%016x"):format(native.hashText(plain:match "^.*%S" or ""))
end

local function printable(text)
  return (text:gsub("[\0-\31\127]", function(character) return ("\\%d"):format(character:byte()) end))
end

local function nameOf(script)
  local folder = script.root:gsub("/?$", "/", 1)
  local isInside = not script.isText and script.path:sub(1, #folder) == folder
  return printable(isInside and script.path:sub(#folder + 1) or script.path)
end

---@return string # A line with the version, and one with the hash and the name of each script.
function fingerprint.take()
  local lines = {}
  for _, script in pairs(loader.scripts) do
    -- A server and a client may well be different programs.
    if script and (not script.isProgram or script.slots[1]) then
      lines[#lines + 1] = ("%s %s\n"):format(hashOf(script.text), nameOf(script))
    end
  end
  table.sort(lines)
  return ("salvo %s\n%s"):format(salvo.version, table.concat(lines))
end

local LINE = "^(" .. ("%x"):rep(16) .. ") ([^\n]+)\n()"

-- Files in two folders may share a name, which then has both hashes.
local function parse(text)
  local version, at = text:match "^salvo ([%w.+-]+)\n()"
  local hashes = {}
  while version and at <= #text do
    local hash, name, after = text:match(LINE, at)
    if not hash then return nil, hashes end
    hashes[name], at = (hashes[name] or "") .. hash, after
  end
  return version, hashes
end

---@param other string
---@return string? # A line for each difference.
function fingerprint.compare(other)
  if type(other) ~= "string" then
    salvo.fail("a fingerprint must be a string, got " .. native.typeName(other))
  end
  local theirVersion, theirs = parse(other)
  if not theirVersion then
    salvo.fail "this is not a fingerprint that salvo.fingerprint gave"
  end
  local version, ours = parse(fingerprint.take())
  local lines = {}
  if version ~= theirVersion then
    lines[1] = ("Salvo is %s here and %s there"):format(version, theirVersion)
  end
  for _, name in ipairs(tables.sortedKeys(tables.assign(ours, tables.assign(theirs)))) do
    local fault = not ours[name] and "is loaded only there" or not theirs[name] and "is loaded only here"
      or ours[name] ~= theirs[name] and "differs"
    if fault then lines[#lines + 1] = printable(name) .. " " .. fault end
  end
  local shown = table.concat(lines, "\n", 1, math.min(#lines, MAX_SHOWN))
  if #lines > MAX_SHOWN then return ("%s\nand %d more"):format(shown, #lines - MAX_SHOWN) end
  return lines[1] and shown or nil
end

return fingerprint
