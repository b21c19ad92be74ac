---What each of Lua's instructions does in a trace. `r` is the frame's registers and `i` the instruction.
local graph = require "salvo.kernel.graph"
local values = require "salvo.kernel.values"

local index, refuse = values.index, values.refuse

---@type table<string, fun(frame: salvo.kernel.Frame, r: table<integer, any>, i: salvo.kernel.Instruction)>
local does = {}

local SIGNED_BYTE, SIGNED_BX, SIGNED_JUMP = 127, 65535, 16777215

local function skip(frame, count)
  frame.next = frame.next + count
end

local function extraArgument(frame)
  return frame.code[frame.next].ax
end

local function upvalue(frame, position)
  local cell = frame.cells[position + 1]
  return cell.values[cell.index]
end

-- Moving values

function does.MOVE(_, r, i) r[i.a] = r[i.b] end
function does.LOADI(_, r, i) r[i.a] = i.bx - SIGNED_BX end
function does.LOADF(_, r, i) r[i.a] = i.bx - SIGNED_BX + 0.0 end
function does.LOADK(frame, r, i) r[i.a] = frame.constants[i.bx] end
function does.LOADKX(frame, r, i) r[i.a] = frame.constants[extraArgument(frame)] end
function does.LOADFALSE(_, r, i) r[i.a] = false end
function does.LOADTRUE(_, r, i) r[i.a] = true end
function does.LOADNIL(_, r, i) table.move({}, 0, i.b, i.a, r) end
function does.GETUPVAL(frame, r, i) r[i.a] = upvalue(frame, i.b) end

function does.LFALSESKIP(frame, r, i)
  r[i.a] = false
  skip(frame, 1)
end

function does.SETUPVAL(frame, r, i)
  local cell = frame.cells[i.b + 1]
  if cell.outside then refuse("change the upvalue '%s'; keep state in a field of self", cell.outside) end
  cell.values[cell.index] = r[i.a]
end

-- Tables

local function assign(frame, object, key, i)
  local source = i.k and frame.constants or frame.registers
  values.assign(object, key, source[i.c], frame.machine.ownTables)
end

function does.GETTABUP(frame, r, i) r[i.a] = index(upvalue(frame, i.b), frame.constants[i.c]) end
function does.GETTABLE(_, r, i) r[i.a] = index(r[i.b], r[i.c]) end
function does.GETI(_, r, i) r[i.a] = index(r[i.b], i.c) end
function does.GETFIELD(frame, r, i) r[i.a] = index(r[i.b], frame.constants[i.c]) end
function does.SETTABUP(frame, _, i) assign(frame, upvalue(frame, i.a), frame.constants[i.b], i) end
function does.SETTABLE(frame, r, i) assign(frame, r[i.a], r[i.b], i) end
function does.SETI(frame, r, i) assign(frame, r[i.a], i.b, i) end
function does.SETFIELD(frame, r, i) assign(frame, r[i.a], frame.constants[i.b], i) end

function does.SELF(frame, r, i)
  r[i.a], r[i.a + 1] = index(r[i.b], (i.k and frame.constants or r)[i.c]), r[i.b]
end

function does.NEWTABLE(frame, r, i)
  r[i.a] = {}
  frame.machine.ownTables[r[i.a]] = true
end

function does.SETLIST(frame, r, i)
  local filled = i.c + (i.k and extraArgument(frame) * 256 or 0)
  table.move(r, i.a + 1, i.b > 0 and i.a + i.b or frame.top, filled + 1, r[i.a])
end

-- Operators. Lua follows each binary one with an instruction that would call its metamethod, and that one
-- describes it fully. So the first does nothing here.

local symbols = { "+", "-", "*", "%", "^", "/", "//", "&", "|", "~", "<<", ">>" }
local FIRST_ARITHMETIC_EVENT = 6

local function arithmetic(frame, i, a, b)
  if i.k then a, b = b, a end
  local symbol = symbols[i.c - FIRST_ARITHMETIC_EVENT + 1]
  frame.registers[frame.code[frame.next - 2].a] = values.arithmetic(symbol, a, b)
end

function does.MMBIN(frame, r, i) arithmetic(frame, i, r[i.a], r[i.b]) end
function does.MMBINI(frame, r, i) arithmetic(frame, i, r[i.a], i.b - SIGNED_BYTE) end
function does.MMBINK(frame, r, i) arithmetic(frame, i, r[i.a], frame.constants[i.b]) end
function does.UNM(_, r, i) r[i.a] = values.negate(r[i.b]) end
function does.BNOT(_, r, i) r[i.a] = values.arithmetic("~", r[i.b], -1) end
function does.NOT(_, r, i) r[i.a] = not r[i.b] end
function does.LEN(_, r, i) r[i.a] = values.length(r[i.b]) end

function does.CONCAT(_, r, i)
  for position = i.a + i.b - 2, i.a, -1 do
    r[position] = values.arithmetic("..", r[position], r[position + 1])
  end
end

