-- Hinges, sliders, wheels and welds, and every joint's anchors, load and breaking.
local support = require "support"

local SETUP = [[
  Bar = kind { shape = geom.box(120, 10), mass = 6 }
  function scene.init()
    bar, ball = Bar { x = 60 }, world.circle { x = 500, mass = 2 }
    %s
  end
]]
local NEW = "scene.config { api = 2 }\n"
local BAR_INERTIA = 6 * (120 ^ 2 + 10 ^ 2) / 12

local function play(line, header) return support.play((header or "") .. SETUP:format(line)) end

test("a joint holds at `at`, or else at the end that is a vec, or else at b", function()
  local game = play("")
  for call, at in pairs {
    ["hinge { a = vec(1, 2), b = bar }"] = vec(1, 2),
    ["weld { a = bar, b = vec(3, 4) }"] = vec(3, 4),
    ["wheel { a = bar, b = ball }"] = vec(500, 0),
    ["slider { a = vec(1, 2), b = bar, at = vec(5, 6) }"] = vec(5, 6),
    ["hinge { a = bar, b = vec(1, 2), at = vec(7, 8) }"] = vec(7, 8),
    ["hinge { a = bar, b = ball, at = vec(9, 1) }"] = vec(9, 1),
  } do
    assert_near(game:eval(("world.%s.at"):format(call)), at, 1e-9, call)
  end
end)

test("each sort has its own fields and defaults", function()
  local game = play("")
  local function fields(maker)
    local joint = game:eval(("world.%s { a = bar, b = ball }"):format(maker))
    for name in ("a b at id alive color visible z"):gmatch("%a+") do
      joint[name] = nil
    end
    assert_equal({ joint.load, joint.strength, joint.collide }, { 0, math.huge, false })
    joint.load, joint.strength, joint.collide = nil, nil, nil
    return joint
  end
  local huge = math.huge
  assert_equal(fields("weld"), { angle = 0 })
  assert_equal(fields("hinge"), { angle = 0, hertz = 0, damping = 0.3, torque = huge })
  assert_equal(
    fields("slider"),
    { angle = 0, travel = 0, axis = vec(1, 0), hertz = 0, damping = 0.3, force = huge }
  )
  assert_equal(
    fields("wheel"),
    { angle = 0, travel = 0, axis = vec(0, 1), hertz = 4, damping = 0.7, torque = huge }
  )
end)

test("a hinge's motor drives, stalls, brakes and runs free", function()
  local game = play("j = world.hinge { a = bar.pos, b = bar, motor = 4 }")
  game:step(120)
  assert_near(game:eval("{ j.angle, bar.spin, j.motor }"), { 8, 4, 4 }, 0.02)
  game:eval("j.motor = nil")
  game:step(30)
  assert_near(game:eval("{ bar.spin, j.motor }"), { 4 }, 1e-3)
  game:eval(("j.motor, j.torque = 0, %.17g"):format(BAR_INERTIA * 3))
  game:step(60)
  assert_near(game:eval("bar.spin"), 1, 0.01)
  game:eval("j.torque = nil")
  game:step()
  assert_near(game:eval("bar.spin"), 0, 1e-3)
end)

test("angles are those of b relative to a", function()
  local game = play("bar.angle = 1; j = world.hinge { a = bar, b = bar.pos, motor = 1 }")
  game:step(30)
  assert_near(game:eval("{ j.angle, bar.angle }"), { 0.5, 0.5 }, 0.01)
end)

test("limits hold, change and go", function()
  local game = play([[
    world.gravity, bar.spin_damping = vec(0, 1000), 10
    j = world.hinge { a = vec(0, 0), b = bar, limits = { -0.2, 0.5 } }]])
  game:step(90)
  assert_near(game:eval("{ j.angle, j.limits }"), { 0.5, { -0.2, 0.5 } }, 0.01)
  game:eval("j.limits = { -math.huge, 1 }")
  game:step(120)
  assert_near(game:eval("j.angle"), 1, 0.01)
  assert_equal(game:eval("j.limits"), { -math.huge, 1 })
  game:eval("j.limits = nil")
  game:step(300)
  assert_near(game:eval("{ j.angle, j.limits }"), { math.pi / 2 }, 0.02)
  assert_near(game:eval("j.load"), 6000, 30)
end)

