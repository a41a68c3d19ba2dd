-- The tools that ask "which number?", in a real window of 800 by 600 with the Sliders panel open.
local shell = require "shell"
local window = require "window"

local GLIDER = [[
scene.config { api = 2, width = 800, height = 600, background = "black" }
local RISE = tweak(0, -80, 80)
local START = tweak(100, 0, 200)
local BIG = tweak(false)
local TINT = tweak("#ff0000")
local MARK = tweak(vec(600, 560))
local ball

function scene.init() ball = world.circle { x = START, y = 300, radius = 12, color = "red" } end

function scene.update()
  ball.vel = vec(200, -RISE)
  if input.pressed("space") then
    print("pressed at " .. scene.tick)
    scene.watch("beat", scene.tick // 4)
  end
  if scene.tick == 30 then print("half a second") end
end

function scene.draw() draw.circle(MARK, BIG and 36 or 24, TINT) end
]]

local PANEL, RED, BLACK = { 0x18, 0x1c, 0x2a }, { 255, 0, 0 }, { 0, 0, 0 }
local TEAL, VIOLET, GREEN, AMBER =
  { 0x62, 0xdb, 0xd6 }, { 0xc9, 0xa2, 0xff }, { 0x7e, 0xe2, 0xa0 }, { 0xff, 0xc2, 0x66 }

local function expect(game, tint, x, y) game:expect_pixel(x, y, table.unpack(tint)) end

local function shows(game, tint, x, y)
  local red, green, blue = game:pixel(x, y)
  return red == tint[1] and green == tint[2] and blue == tint[3]
end

-- Where a point of the scene is, beside the panel and under the bar.
local function at(x, y) return window.beside(286, 0, x, y) end

local function await_text(folder, pattern)
  return shell.wait_until(function() return folder:read("main.lua"):match(pattern) end, pattern)
end

-- Pauses with the sliders open, drags the bar back to the start, and chooses the ball.
local function go_to_start(game)
  game:key("F6", "F10")
  expect(game, PANEL, 150, 100)
  game:move(400, 27)
  game:press()
  game:move(0, 27)
  expect(game, RED, at(100, 300))
  game:release()
  game:click(at(100, 300))
  expect(game, TEAL, at(400, 300))
end

local function open(folder, ...)
  local game = window.open(folder, { screen = "800x600", ... })
  game:resize(800, 600)
  game.process:expect("half a second")
  return game
end

local function drag(game, x, y, to_x, to_y)
  game:move(x, y)
  game:press()
  game:move(to_x, to_y)
  game:release()
end

test(
  "a held slider fans out, a dragged ghost finds its value, a start is run again, and it all replays",
  function()
    local folder <close> = shell.folder { ["main.lua"] = GLIDER }
    local game <close> = open(folder, "--record", "run.orrery", "--hash")
    go_to_start(game)

    -- Each path of the fan has a dot at its end, 3 seconds on.
    game:move(24 + 236 * 0.5, 148)
    game:press()
    for rise = -80, 80, 40 do
      expect(game, VIOLET, at(700, 300 - 3 * rise))
    end
    game:release()
    expect(game, BLACK, at(700, 60))
    assert_equal(folder:read("main.lua"), GLIDER)

    local x, y = at(500, 300)
    game:move(x, y)
    expect(game, TEAL, x, y + 3)
    drag(game, x, y, at(500, 180))
    assert_near(tonumber(await_text(folder, "RISE = tweak%(([1-9]%d*)")), 60, 1)

    game:click(24 + 236 * 0.25, 190)
    await_text(folder, "START = tweak%(50")
    expect(game, RED, at(43, 300)) -- its path covers its centre

    game:key("F6")
    game.process:expect("half a second")
    local hash = assert(game:finish())
    local status, out = folder:run { "replay", "run.orrery", "--headless", "--hash" }
    assert_equal(status, 0)
    shell.assert_has(out, hash)
  end
)

test("a switch, a picker and a handle edit the file, and the scene follows", function()
  local folder <close> = shell.folder { ["main.lua"] = GLIDER }
  local game <close> = open(folder)
  game:key("F10")
  expect(game, AMBER, at(600, 560))

  game:click(252, 214)
  await_text(folder, "BIG = tweak%(true%)")
  expect(game, RED, at(570, 560))

  game:click(252, 242)
  shell.wait_until(function() return game:pixel(40, 264) == 255 end, "the strip of hues")
  game:click(24 + 236 / 2, 264)
  await_text(folder, 'TINT = tweak%("#00ffff"%)')
  expect(game, { 0, 255, 255 }, at(570, 560))

  local x, y = at(600, 560)
  drag(game, x, y, at(300, 100))
  assert_near(tonumber(await_text(folder, "MARK = tweak%(vec%(([23]%d+)")), 300, 2)
  expect(game, { 0, 255, 255 }, at(270, 100))
  game:finish()
end)

test("a watched number is plotted, and gives the press its timing window", function()
  local folder <close> = shell.folder { ["main.lua"] = GLIDER }
  local game <close> = open(folder)
  game:key("space")
  local tick = tonumber(game.process:expect("pressed at (%d+)\n"))
  expect(game, PANEL, 150, 14)

  -- The loop must go on a little past the press.
  game:key("F2")
  game:type("timer.after(0.2, function() print('later') end)")
  game:key("Return", "Escape")
  game.process:expect("later\n")
  go_to_start(game)
  game:key("F9", "F10", "shift+F10")

  -- The outcome holds within one beat of 4 ticks. The panel has a cell for each tick.
  local function cell(shift) return 18 + (shift + 15.4) * 250 / 31, 144 end
  local first = -(tick % 4)
  for shift = first, first + 3 do
    if shift ~= 0 then expect(game, GREEN, cell(shift)) end
  end
  assert(not shows(game, GREEN, cell(first - 1)) and not shows(game, GREEN, cell(first + 4)))
  game:finish()
end)
