-- What 1.1 added, one part to a recording.
local group = require("compat.suite").group()

local FALLING = "scene.config { api = 2 }\nworld.gravity = vec(0, 900)\n"

local function hold(game, key, ticks)
  game:press(key)
  game:step(ticks)
  game:release(key)
end

group:recording("shapes", {
  scene = FALLING .. [[
    local SHAPES = {
      geom.box(40, 24), geom.box(30, 30, { radius = 6 }), geom.capsule(30, 9), geom.circle(14),
      geom.polygon { vec(0, 0), vec(40, 0), vec(40, 12), vec(12, 12), vec(12, 40), vec(0, 40) },
      geom.compound { { geom.box(40, 8) }, { geom.circle(10), pos = vec(20, 0) } },
    }
    function scene.layout() world.bounds(400, 0, 400, 720) end
    function scene.update()
      if scene.tick % 8 == 0 and scene.tick < 200 then
        local shape, x = random.pick(SHAPES), random.range(450, 750)
        world.circle { shape = shape, x = x, y = 100, spin = 3, rolling = 0.02 }
      end
    end]],
  play = function(game)
    game:step(150)
    game:edit("main.lua", "bounds(400, 0, 400,", "bounds(380, 0, 440,")
    game:step(150)
  end,
})

group:recording("joints", {
  scene = FALLING .. [[
    local Plank = kind { shape = geom.box(80, 12) }
    function scene.layout()
      world.bounds()
      local chassis = Plank { x = 200, y = 660 }
      for x = 170, 230, 60 do
        world.wheel { a = chassis, b = world.circle { x = x, y = 690, radius = 16 }, hertz = 4, motor = 12 }
      end
      local arm = Plank { x = 640, y = 200 }
      world.hinge { a = vec(600, 200), b = arm, limits = { -1, 1 } }
      world.weld { a = arm, b = Plank { x = 720, y = 200 }, at = vec(680, 200) }
      world.slider { a = vec(900, 400), b = Plank { x = 900, y = 400 }, axis = vec(0, 1), hertz = 2 }
      world.hinge { a = vec(1060, 200), b = Plank { x = 1100, y = 200 }, strength = 1e6,
        broke = function() print("broke", scene.tick) end }
    end]],
  play = function(game) game:step(240) end,
})

group:recording("character", {
  scene = FALLING .. [[
    local Hero = kind { shape = geom.box(24, 36), response = "slide", step_height = 8 }
    local Crate = kind { shape = geom.box(30, 30) }
    function scene.layout()
      map = world.map {
        tile = 40, legend = { ["#"] = "solid", ["-"] = "one_way", P = Hero, c = Crate },
        "#              #",
        "#    ---       #",
        "# P      c   # #",
        "################",
      }
      world.wall { vec(420, 120), vec(520, 80) }
    end
    function Hero:update()
      self.vx = input.move().x * 200
      if input.pressed("space") and self.ground then self.vy = -400 end
      if input.pressed("down") then map:set("tiles", 14, 3, nil) end
    end]],
  play = function(game)
    hold(game, "right", 40)
    game:tap("space")
    hold(game, "right", 90)
    hold(game, "down", 5)
    hold(game, "left", 60)
  end,
})

group:recording("navigation", {
  scene = [[
    scene.config { api = 2 }
    local Walker = kind { radius = 8, response = "push" }
    function scene.layout()
      world.bounds()
      world.box { 400, 0, 40, 500 }
      world.wall { vec(800, 720), vec(700, 200), radius = 10 }
    end
    function scene.init()
      for i = 1, 30 do Walker { x = 100 + 80 * random.noise(i / 3), y = i * 20 } end
      for _, point in ipairs(world.path(vec(100, 100), vec(1200, 600), { radius = 8 })) do print(point) end
    end
    function scene.update() flow = world.flow(input.mouse, { radius = 8 }) end
    function Walker:update() self.vel = flow:direction(self.pos) * 300 end]],
  play = function(game)
    game:mouse(1200, 600)
    game:step(180)
  end,
})

group:recording("prediction", {
  scene = FALLING .. [[
    local Shot = kind { radius = 10 }
    function scene.layout()
      world.bounds()
      for y = 700, 580, -40 do world.circle { shape = geom.box(40, 40), x = 800, y = y } end
    end
    function scene.update()
      if scene.tick ~= 10 then return end
      local fields = { pos = vec(200, 600), vel = vec(900, -300) }
      local path, hits = world.predict(Shot, 1.5, fields)
      print(path[#path], #hits)
      Shot(fields)
    end]],
  play = function(game) game:step(120) end,
})

group:recording("menu_by_touch", {
  scene = [[
    scene.config { api = 2, touch = { stick = true, pause = true } }
    local ui = require "orrery.ui"
    local trail = draw.canvas(320, 180)
    function scene.init() ball = world.circle { pos = scene.center } end
    function scene.update()
      ball.vel = input.move() * 200
      trail:paint(function() draw.circle(ball.pos / 4, 2) end)
    end
    function scene.hud() ui.pause() end]],
  play = function(game)
    game:touch_screen(390, 844)
    game:step()
    local stick, radius = game:control("stick")
    game:touch(1, stick + vec(radius, 0))
    game:step(30)
    game:touch(2, (game:control("pause")))
    game:step(30)
    game:lift(2)
    game:tap("enter")
    game:step(30)
  end,
})
