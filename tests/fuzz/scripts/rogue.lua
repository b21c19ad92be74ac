-- A component that answers each message by doing something, sensible or not.
local salvo = require "salvo"
local draw = require "draw"

local Rogue = salvo.component "Rogue" { strength = 1 }

local RESPONSES = { "explode", "destroy", "nothing", "stop", "bounce", "rigidbody", "wrong" }
local FIELDS = {
  "position", "velocity", "forward", "rotation", "owner", "team", "collisionRadius", "maxLifeTime", "health",
  "enabled", "damageScale", "timeScale", "pull", "rewind",
}
-- Handles are kept across callbacks and worlds, so that many are dead or foreign.
local kept = {}

local function anyHandle() return kept[draw.below(8)] end

local function anything()
  return draw.from {
    draw.vector, draw.number, anyHandle, function()
      end, function() return "red" end, function() return {}
    end,
  }()
end

local function anyPrefab() return draw.from { "shot1", "shot2", "shot3", "shot4", "rogue", "kitchenSink" } end

local function launchOptions()
  return {
    position = draw.vector(), direction = { 1, draw.number(), 0 }, aim = draw.oneIn(2) and anyHandle() or nil,
    rewind = draw.oneIn(4) and draw.number() / 8 or nil, with = draw.oneIn(8) and { Rogue {} } or nil,
  }
end

local function anyShape()
  if not draw.oneIn(2) then return draw.oneIn(4) and salvo.box { 2, 2, 2 } or salvo.sphere(2) end
  return salvo.compound { { shape = salvo.sphere(2), name = "head" }, { shape = salvo.box { 4, 1, 1 } } }
end

local function recurse() return 1 + recurse() end

local function addTarget(self, world)
  kept[draw.below(8)] = world:addTarget {
    shape = anyShape(), position = draw.vector(), health = 20, survivesDeath = draw.oneIn(2),
    onDamage = function(target) self:act(target) end,
    onDeath = function(target) self:act(target) end,
  }
end

local function useWeapon(weapon)
  local method = draw.from {
    "startFiring", "stopFiring", "equip", "unequip", "reload", "remove", "onReloadFinished", "next", "shoot",
  }
  weapon[method](weapon)
end

