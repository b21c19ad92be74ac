---Salvo for LuaJIT hosts, such as LÖVE. Scripts still run in the engine's own Lua 5.4.
---The declarations are read from salvo.h itself, so the whole C API is in `salvo.C`.
local ffi = require "ffi"
local jit = require "jit"

---@class salvo_ffi
---@field C any The library, once it is open.
local salvo = {}

local RTLD_NOW, RTLD_DEEPBIND = 2, 8

---@param path string
---@return string
local function read(path)
  local love = rawget(_G, "love")
  if love and love.filesystem.getInfo(path) then return (love.filesystem.read(path)) end
  local file = assert(io.open(path, "rb"))
  local text = file:read "*a"
  file:close()
  return text
end

---@param header string
---@return string
local function declarationsOf(header)
  local code = header:gsub("\r", ""):gsub("\\\n", ""):gsub("\n#ifdef __cplusplus.-\n#endif", "")
  return (code:gsub("\n#[^\n]*", ""):gsub("SALVO_API", "")
    :gsub("SALVO_DEF%(([%w_]+)%)", "void %1_init(%1 *def, size_t size);"))
end

---Call it once, first.
---@param library? string [libsalvo.so.0]
---@param header? string [the salvo.h beside this file]
---@return salvo_ffi
function salvo.open(library, header)
  library = library or "libsalvo.so.0"
  local folder = debug.getinfo(1, "S").source:match "^@(.*/)" or ""
  ffi.cdef(declarationsOf(read(header or folder .. "salvo.h")))
  ffi.cdef "void *dlopen(const char *path, int flags); const char *dlerror(void);"
  -- LuaJIT has functions with the same names as Lua 5.4's, and without this it would get Salvo's calls.
  if ffi.C.dlopen(library, RTLD_NOW + RTLD_DEEPBIND) == nil then error(ffi.string(ffi.C.dlerror()), 2) end
  salvo.C = ffi.load(library)
  return salvo
end

---@param pointer any A C string, which may be NULL.
---@return string?
function salvo.text(pointer)
  return pointer ~= nil and ffi.string(pointer) or nil
end

---Calls salvo_<name>, and raises the engine's message if it fails.
local function call(engine, name, ...)
  local status = salvo.C["salvo_" .. name](...)
  if status == 0 then return end
  local message = engine.pointer and salvo.C.salvo_engine_error(engine.pointer)
  error(ffi.string(message or salvo.C.salvo_status_text(status)), 3)
end
-- Compiled code must not call C that calls back into Lua, as the log does.
jit.off(call)

---A def from a table with the names that Lua scripts use: `userId` for user_id.
local function defOf(kind, options)
  local def = ffi.new("salvo_" .. kind .. "_def")
  salvo.C["salvo_" .. kind .. "_def_init"](def, ffi.sizeof(def))
  for key, value in pairs(options or {}) do
    local field = key:gsub("%u", function(letter) return "_" .. letter:lower() end)
    def[field] = key == "plane" and "SALVO_PLANE_" .. value:upper() or value
    if key == "center" or key == "aimPoint" then def["has_" .. field] = true end
  end
  return def
end

