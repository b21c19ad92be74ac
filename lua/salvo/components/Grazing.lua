local salvo = require "salvo"

local Grazing = salvo.component "Grazing" {
  doc = "For a target: counts in `count` the enemy shots that come near. For each, the target gets the "
    .. "message onGraze, and the host a `graze` event.",
  radius = salvo.field {
    default = 1, above = 0, max = 1e9, unit = "m", doc = "From the target's position to the shot's edge.",
  },
}

-- It has no team of its own, because the target's can change.
local halo = salvo.zone "grazingHalo" {
  doc = "The zone that Grazing puts round a target.",
  mask = { "projectiles" },
  onEnter = function(_, zone, p) zone.data.grazing:notice(zone.attachedTo, p) end,
}

function Grazing:notice(target, p)
  if not target or p.owner == target or p.team ~= nil and p.team == target.team then return end
  self.count = self.count + 1
  target.world:emit("graze", { target = target, projectile = p, position = p.position })
  target:sendMessage("onGraze", p)
end

function Grazing:onAdd(target)
  self.count = self.count or 0
  local zone = self.zone and self.zone.alive and self.zone
  if zone and zone.data.radius == self.radius or not target.alive then return end
  if zone then zone:remove() end
  self.zone = target.world:addZone(halo, {
    shape = salvo.sphere(self.radius), attachedTo = target, data = { grazing = self, radius = self.radius },
  })
end

Grazing.onRevive, Grazing.onReload = Grazing.onAdd, Grazing.onAdd

return Grazing
