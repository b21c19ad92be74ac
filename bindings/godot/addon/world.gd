@abstract class_name SalvoWorld
extends Node
## A simulation and its scripts. Add a [SalvoWorld3D] or a [SalvoWorld2D].
##
## Each event is a signal with a Dictionary of the fields of salvo_event, and also [code]prefab_name[/code],
## [code]body_node[/code] and [code]source_node[/code].

signal launched(event: Dictionary)
signal collided(event: Dictionary)
signal exploded(event: Dictionary)
signal destroyed(event: Dictionary)
signal damaged(event: Dictionary)
signal died(event: Dictionary)
signal pushed(event: Dictionary)
signal effect_played(event: Dictionary)
signal detached(event: Dictionary)
signal fired(event: Dictionary)
signal animated(event: Dictionary)
signal custom_event(event: Dictionary)
signal script_failed(event: Dictionary)
signal ray_traced(event: Dictionary)
signal zone_entered(event: Dictionary)
signal zone_left(event: Dictionary)
## After each step's events.
signal stepped
signal scripts_reloaded
## After [method restore] and [method load_save].
signal restored

const GROUP := &"salvo_worlds"
const RELOAD_MILLISECONDS := 250
const SIGNALS: Dictionary[int, StringName] = {
	SalvoEngine.EVENT_LAUNCH: &"launched",
	SalvoEngine.EVENT_COLLISION: &"collided",
	SalvoEngine.EVENT_EXPLODE: &"exploded",
	SalvoEngine.EVENT_DESTROY: &"destroyed",
	SalvoEngine.EVENT_DAMAGE: &"damaged",
	SalvoEngine.EVENT_DEATH: &"died",
	SalvoEngine.EVENT_IMPULSE: &"pushed",
	SalvoEngine.EVENT_EFFECT: &"effect_played",
	SalvoEngine.EVENT_DETACH: &"detached",
	SalvoEngine.EVENT_FIRE: &"fired",
	SalvoEngine.EVENT_ANIM: &"animated",
	SalvoEngine.EVENT_CUSTOM: &"custom_event",
	SalvoEngine.EVENT_ERROR: &"script_failed",
	SalvoEngine.EVENT_RAY: &"ray_traced",
	SalvoEngine.EVENT_ENTER: &"zone_entered",
	SalvoEngine.EVENT_LEAVE: &"zone_left",
}
## The events that bodies and weapons pass on as signals of their own.
const MEMBER_EVENTS := (
	1 << SalvoEngine.EVENT_DAMAGE
	| 1 << SalvoEngine.EVENT_DEATH
	| 1 << SalvoEngine.EVENT_IMPULSE
	| 1 << SalvoEngine.EVENT_FIRE
	| 1 << SalvoEngine.EVENT_ANIM
)

## A folder of Lua files, or one file. It may be empty.
@export_dir var scripts := "res://salvo"
## A salvo.scene to start. It then makes the world, and the settings of the group World do not apply.
@export var scene := ""
## Steps in each physics tick, after the nodes of the usual priority. Otherwise call [method step].
@export var auto_step := true
## Loads scripts again as you save them, in a game that was not exported.
@export var reload_on_save := true
@export_range(1, 256) var thread_count := 1
@export_group("World")
@export var random_seed := 0
@export_custom(PROPERTY_HINT_NONE, "suffix:m/s²") var gravity := 9.81
## How much of the bodies' past to keep, for lag compensation.
@export_range(0, 60, 0.01, "suffix:s") var history := 0.0
## Other fields of salvo_world_def, such as wind, in Salvo's units.
@export var options: Dictionary[String, Variant] = {}

## The C interface, in metres. It has a world from when this node first enters the tree.
var engine := SalvoEngine.new()

var _members: Dictionary[int, SalvoMember] = {}
var _by_id: Dictionary[int, SalvoMember] = {}
var _functions: Dictionary[String, Callable] = {}
var _has_engine := false
var _has_world := false
var _is_stepping := false
var _next_reload := 0
var _failed_digest := ""


## The world that a node belongs to: the one in the smallest branch of the tree that has both.
static func of(node: Node) -> SalvoWorld:
	var worlds := node.get_tree().get_nodes_in_group(GROUP)
	var branch := node
	while branch:
		for world: SalvoWorld in worlds:
			if branch == world or branch.is_ancestor_of(world):
				return world
		branch = branch.get_parent()
	return null


func _init() -> void:
	process_physics_priority = 100


