extends "suite.gd"
## Bodies, weapons, drawing and snapshots. Godot's own ray casts say where the shapes are.

const ARSENAL := """
salvo.projectile "slug" { startSpeed = 60, components = { salvo.ImpactDamage { damage = 10, impulse = 6 } } }
salvo.projectile "ray" { instantRange = 100, components = { salvo.ImpactDamage { damage = 10 } } }
salvo.weapon "gun" { clipSize = 5, fireAnimTrigger = "kick",
  launchers = { salvo.Launcher { projectilePrefab = "slug" } } }
salvo.weapon "laser" { launchers = { salvo.Launcher { projectilePrefab = "ray" } } }
"""

var _random := RandomNumberGenerator.new()


func _world_3d() -> SalvoWorld3D:
	var world: SalvoWorld3D = with(SalvoWorld3D.new(), {history = 1.0})
	start(world, ARSENAL)
	return world


func _world_2d() -> SalvoWorld2D:
	var world := SalvoWorld2D.new()
	start(world, ARSENAL)
	return world


func _ball(position: Vector3, health := 100.0) -> SalvoTarget:
	var target: SalvoTarget = with(SalvoTarget.new(), {start_health = health})
	stage.add_child(with(CollisionShape3D.new(), {shape = SphereShape3D.new(), position = position}, [target]))
	return target


func _resource(resource: Resource, properties: Dictionary) -> Resource:
	for key: String in properties:
		resource.set(key, properties[key])
	return resource


func _spot() -> Vector3:
	return Vector3(_random.randf_range(-1, 1), _random.randf_range(-1, 1), _random.randf_range(-1, 1))


func test_3d_shapes_are_where_godot_has_them() -> void:
	_random.seed = 1
	var world := _world_3d()
	var corners: Array[Vector3] = [Vector3(-2, -1, -1), Vector3(2, -1, -1), Vector3(0, -1, 2), Vector3(0, 2, 0)]
	var heights := range(20).map(func(_index: int) -> float: return _random.randf())
	var shapes: Array[Resource] = [
		_resource(SphereShape3D.new(), {radius = 1.2}),
		_resource(CapsuleShape3D.new(), {radius = 0.8, height = 3}),
		_resource(BoxShape3D.new(), {size = Vector3(1, 2, 3)}),
		_resource(CylinderShape3D.new(), {radius = 1, height = 3}),
		_resource(ConvexPolygonShape3D.new(), {points = PackedVector3Array(corners)}),
		_resource(ConcavePolygonShape3D.new(), {data = PrismMesh.new().get_faces(), backface_collision = true}),
		_resource(HeightMapShape3D.new(), {map_width = 5, map_depth = 4, map_data = PackedFloat32Array(heights)}),
		_resource(WorldBoundaryShape3D.new(), {plane = Plane(Vector3(0, 0.8, 0.6), 0.3)}),
	]
	for shape in shapes:
		var part := with(CollisionShape3D.new(), {shape = shape, position = _spot() / 4, rotation = _spot() / 4})
		var pose := {position = Vector3(3, 4, 5), rotation = _spot() / 4, scale = Vector3.ONE * 2}
		var body: Node3D = with(StaticBody3D.new(), pose, [part, SalvoCollider.new()])
		stage.add_child(body)
		await ticks(1)
		var hits := 0
		for _ray in 40:
			var from := body.position + Vector3.UP * 20 + _spot() * 3
			var to := from.lerp(body.position + _spot() * 0.6, 2)
			var wanted := body.get_world_3d().direct_space_state.intersect_ray(
				PhysicsRayQueryParameters3D.create(from, to)
			)
			var got := world.raycast(from, to)
			check(got.is_empty() == wanted.is_empty(), "both hit or miss a " + shape.get_class())
			if got and wanted:
				hits += 1
				near(got.point, wanted.position, 0.1 if shape is CylinderShape3D else 0.002)
		check(hits > 20, "rays hit the " + shape.get_class())
		body.free()


