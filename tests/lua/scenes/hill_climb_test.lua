local examples = require "examples"

-- It drives at up to 600 px/s, and in the air it leans to match the ground where it will land.
local PEDAL = [[
  local x = car.x + (air_time > 0 and 0.35 * car.vx or 0)
  local slope = math.atan(ground(x + 50) - ground(x - 50), 100)
  local tilt = (car.angle + 0.3 * car.spin - slope + math.pi) % (2 * math.pi) - math.pi
  if tilt < (air_time > 0 and -0.15 or -0.7) then return "left" end
  return (tilt > 0.15 or air_time == 0 and car.vx < 600) and "right" or nil
]]

local function hold(game, key, ticks)
  if key then game:press(key) end
  game:step(ticks)
  if key then game:release(key) end
end

test("a bot drives past several cans of fuel", function()
  local game = examples.launch("hill_climb")
  local cans = game:eval("world.count(Can)")
  while game:eval("distance < 450 and not outcome") do
    hold(game, game:eval(PEDAL), 3)
  end
  assert_equal(game:eval("outcome"), nil)
  assert(game:eval("world.count(Can)") <= cans - 2)
end)

test("a flip counts on landing, and fills the tank", function()
  local game = examples.launch("hill_climb")
  game:step(30)
  game:eval("fuel = 0.5 for _, part in ipairs(world.bodies(Car)) do part.vy = -1200 end")
  game:step(2)
  while game:eval("car.angle + 0.3 * car.spin > -4.5") do
    hold(game, "right", 1)
  end
  while game:eval("air_time > 0") do
    hold(game, game:eval(PEDAL), 1)
  end
  assert_equal({ game:eval("flips, outcome") }, { 1 })
  assert(game:eval("fuel") > 0.99)
end)

test("a landing on the head ends the run, and Space starts the next", function()
  local game = examples.launch("hill_climb")
  game:eval [[
    local middle = car.pos - vec(0, 40)
    for _, part in ipairs(world.bodies(Car)) do part.pos, part.angle = 2 * middle - part.pos, math.pi end]]
  examples.wait(game, "outcome == 'Ouch!'", 2)
  game:tap("space")
  game:step(2)
  assert_equal({ game:eval("outcome, fuel > 0.99") }, { nil, true })
end)

test("without fuel the car stops, and the distance is kept", function()
  local game = examples.launch("hill_climb")
  game:eval("fuel = 0.05")
  game:press("right")
  examples.wait(game, "outcome == 'Out of fuel'", 20)
  assert(game:eval("distance") > 3)
  assert_equal(game:eval("storage.load('best')"), game:eval("distance"))
end)
