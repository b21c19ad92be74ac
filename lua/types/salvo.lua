---@meta salvo
-- Written by `make generate` from lua/tools/api. Change that.

---@alias salvo.Prefab string|salvo.Definition
---@alias salvo.FieldType "number"|"integer"|"boolean"|"string"|"vector"|"vec3"|"table"|"function"|"any"|"layers"|"prefab"|"component"|"shape"|"status"
---@alias salvo.Movement "straight"|"gravity"|"ballistic"|"thrust"|"homing"|"chase"|"tumbling"
---@alias salvo.Steer fun(self: table, p: salvo.Projectile, dt: number): salvo.Vector|number|nil, number?, number?

---@class salvo: salvo.Stock
---@field component fun(name: string): fun(fields: table): salvo.Component # Behaviour that definitions can list.
---@field projectile fun(name: string): fun(fields: salvo.ProjectileFields): salvo.Definition # A prefab to launch.
---@field weapon fun(name: string): fun(fields: salvo.WeaponFields): salvo.Definition # A weapon.
---@field target fun(name: string): fun(fields: salvo.TargetFields): salvo.Definition # A target.
---@field status fun(name: string): fun(fields: salvo.StatusFields): salvo.Definition # A status.
---@field zone fun(name: string): fun(fields: salvo.ZoneFields): salvo.Definition # A zone.
---@field effect fun(name: string): fun(fields: salvo.EffectFields): salvo.Definition # A name with a `view`.
---@field scene fun(name: string): fun(fields: salvo.SceneFields): salvo.Definition # A world and what happens in it.
---@field field fun(options: salvo.FieldOptions): any # Declares a field with more than a default.
---@field onlyWith fun(field: string, callback: function): function # Marks a component's callback as idle without that field, so that its message can be left out.
---@field movement fun(name: salvo.Movement): table # Selects a builtin movement, as a component's `movement`.
---@field kernel fun(steer: salvo.Steer): function # Makes a kernel, which C runs over whole batches.
---@field find fun(kind: string, name: string): salvo.Definition? # The definition, or nil.
---@field definitions fun(kind: string): salvo.Definition[] # All of them, sorted by name.
---@field describe fun(kind: string, name?: string|salvo.Definition): table? # `{ name, doc, file, line, stock, extends, fields, functions }`. With no name, the kind's own.
---@field load fun(path: string, options?: { keepGoing: boolean? }): true?, string? # Loads a file, or every `.lua` file under a folder in sorted order. In a loaded script, a relative path is looked for beside that script first. `keepGoing` is for tools: it keeps what it can.
---@field loadString fun(source: string, name?: string): true?, string? # The same for text. Using a name again is a reload.
---@field reload fun(): true?, integer|string, integer? # Reloads what has changed. It also returns the number of changed files.
---@field kind fun(name: string, options: salvo.KindOptions): function # Gives a definer like `salvo.weapon`.
---@field stateOf fun(object: salvo.Object): any # The `state` that it was added with.
---@field check fun(field: any, value: any, name?: string): any # Checks an argument against a field.
---@field fail fun(message: string) # Raises an error at the nearest line outside the stock Lua.
---@field version string
---@field host table<string, any> # The functions that the host has registered.
---@field math salvo.Math # Lua's `math` and `pow`, with the same bits on every machine.
---@field setLogger fun(logger?: fun(level: "warning"|"error", text: string)): function? # Takes the log, and returns the previous logger. Only in a host's own Lua state.
---@field intercept fun(options: salvo.InterceptOptions): salvo.AimSolution?, string? # Leads a moving target, with no world.
---@field vec3 fun(x: number|salvo.Vector, y?: number, z?: number): salvo.Vec3 # From two or three numbers, or any vector.
---@field axisAngle fun(axis: salvo.Vector, degrees: number): salvo.Rotation # Anticlockwise, as seen from the axis's tip.
---@field lookRotation fun(forward: salvo.Vector, up?: salvo.Vector): salvo.Rotation # Looks along `forward`, as upright as `up` [+y] allows.
---@field sphere fun(radius: number): salvo.Shape
---@field capsule fun(a: salvo.Vector, b: salvo.Vector, radius: number): salvo.Shape
---@field box fun(size: salvo.Vector): salvo.Shape # Of these full extents. `{ width, height }` is as deep as the larger.
---@field plane fun(normal: salvo.Vector): salvo.Shape # Solid behind it.
---@field hull fun(points: salvo.Vector[]): salvo.Shape # The convex hull of from 4 to 1,024 points.
---@field heightfield fun(options: salvo.HeightfieldOptions): salvo.Shape # Terrain.
---@field mesh fun(vertices: salvo.Vector[], indices: integer[], options?: salvo.MeshOptions): salvo.Shape # Two-sided triangles, from a flat list of indices from 1.
---@field loadMesh fun(path: string): salvo.Shape # A mesh file, from the working folder or else beside the script.
---@field compound fun(parts: (salvo.CompoundPart|salvo.Shape)[]): salvo.Shape # Several in one.
---@field newWorld fun(options?: salvo.WorldOptions): salvo.World # The collector takes it when nothing refers to it or to anything in it.
---@field startScene fun(scene: string|salvo.Definition): salvo.World # Makes a scene's world and runs its `setup`.
---@field pattern fun(name: string): fun(fields: table): salvo.Definition # A bullet pattern: its fields, then its steps.
---@field steps salvo.Steps # What makes the steps.
---@field loadWorld fun(save: string, options?: salvo.LoadOptions): salvo.World # A new world, with the same ids.
---@field fingerprint fun(): string # The version, and the name and hash of each loaded script.
---@field compareFingerprint fun(other: string): string? # A line for each file that differs from this engine's, or nil.
local salvo = {}

---@class salvo.Math: mathlib
---@field pow fun(base: number, exponent: number): number

---@class salvo.InterceptOptions
---@field speed number # Of the shot.
---@field origin? salvo.Vector # Where the shot starts [the origin].
---@field position salvo.Vector # Of the target.
---@field velocity? salvo.Vector # Of the target [none].
---@field inheritVelocity? salvo.Vector # Is added to the shot's.
---@field gravity? number
---@field up? salvo.Vector
---@field arc? "low"|"high"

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

---@class salvo.FieldOptions
---@field default? any # Without one the field is nil.
---@field defaultDoc? string # What nil means.
---@field required? boolean
---@field type? salvo.FieldType|salvo.FieldType[] # One type or several [that of `default`].
---@field min? number # NaN is always refused, and so is infinity unless it is a bound or the default.
---@field above? number # A lower bound that is not itself allowed.
---@field max? number
---@field choices? any[] # The allowed values.
---@field orFalse? boolean # `false` is allowed too.
---@field of? any # It is a list, and this field describes each item.
---@field fields? table<string, any> # It is a table with these fields.
---@field partial? boolean # Those fields get no defaults.
---@field component? string # The component that a `"component"` must be or extend.
---@field onChange? string # Of a component's field: the method that is called, with the field's name, after each valid write to it on `self`.
---@field unit? string # For `salvo doc` and editors.
---@field doc? string # For `salvo doc` and editors.

