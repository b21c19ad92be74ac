extends "suite.gd"
## Plays the 3D example with its own keys, from the project and from an exported pack.


func _open() -> SalvoWorld3D:
	stage.add_child((load("res://main.tscn") as PackedScene).instantiate())
	return stage.get_node("Range/World")


func _hold(action: String, count: int) -> void:
	Input.action_press(action)
	await ticks(count)
	Input.action_release(action)


func test_shots_hit_the_head_only_while_it_sways_past() -> void:
	var world := _open()
	await ticks(1)
	await _hold("ui_accept", 118)
	var slugs: SalvoProjectiles3D = stage.get_node("Range/Slugs")
	check(slugs.multimesh.visible_instance_count > 0, "slugs are drawn")
	await ticks(30)
	near(world.time(), 149.0 / 60)
	same((stage.get_node("Range/Turret/Weapon") as SalvoWeapon).info().ammo_in_clip, 10)
	# The head is within its radius of the line of fire while |sin 2t| < 0.51, which is from 1.31 s to 1.84 s.
	same(stage.get_node("Range").get("hits").keys(), ["Head"])
	var hits: int = stage.get_node("Range").get("hits").Head
	check(hits in [5, 6], "%d hits in 0.53 s, at 10 a second" % hits)
	same((stage.get_node("Range/Guard/Target") as SalvoTarget).health(), 500 - 10 * hits)


func test_shots_push_the_crate_and_a_rewind_gives_the_ammo_back() -> void:
	var world := _open()
	var weapon: SalvoWeapon = stage.get_node("Range/Turret/Weapon")
	await _hold("ui_right", 19)
	await _hold("ui_up", 1)
	await _hold("ui_accept", 58)
	same(weapon.info().ammo_in_clip, 20)
	check((stage.get_node("Range/Crate") as Node3D).position.z < -7.2, "the crate has moved")
	await _hold("ui_down", 1)
	same(weapon.info().ammo_in_clip, 30)
	near(world.time(), 20.0 / 60)
