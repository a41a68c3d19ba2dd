-- The games, played by touch alone.
local examples = require "examples"

local function tap(game, pos)
  game:touch(1, pos)
  game:step()
  game:lift(1)
  game:step()
end

local function swipe(game, from, to)
  game:touch(1, from)
  game:step(2)
  game:touch(1, to)
  game:step(2)
  game:lift(1)
  game:step()
end

local function push_stick(game, way)
  local center, radius = game:control("stick")
  game:touch(2, center + way * radius)
end

local PLAYS = {}

function PLAYS.platformer(game)
  push_stick(game, vec(1, 0))
  examples.wait(game, "player.x > 770")
  game:touch(1, game:control("jump"))
  examples.wait(game, "player.x > 1000 and player.airborne == 0", 2)
  assert(game:eval("gems > 0"))
end

function PLAYS.caves(game)
  push_stick(game, vec(1, 0))
  examples.wait(game, "hero.x > 250", 3)
  game:touch(1, game:control("jump"))
  game:step(12)
  game:touch(3, game:control("dash"))
  examples.wait(game, "hero.vx > 2 * RUN_SPEED", 1)
  examples.wait(game, "hero.x > 304 and hero.ground ~= nil and falls == 0", 1)
end

function PLAYS.horde(game)
  push_stick(game, vec(-1, 0))
  examples.wait(game, "hero.x < 400", 3)
  game:touch(1, game:control("blast"))
  examples.wait(game, "map:get('tiles', 9, 10) == nil", 1)
end

function PLAYS.hill_climb(game)
  game:touch(1, game:control("forward"))
  examples.wait(game, "distance > 10")
  game:lift(1)
  game:touch(2, game:control("back"))
  examples.wait(game, "car.vx < 0")
end

function PLAYS.merge(game)
  swipe(game, vec(500, 400), vec(780, 900))
  assert_equal(game:eval("world.count(Fruit)"), 1)
  assert_near(game:eval("world.bodies(Fruit)[1].x"), 780, 1)
end

function PLAYS.billiards(game)
  swipe(game, vec(600, 200), vec(900, 375))
  assert(not game:eval("rolling"))
  game:touch(1, game:control("hit"))
  game:step(40)
  game:lift(1)
  examples.wait(game, "world.bodies(Ball)[2].vel:length() > 0", 2)
end

function PLAYS.slingshot(game)
  swipe(game, vec(700, 300), vec(400, 380))
  examples.wait(game, "score > 0", 4)
end

function PLAYS.serpent(game)
  push_stick(game, vec(1, 0))
  examples.wait(game, "head.vx > 200", 2)
  game:eval("head:teleport(world.bodies(Planet)[3].pos + vec(0, 120))")
  game:touch(1, game:control("swing"))
  examples.wait(game, "tether ~= nil", 1)
end

function PLAYS.workshop(game)
  tap(game, game:control("space"))
  tap(game, game:control("tool"))
  assert_equal({ game:eval("world.time_scale, tool.name") }, { 0, "Box" })
  local parts = game:eval("world.count(Part)")
  swipe(game, vec(500, 150), vec(600, 220))
  assert_equal(game:eval("world.count(Part)"), parts + 1)
end

local PHONES = { upright = vec(390, 844), ["on its side"] = vec(844, 390) }

for _, name in ipairs(examples.names()) do
  for way, size in pairs(PLAYS[name] and PHONES or {}) do
    test(("%s is played and paused on a phone, %s"):format(name, way), function()
      local game = examples.launch(name)
      game:touch_screen(size)
      game:step()

      -- "Resume" lies in the middle of its menu, and the tap on it does not reach the game.
      local untouched = examples.launch(name)
      untouched:step(3)
      local count = untouched:eval("world.count()")
      tap(game, game:control("pause"))
      assert(game:eval("world.paused"))
      tap(game, vec(640, 360))
      game:step()
      assert_equal({ game:eval("world.paused, world.count()") }, { false, count })
      PLAYS[name](game)
    end)
  end
end
