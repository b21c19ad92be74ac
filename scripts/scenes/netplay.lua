local salvo = require "salvo"
local controls = require "scenes.common.controls"
local hud = require "scenes.common.hud"
local match = require "scenes.netplay.match"
local stage = require "scenes.common.stage"

local vec3, host = salvo.vec3, salvo.host

local RUN_SPEED, HALF_WIDTH, SHOT_PERIOD, GHOST_SECONDS, SWITCH_PERIOD = 4, 2, 0.6, 0.6, 9
local PING_STEP, MOST_PING, SHOTS_KEPT = 50, 600, 16
-- The client's world is drawn to the left of the server's.
local CLIENT_PLACE = vec3(-6.6, 0, 0)

local Netplay = salvo.scene "netplay" {
  doc = "A client and its server side by side, with and without lag compensation.",
  seconds = 18,
  world = { history = 1 },
  view = {
    title = "Netplay", order = 6, sky = 0x101830, horizon = 0x40547C, sunlight = 0xE0E8FF, ambient = 0x7080A8,
    sun = { 0.3, 0.8, 0.6 }, fog = 200, shadowRadius = 20,
    help = { { "Q, E", "Less or more latency" }, { "C", "Lag compensation on or off" } },
  },
}

-- The scene's own world is the server. The client's is kept as a save, which is plain data, so that the scene
-- can be rewound and saved like any other.
function Netplay:setup(world)
  stage.addGround(world, 0x3A445C, 1)
  match.populate(world, { role = "server" })
  local client = salvo.newWorld { seed = world.seed }
  match.populate(client, { role = "client", predicts = { match.SHOOTER }, timeout = 2 })
  client.cosmetic = true
  self.client, self.toClient, self.toServer = client:save(), {}, {}
  self.ping, self.compensates, self.way, self.shootsAt = 200, true, 1, SHOT_PERIOD
  world.data.views = { client = { hits = {} }, server = { hits = {} } }
  self.shots = {}
  self:resetScores()
end

function Netplay:resetScores()
  self.scores = { [true] = { seen = 0, confirmed = 0 }, [false] = { seen = 0, confirmed = 0 } }
end

-- Either side may have the hit first. It counts under the setting in force when the shot was fired.
function Netplay:score(number, side)
  local shot = self.shots[number]
  shot[side] = true
  if side == "isSeen" then shot.score.seen = shot.score.seen + 1 end
  if shot.isSeen and shot.isTrue then shot.score.confirmed = shot.score.confirmed + 1 end
end

function Netplay:readKeys(world)
  local ping, compensates = self.ping, self.compensates
  if controls.hasPlayer() then
    local change = (host.wasPressed "E" and 1 or 0) - (host.wasPressed "Q" and 1 or 0)
    self.ping = stage.clamp(ping + change * PING_STEP, 0, MOST_PING)
    self.compensates = compensates ~= host.wasPressed "C"
  else
    self.compensates = world.time // SWITCH_PERIOD % 2 == 0
  end
  if self.ping ~= ping then self:resetScores() end
end

-- Takes the next message that has been on its way for half the ping.
function Netplay:arrival(world, line)
  return line[1] and line[1].sentAt + self.ping / 2000 <= world.time + 1e-9 and table.remove(line, 1) or nil
end

local function takeHits(world, view, time)
  local hits = world.data.hits
  world.data.hits = {}
  for _, hit in ipairs(hits) do
    hit.shownAt = time
    table.insert(view.hits, hit)
  end
  stage.prune(view.hits, function(hit) return time < hit.shownAt + GHOST_SECONDS end)
  return hits
end

function Netplay:shootAtRunner(world, client)
  local gun, runner = client.data.gun, client.data.runner
  local flight = runner.position:distance(match.EYE) / match.BULLET_SPEED
  local goal = runner.position + vec3(self.seenSpeed * flight, world:random(-0.1, 0.8), 0)
  table.insert(self.toServer, {
    sentAt = world.time, seenAt = client.time, aim = goal - match.EYE,
    count = client:shotCount(match.SHOOTER), compensates = self.compensates,
  })
  gun:setEye(match.EYE, goal - match.EYE)
  gun:shoot()
  local number = client:shotCount(match.SHOOTER)
  self.shots[number], self.shots[number - SHOTS_KEPT] = { score = self.scores[self.compensates] }, nil
  self.shootsAt = world.time + SHOT_PERIOD
end

function Netplay:updateClient(world)
  local client, view = salvo.loadWorld(self.client), world.data.views.client
  local news = self:arrival(world, self.toClient)
  while news do
    for _, record in ipairs(news.records) do client:receiveRecord(record) end
    self.seenSpeed = (news.x - client.data.runner.position.x) / news.dt
    match.walkTo(client.data.runner, news.x)
    client:step(news.dt)
    news = self:arrival(world, self.toClient)
  end
  if self.seenSpeed and world.time >= self.shootsAt then self:shootAtRunner(world, client) end
  for _, hit in ipairs(takeHits(client, view, world.time)) do self:score(hit.number, "isSeen") end
  view.runner, view.bullets = match.capsulesOf(client.data.runner), {}
  for index, p in ipairs(client:projectiles()) do view.bullets[index] = { p.position, p.velocity } end
  self.client = client:save()
