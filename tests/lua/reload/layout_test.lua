-- scene.layout is built again when, and only when, an edit changes what it would build.
local support = require "support"
local start, edit, assert_contains = support.start, support.edit, support.assert_contains

local LEVEL = [[
local FLOOR, GOAL, PERIOD, OTHER = 600, 900, 1, 1
local Brick = kind { fixed = true, color = "red" }
local function gentle() end
local function harsh() end
local level, floor, ball, beats = { decor = {} }, nil, nil, 0
function scene.layout()
  floor = world.wall { vec(0, FLOOR), vec(1000, FLOOR), hit = gentle }
  for i = 1, 3 do Brick { x = 100 * i, y = random.range(50, 100) } end
  level.goal = vec(GOAL, 0)
  camera.zoom = 2
  timer.every(PERIOD, function() beats = beats + 1 end)
end
function scene.init() ball = world.circle { pos = vec(0, 300), vel = vec(60, 0) } end
function scene.update() local _ = OTHER end
]]

local function playing()
  local game = start(LEVEL)
  game:step(30)
  game:eval("first = floor; world.bodies(Brick)[1]:remove()")
  return game
end

test("a wall moves with its constant, and the rest plays on", function()
  local game = playing()
  local bricks = game:eval("world.bodies(Brick)[1].y")
  assert_equal(edit(game, "600", "500"), "FLOOR 600 -> 500\nthe layout is rebuilt")
  assert_near(game:eval("world.raycast(vec(500, 400), vec(500, 700)).point.y"), 500, 1e-3)
  assert_equal(
    { game:eval("first.alive, world.count(Brick), world.bodies(Brick)[2].y") },
    { false, 3, bricks }
  )
  assert_near(game:eval("ball.x"), 30, 1e-3)
  game:step(60)
  assert_equal(game:eval("beats"), 1)
end)

test("an unrelated edit leaves the level as it is", function()
  for old, new in pairs {
    ["1, 1"] = "1, 2",
    ['"red"'] = '"blue"',
    ["local level"] = "-- a comment\nlocal extra = { {} }\nlocal level",
    ["gentle() end"] = "gentle() print(1) end",
    ["beats + 1"] = "beats + 2",
    ["decor = {}"] = "decor = { size = 1 }",
    ["  camera"] = "  print('building') camera",
  } do
    local game = playing()
    edit(game, old, new)
    assert_equal({ game:eval("floor == first, floor.alive, world.count(Brick)") }, { true, true, 2 }, old)
    assert_equal(game:printed(), "")
  end
end)

test("whatever else the layout sets follows its edits", function()
  for _, case in ipairs {
    { "900", "800", "level.goal.x == 800" },
    { "zoom = 2", "zoom = 3", "camera.zoom == 3" },
    { "hit = gentle", "hit = harsh", "floor.hit == harsh" },
    { "900, 1,", "900, 2,", "floor ~= first" },
    { "  camera", "  level.decor[1] = { x = 1 } camera", "level.decor[1].x == 1" },
  } do
    local game = playing()
    assert_contains(edit(game, case[1], case[2]), "the layout is rebuilt")
    assert(game:eval(case[3]), case[3])
  end
end)

test("a layout can be added and taken away", function()
  local game = start "-- empty"
  local layout = "function scene.layout() world.circle {} end"
  edit(game, "-- empty", layout)
  assert_equal(game:eval("world.count()"), 1)
  edit(game, layout, "-- empty")
  assert_equal(game:eval("world.count()"), 0)
end)

test("a level in a data file or a module is edited live", function()
  local game = start {
    ["level.txt"] = "oo",
    ["extra.lua"] = "return { 1 }",
    ["main.lua"] = [[function scene.layout()
      for i = 1, #assets.text("level.txt") + #require("extra") do world.circle { x = 30 * i } end
    end]],
  }
  game:write("level.txt", "oooo")
  assert_equal(game:eval("world.count()"), 5)
  game:edit("extra.lua", "1", "1, 2, 3")
  assert_equal(game:eval("world.count()"), 7)
end)

test("an error in the new layout refuses the whole reload", function()
  local game = playing()
  local hash = game:hash()
  assert_error(function() edit(game, "600", "nil") end, "main.lua:7: ")
  assert_equal(game:hash(), hash)
end)

test("trying a layout out tells nobody that a touch has ended", function()
  local game = start [[
    local FLOOR, OTHER, left = 600, 1, 0
    world.gravity = vec(0, 900)
    function scene.layout() world.wall { vec(0, FLOOR), vec(1000, FLOOR) } end
    function scene.init()
      world.circle { x = 100, y = 590, bounce = 0, leave = function() left = left + 1 end }
    end
    function scene.update() local _ = OTHER end
  ]]
  game:step(30)
  edit(game, "600, 1", "600, 2")
  game:step(30)
  assert_equal(game:eval("left"), 0)
  edit(game, "600, 2", "900, 2")
  assert_equal(game:eval("left"), 1)
end)

test("a kind's new colour does not rebuild a layout that names its bodies", function()
  local game = start [[
    local Pig = kind { color = "red" }
    pigs = {}
    function scene.layout() pig, pigs[1] = Pig { vx = 60 }, Pig { y = 100, vx = 60 } end]]
  game:step(60)
  assert_equal(edit(game, '"red"', '"blue"'), 'Pig.color "red" -> "blue"')
  assert_near(game:eval("pig.x"), 60, 1e-6)
  assert_equal(game:eval("pigs[1].color"), "blue")
end)

test("the camera follows the body that replaces its own", function()
  local game = start [[
    local Twin = kind {}
    function scene.layout()
      world.box { 0, 600, 1280, 20 }
      Twin { x = 100, y = 100 }
      hero = Twin { x = 300, y = 200 }
    end
    function scene.init() camera.follow(hero, { lag = 0 }) end]]
  game:step(10)
  edit(game, "world.box { 0, 600, 1280, 20 }", "world.circle { x = 900 }")
  game:eval("hero.x = 700")
  game:step()
  assert_near(game:eval("camera.pos"), vec(700, 200))
end)
