---@meta salvo
-- The module, its definitions and their messages.

---Its fields read as they are set or inherited. Functions can be added to it.
---@class salvo.Definition
---@field name string
---@field [string] any

---Call it with a table of fields to configure it.
---@class salvo.Component: salvo.Definition, salvo.ProjectileMessages
---@field validate? fun(self: table, prefab: table): string?, string? # A load error, and the field to blame.
---@field warn? fun(self: table, prefab: table): string?, string? # The same for a warning.
---@overload fun(fields?: table): salvo.Configured

---A component with values for its fields.
---@class salvo.Configured
---@field name string
---@field [string] any

---@class salvo.ProjectileMessages
---@field onLaunch? fun(self: table, p: salvo.Projectile)
---@field onCollision? fun(self: table, p: salvo.Projectile, hit: salvo.Hit) # Before the response.
---@field onCollisionEnter? fun(self: table, p: salvo.Projectile, hit: salvo.Hit) # Once it is a rigid body.
---@field onExplode? fun(self: table, p: salvo.Projectile)
---@field onUpdate? fun(self: table, p: salvo.Projectile, dt: number)
---@field onDestroy? fun(self: table, p: salvo.Projectile, reason: "exploded"|"expired"|"destroyed")
---@field onReload? fun(self: table, p: salvo.Projectile)
---@field setAim? fun(self: table, p: salvo.Projectile, aim: salvo.Body|salvo.Vec3|nil)
---@field onActivate? fun(self: table, p: salvo.Projectile) # On a steering, when it takes over.
---@field calculateVelocity? fun(self: table, p: salvo.Projectile, dt: number): salvo.Vector|number|nil, number?, number?

---@class salvo.SceneMessages
---@field setup? fun(self: table, world: salvo.World)
---@field onUpdate? fun(self: table, world: salvo.World, dt: number) # Before each step.
---@field onFinish? fun(self: table, world: salvo.World)
---@field onReload? fun(self: table, world: salvo.World)

---@class salvo.EffectMessages

---@alias salvo.FieldType "number"|"integer"|"boolean"|"string"|"vector"|"vec3"|"table"|"function"|"any"|"layers"|"prefab"|"component"|"shape"

---@class salvo.FieldOptions
---@field type? salvo.FieldType|salvo.FieldType[] # Default: that of `default`.
---@field default? any
---@field defaultDoc? string # What nil means.
---@field required? boolean
---@field min? number
---@field above? number
---@field max? number
---@field choices? any[]
---@field orFalse? boolean
---@field of? any # It is a list of this field.
---@field fields? table<string, any> # It is a table of these fields.
---@field partial? boolean # Those fields get no defaults.
---@field component? string # The component that it must be or extend.
---@field unit? string
---@field doc? string

---@class salvo.KindOptions
---@field fields? table<string, any>
---@field messages? string[]
---@field validate? fun(values: table): string?, string?
---@field worldMethods? table<string, function>

---@class salvo.InterceptOptions
---@field origin? salvo.Vector
---@field speed number
---@field position salvo.Vector
---@field velocity? salvo.Vector
---@field inheritVelocity? salvo.Vector
---@field gravity? number
---@field up? salvo.Vector
---@field arc? "low"|"high"

---@class salvo.Math: mathlib
---@field pow fun(base: number, exponent: number): number

---@class salvo: salvo.Stock
---@field version string
---@field host table<string, any> # The functions that the host has registered.
---@field math salvo.Math # The same bits on every machine.
---@field component fun(name: string): fun(fields: table): salvo.Component
---@field projectile fun(name: string): fun(fields: salvo.ProjectileFields): salvo.Definition
---@field weapon fun(name: string): fun(fields: salvo.WeaponFields): salvo.Definition
---@field effect fun(name: string): fun(fields: salvo.EffectFields): salvo.Definition
---@field scene fun(name: string): fun(fields: salvo.SceneFields): salvo.Definition
---@field field fun(options: salvo.FieldOptions): any # Declares a field with more than a default.
---@field movement fun(name: "straight"|"gravity"|"ballistic"|"thrust"|"homing"|"chase"|"tumbling"): table
---@field kind fun(name: string, options: salvo.KindOptions): function # Gives a definer like salvo.weapon.
---@field check fun(field: any, value: any, name?: string): any # Checks and converts a value.
---@field fail fun(message: string) # Raises at the first line outside the stock Lua.
---@field stateOf fun(object: salvo.Object): any
---@field definitions fun(kind: string): salvo.Definition[]
---@field find fun(kind: string, name: string): salvo.Definition?
---@field describe fun(kind: string, name?: string|salvo.Definition): table?
---@field load fun(path: string, options?: { keepGoing: boolean? }): true?, string?
---@field loadString fun(source: string, name?: string): true?, string?
---@field reload fun(): true?, integer|string, integer?
---@field setLogger fun(logger?: fun(level: "warning"|"error", text: string)): function? # In a host's state.
---@field newWorld fun(options?: salvo.WorldOptions): salvo.World
---@field startScene fun(scene: string|salvo.Definition): salvo.World
---@field intercept fun(options: salvo.InterceptOptions): salvo.AimSolution?, string?
---@field vec3 fun(x: number|salvo.Vector, y?: number, z?: number): salvo.Vec3
---@field axisAngle fun(axis: salvo.Vector, degrees: number): salvo.Rotation
---@field lookRotation fun(forward: salvo.Vector, up?: salvo.Vector): salvo.Rotation
---@field sphere fun(radius: number): salvo.Shape
---@field capsule fun(a: salvo.Vector, b: salvo.Vector, radius: number): salvo.Shape
---@field box fun(size: salvo.Vector): salvo.Shape # The full extents.
---@field plane fun(normal: salvo.Vector): salvo.Shape # Solid behind it.
---@field mesh fun(vertices: salvo.Vector[], indices: integer[]): salvo.Shape
---@field loadMesh fun(path: string): salvo.Shape
---@field compound fun(parts: (salvo.CompoundPart|salvo.Shape)[]): salvo.Shape
local salvo = {}

---Traces a steering function, so that C can run it over whole batches.
---@param steer fun(self: table, p: salvo.Projectile, dt: number): salvo.Vector|number|nil, number?, number?
---@return function
function salvo.kernel(steer) end

return salvo
