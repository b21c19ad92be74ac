---Turns a graph into the instructions and registers of src/sim/kernel/program.h.
local graph = require "salvo.kernel.graph"
local values = require "salvo.kernel.values"

local program = {}

program.inputs = { position = 0, velocity = 3, forward = 6, aimPoint = 9, age = 12, dt = 13, firstField = 14 }

program.resultCount = 4

local MAX_REGISTERS = 512

local operations = {}
for position, name in ipairs {
  "add", "subtract", "multiply", "divide", "negate", "abs", "sqrt", "floor", "fmod", "less", "lessOrEqual",
  "select", "sin", "cos", "tan", "atan2", "exp", "log", "pow",
} do
  operations[name] = position - 1
end

---@class salvo.kernel.Program
---@field fields salvo.kernel.Field[]
---@field fieldCount integer In doubles.
---@field instructions integer[] Five to each: the operation, the result and three operands.
---@field constants number[]
---@field writes integer[] Two to each: a double of the fields, and the register to copy there.
---@field results integer[] The registers of the velocity, and of whether there is one.
---@field registerCount integer
---@field inputsRead integer

---Lists the operations that `value` needs, each after its operands, and gives inputs and constants registers.
local function visit(plan, value)
  local key, result = graph.key(value), plan.result
  plan.uses[key] = (plan.uses[key] or 0) + 1
  if plan.uses[key] > 1 then return end
  if not graph.varies(value) then
    table.insert(result.constants, value)
    plan.registers[key], result.registerCount = result.registerCount, result.registerCount + 1
  elseif value.register then
    plan.registers[key] = value.register
    if value.register < program.inputs.firstField then
      result.inputsRead = result.inputsRead | 1 << value.register
    end
  else
    for _, operand in ipairs(value) do
      visit(plan, operand)
    end
    table.insert(plan.order, value)
  end
end

---A register is used again once its last reader has run, which keeps a block in the processor's first cache.
local function emit(plan, node)
  local result = plan.result
  local instruction = { operations[node.operation], 0, 0, 0, 0 }
  for position, operand in ipairs(node) do
    local key = graph.key(operand)
    instruction[2 + position], plan.uses[key] = plan.registers[key], plan.uses[key] - 1
    if plan.uses[key] == 0 and graph.varies(operand) and not operand.register then
      table.insert(plan.free, plan.registers[key])
    end
  end
  instruction[2] = table.remove(plan.free) or result.registerCount
  result.registerCount = math.max(result.registerCount, instruction[2] + 1)
  plan.registers[graph.key(node)] = instruction[2]
  table.move(instruction, 1, 5, #result.instructions + 1, result.instructions)
end

---@param outputs table<integer, any> The results, and then the fields' doubles that change.
---@param fields salvo.kernel.Field[]
---@return salvo.kernel.Program
function program.build(outputs, fields)
  local last = fields[#fields]
  local fieldCount = last and last.first + last.width or 0
  local result = { instructions = {}, constants = {}, writes = {}, results = {}, inputsRead = 0 }
  result.fields, result.fieldCount = fields, fieldCount
  result.registerCount = program.inputs.firstField + fieldCount

  local plan = { result = result, uses = {}, registers = {}, order = {}, free = {} }
  for position = 1, program.resultCount + fieldCount do
    if outputs[position] then visit(plan, outputs[position]) end
  end
  for _, node in ipairs(plan.order) do
    emit(plan, node)
  end
  if result.registerCount > MAX_REGISTERS then
    values.refuse("hold more than %d numbers at once", MAX_REGISTERS)
  end

  for position = 1, program.resultCount + fieldCount do
    local register = plan.registers[graph.key(outputs[position])]
    if position <= program.resultCount then
      result.results[position] = register
    elseif register then
      table.insert(result.writes, position - program.resultCount - 1)
      table.insert(result.writes, register)
    end
  end
  return result
end

return program
