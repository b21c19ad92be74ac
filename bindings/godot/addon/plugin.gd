@tool
extends EditorPlugin
## Puts the project's Lua files in each export. Godot would leave them out, as they are not resources.

var _exporter := ScriptExporter.new()


func _enter_tree() -> void:
	add_export_plugin(_exporter)


func _exit_tree() -> void:
	remove_export_plugin(_exporter)


class ScriptExporter:
	extends EditorExportPlugin

	func _get_name() -> String:
		return "Salvo"

	func _export_begin(_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
		_add_folder("res://")

	func _add_folder(folder: String) -> void:
		if FileAccess.file_exists(folder.path_join(".gdignore")):
			return
		for file in DirAccess.get_files_at(folder):
			if file.get_extension() == "lua":
				add_file(folder.path_join(file), FileAccess.get_file_as_bytes(folder.path_join(file)), false)
		for inner in DirAccess.get_directories_at(folder):
			if not inner.begins_with("."):
				_add_folder(folder.path_join(inner))
