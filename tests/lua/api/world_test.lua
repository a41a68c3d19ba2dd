-- The world's settings, walls, joints, queries and dragging.
local support = require "support"
local play, refuses = support.play, support.refuses

test("settings have their defaults, and work from the top level", function()
  assert_equal(
    play():eval("{ world.gravity, world.G, world.softening, world.sleep, world.time_scale }"),
    { vec(0, 0), 1, 0, true, 1 }
  )
  local game = play("world.gravity = vec(0, 100) function scene.init() ball = world.circle() end")
  game:step(60)
  assert_near(game:eval("{ ball.y, ball.vy }"), { 50, 100 }, 1e-3)
end)

test("time_scale scales physics and dt, and at 0 update still runs", function()
  local game = play [[
    world.time_scale = 0.5
    function scene.init() ball = world.circle { vx = 60 } end
    function scene.update(dt) last = { scene.tick, dt } end
  ]]
  game:step(60)
  assert_near(game:eval("{ ball.x, scene.time, last }"), { 30, 0.5, { 60, 1 / 120 } }, 1e-6)
  game:eval("world.time_scale = 0")
  game:step(10)
  assert_near(game:eval("{ ball.x, scene.time, last }"), { 30, 0.5, { 70, 0 } }, 1e-6)
end)

test("a wall's fields", function()
  local game = play [[
    function scene.init()
      chain = world.wall { vec(10, 20), vec(90, 20), tag = "mine" }
      box = world.box { x = 100, y = 200, width = 40, height = 20, color = "red" }
    end
  ]]
  assert_equal(
    game:eval("{ chain.pos, chain.x, chain.radius, chain.bounce, chain.friction, chain.tag }"),
    { vec(10, 20), 10, 0, 0, 0.4, "mine" }
  )
  assert_equal(
    game:eval("{ box.pos, box.x, box.y, box.width, box.height, box.color }"),
    { vec(120, 210), 100, 200, 40, 20, "red" }
  )
  game:eval("box.x = 300 box.vy = 60 chain.spin = 2")
  game:step(30)
  assert_near(
    game:eval("{ box.pos, box.y, box.vel, chain.angle }"),
    { vec(320, 240), 230, vec(0, 60), 1 },
    1e-6
  )
  assert_near(game:eval("world.raycast(0, 240, 500, 240).point"), vec(300, 240), 1e-6)
  game:eval("box:remove() box:remove()")
  assert_near(game:eval("{ box.alive, box.y, world.raycast(0, 240, 500, 240) }"), { false, 230 }, 1e-6)
end)

test("a pivot given at creation moves nothing, and a chain can be closed", function()
  local game = play()
  game:eval("flipper = world.box { 0, 0, 100, 10, pos = vec(0, 5) }")
  assert_near(game:eval("{ flipper.x, flipper.y, world.raycast(90, -50, 90, 50).distance }"), { 0, 0, 50 })
  assert_near(game:eval("flipper.angle = math.pi / 2 return world.raycast(-50, 90, 50, 90).distance"), 45)
  game:eval("world.wall { 500, 0, vec(600, 50), 500, 100, closed = true }")
  assert_near(game:eval("world.raycast(400, 50, 700, 50).distance"), 100)
end)

test("the bounds are the screen by default, and new ones replace them", function()
  local game = play [[
    scene.config { width = 300, height = 200 }
    function scene.init()
      first = world.bounds()
      ball = world.circle { x = 50, y = 50, vel = vec(900, 900), bounce = 0, friction = 0 }
    end
  ]]
  game:step(60)
  assert_near(game:eval("ball.pos"), vec(290, 190), 0.5)
  game:eval("world.bounds(0, 0, 500, 200) ball.vx = 900")
  game:step(60)
  assert_near(game:eval("{ ball.x, first.alive }"), { 490, false }, 0.5)
end)

test("a joint's fields can change, and it goes with its body", function()
  local game = play [[
    world.gravity = vec(0, 500)
    function scene.init()
      ball = world.circle { y = 50 }
      rod = world.rod { a = vec(0, 0), b = ball, tag = "mine" }
    end
  ]]
  assert_equal(
    game:eval("{ rod.length, rod.a, rod.b == ball, rod.tag, rod.collide }"),
    { 50, vec(0, 0), true, "mine", false }
  )
  game:eval("rod.length = 80 rod.a = vec(0, 10)")
  game:step(120)
  assert_near(game:eval("ball.y"), 90, 0.5)
  game:eval("ball:remove() rod.length = 5 rod:remove()")
  game:step()
  assert_equal(game:eval("{ rod.alive, rod.length }"), { false, 5 })
end)

