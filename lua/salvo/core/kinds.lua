---The kinds of definition, with their fields and messages.
local fields = require "salvo.core.fields"
local journal = require "salvo.core.journal"
local multipliers = require "salvo.core.multipliers"
local native = require "salvo.core.native"
local places = require "salvo.core.places"
local registry = require "salvo.core.registry"
local tables = require "salvo.core.tables"

local field = fields.declare
local LARGEST = native.largestMagnitude

local kinds = {}

---@class salvo.Kind
---@field fields table<string, table>
---@field validate function?
---@field messages table<string, true> Those that it names.
---@field unreserved table<string, true> Those of them whose names other kinds' scripts may use as they like.
---@field isStock boolean

---@type table<string, salvo.Kind>
kinds.byName = {}

---What kinds add to every world, such as `addWeapon`.
---@type table<string, function>
kinds.worldMethods = {}

local messages = {}

-- What people who know other engines try first.
local USUAL_GUESSES = {
  oncollide = "onCollision",
  onimpact = "onCollision",
  onexplosion = "onExplode",
  onspawn = "onLaunch",
  ontick = "onUpdate",
  update = "onUpdate",
}

local function freeForm(doc)
  local declaration = field { type = "table", doc = doc }
  fields.from(declaration).isFreeForm = true
  return declaration
end

local data = freeForm "Anything that scripts want to read."
local view = freeForm "Anything that a renderer wants to read."
local components = field {
  of = field { type = "component" }, default = {}, doc = "In the order of messages.",
}

kinds.commonFields = fields.fromAll {
  data = data, view = view, doc = field { type = "string", doc = "What it is for." },
}

kinds.activationDelay = fields.from(field {
  default = 0, min = 0, max = LARGEST, orFalse = true, unit = "s",
  doc = "When this steering takes over, counted from the launch. With false, only setSteering starts it.",
})

kinds.layered = fields.from(field {
  default = false, doc = "If true it never takes over, and acts on top of the active steering instead.",
})

---@param name string
---@param options { fields: table?, messages: string[]?, unreserved: string[]?, validate: function?,
---  worldMethods: table? }
---@param hasComponents? boolean
function kinds.add(name, options, hasComponents)
  local declared = tables.assign(fields.fromAll(options.fields or {}), tables.assign(kinds.commonFields))
  if hasComponents then declared.components = fields.from(components) end
  local own, unreserved = {}, {}
  journal.set(kinds.byName, name, {
    fields = declared, validate = options.validate, messages = own, unreserved = unreserved,
    isStock = registry.isDefiningStock(),
  })
  registry.touch(registry.presence("", name))
  for _, message in ipairs(options.messages or {}) do
    messages[message], own[message] = true, true
  end
  for _, message in ipairs(options.unreserved or {}) do
    unreserved[message], own[message] = true, true
  end
  for key, method in pairs(options.worldMethods or {}) do
    journal.set(kinds.worldMethods, key, method)
  end
end

---@param name any
---@return salvo.Kind
function kinds.get(name)
  if not kinds.byName[name] then
    native.fail(("there is no kind of definition '%s'%s"):format(name,
      native.suggest(tostring(name), tables.sortedKeys(kinds.byName))))
  end
  registry.need(registry.presence("", name))
  return kinds.byName[name]
end

---@param name string
---@param kind? string Its unreserved messages count too.
---@return boolean
function kinds.isMessage(name, kind)
  return messages[name] == true or kind ~= nil and kinds.byName[kind].unreserved[name] == true
end

local function nearMessage(name, among)
  local lower = name:lower():gsub("_", ""):gsub("^onprojectile", "on")
  if among[USUAL_GUESSES[lower]] then return USUAL_GUESSES[lower] end
  local nearest, least = nil, 3
  for _, message in ipairs(tables.sortedKeys(among)) do
    local distance = native.distance(lower, message)
    local allowed = not lower:find "^on" and #message < 12 and 0 or #message < 9 and 1 or 2
    if distance <= allowed and distance < least then
      nearest, least = message, distance
    end
  end
  return nearest
end

