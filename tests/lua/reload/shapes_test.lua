-- Edits to shapes and joints reach the running game.
local support = require "support"
local start, edit, assert_contains = support.start, support.edit, support.assert_contains

local CRATES = [[
local Crate = kind { shape = geom.box(6, 8), z = 1 }
local Big = kind(Crate, { radius = 50 })
local Ball = kind { radius = 7 }
function scene.init()
  plain, scaled, big = Crate { x = 0 }, Crate { x = 200, radius = 10 }, Big { x = 400 }
  own, ball = Crate { x = 600, shape = geom.capsule(4, 1) }, Ball { x = 800 }
end
]]
local ALL = "{ plain.shape, scaled.shape, big.shape, own.shape }"

test("an edit to a kind's shape reaches its bodies, which keep a radius or shape of their own", function()
  local game = start(CRATES)
  game:step(5)
  edit(game, "box(6, 8)", "box(16, 12)")
  assert_equal(game:eval(ALL), { "box(16, 12)", "box(16, 12)", "box(80, 60)", "capsule(4, 1)" })
  edit(game, "box(16, 12)", "box(32, 24)")
  assert_equal(game:eval(ALL), { "box(32, 24)", "box(16, 12)", "box(80, 60)", "capsule(4, 1)" })
  assert_near(game:eval("plain.mass"), 32 * 24)
  game:step(5)
  game:rewind(8)
  assert_equal(game:eval("plain.shape"), "box(6, 8)")
end)

test("a kind's radius scales its shape, and without it the shape has its own size again", function()
  local game = start(CRATES)
  edit(game, "z = 1", "radius = 15")
  assert_equal(game:eval(ALL), { "box(18, 24)", "box(12, 16)", "box(60, 80)", "capsule(4, 1)" })
  edit(game, "radius = 15", "z = 1")
  assert_equal(game:eval("plain.shape"), "box(6, 8)")
end)

test("a kind of discs may gain a shape, and lose it", function()
  local game = start(CRATES)
  edit(game, "radius = 7", "shape = geom.box(30, 40), rolling = 0.5")
  assert_equal(game:eval("{ ball.shape, ball.radius, ball.rolling }"), { "box(30, 40)", 25, 0.5 })
  edit(game, "shape = geom.box(30, 40), rolling = 0.5", "radius = 7")
  assert_equal(game:eval("{ ball.radius, ball.rolling, ball.shape }"), { 7, 0 })
end)

test("a shape that is made again alike is no edit", function()
  local game = start("SHAPE = geom.box(1, 2)\n" .. CRATES)
  game:eval("SHAPE = geom.circle(9)")
  assert_equal(edit(game, "z = 1", "z = 2"):find("box"), nil)
  assert_equal(game:eval("SHAPE"), "circle(9)")
  edit(game, "box(1, 2)", "box(1, 3)")
  assert_equal(game:eval("SHAPE"), "box(1, 3)")
end)

test("an edit that makes a shape degenerate is refused, and nothing is lost", function()
  local game = start(CRATES)
  assert_error(function() game:edit("main.lua", "box(6, 8)", "box(6, 0)") end, "main.lua:1: geom.box")
  edit(game, "box(6, 0)", "box(6, 9)")
  assert_equal(game:eval("plain.shape"), "box(6, 9)")
end)

local MILL = [[
local SPEED, LENGTH, LIMIT, OTHER = 2, 100, 50, 1
function scene.layout()
  sail = world.circle { shape = geom.box(LENGTH, 10) }
  hub = world.hinge { a = vec(0, 0), b = sail, motor = SPEED, limits = { -LIMIT, LIMIT } }
end
function scene.update() local _ = OTHER end
]]

test("a joint in the layout is built again when, and only when, an edit changes it", function()
  local game = start(MILL)
  game:step(30)
  edit(game, "50, 1", "50, 2")
  assert_near(game:eval("hub.angle"), 1, 0.01)

  for _, change in ipairs { { "= 2,", "= 4," }, { "100", "200" }, { "50", "60" } } do
    game:eval("old = hub")
    assert_contains(edit(game, change[1], change[2]), "the layout is rebuilt")
    game:step(30)
    assert_near(game:eval("{ old.alive, hub.angle, world.count() }"), { false, 2, 1 }, 0.01)
  end
  assert_equal(game:eval("{ sail.shape, hub.limits }"), { "box(200, 10)", { -60, 60 } })
end)