---@class salvo.KindOptions
---@field fields? table<string, any> # As a component's.
---@field messages? string[] # Their names, for the warning about near misses.
---@field validate? fun(values: table): string?, string? # Returns a message and the field to blame, or nothing.
---@field worldMethods? table<string, function> # Functions that every world gains, such as `addWeapon`.

---@class salvo.ProjectileMessages
---@field onLaunch? fun(self: table, p: salvo.Projectile) # During `launch`, with position, velocity and aim set.
---@field onBeforeCollision? fun(self: table, p: salvo.Projectile, hit: salvo.Hit) # At a contact, before its event and any `onCollision`. It may call `hit:skip()`.
---@field onCollision? fun(self: table, p: salvo.Projectile, hit: salvo.Hit) # At a contact, before the response. It may set `hit.response`.
---@field onCollisionEnter? fun(self: table, p: salvo.Projectile, hit: salvo.Hit) # At each later impact, once it is a rigid body.
---@field onExplode? fun(self: table, p: salvo.Projectile) # At an explosion. It is the only message that children's components also get.
---@field onUpdate? fun(self: table, p: salvo.Projectile, dt: number) # At the end of every step.
---@field onDestroy? fun(self: table, p: salvo.Projectile, reason: "exploded"|"expired"|"destroyed"|"cancelled"|"outOfBounds") # Last, and once.
---@field onReload? fun(self: table, p: salvo.Projectile) # After its prefab or one of its components was reloaded.
---@field setAim? fun(self: table, p: salvo.Projectile, aim: salvo.Body|salvo.Vec3|nil) # When the aim changes.
---@field onSidesChange? fun(self: table, p: salvo.Projectile) # Its owner, its team or its target's team changed.
---@field onReflect? fun(self: table, p: salvo.Projectile) # At the end of `reflect`.
---@field onActivate? fun(self: table, p: salvo.Projectile) # On a steering, when it takes over.
---@field calculateVelocity? salvo.Steer # `(self, p, dt)`, at the start of every step, on the active steering. It returns a vector, three numbers, or nil for no change.

---@class salvo.TargetMessages
---@field onAdd? fun(self: table, target: salvo.Body) # During `addTarget`, with its position, team and `data` set.
---@field onBeforeDamage? fun(self: table, target: salvo.Body, info: salvo.DamageInfo) # Before each blow takes health. It may change `info.amount` and `info.impulse`.
---@field onRevive? fun(self: table, target: salvo.Body) # After `revive`. Its timers ended when it died.
---@field onDamage? fun(self: table, target: salvo.Body, info: salvo.DamageInfo) # After each blow, the last included, once the present message has ended. The health has been taken.
---@field onDeath? fun(self: table, target: salvo.Body, info: salvo.DamageInfo) # Last, and once. `remove` does not send it.
---@field onUpdate? fun(self: table, target: salvo.Body, dt: number) # At the end of every step.
---@field onReload? fun(self: table, target: salvo.Body) # After its definition or one of its components was reloaded.

---@class salvo.StatusMessages
---@field onApply? fun(self: table, target: salvo.Body) # At each `apply`, with the stacks and the source up to date.
---@field onTick? fun(self: table, target: salvo.Body) # After each period, and after the tick's own `damage`.
---@field onEnd? fun(self: table, target: salvo.Body, reason: "expired"|"cleared"|"died") # Last, and once. At a death it comes before `onDeath`. `remove` does not send it.

---@class salvo.SceneMessages
---@field setup? fun(self: table, world: salvo.World) # Once, when its world has been made.
---@field onUpdate? fun(self: table, world: salvo.World, dt: number) # Before each step.
---@field onFinish? fun(self: table, world: salvo.World) # When the run ends.
---@field onReload? fun(self: table, world: salvo.World) # After its script was reloaded.

---@class salvo.EffectMessages

---@alias salvo.Vector salvo.Vec3|number[]|{ x: number, y: number, z: number? }
---@alias salvo.Quaternion salvo.Rotation|number[]|{ x: number, y: number, z: number, w: number }

---An immutable vector.
---@class salvo.Vec3
---@field x number # Also `v[1]`.
---@field y number # Also `v[2]`.
---@field z number # Also `v[3]`.
---@field [integer] number
---@field unpack fun(self: salvo.Vec3): number, number, number
---@field length fun(self: salvo.Vec3): number
---@field lengthSquared fun(self: salvo.Vec3): number
---@field distance fun(self: salvo.Vec3, other: salvo.Vector): number
---@field normalized fun(self: salvo.Vec3): salvo.Vec3 # The same direction at length 1. Zero stays zero.
---@field dot fun(self: salvo.Vec3, other: salvo.Vector): number
---@field cross fun(self: salvo.Vec3, other: salvo.Vector): salvo.Vec3
---@field angleTo fun(self: salvo.Vec3, other: salvo.Vector): number # 0 to 180, or 0 if either is zero.
---@field lerp fun(self: salvo.Vec3, other: salvo.Vector, fraction: number): salvo.Vec3 # Itself at 0 and `other` at 1. It is not clamped.
---@field reflected fun(self: salvo.Vec3, normal: salvo.Vector): salvo.Vec3 # Mirrored as by a bounce. The normal may have any length but 0.
---@field rotatedTowards fun(self: salvo.Vec3, other: salvo.Vector, maxDegrees: number, up?: salvo.Vector): salvo.Vec3 # Turned towards `other` by at most that angle, keeping its length. If they are opposite it turns about `up` [+y]. If either is zero it is unchanged.
---@field rotated fun(self: salvo.Vec3, axisOrRotation: salvo.Vector|salvo.Quaternion, degrees?: number): salvo.Vec3 # Turned anticlockwise, as seen from the axis's tip. With a rotation, the same as `rotation * v`.
---@operator add(salvo.Vector): salvo.Vec3
---@operator sub(salvo.Vector): salvo.Vec3
---@operator mul(number|salvo.Vector): salvo.Vec3
---@operator div(number|salvo.Vector): salvo.Vec3
---@operator unm: salvo.Vec3

---An immutable unit quaternion. The identity looks along -z with +y up.
---@class salvo.Rotation
---@field x number # Also `r[1]`.
---@field y number # Also `r[2]`.
---@field z number # Also `r[3]`.
---@field w number # Also `r[4]`.
---@field unpack fun(self: salvo.Rotation): number, number, number, number
---@field inverse fun(self: salvo.Rotation): salvo.Rotation # The rotation that undoes it.
---@field forward fun(self: salvo.Rotation): salvo.Vec3 # Where it takes -z.
---@field up fun(self: salvo.Rotation): salvo.Vec3 # Where it takes +y.
---@field right fun(self: salvo.Rotation): salvo.Vec3 # Where it takes +x.
---@operator mul(salvo.Rotation): salvo.Rotation
---@operator mul(salvo.Vector): salvo.Vec3

---@class salvo.HeightfieldOptions
---@field heights number[]|string # Row by row, along +x and then +z. A string is of little-endian floats.
---@field columns integer # How many heights a row has.
---@field cellSize? number # From each height to the next [1].
---@field materials? (string|false)[] # One for each cell, with at most 254 different names.
---@field holes? integer[] # The cells to leave out, counted from 1 row by row.

