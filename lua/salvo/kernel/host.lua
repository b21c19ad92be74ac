---What the tracer needs from the engine.
local native = require "salvo.core.native"

local salvo, kernels = native.module, native.kernels

return {
  dump = kernels.dump,
  upvalue = kernels.upvalue,
  metatable = kernels.metatable,
  math = salvo.math,
  vec3 = salvo.vec3,
  axisAngle = salvo.axisAngle,
  lookRotation = salvo.lookRotation,
}
