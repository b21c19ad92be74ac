extends Node2D
## A boss that plays a bullet pattern, a ship that shoots back, and a wall to hide behind.

const SPEED := 240.0
const REWIND_TICKS := 300

var _past: Array[SalvoSnapshot] = []

@onready var _world: SalvoWorld2D = $World
@onready var _ship: Node2D = $Ship
@onready var _hull: SalvoTarget = $Ship/Target
@onready var _weapon: SalvoWeapon = $Ship/Weapon
@onready var _boss: SalvoTarget = $Boss/Target
@onready var _status: Label = $Status


func _ready() -> void:
	_world.play("flower", Vector2.ZERO, {carrier = _boss})


func _physics_process(delta: float) -> void:
	_world.auto_step = not Input.is_action_pressed("ui_cancel")
	if not _world.auto_step:
		if _past:
			_world.restore(_past.pop_back())
		return
	_past.append(_world.snapshot(_past.pop_front() if _past.size() == REWIND_TICKS else null))
	_ship.position += Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * SPEED * delta
	if Input.is_action_pressed("ui_accept"):
		_weapon.start_firing()
	else:
		_weapon.stop_firing()


func _process(_delta: float) -> void:
	_ship.visible = _hull.health() > 0
	($Boss as Node2D).visible = _boss.health() > 0
	_status.text = "Arrows: fly. Space: fire. Hold Escape: rewind.\n"
	_status.text += "Ship %d, boss %d" % [_hull.health(), _boss.health()]
