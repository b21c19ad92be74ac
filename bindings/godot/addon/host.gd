class_name SalvoHost
extends RefCounted
## Gives a SalvoEngine Godot's files and output.

var _entries := PackedStringArray()


## The file's bytes, or null if there is none.
func read_file(path: String) -> Variant:
	var file := FileAccess.open(_godot_path(path), FileAccess.READ)
	if not file:
		return null
	return file.get_buffer(file.get_length())


## One name in a folder, or null past the last. Each listing starts at 0.
func folder_entry(path: String, index: int) -> Variant:
	if index == 0:
		_entries.clear()
		var folder := DirAccess.open(_godot_path(path))
		if folder:
			_entries = folder.get_files()
			for inner in folder.get_directories():
				_entries.append(inner + "/")
			# The engine knows a folder by its entries, so an empty one needs one that it passes over.
			_entries.append(".")
	if index >= _entries.size():
		return null
	return _entries[index]


func print_line(text: String) -> void:
	print(text)


# The engine tidies "res://a" to "res:/a", and "res://" to "res:".
func _godot_path(path: String) -> String:
	for scheme: String in ["res:", "user:"]:
		if path.begins_with(scheme):
			return scheme + "//" + path.trim_prefix(scheme).lstrip("/")
	return path
