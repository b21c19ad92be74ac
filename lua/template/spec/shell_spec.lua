local salvo = require "salvo"
local assert = require "luassert"

assert(salvo.load ".")

describe("the shell", function()
  local function dropFrom(height)
    local world = salvo.newWorld {}
    world:addCollider { shape = salvo.plane { 0, 1, 0 } }
    local target = world:addTarget { position = { 1, 1, 0 }, health = 100 }
    world:launch("shell", { position = { 0, height, 0 }, direction = { 0, -1, 0 }, speed = 0 })
    for _ = 1, 180 do world:step(1 / 60) end
    -- An error in a callback does not stop the world, so ask.
    assert.same({}, world:errors())
    return target
  end

  it("hurts what is near where it lands", function()
    assert.equal(50, dropFrom(20).health)
  end)

  it("is a dud after a short fall", function()
    assert.equal(100, dropFrom(2).health)
  end)
end)
