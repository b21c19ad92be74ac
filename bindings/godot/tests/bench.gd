extends "suite.gd"
## The frame cost of 10,000 bullets among 400 pillars: in Salvo, and as a ray cast each in typed GDScript.
## Both fly the same bullets in turn on each tick, must find the same hits, and fill a MultiMesh.

const BULLETS := 10000
const TICKS := 60
const SPEED := 30.0

var _positions := PackedVector3Array()
var _velocities := PackedVector3Array()
var _hits := 0


func test_ten_thousand_bullets() -> void:
	var world := SalvoWorld3D.new()
	start(world, 'salvo.projectile "slug" { startSpeed = %f }' % SPEED)
	var level := _add_level()
	var drawn := SalvoProjectiles3D.new()
	stage.add_child(drawn)
	drawn.set_process(false)
	var multimesh := SalvoInstances.new(MultiMesh.TRANSFORM_3D).multimesh
	multimesh.instance_count = BULLETS
	_launch(world)
	await ticks(2)
	var times: Array[Array] = [[], [], [], []]
	var phases: Array[Callable] = [
		world.step.bind(1.0 / 60), drawn.refresh.bind(0.5),
		_cast.bind(level.get_world_3d().direct_space_state), _draw.bind(multimesh),
	]
	for _tick in TICKS:
		await physics_frame
		for phase in phases.size():
			times[phase].append(_time(phases[phase]))
	near(float(BULLETS - world.projectile_count()), float(_hits), 2)
	_report(times.map(_median))


# Processor time, since on a busy machine the clock would count against whichever side takes longer.
func _time(phase: Callable) -> float:
	var began := _thread_milliseconds()
	var clock := Time.get_ticks_usec()
	phase.call()
	var elapsed := (Time.get_ticks_usec() - clock) / 1000.0
	# Reading the processor time takes some of it, so the clock is nearer for a phase that was not interrupted.
	return minf(elapsed, _thread_milliseconds() - began)


# Linux brings this up to date when the thread sleeps.
func _thread_milliseconds() -> float:
	OS.delay_usec(1)
	return FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line().get_slice(" ", 0).to_int() / 1e6


func _median(times: Array) -> float:
	times.sort()
	return times[times.size() >> 1]


func _report(ms: Array) -> void:
	print("%d bullets, of which %d hit. Medians of %d ticks, in ms of processor time:" % [BULLETS, _hits, TICKS])
	print("           flying  drawing   frame")
	print("Salvo    %8.3f %8.3f %7.3f" % [ms[0], ms[1], ms[0] + ms[1]])
	print("GDScript %8.3f %8.3f %7.3f" % [ms[2], ms[3], ms[2] + ms[3]])
	print("Ratio    %8.1f %8.1f %7.1f" % [ms[2] / ms[0], ms[3] / ms[1], (ms[2] + ms[3]) / (ms[0] + ms[1])])


func _add_level() -> Node3D:
	var level := Node3D.new()
	var pillar := BoxShape3D.new()
	pillar.size = Vector3(0.5, 20, 0.5)
	for x in 20:
		for z in 20:
			var shape := with(CollisionShape3D.new(), {shape = pillar})
			level.add_child(with(StaticBody3D.new(), {position = Vector3(x - 9.5, 0, z - 9.5) * 10}, [shape]))
	stage.add_child(with(level, {}, [SalvoCollider.new()]))
	return level


func _launch(world: SalvoWorld3D) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	while _positions.size() < BULLETS:
		var origin := Vector3(random.randf_range(-70, 70), random.randf_range(-5, 5), random.randf_range(-70, 70))
		var direction := Vector3.FORWARD.rotated(Vector3.UP, random.randf() * TAU)
		# Godot's rays pass out of a pillar that they start in.
		if world.engine.world_overlap({position = origin}).is_empty():
			world.launch("slug", origin, direction)
			_positions.append(origin)
			_velocities.append(direction * SPEED)


# As fast as GDScript allows: packed arrays, one query object, and no node for a bullet.
func _cast(space: PhysicsDirectSpaceState3D) -> void:
	var query := PhysicsRayQueryParameters3D.new()
	for index in range(_positions.size() - 1, -1, -1):
		var from := _positions[index]
		var to := from + _velocities[index] / 60
		query.from = from
		query.to = to
		if space.intersect_ray(query).is_empty():
			_positions[index] = to
		else:
			_hits += 1
			_positions[index] = _positions[-1]
			_velocities[index] = _velocities[-1]
			_positions.resize(_positions.size() - 1)
			_velocities.resize(_positions.size())


func _draw(multimesh: MultiMesh) -> void:
	multimesh.visible_instance_count = _positions.size()
	for index in _positions.size():
		multimesh.set_instance_transform(index, Transform3D(Basis.looking_at(_velocities[index]), _positions[index]))