test("a slider travels along its axis, with no more than its force", function()
  local game =
    play("j = world.slider { a = bar.pos, b = bar, axis = vec(3, 4), motor = 50, limits = { 0, 80 } }")
  game:step(60)
  assert_near(game:eval("{ j.travel, bar.pos, j.axis }"), { 50, vec(90, 40), vec(0.6, 0.8) }, 0.2)
  game:step(60)
  assert_near(game:eval("j.travel"), 80, 0.5)
  game:eval("j.motor, j.force = -1000, 6 * 40")
  game:step(60)
  assert_near(game:eval("bar.vel"), vec(-24, -32), 1)
end)

test("a wheel's suspension sags by g / omega^2", function()
  local game = play([[
    world.gravity, bar.fixed = vec(0, 1000), true
    j = world.wheel { a = bar, b = ball, hertz = 2, damping = 1, motor = 3 }]])
  game:step(120)
  assert_near(game:eval("{ j.travel, ball.spin }"), { 1000 / (4 * math.pi) ^ 2, 3 }, 0.05)
  game:eval("j.hertz = 1")
  game:step(180)
  assert_near(game:eval("j.travel"), 1000 / (2 * math.pi) ^ 2, 0.2)
end)

test("welded bodies move as one, and touch only with collide", function()
  local game = play("ball.x = 110; j = world.weld { a = bar, b = ball } ball:impulse(vec(0, 400))")
  game:step(60)
  assert_near(game:eval("bar:to_local(ball.pos)"), vec(50, 0), 0.1)
  assert_near(game:eval("{ j.angle, #ball:contacts() }"), { 0, 0 }, 0.01)
  -- The solver's velocities are floats, which round once in each of 600 substeps.
  assert_near(game:eval("bar.vel * 6 + ball.vel * 2"), vec(0, 400), 400 * 600 * 2 ^ -24)
  game:eval("j.collide = true")
  assert_equal(game:eval("#ball:contacts()"), 1)
end)

test("a rope that is tied to a bar's end hangs it from there", function()
  local game = play([[
    world.gravity, bar.damping, bar.spin_damping = vec(0, 1000), 4, 4
    j = world.rope { a = vec(0, -50), b = bar, at_b = vec(0, 0) }]])
  assert_near(game:eval("j.length"), 50)
  game:eval("j.length = 40")
  game:step(400)
  assert_near(game:eval("{ j.at_a, j.at_b, bar.pos }"), { vec(0, -50), vec(0, -10), vec(0, 50) }, 0.5)
  assert_near(game:eval("j.load"), 6000, 30)
end)

test("any joint breaks above its strength, and broke comes before hit", function()
  for _, maker in ipairs { "spring", "rod", "rope", "hinge", "slider", "wheel", "weld" } do
    local game = play(
      ([[
        world.gravity, log = vec(0, 1000), {}
        j = world.%s { a = vec(500, -40), b = ball, strength = 5000 }
        function j:broke() table.insert(log, { self.alive, self.at or self.at_b }) end]]):format(maker),
      NEW
    )
    game:step(180)
    assert_near(game:eval("j.load"), 2000, 20, maker)
    local at = game:eval("j.at or j.at_b")
    game:eval("j.strength = 1500")
    game:eval("world.circle { pos = ball.pos, sensor = true, hit = function() log[#log + 1] = 'hit' end }")
    game:step(2)
    assert_near(game:eval("log"), { { false, at }, "hit" }, 1, maker)
    game:step(30)
    assert(game:eval("ball.vy > 450"), maker)
    assert_near(game:eval("j.load"), 2000, 20, maker .. " keeps the load that broke it")
  end
end)

test("broke may make joints and remove bodies while others are breaking", function()
  local game = play([[
    world.gravity, mended = vec(0, 1000), {}
    local function broke(joint)
      bar:remove()
      if joint.b.alive then table.insert(mended, world.weld { a = joint.at, b = joint.b }) end
    end
    for i = 1, 4 do world.weld { a = vec(0, i * 50), b = Bar { y = i * 50 }, strength = 1, broke = broke } end
    world.weld { a = bar.pos, b = bar, strength = 1, broke = broke }]])
  game:step(30)
  assert_equal(game:eval("#mended"), 4)
  for i, joint in ipairs(game:eval("mended")) do
    assert(joint.alive)
    assert_near(joint.b.y, i * 50, 1)
  end
end)

