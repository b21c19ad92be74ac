extends SceneTree
## Plays an example for a moment with the trigger held, and saves the window to the path in its argument.


func _initialize() -> void:
	change_scene_to_file("res://main.tscn")
	RenderingServer.render_loop_enabled = false
	await scene_changed
	Input.action_press("ui_accept")
	await create_timer(2.6).timeout
	RenderingServer.render_loop_enabled = true
	await RenderingServer.frame_post_draw
	quit(root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0]))
