-- Springs, rods and ropes under light loads, and the mouse's hold.
local group = require("compat.suite").group()

group:recording("springs", {
  scene = [[
    world.gravity = vec(0, 600)
    local HERTZ = 2
    function scene.init()
      bob = world.circle { x = 160, y = 200 }
      hanger = world.spring { a = vec(100, 50), b = bob, length = 100, damping = 0 }
      local last = vec(400, 50)
      for i = 1, 5 do
        local link = world.circle { x = 400 + i * 40, y = 50, radius = 6 + i }
        world.spring { a = last, b = link, hertz = 3 * i, damping = 0.2 * i }
        last = link
      end
      local a, b = world.circle { x = 900, y = 0, gravity_scale = 0 },
        world.circle { x = 990, y = 0, gravity_scale = 0 }
      world.spring { a = a, b = b, length = 15, hertz = 1, damping = 0.05, collide = true }
    end
    function scene.update()
      if hanger.alive then hanger.hertz = HERTZ end
      if input.pressed("space") then bob:impulse(vec(5e4, 0)) end
      if input.pressed("x") then hanger:remove() end
    end]],
  play = function(game)
    game:step(90)
    game:tap("space")
    game:edit("main.lua", "HERTZ = 2", "HERTZ = 100")
    game:step(90)
    game:tap("x")
    game:step(60)
  end,
})

group:recording("spring_lattice", {
  scene = [[
    world.gravity = vec(0, 600)
    local Node = kind { radius = 8, bounce = 0, damping = 0.2 }
    local nodes = {}
    function scene.init()
      world.bounds(0, 0, 600, 300)
      for i = 0, 15 do nodes[i + 1] = Node { pos = vec(250, 100) + vec(i % 4, i // 4):rotated(0.3) * 30 } end
      for i, a in ipairs(nodes) do
        for j = i + 1, #nodes do
          if a.pos:distance(nodes[j].pos) < 45 then world.spring { a = a, b = nodes[j], hertz = 6 } end
        end
      end
    end
    function scene.update() if input.pressed("space") then nodes[6].vy = -900 end end]],
  play = function(game)
    game:step(150)
    game:tap("space")
    game:edit("main.lua", "damping = 0.2", "damping = 2")
    game:step(150)
  end,
})

group:recording("rod_pendulums", {
  scene = [[
    world.gravity = vec(0, 900)
    local LENGTH = 200
    function scene.init()
      bob = world.circle { x = 320, y = 210 }
      rod = world.rod { a = vec(200, 50), b = bob }
      local a = world.circle { x = 2000, y = 0, vy = 80, gravity_scale = 0 }
      world.rod { a = a, b = world.circle { x = 2100, y = 0, vy = -20, radius = 20, gravity_scale = 0 } }
    end
    function scene.update()
      rod.length = rod.length + math.clamp(LENGTH - rod.length, -0.5, 0.5)
      if input.pressed("space") then bob:impulse(vec(3e4, 0)) end
    end]],
  play = function(game)
    game:step(120)
    game:tap("space")
    game:edit("main.lua", "LENGTH = 200", "LENGTH = 170")
    game:step(120)
  end,
})

group:recording("rod_chain", {
  scene = [[
    world.gravity = vec(0, 500)
    local Link = kind { radius = 6, damping = 0.1 }
    local links = {}
    function scene.init()
      for i = 1, 6 do
        links[i] = Link { pos = vec(300, 50) + vec.polar(1.1, 30 * i) }
        world.rod { a = links[i - 1] or vec(300, 50), b = links[i] }
      end
    end
    function scene.update() if input.pressed("x") then links[4]:remove() end end]],
  play = function(game)
    game:step(120)
    game:edit("main.lua", "damping = 0.1", "damping = 1")
    game:step(60)
    game:tap("x")
    game:step(60)
  end,
})

group:recording("rod_triangle", {
  scene = [[
    local SPIN = 60
    local corners = {}
    function scene.init()
      for i = 1, 3 do corners[i] = world.circle { pos = vec.polar(i * 2.1, 60), radius = 6 + 2 * i } end
      for i = 1, 3 do world.rod { a = corners[i], b = corners[i % 3 + 1] } end
    end
    function scene.update() if input.pressed("space") then corners[1].vel = vec(SPIN, 0) end end]],
  play = function(game)
    game:tap("space")
    game:step(90)
    game:edit("main.lua", "SPIN = 60", "SPIN = -200")
    game:tap("space")
    game:step(90)
  end,
})

group:recording("ropes", {
  scene = [[
    world.gravity = vec(0, 900)
    local Weight = kind { radius = 10, damping = 0 }
    function scene.init()
      bob = Weight { x = 260, y = 60 }
      world.rope { a = vec(200, 50), b = bob, length = 150 }
      local upper = Weight { x = 740, y = 100 }
      world.rope { a = vec(700, 50), b = upper, length = 80 }
      world.rope { a = upper, b = Weight { x = 780, y = 130 }, length = 80 }
    end
    function scene.update() if input.pressed("space") then bob.vy = -450 end end]],
  play = function(game)
    game:step(100)
    game:tap("space")
    game:step(60)
    game:edit("main.lua", "damping = 0", "damping = 4")
    game:step(240)
  end,
})

group:recording("dragging", {
  scene = [[
    local Ball = kind { radius = 20, draggable = true, damping = 0.5 }
    function scene.init()
      world.bounds()
      Ball { x = 200, y = 300 }
      Ball { x = 200, y = 600, fixed = true }
      for i = 1, 4 do world.circle { x = 300 + i * 60, y = 290 + i * 8, radius = 15 } end
    end
    function scene.update() if scene.tick % 15 == 0 then print(world.dragged and world.dragged.id) end end]],
  play = function(game)
    for _, y in ipairs { 305, 595 } do
      game:mouse(206, y)
      game:press("mouse1")
      for i = 1, 30 do
        game:step()
        game:mouse(206 + i * i / 2, y + i)
      end
      game:release("mouse1")
      game:step(45)
      game:edit("main.lua", "damping = 0.5", "damping = 0.55")
    end
  end,
})

group:recording("rope_chain", {
  scene = [[
    world.gravity = vec(0, 500)
    local FLICK = 200
    local links = {}
    function scene.init()
      for i = 1, 6 do
        links[i] = world.circle { pos = vec(300, 50) + vec.polar(1.3, 25 * i), radius = 5 }
        world.rope { a = links[i - 1] or vec(300, 50), b = links[i] }
      end
    end
    function scene.update() if input.pressed("space") then links[4].vel = vec(0.3, -1) * FLICK end end]],
  play = function(game)
    game:step(40)
    game:tap("space")
    game:step(60)
    game:edit("main.lua", "FLICK = 200", "FLICK = 500")
    game:tap("space")
    game:step(90)
  end,
})
