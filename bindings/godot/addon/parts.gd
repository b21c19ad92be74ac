class_name SalvoParts
extends RefCounted
## The shapes under one node, as the parts of a compound. A node's scale goes into its shapes.

## Whether what is drawn stands in for the collision shapes.
var uses_meshes := false

var _world: SalvoWorld
var _engine: SalvoEngine
var _to_body: Transform3D
var _parts: Array[Dictionary] = []
var _nodes: Array[Node] = []
var _offsets := PackedVector3Array()


func _init(world: SalvoWorld, body_pose: Transform3D) -> void:
	_world = world
	_engine = world.engine
	_to_body = body_pose.inverse()


## The position and rotation of a transform, without its scale or mirroring.
static func pose_of(transform: Transform3D) -> Transform3D:
	return Transform3D(Basis(transform.basis.get_rotation_quaternion()), transform.origin)


## A new shape for the caller to release, or null if there are no parts.
func finish() -> Variant:
	var compound: int = _engine.shape_compound(_parts) if _parts else 0
	for part in _parts:
		_engine.shape_release(part.shape)
	_parts.clear()
	if compound == 0:
		return null
	return compound


## Where the parts' nodes are now, for SalvoEngine.body_pose. Empty if one of them has left the tree.
func poses(body_pose: Transform3D) -> PackedFloat32Array:
	var numbers := PackedFloat32Array()
	_to_body = body_pose.inverse()
	for index in _nodes.size():
		if not is_instance_valid(_nodes[index]) or not _nodes[index].is_inside_tree():
			return PackedFloat32Array()
		var local := _local(_nodes[index])
		var at := local * _offsets[index]
		var turn := local.basis.get_rotation_quaternion()
		numbers.append_array([at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w])
	return numbers


## Along y. [param length] is between the centres of its ends, so 0 makes a sphere.
func add_capsule(node: Node, radius: float, length: float) -> void:
	var scale := _scale(node).abs()
	if not scale.is_equal_approx(Vector3.ONE * scale.x):
		refuse(node, "a round shape that is scaled unevenly")
	elif length > 0:
		var end := Vector3(0, length * scale.x / 2, 0)
		_add(node, _engine.shape_capsule(-end, end, radius * scale.x))
	else:
		_add(node, _engine.shape_sphere(radius * scale.x))


func add_box(node: Node, size: Vector3) -> void:
	_add(node, _engine.shape_box(size * _scale(node).abs()))


func add_hull(node: Node, points: PackedVector3Array) -> void:
	_add(node, _engine.shape_hull(_stretch(node) * points))


## A convex outline in x and y, drawn out along z.
func add_prism(node: Node, outline: PackedVector2Array, depth: float) -> void:
	var points := PackedVector3Array()
	for corner in outline:
		points.append_array([Vector3(corner.x, corner.y, -depth / 2), Vector3(corner.x, corner.y, depth / 2)])
	add_hull(node, points)


func add_mesh(node: Node, faces: PackedVector3Array) -> void:
	_add(node, _engine.shape_mesh(_stretch(node) * faces))


func add_plane(node: Node, plane: Plane) -> void:
	_add(node, _engine.shape_plane((_stretch(node) * plane).normal), plane.get_center())


func add_height_map(node: Node, map: HeightMapShape3D) -> void:
	var scale := _scale(node)
	if scale.x <= 0 or not is_equal_approx(scale.x, scale.z):
		refuse(node, "a height map that is mirrored, or whose cells are not square")
		return
	var heights := map.map_data.duplicate()
	var cells := PackedByteArray()
	cells.resize((map.map_width - 1) * (map.map_depth - 1))
	for index in heights.size():
		if is_nan(heights[index]):
			heights[index] = 0
			_cut_hole(cells, index, map)
		heights[index] *= scale.y
	var def := {columns = map.map_width, rows = map.map_depth, cell_size = scale.x}
	var corner := Vector3(1 - map.map_width, 0, 1 - map.map_depth) / 2
	_add(node, _engine.shape_heightfield(heights, def, cells), corner)


func refuse(node: Node, what: String) -> void:
	push_warning("Shots will pass through %s: Salvo cannot use %s." % [node.get_path(), what])


# A height that is not a number takes away the cells around it.
func _cut_hole(cells: PackedByteArray, index: int, map: HeightMapShape3D) -> void:
	var column := index % map.map_width
	@warning_ignore("integer_division")
	var row := index / map.map_width
	for z in range(maxi(row - 1, 0), mini(row + 1, map.map_depth - 1)):
		for x in range(maxi(column - 1, 0), mini(column + 1, map.map_width - 1)):
			cells[z * (map.map_width - 1) + x] = SalvoEngine.HOLE


func _local(node: Node) -> Transform3D:
	var global: Transform3D = _world.transform_of(node)
	return _to_body * global


func _scale(node: Node) -> Vector3:
	return _local(node).basis.get_scale()


# What is left of the node's transform once its pose is taken out.
func _stretch(node: Node) -> Transform3D:
	return pose_of(_local(node)).inverse() * _local(node)


func _add(node: Node, shape: int, offset := Vector3.ZERO) -> void:
	if shape == 0:
		refuse(node, "its shape")
		return
	var local := _local(node)
	var turn := local.basis.get_rotation_quaternion()
	_parts.append({shape = shape, position = local * offset, rotation = turn, name = node.name})
	_nodes.append(node)
	_offsets.append(offset)