test("a rope only pulls, a rod also pushes, and a spring sags by g over omega squared", function()
  local game = play [[
    world.gravity = vec(0, 100)
    function scene.init()
      slack, propped = world.circle { y = -100 }, world.circle { x = 100, y = -100 }
      hung = world.circle { x = 200, y = 100 }
      world.rope { a = slack, b = vec(0, 0) }
      world.rod { a = propped, b = vec(100, 0) }
      world.spring { a = hung, b = vec(200, 0), hertz = 2, damping = 1 }
    end
  ]]
  game:step(60)
  assert_near(game:eval("{ slack.y, propped.y, hung.y }"), { -50, -100, 100 + 100 / (4 * math.pi) ^ 2 }, 0.05)
end)

local FIELD = [[
  A, B = kind {}, kind { layer = "b" }
  function scene.init()
    a1, b1 = A { name = "a1", x = 100 }, B { name = "b1", x = 105 }
    a2 = A { name = "a2", x = 200, radius = 50 }
    zone = world.circle { name = "zone", x = 50, sensor = true }
    wall = world.wall { vec(300, -50), vec(300, 50), name = "wall", layer = "walls" }
  end
  function names(found)
    if found == nil then return "" end
    if found.other or found.name then return (found.other or found).name end
    for i, body in ipairs(found) do found[i] = body.name end
    return table.concat(found, " ")
  end
]]

test("queries and their filters", function()
  local game = play(FIELD)
  for code, expected in pairs {
    ["world.bodies()"] = "a1 b1 a2 zone",
    ["world.bodies(A)"] = "a1 a2",
    ["world.bodies(kind {})"] = "",
    ["world.at(102, 0)"] = "b1",
    ["world.at(vec(102, 0), A)"] = "a1",
    ["world.at(vec(102, 30))"] = "",
    ["world.at(vec(50, 0))"] = "zone",
    ["world.at(vec(50, 0), { sensors = false })"] = "",
    ["world.within(vec(130, 0), 20)"] = "b1",
    ["world.within(vec(130, 0), 21)"] = "a1 b1 a2",
    ["world.within(130, 0, 500, { layer = 'b' })"] = "b1",
    ["world.within(130, 0, 500, { layer = 'unused' })"] = "",
    ["world.within(130, 0, 500, { ignore = { a1, 'b' } })"] = "a2 zone",
    ["world.nearest(vec(140, 0))"] = "a2",
    ["world.nearest(vec(140, 0), { ignore = A })"] = "b1",
    ["world.nearest(vec(140, 0), { kind = A, ignore = a2 })"] = "a1",
    ["world.nearest(vec(140, 0), kind {})"] = "",
    ["world.raycast(vec(0, 0), vec(400, 0))"] = "a1",
    ["world.raycast(0, 0, 400, 0, { sensors = true })"] = "zone",
    ["world.raycast(0, 0, 400, 0, B)"] = "b1",
    ["world.raycast(0, 0, 80, 0)"] = "",
    ["world.raycast(200, 0, 400, 0)"] = "wall",
    ["world.raycast(200, 0, 400, 0, { ignore = wall })"] = "",
    ["world.raycast(0, 0, 400, 0, { layer = 'walls' })"] = "wall",
    ["world.raycast(0, 15, 400, 15)"] = "a2",
    ["world.raycast(0, 15, 400, 15, { radius = 6 })"] = "a1",
  } do
    assert_equal(game:eval(("names(%s)"):format(code)), expected, code)
  end
  local hit = game:eval("world.raycast(0, 6, 400, 6)")
  assert_near({ hit.point, hit.normal, hit.distance }, { vec(92, 6), vec(-0.8, 0.6), 92 })
end)

test("the nearest of a kind agrees with brute force, however rare the kind", function()
  local misses = play():eval [[
    local kinds, misses = { kind {}, kind {}, kind {} }, 0
    for i = 1, 600 do
      local Kind = kinds[i % 200 == 0 and 1 or i % 10 == 0 and 2 or 3]
      Kind { pos = random.in_rect(0, 0, 999, 999), radius = random.range(1, 40) }
    end
    for _ = 1, 150 do
      random.pick(world.bodies()):remove()
      local Kind, pos, best, least = random.pick(kinds), random.in_rect(0, 0, 999, 999), nil, math.huge
      for _, body in ipairs(world.bodies()) do
        local gap = body.pos:distance(pos) - body.radius
        if body.kind == Kind and gap < least then best, least = body, gap end
      end
      if world.nearest(pos, Kind) ~= best then misses = misses + 1 end
    end
    return misses
  ]]
  assert_equal(misses, 0)
end)

test("find_space avoids bodies and walls, and gives up", function()
  local game = play(FIELD)
  local sampler = [[
    local xs = { 100, 295, 80 }
    return world.find_space(10, function() return vec(table.remove(xs, 1), 0) end)
  ]]
  assert_equal(game:eval(sampler), vec(80, 0))
  assert_equal(game:eval("world.find_space(1, function() return a1.pos end)"), nil)
end)

