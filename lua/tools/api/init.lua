---The Lua API, declared once. `make generate` writes the editor types and the manual's tables from it, and
---tests/lua/api_spec.lua compares it with the engine. To add a field, a method or an option, add its row.

---A row starts with a signature in the language server's syntax, without "salvo." before a class:
---"age: number" is a field, "box(size: Vector): Shape" a function and ":step(dt: number)" a method.
---@class tools.Row
---@field [1] string The signature.
---@field [2]? string What it means. A default that is not one fixed value follows in brackets.
---@field default? any A fixed default, which is read from the engine or checked against it.
---@field writable? boolean A handle's field that scripts can assign.

---One table of the manual, which a page asks for with `<!-- declared: World/queries -->`. A class may have
---several, each with its own `part`.
---@class tools.Block
---@field class? string Such as "Body: Solid".
---@field part? string
---@field doc? string For editors.
---@field editorOnly? boolean The manual covers it in prose.
---@field annotations? string[] More lines for editors, such as "@operator unm: Vec3".
---@field aliases? string[][] Instead of a class: names and their types.
---@field [integer] tools.Row

local api = {}

---@type tools.Block[]
api.blocks = {}
for _, subject in ipairs {
  "definitions", "vectors", "worlds", "objects", "weapons", "zones", "patterns", "saves", "replication",
} do
  for _, block in ipairs(require("tools.api." .. subject)) do table.insert(api.blocks, block) end
end

---@param block tools.Block
---@return string? # Nil for a block of aliases.
function api.className(block) return block.class and block.class:match "^[%w_]+" end

---@param row tools.Row
---@return string? # Nil for a row such as "[string]: any".
function api.rowName(row) return row[1]:match "^:?([%w_]+)" end

---@param class string
---@param rows? table<string, tools.Row>
---@return table<string, tools.Row> # By name, with those that it inherits.
function api.rows(class, rows)
  rows = rows or {}
  for _, block in ipairs(api.blocks) do
    if api.className(block) == class then
      for parent in block.class:gmatch "[:,] ([%w_]+)" do api.rows(parent, rows) end
      for _, row in ipairs(block) do
        local name = api.rowName(row)
        if name then rows[name] = row end
      end
    end
  end
  return rows
end

return api
