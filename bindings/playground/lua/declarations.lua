-- Starting this scene tells the page what is declared, for completion, hover help and sliders.
local salvo = require "salvo"
local api = require "tools.api.init"
local wording = require "tools.doc.wording"

local declare, offer = salvo.host.declare, salvo.host.offer

local KINDS = { "projectile", "weapon", "target", "status", "zone", "pattern", "effect", "scene" }

local function declareFields(owner, fields, prefix)
  for _, field in ipairs(fields or {}) do
    local default = field.default ~= nil or field.required or field.defaultDoc
    local doc = (field.doc or "") .. (default and " Default: " .. wording.default(field) .. "." or "")
    declare(owner, prefix .. field.name, wording.accepts(field), doc, field.unit, field.min or field.above,
      field.max, field.above ~= nil)
    declareFields(owner, wording.record(field), prefix .. field.name .. ".")
  end
end

local function declareRow(owner, name, row)
  declare(owner, name, row[1]:match "^:?[%w_]+%??:? ?(.*)", wording.meaning(row))
end

-- The fields of the table that a function takes, as in `fire { ring = 8 }`.
local function declareArguments(name, row)
  local arguments = row[1]:match "%b()" or ""
  for class in arguments:gmatch "%u%w*" do
    for field, option in pairs((class:find "Options$" or class:find "Fields$") and api.rows(class) or {}) do
      declareRow("call:" .. name, field, option)
    end
  end
  for field, fieldType in (arguments:match "%b{}" or ""):gmatch "(%w+): (%w+)" do
    declare("call:" .. name, field, fieldType, "")
  end
end

local function declareClasses()
  local isDone = {}
  for _, block in ipairs(api.blocks) do
    local class = api.className(block)
    for name, row in pairs(class and not isDone[class] and api.rows(class) or {}) do
      isDone[class or ""] = true
      declareRow((row[1]:find "^:" and "method:" or "class:") .. class, name, row)
      declareArguments(name, row)
    end
  end
end

local function offerAll(kind)
  for _, definition in ipairs(salvo.definitions(kind)) do
    local about = salvo.describe(kind, definition) or {}
    local modeCount = kind == "weapon" and #(definition.fireModes or {}) or 0
    offer(kind, about.name, about.doc or "", about.file or "", about.line or 0, math.max(1, modeCount))
    if kind == "component" then
      declare(about.stock and "class:salvo" or "components", about.name, "component", about.doc or "")
      declareFields("component:" .. about.name, about.fields, "")
    end
  end
end

salvo.scene "playground.declarations" {
  setup = function()
    declareClasses()
    offerAll "component"
    for _, kind in ipairs(KINDS) do
      declareFields("kind:" .. kind, (salvo.describe(kind) or {}).fields, "")
      offerAll(kind)
    end
  end,
}
