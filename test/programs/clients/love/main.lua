-- Each frame draws a rectangle into a canvas, and the canvas through a shader, until stopped.
local fips = require("fips")
local canvas = love.graphics.newCanvas(128, 128)
local invert = love.graphics.newShader [[
vec4 effect(vec4 colour, Image image, vec2 at, vec2 pixel) { return 1.0 - Texel(image, at).rgbb; }
]]

function love.draw()
    canvas:renderTo(function()
        fips.region("batched", love.graphics.rectangle, "fill", 0, 0, 64, 64)
    end)
    love.graphics.setShader(invert)
    love.graphics.draw(canvas)
    love.graphics.setShader()
end