func test_2d_shapes_are_where_godot_has_them() -> void:
	_random.seed = 2
	var world := _world_2d()
	var corners := PackedVector2Array([Vector2(-60, -30), Vector2(70, -20), Vector2(0, 60), Vector2(0, 10)])
	var parts: Array[Node] = [with(CollisionPolygon2D.new(), {polygon = corners}), _tiles()]
	parts.append(with(CollisionPolygon2D.new(), {polygon = corners, build_mode = 1}))
	for shape: Resource in [
		_resource(CircleShape2D.new(), {radius = 40}),
		_resource(CapsuleShape2D.new(), {radius = 20, height = 120}),
		_resource(RectangleShape2D.new(), {size = Vector2(90, 30)}),
		_resource(ConvexPolygonShape2D.new(), {points = corners.slice(0, 3)}),
		_resource(ConcavePolygonShape2D.new(), {segments = corners}),
		_resource(SegmentShape2D.new(), {a = corners[0], b = corners[1]}),
		_resource(WorldBoundaryShape2D.new(), {normal = Vector2(0.6, -0.8), distance = 9}),
	]:
		parts.append(with(CollisionShape2D.new(), {shape = shape}))
	for part in parts:
		with(part, {position = Vector2(5, 9), rotation = 0.2})
		var pose := {position = Vector2(300, 200), rotation = 0.3, scale = Vector2(2, 2)}
		var body: Node2D = with(StaticBody2D.new(), pose, [part, SalvoCollider.new()])
		stage.add_child(body)
		await ticks(2)
		var hits := 0
		for _ray in 40:
			var from := body.position + Vector2(_spot().x * 100, -400)
			var to := from.lerp(body.position + Vector2(_spot().x * 60, 0), 2)
			var wanted := body.get_world_2d().direct_space_state.intersect_ray(
				PhysicsRayQueryParameters2D.create(from, to)
			)
			var got := world.raycast(from, to)
			check(got.is_empty() == wanted.is_empty(), "both hit or miss part %d" % parts.find(part))
			if got and wanted:
				hits += 1
				near(got.point, wanted.position, 0.05)
				near(got.normal, wanted.normal, 0.01)
		check(hits > 20, "rays hit part %d" % parts.find(part))
		body.free()


# A row of sloping tiles, each turned another way.
func _tiles() -> TileMapLayer:
	var tiles := TileSet.new()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create_empty(16, 16, false, Image.FORMAT_L8))
	tiles.add_physics_layer()
	tiles.add_source(atlas, 0)
	atlas.create_tile(Vector2i.ZERO)
	var tile := atlas.get_tile_data(Vector2i.ZERO, 0)
	tile.add_collision_polygon(0)
	tile.set_collision_polygon_points(0, 0, [Vector2(-8, -8), Vector2(8, 2), Vector2(-5, 8)])
	var layer: TileMapLayer = with(TileMapLayer.new(), {tile_set = tiles})
	for turn in 8:
		layer.set_cell(Vector2i(turn - 4, 0), 0, Vector2i.ZERO, turn * TileSetAtlasSource.TRANSFORM_FLIP_H)
	return layer


func test_a_level_of_meshes_is_scaled_and_leaves_out_what_moves() -> void:
	var world := _world_3d()
	var wall := with(MeshInstance3D.new(), {name = "Wall", mesh = BoxMesh.new(), scale = Vector3(-4, 2, 6)})
	var crate := with(MeshInstance3D.new(), {mesh = BoxMesh.new()})
	var loose := with(RigidBody3D.new(), {position = Vector3(0, 0, 5)}, [crate])
	var collider := with(SalvoCollider.new(), {use_meshes = true, material = "brick"})
	stage.add_child(with(Node3D.new(), {}, [wall, loose, collider]))
	var hit := world.raycast(Vector3(0, 0, 10), Vector3.ZERO)
	near(hit.point, Vector3(0, 0, 3))
	same([hit.part, hit.material, hit.body_node], ["Wall", "brick", collider])
	near(world.raycast(Vector3(10, 0, 0), Vector3.ZERO).point, Vector3(2, 0, 0))


