-- The weapon keeps a list of its bombs. Its second trigger is no shot, so it works in a cooldown or a reload.
local salvo = require "salvo"

local Detonator = salvo.component "Detonator" {
  doc = "Sets off the weapon's projectiles when the second trigger is pressed.",
  maxBombs = salvo.field { default = 8, type = "integer", min = 1, doc = "One more sets off the oldest." },
}

function Detonator:onShot(_, p)
  local bombs = {}
  for _, bomb in ipairs(self.bombs or {}) do
    if bomb.alive then table.insert(bombs, bomb) end
  end
  table.insert(bombs, p)
  self.bombs = bombs
  if #bombs > self.maxBombs then table.remove(bombs, 1):explode() end
end

function Detonator:onTrigger(w, mode, down)
  if mode ~= 2 or not down or w.state == "none" then return end
  for _, bomb in ipairs(self.bombs or {}) do bomb:explode() end
end

salvo.projectile "remoteBomb" {
  maxLifeTime = 120,
  collisionRadius = 0.1,
  explosionPrefab = "blast",
  components = {
    salvo.GravityMovement {},
    salvo.Sticky {},
    salvo.DamagingExplosion { damage = 80, explosionRadius = 4, falloff = "linear" },
  },
  view = { color = { 1, 0.3, 0.25 }, size = 0.2, model = "ball", slot = false },
}

salvo.weapon "stickyLauncher" {
  doc = "Lays bombs, and sets them all off with its second trigger.",
  clipSize = 8, autoReload = true, reloadAnimDelay = 2,
  launchers = { salvo.Launcher { projectilePrefab = "remoteBomb", offset = { 0, 0, 0.7 } } },
  fireModes = { { name = "lay" }, { name = "detonate", fireType = "none" } },
  components = { Detonator {} },
  view = { label = "Sticky launcher", color = { 1, 0.3, 0.25 }, model = "launcher" },
}
