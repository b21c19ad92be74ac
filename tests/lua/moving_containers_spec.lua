-- Nothing passes through a mesh, or leaves a closed shape, however that moves.
local salvo = require "salvo"
local range = require "range"
local always, vec3 = range.atEveryRate(it), salvo.vec3

local CUBE = {
  vertices = {
    vec3(-2, -2, -2), vec3(2, -2, -2), vec3(-2, 2, -2), vec3(2, 2, -2),
    vec3(-2, -2, 2), vec3(2, -2, 2), vec3(-2, 2, 2), vec3(2, 2, 2),
  },
  indices = {
    1, 3, 4, 1, 4, 2, 5, 6, 8, 5, 8, 7, 1, 2, 6, 1, 6, 5,
    3, 7, 8, 3, 8, 4, 1, 5, 7, 1, 7, 3, 2, 4, 8, 2, 8, 6,
  },
}
local SPIKE = {
  vertices = { vec3(1, 2, 0), vec3(-0.7, 2, 1), vec3(-0.7, 2, -1), vec3(0, -6, 0) },
  indices = { 1, 2, 3, 1, 4, 2, 1, 3, 4, 2, 4, 3 },
}

-- An octahedron with a spike on each face, so it has edges that point inwards too.
local function star()
  local vertices = {
    vec3(1.2, 0, 0), vec3(-1.2, 0, 0), vec3(0, 1.2, 0), vec3(0, -1.2, 0), vec3(0, 0, 1.2), vec3(0, 0, -1.2),
  }
  local indices = {}
  for _, face in ipairs {
    { 1, 3, 5 }, { 3, 2, 5 }, { 2, 4, 5 }, { 4, 1, 5 }, { 3, 1, 6 }, { 2, 3, 6 }, { 4, 2, 6 }, { 1, 4, 6 },
  } do
    local a, b, c = table.unpack(face)
    table.insert(vertices, (vertices[a] + vertices[b] + vertices[c]) * 2)
    table.move({ a, b, #vertices, b, c, #vertices, c, a, #vertices }, 1, 9, #indices + 1, indices)
  end
  return { vertices = vertices, indices = indices }
end

-- Six boxes around CUBE.
local function crate(thickness)
  local parts, outer = {}, 4 + 2 * thickness
  for axis = 1, 3 do
    for side = -1, 1, 2 do
      local size, position = { outer, outer, outer }, { 0, 0, 0 }
      size[axis], position[axis] = thickness, side * (2 + thickness / 2)
      table.insert(parts, { shape = salvo.box(size), position = position })
    end
  end
  -- A point may sink a micrometre into a solid before that counts as a contact.
  local vertices = {}
  for i, vertex in ipairs(CUBE.vertices) do vertices[i] = vertex * (1 + 5e-6 / 2) end
  return { vertices = vertices, indices = CUBE.indices, shape = salvo.compound(parts) }
end

-- The solid angles of a closed mesh's triangles add up to a sphere from inside, and to nothing from outside
-- (Van Oosterom and Strackee, 1983).
local function isInside(container, point)
  local angle, vertices, indices = 0, container.vertices, container.indices
  for i = 1, #indices, 3 do
    local a, b = vertices[indices[i]] - point, vertices[indices[i + 1]] - point
    local c = vertices[indices[i + 2]] - point
    local la, lb, lc = a:length(), b:length(), c:length()
    local denominator = la * lb * lc + a:dot(b) * lc + b:dot(c) * la + c:dot(a) * lb
    angle = angle + 2 * math.atan(a:dot(b:cross(c)), denominator)
  end
  return math.abs(angle) > 2 * math.pi
end

local function newRandom(state)
  local random = {}
  function random.between(low, high)
    state = state * 6364136223846793005 + 1442695040888963407
    return low + (high - low) * (state >> 11) / 2 ^ 53
  end
  function random.pick(list) return list[math.floor(random.between(1, #list + 1))] end
  function random.vector(size)
    return vec3(random.between(-size, size), random.between(-size, size), random.between(-size, size))
  end
  random.between(0, 1)
  return random
end

-- Spins are in degrees a second.
local MOTIONS = {
  { name = "turns", spin = 90, speed = 0 },
  { name = "whirls", spin = 900, speed = 0 },
  { name = "travels", spin = 0, speed = 8 },
  { name = "tumbles along", spin = 90, speed = 8 },
  { name = "is shaken", spin = 0, speed = 10, shakes = true },
  { name = "stops and starts", spin = 90, speed = 8, pauses = true },
}

local function fill(r, random, origin)
  local projectiles = {}
  for _, fields in ipairs {
    {}, {}, {}, { collisionRadius = 1e-5 }, { collisionRadius = 2e-4 }, { collisionRadius = 0.002 },
    { collisionRadius = 0.05 }, { shape = salvo.box { 0.05, 0.02, 0.2 } },
    { shape = salvo.capsule({ 0, 0, -0.1 }, { 0, 0, 0.1 }, 0.005) },
  } do
    fields.collisionBehaviour = random.pick { "bounce", "rigidbody" }
    fields.bounciness, fields.friction = random.pick { 0, 0.3, 0.9 }, random.pick { 0, 0.3, 1 }
    local velocity = random.vector(random.pick { 0, 1, 5, 30 })
    table.insert(projectiles, r:fire(range.falling(fields), origin + random.vector(0.15), velocity))
  end
  return projectiles
end

local function checkContainer(seed, container, motion)
  local random = newRandom(seed * 7919)
  local rate = random.pick { 7, 30, 60, 240 }
  local r = range.new(rate)
  local position = random.pick { vec3(0, 0, 0), vec3(0, 0, 0), vec3(3000, 100, -5000) }
  local shape = container.shape or salvo.mesh(container.vertices, container.indices)
  local body = r.world:addCollider { shape = shape, position = position }
  local projectiles = fill(r, random, position)
  local axis, angle, velocity = random.vector(1):normalized(), 0, random.vector(motion.speed)
  for tick = 1, 2 * rate do
    if motion.shakes then velocity = random.vector(motion.speed) end
    if not motion.pauses or 4 * tick // rate % 2 == 1 then
      position, angle = position + velocity / rate, angle + motion.spin / rate
      body:moveTo(position, salvo.axisAngle(axis, angle))
    end
    r.world:step(1 / rate)
    for number, p in ipairs(tick % (rate // 7) == 0 and projectiles or {}) do
      if not isInside(container, (p.position - position):rotated(axis, -angle)) then
        error(("seed %d: number %d is %s outside at tick %d"):format(seed, number, p.state, tick))
      end
    end
  end
  assert.same({}, r.errors)
end

describe("nothing leaves a closed shape that", function()
  local containers = { CUBE, SPIKE, star(), crate(1e-5), crate(0.2) }
  for index, motion in ipairs(MOTIONS) do
    it(motion.name, function()
      for trial = 1, os.getenv "SALVO_FULL" and 200 or #containers do
        checkContainer(1000 * index + trial, containers[trial % #containers + 1], motion)
      end
    end)
  end
end)

describe("a turning mesh", function()
  always("carries what lies on it, at any radius", function(r)
    local corners = { { -40, 0, -40 }, { 40, 0, -40 }, { 40, 0, 40 }, { -40, 0, 40 } }
    local ramp = r.world:addCollider { shape = salvo.mesh(corners, { 1, 2, 3, 1, 3, 4 }) }
    local pebbles = {}
    for _, radius in ipairs { 0, 1e-6, 1e-5, 1e-3 } do
      local pebble = range.falling { collisionBehaviour = "rigidbody", collisionRadius = radius }
      for z = -4, 4, 0.5 do table.insert(pebbles, r:fire(pebble, { 0.3, 0.5, z }, { 0, 0, 0 })) end
    end
    for tick = 1, 2 * r.rate do
      ramp:moveTo({ 0, 0, 0 }, salvo.axisAngle({ 1, 0, 0 }, 25 * tick / r.rate))
      r.world:step(1 / r.rate)
    end
    local normal = vec3(0, math.cos(math.rad(50)), math.sin(math.rad(50)))
    for _, p in ipairs(pebbles) do assert.is_true(p.position:dot(normal) > 0) end
  end)

  always("lets go of what its spin has pinned to the wall, once it stops", function(r)
    local drum = r.world:addCollider { shape = salvo.mesh(CUBE.vertices, CUBE.indices) }
    local sock = range.falling {
      collisionBehaviour = "bounce", bounciness = 0, friction = 1, collisionRadius = 0.1,
    }
    local p = r:fire(sock, { 1, 0, 0 }, { 0, 0, 0 })
    for tick = 1, r.rate do
      drum:moveTo({ 0, 0, 0 }, salvo.axisAngle({ 0, 0, 1 }, 1080 * tick / r.rate))
      r.world:step(1 / r.rate)
    end
    r:run(4)
    assert.equal("flying", p.state)
    assert.near(-1.9, p.position.y, 1e-3)
  end)
end)

local function floor()
  local corners = { { -40, 0, -40 }, { 40, 0, -40 }, { 40, 0, 40 }, { -40, 0, 40 } }
  return salvo.mesh(corners, { 1, 2, 3, 1, 3, 4 })
end

describe("a mesh floor", function()
  -- Each lands within 0.1 ms of the end of a step, so its hop has yet to start when the floor sets off.
  it("lifts what has only just bounced on it", function()
    local r = range.new(10)
    local lift = r.world:addCollider { shape = floor() }
    local ball, balls = range.falling { collisionBehaviour = "bounce", bounciness = 0.5 }, {}
    for i = 1, 20 do balls[i] = r:fire(ball, { i / 3, 5 * (0.1 - i * 5e-6) ^ 2, 0.5 }, { 0, 0, 0 }) end
    r.world:step(0.1)
    lift:moveTo { 0, 1, 0 }
    r.world:step(0.1)
    for _, p in ipairs(balls) do assert.is_true(p.position.y > 1) end
  end)

  always("holds what another mesh crushes against it", function(r)
    r.world:addCollider { shape = floor() }
    r.world:addCollider {
      shape = floor(), position = { 0, 0.2, 0 }, velocity = { 0, -0.2, 0 },
      rotation = salvo.axisAngle({ 0, 0, 1 }, 2),
    }
    local grain = range.falling { collisionBehaviour = "bounce", bounciness = 0.3 }
    local p = r:fire(grain, { 1, 0.1, 0.5 }, { 0, 0, 0 })
    r:run(2)
    assert.near(0, p.position.y, 1e-3)
  end)
end)

describe("foil", function()
  it("stops a point that creeps into it by a fifth of a micrometre a step", function()
    local r = range.new(1000)
    r.world:addCollider { shape = salvo.box { 1e-5, 1, 1 }, velocity = { 2e-4, 0, 0 } }
    local p = r:fire(range.prefab { collisionBehaviour = "bounce" }, { 1e-4, 0, 0 }, { 0, 0, 0 })
    r:run(1)
    assert.is_true(p.position.x > 2e-4)
  end)
end)
