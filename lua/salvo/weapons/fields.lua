---What a weapon, a fire mode and a modifier may set.
local combinations = require "salvo.core.combinations"
local salvo = require "salvo"

local field = salvo.field
local LARGEST = 1e9

local fields = {}

local function rounds(min, default, defaultDoc, doc)
  return field {
    type = "integer", min = min, max = LARGEST, default = default, defaultDoc = defaultDoc, unit = "rounds",
    doc = doc,
  }
end

local function amount(default, unit, doc)
  return field { default = default, min = 0, max = LARGEST, unit = unit, doc = doc }
end

local function angle(default, limit, doc)
  return field { default = default, min = -limit, max = limit, unit = "degrees", doc = doc }
end

local function name(doc) return field { type = "string", orFalse = true, defaultDoc = "none", doc = doc } end

local function delay(what, method)
  return field {
    default = 0, min = 0, max = LARGEST, orFalse = true, unit = "s",
    doc = ("How long %s takes. With false it lasts until the host calls %s."):format(what, method),
  }
end

---The fields that a fire mode or a modifier can override.
fields.overridable = {
  fireType = field {
    default = "projectile", choices = { "projectile", "instantHit", "beam", "melee", "custom", "none" },
    doc = 'What a shot does. "custom" only sends onFire. With "none" the trigger only sends onTrigger.',
  },
  fireRate = field {
    default = 2, min = 0.001, max = 10000, unit = "1/s",
    doc = "The most shots or swings in a second. A beam takes its ammo this often.",
  },
  continuousFire = field { default = false, doc = "Keeps firing while the trigger is held." },
  burstCount = field {
    type = "integer", default = 1, min = 1, max = LARGEST, doc = "Shots for one press, at fireRate.",
  },
  burstDelay = amount(0, "s", "An extra pause after a burst's last shot."),

  clipSize = rounds(1, nil, "no limit", "What the clip holds. A fire mode that sets it has its own ammo."),
  maxAmmo = rounds(0, nil, "no limit", "What the reserve holds."),
  ammoPerShot = rounds(0, 1, nil, "What a shot takes from the clip."),
  reloadAmount = rounds(1, nil, "the whole clip", "Reloads this many at a time, which a shot may interrupt."),
  autoReload = field { default = false, doc = "Reloads an empty clip without waiting for the trigger." },
  infiniteAmmo = field { default = false, doc = "Reloading takes nothing from the reserve." },
  infiniteClip = field { default = false, doc = "Shots take nothing from the clip." },

  launchers = field {
    of = field { type = "component", component = "Launcher" }, default = {},
    doc = "The muzzles. Each one fires at every shot.",
  },
  projectileOverride = field {
    type = "prefab", orFalse = true, defaultDoc = "none",
    doc = "Every launcher launches this instead of its own prefab. It is meant for power-ups.",
  },
  shotComponents = field {
    of = field { type = "component" }, default = {},
    doc = "Components that each projectile gets besides its own. Those of modifiers are added to them.",
  },
  eyeFollowsOwner = field {
    default = false, doc = "The eye rides along with the owner from where setEye last put it.",
  },
  aimSpread = amount(0, "m", "The largest miss at 100 m, drawn for each projectile."),
  maxAimDistance = field {
    default = 1000, above = 0, max = 1e8, unit = "m",
    doc = "The reach of the aim ray, an instant hit and a beam.",
  },
  aimRaycastLayers = field {
    type = "layers", defaultDoc = 'all but "projectiles"',
    doc = "The layers that the aim ray, an instant hit, a beam and the blade meet.",
  },

  damageScale = amount(1, nil, "Scales all the damage that it deals, with that of its shots' fragments."),
  damagePerSecond = amount(100, "1/s", "The health that a beam takes in each second that it is on a target."),
  damagePeriod = amount(0, "s", "A beam saves up its damage and deals it this often. With 0, on every tick."),
  instantHitDamage = amount(10, nil, "The health that an instant hit or a swing takes."),
  instantHitMomentum = amount(0, "N s",
    "The push, along the ray or from the hilt towards the tip. A beam gives it in each second."),
  hitEffect = name "An effect for the host wherever an instant hit, a beam or the blade lands.",

  bladeRadius = amount(0, "m", "The blade is swept as a capsule of this radius."),
  maxSwings = field {
    type = "integer", min = 1, max = LARGEST, defaultDoc = "no limit",
    doc = "Swings in a combo. They come back one interval after the last one ends.",
  },
  swing = field {
    orFalse = true, defaultDoc = "the host calls setBlade", doc = "Turns the blade about the eye.",
    fields = {
      length = field { default = 1, above = 0, max = 1e6, unit = "m", doc = "From the eye to the tip." },
      fromYaw = angle(-60, 3600, "Where it starts, to the right of the eye's direction."),
      toYaw = angle(60, 3600, "Where it ends."),
      pitch = angle(0, 90, "How far up it points."),
      alternate = field { default = false, doc = "Every second swing of a combo goes the other way." },
    },
  },

  equipAnimTrigger = name "The name of the anim event as equipping starts.",
  unequipAnimTrigger = name "The name of the anim event as unequipping starts.",
  reloadAnimTrigger = name "The name of the anim event as a reload, or each part of one, starts.",
  fireAnimTrigger = name "The name of the anim event as firing, or each swing, starts.",
  fireAnimBool = name "The name of an anim event whose value is true as firing starts and false as it ends.",
  equipAnimDelay = delay("equipping", "onEquipFinished"),
  unequipAnimDelay = delay("unequipping", "onUnequipFinished"),
  reloadAnimDelay = delay("a reload, or each reloadAmount,", "onReloadFinished"),
}

