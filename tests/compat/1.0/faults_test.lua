-- Situations that 1.0 gets wrong. A correction changes how these play, and marks them `corrected`.
local group = require("compat.suite").group()

-- Two seconds of the scene, with a key and a reload halfway.
local function case(name, fields)
  fields.scene = "local ROUND = 1\n" .. fields.scene
  function fields.play(game)
    game:step(60)
    game:tap("space")
    game:edit("main.lua", "ROUND = 1", "ROUND = 2")
    game:step(60)
  end
  group:recording(name, fields)
end

case("shaken_box", {
  corrected = "the moving wall passed over balls that the sweep had halted",
  scene = [[
    world.gravity = vec(0, 900)
    function scene.init()
      box = world.wall { 0, 0, 200, 0, 200, 200, 0, 200, closed = true }
      for i = 0, 167 do world.circle { x = 14 + i % 14 * 13.2, y = 190 - i // 14 * 13.2, radius = 6 } end
    end
    function scene.update()
      box.vel = vec(math.cos(scene.time * 25), math.cos(scene.time * 17)) * 1000 * ROUND
    end]],
})

case("crushed", {
  corrected = "the piston passed over halted balls that still had room",
  scene = [[
    function scene.init()
      world.bounds(0, 0, 300, 100)
      world.box { -150, -10, 200, 120, vx = 150 }
      for i = 0, 11 do world.circle { x = 100 + i % 4 * 40, y = 20 + i // 4 * 29 + i % 2 } end
    end]],
})

case("wrecking_ball", {
  corrected = "the chain solver diverged under a heavy weight",
  scene = [[
    world.gravity = vec(0, 900)
    function scene.init()
      local last = vec(640, 50)
      for i = 1, 30 do
        local link = world.circle { x = 640 + i * 8 + (i == 30 and 60 or 0), y = 50,
          radius = i == 30 and 60 or 3 }
        world.rod { a = last, b = link }
        last = link
      end
    end]],
})

case("taut_bridge", {
  corrected = "a straight chain shook, and stretched until its load fell through",
  scene = [[
    world.gravity = vec(0, 900)
    function scene.init()
      local last = vec(0, 300)
      for i = 1, 31 do
        local bead = world.circle { x = i * 20, y = 300 }
        world.rod { a = last, b = bead }
        last = bead
      end
      world.rod { a = last, b = vec(640, 300) }
      for i = 0, 39 do
        world.circle { x = 200 + i % 10 * 26 + random.range(-1, 1), y = 250 - i // 10 * 26, radius = 12 }
      end
    end]],
})

case("braced_frame", {
  corrected = "redundant rods fought each other",
  scene = [[
    world.gravity = vec(0, 900)
    function scene.init()
      world.box { 0, 640, 1280, 80 }
      local ring = {}
      for i = 0, 27 do
        ring[i + 1] = world.circle { x = 607 + 14 * math.min(i, 27 - i), y = i < 14 and 619 or 633,
          radius = 7, bounce = 0, upright = true }
      end
      for i, body in ipairs(ring) do
        body.ignores = ring
        world.rod { a = body, b = ring[i % 28 + 1] }
        for _, corner in ipairs { 1, 14, 15, 28 } do
          if corner ~= i then world.rod { a = body, b = ring[corner] } end
        end
      end
    end]],
})

case("bounce_on_a_rod", {
  corrected = "a rod swallowed the part of a bounce that lay along it",
  scene = [[
    function scene.init()
      local ball = world.circle { pos = vec(200, 0):rotated(-0.5), vel = vec(0, 300):rotated(-0.5),
        bounce = 1, friction = 0 }
      world.rod { a = ball, b = vec(0, 0) }
      world.wall { 172, -14, 214, 28 }
      for i = 0, 2 do
        local from = vec(1000 + i * 20, 0)
        world.rope { a = from, b = world.circle { pos = from + vec.polar(i == 0 and 2 or math.pi / 2, 150),
          vel = i == 0 and vec.polar(2 - math.pi / 2, 200) or vec.zero, bounce = 1 } }
      end
    end]],
})

case("made_in_a_corner", {
  corrected = "the ball was shot out of the corner",
  scene = [[
    function scene.init()
      world.wall { 0, 0, 0, 200, 400, 200 }
      world.circle { x = 10, y = 190, radius = 20 }
      world.box { 600, 100, 100, 100 }
    end
    function scene.update() if input.pressed("space") then world.circle { x = 630, y = 140 } end end]],
})

case("one_way_from_the_side", {
  corrected = "the platform's corner stopped a ball that came from the side",
  scene = [[
    world.gravity = vec(0, 900)
    function scene.init()
      world.box { 300, 400, 200, 16, one_way = true }
      world.circle { x = 275, y = 398, radius = 20, vx = 400, bounce = 0, upright = true }
    end]],
})

case("tweened_lift", {
  corrected = "a tweened wall or fixed body jumped, and neither carried nor struck",
  scene = [[
    world.gravity = vec(0, 900)
    function scene.init()
      world.circle { x = 600, y = 590, bounce = 0 }
      timer.tween(world.box { 500, 600, 200, 20 }, 1.5, { y = 300 })
      world.circle { x = 100, y = 0, gravity_scale = 0 }
      timer.tween(world.circle { fixed = true }, 1, { x = 300 })
    end]],
})

case("seams", {
  corrected = "casts hit the corners between flush boxes",
  scene = [[
    function scene.init() for i = 0, 9 do world.box { 32 * i, 100, 32, 32 } end end
    function scene.update()
      if not input.pressed("space") then return end
      snag = world.raycast(vec(40, 80), vec(200, 80), { radius = 20 }) ~= nil
      normal = world.raycast(vec(74, 80), vec(54, 120)).normal
    end]],
})

case("attracting_clump", {
  scene = [[
    world.G = 100
    function scene.init()
      for _ = 1, 300 do
        world.circle { pos = random.in_circle(scene.center, 200), radius = 4, attracts = true }
      end
    end]],
})