test("the mouse drags a draggable body by the point it took, and throws it", function()
  local game = play [[
    function scene.init()
      ball = world.circle { x = 100, y = 100, draggable = true }
      world.circle { x = 100, y = 100, solid = false }
    end
  ]]
  game:mouse(105, 100)
  game:press("mouse1")
  game:step()
  assert(game:eval("world.dragged == ball"))
  game:mouse(305, 200)
  game:step(60)
  assert_near(game:eval("ball.pos"), vec(300, 200), 0.5)
  for i = 1, 30 do
    game:mouse(305 + 5 * i, 200)
    game:step()
  end
  game:release("mouse1")
  game:step()
  assert_near(game:eval("{ ball.vel, world.dragged }"), { vec(300, 0) }, 15)
  game:mouse(game:eval("ball.pos"))
  game:press("mouse1")
  game:step()
  game:eval("world.dragged:remove()")
  game:step()
  assert_equal(game:eval("world.dragged"), nil)
end)

test("bad walls, joints, settings and queries are refused", function()
  local setup = [[function scene.init()
    ball, gone, box = world.circle(), world.circle(), world.box { 0, 0, 5, 5 }
    gone:remove()
  end]]
  refuses(setup, {
    { "world.gravity = 900", "gravity must be a vec, not 900" },
    { "world.gravty = vec(0, 1)", "did you mean 'gravity'?" },
    { "world.time_scale = -1", "time_scale must be from 0 to 100" },
    { "world.substeps = 2.5", "whole number" },
    { "world.dragged = ball", "read-only" },
    { "world.wall { 0, 0, 1, 1, 2 }", "an x but no y" },
    { "world.wall { vec(0, 0) }", "from 2 to" },
    { "world.wall { vec(0, 0), { 1, 1 } }", "each point must be a vec" },
    { "world.wall { vec(0, 0), vec(1, 1), radius = -1 }", "radius" },
    { "world.box { x = 0, y = 0, w = 5, h = 5 }", "width must be a number, not nil" },
    { "world.box { 0, 0, -5, 5 }", "width" },
    { "world.bounds(0, 0, 0 / 0, 5)", "NaN" },
    { "box.width = 9", "read-only" },
    { "box.x = math.huge", "infinity" },
    { "world.rod { a = ball }", "both ends" },
    { "world.rod { a = ball, b = ball }", "the same body" },
    { "world.rope { a = ball, b = gone }", "has been removed" },
    { "world.spring { a = ball, b = box }", "a body or a vec, not a wall" },
    { "world.spring { a = ball, b = vec(1, 1), length = -1 }", "length" },
    { "world.rope { a = ball, b = vec(1, 1), hertz = 2 }", "only a spring has hertz" },
    { "world.at(vec(0, 0), { knd = 1 })", "did you mean 'kind'?" },
    { "world.at(vec(0, 0), { radius = 1 })", "no option 'radius'" },
    { "world.within(vec(0, 0), -1)", "the radius" },
    { "world.raycast(vec(0, 0))", "the end must be a vec or two numbers" },
    { "world.find_space(5, function() end)", "what the sampler returns" },
  })
end)

test("world.walls lists the live walls, oldest first", function()
  local game = support.play [[
    function scene.init()
      a, b = world.box { 0, 0, 9, 9 }, world.wall { vec(0, 0), vec(9, 9) }
      a:remove()
      c = world.bounds()
    end]]
  assert(game:eval("local walls = world.walls() return #walls == 2 and walls[1] == b and walls[2] == c"))
end)

test("world.joints lists the live joints, oldest first", function()
  local game = support.play [[
    function scene.init()
      local ball, lost = world.circle { x = 50 }, world.circle { x = 200 }
      a, b = world.rod { a = vec(0, 0), b = ball }, world.spring { a = vec(0, 9), b = ball }
      world.rope { a = ball, b = lost }
      a:remove()
      lost:remove()
      c = world.hinge { a = vec(50, 0), b = ball }
    end]]
  assert(game:eval("local list = world.joints() return #list == 2 and list[1] == b and list[2] == c"))
end)

test("camera.bounds holds the view in a rectangle or a map", function()
  local game = support.play("camera.bounds = { 0, 0, 4000, 500 } camera.pos = vec(9000, 0)")
  game:step()
  assert_equal(game:eval("camera.pos"), vec(4000 - 640, 250))
  game:eval(
    "camera.zoom, camera.bounds = 2, world.map { tile = 1000, pos = vec(5000, 0), legend = {}, '  ' }"
  )
  game:eval("camera.pos = vec(0, 0)")
  game:step()
  assert_equal(game:eval("camera.pos"), vec(5320, 180))
  assert_equal(game:eval("camera.bounds"), { x = 5000, y = 0, width = 2000, height = 1000 })
  game:eval("camera.bounds, camera.pos = nil, vec(0, 0)")
  game:step()
  assert_equal({ game:eval("camera.pos, camera.bounds") }, { vec(0, 0) })
  support.refuses("", { { "camera.bounds = 5", "a map" }, { "camera.bounds = { 0, 0, 5 }", "height" } })
end)
