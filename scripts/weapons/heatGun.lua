local salvo = require "salvo"

local Overheat = salvo.component "Overheat" {
  doc = "Shots heat the weapon, and at full heat it locks until it is cold. Keeps w.data.heat, from 0 to 1.",
  heatPerShot = salvo.field { default = 0.06, min = 0, max = 1, doc = "The part of full heat in one shot." },
  coolingRate = salvo.field { default = 0.4, min = 0.001, unit = "1/s", doc = "The part lost in a second." },
}

-- Worked out from the time, and not added up tick by tick, so that it is the same at any tick rate.
function Overheat:heat(w)
  return self.coldAt and math.max(0, self.coldAt - w.world.time) * self.coolingRate or 0
end

function Overheat:onFire(w)
  local heat = math.min(1, self:heat(w) + self.heatPerShot)
  self.coldAt = w.world.time + heat / self.coolingRate
  if heat == 1 then w:after(0, self, "lock") end
end

function Overheat:lock(w)
  w:addModifier("overheated", { fireType = "none" }, 1 / self.coolingRate)
end

function Overheat:onUpdate(w)
  w.data.heat = self:heat(w)
end

salvo.weapon "heatGun" {
  doc = "A beam that needs no ammo, but overheats.",
  fireType = "instantHit",
  fireRate = 14,
  continuousFire = true,
  aimSpread = 0.8,
  maxAimDistance = 150,
  instantHitDamage = 9,
  instantHitMomentum = 8,
  hitEffect = "spark",
  launchers = { salvo.Launcher { offset = { 0.2, -0.12, 0.7 } } },
  components = { Overheat {} },
  equipAnimTrigger = "equip", equipAnimDelay = 0.35,
  unequipAnimTrigger = "unequip", unequipAnimDelay = 0.2,
  fireAnimTrigger = "fire", fireAnimBool = "firing",
  view = { label = "Heat gun", color = { 1, 0.35, 0.2 }, model = "rifle", slot = 8 },
}
