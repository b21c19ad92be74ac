-- The rules that hold whatever is combined, checked in the seeded worlds of random_world.lua.
-- SALVO_SEEDS=first-last runs other seeds, or one again.
local riches = require "random_riches"
local salvo = require "salvo"
local randomWorld = require "random_world"

local INSTANT, SECONDS = 1e-6, 2
-- A projectile that is pressed against a wall may sink this far into it.
local CONTACT_DEPTH = 1e-3
-- One that is caught on a zone's rim is held for 1/64 s or 5 mm past it.
local RIM, RIM_SECONDS = 0.01, 1 / 64
-- A beam deals what it has saved up as it stops, which is just after the instant of a trade.
local BEAM_DELAY = 2 * INSTANT
local SEEDS = os.getenv "SALVO_SEEDS" or os.getenv "SALVO_FULL" and "1-3000" or "1-60"
local FIRST, LAST = SEEDS:match "^(%d+)-(%d+)$"
FIRST, LAST = assert(tonumber(FIRST), "SALVO_SEEDS must be like 1-100"), tonumber(LAST)

-- Seeds that are known to break a rule. A range of seeds shows them as pending, and one alone runs and fails.
local KNOWN_FAULTS = { [1911] = "a point that a hitbox crushes against a spinning mesh gets through it" }
local KNOWN_RATE_FAULTS = {
  [444] = "fragments of a dead ball in a corner leave in another direction",
  [1410] = "a dead ball that is pinched between two bodies has another collision",
}

-- A rich world costs several times as much.
local LAST_RICH = os.getenv "SALVO_SEEDS" and LAST or LAST // 3

local function seedsWithout(known, last)
  local seeds = {}
  for seed = FIRST, last or LAST do
    if known[seed] and FIRST < LAST then
      pending(("seed %d: %s"):format(seed, known[seed]))
    else
      table.insert(seeds, seed)
    end
  end
  return seeds
end

local function raise(err) error(err.message, 0) end

-- A table whose missing entries are new tables.
local function tableOfTables()
  return setmetatable({}, { __index = function(self, key)
    self[key] = {}
    return self[key]
  end })
end

local BY_HAND = { instantHit = true, beam = true, melee = true }

local function prefabOf(event) return salvo.find("projectile", event.prefab) end

-- Each rule makes a referee for one world: functions named for the events that it follows, and `afterStep`.
-- `check(situation, holds)` counts that a situation came up, and fails the rule if it went wrong.
local RULES = {}

RULES["nothing leaves the cage"] = {
  -- A record that is older than the history does not meet a cage that has moved.
  skipsClients = true,
  situations = { "flies", "is a fragment", "meets a moving wall", "is stuck to a wall" },
  function(world, check)
    local cage, isFree, lastExploded, referee = world.data.cage, {}, nil, {}
    function referee.passed(event)
      if event.data.body == cage then isFree[event.data.projectile] = true end
    end
    function referee.explode(event)
      lastExploded = event.projectile
      -- One that has stopped stays where it is while the cage moves on.
      if event.velocity:length() == 0 and event.projectile.state == "stopped" then
        isFree[lastExploded] = true
      end
    end
    function referee.launch(event)
      if event.projectile.generation > 0 then isFree[event.projectile] = isFree[lastExploded] end
      -- Events do not say whose pattern fired it.
      if event.prefab ~= world.data.names.bead then return end
      for p, isOut in pairs(isFree) do
        if isOut and p.prefab.onLaunch then isFree[event.projectile] = true end
      end
    end
    function referee.collision(event)
      -- What rides on a projectile hits nothing, and may stick out through a wall.
      if event.body and event.body.layer == "projectiles" and prefabOf(event).data.isSticky then
        isFree[event.projectile] = true
      end
      if event.body == cage and cage.velocity:length() > 0 then check("meets a moving wall", true) end
      if event.body == world.data.outsider then check("hits the outsider", isFree[event.projectile]) end
    end
    function referee.damage(event)
      -- A zone can poison it through the wall.
      if event.target == world.data.outsider and event.kind ~= "poison" then
        check("hurts the outsider", isFree[event.projectile or false])
      end
    end
    function referee.afterStep()
      for _, p in ipairs(world:projectiles()) do
        local carrier = p.attachedTo
        isFree[p] = isFree[p] or p.state == "stopped"
        if not isFree[p] then
          local situation = carrier == cage and "is stuck to a wall"
            or p.generation > 0 and "is a fragment" or "flies"
          check(situation, randomWorld.depthInCage(world, p.position) > -CONTACT_DEPTH, p)
        end
      end
    end
    return referee
  end,
}