---@class salvo.MeshOptions
---@field materials? (string|false)[] # One for each triangle, reported as `hit.material`. `false` is none.

---@class salvo.CompoundPart
---@field shape? salvo.Shape
---@field position? salvo.Vector
---@field rotation? salvo.Quaternion
---@field name? string # A hit zone (hitbox), reported as `hit.part`.
---@field material? string # Reported as `hit.material`, unless the triangle has its own.

---Immutable geometry, which any number of bodies and worlds can share.
---@class salvo.Shape
---@field kind "sphere"|"capsule"|"box"|"plane"|"hull"|"heightfield"|"mesh"|"compound"
---@field center salvo.Vec3 # Of its bounds.
---@field size salvo.Vec3 # Of its bounds.
---@field triangleCount integer # Of a mesh, or of a heightfield with its holes filled. Otherwise 0.

---@alias salvo.EventType "launch"|"collision"|"explode"|"destroy"|"damage"|"death"|"impulse"|"effect"|"detach"|"fire"|"anim"|"custom"|"error"|"ray"|"enter"|"leave"

---@class salvo.WorldOptions
---@field seed? integer # Of every random stream in it [the engine's].
---@field gravity? number # It pulls against `up`. [`9.81`]
---@field up? salvo.Vector # [`{ 0, 1, 0 }`]
---@field plane? "xy"|"xz" # Keeps spread, splits and tumbles flat, for a 2D game.
---@field bounds? { min: salvo.Vector, max: salvo.Vector } # Ends the shots that leave the field.
---@field wind? salvo.Vector # For `BallisticMovement`. [`{ 0, 0, 0 }`]
---@field airDensity? number # For `BallisticMovement`. [`1.225`]
---@field speedOfSound? number # For `BallisticMovement`. [`340.3`]
---@field maxProjectiles? integer # See the limits.
---@field maxTimers? integer # See the limits.
---@field maxEventChain? integer # See the limits.
---@field history? number # Seconds of the bodies' past to keep, for lag compensation. [`0`]
---@field maxReplayEvents? integer # See the limits.
---@field events? salvo.EventType[] # The event types to keep [all].
---@field tracker? fun(world: salvo.World, center: salvo.Vec3, radius: number): salvo.Body[] # Finds the targets, in place of the search for everything that seeks, senses or blasts.
---@field onError? fun(err: salvo.Error) # Gets errors in callbacks.
---@field data? table # Becomes `world.data`.

---@class salvo.World: salvo.Actor
---@field step fun(self: salvo.World, dt: number) # Advances it.
---@field time number # Inside a callback, the event's own instant, which all positions are of too.
---@field stepStart number # The present step's start. Between steps it is `time`.
---@field stepEnd number # The present step's end. Between steps it is `time`.
---@field predicting boolean # A prediction is running, so scripts should change nothing that outlasts it.
---@field projectileCount integer
---@field projectiles fun(self: salvo.World): salvo.Projectile[] # The live ones, in launch order.
---@field find fun(self: salvo.World, id: integer): salvo.Handle? # The live projectile, collider, target, weapon or other object, or nil.
---@field hash fun(self: salvo.World): integer # The same for the same scripts, seed and inputs. It covers the simulation, not Lua tables.
---@field emit fun(self: salvo.World, name: string, data?: any, options?: { key: string|integer|nil }) # Sends the host a `custom` event. A `key` replaces the one that it would get.
---@field effect fun(self: salvo.World, name: string|salvo.Definition, position: salvo.Vector, options?: { normal: salvo.Vector?, key: string|integer|nil }) # Sends the host an `effect` event.
---@field events fun(self: salvo.World): salvo.Event[] # The last step's events.
---@field replayEvents fun(self: salvo.World): salvo.Event[], salvo.Event[], boolean # What replays have cancelled and added since the last call, and whether that is all.
---@field replaying boolean # For hosts: the last step went over a time that was reached before.
---@field errors fun(self: salvo.World): salvo.Error[] # The errors since the last reload.
---@field sendMessage fun(self: salvo.World, name: string, ...: any) # Calls the running scene's function of that name, if any.
---@field seed integer # As the option, like the fields below.
---@field gravity number
---@field up salvo.Vec3
---@field plane? "xy"|"xz"
---@field wind salvo.Vec3
---@field airDensity number
---@field speedOfSound number
---@field history number
---@field launch fun(self: salvo.World, prefab: salvo.Prefab, options?: salvo.LaunchOptions): salvo.Projectile, string|boolean? # Nil and a reason if the world is full.
---@field predict fun(self: salvo.World, prefab: salvo.Prefab, options?: salvo.PredictOptions): salvo.Prediction # Flies a shot ahead, and changes nothing.
---@field solveAim fun(self: salvo.World, prefab: salvo.Prefab, options: salvo.SolveAimOptions): salvo.AimSolution?, string? # The direction that hits a target, or nil and a reason.
---@field raycast fun(self: salvo.World, origin: salvo.Vector, translation: salvo.Vector, options?: salvo.SweepOptions): salvo.Hit?, boolean? # The nearest hit, as for a hitscan weapon.
---@field sweep fun(self: salvo.World, origin: salvo.Vector, translation: salvo.Vector, radius: number, options?: salvo.SweepOptions): salvo.Hit?, boolean? # The same for a sphere.
---@field raycastAll fun(self: salvo.World, origin: salvo.Vector, translation: salvo.Vector, options?: salvo.SweepOptions): salvo.Hit[] # All hits, nearest first.
---@field sweepAll fun(self: salvo.World, origin: salvo.Vector, translation: salvo.Vector, radius: number, options?: salvo.SweepOptions): salvo.Hit[] # The same for a sphere.
---@field overlap fun(self: salvo.World, position: salvo.Vector, volume: number|salvo.Shape, options?: salvo.OverlapOptions): salvo.Hit[] # A hit for each body that a sphere of that radius, or a shape, overlaps.
---@field sweepBlade fun(self: salvo.World, from: table, to: table, options?: salvo.BladeOptions): salvo.Hit[] # Each body's first hit, in order, as a blade turns the short way between two `{ hilt, tip }` poses.
---@field findTargets fun(self: salvo.World, center: salvo.Vector, radius: number, options?: salvo.SearchOptions): salvo.Body[] # The targets in range, nearest first.
---@field findProjectiles fun(self: salvo.World, center: salvo.Vector, radius: number): salvo.Projectile[] # The same for projectiles.
---@field addCollider fun(self: salvo.World, options: salvo.ColliderOptions): salvo.Body # An obstacle.
---@field addAnchor fun(self: salvo.World, options?: salvo.ColliderOptions): salvo.Body # A collider with no shape, for a host's moving surface.
---@field addTarget fun(self: salvo.World, definition?: string|salvo.Definition|salvo.TargetOptions, options?: salvo.TargetOptions): salvo.Body # Something to seek and hurt. It takes a definition, options, or both.
---@field addObject fun(self: salvo.World, kind: string, definition?: string|salvo.Definition, options?: salvo.ObjectOptions): salvo.Object # Makes one of a kind that `salvo.kind` added.
---@field addWeapon fun(self: salvo.World, weapon: string|salvo.Definition, options?: salvo.WeaponOptions): salvo.Weapon
---@field addInventory fun(self: salvo.World, weapons: (string|salvo.Definition)[], options?: salvo.InventoryOptions): salvo.Inventory
---@field addZone fun(self: salvo.World, definition?: string|salvo.Definition|salvo.ZoneOptions, options?: salvo.ZoneOptions): salvo.Zone # It takes a definition, options, or both. Options win.
---@field zones fun(self: salvo.World): salvo.Zone[] # All of them, oldest first.
---@field play fun(self: salvo.World, pattern: string|salvo.Definition, options?: salvo.PlayOptions): salvo.Timer # Runs it up to its first wait. `cancel()` on the result stops it, and leaves its shots.
---@field cancelShots fun(self: salvo.World, options?: salvo.CancelOptions): integer # Destroys every projectile that fits, and counts them.
---@field snapshot fun(self: salvo.World, reuse?: salvo.Snapshot): salvo.Snapshot # Its whole state. Giving an old one reuses that one's memory.
---@field restore fun(self: salvo.World, snapshot: salvo.Snapshot) # Goes back, or forward, to any of its snapshots.
---@field syncTest fun(self: salvo.World, ticks: integer) # Each step first replays this many, and raises if they differ. 0 stops, after a last check.
---@field save fun(self: salvo.World, options?: salvo.SaveOptions): string # The same state, as bytes for any machine.
---@field replicate fun(self: salvo.World, options: salvo.ReplicateOptions) # Makes it a server or a client.
---@field cosmetic boolean # Damage is reported, and changes no target's health. Can be assigned.
---@field launchShot fun(self: salvo.World, prefab: string|salvo.Definition, options?: salvo.ShotOptions): salvo.Projectile?, (string|boolean)? # A launch that has a record. A client launches only what it predicts, and otherwise gives nil.
---@field takeRecords fun(self: salvo.World): string[] # A server's records since the last call, in order.
---@field receiveRecord fun(self: salvo.World, record: string): salvo.RecordOutcome # Gives a client one of them.
---@field readRecord fun(self: salvo.World, record: string): salvo.Shot # What a record holds. It changes nothing, and needs no role.
---@field shotCount fun(self: salvo.World, shooter: integer): integer # The number of the last shot of the owner with that `userId`.
---@field skipShots fun(self: salvo.World, shooter: integer, count: integer) # Raises a server's count to a client's, by up to 1,000. It never lowers it.

