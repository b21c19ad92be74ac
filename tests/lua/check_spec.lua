local shell = require "shell"

describe("salvo check", function()
  local folder
  before_each(function() folder = shell.newFolder() end)
  after_each(function() folder:remove() end)

  -- Line 1 is the require.
  local function script(name, ...)
    folder:write(name, table.concat({ 'local salvo = require "salvo"', ... }, "\n"))
  end

  local function placesIn(result)
    local places = {}
    for place in result.stdout:gmatch "([^\n]-%.lua:%d+): [^\n]*" do places[#places + 1] = place end
    return places
  end

  it("passes the bundled scripts", function()
    local result = shell.run(shell.salvo .. " check --strict scripts")
    assert.matches("^Checked %d%d projectiles and %d%d weapons: no problems.\n$", result.stdout)
    assert.equal(0, result.status)
  end)

  it("lists every problem of every stage once, in order", function()
    script("s/a.lua", 'salvo.projectile "a" {', "  speed = 1,", "  bounciness = 2,", "  components = {",
      "    salvo.TimedFuse { delai = 1,", "      armOnCollision = 3 },", "  },", "}")
    script("s/b.lua", 'salvo.projectile "b" {', "  startSpeed = = 1 }")
    script("s/c.lua", 'local Bad = salvo.component "Bad" {}', 'function Bad:onLaunch() error "no" end',
      'salvo.projectile "c" { components = { Bad {} } }', 'salvo.projectile "d" { components = { Bad {} } }')
    script("s/é d.lua", 'salvo.projectile "e" { onColision = function() end }')
    local result = folder:salvo "check s"
    assert.same({ "s/a.lua:3", "s/a.lua:4", "s/a.lua:6", "s/a.lua:7", "s/b.lua:3", "s/c.lua:3",
      "s/é d.lua:2" }, placesIn(result))
    assert.matches("6 errors and 1 warning.\n$", result.stdout)
    assert.same({ 1, "" }, { result.status, result.stderr })
  end)

  it("has no limit on their number", function()
    script("a.lua", ('salvo.projectile("p" .. math.random(1e9)) { wrong = 1 }\n'):rep(50))
    assert.equal(50, #placesIn(folder:salvo "check a.lua"))
  end)

  it("does not blame those that name what a broken file would define", function()
    script("s/a.lua", 'salvo.projectile "a" { extends = "b" }', 'salvo.projectile "c" { extends = "gone" }')
    script("s/b.lua", 'salvo.projectile "b" { = }')
    assert.same({ "s/a.lua:3", "s/b.lua:2" }, placesIn(folder:salvo "check s"))
  end)

  for situation, code in pairs {
    ["on the ground"] = 'onCollision = function(self, p, hit) assert(hit.normal.y < 0.9) end',
    ["on a wall"] = 'onCollision = function(self, p, hit) assert(hit.target or hit.normal.y > 0.9) end',
    ["on a target"] = "onCollision = function(self, p, hit) assert(not hit.target) end",
    ["when its target goes"] =
      "onUpdate = function(self, p) assert(p.aim or not self.had) self.had = p.aim end",
    ["without an owner"] = "onLaunch = function(self, p) assert(p.owner) end",
    ["straight up"] = "onLaunch = function(self, p) assert(p.forward.y < 1) end",
    ["late in its life"] = "onUpdate = function(self, p) assert(p.age < 9) end",
    ["at an explosion"] = 'collisionMask = {}, onExplode = function() error "no" end',
    ["in a loop"] = "onDestroy = function() while true do end end",
  } do
    it("finds a projectile's error " .. situation, function()
      script("a.lua", 'salvo.projectile "a" {', code, "}")
      assert.same({ "a.lua:3" }, placesIn(folder:salvo "check a.lua"))
    end)
  end

  for situation, code in pairs {
    ["in its second mode"] = "onFire = function(self, w, mode) assert(mode == 1) end",
    ["at a hit"] = 'onHit = function() error "no" end',
    ["at a reload"] = 'onStateChange = function(self, w, state) assert(state ~= "reloading") end',
    ["on release"] = "onTrigger = function(self, w, mode, down) assert(down) end",
  } do
    it("finds a weapon's error " .. situation, function()
      script("a.lua", 'salvo.weapon "a" { clipSize = 9, equipAnimDelay = false,', code .. ",",
        'fireModes = { { fireType = "custom" }, { fireType = "instantHit" } } }')
      assert.same({ "a.lua:3" }, placesIn(folder:salvo "check a.lua"))
    end)
  end

  it("fails on a warning only if it is strict", function()
    script("a.lua", 'salvo.projectile "a" { onColision = function() end }')
    assert.matches("^a.lua:2: warning: ", folder:salvo("check a.lua").stdout)
    assert.equal(0, folder:salvo("check a.lua").status)
    assert.equal(1, folder:salvo("check a.lua --strict").status)
  end)

  it("stands in for the game's functions, and keeps prints out of its list", function()
    script("a.lua",
      'salvo.projectile "a" { onLaunch = function() print(salvo.host.a(), salvo.host.b()) end }')
    assert.equal(1, folder:salvo("check a.lua --host a").status)
    assert.equal("Checked 1 projectile and 0 weapons: no problems.\n",
      folder:salvo("check a.lua --host a,b").stdout)
  end)

  it("gives the same lines for a file with a BOM and CRLF", function()
    folder:write("a.lua",
      '\239\187\191local salvo = require "salvo"\r\nsalvo.projectile "a" {\r\n\tx = 1 }\r\n')
    assert.same({ "a.lua:3" }, placesIn(folder:salvo "check a.lua"))
  end)
end)
