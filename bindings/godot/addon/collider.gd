class_name SalvoCollider
extends SalvoBody
## Makes the shapes under its parent stop shots: one body, or a whole level.


func _add_body(def: Dictionary) -> int:
	if def.shape == null:
		push_error("%s found no shapes under its parent." % get_path())
		return 0
	return world.engine.collider_add(def)
