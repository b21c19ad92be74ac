-- The demo's range, played through the host functions that the demo would give it.
local salvo = require "salvo"
local shell = require "shell"

local vec3 = salvo.vec3
local HOST_FUNCTIONS = { "hasPlayer", "isDown", "wasPressed", "mouseTravel" }

describe("the range", function()
  local world, held, pressed, travel

  local function play(seconds, afterStep)
    for _ = 1, math.floor(seconds * 60 + 0.5) do
      world:step(1 / 60)
      pressed = {}
      if afterStep then afterStep() end
    end
    assert.same({}, world:errors())
  end

  local function press(key)
    pressed[key] = true
    play(1 / 60)
  end

  local function find(team, near)
    for _, target in ipairs(world:findTargets(near, 1.5)) do
      if target.team == team then return target end
    end
  end

  local function arm(name)
    local me = find("player", vec3(0, 2.7, 4)).data.me
    for slot, other in ipairs(me.names) do
      if other == name then me.inventory:select(slot) end
    end
    play(1)
    return me
  end

  lazy_setup(function() assert(salvo.load "scripts") end)

  before_each(function()
    held, pressed, travel = {}, {}, vec3(0, 0, 0)
    salvo.host.hasPlayer = function() return true end
    salvo.host.isDown = function(key) return held[key] == true end
    salvo.host.wasPressed = function(key) return pressed[key] == true end
    salvo.host.mouseTravel = function() return travel end
    world = salvo.startScene "range"
  end)

  after_each(function()
    for _, name in ipairs(HOST_FUNCTIONS) do salvo.host[name] = nil end
  end)

  it("has figures that stride, crouch, and come back with the same id", function()
    local dummy = find("dummies", vec3(-3.5, 1, -5.5))
    local function partAt(height)
      local hit = world:raycast(dummy.position + { 0, height, 1 }, { 0, 0, -2 })
      return hit and hit.part
    end
    local widest, seen = 0, {}
    play(3, function()
      local parts = dummy:hitboxes()
      local right, left = parts[9], parts[11]
      local function foot(part, x) return part.position + part.rotation * vec3(x, 0.1, 0) end
      widest = math.max(widest, math.abs(foot(right, 0.16).x - foot(left, -0.16).x))
      assert.near(0.1, math.min(foot(right, 0.16).y, foot(left, -0.16).y), 1e-4)
      for height = 0.3, 1.7, 0.1 do seen[partAt(height) or "none"] = true end
    end)
    -- Legs of 0.9 m that swing 30 degrees each way.
    assert.near(0.9, widest, 0.1)
    assert.is_true(seen.head and seen.body and seen.arm and seen.leg)
    -- It reaches the end of 7 m at 1.2 m/s after 5.8 s.
    play(3.5)
    assert.is_nil(partAt(1.5))
    assert.equal("head", partAt(1.2))
    dummy:damage(100)
    play(2.4)
    assert.is_false(dummy.alive or dummy.enabled)
    play(0.2)
    assert.is_true(dummy.alive and dummy.enabled)
    assert.equal(100, dummy.health)
  end)

  it("throws the player up by a rocket at the feet", function()
    local me, highest = arm "jumpLauncher", 0
    travel = vec3(0, 10000, 0)
    play(0.1)
    held["Left Mouse"] = true
    play(1.5, function() highest = math.max(highest, me.feet.y - 1.4) end)
    -- 1200 N s, less 1.3 m of a 4 m falloff, on 75 kg.
    assert.near((1200 * (1 - 1.3 / 4) / 75) ^ 2 / (2 * world.gravity), highest, 0.3)
  end)

  it("has a turret whose rockets the airblast sends back", function()
    local turret = find("dummies", vec3(-10.5, 5, -21.5))
    local me = arm "airblast"
    local way = turret.position - vec3(0, 3.05, 4)
    me.yaw, me.pitch = math.deg(math.atan(-way.x, -way.z)), math.deg(math.asin(way.y / way:length()))
    local hasDied = false
    play(6, function()
      held["Left Mouse"] = #world:findProjectiles(me.body.center, 3) > 0
      hasDied = hasDied or not turret.alive
    end)
    assert.is_true(hasDied)
  end)

  it("switches an upgrade on and off", function()
    local me = arm "rifle"
    local dummy = find("dummies", vec3(-2.3, 1, -5.5))
    local function burnsIt()
      dummy:clearStatus "burning"
      local way = dummy.center - vec3(0, 3.05, 4)
      me.yaw, me.pitch = math.deg(math.atan(-way.x, -way.z)), math.deg(math.asin(way.y / way:length()))
      play(1 / 60)
      local health = dummy.health
      held["Left Mouse"] = true
      play(2 / 60)
      held["Left Mouse"] = false
      play(0.3)
      assert.is_true(dummy.health < health)
      return dummy:stacks "burning" > 0
    end
    assert.is_false(burnsIt())
    press "K"
    assert.is_true(burnsIt())
    press "K"
    assert.is_false(burnsIt())
  end)

  it("fires every weapon with all five upgrades", function()
    for key in ("ZXCVK"):gmatch "." do press(key) end
    local me = arm "rifle"
    me.pitch = -8
    for slot, name in ipairs(me.names) do
      local hasFired = false
      me.inventory:select(slot)
      play(2, function()
        local weapon = me.inventory.currentWeapon
        held["Left Mouse"] = weapon.name == name and weapon.state ~= "equipping" and not hasFired
          and (world.time % 0.4 < 0.3 or weapon.settings.continuousFire)
        for _, event in ipairs(world:events()) do
          hasFired = hasFired or event.type == "fire" and event.name == name
        end
      end)
      assert.is_true(hasFired or name == "lockOnLauncher", name)
    end
  end)

  it("has dunes, and a tower from a glTF file where the host reads those", function()
    local folder = shell.newFolder()
    finally(function() folder:remove() end)
    local program = folder:write("probe.lua", [[
      local salvo = require "salvo"
      assert(salvo.load(...))
      local world = salvo.startScene "range"
      for _, ray in ipairs { { -20, 9, -34 }, { -9.7, 9, -21.5 }, { -9.5, 2, -20.32 } } do
        print(world:raycast(ray, { 0, -20, 0 }, { mask = { "world" } }).material)
      end
      print((pcall(salvo.loadMesh, "scripts/levels/tower.gltf")))
    ]])
    local result = shell.run(("%s run %s -- scripts"):format(shell.salvo, shell.quote(program)))
    assert.matches(result.stdout:find "true" and "^sand\nwood\nconcrete\n" or "^sand\n", result.stdout)
    -- The Lua module has no importer, and gets the pillar.
    assert.equal("steel", world:raycast({ -10.5, 2, -19 }, { 0, 0, -5 }).material)
  end)
end)