---@class salvo.LaunchOptions
---@field position? salvo.Vector # [`{ 0, 0, 0 }`]
---@field direction? salvo.Vector # Of any length. [`{ 0, 0, -1 }`]
---@field rewind? number # It left this many seconds ago, and catches up. A second result tells whether that was clamped.
---@field outrunsHistory? boolean # The rewind is not clamped to the history [false].
---@field lookAt? salvo.Vector|salvo.Solid # A point or a target, instead of a direction.
---@field speed? number # [the prefab's `startSpeed`]
---@field inheritVelocity? salvo.Vector # Is added.
---@field with? (table|string)[] # Components for this shot alone, after the prefab's own.
---@field aim? salvo.Solid|salvo.Vector|false # A target or a point, for steering.
---@field owner? salvo.Handle # What it does not hit, unless the prefab has `hitsOwner`.
---@field team? salvo.Team # Seekers and fuses pass over its members. Friendly fire is on, unless the prefab has `hitsTeam = false` [the owner's team].
---@field weapon? salvo.Weapon|salvo.Object # Becomes `p.weapon`, and gives the defaults for `owner` and `team`.
---@field damageScale? number # Scales its damage, and that of its fragments. [`1`]
---@field data? table # The table is the projectile's own, not a copy.
---@field userId? integer # [`0`]

---@class salvo.PredictOptions: salvo.LaunchOptions
---@field dt? number # The length of a step. [`0.016666666666667`]
---@field maxTime? number # How long it follows the shot. [`60`]
---@field throughHits? boolean # Goes on after the first hit.

---@class salvo.Prediction
---@field points salvo.Vec3[] # The path.
---@field hit? salvo.Hit
---@field time number # How long it flew.

---@class salvo.SolveAimOptions: salvo.LaunchOptions
---@field target salvo.Solid|salvo.Vector
---@field velocity? salvo.Vector # Of a target that is a point.
---@field arc? "low"|"high" # [`"low"`]
---@field dt? number # As for `predict`.
---@field maxTime? number # As for `predict`.

---@class salvo.AimSolution
---@field direction salvo.Vec3
---@field point salvo.Vec3 # Where they meet.
---@field time number # Of the flight.
---@field missDistance? number # From `solveAim`.

---@class salvo.PastOptions
---@field at? number # A past time. A second result tells whether it was clamped [now].

---Which bodies a query meets.
---@class salvo.Filter
---@field mask? string[] # Layer names [all but `"projectiles"`].
---@field ignore? salvo.Handle # A body to pass through.

---@class salvo.SweepOptions: salvo.Filter, salvo.PastOptions
---@field onlyCover? boolean # Passes through the bodies with `givesCover = false`.

---@class salvo.OverlapOptions: salvo.Filter, salvo.PastOptions
---@field rotation? salvo.Quaternion # Of the shape.

---@class salvo.BladeOptions: salvo.Filter, salvo.PastOptions
---@field radius? number # The blade is a capsule of this radius.
---@field duration? number # How long the turn takes, while bodies move.

---@class salvo.SearchOptions: salvo.PastOptions
---@field mask? string[] # As for a sweep.
---@field direction? salvo.Vector # The axis of a cone.
---@field maxAngle? number # From that axis.
---@field enemiesOf? salvo.Handle # Only the enemies of this projectile, weapon or target.
---@field onlySeekable? boolean # Leaves out those with `seekable = false`.
---@field limit? integer # The most to find.
---@field measureTo? "center"|"surface" # [`"center"`]

---Which fields it has depends on its type.
---@class salvo.Event
---@field type salvo.EventType
---@field key integer|string # The same for the same happening in a replay.
---@field time number
---@field projectile? salvo.Projectile
---@field prefab? string
---@field position salvo.Vec3
---@field point salvo.Vec3
---@field name? string
---@field [string] any

---@class salvo.Error
---@field message string
---@field file? string
---@field line? integer
---@field traceback? string
---@field callback string # The function's name.
---@field prefab? string
---@field component? string
---@field definition? string # The component, or else the prefab.
---@field count integer # How often it has happened.

---@alias salvo.Team string|integer
---@alias salvo.Handle salvo.Projectile|salvo.Body|salvo.Object|salvo.Zone
---@alias salvo.Response "explode"|"destroy"|"nothing"|"stop"|"bounce"|"rigidbody"

