---`salvo plot` for a bullet pattern: a picture of its shots at each of some times.
local salvo = require "salvo"
local curve = require "tools.plot.curve"
local host = require "tools.host"
local svg = require "tools.plot.svg"
local text = require "tools.text"

local pattern = {}

local USUAL_TIMES, MAX_TIMES, MAX_SHOTS = { 1, 2, 3 }, 12, 200000
local WIDTH, COLUMNS, LEFT, TOP, GAP_ACROSS, GAP_DOWN = 900, 3, 56, 84, 50, 56
local TAIL_PIXELS = 7
local INK, FAINT_INK, GRID = "#24292f", "#57606a", "#e6e8eb"
-- By generation, from Okabe and Ito's palette.
local COLORS = { "#0072b2", "#d55e00", "#009e73", "#cc79a7" }
local GENERATIONS = { "the emitter's shots", "their shots", "the next generation", "later ones" }
local FLIGHT_OPTIONS = { "--angle", "--speed", "--wind", "--target-radius", "--no-aim", "--every" }

---An imported script has a projectile and a pattern with one name, and then --angle chooses the projectile.
---@param names string[]
---@return boolean
function pattern.isMeant(names)
  local isStock = salvo.describe("pattern").stock
  for _, name in ipairs(isStock and names or {}) do
    if salvo.find("pattern", name) and not (host.option "--angle" and salvo.find("projectile", name)) then
      return true
    end
  end
  if host.option "--at" or host.option "--rank" then
    host.misuse("--at and --rank are for a pattern, and '%s' is not one", names[1])
  end
  return false
end

-- Places are across and up the page.
local function flatten(vector, isSideOn) return { vector.x, isSideOn and vector.y or -vector.z } end

