local group = require("compat.suite").group()

group:recording("few_attractors", {
  scene = [[
    world.G = 100
    function scene.init()
      sun = world.circle { pos = scene.center, radius = 30, mass = 50000, attracts = true }
      for i = 1, 5 do
        world.circle({ pos = sun.pos + vec.polar(i, 50 + 60 * i), radius = 5, mass = 40, attracts = true })
          :orbit(sun, { clockwise = i == 2, eccentricity = i / 20 })
      end
      for _ = 1, 100 do
        world.circle({ pos = random.in_donut(sun.pos, 500, 700), radius = 1, solid = false }):orbit(sun)
      end
    end
    function scene.update()
      if input.pressed("mouse1") then world.circle { pos = input.mouse, gravity_scale = 2 } end
    end]],
  play = function(game)
    game:step(120)
    game:click(640, 200)
    game:edit("main.lua", "G = 100", "G = 120 world.softening = 20")
    game:step(120)
  end,
})

-- More than 16 attractors, but no more than 50,000 pairs.
group:recording("exact_sum", {
  scene = [[
    world.G = 30
    world.softening = 5
    local function add(pos)
      world.circle { pos = pos, radius = 3, mass = 300, attracts = true, solid = false }
    end
    function scene.init() for _ = 1, 100 do add(random.in_circle(scene.center, 300)) end end
    function scene.update() if input.pressed("mouse1") then add(input.mouse) end end]],
  play = function(game)
    game:step(45)
    game:click(100, 100)
    game:edit("main.lua", "softening = 5", "softening = 15")
    game:step(45)
  end,
})

group:recording("barnes_hut", {
  scene = [[
    world.G = 30
    world.softening = 5
    local function add(pos, attracts)
      world.circle { pos = pos, radius = 2, mass = random.range(20, 200), attracts = attracts, solid = false }
    end
    function scene.init() for i = 1, 700 do add(random.in_circle(scene.center, 300), i % 7 ~= 0) end end
    function scene.update()
      if input.pressed("mouse1") then for _ = 1, 40 do add(input.mouse, true) end end
    end]],
  play = function(game)
    game:step(20)
    game:click(100, 100)
    game:edit("main.lua", "softening = 5", "softening = 15")
    game:step(20)
  end,
})

-- Above 12,000 attractors the opening angle is smaller.
group:recording("barnes_hut_of_many", {
  scene = [[
    function scene.init()
      for _ = 1, 12100 do
        world.circle { pos = random.in_circle(scene.center, 2000), attracts = true, solid = false }
      end
    end]],
  play = function(game) game:step(2) end,
})