---What has timers and a random stream.
---@class salvo.Actor
---@field data table # For the script's own values. Can be assigned.
---@field random fun(self: salvo.Actor, low?: number, high?: number): number # From 0 up to 1, or between the bounds. Each world and handle has a stream of its own.
---@field after fun(self: salvo.Actor, seconds: number, receiver: table|userdata, method: string, options?: salvo.TimerOptions): salvo.Timer # Calls `receiver:method(owner)` once, at the exact time.
---@field every fun(self: salvo.Actor, period: number, receiver: table|userdata, method: string, options?: salvo.TimerOptions): salvo.Timer # The same after each period, without drift.

---What every handle has.
---@class salvo.Entity: salvo.Actor
---@field id integer
---@field userId integer # 64 bits, for the host's use.
---@field alive boolean
---@field world salvo.World
---@field team? salvo.Team # Nil on a collider. Can be assigned.

---@class salvo.ColliderOptions
---@field shape? salvo.Shape # A target needs none.
---@field position? salvo.Vector
---@field rotation? salvo.Quaternion
---@field velocity? salvo.Vector # It moves by this.
---@field layer? string # [`"world"`]
---@field material? string # Hits report it.
---@field userId? integer # Hits report it.
---@field givesCover? boolean # If false, blasts and seekers' sight go through it. [`true`]
---@field data? table
---@field enabled? boolean # False adds it switched off [true].

---@class salvo.TargetOptions: salvo.ColliderOptions
---@field layer? string # [`"targets"`]
---@field center? salvo.Vector # The offset that is sought and measured to [the shape's centre].
---@field team? salvo.Team
---@field health? number # Without it the target reports damage and cannot die.
---@field ragdoll? string # The `death` event carries it.
---@field survivesDeath? boolean # It stays when it dies [false].
---@field seekable? boolean # If false, seekers and proximity fuses pass it over. [`true`]
---@field damageMultipliers? table<string, number> # Scales damage by its kind.
---@field onBeforeDamage? fun(target: salvo.Body, info: salvo.DamageInfo) # May change `info.amount` and `info.impulse`.
---@field onDamage? fun(target: salvo.Body, info: salvo.DamageInfo) # Runs once the present message has ended. The health has been taken by then.
---@field onDeath? fun(target: salvo.Body, info: salvo.DamageInfo) # Runs once the present message has ended.

---What bodies and targetable projectiles share.
---@class salvo.Solid: salvo.Entity
---@field position salvo.Vec3 # A change is a teleport. Can be assigned.
---@field rotation salvo.Rotation # A change is a teleport. Can be assigned.
---@field velocity salvo.Vec3 # Can be assigned.
---@field health? number # Nil if it cannot die. At 0 it dies. Can be assigned.
---@field center salvo.Vec3 # What is sought and measured to, in world space.
---@field layer string
---@field isTarget boolean
---@field seekable boolean # Seekers and fuses notice it. On a target it can be assigned.
---@field definition? salvo.Definition # A target's, or a projectile's prefab.
---@field getComponent fun(self: salvo.Solid, name: string|table): table? # That component's `self`.
---@field sendMessage fun(self: salvo.Solid, name: string, ...: any) # To its components and its definition, if it has one.
---@field damage fun(self: salvo.Solid, amount: number, options?: salvo.DamageOptions): number # For targets. It returns the amount that reached health.
---@field push fun(self: salvo.Solid, impulse: salvo.Vector, options?: salvo.PushOptions) # Sends the host an `impulse` event.
---@field closestPoint fun(self: salvo.Solid, point: salvo.Vector): salvo.Vec3 # On its shape.
---@field thickness fun(self: salvo.Solid, point: salvo.Vector, direction: salvo.Vector, limit?: number): number # How far a line from the point runs inside it.
---@field play fun(self: salvo.Solid, pattern: string|salvo.Definition, options?: salvo.PlayOptions): salvo.Timer # The same, carried by this.

---A collider or a target.
---@class salvo.Body: salvo.Solid
---@field damageMultipliers table<string, number> # By kind. To change one, assign a new table. Can be assigned.
---@field seekable boolean # False on a collider. Can be assigned.
---@field givesCover boolean # Can be assigned.
---@field apply fun(self: salvo.Body, status: string|salvo.Definition, options?: salvo.ApplyOptions): table? # Gives a target a status, and returns its `self`. The dead get none.
---@field stacks fun(self: salvo.Body, status: string|salvo.Definition): integer # 0 if it does not have the status.
---@field clearStatus fun(self: salvo.Body, status?: string|salvo.Definition): boolean # Ends one, or all. False if it had none.
---@field moveTo fun(self: salvo.Body, position: salvo.Vector, rotation?: salvo.Quaternion) # Sweeps it there over the next step.
---@field remove fun(self: salvo.Body)
---@field shape? salvo.Shape # Another undoes the pose. Can be assigned.
---@field enabled boolean # Nothing hits, finds or seeks it while this is false. Can be assigned.
---@field pose fun(self: salvo.Body, parts: salvo.PartPose[], options?: salvo.PoseOptions) # Moves its compound's parts there over the next step, as a skeleton moves hitboxes.
---@field hitboxes fun(self: salvo.Body, options?: salvo.PastOptions): salvo.Hitbox[], boolean? # Its parts in the world, as posed.
---@field revive fun(self: salvo.Body, health?: number) # Respawns a target [with the health that it was added with].

---@class salvo.PartPose
---@field position? salvo.Vector # In the body's frame [as it was].
---@field rotation? salvo.Quaternion # The same.

---@class salvo.PoseOptions
---@field teleport? boolean # The parts jump there [false].

---@class salvo.Hitbox
---@field shape salvo.Shape
---@field position salvo.Vec3
---@field rotation salvo.Rotation
---@field name? string # The hit zone.

---@class salvo.PushOptions
---@field point? salvo.Vector # Where it lands [the body's centre].
---@field projectile? salvo.Projectile # What did it.

---What the options of `damage` and the `info` of its messages share.
---@class salvo.Blow: salvo.PushOptions
---@field impulse? salvo.Vector # In N s.
---@field part? string # The hit zone.
---@field kind? string # Any name, which the event carries.
---@field source? salvo.Handle # Who is to blame [the projectile's owner].
---@field weapon? salvo.Weapon|salvo.Object # What to name as the weapon [the projectile's].

---@class salvo.DamageOptions: salvo.Blow
---@field damageScale? number # Scales the amount [the projectile's, or 1].

---@class salvo.DamageInfo: salvo.Blow
---@field amount number # After `damageScale` and the target's multiplier.
---@field weaponName? string # The name of the weapon's definition.
---@field impulse salvo.Vec3
---@field point salvo.Vec3

---@class salvo.ApplyOptions
---@field source? salvo.Handle # Who gets the credit for its damage [the projectile's or the weapon's owner].
---@field projectile? salvo.Projectile # Gives the defaults for `source`, `weapon` and `damageScale`.
---@field weapon? salvo.Weapon|salvo.Object
---@field damageScale? number
---@field duration? number # [the status's own]
---@field stacks? integer # How many to add [1].

---@class salvo.ReflectOptions
---@field owner? salvo.Handle # [the weapon's owner, or none]
---@field team? salvo.Team # [the weapon's or the owner's, or none]
---@field weapon? salvo.Weapon|salvo.Object # [none]
---@field direction? salvo.Vector # [straight back]
---@field speed? number # [as it is]
---@field aim? salvo.Solid|salvo.Vector|false # [its old owner, if it has an aim now]

