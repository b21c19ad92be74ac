---The numbers that a kernel computes. One that varies is a node, which names an operation and its operands,
---and a constant is a Lua number. The same operation on the same operands is always the same node.
local graph = {}

---@class salvo.kernel.Node
---@field id integer
---@field operation string
---@field register integer? Where an input is.

local Node = {}
local nodes, merges, nodeCount = {}, {}, 0

graph.notANumber = 0 / 0

---Forgets every node.
function graph.reset()
  nodes, merges, nodeCount = {}, {}, 0
end

---@param value any
---@return boolean
function graph.varies(value)
  return getmetatable(value) == Node
end

---Unlike `==`, it tells 0 from -0, and finds NaN equal to itself.
---@return string
function graph.key(value)
  if value == nil then return "" end
  if type(value) == "table" then return string.pack("Bj", 0, value.id) end
  return string.pack("Bn", 1, value)
end

local function intern(key, node)
  if not nodes[key] then
    nodeCount = nodeCount + 1
    node.id = nodeCount
    nodes[key] = setmetatable(node, Node)
  end
  return nodes[key]
end

---@param operation string
---@return any
function graph.node(operation, a, b, c)
  local key = operation .. ":" .. graph.key(a) .. graph.key(b) .. graph.key(c)
  return intern(key, { a, b, c, operation = operation })
end

---@param register integer
---@return any
function graph.input(register)
  return intern(register, { operation = "input", register = register })
end

---@return any condition A node, or a boolean if it is known.
function graph.less(a, b)
  if graph.varies(a) or graph.varies(b) then return graph.node("less", a, b) end
  return a < b
end

---@return any condition
function graph.lessOrEqual(a, b)
  if graph.varies(a) or graph.varies(b) then return graph.node("lessOrEqual", a, b) end
  return a <= b
end

---@return any
function graph.select(condition, yes, no)
  if type(condition) == "boolean" then return condition and yes or no end
  if graph.key(yes) == graph.key(no) then return yes end
  return graph.node("select", condition, yes, no)
end

---Selects between the results of two ways through a function. What follows an `if` was traced on both, so the
---selection sinks to where they differ, and the rest is computed once.
---@return any
function graph.merge(condition, yes, no)
  local alike = graph.varies(yes) and graph.varies(no) and yes.operation == no.operation
  if not alike or yes == no or yes.operation == "input" then return graph.select(condition, yes, no) end
  local key = graph.key(condition) .. graph.key(yes) .. graph.key(no)
  if not merges[key] then
    local operands = {}
    for i = 1, #yes do
      operands[i] = graph.merge(condition, yes[i], no[i])
    end
    merges[key] = graph.node(yes.operation, table.unpack(operands))
  end
  return merges[key]
end

-- Only shortcuts that keep every bit are taken: x + 0 and x * 0 can change the sign of a zero.

function Node.__add(a, b)
  return graph.node("add", a, b)
end

function Node.__sub(a, b)
  return graph.key(b) == graph.key(0) and a or graph.node("subtract", a, b)
end

function Node.__mul(a, b)
  return a == 1 and b or b == 1 and a or graph.node("multiply", a, b)
end

local function isPowerOfTwo(value)
  local whole = type(value) == "number" and math.tointeger(value)
  return whole and whole > 0 and whole & whole - 1 == 0
end

function Node.__div(a, b)
  return isPowerOfTwo(b) and a * (1 / b) or graph.node("divide", a, b)
end

function Node.__unm(a)
  return graph.node("negate", a)
end

function Node.__idiv(a, b)
  return graph.node("floor", a / b)
end

---Lua's remainder has the sign of the divisor.
function Node.__mod(a, b)
  local rest = graph.node("fmod", a, b)
  local raised = graph.select(graph.less(rest, 0), rest + b, rest)
  local lowered = graph.select(graph.less(0, rest), rest + b, rest)
  return graph.select(graph.less(0, b), raised, lowered)
end

function Node.__pow(a, b)
  return b == 2 and a * a or graph.node("pow", a, b)
end

return graph
