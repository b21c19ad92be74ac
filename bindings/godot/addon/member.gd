@abstract class_name SalvoMember
extends Node
## Stands for its parent, a Node3D or Node2D, in a [SalvoWorld], for as long as it is in the tree.

## By default the nearest one.
@export var world: SalvoWorld

## Its id in the world, or 0 if it has not been added.
var id := 0


# Godot calls this in every script of a node, so a script of your own cannot displace it.
func _notification(what: int) -> void:
	if what == NOTIFICATION_READY:
		join()
	elif what == NOTIFICATION_EXIT_TREE:
		if is_instance_valid(world):
			world.remove_member(self)
			if exists():
				_remove()
		id = 0
		request_ready()


## Adds it to the world, unless it has been. That happens by itself when the node is ready.
func join() -> void:
	if id != 0:
		return
	if not is_instance_valid(world):
		world = SalvoWorld.of(self)
	if not world:
		push_error("%s needs a SalvoWorld3D or SalvoWorld2D in the tree." % get_path())
	elif world.transform_of(get_parent()) == null:
		push_error("%s must be the child of a Node3D in a 3D world, or of a Node2D in a 2D one." % get_path())
	else:
		if world.is_running():
			id = _add()
		world.add_member(self)


## False once it has died or a script has removed it.
func exists() -> bool:
	return id != 0 and world.engine.exists(id)


## A field of its Lua object, by a path such as "data.score". Null if it does not exist.
func get_value(path: String) -> Variant:
	return world.get_value(path, id) if exists() else null


func set_value(path: String, value: Variant) -> void:
	if _expect_alive():
		world.set_value(path, value, id)


## Calls a method of its Lua object.
func call_method(method: String, arguments := []) -> Variant:
	return world.call_method(method, arguments, id) if _expect_alive() else null


## The world calls this before each step.
@abstract func follow_node() -> void

## The world calls this after a restore.
@abstract func follow_world() -> void

## The world calls this with each event about it.
@abstract func receive(event: Dictionary) -> void

@abstract func _add() -> int

@abstract func _remove() -> void


func _expect_alive() -> bool:
	if not exists():
		push_error("%s is not in a world, or is gone from it." % name)
	return exists()
