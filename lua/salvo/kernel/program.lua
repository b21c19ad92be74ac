---Turns a graph into the instructions and registers of src/sim/motion/kernel_program.h.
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
  "addProduct", "subtractProduct", "subtractFromProduct",
} do
  operations[name] = position - 1
end

---@class salvo.kernel.Program
---@field fields salvo.kernel.Field[]
---@field fieldCount integer In doubles.
---@field instructions integer[] Five to each: the operation, the result and three operands.
---@field steadyCount integer How many of the first instructions usually give the same for every projectile.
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

---Gives a sum or a difference a product that nothing else reads, to work out for itself.
local function fuse(plan, node)
  if node.operation ~= "add" and node.operation ~= "subtract" then return end
  for position = 2, 1, -1 do
    local product = node[position]
    if graph.varies(product) and product.operation == "multiply" and plan.uses[graph.key(product)] == 1
      and plan.steady[product] == plan.steady[node] then
      local operation = node.operation == "add" and "addProduct"
        or position == 2 and "subtractProduct" or "subtractFromProduct"
      plan.fused[node] = { node[3 - position], product[1], product[2], operation = operation }
      plan.absorbed[product] = true
      return
    end
  end
end

---A register is used again once its last reader has run, which keeps a block in the processor's first cache.
local function emit(plan, node)
  if plan.absorbed[node] then return end
  local result, work = plan.result, plan.fused[node] or node
  local instruction = { operations[work.operation], 0, 0, 0, 0 }
  for position, operand in ipairs(work) do
    local key = graph.key(operand)
    instruction[2 + position], plan.uses[key] = plan.registers[key], plan.uses[key] - 1
    local isKept = plan.steady[operand] and not plan.steady[node]
    if plan.uses[key] == 0 and graph.varies(operand) and not operand.register and not isKept then
      table.insert(plan.free, plan.registers[key])
    end
  end
  instruction[2] = table.remove(plan.free) or result.registerCount
  result.registerCount = math.max(result.registerCount, instruction[2] + 1)
  plan.registers[graph.key(node)] = instruction[2]
  table.move(instruction, 1, 5, #result.instructions + 1, result.instructions)
end

---Marks the operations that need only constants, dt and fields that the kernel does not write.
local function findSteady(plan, outputs)
  local function isSteady(value)
    if not graph.varies(value) then return true end
    if not value.register then return plan.steady[value] end
    local field = value.register - program.inputs.firstField
    return value.register == program.inputs.dt or field >= 0 and not outputs[program.resultCount + field + 1]
  end
  for _, node in ipairs(plan.order) do
    plan.steady[node] = isSteady(node[1]) and isSteady(node[2]) and isSteady(node[3]) or nil
  end
end

local function makePlan(outputs, fields, shortens)
  local last = fields[#fields]
  local fieldCount = last and last.first + last.width or 0
  local result = { instructions = {}, constants = {}, writes = {}, results = {}, inputsRead = 0 }
  result.fields, result.fieldCount = fields, fieldCount
  result.registerCount = program.inputs.firstField + fieldCount

  local plan = { result = result, uses = {}, registers = {}, order = {}, free = {} }
  plan.steady, plan.fused, plan.absorbed = {}, {}, {}
  for position = 1, program.resultCount + fieldCount do
    if outputs[position] then visit(plan, outputs[position]) end
  end
  if shortens then
    findSteady(plan, outputs)
    for _, node in ipairs(plan.order) do
      fuse(plan, node)
    end
  end
  for _, node in ipairs(plan.order) do
    if plan.steady[node] then emit(plan, node) end
  end
  result.steadyCount = #result.instructions // 5
  for _, node in ipairs(plan.order) do
    if not plan.steady[node] then emit(plan, node) end
  end
  return plan
end

---@param outputs table<integer, any> The results, and then the fields' doubles that change.
---@param fields salvo.kernel.Field[]
---@return salvo.kernel.Program
function program.build(outputs, fields)
  local plan = makePlan(outputs, fields, true)
  -- Steady results and the factors of fused products hold their registers for longer.
  if plan.result.registerCount > MAX_REGISTERS then plan = makePlan(outputs, fields, false) end
  local result, fieldCount = plan.result, plan.result.fieldCount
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
