local json = require "dkjson"
local shell = require "shell"

-- Fired level from 19.62 m, a shell falls for 2 s and lands 20 m away.
local PRELUDE = [[
local salvo = require "salvo"
salvo.projectile "shell" { startSpeed = 10, components = { salvo.GravityMovement {} } }
local function fire(_, world)
  world:addCollider { shape = salvo.plane { 0, 1, 0 } }
  world:launch("shell", { position = { 0, 19.62, 0 }, direction = { 1, 0, 0 } })
end
]]
local DROP = 'salvo.scene "drop" { setup = fire }'

local function assertContains(text, part)
  assert.is_truthy(text:find(part, 1, true), ("expected %q in:\n%s"):format(part, text))
end

local function assertStatus(status, result)
  assert.equal(status, result.status, result.stdout .. result.stderr)
  return result
end

local function eventsIn(text)
  local events = {}
  for line in text:gmatch "(.-)\n" do
    local event, after, problem = json.decode(line)
    assert.is_table(event, problem)
    assert.equal(#line + 1, after)
    events[#events + 1] = event
  end
  return events
end

describe("the salvo command", function()
  local folder
  before_each(function() folder = shell.newFolder() end)
  after_each(function() folder:remove() end)

  -- The body starts on line 7.
  local function run(body, options, status)
    folder:write("main.lua", PRELUDE .. body)
    return assertStatus(status or 0, folder:salvo("run main.lua " .. (options or "")))
  end

  it("prints the header's version", function()
    local version = shell.read("src/salvo.h"):match 'SALVO_VERSION "(.-)"'
    assert.equal("salvo " .. version .. "\n", assertStatus(0, folder:salvo "--version").stdout)
    assert.equal("salvo " .. version .. "\n", assertStatus(0, folder:salvo "run --version").stdout)
  end)

  it("has every command and option of its help in the manual and the man page", function()
    local manual, page = shell.read "docs/command.md", shell.read("docs/salvo.1"):gsub("\\%-", "-")
    local overview = assertStatus(0, folder:salvo "--help").stdout
    assertContains(overview, "\n  run ")
    for command in overview:gmatch "\n  (%l+) " do
      assertContains(manual, "## salvo " .. command)
      assertContains(page, ".SS " .. command)
      local help = assertStatus(0, folder:salvo(command .. " --help")).stdout
      assert.equal(help, folder:salvo("help " .. command).stdout)
      for option in help:gmatch "\n  (%-%-[%l-]+)" do
        assertContains(manual, option)
        assertContains(page, option)
      end
    end
  end)

  for _, case in ipairs {
    { "", "Usage: salvo COMMAND" },
    { "fly", "unknown command 'fly'" },
    { "main.lua", "did you mean 'salvo run main.lua'?" },
    { "--json", "unknown option '--json'" },
    { "run", "which Lua file" },
    { "run nowhere.lua", "cannot read 'nowhere.lua': No such file" },
    { "run .", "is a folder" },
    { "run main.lua level.obj", "go after '--'" },
    { "run main.lua --fast", "unknown option '--fast'" },
    { "run main.lua --json=yes", "--json takes no value" },
    { "run main.lua --seconds", "--seconds needs a value" },
    { "run main.lua --seconds=", "--seconds must be a number" },
    { "run main.lua --seconds -1", "from 0 to 1000000000, not '-1'" },
    { "run main.lua --seconds 1,5", "not '1,5'" },
    { "run main.lua --seconds 1.5.2", "not '1.5.2'" },
    { "run main.lua --seconds 5s", "not '5s'" },
    { "run main.lua --seconds nan", "not 'nan'" },
    { "run main.lua --seconds 1e999", "not '1e999'" },
    { "run main.lua --rate 0", "--rate must be a number from 0.001" },
    { "run main.lua --rate 0x10", "not '0x10'" },
    { "run main.lua --seed -1", "--seed must be a whole number" },
    { "run main.lua --seed 1.5", "not '1.5'" },
    { "run main.lua --seed 18446744073709551616", "not '18446744073709551616'" },
  } do
    it(("refuses `salvo %s` and runs nothing"):format(case[1]), function()
      folder:write("main.lua", "print 'ran'")
      local result = assertStatus(2, folder:salvo(case[1]))
      assertContains(result.stderr, case[2])
      assert.equal("", result.stdout)
    end)
  end

  describe("run", function()
    it("steps a scene for 10 s at 60 Hz, and sums up", function()
      local result = run(DROP)
      assert.matches("^Simulated 10 s in 600 steps, which took [%d.]+ s: [%d.]+ times real", result.stdout)
      assert.is_truthy(result.stdout:find "on the avx2 path" or result.stdout:find "on the portable path")
      assertContains(result.stdout, "0 projectiles in flight.")
      assertContains(result.stdout, "Events: 1 launch, 1 collision, 1 explode, 1 destroy.")
      assert.equal("", result.stderr)
    end)

    it("takes the time from the scene unless --seconds is given", function()
      local scene = 'salvo.scene "drop" { seconds = 1, setup = fire }'
      assertContains(run(scene).stdout, "Simulated 1 s in 60 steps")
      assertContains(run(scene).stdout, "1 projectile in flight")
      assertContains(run(scene, "--seconds=0.1 --rate 30").stdout, "Simulated 0.1 s in 3 steps")
      assertContains(run(scene, "--seconds 0").stdout, "No world was stepped")
    end)

    it("refuses a scene whose time is no time", function()
      for _, seconds in ipairs { "-1", '"long"', "0 / 0" } do
        local result = run('salvo.scene "drop" { seconds = ' .. seconds .. " }", "", 1)
        assert.matches("main.lua.*seconds", result.stderr)
      end
    end)

    it("shortens the last step, and calls the scene in order", function()
      local scene = [[salvo.scene "clock" {
        setup = function() print "setup" end,
        onUpdate = function(_, _, dt) print(dt) end,
        onFinish = function(_, world) print("finished", world.time) end,
      }]]
      assert.matches("^setup\n0.5\n0.5\n0.25\nfinished\t1.25\n", run(scene, "--seconds 1.25 --rate 2").stdout)
    end)

    it("hands the script what follows --, untouched", function()
      local result = run('print(table.concat({ ... }, "|"), #arg, arg[1])', "-- --json 'a b' '' é")
      assertContains(result.stdout, "--json|a b||é\t4\t--json\n")
    end)

    it("gives the same run for a seed, and another for another", function()
      local scene = [[
        print(math.random(1 << 30))
        salvo.scene "dice" { setup = function(_, world) print(world:launch("shell", {}):random()) end }]]
      local function draws(seed) return { run(scene, "--seed " .. seed).stdout:match "(.-)\n(.-)\n" } end
      local first, other = draws "7", draws "18446744073709551615"
      assert.same(first, draws "7")
      assert.not_equal(first[1], other[1])
      assert.not_equal(first[2], other[2])
    end)

    it("lets the file's top level run past the instruction limits", function()
      assertContains(run("local n = 0 for _ = 1, 3e7 do n = n + 1 end print(n)").stdout, "30000000\n")
    end)

    it("warns that --seconds does nothing without a scene", function()
      assertContains(run("", "--seconds 1").stderr, "defines no scene")
    end)

    it("runs a file with a BOM and CRLF, from a path with spaces and accents", function()
      folder:write("mes scènes/tir.lua", "\u{FEFF}" .. (PRELUDE .. DROP):gsub("\n", "\r\n"))
      assertContains(assertStatus(0, folder:salvo "run 'mes scènes/tir.lua'").stdout, "1 collision")
    end)

    for name, body in pairs {
      ["a syntax error"] = "local = 1",
      ["an error at the top level"] = "error 'oops'",
      ["an error in setup"] = 'salvo.scene "s" { setup = function() error "oops" end }',
      ["an error in onUpdate"] = 'salvo.scene "s" { onUpdate = function() error "oops" end }',
      ["an error in onFinish"] = 'salvo.scene "s" { onFinish = function() error "oops" end }',
      ["a missing mesh"] = 'assert(salvo.loadMesh "nowhere.obj")',
    } do
      it("exits with 1 on " .. name .. ", and names the line", function()
        assertContains(run(body, "", 1).stderr, "main.lua:7:")
      end)
    end

    it("flies on after a callback's error, which fails the run unless onError takes it", function()
      local script = [[salvo.projectile "dud" { onLaunch = function() error "oops" end }
        local world = salvo.newWorld { %s }
        fire(nil, world)
        world:launch("dud", { position = { 0, 1, 0 } })
        world:step(3)]]
      local unhandled = run(script:format "", "", 1)
      assertContains(unhandled.stderr, "main.lua:7: oops")
      assertContains(unhandled.stdout, "1 collision")
      assertContains(unhandled.stdout, "1 unhandled script error.")
      assert.equal("", run(script:format "onError = function() end").stderr)
    end)

    it("fails if its output cannot be written", function()
      assertContains(run(DROP, "--json > /dev/full", 1).stderr, "cannot write the output")
    end)

    it("shows progress only on a terminal, and clears it before other text", function()
      if shell.run("script --version").status ~= 0 then pending "needs util-linux's script" end
      -- The reader's pause makes the run long on any machine, by blocking it on a full pipe.
      folder:write("main.lua", PRELUDE .. [[salvo.scene "chatter" { seconds = 5,
        onUpdate = function() print(("x"):rep(1000)) end }]])
      local line = shell.salvo .. " run main.lua | { sleep 2; cat > /dev/null; }"
      local terminal = folder:run("TERM=xterm script -qec " .. shell.quote(line) .. " /dev/null").stdout
      assert.matches("s of 5 %(%d+%%%), 0 in flight\r\27%[K$", terminal)
      assert.equal("", folder:run(line).stderr)
    end)
  end)

  describe("run --json", function()
    local function assertDrop(events)
      local types = {}
      for index, event in ipairs(events) do types[index] = event.type end
      assert.same({ "launch", "collision", "explode", "destroy" }, types)
      assert.near(2, events[2].time, 1e-4)
    end

    for _, rate in ipairs { 10, 60, 240 } do
      it(("keeps stdout for events at %d Hz"):format(rate), function()
        local result = run("print 'hello' " .. DROP, "--json --rate " .. rate)
        assertDrop(eventsIn(result.stdout))
        assert.matches("^hello\nSimulated 10 s", result.stderr)
      end)
    end

    it("covers a world that the script steps itself", function()
      local script = "local world = salvo.newWorld {} fire(nil, world) for _ = 1, 6 do world:step(0.5) end"
      local result = run(script, "--json")
      assertDrop(eventsIn(result.stdout))
      assertContains(result.stderr, "Simulated 3 s in 6 steps")
    end)

    it("keeps a script's text as text", function()
      local name = 'a "b"\\\n\té'
      local scene = ('salvo.scene "s" { setup = function(_, world) world:emit(%q, {}) end }'):format(name)
      assert.equal(name, eventsIn(run(scene, "--json").stdout)[1].name)
    end)
  end)
end)
