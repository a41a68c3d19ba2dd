local examples = require "examples"

-- Drops on a twin if one lies open, and otherwise keeps big fruit to the left.
local CHOOSE = [[
  local choice, top = nil, -math.huge
  for x = LEFT + size(held), RIGHT - size(held), 8 do
    local hit = world.raycast(vec(x, 90), vec(x, FLOOR + 20), { radius = size(held) - 1 })
    local worth = hit and hit.distance + (held > 2 and LEFT - x or x - LEFT) / 4 or -1e6
    local under = hit and hit.other.tier
    if under == held then worth = worth + 1000 end
    if under and under < held then worth = worth - 100 end
    if worth > top then choice, top = x, worth end
  end
  return choice
]]

test("a bot merges its way to a big fruit", function()
  local game = examples.launch("merge")
  while game:eval("biggest < 8 and not over") do
    examples.click(game, game:eval(CHOOSE), 90)
    game:step(40)
  end
  assert_equal(game:eval("over"), false)
  assert(game:eval("score") >= 256, "the last merge alone is worth 128, and the two before it 64 each")
  assert_equal(game:eval("storage.load('best')"), game:eval("score"))
end)

test("two of a size become one of the next", function()
  local game = examples.launch("merge")
  game:eval("add_fruit(vec(640, 600), 3) add_fruit(vec(640, 400), 3)")
  game:step(90)
  assert_equal({ game:eval("world.count(Fruit), world.bodies(Fruit)[1].tier, score") }, { 1, 4, 8 })
  assert_near(game:eval("world.bodies(Fruit)[1].radius"), game:eval("size(4)"), 1e-3)
end)

test("a full jar ends the game, and a click starts the next", function()
  local game = examples.launch("merge")
  game:eval(
    "for i = 1, 6 do add_fruit(vec(620 + i % 2 * 40, 700 - 160 * i), 9 + i % 2).hit = function() end end"
  )
  examples.wait(game, "over", 15)
  game:step(70)
  examples.click(game, 640, 300)
  assert_equal({ game:eval("over, world.count(Fruit)") }, { false, 0 })
end)
