-- Shapes as values, and a body's shape, radius and mass. shape_play_test.lua sets them moving.
local support = require "support"
local play = support.play

local NEW = "scene.config { api = 2 }\n"
local ELL = "geom.polygon { 0, 0, 60, 0, 60, 20, 20, 20, 20, 60, 0, 60 }"

test("a shape knows its area, reach and centre of mass", function()
  local game = play()
  for shape, expected in pairs {
    ["geom.circle(5)"] = { 25 * math.pi, 5, vec(0, 0) },
    ["geom.box(60, 80)"] = { 4800, 50, vec(0, 0) },
    ["geom.box(70, 90, { radius = 5 })"] = { 6300 - (4 - math.pi) * 25, 55, vec(0, 0) },
    ["geom.capsule(30, 5)"] = { 300 + 25 * math.pi, 20, vec(0, 0) },
    ["geom.polygon { vec(0, 0), vec(0, 30), vec(60, 0) }"] = { 900, 60, vec(20, 10) },
    [ELL] = { 2000, math.sqrt(4000), vec(22, 22) },
    ["geom.compound { geom.box(2, 2), { geom.box(6, 2), pos = vec(0, 8), angle = math.pi / 2 } }"] = {
      16,
      math.sqrt(122),
      vec(0, 6),
    },
  } do
    game:eval("s = " .. shape)
    assert_near(game:eval("{ s.area, s.radius, s.center }"), expected, 1e-9, shape)
  end
end)

test("shapes are equal, and hash alike, by value", function()
  local game = play()
  assert(game:eval("geom.box(4, 2) == geom.box(4.0, 2, {})"))
  assert(game:eval("geom.box(4, 2) ~= geom.box(2, 4) and geom.box(4, 2) ~= geom.box(4, 2, { radius = 0.5 })"))
  assert(game:eval("geom.polygon { 0, 0, 9, 0, 0, 9 } == geom.polygon { vec(0, 0), vec(9, 0), vec(0, 9) }"))
  assert(game:eval("geom.circle(1) ~= vec(1, 1)"))
  local function hash(shape) return play("s = " .. shape):hash() end
  assert_equal(hash("geom.box(4, 2)"), hash("geom.box(2 + 2, 2.0)"))
  assert(hash("geom.box(4, 2)") ~= hash("geom.box(4, 3)"))
end)

test("a shape prints as the call that makes it", function()
  local game = play()
  for _, call in ipairs { "circle(2.5)", "box(40, 20)", "box(40, 20, { radius = 3 })", "capsule(30, 5)" } do
    assert_equal(game:eval(("tostring(geom.%s)"):format(call)), call)
  end
  assert_equal(game:eval(ELL), "polygon(6 points)")
  assert_equal(game:eval("geom.compound { geom.circle(1), geom.box(1, 9) }"), "compound(2 parts)")
end)

