-- scene.config { api }: who has the names that were added after 1.0. tests/compat holds the scenes
-- without it to what 1.0 did, and tests/unit/sim/gate_test.c tries fields that can be set.
local support = require "support"
local play = support.play

local NEW = "scene.config { api = 2 }\n"
local THINGS = [[
  local Ball = kind { radius = 4, mass = 3 }
  function scene.init()
    ball = Ball { x = 10, y = 20, angle = math.pi / 2 }
    wall = world.box { 100, 100, 40, 20, angle = math.pi }
    balls = { ball }
  end
]]

local function names_in(game, object)
  return game:eval(
    ("(function() local t = {} for k in pairs(%s) do t[k] = true end return t end)()"):format(object)
  )
end

test("to_world and to_local go between a body's or a wall's frame and the world", function()
  local game = play(NEW .. THINGS)
  local function check()
    assert_near(game:eval("{ ball:to_world(vec(3, 1)), ball:to_local(9, 23) }"), { vec(9, 23), vec(3, 1) })
    assert_near(
      game:eval("{ wall:to_world(20, 10), wall:to_local(vec(100, 100)) }"),
      { vec(100, 100), vec(20, 10) }
    )
  end
  check()
  game:eval("ball:remove() wall:remove()")
  check()
end)

test("they follow what moves, and undo each other", function()
  local game = play(NEW .. THINGS)
  game:eval("wall.vel, wall.spin = vec(60, 0), math.pi / 2")
  game:step(60)
  assert_near(game:eval("wall:to_world(10, 0)"), vec(180, 100), 1e-6)
  for _ = 1, 50 do
    game:eval("ball.pos, ball.angle = random.in_rect(0, 0, 900, 900), random.range(-9, 9)")
    game:eval("p = random.in_rect(0, 0, 99, 99)")
    assert_near(game:eval("ball:to_local(ball:to_world(p))"), game:eval("p"), 1e-9)
  end
end)

test("inertia is a disc's", function()
  local game = play(NEW .. THINGS)
  assert_near(game:eval("ball.inertia"), 24)
  game:eval("ball.mass = nil")
  assert_near(game:eval("ball.inertia"), math.pi * 4 ^ 4 / 2)
  game:eval("ball:remove()")
  assert_near(game:eval("ball.inertia"), math.pi * 4 ^ 4 / 2)
end)

test(
  "bad uses are refused",
  function()
    support.refuses(NEW .. THINGS, {
      { "ball.inertia = 1", "inertia is read-only" },
      { "world.circle { inertia = 1 }", "inertia is read-only" },
      { "kind { inertia = 1 }", "inertia is read-only" },
      { "ball:to_world('here')", "the point must be" },
      { "wall.to_local(vec(0, 0))", "call it with ':'" },
    })
  end
)

test("without the level, the names are the scene's own", function()
  local game = play(THINGS)
  assert_equal(game:eval("{ ball.inertia, ball.to_world, ball.to_local, wall.to_world, wall.to_local }"), {})
  assert_equal(names_in(game, "ball").inertia, nil)
  assert_equal(names_in(play(NEW .. THINGS), "ball").inertia, true)

  game:eval("ball.inertia, Heavy = 'great', kind { inertia = { 1 } }")
  game:eval("a, b = Heavy(), Heavy() a.inertia[1] = 2")
  assert_equal(game:eval("{ ball.inertia, a.inertia, b.inertia }"), { "great", { 2 }, { 1 } })
  assert_equal(game:eval("ball").inertia, "great")
end)

test("the error for a name that needs the level says so", function()
  local needs = " needs scene.config { api = 2 }"
  local function problem(header, line)
    local game = play(("%s%sfunction scene.update() %s end"):format(header, THINGS, line))
    return tostring(assert_error(function() game:step() end))
  end
  for line, expected in pairs {
    ["ball:to_world(0, 0)"] = "; to_world" .. needs,
    ["wall:to_local(0, 0)"] = "; to_local" .. needs,
    ["print(ball.inertia * 2)"] = "; inertia" .. needs,
    ["print(ball.inertia.x)"] = "; inertia" .. needs,
    ["balls[1]:to_world(0, 0)"] = "; on a body, wall or joint, to_world" .. needs,
  } do
    local message = problem("", line)
    assert(message:find(expected, 1, true), message)
  end
  assert(not problem("", "print(wall.inertia.x)"):find(needs, 1, true))
  assert(not problem("", "balls:to_world()"):find(needs, 1, true))
  assert(not problem(NEW, "({ balls })[1]:to_world()"):find(needs, 1, true))
end)

test("a scene's own method wins", function()
  local game = play(NEW .. [[
    local Base = kind {}
    function Base:to_world() return "the kind's" end
    function scene.init()
      ball = kind(Base, {}) { to_local = function() return "its own" end }
      wall = world.box { 0, 0, 1, 1, to_world = 7 }
    end]])
  assert_equal(
    game:eval("{ ball:to_world(), ball:to_local(), wall.to_world }"),
    { "the kind's", "its own", 7 }
  )
end)

test("the level may be set after a kind", function()
  assert_near(play(THINGS .. NEW):eval("ball.inertia"), 24)
  assert_error(
    function() play("\nlocal Heavy = kind { inertia = 5 }\n" .. NEW) end,
    "main.lua:3: the kind at main.lua:2 does not suit api = 2: a body's inertia is read-only"
  )
end)

test("a module that is required during play may set it", function()
  local game = play(THINGS, { files = { ["level.lua"] = NEW } })
  game:eval("require 'level'")
  assert_near(game:eval("ball.inertia"), 24)
end)

test("a reload may add the level and remove it, and a rewind follows", function()
  local game = play("--level\n" .. THINGS)
  game:eval("ball.inertia = 'mine'")
  game:step(5)
  game:edit("main.lua", "--level", "scene.config { api = 2 }")
  assert_near(game:eval("{ ball.inertia, wall:to_local(120, 110) }"), { 24, vec(0, 0) })
  local notes = table.concat(game:notes(), "\n")
  assert(
    notes:find("api = 2 hides a live body's own 'inertia': a body's inertia is read-only", 1, true),
    notes
  )

  game:step(5)
  game:edit("main.lua", "api = 2", "")
  assert_equal(game:eval("{ ball.inertia, ball.to_world, wall.to_local }"), { "mine" })
  game:step(5)
  game:rewind(8)
  assert_near(game:eval("ball.inertia"), 24)
end)

test("a reload that adds it is refused while a kind has one of its names", function()
  local game = play("Heavy = kind { inertia = 5 }\n--level\nfunction scene.init() ball = Heavy() end")
  assert_error(function() game:edit("main.lua", "--level", NEW) end, "the kind at main.lua:1")
  game:edit("main.lua", "inertia = 5", "weight = 5, radius = 2, mass = 1")
  assert_equal(game:eval("{ ball.weight, ball.inertia }"), { 5, 2 })
end)

test("the level is no part of the hash", function()
  local old, new = play(THINGS), play(THINGS .. NEW)
  old:step(10)
  new:step(10)
  assert_equal(new:hash(), old:hash())
end)