---Warns of a function that looks like a message but will never get one.
---@param owner string
---@param name string
---@param place salvo.Place
function kinds.warnOfNearMiss(owner, name, place)
  local message = not messages[name] and nearMessage(name, messages)
  if message then
    places.warn(place, "%s has a function '%s', which is not a message; did you mean '%s'?", owner, name,
      message)
  end
end

---@param kind string
---@param values table
---@return { name: string, meant: string }[] # The functions that nearly are the kind's unreserved messages.
function kinds.nearUnreserved(kind, values)
  local unreserved, misses = kinds.byName[kind].unreserved, {}
  for _, name in ipairs(next(unreserved) and tables.sortedKeys(values) or {}) do
    local isOwn = type(values[name]) == "function" and not kinds.isMessage(name, kind)
    local meant = isOwn and nearMessage(name, unreserved)
    if meant then misses[#misses + 1] = { name = name, meant = meant } end
  end
  return misses
end

-- Every kind with components gets these, so they say nothing about where a component belongs.
local SENT_TO_ALL = { onUpdate = true, onReload = true }

local function kindSending(message)
  for _, name in ipairs(tables.sortedKeys(kinds.byName)) do
    local kind = kinds.byName[name]
    if kind.messages[message] and kind.fields.components then return name end
  end
end

---Sorts the functions among `values` by who sends them messages.
---@param kind string
---@param values table
---@return { name: string, kind: string }[] foreign Those that only another kind sends, in order.
---@return boolean hasOwn Whether it has one that is particular to this kind.
function kinds.foreignMessages(kind, values)
  local own, foreign, hasOwn = kinds.byName[kind].messages, {}, false
  -- A kind that names no messages may send any.
  if not next(own) or not kinds.byName[kind].fields.components then return foreign, false end
  for name, value in native.unorderedPairs(values) do
    if (messages[name] or own[name]) and type(value) == "function" and not SENT_TO_ALL[name] then
      local sender = not own[name] and kindSending(name)
      if sender then foreign[#foreign + 1] = { name = name, kind = sender } end
      hasOwn = hasOwn or own[name] == true
    end
  end
  table.sort(foreign, function(a, b) return a.name < b.name end)
  return foreign, hasOwn
end

local function fraction(default, doc) return field { default = default, min = 0, max = 1, doc = doc } end

kinds.add("component", {})
kinds.add("effect", {})

kinds.add("scene", {
  messages = { "onUpdate", "onFinish" },
  fields = {
    world = freeForm "Options for salvo.newWorld.",
    seconds = field {
      min = 0, max = LARGEST, unit = "s", defaultDoc = "10", doc = "How long `salvo run` plays it.",
    },
  },
})

kinds.add("target", {
  messages = { "onUpdate", "onReload" },
  -- Scripts have long had functions and fields of their own with such names as onDeath.
  unreserved = native.targetMessages,
  validate = function(target) return multipliers.findFault(target.damageMultipliers), "damageMultipliers" end,
  fields = {
    shape = field { type = "shape", doc = "What can be hit. Without one it is only sought and blasted." },
    health = field { above = 0, max = math.huge, defaultDoc = "it cannot die" },
    team = field { type = { "string", "integer" }, defaultDoc = "everyone's enemy" },
    layer = field { default = "targets", doc = "What masks call it." },
    center = field {
      type = "vector", unit = "m", defaultDoc = "the shape's centre",
      doc = "The offset that is sought and measured to.",
    },
    material = field { type = "string", doc = "Hits report it." },
    ragdoll = field { type = "string", doc = "The death event carries it." },
    survivesDeath = field { default = false, doc = "It stays when it dies, and can be revived." },
    seekable = field { default = true, doc = "If false, seekers and proximity fuses pass it over." },
    givesCover = field { default = true, doc = "If false, blasts and seekers' sight go through it." },
    damageMultipliers = field { type = "table", doc = "Scales damage by its kind, such as { fire = 0.5 }." },
  },
}, true)

kinds.add("zone", {
  messages = { "onUpdate", "onReload" },
  unreserved = { "onAdd", "onEnter", "onLeave" },
  fields = {
    shape = field { type = "shape", doc = "Any but a mesh or a heightfield. Without one, addZone needs it." },
    acceleration = field {
      type = "vector", default = { 0, 0, 0 }, unit = "m/s²",
      doc = "Of projectiles inside, along the world's axes.",
    },
    pull = field {
      default = 0, min = -1e6, max = 1e6, unit = "m/s²",
      doc = "The same towards its position. Below 0 it repels.",
    },
    timeScale = field { default = 1, min = 1e-3, max = 1e3, doc = "The rate of time for those inside." },
    maxLifeTime = field {
      above = 0, max = math.huge, orFalse = true, unit = "s", defaultDoc = "no end",
      doc = "It is then removed.",
    },
    team = field { type = { "string", "integer" }, defaultDoc = "everyone's enemy" },
    affects = field { default = "enemies", choices = { "enemies", "friends", "all" }, doc = "Of its team." },
    mask = field {
      type = "layers", defaultDoc = "all",
      doc = 'The layers of the targets that it notices, and "projectiles".',
    },
  },
}, true)

kinds.add("projectile", {
  messages = native.messages,
  fields = {
    startSpeed = field {
      default = 20, min = 0, max = LARGEST, unit = "m/s",
      doc = "The launch speed, and the base speed for steering.",
    },
    maxLifeTime = field {
      default = 10, min = 0, max = math.huge, orFalse = true, unit = "s",
      doc = "It then goes silently, in any state. With false it stays for ever.",
    },
    instantRange = field {
      above = 0, max = 1e8, orFalse = true, unit = "m", defaultDoc = "it takes time to fly",
      doc = "Hitscan: it flies this far at the instant of its launch, and then expires.",
    },
    autoRotateToVelocity = field { default = true, doc = "If false, the orientation is left to scripts." },
    collisionRadius = field {
      default = 0, min = 0, max = LARGEST, unit = "m", doc = "It is swept as this sphere.",
    },
    shape = field { type = "shape", doc = "A capsule, box or compound that is swept instead of the sphere." },
    collisionMask = field {
      type = "layers", defaultDoc = 'all but "projectiles"', doc = "The layers it can hit.",
    },
    collisionBehaviour = field {
      default = "explode", choices = native.responses, doc = "The default hit.response.",
    },
    bounciness = fraction(0.5, "The part of its speed into a surface that a bounce gives back."),
    friction = field {
      default = 0.3, min = 0, max = LARGEST, doc = "The coefficient of friction at contacts.",
    },
    destroyOnExplosion = field { default = true, doc = "If false it can explode again." },
    explosionPrefab = field {
      type = { "string", "table" },
      doc = "An effect, sent to the host at an explosion. It need not be defined.",
    },
    hitsOwner = field {
      default = false, doc = "If true, it can hit its owner once it has left the owner's shape.",
    },
    hitsTeam = field { default = true, doc = "If false, it passes through its team: no friendly fire." },
    rehitDelay = field {
      min = 0.001, max = LARGEST, unit = "s", defaultDoc = "never",
      doc = "It can hit a target again this long after passing into it, even if it is still inside.",
    },
    hitsOnlyAim = field { default = false, doc = "If true, it passes other targets." },
    targetable = field {
      orFalse = true,
      doc = 'Makes it a target on the layer "projectiles". It explodes when it dies.',
      fields = {
        radius = field { above = 0, max = LARGEST, unit = "m", required = true },
        health = field { above = 0, max = math.huge, defaultDoc = "it cannot die" },
      },
    },
    children = field {
      default = {},
      doc = "Attached parts, such as a trail.",
      of = field {
        fields = {
          name = field { type = "string" },
          offset = field {
            type = "vector", default = { 0, 0, 0 }, unit = "m", doc = "Right, up and forward.",
          },
          view = view,
          data = data,
          components = components,
        },
      },
    },
  },
  validate = function(prefab)
    if prefab.shape and not native.canFly(prefab.shape) then
      return "shape cannot be or hold a plane or a mesh, nor a heightfield", "shape"
    end
    if prefab.instantRange and prefab.startSpeed == 0 then
      return "instantRange needs a startSpeed above 0, which gives it its direction", "startSpeed"
    end
    local effect = prefab.explosionPrefab
    if type(effect) == "table" and (tables.secret(effect, "definition") or {}).kind ~= "effect" then
      return "explosionPrefab must be an effect or its name, got " .. fields.show(effect), "explosionPrefab"
    end
  end,
}, true)

return kinds
