-- The examples that are not games each show what they claim to.
local examples = require "examples"

test("solar_system: planets start apart in the donut, and keep their orbits and moons", function()
  for seed = 1, 3 do
    local game = examples.launch("solar_system", { seed = seed })
    game:step(seed == 1 and 600 or 1)
    local planets, inner, outer = game:eval("world.bodies(Planet), INNER, OUTER")
    assert_equal(#planets, 8)
    for i, planet in ipairs(planets) do
      assert(planet.lane >= inner and planet.lane <= outer)
      assert_near(planet.pos:distance(vec(640, 360)), planet.lane, 0.5)
      if i > 1 then assert(planet.lane - planets[i - 1].lane > planet.radius + planets[i - 1].radius) end
    end
    local height, distance = game:eval([[
      local moon = world.bodies(Moon)[1]
      return moon.height, moon.pos:distance(moon.planet.pos)
    ]])
    assert_near(distance, height, 0.5)
  end
end)

test("solar_system: a click adds a planet, and one flung at the sun is swallowed", function()
  local game = examples.launch("solar_system")
  examples.click(game, 60, 360)
  assert_near(game:eval("world.bodies(Planet)[9].vel:length()"), math.sqrt(1.5e6 / 580), 0.1)
  examples.drag(game, vec(640, 290), vec(640, 200), 5)
  assert_equal(game:eval("world.count(Planet)"), 10)
  game:step(30)
  assert_equal(game:eval("world.count(Planet)"), 9)
end)

test("solar_system: planets that collide merge, and keep their mass and momentum", function()
  local game = examples.launch("solar_system")
  game:eval([[
    world.G = 0
    big = Planet { pos = vec(3000, 0), radius = 12, vel = vec(50, 0) }
    small = Planet { pos = vec(3040, 0), radius = 9, vel = vec(-100, 0) }
  ]])
  game:step(30)
  assert_equal(game:eval("small.alive"), false)
  assert_near({ game:eval("big.radius, big.vx") }, { 15, (144 * 50 - 81 * 100) / 225 }, 0.01)
end)

test("bouncing_circles: Space adds ten", function()
  local game = examples.launch("bouncing_circles")
  game:tap("space")
  game:step(60)
  assert_equal(game:eval("world.count()"), 60)
end)

test("penetration: the push is shared equally, by mass, or not at all", function()
  for mode, share in ipairs { 1 / 2, 170 ^ 2 / (170 ^ 2 + 110 ^ 2), 1 } do
    local game = examples.launch("penetration")
    examples.drag(game, game:eval("a.pos"), vec(550, 330), 3)
    game:tap(tostring(mode))
    game:tap("space")
    game:step(2)
    assert_near(
      { game:eval("a.pos, b.pos") },
      { vec(550 - 100 * share, 330), vec(830 - 100 * share, 330) },
      1e-6
    )
  end
end)

test("newtons_cradle: as many swing out as swung in", function()
  for count = 1, 4 do
    local game = examples.launch("newtons_cradle")
    game:tap(tostring(count))
    -- The balls are at their highest after half a period.
    game:step(math.floor(60 * math.pi * math.sqrt(340 / 1800) * 1.036))
    for i, ball in ipairs(game:eval("world.bodies(Ball)")) do
      local swing = math.asin((ball.pos.x - ball.pivot.x) / 340)
      assert_near(swing, i > 5 - count and 0.75 or 0, 0.03, ("ball %d of %d in"):format(i, count))
    end
  end
end)

test("galton_board: the beads land in a bell curve", function()
  local game = examples.launch("galton_board")
  game:edit("galton_board.lua", "BEADS, ROWS, GAP = 600", "BEADS, ROWS, GAP = 300")
  game:step(1500)
  local beads, sum, squares = game:eval("world.bodies(Bead)"), 0, 0
  assert_equal(#beads, 300)
  for _, bead in ipairs(beads) do
    assert(bead.pos.y > 410 and bead.pos.y < 665, "a bead is stuck or lost")
    sum, squares = sum + bead.pos.x - 640, squares + (bead.pos.x - 640) ^ 2
  end
  -- Twelve steps of half a gap to either side.
  local deviation = math.sqrt(12) * 15
  assert_near(sum / 300, 0, 4 * deviation / math.sqrt(300))
  assert_near(math.sqrt(squares / 300), deviation, deviation / 4)
end)

test("rope_bridge: the bridge carries the blob, which keeps its shape, until it is cut", function()
  local game = examples.launch("rope_bridge")
  game:step(360)
  local blob = game:eval("world.bodies(Blob)[1]")
  assert(blob.pos.y > 340 and blob.pos.y < 520, "the blob is not on the bridge")
  for _, point in ipairs(game:eval("world.bodies(Skin)")) do
    assert_near(point.pos:distance(blob.pos), 62, 21)
  end
  local log = game:eval("world.bodies(Log)[18].pos")
  examples.click(game, log.x, log.y, "mouse2")
  examples.wait(game, "blob.y > 720", 4)
end)

test("galaxy: 10,000 stars go round without falling in or flying off", function()
  local game = examples.launch("galaxy")
  local SPREAD = [[
    local sum = 0
    for _, star in ipairs(world.bodies(Star)) do sum = sum + star.pos:distance(core.pos) end
    return sum / world.count(Star), world.count(Star)
  ]]
  local before, count = game:eval(SPREAD)
  game:step(60)
  assert_equal(count, 10000)
  assert_near(game:eval(SPREAD) / before, 1, 0.005)
end)

test("swarm: a key picks the number of circles, and the mouse stirs them", function()
  local game = examples.launch("swarm")
  game:tap("1")
  game:step(2)
  assert_equal(game:eval("world.count()"), 10000)
  local SWIRL = [[
    local sum, motes = 0, world.within(scene.center, 100)
    for _, mote in ipairs(motes) do sum = sum + (mote.pos - scene.center):cross(mote.vel) end
    return sum / #motes
  ]]
  assert_near(game:eval(SWIRL), 0, 1000)
  game:mouse(640, 360)
  game:press("mouse1")
  game:step(10)
  assert(game:eval(SWIRL) > 2000)
end)
