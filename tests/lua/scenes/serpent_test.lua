local examples = require "examples"

-- Heads for the nearest moon, or for a shadow when a flare is near, and keeps clear of the sun.
local CHOOSE = [[
  local goal = (world.nearest(head.pos, Moon) or head).pos
  local hiding = countdown < WARNING or wave and not wave.spent
  if hiding then
    local planet = world.nearest(head.pos, Planet)
    goal = planet.pos + planet.pos:normalized() * (planet.radius + 70)
  end
  local wish = (goal - head.pos):normalized()
  local ahead = head.pos + (goal - head.pos):limited(120)
  local obstacle = world.raycast(head.pos, ahead, { radius = 14, ignore = "snake" })
  if obstacle then wish = (wish + obstacle.normal):normalized() end
  if head.pos:length() < 220 then wish = (wish + head.pos:normalized() * 1.2):normalized() end
  return wish * (hiding and math.min(1, 0.3 + goal:distance(head.pos) / 150) or 1)
]]

test("a bot eats moons and outlives every flare", function()
  local game = examples.launch("serpent")
  -- The scenery takes most of the time, and the other tests draw it.
  game:eval("Planet.draw = nil for _, star in ipairs(world.bodies(Star)) do star:remove() end")
  while not game:eval("result") do
    local wish = game:eval(CHOOSE)
    game:axis("left_x", wish.x)
    game:axis("left_y", wish.y)
    game:step(4)
  end
  assert_equal(game:eval("result"), "You outlived the sun!")
  assert(game:eval("score") >= 500)
  assert_equal(game:eval("storage.load('best')"), game:eval("score"))
  game:tap("space")
  game:step(2)
  assert_equal({ game:eval("score, lives, best > 0") }, { 0, 3, true })
end)

-- Puts the whole snake beside the outermost planet, turned from straight behind it, and sets off a flare.
local function flare_at(turn)
  local game = examples.launch("serpent")
  game:eval(([[
    for _, moon in ipairs(world.bodies(Moon)) do moon:remove() end
    local planet = world.bodies(Planet)[6]
    local pos = planet.pos + planet.pos:normalized():rotated(%f) * 150
    for _, part in ipairs(snake) do part:teleport(pos) end
    head.vel, wave = planet.vel, { radius = pos:length() }
  ]]):format(turn))
  game:step(2)
  return { game:eval("lives, #snake, score, flares") }
end

test("a flare spares what is in a shadow, and burns what is not", function()
  assert_equal(flare_at(0), { 3, 6, 50, 1 })
  assert_equal(flare_at(math.pi / 2), { 2, 5, 0, 1 })
end)

test("a slingshot leaves the serpent faster than it can swim", function()
  local game = examples.launch("serpent")
  game:eval("head:teleport(world.bodies(Planet)[4].pos + vec(0, 130))")
  game:press("space")
  game:step(60)
  game:release("space")
  game:step(2)
  assert(game:eval("tether == nil and head.vel:length() > 2 * CRUISE"))
end)