---@param keep any[] Holds what the value points at, for as long as the call takes.
local function toValue(value, keep)
  local kind = type(value)
  if kind == "table" then
    local keys = {}
    for position = 1, #value do keys[position] = position end
    for key in pairs(value) do keys[#keys + 1] = type(key) == "string" and key or nil end
    local items = ffi.new("salvo_entry[?]", #keys + 1)
    keep[#keep + 1] = items
    for i, key in ipairs(keys) do
      items[i - 1].key = type(key) == "string" and key or nil
      items[i - 1].value = toValue(value[key], keep)
    end
    return ffi.new("salvo_value", "SALVO_ENTRIES", { entries = { items, #keys } })
  end
  if kind == "nil" then return ffi.new "salvo_value" end
  local member = kind == "cdata" and "object" or kind
  return ffi.new("salvo_value", "SALVO_" .. member:upper(), { [member] = value })
end

local function fromValue(value)
  local as = value.as
  if value.type == "SALVO_BOOLEAN" then return as.boolean end
  if value.type == "SALVO_NUMBER" or value.type == "SALVO_TABLE" then return as.number end
  if value.type == "SALVO_STRING" then return ffi.string(as.string) end
  if value.type == "SALVO_VECTOR" then return { as.vector.x, as.vector.y, as.vector.z } end
  if value.type == "SALVO_ROTATION" then
    return { as.rotation.x, as.rotation.y, as.rotation.z, as.rotation.w }
  end
  return value.type == "SALVO_OBJECT" and as.object or nil
end

---Objects are 64-bit ids, and 0 is the world itself. Use tostring(id) as a table key.
---@class salvo_ffi.World
---@field engine salvo_ffi.Engine
---@field pointer any
local World = {}
World.__index = World

---@param dt number
function World:step(dt) call(self.engine, "world_step", self.pointer, dt) end

local function addBody(world, name, options)
  local id = ffi.new "salvo_id[1]"
  call(world.engine, name, world.pointer, defOf("body", options), id)
  return id[0]
end

---@param options table The fields of salvo_body_def.
function World:addCollider(options) return addBody(self, "collider_add", options) end

---@param options table The fields of salvo_body_def.
function World:addTarget(options) return addBody(self, "target_add", options) end

---@param name string
---@param options? table The fields of salvo_launch_def.
function World:launch(name, options)
  local prefab, id = ffi.new "salvo_prefab[1]", ffi.new "salvo_id[1]"
  call(self.engine, "prefab_find", self.engine.pointer, name, prefab)
  call(self.engine, "launch", self.pointer, prefab[0], defOf("launch", options), id)
  return id[0]
end

---Any method that scripts have, such as world:call(0, "addWeapon", "rifle") or world:call(rifle, "equip").
---@param method string
function World:call(object, method, ...)
  local count, keep, result = select("#", ...), {}, ffi.new "salvo_value"
  local arguments = ffi.new("salvo_value[?]", count + 1)
  for i = 1, count do arguments[i - 1] = toValue((select(i, ...)), keep) end
  call(self.engine, "object_call", self.pointer, object, method, arguments, count, result)
  return fromValue(result)
end

---@param path string Such as "health" or "data.score". A table reads as its length.
---@return any
function World:get(object, path)
  local result = ffi.new "salvo_value"
  call(self.engine, "object_get", self.pointer, object, path, result)
  return fromValue(result)
end

---@param path string
function World:set(object, path, value)
  local keep = {}
  call(self.engine, "object_set", self.pointer, object, path, toValue(value, keep))
end

---For a loop over the last step's events, each as its type's name and its salvo_event.
---@return fun(): string?, any
function World:events()
  local events, index = salvo.C.salvo_world_events(self.pointer), -1
  return function()
    index = index + 1
    if index >= events.count then return nil end
    local address = ffi.cast("const char *", events.first) + index * events.stride
    local event = ffi.cast("const salvo_event *", address)
    return ffi.string(salvo.C.salvo_event_type_name(event.type)), event
  end
end

---@return any arrays A salvo_projectile_arrays, whose indices start at 0.
---@return integer count
function World:projectiles()
  local arrays = ffi.new "const salvo_projectile_arrays *[1]"
  call(self.engine, "world_projectiles", self.pointer, arrays)
  return arrays[0], tonumber(arrays[0].count) --[[@as integer]]
end

---@class salvo_ffi.Engine
---@field pointer any
---@field log any
local Engine = {}
Engine.__index = Engine

---@param options? table The fields of salvo_engine_def. Its `log` takes one string. [print]
---@return salvo_ffi.Engine
function salvo.newEngine(options)
  local settings, pointer = {}, ffi.new "salvo_engine *[1]"
  for key, value in pairs(options or {}) do settings[key] = value end
  local log = settings.log or print
  settings.log = ffi.cast("void (*)(void *, salvo_log_level, const char *)", function(_, _, text)
    -- An error must not jump across the engine's frames.
    pcall(log, ffi.string(text))
  end)
  call({}, "engine_create", defOf("engine", settings), pointer)
  return setmetatable({ pointer = pointer[0], log = settings.log }, Engine)
end

---Its worlds and shapes go with it, and must not be used afterwards.
function Engine:destroy()
  if not self.pointer then return end
  call(self, "engine_destroy", self.pointer)
  self.log:free()
  self.pointer = nil
end

---@param path string A real file or folder. For one inside a .love archive, use loadString.
function Engine:load(path) call(self, "load", self.pointer, path) end

---@param source string
---@param name string Using it again is a reload.
function Engine:loadString(source, name) call(self, "load_string", self.pointer, source, name) end

function Engine:reload() call(self, "reload", self.pointer, nil) end

---The rest of the arguments are those of salvo_shape_<kind>, as in engine:shape("box", { 1, 2, 1 }).
---@param kind "sphere"|"capsule"|"box"|"plane"|"load_mesh"
function Engine:shape(kind, ...)
  local shape, arguments = ffi.new "salvo_shape *[1]", { ... }
  arguments[#arguments + 1] = shape
  call(self, "shape_" .. kind, self.pointer, rawget(_G, "unpack")(arguments))
  return shape[0]
end

---@param prefab integer
---@return string?
function Engine:prefabName(prefab) return salvo.text(salvo.C.salvo_prefab_name(self.pointer, prefab)) end

---@param options? table The fields of salvo_world_def. Its `plane` is "xy" or "xz".
---@return salvo_ffi.World
function Engine:newWorld(options)
  local pointer = ffi.new "salvo_world *[1]"
  call(self, "world_create", self.pointer, defOf("world", options), pointer)
  return setmetatable({ engine = self, pointer = pointer[0] }, World)
end

return salvo
