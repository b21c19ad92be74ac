-- Writes raw.h and raw.c, the methods of SalvoEngine, from salvo.h. The build runs it, so they are never
-- stale, and the compiler works out every layout. Usage: lua generate.lua SALVO_H FOLDER
local headerPath, folder = ...

---@param text string
---@return table<string, true>
local function setOf(text)
  local set = {}
  for word in text:gmatch "%S+" do set[word] = true end
  return set
end

-- These are in the C files beside this one.
local BY_HAND = setOf [[
  engine_create engine_error reload register_function shape_mesh shape_heightfield shape_release body_pose
  world_snapshot snapshot_destroy world_draw world_events value_get value_set value_call
]]

-- The object owns the engine and its world, Godot reads the models, and the rest are other forms of calls
-- that are offered. A function that is in neither list, and fits no rule below, stops the build.
local LEFT_OUT = setOf [[
  engine_destroy world_destroy engine_open world_push world_from_lua world_engine
  import_read import_add import_fail shape_heights shape_triangles shape_part_at
  shape_mesh_with_materials shape_compound_with_materials body_move_many launch_many world_sweep_many
  world_projectiles register_exact_function definition_get event_get replay_event_get replay_event_json
  object_get object_set object_call value_list
]]

local header = assert(io.open(headerPath, "rb")):read "a":gsub("/%*.-%*/", " "):gsub("\\\r?\n", " ")
header = header:gsub("#[^\n]*", ""):gsub("%s+", " ")

local declarations, definitions, methods, constants, fieldLists = {}, {}, {}, {}, {}