local function overridableAnd(key, declaration)
  local all = { [key] = declaration }
  for other, value in pairs(fields.overridable) do
    all[other] = value
  end
  return all
end

local function operands(min)
  local numbers, operand = {}, field { min = min, max = LARGEST }
  for key, declaration in pairs(fields.overridable) do
    if declaration.max then numbers[key] = operand end
  end
  return field { fields = numbers, partial = true }
end

local ofModifier = overridableAnd("multiply", operands(0))
ofModifier.add = operands(-LARGEST)
fields.ofModifier = field { fields = ofModifier, partial = true, required = true }

fields.ofWeapon = overridableAnd("fireModes", field {
  default = {},
  doc = "Each mode overrides the fields above. The first is the default. With none there is one mode.",
  of = field {
    partial = true,
    fields = overridableAnd("name", field {
      type = "string", defaultDoc = "none", doc = "May be given in place of the mode's number.",
    }),
  },
})

---@param mode table A fire mode, with what it takes from the weapon.
---@return string? fault
---@return string? field
function fields.findContradiction(mode)
  if mode.clipSize and mode.ammoPerShot > mode.clipSize and not mode.infiniteClip then
    return ("ammoPerShot (%d) is above clipSize (%d)"):format(mode.ammoPerShot, mode.clipSize), "ammoPerShot"
  end
  if mode.fireType ~= "projectile" or mode.projectileOverride then return nil end
  for index, launcher in ipairs(mode.launchers) do
    if not launcher.projectilePrefab then
      return ("launchers[%d] needs a projectilePrefab"):format(index), "launchers"
    end
  end
end

---@param mode table A fire mode, with what it takes from the weapon.
---@return string? fault Why its shotComponents do not suit one of its projectiles.
---@return string field
function fields.findClash(mode)
  local launches = mode.shotComponents[1] and mode.fireType ~= "instantHit" and mode.fireType ~= "beam"
  for _, launcher in ipairs(launches and (mode.launchers[1] and mode.launchers or { {} }) or {}) do
    local prefab = mode.projectileOverride or launcher.projectilePrefab
    local fault = prefab and combinations.findFault(prefab, mode.shotComponents)
    if fault then return "shotComponents: " .. fault, "shotComponents" end
  end
  return nil, "shotComponents"
end

local function findFault(mode)
  local fault, key = fields.findContradiction(mode)
  if fault then return fault, key end
  return fields.findClash(mode)
end

---@param overrides table
---@param base table
---@return table # Reads through to `base`.
function fields.overlay(overrides, base)
  return setmetatable({}, {
    __index = function(_, key)
      if overrides[key] == nil then return base[key] end
      return overrides[key]
    end,
  })
end

---@param weapon table
---@return string? fault
---@return string? field
function fields.validate(weapon)
  if #weapon.fireModes == 0 then return findFault(weapon) end
  local named = {}
  for number, mode in ipairs(weapon.fireModes) do
    local fault = findFault(fields.overlay(mode, weapon))
      or mode.maxAmmo and not mode.clipSize and "maxAmmo needs clipSize, which gives the mode its own ammo"
      or named[mode.name] and ("the name '%s' is taken"):format(mode.name)
    if fault then return ("fireModes[%d]: %s"):format(number, fault), "fireModes" end
    if mode.name then named[mode.name] = true end
  end
end

return fields
