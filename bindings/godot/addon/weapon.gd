class_name SalvoWeapon
extends SalvoMember
## A salvo.weapon that aims from its parent: along -z in 3D, as a camera looks, and along +x in 2D.
##
## Modes and slots count from 1. A call that makes no sense in the present state returns false.

signal fired(event: Dictionary)
## The event's name is one of the weapon's animation triggers.
signal animated(event: Dictionary)

## The name of a salvo.weapon. With several it is an inventory.
@export var definitions := PackedStringArray()
## Its shots pass through this body, and take its team. By default the nearest target beside or above it.
@export var holder: SalvoBody
## An inventory always equips its first.
@export var equip_at_start := true

var _last_transform: Variant = null


func start_firing(mode := 1) -> bool:
	follow_node()
	return _expect_alive() and world.engine.weapon_trigger(id, mode, true)


func stop_firing(mode := 1) -> bool:
	return _expect_alive() and world.engine.weapon_trigger(id, mode, false)


func reload(mode := 1) -> bool:
	return _expect_alive() and world.engine.weapon_reload(id, mode)


func equip() -> bool:
	return _expect_alive() and world.engine.weapon_equip(id)


func unequip() -> bool:
	return _expect_alive() and world.engine.weapon_unequip(id)


func select(slot: int) -> bool:
	return _expect_alive() and world.engine.inventory_select(id, slot)


## From now on it aims and hits as the world was this long ago, within the world's history.
func set_rewind(seconds: float) -> void:
	if _expect_alive():
		world.engine.weapon_set_rewind(id, seconds)


## The fields of salvo_weapon_info, such as name, state, ammo_in_clip and ammo. Empty if it does not exist.
func info(mode := 1) -> Dictionary:
	return world.engine.weapon_read(id, mode) if exists() else {}


func follow_node() -> void:
	if id == 0:
		return
	var transform: Transform3D = world.transform_of(get_parent())
	if transform != _last_transform and exists():
		_last_transform = transform
		world.engine.weapon_set_eye(id, transform.origin, world.forward_of(transform))


func follow_world() -> void:
	_last_transform = null


func receive(event: Dictionary) -> void:
	if event.type == SalvoEngine.EVENT_FIRE:
		fired.emit(event)
	elif event.type == SalvoEngine.EVENT_ANIM:
		animated.emit(event)


func _add() -> int:
	if definitions.is_empty():
		push_error("%s names no weapon in its definitions." % get_path())
		return 0
	var body := holder if is_instance_valid(holder) else _nearest_target()
	var def := {}
	if body:
		body.join()
		# It tries again after a reload, which may mend the holder.
		if body.id == 0:
			return 0
		def.owner = body.id
	var engine := world.engine
	var is_single := definitions.size() == 1
	id = engine.weapon_add(definitions[0], def) if is_single else engine.inventory_add(definitions, def)
	_last_transform = null
	follow_node()
	if id != 0 and is_single and equip_at_start:
		equip()
	return id


func _remove() -> void:
	world.engine.weapon_remove(id)


func _nearest_target() -> SalvoTarget:
	var branch := get_parent()
	while branch:
		for child in branch.get_children():
			if child is SalvoTarget:
				return child as SalvoTarget
		branch = branch.get_parent()
	return null
