extends SceneTree
## Runs each method whose name starts with test_. Any error or warning in Godot's output that a test does not
## claim with expect_error fails it, and so does a test that checks nothing.

var stage: Node

var _output := Output.new()
var _failures := 0
var _checks := 0
var _test := ""


class Output:
	extends Logger

	var errors: Array[String] = []
	var printed := ""

	func _log_error(
		_function: String, file: String, line: int, code: String, rationale: String,
		_notifies: bool, _type: int, _backtraces: Array[ScriptBacktrace]
	) -> void:
		errors.append("%s%s (at %s:%d)" % [code, rationale, file, line])

	func _log_message(message: String, _is_error: bool) -> void:
		printed += message


func _initialize() -> void:
	OS.add_logger(_output)
	await process_frame
	var count := 0
	for method in get_method_list():
		_test = method.name
		if not _test.begins_with("test_"):
			continue
		count += 1
		_checks = 0
		stage = Node.new()
		root.add_child(stage)
		await call(_test)
		stage.free()
		check(_checks > 0, "it checks something")
		check(_output.errors.is_empty(), "no other errors: %s" % [_output.errors])
		_output.errors.clear()
	OS.remove_logger(_output)
	print("godot: %s: %d tests, %d failures" % [get_script().resource_path.get_file(), count, _failures])
	quit(1 if _failures > 0 or count == 0 else 0)


func check(holds: bool, what: String) -> void:
	_checks += 1
	if not holds:
		_failures += 1
		var lines := get_stack().map(func(frame: Dictionary) -> int: return frame.line)
		print("FAILED %s, at lines %s: %s" % [_test, lines, what])


func same(got: Variant, wanted: Variant) -> void:
	check(got == wanted, "got %s, not %s" % [got, wanted])


## For numbers and vectors.
func near(got: Variant, wanted: Variant, tolerance := 1e-4) -> void:
	var difference: Variant = got - wanted
	var distance: float = absf(difference) if difference is float else difference.length()
	check(distance <= tolerance, "got %s, not %s" % [got, wanted])


## The oldest error that has not been claimed must match this pattern, in which * is anything.
func expect_error(pattern: String) -> void:
	var error: String = _output.errors.pop_front() if _output.errors else "no error"
	check(error.match("*%s*" % pattern), "got '%s', not '%s'" % [error, pattern])


func printed() -> String:
	return _output.printed


## Waits until that many physics ticks have run.
func ticks(count: int) -> void:
	for _tick in count:
		await physics_frame
		await process_frame


func write(path: String, text: String) -> void:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


## Adds a world whose only script is this Lua, and which steps when told to.
func start(world: SalvoWorld, lua := "") -> void:
	world.scripts = "res://scratch/" + _test
	world.auto_step = false
	world.reload_on_save = false
	write(world.scripts + "/main.lua", 'local salvo = require "salvo"\n' + lua)
	stage.add_child(world)


func run(world: SalvoWorld, steps: int) -> void:
	for _step in steps:
		world.step(1.0 / 60)


## A list that gets each event of a signal.
func record(source: Signal) -> Array[Dictionary]:
	var events: Array[Dictionary] = []
	source.connect(func(event: Dictionary) -> void: events.append(event))
	return events


## Gives the node these properties and children.
func with(node: Node, properties := {}, children: Array[Node] = []) -> Node:
	for key: String in properties:
		assert(key in node, key)
		node.set(key, properties[key])
	for child in children:
		node.add_child(child)
	return node
