local examples = require "examples"

-- Of eight ways, the one with room ahead, away from ghouls and towards souls.
local BEST_WAY = [[
  local best, most = vec.zero, -math.huge
  for i = 1, 8 do
    local way = vec.polar(i * math.pi / 4)
    local wall = world.raycast(hero.pos, hero.pos + way * 50, { ignore = { Ghoul, Hero }, radius = 11 })
    local ahead = hero.pos + way * 40
    local ghoul, soul = world.nearest(ahead, Ghoul), world.bodies(Soul)[1]
    local worth = math.min(ghoul and ghoul.pos:distance(ahead) or 100, 100) - (wall and 100 or 0)
    worth = worth - ahead:distance(soul and soul.pos or scene.center) / 5
    if worth > most then best, most = way, worth end
  end
  return best, offers ~= nil, #world.within(hero.pos, 60, Ghoul) > 2
]]

local function play(game, seconds)
  while game:eval("not ending and scene.time < " .. seconds) do
    local way, is_offered, is_pressed = game:eval(BEST_WAY)
    game:axis("left_x", way.x)
    game:axis("left_y", way.y)
    if is_offered or is_pressed then game:tap(is_offered and "enter" or "mouse1") end
    game:step(6)
  end
end

test("a bot lasts a short night, and gains levels", function()
  local game = examples.launch("horde")
  play(game, 30)
  assert(game:eval("kills > 30 and level > 2"))
  game:edit("horde.lua", "tweak(150,", "tweak(31,")
  play(game, 32)
  assert_equal({ game:eval("ending, storage.load('best')") }, { "Dawn!", game:eval("kills") })
end)

test("ghouls from every grave find an unarmed hero", function()
  local game = examples.launch("horde")
  game:eval("CROWD, stats.rate = 0, 1e-9")
  game:eval("for _, grave in ipairs(map:objects('g')) do Ghoul { pos = grave.pos } end")
  game:eval("stats.hearts = 100")
  examples.wait(game, "#world.within(hero.pos, 40, Ghoul) == 8", 20)
  game:eval("stats.hearts = 1")
  examples.wait(game, "ending == 'Overrun'", 2)
end)

test("a blast breaks the crates near it, and the way then leads through the gap", function()
  local game = examples.launch("horde")
  game:eval("hero:teleport(map:center(10, 9))")
  game:step()
  assert(game:eval("flow:distance(map:center(7, 9))") > 300)
  game:tap("space")
  game:step(2)
  assert_near(game:eval("flow:distance(map:center(7, 9))"), 120, 20)
end)
