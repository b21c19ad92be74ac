---@meta
-- Worlds and what is in them.

---@alias salvo.Team string|integer
---@alias salvo.Prefab string|salvo.Definition
---@alias salvo.Handle salvo.Projectile|salvo.Body|salvo.Object
---@alias salvo.Response "explode"|"destroy"|"nothing"|"stop"|"bounce"|"rigidbody"
---@alias salvo.EventType "launch"|"collision"|"explode"|"destroy"|"damage"|"death"|"impulse"|"effect"|"detach"|"fire"|"anim"|"custom"|"error"

---@class salvo.Timer
---@field alive boolean # False once it has ended.
---@field cancel fun(self: salvo.Timer)

---What has timers and a random stream.
---@class salvo.Actor
---@field data table # The script's own.
local Actor = {}

---Calls `receiver:method(owner)` once, at the exact time.
---@param seconds number
---@param receiver table|userdata Usually `self`.
---@param method string
---@param options? { awaitsInput: boolean? } If it is due at a step's end, wait for the next step.
---@return salvo.Timer
function Actor:after(seconds, receiver, method, options) end

---Calls `receiver:method(owner)` after each period.
---@param period number
---@param receiver table|userdata Usually `self`.
---@param method string
---@param options? { awaitsInput: boolean? }
---@return salvo.Timer
function Actor:every(period, receiver, method, options) end

---From this object's own stream: from 0 up to 1, or between the two bounds.
---@param low? number
---@param high? number
---@return number
function Actor:random(low, high) end

---@class salvo.DamageOptions
---@field impulse? salvo.Vector # In N s.
---@field point? salvo.Vector # Default: the target's centre.
---@field part? string
---@field kind? string
---@field projectile? salvo.Projectile
---@field source? salvo.Handle

---@class salvo.DamageInfo
---@field amount number
---@field impulse salvo.Vec3
---@field point salvo.Vec3
---@field part? string
---@field kind? string
---@field projectile? salvo.Projectile
---@field source? salvo.Handle

---@class salvo.PushOptions
---@field point? salvo.Vector
---@field projectile? salvo.Projectile

---What bodies and targetable projectiles share.
---@class salvo.Solid: salvo.Actor
---@field id integer
---@field userId integer
---@field alive boolean
---@field world salvo.World
---@field position salvo.Vec3 # Assigning it teleports.
---@field velocity salvo.Vec3
---@field rotation salvo.Rotation
---@field center salvo.Vec3 # What is sought and measured to, in world space.
---@field layer string
---@field isTarget boolean
---@field health? number # Nil if it cannot die.
---@field team? salvo.Team
---@field damage fun(self: salvo.Solid, amount: number, options?: salvo.DamageOptions) # For targets.
---@field push fun(self: salvo.Solid, impulse: salvo.Vector, options?: salvo.PushOptions) # An `impulse` event.
---@field closestPoint fun(self: salvo.Solid, point: salvo.Vector): salvo.Vec3
---@field thickness fun(self: salvo.Solid, point: salvo.Vector, direction: salvo.Vector, limit?: number): number

---A collider or a target.
---@class salvo.Body: salvo.Solid
---@field remove fun(self: salvo.Body)
---@field moveTo fun(self: salvo.Body, position: salvo.Vector, rotation?: salvo.Quaternion) # Over the next step.

---@class salvo.Hit
---@field point salvo.Vec3 # On the surface.
---@field normal salvo.Vec3
---@field fraction number # Of the sweep, or of the step.
---@field time number
---@field body? salvo.Body # The collider or target.
---@field collider? salvo.Body
---@field target? salvo.Body
---@field projectile? salvo.Projectile # The one that did the hitting.
---@field part? string
---@field material? string
---@field userId integer
---@field startedInside boolean
---@field velocity salvo.Vec3 # In a collision: the incoming velocity.
---@field response salvo.Response # In a collision: what happens next. Assign it to change that.
---@field push fun(self: salvo.Hit, impulse: salvo.Vector, options?: salvo.PushOptions)

---@class salvo.LaunchOptions
---@field position? salvo.Vector
---@field direction? salvo.Vector
---@field lookAt? salvo.Vector|salvo.Solid # Instead of a direction.
---@field speed? number # Default: the prefab's startSpeed.
---@field inheritVelocity? salvo.Vector # Is added.
---@field aim? salvo.Solid|salvo.Vector|false
---@field owner? salvo.Handle
---@field team? salvo.Team # Default: the owner's.
---@field weapon? salvo.Weapon|salvo.Object
---@field data? table
---@field userId? integer

