---Puts the `salvo` module together. The functions written in C are in it already.
local advise = require "salvo.core.advice"
local conditions = require "salvo.core.conditions"
local definitions = require "salvo.core.definitions"
local fields = require "salvo.core.fields"
local kernels = require "salvo.core.kernels"
local kinds = require "salvo.core.kinds"
local linker = require "salvo.core.linker"
local loader = require "salvo.core.loader"
local multipliers = require "salvo.core.multipliers"
local native = require "salvo.core.native"
local patterns = require "salvo.core.patterns"
local plainTables = require "salvo.core.plainTables"
local reference = require "salvo.core.reference"
local registry = require "salvo.core.registry"
local savedValues = require "salvo.core.savedValues"
local selves = require "salvo.core.selves"
local statuses = require "salvo.core.statuses"
local steering = require "salvo.core.steering"
local tables = require "salvo.core.tables"
local twins = require "salvo.core.twins"

local salvo = native.module

salvo.field = fields.declare
salvo.check = fields.check
salvo.onlyWith = conditions.onlyWith
salvo.kernel = kernels.declare
salvo.movement = steering.movement
salvo.kind = definitions.addKind
for _, kind in ipairs { "component", "projectile", "target", "status", "zone", "effect", "scene" } do
  salvo[kind] = definitions.definer(kind)
end
salvo.pattern = patterns.define
salvo.steps = patterns.steps

salvo.definitions = reference.list
salvo.find = reference.find
salvo.describe = reference.describe

salvo.load = native.keepCaller(loader.load)
salvo.loadString = loader.loadString
function salvo.reload() return require "salvo.core.reloader".reload() end
salvo.loadMesh = native.keepCaller(loader.loadMesh)

-- What the C side calls.
local core = native.core
core.advise = advise
core.link = linker.link
core.linkCombination = linker.linkCombination
core.addedComponents = linker.addedComponents
core.linkTarget = linker.linkTarget
core.linkZone = linker.linkZone
core.linkChanged = linker.linkChanged
core.findPart = linker.findPart
core.dressSelf = selves.dress
core.dressSteeringSelf = steering.dressSelf
core.dressKernelSelf = kernels.dressSelf
core.arrangeKernelSelf = kernels.arrangeSelf
core.releaseKernelSelf = kernels.releaseSelf
core.load = loader.loadPath
core.loadString = loader.loadString
core.runFile = loader.runFile
core.require = loader.require
core.runPostponed = loader.runPostponed
core.reload = salvo.reload
core.worldMethods = kinds.worldMethods
core.copy = tables.copy
core.applyStatus = statuses.apply
core.countStacks = statuses.count
core.clearStatus = statuses.clear
core.finishStatuses = statuses.finishAll
core.checkMultipliers = multipliers.check
core.renewMethods = plainTables.renewMethods
core.describeValue = savedValues.describe
core.findValue = savedValues.find
core.finishValues = savedValues.finish
-- Most engines never save, so this is loaded on first use.
function core.describeLayout(...) return require "salvo.core.savedLayouts".describe(...) end
function core.linkSavedLayout(...) return require "salvo.core.savedLayouts".link(...) end
core.compilePattern = patterns.compile
core.patternName = patterns.nameOf
core.findWeaponEye = patterns.findWeaponEye
core.find = reference.find
core.list = reference.list
function core.findComponent(...) return require "salvo.core.hostValues".findComponent(...) end
function core.listEntries(...) return require "salvo.core.hostValues".listEntries(...) end

for _, module in ipairs(native.stockModules()) do
  if module:find "^salvo%.components%." or module == "salvo.weapons.init" then require(module) end
end
require "salvo.net.init"
twins.rememberStock()
for name, component in pairs(registry.endStock()) do
  salvo[name] = component
end

return salvo
