---A flight as a table: a row at each round distance, and one for everything that happens.
local curve = require "tools.plot.curve"
local host = require "tools.host"
local text = require "tools.text"

local USUAL_ROWS, MAX_ROWS = 12, 10000
local HEADINGS = { "Range (m)", "Height (m)", "Right (m)", "Time (s)", "Speed (m/s)", "" }

local function addRow(rows, sample, note)
  rows[#rows + 1] = { sample = sample, note = note }
end

local function addDistances(rows, samples, every)
  local farthest = 0
  for _, sample in ipairs(samples) do farthest = math.max(farthest, sample.position.x) end
  every = every or curve.roundStep(math.max(farthest, 1) / USUAL_ROWS)
  if farthest / every > MAX_ROWS then
    host.misuse("--every %s gives over %d rows for %.0f m", text.number(every), MAX_ROWS, farthest)
  end
  local count = 1
  local function isPast(sample) return sample.position.x >= count * every end
  for index = 2, #samples do
    while isPast(samples[index]) do
      addRow(rows, curve.first(samples[index - 1], samples[index], isPast))
      count = count + 1
    end
  end
end

local function addApex(rows, samples)
  local apex = curve.least(samples, function(sample) return -sample.position.y end,
    function(sample) return sample.velocity.y < 0 end)
  local ends = math.max(samples[1].position.y, samples[#samples].position.y)
  if apex.position.y > ends + 0.005 then addRow(rows, apex, "highest") end
end

local function addNearest(rows, samples, target)
  local function offset(sample) return sample.position - (target.position + target.velocity * sample.time) end
  local nearest = curve.least(samples, function(sample) return offset(sample):length() end,
    function(sample) return offset(sample):dot(sample.velocity - target.velocity) > 0 end)
  addRow(rows, nearest, ("%s m from the target's centre"):format(text.fixed(offset(nearest):length(), 2)))
end

-- What happens at one moment shares a row.
local function cellsOf(rows)
  local cells, lastTime = { HEADINGS }, -1
  table.sort(rows, function(a, b) return a.sample.time < b.sample.time - 1e-6 end)
  for _, row in ipairs(rows) do
    local sample, position = row.sample, row.sample.position
    if sample.time > lastTime + 1e-6 then
      cells[#cells + 1] = {
        text.fixed(position.x, 2), text.fixed(position.y, 2), text.fixed(position.z, 2),
        text.fixed(sample.time, 3), text.fixed(sample.velocity:length(), 1),
      }
    end
    local last = cells[#cells]
    last[6] = last[6] and row.note and last[6] .. ", " .. row.note or last[6] or row.note
    lastTime = sample.time
  end
  return cells
end

local function describeFragments(flight)
  local nearest, farthest = math.huge, -math.huge
  for index = 2, #flight.tracks do
    local samples = flight.tracks[index].samples
    local range = samples[#samples].position.x
    nearest, farthest = math.min(nearest, range), math.max(farthest, range)
  end
  local followed = #flight.tracks - 1
  return ("  %s%s: from %s to %s m downrange, over by %s s."):format(
    followed < flight.fragments and ("The first %d of "):format(followed) or "",
    text.count(flight.fragments, "fragment"), text.fixed(nearest, 2), text.fixed(farthest, 2),
    text.fixed(flight.seconds, 3))
end

---@param flight tools.Flight
---@param setup tools.Setup
---@param every number? Metres between rows.
---@return string
return function(flight, setup, every)
  local rows, track = {}, flight.tracks[1]
  addRow(rows, track.samples[1], "launch")
  for _, mark in ipairs(track.marks) do addRow(rows, mark, mark.note) end
  addDistances(rows, track.samples, every)
  addApex(rows, track.samples)
  if setup.target then addNearest(rows, track.samples, setup.target) end
  local lines = text.columns(cellsOf(rows), 5)
  table.insert(lines, 1, flight.label)
  if flight.fragments > 0 then lines[#lines + 1] = describeFragments(flight) end
  if setup.target then lines[#lines + 1] = ("  Damage to the target: %.4g."):format(flight.damage) end
  return table.concat(lines, "\n")
end
