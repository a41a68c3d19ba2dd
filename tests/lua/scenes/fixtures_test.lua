-- The scenes in fixtures/ were written against the first API, and must run unchanged for good.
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