local DEEDS = {
  function() end,
  function(_, it) kept[draw.below(8)] = it end,
  function(_, it) it:explode() end,
  function(_, it) it:destroy() end,
  function(_, it) it[draw.from(FIELDS)] = anything() end,
  function(_, it) it.velocity = draw.vector() end,
  function(_, it) it:launch(anyPrefab(), {}) end,
  function(_, it) it:setAim(anything()) end,
  function(_, it)
    it:setSteering(draw.from { "Wander", "HomingMovement", "GravityMovement", "ChaseMovement" })
  end,
  function(_, it) it:getComponent("HomingMovement").speed = draw.number() end,
  function(_, it) it:sendMessage(draw.from { "act", "onLaunch", "onExplode", "detonate" }) end,
  function(_, it) it:addAcceleration(draw.vector()) end,
  function(_, it) it:attach(anyHandle()) end,
  function(_, it) it:detach() end,
  function(_, it) it:clearHits() end,
  function(self, it) self.timer = it:after(draw.number() / 8, self, "act") end,
  function(self, it) self.timer = it:every(draw.number() / 8, self, "act") end,
  function(self, it) self.timer = it:watch(draw.number(), self, "act", { closest = draw.oneIn(2) }) end,
  function(self) self.timer:cancel() end,
  function(self, it) it:detachChild(self, draw.number()) end,
  function(_, _, _, hit) hit.response = draw.from(RESPONSES) end,
  function(_, _, _, hit) kept[draw.below(8)], kept.hit = hit.body, hit end,
  function() kept.hit:push(kept.hit.normal) end,
  function(_, it) it:remove() end,
  function(_, it) it:damage(draw.number(), { projectile = anyHandle(), source = anyHandle() }) end,
  function(_, it) it:moveTo(draw.vector(), salvo.axisAngle({ 0, 1, 0 }, draw.number() * 10)) end,
  function(_, it) it:thickness(it:closestPoint(draw.vector()), draw.vector(), draw.number()) end,
  function(_, it) it:pose({ { position = draw.vector() }, {} }, { teleport = draw.oneIn(4) }) end,
  function(_, it) it.shape = anyShape() end,
  function(_, it) it.enabled = not it.enabled end,
  function(_, it) it:revive() end,
  function(_, it) it:apply("rot", { source = anyHandle() }) end,
  function(_, it) it:reflect { owner = anyHandle() } end,
  function(_, it) kept[draw.below(8)] = it:play("spray", { aim = draw.oneIn(2) and anyHandle() or nil }) end,
  function(_, _, _, hit) hit:skip() end,
  function(_, _, world) world:cancelShots { center = draw.vector(), radius = 9 } end,
  function(_, _, world)
    world:raycast(draw.vector(), draw.vector(), { at = world.time - draw.number() / 8 })
  end,
  function(_, it, world)
    local options = { attachedTo = draw.oneIn(2) and it or nil, timeScale = draw.from { 1, 0.1, 4 } }
    kept[draw.below(8)] = world:addZone("mire", options)
  end,
  function(self, _, world) addTarget(self, world) end,
  function(_, _, world) kept[draw.below(8)] = world:launch(anyPrefab(), launchOptions()) end,
  function(_, _, world)
    local options = launchOptions()
    options.maxTime = 1
    world:predict(anyPrefab(), options)
  end,
  function(_, _, world)
    world:solveAim(anyPrefab(), { position = draw.vector(), target = anything(), dt = 0.25 })
  end,
  function(_, _, world)
    world:sweep(draw.vector(), draw.vector(), draw.number(), { ignore = anyHandle() })
  end,
  function(_, _, world)
    kept[draw.below(8)] = world:findTargets(draw.vector(), 30, { enemiesOf = anyHandle() })[1]
  end,
  function(_, _, world) world:emit("note", { anything(), inner = kept }) end,
  function(_, _, world) kept[draw.below(8)] = (world:events()[1] or {}).projectile end,
  function(_, _, world) world:step(0.1) end,
  function(_, _, world)
    local weapon = world:addWeapon(draw.from { "gun1", "gun2" }, { owner = anyHandle() })
    kept[draw.below(8)] = weapon
    weapon:equip()
    weapon:startFiring()
  end,
  function(_, _, world) kept[draw.below(8)] = world:addInventory({ "gun1", "gun2" }, {}) end,
  function(_, it) useWeapon(it) end,
  function(_, it) it:setBlade(draw.vector(), draw.vector()) end,
  function(_, it) it:addModifier("boost", { fireRate = 50 }, draw.number()) end,
  function()
    salvo.newWorld({ maxProjectiles = 8, maxEventChain = 8 }):launch(anyPrefab(), {}).world:step(0.1)
  end,
  function() salvo.host.callBack(anything()) end,
  function() salvo.reload() end,
  function()
    salvo.loadString("require('salvo').projectile 'none' { startSpeed = " .. draw.below(3) .. " }", "text")
  end,
  function() salvo.find("projectile", anyPrefab()).onUpdate = draw.oneIn(2) and Rogue.act or nil end,
  function() error(anything()) end,
  function() while true do end end,
  function() return recurse() end,
  function() kept.hoard = { kept.hoard, ("x"):rep(1 << 20) } end,
}

function Rogue.act(self, it, hit)
  for _ = 1, draw.below(4) do
    local subject = draw.oneIn(4) and anyHandle() or it
    local ok, problem = pcall(draw.from(DEEDS), self, subject, it.world, hit)
    -- Most mistakes are forgiven, because an error would switch the component off.
    if not ok and draw.oneIn(8) then error(problem, 0) end
  end
end

for _, message in ipairs {
  "onLaunch", "onCollision", "onCollisionEnter", "onExplode", "onUpdate", "onDestroy", "onReload", "setAim",
  "onActivate", "onTrigger", "onFire", "onShot", "onHit", "onStateChange", "onBeforeCollision", "onReflect",
  "onBeforeDamage", "onRevive", "onEnter", "onLeave",
} do
  Rogue[message] = Rogue.act
end

local Wander = salvo.component "Wander" { extends = "Rogue" }

function Wander:calculateVelocity(p)
  self:act(p)
  return draw.oneIn(2) and anything() or p.velocity
end

salvo.scene "arena" {
  world = { maxProjectiles = 48, maxEventChain = 40, maxTimers = 100, history = 0.5 },
  act = Rogue.act,
  setup = function(self, world)
    world:addCollider { shape = salvo.plane { 0, 1, 0 }, position = { 0, -3, 0 } }
    world:addCollider { shape = salvo.box { 30, 30, 0.5 }, position = { 0, 0, -6 } }
    addTarget(self, world)
    for index = 1, 4 do
      kept[index] = world:launch("shot" .. index, { position = { index, 0, 4 }, direction = { 0, -0.2, -1 } })
    end
  end,
  onUpdate = function(self, world) self:act(anyHandle() or { world = world }) end,
}

return Rogue
