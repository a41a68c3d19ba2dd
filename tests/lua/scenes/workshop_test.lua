local examples = require "examples"

local NEWEST = "world.bodies(Part)[world.count(Part)]"
local KEYS =
  { Draw = "1", Box = "2", Wheel = "3", Move = "4", Pin = "5", Motor = "6", Pour = "7", Erase = "8" }

local function tap(game, key)
  game:tap(key)
  game:step(2)
end

-- Frozen, so that what is drawn stays where it is.
local function workshop()
  local game = examples.launch("workshop")
  tap(game, "space")
  return game
end

-- Draws through `place(t)`, for t from 0 to 1.
local function scribble(game, place)
  game:mouse(place(0):unpack())
  game:press("mouse1")
  for i = 0, 60 do
    game:mouse(place(i / 60):unpack())
    game:step()
  end
  game:release("mouse1")
  game:step()
end

local function drag(game, tool, from, to)
  tap(game, KEYS[tool])
  examples.drag(game, from, to, 20)
end

local function click(game, tool, x, y)
  tap(game, KEYS[tool])
  examples.click(game, x, y)
end

test("a loop makes a solid shape, even if it overshoots", function()
  for _, turns in ipairs { 0.95, 1.1 } do
    local game = workshop()
    scribble(game, function(t) return vec(1000, 300) + vec.polar(2 * math.pi * turns * t, 80) end)
    assert_near(game:eval(NEWEST .. ".mass"), math.pi * 80 ^ 2, 400)
  end
end)

test("a scribble that crosses itself makes a wire, which comes to rest", function()
  local game = workshop()
  scribble(
    game,
    function(t) return vec(1080 + 120 * math.sin(2 * math.pi * t), 300 + 70 * math.sin(4 * math.pi * t)) end
  )
  assert_equal(game:eval("world.count(Part)"), 4)
  assert(game:eval("world.at(1080, 300) and not world.at(1150, 300)"))
  tap(game, "space")
  game:step(300)
  assert(game:eval(NEWEST .. ".vel:length()") < 1)
end)

test("a bot builds a cart that drives, and reverses it", function()
  local game = workshop()
  drag(game, "Box", vec(960, 600), vec(1100, 630))
  for x = 980, 1080, 100 do
    drag(game, "Wheel", vec(x, 625), vec(x + 30, 625))
    click(game, "Motor", x, 625)
  end
  tap(game, "space")
  game:step(60)
  assert_near(game:eval("world.bodies(Part)[4].vx"), 2.5 * 30, 2)

  tap(game, "space")
  for wheel = 5, 6 do
    click(game, "Motor", game:eval(("world.bodies(Part)[%d].pos:unpack()"):format(wheel)))
  end
  tap(game, "space")
  game:step(40)
  assert_near(game:eval("world.bodies(Part)[4].vx"), -2.5 * 30, 2)
end)

test("a shape can be moved, hangs from a pin, and falls when that is erased", function()
  local game = workshop()
  drag(game, "Box", vec(1000, 620), vec(1120, 660))
  drag(game, "Move", vec(1060, 640), vec(1060, 540))
  assert_near(game:eval(NEWEST .. ".pos"), vec(1060, 540), 1e-6, "while frozen")
  tap(game, "space")
  scribble(game, function(t) return vec(1060, 540 - 200 * math.min(1, 2 * t)) end)
  tap(game, "space")
  assert_near(game:eval(NEWEST .. ".pos"), vec(1060, 340), 5)

  click(game, "Pin", 1020, 340)
  tap(game, "space")
  game:step(120)
  assert_near(game:eval(NEWEST .. ".pos:distance(vec(1020, 340))"), 40, 2)
  click(game, "Erase", 1020, 340)
  game:step(90)
  assert(game:eval(NEWEST .. ".y") > 590)
end)

test("the mill and the chute fill the cup, and the toolbar's Pour adds more", function()
  local game = examples.launch("workshop")
  game:step(600)
  assert(game:eval("#world.within(830, 610, 50, Drop)") > 30)

  local before = game:eval("world.count(Drop)")
  examples.click(game, game:eval("button_x(7) + 50"), 50)
  examples.drag(game, vec(1000, 200), vec(1100, 200), 29)
  assert_equal(game:eval("world.count(Drop)"), before + 30)
end)