---@class salvo.Hit
---@field point salvo.Vec3 # On the surface.
---@field normal salvo.Vec3 # Out of the surface.
---@field fraction number # Of the sweep, or for a collision of the step.
---@field time number # The world's.
---@field body? salvo.Body # What was hit. A host's own surface may have none.
---@field collider? salvo.Body # The body, if it is a collider.
---@field target? salvo.Body # The body, if it is a target.
---@field part? string # The hit zone.
---@field material? string # The triangle's, or else the part's, or else the body's.
---@field triangle? integer # Of a mesh or a heightfield, counted from 1 in the order given.
---@field userId integer # The body's.
---@field startedInside boolean # The sweep began inside the shape.
---@field projectile? salvo.Projectile # In a collision: what did the hitting.
---@field velocity salvo.Vec3 # In a collision: how fast it came.
---@field response salvo.Response # In a collision: what happens next. Can be assigned.
---@field push fun(self: salvo.Hit, impulse: salvo.Vector, options?: salvo.PushOptions) # An `impulse` event at the point.
---@field skip fun(self: salvo.Hit) # In a collision: it does not count, and the shot flies on.

---@class salvo.Projectile: salvo.Solid
---@field forward salvo.Vec3 # Can be assigned.
---@field owner? salvo.Body # Can be assigned.
---@field collisionRadius number # Can be assigned.
---@field maxLifeTime number|false # Can be assigned.
---@field damageScale number # Scales all the damage that names it as the `projectile`. Can be assigned.
---@field prefab salvo.Definition
---@field with? table[] # The components that its launch added. Pass it on to give fragments the same.
---@field weapon? salvo.Weapon|salvo.Object # What fired it.
---@field age number # Seconds since the launch.
---@field timeScale number # The rate of its own time, which a zone can change.
---@field generation integer # 0, or one more than the projectile that launched it.
---@field state "flying"|"stopped"|"attached"|"rigidbody"
---@field attachedTo? salvo.Body # The body that it rides on.
---@field aim? salvo.Body|salvo.Vec3 # A target or a point.
---@field aimTarget? salvo.Body # Nil if the aim is a point.
---@field aimPoint? salvo.Vec3 # Where the aim is.
---@field steering? string # The active steering's name.
---@field predicting boolean # It is a prediction's ghost.
---@field explode fun(self: salvo.Projectile)
---@field destroy fun(self: salvo.Projectile)
---@field getPosition fun(self: salvo.Projectile): number, number, number # With no allocation.
---@field getVelocity fun(self: salvo.Projectile): number, number, number # With no allocation.
---@field setAim fun(self: salvo.Projectile, aim: salvo.Solid|salvo.Vector|nil) # An aim at a dead target becomes nil.
---@field setSteering fun(self: salvo.Projectile, component: string|table|nil) # By name, definition or `self`. Nil flies straight.
---@field launch fun(self: salvo.Projectile, prefab: salvo.Prefab, options?: salvo.LaunchOptions): salvo.Projectile, string? # Passes on position, forward, owner, team, aim, weapon and `damageScale`. `aim = false` drops the aim.
---@field addAcceleration fun(self: salvo.Projectile, acceleration: salvo.Vector) # Adds to a standing acceleration on top of any steering.
---@field attach fun(self: salvo.Projectile, body: salvo.Solid) # Rides along with a collider or target.
---@field detach fun(self: salvo.Projectile)
---@field hasHit fun(self: salvo.Projectile, target: salvo.Solid): boolean # Whether it has hit the target, and so now passes through it.
---@field markHit fun(self: salvo.Projectile, target: salvo.Solid) # Counts the target as hit, so that it passes through it.
---@field rangeBetween fun(self: salvo.Projectile, launchPoint: salvo.Vector, point: salvo.Vector): number # The distance between the two, leaving out its teleports. It is for damage falloff.
---@field reflect fun(self: salvo.Projectile, options?: salvo.ReflectOptions) # Turns it round, for another side.
---@field clearHits fun(self: salvo.Projectile) # Lets it hit again the targets that it has passed.
---@field detachChild fun(self: salvo.Projectile, component: table, linger?: number) # Takes a child's `self`: a `detach` event.
---@field watch fun(self: salvo.Projectile, radius: number, receiver: table, method: string, options?: salvo.WatchOptions): salvo.Timer # Calls `receiver:method(p, target)` when an enemy's centre comes within the radius. It fires again until it is cancelled: once for each enemy, and again for one that leaves and comes back.

---@class salvo.TimerOptions
---@field awaitsInput? boolean # If it is due at a step's end, it waits for the next step.
---@field args? any[] # Further arguments for the method, up to 250. `table.pack` keeps nils.

---@class salvo.WatchOptions
---@field closest? boolean # At the closest approach, instead of on entry.
---@field mask? string[] # As for a sweep.
---@field searchPeriod? number # Spaces out the search for new enemies [every step].
---@field args? any[] # Further arguments for the method, after the enemy.

---@class salvo.Timer
---@field alive boolean # False once it has ended, which it does with its owner.
---@field cancel fun(self: salvo.Timer)

---@class salvo.ObjectOptions
---@field state? table # Keys that the object lacks are read from and written to this.
---@field owner? salvo.Handle
---@field team? salvo.Team
---@field userId? integer
---@field data? table

---An object of a kind that scripts define. Other keys reach its state.
---@class salvo.Object: salvo.Entity
---@field kind string
---@field definition salvo.Definition
---@field settings table # The definition's present values.
---@field owner? salvo.Body # Can be assigned.
---@field getComponent fun(self: salvo.Object, name: string|table): table? # That component's `self`.
---@field sendMessage fun(self: salvo.Object, name: string, ...: any) # To its components and its definition.
---@field emit fun(self: salvo.Object, type: "fire"|"anim", fields: table) # Sends the host an event.
---@field wantSteps fun(self: salvo.Object, wants: boolean) # Whether its state gets `onStepStart` and `onStepEnd`.
---@field remove fun(self: salvo.Object)

---@alias salvo.WeaponStateName "none"|"equipping"|"idle"|"firing"|"reloading"|"unequipping"
---@alias salvo.Mode integer|string

---@class salvo.InventoryOptions
---@field owner? salvo.Handle # The aim and the shots pass through it.
---@field team? salvo.Team # [the owner's]
---@field userId? integer
---@field data? any

---@class salvo.WeaponOptions: salvo.InventoryOptions
---@field currentAmmoInClip? integer # [full]
---@field currentAmmo? integer # [full]

