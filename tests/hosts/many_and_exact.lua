-- The wrapper's subjects, launch data, drawing, and calls that take or give many at once.
package.path = "../../bindings/?.lua"
local salvo = require("salvo_ffi").open(os.getenv "SALVO_LIBRARY", "../../src/salvo.h")
local ffi = require "ffi"

local engine = salvo.newEngine()
engine:loadString([[
  local salvo = require "salvo"
  local Tag = salvo.component "Tag" { power = 1 }
  function Tag:onLaunch(p) self.account = p.data.account end
  function Tag:following(n) return n + 1 end
  salvo.projectile "dart" { startSpeed = 2, components = { Tag { power = 4 } } }
]], "dart")
local world = engine:newWorld { history = 2 }
local account = ffi.new("int64_t", 2 ^ 60) + 1
local ball = engine:shape("sphere", 1)
local first, second = world:addTarget { shape = ball }, world:addCollider { shape = ball }
world:moveMany({ first, second }, { { 10, 0, 0 }, { 20, 0, 0 } })
world:step(1)

local dart = world:launch("dart", { userId = 4, data = { account = account, friend = first } })
local tag = world:subject { object = dart, component = "Tag" }
assert(tag:get "account" == account and tag:call("following", account) == account + 1)
assert(world:get(dart, "data.friend") == first)
tag:set("power", 9)
local keys, values = tag:list()
local fields = {}
for i, key in ipairs(keys) do fields[key] = values[i] end
assert(fields.power == 9 and fields.account == account)
assert(engine:subject { kind = "projectile", name = "dart", component = "Tag" }:get "power" == 4)

local velocities, userIds = ffi.new "float[6]", ffi.new "uint64_t[2]"
assert(world:draw { capacity = 2, velocities = { velocities }, userIds = { userIds } } == 1)
assert(velocities[2] == -2 and userIds[0] == 4)

local hits = world:sweepMany { { translation = { 0, 50, 0 } }, { translation = { 50, 0, 0 } } }
local all = world:sweepAll { translation = { 50, 0, 0 } }
assert(hits[1] == false and hits[2].body == first)
assert(#all == 2 and all[2].body == second and math.abs(all[2].point.x - 19) < 1e-6)
assert(world:overlap { position = { 18, 0, 0 }, radius = 2 }[1].body == second)

assert(#world:overlap { radius = 1 } == 0 and #world:overlap { radius = 1, at = 0 } == 2)

local anchor = world:addAnchor()
world:call(dart, "attach", anchor)
world:moveMany({ anchor }, { { 0, 3, 0 } }, { { 0, 0, 0, 1 } })
world:step(1)
assert(world:get(dart, "position")[2] == 3)
engine:destroy()
print "It holds."
