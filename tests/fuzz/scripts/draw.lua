-- Choices that come from the fuzzer's bytes. Once they run out, each choice is the first.
local salvo = require "salvo"

local draw = { number = salvo.host.draw }

function draw.below(count) return math.tointeger(salvo.host.draw(count)) end

function draw.oneIn(count) return draw.below(count) == count - 1 end

function draw.from(list) return list[draw.below(#list) + 1] end

function draw.vector() return { draw.number(), draw.number(), draw.number() } end

local function within(field)
  local value = draw.oneIn(4) and draw.number() or draw.below(32) / 8 * (tonumber(field.default) or 1)
  if value ~= value then value = 0 end
  return math.max(field.min or field.above and field.above + 1e-9 or -1e9, math.min(field.max or 1e9, value))
end

local byType = {
  number = within,
  integer = function(field) return math.min(math.floor(within(field)), 12) end,
  boolean = function() return draw.oneIn(2) end,
  vector = function() return { draw.below(3), draw.below(3) - 1, 1 } end,
  prefab = function() return "shot" .. 1 + draw.below(4) end,
  status = function() return "rot" end,
  layers = function() return { draw.from { "world", "targets", "projectiles" }, "targets" } end,
  shape = function()
    return draw.from { salvo.box { 1, 0.2, 2 }, salvo.capsule({ 0, 0, 0 }, { 0, 0, 1 }, 0.1) }
  end,
}

local function valueOf(field)
  if field.orFalse and draw.oneIn(4) then return false end
  if field.choices then return draw.from(field.choices) end
  local make = byType[type(field.type) == "table" and draw.from(field.type) or field.type]
  return make and make(field)
end

-- Valid values for the required fields of a description, and for a few others.
function draw.fields(description)
  local values = {}
  for _, field in ipairs(description.fields) do
    if field.required then values[field.name] = valueOf(field) end
  end
  for _ = 1, math.min(draw.below(5), #description.fields) do
    local field = draw.from(description.fields)
    values[field.name] = valueOf(field)
  end
  return values
end

return draw
