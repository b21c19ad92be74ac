@abstract class_name SalvoBody
extends SalvoMember
## Follows its parent, with the shapes under that parent. Add a [SalvoCollider] or a [SalvoTarget].
##
## It leaves out areas, other moving bodies, and branches that have a SalvoBody of their own. If there is a
## [SalvoHitbox3D], only hitboxes count. A hit's [code]part[/code] is the name of the shape's node.

signal pushed(event: Dictionary)

## What collision masks call it. Empty for the default.
@export var layer := ""
## Hits report it.
@export var material := ""
## Uses each MeshInstance3D in place of the collision shapes.
@export var use_meshes := false
## Follows each shape's own node, as it always does for hitboxes.
@export var shapes_move := false
## Applies impulses to a parent that is a rigid body.
@export var push_rigid_body := true

var _parts: SalvoParts
var _has_hitboxes := false
var _last_transform: Transform3D
var _last_poses := PackedFloat32Array()
var _teleports := false


## Makes the next step jump to the node's place, instead of sweeping there through what is between.
func teleport() -> void:
	_teleports = true


## Reads the shapes again, after you have changed, scaled, added or removed one.
func rebuild_shape() -> void:
	if not _expect_alive():
		return
	var shape: Variant = _make_shape()
	world.engine.body_set_shape(id, shape)
	if shape != null:
		world.engine.shape_release(shape)


## Nothing hits, finds or seeks a body that is switched off.
func set_enabled(enabled: bool) -> void:
	if _expect_alive():
		world.engine.body_set_enabled(id, enabled)


func follow_node() -> void:
	var transform: Transform3D = world.transform_of(get_parent())
	if transform != _last_transform and exists():
		_last_transform = transform
		var turn := transform.basis.get_rotation_quaternion()
		if _teleports:
			world.engine.body_teleport(id, transform.origin, turn)
		else:
			world.engine.body_move_to(id, transform.origin, turn)
	if (_has_hitboxes or shapes_move) and exists():
		var poses := _parts.poses(SalvoParts.pose_of(transform))
		if poses and poses != _last_poses:
			world.engine.body_pose(id, poses, _teleports)
			_last_poses = poses
	_teleports = false


func follow_world() -> void:
	_last_poses.clear()
	_teleports = false
	if not exists():
		return
	var info: Dictionary = world.engine.body_read(id)
	var turn: Quaternion = info.rotation
	var pose := Transform3D(Basis(turn), info.position)
	# One that has not moved is left exactly as it is.
	if not pose.is_equal_approx(SalvoParts.pose_of(world.transform_of(get_parent()))):
		world.place(get_parent(), pose)
	_last_transform = world.transform_of(get_parent())


func receive(event: Dictionary) -> void:
	if push_rigid_body and event.type in [SalvoEngine.EVENT_IMPULSE, SalvoEngine.EVENT_DAMAGE]:
		world.push(get_parent(), event)
	if event.type == SalvoEngine.EVENT_IMPULSE:
		pushed.emit(event)


@abstract func _add_body(def: Dictionary) -> int


func _add() -> int:
	_last_transform = world.transform_of(get_parent())
	# A node is often put in its place just after it is added.
	_teleports = true
	var shape: Variant = _make_shape()
	var def := {shape = shape, position = _last_transform.origin}
	def.rotation = _last_transform.basis.get_rotation_quaternion()
	if layer:
		def.layer = layer
	if material:
		def.material = material
	var added := _add_body(def)
	if shape != null:
		world.engine.shape_release(shape)
	return added


func _remove() -> void:
	world.engine.body_remove(id)


func _make_shape() -> Variant:
	var nodes: Array[Node] = []
	_collect(get_parent(), nodes)
	var hitboxes := nodes.filter(func(node: Node) -> bool: return node is SalvoHitbox3D)
	_has_hitboxes = not hitboxes.is_empty()
	_last_poses.clear()
	_parts = SalvoParts.new(world, SalvoParts.pose_of(world.transform_of(get_parent())))
	_parts.uses_meshes = use_meshes
	for node: Node in hitboxes if _has_hitboxes else nodes:
		world.gather(node, _parts)
	return _parts.finish()


func _collect(node: Node, nodes: Array[Node]) -> void:
	nodes.append(node)
	for child in node.get_children():
		if not _stands_apart(child):
			_collect(child, nodes)


func _stands_apart(node: Node) -> bool:
	for type: String in ["Area", "RigidBody", "CharacterBody", "AnimatableBody"]:
		if node.is_class(type + "2D") or node.is_class(type + "3D"):
			return true
	return node.get_children().any(func(child: Node) -> bool: return child is SalvoBody)
