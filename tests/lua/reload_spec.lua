local range = require "range"
local salvo = require "salvo"
local scripts = require "scripts"
local shell = require "shell"

local atEveryRate, has, load = range.atEveryRate(it), scripts.assertHas, scripts.load

describe("a reload", function()
  local grenade = [[
    local Charge = salvo.component "Charge" { damage = %d }
    function Charge:onCollision() self.bounces = (self.bounces or 0) + 1 end
    function Charge:onReload() self.reloads = (self.reloads or 0) + 1 end
    function Charge:onExplode(p) p.aim:damage(self.damage) end
    salvo.projectile "grenade" {
      collisionBehaviour = "bounce", bounciness = 1, components = {
        salvo.TimedFuse { delay = 3 }, Charge {},
      },
    }]]

  atEveryRate("keeps a grenade's count and fuse, takes its new damage, and ignores a broken file", function(r)
    assert(load(grenade:format(10), "grenade.lua"))
    local target = r.world:addTarget { health = 100 }
    local walls = { r:wall(3, 4), r:wall(-3, -2) }
    local p = r:fire("grenade", { 0, 0, 0 }, { 10, 0, 0 }, { aim = target })
    r:run(1)
    for _, wall in ipairs(walls) do wall:remove() end
    for _ = 1, 10 do assert(load(grenade:format(25), "grenade.lua")) end
    local ok, message = load(grenade:format(99) .. "\nend", "grenade.lua")
    assert.is_nil(ok)
    has(message, "grenade.lua:10: ")
    r:run(3)
    assert.same({ 2, 10, 75 }, { p:getComponent("Charge").bounces, p:getComponent("Charge").reloads,
      target.health })
    r:assertTimes("explode", { 3 })
  end)

  it("turns what is in the air, and keeps a field that a script wrote", function()
    local source = 'salvo.projectile "fall" { components = { salvo.GravityMovement { gravity = %d } } }'
    assert(load(source:format(1), "fall.lua"))
    local r = range.new(10)
    local plain, tuned = r:fire("fall", { 0, 0, 0 }), r:fire("fall", { 0, 0, 0 })
    tuned:getComponent("GravityMovement").gravity = 3
    r:run(1)
    assert(load(source:format(5), "fall.lua"))
    r:run(1)
    assert.near(-6, plain.velocity.y, 1e-4)
    assert.near(-6, tuned.velocity.y, 1e-4)
    range.assertNear({ 0, -0.5 - 1 - 2.5, 0 }, plain.position)
    range.assertNear({ 0, -6, 0 }, tuned.position)
  end)

  it("matches components by name and occurrence, and changes the list only for new launches", function()
    local source = [[
      local A = salvo.component "A" { n = 0, version = %d }
      local B = salvo.component "B" {}
      function A:tell(p) table.insert(p.data, self.n .. "v" .. self.version) end
      function B:tell(p) table.insert(p.data, "b") end
      salvo.projectile "list" { components = { %s } }]]
    local function told(p)
      p.data = {}
      p:sendMessage "tell"
      return table.concat(p.data, " ")
    end
    local world = salvo.newWorld()
    assert(load(source:format(1, "A { n = 1 }, A { n = 2 }"), "list.lua"))
    local old = world:launch "list"
    assert(load(source:format(2, "B, A { n = 3 }"), "list.lua"))
    assert.same({ "3v2 2v2", "b 3v2" }, { told(old), told(world:launch "list") })
    assert.equal(old.prefab, salvo.find("projectile", "list"))
  end)

  it("forgets deleted functions, fields and definitions, and drops a timer whose method is gone", function()
    local r = range.new(10)
    assert(load([[
      local C = salvo.component "Fading" { extra = 1 }
      function C:onLaunch(p) p:after(1, self, "gone") p:after(1, self, "kept") end
      function C:gone(p) p.data.gone = true end
      function C:kept(p) p.data.kept = "old" end
      function C:onUpdate(p) p.data.ticks = (p.data.ticks or 0) + 1 end
      salvo.projectile "fading" { components = { C } }
      salvo.projectile "deleted" {}]], "fading.lua"))
    local p, orphan = r.world:launch "fading", r.world:launch "deleted"
    r:run(0.5)
    assert(load([[
      salvo.component "Fading" { kept = function(self, p) p.data.kept = ("%.6f"):format(p.age) end }
      salvo.projectile "fading" { components = { "Fading" } }]], "fading.lua"))
    r:run(1)
    assert.same({ ticks = 5, kept = "1.000000" }, p.data)
    assert.is_nil(p:getComponent("Fading").extra)
    assert.is_true(orphan.alive)
    scripts.assertRaises("there is no projectile 'deleted'", function() r.world:launch "deleted" end)
  end)

  it("gives a component in flight a steering, and takes it away", function()
    local source = 'salvo.component "Engine" { %s } salvo.projectile "craft" { components = { "Engine" } }'
    local r = range.new(10)
    assert(load(source:format "calculateVelocity = function() return 1, 0, 0 end", "craft.lua"))
    local p = r.world:launch "craft"
    for _, body in ipairs { "", "calculateVelocity = function() return 0, 2, 0 end" } do
      r:run(1)
      assert(load(source:format(body), "craft.lua"))
    end
    r:run(1)
    range.assertNear({ 2, 2, 0 }, p.position)
  end)

  it("switches a failed component back on, and tells of its error afresh", function()
    local source = 'salvo.projectile "faulty" { onUpdate = function(_, p) p.data.ran = true %s end }'
    local r = range.new(10)
    r.expectsErrors = true
    assert(load(source:format "error 'x'", "faulty.lua"))
    local p = r.world:launch "faulty"
    r:run(1)
    assert(load(source:format "error 'x'", "faulty.lua"))
    r:run(1)
    assert(load(source:format "", "faulty.lua"))
    p.data.ran = false
    r:run(1)
    assert.same({ 2, true, {} }, { #r.errors, p.data.ran, r.world:errors() })
  end)

  it("fails whole if it breaks a definition in another file", function()
    assert(load('salvo.component "Shared" { size = 1 } salvo.effect "mark" { view = { n = 1 } }',
      "shared.lua"))
    assert(load([[local Shared = salvo.find("component", "Shared")
      salvo.projectile "user" { components = { Shared { size = 2 } } }]], "user.lua"))
    for part, source in pairs {
      ["user.lua:2: Shared has no field 'size'"] = 'salvo.component "Shared" {}',
      ["user.lua:2: there is no component 'Shared'"] = "",
    } do
      has(select(2, load(source .. ' salvo.effect "mark" { view = { n = 2 } }', "shared.lua")), part)
      assert.equal(1, salvo.find("effect", "mark").view.n)
      assert.equal(2, salvo.newWorld():launch("user"):getComponent("Shared").size)
    end
  end)

  it("may not change a world", function()
    salvo.host.world = salvo.newWorld()
    local source = 'salvo.projectile "meddler" {}\nsalvo.host.world:launch "meddler"'
    assert(load(source, "meddler.lua"))
    has(select(2, load(source, "meddler.lua")),
      "meddler.lua:2: a world cannot be changed while scripts are reloading")
    assert.equal(1, salvo.host.world.projectileCount)
  end)

  it("that is asked for in a step waits for its end", function()
    local source = 'salvo.projectile "patient" { onUpdate = function(_, p) table.insert(p.data, %d) end }'
    assert(load(source:format(1), "patient.lua"))
    local r = range.new(10)
    local p = r.world:launch "patient"
    r.world:after(0.05, { go = function() assert(load(source:format(2), "patient.lua")) end }, "go")
    r.world:after(0.15, { go = function() assert(load("end", "patient.lua")) end }, "go")
    local log = scripts.logOf(function() r:run(0.3) end)
    assert.same({ 1, 2, 2 }, p.data)
    has(log[1], "error patient.lua:1: ")
  end)

  it("reaches a running scene", function()
    local source = [[salvo.scene "live" { onUpdate = function(self, world)
      self.n = (self.n or 0) + %d
      world.data.n = self.n
    end }]]
    assert(load(source:format(1), "live.lua"))
    local world = salvo.startScene "live"
    world:step(1)
    assert(load(source:format(10), "live.lua"))
    world:step(1)
    assert.equal(11, world.data.n)
  end)
end)

describe("a loaded folder", function()
  local folder
  local function write(name, text) folder:write(name, scripts.header .. text) end
  local function speedSource(speed) return ('salvo.projectile "saved" { startSpeed = %s }'):format(speed) end
  local function speed() return salvo.find("projectile", "saved").startSpeed end

  before_each(function()
    folder = shell.newFolder()
    write("shots é/saved.lua", speedSource(1))
    assert(salvo.load(folder.path))
  end)

  after_each(function()
    folder:remove()
    assert(salvo.reload())
    assert.is_nil(salvo.find("projectile", "saved"))
  end)

  it("runs each file once, in order, and passes over what is not a script", function()
    salvo.host.order = {}
    for _, name in ipairs { "b.lua", "a/z.lua", "c.lua" } do
      write(name, ('table.insert(salvo.host.order, "%s")'):format(name)
        .. (name == "b.lua" and ' require "c"' or ""))
    end
    for _, name in ipairs {
      ".saved.lua.swp", "saved.lua~", "#saved.lua#", ".#saved.lua", "saved.lua.bak", "4913", ".git/x.lua",
      "a_spec.lua",
    } do
      folder:write(name, "not Lua")
    end
    folder:write("types.lua", "---@meta\nnot Lua")
    folder:run "ln -s .. a/loop"
    assert.same({ true, 3 }, { salvo.reload() })
    assert(salvo.load(folder.path .. "/./b.lua"))
    assert.same({ true, 0 }, { salvo.reload() })
    assert.same({ "a/z.lua", "b.lua", "c.lua" }, salvo.host.order)
  end)

  it("sees saves of the same size in quick succession", function()
    for value = 2, 9 do
      local file = assert(io.open(folder.path .. "/shots é/saved.lua", "r+"))
      file:write(scripts.header .. speedSource(value)):close()
      assert.same({ true, 1, value }, { salvo.reload(), 1, speed() })
    end
  end)

  it("sees a save by rename, even with the old time", function()
    write("new.tmp", speedSource(2))
    folder:run "sleep 0.1"
    assert(salvo.reload())
    folder:run "touch -r shots*/saved.lua new.tmp && mv new.tmp shots*/saved.lua"
    folder:run "sleep 0.1"
    assert(salvo.reload())
    assert.equal(2, speed())
  end)

  for way, line in pairs {
    ["emptied first"] = "cd shots* && : > saved.lua",
    ["moved to a backup first"] = "cd shots* && mv saved.lua saved.lua~",
  } do
    it("keeps a definition while its file is " .. way, function()
      folder:run(line)
      assert(salvo.reload())
      assert.equal(1, speed())
      write("shots é/saved.lua", speedSource(2))
      assert(salvo.reload())
      assert.equal(2, speed())
    end)
  end

  it("takes a file that stays empty as meant", function()
    folder:run "cd shots* && : > saved.lua && sleep 0.6"
    assert(salvo.reload())
    assert.is_nil(salvo.find("projectile", "saved"))
  end)

  it("follows a renamed file with what is in flight", function()
    local p = salvo.newWorld():launch "saved"
    folder:run "rm -r shots*"
    write("moved.lua", 'salvo.projectile "saved" { onReload = function(_, p) p.data.isMoved = true end }')
    assert.same({ true, 2 }, { salvo.reload() })
    assert.is_true(p.data.isMoved)
  end)

  it("runs again the files that require a changed one, and no others", function()
    salvo.host.runs = 0
    write("lib/base.lua", "return 2")
    write("lib/double.lua", 'return 2 * require "lib.base"')
    write("other.lua", "salvo.host.runs = salvo.host.runs + 1")
    write("shots é/saved.lua", speedSource 'require "lib/double"')
    assert(salvo.reload())
    write("lib/base.lua", "return 5")
    assert(salvo.reload())
    assert.same({ 10, 1 }, { speed(), salvo.host.runs })

    folder:run "rm lib/base.lua"
    has(select(2, salvo.reload()), "module 'lib.base'")
    write("lib/base.lua", 'return require "lib.double"')
    has(select(2, salvo.reload()), "require each other in a circle")
    assert.equal(10, speed())
  end)

  it("keeps nothing of a module whose failure a script catches", function()
    folder:write(".optional/part.lua", scripts.header .. 'salvo.effect "half" {} error "no"')
    write("user.lua", 'assert(not pcall(require, ".optional/part")) salvo.effect "whole" {}')
    assert(salvo.reload())
    assert.is_nil(salvo.find("effect", "half"))
    folder:run "rm user.lua"
    assert(salvo.reload())
    assert.is_nil(salvo.find("effect", "whole"))
  end)

  it("tells of a broken save once, holds back the good ones with it, and recovers", function()
    write("broken.lua", "\n\nif")
    write("shots é/saved.lua", speedSource(2))
    local ok, message, count = salvo.reload()
    assert.same({ nil, 2, 1 }, { ok, count, speed() })
    has(message, folder.path .. "/broken.lua:3: ")
    assert.same({ nil, message, 0 }, { salvo.reload() })
    write("broken.lua", "")
    assert(salvo.reload())
    assert.equal(2, speed())
  end)

  for form, encode in pairs {
    ["a BOM"] = function(text) return "\239\187\191" .. text end,
    ["a shebang"] = function(text) return (text:gsub("^%-%-", "#!/usr/bin/env salvo")) end,
    CRLF = function(text) return (text:gsub("\n", "\r\n")) end,
    CR = function(text) return (text:gsub("\n", "\r")) end,
    ["UTF-16"] = function(text) return "\255\254" .. text:gsub("é", "\233"):gsub(".", "%0\0") end,
    ["Windows-1252"] = function(text) return (text:gsub("é", "\233")) end,
  } do
    it("reads a file with " .. form .. " as a clean one", function()
      local source = "--\n" .. scripts.header
        .. '\nsalvo.projectile "saved" {\n\tdoc = "é",\n\tstartSpeed = %d,\n}\n'
      folder:write("shots é/saved.lua", encode(source:format(-1)))
      has(select(2, salvo.reload()), "saved.lua:5: ")
      folder:write("shots é/saved.lua", encode(source:format(7)))
      assert(salvo.reload())
      assert.same({ 7, "é" }, { speed(), salvo.find("projectile", "saved").doc })
    end)
  end

  it("says why it cannot load something", function()
    has(select(2, salvo.load(folder.path .. "/none")), "cannot read '" .. folder.path .. "/none': ")
    has(select(2, salvo.loadString(string.dump(function() end), "dumped")), "dumped:1: this is compiled Lua")
  end)
end)
