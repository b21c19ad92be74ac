class_name SalvoSnapshot
extends RefCounted
## A world's whole state between two steps, from [method SalvoWorld.snapshot].

var engine: SalvoEngine
## What the engine's own methods call it.
var handle := 0
## The id that each [SalvoMember] had, by the node's instance id.
var member_ids: Dictionary[int, int] = {}


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and handle != 0:
		engine.snapshot_destroy(handle)


## Is the same on every machine, and covers ammo, timers and scripts' data too.
func state_hash() -> int:
	return engine.snapshot_hash(handle)


## Names the first object and field that differ, or is empty.
func diff(other: SalvoSnapshot) -> String:
	if other.engine != engine:
		push_error("The snapshots are of different worlds.")
		return "their worlds"
	return engine.snapshot_diff(handle, other.handle)
