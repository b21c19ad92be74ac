-- hitsTeam, rehitDelay, skipped hits, unseekable bodies, cover, a blast's owner and reflection.
local range = require "range"
local salvo = require "salvo"
local scripts = require "scripts"
local trials = require "trials"

local always, dummy, lost = trials.using(it), trials.dummy, trials.lost
local X, BACK = { 1, 0, 0 }, { -1, 0, 0 }

local function shot(fields)
  fields.startSpeed = fields.startSpeed or 10
  fields.components = fields.components or {}
  table.insert(fields.components, salvo.ImpactDamage { damage = 10 })
  return range.prefab(fields)
end

describe("hitsTeam = false", function()
  local polite = shot { hitsTeam = false }
  local turncoat = salvo.target "whoIsHitTurncoat" {
    shape = salvo.sphere(0.5), health = 1000,
    onAdd = function(self, target) target:after(0.41, self, "turn") end,
    turn = function(_, target) target.team = target.team == "red" and "blue" or "red" end,
  }

  always("passes friends and hits the rest", function(r)
    dummy(r, "friend", { 3, 0, 0 }, { team = "red" })
    dummy(r, "stranger", { 6, 0, 0 })
    r.world:launch(polite, { direction = X, team = "red" })
    r.world:launch(polite, { direction = BACK, position = { 9, 0, 0 } })
    r:run(1)
    assert.same({ 0, 20 }, { lost(r, "friend"), lost(r, "stranger") })
  end)

  always("follows a change of team within the step", function(r)
    for index, team in ipairs { "red", "blue" } do
      r.world.data[team] = r.world:addTarget(turncoat, { position = { 4.62, 9 * index, 0 }, team = team })
      r.world:launch(polite, { position = { 0, 9 * index, 0 }, direction = X, team = "red" })
    end
    r:run(1)
    assert.same({ 10, 0 }, { lost(r, "red"), lost(r, "blue") })
  end)

  always("follows its own change of team", function(r)
    dummy(r, "friend", { 9, 0, 0 }, { team = "red" })
    r:run(1)
    r.world.data.p = r.world:launch(polite, { direction = X, team = "red" })
    r:run(0.5)
    r.world.data.p.team = "blue"
    r:run(0.5)
    assert.equal(10, lost(r, "friend"))
  end)

  it("spares a friend that it chases, but not an owner under hitsOwner", function()
    local r = range.new(10)
    local friend = dummy(r, "friend", { 5, 0, 0 }, { team = "red" })
    r.world:launch(shot { hitsTeam = false, components = { salvo.ChaseMovement {} } },
      { aim = friend, team = "red" })
    r:run(1)
    assert.equal(0, lost(r, "friend"))
    r.world:launch(shot { hitsTeam = false, hitsOwner = true }, { direction = X, owner = friend })
    r:run(1)
    assert.equal(10, lost(r, "friend"))
  end)
end)

describe("rehitDelay", function()
  local aura = shot {
    startSpeed = 0, collisionRadius = 2, collisionBehaviour = "nothing", rehitDelay = 0.23, maxLifeTime = 1,
  }
  local shuttle = shot { collisionBehaviour = "nothing", rehitDelay = 0.35,
    onLaunch = function(self, p) p:every(0.3, self, "turn") end,
    turn = function(_, p) p.velocity = -p.velocity end,
  }

  always("hits each target inside at exact times", function(r)
    dummy(r, "a", { 1, 0, 0 })
    dummy(r, "b", { 0, 1, 0 }, { health = 15 })
    r.world:launch(aura)
    r:run(1.5)
    r:assertTimes("damage", { 0, 0, 0.23, 0.23, 0.46, 0.69, 0.92 })
  end)

  always("passes a target that it comes back to too soon", function(r)
    -- It is inside from 0.15 to 0.25, from 0.35 to 0.45, and from 0.75.
    dummy(r, "a", { 2, 0, 0 })
    r.world:launch(shuttle, { direction = X })
    r:run(0.8)
    r:assertTimes("damage", { 0.15, 0.75 })
  end)

  it("counts from markHit too, and shows in a prediction", function()
    local r = range.new(10)
    local target, p = dummy(r, "a", X), r.world:launch(aura)
    p:markHit(target)
    assert.near(1, r.world:predict(aura, { throughHits = true }).time, 1e-6)
    r:run(0.3)
    r:assertTimes("damage", { 0.23 })
  end)
end)

