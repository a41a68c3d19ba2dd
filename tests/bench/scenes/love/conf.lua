-- luacheck: globals love
function love.conf(settings)
  settings.modules.audio = false
  settings.modules.sound = false
  settings.window.width, settings.window.height = 64, 64
end
