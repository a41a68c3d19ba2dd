-- The tools in a real window of 800 by 600, with real keys and clicks. tests/unit/tools goes further
-- without one. Before a click on something new, each test waits to see it on the screen.
local shell = require "shell"
local window = require "window"

local JUMPER = [[
scene.config { width = 800, height = 600, background = "black" }
local SIZE = tweak(20, 10, 60)
local Ball = kind { radius = SIZE, color = "red" }
local ball, score = nil, 0

function scene.init() ball = Ball { x = 400, y = 300 } end

function scene.update()
  if input.pressed("space") then ball.x = 450 end
  if input.pressed("x") then error("boom") end
  if input.pressed("tab") then print(("score %d, radius %g"):format(score, ball.radius)) end
  if input.pressed("mouse1") then print(("click %g %g"):format(input.mouse:unpack())) end
  if scene.tick == 30 then print("half a second") end
end
]]

local PANEL, RED, BLACK = { 0x18, 0x1c, 0x2a }, { 255, 0, 0 }, { 0, 0, 0 }

local function expect(game, tint, x, y) game:expect_pixel(x, y, table.unpack(tint)) end

local function open(folder, ...)
  local game = window.open(folder, { screen = "800x600", ... })
  game:resize(800, 600)
  expect(game, RED, 400, 300)
  return game
end

local function await_file(folder, extension)
  local command = ("cd %s && ls *.%s 2>/dev/null || true"):format(shell.quote(folder.top), extension)
  return shell.wait_until(function() return shell.run(command):match("[^\n]+") end, "a " .. extension)
end

test("the console, the inspector and a slider edit the game, and the run replays to its hash", function()
  local folder <close> = shell.folder { ["main.lua"] = JUMPER }
  local game <close> = open(folder, "--record", "run.orrery", "--hash")

  game:key("F2")
  game:type("sco")
  game:key("Tab")
  game:type(" = 6 * 7")
  game:key("Return", "Escape", "Tab")
  game.process:expect("score 42, radius 20\n")

  game:key("F4")
  expect(game, RED, window.beside(0, 326, 400, 300))
  game:click(window.beside(0, 326, 100, 500))
  local x, y = game.process:expect("click (%S+) (%S+)\n")
  assert_near(vec(tonumber(x), tonumber(y)), vec(100, 500), 3)
  game:click(window.beside(0, 326, 400, 300))
  shell.wait_until(function() return game:pixel(778, 150) < PANEL[1] end, "the dark box of the spawning line")
  game:click(640, 270) -- The radius is the fifth row.
  game:type("SIZE + 10")
  game:key("Return", "F4")
  expect(game, RED, 427, 300)

  game:key("F2")
  game:type("ball = Ball { x = 600, y = 300 }")
  game:key("Return", "Escape", "F10")
  expect(game, PANEL, 150, 100)
  game:move(24 + 236 * 0.2, 148)
  game:press()
  game:move(24 + 236 * 0.8, 148)
  expect(game, RED, window.beside(286, 0, 645, 300))
  assert_equal(folder:read("main.lua"), JUMPER)
  game:release()
  local tuned = JUMPER:gsub("tweak%(20", "tweak(50")
  shell.wait_until(function() return folder:read("main.lua") == tuned end, "the slider to save")
  game:key("Tab")
  game.process:expect("score 42, radius 50\n")

  local hash = assert(game:finish())
  local status, out = folder:run { "replay", "run.orrery", "--headless", "--hash" }
  assert_equal(status, 0)
  shell.assert_has(out, hash)
end)

test("the timeline rewinds, scrubs, resumes and loops, past an error; captures are saved", function()
  local folder <close> = shell.folder { ["main.lua"] = JUMPER }
  local game <close> = open(folder)
  game.process:expect("half a second")
  game:key("space")
  expect(game, RED, 450, 300)
  game:key("x")
  expect(game, PANEL, 26, 260)
  folder:edit("main.lua", 'error("boom")', 'print("fixed")')
  game.process:expect("fixed")

  game:key("F6", "F12", "shift+F12", "shift+F9")
  local png, gif = folder:read(await_file(folder, "png")), folder:read(await_file(folder, "gif"))
  assert_equal({ string.unpack(">c4I4I4", png, 13) }, { "IHDR", 800, 600, 25 })
  assert_equal({ string.unpack("<c6I2I2", gif) }, { "GIF89a", 640, 480, 11 })
  assert(select(2, gif:gsub("\x21\xf9\x04", "")) >= 15 and gif:sub(-1) == ";")
  local status, out = folder:run { "replay", await_file(folder, "orrery"), "--headless" }
  assert_equal({ status, out }, { 0, "half a second\nfixed\n" })

  game:xdotool("keydown", "F7")
  expect(game, RED, window.beside(56, 56, 400, 300))
  game:xdotool("keyup", "F7")
  expect(game, BLACK, window.beside(56, 56, 450, 300))
  game:key("shift+F6")
  game.process:expect("fixed")
  expect(game, RED, 450, 300)

  game:key("F6")
  expect(game, PANEL, 400, 66)
  game:move(400, 27)
  game:press()
  game:move(0, 27)
  expect(game, RED, 400, 84 + 516 / 2)
  game:release()
  game:key("F9")
  game.process:expect("fixed")
  game.process:expect("fixed")
  game:finish()
end)

test("while paused, a wall, a point and a body are dragged, and the run replays to its hash", function()
  local LEVEL = [[
scene.config { api = 2, width = 800, height = 600, background = "black" }
local Ball = kind { radius = 20, color = "red" }
function scene.layout()
  ball = Ball { x = 400, y = 300 }
  world.wall { vec(100, 500), vec(300, 500), radius = 10, color = "red" }
end
function scene.update()
  if input.pressed("space") then ball.radius = 30 end
  if input.pressed("tab") then print(("radius %g"):format(ball.radius)) end
end
]]
  local folder <close> = shell.folder { ["main.lua"] = LEVEL }
  local game <close> = open(folder, "--record", "run.orrery", "--hash")
  game:key("space")
  expect(game, RED, 425, 300)
  game:key("F6")

  -- The bar leaves the scene 516 pixels of 600. It slides there, and the wall's lower edge arrives last.
  local function at(x, y) return 400 + (x - 400) * 0.86, 84 + y * 0.86 end
  expect(game, RED, at(110, 508.5))

  local function drag(from, to, pattern, expected)
    local before = folder:read("main.lua")
    game:move(at(from:unpack()))
    game:press()
    game:move(at(to:unpack()))
    expect(game, RED, at(to.x - 12, to.y + 6)) -- beside the outline
    assert_equal(folder:read("main.lua"), before)
    game:release()
    shell.wait_until(function() return folder:read("main.lua") ~= before end, "the drag to save")
    local x, y = folder:read("main.lua"):match(pattern)
    assert_near(vec(tonumber(x), tonumber(y)), expected, 2)
  end
  drag(vec(200, 500), vec(200, 400), "wall { vec%((%d+), (%d+)%)", vec(100, 400))
  drag(vec(300, 400), vec(350, 400), "vec%((%d+), (%d+)%), radius", vec(350, 400))
  drag(vec(400, 300), vec(600, 200), "x = (%d+), y = (%d+)", vec(600, 200))

  game:key("F6", "Tab")
  game.process:expect("radius 30\n")
  local hash = assert(game:finish())
  local status, out = folder:run { "replay", "run.orrery", "--headless", "--hash" }
  assert_equal(status, 0)
  shell.assert_has(out, hash)
end)
