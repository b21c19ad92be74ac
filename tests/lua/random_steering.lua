-- Writes the source of a random steering function that a kernel can trace. It is bounded, so flights stay
-- finite. The function uses the upvalues `math` and `vec3`, and the fields gain, total, drift and memory.

local numberForms = {
  "(N + N)", "(N - N)", "(N * N)", "(N / (2 + math.abs(N)))", "(- N)", "(N % 0.7)", "(N % -3)", "(N // 0.3)",
  "(N) ^ 2", "(3 - N)", "(N / 4)", "(N + 1)", "math.sin(N)", "math.cos(N)", "math.tan(math.sin(N))",
  "math.atan(N, N)", "math.atan(N)", "math.asin(math.sin(N))", "math.acos(math.cos(N))",
  "math.exp(math.sin(N))", "math.log(1 + math.abs(N))", "math.log(2 + math.sin(N), 2)",
  "math.pow(2 + math.sin(N), math.cos(N))", "math.sqrt(math.abs(N))", "math.floor(N + p.age)",
  "math.ceil(N - p.age)", "math.fmod(N, 1.5)", "select2(math.modf(N))", "math.min(N, N, 2)", "math.max(N, N)",
  "math.rad(N)", "math.deg(N)", "(V).x", "(V).y", "(V)[3]", "(V):length()", "(V):lengthSquared()",
  "(V):dot(V)", "(V):distance(V)", "(V):angleTo(V)",
}
local vectorForms = {
  "(V + V)", "(V - V)", "(V * N)", "(N * V)", "(V / 3)", "(V * V)", "(- V)", "(V + { N, N })",
  "vec3(N, N, N)", "vec3 { x = N, y = N, z = N }", "(V):cross(V)", "(V):cross { 0, 1, 0 }",
  "(V):normalized()", "(V):lerp(V, N)", "(V):reflected(p.forward)", "(V):rotated(p.forward, N)",
  "(V):rotated({ 0, 2, 0 }, 30)", "(tilt * V)", "(V):rotatedTowards(V, math.abs(N))",
  "(V):rotatedTowards(-p.velocity, 90)",
}
local numberLeaves = { "a", "b", "dt", "p.age", "self.gain", "self.total", "0.25", "-1.5", "7.0", "300.5" }
local vectorLeaves = {
  "u", "p.position", "p.velocity", "p.forward", "self.drift", "self.memory", "vec3(1, 2, 3)",
}
local statements = {
  "a = limit(N)", "b = limit(N)", "u = shorten(V)", "self.total = limit(N)", "self.memory = shorten(V)",
  "for i = 1, 3 do a = limit(a + i * N) end", "for _, x in ipairs { N, N } do b = limit(b - x) end",
  "do local function add(x) a = limit(a + x) end add(N) add(N) end",
}
local branches = {
  "if N < N then S else S end", "if N >= 1 then S end", "if N <= N then S elseif N > 0.5 then S end",
  "if N > 3 and N < 9 then return end",
  "b = N < 0 and a or limit(N)", "if p.aimPoint then u = p.aimPoint end",
  "if not (N < 2) then return (p.velocity - shorten(V) * dt):unpack() end",
}

return function(random)
  local function pick(list) return list[random(#list)] end
  local function expand(text, depth)
    return (text:gsub("%f[%w][NVS]%f[%W]", function(hole)
      if hole == "S" then return expand(pick(statements), depth) end
      if depth == 0 or random(4) == 1 then return pick(hole == "N" and numberLeaves or vectorLeaves) end
      return expand(pick(hole == "N" and numberForms or vectorForms), depth - 1)
    end))
  end

  local body = {}
  for i = 1, 6 do
    body[i] = expand(i % 2 == 0 and pick(branches) or "S", 2)
  end
  return [[
    local function select2(_, second) return second end
    local function limit(x) return math.max(-9.0, math.min(x, 9.0)) end
    local function shorten(v) return v / (1 + v:length()) end
    local tilt = salvo.axisAngle({ 1, 1, 0 }, 20)
    local function steer(self, p, dt)
      local a, b, u = p.age, self.gain, p.forward
      ]] .. table.concat(body, "\n") .. [[

      return p.velocity + (u + { a, b, 0 }) * dt
    end]]
end