# Godot calls this in every script of a node, so a script of your own cannot displace it.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			add_to_group(GROUP)
			_start()
		NOTIFICATION_READY:
			set_physics_process(true)
			set_process(true)
		NOTIFICATION_PHYSICS_PROCESS:
			if auto_step and _has_world:
				step(get_physics_process_delta_time())
		NOTIFICATION_PROCESS:
			if reload_on_save and OS.has_feature("editor") and Time.get_ticks_msec() >= _next_reload:
				_next_reload = Time.get_ticks_msec() + RELOAD_MILLISECONDS
				reload_scripts()


## False until it enters the tree, and while its scene or its settings are faulty.
func is_running() -> bool:
	return _has_world


## Moves bodies and weapons to their nodes, advances, and emits the events.
func step(delta: float) -> void:
	if _is_stepping:
		push_error("A world cannot step from inside one of its own signals.")
		return
	var mask := MEMBER_EVENTS if _members else 0
	for type in SIGNALS:
		if has_connections(SIGNALS[type]):
			mask |= 1 << type
	for key in _members:
		_members[key].follow_node()
	if not engine.world_step(delta):
		return
	_is_stepping = true
	var events: Array = engine.world_events(mask)
	for event: Dictionary in events:
		_emit(event)
	_is_stepping = false
	stepped.emit()


## Loads what has changed. After an error the last good version goes on.
func reload_scripts() -> void:
	if not _has_engine:
		return
	if _failed_digest:
		if _digest(scripts) == _failed_digest or not _load():
			return
	elif engine.reload() == 0:
		return
	_start()
	for member: SalvoMember in _members.values():
		member.join()
	scripts_reloaded.emit()


## Offers a function to Lua as salvo.host.<name>. Its vectors are in Salvo's units.
func register_function(function_name: String, function: Callable) -> void:
	if _has_engine:
		engine.register_function(function_name, function)
	else:
		_functions[function_name] = function


## A field of the Lua world, or of the object with this id, by a path such as "data.score".
func get_value(path: String, id := 0) -> Variant:
	return engine.value_get({object = id}, path)


func set_value(path: String, value: Variant, id := 0) -> void:
	engine.value_set({object = id}, path, _to_lua(value))


## Calls a method of the Lua world, or of the object with this id. Pass an object as its node, or as
## [code]rid_from_int64(id)[/code].
func call_method(method: String, arguments := [], id := 0) -> Variant:
	return engine.value_call({object = id}, method, _to_lua(arguments))


## The target, collider or weapon with this id, or null.
func node_of(id: int) -> SalvoMember:
	return _by_id.get(id)


func time() -> float:
	return engine.world_time()


func projectile_count() -> int:
	return engine.world_projectile_count()


## The same scripts, seed and inputs give the same hash on every platform.
func state_hash() -> int:
	return engine.world_hash()


## Give an old snapshot to reuse its memory. Null after a failure.
func snapshot(reused: SalvoSnapshot = null) -> SalvoSnapshot:
	var taken := reused if reused and reused.engine == engine else SalvoSnapshot.new()
	var handle: int = engine.world_snapshot(taken.handle) if taken.handle != 0 else engine.world_snapshot()
	if handle == 0:
		return null
	taken.engine = engine
	taken.handle = handle
	taken.member_ids.clear()
	for key in _members:
		taken.member_ids[key] = _members[key].id
	return taken


## Goes back, or forward, to a snapshot, and puts the nodes of bodies where they were.
## Nodes that were added since then join again as new.
func restore(taken: SalvoSnapshot) -> bool:
	if not taken or taken.engine != engine:
		push_error("That is not a snapshot of this world.")
		return false
	if not engine.world_restore(taken.handle):
		return false
	_resume(taken.member_ids)
	return true


## Bytes that any platform can open.
func save() -> PackedByteArray:
	return engine.world_save()


## Replaces the world. Nodes keep their ids, so they must have been added in the same order as in the saved game.
func load_save(bytes: PackedByteArray) -> bool:
	if not engine.world_load(bytes):
		return false
	_has_world = true
	var ids: Dictionary[int, int] = {}
	for key in _members:
		ids[key] = _members[key].id
	_resume(ids)
	return true


## For [SalvoMember], which calls it again whenever its id changes.
func add_member(member: SalvoMember) -> void:
	_members[member.get_instance_id()] = member
	if member.id != 0:
		_by_id[member.id] = member


## For [SalvoMember].
func remove_member(member: SalvoMember) -> void:
	_members.erase(member.get_instance_id())
	_by_id.erase(member.id)