---Each field that a modifier can set also reads back, as it is in force in mode 1.
---@class salvo.Weapon: salvo.Object
---@field [string] any
---@field name string
---@field state salvo.WeaponStateName
---@field mode integer # The one that is firing or reloading, or that last was.
---@field modeCount integer
---@field currentAmmoInClip number # Of mode 1, and `math.huge` without a limit. Can be assigned.
---@field currentAmmo number # Mode 1's reserve, and `math.huge` without a limit. Can be assigned.
---@field fireAnimBool boolean # True while firing.
---@field eye salvo.Vec3
---@field direction salvo.Vec3
---@field aimPoint salvo.Vec3 # What is under the crosshair. Reading it casts a ray.
---@field aimTarget? salvo.Body # The target under the crosshair.
---@field modifiers string[] # The names of those in force, oldest first.
---@field rewind number # Seconds in the past at which it aims and hits, for lag compensation. Can be assigned.
---@field inventory? salvo.Inventory
---@field equip fun(self: salvo.Weapon): boolean
---@field unequip fun(self: salvo.Weapon): boolean
---@field startFiring fun(self: salvo.Weapon, mode?: salvo.Mode): boolean # Fires a ready weapon at once.
---@field stopFiring fun(self: salvo.Weapon, mode?: salvo.Mode): boolean
---@field reload fun(self: salvo.Weapon, mode?: salvo.Mode): boolean
---@field onEquipFinished fun(self: salvo.Weapon): boolean # The host's animation has ended.
---@field onUnequipFinished fun(self: salvo.Weapon): boolean # The host's animation has ended.
---@field onReloadFinished fun(self: salvo.Weapon): boolean # The host's animation has ended.
---@field setEye fun(self: salvo.Weapon, position: salvo.Vector, direction: salvo.Vector)
---@field setBlade fun(self: salvo.Weapon, hilt: salvo.Vector, tip: salvo.Vector) # It moves there over the next step.
---@field getBlade fun(self: salvo.Weapon): salvo.Vec3?, salvo.Vec3? # The hilt and the tip.
---@field shoot fun(self: salvo.Weapon, mode?: salvo.Mode, launchOptions?: salvo.LaunchOptions): boolean
---@field play fun(self: salvo.Weapon, pattern: any, options?: table): salvo.Timer # Plays a bullet pattern from its eye, until it is removed.
---@field canShoot fun(self: salvo.Weapon, mode?: salvo.Mode): boolean # Whether the state, the clip and the cooldown allow a shot.
---@field isTriggerHeld fun(self: salvo.Weapon, mode?: salvo.Mode): boolean
---@field previewLaunch fun(self: salvo.Weapon, mode?: salvo.Mode): salvo.Prefab?, salvo.LaunchOptions? # For `world:predict`.
---@field getAim fun(self: salvo.Weapon, mode?: salvo.Mode): number, number, number # The yaw, pitch and spread of a shot that left now.
---@field getAmmo fun(self: salvo.Weapon, mode?: salvo.Mode): number, number # The clip and the reserve.
---@field addAmmo fun(self: salvo.Weapon, count: integer, mode?: salvo.Mode): integer # Gives how many it had room for.
---@field getField fun(self: salvo.Weapon, field: string, mode?: salvo.Mode): any # The value in force.
---@field addModifier fun(self: salvo.Weapon, name: string, fields: table, seconds?: number, mode?: salvo.Mode) # With no mode it changes all. `fields` may have `multiply` and `add`.
---@field removeModifier fun(self: salvo.Weapon, name: string): boolean
---@field modifierTimeLeft fun(self: salvo.Weapon, name: string): number?

---@class salvo.ShotAim
---@field mode integer
---@field yaw number # Degrees to the right of the crosshair. Can be assigned.
---@field pitch number # Degrees above it. Can be assigned.
---@field spread number # It starts as `aimSpread`. Can be assigned.

---@class salvo.WeaponMessages
---@field onTrigger? fun(self: table, w: salvo.Weapon, mode: integer, down: boolean) # At each press and release, in any state.
---@field onAimShot? fun(self: table, w: salvo.Weapon, shot: salvo.ShotAim) # Change `shot`, and nothing else: previews ask too. A shot asks before its `onFire`.
---@field onFire? fun(self: table, w: salvo.Weapon, mode: integer) # A shot has been paid for, and is about to leave.
---@field onShot? fun(self: table, w: salvo.Weapon, p: salvo.Projectile) # After each projectile's launch.
---@field onHit? fun(self: table, w: salvo.Weapon, hit: salvo.Hit) # An instant hit, a beam or the blade has landed.
---@field onStateChange? fun(self: table, w: salvo.Weapon, state: salvo.WeaponStateName)
---@field onUpdate? fun(self: table, w: salvo.Weapon, dt: number) # Every tick, in any state.
---@field onReload? fun(self: table, w: salvo.Weapon) # After a hot reload of its script. It is not about ammo.

---@class salvo.Inventory: salvo.Object
---@field weapons salvo.Weapon[] # A new list each time.
---@field currentWeapon? salvo.Weapon
---@field currentWeaponIndex? integer
---@field rewind number # Is passed on to its weapons. Can be assigned.
---@field select fun(self: salvo.Inventory, slot: integer): boolean
---@field next fun(self: salvo.Inventory): boolean
---@field previous fun(self: salvo.Inventory): boolean
---@field add fun(self: salvo.Inventory, weapon: string|salvo.Definition, options?: salvo.WeaponOptions): salvo.Weapon
---@field equip fun(self: salvo.Inventory): boolean
---@field unequip fun(self: salvo.Inventory): boolean
---@field startFiring fun(self: salvo.Inventory, mode?: salvo.Mode): boolean # The trigger stays held through a switch.
---@field stopFiring fun(self: salvo.Inventory, mode?: salvo.Mode): boolean
---@field reload fun(self: salvo.Inventory, mode?: salvo.Mode): boolean
---@field setEye fun(self: salvo.Inventory, position: salvo.Vector, direction: salvo.Vector)
---@field setBlade fun(self: salvo.Inventory, hilt: salvo.Vector, tip: salvo.Vector)

---@class salvo.ZoneOptions
---@field shape? salvo.Shape # Required. Any but a mesh or a heightfield. A plane stands for all behind it.
---@field position? salvo.Vector
---@field rotation? salvo.Quaternion
---@field velocity? salvo.Vector # It moves by this.
---@field attachedTo? salvo.Solid # It rides on this projectile or body, never notices it, and ends with it.
---@field acceleration? salvo.Vector # Of projectiles inside, in m/s² along the world's axes.
---@field pull? number # The same towards its position, at any distance. Below 0 it repels. Up to 1e6.
---@field timeScale? number # The rate of time for projectiles inside, from 0.001 to 1000 [1].
---@field maxLifeTime? number|false # It is then removed [never].
---@field team? salvo.Team
---@field affects? "enemies"|"friends"|"all" # Of its team. With no team, all are enemies [enemies].
---@field mask? string[] # The layers of the targets that it notices, and `"projectiles"` [all].
---@field onEnter? fun(zone: salvo.Zone, other: salvo.Projectile|salvo.Body) # A zone with these two cannot be saved.
---@field onLeave? fun(zone: salvo.Zone, other: salvo.Projectile|salvo.Body)
---@field userId? integer
---@field data? table

