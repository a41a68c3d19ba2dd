-- The debugger in a real window of 800 by 600. tests/unit/tools goes further without one.
local shell = require "shell"
local window = require "window"

local PAINTER = [[
scene.config { width = 800, height = 600, background = "black" }
local shown = "blue"
local layers = 0

function scene.update()
  if input.pressed("space") then shown = "red" end
  if input.pressed("x") then layers = nil end
  if scene.tick % 10 == 0 then print(shown) end
end

function scene.draw()
  draw.rect(0, 0, 800, 600, "white")
  draw.rect(0, 0, 800, 600, "yellow")
  layers = layers + 1
  draw.rect(0, 0, 800, 600, shown)
end
]]

local RED, BLUE, WHITE, YELLOW = { 255, 0, 0 }, { 0, 0, 255 }, { 255, 255, 255 }, { 255, 255, 0 }
local PANEL = { 0x18, 0x1c, 0x2a }

-- The scene shows at this point whichever panels are open.
local function expect_scene(game, tint) game:expect_pixel(400, 200, table.unpack(tint)) end

local function expect_debugger(game) game:expect_pixel(12, 560, table.unpack(PANEL)) end

local function open(folder, ...)
  local game = window.open(folder, { screen = "800x600", ... })
  game:resize(800, 600)
  expect_scene(game, BLUE)
  game:key("space")
  game.process:expect("red\nred\n")
  return game
end

test("why lands on a line, steps show what had been drawn, and the run replays to its hash", function()
  local folder <close> = shell.folder { ["main.lua"] = PAINTER }
  local game <close> = open(folder, "--record", "run.orrery", "--hash")
  game:key("F2")
  game:type("why shown")
  game:key("Return")

  -- From line 6, the line before is the `end` of the last tick's scene.draw. Steps wait for the search,
  -- which Escape would cancel.
  game:key("Left", "Left")
  expect_scene(game, YELLOW)
  game:key("Escape")
  expect_debugger(game)
  game:key("Left", "Left")
  expect_scene(game, WHITE)
  game:key("Right")
  expect_scene(game, YELLOW)
  game:key("Escape")
  expect_scene(game, BLUE)

  game:key("shift+F6")
  game.process:expect("red\nred\nred\nred\n")
  local hash = assert(game:finish())
  local status, out = folder:run { "replay", "run.orrery", "--headless", "--hash" }
  assert_equal(status, 0)
  shell.assert_has(out, hash)
end)

test("the inspector's Why? goes back to the change", function()
  local folder <close> = shell.folder { ["main.lua"] = PAINTER }
  local game <close> = open(folder)
  game:key("F4")
  game:expect_pixel(600, 500, table.unpack(PANEL))

  -- `shown` is the first variable. Its button appears under the pointer.
  game:move(594, 147)
  shell.wait_until(function() return select(3, game:pixel(576, 147)) > 80 end, "the button")
  game:click(594, 147)
  expect_debugger(game)
  game:key("Left", "Left")
  game:expect_pixel(240, 200, table.unpack(YELLOW))
  game:key("Escape")
  game:expect_pixel(240, 300, table.unpack(BLUE))
  game:finish()
end)

test("an error in drawing shows the frame up to its line, and a fix plays on", function()
  local folder <close> = shell.folder { ["main.lua"] = PAINTER }
  local game <close> = open(folder)
  game:key("x")
  game.process:expect_err("main.lua:14: ")
  game:key("shift+F7")
  expect_scene(game, YELLOW)
  game:key("Left")
  expect_scene(game, WHITE)
  folder:edit("main.lua", "layers + 1", "1")
  expect_scene(game, RED)
  game:finish()
end)

test("beside a scene's folder named debug, `orrery debug` still plays it", function()
  local folder <close> = shell.folder { ["debug/main.lua"] = 'function scene.init() print("played") end' }
  local status, out = folder:run { "debug", "--headless", "--ticks", 1 }
  assert_equal({ status, out }, { 0, "played\n" })
  status, out = folder:run { "debug", "--stdio", "--help" }
  assert_equal(status, 0)
  shell.assert_has(out, "serve an editor's debugger")
end)
