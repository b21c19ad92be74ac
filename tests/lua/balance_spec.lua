-- The figures of `salvo balance`, each worked out from its weapon's fields.
local shell = require "shell"

local SCRIPT = [[
local salvo = require "salvo"
local function gun(name, fields)
  fields.launchers = fields.launchers or { salvo.Launcher { projectilePrefab = "slug" } }
  salvo.weapon(name)(fields)
end
local function firing(name, count) return { salvo.Launcher { projectilePrefab = name, count = count } } end
local function hurts(damage) return salvo.ImpactDamage { damage = damage } end

salvo.projectile "slug" { startSpeed = 50, maxLifeTime = 1, components = { hurts(15) } }
salvo.projectile "lob" { startSpeed = 20, components = { salvo.GravityMovement {}, hurts(50) } }
salvo.projectile "pod" {
  startSpeed = 10,
  components = { salvo.TimedFuse { delay = 0.51 } },
  onExplode = function(self, p)
    for _ = 1, 3 do p:launch "slug" end
  end,
}

gun("rifle", { fireRate = 8, continuousFire = true, clipSize = 12, maxAmmo = 1, reloadAnimDelay = 2.5 })
gun("pistol", { fireRate = 3, clipSize = 3, reloadAnimDelay = 0.7 })
gun("triple", { fireRate = 20, burstCount = 3, burstDelay = 0.4, continuousFire = true })
gun("pump", { fireRate = 2, clipSize = 4, reloadAmount = 1, reloadAnimDelay = 0.25 })
gun("mortar", { fireRate = 1, launchers = firing "lob" })
gun("cluster", { fireRate = 4, launchers = firing "pod" })
gun("minigun", { fireRate = 20, continuousFire = true, components = { salvo.SpinUp { spinUpTime = 1.5 } } })
gun("scatter", { fireRate = 10, continuousFire = true, aimSpread = 10, launchers = firing("slug", 10) })
gun("bow", {
  fireType = "none", fireRate = 100,
  onTrigger = function(self, w, mode, down)
    if not down then w:shoot(mode) end
  end,
})
salvo.weapon "tool" {
  fireModes = {
    { name = "ray", fireType = "instantHit", instantHitDamage = 30, fireRate = 5, maxAimDistance = 15 },
    { fireType = "melee", instantHitDamage = 40, fireRate = 2 },
  },
}
salvo.weapon "cutter" {
  fireType = "beam", damagePerSecond = 80, fireRate = 10, clipSize = 30, reloadAnimDelay = 1,
}
salvo.status "burning" { duration = 2, period = 1, damage = 10 }
salvo.projectile "flare" {
  startSpeed = 50, components = { hurts(20), salvo.ApplyStatus { status = "burning" } },
}
gun("flareGun", { fireRate = 0.25, launchers = firing "flare" })
salvo.projectile "rail" { instantRange = 100, components = { salvo.Piercing {}, hurts(60) } }
gun("railgun", { fireRate = 0.5, launchers = firing "rail" })
salvo.target "ball" { shape = salvo.sphere(0.5), health = 100 }
salvo.target "post" { shape = salvo.sphere(0.5) }
salvo.target "ghost" { health = 1 }
salvo.target "knight" {
  extends = "ball",
  components = { salvo.Shield { capacity = 30 }, salvo.Armor { reduction = 5 } },
}
]]

local NONE = ""

