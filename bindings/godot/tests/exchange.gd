extends "suite.gd"
## Plays tests/platforms/scene.lua by the rules at its top. Its arguments are that folder and the saves' folder.


func test_the_golden_hashes_and_each_save() -> void:
	var sources := OS.get_cmdline_user_args()[0]
	var saves := OS.get_cmdline_user_args()[1]
	var hashes := FileAccess.get_file_as_string(sources + "/hashes.txt").split("\n")
	var world: SalvoWorld3D = with(SalvoWorld3D.new(), {scripts = sources + "/scene.lua", scene = "exchange"})
	stage.add_child(world)
	await ticks(60)
	same("60 " + _hash_of(world), hashes[0])
	FileAccess.open(saves + "/godot.save", FileAccess.WRITE).store_buffer(world.save())
	await ticks(120)
	same("180 " + _hash_of(world), hashes[1])
	check(FileAccess.file_exists(saves + "/linux.save"), "there is another platform's save")
	for file in DirAccess.get_files_at(saves):
		if file.get_extension() == "save":
			check(world.load_save(FileAccess.get_file_as_bytes(saves.path_join(file))), file + " opens")
			same("60 " + _hash_of(world), hashes[0])
			run(world, 120)
			same("180 " + _hash_of(world), hashes[1])
			print("  opened ", file)


func _hash_of(world: SalvoWorld) -> String:
	return String.num_uint64(world.state_hash(), 16).lpad(16, "0")
