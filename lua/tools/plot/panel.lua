---One view of the flights, with its scales and axes.
local curve = require "tools.plot.curve"
local svg = require "tools.plot.svg"
local text = require "tools.text"

---@class tools.Panel
---@field axis "y"|"z" What it shows besides the range.
---@field sign number 1 if that grows down the page.
---@field left number
---@field top number
---@field width number
---@field height number
---@field rangeScale number Pixels a metre.
---@field rangeStart number The range at the left edge.
---@field scale number Pixels a metre, up and down.
---@field zero number Pixels from the top to where `axis` is 0.
local Panel = {}
Panel.__index = Panel

Panel.LEFT, Panel.WIDTH = 70, 806
local MARGIN = 22
local LEAST_HEIGHT, GREATEST_HEIGHT = 120, 340
-- What would be flatter than this is stretched, unless it is too little to be more than rounding.
local LEGIBLE_PIXELS, LEAST_METRES = 30, 0.01
local GRID, INK = "#e6e8eb", "#57606a"

---Both views share a range axis, on a scale at which each fits without distortion.
---@param low any The least corner of everything that is drawn.
---@param high any
---@return number scale
---@return number start
function Panel.fitRange(low, high)
  local scale = math.min((Panel.WIDTH - 2 * MARGIN) / math.max(high.x - low.x, 1),
    GREATEST_HEIGHT / math.max(high.y - low.y, high.z - low.z, LEAST_METRES))
  return scale, low.x - MARGIN / scale
end

---@param axis "y"|"z"
---@param top number
---@param low any
---@param high any
---@return tools.Panel
function Panel.new(axis, top, low, high)
  local self = setmetatable({ axis = axis, top = top, left = Panel.LEFT, width = Panel.WIDTH }, Panel)
  self.rangeScale, self.rangeStart = Panel.fitRange(low, high)
  local extent, stretch = high[axis] - low[axis], 1.0
  if extent > LEAST_METRES and extent * self.rangeScale < LEGIBLE_PIXELS then
    stretch = curve.roundStep(2 * LEGIBLE_PIXELS / (extent * self.rangeScale))
  end
  self.scale, self.sign = self.rangeScale * stretch, axis == "y" and -1 or 1
  self.height = math.ceil(math.max(LEAST_HEIGHT, extent * self.scale + 2 * MARGIN))
  self.zero = axis == "y" and self.height - MARGIN / 2 + low.y * self.scale
    or self.height / 2 - (low.z + high.z) / 2 * self.scale
  return self
end

---@param range number
---@return number
function Panel:x(range) return self.left + (range - self.rangeStart) * self.rangeScale end

---@param value number
---@return number
function Panel:y(value) return self.top + self.zero + self.sign * value * self.scale end

---@param position any
---@return number x
---@return number y
function Panel:place(position) return self:x(position.x), self:y(position[self.axis]) end

local function eachTick(from, to, rough, visit)
  local step, decimals = curve.roundStep(rough)
  for count = math.ceil(math.min(from, to) / step), math.floor(math.max(from, to) / step) do
    visit(count * step, text.fixed(count * step, decimals))
  end
end

---@param add fun(markup: string)
function Panel:drawGrid(add)
  local right, bottom = self.left + self.width, self.top + self.height
  eachTick(self.rangeStart, self.rangeStart + self.width / self.rangeScale, 50 / self.rangeScale,
    function(value, label)
      add(svg.line({ { self:x(value), self.top }, { self:x(value), bottom } }, { stroke = GRID }))
      add(svg.text(self:x(value), bottom + 16, label,
        { class = "range", text_anchor = "middle", fill = INK }))
    end)
  local perPixel = self.sign / self.scale
  local atTop, atBottom = -self.zero * perPixel, (self.height - self.zero) * perPixel
  eachTick(atTop, atBottom, 26 / self.scale, function(value, label)
    add(svg.line({ { self.left, self:y(value) }, { right, self:y(value) } }, { stroke = GRID }))
    add(svg.text(self.left - 7, self:y(value), label,
      { class = self.axis, dy = 4, text_anchor = "end", fill = INK }))
  end)
end

---@param add fun(markup: string)
---@param title string
---@param axisTitle string
function Panel:drawFrame(add, title, axisTitle)
  local right, bottom = self.left + self.width, self.top + self.height
  self:drawGrid(add)
  if self.axis == "y" then
    local ground = self:y(0)
    add(svg.element("rect", {
      x = self.left, y = ground, width = self.width, height = bottom - ground, fill = "#8c7b5a",
      opacity = 0.25,
    }))
  end
  add(svg.element("rect", {
    x = self.left, y = self.top, width = self.width, height = self.height, fill = "none", stroke = "#afb8c1",
  }))
  local stretch = self.scale / self.rangeScale
  add(svg.text(self.left, self.top - 8, title, { font_weight = "bold" }))
  add(svg.text(right, self.top - 8, stretch == 1 and "to scale" or ("stretched %.0f times"):format(stretch),
    { text_anchor = "end", fill = INK }))
  add(svg.text(self.left + self.width / 2, bottom + 34, "Range (m)", { text_anchor = "middle" }))
  add(svg.at(22, self.top + self.height / 2, { transform = " rotate(-90)" },
    svg.text(0, 0, axisTitle, { text_anchor = "middle" })))
end

return Panel