---A region that acts on projectiles, and notices them and targets.
---@class salvo.Zone: salvo.Entity
---@field team? salvo.Team
---@field position salvo.Vec3 # A change is a teleport, and takes effect at once. Can be assigned.
---@field rotation salvo.Rotation # Can be assigned.
---@field velocity salvo.Vec3 # Can be assigned.
---@field acceleration salvo.Vec3 # Can be assigned.
---@field pull number # Can be assigned.
---@field timeScale number # Can be assigned.
---@field attachedTo? salvo.Projectile|salvo.Body
---@field definition? salvo.Definition
---@field targets fun(self: salvo.Zone): salvo.Body[] # Those inside, oldest first.
---@field projectiles fun(self: salvo.Zone): salvo.Projectile[] # The same for projectiles.
---@field moveTo fun(self: salvo.Zone, position: salvo.Vector, rotation?: salvo.Quaternion) # Sweeps it there over the next step.
---@field remove fun(self: salvo.Zone)
---@field getComponent fun(self: salvo.Zone, name: string|table): table? # That component's `self`.
---@field sendMessage fun(self: salvo.Zone, name: string, ...: any) # To its components and its definition, if it has one.

---@class salvo.ZoneMessages
---@field onAdd? fun(self: table, zone: salvo.Zone) # During `addZone`, with its position, team and `data` set.
---@field onEnter? fun(self: table, zone: salvo.Zone, other: salvo.Projectile|salvo.Body) # When it first touches the zone.
---@field onLeave? fun(self: table, zone: salvo.Zone, other: salvo.Projectile|salvo.Body) # When it is clear of the zone, changes sides or the zone ends. Not when it ends itself.
---@field onUpdate? fun(self: table, zone: salvo.Zone, dt: number) # At the end of every step.
---@field onReload? fun(self: table, zone: salvo.Zone) # After its definition or one of its components was reloaded.

---@alias salvo.Amount number|string|fun(v: table): number
---@alias salvo.Measure salvo.Amount|table
---@alias salvo.Step table

---@class salvo.Steps
---@field fire fun(fields?: salvo.FireFields): salvo.Step # Launches one shot, or a ring, a fan or a stack of them.
---@field wait fun(seconds: salvo.Amount): salvo.Step
---@field loop fun(steps: table): salvo.Step # Repeats its steps `times` times, or for ever. `counter` renames its `i`.
---@field together fun(branches: salvo.Step[]): salvo.Step # Runs each step or list side by side, and waits for them all.
---@field call fun(pattern: string|salvo.Definition, args?: table<string, salvo.Amount>): salvo.Step # Runs another pattern in this place, and waits for it.
---@field turn fun(fields: { angle: salvo.Measure?, pitch: salvo.Measure?, over: salvo.Amount? }): salvo.Step # Changes the heading.
---@field changeSpeed fun(fields: { speed: salvo.Measure, over: salvo.Amount? }): salvo.Step # Changes the speed along the heading.
---@field accelerate fun(fields: { x: salvo.Measure?, y: salvo.Measure?, z: salvo.Measure?, over: salvo.Amount? }): salvo.Step # Changes the drift: a second velocity, along the world's axes.
---@field vanish fun(): salvo.Step # Ends the play, and destroys a projectile that carries it.
---@field aimed fun(degrees?: salvo.Amount): salvo.Measure # From the way to the aim.
---@field relative fun(amount?: salvo.Amount): salvo.Measure # From the present heading, speed or drift of what is playing.
---@field following fun(amount?: salvo.Amount): salvo.Measure # In `fire`: from the last shot. A first shot takes the default.
---@field perSecond fun(rate?: salvo.Amount): salvo.Measure # In a change: a rate, in place of a goal.

---@class salvo.FireFields
---@field prefab? salvo.Prefab # [the pattern's]
---@field angle? salvo.Measure # In degrees [`aimed()`].
---@field pitch? salvo.Measure # In degrees [0, measured as `angle` is].
---@field speed? salvo.Measure # [the prefab's `startSpeed`]
---@field ring? salvo.Amount # This many, evenly round the circle, starting at `angle`.
---@field cone? salvo.Amount # In 3D: the ring goes round the shot's direction, this many degrees from it.
---@field fan? salvo.Amount # This many, centred on `angle`.
---@field arc? salvo.Amount # The degrees from a fan's first shot to its last.
---@field stack? salvo.Amount # This many in each direction.
---@field speedStep? salvo.Amount # How much faster each of a stack is than the one before.
---@field distance? salvo.Amount # How far along its way each shot starts [0].
---@field play? string|salvo.Definition|salvo.Step[] # A pattern, or steps, for each shot to play.
---@field args? table<string, salvo.Amount> # For that pattern.

---@class salvo.PlayOptions
---@field position? salvo.Vector # On a body or weapon, it is right, up and forward of that [zero].
---@field direction? salvo.Vector # Its first heading, in the same axes [the pattern's, or a weapon's own].
---@field aim? salvo.Solid|salvo.Vector # What `aimed` points at. With none, or once it is gone, that is the heading.
---@field rank? number # The difficulty, for the steps to use [0.5].
---@field args? table<string, number>
---@field owner? salvo.Handle # Of its shots [a body that carries it].
---@field team? salvo.Team # Of its shots [the owner's].
---@field userId? integer # Of its shots.

---@class salvo.CancelOptions
---@field center? salvo.Vector
---@field radius? number # Only those whose centres are this near [everywhere].
---@field team? salvo.Team # Only this team's.
---@field owner? salvo.Handle # Only this owner's.

---@class salvo.SaveOptions
---@field shapes? salvo.Shape[] # Shapes to name instead of storing, such as the level.

---@class salvo.LoadOptions
---@field shapes? salvo.Shape[] # Those that the save only names, in any order.
---@field tracker? fun(world: salvo.World, center: salvo.Vec3, radius: number): salvo.Body[] # As in `newWorld` [the scene's].
---@field onError? fun(err: salvo.Error) # As in `newWorld` [the scene's].

---@class salvo.Snapshot
---@field time number # The world's, when it was taken.
---@field world salvo.World
---@field hash fun(self: salvo.Snapshot): integer # Covers the scripts' state too, which `world:hash()` does not.
---@field diff fun(self: salvo.Snapshot, other: salvo.Snapshot): string? # Names the first object and field that differ, or gives nil.

---@alias salvo.RecordOutcome "new"|"confirmed"|"corrected"|"duplicate"

---@class salvo.ReplicateOptions
---@field role "server"|"client"
---@field predicts? integer[] # The `userId` of each shooter whose shots a client fires at once [none].
---@field timeout? number # Seconds after which a prediction with no record is cancelled, up to 60 [1].
---@field tolerance? number # How far apart a prediction and its record may be after 100 m [0.05].

---@class salvo.ShotOptions: salvo.LaunchOptions
---@field predicted? boolean # The owner's client launches it too. Give it on both sides [false].

---@class salvo.Shot
---@field shooter integer # The owner's `userId`, or 0.
---@field number integer # From 1, among the shooter's if it is `predicted`, and else among all that are not.
---@field predicted boolean # True of every shot of a weapon that has an owner.
---@field time number # When it left, by the server's clock, less its `rewind`.
---@field seed integer
---@field weapon? string
---@field mode? integer # Nil for `launchShot`.
---@field announces? boolean # It raises a `fire` event.
---@field volleys table[] # One for each launcher, with the fields of the format.

return salvo
