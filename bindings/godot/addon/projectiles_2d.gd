class_name SalvoProjectiles2D
extends MultiMeshInstance2D
## Draws projectiles, all in one call. Add one for each look.

## Of a shot with neither a mesh nor a texture.
const PLAIN_SIZE := Vector2(12, 4)

## By default the nearest one.
@export var world: SalvoWorld2D
## The names of the projectiles to draw. Empty for all.
@export var prefabs := PackedStringArray()
## What each looks like. It flies along its +x. By default a rectangle of the texture's size.
@export var mesh: Mesh
## Moves them smoothly between physics ticks, up to one tick behind.
@export var interpolate := true

var _instances := SalvoInstances.new(MultiMesh.TRANSFORM_2D)


func _notification(what: int) -> void:
	if what == NOTIFICATION_READY:
		if not world:
			world = SalvoWorld.of(self) as SalvoWorld2D
		if not world:
			push_error("%s needs a SalvoWorld2D in the tree." % get_path())
		physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
		_instances.multimesh.mesh = mesh if mesh else _rectangle()
		multimesh = _instances.multimesh
		set_process(true)
	elif what == NOTIFICATION_PROCESS and is_instance_valid(world) and is_visible_in_tree():
		var is_ticking := interpolate and world.auto_step and world.can_process()
		refresh(Engine.get_physics_interpolation_fraction() if is_ticking else 1.0)


## Happens by itself on each frame. [param weight] is from 0, at the start of the last step, to 1.
func refresh(weight := 1.0) -> void:
	global_transform = Transform2D.IDENTITY
	_instances.fill(world, prefabs, weight)


func _rectangle() -> Mesh:
	var corners := PackedVector2Array([Vector2(0, 0), Vector2(1, 0), Vector2(0, 1), Vector2(1, 1)])
	var size := texture.get_size() if texture else PLAIN_SIZE
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = Transform2D(0, size, 0, -size / 2) * corners
	arrays[Mesh.ARRAY_TEX_UV] = corners
	var rectangle := ArrayMesh.new()
	rectangle.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLE_STRIP, arrays)
	return rectangle