---@param list string[]
---@param format string
local function add(list, format, ...) list[#list + 1] = format:format(...) end

---The address of the description of each C type, by its name and a star for each level of pointer.
---@type table<string, string>
local types = {}

---@param key string
---@param name string
---@param kind string
---@param more string?
local function describe(key, name, kind, more)
  types[key] = "&type_" .. name
  add(declarations, "extern const struct type type_%s;", name)
  add(definitions, 'const struct type type_%s = {KIND_%s, sizeof(%s), .name = "%s"%s};', name, kind,
    key == "void" and "char" or key, name, more or "")
end

for key, kind in ([[
  bool BOOL double DOUBLE uint32_t INTEGER uint64_t INTEGER size_t INTEGER salvo_id INTEGER
  salvo_prefab PREFAB salvo_vec3 VECTOR salvo_quat ROTATION salvo_value VALUE salvo_entry ENTRY void BYTE
  salvo_shape* HANDLE salvo_snapshot* HANDLE
]]):gmatch "(%S+) (%S+)" do
  describe(key, key:match "^salvo_(%w+)" or key, kind)
end
describe("char*", "text", "TEXT")
describe("double*", "optional_double", "POINTER", ", .item = &type_double")
describe("salvo_quat*", "optional_quat", "POINTER", ", .item = &type_quat")

for name in header:gmatch "typedef enum salvo_([%w_]+)" do
  describe("salvo_" .. name, name, "INTEGER")
end
for body in header:gmatch "enum [%w_ ]*(%b{})" do
  for name in body:gmatch "SALVO_([%w_]+)" do add(constants, '    {"%s", SALVO_%s},', name, name) end
end

---@class salvo.godot.Variable
---@field name string
---@field key string Its type, as `types` has it.
---@field item string The type that it points to.
---@field spelling string Its type as it is written.
---@field isOutput boolean

---@param text string Such as "const char *const *names".
---@return salvo.godot.Variable
local function variableOf(text)
  local spelling, name = text:match "^ ?(.-) ?([%w_]+) ?$"
  spelling = spelling or "?"
  local key = spelling:gsub("%f[%w]const%f[%W]", ""):gsub("^ ?struct ", ""):gsub(" ", "")
  local isOutput = spelling:find "%* ?%*$" or spelling:find "^[%w_]+ %*$" and not key:find "^salvo_s[hn]ap"
  local item = key:match "(.*)%*$"
  return { name = name, key = key, item = item, spelling = spelling, isOutput = not not isOutput }
end

---@param variable salvo.godot.Variable?
---@param key string
---@return boolean
local function isCount(variable, key)
  if not variable or variable.key ~= key then return false end
  return variable.name:sub(-5) == "count" or variable.name == "size"
end

---@param body string
---@return salvo.godot.Variable[]
local function membersOf(body)
  local members = {}
  for line in body:sub(2, -2):gmatch "([^;]+);" do
    local base = not line:find "[({[]" and line:match "^ ?(.-)[ *]+[%w_]+ ?,"
    for text in (base and line .. "," or ""):gmatch "([^,]+)," do
      members[#members + 1] = variableOf(text:find(base, 1, true) and text or base .. text)
    end
    if not base then members[#members + 1] = variableOf(line) end
  end
  return members
end

-- Callbacks, and pointers with no length beside them, are not offered, so giving one is an error.
---@param name string
---@param body string
local function describeStruct(name, body)
  local struct, members, lines = "salvo_" .. name, membersOf(body), {}
  local isDef = header:find("SALVO_DEF(" .. struct .. ")", 1, true)
  for index, member in ipairs(members) do
    local before, after = members[index - 1], members[index + 1]
    local isList = types[member.item] and isCount(after, "size_t")
    local isOwn = isDef and index == 1 or member.name == "payload" or isCount(member, "size_t") and before
      and before.item
    local type = isList and types[member.item] or types[member.key]
    if type and not isOwn and not member.isOutput and not (isDef and member.key == "salvo_event*") then
      local more = isList and (", .count_offset = offsetof(%s, %s)"):format(struct, after.name) or ""
      if body:find("[ ,]has_" .. member.name .. "[;,]") then
        more = (", .has_offset = offsetof(%s, has_%s)"):format(struct, member.name)
      end
      add(lines, '    {"%s", %s, .offset = offsetof(%s, %s)%s},\n', member.name, type, struct,
        member.name, more)
    end
  end
  if #lines == 0 then return end
  add(definitions, "static struct field fields_%s[] = {\n%s    {0},\n};", name, table.concat(lines))
  add(fieldLists, "    fields_%s,", name)
  local init = isDef and (", .init = init_%s"):format(name) or ""
  if isDef then
    add(definitions, "static void init_%s(void *def, size_t size) { %s_init(def, size); }", name, struct)
  end
  describe(struct, name, "STRUCT", (", .fields = fields_%s%s"):format(name, init))
  describe(struct .. "*", name .. "_pointer", "POINTER", ", .item = &type_" .. name)
end

for name, body in header:gmatch "typedef struct salvo_([%w_]+) (%b{})" do
  if body == "{ const void *first; size_t count, stride; }" then
    describe("salvo_" .. name, name, "STRIDED", ", .item = &type_" .. name:sub(1, -2))
  elseif not types["salvo_" .. name] then
    describeStruct(name, body)
  end
end

---@class salvo.godot.Wrapper
---@field lines string[] What comes before the call.
---@field arguments string[]
---@field needs string
---@field result string?
---@field after string?

---@param wrapper salvo.godot.Wrapper
---@param parameter salvo.godot.Variable
---@param following salvo.godot.Variable?
---@return integer? # How many parameters it has dealt with.
local function addOutput(wrapper, parameter, following)
  local name, item = parameter.name, parameter.item
  add(wrapper.lines, "%s %s = {0};", parameter.spelling:sub(1, -2), name)
  add(wrapper.arguments, "&%s", name)
  if item == "salvo_world*" then
    wrapper.needs, wrapper.after = "REPLACES_WORLD", ("call_adopt_world(call, %s);"):format(name)
    return 1
  end
  if wrapper.result then return nil end
  local listed = isCount(following, "size_t*") and types[item:match "(.*)%*$"]
  if listed then
    add(wrapper.lines, "size_t length = 0;")
    add(wrapper.arguments, "&length")
    local format = "make_list(call, %s, %s, call->problem ? 0 : length, (%s)->size)"
    wrapper.result = format:format(listed, name, listed)
    return 2
  end
  wrapper.result = ("make_variant(call, %s, &%s)"):format(types[item], name)
  return types[item] and 1
end

---@param wrapper salvo.godot.Wrapper
---@param parameter salvo.godot.Variable
---@param following salvo.godot.Variable?
---@return integer? # How many parameters it has dealt with.
local function addParameter(wrapper, parameter, following)
  local name, key, item = parameter.name, parameter.key, parameter.item
  if key == "salvo_engine*" or key == "salvo_world*" then
    wrapper.needs = "NEEDS_" .. key:match "_(%a+)":upper()
    add(wrapper.arguments, "call->self->%s", key:match "_(%a+)")
    return 1
  elseif parameter.isOutput then
    return addOutput(wrapper, parameter, following)
  elseif types[item] and isCount(following, "size_t") then
    add(wrapper.lines, "size_t %s_length;", name)
    add(wrapper.lines, '%s%s = take_list(call, "%s", %s, &%s_length);', parameter.spelling, name, name,
      types[item], name)
    add(wrapper.arguments, "%s, %s_length", name, name)
    return 2
  end
  -- A def that is left out is the default one. A lone count belongs to arrays that were not understood.
  local isDef = item and item:find "_def$"
  local type = types[isDef and item or key]
  if not type or isCount(parameter, "size_t") or key == "salvo_event*" then return nil end
  add(wrapper.lines, "%s %s = {0};", isDef and item or parameter.spelling, name)
  add(wrapper.lines, 'take(call, "%s", %s, (void *)&%s);', name, type, name)
  add(wrapper.arguments, isDef and "&%s" or "%s", name)
  return 1
end

---@param name string
---@param returned salvo.godot.Variable
---@param list string
---@return string? # The name of what could not be understood.
local function wrap(name, returned, list)
  local wrapper, parameters, index = { lines = {}, arguments = {}, needs = "NEEDS_NOTHING" }, {}, 1
  for text in (list == "void" and "" or list):gmatch "[^,]+" do
    parameters[#parameters + 1] = variableOf(text)
  end
  while parameters[index] do
    local taken = addParameter(wrapper, parameters[index], parameters[index + 1])
    if not taken then return parameters[index].name or "a callback" end
    index = index + taken
  end
  local action = ("salvo_%s(%s)"):format(name, table.concat(wrapper.arguments, ", "))
  if returned.key == "salvo_status" then
    action = ("call_check(call, %s)"):format(action)
  elseif returned.key ~= "void" then
    if wrapper.result or not types[returned.key] then return "the result" end
    add(wrapper.lines, "%s returned = {0};", returned.spelling)
    action = "returned = " .. action
    wrapper.result = ("make_variant(call, %s, &returned)"):format(types[returned.key])
  end
  add(wrapper.lines, "if (call_is_ready(call, %s)) %s;", wrapper.needs, action)
  wrapper.lines[#wrapper.lines + 1] = wrapper.after
  add(wrapper.lines, "call->result = %s;", wrapper.result or "variant_bool(!call->problem)")
  add(definitions, "static void raw_%s(struct call *call) {\n    %s\n}", name,
    table.concat(wrapper.lines, "\n    "))
  add(methods, '    {"%s", raw_%s},', name, name)
end

local problems, seen = {}, {}
for start, list in header:gmatch "SALVO_API ([^(;]+)(%b());" do
  local returned = variableOf(start)
  local name = returned.name:match "^salvo_(.*)"
  seen[name] = true
  local problem = not BY_HAND[name] and not LEFT_OUT[name] and wrap(name, returned, list:sub(2, -2))
  if problem then
    add(problems, "salvo_%s: no rule fits %s. Add one, or list it as BY_HAND or LEFT_OUT", name, problem)
  end
end
for _, listed in ipairs { BY_HAND, LEFT_OUT } do
  for name in pairs(listed) do
    if not seen[name] then add(problems, "salvo_%s is listed, but is not in the header", name) end
  end
end
if #problems > 0 then
  for _, problem in ipairs(problems) do io.stderr:write(arg[0], ": ", problem, "\n") end
  os.exit(1)
end

---@param name string
---@param parts string[]
local function write(name, parts)
  local file = assert(io.open(folder .. "/" .. name, "wb"))
  assert(file:write("/* Written by generate.lua from salvo.h. */\n", table.concat(parts, "\n"), "\n"))
  assert(file:close())
end

write("raw.h", {
  '#include "convert.h"', table.concat(declarations, "\n"), "extern const struct method raw_methods[];",
  "extern const struct constant raw_constants[];", "extern struct field *const raw_fields[];",
})
write("raw.c", {
  '#include "raw.h"', table.concat(definitions, "\n"),
  "const struct method raw_methods[] = {", table.concat(methods, "\n"), "    {0},\n};",
  "const struct constant raw_constants[] = {", table.concat(constants, "\n"), "    {0},\n};",
  "struct field *const raw_fields[] = {", table.concat(fieldLists, "\n"), "    NULL,\n};",
})