func test_a_3d_polygon_is_drawn_out_to_its_depth() -> void:
	var world := _world_3d()
	var notched := PackedVector2Array([Vector2(-2, -1), Vector2(2, -1), Vector2(2, 2), Vector2(0, 0), Vector2(-2, 2)])
	stage.add_child(with(CollisionPolygon3D.new(), {polygon = notched, depth = 3}, [SalvoCollider.new()]))
	near(world.raycast(Vector3(1, 5, 0), Vector3(1, -5, 0)).point, Vector3(1, 1, 0))
	near(world.raycast(Vector3(1, 0, 5), Vector3(1, 0, -5)).point, Vector3(1, 0, 1.5))


func test_a_height_that_is_not_a_number_is_a_hole() -> void:
	var world := _world_3d()
	var map := _resource(HeightMapShape3D.new(), {map_width = 3, map_depth = 2, map_data = [NAN, 1, 1, 1, 1, 1]})
	stage.add_child(with(CollisionShape3D.new(), {shape = map}, [SalvoCollider.new()]))
	same(world.raycast(Vector3(-0.5, 5, 0), Vector3(-0.5, -5, 0)), {})
	near(world.raycast(Vector3(0.5, 5, 0), Vector3(0.5, -5, 0)).point, Vector3(0.5, 1, 0))


func test_nodes_that_cannot_work_say_why() -> void:
	stage.add_child(with(Node3D.new(), {}, [SalvoTarget.new()]))
	expect_error("needs a SalvoWorld3D or SalvoWorld2D")
	_world_3d()
	stage.add_child(with(Node2D.new(), {}, [SalvoTarget.new()]))
	expect_error("must be the child of a Node3D")
	var squashed := {shape = SphereShape3D.new(), scale = Vector3(1, 2, 1)}
	stage.add_child(with(CollisionShape3D.new(), squashed, [SalvoCollider.new()]))
	expect_error("scaled unevenly")
	expect_error("found no shapes")


func test_hitboxes_follow_the_skeleton() -> void:
	var world := _world_3d()
	var skeleton := Skeleton3D.new()
	skeleton.add_bone("arm")
	var offset := Transform3D(Basis.IDENTITY, Vector3(0, 2, 0))
	var hand := {name = "Hand", bone_name = "arm", shape = SphereShape3D.new(), offset = offset}
	skeleton.add_child(with(SalvoHitbox3D.new(), hand))
	var capsule := with(CollisionShape3D.new(), {shape = CapsuleShape3D.new()})
	stage.add_child(with(CharacterBody3D.new(), {position = Vector3(10, 0, 0)}, [SalvoTarget.new(), capsule, skeleton]))
	run(world, 1)
	same(world.raycast(Vector3(10, 0, 5), Vector3(10, 0, -5)), {})
	same(world.raycast(Vector3(10, 2, 5), Vector3(10, 2, -5)).part, "Hand")
	skeleton.set_bone_pose_rotation(0, Quaternion(Vector3.BACK, PI / 2))
	run(world, 1)
	same(world.raycast(Vector3(10, 2, 5), Vector3(10, 2, -5)), {})
	near(world.raycast(Vector3(8, 0, 5), Vector3(8, 0, -5)).point, Vector3(8, 0, 0.5))


class Lift:
	extends SkeletonModifier3D

	func _process_modification_with_delta(_delta: float) -> void:
		get_skeleton().set_bone_pose_position(0, Vector3(0, 3, 0))


func test_hitboxes_follow_a_skeletons_modifiers() -> void:
	var world := _world_3d()
	var skeleton := Skeleton3D.new()
	skeleton.add_bone("arm")
	with(skeleton, {}, [with(SalvoHitbox3D.new(), {bone_name = "arm", shape = SphereShape3D.new()}), Lift.new()])
	stage.add_child(with(Node3D.new(), {}, [skeleton, SalvoTarget.new()]))
	await ticks(2)
	run(world, 1)
	near(world.raycast(Vector3(0, 9, 0), Vector3.ZERO).point, Vector3(0, 3.5, 0))


func test_shapes_can_move_be_rebuilt_and_be_switched_off() -> void:
	var world := _world_2d()
	var circle := CircleShape2D.new()
	var fist: Node2D = with(CollisionShape2D.new(), {shape = circle})
	var target: SalvoTarget = with(SalvoTarget.new(), {shapes_move = true})
	stage.add_child(with(Node2D.new(), {}, [fist, target]))
	fist.position.y = 100
	run(world, 1)
	near(world.raycast(Vector2(0, 200), Vector2.ZERO).point, Vector2(0, 110), 0.01)
	circle.radius = 30
	target.rebuild_shape()
	near(world.raycast(Vector2(0, 200), Vector2.ZERO).point, Vector2(0, 130), 0.01)
	target.set_enabled(false)
	same(world.raycast(Vector2(0, 200), Vector2.ZERO), {})