-- Branches. A test skips the jump after it unless its outcome is `k`.

local function test(frame, i, outcome)
  if outcome ~= i.k then skip(frame, 1) end
end

local function order(frame, i, compare, a, b)
  test(frame, i, frame.machine.decide(values.order(compare, a, b)))
end

function does.JMP(frame, _, i) skip(frame, i.ax - SIGNED_JUMP) end
function does.EQ(frame, r, i) test(frame, i, values.equal(r[i.a], r[i.b])) end
function does.EQK(frame, r, i) test(frame, i, values.equal(r[i.a], frame.constants[i.b])) end
function does.EQI(frame, r, i) test(frame, i, values.equal(r[i.a], i.b - SIGNED_BYTE)) end
function does.LT(frame, r, i) order(frame, i, graph.less, r[i.a], r[i.b]) end
function does.LE(frame, r, i) order(frame, i, graph.lessOrEqual, r[i.a], r[i.b]) end
function does.LTI(frame, r, i) order(frame, i, graph.less, r[i.a], i.b - SIGNED_BYTE) end
function does.LEI(frame, r, i) order(frame, i, graph.lessOrEqual, r[i.a], i.b - SIGNED_BYTE) end
function does.GTI(frame, r, i) order(frame, i, graph.less, i.b - SIGNED_BYTE, r[i.a]) end
function does.GEI(frame, r, i) order(frame, i, graph.lessOrEqual, i.b - SIGNED_BYTE, r[i.a]) end
function does.TEST(frame, r, i) test(frame, i, not not r[i.a]) end

function does.TESTSET(frame, r, i)
  local outcome = not not r[i.b]
  if outcome == i.k then r[i.a] = r[i.b] end
  test(frame, i, outcome)
end

-- Loops. A numeric one keeps its counter, limit and step in three registers, and its variable in a fourth.

local function startTurn(r, a)
  r[a + 3] = r[a]
  return r[a + 2] > 0 and r[a] <= r[a + 1] or r[a + 2] < 0 and r[a] >= r[a + 1]
end

function does.FORPREP(frame, r, i)
  for position = i.a, i.a + 2 do
    if graph.varies(r[position]) then refuse "loop a varying number of times" end
    if type(r[position]) ~= "number" then error("a 'for' loop needs numbers", 0) end
  end
  if r[i.a + 2] == 0 then error("'for' step is zero", 0) end
  if math.type(r[i.a + 2]) == "float" then r[i.a] = r[i.a] * 1.0 end
  if not startTurn(r, i.a) then skip(frame, i.bx + 1) end
end

function does.FORLOOP(frame, r, i)
  r[i.a] = r[i.a] + r[i.a + 2]
  if startTurn(r, i.a) then skip(frame, -i.bx) end
end

function does.TFORPREP(frame, _, i) skip(frame, i.bx) end

function does.TFORLOOP(frame, r, i)
  if r[i.a + 4] == nil then return end
  r[i.a + 2] = r[i.a + 4]
  skip(frame, -i.bx)
end

-- Calls. Their counts are one more than the number of values, or 0 for all up to the frame's top.

local function gather(frame, first, count)
  return table.pack(table.unpack(frame.registers, first, count > 0 and first + count - 2 or frame.top))
end

local function spread(frame, list, first, count)
  local length = count > 0 and count - 1 or list.n
  table.move(list, 1, length, first, frame.registers)
  frame.top = first + length - 1
end

local function call(frame, position, count)
  return frame.machine:call(frame.registers[position], gather(frame, position + 1, count))
end

function does.CALL(frame, _, i) spread(frame, call(frame, i.a, i.b), i.a, i.c) end
function does.TFORCALL(frame, _, i) spread(frame, call(frame, i.a, 3), i.a + 4, i.c + 1) end
function does.TAILCALL(frame, _, i) frame.results = call(frame, i.a, i.b) end
function does.RETURN(frame, _, i) frame.results = gather(frame, i.a, i.b) end
function does.RETURN0(frame, _, i) frame.results = gather(frame, i.a, 1) end
function does.RETURN1(frame, _, i) frame.results = gather(frame, i.a, 2) end
function does.VARARG(frame, _, i) spread(frame, frame.varargs, i.a, i.c) end

function does.CLOSURE(frame, r, i)
  local prototype, cells = frame.prototype.children[i.bx + 1], {}
  for position, source in ipairs(prototype.upvalues) do
    if source.inStack then
      frame.openCells[source.index] = frame.openCells[source.index] or { values = r, index = source.index }
    end
    cells[position] = source.inStack and frame.openCells[source.index] or frame.cells[source.index + 1]
  end
  r[i.a] = frame.machine:newClosure(prototype, cells)
end

function does.CLOSE(frame, r, i)
  for position, cell in pairs(frame.openCells) do
    if position >= i.a then
      cell.values, frame.openCells[position] = { [position] = r[position] }, nil
    end
  end
end

function does.TBC() refuse "use a <close> variable" end

return does