test(
  "a degenerate shape is refused",
  function()
    support.refuses(NEW .. "function scene.init() box = world.circle { shape = geom.box(100, 1) } end", {
      { "geom.circle(0)", "geom.circle: the radius must be above 0" },
      { "geom.circle(2e7)", "the limit is 1e+07" },
      { "geom.box(10)", "the height must be a number, not nil" },
      { "geom.box(10, -1)", "geom.box: the width and height must be above 0" },
      { "geom.box(10, 0 / 0)", "the height must be a finite number" },
      { "geom.box(10, 1e-9)", "too thin" },
      { "geom.box(10, 4, { radius = 3 })", "half the shorter side" },
      { "geom.box(10, 4, { raduis = 1 })", "did you mean 'radius'?" },
      { "geom.box(0, 0, 10, 4)", "takes a width and a height" },
      { "geom.capsule(-1, 4)", "the length must be 0 or more" },
      { "geom.polygon {}", "needs 3 points or more" },
      { "geom.polygon { 0, 0, 1, 1, 2 }", "an x but no y" },
      { "geom.polygon { 0, 0, 1, 1, 2, 2 }", "geom.polygon: " },
      { "geom.polygon { 0, 0, 9, 9, 9, 0, 0, 9 }", "crosses itself" },
      {
        "local p = {} for i = 1, 1025 do p[i] = vec.polar(i / 200, 99) end geom.polygon(p)",
        "limit is 1024",
      },
      { "geom.compound {}", "needs one shape or more" },
      { "geom.compound { { pos = vec(0, 0) } }", "part 1 must start with a Shape" },
      { "geom.compound { geom.circle(1), { geom.circle(1), x = 1 } }", "part 2 may hold only" },
      { "geom.compound { geom.circle(1), pos = vec(1, 1) }", "belong to a part" },
      { "geom.circle(1).radius = 2", "a shape cannot be changed" },
      { "box.shape = 'box'", 'shape must be a Shape, such as geom.box(40, 20), not "box"' },
      { "kind { shape = { 1, 2 } }", "shape must be a Shape" },
      { "box.radius = 0.01", "radius must be at least" },
      { "world.circle { shape = box.shape, radius = 0.01 }", "radius must be at least" },
      { "box.rolling = -1", "rolling must be from 0" },
      { "box:impulse(vec(1, 0), 'here')", "the point must be" },
      { "box:torque(vec(1, 0))", "the torque must be a number" },
      { "storage.save('s', { box.shape })", "value[1] must be a number, string" },
    })
  end
)

test("mass follows the area until it is set, and inertia follows both", function()
  local game = play()
  game:eval("b = world.circle { shape = geom.box(60, 80) }")
  local function check(radius, mass, gyration)
    assert_near(game:eval("{ b.radius, b.mass, b.inertia / b.mass }"), { radius, mass, gyration }, 1e-7)
  end
  check(50, 4800, 1e4 / 12)
  game:eval("b.radius = 100")
  check(100, 19200, 4e4 / 12)
  assert_equal(game:eval("b.shape"), "box(120, 160)")
  game:eval("b.mass = 7; b.shape = geom.box(6, 8)")
  check(5, 7, 100 / 12)
  game:eval("b.shape = nil")
  check(5, 7, 12.5)
  assert_equal(game:eval("b.shape"), nil)

  game:eval("b.shape, b.mass = geom.box(6, 8), nil; b:remove()")
  check(5, 48, 100 / 12)
  game:eval("collectgarbage() b.radius = 10")
  assert_equal(game:eval("b.shape"), "box(12, 16)")
end)

test("the later of a shape and a radius decides the size", function()
  local game = play([[
    Ball, Crate = kind { radius = 22 }, kind { shape = geom.box(6, 8) }
    Big = kind(Crate, { radius = 10 })]])
  for spawn, expected in pairs {
    ["Ball { shape = geom.box(6, 8) }"] = { 5, "box(6, 8)" },
    ["kind(Ball, Crate)()"] = { 5, "box(6, 8)" },
    ["Crate { radius = 15 }"] = { 15, "box(18, 24)" },
    ["Big()"] = { 10, "box(12, 16)" },
    ["Big { shape = geom.circle(3) }"] = { 3, "circle(3)" },
    ["Big { shape = false }"] = { 10, false },
    ["world.circle { shape = geom.circle(3), radius = 4 }"] = { 4, "circle(4)" },
  } do
    game:eval("b = " .. spawn)
    assert_near(game:eval("{ b.radius, b.shape or false }"), expected, 1e-9, spawn)
  end
end)

test("a tween of the radius scales a shape, and stops where it would be too thin", function()
  local game = play()
  game:eval("b = world.circle { shape = geom.box(600, 8) } size = b.radius")
  game:eval("timer.tween(b, 0.5, { radius = 0 }, 'elastic_out')")
  game:step(40)
  assert(game:eval("b.radius < 0.1"))
  game:eval("timer.tween(b, 0.5, { radius = size })")
  game:step(40)
  assert_near(game:eval("b.mass"), 4800, 1e-6)
end)

