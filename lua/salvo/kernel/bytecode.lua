---Reads the binary chunks of Lua 5.4, whose format is the same in all its releases.
local bytecode = {}

---@class salvo.kernel.Instruction
---@field name string
---@field a integer
---@field b integer
---@field c integer
---@field k boolean
---@field bx integer B, C and k as one operand.
---@field ax integer All of them as one.
---@field line integer

---@class salvo.kernel.Prototype
---@field file string
---@field line integer
---@field parameterCount integer
---@field code salvo.kernel.Instruction[]
---@field constants table<integer, any> From 0, as instructions count.
---@field upvalues { inStack: boolean, index: integer, name: string? }[]
---@field children salvo.kernel.Prototype[]

local names = {}
for name in ([[
  MOVE LOADI LOADF LOADK LOADKX LOADFALSE LFALSESKIP LOADTRUE LOADNIL GETUPVAL SETUPVAL GETTABUP GETTABLE GETI
  GETFIELD SETTABUP SETTABLE SETI SETFIELD NEWTABLE SELF ADDI ADDK SUBK MULK MODK POWK DIVK IDIVK BANDK BORK
  BXORK SHRI SHLI ADD SUB MUL MOD POW DIV IDIV BAND BOR BXOR SHL SHR MMBIN MMBINI MMBINK UNM BNOT NOT LEN
  CONCAT CLOSE TBC JMP EQ LT LE EQK EQI LTI LEI GTI GEI TEST TESTSET CALL TAILCALL RETURN RETURN0 RETURN1
  FORLOOP FORPREP TFORPREP TFORCALL TFORLOOP SETLIST CLOSURE VARARG VARARGPREP EXTRAARG
]]):gmatch "%w+" do
  names[#names + 1] = name
end

local function read(reader, format)
  local value
  value, reader.position = string.unpack(format, reader.chunk, reader.position)
  return value
end

---Seven bits to a byte, high ones first. The last byte has its top bit set.
local function readSize(reader)
  local size = 0
  repeat
    local byte = read(reader, "B")
    size = size << 7 | byte & 127
  until byte >= 128
  return size
end

local function readString(reader)
  local size = readSize(reader)
  return size > 0 and read(reader, "c" .. size - 1) or nil
end

local function readList(reader, readItem, first)
  local list = {}
  first = first or 1
  for i = first, first + readSize(reader) - 1 do
    list[i] = readItem(reader)
  end
  return list
end

local function readInstruction(reader)
  local word = read(reader, "I4")
  return {
    name = names[(word & 127) + 1],
    a = word >> 7 & 255,
    k = word >> 15 & 1 == 1,
    b = word >> 16 & 255,
    c = word >> 24,
    bx = word >> 15,
    ax = word >> 7,
  }
end

local function readConstant(reader)
  local tag = read(reader, "B")
  local kind, variant = tag & 15, tag >> 4
  if kind == 0 then return nil end
  if kind == 1 then return variant == 1 end
  if kind == 3 then return read(reader, variant == 0 and "j" or "n") end
  return readString(reader)
end

local function readUpvalue(reader)
  local bytes = read(reader, "c3")
  return { inStack = bytes:byte(1) == 1, index = bytes:byte(2) }
end

---Each line is a step from the one before, except at anchors.
local function readLines(reader, prototype)
  local steps = read(reader, "c" .. readSize(reader))
  local anchors = {}
  for _ = 1, readSize(reader) do
    local position = readSize(reader) + 1
    anchors[position] = readSize(reader)
  end
  local line = prototype.line
  for i, instruction in ipairs(prototype.code) do
    if i <= #steps then line = anchors[i] or line + string.unpack("b", steps, i) end
    instruction.line = line
  end
end

local function skipLocal(reader)
  readString(reader)
  readSize(reader)
  readSize(reader)
end

local function readPrototype(reader, file)
  local source = readString(reader)
  local prototype = { file = source and (source:match "^[@=](.*)" or "[string]") or file }
  prototype.line = readSize(reader)
  readSize(reader)
  prototype.parameterCount = read(reader, "Bxx")
  prototype.code = readList(reader, readInstruction)
  prototype.constants = readList(reader, readConstant, 0)
  prototype.upvalues = readList(reader, readUpvalue)
  prototype.children = readList(reader, function() return readPrototype(reader, prototype.file) end)
  readLines(reader, prototype)
  readList(reader, skipLocal)
  for i = 1, readSize(reader) do
    prototype.upvalues[i].name = readString(reader)
  end
  return prototype
end

---@param chunk string
---@return salvo.kernel.Prototype
function bytecode.read(chunk)
  -- The signature and checks, an integer and a number to check too, and the count of upvalues.
  return readPrototype({ chunk = chunk, position = string.packsize "c15jnB" + 1 }, "?")
end

return bytecode