describe("salvo balance", function()
  local folder
  setup(function()
    folder = shell.newFolder()
    folder:write("now/all.lua", SCRIPT)
  end)
  teardown(function() folder:remove() end)

  local function balance(arguments)
    local result = folder:salvo("balance " .. arguments)
    assert.equal(0, result.status, result.stderr)
    return result.stdout, result.stderr
  end

  -- A shot that flies straight meets the ball after 10 m, and a slug takes 0.2 s for that.
  local function rowsOf(arguments, target, range, trials)
    local rows = {}
    local csv = balance(("now %s --format csv --targets %s --ranges %s --trials %d"):format(arguments,
      target or "ball", range or 10.5, trials or 1))
    for line in csv:match "\n(.*)":gmatch "[^\n]+" do
      local cells = {}
      for cell in (line .. ","):gmatch "(.-)," do cells[#cells + 1] = tonumber(cell) or cell end
      rows[#rows + 1] = { table.unpack(cells, 5) }
    end
    return rows
  end

  -- Burst and sustained damage a second, shots and time to kill, and hits in percent.
  local function assertFigures(expected, row)
    for index, value in ipairs(expected) do
      if value == NONE then
        assert.equal(NONE, row[index])
      elseif value then
        assert.near(value, row[index], 2e-3, "figure " .. index)
      end
    end
  end

  for _, rate in ipairs { 7, 60, 240 } do
    it("counts whole cycles of fire, and not the shots in flight at a kill, at " .. rate .. " Hz", function()
      local rows = rowsOf("rifle pistol triple pump --rate " .. rate)
      assertFigures({ 15 * 8, 15 * 12 / (12 / 8 + 2.5), 7, 6 / 8 + 0.2, 100 }, rows[1])
      assertFigures({ 15 * 3, 15 * 3 / (1 + 0.7), 7, 2 * 1.7 + 0.2, 100 }, rows[2])
      assertFigures({ 45 / (3 / 20 + 0.4), 45 / (3 / 20 + 0.4), 7, 2 * 0.55 + 0.2, 100 }, rows[3])
      assertFigures({ 15 * 2, 15 / (0.5 + 0.25), 7, 3 * 0.5 + 3 * 0.75 + 0.2, 100 }, rows[4])
    end)
  end

  it("aims above the target for a shot that falls", function()
    -- On the low arc sin(2a) = g d / v^2. The ball is met 0.5 m before its centre, at about the launch speed.
    local angle = math.asin(9.81 * 30 / 20 ^ 2) / 2
    local row = rowsOf("mortar", "ball", 30)[1]
    assertFigures({ 50, 50, 2, false, 100 }, row)
    assert.near(1 + 30 / (20 * math.cos(angle)) - 0.5 / 20, row[4], 0.01)
  end)

  it("credits fragments to the shot that they came of", function()
    assertFigures({ 45 * 4, 45 * 4, 3, 2 / 4 + 0.51 + (10 - 5.1) / 50, 100 }, rowsOf "cluster"[1])
  end)

  it("waits for a spin-up, and charges a weapon that fires on release", function()
    local rows = rowsOf "minigun bow --hold 0.5 --seconds 3"
    assertFigures({ 300, 300, 7, 1.5 + 6 / 20 + 0.2, 100 }, rows[1])
    -- It draws again at the first step's end after the cooldown.
    assertFigures({ 15 / (0.5 + 1 / 60), false, 7, 7 * 0.5 + 6 / 60 + 0.2, 100 }, rows[2])
  end)

  it("measures a beam, which has no shots, a burn that outlasts its shot, and hitscan", function()
    local rows = rowsOf "cutter flareGun railgun"
    assertFigures({ 80, 80 * 3 / (3 + 1), NONE, 100 / 80, NONE }, rows[1])
    -- Each flare deals 20 and then burns twice for 10, so the third kills as it lands.
    assertFigures({ 40 / 4, 40 / 4, 3, 2 * 4 + 0.2, 100 }, rows[2])
    assertFigures({ 30, 30, 2, 2, 100 }, rows[3])
  end)

  it("measures each mode, in and out of its reach, and says what it cannot measure", function()
    local rows = rowsOf("tool", "ball", "10,20")
    assertFigures({ 150, 150, 4, 3 / 5, 100 }, rows[1])
    assertFigures({ 0, 0, NONE, NONE, 0 }, rows[2])
    assertFigures({ NONE, NONE, NONE, NONE, NONE }, rows[3])
    assert.equal("note: tool (2): The game moves its blade, so it cannot be measured.\n",
      select(2, balance "now tool --trials 1"))
  end)

  it("meets a target's own components, and one that cannot die", function()
    local rows = rowsOf("rifle", "knight,post")
    -- The shield takes two slugs, and the armour leaves 10 of each of the next ten.
    assertFigures({ false, false, 12, 11 / 8 + 0.2, 100 }, rows[1])
    assertFigures({ (16 - 2) * 10 / 2 }, rows[1])
    assertFigures({ 120, 45, NONE, NONE, 100 }, rows[2])
  end)

  it("gives the share of a spread that the target covers", function()
    -- At 10 m the shots fill a disc of radius 1, a quarter of it ball. 3,000 shots have an error of 0.8.
    local row = rowsOf("scatter --seconds 3", "ball", 10, 10)[1]
    assert.near(25, row[5], 3)
    assert.near(row[5] / 100 * 15 * 100, row[2], 0.01)
  end)

  describe("--against", function()
    local ARGUMENTS = "edited --against before --ranges 10.4 --trials 1 "
    local function gun(name, damage)
      return ("salvo.weapon %q { fireType = 'instantHit', instantHitDamage = %d }\n"):format(name, damage)
    end
    setup(function()
      local start = 'local salvo = require "salvo"\n' .. gun("same", 10)
      folder:write("before/a.lua", start .. gun("buffed", 20) .. gun("old", 100))
      folder:write("edited/a.lua", start .. gun("buffed", 25) .. gun('=<é>,"x"', 50))
    end)

    it("lists what changed", function()
      assert.equal([[
Against a plain dummy, with 100 health
  Weapon         Range (m)     Burst DPS  Sustained DPS  Shots to kill  Time to kill (s)  Hits (%)
  =<é>,"x", new       10.4         100.0          100.0              2              0.50       100
  buffed              10.4  40.0 -> 50.0   40.0 -> 50.0         5 -> 4      2.00 -> 1.50       100
  old, removed        10.4    200.0 -> -     200.0 -> -         1 -> -         0.00 -> -  100 -> -
  No change in 1 row.
]], (balance(ARGUMENTS)))
    end)

    it("writes both in CSV, where a name stays text", function()
      assert.matches("^Against", (balance(ARGUMENTS .. "--output out.CSV")))
      local csv = shell.read(folder.path .. "/out.CSV")
      assert.matches("^weapon,mode,target,range_m,burst_dps,.*,hit_percent,before_burst_dps,", csv)
      assert.matches('\n"\'=<é>,""x""",,,10.4,100,100,2,0.5,100,,,,,\n', csv, 1, true)
      assert.matches("\nbuffed,,,10.4,50,50,4,1.5,100,40,40,5,2,100\n", csv, 1, true)
    end)

    it("draws bars in proportion, and marks what they were", function()
      local chart, widths = balance(ARGUMENTS .. "--format svg"), {}
      for element in chart:gmatch '<rect[^>]*class="burst"[^>]*' do
        table.insert(widths, tonumber(element:match 'width="(.-)"'))
      end
      assert.equal(3, #widths)
      assert.near(100 / 50, widths[1] / widths[2], 1e-3)
      assert.near(50 / 20, widths[2] / widths[3], 1e-3)
      assert.equal(4 + 5 + 1, select(2, chart:gsub('class="before"', "")))
      assert.matches(">=&lt;é&gt;,&quot;x&quot;, new<", chart, 1, true)
    end)
  end)

  it("reports a script's error once, and still prints its figures", function()
    folder:write("bad.lua", [[
require("salvo").weapon "jam" { fireType = "instantHit", onFire = function() error "jammed" end }]])
    local result = folder:salvo "balance bad.lua --trials 2"
    assert.same({ 1, 1 }, { result.status, (select(2, result.stderr:gsub("bad.lua:1: jammed", ""))) })
    assert.matches("jam +30 +20.0", result.stdout)
  end)

  for arguments, complaint in pairs {
    [""] = "which file or folder",
    ["now rifel"] = "no weapon 'rifel'; did you mean 'rifle'?",
    ["now --targets bal"] = "no target 'bal'; did you mean 'ball'?",
    ["now --targets ghost"] = "has no shape",
    ["now --ranges 5,,6"] = "--ranges takes",
    ["now --ranges 0"] = "--ranges takes",
    ["now --trials 1.5"] = "whole number",
    ["now --format pdf"] = "table, csv or svg",
    ["now --output now/all.lua"] = "must end with .csv or .svg",
    ["now --against gone"] = "cannot read 'gone'",
  } do
    it("refuses '" .. arguments .. "'", function()
      local result = folder:salvo("balance " .. arguments)
      assert.matches(complaint, result.stderr, 1, true)
      assert.same({ 2, "" }, { result.status, result.stdout })
    end)
  end
end)
