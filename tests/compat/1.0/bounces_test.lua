-- Impacts, which the sweep takes in time order.
local group = require("compat.suite").group()

group:recording("gas", {
  scene = [[
    local KICK = 40
    local Atom = kind { radius = 9, bounce = 1, friction = 0 }
    function scene.init()
      world.bounds(0, 0, 640, 400)
      for i = 0, 239 do
        Atom { x = 30 + i % 20 * 30, y = 30 + i // 20 * 30, vel = random.direction() * 300 }
      end
    end
    function scene.update()
      if input.pressed("space") then
        for _, atom in ipairs(world.bodies()) do atom.vel = atom.vel + random.direction() * KICK end
      end
    end]],
  play = function(game)
    game:step(60)
    game:tap("space")
    game:step(60)
    game:edit("main.lua", "KICK = 40", "KICK = 900")
    game:tap("space")
    game:step(60)
  end,
})

group:recording("mixed_sizes", {
  scene = [[
    local Ball = kind { bounce = 0.9, friction = 0 }
    local function add(radius)
      local pos = world.find_space(radius + 2, function() return random.in_rect(150, 150, 980, 420) end)
      if pos then Ball { pos = pos, radius = radius, vel = random.direction() * random.range(20, 400) } end
    end
    function scene.init()
      world.bounds()
      for _, radius in ipairs { 130, 70, 40, 40 } do add(radius) end
      for _ = 1, 150 do add(2 ^ random.range(-1, 4.5)) end
    end
    function scene.update() if input.pressed("space") then add(25) end end]],
  play = function(game)
    game:step(90)
    game:tap("space")
    game:edit("main.lua", "bounce = 0.9", "bounce = 1")
    game:step(120)
  end,
})

group:recording("friction_and_spin", {
  scene = [[
    local Puck = kind { radius = 14, bounce = 0.8, friction = 0.6, damping = 0.1, spin_damping = 0.3 }
    function scene.init()
      world.wall { 0, 0, 700, 0, 820, 250, 700, 500, 0, 500, closed = true, friction = 0.9 }
      world.box { 740, 230, 20, 40, radius = 4, bounce = 1 }
      for i = 0, 39 do
        Puck { x = 60 + i % 8 * 80, y = 60 + i // 8 * 90, vel = random.direction() * 350,
               spin = random.range(-30, 30), upright = i % 7 == 0, mass = i % 5 == 0 and 4000 or nil }
      end
      world.circle { x = 340, y = 285, radius = 20, fixed = true, bounce = 1.3 }
    end
    function scene.update()
      if input.down("right") then world.bodies()[2]:force(vec(4e5, 0)) end
      if input.pressed("up") then world.bodies()[3]:impulse(vec(0, -3e5)) end
    end]],
  play = function(game)
    game:press("right")
    game:step(40)
    game:release("right")
    game:tap("up")
    game:step(80)
    game:edit("main.lua", "friction = 0.6", "friction = 0.05")
    game:step(120)
  end,
})

group:recording("bullets", {
  scene = [[
    local SPEED = 10000
    local Bullet = kind { radius = 2, bounce = 1, friction = 0, lifetime = 0.4, layer = "shot",
      ignores = { "shot" } }
    local hits = 0
    function Bullet:hit() hits = hits + 1 end
    function scene.init()
      world.bounds()
      world.wall { 900, 100, 950, 620 }
      for i = 0, 11 do
        world.circle { x = 500 + i % 3 * 90, y = 200 + i // 3 * 100, radius = 25, damping = 2 }
      end
    end
    function scene.update()
      if input.down("mouse1") then
        Bullet { x = 40, y = 360, vel = (input.mouse - vec(40, 360)):normalized() * SPEED }
      end
      if scene.tick % 30 == 0 then print(hits, world.count(Bullet)) end
    end]],
  play = function(game)
    game:press("mouse1")
    for i = 1, 60 do
      game:mouse(700, 100 + i * 9)
      game:step(2)
      if i == 30 then game:edit("main.lua", "10000", "45000") end
    end
    game:step(30)
  end,
})

group:recording("under_gravity", {
  scene = [[
    world.gravity = vec(0, 900)
    function scene.init()
      world.bounds()
      for i = 1, 12 do
        world.circle { x = i * 95, y = 80 + i * 30, radius = 8 + i, bounce = i / 12,
          gravity_scale = i == 5 and -0.5 or 1 }
      end
    end
    function scene.update()
      world.time_scale = input.down("space") and 5 or input.down("s") and 0.25 or 1
    end]],
  play = function(game)
    game:step(150)
    game:press("space")
    game:step(40)
    game:release("space")
    game:press("s")
    game:edit("main.lua", "vec(0, 900)", "vec(60, 500)")
    game:step(30)
    game:release("s")
    game:step(120)
  end,
})

group:recording("cradle_and_pi", {
  scene = [[
    scene.config { tick_rate = 24 }
    local Ball = kind { bounce = 1, friction = 0 }
    local hits = 0
    function scene.init()
      for i = 0, 4 do Ball { x = 300 + i * 20, y = 100 } end
      world.wall { 0, 200, 0, 400 }
      Ball { x = 50, y = 300, mass = 1, hit = function() hits = hits + 1 end }
      Ball { x = 100, y = 300, mass = 10000, vx = -40 }
    end
    function scene.update()
      if input.pressed("space") then Ball { x = 200, y = 100, vx = 200 } end
      if scene.tick % 24 == 0 then print(hits) end
    end]],
  play = function(game)
    game:tap("space")
    game:step(48)
    game:edit("main.lua", "vx = 200", "vx = 900")
    game:tap("space")
    game:step(72)
  end,
})

-- From 24,576 bodies the sweep works in bands.
group:recording("bands", {
  scene = [[
    local Mote = kind { radius = 2, bounce = 1, friction = 0 }
    function scene.init()
      world.bounds(0, 0, 1400, 1100)
      for i = 0, 25199 do
        Mote { x = 10 + i % 180 * 7.6, y = 10 + i // 180 * 7.6, vel = random.direction() * 150 }
      end
    end
    function scene.update() if input.pressed("space") then world.body(9000).vel = vec(4000, 3000) end end]],
  play = function(game)
    game:step(3)
    game:tap("space")
    game:step(3)
  end,
})

-- The broad phase files a few bodies of an odd size with those of a near one.
group:recording("odd_sizes", {
  scene = [[
    local Ball = kind { bounce = 1, friction = 0 }
    function scene.init()
      world.bounds()
      for i = 0, 599 do
        local radius = i % 150 == 0 and 13 or i % 15 == 1 and 7.5 or i % 7 == 0 and 0.6 or 2
        Ball { x = 40 + i % 36 * 34, y = 40 + i // 36 * 38, radius = radius, vel = random.direction() * 100 }
      end
    end
    function scene.update() if input.pressed("space") then Ball { x = 640, y = 700, vy = -2000 } end end]],
  play = function(game)
    game:step(30)
    game:tap("space")
    game:edit("main.lua", "friction = 0", "friction = 0.3")
    game:step(30)
  end,
})

-- A step longer than 1/45 s is taken in parts, up to 16.
group:recording("long_steps", {
  scene = [[
    world.gravity = vec(0, 300)
    local GROWTH = 1.02
    function scene.init()
      world.bounds(0, 0, 400, 300)
      for i = 1, 6 do world.circle { x = 55 * i, y = 40 * i, vx = 90, bounce = 1, friction = 0 } end
    end
    function scene.update()
      if input.down("space") then world.time_scale = world.time_scale * GROWTH end
    end]],
  play = function(game)
    game:press("space")
    game:step(60)
    game:edit("main.lua", "1.02", "1.08")
    game:step(30)
  end,
})
