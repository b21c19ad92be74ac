-- Every bundled scene, and the template's, can be saved and rolled back in mid-play.
local salvo = require "salvo"
local shell = require "shell"

local IS_FULL = os.getenv "SALVO_FULL" == "1"
local ROOT = shell.run("pwd").stdout:match "[^\n]+"

-- When each is saved, for how long it then goes on, and how long its sync test is, all in ticks. The range is
-- saved once with each of its weapons in hand. The crowds are costly, so they get few ticks.
local PLANS = {
  range = {
    saves = { 100, 340, 580, 820, 1060, 1300, 1540, 1780, 2020, 2260, 2500, 2740 }, after = 120, sync = 90,
  },
  shooter = { saves = { 200, 700, 1100 }, after = 240, sync = 180 },
  towers = { saves = { 300, 900 }, after = 240, sync = 180 },
  duel = { saves = { 130, 500, 900 }, after = 240, sync = 180 },
  netplay = { saves = { 50, 570 }, after = 40, sync = 56 },
  boss = { saves = { 200, 900 }, after = 120, sync = 40 },
  survivors = { saves = { 420 }, after = 60, sync = 15 },
  storm = { saves = { 3 }, after = 5, sync = 3 },
  bulletml = { saves = { 10 }, after = 10, sync = 10 },
  level = { saves = { 10 }, after = 10, sync = 60, syncArguments = " -- ../levels/hall.obj 200" },
}

-- Both programs print a hash for each save. The first also prints the saves, which become the second's first
-- line. A script that is not UTF-8 is read as Windows-1252, so they are written in ASCII.
local PLAY = [[
local salvo = require "salvo"
local scripts, scene, after = ...
assert(salvo.load(scripts))
local world, ticks, saved, hashed = salvo.startScene(scene), { select(4, ...) }, 0, 0
for tick = 1, ticks[#ticks] + after do
  world:step(1 / 60)
  if tick == tonumber(ticks[saved + 1]) then
    saved = saved + 1
    local literal = ("%q"):format(world:save()):gsub("[\128-\255]", function(c) return "\\" .. c:byte() end)
    print("<save>" .. literal .. "</save>")
  end
  if tick - after == tonumber(ticks[hashed + 1]) then
    hashed = hashed + 1
    print("<hash>" .. world:snapshot():hash() .. "</hash>")
  end
end
]]

local GO_ON = [[
local salvo = require "salvo"
local scripts, _, after = ...
assert(salvo.load(scripts))
for _, save in ipairs(saves) do
  local world = salvo.loadWorld(save)
  for _ = 1, tonumber(after) do world:step(1 / 60) end
  print("<hash>" .. world:snapshot():hash() .. "</hash>")
end
]]

local function tagged(text, tag)
  local found = {}
  for inside in text:gmatch(("<%s>(.-)</%s>"):format(tag, tag)) do found[#found + 1] = inside end
  return found
end

local function assertGoesOnElsewhere(scripts, scene, plan)
  local folder = shell.newFolder()
  finally(function() folder:remove() end)
  local function run(source)
    folder:write("program.lua", source)
    local result = folder:salvo(("run program.lua -- %s %s %d %s"):format(
      shell.quote(ROOT .. "/" .. scripts), scene, plan.after, table.concat(plan.saves, " ")))
    assert.equal(0, result.status, result.stderr)
    return result.stdout
  end
  local first = run(PLAY)
  local second = run(("local saves = { %s }\n%s"):format(table.concat(tagged(first, "save"), ", "), GO_ON))
  assert.equal(#plan.saves, #tagged(first, "hash"))
  assert.same(tagged(first, "hash"), tagged(second, "hash"))
end

local function assertStaysInSync(program, ticks)
  local result = shell.run(("%s run --sync-test 8 --seconds %g %s"):format(shell.salvo, ticks / 60, program))
  assert.equal(0, result.status, result.stderr)
end

describe("the bundled scene", function()
  it("list is the one that is tested here", function()
    assert(salvo.load "scripts")
    for _, scene in ipairs(salvo.definitions "scene") do assert.is_table(PLANS[scene.name], scene.name) end
  end)

  for _, scene in ipairs {
    "range", "shooter", "towers", "duel", "netplay", "boss", "survivors", "storm", "level",
  } do
    local plan = PLANS[scene]

    it(scene .. " goes on to the same hash in a fresh engine", function()
      assertGoesOnElsewhere("scripts", scene, plan)
    end)

    it(scene .. " passes the sync test", function()
      local program = ("scripts/scenes/%s.lua%s"):format(scene, plan.syncArguments or "")
      assertStaysInSync(program, IS_FULL and 12 * plan.sync or plan.sync)
    end)
  end
end)

describe("the template's scene", function()
  it("goes on to the same hash in a fresh engine, with a shell in the air", function()
    assertGoesOnElsewhere("lua/template/scenes/practice.lua", "practice", { saves = { 90 }, after = 60 })
  end)

  it("passes the sync test", function() assertStaysInSync("lua/template/scenes/practice.lua", 360) end)
end)