func test_nodes_reach_their_lua_objects() -> void:
	var world := _world_3d()
	var target: SalvoTarget = with(SalvoTarget.new(), {start_health = 50, survives_death = true, team = "red"})
	var weapon: SalvoWeapon = with(SalvoWeapon.new(), {definitions = ["gun", "laser"]})
	stage.add_child(with(Node3D.new(), {}, [weapon, target]))
	same([weapon.get_value("owner"), weapon.get_value("team")], [target.id, "red"])
	var spare: int = world.call_method("addWeapon", ["gun", {owner = target}])
	same(world.get_value("owner", spare), target.id)
	weapon.select(2)
	run(world, 1)
	same(weapon.info().name, "laser")
	target.call_method("damage", [20])
	target.damage(30)
	same([target.health(), target.exists()], [0.0, true])
	target.revive()
	same(target.health(), 50)


func test_a_weapon_kills_a_target_whose_node_then_goes() -> void:
	var world := _world_3d()
	var victim := _ball(Vector3(-6.5, 0, 0), 10)
	var shooter := _ball(Vector3.ZERO)
	var weapon: SalvoWeapon = with(SalvoWeapon.new(), {definitions = ["gun"]})
	shooter.get_parent().add_child(with(Node3D.new(), {rotation = Vector3(0, PI / 2, 0)}, [weapon]))
	var shots := record(weapon.fired)
	var kicks := record(weapon.animated)
	var deaths := record(world.died)
	victim.died.connect(func(_event: Dictionary) -> void: victim.get_parent().queue_free())
	weapon.start_firing()
	run(world, 10)
	same([shots.size(), kicks[0].name, kicks[0].mode, weapon.info().ammo_in_clip], [1, "kick", 1, 4.0])
	near(deaths[0].time, 0.1)
	same([deaths[0].body_node, deaths[0].source_node, deaths[0].prefab_name], [victim, shooter, "slug"])
	same([shooter.health(), victim.health()], [100.0, 0.0])
	await ticks(1)
	run(world, 1)
	same(world.engine.world_bodies(), [shooter.id])


func test_a_node_leaves_and_joins_with_the_tree() -> void:
	var world := _world_3d()
	var target := _ball(Vector3.ZERO)
	var ball: Node3D = target.get_parent()
	stage.remove_child(ball)
	same(world.engine.world_bodies(), [])
	stage.add_child(ball)
	# A sweep to its place would pass through this shot.
	ball.position.x = 10
	world.launch("slug", Vector3(5, 0, 0), Vector3.UP, {speed = 0})
	run(world, 1)
	same(target.health(), 100)
	ball.position.x = 0
	run(world, 1)
	same(target.health(), 90)


func test_a_rewound_weapon_hits_where_the_target_was() -> void:
	var world := _world_3d()
	var target := _ball(Vector3(0, 0, -10))
	var weapon: SalvoWeapon = with(SalvoWeapon.new(), {definitions = ["laser"]})
	stage.add_child(with(Node3D.new(), {}, [weapon]))
	run(world, 20)
	(target.get_parent() as Node3D).position.x = 5
	run(world, 6)
	same(world.raycast(Vector3.ZERO, Vector3(0, 0, -20)), {})
	same(world.raycast(Vector3.ZERO, Vector3(0, 0, -20), {at = 0.2}).body_node, target)
	weapon.set_rewind(0.2)
	weapon.start_firing()
	run(world, 1)
	same(target.health(), 90)


