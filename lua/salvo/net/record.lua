---A shot as bytes, and back. Reading changes nothing. docs/records.md gives the format.
local bytes = require "salvo.net.bytes"
local native = require "salvo.core.native"
local salvo = require "salvo"

local record = {}

local VERSION = 1
local MAX_BYTES, MAX_VOLLEYS, MAX_COUNT = 16384, 1000, 10000
local LARGEST = native.largestMagnitude
local MICROSECONDS = 1e6
-- A position that floats would move by more than this is written in doubles.
local FLOAT_ERROR = 1e-4

local integer, refuse = bytes.integer, bytes.refuse
local FLOAT, SEED, WEAPON = bytes.packed "<f", bytes.packed "<I2", bytes.name "weapon"
local NUMBER = bytes.within(integer, "the shot's number", 1, 2 ^ 53)
local TIME = bytes.within(integer, "the time", 0, 2 ^ 53)

-- In the order of their bits, of which the first seven take one byte.
local OPTIONAL = {
  { "prefab", bytes.name "projectile" },
  { "count", bytes.within(integer, "count", 2, MAX_COUNT) },
  { "spread", bytes.within(FLOAT, "spread", 0, LARGEST) },
  { "aim", integer },
  { "speed", bytes.within(FLOAT, "speed", 0, LARGEST) },
  { "inheritVelocity", bytes.floats },
  { "damageScale", bytes.within(bytes.packed "<d", "damageScale", 0, LARGEST) },
  { "aimPoint", bytes.doubles },
  { "with", bytes.components },
  { "team", bytes.value "team" },
  { "userId", integer },
  { "owner", integer },
  { "data", bytes.value "data" },
}
local IS_FAR = 1 << #OPTIONAL
local IS_PREDICTED, HAS_WEAPON, ANNOUNCES, HAS_SEVERAL, MODE_SHIFT = 1, 2, 4, 8, 4

local function writeVolley(volley)
  local position = bytes.floats.write(volley.position)
  local isFar = bytes.floats.read { text = position, at = 1 }:distance(volley.position) > FLOAT_ERROR
  local flags = isFar and IS_FAR or 0
  local text = (isFar and bytes.doubles.write(volley.position) or position)
    .. bytes.direction.write(volley.direction)
  for index, field in ipairs(OPTIONAL) do
    local value = volley[field[1]]
    if value ~= nil then flags, text = flags | 1 << index - 1, text .. field[2].write(value) end
  end
  return integer.write(flags) .. text
end

