-- A tween of a wall or a fixed body moves it as a velocity would.
local play = require("support").play

local LIFTS = {
  wall = "world.box { 500, 600, 200, 20 }, 1.5, { y = 300 }",
  ["wall, by pos"] = "world.wall { 500, 600, 700, 600, pos = vec(600, 600) }, 1.5, { pos = vec(600, 300) }",
  circle = "world.circle { x = 600, y = 700, radius = 100, fixed = true, bounce = 0 }, 1.5, { y = 400 }",
  shape = [[world.circle { x = 600, y = 610, shape = geom.box(200, 20), fixed = true, bounce = 0 },
    1.5, { y = 310 }]],
}

for name, lift in pairs(LIFTS) do
  test("a tweened lift carries its passenger: " .. name, function()
    for _, shape in ipairs { "nil", "geom.box(20, 20)" } do
      local game = play(([[
        world.gravity = vec(0, 900)
        function scene.init()
          rider = world.circle { x = 600, y = 590, bounce = 0, shape = %s }
          timer.after(1, function() timer.tween(%s) end)
          world.box { 0, 600, 1280, 20 }
        end]]):format(shape, lift))
      game:step(60 + 45)
      assert_near(game:eval("rider.y"), 440, 1)
      assert_near(game:eval("rider.vy"), -400, 15)
      game:step(120)
      assert_near(game:eval("rider.pos"), vec(600, 290), 0.5)
    end
  end)
end

test("it reads back as tweened, with the velocity that the scene gave it", function()
  local game = play [[
    function scene.init()
      plain = { x = 0, angle = 0 }
      wall = world.wall { 0, 0, 10, 0, pos = vec(0, 0), vy = 60 }
      body = world.circle { y = 500, fixed = true }
      for _, thing in ipairs { plain, wall, body } do
        timer.tween(thing, 1, { x = 333.3 })
        timer.tween(thing, 0.7, { angle = 9 }, "back_out")
      end
    end
    function scene.update() assert(wall.x == plain.x and body.angle == plain.angle) end]]
  for tick = 1, 70 do
    game:step()
    local plain = game:eval("{ plain.x, plain.angle }")
    assert_equal(game:eval("{ wall.x, wall.angle }"), plain)
    assert_equal(game:eval("{ body.x, body.angle }"), plain)
    assert_equal(game:eval("{ wall.vel, wall.spin, body.vel, body.spin }"), { vec(0, 60), 0, vec.zero, 0 })
    assert_near(game:eval("wall.y"), tick, 1e-9)
  end
end)

-- An elastic ball leaves at twice the speed of what strikes it.
test("a tweened angle strikes as a spin would", function()
  for _, bat in ipairs {
    "world.wall { 0, 0, 200, 0, pos = vec(0, 0), angle = -0.5 }",
    "world.circle { shape = geom.polygon { 0, -20, 200, -20, 200, 0, 0, 0 }, angle = -0.5, fixed = true }",
  } do
    local game = play(([[
      function scene.init()
        ball = world.circle { x = 100, y = 10, bounce = 1, friction = 0 }
        timer.tween(%s, 0.4, { angle = 0.3 }, "linear")
      end]]):format(bat))
    game:step(20)
    assert_near(game:eval("ball.vel"), vec(0, 2 * 2 * 100), 2)
  end
end)

test("a tween of no time, and a write after a tween's, are jumps", function()
  for _, move in ipairs {
    "timer.tween(wall, 0, { x = 200 })",
    "timer.tween(wall, 0.05, { x = 1000 }) function scene.update() wall.x = 200 end",
  } do
    local game = play(([[
      function scene.init()
        ball = world.circle { x = 100, y = 50 }
        wall = world.box { 0, 0, 10, 100 }
        %s
      end]]):format(move))
    game:step(10)
    assert_equal(game:eval("{ wall.x, ball.x, ball.vx }"), { 200, 100, 0 })
  end
end)

test("it survives a stopped clock, a long step and the removal of its target", function()
  local game = play [[
    world.time_scale = 0
    function scene.init()
      ball = world.circle { x = 100, y = 50, bounce = 0 }
      wall = world.box { 0, 0, 10, 100 }
      doomed = world.circle { y = 500, fixed = true }
      timer.tween(wall, 0.1, { x = 50 }, "linear", { unscaled = true })
    end
    function scene.update() if doomed.x > 0 then doomed:remove() end end]]
  game:step(10)
  game:eval(
    "world.time_scale = 4 timer.tween(doomed, 1, { x = 9 }) timer.tween(wall, 1, { x = 350 }, 'linear')"
  )
  game:step(10)
  assert_near(game:eval("{ wall.x, ball.x, ball.vx }"), { 250, 270, 300 }, 0.5)
end)