describe("hit:skip", function()
  local function skipsGhosts(_, _, hit)
    if hit.material == "mist" then hit:skip() end
  end
  local picky = shot { onBeforeCollision = skipsGhosts, components = { salvo.Piercing { speedLoss = 0.5 } } }
  local ball = range.falling {
    collisionBehaviour = "bounce", bounciness = 0, friction = 0, collisionRadius = 0.1,
    onBeforeCollision = skipsGhosts,
  }

  always("keeps every component and the host from hearing of a hit", function(r)
    dummy(r, "ghost", { 2, 0, 0 }, { material = "mist" })
    r.world:addCollider { shape = salvo.box { 1, 9, 9 }, position = { 4, 0, 0 }, material = "mist" }
    dummy(r, "solid", { 6, 0, 0 })
    r.world.data.p = r.world:launch(picky, { direction = X })
    r:run(1)
    r:assertTimes("collision", { 0.55 })
    assert.same({ 0, 10, false },
      { lost(r, "ghost"), lost(r, "solid"), r.world.data.p:hasHit(r.world.data.ghost) })
  end)

  always("lets a ball roll slowly through a body", function(r)
    r:floor()
    r.world:addCollider { shape = salvo.box { 0.1, 9, 9 }, position = { 0.2, 0, 0 }, material = "mist" }
    r.world.data.p = r:fire(ball, { 0, 0.3, 0 }, { 0.2, 0, 0 })
    r:run(2)
    range.assertNear({ 0.4, 0.1, 0 }, r.world.data.p.position, 2e-3)
  end)

  it("in onCollision stops at the later components", function()
    local r, Picky = range.new(10), salvo.component "WhoIsHitPicky" { onCollision = skipsGhosts }
    dummy(r, "ghost", { 2, 0, 0 }, { material = "mist" })
    local p = r.world:launch(shot { components = { Picky {} } }, { direction = X })
    r:run(1)
    assert.same({ 0, true, 1 }, { lost(r, "ghost"), p.alive, #r:events "collision" })
  end)

  it("is followed by a prediction, and is an error outside a collision", function()
    local r = range.new(10)
    dummy(r, "ghost", { 2, 0, 0 }, { material = "mist" })
    assert.equal(dummy(r, "solid", { 6, 0, 0 }), r.world:predict(picky, { direction = X }).hit.target)
    scripts.assertRaises("only while", function() r.world:raycast({ 0, 0, 0 }, { 9, 0, 0 }):skip() end)
  end)
end)

describe("seekable = false", function()
  local seeker = shot { components = { salvo.HomingMovement {}, salvo.EnemySeeker {} } }
  local barrel = salvo.target "whoIsHitBarrel" { seekable = false }
  local mine = range.prefab { components = { salvo.ProximityFuse { trackingRadius = 2 } } }

  always("hides from seekers, and breaks their lock", function(r)
    r.world:addTarget(barrel, { position = { 0, 0, -20 } })
    dummy(r, "spy", { 0, 0, -30 })
    dummy(r, "heavy", { 0, 0, -40 })
    r.world.data.p = r.world:launch(seeker)
    r:run(0.2)
    assert.equal(r.world.data.spy, r.world.data.p.aimTarget)
    r.world.data.spy.seekable = false
    r:run(0.2)
    assert.equal(r.world.data.heavy, r.world.data.p.aimTarget)
  end)

  it("does not set off a fuse, but can be found and aimed at on purpose", function()
    local r = range.new(10)
    local target = r.world:addTarget(barrel, { position = { 1, 0, -9 } })
    local passing, aimed = r.world:launch(mine), r.world:launch(seeker, { aim = target })
    r.world:addTarget(barrel, { position = { 30, 0, 0 }, seekable = true })
    r:run(0.5)
    assert.same({ true, target }, { passing.alive, aimed.aimTarget })
    assert.same({ 2, 1 }, { #r.world:findTargets(X, 99),
      #r.world:findTargets(X, 99, { onlySeekable = true }) })
  end)
end)

describe("a blast", function()
  local function bomb(fields)
    fields.damage, fields.pushImpulse = 40, 100
    return range.prefab { startSpeed = 0,
      components = { salvo.TimedFuse { delay = 0.1 }, salvo.DamagingExplosion(fields) } }
  end
  local plain, jump = bomb {}, bomb { friendlyFire = false, ownerScale = 0.25 }

  always("goes through what gives no cover", function(r)
    r:wall(1, 2).givesCover = false
    r.world:addCollider { shape = salvo.box { 1, 9, 9 }, position = { -1, 0, 0 }, givesCover = false }
    r:wall(-2.5, -2)
    dummy(r, "open", { 4, 0, 0 })
    dummy(r, "hidden", { -4, 0, 0 })
    r.world:launch(plain)
    r:run(0.2)
    assert.same({ 40, 0 }, { lost(r, "open"), lost(r, "hidden") })
  end)

  it("scales its owner's damage and not the push, and still spares the team", function()
    local r = range.new(10)
    dummy(r, "friend", { 0, 2, 0 }, { team = "red" })
    dummy(r, "enemy", { 0, -3, 0 })
    r.world:launch(jump, { owner = dummy(r, "owner", X, { team = "red" }) })
    r:run(0.2)
    assert.same({ 10, 0, 40 }, { lost(r, "owner"), lost(r, "friend"), lost(r, "enemy") })
    range.assertNear({ 100, 0, 0 }, r:events "damage"[1].impulse)
  end)
end)

describe("reflect", function()
  local bat = salvo.weapon "whoIsHitBat" { fireType = "none" }
  local dart = shot { hitsTeam = false, components = { salvo.Piercing { speedLoss = 0 } } }
  local missile = shot { components = { salvo.HomingMovement {} } }

  always("hands a shot over, and it can hit again what it has hit", function(r)
    local data = r.world.data
    dummy(r, "crate", { 3, 0, 0 })
    dummy(r, "batter", { 9, 0, 0 }, { team = "blue" })
    data.p = r.world:launch(dart,
      { direction = X, owner = dummy(r, "shooter", { 0, 0, 0 }, { team = "red" }) })
    r:run(0.6)
    data = r.world.data
    data.p:reflect { weapon = r.world:addWeapon(bat, { owner = data.batter }) }
    assert.same({ data.batter, "blue" }, { data.p.owner, data.p.team })
    r:run(1)
    r:assertTimes("damage", { 0.25, 0.85, 1.15 })
    local last = r:events "damage"[3]
    assert.same({ 10, "whoIsHitBat", r.world.data.batter.id },
      { lost(r, "shooter"), last.weaponName, last.source.id })
  end)

  it("aims a guided shot at its shooter, unless it is told otherwise", function()
    local r = range.new(10)
    local shooter, batter = dummy(r, "shooter", { 0, 5, 0 }), dummy(r, "batter", { 9, 0, 0 })
    local function reflected(options)
      local p = r.world:launch(missile, { owner = shooter, aim = batter, weapon = r.world:addWeapon(bat) })
      p:reflect(options)
      return p
    end
    assert.equal(shooter, reflected { owner = batter }.aim)
    assert.same({}, { reflected { aim = false }.aim, reflected().weapon, reflected().owner })
    range.assertNear({ 0, 3, 0 }, reflected { direction = { 0, 9, 0 }, speed = 3 }.velocity)
    scripts.assertRaises("speed must be", function() reflected { speed = -2 } end)
  end)

  local parried = shot { onBeforeCollision = function(_, p, hit)
    if hit.material ~= "mirror" then return end
    p:reflect { owner = hit.target }
    hit:skip()
  end }

  always("works from a collision", function(r)
    dummy(r, "mirror", { 5, 0, 0 }, { material = "mirror" })
    r.world:launch(parried, { direction = X, owner = dummy(r, "shooter", { 0, 0, 0 }) })
    r:run(1)
    r:assertTimes("damage", { 0.85 })
    assert.same({ 10, 0 }, { lost(r, "shooter"), lost(r, "mirror") })
  end)
end)
