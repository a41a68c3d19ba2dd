-- Input, the console, restarts, rewinds and save data.
local group = require("compat.suite").group()

local RUNNER = [[
  scene.config { id = "runner" }
  local SPEED = 200
  local Runner = kind { bounce = 1 }
  local stats = { laps = 0, "first" }
  function scene.init(data)
    wall = world.bounds()
    runner = Runner { pos = scene.center, vy = random.range(300, 900) }
    print("init", scene.seed, scene.args[1], data and data.from, storage.load("laps"))
  end
  function Runner:hit() stats.laps = stats.laps + 1 storage.save("laps", stats.laps) end
  function scene.update()
    runner.vx = input.move().x * SPEED
    if input.pressed("r") then scene.restart { from = runner.pos } end
    if input.pressed("n") then scene.switch("next", { from = "main" }) end
    if scene.tick % 20 == 0 then print(scene.tick, runner.pos, stats.laps, stats[1]) end
  end]]

group:recording("keys_and_mouse", {
  scene = [[
    input.bind("fire", "space", "mouse2", "ctrl")
    camera.controls = true
    function scene.init() camera.follow(world.circle { vx = 90 }, { lag = 0.3 }) end
    function scene.update()
      print(input.pressed("fire"), input.down("fire"), input.released("fire"), input.move(), input.text,
        input.wheel,
        input.mouse, input.mouse_screen, input.mouse_delta, camera.zoom)
    end]],
  play = function(game)
    for _, step in ipairs {
      { "tap", "space" },
      { "press", "right_ctrl" },
      { "press", "mouse2" },
      { "mouse", 100.5, 40.25 },
      { "release", "right_ctrl" },
      { "release", "mouse2" },
      { "press", "w" },
      { "press", "left" },
      { "type", "été" },
      { "wheel", -2 },
      { "edit", "main.lua", '"space"', '"w"' },
      { "release", "w" },
    } do
      game[step[1]](game, table.unpack(step, 2))
      game:step()
    end
  end,
})

group:recording("pads", {
  scene = [[
    input.bind("jump", "pad_a", "pad_rt")
    input.dead_zone = 0.2
    function scene.init() players = { world.circle {}, world.circle { y = 100 } } end
    function scene.update()
      for i, player in ipairs(players) do
        local pad = input.pad(i)
        player.vel = pad.move() * 300
        print(i, pad.connected(), pad.pressed("jump"), pad.released("jump"), pad.move(), pad.aim(),
          pad.axis("right_trigger"))
      end
      print(input.connected(), input.down("jump"), input.move(), input.axis("left_x"))
    end]],
  play = function(game)
    for _, step in ipairs {
      { "plug", 2 },
      { "axis", "left_x", 0.15, 1 },
      { "axis", "left_y", -0.9, 1 },
      { "axis", "right_x", 0.6, 2 },
      { "press", "pad_left", 2 },
      { "tap", "pad_a", 1 },
      { "axis", "right_trigger", 0.8, 2 },
      { "edit", "main.lua", "0.2", "0.5" },
      { "unplug", 2 },
    } do
      game[step[1]](game, table.unpack(step, 2))
      game:step()
    end
  end,
})

group:recording("console", {
  scene = RUNNER,
  play = function(game)
    game:press("right")
    for _, line in ipairs {
      "SPEED = SPEED / 4",
      "stats.laps + math.random(5)",
      "extra = Runner { x = 100, y = 100, vel = random.direction() * 500 }",
      "timer.after(0.1, function() print('from the console', SPEED) end)",
      -- An inspector's edits, by each sort of path.
      "@vSPEED main.lua\n-120",
      "@vstats main.lua\ti1\n'second'",
      "@vstats main.lua\tn2\n40",
      "@g\tsrunner\tsradius\n30",
      "@mworld\tsgravity\nvec(0, 200)",
      "@b2\tsbounce\n0.7",
      "@w1\tsfriction\n0",
    } do
      game:step(10)
      game:eval(line)
    end
    assert_error(function() game:eval("SPEED = 0 error('undone')") end, "undone")
    game:step(30)
  end,
})