RULES["an owner is not hit without hitsOwner"] = {
  situations = {
    "hits its owner", "flies back through its owner", "chases its owner", "is blasted", "is shot or cut",
  },
  function(world, check)
    local wasOutside, referee = {}, {}
    function referee.collision(event)
      -- A client may have no body for the shooter of a record.
      if not event.owner then return end
      if event.body == event.owner then
        check("hits its owner", prefabOf(event).hitsOwner, event.projectile)
      end
      if not event.body and event.point:distance(event.owner.center) < 1 then
        check("chases its owner", true)
      end
    end
    function referee.damage(event)
      if event.kind == "poison" then return end
      if BY_HAND[event.kind] then
        check("is shot or cut", event.target ~= event.source)
      elseif event.target == event.source then
        local isBlast, prefab = event.kind == "explosion", prefabOf(event)
        local mayHurt = isBlast and prefab.data.friendlyFire or not isBlast and prefab.hitsOwner
        check(isBlast and "is blasted" or "hits its owner", mayHurt, event.projectile)
      end
    end
    function referee.afterStep()
      for _, p in ipairs(world:projectiles()) do
        local distance = p.owner and p.owner.alive and not p.prefab.hitsOwner
          and p.position:distance(p.owner.position)
        if distance and distance < 0.25 and wasOutside[p] then check("flies back through its owner", true) end
        wasOutside[p] = distance and distance > 1 or distance and distance >= 0.25 and wasOutside[p]
      end
    end
    return referee
  end,
}

RULES["nothing is hit twice in one pass"] = {
  situations = { "passes a target", "passes a collider", "is cut", "is blasted", "is hurt by an impact" },
  function(world, check)
    local passed, hurt, cut, referee = tableOfTables(), tableOfTables(), tableOfTables(), {}
    function referee.passed(event)
      local body = event.data.body
      check(body.isTarget and "passes a target" or "passes a collider", true)
      passed[event.data.projectile][body] = body ~= world.data.cage
    end
    function referee.collision(event)
      hurt[event.projectile] = nil
      -- A collider may be entered again, once it has been left. A shape can do that just by turning.
      if passed[event.projectile][event.body or false] then
        local isNewPass = event.collider and (not event.startedInside or prefabOf(event).shape)
          or prefabOf(event).rehitDelay
        check("hits what it has passed", isNewPass, event.projectile)
      end
    end
    function referee.explode(event) hurt[event.projectile] = nil end
    function referee.reflected(event) passed[event.data.projectile] = nil end
    function referee.fire(event) cut[event.owner or false] = nil end
    function referee.damage(event)
      if event.kind == "instantHit" or event.kind == "beam" or event.kind == "poison" then return end
      local victims = event.kind == "melee" and cut[event.source] or hurt[event.projectile]
      local situations = { melee = "is cut", explosion = "is blasted", impact = "is hurt by an impact" }
      check(situations[event.kind], not victims[event.target], event.projectile)
      victims[event.target] = true
    end
    return referee
  end,
}

RULES["a dead owner does nothing"] = {
  -- A client shows the shots of its server, where the owner may be alive.
  skipsClients = true,
  situations = { "dies with the trigger held", "presses when dead", "respawns", "fires", "lands a blow" },
  function(world, check)
    local actsUntil, lastKind, needsPress, referee = {}, nil, {}, {}
    local function mayAct(owner, time) return time <= (actsUntil[owner] or math.huge) end
    function referee.damage(event)
      lastKind = event.kind
      local grace = lastKind == "beam" and BEAM_DELAY + INSTANT / 2 or 0
      if BY_HAND[lastKind] then check("lands a blow", mayAct(event.source, event.time - grace)) end
    end
    function referee.death(event)
      actsUntil[event.target] = event.time + (BY_HAND[lastKind] and INSTANT or -INSTANT)
    end
    function referee.revived(event) actsUntil[event.data.body], needsPress[event.data.weapon] = nil, true end
    function referee.removed(event) actsUntil[event.data.body] = event.time - INSTANT end
    function referee.respawned(event)
      check("respawns", true)
      needsPress[event.data.weapon] = true
    end
    function referee.pressed(event)
      needsPress[event.data.weapon] = nil
      if actsUntil[event.data.weapon.owner] then check("presses when dead", true) end
    end
    function referee.fire(event)
      check("fires", mayAct(event.owner, event.time) and not needsPress[event.source])
    end
    local wasHeld = {}
    function referee.afterStep()
      for _, weapon in ipairs(world.data.shooters) do
        if wasHeld[weapon] and not weapon.owner.alive then check("dies with the trigger held", true) end
        wasHeld[weapon] = weapon.owner.alive and weapon:isTriggerHeld()
      end
    end
    return referee
  end,
}

-- These need what only rich worlds have.
local RICH_RULES = {}

