---A weapon that fires any projectile, so that one can be tried before it has a weapon of its own.
local salvo = require "salvo"

local sampler = {}

salvo.weapon "sampler" {
  doc = "The range's launcher of every projectile. The range tells it which.",
  fireType = "none",
  fireRate = 4,
  launchers = { salvo.Launcher { offset = { 0.22, -0.15, 1 } } },
  equipAnimTrigger = "equip", equipAnimDelay = 0.3,
  unequipAnimTrigger = "unequip", unequipAnimDelay = 0.2,
  view = { model = "launcher", color = 0xF2F5F8, slot = math.huge },
}

---Loads it with the projectile that is `step` places on from its present one.
---@param weapon any Any other weapon is left alone.
---@param step integer
function sampler.choose(weapon, step)
  if weapon.name ~= "sampler" then return end
  local names, place = {}, 1
  for _, prefab in ipairs(salvo.definitions "projectile") do
    if (prefab.view or {}).slot ~= false then
      names[#names + 1] = prefab.name
      if prefab.name == weapon.data.sample then place = #names end
    end
  end
  local name = #names > 0 and names[(place - 1 + step) % #names + 1] or nil
  if name == weapon.data.sample then return end
  weapon.data.sample = name
  weapon:addModifier("sample", name and { fireType = "projectile", projectileOverride = name } or {})
end

return sampler
