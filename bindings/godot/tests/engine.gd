extends "suite.gd"
## Values, scripts, errors and reloading.

const SLUG := 'salvo.projectile "slug" { startSpeed = %d }\n'


func _speed_of_slug(world: SalvoWorld3D) -> float:
	return world.get_value("velocity", world.launch("slug", Vector3.ZERO, Vector3.RIGHT)).x


func test_every_script_of_the_addon_compiles() -> void:
	for file in DirAccess.get_files_at("res://addons/salvo"):
		if file.get_extension() == "gd":
			check(load("res://addons/salvo/" + file) is GDScript, file)


func test_values_go_to_lua_and_back() -> void:
	var world := SalvoWorld3D.new()
	start(world)
	var table := {
		"big": 0x7ff0000000000001, "half": 0.5, "text": "é 弾", "yes": true, "at": Vector3(1, 2, 3),
		"turn": Quaternion(0, 1, 0, 0), "list": [1, ["a"], {"b": 2}],
	}
	world.set_value("data.all", table)
	same(world.get_value("data.all"), table)
	same(world.get_value("data.none"), null)
	world.set_value("data.x", Color.RED)
	expect_error("value must be something that Lua can hold, got Color")
	world.set_value("data.x", {1: 2})
	expect_error("the keys of value must be strings")
	var loop := []
	loop.append(loop)
	world.set_value("data.x", loop)
	expect_error("nested more than 32 deep")
	loop.clear()


func test_a_table_that_holds_itself_is_refused() -> void:
	var world := SalvoWorld3D.new()
	start(world, 'local t = {}; t.a, t.b = t, t; salvo.effect "loop" { view = t }')
	same(world.engine.value_get({kind = "effect", name = "loop"}, "view"), null)
	expect_error("nested more than 32 deep")


func test_bad_arguments_name_their_cause() -> void:
	var world := SalvoWorld3D.new()
	start(world, SLUG % 1)
	same(world.launch("slog", Vector3.ZERO, Vector3.UP), 0)
	expect_error("slog")
	same(world.launch("slug", Vector3.ZERO, Vector3.UP, {sped = 3}), 0)
	expect_error("launch_def has no field 'sped'")
	world.launch("slug", Vector3.ZERO, Vector3.UP, {speed = "fast"})
	expect_error("speed must be float, got String")
	world.engine.world_step(0.1, 2)
	expect_error("at most 1 arguments, got 2")
	var shape: int = world.engine.shape_sphere(1)
	world.engine.shape_release(shape)
	world.engine.shape_sphere(2)
	world.engine.collider_add({shape = shape})
	expect_error("shape is not a live shape")
	world.engine.shape_heightfield(PackedFloat32Array([1, 2, 3]), {columns = 2, rows = 2})
	expect_error("3 heights do not fill 2 columns and 2 rows")
	same(world.load_save(PackedByteArray([1, 2, 3])), false)
	expect_error("save")
	same(world.projectile_count(), 0)
	same(world.time(), 0)
	SalvoEngine.new().world_step(1)
	expect_error("there is no engine yet")


func test_every_method_survives_having_no_arguments() -> void:
	var world := SalvoWorld3D.new()
	start(world)
	var methods := ClassDB.class_get_method_list("SalvoEngine", true)
	check(methods.size() > 100, "the methods are registered")
	for engine: SalvoEngine in [SalvoEngine.new(), world.engine]:
		for method in methods:
			engine.call(method.name)
	_output.errors.clear()


