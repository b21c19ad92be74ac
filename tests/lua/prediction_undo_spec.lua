-- What a ghost's callbacks write to the real world's tables is undone when the prediction ends.
local salvo = require "salvo"
local scripts = require "scripts"

local Counter = salvo.component "Counter" { count = 0 }
local Drift = salvo.component "Drift" { push = 1 }
Drift.calculateVelocity = salvo.kernel(function(self, p, dt)
  return p.velocity + salvo.vec3(0, self.push * dt, 0)
end)

salvo.projectile "bystander" { maxLifeTime = false, components = { Counter {} } }
salvo.projectile "faller" { startSpeed = 0, components = { salvo.GravityMovement { gravity = 10 } } }
salvo.projectile "drifter" { startSpeed = 0, components = { Drift {} } }
salvo.target "dummy" { shape = salvo.sphere(1), components = { Counter {} } }
salvo.weapon "prop" { fireType = "none", components = { Counter {} } }

local meddle, meddlings
salvo.projectile "meddler" {
  startSpeed = 20, maxLifeTime = 1,
  onUpdate = function(_, p)
    meddlings = meddlings + 1
    meddle(p)
  end,
}

local function sample() return { count = 1, gone = "here", nested = { list = { 1, 2, 3 } } } end

local function scribble(data)
  data.count, data.gone, data.fresh = data.count + 1, nil, {}
  table.insert(data.nested.list, 1, 0)
  setmetatable(data.nested, {})
end

local LOOKS = {
  predict = function(world, options) world:predict("meddler", options) end,
  solveAim = function(world, options)
    options.target = { 0, 0, -10 }
    world:solveAim("meddler", options)
  end,
}

for lookName, look in pairs(LOOKS) do
  describe(lookName, function()
    local world, owner, target, weapon, other, errors

    before_each(function()
      errors, meddlings = {}, 0
      world = salvo.newWorld {
        data = sample(), onError = function(err) table.insert(errors, err.message) end,
      }
      owner = world:addTarget { data = sample() }
      target = world:addTarget("dummy", { position = { 50, 0, 0 }, data = sample() })
      weapon = world:addWeapon("prop", { owner = owner, data = sample() })
      other = world:launch("bystander", { position = { 0, 50, 0 }, data = sample() })
    end)

    local function run(action, data)
      meddle = action
      look(world, { weapon = weapon, aim = target, data = data })
      assert.is_true(meddlings > 0)
    end

    local function assertChangesNothing(action)
      local before = world:snapshot()
      run(action)
      assert.same({}, errors)
      assert.is_nil(before:diff(world:snapshot()))
    end

    local HOLDERS = {
      ["the world"] = function(p) return p and p.world or world end,
      ["the owner"] = function(p) return p and p.owner or owner end,
      ["a target"] = function() return target end,
      ["the weapon"] = function(p) return p and p.weapon or weapon end,
      ["a projectile"] = function(p) return p and world:findProjectiles({ 0, 50, 0 }, 1)[1] or other end,
    }
    for name, holder in pairs(HOLDERS) do
      it("undoes changed, new, removed and nested keys in the data of " .. name, function()
        local data = holder().data
        local nested = data.nested
        assertChangesNothing(function(p) scribble(holder(p).data) end)
        assert.equal(data, holder().data)
        assert.equal(nested, data.nested)
        assert.same(sample(), data)
        assert.is_nil(getmetatable(nested))
      end)

      it("undoes the replacing of the data of " .. name, function()
        local data = holder().data
        assertChangesNothing(function(p)
          scribble(holder(p).data)
          holder(p).data = sample()
        end)
        assert.equal(data, holder().data)
        assert.same(sample(), data)
      end)
    end

    it("lets the ghost read back what it wrote", function()
      local seen = {}
      run(function(p)
        p.world.data.count = p.world.data.count + 1
        table.insert(seen, p.world.data.count)
      end)
      assert.same({ 2, 3, 4 }, { seen[1], seen[2], seen[3] })
    end)

    it("undoes writes to data that nobody had asked for", function()
      local bare = world:addCollider { shape = salvo.sphere(1), position = { 0, -50, 0 } }
      assertChangesNothing(function() bare.data.touched = true end)
      assert.same({}, bare.data)
    end)

    it("undoes writes to the data of a handle that is reached through data, dead or alive", function()
      world.data.friend, world.data.foe = target, other
      other:destroy()
      assertChangesNothing(function(p)
        scribble(p.world.data.friend.data)
        scribble(p.world.data.foe.data)
      end)
      assert.same({ sample(), sample() }, { target.data, other.data })
    end)

    it("leaves the data that it was given as it was, at every depth", function()
      local given = sample()
      run(function(p) scribble(p.data) end, given)
      assert.same({}, errors)
      assert.same(sample(), given)
    end)

    it("undoes writes to the components of real objects", function()
      other:getComponent("Counter").count = 5
      assertChangesNothing(function()
        for _, handle in ipairs { other, target, weapon } do handle:getComponent("Counter").count = 9 end
      end)
      assert.same({ 5, 0, 0 }, {
        other:getComponent("Counter").count, target:getComponent("Counter").count,
        weapon:getComponent("Counter").count,
      })
    end)

    it("leaves the flight of a real projectile whose steering is written to", function()
      local faller, drifter = world:launch "faller", world:launch "drifter"
      assertChangesNothing(function()
        faller:getComponent("GravityMovement").gravity = 0
        drifter:getComponent("Drift").push = 100
      end)
      world:step(1)
      assert.near(-10, faller.velocity.y, 1e-4)
      assert.near(1, drifter.velocity.y, 1e-4)
    end)

    it("undoes what a callback wrote before it failed", function()
      run(function(p)
        scribble(p.world.data)
        error "jammed"
      end)
      scripts.assertHas(errors[1], "jammed")
      assert.same(sample(), world.data)
    end)

    it("keeps what a real callback writes before and after it", function()
      world:launch(salvo.projectile "planner" {
        onUpdate = function()
          world.data.count = 10
          run(function(p) scribble(p.world.data) end)
          world.data.count = world.data.count + 5
        end,
      })
      world:step(0.1)
      assert.same({}, errors)
      assert.same({ count = 15, gone = "here", nested = sample().nested }, world.data)
    end)
  end)
end
