local examples = require "examples"

local function aim(game, angle)
  game:mouse(0, 0)
  game:step()
  game:mouse((game:eval("cue.pos") + vec.polar(angle, 100)):unpack())
  game:step()
end

local function charge(game, power)
  game:press("mouse1")
  game:step()
  -- Skips most of the wait, in which each tick would draw an aim line.
  game:eval(("while power() < %g do charge = charge + 0.01 end"):format(power - 0.02))
  examples.wait(game, "power() >= " .. power)
end

local function shoot(game)
  game:release("mouse1")
  game:step()
  while game:eval("rolling") do
    game:step(10)
  end
end

-- As a player does, the bot aims where each ball would be sent towards each pocket, and takes the straightest
-- shot that the aim line shows as a pot. Failing that, it strikes the nearest ball.
local CHOOSE = [[
  local nearest = world.nearest(cue.pos, { kind = Ball, ignore = cue })
  local best, choice = 0, (nearest.pos - cue.pos):angle()
  for _, ball in ipairs(world.bodies(Ball)) do
    for _, pocket in ipairs(ball ~= cue and world.bodies(Pocket) or {}) do
      local onward = (pocket.pos - pocket.out * 0.5 - ball.pos):normalized()
      local heading = (ball.pos - onward * 2 * RADIUS - cue.pos):normalized()
      if heading:dot(onward) > best then
        local _, hit = aim(cue, heading * 0.6 * POWER, 1)
        if hit and hit.other == ball then
          local _, sunk = aim(ball, hit.normal * -hit.impulse / ball.mass, 3)
          if sunk and sunk.other.kind == Pocket then best, choice = heading:dot(onward), heading:angle() end
        end
      end
    end
  end
  return choice
]]

test("a bot clears the table", function()
  local game = examples.launch("billiards")
  while not game:eval("result") do
    aim(game, game:eval(CHOOSE))
    charge(game, 0.6)
    shoot(game)
  end
  assert_equal(game:eval("result"), "Table cleared!")
  assert(game:eval("score") >= 1000)
  assert_equal(game:eval("storage.load('best')"), game:eval("score"))

  examples.click(game, 640, 360)
  assert_equal({ game:eval("score, world.count(Ball), best > 0") }, { 0, 11, true })
end)

-- Keeps the lines that are drawn, and the state of both balls after the first blow between two.
local SPY = [[
  local path, hit = draw.path, Ball.hit
  function draw.path(points, ...)
    if lines_tick ~= scene.tick then lines, lines_tick = {}, scene.tick end
    lines[#lines + 1] = points
    path(points, ...)
  end
  function Ball:hit(other, contact)
    if self == cue and other.kind == Ball and not blow then
      blow = { at = contact.point + contact.normal * RADIUS, headings = { other.vel, cue.vel } }
    end
    hit(self, other, contact)
  end
]]

local function degrees_between(a, b) return math.abs(math.deg(math.atan(a:cross(b), a:dot(b)))) end

test("the aim line shows where the cue ball strikes, and how both balls leave", function()
  local direct, banked = 0, 0
  for seed = 1, 40 do
    local game = examples.launch("billiards", { seed = seed })
    game:eval(SPY)
    -- One ball to hit, straight on or in the mirror of the top cushion.
    local angle = game:eval([[
      for _, ball in ipairs(world.bodies(Ball)) do
        if ball.number and ball.number > 1 then ball:remove() end
      end
      local ball = world.bodies(Ball)[2]:teleport(random.in_rect(600, 280, 350, 200))
      local goal = ball.pos + vec(0, random.range(-24, 24))
      if scene.seed % 2 == 0 then goal = vec(goal.x, TOP + RADIUS - (goal.y - TOP - RADIUS) / BOUNCE) end
      return (goal - cue.pos):angle()
    ]])
    aim(game, angle)
    charge(game, 0.5 + seed / 100)
    local lines = game:eval("lines")
    if #lines == 3 then
      game:release("mouse1")
      examples.wait(game, "blow")
      local blow = game:eval("blow")
      assert_near(blow.at, lines[1][#lines[1]], 0.5, "the ghost ball, seed " .. seed)
      for i, heading in ipairs(blow.headings) do
        local error = degrees_between(lines[i + 1][2] - lines[i + 1][1], heading)
        assert(error < 0.5, ("seed %d: line %d is out by %.2f degrees"):format(seed, i + 1, error))
      end
      if #lines[1] == 2 then
        direct = direct + 1
      else
        banked = banked + 1
      end
    end
  end
  assert(direct >= 15 and banked >= 10, direct .. " direct and " .. banked .. " banked shots")
end)

test("the aim line ends where a soft shot stops, and a miss costs chalk", function()
  local game = examples.launch("billiards")
  game:eval(SPY)
  for shot = 1, 6 do
    aim(game, shot % 2 * math.pi + 1.5)
    charge(game, 0.1 + shot / 25)
    local line = game:eval("lines[1]")
    shoot(game)
    -- The turn ends at 8 pixels a second, which damping would spend in a further 8 / DRAG pixels.
    assert_near(game:eval("cue.pos"), line[#line], 8 / game:eval("DRAG"))
    assert_equal(game:eval("chalk"), 6 - shot)
  end
  assert_equal(game:eval("result"), "Out of chalk")
end)

test("a potted cue ball costs chalk, and comes back", function()
  local game = examples.launch("billiards")
  aim(game, game:eval("(vec(LEFT, TOP) - cue.pos):angle()"))
  charge(game, 0.5)
  shoot(game)
  assert_equal({ game:eval("chalk, cue.alive, world.count(Ball), score") }, { 5, true, 11, 0 })
end)
