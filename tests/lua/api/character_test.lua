local support = require "support"

-- The hero is 24 by 36, or of radius 18. `run` is the speed that it is given each tick.
local SHAPES = {
  box = "geom.box(24, 36)",
  disc = "geom.circle(18)",
  capsule = "geom.compound { { geom.capsule(12, 12), angle = math.pi / 2 } }",
}

local function play(shape, setup)
  return support.play(([[
    scene.config { api = 2 }
    world.gravity = vec(0, 1800)
    Hero = kind { shape = %s, response = "slide" }
    airborne, hits, leaves = 0, {}, 0
    function Hero:update()
      if self.run then self.vx = self.run end
      if not self.ground and scene.tick > 2 then airborne = airborne + 1 end
    end
    function Hero:hit(other, contact) hits[#hits + 1] = contact end
    function Hero:leave() leaves = leaves + 1 end
    function scene.init() %s end]]):format(shape, setup))
end

local function each_shape(name, setup, check)
  for _, shape in ipairs { "box", "disc", "capsule" } do
    test(name .. ": " .. shape, function() check(play(SHAPES[shape], setup), shape) end)
  end
end

local FLOOR = "floor = world.box { -5000, 500, 10000, 50, bounce = 1 } "

each_shape("it lands without a bounce, in one hit", FLOOR .. "hero = Hero { y = 257 }", function(game)
  game:step(15)
  assert_near({ game:eval("hero.air_time, hero.y, hero.ground") }, { 0.25, 257 + 900 * 0.25 ^ 2 }, 1e-6)
  game:step(60)
  assert_near({ game:eval("hero.y, hero.vy, hero.air_time, #hits, leaves") }, { 482, 0, 0, 1, 0 }, 1e-3)
  assert_near(game:eval("hits[1].speed"), math.sqrt(2 * 1800 * 225), 30)
  assert(game:eval("hero.ground.other == floor and hero.ground.normal == vec(0, -1)"))
end)

each_shape("a jump is as high as v^2 / 2g", FLOOR .. "hero = Hero { y = 482 }", function(game)
  game:step(3)
  game:eval("hero.vy = -600")
  game:step(20)
  assert_near(game:eval("hero.y"), 382, 1e-3)
end)

test("a box stays on a ledge that it overlaps by a pixel", function()
  local game = play(SHAPES.box, "world.box { 0, 500, 100, 50 } hero = Hero { x = 111, y = 470 }")
  game:step(300)
  assert_near({ game:eval("hero.pos, hero.air_time") }, { vec(111, 482), 0 }, 1e-3)
end)

local function slope(degrees)
  return ("world.wall { vec(-3000, 0), vec(0, 0), vec.polar(math.rad(%s), 6000), radius = 0 } "):format(
    degrees
  )
end

each_shape("it stands still on 45 degrees", slope(45) .. "hero = Hero { x = 300, y = 250 }", function(game)
  game:step(30)
  local pos = game:eval("hero.pos")
  game:step(300)
  assert_near({ game:eval("hero.pos, hero.vel, hero.air_time") }, { pos, vec(0, 0), 0 }, 1e-6)
  assert_near(pos.x, 300, 1e-6)
end)

each_shape(
  "it keeps to a slope, and to its speed",
  slope(45) .. "hero = Hero { x = -99, y = -18 }",
  function(game)
    for _, speed in ipairs { 60, 300, 3000 } do
      for _, way in ipairs { 1, -1 } do
        local x = game:eval("hero.x")
        game:eval("hero.run = " .. speed * way)
        game:step(60)
        assert_near(game:eval("hero.x") - x, speed * way, 1e-3)
      end
    end
    assert_equal({ game:eval("airborne, #hits, leaves") }, { 0, 1, 0 })
  end
)

each_shape(
  "it slips down a steep slope, and cannot climb it",
  slope(60) .. FLOOR .. "hero = Hero { x = 60, y = 20, run = -300 }",
  function(game)
    game:step(120)
    assert_near({ game:eval("hero.y, hero.wall_side, hero.air_time") }, { 482, -1, 0 }, 1e-3)
    game:eval("hero.max_slope = math.rad(61)")
    game:step(90)
    assert_near(game:eval("hero.y"), -18, 1e-3)
  end
)

each_shape(
  "it can jump out of a crevice",
  "world.wall { vec(-99, 0), vec(0, 400), vec(99, 0) } hero = Hero {}",
  function(game)
    game:step(120)
    assert_near({ game:eval("hero.air_time, hero.vy") }, { 0, 0 })
  end
)

local TILES = [[
  for i = 0, 99 do world.box { 100, 16 * i, 16, 16 } world.box { 100 - 16 * i, 1600, 16, 16 } end
  hero = Hero { x = 70, y = 22, run = 300 }]]

each_shape("it falls freely down a wall of tiles, and runs over their seams", TILES, function(game)
  game:step(60)
  assert_near({ game:eval("hero.y, hero.air_time, hero.wall_side") }, { 922, 1, 1 }, 1e-6)
  game:step(60)
  local x = game:eval("hero.x")
  game:eval("hero.run, airborne = -240, 0")
  game:step(240)
  assert_near({ game:eval("hero.pos, airborne, hero.wall_side") }, { vec(x - 960, 1582), 0, 0 }, 1e-3)
end)

each_shape(
  "it fits a gap of its own height",
  FLOOR .. "world.box { 50, 400, 99, 64 } hero = Hero { y = 482, run = 300 }",
  function(game)
    game:step(60)
    assert_near(game:eval("hero.x"), 300, 1e-3)
  end
)

each_shape(
  "a ceiling stops vy",
  FLOOR .. "world.box { -99, 400, 900, 30 } hero = Hero { y = 482, run = 120, vy = -900 }",
  function(game)
    game:step(3)
    assert_near({ game:eval("hero.pos, hero.vel") }, { vec(6, 448), vec(120, 0) }, 1e-3)
  end
)

local STAIRS = FLOOR
  .. [[
  for i = 1, 5 do world.box { 40 * i, 500 - 10 * i, 400, 10 } end
  world.box { 300, 439, 200, 11 }
  hero = Hero { y = 482, step_height = 10 }]]

each_shape("it climbs step_height and no more, at any speed", STAIRS, function(game)
  for _, speed in ipairs { 60, 300, 1500 } do
    game:eval("hero.run = " .. speed)
    game:step(360 * 60 // speed)
    assert_near(game:eval("hero.y"), 432, 1e-3)
    assert_near(game:eval("hero.x"), 286, 3)
    game:eval("hero.run = " .. -speed)
    game:step(300 * 60 // speed)
    assert_near({ game:eval("hero.y, airborne") }, { 482, 0 }, 1e-3)
  end
end)

for name, make in pairs {
  wall = "world.box { -100, 500, 200, 20 }",
  ["one-way wall"] = "world.wall { vec(-100, 500), vec(100, 500), radius = 0, one_way = true }",
  ["fixed body"] = "world.circle { shape = geom.box(200, 20), y = 510, fixed = true }",
} do
  each_shape("it rides a " .. name, "lift = " .. make .. " hero = Hero { y = 482 }", function(game)
    game:step(3)
    local offset = game:eval("hero.pos - lift.pos")
    for _, velocity in ipairs { "0, -200", "90, 900", "-3000, -3000", "0, 0" } do
      game:eval(("lift.vel = vec(%s)"):format(velocity))
      game:step(20)
      assert_near(game:eval("hero.pos - lift.pos"), offset, 1e-3)
    end
    game:eval("timer.tween(lift, 0.5, { pos = lift.pos + vec(300, 400) }, 'sine_in_out')")
    game:step(40)
    assert_near({ game:eval("hero.pos - lift.pos, airborne, #hits") }, { offset, 0, 1 }, 1e-3)
  end)
end

each_shape("a conveyor carries it", FLOOR .. [[
  hero, floor.vx = Hero { y = 482 }, 120
  local home = floor.pos
  function scene.update() floor.pos = home end]], function(game)
  game:step(60)
  assert_near(game:eval("hero.x"), 120, 1e-3)
  game:eval("hero.run = -120")
  game:step(60)
  assert_near(game:eval("hero.x"), 120, 1e-3)
end)

each_shape(
  "a turning platform carries it",
  [[
  plank = world.box { -200, 500, 400, 20, spin = -0.3 } hero = Hero { x = 150, y = 482 }]],
  function(game)
    game:step(120)
    assert_near(game:eval("plank:to_local(hero.ground.point):length()"), 150, 13)
    assert_equal({ game:eval("airborne, hero.angle") }, { 0, 0 })
  end
)

each_shape(
  "a jump keeps the speed of a rising lift",
  FLOOR .. "hero, floor.vy = Hero { y = 482 }, -300",
  function(game)
    game:step(5)
    game:eval("hero.vy = -600")
    game:step(20)
    assert_near(game:eval("hero.y"), 382 - 125, 1e-3)
  end
)

each_shape(
  "a thin, fast wall pushes it along",
  FLOOR .. [[
  world.wall { vec(-200, 400), vec(-200, 499), vx = 6000, radius = 0 } hero = Hero { y = 482 }]],
  function(game, shape)
    game:step(20)
    assert_near(game:eval("hero.pos"), vec(1800 + (shape == "disc" and 18 or 12), 482), 0.01)
  end
)

each_shape("it jumps up through one-way walls, and drops through one at a time", FLOOR .. [[
  world.wall { vec(-99, 440), vec(99, 440), radius = 0, one_way = true }
  world.box { -99, 410, 198, 8, one_way = true }
  hero = Hero { y = 482, vy = -700 }]], function(game)
  for _, y in ipairs { 392, 422, 482, 482 } do
    game:step(60)
    assert_near(game:eval("hero.y"), y, 1e-3)
    game:eval("hero:drop()")
  end
end)

each_shape("it stands still on a loose crate", FLOOR .. [[
  floor.bounce = 0
  crate = world.circle { shape = geom.box(60, 60), y = 470 } hero = Hero { x = 10, y = 380 }]], function(game)
  game:step(60)
  local pos = game:eval("hero.pos")
  game:eval("airborne = 0")
  game:step(600)
  assert_near({ game:eval("hero.pos, airborne, hero.ground.other == crate") }, { pos, 0, true }, 0.05)
  assert_near(pos, vec(10, 422), 0.3)
end)

each_shape("it pushes a crate by its mass, and not through a wall", FLOOR .. [[
  world.box { 600, 0, 10, 500 }
  crate = world.circle { shape = geom.box(50, 50), x = 60, y = 475, mass = 1e6, bounce = 0 }
  hero = Hero { y = 482, mass = 100, run = 200 }]], function(game)
  game:step(60)
  assert_near(game:eval("crate.x"), 60, 0.5)
  game:eval("crate.mass, hits = 100, {}")
  game:step(60)
  assert_near(game:eval("crate.x"), 60 + 180, 20)
  game:step(240)
  assert_near(game:eval("crate.pos"), vec(575, 475), 0.5)
  assert_equal({ game:eval("hero.x < 540, #hits") }, { true, 0 })
end)

test("its weight stretches a spring by m g / k", function()
  local game = play(
    SHAPES.box,
    [[
    deck = world.circle { shape = geom.box(200, 20), y = 510, mass = 100 }
    world.slider { a = deck.pos, b = deck, axis = vec(0, 1), hertz = 2, damping = 0.7 }
    hero = Hero { y = 482, mass = 300 }]]
  )
  game:step(400)
  assert_near(game:eval("deck.y - 510"), 4 * 1800 / (4 * math.pi) ^ 2, 1)
  assert_near(game:eval("deck.y - hero.y"), 28, 0.1)
end)

test("it swings on a rope", function()
  local game =
    play(SHAPES.box, "hero = Hero { pos = vec.polar(1.3, 200) } world.rope { a = vec(0, 0), b = hero }")
  local half_period = math.pi * math.sqrt(200 / 1800)
  game:step(math.floor(60 * half_period + 0.5))
  assert_near(game:eval("hero.pos"), vec.polar(math.pi - 1.3, 200), 2)
end)

test("a ball bounces off it, and a sensor feels it pass", function()
  local game = play(SHAPES.box, FLOOR .. [[
    hero = Hero { y = 482 }
    ball = world.circle { x = 100, y = 480, vx = -300, radius = 4, mass = 1, gravity_scale = 0, bounce = 1 }
    coin = world.circle { x = -500, y = 480, sensor = true, fixed = true,
      hit = function(self) self.hit_by = true end }]])
  game:step(30)
  assert_near({ game:eval("ball.vx, hero.x") }, { 300, 0 }, 2)
  game:eval("hero.run = -60000")
  game:step()
  assert(game:eval("coin.hit_by"))
end)

each_shape(
  "characters block and carry each other",
  FLOOR .. [[
  rider = Hero { x = 0, y = 446 } hero = Hero { y = 482 } other = Hero { x = 300, y = 482 }]],
  function(game, shape)
    game:step(3)
    game:eval("hero.run, other.run, floor.vy = 200, -100, -100")
    game:step(120)
    local width = shape == "disc" and 36 or 24
    assert_near(
      { game:eval("other.pos - hero.pos, rider.pos - hero.pos") },
      { vec(width, 0), vec(0, -36) },
      0.01
    )
    assert_equal({ game:eval("hero.wall_side, other.wall_side, airborne") }, { 1, -1, 0 })
  end
)

each_shape(
  "without gravity it slides along walls",
  [[
  world.gravity = vec.zero world.wall { vec(-500, -400), vec(100, 200), vec(100, -400), radius = 0 }
  hero = Hero {} function scene.update() hero.vel = vec(0, 9000) end]],
  function(game)
    game:step(30)
    assert(game:eval("hero.x > 80 and hero.x < 88.01 and hero.y < 200 and not hero.ground"))
  end
)

each_shape(
  "it gets out of the tiles that it is made in",
  [[
  for i = 0, 99 do world.box { i % 10 * 16, i // 10 * 16, 16, 16 } end hero = Hero { x = 75, y = 30 }]],
  function(game)
    game:step(5)
    assert_near(game:eval("hero.y"), -18, 1e-3)
  end
)

test("it stays upright, and `slide` alone gives it the new fields", function()
  local game = support.play([[
    Hero = kind { response = "slide", max_slope = 1, spin = 3 }
    function scene.init() hero, ball = Hero {}, world.circle { x = 99, ground = "mine" } end]])
  game:eval("hero:impulse(vec(0, 999), vec(9, 0)) hero:torque(999) hero.spin = 1")
  game:step(6)
  assert_near({ game:eval("hero.angle, hero.air_time, hero.max_slope, hero.upright") }, { 0, 0.1, 1, false })
  assert_equal({ game:eval("ball.ground, ball.wall_side") }, { "mine" })
  game:eval("ball.ground = nil ball.response = 'slide'")
  assert_near({ game:eval("ball.wall_side, ball.max_slope, ball.step_height") }, { 0, math.rad(50), 0 })
end)

test(
  "bad values are refused",
  function()
    support.refuses("scene.config { api = 2 } function scene.init() b = world.circle {} end", {
      { "b.max_slope = 50", "math.rad" },
      { "b.step_height = -1", "step_height" },
      { "b.ground = true", "read-only" },
    })
  end
)

-- Hills of up to 49 degrees, as a chain or as separate lines, with blocks above for the jumpers.
local GENERATED = [[
  local hills, x, y = { radius = random.pick { 0, 3 } }, 0, 0
  while x < 3000 do
    hills[#hills + 1] = vec(x, y)
    local run = random.range(4, 120)
    x, y = x + run, y + run * math.tan(math.rad(random.range(-49, 49)))
  end
  if random.chance(0.5) then world.wall(hills) else
    for i = 2, #hills do world.wall { hills[i - 1], hills[i], radius = hills.radius } end
  end
  world.bounds(0, -3000, hills[#hills].x, 6000)
  for i = 1, 6 do
    Hero { pos = hills[i * #hills // 8] - vec(0, 70), layer = "hero",
      ignores = { "hero", i > 3 and "none" or "block" },
      jumps = i > 3, step_height = random.pick { 0, 8 } }
  end
  for i = 1, 25 do
    local at = random.pick(hills) - vec(0, random.range(20, 150))
    world.box { at.x, at.y, random.range(5, 60), random.range(5, 60),
      angle = random.pick { 0, random.range(0, 3) }, layer = "block" }
  end
  function scene.update()
    for _, hero in ipairs(world.bodies(Hero)) do
      assert(hero.jumps or not hero.landed or hero.ground, "airborne at " .. tostring(hero.pos))
      hero.landed = hero.ground ~= nil
      -- contacts() itself may overstate a depth by 0.1% of the thickness.
      for _, contact in ipairs(scene.tick > 2 and hero:contacts() or {}) do
        assert(contact.depth < 0.02, ("%g deep at tick %d"):format(contact.depth, scene.tick))
      end
      assert(hero.y < 2900, "under the hills")
      if random.chance(0.1) then hero.run = random.pick { -1, 1 } * 10 ^ random.range(1, 3.4) end
      if hero.jumps and hero.ground and random.chance(0.1) then hero.vy = -random.range(100, 1500) end
    end
  end]]

test("on generated hills it is never inside a wall, and never airborne unless it jumps", function()
  for seed = 1, tonumber(os.getenv("ORRERY_SEEDS")) or 4 do
    for _, shape in pairs(SHAPES) do
      local game <const> = play(shape, ("math.randomseed(%d) "):format(seed) .. GENERATED)
      local ok, problem = pcall(game.step, game, 300)
      assert(ok, ("seed %d, %s: %s"):format(seed, shape, problem))

      local hash = game:hash()
      game:rewind(40)
      game:play()
      assert_equal(game:hash(), hash)
    end
  end
end)
