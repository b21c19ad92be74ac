---Prints the raw C# layer of salvo.h, or with `layout` a C program that prints where C puts each field.
---Usage: lua5.4 generate.lua HEADER [layout]

local SCALARS = {
  void = "void", bool = "Flag", int = "int", float = "float", double = "double", size_t = "nuint",
  uint8_t = "byte", uint32_t = "uint", uint64_t = "ulong", int64_t = "long",
}
local KEYWORDS = { object = true, event = true, string = true, params = true, base = true }

local file = assert(io.open(arg[1], "rb"))
local header = file:read "a":gsub("/%*.-%*/", ""):gsub("\\\r?\n", ""):gsub("\n#[^\n]*", "")
file:close()
header = header:gsub('extern "C" {', ""):gsub("static inline [^{]*%b{}", "")

local aliases, opaque = {}, { lua_State = true, salvo_host_function = true }
local types, functions, probes = {}, {}, {}

---@param name string
---@return string
local function pascal(name) return (("_" .. name:lower():gsub("^salvo_", "")):gsub("_+(%w)",
  string.upper)) end

---@param name string
---@return string
local function camel(name)
  local word = pascal(name):gsub("^%u", string.lower)
  return KEYWORDS[word] and "@" .. word or word
end

---@param base string A C type's name.
---@param stars integer
---@param isArgument? boolean
---@return string
local function typeOf(base, stars, isArgument)
  if base == "char" and stars == 1 and isArgument then
    return "[MarshalAs(UnmanagedType.LPUTF8Str)] string?"
  end
  if base == "char" then return "Text" .. ("*"):rep(stars - 1) end
  if opaque[base] then return "IntPtr" .. ("*"):rep(stars - 1) end
  if not (SCALARS[base] or base:find "^salvo_") then error("salvo.h has a new type: " .. base) end
  return (SCALARS[base] or aliases[base] or pascal(base)) .. ("*"):rep(stars)
end

---@param text string Such as "const char *part, *material".
---@return string base, { name: string, stars: integer }[] declarators
local function split(text)
  local base,
    rest = text:gsub("%f[%w_]const%f[^%w_]", ""):gsub("%f[%w_]struct ", ""):match "^%s*([%w_]+)(.*)$"
  local declarators = {}
  for declarator in rest:gmatch "[^,]+" do
    local name = assert(declarator:match "^[%s*]*([%w_]+)%s*$", "cannot read " .. text)
    table.insert(declarators, { name = name, stars = select(2, declarator:gsub("%*", "")) })
  end
  return base, declarators
end

---@param name string In C#.
---@param body string Without its braces.
---@param isUnion boolean
---@param root? string The C type, unless it is nested in one.
local function addStruct(name, body, isUnion, root)
  local lines = {
    ("[StructLayout(LayoutKind.%s)]"):format(isUnion and "Explicit" or "Sequential"),
    ("public unsafe partial struct %s\n{"):format(name),
  }
  local function addField(fieldType, field)
    local offset = isUnion and "[FieldOffset(0)] " or ""
    table.insert(lines, ("    %spublic %s %s;"):format(offset, fieldType, pascal(field)))
    if root then
      table.insert(probes, ('"%s %s", offsetof(%s, %s)'):format(name, pascal(field), root, field))
    end
  end
  local rest = body
  while rest:find "%S" do
    local kind, inner, field, after = rest:match "^%s*(%a+)%s*(%b{})%s*([%w_]+);(.*)$"
    if kind then
      addStruct(name .. pascal(field), inner:sub(2, -2), kind == "union")
      addField(name .. pascal(field), field)
    else
      field, after = rest:match "^([^;]*);(.*)$"
      if field:find "%(%*" then
        addField("IntPtr", field:match "%(%*([%w_]+)%)")
      else
        local base, declarators = split(field)
        for _, declarator in ipairs(declarators) do addField(typeOf(base, declarator.stars),
          declarator.name) end
      end
    end
    rest = after
  end
  if root then table.insert(probes, ('"%s sizeof", sizeof(%s)'):format(name, root)) end
  table.insert(types, table.concat(lines, "\n") .. "\n}")
end

---@param name string
---@param body string
local function addEnum(name, body)
  local constants, prefix = {}, nil
  for constant, value in body:gmatch "(SALVO_[%w_]+)([^,]*)" do
    table.insert(constants, { constant, (value:gsub("%s+$", "")) })
    prefix = prefix or constant
    while constant:sub(1, #prefix) ~= prefix or not prefix:find "_$" do prefix = prefix:sub(1, -2) end
  end
  local lines = { ("public enum %s\n{"):format(pascal(name)) }
  for _, constant in ipairs(constants) do
    table.insert(lines, ("    %s%s,"):format(pascal(constant[1]:sub(#prefix + 1)), constant[2]))
  end
  table.insert(types, table.concat(lines, "\n") .. "\n}")
end

---@param head string The result's type and the name.
---@param parameters string
local function addFunction(head, parameters)
  local base, declared = split(head)
  local arguments = {}
  for parameter in parameters:gmatch "[^,]+" do
    local argumentBase, names = split(parameter)
    if names[1] then
      table.insert(arguments, typeOf(argumentBase, names[1].stars, true) .. " " .. camel(names[1].name))
    end
  end
  table.insert(functions, ("    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]\n"
    .. "    public static extern %s %s(%s);"):format(typeOf(base, declared[1].stars), declared[1].name,
      table.concat(arguments, ", ")))
end

for name in header:gmatch "typedef struct [%w_]+ ([%w_]+);" do opaque[name] = true end
for base, name in header:gmatch "typedef (u?int%d+_t) ([%w_]+);" do aliases[name] = SCALARS[base] end
for kind, body, name in header:gmatch "typedef (%a+) [%w_]+ (%b{}) ([%w_]+);" do
  if kind == "enum" then addEnum(name, body:sub(2, -2)) else addStruct(pascal(name), body:sub(2, -2), false,
    name) end
end
for name, value in header:gmatch "\nenum {%s*(SALVO_[%w_]+) = (%d+)%s*}" do
  table.insert(functions, ("    public const int %s = %s;"):format(name, value))
end
for head, parameters in header:gmatch "SALVO_API ([^(;]+)%(([^;]*)%);" do addFunction(head, parameters) end
for name in header:gmatch "SALVO_DEF%(([%w_]+)%)" do
  addFunction(("void %s_init"):format(name), ("%s *def, size_t size"):format(name))
  table.insert(types, (([[
public unsafe partial struct TYPE
{
    public static TYPE Default
    {
        get
        {
            TYPE def;
            Api.NAME_init(&def, (nuint)sizeof(TYPE));
            return def;
        }
    }
}]]):gsub("%u%u%u%u", { TYPE = pascal(name), NAME = name })))
end

if arg[2] == "layout" then
  print '#include "salvo.h"\n#include <stdio.h>\nint main(void) {'
  for _, probe in ipairs(probes) do print(('    printf("%%s %%zu\\n", %s);'):format(probe)) end
  print "}"
else
  print "// <auto-generated> by generate.lua from salvo.h, which documents each of these. </auto-generated>"
  print "#nullable enable\nusing System;\nusing System.Runtime.InteropServices;\n\nnamespace Salvo.Native\n{"
  print(table.concat(types, "\n\n"))
  print '\npublic static unsafe class Api\n{\n    public const string Library = "salvo";\n'
  print(table.concat(functions, "\n") .. "\n}\n}")
end
