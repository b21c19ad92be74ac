local salvo = require "salvo"
local scripts = require "scripts"
local shell = require "shell"

local function recorder(log, label, ...)
  local functions = {}
  for _, name in ipairs { ... } do
    functions[name] = function() table.insert(log, label .. ":" .. name) end
  end
  return functions
end

describe("a target's definition", function()
  local world
  before_each(function() world = salvo.newWorld() end)

  local ogre = salvo.target "ogre" {
    shape = salvo.sphere(2), health = 50, team = 3, layer = "giants", center = { 0, 1, 0 }, material = "hide",
    ragdoll = "heap",
  }

  local function ragdollOf(target)
    target.health = 0
    world:step(0.1)
    for _, event in ipairs(world:events()) do
      if event.type == "death" then return event.ragdoll end
    end
  end

  it("gives it its fields", function()
    local target = world:addTarget("ogre", { position = { 10, 0, 0 } })
    local hit = world:raycast({ 0, 0, 0 }, { 20, 0, 0 })
    assert.same({ 50, 3, "giants", "hide" }, { target.health, target.team, target.layer, hit.material })
    assert.near(8, hit.point.x, 1e-3)
    assert.equal(salvo.vec3(10, 1, 0), target.center)
    assert.equal(ogre, hit.target.definition)
    assert.matches("^target 'ogre' %d+$", tostring(target))
    assert.equal("heap", ragdollOf(target))
  end)

  it("yields to the options", function()
    local target = world:addTarget(ogre, {
      position = { 10, 0, 0 }, shape = salvo.sphere(1), health = 7, team = "red", layer = "imps",
      center = { 0, 0, 0 }, material = "tin", ragdoll = "puff",
    })
    local hit = world:raycast({ 0, 0, 0 }, { 20, 0, 0 })
    assert.same({ 7, "red", "imps", "tin" }, { target.health, target.team, target.layer, hit.material })
    assert.near(9, hit.point.x, 1e-3)
    assert.equal(salvo.vec3(10, 0, 0), target.center)
    assert.equal("puff", ragdollOf(target))
    assert.is_nil(world:addTarget(ogre, { health = math.huge }).health)
  end)

  it("can be empty, or extend another", function()
    local bare = world:addTarget(salvo.target "bare" {})
    assert.same({ "targets" }, { bare.layer, bare.health, bare.team })
    local chief = world:addTarget(salvo.target "chief" { extends = "ogre", health = 80 })
    assert.same({ 80, 3 }, { chief.health, chief.team })
  end)

  it("is nil for other bodies, and a targetable projectile's prefab", function()
    for _, body in ipairs { world:addTarget(), world:addCollider { shape = salvo.sphere(1) } } do
      assert.is_nil(body.definition)
      assert.is_nil(body:getComponent "Anything")
      body:sendMessage "anything"
    end
    local drone = salvo.projectile "definedDrone" { targetable = { radius = 1 } }
    assert.equal(drone, world:launch(drone).definition)
  end)

  it("says what is wrong", function()
    scripts.assertRaises("there is no target 'orge'; did you mean 'ogre'?",
      function() world:addTarget "orge" end)
    scripts.assertRaises("no option 'helth'", function() world:addTarget("ogre", { helth = 1 }) end)
    scripts.assertRaises("expected a target's name or definition, got the projectile 'notOne'",
      function() world:addTarget(salvo.projectile "notOne" {}, {}) end)
    scripts.assertLoadFails(2, "health must be above 0", 'salvo.target "bad" {\nhealth = 0 }')
    scripts.assertLoadFails(2, "onDeath must be a function", 'salvo.target "bad" {\nonDeath = 1 }')
  end)

  it("warns of functions and components that will get no message", function()
    local log = table.concat(scripts.logOf(function()
      assert(scripts.load([[salvo.component "Deaf" { onDamaged = function() end }
        salvo.target "deaf" { components = { "Deaf", salvo.GravityMovement {} },
          onDeth = function() end, onCollision = function() end }]], "deaf.lua"))
    end), "\n")
    scripts.assertHas(log,
      "deaf.lua:1: Deaf: the function 'onDamaged' is not a message; did you mean 'onDamage'?")
    scripts.assertHas(log, "deaf.lua:3: target 'deaf': the function 'onDeth' is not a message")
    scripts.assertHas(log, "GravityMovement is for projectiles")
    scripts.assertHas(log,
      "onCollision is sent to projectiles, and never to a target; did you mean 'onDamage'?")
  end)

  it("leaves the names of its messages free for other kinds", function()
    assert.same({}, scripts.logOf(function()
      assert(scripts.load [[
        salvo.component "Gloats" { onDeath = salvo.field { type = "function" }, onDamaged = function() end }
        salvo.projectile "gloater" { components = { "Gloats" }, onAdd = function() end }]])
    end))
  end)
end)

