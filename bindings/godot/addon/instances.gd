class_name SalvoInstances
extends RefCounted
## Fills a MultiMesh with a world's projectiles, with no script call for each.

## Shots are anywhere, and Godot would otherwise measure them all on each frame.
const EVERYWHERE := AABB(Vector3.ONE * -1e6, Vector3.ONE * 2e6)

var multimesh := MultiMesh.new()

var _buffer := PackedFloat32Array()
var _prefabs := PackedInt64Array()
var _found_names := PackedStringArray()
var _found_in: SalvoWorld


func _init(format: MultiMesh.TransformFormat) -> void:
	multimesh.transform_format = format
	multimesh.custom_aabb = EVERYWHERE


## No names stands for every prefab. [param weight] is from 0, at the start of the last step, to 1.
func fill(world: SalvoWorld, names: PackedStringArray, weight: float) -> void:
	if not world.is_running():
		return
	if world != _found_in or names != _found_names:
		_find(world, names)
	if names and not _prefabs:
		multimesh.visible_instance_count = 0
		return
	var is_flat := multimesh.transform_format == MultiMesh.TRANSFORM_2D
	var scale := (world as SalvoWorld2D).pixels_per_metre if is_flat else 0.0
	var count: int = world.engine.world_draw(_buffer, _prefabs, weight, scale)
	if count > multimesh.instance_count:
		multimesh.instance_count = count + (count >> 2) + 16
		_buffer.resize(multimesh.instance_count * (8 if is_flat else 12))
		world.engine.world_draw(_buffer, _prefabs, weight, scale)
	multimesh.visible_instance_count = count
	if count > 0:
		RenderingServer.multimesh_set_buffer(multimesh.get_rid(), _buffer)


# A name that is wrong is reported once, and looked for again after a reload.
func _find(world: SalvoWorld, names: PackedStringArray) -> void:
	_found_in = world
	_found_names = names.duplicate()
	_prefabs.clear()
	for name in names:
		var prefab: int = world.engine.prefab_find(name)
		if prefab != 0:
			_prefabs.append(prefab)
	if not world.scripts_reloaded.is_connected(_forget):
		world.scripts_reloaded.connect(_forget)


func _forget() -> void:
	_found_in = null