func test_a_restore_brings_back_the_dead_and_keeps_new_nodes_apart() -> void:
	var world := _world_3d()
	var old := _ball(Vector3(0, 0, -5), 10)
	world.launch("slug", Vector3.ZERO, Vector3.FORWARD)
	run(world, 1)
	var before := world.snapshot()
	var saved := world.save()
	run(world, 10)
	var after := world.snapshot()
	check(before.diff(after) != "", "they differ")
	(old.get_parent() as Node3D).position.y = 3
	world.restore(before)
	near((old.get_parent() as Node3D).position, Vector3(0, 0, -5))
	same(old.health(), 10)
	run(world, 10)
	same(world.snapshot().state_hash(), after.state_hash())
	var new := _ball(Vector3(9, 0, 0), 70)
	world.restore(before)
	world.launch("slug", Vector3.ZERO, Vector3.UP)
	same([new.health(), world.node_of(new.id)], [70.0, new])
	new.get_parent().free()
	check(world.load_save(saved), "it loads")
	same([old.health(), world.projectile_count()], [10.0, 1])


func test_a_world_with_nodes_passes_the_sync_test() -> void:
	var world := _world_3d()
	var target := _ball(Vector3(0, 0, -5))
	world.engine.world_sync_test(8)
	world.launch("slug", Vector3.ZERO, Vector3.FORWARD)
	for _step in 12:
		(target.get_parent() as Node3D).position.z -= 0.1
		run(world, 1)
	same(target.health(), 90)


func test_a_mirrored_2d_weapon_fires_left_and_pushes_a_rigid_body() -> void:
	var world := _world_2d()
	var weapon: SalvoWeapon = with(SalvoWeapon.new(), {definitions = ["gun", "laser"]})
	var shape := with(CollisionShape2D.new(), {shape = CircleShape2D.new()})
	var crate: RigidBody2D = with(
		RigidBody2D.new(), {position = Vector2(-210, 40), mass = 2, gravity_scale = 0}, [shape, SalvoTarget.new()]
	)
	stage.add_child(crate)
	stage.add_child(with(Node2D.new(), {position = Vector2(0, 40), scale = Vector2(-1, 1)}, [weapon]))
	var hits := record(world.collided)
	var shots := record(weapon.fired)
	# Godot takes the mass into account only after its first tick.
	await ticks(1)
	weapon.start_firing()
	run(world, 6)
	near(shots[0].vector, Vector2.LEFT)
	near(hits[0].point, Vector2(-200, 40), 0.01)
	near(hits[0].vector, Vector2(-3000, 0), 0.01)
	await ticks(2)
	near(crate.linear_velocity, Vector2(-150, 0), 1)


func test_projectiles_fill_a_multimesh_in_3d() -> void:
	var world := _world_3d()
	var slugs: SalvoProjectiles3D = with(SalvoProjectiles3D.new(), {prefabs = ["slug"]})
	var rays: SalvoProjectiles3D = with(SalvoProjectiles3D.new(), {prefabs = ["ray"]})
	stage.add_child(with(Node3D.new(), {position = Vector3.ONE}, [slugs, rays]))
	var direction := Vector3(2, 3, 6) / 7
	for count: int in [1, 100]:
		while world.projectile_count() < count:
			world.launch("slug", Vector3.ZERO, direction)
		slugs.refresh()
		same(slugs.multimesh.visible_instance_count, count)
	run(world, 2)
	rays.refresh()
	slugs.refresh(0.25)
	same(rays.multimesh.visible_instance_count, 0)
	same(slugs.global_transform, Transform3D.IDENTITY)
	var rows := slugs.multimesh.buffer.slice(99 * 12)
	near(Vector3(rows[3], rows[7], rows[11]), direction * 1.25)
	near(Vector3(rows[2], rows[6], rows[10]), -direction)
	near(Vector3(rows[0], rows[4], rows[8]).cross(Vector3(rows[1], rows[5], rows[9])), -direction)


func test_projectiles_fill_a_multimesh_in_2d() -> void:
	var world := _world_2d()
	var all := SalvoProjectiles2D.new()
	stage.add_child(all)
	world.launch("slug", Vector2(10, 20), Vector2(-3, 4), {speed = 300})
	run(world, 1)
	all.refresh()
	var rows := all.multimesh.buffer
	near(Vector2(rows[3], rows[7]), Vector2(7, 24))
	near(Vector2(rows[0], rows[4]), Vector2(-0.6, 0.8))
	near(Vector2(rows[1], rows[5]), Vector2(-0.8, -0.6))
