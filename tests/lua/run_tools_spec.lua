local scripts = require "scripts"
local shell = require "shell"

local has = scripts.assertHas

describe("salvo run", function()
  local folder
  before_each(function() folder = shell.newFolder() end)
  after_each(function() folder:remove() end)

  local function run(source, options)
    folder:write("main.lua", scripts.header .. source)
    return folder:salvo("run main.lua " .. (options or ""))
  end

  local function count(text, part) return select(2, text:gsub(part:gsub("%p", "%%%0"), "")) end

  -- The faulty function is on line 2. A sound projectile must fly its 10 m whatever it does.
  local containment = [[
    salvo.projectile "faulty" { onUpdate = function(self, p)
      %s
    end }
    salvo.projectile "inner" { onLaunch = function() while true do end end }
    salvo.projectile "sound" { startSpeed = 10 }
    salvo.scene "s" {
      seconds = 1,
      setup = function(self, world) world:launch "faulty" self.sound = world:launch "sound" end,
      onFinish = function(self) print(("flew %%.3f"):format(self.sound.position:length())) end,
    }]]

  local budget = "ran past its budget"
  for _, case in ipairs {
    { "while true do end", budget, { 10, 60, 240 } },
    { "while true do pcall(function() while true do end end) end", budget, { 10, 60, 240 } },
    { '("a"):rep(40):find(("a*"):rep(40) .. "b")', budget, { 10, 60, 240 } },
    { "local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(1e6) .. i end", budget },
    { "local function f() return 1 + f() end f()", "stack overflow" },
    { "while true do p.world:addTarget {} end", budget },
    { "while true do p.world:emit 'x' end", budget },
    { "while true do salvo.newWorld() end", budget },
    { "local n = 0 while true do n = n + 1 salvo.loadString('', 'f' .. n) end", budget, line = false },
    { 'p:launch "inner"', budget, line = 4 },
    { 'function self:again() p:after(0, self, "again") end self:again()', "maxEventChain" },
    { "speed = 3", "undeclared global 'speed'" },
  } do
    for _, rate in ipairs(case[3] or { 10 }) do
      it(("contains `%s` at %d Hz"):format(case[1], rate), function()
        local result = run(containment:format(case[1]), "--rate " .. rate)
        assert.equal(1, result.status)
        has(result.stdout, "flew 10.000")
        has(result.stderr, case[2])
        assert.equal(1, count(result.stderr, "of projectile '"), result.stderr)
        if case.line ~= false then
          has(result.stderr:match "[^\n]*", ("main.lua:%d: "):format(case.line or 2))
        end
      end)
    end
  end

  it("tells onError of a spent budget, and then succeeds", function()
    local result = run [[
      salvo.projectile "inner" { onLaunch = function() while true do end end }
      salvo.projectile "outer" { onLaunch = function(_, p) p:launch "inner" end }
      salvo.newWorld { onError = function(err) print("heard", err.definition, err.line) end }:launch "outer"]]
    assert.same({ 0, 1 }, { result.status, count(result.stdout, "heard") })
    has(result.stdout, "heard\tinner\t1")
  end)

  it("finds modules, folders and meshes beside the script from any folder", function()
    folder:write("game/lib/speed.lua", "return 4")
    folder:write("game/shots/a.lua", scripts.header
      .. 'salvo.projectile "a" { startSpeed = require "lib.speed" }')
    folder:write("game/scenes/floor.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n")
    folder:write("game/scenes/s.lua", scripts.header .. [[
      assert(salvo.load "..")
      print(salvo.find("projectile", "a").startSpeed, require "lib.speed",
        salvo.loadMesh("floor.obj").triangleCount)]])
    for _, line in ipairs { "%s run game/scenes/s.lua", "cd game/scenes && %s run s.lua" } do
      local result = folder:run(line:format(shell.salvo))
      assert.equal("", result.stderr)
      has(result.stdout, "4\t4\t1\n")
    end
  end)

  it("writes whatever a script emits as JSON", function()
    local result = run([[
      local world, data = salvo.newWorld(), { text = 'a"\\\n\1é\255', list = { 1, 2.5, 0 / 0 }, [3] = print }
      data.self, data.point = data, salvo.vec3(1, 2, 3)
      world:emit("odd", data)
      world:step(0)]], "--json")
    assert.equal('{"type":"custom","time":0,"name":"odd","data":{"3":null,"list":[1,2.5,null],'
      .. '"point":[1,2,3],'
      .. '"self":null,"text":"a\\"\\\\\\n\\u0001é\\ufffd"}}\n', result.stdout)
  end)

  local traced = [[
    salvo.projectile "shell" { components = { salvo.TimedFuse { delay = 0.25 } }, onUpdate = function() end }
    salvo.scene "s" { setup = function(_, world) world:launch "shell" world:launch "shell" end }]]

  it("traces each message", function()
    local result = run(traced, "--trace --seconds 0.3 --rate 5")
    assert.equal([[
  0.000000  scene s: setup
  0.000000    projectile shell N: TimedFuse:onLaunch
  0.000000    projectile shell N: TimedFuse:onLaunch
  0.200000  projectile shell N: onUpdate
  0.200000  projectile shell N: onUpdate
  0.250000  projectile shell N: TimedFuse:detonate
  0.250000  projectile shell N: TimedFuse:detonate
]], (result.stdout:match "^(.-)Simulated":gsub("shell %d+", "shell N")))
  end)

  it("profiles by definition and callback, slowest first", function()
    local result = run(traced:gsub("function%(%) end", "function() for _ = 1, 2e6 do end end"),
      "--profile --rate 10")
    local rows = result.stdout:match "callback\n(.*)"
    assert.matches("^ +[%d.]+ +[%d.]+%% +4 +[%d.]+  projectile shell  onUpdate\n", rows)
    assert.matches(" 2 +[%d.]+  projectile shell  TimedFuse:detonate\n", rows)
  end)

  it("watches: takes a save, survives a broken one, and ends at an interrupt", function()
    local part = scripts.header
      .. 'salvo.projectile "a" { onReload = function(_, p) print("%s", p.age > 0) end }'
    folder:write("part.lua", part:format "first")
    folder:write("second", part:format "second")
    folder:write("third", part:format "third")
    folder:write("main.lua", scripts.header
      .. 'require "part" salvo.scene "s" { setup = function(_, w) w:launch "a" end }')
    local result = folder:run(([[
      await() { n=0; until grep -q "$1" out || [ $n -gt 400 ]; do sleep 0.05; n=$((n + 1)); done; }
      : > out
      %s run main.lua --watch > out 2>&1 & pid=$!
      await Watching; sleep 0.1; cp second part.lua; await Reloaded
      echo 'if' > part.lua; await 'plays on'
      mv third part.lua; await third
      kill -TERM $pid; wait $pid; status=$?; cat out; exit $status]]):format(shell.salvo))
    assert.equal(0, result.status, result.stdout)
    assert.matches("second\ttrue\nReloaded 1 file.\npart.lua:2: [^\n]*\nNothing[^\n]*\n"
      .. "third\ttrue\n.*Simulated", result.stdout)
  end)
end)