group:recording("restart_and_switch", {
  scene = RUNNER,
  args = { "two words" },
  files = {
    ["next.lua"] = [[
      function scene.init(data)
        print("next", scene.seed, data.from, storage.load("laps"), runner, world.count())
      end
      function scene.update() if scene.tick == 5 then scene.switch("main.lua") end end]],
  },
  play = function(game)
    game:press("left")
    game:step(80)
    game:tap("r")
    game:step(40)
    game:edit("main.lua", "300, 900", "-900, -600")
    game:restart()
    game:step(40)
    game:tap("n")
    game:step(40)
  end,
})

group:recording("rewind_and_resume", {
  scene = RUNNER,
  play = function(game)
    for _, key in ipairs { "left", "right" } do
      game:press(key)
      game:step(50)
      game:release(key)
    end
    game:eval("SPEED = 1")
    game:rewind(70)
    game:edit("main.lua", "SPEED = 200", "SPEED = 350")
    game:step(60)
    game:rewind(25)
    game:play(10)
    game:press("left")
    game:step(45)
  end,
})

group:recording("rerun", {
  scene = RUNNER,
  play = function(game)
    game:step(10)
    game:press("left")
    game:step(50)
    game:edit("main.lua", "300, 900", "900, 2000")
    game:rerun()
    game:step(80)
  end,
})

group:recording("sounds", {
  scene = [[
    local ZAP = audio.synth("laser", { frequency = 900, decay = 0.3 })
    function scene.init() music = audio.music("win", { fade = 0.2 }) end
    function scene.update()
      if input.pressed("space") then voice = audio.play(ZAP, { pitch = 1.5 }) music:stop(0.3) end
      if voice and scene.tick % 6 == 0 then
        print(voice.playing, voice.time, voice.duration, music.playing, music.time)
      end
    end]],
  play = function(game)
    game:tap("space")
    game:step(30)
    game:edit("main.lua", "decay = 0.3", "decay = 0.6")
    game:tap("space")
    game:step(42)
  end,
})

-- A test's game has no save data, so this is the second of two runs from the command line.
group:recording("save_data", {
  make = function(path)
    local folder <close> = require("shell").folder {
      ["main.lua"] = [[
        local old = storage.load("game") or { runs = 0, at = vec(100, 100), tint = color.rgb(1, 0.5, 0),
          list = {} }
        function scene.init()
          ball = world.circle { pos = old.at, color = old.tint, vel = random.direction() * 99 }
          print(old.runs, old.at, old.tint, old.list[1], old.me == old, storage.load("Gone"),
            storage.load("never"))
        end
        function scene.update()
          if scene.tick ~= 20 then return end
          local game = { runs = old.runs + 1, at = ball.pos, tint = ball.color, list = { 0.1, "é\0", true } }
          game.me = game
          storage.save("game", game)
          storage.save("Gone", old.runs == 0 and 1 << 60 or nil)
          print(storage.load("game").runs, storage.load("Gone"))
        end]],
    }
    for _ = 1, 2 do
      assert_equal(folder:run { "--headless", "--seed", -7, "--ticks", 40, "--record", path }, 0)
    end
  end,
})

-- Only a recording that is written as the game plays has the CUT of a rewind, and only a window rewinds one.
group:recording("cut", {
  make = function(path)
    local folder <close> = require("shell").folder { ["main.lua"] = RUNNER }
    local game <close> = require("window").open(folder, { "--seed", 3, "--record", path })
    game:xdotool("keydown", "Left")
    game.process:expect("\n60\t")
    game:xdotool("keyup", "Left")
    game:key("F6")
    game:xdotool("keydown", "F7", "sleep", 1.2, "keyup", "F7")
    folder:edit("main.lua", "SPEED = 200", "SPEED = 350")
    game.process:expect_err("SPEED")
    game:key("F6")
    game:xdotool("keydown", "Right")
    game.process:expect("\n140\t")
    assert_equal(game.process:stop("INT"), 0)
  end,
})
