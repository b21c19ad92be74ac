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

-- A game calls these for each event, and they run no callback, so LuaJIT may compile calls to them.
local NEVER_CALLS_BACK = { salvo_world_events = true, salvo_event_type_name = true, salvo_prefab_name = true }

---LuaJIT panics if compiled code calls C that calls back into Lua, as almost any function may do to log.
---So each is reached through a Lua function that is never compiled.
local function interpreted(library)
  return setmetatable({}, {
    __index = function(known, name)
      local symbol = library[name]
      known[name] = symbol
      if name:find "^salvo_" and not name:find "_def_init$" and not NEVER_CALLS_BACK[name] then
        known[name] = function(...) return symbol(...) end
        jit.off(known[name])
      end
      return known[name]
    end,
  })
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
  salvo.C = interpreted(ffi.load(library))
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

---LuaJIT turns a function that is stored in a struct into a callback. It has room for about 900, and
---never collects one.
---@param callbacks any[] Gets those that storing `value` in `struct[field]` made.
local function noteCallbacks(struct, field, value, callbacks)
  if type(value) == "function" then
    callbacks[#callbacks + 1] = struct[field]
  elseif type(value) == "table" then
    for key, inner in pairs(value) do
      if type(key) == "string" then noteCallbacks(struct[field], key, inner, callbacks) end
    end
  end
end

---@param callbacks any[]
local function freeCallbacks(callbacks)
  while #callbacks > 0 do table.remove(callbacks):free() end
end

-- Fields that count only if their has_... is set.
local HAS_FLAG = { center = true, aim_point = true, at = true, damage_scale = true }

---A def from a table with the names that Lua scripts use: `userId` for user_id.
---@param callbacks? any[] Gets those that the def holds.
local function defOf(kind, options, callbacks)
  local def = ffi.new("salvo_" .. kind .. "_def")
  salvo.C["salvo_" .. kind .. "_def_init"](def, ffi.sizeof(def))
  for key, value in pairs(options or {}) do
    local field = key:gsub("%u", function(letter) return "_" .. letter:lower() end)
    def[field] = key == "plane" and "SALVO_PLANE_" .. value:upper() or value
    if callbacks then noteCallbacks(def, field, value, callbacks) end
    if HAS_FLAG[field] then def["has_" .. field] = true end
  end
  return def
end

---Makes an engine or a world with salvo_<kind>_create, whose arguments before the def are `...`.
---@return any pointer
---@return any[] callbacks To free once it is destroyed.
local function create(engine, kind, options, ...)
  local pointer, callbacks, arguments = ffi.new("salvo_" .. kind .. " *[1]"), {}, { ... }
  local count = select("#", ...)
  local ok, problem = pcall(function()
    arguments[count + 1], arguments[count + 2] = defOf(kind, options, callbacks), pointer
    call(engine, kind .. "_create", rawget(_G, "unpack")(arguments, 1, count + 2))
  end)
  if ok then return pointer[0], callbacks end
  freeCallbacks(callbacks)
  error((tostring(problem):gsub("^.-salvo_ffi%.lua:%d+: ", "")), 3)
end

local function cdataToValue(value)
  if ffi.istype("salvo_vec3", value) then
    return ffi.new("salvo_value", "SALVO_VECTOR", { vector = { value.x, value.y, value.z } })
  elseif ffi.istype("salvo_quat", value) then
    return ffi.new("salvo_value", "SALVO_ROTATION", { rotation = { value.x, value.y, value.z, value.w } })
  elseif ffi.istype("uint64_t", value) or ffi.istype("int64_t", value) then
    return ffi.new("salvo_value", "SALVO_OBJECT", { object = value })
  end
  error(("a cdata value must be a salvo_id, salvo_vec3 or salvo_quat, not %s"):format(ffi.typeof(value)), 4)
end

---@param keep any[] Holds what the value points at, for as long as the call takes.
---@param isExact? boolean An int64_t is an integer, and only a uint64_t is an id.
local function toValue(value, keep, isExact)
  local kind = type(value)
  if kind == "table" then
    local keys = {}
    for position = 1, #value do keys[position] = position end
    for key in pairs(value) do keys[#keys + 1] = type(key) == "string" and key or nil end
    local items = ffi.new("salvo_entry[?]", #keys + 1)
    keep[#keep + 1] = items
    for i, key in ipairs(keys) do
      items[i - 1].key = type(key) == "string" and key or nil
      items[i - 1].value = toValue(value[key], keep, isExact)
    end
    return ffi.new("salvo_value", "SALVO_ENTRIES", { entries = { items, #keys } })
  end
  if kind == "nil" then return ffi.new "salvo_value" end
  if isExact and ffi.istype("int64_t", value) then
    return ffi.new("salvo_value", "SALVO_INTEGER", { integer = value })
  end
  if kind == "cdata" then return (cdataToValue(value)) end
  return ffi.new("salvo_value", "SALVO_" .. kind:upper(), { [kind] = value })
end

local function fromValue(value)
  local as = value.as
  if value.type == "SALVO_BOOLEAN" then return as.boolean end
  if value.type == "SALVO_NUMBER" or value.type == "SALVO_TABLE" then return as.number end
  if value.type == "SALVO_INTEGER" then
    return as.integer >= -2 ^ 53 and as.integer <= 2 ^ 53 and tonumber(as.integer) or as.integer
  end
  if value.type == "SALVO_STRING" then return ffi.string(as.string) end
  if value.type == "SALVO_VECTOR" then return { as.vector.x, as.vector.y, as.vector.z } end
  if value.type == "SALVO_ROTATION" then
    return { as.rotation.x, as.rotation.y, as.rotation.z, as.rotation.w }
  end
  return value.type == "SALVO_OBJECT" and as.object or nil
end

---An object, component, event or definition. Its integers are exact: one beyond 2^53 is an int64_t.
---@class salvo_ffi.Subject
---@field engine salvo_ffi.Engine
---@field def any
---@field options table Holds the texts that the def points at.
local Subject = {}
Subject.__index = Subject

local function newSubject(engine, options)
  return setmetatable({ engine = engine, def = defOf("subject", options), options = options }, Subject)
end

---@param path string
---@return any
function Subject:get(path)
  local result = ffi.new "salvo_value"
  call(self.engine, "value_get", self.engine.pointer, self.def, path, result)
  return fromValue(result)
end

---@param path string
function Subject:set(path, value)
  local keep = {}
  call(self.engine, "value_set", self.engine.pointer, self.def, path, toValue(value, keep, true))
end

---@param method string
function Subject:call(method, ...)
  local count, keep, result = select("#", ...), {}, ffi.new "salvo_value"
  local arguments = ffi.new("salvo_value[?]", count + 1)
  for i = 1, count do arguments[i - 1] = toValue((select(i, ...)), keep, true) end
  call(self.engine, "value_call", self.engine.pointer, self.def, method, arguments, count, result)
  return fromValue(result)
end

---A key that has no form here, such as a function, is left out.
---@param path? string [the subject itself]
---@return any[] keys
---@return any[] values
function Subject:list(path)
  local lists, count = ffi.new "const salvo_value *[2]", ffi.new "size_t[1]"
  call(self.engine, "value_list", self.engine.pointer, self.def, path or "", lists, lists + 1, count)
  local keys, values = {}, {}
  for i = 0, tonumber(count[0]) - 1 do
    local key = fromValue(lists[0][i])
    if key ~= nil then keys[#keys + 1], values[#keys + 1] = key, fromValue(lists[1][i]) end
  end
  return keys, values
end

---Objects are 64-bit ids, and 0 is the world itself. Use tostring(id) as a table key.
---@class salvo_ffi.World
---@field engine salvo_ffi.Engine
---@field pointer any
local World = {}
World.__index = World

---It must not be used afterwards.
function World:destroy()
  local callbacks = self.engine.callbacks[self]
  if not callbacks then return end
  call(self.engine, "world_destroy", self.pointer)
  freeCallbacks(callbacks)
  self.engine.callbacks[self], self.pointer = nil, nil
end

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

---@param options? table The fields of salvo_body_def.
function World:addAnchor(options) return addBody(self, "anchor_add", options) end

---@param bodies any[] Ids.
---@param positions any[]
---@param rotations? any[]
function World:moveMany(bodies, positions, rotations)
  local count = #bodies
  if #positions ~= count or rotations and #rotations ~= count then
    error("moveMany needs as many positions and rotations as bodies", 2)
  end
  call(self.engine, "body_move_many", self.pointer, ffi.new("salvo_id[?]", count, bodies),
    ffi.new("salvo_vec3[?]", count, positions), rotations and ffi.new("salvo_quat[?]", count, rotations),
    count, nil)
end

---@param name string
---@param options? table The fields of salvo_launch_def. Its `data` has integers as a subject does.
function World:launch(name, options)
  local prefab, id = ffi.new "salvo_prefab[1]", ffi.new "salvo_id[1]"
  call(self.engine, "prefab_find", self.engine.pointer, name, prefab)
  local fields, keep = {}, {}
  for key, value in pairs(options or {}) do fields[key] = value end
  if type(fields.data) == "table" then
    local data = toValue(fields.data, keep, true)
    fields.data, fields.dataCount = data.as.entries.items, data.as.entries.count
  end
  call(self.engine, "launch", self.pointer, prefab[0], defOf("launch", fields), id)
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

---@param options table The fields of salvo_subject_def but `world`, such as `object` and `component`.
---@return salvo_ffi.Subject
function World:subject(options)
  local subject = newSubject(self.engine, options)
  subject.def.world = self.pointer
  return subject
end

---@param sweeps table[] The fields of a salvo_sweep_def each.
---@return any[] # A salvo_hit or false for each.
function World:sweepMany(sweeps)
  local count, hits = #sweeps, {}
  local defs, found = ffi.new("salvo_sweep_def[?]", count), ffi.new("const salvo_hit *[?]", count)
  for i, options in ipairs(sweeps) do defs[i - 1] = defOf("sweep", options) end
  call(self.engine, "world_sweep_many", self.pointer, defs, count, found)
  for i = 1, count do hits[i] = found[i - 1] ~= nil and ffi.new("salvo_hit", found[i - 1][0]) end
  return hits
end

local function listHits(world, name, def)
  local found, hits = ffi.new "salvo_hits", {}
  call(world.engine, name, world.pointer, def, found)
  for i = 1, tonumber(found.count) do
    local address = ffi.cast("const char *", found.first) + (i - 1) * found.stride
    hits[i] = ffi.new("salvo_hit", ffi.cast("const salvo_hit *", address)[0])
  end
  return hits
end

---@param options table The fields of salvo_sweep_def.
---@return any[] # Of salvo_hit.
function World:sweepAll(options) return listHits(self, "world_sweep_all", defOf("sweep", options)) end

---@param options table The fields of salvo_overlap_def.
---@return any[] # Of salvo_hit.
function World:overlap(options) return listHits(self, "world_overlap", defOf("overlap", options)) end

---@param options table The fields of salvo_draw_def, such as { capacity = 99, positions = { floats } }.
---@return integer count
function World:draw(options)
  local count = ffi.new "size_t[1]"
  call(self.engine, "world_draw", self.pointer, defOf("draw", options), count)
  return tonumber(count[0]) --[[@as integer]]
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
---@field callbacks table<table, any[]> Its own and those of each of its worlds.
local Engine = {}
Engine.__index = Engine

---@param options? table The fields of salvo_engine_def. Its `log` takes one string. [print]
---@return salvo_ffi.Engine
function salvo.newEngine(options)
  local settings = {}
  for key, value in pairs(options or {}) do settings[key] = value end
  local log = settings.log or print
  settings.log = function(_, _, text)
    -- An error must not jump across the engine's frames.
    pcall(log, ffi.string(text))
  end
  local engine = setmetatable({ callbacks = {} }, Engine)
  engine.pointer, engine.callbacks[engine] = create(engine, "engine", settings)
  return engine
end

---Its worlds and shapes go with it, and must not be used afterwards.
function Engine:destroy()
  if not self.pointer then return end
  call(self, "engine_destroy", self.pointer)
  for _, callbacks in pairs(self.callbacks) do freeCallbacks(callbacks) end
  self.pointer, self.callbacks = nil, {}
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

---@param options table The `kind`, `name` and `component` of a salvo_subject_def.
---@return salvo_ffi.Subject
function Engine:subject(options) return newSubject(self, options) end

---@param prefab integer
---@return string?
function Engine:prefabName(prefab) return salvo.text(salvo.C.salvo_prefab_name(self.pointer, prefab)) end

---@param options? table The fields of salvo_world_def. Its `plane` is "xy" or "xz".
---@return salvo_ffi.World
function Engine:newWorld(options)
  local world = setmetatable({ engine = self }, World)
  world.pointer, self.callbacks[world] = create(self, "world", options, self.pointer)
  return world
end

return salvo
