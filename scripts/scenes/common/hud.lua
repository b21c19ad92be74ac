---Pieces of a head-up display, for onDraw.
local salvo = require "salvo"

local host = salvo.host
local hud = {
  WHITE = 0xF2F5F8, GREY = 0xA4AFBF, AMBER = 0xFFB23E, RED = 0xFF5A4E, GREEN = 0x50E090, BLUE = 0x52C8FF,
  PANEL = 0x0B101A, MARGIN = 24,
}

local LABEL_SECONDS = 0.9
local MAX_LABELS = 24

---@param x number
---@param y number
---@param width number
---@param height number
function hud.panel(x, y, width, height) host.rectangle(x, y, width, height, hud.PANEL, 0.72) end

---@param x number
---@param y number
---@param width number
---@param fraction number
---@param color integer
---@param height? number
function hud.bar(x, y, width, fraction, color, height)
  host.rectangle(x, y, width, height or 5, 0x39445A, 0.85)
  host.rectangle(x, y, width * math.min(fraction, 1), height or 5, color)
end

---@param point any In the world.
---@param fraction number
function hud.healthBar(point, fraction)
  local at = fraction < 1 and host.project(point)
  if at then hud.bar(at.x - 16, at.y, 32, fraction, fraction < 0.4 and hud.RED or hud.GREEN, 4) end
end

---A row of figures in the bottom left corner.
---@param figures [string, any, integer?][] Each a caption, a value and a colour.
---@param width? number Of one.
function hud.figures(figures, width)
  width = width or 116
  local top = host.screenSize().y - hud.MARGIN - 68
  hud.panel(hud.MARGIN, top, #figures * width + 20, 68)
  for index, figure in ipairs(figures) do
    local x = hud.MARGIN + 18 + (index - 1) * width
    host.text(figure[1], x, top + 11, 12, hud.GREY)
    host.boldText(tostring(figure[2]), x, top + 28, 25, figure[3] or hud.WHITE)
  end
end

---Four strokes that point at a place on the screen.
---@param at any
---@param inner number
---@param outer number
---@param degrees number
---@param color integer
---@param opacity? number
function hud.cross(at, inner, outer, degrees, color, opacity)
  for quarter = 0, 3 do
    local angle = math.rad(degrees + 90 * quarter)
    local x, y = math.cos(angle), math.sin(angle)
    host.stroke(at.x + x * inner, at.y + y * inner, at.x + x * outer, at.y + y * outer, 2, color, opacity)
  end
end

---A broken ring of a constant size on the screen.
---@param at any
---@param radius number
---@param degrees number How far it has spun.
---@param color integer
function hud.reticle(at, radius, degrees, color)
  for piece = 0, 23 do
    local from, to = math.rad(degrees + piece * 15), math.rad(degrees + piece * 15 + 15)
    if piece % 8 < 5 then
      host.stroke(at.x + radius * math.cos(from), at.y + radius * math.sin(from),
        at.x + radius * math.cos(to), at.y + radius * math.sin(to), 2.5, color)
    end
  end
end

---Adds text that floats up from a point in the world. Any callback may call this one.
---@param labels table[]
---@param time number
---@param point any
---@param text string
---@param color integer
---@return table label
function hud.addLabel(labels, time, point, text, color)
  if #labels == MAX_LABELS then table.remove(labels, 1) end
  labels[#labels + 1] = { time = time, point = point, text = text, color = color }
  return labels[#labels]
end

---@param labels table[]
---@param time number
---@param size number
function hud.drawLabels(labels, time, size)
  for _, label in ipairs(labels) do
    local age = (time - label.time) / LABEL_SECONDS
    local at = age >= 0 and age < 1 and host.project(label.point)
    if at then
      host.boldText(label.text, at.x, at.y - 30 - 34 * age, size, label.color, 3 * (1 - age), "center")
    end
  end
end

return hud
