class_name SalvoWorld2D
extends SalvoWorld
## A world for a 2D game. Its methods and signals use pixels, with +y down. Lua uses metres, with +y up.

## The fields of defs, events and hits that are places or velocities.
const SCALED: Array[StringName] = [&"position", &"point", &"vector", &"aim_point", &"inherit_velocity"]
## How far flat shapes reach along z, in metres.
const DEPTH := 10.0
const FLIP := Transform2D(Vector2.RIGHT, Vector2.UP, Vector2.ZERO)

@export_range(0.001, 1000, 0.001, "or_greater") var pixels_per_metre := 50.0


## Returns the projectile's id, or 0. [param more] has other fields of salvo_launch_def, and takes nodes for ids.
func launch(prefab: String, origin: Vector2, direction: Vector2, more := {}) -> int:
	return _launch(prefab, to_metres(origin), to_metres(direction), _in_metres(more))


## Starts a salvo.pattern, and returns its id. [param more] has other fields of salvo_play_def.
func play(pattern: String, origin: Vector2, more := {}) -> int:
	return _play(pattern, to_metres(origin), _in_metres(more))


## The first hit, or an empty Dictionary. [param more] has other fields of salvo_sweep_def.
func raycast(from: Vector2, to: Vector2, more := {}) -> Dictionary:
	return _raycast(to_metres(from), to_metres(to), _in_metres(more))


func to_metres(pixels: Vector2) -> Vector3:
	return Vector3(pixels.x, -pixels.y, 0) / pixels_per_metre


func to_pixels(metres: Vector3) -> Vector2:
	return Vector2(metres.x, -metres.y) * pixels_per_metre


func transform_of(node: Node) -> Variant:
	if node is not Node2D:
		return null
	var flat := (node as Node2D).global_transform
	var x := Vector3(flat.x.x, -flat.x.y, 0)
	var y := Vector3(-flat.y.x, flat.y.y, 0)
	# A mirrored node is one that has been turned over.
	var z := x.cross(y).normalized() * x.length()
	return Transform3D(x, y, z, to_metres(flat.origin))


func place(node: Node, pose: Transform3D) -> void:
	var flat := node as Node2D
	var x := Vector2(pose.basis.x.x, -pose.basis.x.y) * flat.global_transform.x.length()
	var y := Vector2(-pose.basis.y.x, pose.basis.y.y) * flat.global_transform.y.length()
	flat.global_transform = Transform2D(x, y, to_pixels(pose.origin))


func forward_of(transform: Transform3D) -> Vector3:
	return transform.basis.x


func push(node: Node, event: Dictionary) -> void:
	var body := node as RigidBody2D
	if body:
		var point: Vector2 = event.position
		body.apply_impulse(event.vector, point - body.global_position)


func gather(node: Node, parts: SalvoParts) -> void:
	if node is CollisionShape2D and not (node as CollisionShape2D).disabled:
		_add_shape(node, (node as CollisionShape2D).shape, parts)
	elif node is CollisionPolygon2D and not (node as CollisionPolygon2D).disabled:
		var points := (node as CollisionPolygon2D).polygon
		if (node as CollisionPolygon2D).build_mode == CollisionPolygon2D.BUILD_SOLIDS:
			_add_polygon(node, points, parts)
		else:
			parts.add_mesh(node, _walls(_edges(points)))
	elif node is TileMapLayer and (node as TileMapLayer).collision_enabled:
		_add_tiles(node as TileMapLayer, parts)


func _world_def() -> Dictionary:
	return super().merged({plane = SalvoEngine.PLANE_XY})


func _convert(fields: Dictionary) -> void:
	for key in SCALED:
		if fields.has(key):
			fields[key] = to_pixels(fields[key])
	fields.normal = to_pixels(fields.normal) / pixels_per_metre
	if fields.get("type") in [SalvoEngine.EVENT_FIRE, SalvoEngine.EVENT_ANIM]:
		fields.vector /= pixels_per_metre


func _in_metres(fields: Dictionary) -> Dictionary:
	var def := fields.duplicate()
	for key: String in fields:
		if fields[key] is Vector2:
			def[key] = to_metres(fields[key])
		elif key in ["speed", "radius"]:
			def[key] = fields[key] / pixels_per_metre
	return def


func _add_shape(node: Node, shape: Shape2D, parts: SalvoParts) -> void:
	if shape is CircleShape2D:
		parts.add_capsule(node, (shape as CircleShape2D).radius / pixels_per_metre, 0)
	elif shape is CapsuleShape2D:
		var capsule := shape as CapsuleShape2D
		var length := capsule.height - 2 * capsule.radius
		parts.add_capsule(node, capsule.radius / pixels_per_metre, length / pixels_per_metre)
	elif shape is RectangleShape2D:
		var size := (shape as RectangleShape2D).size / pixels_per_metre
		parts.add_box(node, Vector3(size.x, size.y, DEPTH))
	elif shape is ConvexPolygonShape2D:
		_add_polygon(node, (shape as ConvexPolygonShape2D).points, parts)
	elif shape is ConcavePolygonShape2D:
		parts.add_mesh(node, _walls((shape as ConcavePolygonShape2D).segments))
	elif shape is SegmentShape2D:
		parts.add_mesh(node, _walls([(shape as SegmentShape2D).a, (shape as SegmentShape2D).b]))
	elif shape is WorldBoundaryShape2D:
		var line := shape as WorldBoundaryShape2D
		parts.add_plane(node, Plane(to_metres(line.normal).normalized(), line.distance / pixels_per_metre))
	elif shape is not SeparationRayShape2D:
		parts.refuse(node, shape.get_class() if shape else "an empty shape")


func _add_polygon(node: Node, points: PackedVector2Array, parts: SalvoParts) -> void:
	for piece in Geometry2D.decompose_polygon_in_convex(points):
		parts.add_prism(node, FLIP.scaled(Vector2.ONE / pixels_per_metre) * piece, DEPTH)


func _add_tiles(layer: TileMapLayer, parts: SalvoParts) -> void:
	var segments := PackedVector2Array()
	for cell in layer.get_used_cells():
		var tile := layer.get_cell_tile_data(cell)
		for physics_layer in layer.tile_set.get_physics_layers_count() if tile else 0:
			for index in tile.get_collision_polygons_count(physics_layer):
				var outline := tile.get_collision_polygon_points(physics_layer, index)
				segments.append_array(_edges(_tile_transform(layer, cell) * outline))
	if segments:
		parts.add_mesh(layer, _walls(segments))


func _tile_transform(layer: TileMapLayer, cell: Vector2i) -> Transform2D:
	var turned := Transform2D.IDENTITY
	if layer.is_cell_transposed(cell):
		turned = Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO)
	var flips := Vector2(-1 if layer.is_cell_flipped_h(cell) else 1, -1 if layer.is_cell_flipped_v(cell) else 1)
	return turned.scaled(flips).translated(layer.map_to_local(cell))


func _edges(outline: PackedVector2Array) -> PackedVector2Array:
	var segments := PackedVector2Array()
	for index in outline.size():
		segments.append_array([outline[index - 1], outline[index]])
	return segments


# Two upright triangles for each segment.
func _walls(segments: PackedVector2Array) -> PackedVector3Array:
	var faces := PackedVector3Array()
	var up := Vector3(0, 0, DEPTH / 2)
	for index in range(0, segments.size() - 1, 2):
		var a := to_metres(segments[index])
		var b := to_metres(segments[index + 1])
		faces.append_array([a - up, b - up, b + up, a - up, b + up, a + up])
	return faces
