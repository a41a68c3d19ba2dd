local group = require("compat.suite").group()

group:recording("moving", {
  scene = [[
    world.gravity = vec(0, 900)
    local SPEED = 80
    function scene.init()
      lift = world.box { 0, 400, 400, 20, friction = 0.9 }
      world.circle { x = 150, y = 389, bounce = 0, upright = true }
      world.circle { x = 250, y = 380, radius = 16, bounce = 0.6 }
      bat = world.wall { 2000, 0, 2000, 200, radius = 5, vx = 300, bounce = 1 }
      world.circle { x = 2100, y = 60, gravity_scale = 0 }
      world.circle { x = 3000, y = 0, radius = 30, fixed = true, vx = 200 }
      world.circle { x = 3100, y = 12, gravity_scale = 0 }
    end
    function scene.update() lift.vel = lift.vel:lerp(input.move() * SPEED, 0.1) end]],
  play = function(game)
    game:step(120)
    game:press("up")
    game:step(60)
    game:edit("main.lua", "SPEED = 80", "SPEED = 50")
    game:press("right")
    game:step(60)
    game:release("up")
    game:step(30)
  end,
})

group:recording("spinning", {
  scene = [[
    local RATE = 2
    function scene.init()
      paddle = world.box { 200, 290, 200, 20 }
      blade = world.wall { 900, 300, 1020, 300, radius = 6, bounce = 0.5 }
      for i = 1, 6 do
        world.circle { pos = vec(300, 300) + vec.polar(0.4 * i, 30 + 10 * i), radius = 6 }
        world.circle { pos = vec(900, 300) + vec.polar(0.9 * i, 50 + 10 * i), radius = 8, bounce = 0.9 }
      end
    end
    function scene.update() paddle.spin, blade.spin = RATE, input.down("space") and 22 or 0 end]],
  play = function(game)
    game:step(40)
    game:press("space")
    game:step(30)
    game:edit("main.lua", "RATE = 2", "RATE = -5")
    game:step(60)
  end,
})

group:recording("drum", {
  scene = [[
    world.gravity = vec(0, 900)
    local RATE = 0.8
    function scene.init()
      local fields = { closed = true, pos = vec(300, 300), friction = 0.8 }
      for i = 1, 12 do fields[i] = vec(300, 300) + vec.polar(i * math.pi / 6, 150) end
      drum = world.wall(fields)
      for i = 0, 23 do world.circle { x = 240 + i % 6 * 24, y = 300 + i // 6 * 24, bounce = 0.2 } end
    end
    function scene.update() drum.spin = input.down("space") and 0 or RATE end]],
  play = function(game)
    game:step(120)
    game:press("space")
    game:step(30)
    game:release("space")
    game:edit("main.lua", "RATE = 0.8", "RATE = -1.2")
    game:step(90)
  end,
})

group:recording("one_way", {
  scene = [[
    world.gravity = vec(0, 900)
    local JUMP = 520
    function scene.init()
      world.box { 0, 600, 800, 40 }
      world.box { 100, 500, 600, 12, one_way = true }
      world.wall { 100, 390, 700, 380, one_way = true }
      hero = world.circle { x = 400, y = 580, radius = 14, bounce = 0, upright = true }
      world.circle { x = 250, y = 560, vy = -900, bounce = 0.5, upright = true }
    end
    function hero_hit(_, other) print(scene.tick, other.id) end
    function scene.update()
      hero.hit = hero_hit
      if input.pressed("space") then hero.vy = -JUMP end
    end]],
  play = function(game)
    for jump = 1, 4 do
      game:step(70)
      game:tap("space")
      if jump == 2 then game:edit("main.lua", "JUMP = 520", "JUMP = 300") end
      if jump == 3 then game:edit("main.lua", "JUMP = 300", "JUMP = 600") end
    end
    game:step(90)
  end,
})

group:recording("sensors_and_layers", {
  scene = [[
    local function report(word)
      return function(self, other) print(scene.tick, word, self.id, other.id) end
    end
    local Eye = kind { radius = 40, sensor = true, hit = report("sees"), leave = report("loses") }
    local Red = kind { layer = "red", ignores = { "blue" }, bounce = 1, friction = 0 }
    local Blue = kind { layer = "blue", bounce = 1, friction = 0 }
    function scene.init()
      world.bounds(0, 0, 500, 300)
      world.wall { 250, 0, 250, 300, layer = "blue" }
      world.box { 400, 100, 20, 100, sensor = true, hit = report("gate"), leave = report("past") }
      Eye { x = 120, y = 150, fixed = true }
      scout = Eye { x = 60, y = 60, radius = 15, vx = 120, vy = 30 }
      for i = 1, 3 do
        Red { x = 40 * i, y = 260, vel = random.direction() * 200 }
        Blue { x = 280 + 30 * i, y = 260, vel = random.direction() * 200 }
      end
      ghost = Blue { x = 30, y = 150, vx = 60, solid = false }
    end
    function scene.update()
      if input.pressed("space") then ghost.solid, ghost.ignores = true, world.bodies(Red) end
      if input.pressed("x") then print(#scout:contacts()) scout:remove() end
    end]],
  play = function(game)
    game:step(60)
    game:tap("space")
    game:step(90)
    game:edit("main.lua", 'ignores = { "blue" }', 'ignores = { "red" }')
    game:tap("x")
    game:step(90)
  end,
})
