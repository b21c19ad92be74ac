---Declared fields, and the checking of values against them.
local native = require "salvo.core.native"
local places = require "salvo.core.places"
local registry = require "salvo.core.registry"
local tables = require "salvo.core.tables"

local fields = {}

---What a value is being checked for. Only a final check looks at other definitions.
---@class salvo.Checking
---@field owner string Such as "HomingMovement", for messages.
---@field isFinal boolean

local OPTIONS = {
  "above", "choices", "component", "default", "defaultDoc", "doc", "fields", "max", "min", "of", "onChange",
  "orFalse", "partial", "required", "type", "unit",
}

local function isDefinition(value, kind)
  local slot = tables.secret(value, "definition")
  return slot ~= nil and slot.kind == kind
end

---@param value any A configured component, as a script made it or as it reads back from a definition.
---@return salvo.Configured?
function fields.configuration(value)
  local view = tables.secret(value, "readOnly")
  return view and view.part and view.part.configured or tables.secret(value, "configured")
end

local function isNameList(value)
  local list = tables.plain(value)
  if not list then return false end
  for key, name in pairs(list) do
    if math.type(key) ~= "integer" or type(name) ~= "string" then return false end
  end
  return true
end

local function ofLuaType(name, wanted)
  return { wanted = wanted, test = function(value) return type(value) == name end }
end

---Each type has a `test`, and may `convert` a value that passed it.
fields.types = {
  any = { wanted = "anything", test = function() return true end },
  boolean = ofLuaType("boolean", "true or false"),
  ["function"] = ofLuaType("function", "a function"),
  number = ofLuaType("number", "a number"),
  string = ofLuaType("string", "a string"),
  table = ofLuaType("table", "a table"),
  integer = {
    wanted = "a whole number",
    test = function(value) return type(value) == "number" and math.tointeger(value) ~= nil end,
    convert = function(value) return math.tointeger(value) end,
  },
  vector = {
    wanted = "a finite vector such as {x, y, z}",
    test = function(value) return native.toVector(value) ~= nil end,
    convert = native.toVector,
  },
  shape = { wanted = "a shape", test = function(value) return native.typeName(value) == "shape" end },
  layers = { wanted = 'a list of layer names such as { "world" }', test = isNameList },
  prefab = {
    wanted = "a projectile's name or definition",
    test = function(value) return type(value) == "string" or isDefinition(value, "projectile") end,
    convert = function(value, _, place, checking)
      if checking.isFinal then fields.findSlot("projectile", value, place) end
      return value
    end,
  },
  -- salvo.core.resolver gives it its `convert`.
  component = {
    wanted = "a component, such as salvo.TimedFuse { delay = 2 }",
    test = function(value)
      return type(value) == "string" or isDefinition(value, "component") or fields.configuration(value) ~= nil
    end,
  },
}

---@param value any
---@return string
function fields.show(value)
  if type(value) == "string" then return '"' .. value .. '"' end
  if value ~= value then return "nan" end
  if type(value) == "number" or type(value) == "boolean" or value == nil then return tostring(value) end
  local slot = tables.secret(value, "definition")
  return slot and ("the %s '%s'"):format(slot.kind, slot.name) or "a " .. native.typeName(value)
end

---@param kind string
---@param reference any A name or a definition.
---@param place salvo.Place
---@param shadowing? salvo.Slot
---@return salvo.Slot
function fields.findSlot(kind, reference, place, shadowing)
  local slot = tables.secret(reference, "definition")
  if slot and slot.kind == kind then
    registry.need(slot.presence)
    if slot.record then return slot end
    reference = slot.name
  elseif type(reference) ~= "string" then
    places.fail(place, "expected a %s's name or definition, got %s", kind, fields.show(reference))
  end
  slot = registry.find(kind, reference, shadowing)
  if not slot then
    places.fail(place, "there is no %s '%s'%s", kind, reference,
      native.suggest(reference, registry.names(kind)))
  end
  return slot --[[@as salvo.Slot]]
end

local function findType(field, value)
  for _, name in ipairs(field.types) do
    if fields.types[name].test(value) then return fields.types[name] end
  end
end

local function wantedText(field)
  local wanted = {}
  for index, name in ipairs(field.types) do
    wanted[index] = name == "string" and field.choices and '"' .. table.concat(field.choices, '", "') .. '"'
      or fields.types[name].wanted
  end
  return table.concat(wanted, " or ") .. (field.orFalse and " or false" or "")