test("geom.circle moves exactly as a radius does", function()
  local function pile(size)
    local game = play(([[
      function scene.init()
        world.gravity = vec(0, 900)
        world.bounds(0, 0, 100, 400)
        for i = 1, 30 do world.circle { x = 20 + i * 17 %% 60, y = i * 12, %s } end
      end]]):format(size))
    game:step(120)
    return game:eval(
      "(function() local t = {} for i, b in ipairs(world.bodies()) do t[i] = b.pos end return t end)()"
    )
  end
  assert_equal(pile("shape = geom.circle(9)"), pile("radius = 9"))
end)

test("impulses, forces and torques turn a body about its centre of mass", function()
  local game = play(NEW)
  for _, shape in ipairs { "nil", "geom.box(60, 20)", ELL } do
    game:eval(("b = world.circle { x = 100, mass = 4, shape = %s }"):format(shape))
    game:eval("centre = b:to_world(b.shape and b.shape.center or vec(0, 0))")
    game:eval("b:impulse(vec(0, 8), centre + vec(5, 0))")
    assert_near(game:eval("{ b.vel, b.spin * b.inertia }"), { vec(0, 2), 40 }, 1e-9, shape)

    game:eval("b.vel, b.spin = vec(0, 0), 0; b:force(vec(0, 240), centre + vec(5, 0)):torque(600)")
    game:step(2)
    assert_near(game:eval("{ b.vel, b.spin * b.inertia }"), { vec(0, 1), 30 }, 1e-3, shape)
    game:eval("b:remove()")
  end
end)

test("overlaps, penetration and separate take shapes", function()
  local game = play()
  game:eval("plank = world.circle { shape = geom.box(100, 10), mass = 3 }")
  assert_equal(game:eval("geom.overlaps(plank, { pos = vec(0, 20), radius = 10 })"), false)
  assert_equal(game:eval("geom.overlaps(plank, { pos = vec(49, 4), radius = 0 })"), true)
  assert_near(game:eval("geom.penetration({ pos = vec(30, 12), radius = 10 }, plank)"), vec(0, 3))

  game:eval("post = { pos = vec(0, 53), shape = plank.shape }")
  assert_equal(game:eval("geom.penetration(post, plank)"), nil)
  game:eval("post.angle = math.pi / 2")
  assert_near(game:eval("geom.penetration(post, plank)"), vec(0, 2))
  game:eval("post.radius = plank.radius / 2")
  assert_equal(game:eval("geom.overlaps(post, plank)"), false)

  game:eval("post.radius = nil")
  assert_near(
    { game:eval("geom.separate(post, plank), post.pos, plank.pos") },
    { true, vec(0, 54.5), vec(0, -0.5) }
  )
  game:eval("ell = { pos = vec(0, 0), shape = " .. ELL .. " }")
  assert_equal(game:eval("geom.overlaps(ell, { pos = vec(40, 40), radius = 19 })"), false)
end)

test("a Shape brings the new names, which a disc in a 1.0 scene lacks", function()
  local game = play()
  game:eval("disc, box = world.circle { rolling = 'mine' }, world.circle { x = 99, shape = geom.box(4, 4) }")
  assert_equal(game:eval("{ disc.rolling, disc.torque, box.rolling }"), { "mine", nil, 0 })
  game:eval("disc:impulse(vec(1, 0), vec(0, 5)) disc:force(vec(1, 0), 'extra')")
  assert_equal(game:eval("disc.spin"), 0)

  game:eval("disc.rolling, disc.shape = 0.25, 'star'; disc.shape = geom.box(6, 8); disc.shape = nil")
  assert_equal(game:eval("{ disc.rolling, disc.radius, disc.shape }"), { 0.25, 5 })
  assert_error(function() game:eval("disc.shape = 'star'") end, "must be a Shape")
end)

