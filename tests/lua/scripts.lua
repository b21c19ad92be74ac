-- Helpers for specs about scripts themselves: their errors, warnings and files.
local salvo = require "salvo"
local assert = require "luassert"

local scripts = {}

-- On the first line, so that line numbers in a source are those that a spec counts.
scripts.header = 'local salvo = require "salvo" '

function scripts.assertHas(text, part)
  assert(type(text) == "string" and text:find(part, 1, true),
    ("%q is not in %q"):format(part, tostring(text)))
end

-- The call must fail with a message that holds `part` and blames the spec that made it.
function scripts.assertRaises(part, call)
  local ok, message = pcall(call)
  assert(not ok, "no error, but expected: " .. part)
  scripts.assertHas(message, part)
  assert(message:find "^[^:]*_spec%.lua:%d+: ", "the spec's line is not blamed: " .. message)
end

function scripts.later(world, seconds, call) return world:after(seconds, { call = call }, "call") end

local loads = 0

-- Without a name it is a new file, called "fileN.lua".
function scripts.load(source, name)
  loads = loads + 1
  return salvo.loadString(scripts.header .. source, name or ("file%d.lua"):format(loads))
end

function scripts.assertLoadFails(line, part, source)
  local ok, message = scripts.load(source, "bad.lua")
  assert.is_nil(ok)
  scripts.assertHas(message, part)
  assert.equal("bad.lua:" .. line, message:match "^[^:]*:%d+", message)
end

-- Gives the lines that were logged while `body` ran, each led by its level.
function scripts.logOf(body)
  local lines = {}
  local previous = salvo.setLogger(function(level, text) table.insert(lines, level .. " " .. text) end)
  local ok, message = pcall(body)
  salvo.setLogger(previous)
  assert(ok, message)
  return lines
end

return scripts
