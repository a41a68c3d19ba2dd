-- Follows docs/tutorial.md, with its own snippets, in one running game.
local support = require "support"
local shell = support.shell

local page = shell.read(shell.root .. "/docs/tutorial.md")
local snippets = {}
for source in page:gmatch("\n```lua[^\n]*\n(.-\n)```") do
  snippets[#snippets + 1] = source
end
local BALL, MOVES, LEVEL, GOAL, BUG, BOT = table.unpack(snippets)

local function bot_passes(game)
  local folder <close> = shell.folder { ["main.lua"] = game:read("main.lua"), ["main_test.lua"] = BOT }
  return folder:run { "test" } == 0
end

test("the tutorial does what it says", function()
  local game = support.play("")
  local function append(source) game:write("main.lua", game:read("main.lua") .. source) end
  append(BALL)
  game:restart()
  game:step(30)
  game:edit("main.lua", "radius = 18", "radius = 60")
  assert_equal(game:eval("player.radius"), 60)
  game:edit { { "main.lua", "radius = 60", "radius = 18" }, { "main.lua", "bounce = 0.8", "bounce = 0" } }

  append(MOVES)
  game:edit("main.lua", "function scene.layout() world.bounds() end\n", LEVEL)
  assert(game:eval("world.raycast(300, 500, 300, 700).other.one_way"))
  assert(not bot_passes(game), "the first jump is meant to be too weak")
  game:edit("main.lua", "tweak(600", "tweak(800")

  append(GOAL)
  game:step(60)
  game:edit("main.lua", "camera.shake", "camera.shak")
  game:eval("player:teleport(world.bodies(Star)[1].pos)")
  assert_error(function() game:step(2) end, page:match("```text\n(.-)\n"))
  game:edit("main.lua", "camera.shak", "camera.shake")
  game:step(30 * 60)
  assert_equal(game:eval("{ score, time_left, storage.load('best') }"), { 1, 0, 1 })
  game:tap("enter")
  game:step()
  assert_equal(game:eval("{ score, time_left, best }"), { 0, 30, 1 })

  local clean = game:read("main.lua")
  append(BUG)
  game:eval("score = 6 player:teleport(vec(340, 220))")
  game:step(30)
  game:tap("space")
  game:step(60)
  local why = game:why("score")
  local _, lines_before = clean:gsub("\n", "")
  assert_equal({ why.line, why.after }, { lines_before + 2, why.before // 2 })
  game:write("main.lua", clean)
  assert(bot_passes(game))
end)
