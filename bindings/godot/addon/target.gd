class_name SalvoTarget
extends SalvoBody
## Makes its parent something to seek and hurt. The settings are read when it joins the world.

signal damaged(event: Dictionary)
signal died(event: Dictionary)

## A salvo.target, which gives its components and whatever is left empty here.
@export var definition := ""
## 0 for the definition's, or for one that cannot die.
@export_range(0, 1000, 0.1, "or_greater") var start_health := 0.0
## Empty for everyone's enemy.
@export var team := ""
## It stays in the world when it dies, and can be revived.
@export var survives_death := false
## How other worlds know it, in a multiplayer game.
@export var user_id := 0


## 0 once it is dead or gone, and infinite if it cannot die.
func health() -> float:
	return world.engine.body_read(id).health if exists() else 0.0


## Its signals follow in the next step. [param more] has other fields of salvo_damage_def, in Salvo's units.
func damage(amount: float, more := {}) -> void:
	if _expect_alive():
		world.engine.target_damage(id, more.merged({amount = amount}))


## 0 is the health that it started with.
func revive(new_health := 0.0) -> void:
	if _expect_alive():
		world.engine.target_revive(id, new_health)


func receive(event: Dictionary) -> void:
	super(event)
	if event.type == SalvoEngine.EVENT_DAMAGE:
		damaged.emit(event)
	elif event.type == SalvoEngine.EVENT_DEATH:
		died.emit(event)


func _add_body(def: Dictionary) -> int:
	def.merge({health = start_health, survives_death = survives_death, user_id = user_id})
	if team:
		def.team = team
	return world.engine.target_add_named(definition, def) if definition else world.engine.target_add(def)
