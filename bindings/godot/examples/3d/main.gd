extends Node3D
## A firing range. The guard's head is a hitbox on a bone, and the crate is Godot's own rigid body.

const TURN_SPEED := 0.8

var hits: Dictionary[String, int] = {}

var _bookmark: SalvoSnapshot

@onready var _world: SalvoWorld3D = $World
@onready var _turret: Node3D = $Turret
@onready var _weapon: SalvoWeapon = $Turret/Weapon
@onready var _guard: SalvoTarget = $Guard/Target
@onready var _skeleton: Skeleton3D = $Guard/Skeleton
@onready var _status: Label = $Status


func _physics_process(delta: float) -> void:
	_turret.rotate_y(Input.get_axis("ui_right", "ui_left") * TURN_SPEED * delta)
	if Input.is_action_just_pressed("ui_accept"):
		_weapon.start_firing()
	if Input.is_action_just_released("ui_accept"):
		_weapon.stop_firing()
	if Input.is_action_just_pressed("ui_up"):
		_bookmark = _world.snapshot(_bookmark)
	if Input.is_action_just_pressed("ui_down") and _bookmark:
		_world.restore(_bookmark)
	_skeleton.set_bone_pose_rotation(0, Quaternion(Vector3.BACK, 0.35 * sin(2 * _world.time())))


func _process(_delta: float) -> void:
	_status.text = "Left and right: turn. Space: fire. Up: take a snapshot. Down: rewind to it.\n"
	_status.text += "Ammo %d, guard %d, hits %s" % [_weapon.info().ammo_in_clip, _guard.health(), hits]


func _on_guard_damaged(event: Dictionary) -> void:
	hits[event.part] = hits.get(event.part, 0) + 1


func _on_guard_died(_event: Dictionary) -> void:
	_guard.revive()