test("a shape's name stays the scene's own field, with one remark", function()
  local game = play([[
    local Crate, Star = kind { shape = "box" }, kind { shape = "star" }
    function scene.init() crate = Crate() Star { x = 99 } end]])
  game:step(70)
  assert_equal(game:eval("{ crate.shape, crate.radius }"), { "box", 10 })
  local notes = game:notes()
  assert_equal(#notes, 1)
  assert(notes[1]:find("use a Shape such as geom.box", 1, true), notes[1])

  game:eval("crate.shape = geom.box(6, 8)")
  assert_equal(game:eval("{ crate.shape, crate.radius }"), { "box(6, 8)", 5 })
end)

test("other engines' words get a hint, unless the scene reads them", function()
  local function notes(line)
    local game = play(("function scene.init() b = world.circle() %s end"):format(line))
    game:step(35)
    return table.concat(game:notes(), "\n")
  end
  for line, hint in pairs {
    ["b.dynamic = true"] = "unless fixed = true",
    ["kind { density = 2 }()"] = "set 'mass'",
    ["b.fixedRotation = true"] = "'upright'",
    ["b.rolling = 0.1"] = "needs scene.config { api = 2 }",
    ["world.box { 0, 0, 9, 9, dynamic = true }"] = "shape = geom.box",
    ["world.spring { a = b, b = vec(0, 9), stiffness = 5 }"] = "main.lua:1: 'stiffness' does nothing",
    ["world.rod { a = b, b = vec(0, 9), strength = 5 }"] = "needs scene.config { api = 2 }",
    ["world.hinge { a = b, b = vec(0, 9) }.motor_speed = 5"] = "set 'motor'",
    ["world.hinge { a = b, b = vec(0, 9), max_torque = 5 }"] = "'torque'",
    ["world.weld { a = b, b = vec(0, 9), anchor = vec(0, 0) }"] = "use 'at'",
    ["world.hinge { a = b, b = world.circle(), pos = b.pos }"] = "use 'at'",
    ["require 'orrery.ui' world.hinge { a = b, b = vec(0, 9), pivot = b.pos }"] = "use 'at'",
    ["world.hinge { a = b, b = vec(0, 9), friction = 1 }"] = "set motor = 0",
    ["kind { width = 4, height = 2 }()"] = "geom.box(width, height)",
  } do
    assert(notes(line):find(hint, 1, true), line .. " gave " .. notes(line))
  end
  assert_equal(notes("b.density = 2; b.mass = b.density"), "")

  for line, hint in pairs {
    ["world.polygon {}"] = "shape = geom.polygon(points)",
    ["world.revolute {}"] = "did you mean world.hinge?",
    ["geom.rect(1, 1)"] = "did you mean geom.box?",
    ["b:applyTorque(1)"] = "did you mean :torque(t)?",
    ["b:move_and_slide()"] = 'response = "slide"',
    ["world.find_path()"] = "did you mean world.path?",
    ["world.body { radius = 4 }"] = "use world.circle",
    ["world.box { shape = geom.box(4, 4) }"] = "a wall has no shape",
    ["world.hinge { a = b, b = world.box { 0, 0, 9, 9 } }"] = "a vec ties it to the scenery",
    ["world.hinge { a = b, b = vec(0, 9), motor = true }"] = "a speed, or nil to run free",
    ["local j = world.hinge { a = b, b = vec(0, 9) } print(j.stress + 1)"] = "did you mean 'load'?",
    ["local map = world.map { '#' } map:draw()"] = "draws and animates itself",
    ["local ui = require 'orrery.ui' ui.checkbox()"] = "did you mean ui.toggle?",
    ["local spot = world.map({ 'o' }):objects('o')[1] print(spot.width / 2)"] = "has 'size', a vec",
    ["draw.spotlight()"] = "{ angle, spread }",
    ["math.noise(1)"] = "did you mean random.noise?",
  } do
    assert_error(function() notes(line) end, hint)
  end
end)