end

local function brokenRange(field, value)
  if value ~= value then return "a number" end
  if field.min and value < field.min then return "at least " .. field.min end
  if field.above and value <= field.above then return "above " .. field.above end
  if field.max and value > field.max then return "at most " .. field.max end
  local isAllowed = value == field.max or value == field.min or value == field.default
  if math.abs(value) == math.huge and not isAllowed then return "finite" end
end

local function brokenChoice(field, value)
  local sameType = {}
  for _, choice in ipairs(field.choices) do
    if choice == value then return nil end
    if type(choice) == type(value) then sameType[#sameType + 1] = fields.show(choice) end
  end
  if #sameType > 0 then return "one of " .. table.concat(sameType, ", ") end
end

---@param field table
---@param value any
---@param checksOnlyType? boolean
---@return string? # What the value must be, if it is not. The contents of a table are not looked at.
function fields.brokenRule(field, value, checksOnlyType)
  if value == false and field.orFalse then return nil end
  if not findType(field, value) then return wantedText(field) end
  if checksOnlyType then return nil end
  return type(value) == "number" and brokenRange(field, value) or field.choices and brokenChoice(field, value)
end

local function convertList(field, value, place, checking, label)
  local list = {}
  for _, key in ipairs(tables.sortedKeys(value)) do
    if key ~= #list + 1 then
      local fault = math.type(key) == "integer" and ("item %d is nil"):format(#list + 1)
        or "it has the key " .. fields.show(key)
      places.fail(place, "%s: %s must be a list, but %s", checking.owner, label, fault)
    end
    list[key] = fields.convert(field.of, value[key], place, checking, ("%s[%d]"):format(label, key))
  end
  return tables.readOnly(list, label)
end

---Checks a value, and gives it as scripts will read it.
---@param field table
---@param value any
---@param place salvo.Place
---@param checking salvo.Checking
---@param label string
---@return any
function fields.convert(field, value, place, checking, label)
  if value == false and field.orFalse then return false end
  local fieldType, rule = findType(field, value), fields.brokenRule(field, value)
  if rule then
    local hint = type(value) == "string" and field.choices and native.suggest(value, field.choices, true)
    places.fail(place, "%s: %s must be %s, got %s%s", checking.owner, label, rule, fields.show(value),
      hint or "")
  end
  if fieldType.convert then return fieldType.convert(value, field, place, checking) end
  if type(value) ~= "table" or field.isFreeForm then return value end
  if not field.of and not field.fields then return tables.copy(value, label) end

  if not tables.plain(value) then
    places.fail(place, "%s: %s must be a plain table, got %s; are the braces round it missing?",
      checking.owner, label, fields.show(value))
  end
  if field.of then return convertList(field, value, place, checking, label) end
  local inner = { owner = checking.owner .. ": " .. label, isFinal = checking.isFinal }
  local function placeOf(key) return places.field(place, key) end
  local record = fields.convertAll(field.fields, value, placeOf, inner)
  if not field.partial then fields.complete(field.fields, record, place, inner) end
  return tables.readOnly(record, label)
end

local function convertNamed(declared, key, value, place, checking)
  if type(key) ~= "string" then
    local isListed = declared.components and fields.types.component.test(value)
    places.fail(place, "%s takes named fields, but got %s without a name; %s", checking.owner,
      fields.show(value), isListed and "it belongs in components = { ... }" or "write name = value")
  elseif not declared[key] then
    places.fail(place, "%s has no field '%s'%s", checking.owner, key,
      native.suggest(key, tables.sortedKeys(declared)))
  end
  return fields.convert(declared[key], value, place, checking, key)
end

---The error has a line for each field that is wrong.
---@param declared table<string, table>
---@param given table
---@param placeOf fun(key: any): salvo.Place
---@param checking salvo.Checking
---@return table
function fields.convertAll(declared, given, placeOf, checking)
  local values, problems = {}, nil
  for _, key in ipairs(tables.sortedKeys(given)) do
    local ok, value = pcall(convertNamed, declared, key, given[key], placeOf(key), checking)
    if ok then
      values[key] = value else problems = (problems and problems .. "\n" or "") .. tostring(value)
    end
  end
  if problems then error(problems, 0) end
  return values
end

---Adds the defaults. A final check also insists on required fields.
---@param declared table<string, table>
---@param values table
---@param place salvo.Place
---@param checking salvo.Checking
function fields.complete(declared, values, place, checking)
  for _, key in ipairs(tables.sortedKeys(declared)) do
    local field = declared[key]
    if values[key] == nil and field.default ~= nil then
      values[key] = fields.convert(field, field.default, field.place or place, checking, key)
    elseif values[key] == nil and field.required and checking.isFinal then
      places.fail(place, "%s needs the field '%s'", checking.owner, key)
    end
  end
end

local function typesOf(default)
  if isDefinition(default, "projectile") then return { "prefab" } end
  local name = native.typeName(default)
  if name == "vec3" then return { "vector" } end
  -- A plain {0, 1, 0} may be meant as a list or as a vector.
  if name == "table" and native.toVector(default) then return { "table", "vector" } end
  return { fields.types[name] and name or "any" }
end

local function checkOptions(options, place)
  for _, key in ipairs(tables.sortedKeys(options)) do
    local hint = native.suggest(tostring(key), OPTIONS)
    if hint then places.fail(places.field(place, key), "salvo.field has no option '%s'%s", key, hint) end
  end
  for _, key in ipairs { "min", "max", "above" } do
    if options[key] ~= nil and (type(options[key]) ~= "number" or options[key] ~= options[key]) then
      places.fail(place, "salvo.field: %s must be a number, got %s", key, fields.show(options[key]))
    end
  end
  for _, key in ipairs { "choices", "fields" } do
    if options[key] ~= nil and type(options[key]) ~= "table" then
      places.fail(place, "salvo.field: %s must be a table, got %s", key, fields.show(options[key]))
    end
  end
  if options.onChange ~= nil and type(options.onChange) ~= "string" then
    places.fail(place, "salvo.field: onChange must be a method's name, got %s", fields.show(options.onChange))
  end
  if options.min and options.max and options.min > options.max then
    places.fail(place, "salvo.field: min (%s) is above max (%s)", options.min, options.max)
  end
end

---@param value any What salvo.field made, or a plain default.
---@return table field
function fields.from(value)
  return tables.secret(value, "field")
    or { tag = "field", default = value, types = typesOf(value), isInferred = true }
end

---@param declarations table<string, any>
---@return table<string, table>
function fields.fromAll(declarations)
  local declared = {}
  for key, value in pairs(declarations) do
    declared[key] = fields.from(value)
  end
  return declared
end

local function declaredTypes(options)
  if options.type == "vec3" then return { "vector" } end
  if options.type then return type(options.type) == "table" and options.type or { options.type } end
  if options.of or options.fields then return { "table" } end
  local hasDefault = options.default ~= nil and not (options.default == false and options.orFalse)
  if hasDefault then return typesOf(options.default) end
  if options.min or options.max or options.above then return { "number" } end
  return options.choices and typesOf(options.choices[1]) or { "any" }
end

---@param options table
---@return table
function fields.declare(options)
  local place = places.caller()
  if type(options) ~= "table" then
    places.fail(place, "salvo.field takes a table such as { default = 1, min = 0 }, got %s",
      fields.show(options))
  end
  local isTrusted = registry.isTrusting()
  if not isTrusted then checkOptions(options, place) end
  local field = tables.assign(options, { tag = "field", place = place, types = declaredTypes(options) })
  for _, name in ipairs(field.types) do
    if not fields.types[name] then
      places.fail(places.field(place, "type"), "there is no field type '%s'%s", name,
        native.suggest(tostring(name), tables.sortedKeys(fields.types)))
    end
  end
  field.isStock = registry.isDefiningStock()
  field.of = options.of and fields.from(options.of)
  field.fields = options.fields and fields.fromAll(options.fields)
  if field.default ~= nil and not isTrusted then
    local checking = { owner = "salvo.field", isFinal = false }
    fields.convert(field, field.default, places.field(place, "default"), checking, "default")
  end
  return setmetatable({}, { __index = options, __metatable = field })
end

---@param declaration any
---@param value any
---@param name? string
---@return any
function fields.check(declaration, value, name)
  local field = fields.from(declaration)
  if value == nil and not field.required then value = field.default end
  if value == nil and not field.required then return nil end
  local file, line = native.caller(true)
  local place = { file = file, line = line, source = places.sources[file] }
  return fields.convert(field, value, place, { owner = "bad argument", isFinal = true }, name or "the value")
end

return fields
