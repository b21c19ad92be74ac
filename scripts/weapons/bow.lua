local salvo = require "salvo"

local Draw = salvo.component "Draw" {
  doc = "Draws while the trigger is held and shoots when it is let go. Keeps w.data.charge, from 0 to 1.",
  drawTime = salvo.field { default = 0.9, above = 0, unit = "s", doc = "How long a full draw takes." },
  minSpeed = salvo.field { default = 15, min = 0, unit = "m/s", doc = "The arrow's speed after a tap." },
  maxSpeed = salvo.field { default = 70, min = 0, unit = "m/s", doc = "Its speed after a full draw." },
}

function Draw:charge(w)
  return self.drawnAt and math.min(1, (w.world.time - self.drawnAt) / self.drawTime) or 0
end

function Draw:onTrigger(w, mode, down)
  local charge = self.drawnAt and self:charge(w)
  self.drawnAt = down and w.state == "idle" and w.world.time or nil
  if charge then w:shoot(mode, { speed = self.minSpeed + (self.maxSpeed - self.minSpeed) * charge }) end
end

-- A trigger that was held during the reload starts to draw once there is an arrow.
function Draw:onStateChange(w, state)
  self.drawnAt = state == "idle" and w:isTriggerHeld() and w.world.time or nil
  w.data.charge = 0
end

function Draw:onUpdate(w)
  w.data.charge = self:charge(w)
end

salvo.weapon "bow" {
  doc = "The longer it is drawn, the faster the arrow.",
  fireType = "none",
  fireRate = 10,
  clipSize = 1,
  maxAmmo = 30,
  autoReload = true,
  launchers = { salvo.Launcher { projectilePrefab = "arrow", offset = { 0.08, -0.05, 0.6 } } },
  components = { Draw {} },
  equipAnimTrigger = "equip", equipAnimDelay = 0.3,
  unequipAnimTrigger = "unequip", unequipAnimDelay = 0.2,
  reloadAnimTrigger = "reload", reloadAnimDelay = 0.4,
  fireAnimTrigger = "fire", fireAnimBool = "firing",
  view = { label = "Bow", color = { 0.75, 0.55, 0.3 }, model = "bow", slot = 7 },
}
