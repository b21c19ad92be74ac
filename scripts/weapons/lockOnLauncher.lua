local salvo = require "salvo"

local LockOn = salvo.component "LockOn" {
  doc = "Locks on to enemies while the trigger is held, and then shoots at each. They are in w.data.locks.",
  lockTime = salvo.field { default = 0.3, min = 0.01, unit = "s", doc = "The time for each lock." },
  range = salvo.field { default = 120, min = 0, unit = "m", doc = "How far it sees." },
  maxAngle = salvo.field { default = 20, min = 0, max = 180, unit = "degrees", doc = "From the crosshair." },
}

function LockOn:onTrigger(w, mode, down)
  if down then
    w.data.locks, self.timer = {}, w:every(self.lockTime, self, "search")
    return
  end
  local locks = w.data.locks
  w.data.locks = {}
  self.timer:cancel()
  for _, target in ipairs(locks) do
    if target.alive then w:shoot(mode, { aim = target }) end
  end
  if #locks == 0 then w:shoot(mode) end
end

function LockOn:onStateChange(w, state)
  if state ~= "idle" then w.data.locks = {} end
end

local function isInSight(w, target)
  local hit = w.world:raycast(w.eye, target.center - w.eye, { mask = { "world" }, ignore = w.owner })
  return hit == nil
end

function LockOn:search(w)
  local locks, isLocked = {}, {}
  for _, target in ipairs(w.data.locks) do
    if target.alive then
      locks[#locks + 1], isLocked[target] = target, true
    end
  end
  w.data.locks = locks
  if w.state ~= "idle" or #locks >= w.currentAmmoInClip then return end
  local cone = { direction = w.direction, maxAngle = self.maxAngle, enemiesOf = w }
  for _, target in ipairs(w.world:findTargets(w.eye, self.range, cone)) do
    if not isLocked[target] and isInSight(w, target) then return table.insert(locks, target) end
  end
end

salvo.weapon "lockOnLauncher" {
  doc = "Hold the trigger to mark enemies, and let go to send a missile after each.",
  fireType = "none",
  fireRate = 2,
  clipSize = 4,
  maxAmmo = 32,
  autoReload = true,
  launchers = { salvo.Launcher { projectilePrefab = "seeker", offset = { 0.25, -0.05, 0.8 }, pitch = 6 } },
  components = { LockOn {} },
  equipAnimTrigger = "equip", equipAnimDelay = 0.5,
  unequipAnimTrigger = "unequip", unequipAnimDelay = 0.3,
  reloadAnimTrigger = "reload", reloadAnimDelay = 1.8,
  fireAnimTrigger = "fire", fireAnimBool = "firing",
  view = { label = "Lock-on launcher", color = { 0.35, 0.9, 0.6 }, model = "launcher", slot = 9 },
}