func test_generated_methods_take_and_give_structs_and_lists() -> void:
	var world := SalvoWorld3D.new()
	start(world, SLUG % 10)
	var engine := world.engine
	var ball: int = engine.target_add({shape = engine.shape_sphere(1), position = Vector3(0, 0, -6)})
	same(engine.world_find_targets({radius = 7}), [ball])
	var hits: Array = engine.world_sweep_all({translation = Vector3(0, 0, -10)})
	same(hits.size(), 1)
	near(hits[0].fraction, 0.5)
	var path: Dictionary = engine.world_predict("slug", {direction = Vector3.FORWARD})
	near(path.time, 0.5)
	near(path.points[-1], Vector3(0, 0, -5), 0.001)
	same(path.hit.body, ball)
	var shot := world.launch("slug", Vector3.ZERO, Vector3.UP, {aim_point = Vector3.ONE, data = {"n": 4}})
	same(engine.projectile_read(shot).has_aim_point, true)
	same(world.get_value("data.n", shot), 4)


func test_errors_and_prints_reach_godots_output() -> void:
	var world := SalvoWorld3D.new()
	start(world, 'salvo.projectile "dud" { onLaunch = function()\n print "fizz"\n error "pop" end }')
	var failures := record(world.script_failed)
	world.launch("dud", Vector3.ZERO, Vector3.UP)
	run(world, 1)
	expect_error("%s/main.lua:4: pop*(at %s/main.lua:4)" % [world.scripts, world.scripts])
	check("fizz\n" in printed(), "print is shown")
	same(failures.size(), 1)


func test_a_saved_script_is_reloaded_and_a_broken_one_is_reported_once() -> void:
	var world := SalvoWorld3D.new()
	write("res://scratch/test_a_saved_script_is_reloaded_and_a_broken_one_is_reported_once/é/n.lua", "return 5")
	start(world, 'salvo.projectile "slug" { startSpeed = require "é.n" }')
	same(_speed_of_slug(world), 5)
	world.reload_on_save = true
	write(world.scripts + "/é/n.lua", "\ufeffreturn 7\r\n")
	await world.scripts_reloaded
	await process_frame
	same(_speed_of_slug(world), 7)
	write(world.scripts + "/é/n.lua", "\nreturn (")
	world.reload_scripts()
	world.reload_scripts()
	expect_error("n.lua:2:")
	same(_speed_of_slug(world), 7)


func test_a_game_that_starts_with_a_broken_script_recovers() -> void:
	var world := SalvoWorld3D.new()
	start(world, "salvo.weapon {{")
	expect_error("main.lua:2:")
	var weapon: SalvoWeapon = with(SalvoWeapon.new(), {definitions = ["gun"]})
	stage.add_child(with(Node3D.new(), {}, [weapon]))
	expect_error("gun")
	var gun := 'salvo.weapon "gun" { launchers = { salvo.Launcher { projectilePrefab = "slug" } } }'
	write(world.scripts + "/main.lua", 'local salvo = require "salvo"\n' + SLUG % 1 + gun)
	world.reload_scripts()
	check(weapon.start_firing(), "it fires")
	same(world.projectile_count(), 1)


func test_a_missing_folder_is_an_error_and_an_empty_one_is_not() -> void:
	stage.add_child(with(SalvoWorld3D.new(), {scripts = "res://nowhere"}))
	expect_error("res://nowhere")
	DirAccess.make_dir_recursive_absolute("res://scratch/empty")
	stage.add_child(with(SalvoWorld3D.new(), {scripts = "res://scratch/empty"}))


func test_lua_calls_godot_and_sends_it_events() -> void:
	var world := SalvoWorld3D.new()
	world.register_function("twice", func(number: int) -> Array: return [number * 2, world.time()])
	start(world, """salvo.projectile "probe" { onLaunch = function(_, p)
		p.world:emit("score", { points = salvo.host.twice(21)[1] }) end }""")
	var events := record(world.custom_event)
	world.launch("probe", Vector3.ZERO, Vector3.UP)
	run(world, 1)
	same([events[0].name, events[0].data], ["score", {"points": 42}])
	world.register_function("twice", func(_number: int) -> Array: return [world.load_save(PackedByteArray())])
	world.launch("probe", Vector3.ZERO, Vector3.UP)
	expect_error("cannot be replaced from inside a callback")
