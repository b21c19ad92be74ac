local salvo = require "salvo"
require "projectiles.shell"
require "weapons.mortar"

salvo.target "dummy" {
  onDamage = function(self, target, info)
    print(("%.2f s: %g damage"):format(target.world.time, info.amount))
  end,
  onDeath = function() print "The target is down." end,
}

salvo.scene "practice" {
  seconds = 6,
  view = { eye = { 41, 14, 60 }, focus = { 41, 8, 0 } }, -- Where salvo-demo looks from.
  setup = function(self, world)
    world:addCollider { shape = salvo.plane { 0, 1, 0 } }
    world:addTarget("dummy", { shape = salvo.sphere(1), position = { 82, 1, 0 }, health = 100 })
    local mortar = world:addWeapon "mortar"
    mortar:setEye({ 0, 2, 0 }, { 1, 0, 0 })
    mortar:equip()
    mortar:startFiring()
  end,
}
