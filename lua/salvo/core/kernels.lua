---salvo.kernel, and the `self` of a kernel, whose number and vector fields live in C.
local fields = require "salvo.core.fields"
local native = require "salvo.core.native"
local selves = require "salvo.core.selves"
local tables = require "salvo.core.tables"

local readColumns, writeColumns = native.kernels.readColumns, native.kernels.writeColumns

local kernels = {}

-- Most engines have no kernel, so the tracer is loaded on first use.
local function trace(steer, describe) return require "salvo.kernel.trace"(steer, describe) end

---The component's fields are not known yet, so this reports only what would be wrong whatever they are.
---@param steer function
---@return function
function kernels.declare(steer)
  local kernel = native.kernels.copy(steer)
  if not kernel then
    native.fail("salvo.kernel takes a function written in Lua, got " .. fields.show(steer))
  end
  local _, message, isCertain = trace(kernel, function() return "number", false end)
  if isCertain then error(message, 0) end
  native.kernels.marked[kernel] = true
  return kernel
end

local kindOfTypes = { integer = "number", ["table or vector"] = "vector", any = "field of any type" }

---@param values table
---@param declared table<string, table>
---@return salvo.kernel.Program? # Nil unless its calculateVelocity is a kernel.
function kernels.trace(values, declared)
  if not native.kernels.marked[values.calculateVelocity or false] then return nil end
  local program, message = trace(values.calculateVelocity, function(name)
    local field = declared[name]
    if not field and type(values[name]) == "function" then return "method", values[name] end
    if not field then
      local hint = native.suggest(tostring(name), tables.sortedKeys(declared), true)
      return nil, hint ~= "" and hint or "; give it a default in the component's table"
    end
    local types = table.concat(field.types, " or ") .. (field.orFalse and " or false" or "")
    return kindOfTypes[types] or types, field.default == nil and not field.required
  end)
  return program or error(message, 0)
end

-- A field keeps its columns for good, so that a reload need not touch projectiles that have no `self`.
local function columnOf(layout, meta, field)
  meta.columns = meta.columns or {}
  for _, column in ipairs(meta.columns) do
    if column.name == field.name and column.width == field.width then return column end
  end
  local column = { name = field.name, width = field.width, first = layout.columnCount or 0 }
  layout.columnCount = column.first + column.width
  table.insert(meta.columns, column)
  return column
end

---@param layout table
---@param meta table
---@param columns { name: string, width: integer }[]
---@return boolean # Whether any is new.
function kernels.needColumns(layout, meta, columns)
  local count = layout.columnCount
  for _, column in ipairs(columns) do
    meta.inUse = meta.inUse or {}
    columnOf(layout, meta, column)
  end
  return layout.columnCount ~= count
end

---Notes in a part's metatable its `kernel` for C, the columns `inUse` by name, and whether those `moved`.
---@param layout table
---@param meta table
---@param part salvo.Part
function kernels.link(layout, meta, part)
  if not part.program and not meta.inUse then return end
  local inUse, numbers, configured = {}, {}, {}
  for _, field in ipairs(part.program and part.program.fields or {}) do
    local column, value = columnOf(layout, meta, field), part.values[field.name]
    inUse[field.name] = column
    if field.width == 3 then value = native.toVector(value) end
    for i = 1, field.width do
      numbers[field.first + i] = column.first + i - 1
      configured[field.first + i] = field.width == 3 and value and value[i] or value
    end
  end
  local signature = table.concat(numbers, " ")
  meta.kernel = part.program and native.kernels.new(part.program, numbers, configured)
  meta.inUse, meta.moved, meta.signature = inUse, signature ~= meta.signature, signature
end

local function read(self, key)
  local link = getmetatable(self)
  local column, configured = link.inUse[key], link.meta.__index[key]
  if not column then return selves.read(self, link.meta, key) end
  local own = readColumns(link.projectile, column.first, column.width)
  return own or column.width == 3 and native.toVector(configured) or configured
end

local function write(self, key, value)
  local link = getmetatable(self)
  local column = link.inUse[key]
  if not column then
    selves.write(self, link.meta, key, value)
  elseif writeColumns(link.projectile, column.first, column.width, value) then
    selves.announce(self, link.meta.part, key)
  else
    native.fail(("%s: a kernel uses '%s', so it must be a %s, got %s"):format(link.meta.part.name, key,
      column.width == 1 and "number" or "vector without NaN", fields.show(value)))
  end
end

local function ownValues(self)
  local link, own = getmetatable(self), selves.contents(self)
  for name, column in pairs(link.inUse) do
    own[name] = readColumns(link.projectile, column.first, column.width)
  end
  return pairs(own)
end

-- Leaves the fields of `inUse` in their columns, and all others in the table itself.
local function arrange(self, meta, projectile, inUse)
  local usesColumns = false
  for _, column in ipairs(meta.columns) do
    local name, first, width = column.name, column.first, column.width
    if inUse[name] == column then
      usesColumns = true
      if self[name] ~= nil then writeColumns(projectile, first, width, self[name]) end
      self[name] = nil
    else
      local value = not inUse[name] and readColumns(projectile, first, width)
      if value then selves.place(self, meta, name, value) end
      writeColumns(projectile, first, width, nil)
    end
  end
  if not usesColumns then return setmetatable(self, selves.metatableFor(self, meta)) end
  return setmetatable(self, {
    __index = read, __newindex = write, __pairs = ownValues,
    __static = true, meta = meta, projectile = projectile, inUse = inUse,
  })
end

---@param self table New or from a save, with no metatable.
---@param meta table The metatable that a plain `self` would have.
---@param projectile any
function kernels.dressSelf(self, meta, projectile)
  arrange(self, meta, projectile, projectile.alive and meta.inUse or {})
end

---@param meta table
---@param projectile any
---@param self table
function kernels.arrangeSelf(meta, projectile, self)
  local own = tables.assign(self)
  setmetatable(self, nil)
  for key, value in pairs(own) do
    selves.place(self, meta, key, value, meta.inUse[key] ~= nil)
  end
  arrange(self, meta, projectile, meta.inUse)
end

---@param meta table
---@param projectile any
---@param self table
function kernels.releaseSelf(meta, projectile, self)
  if getmetatable(self).inUse and getmetatable(self) ~= meta then
    arrange(setmetatable(self, nil), meta, projectile, {})
  end
end

return kernels
