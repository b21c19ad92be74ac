---`salvo balance`: measures every weapon against targets at ranges. With --against it is run twice, the first
---time for the other scripts, since both define the same names.
local salvo = require "salvo"
local Duel = require "tools.balance.duel"
local chart = require "tools.balance.chart"
local host = require "tools.host"
local measure = require "tools.balance.measure"
local report = require "tools.balance.report"
local text = require "tools.text"

local FORMATS = { table = report.table, csv = report.csv, svg = chart }
local LEAST_RANGE, GREATEST_RANGE, MAX_RANGES = 0.1, 100000, 12

---@class tools.Result: tools.Figures
---@field weapon string
---@field mode string Empty for a weapon with only one.
---@field target string Empty for the plain dummy.
---@field health? number
---@field range number
---@field before? tools.Figures
---@field change? "new"|"removed"

local function listOption(name, default)
  local words, isListed = {}, {}
  for word in ((host.option(name) or default) .. ","):gmatch "%s*(.-)%s*," do
    if not isListed[word] then isListed[word], words[#words + 1] = true, word end
  end
  return words
end

local function readRanges()
  local ranges = listOption("--ranges", "2,10,30")
  for index, word in ipairs(ranges) do
    local range = word:find "^[%d.eE+]+$" and tonumber(word)
    if not range or range < LEAST_RANGE or range > GREATEST_RANGE or index > MAX_RANGES then
      host.misuse("--ranges takes up to %d numbers from %s to %d, such as 5,20, not '%s'", MAX_RANGES,
        LEAST_RANGE, GREATEST_RANGE, host.option "--ranges")
    end
    ranges[index] = range
  end
  return ranges
end

-- The other scripts may lack what has been added since.
local function findAll(kind, names, path, mayLack)
  local found, known = {}, {}
  for index, definition in ipairs(salvo.definitions(kind)) do known[index] = definition.name end
  for _, name in ipairs(#names > 0 and names or known) do
    local definition = salvo.find(kind, name)
    if not definition and not mayLack then
      host.misuse("there is no %s '%s'%s", kind, name, text.suggest(name, known) or (" in '%s'"):format(path))
    end
    found[#found + 1] = definition
  end
  return found
end

local function findTargets(path, mayLack)
  if not host.option "--targets" then return { false } end
  local targets = findAll("target", listOption "--targets", path, mayLack)
  for _, target in ipairs(targets) do
    if not target.shape then host.misuse("the target '%s' has no shape to shoot at", target.name) end
  end
  return targets
end

local function modeNames(weapon)
  local names, modes = { "" }, weapon.fireModes or {}
  for index = 1, #modes > 1 and #modes or 0 do names[index] = modes[index].name or tostring(index) end
  return names
end

local isSaid = {}

local function say(message)
  -- The same fault shows in many trials.
  local key = message:gsub(" %(in [^()]*%)$", "")
  if not isSaid[key] then host.complain(message) end
  isSaid[key] = true
end

local function reportError(message)
  say(message)
  host.fail()
end

local function measureOne(pairing, modeName, seeds)
  local target = pairing.target
  local row = { weapon = pairing.weapon.name, mode = modeName, target = target and target.name or "" }
  row.range, row.health = pairing.range, (target or Duel.DUMMY).health
  pairing.report = reportError
  function pairing.note(remark) say(("note: %s: %s"):format(report.label(row), remark)) end
  local ok, figures = pcall(measure, pairing, seeds)
  if not ok then reportError(("%s: %s"):format(report.label(row), figures)) end
  for name, value in pairs(ok and figures or {}) do row[name] = value end
  return row
end

local function measureAll(weapons, targets, ranges, seeds)
  local rows = {}
  for _, target in ipairs(targets) do
    for _, weapon in ipairs(weapons) do
      for mode, modeName in ipairs(modeNames(weapon)) do
        for _, range in ipairs(ranges) do
          local pairing = { weapon = weapon, mode = mode, target = target or nil, range = range }
          table.insert(rows, measureOne(pairing, modeName, seeds))
        end
      end
    end
  end
  return rows
end

local function asLua(rows)
  local lines = {}
  for index, row in ipairs(rows) do
    local fields = {}
    for name, value in pairs(row) do table.insert(fields, ("%s = %q"):format(name, value)) end
    lines[index] = "{ " .. table.concat(fields, ", ") .. " },"
  end
  return "return {" .. table.concat(lines, "\n") .. "}"
end

local function keyOf(row) return ("%q %q %q %q"):format(row.target, row.weapon, row.mode, row.range) end

local function compare(rows, earlierRows)
  local earlier = {}
  for _, row in ipairs(earlierRows) do earlier[keyOf(row)] = row end
  for _, row in ipairs(rows) do
    row.before, earlier[keyOf(row)] = earlier[keyOf(row)], nil
    if not row.before then row.before, row.change = {}, "new" end
  end
  for _, row in ipairs(earlierRows) do
    if earlier[keyOf(row)] then
      table.insert(rows, {
        weapon = row.weapon, mode = row.mode, target = row.target, range = row.range, health = row.health,
        before = row, change = "removed",
      })
    end
  end
end

local function write(rows, format)
  host.print(FORMATS[format](rows))
  local path = host.option "--output"
  local problem = path and host.save(FORMATS[path:sub(-3):lower()](rows) .. "\n")
  if problem then reportError(("salvo balance: cannot write '%s': %s"):format(path, problem)) end
end

---@param path string
---@param ... string The weapons, or none for all.
return function(path, ...)
  local format, ranges, seeds = host.option "--format" or "table", readRanges(), {}
  if not FORMATS[format] then host.misuse("--format must be table, csv or svg, not '%s'", format) end
  -- Drawn before any script runs, so that every weapon, here or in the other scripts, has the same luck.
  for index = 1, host.option "--trials" do seeds[index] = math.random(0) end
  local against, earlier = host.option "--against", host.recall()
  local isEarlier = against and not earlier
  host.load(isEarlier and against or path)
  local weapons = findAll("weapon", { ... }, path, isEarlier)
  if #weapons == 0 and not isEarlier then host.misuse("'%s' has no weapons", path) end
  local rows = measureAll(weapons, findTargets(path, isEarlier), ranges, seeds)
  if isEarlier then return host.remember(asLua(rows)) end
  if earlier then compare(rows, assert(load(earlier, "=the earlier figures", "t", {}))()) end
  write(rows, format)
end
