---Runs a Lua function on varying values by interpreting its bytecode. Metamethods would not do: Lua calls
---none for `x == 0` or for assigning an upvalue, and both would silently give a wrong kernel.
local bytecode = require "salvo.kernel.bytecode"
local does = require "salvo.kernel.instructions"
local host = require "salvo.kernel.host"
local library = require "salvo.kernel.library"
local values = require "salvo.kernel.values"

local MAX_STEPS, MAX_STEPS_IN_ALL, MAX_DEPTH = 20000, 400000, 100

---@class salvo.kernel.Frame
---@field machine salvo.kernel.Machine
---@field prototype salvo.kernel.Prototype
---@field code salvo.kernel.Instruction[]
---@field constants table<integer, any>
---@field registers table<integer, any>
---@field cells table[] Its upvalues, each at `values[index]`. `outside` names one that is not the kernel's.
---@field openCells table<integer, table> The registers that closures share.
---@field varargs table
---@field next integer
---@field top integer
---@field results table?

---@class salvo.kernel.Machine
---@field decide fun(condition: any): boolean
---@field ownTables table<table, true>
---@field closures table<function, { prototype: salvo.kernel.Prototype, cells: table[] }>
---@field file string Of the latest instruction.
---@field line integer
---@field steps integer
---@field earlierSteps integer
---@field depth integer
local Machine = {}
Machine.__index = Machine

---@param decide fun(condition: any): boolean Chooses the way at each comparison.
---@return salvo.kernel.Machine
function Machine.new(decide)
  local machine = { decide = decide, ownTables = {}, closures = {}, steps = 0, earlierSteps = 0, depth = 0 }
  return setmetatable(machine, Machine)
end

---@return function token It stands for the closure, and is never called itself.
function Machine:newClosure(prototype, cells)
  local closure = { prototype = prototype, cells = cells }
  local function token() return closure end
  self.closures[token] = closure
  return token
end

---Reads a function that was made outside the kernel.
function Machine:adopt(real)
  local chunk = host.dump(real)
  if not chunk then library.refuse(real) end
  local prototype, cells = bytecode.read(chunk), {}
  if prototype.file:find "^salvo/core/" then library.refuse(real) end
  for position, source in ipairs(prototype.upvalues) do
    cells[position] = { values = { host.upvalue(real, position) }, index = 1, outside = source.name or "?" }
  end
  self.closures[real] = { prototype = prototype, cells = cells }
  return self.closures[real]
end

---@param frame salvo.kernel.Frame
function Machine:step(frame)
  local instruction = frame.code[frame.next]
  self.file, self.line, self.steps = frame.prototype.file, instruction.line, self.steps + 1
  if self.steps > MAX_STEPS or self.steps + self.earlierSteps > MAX_STEPS_IN_ALL then
    values.refuse "loop for this long, or a varying number of times"
  end
  frame.next = frame.next + 1
  local perform = does[instruction.name]
  if perform then perform(frame, frame.registers, instruction) end
end

function Machine:interpret(closure, arguments)
  local prototype = closure.prototype
  local frame = {
    machine = self,
    prototype = prototype,
    code = prototype.code,
    constants = prototype.constants,
    registers = table.move(arguments, 1, prototype.parameterCount, 0, {}),
    cells = closure.cells,
    openCells = {},
    varargs = table.pack(table.unpack(arguments, prototype.parameterCount + 1, arguments.n)),
    next = 1,
    top = 0,
  }
  self.depth = self.depth + 1
  if self.depth > MAX_DEPTH then values.refuse("nest calls more than %d deep", MAX_DEPTH) end
  repeat self:step(frame) until frame.results
  self.depth = self.depth - 1
  return frame.results
end

---@param arguments table As from table.pack, and so are the results.
---@return table
function Machine:call(callee, arguments)
  if type(callee) ~= "function" then error(("attempt to call a %s value"):format(values.kind(callee)), 0) end
  local standIn = library.standIn(callee)
  if standIn then return table.pack(standIn(table.unpack(arguments, 1, arguments.n))) end
  return self:interpret(self.closures[callee] or self:adopt(callee), arguments)
end

---Takes one way through a function.
---@param callee function
---@return table results
function Machine:run(callee, ...)
  self.earlierSteps, self.steps, self.depth = self.earlierSteps + self.steps, 0, 0
  return self:call(callee, table.pack(...))
end

return Machine
