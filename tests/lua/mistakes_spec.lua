-- What a newcomer gets wrong, and what `salvo check` then says: the line, and enough to mend it.
local shell = require "shell"

local function prefab(fields) return ('salvo.projectile "shot" { %s }'):format(fields) end

local function listing(components) return prefab(("components = { %s }"):format(components)) end

local function handling(message, body)
  return prefab(("%s = function(self, p, hit) %s end"):format(message, body))
end

local function onLaunch(body) return handling("onLaunch", body) end

local function custom(fields, method)
  return ('local Own = salvo.component "Own" { %s } %s %s'):format(fields, method, listing "Own {}")
end

local MISTAKES = {
  { "a field of another name", prefab "speed = 3", "did you mean 'startSpeed'?" },
  { "an American spelling", prefab 'collisionBehavior = "bounce"', "did you mean 'collisionBehaviour'?" },
  { "a number in quotes", prefab 'startSpeed = "3"', 'startSpeed must be a number, got "3"' },
  { "a negative delay", listing "salvo.TimedFuse { delay = -1 }", "delay must be at least 0, got -1" },
  { "the name inside the table", 'salvo.projectile { name = "a" }', 'as in salvo.projectile "name" { ... }' },
  { "components without braces", prefab "components = salvo.Sticky {}", "are the braces round it missing?" },
  { "a component outside the list", prefab "salvo.Sticky {}", "it belongs in components = { ... }" },
  { "a value without its name", listing "salvo.TimedFuse { 2 }", "write name = value" },
  { "a misspelt component", listing "salvo.GravityMovment {}", "did you mean 'GravityMovement'?" },
  { "a stock component without salvo", listing "Sticky {}", "did you mean salvo.Sticky?" },
  {
    "one's own component in salvo", 'salvo.component "Own" {} ' .. listing "salvo.Own {}",
    "get yours from its file: local Own = require",
  },
  {
    "a component without its table", 'local Own = salvo.component "Own" function Own:onLaunch() end',
    'even an empty one: salvo.component "Name" {}',
  },
  {
    "two steerings at once", listing "salvo.GravityMovement {}, salvo.HomingMovement {}",
    "only one steering is active at a time; give one a later delay",
  },
  { "a misspelt message", prefab "onColision = function() end", "did you mean 'onCollision'?" },
  { "a function without self", prefab "onLaunch = function(p) p:explode() end",
    "write function(self, p, ...)" },
  {
    "a method defined with a dot", custom("", "function Own.onUpdate(p) print(p.age > 1) end"),
    "function Name:message(p, ...)",
  },
  { "a method called with a dot", onLaunch "p.explode()", "with a colon" },
  { "self for the projectile", onLaunch "self:explode()", "self is the component, so use p:explode" },
  {
    "a misspelt field of self", custom("height = 2", "function Own:onLaunch() print(1 < self.heigth) end"),
    "self.heigth is nil; did you mean 'height'?",
  },
  { "a counter with no start", onLaunch "self.count = self.count + 1", "give it a value first" },
  { "a misspelt method", onLaunch "p:explod()", "did you mean 'explode'?" },
  { "changing part of a vector", onLaunch "p.velocity.y = 3", "immutable, so make a new one" },
  { "comparing a vector", onLaunch "print(p.velocity > 3)", "compare its :length()" },
  { "length as a field", onLaunch "print(p.velocity.length > 3)", "write :length()" },
  { "a value kept on the projectile", onLaunch "p.charge = 3", "in its data table" },
  { "a closure for a timer", onLaunch "p:after(1, function() end)", 'as in p:after(1, self, "method")' },
  { "a global", onLaunch "count = 1", "declare it with 'local'" },
  { "waiting in a loop", onLaunch "while p.age < 1 do end", "is there an endless loop?" },
  { "an owner that may be nil", onLaunch "print(p.owner.health)", "test it first: if p.owner then" },
  { "damaging the ground", handling("onCollision", "hit.target:damage(1)"), "first: if hit.target then" },
  { "a misspelt response", handling("onCollision", 'hit.response = "bounse"'), "did you mean 'bounce'?" },
  { "a function of the game's", onLaunch "salvo.host.playSound()", "--host playSound" },
  {
    "a speed for a velocity", custom("", "function Own:calculateVelocity() return 3 end"),
    "must return a vector, three numbers or nil",
  },
  {
    "an unknown prefab", listing 'salvo.ProjectileSplit { projectilePrefab = "shoot" }',
    "did you mean 'shot'?",
  },
  { "a missing comma", prefab "startSpeed = 3 maxLifeTime = 2", "is a comma missing before that?" },
  { "C's inequality", "if 1 != 2 then end", "Lua writes 'not equal' as ~=" },
  { "C's +=", "local x = 1 x += 1", "write x = x + 1" },
  { "a file that is not there", 'require "components.Fuse"', "it would be the file components/Fuse.lua" },
}

describe("a newcomer is told how to mend", function()
  local folder
  setup(function() folder = shell.newFolder() end)
  teardown(function() folder:remove() end)

  for _, mistake in ipairs(MISTAKES) do
    local name, source, advice = table.unpack(mistake)
    it(name, function()
      folder:write("mine.lua", 'local salvo = require "salvo"\n\n' .. source .. "\n")
      local result = folder:salvo "check --strict --seconds 1 mine.lua"
      local problem = result.stdout:match "^mine%.lua:3: ([^\n]*)\nChecked" or error(result.stdout)
      assert.matches(advice, problem, 1, true)
      assert.equal(1, result.status)
    end)
  end

  it("a forgotten require", function()
    folder:write("mine.lua", prefab "")
    assert.matches('^mine.lua:1: .*local salvo = require "salvo"', folder:salvo("check mine.lua").stdout)
  end)
end)
