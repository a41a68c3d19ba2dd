local examples = require "examples"

local function steer(game, x) game:axis("left_x", math.max(-1, math.min(x, 1))) end

local function run_to(game, x)
  steer(game, 1)
  examples.wait(game, "player.x > " .. x)
end

-- Steers towards an x, which is an expression, until the condition holds.
local function hover(game, x, condition)
  for _ = 1, 600 do
    if game:eval(condition) then return end
    steer(game, game:eval(("(%s - player.x - player.vx / 10) / 25"):format(x)))
    game:step()
  end
  error("never true: " .. condition, 2)
end

local function jump_to(game, x)
  game:press("space")
  game:step(2)
  hover(game, x, "player.airborne == 0")
  game:release("space")
  game:step()
end

-- Waits at a ledge for the rope to swing near, and jumps for it.
local function catch_rope(game, ledge, number)
  local knot = ("world.bodies(Knot)[%d]"):format(number)
  hover(
    game,
    ledge,
    ("player.x > %d and %s.vx < 0 and %s.x < %s.rope.a.x - 60"):format(ledge - 10, knot, knot, knot)
  )
  jump_to(game, knot .. ".x")
  assert(game:eval("player.knot ~= nil"), "missed the rope")
end

-- Pumps the swing until it is going up and forwards, well past its anchor.
local function pump(game)
  for _ = 1, 1200 do
    if game:eval("player.vx > 250 and player.x > player.knot.rope.a.x + 140") then return end
    steer(game, game:eval("player.vx") >= 0 and 1 or -1)
    game:step()
  end
  error("the swing never grew", 2)
end

test("a bot reaches the flag without a fall", function()
  local game = examples.launch("platformer")
  game:eval("ferry, hoist = world.raycast(1580, 0, 1580, 600).other, world.raycast(4340, 0, 4340, 600).other")
  run_to(game, 770)
  jump_to(game, 1060)
  run_to(game, 1100)
  jump_to(game, 1300)
  hover(game, 1430, "player.x > 1400 and ferry.pos.x < 1620 and ferry.vx < 0")
  jump_to(game, "ferry.pos.x")
  steer(game, 0)
  examples.wait(game, "ferry.pos.x > 1940")
  jump_to(game, 2160)
  catch_rope(game, 2440, 1)
  pump(game)
  jump_to(game, 3160)
  run_to(game, 3540)
  hover(game, 3620, "math.abs(player.x - 3620) < 10 and player.airborne == 0")
  game:press("space")
  hover(game, 3740, "player.bounced")
  game:release("space")
  hover(game, 3950, "player.airborne == 0")
  hover(game, 4170, "player.x > 4150 and hoist.pos.y < 300 and hoist.vy < 0")
  jump_to(game, 4340)
  hover(game, 4340, "hoist.pos.y < 235")
  jump_to(game, 4580)
  catch_rope(game, 4780, 2)
  pump(game)
  jump_to(game, "world.bodies(Knot)[3].x")
  assert(game:eval("player.knot ~= nil"), "missed the last rope")
  pump(game)
  jump_to(game, 6020)
  steer(game, 1)
  examples.wait(game, "score")

  assert(game:eval("gems") >= 3)
  assert(game:eval("score > 100 * gems"), "no bonus for time")
  assert_equal(game:eval("storage.load('best')"), game:eval("score"))
  steer(game, 0)
  game:tap("r")
  game:step(2)
  assert_equal({ game:eval("gems, player.x") }, { 0, 200 })
end)

local function jump_height(ticks_held)
  local game = examples.launch("platformer")
  game:step(60)
  local ground = game:eval("player.y")
  game:press("space")
  game:step(ticks_held)
  game:release("space")
  examples.wait(game, "player.vy >= 0")
  return ground - game:eval("player.y"), game:eval("JUMP_SPEED ^ 2 / (2 * world.gravity.y)")
end

test("a held jump rises v^2 / 2g, and a tap about half of that", function()
  local height, expected = jump_height(24)
  assert_near(height, expected, 2)
  assert_near(jump_height(3), expected / 2, 10)
end)

test("a jump works just after a ledge but not later, and a fall goes back to the start", function()
  for ticks, jumps in pairs { [3] = true, [12] = false } do
    local game = examples.launch("platformer")
    run_to(game, 780)
    examples.wait(game, "player.airborne > 0")
    game:step(ticks)
    game:press("space")
    game:step()
    assert_equal(game:eval("player.vy < 0"), jumps)
    if not jumps then examples.wait(game, "player.x < 210") end
  end
end)
