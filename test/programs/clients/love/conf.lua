function love.conf(settings)
    settings.window.width, settings.window.height = 128, 128
    settings.modules.audio = false
end
