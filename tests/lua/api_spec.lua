-- The declarations in lua/tools/api have all that the engine has, and nothing else.
local internals = require "internals"
local salvo = require "salvo"

package.path = "lua/?.lua;" .. package.path
local api = require "tools.api.init"

local upvalue = internals.upvalue

local function setOf(...)
  local set = {}
  for _, names in ipairs { ... } do
    for key, name in pairs(names) do set[math.type(key) and name or key] = true end
  end
  return set
end

local function assertSameNames(declared, actual)
  local faults = {}
  for name in pairs(actual) do
    if not declared[name] then table.insert(faults, name .. " needs a row in lua/tools/api") end
  end
  for name in pairs(declared) do
    if not actual[name] then table.insert(faults, name .. " is declared, but the engine lacks it") end
  end
  table.sort(faults)
  assert(#faults == 0, table.concat(faults, "\n"))
end

local native, kinds = internals.require "salvo.core.native", internals.require "salvo.core.kinds"

local X = { 1, 0, 0 }
local shot = salvo.projectile "declaredShot" { maxLifeTime = false, targetable = { radius = 1, health = 5 } }
local gun = salvo.weapon "declaredGun" { fireType = "none", clipSize = 3, maxAmmo = 3 }
local world = salvo.newWorld()
local target = world:addTarget { shape = salvo.sphere(1), position = { 10, 0, 0 }, health = 5 }
local projectile = world:launch(shot, { position = { 0, 50, 0 } })
local weapon, inventory = world:addWeapon(gun), world:addInventory { gun }
local receiver = { call = function() end }

-- A class written in C keeps its members' names in or with the last upvalue of its __index.
local function membersInC(object)
  local get = debug.getmetatable(object).__index
  local _, index = debug.getupvalue(get, debug.getinfo(get, "u").nups)
  return type(index) == "table" and index or debug.getuservalue(index, 1)
end

local function membersInLua(object)
  local class = upvalue(getmetatable(salvo.stateOf(object)).__index, "class")
  return setOf(membersInC(object), class.methods, class.queries or {}, class.getters)
end

describe("the declared members", function()
  local objects = {
    World = world, Body = target, Projectile = projectile, Hit = world:raycast({ 0, 0, 0 }, { 20, 0, 0 }),
    Timer = world:after(1, receiver, "call"), Shape = salvo.sphere(1), Object = world:addObject "inventory",
    Zone = world:addZone { shape = salvo.sphere(1), position = { 0, -50, 0 } },
    Vec3 = salvo.vec3(X), Rotation = salvo.axisAngle(X, 0), Weapon = weapon, Inventory = inventory,
  }
  local others = { World = kinds.worldMethods, Vec3 = { "x", "y", "z" }, Rotation = { "x", "y", "z", "w" } }

  for class, object in pairs(objects) do
    it("are those of a " .. class, function()
      local rows = api.rows(class)
      local isLua = object == weapon or object == inventory
      local actual = isLua and membersInLua(object) or setOf(membersInC(object), others[class])
      for _, field in ipairs(object == weapon and salvo.describe("weapon").fields or {}) do
        if not rows[field.name] then actual[field.name] = nil end -- These declare themselves.
      end
      assertSameNames(rows, actual)
      for name, row in pairs(rows) do
        assert.equal(row[1]:find "^:" ~= nil, type(object[name]) == "function", name .. " is a method")
        local ok, message = pcall(function() object[name] = object[name] end)
        local isWritable = ok or message:find "can be set only while" ~= nil
        assert.equal(row.writable == true, isWritable, name .. " can be assigned: " .. tostring(message))
      end
    end)
  end

  it("are those of the module", function()
    local actual = setOf(salvo)
    for _, component in ipairs(salvo.definitions "component") do actual[component.name] = nil end
    assertSameNames(api.rows "salvo", actual)
  end)

  it("are the messages that the engine sends", function()
    assertSameNames(api.rows "ProjectileMessages", setOf(native.messages))
    assertSameNames(api.rows "TargetMessages", kinds.byName.target.messages)
    assertSameNames(api.rows "ZoneMessages", kinds.byName.zone.messages)
    local declared = setOf(api.rows "ProjectileMessages", api.rows "WeaponMessages", api.rows "SceneMessages")
    assertSameNames(declared, setOf(upvalue(kinds.isMessage, "messages"), { "setup" }))
  end)

  it("are the fields of each result", function()
    local results, Faulty = {}, salvo.component "DeclaredFault" { onLaunch = function() error "no" end }
    local range = salvo.newWorld { onError = function(err) results.Error = err end }
    local p = range:launch(salvo.projectile "declaredFault" { components = { Faulty } })
    local victim = range:addTarget {
      shape = salvo.sphere(1), position = { 9, 0, 0 },
      onDamage = function(_, info) results.DamageInfo = info end,
    }
    victim:damage(1, {
      impulse = X, part = "head", kind = "fire", projectile = p, source = victim,
      weapon = range:addWeapon(gun),
    })
    results.Prediction = range:predict(shot, { direction = X })
    results.AimSolution = range:solveAim(shot, { target = victim })
    for _, class in ipairs { "Error", "DamageInfo", "Prediction", "AimSolution" } do
      assertSameNames(api.rows(class), setOf(results[class]))
    end
  end)
end)

-- The engine answers a name that is near none of its own by listing them all.
local UNKNOWN = "qqqqqqqqqqqqqqqq"

local function namesListedBy(call, ...)
  local _, message = pcall(call, ...)
  local list = message:match "the choices are (.*)" or message:match "; it has (.*)" or error(message)
  local names = {}
  for name in list:gmatch "[%w_]+" do names[name] = true end
  return names
end

describe("the declared options", function()
  local server = salvo.newWorld()
  server:replicate { role = "server" }
  local takers = {
    WorldOptions = salvo.newWorld,
    SaveOptions = function(options) world:save(options) end,
    LoadOptions = function(options) salvo.loadWorld("", options) end,
    FieldOptions = salvo.field,
    InterceptOptions = salvo.intercept,
    KindOptions = function(options) salvo.kind("declaredKind", options) end,
    HeightfieldOptions = salvo.heightfield,
    MeshOptions = function(options) salvo.mesh({}, {}, options) end,
    CompoundPart = function(options) salvo.compound { options } end,
    LaunchOptions = function(options) world:launch(shot, options) end,
    ShotOptions = function(options) server:launchShot(shot, options) end,
    ReplicateOptions = function(options) server:replicate(options) end,
    PredictOptions = function(options) world:predict(shot, options) end,
    SolveAimOptions = function(options) world:solveAim(shot, options) end,
    PlayOptions = function(options) world:play("any", options) end,
    CancelOptions = function(options) world:cancelShots(options) end,
    PastOptions = function(options) target:hitboxes(options) end,
    PoseOptions = function(options) target:pose({}, options) end,
    PartPose = function(options) target:pose { options } end,
    SweepOptions = function(options) world:raycast(X, X, options) end,
    OverlapOptions = function(options) world:overlap(X, 1, options) end,
    BladeOptions = function(options) world:sweepBlade({ X, X }, { X, X }, options) end,
    SearchOptions = function(options) world:findTargets(X, 1, options) end,
    ColliderOptions = function(options) world:addCollider(options) end,
    TargetOptions = function(options) world:addTarget(options) end,
    ZoneOptions = function(options) world:addZone(options) end,
    ObjectOptions = function(options) world:addObject("inventory", nil, options) end,
    WeaponOptions = function(options) world:addWeapon(gun, options) end,
    InventoryOptions = function(options) world:addInventory({ gun }, options) end,
    DamageOptions = function(options) target:damage(1, options) end,
    ApplyOptions = function(options) target:apply("any", options) end,
    ReflectOptions = function(options) projectile:reflect(options) end,
    PushOptions = function(options) target:push(X, options) end,
    TimerOptions = function(options) world:after(1, receiver, "call", options) end,
    WatchOptions = function(options) projectile:watch(1, receiver, "call", options) end,
  }
  for _, block in ipairs(api.blocks) do
    local class = api.className(block)
    if class and (takers[class] or class:find "Options$") then
      it("are those that the engine takes as " .. class, function()
        assertSameNames(api.rows(class), namesListedBy(assert(takers[class]), { [UNKNOWN] = true }))
      end)
    end
  end

  it("have the engine's choices", function()
    local aliases = {}
    for _, block in ipairs(api.blocks) do
      for _, alias in ipairs(block.aliases or {}) do
        aliases[alias[1]] = {}
        for choice in alias[2]:gmatch '"(.-)"' do aliases[alias[1]][choice] = true end
      end
    end
    assertSameNames(aliases.Response, setOf(native.responses))
    assertSameNames(aliases.Movement, setOf(native.movements))
    assertSameNames(aliases.EventType, namesListedBy(salvo.newWorld, { events = { UNKNOWN } }))
    assertSameNames(aliases.FieldType, setOf(namesListedBy(salvo.field, { type = UNKNOWN }), { "vec3" }))
  end)

  it("have the engine's defaults", function()
    local empty = salvo.newWorld()
    local p, flight = empty:launch(shot), salvo.newWorld():predict(shot)
    local lob = salvo.projectile "declaredLob" { components = { salvo.GravityMovement {} } }
    local rise = empty:solveAim(lob, { position = { 0, 9, 0 }, target = { 10, 9, 0 } }).direction.y
    local observed = {
      WorldOptions = empty,
      LaunchOptions = { position = p.position, direction = p.forward, userId = p.userId,
        damageScale = p.damageScale },
      PredictOptions = { maxTime = flight.time, dt = flight.points[2]:length() / shot.startSpeed },
      SolveAimOptions = { arc = rise < math.sqrt(0.5) and "low" or "high" },
      SearchOptions = { measureTo = world:findTargets({ 0, 0, 0 }, 9.5)[1] and "surface" or "center" },
      ColliderOptions = empty:addCollider { shape = salvo.sphere(1) },
      TargetOptions = target,
    }
    for _, block in ipairs(api.blocks) do
      for _, row in ipairs(block) do
        local value = row.default ~= nil and observed[api.className(block)][api.rowName(row)]
        if type(value) == "number" then
          assert.near(row.default, value, 1e-6, row[1])
        elseif row.default ~= nil then
          assert.equal(type(value) == "userdata" and salvo.vec3(row.default) or row.default, value, row[1])
        end
      end
    end
  end)
end)
