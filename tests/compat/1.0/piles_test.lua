-- Resting contacts, which the solver takes, and sleep.
local group = require("compat.suite").group()

group:recording("sleep_and_waking", {
  scene = [[
    world.gravity = vec(0, 900)
    local Ball = kind { radius = 10, bounce = 0.1, spin_damping = 3 }
    local shelf
    function scene.init()
      world.wall { 100, 0, 100, 400, 300, 400, 300, 0 }
      world.wall { 500, 0, 500, 400, 600, 400, 600, 0 }
      shelf = world.box { 501, 300, 98, 10 }
      for i = 0, 47 do Ball { x = 120 + i % 8 * 22 + random.range(0, 1), y = 385 - i // 8 * 22 } end
      for i = 0, 7 do Ball { x = 515 + i % 4 * 22 + random.range(0, 1), y = 285 - i // 4 * 22 } end
    end
    function scene.update()
      if input.pressed("space") then Ball { x = 190, y = 100, radius = 22, vy = 300 } end
      if input.pressed("x") then shelf:remove() world.nearest(vec(200, 390)):remove() end
      if scene.tick % 60 == 0 then
        local still = 0
        for _, ball in ipairs(world.bodies()) do still = still + (ball.vel == vec.zero and 1 or 0) end
        print(scene.tick, still, #world.bodies()[1]:contacts())
      end
    end]],
  play = function(game)
    game:step(300)
    game:tap("space")
    game:step(300)
    game:tap("x")
    game:step(240)
    game:edit("main.lua", "vec(0, 900)", "vec(200, 900)")
    game:step(120)
  end,
})

group:recording("pour", {
  scene = [[
    world.gravity = vec(0, 900)
    world.substeps = 10
    world.sleep = false
    function scene.init()
      world.wall { 200, 0, 200, 500, 300, 600, 500, 600, 600, 500, 600, 0, radius = 3 }
      world.circle { x = 400, y = 250, radius = 30, fixed = true }
    end
    function scene.update()
      if not input.down("space") or scene.tick % 4 ~= 0 then return end
      for i = 0, 7 do
        world.circle { x = 290 + i * 30 + random.range(0, 4), y = 20, vy = 420, radius = random.range(5, 12),
                       friction = random.range(0, 1), bounce = random.range(0, 0.5) }
      end
    end]],
  play = function(game)
    game:press("space")
    game:step(140)
    game:release("space")
    game:step(100)
    game:edit("main.lua", "substeps = 10", "substeps = 3")
    game:step(60)
  end,
})

group:recording("rolling", {
  scene = [[
    world.gravity = vec(0, 900)
    local Ball = kind { radius = 12, bounce = 0, friction = 0.8 }
    function scene.init()
      world.wall { 0, 100, 200, 200, 400, 260, 600, 280, 800, 260, 1000, 150, 1000, 0 }
      for i = 0, 29 do world.box { i * 32, 500, 32, 32 } end
      world.box { 960, 400, 32, 132 }
      Ball { x = 30, y = 80 }
      Ball { x = 90, y = 110, upright = true, friction = 0.02 }
      runner = Ball { x = 20, y = 487, vx = 200 }
    end
    function scene.update() runner:force(input.move() * 1e5) end]],
  play = function(game)
    game:step(90)
    game:press("right")
    game:step(90)
    game:edit("main.lua", "friction = 0.8", "friction = 0.1")
    game:step(150)
  end,
})

group:recording("overlap", {
  scene = [[
    local GROWTH = 0.2
    function scene.init()
      for _ = 1, 30 do world.circle { pos = random.in_circle(vec(200, 200), 50) } end
      seed = world.circle { x = 2000, y = 0 }
      for i = 1, 8 do world.circle { pos = seed.pos + vec.polar(i * math.pi / 4, 30) } end
    end
    function scene.update()
      seed.radius = seed.radius + GROWTH
      if input.pressed("space") then for _ = 1, 300 do world.circle { x = -2000, y = 0, radius = 4 } end end
    end]],
  play = function(game)
    game:step(60)
    game:edit("main.lua", "0.2", "0.6")
    game:tap("space")
    game:step(40)
  end,
})

group:recording("push_response", {
  scene = [[
    local SPEED = 80
    local Walker = kind { radius = 8, response = "push" }
    function Walker:update() self.vel = (input.mouse - self.pos):normalized() * SPEED end
    function scene.init()
      world.box { 380, 150, 30, 200 }
      world.circle { x = 300, y = 420, radius = 30, fixed = true }
      world.circle { x = 320, y = 250, radius = 15 }
      for i = 0, 79 do Walker { x = 60 + i % 8 * 25, y = 130 + i // 8 * 25, mass = 100 + i * 5 } end
    end]],
  play = function(game)
    game:mouse(520, 260)
    game:step(150)
    game:edit("main.lua", "SPEED = 80", "SPEED = 160")
    game:mouse(250, 520)
    game:step(120)
  end,
})

-- From 512 bodies, a pile that is nearly still keeps its pairs from step to step.
group:recording("large_and_still", {
  scene = [[
    world.gravity = vec(0, 900)
    world.sleep = false
    local Grain = kind { radius = 5, bounce = 0, spin_damping = 5 }
    function scene.init()
      world.bounds(0, 0, 605, 300)
      for i = 0, 599 do Grain { x = 5.01 + i % 60 * 10 + i // 60 % 2 * 4.98, y = 294.9 - i // 60 * 8.7 } end
    end
    function scene.update()
      if input.pressed("space") then Grain { x = 300, y = 190, radius = 8 } end
      if input.pressed("x") then world.bodies()[500]:remove() world.bodies()[550].layer = "odd" end
    end]],
  play = function(game)
    for _, key in ipairs { "space", "x" } do
      game:step(45)
      game:tap(key)
    end
    game:step(30)
    game:edit("main.lua", "spin_damping = 5", "spin_damping = 1")
    game:step(15)
  end,
})

-- Impacts without end, and one body with more contacts than the solver has colours.
group:recording("jams", {
  scene = [[
    world.gravity = vec(0, 900)
    local MASS = 1e5
    function scene.init()
      world.bounds(0, 0, 2000, 400)
      for i, bounce in ipairs { 0.3, 0.9, 1 } do
        world.circle { x = 100 * i, y = 395, radius = 5, bounce = bounce, friction = 0 }
        world.circle { x = 100 * i, y = 340, radius = 30, bounce = bounce, mass = 1e3 * 100 ^ i }
      end
      hub = world.circle { x = 1000, y = 150, radius = 60, gravity_scale = 0 }
      ring = {}
      for i = 1, 48 do
        local pos = hub.pos + vec.polar(i * math.pi / 24, 64)
        ring[i] = world.circle { pos = pos, radius = 4, gravity_scale = 0 }
      end
    end
    function scene.update()
      for _, bead in ipairs(ring) do bead:force((hub.pos - bead.pos) * 500) end
      if input.pressed("space") then world.circle { x = 700, y = 150, vx = 2000, mass = MASS } end
    end]],
  play = function(game)
    game:step(45)
    game:edit("main.lua", "MASS = 1e5", "MASS = 2e4")
    game:tap("space")
    game:step(30)
  end,
})

group:recording("push_hits", {
  scene = [[
    local SPEED = 60
    local Walker = kind { response = "push" }
    function Walker:hit(other, hit) print(scene.tick, self.id, other.id, hit.point, hit.normal, hit.speed) end
    function Walker:leave(other) print(scene.tick, self.id, "leaves", other.id) end
    function scene.init() for i = 0, 2 do world.circle { x = 100, y = 100 * i + 4 } end end
    function scene.update()
      if input.pressed("space") then Walker { x = 60, y = (world.count() - 3) * 100, vx = SPEED } end
    end]],
  play = function(game)
    for _, speed in ipairs { "60", "600", "6000" } do
      game:tap("space")
      game:step(40)
      game:edit("main.lua", "SPEED = " .. speed, "SPEED = " .. speed .. "0")
    end
  end,
})

group:recording("waking_by_fields", {
  scene = [[
    world.gravity = vec(0, 900)
    local Ball = kind { bounce = 0, upright = true }
    local SHIFT = 5
    local stacks, turn = {}, 0
    local CHANGES = {
      function(base) base.x = base.x + SHIFT end,
      function(base) base.y = base.y + SHIFT end,
      function(base) base.vx = 30 end,
      function(base) base.radius = 6 end,
      function(base) base.fixed = false end,
      function(base) base.solid = false end,
      function(base) base.layer = "ghost" end,
      function(_, top) top.upright, top.angle, top.spin_damping, top.spin = false, 9, 1, 8 end,
      function(_, top) top.mass, top.gravity_scale = 5, -0.1 end,
    }
    function scene.init()
      for i = 1, #CHANGES do
        local base = Ball { x = 300 * i, y = 20, fixed = true }
        stacks[i] = { base, Ball { x = 300 * i, ignores = { "ghost" } } }
      end
      hook = Ball { x = -300, fixed = true }
      world.spring { a = hook, b = Ball { x = -300, y = 80 }, damping = 1 }
    end
    function scene.update()
      if not input.pressed("space") then return end
      turn = turn + 1
      CHANGES[turn](table.unpack(stacks[turn]))
      if turn == #CHANGES then hook.x = -280 end
    end]],
  play = function(game)
    game:step(70)
    game:edit("main.lua", "SHIFT = 5", "SHIFT = 7")
    for _ = 1, 9 do
      game:tap("space")
      game:step(5)
    end
    game:step(20)
  end,
})

group:recording("deep_overlap", {
  scene = [[
    local COUNT = 10
    function scene.init()
      for i = 0, 11 do world.circle { pos = vec.polar(0.05 * i, 30 + i), radius = 40 } end
      world.circle { radius = 2 }
      for i = 1, 12 do world.circle { x = 1000 + i / 4, y = i / 8, fixed = i > 1 } end
    end
    function scene.update()
      if input.pressed("space") then for _ = 1, COUNT do world.circle { x = -2000, radius = 3 } end end
    end]],
  play = function(game)
    game:step(20)
    game:edit("main.lua", "COUNT = 10", "COUNT = 1500")
    game:tap("space")
    game:step(6)
  end,
})
