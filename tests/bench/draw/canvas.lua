-- The scene that bench_canvas measures: a canvas of the screen's size gains a circle on every tick.
local canvas = draw.canvas(scene.width, scene.height)

function scene.update()
  local pos = scene.center + vec(600 * math.sin(scene.time), 330 * math.sin(scene.time * 0.73))
  canvas:paint(function() draw.circle(pos, 6, color.palette(scene.tick // 60)) end)
end

function scene.draw() draw.image(canvas, scene.center) end