RICH_RULES["health follows the damage events, and a life has one death"] = {
  -- A correction may catch up with no events.
  skipsClients = true,
  situations = {
    "is hurt", "is hurt by a status", "is hurt by a beam", "dies", "is revived", "has its health",
  },
  function(world, check)
    local health, isDead, referee = {}, {}, {}
    function referee.damage(event)
      local target = event.target
      if target.layer ~= "targets" then return end
      local situation = ({ poison = "is hurt by a status", beam = "is hurt by a beam" })[event.kind]
      check(situation or "is hurt", not isDead[target] and event.amount >= 0, event.projectile)
      health[target] = health[target] and health[target] - event.amount
    end
    function referee.death(event)
      check("dies", not isDead[event.target] and (health[event.target] or 0) < 1e-6)
      isDead[event.target] = true
    end
    function referee.revived(event)
      check("is revived", isDead[event.data.body])
      isDead[event.data.body], health[event.data.body] = nil, 20
    end
    function referee.afterStep()
      for _, weapon in ipairs(world.data.shooters) do
        local body = weapon.owner
        if body.alive then
          check("has its health", math.abs(body.health - (health[body] or body.health)) < 1e-6)
          health[body] = body.health
        end
      end
    end
    return referee
  end,
}

RICH_RULES["nothing hits what is switched off, or a friend without hitsTeam"] = {
  situations = { "hits a target", "hits a target with a team", "is switched off" },
  function(world, check)
    local offSince, wasReflected, referee = {}, {}, {}
    function referee.switched(event)
      local body = event.data.body
      offSince[body] = not event.data.isOn and (offSince[body] or event.time) or nil
      if offSince[body] then check("is switched off", true) end
    end
    function referee.reflected(event) wasReflected[event.data.projectile] = true end
    function referee.collision(event)
      local target, p = event.target, event.projectile
      if not target or target.layer ~= "targets" then return end
      -- A record is at most a beat older than the longest rewind.
      local reach = riches.MOST_REWIND + (world.data.role == "client" and 0.3 or 0)
      check("hits a target", event.time <= (offSince[target] or math.huge) + reach, p)
      if target.team and target ~= event.owner and not wasReflected[p] then
        check("hits a target with a team", p.prefab.hitsTeam or p.team ~= target.team, p)
      end
    end
    return referee
  end,
}

RICH_RULES["a zone holds what is inside it, and sets its time"] = {
  situations = { "enters", "leaves", "is inside", "is outside", "is slowed" },
  function(world, check)
    local inside, referee = tableOfTables(), {}
    local function cross(situation, isIn)
      return function(event)
        local other = event.projectile or event.target
        local mayBeUntold = world.data.role == "client"
        check(situation, mayBeUntold or (inside[event.zone][other] or false) ~= isIn, other)
        inside[event.zone][other] = isIn
      end
    end
    referee.enter, referee.leave = cross("enters", true), cross("leaves", false)
    function referee.afterStep()
      local scales, zones, isProjectile = {}, world:zones(), {}
      for _, p in ipairs(world:projectiles()) do isProjectile[p] = true end
      for _, zone in ipairs(zones) do
        local holds, mask = {}, zone.definition.mask
        for _, p in ipairs(zone:projectiles()) do
          holds[p], scales[p] = true, (scales[p] or 1) * zone.timeScale
        end
        for _, p in ipairs((not mask or mask[1] == "projectiles") and world:projectiles() or {}) do
          local depth = (zone.data.radius or zone.definition.data.radius) + p.collisionRadius
            - p.position:distance(zone.position)
          local held = (zone.velocity - p.velocity * p.timeScale):length() * RIM_SECONDS
          -- One on a projectile is put back on it at a step's end, and notices that in the next.
          local isSettled = not isProjectile[zone.attachedTo or false]
          if p.state == "flying" and isSettled and (depth > RIM or depth < -RIM - held) then
            check(depth > 0 and "is inside" or "is outside", (holds[p] or false) == (depth > 0), p)
          end
        end
      end
      for _, p in ipairs(world:projectiles()) do
        if p.state == "flying" and (scales[p] or p.timeScale ~= 1) and not p.prefab.instantRange then
          check("is slowed", math.abs(p.timeScale / math.max(scales[p] or 1, 0.001) - 1) < 1e-5, p)
        end
      end
    end
    return referee
  end,
}

