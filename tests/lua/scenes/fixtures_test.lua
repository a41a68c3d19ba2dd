-- The scenes in fixtures/ were written against the API before it was built, and must run unchanged for good.
local examples = require "examples"

local ENERGY = [[
  local sum = 0
  for _, body in ipairs(world.bodies()) do sum = sum + body.mass * body.vel:length2() / 2 end
  return sum
]]

test("bouncing circles keep their energy, and stay on the screen", function()
  local game = launch("fixtures/bouncing_circles.lua")
  local energy = game:eval(ENERGY)
  game:step(1200)
  assert_near(game:eval(ENERGY) / energy, 1, 0.001)
  local balls = game:eval("world.bodies(Ball)")
  assert_equal(#balls, 40)
  for _, ball in ipairs(balls) do
    assert_near(ball.pos.x, 640, 640.5 - ball.radius)
    assert_near(ball.pos.y, 360, 360.5 - ball.radius)
  end
end)

test("a bouncing circle can be thrown", function()
  local game = launch("fixtures/bouncing_circles.lua")
  game:eval([[
    for i, ball in ipairs(world.bodies()) do
      if i == 1 then ball:teleport(300, 300).vel = vec(0, 0) else ball:remove() end
    end
  ]])
  examples.drag(game, vec(300, 300), vec(600, 300), 30)
  assert_near(game:eval("world.bodies()[1].vel"), vec(600, 0), 60)
end)

test("planets keep to their circles, and a click adds one", function()
  local game = launch("fixtures/solar_system.lua")
  examples.click(game, 840, 360)
  local before = game:eval("world.bodies(Planet)")
  assert_equal(#before, 31)
  game:step(1200)
  local center = vec(640, 360)
  for i, planet in ipairs(game:eval("world.bodies(Planet)")) do
    local radius = before[i].pos:distance(center)
    assert_near(radius, 210, 120.5)
    assert_near(planet.pos:distance(center) / radius, 1, 0.002)
    assert_near(planet.vel:length() / math.sqrt(4e6 / radius), 1, 0.002)
  end
end)

test("two fruit of a size merge, and score", function()
  local game = launch("fixtures/merge.lua")
  examples.click(game, 640, 100)
  game:step(120)
  game:eval("tier = 1")
  examples.click(game, 640, 100)
  game:step(180)
  assert_equal({ game:eval("world.count(), world.bodies()[1].tier, score, over") }, { 1, 2, 2, false })
  assert_near(game:eval("world.bodies()[1].y"), 680 - 14 * 1.32, 0.5)
end)

test("the jar fills without a leak, the game ends, and a click starts again", function()
  local game = launch("fixtures/merge.lua")
  for drop = 1, 600 do
    if game:eval("over") then break end
    examples.click(game, 480 + drop * 97 % 320, 100)
    game:step(25)
  end
  assert(game:eval("over and score > 0"))
  for _, fruit in ipairs(game:eval("world.bodies()")) do
    assert(math.abs(fruit.pos.x - 640) < 160 and fruit.pos.y < 680, "a fruit got out")
  end
  examples.click(game, 640, 100)
  assert_equal({ game:eval("world.count(), score, over") }, { 0, 0, false })
end)

test("the car drives over the hills with its wheels on, and brakes", function()
  local game = launch("fixtures/car.lua")
  game:step(60)
  game:press("right")
  for _ = 1, 30 do
    game:step(10)
    for _, offset in ipairs(game:eval("{ car:to_local(axles[1].b.pos), car:to_local(axles[2].b.pos) }")) do
      assert_near(math.abs(offset.x), 45, 1)
      assert_near(offset.y, 34, 14 + 1)
    end
  end
  -- The tyres' rims move at 25 * 22 pixels a second.
  assert_near(game:eval("car.x - 200") / (5 * 25 * 22), 0.8, 0.25)
  assert(game:eval("math.cos(car.angle)") > 0, "it turned over")
  game:release("right")
  game:step(240)
  assert_near(game:eval("car.vel"), vec(0, 0), 5)
  assert_equal(game:notes(), {})
end)

test("the tower stands until a bird knocks it down", function()
  local game = launch("fixtures/tower.lua")
  local before = game:eval("world.bodies()")
  game:step(600)
  local after = game:eval("world.bodies()")
  assert_equal(#after, 16)
  for i, body in ipairs(after) do
    assert_near(body.pos, before[i].pos, 2)
  end

  examples.drag(game, vec(200, 520), vec(30, 580), 2)
  game:step(300)
  assert(game:eval("world.count(Pig)") < 4, "no pig was hit")
  assert(game:eval("world.bodies(Plank)[4].y") > before[15].pos.y + 100, "the roof is still up")
  for _, body in ipairs(game:eval("world.bodies(Wood)")) do
    assert(body.y < 680 or body.x > 1280 - body.radius or body.x < body.radius, "wood sank into the ground")
  end
end)

test("the level's hero jumps through a ledge for a coin, drops, and stops at the wall", function()
  local game = launch("fixtures/level.lua")
  local function hero(field) return game:eval("world.bodies(Hero)[1]." .. field) end
  game:step(10)
  game:press("right")
  game:step(32)
  game:release("right")
  game:tap("space")
  game:step(60)
  assert_near(hero("pos"), vec(260, 120 - 18), 0.01)
  game:tap("down")
  game:step(30)
  game:press("right")
  game:step(120)
  assert_near({ hero("pos"), hero("wall_side") }, { vec(760 - 12, 200 - 18), 1 }, 0.01)
  assert(game:eval("world.count(Coin)") < 4)
  assert_equal(game:notes(), {})
end)
