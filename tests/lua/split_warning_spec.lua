local salvo = require "salvo"

describe("a ProjectileSplit into itself", function()
  local function warningsFor(generations)
    local warnings = {}
    local previous = salvo.setLogger(function(_, text) table.insert(warnings, text) end)
    local loaded, message = salvo.loadString(([[
      local salvo = require "salvo"
      salvo.projectile "swarm" {
        components = {
          salvo.ProjectileSplit { projectilePrefab = "swarm", minCount = 8, maxGenerations = %d },
        },
      }]]):format(generations), "swarm.lua")
    salvo.setLogger(previous)
    assert(loaded, message)
    return table.concat(warnings)
  end

  -- The sixth power of 8 is 262,144, and the seventh 2,097,152.
  it("is warned of if it can make over a million projectiles", function()
    assert.equal("", warningsFor(6))
    assert.matches("swarm.lua:4:.*over a million", warningsFor(7))
  end)
end)