local function takePictures(name, times, setup, isSideOn, report)
  local world = salvo.newWorld { events = {}, onError = report }
  local target = setup.target
    and world:addTarget { position = setup.target.position, velocity = setup.target.velocity }
  world:play(name, { aim = target, rank = host.option "--rank" })
  local pictures = {}
  for index, time in ipairs(times) do
    while world.time < time - 1e-9 and world.projectileCount <= MAX_SHOTS do
      world:step(math.min(1 / setup.rate, time - world.time))
    end
    if world.projectileCount > MAX_SHOTS then
      host.misuse("by %s s it has more than the %d shots that a picture can hold", text.number(time),
        MAX_SHOTS)
    end
    local shots = {}
    for number, shot in ipairs(world:projectiles()) do
      shots[number] = {
        place = flatten(shot.position, isSideOn), velocity = flatten(shot.velocity, isSideOn),
        color = math.min(shot.generation + 1, #COLORS),
      }
    end
    pictures[index] = { time = time, shots = shots, target = target and flatten(target.position, isSideOn) }
  end
  return pictures
end

-- The square that holds all the pictures, which share a scale.
local function frameOf(pictures)
  local low, high = { 0, 0 }, { 0, 0 }
  local function include(place)
    for axis = 1, 2 do
      low[axis], high[axis] = math.min(low[axis], place[axis]), math.max(high[axis], place[axis])
    end
  end
  for _, picture in ipairs(pictures) do
    for _, shot in ipairs(picture.shots) do include(shot.place) end
    if picture.target then include(picture.target) end
  end
  local span = 1.1 * math.max(high[1] - low[1], high[2] - low[2], 1)
  return { span = span, left = (low[1] + high[1] - span) / 2, bottom = (low[2] + high[2] - span) / 2 }
end

local function toPixels(frame, size, place)
  return (place[1] - frame.left) / frame.span * size, size - (place[2] - frame.bottom) / frame.span * size
end

local function drawGrid(add, frame, size, isSideOn)
  local step, decimals = curve.roundStep(frame.span * 45 / size)
  for count = math.ceil(frame.left / step), math.floor((frame.left + frame.span) / step) do
    local x = toPixels(frame, size, { count * step, 0 })
    add(svg.line({ { x, 0 }, { x, size } }, { stroke = GRID }))
    add(svg.text(x, size + 15, text.fixed(count * step, decimals),
      { text_anchor = "middle", fill = FAINT_INK }))
  end
  for count = math.ceil(frame.bottom / step), math.floor((frame.bottom + frame.span) / step) do
    local _, y = toPixels(frame, size, { 0, count * step })
    add(svg.line({ { 0, y }, { size, y } }, { stroke = GRID }))
    add(svg.text(-5, y + 4, text.fixed((isSideOn and count or -count) * step, decimals),
      { text_anchor = "end", fill = FAINT_INK }))
  end
  add(svg.element("rect", { width = size, height = size, fill = "none", stroke = "#afb8c1" }))
end

-- Each shot is a dot with a tail behind it.
local function drawShots(add, frame, size, shots, color)
  local dots, tails = {}, {}
  for _, shot in ipairs(shots) do
    if shot.color == color then
      local x, y = toPixels(frame, size, shot.place)
      local across, up = shot.velocity[1], shot.velocity[2]
      local scale = TAIL_PIXELS / math.max(math.sqrt(across * across + up * up), 1e-9)
      dots[#dots + 1] = ("M%.1f %.1fh0"):format(x, y)
      tails[#tails + 1] = ("M%.1f %.1fl%.1f %.1f"):format(x, y, -across * scale, up * scale)
    end
  end
  if #dots == 0 then return false end
  add(svg.element("path", { d = table.concat(tails), stroke = COLORS[color], opacity = 0.35 }))
  add(svg.element("path", {
    class = "shots", d = table.concat(dots), stroke = COLORS[color], stroke_width = 3.5,
    stroke_linecap = "round",
  }))
  return true
end

local START, TARGET = '<path d="M-5 0h10M0-5v10"/>', '<circle r="5" fill="none"/>'

local function mark(x, y, symbol) return svg.at(x, y, { stroke = INK }, symbol) end

local function captionOf(picture)
  return ("%s s: %d shot%s"):format(text.number(picture.time), #picture.shots,
    #picture.shots == 1 and "" or "s")
end

local function drawPicture(picture, frame, size, isSideOn, usedColors)
  local parts = { svg.text(0, -8, captionOf(picture), { font_weight = "bold" }) }
  local function add(markup) parts[#parts + 1] = markup end
  drawGrid(add, frame, size, isSideOn)
  for color = 1, #COLORS do
    usedColors[color] = drawShots(add, frame, size, picture.shots, color) or usedColors[color]
  end
  for symbol, place in pairs { [START] = { 0, 0 }, [TARGET] = picture.target } do
    local x, y = toPixels(frame, size, place)
    add(mark(x, y, symbol))
  end
  return table.concat(parts, "\n")
end

local function drawLegend(usedColors, hasTarget)
  local parts, x = {}, LEFT
  local function add(symbol, label)
    parts[#parts + 1] = mark(x + 5, 46, symbol) .. svg.text(x + 15, 50, label)
    x = x + 28 + svg.textWidth(label)
  end
  add(START, "start")
  if hasTarget then add(TARGET, "target") end
  for color, label in ipairs(GENERATIONS) do
    if usedColors[color] then
      add(svg.element("circle", { r = 3, fill = COLORS[color], stroke = "none" }), label)
    end
  end
  return table.concat(parts, "\n")
end

local function draw(name, pictures, isSideOn)
  local columns = #pictures == 4 and 2 or math.min(#pictures, COLUMNS)
  local size = (WIDTH - LEFT - 20 - (columns - 1) * GAP_ACROSS) // columns
  local height = TOP + math.ceil(#pictures / columns) * (size + GAP_DOWN) - 28
  local frame, usedColors = frameOf(pictures), {}
  local parts = {
    svg.element("title", {}, svg.escape(name)),
    svg.element("rect", { width = WIDTH, height = height, fill = "#fff" }),
    svg.text(LEFT, 26, name, { font_size = 16, font_weight = "bold" }),
    svg.text(WIDTH - 20, 26, isSideOn and "x across and y up, in metres" or "From above: x and z, in metres",
      { text_anchor = "end", fill = FAINT_INK }),
  }
  for index, picture in ipairs(pictures) do
    local column, row = (index - 1) % columns, (index - 1) // columns
    parts[#parts + 1] = svg.at(LEFT + column * (size + GAP_ACROSS), TOP + row * (size + GAP_DOWN), {},
      drawPicture(picture, frame, size, isSideOn, usedColors))
  end
  parts[#parts + 1] = drawLegend(usedColors, pictures[1].target ~= nil)
  return svg.element("svg", {
    xmlns = "http://www.w3.org/2000/svg", width = WIDTH, height = height, fill = INK,
    viewBox = ("0 0 %d %d"):format(WIDTH, height), font_family = "sans-serif", font_size = 12,
  }, "\n" .. table.concat(parts, "\n") .. "\n") .. "\n"
end

---@param names string[]
---@param times number[]? From --at.
---@param setup tools.Setup
---@param report fun(err: table)
function pattern.plot(names, times, setup, report)
  times = times or USUAL_TIMES
  table.sort(times)
  if #names > 1 then host.misuse "a pattern is drawn by itself, so give only its name" end
  if #times > MAX_TIMES or times[1] < 0 then
    host.misuse("--at takes up to %d times, none below 0", MAX_TIMES)
  end
  for _, option in ipairs(FLIGHT_OPTIONS) do
    if host.option(option) then
      host.misuse("%s is for a projectile, and '%s' is a pattern", option, names[1])
    end
  end
  local isSideOn = salvo.find("pattern", names[1]).plane == "xy"
  local pictures = takePictures(names[1], times, setup, isSideOn, report)
  local output, problem = host.option "--output", host.save(draw(names[1], pictures, isSideOn))
  if problem then
    host.complain(("salvo plot: cannot write '%s': %s"):format(output, problem))
    return host.fail()
  end
  for _, picture in ipairs(pictures) do host.print(captionOf(picture)) end
  host.print(("\nWrote %s."):format(output))
end

return pattern
