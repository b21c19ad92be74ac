---`salvo plot`: flies each prefab at each angle, draws them together and prints their range tables.
local salvo = require "salvo"
local figure = require "tools.plot.figure"
local flights = require "tools.plot.flights"
local host = require "tools.host"
local pattern = require "tools.plot.pattern"
local rangeTable = require "tools.plot.rangeTable"
local text = require "tools.text"

local MAX_FLIGHTS = 24
local DEFAULT_ANGLE = 30
local FARTHEST = 1e6

-- Gives nil if the option is absent.
local function numbers(option, limit, wanted, count)
  local given, list = host.option(option), {}
  if not given then return nil end
  local isValid = true
  for item in (given .. ","):gmatch "(.-)," do
    local number = item:find "^ *[%d.eE+-]+ *$" and tonumber(item)
    if not number or math.abs(number) > limit then isValid = false end
    list[#list + 1] = number or 0
  end
  if not isValid or #list ~= (count or #list) then
    host.misuse("%s takes %s from %s to %s, not '%s'", option, wanted, text.number(-limit),
      text.number(limit), given)
  end
  return list
end

local function vector(option)
  local list = numbers(option, FARTHEST, "three numbers as X,Y,Z, each", 3)
  return list and salvo.vec3(list[1], list[2], list[3])
end

---@class tools.Setup
---@field muzzle any
---@field speed number?
---@field wind any
---@field target { position: any, velocity: any, radius: number, isAim: boolean }?
---@field seconds number
---@field rate number

---@return tools.Setup
local function readSetup()
  local setup = {
    muzzle = salvo.vec3(0, host.option "--height", 0),
    speed = host.option "--speed",
    wind = vector "--wind",
    seconds = host.option "--seconds",
    rate = host.option "--rate",
  }
  local position = vector "--target"
  for _, option in ipairs { "--target-velocity", "--target-radius", "--no-aim" } do
    if host.option(option) and not position then host.misuse("%s needs --target", option) end
  end
  if position == setup.muzzle then host.misuse "--target is at the muzzle" end
  setup.target = position and {
    position = position,
    velocity = vector "--target-velocity" or salvo.vec3(0, 0, 0),
    radius = host.option "--target-radius" or 0.5,
    isAim = not host.option "--no-aim",
  }
  return setup
end

local function readHeadings(setup)
  local angles = numbers("--angle", 90, "angles as A,B, each")
  if not angles and setup.target then
    return { { direction = setup.target.position - setup.muzzle, label = "at the target" } }
  end
  local headings = {}
  for index, angle in ipairs(angles or { DEFAULT_ANGLE }) do
    local direction = salvo.vec3(math.cos(math.rad(angle)), math.sin(math.rad(angle)), 0)
    headings[index] = { direction = direction, label = ("at %s°"):format(text.number(angle)) }
  end
  return headings
end

local function checkName(name, path)
  if salvo.find("projectile", name) then return end
  local names = {}
  for index, prefab in ipairs(salvo.definitions "projectile") do names[index] = prefab.name end
  local known = #names > 0 and "; it has " .. table.concat(names, ", ") or ""
  host.misuse("'%s' has no projectile '%s'%s", path, name, text.suggest(name, names) or known)
end

local reported = {}

local function report(err)
  if not reported[err.message] then host.complain(err.message) end
  reported[err.message] = true
  host.fail()
end

---@param path string
---@param ... string The prefabs' names.
return function(path, ...)
  local names, setup = { ... }, readSetup()
  local headings = readHeadings(setup)
  if #names * #headings > MAX_FLIGHTS then
    host.misuse("that is %d flights, and a plot has room for %d", #names * #headings, MAX_FLIGHTS)
  end
  host.load(path)
  if pattern.isMeant(names) then
    return pattern.plot(names, numbers("--at", 3600, "times as T,U, each"), setup, report)
  end
  for _, name in ipairs(names) do checkName(name, path) end

  local flown, tables = {}, {}
  for _, name in ipairs(names) do
    for _, heading in ipairs(headings) do
      local flight = flights.fly(name, heading.direction, setup, report)
      flight.label = name .. " " .. heading.label
      flown[#flown + 1], tables[#tables + 1] = flight, rangeTable(flight, setup, host.option "--every")
    end
  end
  local output, problem = host.option "--output", host.save(figure(table.concat(names, ", "), flown, setup))
  if problem then
    host.complain(("salvo plot: cannot write '%s': %s"):format(output, problem))
    return host.fail()
  end
  host.print(("%s\n\nWrote %s."):format(table.concat(tables, "\n\n"), output))
end