describe("a target's messages", function()
  local world, log
  before_each(function() world, log = salvo.newWorld(), {} end)

  it("go to its components, then to itself, then to the options' functions", function()
    local names = { "onAdd", "onDamage", "onDeath", "onUpdate" }
    local own = recorder(log, "own", table.unpack(names))
    own.health = 10
    own.components = { salvo.component "Listener" (recorder(log, "part", table.unpack(names))) }
    local target = world:addTarget(salvo.target "heard" (own), recorder(log, "option", "onDamage", "onDeath"))
    world:step(0.1)
    target:damage(10)
    world:step(0.1)
    assert.same({
      "part:onAdd", "own:onAdd", "part:onUpdate", "own:onUpdate", "part:onDamage", "own:onDamage",
      "option:onDamage", "part:onDeath", "own:onDeath", "option:onDeath",
    }, log)
  end)

  it("tell of a shot, with a self for each target", function()
    local Tally = salvo.component "Tally" { total = 0 }
    function Tally:onDamage(target, info)
      self.total, self.by, self.left = self.total + info.amount, info.source, target.health
    end
    salvo.target "tallied" { shape = salvo.sphere(1), health = 100, components = { Tally { total = 1 } } }
    local near = world:addTarget("tallied", { position = { 5, 0, 0 } })
    local far = world:addTarget("tallied", { position = { 9, 0, 0 } })
    local shooter = world:addTarget()
    local shot = salvo.projectile "tallyShot" { components = { salvo.ImpactDamage { damage = 30 } } }
    world:launch(shot, { direction = { 1, 0, 0 }, owner = shooter })
    world:step(1)
    local tally = near:getComponent(Tally)
    assert.same({ 31, 70, 1 }, { tally.total, tally.left, far:getComponent("Tally").total })
    assert.equal(shooter, tally.by)
  end)

  it("start with onAdd, which sees the options and may remove the target", function()
    salvo.target "shy" { onAdd = function(_, target)
      log = { target.position.x, target.team, target.data.mood }
      target:remove()
    end, onUpdate = error }
    local target = world:addTarget("shy", { position = { 4, 0, 0 }, team = 2, data = { mood = "shy" } })
    assert.is_false(target.alive)
    world:step(0.1)
    assert.same({ 4, 2, "shy" }, log)
    assert.same({}, world:errors())
  end)

  it("update in the order of adding, whichever slots they have, and newcomers wait a step", function()
    salvo.target "walker" { onUpdate = function(_, target, dt)
      assert.equal(0.25, dt)
      table.insert(log, target.userId)
      if target.userId == 2 and #log == 1 then world:addTarget("walker", { userId = 5 }) end
    end }
    local first = world:addTarget("walker", { userId = 1 })
    world:addTarget("walker", { userId = 2 })
    world:addTarget("walker", { userId = 3 })
    first:remove()
    world:addTarget("walker", { userId = 4 })
    world:step(0.25)
    -- Changing a definition makes the world list them afresh.
    salvo.find("target", "walker").ragdoll = "any"
    world:step(0.25)
    assert.same({ 2, 3, 4, 2, 3, 4, 5 }, log)
  end)

  it("can be sent, and timers started, at the blow that kills", function()
    salvo.target "screamer" {
      health = 10,
      onDamage = function(self, target)
        target:sendMessage("scream", target.health)
        target:after(1, self, "recover")
      end,
      scream = function(_, _, health) table.insert(log, health) end,
      recover = function(_, target) table.insert(log, target.world.time) end,
    }
    local target = world:addTarget "screamer"
    target:damage(4)
    world:step(1.5)
    target:damage(9)
    world:step(1.5)
    assert.same({ 6, 1, 0 }, log)
    assert.same({}, world:errors())
    scripts.assertRaises("no longer alive", function() target:sendMessage "scream" end)
  end)

  it("stop for the part that fails, with its timers, and go on for the others", function()
    local errors = {}
    world = salvo.newWorld { onError = function(err) table.insert(errors, err) end }
    local Brittle = salvo.component "Brittle" (recorder(log, "brittle", "onUpdate", "tick"))
    function Brittle:onAdd(target) target:every(0.1, self, "tick") end
    function Brittle.onDamage() error "cracked" end
    local target = world:addTarget(salvo.target "vase" {
      components = { Brittle }, onUpdate = recorder(log, "own", "onUpdate").onUpdate,
    })
    target:damage(1)
    target:damage(1)
    world:step(1)
    assert.same({ "own:onUpdate" }, log)
    assert.same({ 1, 1 }, { #errors, world:errors()[1].count })
    scripts.assertHas(errors[1].message, "cracked (in Brittle:onDamage of target 'vase')")
  end)

  it("are not sent by a prediction", function()
    local functions = recorder(log, "own", "onDamage", "onUpdate", "poke")
    functions.shape, functions.onAdd = salvo.sphere(1), function() table.insert(log, "added") end
    local target = world:addTarget(salvo.target "unmoved" (functions), { position = { 5, 0, 0 } })
    local prediction = world:predict(salvo.projectile "meddler" {
      components = { salvo.ImpactDamage {} },
      onLaunch = function()
        world:addTarget "unmoved"
        target:sendMessage "poke"
      end,
    }, { direction = { 1, 0, 0 } })
    assert.equal(target, prediction.hit.target)
    world:step(0.1)
    assert.same({ "added", "own:onUpdate" }, log)
  end)

  it("leave a misplaced kernel a plain self", function()
    local Drift = salvo.component "TargetDrift" {
      rate = 2, calculateVelocity = salvo.kernel(function(self, p) return p.velocity * self.rate end),
    }
    scripts.logOf(function()
      local target = world:addTarget(salvo.target "drifter" { components = { Drift } })
      assert.equal(2, target:getComponent(Drift).rate)
      target:remove()
    end)
  end)

  it("follow a reload, and keep self, health and timers", function()
    assert(scripts.load([[salvo.target "golem" { health = 10,
      onAdd = function(self, t) self.blows, t.data.log = 0, {}; t:after(1, self, "wake") end,
      onDamage = function(self) self.blows = self.blows + 1 end,
      wake = function() error "old" end }]], "golem.lua"))
    local golem = world:addTarget "golem"
    golem:damage(1)
    world:step(0.5)
    assert(scripts.load([[salvo.target "golem" { health = 99,
      onReload = function(self, t) table.insert(t.data.log, "reload") end,
      onDamage = function(self, t) table.insert(t.data.log, self.blows) end,
      onUpdate = function(self, t) table.insert(t.data.log, "update") end,
      wake = function(self, t) table.insert(t.data.log, "wake") end }]], "golem.lua"))
    golem:damage(1)
    world:step(1)
    assert.same({ "reload", 1, "wake", "update" }, golem.data.log)
    assert.same({ 8, 99, 99 }, { golem.health, golem.definition.health, world:addTarget("golem").health })
  end)
end)

describe("targets and the command", function()
  local folder
  before_each(function() folder = shell.newFolder() end)
  after_each(function() folder:remove() end)

  it("are checked", function()
    folder:write("a.lua", scripts.header .. [[salvo.target "sound" { health = 5, layer = "imps" }
      salvo.projectile "seeker" { collisionMask = { "imps" } }]])
    assert.equal("Checked 1 projectile and 0 weapons: no problems.\n",
      folder:salvo("check a.lua").stdout)
    folder:write("b.lua", scripts.header .. [[salvo.target "vengeful" { health = 5,
      onDeath = function(_, _, info) print(info.source.position) end }]])
    local result = folder:salvo "check b.lua"
    assert.equal(1, result.status)
    assert.matches("^b.lua:2: attempt to index a nil value", result.stdout)
  end)

  it("are documented", function()
    folder:write("a.lua", scripts.header .. 'salvo.target "imp" { doc = "A small devil.", health = 13 }')
    local page = folder:salvo("doc imp a.lua").stdout
    scripts.assertHas(page, "A small devil.")
    assert.matches("health[^\n]*13", page)
    scripts.assertHas(folder:salvo("doc target").stdout, "ragdoll")
  end)

  it("are traced and profiled", function()
    folder:write("a.lua", scripts.header .. [[salvo.component "Blink" { onUpdate = function() end }
      salvo.target "imp" { components = { "Blink" } }
      salvo.scene "s" { seconds = 0.1, setup = function(_, world) world:addTarget "imp" end }]])
    for _, flag in ipairs { "--trace", "--profile" } do
      local result = folder:salvo("run a.lua " .. flag)
      assert.matches("Blink[^\n]*onUpdate", result.stdout .. result.stderr)
    end
  end)

  it("yield to a script's own kind of that name", function()
    folder:write("a.lua", scripts.header .. [[
      local define = salvo.kind("target", { fields = { points = 1, health = 4 }, messages = { "onScore" } })
      local bullseye = define "bullseye" { points = 50, onScore = function(self) print(self.points) end }
      salvo.scene "s" { seconds = 0, setup = function(_, world)
        world:addObject("target", "bullseye"):sendMessage "onScore"
        print(world:addTarget(bullseye).health, select(2, pcall(world.addTarget, world, "bullseye")))
      end }]])
    local output = folder:salvo("run a.lua").stdout
    assert.matches("^50\n4.0\t[^\n]*salvo.kind has replaced the kind 'target'", output)
    assert.equal("Checked 0 projectiles and 0 weapons: no problems.\n", folder:salvo("check a.lua").stdout)
  end)
end)