test("an error in broke stops the game at its line, and a fix plays on", function()
  local game = play([[world.gravity = vec(0, 1000)
    world.hinge { a = bar.pos, b = bar, strength = 1, broke = function() snapped() end }
    end function snapped() error("snap")]])
  assert_error(function() game:step(5) end, "main.lua:6: snap")
  game:edit("main.lua", 'error("snap")', "count = (count or 0) + 1")
  game:step(5)
  assert_equal(game:eval("count"), 1)
end)

test("a removed joint stays readable, and calls nothing", function()
  local game = play("j = world.slider { a = vec(0, 0), b = bar, motor = 60, broke = error }")
  game:step(60)
  game:eval("bar:remove() j.motor = 5")
  game:step()
  assert_near(game:eval("{ j.alive, j.at, j.motor, j.load, j.travel }"), { false, vec(60, 0), 5, 0 }, 0.2)
end)

test("in a 1.0 scene, a rod between discs keeps the new names as its own", function()
  local function swing(fields)
    local game =
      play(("world.gravity = vec(0, 900) j = world.rod { a = ball, b = vec(400, 0), %s }"):format(fields))
    game:step(60)
    return game
  end
  local game = swing("at_a = vec(505, 5), strength = 5, load = 'mine', motor = {}, broke = true")
  assert_equal(game:eval("ball.pos"), swing(""):eval("ball.pos"))
  assert_equal(game:eval("{ j.alive, j.at_a, j.strength, j.load }"), { true, vec(505, 5), 5, "mine" })
end)

test(
  "an impossible joint is refused",
  function()
    support.refuses(
      NEW
        .. SETUP:format(
          [[
      gone = Bar() gone:remove()
      hinge, rod = world.hinge { a = bar, b = ball, limits = { 0, 1 } }, world.rod { a = bar, b = ball }]]
        ),
      {
        { "world.hinge { a = bar }", "needs both ends" },
        { "world.hinge { a = bar, b = bar }", "a and b are the same body" },
        { "world.weld { a = vec(0, 0), b = vec(1, 1) }", "a and b are both the world" },
        { "world.wheel { a = bar, b = gone }", "b is a body that has been removed" },
        { "world.hinge { a = bar, b = ball, at = 5 }", "at must be a vec" },
        { "world.slider { a = bar, b = ball, axis = vec(0, 0) }", "axis must have a direction" },
        { "world.hinge { a = bar, b = ball, axis = vec(0, 1) }", "a hinge has no axis" },
        { "world.hinge { a = bar, b = ball, at_a = vec(0, 1) }", "a hinge has no at_a" },
        { "world.slider { a = bar, b = ball, torque = 1 }", "a slider has no torque" },
        { "world.weld { a = bar, b = ball, motor = 1 }", "a weld has no motor" },
        { "world.weld { a = bar, b = ball, hertz = 1 }", "a weld has no hertz" },
        { "world.rod { a = bar, b = ball, at = vec(0, 0) }", "at_a and at_b" },
        { "world.rod { a = vec(0, 0), b = ball, at_a = vec(0, 0) }", "that end is a vec" },
        { "hinge.limits = { 1, -1 }", "the low limit, 1, is above the high one, -1" },
        { "hinge.limits = { low = 1, high = 2 }", "a list of two numbers" },
        { "hinge.limits = { math.huge, math.huge }", "the low limit must be a finite number" },
        { "hinge.limits = 1", "limits must be { low, high }" },
        { "hinge.torque = -1", "torque must be a number, 0 or more, not -1" },
        { "hinge.strength = 0 / 0", "strength must be a number, 0 or more, not NaN" },
        { "hinge.motor = true", "motor must be a speed" },
        { "hinge.motor = 1e7", "motor must be from" },
        { "hinge.length = 5", "a hinge has no length" },
        { "hinge.broke = 'yes'", "broke must be a function" },
        { "hinge.angle = 1", "angle is read-only" },
        { "hinge.at = vec(0, 0)", "a hinge's 'at' cannot change" },
        { "hinge.a = vec(0, 0)", "a hinge's 'a' cannot change" },
        { "rod.at_a = vec(0, 0)", "a rod's 'at_a' cannot change" },
        { "rod.limits = { 0, 1 }", "a rod has no limits" },
      }
    )
  end
)