---@class salvo.WatchOptions
---@field closest? boolean # At the closest approach, instead of on entry.
---@field mask? string[]
---@field searchPeriod? number # How often it looks for new enemies.

---@class salvo.Projectile: salvo.Solid
---@field prefab salvo.Definition
---@field weapon? salvo.Weapon|salvo.Object
---@field age number
---@field generation integer # One more than the projectile that launched it, or 0.
---@field state "flying"|"stopped"|"attached"|"rigidbody"
---@field steering? string # The active steering's name.
---@field aim? salvo.Body|salvo.Vec3
---@field aimTarget? salvo.Body # Nil if the aim is a point.
---@field aimPoint? salvo.Vec3
---@field attachedTo? salvo.Body
---@field predicting boolean
---@field forward salvo.Vec3
---@field owner? salvo.Body
---@field collisionRadius number
---@field maxLifeTime number|false
---@field explode fun(self: salvo.Projectile)
---@field destroy fun(self: salvo.Projectile)
---@field setAim fun(self: salvo.Projectile, aim: salvo.Solid|salvo.Vector|nil)
---@field setSteering fun(self: salvo.Projectile, component: string|table|nil)
---@field getComponent fun(self: salvo.Projectile, name: string|table): table? # Its `self`.
---@field sendMessage fun(self: salvo.Projectile, name: string, ...: any)
---@field launch fun(self: salvo.Projectile, prefab: salvo.Prefab, options?: salvo.LaunchOptions): salvo.Projectile, string?
---@field getPosition fun(self: salvo.Projectile): number, number, number
---@field getVelocity fun(self: salvo.Projectile): number, number, number
---@field addAcceleration fun(self: salvo.Projectile, acceleration: salvo.Vector)
---@field attach fun(self: salvo.Projectile, body: salvo.Solid)
---@field detach fun(self: salvo.Projectile)
---@field detachChild fun(self: salvo.Projectile, component: table, linger?: number)
---@field clearHits fun(self: salvo.Projectile)
---@field watch fun(self: salvo.Projectile, radius: number, receiver: table, method: string, options?: salvo.WatchOptions): salvo.Timer

---An object of a kind that scripts define, such as a weapon. Other keys reach its state.
---@class salvo.Object: salvo.Actor
---@field id integer
---@field userId integer
---@field alive boolean
---@field world salvo.World
---@field kind string
---@field definition salvo.Definition
---@field settings table # The definition's present values.
---@field owner? salvo.Body
---@field team? salvo.Team
---@field getComponent fun(self: salvo.Object, name: string|table): table?
---@field sendMessage fun(self: salvo.Object, name: string, ...: any)
---@field emit fun(self: salvo.Object, type: "fire"|"anim", fields: table)
---@field wantSteps fun(self: salvo.Object, wants: boolean)
---@field remove fun(self: salvo.Object)

---@class salvo.ObjectOptions
---@field state? table
---@field owner? salvo.Handle
---@field team? salvo.Team
---@field userId? integer
---@field data? table

---@class salvo.Error
---@field message string
---@field file? string
---@field line? integer
---@field definition? string # The component, or else the prefab.
---@field prefab? string
---@field component? string
---@field callback string
---@field traceback? string
---@field count integer

---Which fields it has depends on its type.
---@class salvo.Event
---@field type salvo.EventType
---@field time number
---@field projectile? salvo.Projectile
---@field prefab? string
---@field position salvo.Vec3
---@field point salvo.Vec3
---@field name? string
---@field [string] any

---@class salvo.WorldOptions
---@field seed? integer
---@field gravity? number # Default: 9.81.
---@field up? salvo.Vector
---@field plane? "xy"|"xz"
---@field wind? salvo.Vector
---@field airDensity? number # Default: 1.225.
---@field speedOfSound? number # Default: 340.3.
---@field maxProjectiles? integer
---@field maxEventChain? integer
---@field maxTimers? integer
---@field events? salvo.EventType[] # The types to keep. Default: all.
---@field tracker? fun(world: salvo.World, center: salvo.Vec3, radius: number): salvo.Body[]
---@field onError? fun(err: salvo.Error)
---@field data? table