end

function Netplay:updateServer(world, dt)
  local gun, runner = world.data.gun, world.data.runner
  local input = self:arrival(world, self.toServer)
  if input then
    world:skipShots(match.SHOOTER, input.count)
    gun.rewind = input.compensates and math.max(0, world.time - input.seenAt) or 0
    gun:setEye(match.EYE, input.aim)
    gun:shoot()
  end
  for _, hit in ipairs(takeHits(world, world.data.views.server, world.time)) do
    self:score(hit.number, "isTrue")
  end

  local x = runner.position.x
  if world:random() < 0.4 * dt then self.way = -self.way end
  if math.abs(x) > HALF_WIDTH then self.way = x > 0 and -1 or 1 end
  x = x + self.way * RUN_SPEED * dt
  match.walkTo(runner, x)
  table.insert(self.toClient, { sentAt = world.time + dt, dt = dt, x = x, records = world:takeRecords() })
end

function Netplay:onUpdate(world, dt)
  if dt == 0 then return end
  self:readKeys(world)
  self:updateClient(world)
  self:updateServer(world, dt)
end

function Netplay:onFinish()
  for _, compensates in ipairs { true, false } do
    local score = self.scores[compensates]
    print(("Compensation %s: %d hits seen, %d confirmed"):format(compensates and "on" or "off", score.seen,
      score.confirmed))
  end
end

local function drawOutline(capsule, color, opacity)
  local toward = vec3(0, 0, 1)
  local side = (capsule.to - capsule.from):cross(toward):normalized() * capsule.radius
  host.circle(capsule.from, toward, capsule.radius, color, opacity)
  host.circle(capsule.to, toward, capsule.radius, color, opacity)
  host.line(capsule.from + side, capsule.to + side, color, opacity)
  host.line(capsule.from - side, capsule.to - side, color, opacity)
end

local function drawView(view, runner, place, color, time)
  host.space(place)
  host.box(match.WALL_CENTER, match.WALL_SIZE, 0x283048)
  host.cylinder(match.EYE - stage.UP * match.EYE.y, match.EYE - stage.UP * 0.1, 0.05, 0x606878)
  host.capsule(match.EYE + vec3(0, 0, 0.5), match.EYE, 0.09, color)
  for _, capsule in ipairs(runner) do host.capsule(capsule.from, capsule.to, capsule.radius, color) end
  for _, bullet in ipairs(view.bullets or {}) do
    host.glow(bullet[1] - bullet[2] * 0.02, bullet[1], 0.1, 0xFFD860)
  end
  for _, hit in ipairs(view.hits) do
    local opacity = stage.clamp(3 * (1 - (time - hit.shownAt) / GHOST_SECONDS), 0, 1)
    for _, capsule in ipairs(hit.capsules) do
      drawOutline(capsule, capsule.name == hit.part and hud.RED or hud.WHITE, opacity)
    end
    host.glow(hit.point, hit.point, 0.22, hud.RED, opacity)
  end
  host.space()
end

local function caption(place, title, remark, color)
  local at = host.project(place + match.WALL_CENTER + stage.UP * (match.WALL_SIZE.y / 2))
  if not at then return end
  host.boldText(title, at.x, at.y - 66, 26, color, 1, "center")
  host.text(remark, at.x, at.y - 32, 16, hud.WHITE, 1, "center")
end

function Netplay:onDraw(world, time)
  local middle, score = CLIENT_PLACE / 2, self.scores[self.compensates]
  stage.look(middle + vec3(0, 4, 22), middle + vec3(0, 1.3, -3), 17)
  drawView(world.data.views.client, world.data.views.client.runner or {}, CLIENT_PLACE, hud.BLUE, time)
  drawView(world.data.views.server, match.capsulesOf(world.data.runner), stage.ZERO, hud.AMBER, time)
  caption(CLIENT_PLACE, "CLIENT", "The outline is the hit that the shooter saw", hud.BLUE)
  local remark = self.compensates and "The outline is the rewound hitboxes"
    or "Shots meet him where he is now"
  caption(stage.ZERO, "SERVER", remark, hud.AMBER)
  hud.figures({
    { "ROUND TRIP", ("%d ms"):format(self.ping) },
    { "COMPENSATION", self.compensates and "On" or "Off", self.compensates and hud.GREEN or hud.RED },
    { "HITS SEEN", score.seen },
    { "CONFIRMED", score.confirmed },
  }, 140)
end
