local love = rawget(_G, "love")

function love.conf(settings)
  settings.window.title, settings.window.width, settings.window.height = "Salvo in LÖVE", 840, 480
  settings.modules.audio, settings.modules.sound = false, false
end

-- LÖVE's own handler waits in a window, which would hang a run with nobody watching.
function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message), 2), "\n")
  os.exit(1)
end
