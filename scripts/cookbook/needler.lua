-- Needles home in and stick. Each adds a stack, and the seventh stack sets them all off.
local salvo = require "salvo"

local needled = salvo.status "needled" { doc = "Counts the needles in a target.", duration = 1.5,
  maxStacks = 7 }

function needled:onApply(target)
  self.needles = self.needles or {}
  table.insert(self.needles, self.projectile)
  if self.stacks == self.maxStacks then target:clearStatus(needled) end
end

function needled:onEnd()
  for _, needle in ipairs(self.needles) do
    if self.stacks == self.maxStacks then needle:explode() else needle:destroy() end
  end
end

salvo.projectile "needlerShard" {
  startSpeed = 30,
  maxLifeTime = 12,
  hitsTeam = false,
  explosionPrefab = "zap",
  components = {
    salvo.HomingMovement {},
    salvo.EnemySeeker { maxAngle = 20 },
    salvo.Sticky {},
    salvo.ImpactDamage { damage = 3 },
    salvo.ApplyStatus { status = needled },
    salvo.DamagingExplosion { damage = 15, explosionRadius = 0 },
  },
  view = { color = { 1, 0.35, 0.8 }, size = 0.06, trail = 0.2, model = "arrow", slot = false },
}

salvo.weapon "needler" {
  fireRate = 10, continuousFire = true, clipSize = 21, autoReload = true, reloadAnimDelay = 1,
  launchers = { salvo.Launcher { projectilePrefab = "needlerShard", offset = { 0.2, -0.1, 0.7 } } },
  view = { label = "Needler", color = { 1, 0.35, 0.8 }, model = "pistol" },
}
