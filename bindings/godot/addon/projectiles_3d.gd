class_name SalvoProjectiles3D
extends MultiMeshInstance3D
## Draws projectiles, all in one call. Add one for each look.

## By default the nearest one.
@export var world: SalvoWorld3D
## The names of the projectiles to draw. Empty for all.
@export var prefabs := PackedStringArray()
## What each looks like. It flies along its -z.
@export var mesh: Mesh
## Moves them smoothly between physics ticks, up to one tick behind.
@export var interpolate := true

var _instances := SalvoInstances.new(MultiMesh.TRANSFORM_3D)


func _notification(what: int) -> void:
	if what == NOTIFICATION_READY:
		if not world:
			world = SalvoWorld.of(self) as SalvoWorld3D
		if not world:
			push_error("%s needs a SalvoWorld3D in the tree." % get_path())
		physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
		_instances.multimesh.mesh = mesh
		top_level = true
		transform = Transform3D.IDENTITY
		multimesh = _instances.multimesh
		set_process(true)
	elif what == NOTIFICATION_PROCESS and is_instance_valid(world) and is_visible_in_tree():
		var is_ticking := interpolate and world.auto_step and world.can_process()
		refresh(Engine.get_physics_interpolation_fraction() if is_ticking else 1.0)


## Happens by itself on each frame. [param weight] is from 0, at the start of the last step, to 1.
func refresh(weight := 1.0) -> void:
	_instances.fill(world, prefabs, weight)
