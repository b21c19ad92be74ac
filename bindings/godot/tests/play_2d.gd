extends "suite.gd"
## Plays the 2D example with its own keys.


func test_a_duel_and_its_rewind() -> void:
	stage.add_child((load("res://main.tscn") as PackedScene).instantiate())
	var world: SalvoWorld2D = stage.get_node("Duel/World")
	var boss: SalvoTarget = stage.get_node("Duel/Boss/Target")
	var ship: Node2D = stage.get_node("Duel/Ship")
	var hits := record(boss.damaged)
	await ticks(3)
	var before := world.state_hash()
	same((stage.get_node("Duel/Petals") as SalvoProjectiles2D).multimesh.visible_instance_count, 12)
	Input.action_press("ui_accept")
	await ticks(28)
	Input.action_release("ui_accept")
	Input.action_press("ui_down")
	await ticks(60)
	Input.action_release("ui_down")
	same(boss.health(), 950)
	near(hits[0].point, Vector2(650, 270), 0.01)
	near(ship.position, Vector2(120, 510), 0.01)
	Input.action_press("ui_cancel")
	await ticks(88)
	same(world.state_hash(), before)
	same(boss.health(), 1000)
	near(ship.position, Vector2(120, 270), 0.01)