---@param shot salvo.Shot
---@return string
function record.write(shot)
  local several = #shot.volleys > 1
  if #shot.volleys > MAX_VOLLEYS then
    salvo.fail(("a record holds up to %d launchers"):format(MAX_VOLLEYS))
  end
  local parts = {
    string.char(VERSION),
    integer.write((shot.mode or 0) << MODE_SHIFT | (shot.predicted and IS_PREDICTED or 0)
      | (shot.weapon and HAS_WEAPON or 0) | (shot.announces and ANNOUNCES or 0)
      | (several and HAS_SEVERAL or 0)),
    integer.write(shot.shooter),
    integer.write(shot.number),
    integer.write(math.floor(shot.time * MICROSECONDS + 0.5)),
    SEED.write(shot.seed),
    shot.weapon and WEAPON.write(shot.weapon) or "",
    several and integer.write(#shot.volleys) or "",
  }
  for _, volley in ipairs(shot.volleys) do parts[#parts + 1] = writeVolley(volley) end
  local text = table.concat(parts)
  if #text > MAX_BYTES then
    salvo.fail(("a record holds up to %d bytes, and this shot needs %d"):format(MAX_BYTES, #text))
  end
  return text
end

local function isTeam(value)
  return math.type(value) == "integer" or type(value) == "string" and value ~= "" and not value:find "\0"
end

local function readVolley(reader, shot)
  local flags = integer.read(reader)
  if flags >> #OPTIONAL > 1 then refuse "it has fields that its version does not" end
  local volley = { position = (flags & IS_FAR ~= 0 and bytes.doubles or bytes.floats).read(reader) }
  volley.direction = bytes.direction.read(reader)
  for index, field in ipairs(OPTIONAL) do
    if flags >> index - 1 & 1 == 1 then volley[field[1]] = field[2].read(reader) end
  end
  if not shot.mode and (not volley.prefab or volley.count or volley.spread) then
    refuse "only a weapon's shot has rays, a count or a spread"
  end
  if volley.aim and volley.aimPoint then refuse "it aims at both a target and a point" end
  if volley.team ~= nil and not isTeam(volley.team) then refuse "a team is not a name or an integer" end
  return volley
end

local function readHeader(reader)
  local version = integer.read(reader)
  if version ~= VERSION then
    salvo.fail(("the record is in format %d, and this release reads format %d"):format(version, VERSION))
  end
  local flags = integer.read(reader)
  local shot = { predicted = flags & IS_PREDICTED ~= 0, announces = flags & ANNOUNCES ~= 0, volleys = {} }
  shot.mode = flags >> MODE_SHIFT > 0 and flags >> MODE_SHIFT or nil
  shot.shooter = integer.read(reader)
  shot.number = NUMBER.read(reader)
  shot.time = TIME.read(reader) / MICROSECONDS
  shot.seed = SEED.read(reader)
  shot.weapon = flags & HAS_WEAPON ~= 0 and WEAPON.read(reader) or nil
  if shot.mode and not shot.weapon or shot.announces and not shot.mode then refuse "its flags disagree" end
  if shot.predicted and shot.shooter == 0 then refuse "nobody could have predicted it" end
  if shot.mode and shot.mode > math.max(1, #(salvo.find("weapon", shot.weapon).fireModes or {})) then
    salvo.fail(("the record names fire mode %d, which weapon '%s' lacks here"):format(shot.mode, shot.weapon))
  end
  return shot, flags & HAS_SEVERAL ~= 0
end

local VOLLEYS = bytes.within(integer, "the number of launchers", 2, MAX_VOLLEYS)

---@param world salvo.World
---@param text string
---@return salvo.Shot
function record.read(world, text)
  if type(text) ~= "string" then salvo.fail("a record must be a string, got " .. native.typeName(text)) end
  if #text > MAX_BYTES then refuse("it is longer than %d bytes", MAX_BYTES) end
  local reader = { text = text, at = 1, world = world }
  local shot, hasSeveral = readHeader(reader)
  local total = 0
  for index = 1, hasSeveral and VOLLEYS.read(reader) or 1 do
    shot.volleys[index] = readVolley(reader, shot)
    total = total + (shot.volleys[index].count or 1)
  end
  if total > MAX_COUNT then salvo.fail(("a record holds up to %d projectiles or rays"):format(MAX_COUNT)) end
  if reader.at <= #text then refuse "it goes on after its end" end
  return shot
end

local function haveSameFields(a, b)
  for _, field in ipairs(OPTIONAL) do
    local name, write = field[1], field[2].write
    local isMeasured = name == "spread" or name == "speed" or name == "inheritVelocity"
    if not isMeasured and a[name] ~= b[name] then
      if a[name] == nil or b[name] == nil or write(a[name]) ~= write(b[name]) then return false end
    end
  end
  return true
end

local ZERO = salvo.vec3(0, 0, 0)
-- The same range at which a weapon's spread is measured.
local RANGE = 100

local function missBetween(a, b)
  local speed = a.prefab and salvo.find("projectile", a.prefab).startSpeed or 0
  local drift = math.abs((a.speed or speed) - (b.speed or speed))
    + (a.inheritVelocity or ZERO):distance(b.inheritVelocity or ZERO)
  return a.position:distance(b.position) + a.direction:distance(b.direction) * RANGE
    + math.abs((a.spread or 0) - (b.spread or 0)) + (drift > 0 and drift / (a.speed or speed) * RANGE or 0)
end

---Their times do not count: to move a shot along its own path would show part of its flight twice.
---@param a salvo.Shot
---@param b salvo.Shot
---@param tolerance number How far apart straight flights may be after 100 m.
---@return boolean
function record.agree(a, b, tolerance)
  if a.weapon ~= b.weapon or a.mode ~= b.mode or a.seed ~= b.seed or #a.volleys ~= #b.volleys then
    return false
  end
  for index, volley in ipairs(a.volleys) do
    local other = b.volleys[index]
    if not haveSameFields(volley, other) or missBetween(volley, other) > tolerance then return false end
  end
  return true
end

return record
