-- Writes to a component's `self` in flight: onChange, the fuse that uses it, and warnings.
local salvo = require "salvo"
local scripts = require "scripts"

describe("a TimedFuse whose delay is written in flight", function()
  -- `writes` are pairs of a time and a delay. Gives the times of the explosions.
  local function explosions(fuse, rate, writes, prepare)
    local world, times = salvo.newWorld(), {}
    local p = world:launch(salvo.projectile "cooked" {
      startSpeed = 10, collisionBehaviour = "nothing", destroyOnExplosion = false, components = { fuse },
      onExplode = function() table.insert(times, ("%.5f"):format(world.time)) end,
    }, { direction = { 1, 0, 0 } })
    if prepare then prepare(world) end
    for _, write in ipairs(writes) do
      world:after(write[1], { cook = function() p:getComponent(fuse.name).delay = write[2] end }, "cook")
    end
    for _ = 1, 8 * rate do world:step(1 / rate) end
    return table.concat(times, " ")
  end
  local fuse = salvo.TimedFuse { delay = 3 }

  for _, rate in ipairs { 1, 7, 60 } do
    it("counts the new delay from the launch, at " .. rate .. " Hz", function()
      assert.equal("0.50000", explosions(fuse, rate, { { 0.2, 0.5 } }))
      assert.equal("5.00000", explosions(fuse, rate, { { 1.1, 5 } }))
      assert.equal("1.25000", explosions(fuse, rate, { { 1.25, 0.5 } }))
      assert.equal("4.00000", explosions(fuse, rate, { { 0.1, 1 }, { 0.6, 6 }, { 2, 4 } }))
      assert.equal("3.00000", explosions(fuse, rate, { { 0.1, 1 }, { 0.6, nil } }))
      assert.equal("3.00000", explosions(fuse, rate, { { 4, 5 } }))
    end)
  end

  it("counts from the collision that armed it", function()
    local function addWall(world)
      world:addCollider { shape = salvo.box { 2, 9, 9 }, position = { 11, 0, 0 } }
    end
    local patient = salvo.TimedFuse { delay = 3, armOnCollision = true }
    assert.equal("3.00000", explosions(patient, 60, { { 1.5, 2 } }, addWall))
    assert.equal("1.25000", explosions(patient, 60, { { 0.5, 0.25 } }, addWall))
    assert.equal("", explosions(patient, 60, { { 0.5, 0.25 } }))
  end)

  it("works in an heir", function()
    local Long = salvo.component "LongFuse" { extends = "TimedFuse", delay = 7 }
    assert.equal("2.00000", explosions(Long {}, 10, { { 1, 2 } }))
  end)

  it("keeps its time after a bad write", function()
    local log = scripts.logOf(function()
      assert.equal("3.00000", explosions(fuse, 10, { { 1, "soon" }, { 2, -1 } }))
    end)
    assert.equal(1, #log)
  end)

  it("works in a prediction, which leaves real fuses alone", function()
    local world = salvo.newWorld()
    local real = world:launch(salvo.projectile "real" { components = { fuse } })
    local cooker = salvo.projectile "cooker" {
      components = { fuse },
      onLaunch = function(_, p)
        p:getComponent("TimedFuse").delay = 0.5
        real:getComponent("TimedFuse").delay = 0.5
      end,
    }
    assert.near(0.5, world:predict(cooker).time, 1e-6)
    world:step(1)
    assert.is_true(real.alive)
    assert.same({}, world:errors())
  end)

  it("keeps the written delay through a reload, and harms nothing once it is dead", function()
    local source = 'salvo.projectile "reloadedFuse" { components = { salvo.TimedFuse { delay = %d } } }'
    assert(scripts.load(source:format(3), "fuse.lua"))
    local world = salvo.newWorld()
    local p = world:launch "reloadedFuse"
    local self = p:getComponent "TimedFuse"
    self.delay = 2
    assert(scripts.load(source:format(9), "fuse.lua"))
    assert.equal(2, self.delay)
    self.delay = 1
    world:step(1.01)
    assert.is_false(p.alive)
    self.delay = 5
    assert.equal(5, self.delay)
  end)
end)

describe("a field's onChange", function()
  local function heat() return salvo.field { default = 1, onChange = "note" } end
  local function steer(self) return self.heat, 0, 0 end
  for style, fields in pairs {
    ["a plain component"] = {},
    ["a builtin movement"] = { extends = "GravityMovement" },
    ["a kernel that uses it"] = { calculateVelocity = salvo.kernel(steer) },
    ["a kernel that does not"] = {
      pace = 1, calculateVelocity = salvo.kernel(function(self) return self.pace, 0, 0 end),
    },
  } do
    it("hears every write in " .. style, function()
      local heard = {}
      fields.heat = heat()
      function fields.note(self, key) table.insert(heard, ("%s %g"):format(key, self[key])) end
      local Heated = salvo.component "Heated" (fields)
      local p = salvo.newWorld():launch(salvo.projectile "heated" { components = { Heated { heat = 2 } } })
      local self = p:getComponent "Heated"
      self.heat, self.mine = 3, true
      self.heat = 4
      local contents = {}
      for key, value in pairs(self) do contents[key] = value end
      assert.same({ heat = 4, mine = true }, contents)
      self.heat = nil
      assert.same({ "heat 3", "heat 4", "heat 2" }, heard)
    end)
  end

  it("keeps its value when a reload makes the component a kernel, and a plain one again", function()
    local source = [[salvo.component "Shifting" { pace = salvo.field { default = 1, onChange = "note" },
      note = function(self) self.notes = (self.notes or 0) + 1 end,
      calculateVelocity = %s(function(self) return self.pace, 0, 0 end) }
      salvo.projectile "shifting" { components = { "Shifting" } }]]
    assert(scripts.load(source:format "", "shifting.lua"))
    local world = salvo.newWorld()
    local p = world:launch "shifting"
    local self = p:getComponent "Shifting"
    for pace, wrapper in ipairs { "salvo.kernel", "", "salvo.kernel" } do
      self.pace = pace + 1
      assert(scripts.load(source:format(wrapper), "shifting.lua"))
      world:step(0.1)
      assert.same({ pace + 1, pace + 1, pace }, { p.velocity.x, self.pace, self.notes })
    end
  end)

  it("works on a weapon's component", function()
    local heard = 0
    local Dial = salvo.component "Dial" { heat = heat(), note = function() heard = heard + 1 end }
    local weapon = salvo.newWorld():addWeapon(salvo.weapon "dialled" { components = { Dial } })
    for value = 1, 3 do weapon:getComponent("Dial").heat = value end
    assert.equal(3, heard)
  end)

  it("must name a method", function()
    scripts.assertLoadFails(2, "did you mean 'note'?",
      'salvo.component "Deaf" { note = function() end,\nheat = salvo.field { onChange = "noet" } }')
    scripts.assertLoadFails(1, "onChange must be a method's name", "salvo.field { onChange = print }")
  end)
end)

describe("a write to self", function()
  -- The body is line 2. It runs for three projectiles.
  local function warningsOf(body, definitions)
    local log = scripts.logOf(function()
      assert(scripts.load(([[%s salvo.projectile "written" { onLaunch = function(_, p) local c
        %s end, components = { salvo.TimedFuse {}, salvo.ImpactDamage {}, salvo.GravityMovement {}, %s } }]])
        :format(definitions or "", body, definitions and '"Own"' or ""), "written.lua"))
      local world = salvo.newWorld()
      for _ = 1, 3 do world:launch "written" end
      assert.same({}, world:errors())
    end)
    return table.concat(log, "\n")
  end

  it("warns once of a misspelt field, at its line", function()
    assert.equal("warning written.lua:2: TimedFuse has no field 'dealy'; did you mean 'delay'?",
      warningsOf 'c = p:getComponent "TimedFuse" c.dealy = 1 assert(c.dealy == 1)')
    assert.equal("warning written.lua:2: GravityMovement has no field 'gravty'; did you mean 'gravity'?",
      warningsOf 'p:getComponent("GravityMovement").gravty = 1')
  end)

  it("warns once of a wrong type, even after a good write", function()
    assert.equal('warning written.lua:2: ImpactDamage: damage must be a number, got "lots"',
      warningsOf 'c = p:getComponent "ImpactDamage" c.damage = 5 c.damage = "lots"')
  end)

  it("warns in a script's own component too", function()
    local own = 'salvo.component "Own" { height = 1, onLaunch = function(self) %s end }'
    assert.matches("^warning written.lua:1: Own has no field 'hieght'[^\n]*$",
      warningsOf("", own:format "self.hieght = 2"))
    assert.matches("^warning written.lua:1: Own: height must be a number[^\n]*$",
      warningsOf("", own:format "self.height = {}"))
  end)

  it("leaves a script's own state alone", function()
    assert.equal("", warningsOf('p:getComponent("TimedFuse").cookedBy = p', [[salvo.component "Own" {
      targets = 3, prey = false, fuel = salvo.field { default = 1, min = 0 },
      onLaunch = function(self, p)
        self.target, self.prey, self.fuel, self.date, self[1], self[p] = p, p, -1, 1, 1, 1
        for i = 1, 300 do self["key" .. i] = i end
        assert(self.target == p and self.key300 == 300)
      end }]]))
  end)
end)