## A node's global transform in Salvo's space, with its scale. Null if it has none of this world's kind.
@abstract func transform_of(node: Node) -> Variant

## Puts a node at a pose in Salvo's space, and keeps its scale.
@abstract func place(node: Node, pose: Transform3D) -> void

## Adds the shapes of one node, if it has any.
@abstract func gather(node: Node, parts: SalvoParts) -> void

## The way that a node with this transform in Salvo's space aims.
@abstract func forward_of(transform: Transform3D) -> Vector3

## Applies an event's impulse, if the node is a rigid body.
@abstract func push(node: Node, event: Dictionary) -> void


func _start() -> void:
	if not _has_engine:
		_has_engine = engine.engine_create(SalvoHost.new(), {thread_count = thread_count})
		if not _has_engine:
			return
		for function_name in _functions:
			engine.register_function(function_name, _functions[function_name])
		_functions.clear()
		if scripts:
			_load()
	if not _has_world:
		_has_world = engine.scene_start(scene) if scene else engine.world_create(_world_def())


# The engine watches only what has loaded, so after a first failure this node watches the files itself.
func _load() -> bool:
	var has_loaded: bool = engine.load(scripts)
	_failed_digest = "" if has_loaded else _digest(scripts)
	return has_loaded


func _digest(path: String) -> String:
	var digest := path
	if DirAccess.dir_exists_absolute(path):
		for entry in DirAccess.get_files_at(path) + DirAccess.get_directories_at(path):
			if not entry.begins_with("."):
				digest += _digest(path.path_join(entry))
	elif path.get_extension() == "lua":
		digest += FileAccess.get_md5(path)
	return digest


func _world_def() -> Dictionary:
	return {seed = random_seed, gravity = gravity, history = history}.merged(options, true)


# A world whose units are not Salvo's converts the vectors of an event or a hit.
func _convert(_fields: Dictionary) -> void:
	pass


func _emit(event: Dictionary) -> void:
	var type: int = event.type
	var body: SalvoMember = _by_id.get(event.body)
	var source: SalvoMember = _by_id.get(event.source)
	var is_of_weapon := type == SalvoEngine.EVENT_FIRE or type == SalvoEngine.EVENT_ANIM
	if is_of_weapon and not source and engine.exists(event.source):
		source = _by_id.get(_inventory_of(event.source))
	event.body_node = body
	event.source_node = source
	_convert(event)
	var member := source if is_of_weapon else body
	if member:
		member.receive(event)
	emit_signal(SIGNALS[type], event)


func _inventory_of(weapon: int) -> int:
	var inventory: Variant = get_value("inventory", weapon)
	return inventory if inventory else 0


func _resume(ids: Dictionary[int, int]) -> void:
	_by_id.clear()
	var members: Array[SalvoMember] = _members.values()
	for member in members:
		member.id = ids.get(member.get_instance_id(), 0)
		add_member(member)
	for member in members:
		if member.id != 0:
			member.follow_world()
	for member in members:
		member.join()
	restored.emit()


func _launch(prefab: String, origin: Vector3, direction: Vector3, more: Dictionary) -> int:
	return engine.launch(prefab, _with_ids(more).merged({position = origin, direction = direction}))


func _play(pattern: String, origin: Vector3, more: Dictionary) -> int:
	var def := _with_ids(more).merged({position = origin})
	if def.get("args") is Dictionary:
		var given: Dictionary = def.args
		def.args = given.keys().map(func(key: Variant) -> Dictionary: return {name = key, value = given[key]})
	return engine.play(pattern, def)


func _raycast(from: Vector3, to: Vector3, more: Dictionary) -> Dictionary:
	var hit: Dictionary = engine.world_sweep(_with_ids(more).merged({origin = from, translation = to - from}))
	if hit:
		hit.body_node = _by_id.get(hit.body)
		_convert(hit)
	return hit


func _with_ids(fields: Dictionary) -> Dictionary:
	var def := {}
	for key: Variant in fields:
		var value: Variant = fields[key]
		def[key] = value.id if value is SalvoMember else _to_lua(value)
	return def


func _to_lua(value: Variant, depth := 0) -> Variant:
	# The engine refuses what is nested deeper, such as a table that holds itself.
	if depth > 32:
		return value
	if value is SalvoMember:
		return rid_from_int64(value.id)
	if value is Array:
		return value.map(func(item: Variant) -> Variant: return _to_lua(item, depth + 1))
	if value is Dictionary:
		var table := {}
		for key: Variant in value:
			table[key] = _to_lua(value[key], depth + 1)
		return table
	return value
