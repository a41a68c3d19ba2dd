local examples = require "examples"

local TILE = 16

local function steer(game, x, y)
  game:axis("left_x", math.max(-1, math.min(x, 1)))
  game:axis("left_y", y or 0)
end

-- Steers towards the middle of a column, counted from 0 as Tiled does, until the condition holds.
local function go(game, column, condition)
  local gap = ("((%s + 0.5) * %d - hero.x)"):format(column, TILE)
  for _ = 1, 900 do
    if game:eval(condition or ("math.abs(%s) < 3"):format(gap)) then return end
    local way = game:eval(gap .. " - hero.vx / 20")
    steer(game, math.abs(way) > 1 and way / 3 or 0)
    local place = game:eval("hero.pos") / TILE
    game:step()
    assert(game:eval("falls == 0"), ("fell at %s on the way to column %s"):format(place, column))
  end
  error(("stuck at %s on the way to column %s"):format(game:eval("hero.pos") / TILE, column), 2)
end

local function take_off(game)
  game:release("space")
  game:step()
  game:press("space")
  game:step(2)
end

local function jump(game, from, to)
  go(game, from)
  take_off(game)
  go(game, to, "hero.ground ~= nil")
end

-- Dashes once the hero has begun to come down.
local function dash(game, to, falling_speed)
  go(game, to, ("hero.can_dash and hero.since_dash > DASH_TIME and hero.vy > %d"):format(falling_speed))
  game:tap("x")
  game:step()
end

local function climb(game, row)
  local way = 1
  take_off(game)
  while game:eval("hero.y") > row * TILE - 8 do
    steer(game, way)
    examples.wait(
      game,
      ("hero.wall_side == %d and hero.vy > -200 or hero.y < %d"):format(way, row * TILE - 8),
      2
    )
    if game:eval("hero.wall_side") == way then take_off(game) end
    way = -way
  end
  steer(game, 0)
  examples.wait(game, "hero.ground ~= nil", 2)
end

local function bounce(game, column) go(game, column, "hero.vy < -400") end

test("a bot climbs out without a fall", function()
  local game = examples.launch("caves")
  jump(game, 15, 19)
  jump(game, 21, 24)
  jump(game, 26, 30)
  jump(game, 31, 35)
  jump(game, 37, 41)
  go(game, 50.3)
  take_off(game)
  dash(game, 59, 100)
  go(game, 59, "hero.ground ~= nil")
  go(game, 61.3)
  take_off(game)
  dash(game, 75, 50)
  dash(game, 75, 50)
  go(game, 75, "hero.ground ~= nil")
  go(game, 79)
  climb(game, 27)

  go(game, 71)
  take_off(game)
  bounce(game, 66)
  game:step(20)
  bounce(game, 60)
  go(game, 54, "hero.ground ~= nil")
  jump(game, 51, 47)
  jump(game, 46, 42)
  jump(game, 42, 38)
  jump(game, 38, 34)
  local lift = "world.walls()[3]"
  go(game, 31, lift .. ".pos.x > 455 and hero.x < 508")
  jump(game, 31, lift .. ".pos.x / 16")
  steer(game, 0)
  examples.wait(game, "hero.x < 372")
  take_off(game)
  go(game, "(" .. lift .. ".pos.x / 16 - 0.5)", "hero.ground ~= nil")
  steer(game, 0)
  examples.wait(game, "hero.x < 236")
  take_off(game)
  go(game, 10, "hero.ground ~= nil")
  go(game, 5)
  climb(game, 18)
  go(game, 4)
  climb(game, 11)

  jump(game, 12.3, 17)
  go(game, 18)
  take_off(game)
  dash(game, 30, 0)
  dash(game, 30, 0)
  go(game, 30, "hero.ground ~= nil")
  take_off(game)
  dash(game, 37, 50)
  go(game, 37, "hero.ground ~= nil")
  go(game, 41.3)
  take_off(game)
  bounce(game, 46)
  dash(game, 66, -50)
  dash(game, 66, 30)
  go(game, 78, "won")

  assert(game:eval("gems") >= 3)
  assert_equal(game:eval("storage.load('best')"), game:eval("clock"))
  game:step(2)
  game:tap("enter")
  game:step(3)
  assert_equal({ game:eval("gems, won") }, { 0 })
end)

test("a jump works just after a ledge but not later, and spikes send you back to the lamp", function()
  for ticks, jumps in pairs { [3] = true, [9] = false } do
    local game = examples.launch("caves")
    go(game, 14)
    go(game, 17, "hero.air_time > 0")
    game:step(ticks)
    game:press("space")
    game:step()
    assert_equal(game:eval("hero.vy < 0"), jumps)
    if not jumps then examples.wait(game, "falls == 1 and hero.x < 100", 1) end
  end
end)

test("a loose stone falls away and comes back", function()
  local game = examples.launch("caves")
  game:eval("hero:teleport(map:center(43, 25))")
  examples.wait(game, "map:get('Rock', 43, 26) == nil", 1)
  examples.wait(game, "falls == 1", 1)
  examples.wait(game, "map:get('Rock', 43, 26) == LOOSE", 3)
end)
