---Says how to mend the mistakes for which Lua's own message names only the symptom.
local native = require "salvo.core.native"
local places = require "salvo.core.places"
local registry = require "salvo.core.registry"
local tables = require "salvo.core.tables"

---@class salvo.Mishap
---@field message string
---@field code string The line that failed.
---@field name string? What Lua says had the wrong value.
---@field firstName string? Of the failing function's first parameter.
---@field first any Its value.

local function setOf(words)
  local set = {}
  for word in words:gmatch "%S+" do set[word] = true end
  return set
end

local OF_PROJECTILE = setOf [[
  position velocity forward age aim aimPoint owner world explode destroy launch after every
]]

local OFTEN_NIL = {
  ["hit.target"] = "hit.target is nil when a collider was hit, so test it first: if hit.target then",
  ["hit.collider"] = "hit.collider is nil when a target was hit, so test it first: if hit.collider then",
  ["p.aim"] = "p.aim is nil when it has no aim, or its target is gone, so test it first: if p.aim then",
  ["p.aimPoint"] = "p.aimPoint is nil when it has no aim, so test it first: if p.aimPoint then",
  ["p.owner"] = "p.owner is nil when it was launched without one, so test it first: if p.owner then",
}

local FROM_OTHER_LANGUAGES = {
  { "!=", "Lua writes 'not equal' as ~=" },
  { "&&", "Lua writes && as 'and'" },
  { "||", "Lua writes || as 'or'" },
  { "[%w_%]]%s*[-+*/]=", "Lua has no += or -=, so write x = x + 1" },
  { "^%s*//", "a comment starts with -- in Lua" },
}

local function nearest(name, owner)
  local names = {}
  for key in next, owner do
    if type(key) == "string" then names[#names + 1] = key end
  end
  table.sort(names)
  return (native.suggest(name, names, true) or ""):match "^; (did you mean.*)"
end

local function aboutSyntax(mishap)
  if not mishap.message:find " near " then return nil end
  if mishap.message:find " near '<\\[12]%d%d>'" then
    return "outside strings and comments Lua takes only ASCII; look for a curly quote or a no-break space"
  end
  for _, habit in ipairs(FROM_OTHER_LANGUAGES) do
    if mishap.code:gsub('"[^"]*"', ""):find(habit[1]) then return habit[2] end
  end
  return mishap.message:find "'}' expected.* near '[%a_]" and "is a comma missing before that?"
end

local function aboutModule(mishap)
  local name = mishap.name
  if not name then return nil end
  if mishap.code:find("host%." .. name .. "%f[^%w_]") then
    return ("the host has registered no function '%s' (salvo check and plot take --host %s)"):format(name,
      name)
  elseif not mishap.code:find("salvo%." .. name .. "%f[^%w_]") then
    return nil
  elseif registry.find("component", name) then
    return ("salvo has only the stock ones; get yours from its file: local %s = require ..."):format(name)
  end
  return ("salvo has no '%s'; %s"):format(name, nearest(name, native.module)
    or "a component of your own comes from its file, with require")
end

-- What a component's `self` reads through to, if that is what this is.
local function valuesOf(self)
  local meta = type(self) == "table" and getmetatable(self)
  local part = type(meta) == "table" and rawget(meta, "part")
  return part and part.values
end

local function aboutForgottenSelf(mishap)
  local first = mishap.firstName
  if first ~= "p" and first ~= "projectile" and first ~= "w" or not valuesOf(mishap.first) then return nil end
  return ("'%s' is the component here, because self comes first: write function(self, %s, ...) or "
    .. "function Name:message(%s, ...)"):format(first, first, first)
end

local function aboutSelf(mishap)
  local values = mishap.firstName == "self" and valuesOf(mishap.first)
  if not values then return nil end
  for mark, name in mishap.code:gmatch "%f[%w_]self([.:])([%w_]+)" do
    if values[name] == nil and rawget(mishap.first, name) == nil and (mishap.name or name) == name then
      local advice = OF_PROJECTILE[name] and ("self is the component, so use p%s%s"):format(mark, name)
        or nearest(name, tables.assign(mishap.first, tables.assign(values)))
        or mark == "." and "give it a value first, in onLaunch or as a component's field" or "is it defined?"
      return ("self%s%s is nil; %s"):format(mark, name, advice)
    end
  end
end

local function aboutNil(mishap)
  if not mishap.message:find "attempt to.* nil" then return nil end
  for path, advice in pairs(mishap.name and OFTEN_NIL or {}) do
    if path:match "%.(.*)" == mishap.name and mishap.code:find(path, 1, true) then return advice end
  end
  return aboutModule(mishap) or aboutForgottenSelf(mishap) or aboutSelf(mishap)
end

local function aboutOthers(mishap)
  local global = mishap.message:match "^undeclared global '(%u[%w_]*)'"
  if global and native.module[global] then return ("did you mean salvo.%s?"):format(global) end
  if mishap.message:find "attempt to compare.*vec3" then
    return "compare its :length(), or its .x, .y or .z"
  end
  if mishap.message:find "attempt to.* function" and mishap.code:find "%.length%f[^%w_(]" then
    return "length is a method, so write :length()"
  end
  return mishap.message:find "attempt to index a function value %(local '%u"
    and 'a definition needs its table, even an empty one: salvo.component "Name" {}'
end

local function lineOf(file, number)
  local source = places.sources[file] or native.read(file) or ""
  for line in source:gmatch "([^\n]*)\n?" do
    number = number - 1
    if number == 0 then return line .. " " end
  end
  return ""
end

---@param message string Without its place.
---@param file string
---@param line integer
---@param firstName string?
---@param first any
---@return string|false|nil
return function(message, file, line, firstName, first)
  local mishap = { message = message, code = lineOf(file, line), firstName = firstName, first = first }
  mishap.name = message:match "%(field '([%w_]+)'%)$" or message:match "%(method '([%w_]+)'%)$"
  return aboutSyntax(mishap) or aboutNil(mishap) or aboutOthers(mishap)
end