---@class salvo.ColliderOptions
---@field shape? salvo.Shape
---@field position? salvo.Vector
---@field rotation? salvo.Quaternion
---@field velocity? salvo.Vector
---@field layer? string
---@field material? string
---@field userId? integer
---@field data? table

---@class salvo.TargetOptions: salvo.ColliderOptions
---@field center? salvo.Vector # An offset. Default: the shape's centre.
---@field team? salvo.Team
---@field health? number # Without it the target cannot die.
---@field ragdoll? string
---@field onDamage? fun(target: salvo.Body, info: salvo.DamageInfo)
---@field onDeath? fun(target: salvo.Body, info: salvo.DamageInfo)

---@class salvo.SweepOptions
---@field mask? string[]
---@field ignore? salvo.Handle

---@class salvo.BladeOptions: salvo.SweepOptions
---@field radius? number
---@field duration? number

---@class salvo.SearchOptions
---@field direction? salvo.Vector
---@field maxAngle? number
---@field enemiesOf? salvo.Handle
---@field mask? string[]
---@field limit? integer
---@field measureTo? "center"|"surface"

---@class salvo.PredictOptions: salvo.LaunchOptions
---@field dt? number # Default: 1 / 60.
---@field maxTime? number # Default: 60.
---@field throughHits? boolean

---@class salvo.SolveAimOptions: salvo.LaunchOptions
---@field target salvo.Solid|salvo.Vector
---@field velocity? salvo.Vector # Of a target that is a point.
---@field arc? "low"|"high"
---@field dt? number
---@field maxTime? number

---@class salvo.Prediction
---@field points salvo.Vec3[]
---@field hit? salvo.Hit
---@field time number

---@class salvo.AimSolution
---@field direction salvo.Vec3
---@field point salvo.Vec3
---@field time number
---@field missDistance? number

---@class salvo.World: salvo.Actor
---@field time number # Inside a callback, the event's instant.
---@field predicting boolean A prediction is running.
---@field stepStart number
---@field stepEnd number
---@field projectileCount integer
---@field gravity number
---@field up salvo.Vec3
---@field plane? "xy"|"xz"
---@field wind salvo.Vec3
---@field airDensity number
---@field speedOfSound number
---@field seed integer
---@field step fun(self: salvo.World, dt: number)
---@field hash fun(self: salvo.World): integer
---@field launch fun(self: salvo.World, prefab: salvo.Prefab, options?: salvo.LaunchOptions): salvo.Projectile, string? # Nil and a reason if the world is full.
---@field predict fun(self: salvo.World, prefab: salvo.Prefab, options?: salvo.PredictOptions): salvo.Prediction
---@field solveAim fun(self: salvo.World, prefab: salvo.Prefab, options: salvo.SolveAimOptions): salvo.AimSolution?, string?
---@field addCollider fun(self: salvo.World, options: salvo.ColliderOptions): salvo.Body
---@field addTarget fun(self: salvo.World, options?: salvo.TargetOptions): salvo.Body
---@field addObject fun(self: salvo.World, kind: string, definition?: string|salvo.Definition, options?: salvo.ObjectOptions): salvo.Object
---@field raycast fun(self: salvo.World, origin: salvo.Vector, translation: salvo.Vector, options?: salvo.SweepOptions): salvo.Hit?
---@field sweep fun(self: salvo.World, origin: salvo.Vector, translation: salvo.Vector, radius: number, options?: salvo.SweepOptions): salvo.Hit?
---@field sweepBlade fun(self: salvo.World, from: table, to: table, options?: salvo.BladeOptions): salvo.Hit[] # Each pose is { hilt, tip }.
---@field findTargets fun(self: salvo.World, center: salvo.Vector, radius: number, options?: salvo.SearchOptions): salvo.Body[]
---@field findProjectiles fun(self: salvo.World, center: salvo.Vector, radius: number): salvo.Projectile[]
---@field projectiles fun(self: salvo.World): salvo.Projectile[] # In launch order.
---@field emit fun(self: salvo.World, name: string, data?: any)
---@field effect fun(self: salvo.World, name: string|salvo.Definition, position: salvo.Vector, options?: { normal: salvo.Vector? })
---@field events fun(self: salvo.World): salvo.Event[] # The last step's.
---@field errors fun(self: salvo.World): salvo.Error[] # Those since the last reload.
---@field sendMessage fun(self: salvo.World, name: string, ...: any) # To the running scene.
