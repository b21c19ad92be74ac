class_name SalvoWorld3D
extends SalvoWorld
## A world for a 3D game. Godot's axes and metres are Salvo's.

const CYLINDER_SIDES := 32


## Returns the projectile's id, or 0. [param more] has other fields of salvo_launch_def, and takes nodes for ids.
func launch(prefab: String, origin: Vector3, direction: Vector3, more := {}) -> int:
	return _launch(prefab, origin, direction, more)


## Starts a salvo.pattern, and returns its id. [param more] has other fields of salvo_play_def.
func play(pattern: String, origin: Vector3, more := {}) -> int:
	return _play(pattern, origin, more)


## The first hit, or an empty Dictionary. [param more] has other fields of salvo_sweep_def.
func raycast(from: Vector3, to: Vector3, more := {}) -> Dictionary:
	return _raycast(from, to, more)


func transform_of(node: Node) -> Variant:
	if node is SalvoHitbox3D:
		return (node as SalvoHitbox3D).shape_transform()
	if node is Node3D:
		return (node as Node3D).global_transform
	return null


func place(node: Node, pose: Transform3D) -> void:
	var spatial := node as Node3D
	spatial.global_transform = pose.scaled_local(spatial.global_basis.get_scale())


func forward_of(transform: Transform3D) -> Vector3:
	return -transform.basis.z


func push(node: Node, event: Dictionary) -> void:
	var body := node as RigidBody3D
	if body:
		var point: Vector3 = event.position
		body.apply_impulse(event.vector, point - body.global_position)


func gather(node: Node, parts: SalvoParts) -> void:
	if node is SalvoHitbox3D:
		_add_shape(node, (node as SalvoHitbox3D).shape, parts)
	elif parts.uses_meshes:
		var visual := node as MeshInstance3D
		if visual and visual.mesh:
			parts.add_mesh(node, visual.mesh.get_faces())
	elif node is CollisionShape3D and not (node as CollisionShape3D).disabled:
		_add_shape(node, (node as CollisionShape3D).shape, parts)
	elif node is CollisionPolygon3D and not (node as CollisionPolygon3D).disabled:
		var polygon := node as CollisionPolygon3D
		for piece in Geometry2D.decompose_polygon_in_convex(polygon.polygon):
			parts.add_prism(node, piece, polygon.depth)
	elif node is GridMap or node is CSGShape3D:
		parts.refuse(node, node.get_class())


func _add_shape(node: Node, shape: Shape3D, parts: SalvoParts) -> void:
	if shape is SphereShape3D:
		parts.add_capsule(node, (shape as SphereShape3D).radius, 0)
	elif shape is CapsuleShape3D:
		var capsule := shape as CapsuleShape3D
		parts.add_capsule(node, capsule.radius, capsule.height - 2 * capsule.radius)
	elif shape is BoxShape3D:
		parts.add_box(node, (shape as BoxShape3D).size)
	elif shape is CylinderShape3D:
		parts.add_hull(node, _rims_of(shape as CylinderShape3D))
	elif shape is ConvexPolygonShape3D:
		parts.add_hull(node, (shape as ConvexPolygonShape3D).points)
	elif shape is ConcavePolygonShape3D:
		parts.add_mesh(node, (shape as ConcavePolygonShape3D).get_faces())
	elif shape is WorldBoundaryShape3D:
		parts.add_plane(node, (shape as WorldBoundaryShape3D).plane)
	elif shape is HeightMapShape3D:
		parts.add_height_map(node, shape as HeightMapShape3D)
	elif shape is not SeparationRayShape3D:
		parts.refuse(node, shape.get_class() if shape else "an empty shape")


func _rims_of(cylinder: CylinderShape3D) -> PackedVector3Array:
	var points := PackedVector3Array()
	for side in CYLINDER_SIDES:
		var rim := Vector2.from_angle(TAU * side / CYLINDER_SIDES) * cylinder.radius
		points.append(Vector3(rim.x, cylinder.height / 2, rim.y))
		points.append(Vector3(rim.x, -cylinder.height / 2, rim.y))
	return points
