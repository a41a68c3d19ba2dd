-- A still life with one of each thing that has a shader or a decoder behind it.
scene.config { width = 640, height = 360, page_buttons = false }

function scene.init()
  world.circle { x = 80, y = 80, radius = 40, color = "gold", glow = 1 }
  world.wall { vec(20, 340), vec(300, 300), vec(620, 340), radius = 3 }
  for i = 1, 300 do
    world.circle { x = 160 + i % 30 * 8, y = 30 + i // 30 * 8, radius = 3 }
  end
  world.circle { x = 230, y = 170, shape = geom.box(40, 20), angle = 0.5, fixed = true }
  particles.burst(vec(560, 80), { count = 50, speed = 0, radius = 15, lifetime = 600, color = "orange" })
end

local badge = draw.canvas(60, 40):paint(function()
  draw.mesh({ 0, 0, 60, 0, 60, 40, 0, 40 }, { colors = { "red", "yellow", "lime", "blue" } })
  draw.text("Av", 2, 2)
  draw.blend("erase")
  draw.ellipse(20, 12, 30, 14)
end)

function scene.draw()
  draw.ambient("#b0b0b0")
  draw.light(vec(150, 140), 300, "#505050")
  badge:paint(function() draw.circle(10 * scene.tick, 32, 3) end)
  draw.image(badge, vec(440, 60))
  draw.image(badge, vec(440, 110), { scale = 0.3 })
  draw.layer({ opacity = 0.5, shader = "stripes.glsl", uniforms = { width = 10 } }, function()
    draw.circle(380, 170, 20)
    draw.circle(400, 170, 20)
  end)
  draw.text("Été, мир, 123", vec(30, 150), { size = 40 })
  draw.image("image.png", vec(500, 230), { scale = 0.2, angle = 0.2 })
  draw.ring(vec(70, 250), 35, "skyblue", 6)
  draw.polygon({ vec(130, 210), vec(200, 210), vec(165, 240), vec(200, 290), vec(130, 290) }, "violet")
  draw.shader("stripes.glsl", { width = 20 })
  draw.rect(220, 210, 120, 70, "white")
  draw.shader()
  draw.bloom()
end
