local shell = require "shell"

local SCRIPT = [[
local salvo = require "salvo"
local falling = salvo.GravityMovement {}
salvo.projectile "stone" { components = { falling } }
salvo.projectile "ball" {
  collisionBehaviour = "bounce", bounciness = 0.5, friction = 0, maxLifeTime = 3.5, components = { falling },
}
salvo.projectile "dart" { components = { salvo.GravityMovement { activationDelay = 0.537 } } }
salvo.projectile "cluster" {
  components = {
    falling, salvo.TimedFuse { delay = 1.234 },
    salvo.ProjectileSplit { projectilePrefab = "stone", maxCount = 5 },
  },
}
salvo.projectile "bullet" { startSpeed = 800, components = { falling } }
salvo.projectile "straight" { components = { salvo.ImpactDamage { damage = 7 } } }
salvo.projectile "chaser" { components = { salvo.ChaseMovement {} } }
salvo.projectile "faulty" { onUpdate = function() error "no" end }
salvo.projectile "brief" { onLaunch = function(self, p) p:destroy() end }
salvo.projectile '<b a="1">&\1\255' {}
]]
local G, SPEED = 9.81, 20

local function all(text, pattern)
  local found = {}
  for first, second, third in text:gmatch(pattern) do
    found[#found + 1] = { tonumber(first), tonumber(second), tonumber(third) }
  end
  return found
end

local function rowsOf(output)
  local rows = {}
  for x, y, z, time, speed, note in output:gmatch "\n +(%-?%d%S+) +(%S+) +(%S+) +(%S+) +(%S+) *([^\n]*)" do
    rows[#rows + 1] = { x = x + 0, y = y + 0, z = z + 0, time = time + 0, speed = speed + 0, note = note }
    rows[note] = rows[note] or rows[#rows]
  end
  return rows
end

-- Reads pixels as a person does: by the numbers along an axis.
local function scaleOf(svg, class, attribute)
  local ticks = all(svg, ('<text class="%s"[^>]* %s="(.-)"[^>]*>(.-)<'):format(class, attribute))
  local first, last = ticks[1], ticks[#ticks]
  return function(pixel)
    return first[2] + (pixel - first[1]) * (last[2] - first[2]) / (last[1] - first[1])
  end
end

local function marksOf(svg, kind)
  return all(svg, ('<g class="%s"[^>]*translate%%((%%S+) (%%S-)%%)'):format(kind))
end

describe("salvo plot", function()
  local folder
  setup(function()
    folder = shell.newFolder()
    folder:write("a.lua", SCRIPT)
  end)
  teardown(function() folder:remove() end)

  local function plot(arguments)
    local result = folder:salvo("plot a.lua " .. arguments)
    assert.same({ 0, "" }, { result.status, result.stderr })
    return rowsOf(result.stdout), shell.read(folder.path .. "/plot.svg"), result.stdout
  end

  for _, rate in ipairs { 2, 60, 240 } do
    local along = SPEED / math.sqrt(2)
    local function heightAt(x) return 2 + x - G * (x / along) ^ 2 / 2 end

    it(("tabulates a parabola exactly at %d Hz"):format(rate), function()
      local rows = plot("stone --angle 45 --every 10 --rate " .. rate)
      assert.equal(7, #rows)
      for index, x in pairs { [2] = 10, [3] = 20, [5] = 30, [6] = 40 } do
        assert.equal(x, rows[index].x)
        assert.near(heightAt(x), rows[index].y, 0.006)
        assert.near(x / along, rows[index].time, 0.0006)
        assert.near(math.sqrt(SPEED ^ 2 - 2 * G * (heightAt(x) - 2)), rows[index].speed, 0.06)
      end
      assert.near(along * along / G, rows.highest.x, 0.006)
      assert.near(along * (along + math.sqrt(along ^ 2 + 4 * G)) / G, rows["hits the ground, explodes"].x,
        0.006)
    end)

    it(("draws it where the axes say at %d Hz"):format(rate), function()
      local _, svg = plot("stone --angle 45 --rate " .. rate)
      local range, height = scaleOf(svg, "range", "x"), scaleOf(svg, "y", "y")
      local points = all(svg:match '<polyline class="flight"[^>]* points="(.-)"', "(%S+),(%S+)")
      assert.is_true(#points > 20)
      for _, point in ipairs(points) do assert.near(heightAt(range(point[1])), height(point[2]), 0.005) end
      assert.near(range(100) - range(0), height(0) - height(100), 0.005)
      assert.near(0, height(marksOf(svg, "explosion")[1][2]), 0.005)
    end)

    it(("marks a change of steering between ticks at %d Hz"):format(rate), function()
      local rows, svg = plot("dart --angle 0 --rate " .. rate)
      assert.same({ 0.537, 10.74 }, { rows.GravityMovement.time, rows.GravityMovement.x })
      assert.near(10.74, scaleOf(svg, "range", "x")(marksOf(svg, "steering")[1][1]), 0.005)
    end)
  end

  it("marks bounces in both views", function()
    local rows, svg = plot "ball --angle 0 --height 4.905 --seconds 2.2"
    assert.near(20, rows["bounces off the ground"].x, 0.006)
    local marks, range = marksOf(svg, "bounce"), scaleOf(svg, "range", "x")
    assert.equal(4, #marks)
    assert.near(40, range(marks[2][1]), 0.01)
    assert.equal(2.2, rows["is still flying"].time)
  end)

  it("follows a split's fragments", function()
    local rows, svg, output = plot "cluster --angle 60"
    assert.equal(1.234, rows["splits into 5"].time)
    assert.matches("5 fragments: ", output)
    assert.equal(2 * 5, select(2, svg:gsub('class="fragment"', "")))
    assert.same({ 2, 2 * 5 }, { #marksOf(svg, "split"), #marksOf(svg, "explosion") })
  end)

  it("overlays prefabs and angles, each in the legend", function()
    local _, svg = plot "stone ball --angle 10,20.5"
    for _, label in ipairs { "stone at 10°", "stone at 20.5°", "ball at 10°", "ball at 20.5°",
      "Range (m)" } do
      assert.matches(">" .. label .. "<", svg, 1, true)
    end
  end)

  it("stretches a flat flight, and says so", function()
    local _, svg = plot "bullet --angle 0"
    assert.matches("stretched %d+ times", svg)
    assert.near(2, scaleOf(svg, "y", "y")(tonumber(svg:match 'class="flight"[^>]* points="%S-,(%S+)')), 0.005)
  end)

  it("gives the miss of a moving target, and the damage of a hit", function()
    -- Seen from the target, it flies from (-40, 0, 0) along (20, 0, -15), which passes 24 m away.
    local rows = plot "straight --target 40,2,0 --target-velocity 0,0,15"
    assert.equal(1.28, rows["24.00 m from the target's centre"].time)
    local _, _, output = plot "straight --target 40,2,0 --target-radius 2"
    assert.matches("38.00 [^\n]*hits the target.*Damage to the target: 7", output)
  end)

  it("aims at the target unless told not to", function()
    assert.matches("hits the target", select(3, plot "chaser --angle 45 --target 30,2,9"))
    assert.not_matches("hits the target", select(3, plot "chaser --angle 45 --target 30,2,9 --no-aim"))
  end)

  it("draws flights that go nowhere", function()
    for _, arguments in ipairs { "brief", "straight --speed 0", "stone --angle 90",
      "stone --height 0 --angle -90" } do
      local _, svg = plot(arguments)
      assert.is_nil(svg:find "nan" or svg:find "inf", arguments)
    end
  end)

  it("keeps a name as text", function()
    local _, svg = plot(shell.quote '<b a="1">&\1\255')
    assert.matches(">&lt;b a=&quot;1&quot;&gt;&amp;\u{FFFD}\u{FFFD} at 30°<", svg, 1, true)
    assert.is_nil(svg:find "<b ")
  end)

  it("draws a flight whose script fails, and exits with 1", function()
    local result = folder:salvo "plot a.lua faulty --angle 1,2 --output f.svg"
    assert.matches("^a.lua:%d+: no [^\n]*\n$", result.stderr)
    assert.same({ 1, 0 }, { result.status, folder:run("test -s f.svg").status })
  end)

  it("says why it cannot load or write", function()
    folder:write("broken/b.lua", "\n=")
    local result = folder:salvo "plot broken stone"
    assert.same({ 1, "broken/b.lua:2:" }, { result.status, result.stderr:match "%S+" })
    result = folder:salvo "plot a.lua stone --output gone/a.svg"
    assert.matches("cannot write 'gone/a.svg': No such file", result.stderr)
    assert.equal(1, result.status)
  end)
end)
