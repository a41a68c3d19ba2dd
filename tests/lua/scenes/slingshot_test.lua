local examples = require "examples"

local GRIP = vec(400, 400)

-- The pull whose parabola passes nearest to the first imp, of those at about one angle.
local AIM = [[
  local target, choice, least = world.bodies(Imp)[1].pos, nil, math.huge
  for angle = %g, %g + 0.3, 0.01 do
    for length = REACH, 70, -2 do
      local back = vec.polar(math.pi - angle, length)
      local t = (target.x - SLING.x - back.x) / (-POWER * back.x)
      local miss = (SLING + back * (1 - POWER * t) + world.gravity * t * t / 2):distance(target) - length / 10
      if miss < least then choice, least = back, miss end
    end
  end
  return choice
]]

local function shoot(game, angle)
  examples.drag(game, GRIP, GRIP + game:eval(AIM:format(angle, angle)), 3)
  game:step(240)
end

local function at_level(level)
  local game = examples.launch("slingshot")
  game:eval(("scene.restart { level = %d, score = 0 }"):format(level))
  game:step(2)
  return game
end

test("a bot clears every level, with a few tries at each", function()
  local game = examples.launch("slingshot")
  local tries = 0
  while true do
    tries = tries + 1
    assert(tries <= 18, "stuck at level " .. game:eval("level"))
    for stone = 1, 4 do
      if game:eval("world.count(Imp) > 0") then shoot(game, ({ 0.1, 0.5, 0.9 })[(tries + stone) % 3 + 1]) end
    end
    examples.wait(game, "outcome")
    if game:eval("level == #LEVELS and world.count(Imp) == 0") then break end
    examples.click(game, 640, 300)
  end
  assert(game:eval("score") >= 500 * 17, "each imp is worth 500")
  assert_equal(game:eval("storage.load('best')"), game:eval("score"))
end)

test("every level stands by itself", function()
  for level = 1, examples.launch("slingshot"):eval("#LEVELS") do
    local game = at_level(level)
    game:eval("for _, body in ipairs(world.bodies()) do body.start = body.pos end")
    game:step(600)
    local drift = game:eval [[
      local most = 0
      for _, body in ipairs(world.bodies()) do most = math.max(most, body.pos:distance(body.start)) end
      return most]]
    assert(drift < 2 and game:eval("score") == 0, ("level %d moved by %g"):format(level, drift))
  end
end)

test("a stone follows the dotted parabola, and a bare click costs none", function()
  local game = examples.launch("slingshot")
  examples.click(game, 400, 400)
  assert_equal(game:eval("stones"), 4)
  examples.drag(game, GRIP, GRIP + vec(-60, 60), 3)
  game:step(29)
  assert_near(
    game:eval("world.bodies(Stone)[1].pos"),
    vec(140, 570) + vec(600, -600) / 2 + vec(0, 900) / 8,
    1
  )
end)

test("four misses lose the level, and a click tries it again", function()
  local game = at_level(2)
  for _ = 1, 5 do
    examples.drag(game, GRIP, GRIP + vec(100, 0), 2)
  end
  assert_equal(game:eval("world.count(Stone)"), 4)
  examples.wait(game, "outcome == 'Out of stones'")
  examples.click(game, 640, 300)
  assert_equal({ game:eval("level, stones, outcome") }, { 2, 4 })
end)
