-- What is legal but in the wrong place, or nearly a name that is known.
local scripts = require "scripts"
local shell = require "shell"

describe("a load", function()
  local function warningsOf(source)
    return table.concat(scripts.logOf(function() assert(scripts.load(source, "placed.lua")) end), "\n")
  end

  for _, name in ipairs { "ImpactDamage", "Piercing", "TimedFuse", "GravityMovement", "TumblingMovement" } do
    it("warns of " .. name .. " on a weapon", function()
      assert.matches("warning placed.lua:2: weapon 'w': " .. name .. " is for projectiles",
        warningsOf(('salvo.weapon "w" { components = {\nsalvo.%s {} } }'):format(name)), 1, true)
    end)
  end

  it("warns of a weapon's component on a projectile", function()
    assert.matches("projectile 'p': Kick is for weapons", warningsOf [[
      salvo.component "Kick" { onFire = print, onUpdate = print }
      salvo.projectile "p" { components = { "Kick" } }]], 1, true)
  end)

  it("warns of another kind's message", function()
    assert.matches("^warning placed.lua:2: .*onHit is sent to weapons.*did you mean 'onCollision'",
      warningsOf 'salvo.projectile "p" {\nonHit = print }')
    assert.matches("onCollision is sent to projectiles.*did you mean 'onHit'",
      warningsOf 'salvo.weapon "w" { onCollision = print }')
  end)

  it("warns of a target's message on a projectile, if that is targetable", function()
    local source = 'salvo.projectile "p" { targetable = %s,\nonDeath = print }'
    assert.matches("^warning placed.lua:2: .*onDeath is sent to targets.*did you mean 'onExplode'",
      warningsOf(source:format "{ radius = 1 }"))
    assert.equal("", warningsOf(source:format "false"))
  end)

  it("accepts what suits both kinds, and a message that the script sends itself", function()
    assert.equal("", warningsOf [[
      local both = { salvo.component "Both" { onFire = print, onLaunch = print },
        salvo.component "Ticker" { onUpdate = print } }
      salvo.weapon "w" { components = both }
      salvo.projectile "p" { components = both, onHit = print,
        onCollision = function(_, p) p:sendMessage "onHit" end }]])
  end)
end)

describe("salvo check --strict", function()
  -- Gives the lines of the problems, and the output.
  local function check(...)
    local folder = shell.newFolder()
    folder:write("a.lua", scripts.header .. table.concat({ ... }, "\n"))
    local result, lines = folder:salvo "check --strict --seconds 0.1 a.lua", {}
    folder:remove()
    for line in result.stdout:gmatch "a%.lua:(%d+): " do table.insert(lines, tonumber(line)) end
    assert.same({ #lines > 0 and 1 or 0, "" }, { result.status, result.stderr })
    return lines, result.stdout
  end

  it("reports a near miss of a known layer, wherever it is named", function()
    local lines, output = check('salvo.projectile "p" {', 'collisionMask = { "targets", "wrold" } }',
      'salvo.weapon "w" { fireType = "none", fireModes = { { aimRaycastLayers = { "Targets" } } } }',
      'local Own = salvo.component "Own" { sees = salvo.field { type = "layers" } }',
      'salvo.projectile "q" { components = { Own { sees = { "projectile" } } } }',
      'salvo.scene "s" { setup = function(_, world)',
      'world:addTarget { layer = "water" }',
      'world:findTargets({ 0, 0 }, 1, { mask = { "watre" } })',
      'world:addTarget { layer = "tragets" } end }')
    assert.same({ 2, 3, 5, 8, 9 }, lines)
    assert.matches("a.lua:2: warning: the layer 'wrold' is nearly 'world'", output, 1, true)
  end)

  it("accepts a game's own layers", function()
    assert.same({}, (check('salvo.projectile "p" { collisionMask = { "shields", "team2", "target" } }',
      'salvo.scene "s" { setup = function(_, world)',
      'world:addTarget { layer = "team1" } world:addTarget { layer = "target" } end }')))
  end)

  it("reports onHit on a projectile, and a weapon or mode with no launchers", function()
    assert.same({ 1, 2, 3 }, (check('salvo.projectile "p" { onHit = function() end }',
      'salvo.weapon "empty" {}',
      'salvo.weapon "half" { fireType = "melee", fireModes = { {}, { fireType = "projectile" } } }',
      'salvo.weapon "base" {} salvo.weapon "custom" { fireType = "custom" }',
      'salvo.weapon "heir" { extends = "base", launchers = { salvo.Launcher { projectilePrefab = "p" } } }')))
  end)

  it("lists the field errors that come before a Lua error", function()
    assert.same({ 1, 2, 3, 5 }, (check('salvo.projectile "a" { speed = 1 }',
      'salvo.projectile "b" { bounciness = 2,', "components = { salvo.TimedFuse { delai = 1 } } }",
      'salvo.projectile "c" { extends = "later" }', "local broken = nil + 1", 'salvo.projectile "later" {}')))
  end)
end)