RICH_RULES["nothing flies on out of bounds"] = {
  situations = { "is ended at the bounds", "flies", "is a ray" },
  function(world, check)
    local referee = {}
    local function mayBeAt(point, velocity)
      return math.abs(point.y) < riches.HALF_HEIGHT + CONTACT_DEPTH or point.y * velocity.y < 1e-6
    end
    function referee.destroy(event)
      if event.reason ~= "outOfBounds" then return end
      local isOutside = math.abs(event.position.y) > riches.HALF_HEIGHT - CONTACT_DEPTH
      check("is ended at the bounds", world.data.hasBounds and isOutside, event.projectile)
    end
    function referee.ray(event)
      if not world.data.hasBounds or not event.projectile then return end
      local way = event.point - event.position
      check("is a ray", mayBeAt(event.point, way), event.projectile)
    end
    function referee.afterStep()
      for _, p in ipairs(world.data.hasBounds and world:projectiles() or {}) do
        if p.state == "flying" then check("flies", mayBeAt(p.position, p.velocity), p) end
      end
    end
    return referee
  end,
}

for name, rule in pairs(RULES) do RICH_RULES[name] = rule end

local function describeRules(rules, isRich, knownFaults)
  local counts, faults = tableOfTables(), tableOfTables()

  local function play(seed)
    local rate = ({ 10, 30, 60, 120 })[seed % 4 + 1]
    local world = randomWorld.new(seed, { rate = rate, isRich = isRich, onError = raise })
    local referees, hasFailed = {}, {}
    for name, rule in pairs(rules) do
      referees[name] = rule[1](world, function(situation, holds, p)
        counts[name][situation] = (counts[name][situation] or 0) + 1
        if holds or hasFailed[name] then return end
        hasFailed[name] = true
        table.insert(faults[name],
          ("seed %d, by %.3f s: %s %s"):format(seed, world.time, p or "one", situation))
      end)
      if rule.skipsClients and world.data.role == "client" then referees[name] = nil end
    end
    for _ = 1, SECONDS * world.data.rate do
      randomWorld.advance(world)
      for _, event in ipairs(world:events()) do
        if event.type == "error" then raise(event) end
        for _, referee in pairs(referees) do
          local follow = referee[event.type == "custom" and event.name or event.type]
          if follow then follow(event) end
        end
      end
      for _, referee in pairs(referees) do
        if referee.afterStep then referee.afterStep() end
      end
    end
  end

  local seeds = seedsWithout(knownFaults, isRich and LAST_RICH)
  setup(function()
    for _, seed in ipairs(seeds) do
      local ok, problem = pcall(play, seed)
      if not ok then table.insert(faults.errors, ("seed %d: %s"):format(seed, problem)) end
    end
  end)

  it("nothing fails", function() assert(#faults.errors == 0, table.concat(faults.errors, "\n")) end)

  for name, rule in pairs(rules) do
    it(name, function()
      assert(#faults[name] == 0, table.concat(faults[name], "\n"))
      for _, situation in ipairs(rule.situations) do
        assert((counts[name][situation] or 0) >= #seeds // 20, "too seldom tried: one that " .. situation)
      end
    end)
  end
end

describe("in plain random worlds,", function() describeRules(RULES, false, KNOWN_FAULTS) end)
describe("in rich random worlds,", function() describeRules(RICH_RULES, true, {}) end)

describe("a random world with nothing that steers or turns by the tick", function()
  local COMPARED = {
    launch = true, collision = true, explode = true, destroy = true, damage = true, death = true, fire = true,
  }

  local function history(seed, rate)
    local world, events = randomWorld.new(seed, { rate = rate, isSteady = true, onError = raise }), {}
    for _ = 1, SECONDS * rate do
      randomWorld.advance(world)
      for _, event in ipairs(world:events()) do
        assert(event.type ~= "error", event.message)
        if COMPARED[event.type] then table.insert(events, event) end
      end
    end
    return events
  end

  local function describeEvent(event)
    if not event then return "nothing" end
    return ("%s of %s at %.7f s, %s"):format(event.type, event.prefab or event.kind or event.name, event.time,
      event.position or event.point)
  end

  local function agree(a, b)
    return a and b and a.type == b.type and a.prefab == b.prefab and math.abs(a.time - b.time) < 1e-4
      and (a.position or a.point):distance(b.position or b.point) < 0.01
      and math.abs((a.amount or 0) - (b.amount or 0)) < 0.01
  end

  local seeds = seedsWithout(KNOWN_RATE_FAULTS)
  it("has the same events at any tick rate", function()
    local faults, compared = {}, 0
    for _, seed in ipairs(seeds) do
      local rate = ({ 10, 30, 240 })[seed % 3 + 1]
      local usual, other = history(seed, 60), history(seed, rate)
      for index = 1, math.max(#usual, #other) do
        if not agree(usual[index], other[index]) then
          table.insert(faults, ("seed %d: %s at 60 Hz, but %s at %d Hz")
            :format(seed, describeEvent(usual[index]), describeEvent(other[index]), rate))
          break
        end
        compared = compared + 1
      end
    end
    assert(#faults == 0, table.concat(faults, "\n"))
    assert.is_true(compared > 50 * (LAST - FIRST))
  end)
end)
