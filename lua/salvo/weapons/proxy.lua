---The proxy table behind a weapon's or an inventory's handle. It shows scripts the methods and properties,
---and hides the state.
local salvo = require "salvo"
local savedValues = require "salvo.core.savedValues"

local proxy = {}

local STATE = 1

---@class salvo.ProxyClass
---@field kind string
---@field methods table<string, function> Each takes the state in place of the handle.
---@field queries? table<string, function> Methods that change nothing, and so work during a prediction too.
---@field getters table<string, function>
---@field setters table<string, function>
---@field hooks table<string, function> What the engine calls. Each takes the state.

---@param handle any A scripted object.
---@return table? # The state behind it, unless its `state` is not a proxy.
function proxy.stateOf(handle)
  local front = salvo.stateOf(handle)
  local metatable = getmetatable(front)
  return type(metatable) == "table" and metatable.isProxy and front[STATE] or nil
end

---@param class salvo.ProxyClass
---@return fun(state: table): table # Gives the `state` option of addObject.
---@return fun(handle: any, method?: string): table # Gives the state behind a handle.
function proxy.define(class)
  local metatable, functions = savedValues.nameClass(class.kind, { isProxy = true }), {}

  local function stateOf(handle, name)
    local ok, front = pcall(salvo.stateOf, handle)
    if not ok or getmetatable(front) ~= metatable then
      salvo.fail(("%s is a method of a %s: call it with a colon"):format(name, class.kind))
    end
    return front[STATE]
  end

  local function mayChange(state, name)
    if state.isRemoved then salvo.fail(("%s: the %s has been removed"):format(name, class.kind)) end
    return not state.world.predicting
  end

  for name, method in pairs(class.methods) do
    functions[name] = function(handle, ...)
      local state = stateOf(handle, name)
      if not mayChange(state, name) then return false end
      return method(state, ...)
    end
  end
  for name, query in pairs(class.queries or {}) do
    functions[name] = function(handle, ...) return query(stateOf(handle, name), ...) end
  end
  for name, hook in pairs(class.hooks) do
    functions[name] = function(front) return hook(front[STATE]) end
  end

  function metatable.__index(front, key)
    local getter = class.getters[key]
    if getter then return getter(front[STATE]) end
    return functions[key]
  end

  function metatable.__newindex(front, key, value)
    local setter, state = class.setters[key], front[STATE]
    if setter then return mayChange(state, key) and setter(state, value) end
    local fault = (class.getters[key] or functions[key]) and "a %s's '%s' is read-only"
      or "a %s has no field '%s'; keep your own values in its data"
    salvo.fail(fault:format(class.kind, tostring(key)))
  end

  return function(state) return setmetatable({ state }, metatable) end, stateOf
end

return proxy
