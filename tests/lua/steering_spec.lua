local salvo = require "salvo"
local firingRange = require "firing_range"

local atEachRate, near = firingRange.it, firingRange.near

describe("GravityMovement", function()
  atEachRate("falls by the world's gravity or its own", function(range)
    local usual = range:fire { startSpeed = 3, salvo.GravityMovement {} }
    local light = range:fire { startSpeed = 3, salvo.GravityMovement { gravity = 1 } }
    range:run(2)
    near({ 6, -20, 0 }, usual.position)
    near({ 6, -2, 0 }, light.position)
  end)

  atEachRate("follows the closed form of linear drag", function(range)
    local p = range:fire { startSpeed = 30, salvo.GravityMovement { drag = 2 } }
    range:run(1.5)
    local spent = 1 - math.exp(-3)
    near({ 15 * spent, -5 * 1.5 + 2.5 * spent, 0 }, p.position)
    near({ 30 * (1 - spent), -5 * spent, 0 }, p.velocity)
  end)
end)

describe("BallisticMovement", function()
  -- With a constant coefficient and no gravity, v' = -k v², so v = v0 / (1 + k v0 t).
  local function dragConstant(density, coefficient, ballisticCoefficient)
    return math.pi / 8 * density * coefficient / (703.0696 * ballisticCoefficient)
  end

  atEachRate("slows by its own table, its coefficient and the air's density", function(range)
    local p = range:fire {
      startSpeed = 600,
      salvo.BallisticMovement { gravity = 0, dragModel = { { 1, 0.4 } }, ballisticCoefficient = 0.2 },
    }
    range:run(1)
    local k = dragConstant(0.9, 0.4, 0.2)
    near({ 600 / (1 + k * 600), 0, 0 }, p.velocity, 0.01)
    near({ math.log(1 + k * 600) / k, 0, 0 }, p.position)
  end, { airDensity = 0.9 })

  for model, coefficient in pairs { G1 = 0.5934, G7 = 0.2980 } do
    it("has the published " .. model .. " drag at Mach 2", function()
      local range = firingRange.new(1000, { speedOfSound = 250 })
      local p = range:fire { startSpeed = 500, salvo.BallisticMovement { gravity = 0, dragModel = model } }
      range:step()
      local expected = dragConstant(1.225, coefficient, 0.5) * 500 * 500
      near(expected, (500 - p.velocity.x) * 1000, expected / 200)
    end)
  end

  atEachRate("feels no drag while it moves with the wind", function(range)
    local p = range:fire { startSpeed = 200, salvo.BallisticMovement { gravity = 0 } }
    range:run(1)
    near({ 200, 0, 0 }, p.position)
  end, { wind = { 200, 0, 0 } })

  atEachRate("drifts by the crosswind times its lag behind a shot in a vacuum", function(range)
    local p = range:fire { startSpeed = 800, salvo.BallisticMovement { gravity = 0 } }
    range:run(1)
    near(5 * (1 - p.position.x / 800), p.position.z)
    assert.is_true(p.position.z > 0.5)
  end, { wind = { 0, 0, 5 } })

  it("matches the JBM calculator out to 2,000 m", function()
    local folder = os.getenv "SALVO_DATA"
    if not folder or folder == "" then return pending "SALVO_DATA is not set" end
    local text = require("shell").read(folder .. "/drag/jbm_g1_nowind.json")
    local function number(key) return tonumber(text:match('"' .. key .. '": ([-.%d]+)')) end
    local range = firingRange.new(60, {
      gravity = number "gravity", airDensity = number "air_density", speedOfSound = number "speed_of_sound",
    })
    local rows, crossings = {}, {}
    for distance, height, speed in text:gmatch "%[([.%d]+), ([-.%d]+), [-.%d]+, ([.%d]+), [.%d]+%]" do
      if tonumber(distance) > 0 then
        rows[#rows + 1] = { height = tonumber(height), speed = tonumber(speed) }
        range.world:addCollider { shape = salvo.box { 1, 400, 1 }, position = { distance + 0.5, 0, 0 } }
      end
    end
    range:fire({
      startSpeed = number "muzzle_speed_mps", collisionBehaviour = "nothing",
      salvo.BallisticMovement { dragModel = "G1", ballisticCoefficient = number "bc_lb_per_in2" },
      onCollision = function(_, _, hit) table.insert(crossings, { hit.point.y, hit.velocity:length() }) end,
    }, { position = { 0, number "start_height_m", 0 } })
    range:run(5)
    assert.same({ 20, 20 }, { #rows, #crossings })
    for index, row in ipairs(rows) do
      near(row.height, crossings[index][1], 0.01)
      near(row.speed, crossings[index][2], row.speed / 1000)
    end
  end)
end)

describe("ThrustMovement", function()
  atEachRate("speeds up by acceleration until maxSpeed", function(range)
    local capped = range:fire { startSpeed = 10, salvo.ThrustMovement { acceleration = 40, maxSpeed = 32 } }
    local free = range:fire { startSpeed = 0, salvo.ThrustMovement { acceleration = 6 } }
    range:run(1)
    near({ 21 * 0.55 + 32 * 0.45, 0, 0 }, capped.position)
    near({ 32, 0, 0 }, capped.velocity)
    near({ 3, 0, 0 }, free.position)
  end)
end)

describe("TumblingMovement", function()
  local function tumble(range, righting)
    return range:fire {
      startSpeed = 30,
      salvo.TumblingMovement {
        launchTumbleAngle = 40, launchSpeed = 4, tumbleAngularVelocity = 100, tumbleTime = 0.6,
        onTargetAngularVelocity = righting,
      },
    }
  end

  atEachRate("drifts off course and spins, rights itself, and flies off", function(range)
    local p = tumble(range, 50)
    range:run(0.6)
    near(40, p.position:angleTo { 1, 0, 0 })
    near(4 * 0.6, p.position:length())
    near(40 + 100 * 0.6, p.forward:angleTo { 1, 0, 0 })
    range:run(0.4)
    near(100 - 50 * 0.4, p.forward:angleTo { 1, 0, 0 }, 0.01)
    range:run(0.3)
    near({ 30, 0, 0 }, p.velocity)
    near({ 1, 0, 0 }, p.forward)
  end)

  it("takes the same path at any tick rate, and a new side each time", function()
    local ends = {}
    for index, rate in ipairs(firingRange.RATES) do
      local range = firingRange.new(rate)
      local first, second = tumble(range, 200), tumble(range, 200)
      range:run(1.5)
      ends[index] = first.position
      near(ends[1], first.position)
      assert.is_true(first.position:distance(second.position) > 0.01)
    end
  end)

  atEachRate("stays in a 2D world's plane, on either side", function(range)
    local missiles, sides = {}, {}
    for index = 1, 12 do
      missiles[index] = tumble(range, 200)
    end
    range:run(1.5)
    for _, p in ipairs(missiles) do
      near(0, p.position.y, 1e-9)
      sides[p.position.z > 0] = true
    end
    assert.same({ [true] = true, [false] = true }, sides)
  end, { plane = "xz" })
end)

describe("the steering stack", function()
  atEachRate("hands over at each activationDelay, from the current velocity", function(range)
    local p = range:fire {
      startSpeed = 10,
      salvo.GravityMovement { activationDelay = 0.75 },
      salvo.ThrustMovement { activationDelay = 0.25, acceleration = 20 },
    }
    range:run(2)
    near({ 2.5 + 7.5 + 20 * 1.25, -5 * 1.25 * 1.25, 0 }, p.position)
  end)

  for _, name in ipairs { "Ballistic", "Homing", "Chase", "Tumbling" } do
    atEachRate("flies straight until " .. name .. "Movement takes over", function(range)
      local steering = salvo[name .. "Movement"] { activationDelay = 0.5 }
      local p = range:fire({ steering }, { aim = { 0, 50, 0 } })
      range:run(0.5)
      near({ 10, 0, 0 }, p.position)
      range:run(0.3)
      assert.is_true(p.position:distance { 16, 0, 0 } > 0.4)
    end)
  end

  atEachRate("leaves activationDelay = false to setSteering", function(range)
    local p = range:fire { startSpeed = 10, salvo.GravityMovement { activationDelay = false } }
    range:run(1)
    p:setSteering "GravityMovement"
    range:run(1)
    near({ 20, -5, 0 }, p.position)
  end)
end)
