-- Keys, actions, the mouse, pads and the camera.
local support = require "support"
local play, refuses = support.play, support.refuses

-- A game whose `look` runs a tick and returns what an expression gave in it.
local function watching(expression, top_level)
  local game = play(("%s\nfunction scene.update() seen = %s end"):format(top_level or "", expression))
  return game, function()
    game:step()
    return game:eval("seen")
  end
end

test("a key is pressed, then down, then released", function()
  local game, look = watching("{ input.pressed('a'), input.down('a'), input.released('a') }")
  assert_equal(look(), { false, false, false })
  game:press("a")
  assert_equal(look(), { true, true, false })
  game:press("a")
  assert_equal(look(), { false, true, false })
  game:release("a")
  assert_equal(look(), { false, false, true })
  assert_equal(look(), { false, false, false })
  game:tap("a")
  assert_equal(look(), { true, true, true })
  assert_equal(look(), { false, false, false })
end)

test("100 taps are pressed on 100 ticks, at any frame rate and several to a frame", function()
  math.randomseed(1)
  for _, rate in ipairs { 30, 60, 144 } do
    local game = play [[
      presses, releases = 0, 0
      function scene.update()
        if input.pressed("space") then presses = presses + 1 end
        if input.released("space") then releases = releases + 1 end
      end
    ]]
    local changes, frame = 0, 0
    while changes < 200 do
      for _ = 1, math.min(math.random(0, 5), 200 - changes) do
        game[changes % 2 == 0 and "press" or "release"](game, "space")
        changes = changes + 1
      end
      frame = frame + 1
      game:step(frame * 60 // rate - game:status().tick)
    end
    game:step(100)
    assert_equal(game:eval("{ presses, releases, input.down('space') }"), { 100, 100, false }, rate)
  end
end)

test("an action hears each of its keys, and can be bound again", function()
  local game, look = watching("input.down('jump')", "input.bind('jump', 'space', 'shift', 'mouse2', 'pad_a')")
  for _, name in ipairs { "space", "right_shift", "mouse2", "pad_a" } do
    game:press(name)
    assert_equal(look(), true, name)
    game:release(name)
    assert_equal(look(), false, name)
  end
  game:eval("input.bind('jump', 'w')")
  game:press("space")
  assert_equal(look(), false)
  game:press("w")
  assert_equal(look(), true)
end)

test("an action is released when its last key is", function()
  local game, look =
    watching("{ input.down('fire'), input.released('fire') }", "input.bind('fire', 'x', 'z')")
  game:press("x")
  game:press("z")
  game:step()
  game:release("x")
  assert_equal(look(), { true, false })
  game:release("z")
  assert_equal(look(), { false, true })
end)

test("move is no faster on a diagonal, and opposite keys cancel", function()
  local game, look = watching("input.move()")
  game:press("d")
  game:press("right")
  assert_near(look(), vec(1, 0))
  game:press("up")
  assert_near(look(), vec(1, -1) / math.sqrt(2))
  game:press("a")
  assert_near(look(), vec(0, -1))
end)

test("a stick has a round dead zone, and starts from zero outside it", function()
  local game, look =
    watching("{ input.move(), input.aim(), input.axis('left_y'), input.axis('right_trigger') }")
  game:axis("left_x", 0.1)
  game:axis("left_y", 0.15)
  assert_near(look(), { vec(0, 0), vec(0, 0), 0, 0 })
  game:axis("left_x", 0.36)
  game:axis("left_y", -0.48)
  game:axis("right_x", 1)
  game:axis("right_y", 1)
  game:axis("right_trigger", 1)
  assert_near(look(), { vec(0.3, -0.4), vec(1, 1) / math.sqrt(2), -0.4, 1 })
  game:eval("input.dead_zone = 0")
  assert_near(look()[1], vec(0.36, -0.48))
end)

test("a pad hears only itself, and lets go when it is unplugged", function()
  local game, look = watching(
    "{ state(input), state(input.pad(1)), state(input.pad(2)) }",
    [[
      input.bind("jump", "space", "pad_a")
      function state(pad) return { pad.connected(), pad.down("jump"), pad.move().x } end
    ]]
  )
  local rest = { false, false, 0 }
  game:tap("space")
  assert_equal(look(), { { false, true, 0 }, rest, rest })
  game:press("pad_a", 2)
  game:axis("left_x", -1, 2)
  assert_equal(look(), { { true, true, -1 }, rest, { true, true, -1 } })
  game:unplug(2)
  assert_equal(look(), { rest, rest, rest })
end)

test("the wheel and typed text last one tick", function()
  local game, look = watching("{ input.wheel, input.text }")
  game:wheel(1)
  game:wheel(2)
  game:type("é")
  game:type("té")
  assert_equal(look(), { 3, "été" })
  assert_equal(look(), { 0, "" })
  game:type(("é"):rep(1000))
  assert(utf8.len(look()[2]) >= 100)
end)

test("the mouse's moves add up within a tick, and its first position is no move", function()
  local game, look = watching("input.mouse_delta")
  game:mouse(100, 100)
  assert_equal(look(), vec(0, 0))
  game:mouse(150, 100)
  game:mouse(110, 80)
  assert_equal(look(), vec(10, -20))
  assert_equal(look(), vec(0, 0))
end)

test("the mouse is seen through the camera", function()
  local game, look = watching("{ input.mouse, input.mouse_screen, camera.to_screen(input.mouse) }")
  game:mouse(740, 360)
  assert_near(look(), { vec(740, 360), vec(740, 360), vec(740, 360) })
  game:eval("camera.pos, camera.zoom, camera.angle = vec(0, 0), 2, math.pi / 2")
  assert_near(look(), { vec(0, 50), vec(740, 360), vec(740, 360) })
  assert_near(game:eval("camera.to_world(640, 360)"), vec(0, 0))
end)

test("the camera opens on what it follows, and closes a gap exponentially", function()
  local game = play("function scene.init() ball = world.circle() camera.follow(ball, { lag = 0.5 }) end")
  assert_equal(game:eval("camera.pos"), vec(0, 0))
  game:eval("ball.x = 100")
  game:step(30)
  assert_near(game:eval("camera.pos.x"), 100 * (1 - math.exp(-1)))
  game:eval("camera.follow(ball, { lag = 0 })")
  game:step()
  assert_equal(game:eval("camera.pos.x"), 100)
  game:eval("camera.follow(nil) ball.x = 500")
  game:step()
  game:eval("camera.follow(ball) ball:remove()")
  game:step()
  assert_equal(game:eval("camera.pos.x"), 100)
end)

test("a shake moves the picture for a moment, and nothing else", function()
  local source = "function scene.draw() draw.circle(scene.center, 5, 'white') end"
  local game, calm = play(source), play(source)
  game:eval("camera.shake(50)")
  game:step()
  calm:step()
  assert_equal(game:hash(), calm:hash())
  assert(game:pixel(640, 360) < 50)
  game:step(60)
  assert_equal(game:pixel(640, 360), 255)
end)

test("the controls zoom about the mouse and pan with the right button", function()
  local game, look = watching("{ input.mouse, camera.zoom }")
  game:mouse(100, 200)
  game:wheel(3)
  assert_near(look(), { vec(100, 200), 1 })
  game:eval("camera.controls = true")
  game:wheel(3)
  local zoomed = look()
  assert(zoomed[2] > 1)
  assert_near(zoomed[1], vec(100, 200))
  game:press("mouse2")
  game:step()
  game:mouse(400, 300)
  assert_near(look(), zoomed)
end)

test(
  "unknown names suggest the nearest",
  function()
    refuses("input.bind('jump', 'space')", {
      { "input.down('spcae')", "did you mean 'space'?" },
      { "input.pressed('jmup')", "did you mean 'jump'?" },
      { "input.down('A')", "did you mean 'a'?" },
      { "input.down('esc')", "did you mean 'escape'?" },
      { "input.down('lshift')", "shift'?" },
      { "input.down(' ')", "did you mean 'space'?" },
      { "input.down('-')", "did you mean 'minus'?" },
      { "input.down('return')", "did you mean 'enter'?" },
      { "input.down(1)", "must be a string" },
      { "input.bind('fire', 'pad_q')", "did you mean 'pad_" },
      { "input.bind('fire', 'jump')", "there is no key 'jump'" },
      { "input.axis('leftx')", "did you mean 'left_x'?" },
      { "input.pad(5)", "from 1 to 4" },
      { "input.pad(1):down('pad_a')", "must be a string" },
      { "input.mouse = vec(0, 0)", "read-only" },
      { "camera.zoom = 0", "zoom must be from" },
      { "camera.x = 0", "no camera setting 'x'" },
      { "camera.follow(vec(0, 0))", "must be a body, not a vec" },
      { "camera.follow(nil, { lagg = 1 })", "did you mean 'lag'?" },
      { "camera.shake(0 / 0)", "NaN" },
    })
  end
)
