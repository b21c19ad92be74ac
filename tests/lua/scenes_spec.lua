-- The demo's scenes, playing themselves with no window.
local salvo = require "salvo"
local shell = require "shell"

-- Gives the events by type, and the world.
local function play(scene, seconds, afterStep)
  local world, log = salvo.startScene(scene), setmetatable({}, {
    __index = function(self, type) return rawset(self, type, {})[type] end,
  })
  for _ = 1, seconds * 60 do
    world:step(1 / 60)
    for _, event in ipairs(world:events()) do table.insert(log[event.type], event) end
    if afterStep then afterStep(world) end
  end
  assert.same({}, world:errors())
  return log, world
end

local function run(arguments)
  local result = shell.run(shell.salvo .. " run scripts/scenes/" .. arguments)
  assert.equal("", result.stderr)
  assert.equal(0, result.status)
  return result.stdout
end

describe("the scene", function()
  lazy_setup(function() assert(salvo.load "scripts") end)

  it("range fires every weapon, and its dummies fall and come back", function()
    local log = play("range", 1 + 4 * #salvo.definitions "weapon")
    local fired = {}
    for _, event in ipairs(log.fire) do fired[event.name] = true end
    for _, weapon in ipairs(salvo.definitions "weapon") do
      assert.equal(weapon.view.slot ~= false, fired[weapon.name] == true, weapon.name)
    end
    assert.is_true(#log.death > 7, "there are 7 dummies")
  end)

  it("range throws a ragdoll along the blow, in one piece and above the ground", function()
    assert(salvo.loadString([[
      local salvo, figure = require "salvo", require "scenes.common.figure"
      salvo.scene "fall" {
        setup = function(self, world)
          world:addCollider { shape = salvo.plane { 0, 1, 0 } }
          local blow = { impulse = salvo.vec3(300, 0, 0), point = salvo.vec3(0, 1.3, 0) }
          world.data.ragdolls = { figure.newRagdoll(world:addTarget {}, blow, 0) }
        end,
        onUpdate = function(self, world, dt) figure.updateRagdolls(world.data.ragdolls, world, dt) end,
      }
    ]], "fall"))
    local joints = select(2, play("fall", 3)).data.ragdolls[1].joints
    for _, joint in ipairs(joints) do
      assert.is_true(joint.x > 1 and joint.y > 0 and joint.y < 0.6, tostring(joint))
      assert.is_true(joint:distance(joints[1]) < 1.9)
    end
  end)

  it("shooter stays flat, and its power-ups come and go", function()
    local log = play("shooter", 30)
    local shots, story = {}, ""
    for _, event in ipairs(log.launch) do
      assert.equal(0, event.position.z)
      if event.prefab ~= "invaderShot" then
        if #shots == 0 or shots[#shots].time ~= event.time then shots[#shots + 1] = { time = event.time } end
        shots[#shots].kind = (shots[#shots].kind or "") .. (event.prefab == "shipMissile" and "m" or "b")
      end
    end
    for _, shot in ipairs(shots) do story = story .. " " .. shot.kind .. " " end
    assert.truthy(story:find " b .* %a%a%a .* %a ", "one shot, then three, then one again")
    assert.truthy(story:find "b.*m.*b", "bolts, then missiles, then bolts again")
  end)

  it("towers never misses with an arrow whose target lives, and leads with its shells", function()
    local aims = {}
    local log = play("towers", 30, function(world)
      for _, p in ipairs(world:projectiles()) do aims[p] = aims[p] or p.aimTarget end
    end)
    local struck, diedAt, orphans, shellsOnTarget = {}, {}, 0, {}
    for _, event in ipairs(log.death) do diedAt[event.target] = event.time end
    for _, event in ipairs(log.damage) do
      struck[event.projectile] = event.target
      if event.prefab == "mortarShell" and event.amount > 60 then table.insert(shellsOnTarget, event) end
    end
    for _, event in ipairs(log.destroy) do
      local aim = aims[event.projectile]
      if aim and struck[event.projectile] ~= aim then
        assert.near(event.time, diedAt[aim], 0.02)
        orphans = orphans + 1
      end
    end
    assert.is_true(orphans > 0)
    -- A creep walks 8 m while a shell flies, and 60 of its 80 damage is dealt only within 1 m.
    assert.is_true(#shellsOnTarget >= 5)
  end)

  it("duel chains swings, and knocks fighters back", function()
    local hit, pushes = nil, {}
    local log = play("duel", 20, function(world)
      for _, event in ipairs(world:events()) do
        if event.type == "damage" and not hit then
          hit = { target = event.target, from = event.target.position, way = event.impulse }
          hit.time = event.time
        end
      end
      if hit and world.time > hit.time + 0.15 then
        if hit.target.alive then pushes[#pushes + 1] = (hit.target.position - hit.from):dot(hit.way) end
        hit = nil
      end
    end)
    local combos, last, backwards = 0, {}, 0
    for _, event in ipairs(log.fire) do
      if math.abs(event.time - (last[event.weapon] or -1) - 1 / 3) < 1e-6 then combos = combos + 1 end
      last[event.weapon] = event.time
    end
    for _, push in ipairs(pushes) do backwards = backwards + (push > 0 and 1 or 0) end
    assert.is_true(combos >= 5 and #log.death >= 1)
    assert.is_true(#pushes >= 5 and backwards > 0.8 * #pushes)
  end)

  it("storm has 100,000 in flight under salvo run", function()
    assert.near(100250, tonumber(run "storm.lua --seconds 0.5":match "(%d+) projectiles in flight"), 250)
  end)

  for scene, summary in pairs {
    range = "[1-9] dummies downed", shooter = "[1-9] invaders",
    towers = " creeps killed", duel = "[1-9] blows",
  } do
    it(scene .. " loads what it needs under salvo run", function()
      assert.matches(summary, run(scene .. ".lua --seconds 4"))
    end)
  end

  local function playsLevel(path)
    assert.matches("[1-9] dummies downed", run("range.lua --seconds 4 -- " .. shell.quote(path)))
  end

  it("range finds room in a level of its own, or beside a mere object", function()
    playsLevel "scripts/levels/hall.obj"
    local folder = shell.newFolder()
    finally(function() folder:remove() end)
    playsLevel(folder:write("wall.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"))
  end)

  local data = os.getenv "SALVO_DATA"
  local itWithData = data and it or pending
  itWithData("range finds room in a dungeon", function() playsLevel(data .. "/meshes/dungeon.obj") end)
end)
