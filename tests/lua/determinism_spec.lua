local function read(file)
  local text = assert(file):read "a"
  assert(file:close())
  return text
end

describe("the golden hashes", function()
  for _, flags in ipairs { "", "--portable --threads 2" } do
    it("come out of `salvo run " .. flags .. "`", function()
      local command = ('"$SALVO" run tests/determinism/scenes.lua %s | grep " hash "'):format(flags)
      assert.equal(read(io.open "tests/determinism/hashes.txt"), read(io.popen(command)))
    end)
  end
end)
