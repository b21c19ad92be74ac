-- A hash is for finding a desync, so two worlds that will behave differently must not share one.
local salvo = require "salvo"

local bell = { ring = function() end }
local dart = salvo.projectile "hashedDart" {}

-- Each changes one thing by an amount of 1 or 2.
local changes = {
  ["a timer's due time"] = function(s, n) s.world:after(n, bell, "ring") end,
  ["a watch's radius"] = function(s, n) s.p:watch(n, bell, "ring") end,
  ["a target's health"] = function(s, n) s.target:damage(n) end,
  ["a target's team"] = function(s, n) s.target.team = n end,
  ["a body's position"] = function(s, n) s.target.position = { n, 0, 0 } end,
  ["a body's velocity"] = function(s, n) s.target.velocity = { n, 0, 0 } end,
  ["a body's pending moveTo"] = function(s, n) s.target:moveTo { n, 0, 0 } end,
  ["a projectile's position"] = function(s, n) s.p.position = { n, 0, 0 } end,
  ["a projectile's velocity"] = function(s, n) s.p.velocity = { n, 0, 0 } end,
  ["a projectile's aim"] = function(s, n) s.p:setAim { n, 0, 0 } end,
  ["a projectile's team"] = function(s, n) s.p.team = n end,
  ["a projectile's radius"] = function(s, n) s.p.collisionRadius = n end,
  ["a projectile's lifetime"] = function(s, n) s.p.maxLifeTime = n end,
  ["the world's random stream"] = function(s, n) for _ = 1, n do s.world:random() end end,
  ["a target's random stream"] = function(s, n) for _ = 1, n do s.target:random() end end,
  ["a projectile's random stream"] = function(s, n) for _ = 1, n do s.p:random() end end,
}

local function hashAfter(change, amount)
  local world = salvo.newWorld { seed = 1 }
  change({ world = world, target = world:addTarget { health = 10 }, p = world:launch(dart) }, amount)
  return world:hash()
end

describe("a world's hash", function()
  for what, change in pairs(changes) do
    it("covers " .. what, function()
      assert.equal(hashAfter(change, 1), hashAfter(change, 1))
      assert.not_equal(hashAfter(change, 1), hashAfter(change, 2))
    end)
  end
end)
