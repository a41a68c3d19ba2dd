local shell = require "shell"
local window = require "window"

local BALL = [[
scene.config { title = "Drag \"me\"", width = 640, height = 360, background = "black" }
local Ball = kind { radius = 40, color = "red", draggable = true, damping = 30 }
local ball
local taps, held = 0, 0

function scene.init()
  print("init")
  ball = Ball { pos = vec(100, 100) }
end

function scene.update()
  if input.pressed("space") then taps = taps + 1 end
  if input.pressed("mouse1") then print(("click %.0f %.0f"):format(input.mouse:unpack())) end
  held = world.dragged and ball.x > 200 and held + 1 or 0
  if held == 30 then print("rests") end
  if input.released("a") then print("let go") end
  if input.pressed("a") then print("held") end
  if input.text ~= "" then print("typed " .. input.text) end
  if input.pressed("tab") then
    print(("old code: %d taps, ball at %.0f %.0f"):format(taps, ball.x, ball.y))
  end
end
]]

local function open(folder, ...)
  local game = window.open(folder, { "--seed", 7, ... })
  game:resize(640, 360)
  return game
end

test("a dragged ball and the score survive an edit on disk, and the run replays headless", function()
  local folder <close> = shell.folder { ["main.lua"] = BALL }
  local game <close> = open(folder, "--record", "run.orrery", "--hash")
  assert_equal(game:title(), 'Drag "me"')
  game:expect_pixel(100, 100, 255, 0, 0)
  game:move(100, 100)
  game:press()
  game.process:expect("click 100 100")
  game:move(300, 200)
  game.process:expect("rests")
  game:release()
  game:key("space", "space", "space")

  folder:save("main.lua", (BALL:gsub("old code", "new code"):gsub('"red"', '"lime"')))
  game:expect_pixel(300, 200, 0, 255, 0)
  game:expect_pixel(100, 100, 0, 0, 0)
  game:key("Tab")
  local x, y = game.process:expect("new code: 3 taps, ball at (%d+) (%d+)")
  assert(vec(tonumber(x), tonumber(y)):distance(vec(300, 200)) <= 1)
  assert_equal(game.process:stop(), 0)
  local out = game.process:out()
  assert_equal(select(2, out:gsub("init", "")), 1)

  os.remove(folder:path("main.lua"))
  local status, replayed = folder:run { "replay", "run.orrery", "--headless", "--hash" }
  assert_equal(status, 0)
  assert(out:match("hash: %x+\n$"))
  assert_equal(replayed, out)
end)

test("no tap is lost, text arrives, clicks pass the letterbox, and F5 restarts", function()
  local folder <close> = shell.folder { ["main.lua"] = BALL }
  local game <close> = open(folder)
  game:expect_pixel(100, 100, 255, 0, 0)
  -- GLFW takes two presses within a millisecond for one that an input method has echoed.
  game:xdotool("key", "--repeat", 100, "--delay", 4, "--repeat-delay", 2, "space")
  shell.wait_until(function()
    game:key("Tab")
    local taps = tonumber((game.process:expect("(%d+) taps")))
    assert(taps <= 100)
    return taps == 100
  end, "100 taps")
  game:type("Z")
  game.process:expect("typed Z")

  game:resize(400, 800)
  game:expect_pixel(100 * 400 / 640, 400 - 80 * 400 / 640, 255, 0, 0)
  game:click(200, 400)
  local x, y = game.process:expect("click (%d+) (%d+)")
  assert_near(vec(tonumber(x), tonumber(y)), vec(320, 180), 1)

  game:key("F5")
  game.process:expect("init")
  game:key("Tab")
  game.process:expect("old code: 0 taps")
end)

test("a key is released when the window loses the focus", function()
  local folder <close> = shell.folder { ["main.lua"] = BALL }
  local game <close> = open(folder)
  game:xdotool("keydown", "a")
  game.process:expect("held")
  game:xdotool("windowunmap", game.id)
  game.process:expect("let go")
end)

test("the window opens on an error, and lives through a crash and an endless loop", function()
  local folder <close> = shell.folder {
    ["main.lua"] = [[
local count = 0
function scene.update()
  count = count + 1
  if count == 10 then oops() end
  if count == 20 then while true do end end
  if count == 30 then print("reached " .. count .. " at tick " .. scene.tick) scene.quit(5) end
end end]],
  }
  local game <close> = window.open(folder, { "--time-limit", 0.5 })
  game.process:expect_err("main.lua:7:")
  game.process:expect_err("seed: %d+")
  folder:edit("main.lua", "end\nend end", "end\nend")
  game.process:expect_err("main.lua:4:[^\n]*oops")
  folder:edit("main.lua", "oops()", "")
  game.process:expect_err("main.lua:5:")
  folder:edit("main.lua", "while true do end", "")
  game.process:expect("reached 30 at tick 30")
  assert_equal(game.process:wait(), 5)
end)

test("a window and a headless run give one hash and one picture", function()
  local folder <close> = shell.folder()
  local run = { "bouncing_circles", "--seed", 3, "--ticks", 45, "--hash" }
  local _, out = folder:run { "--headless", "--screenshot", "headless.png", table.unpack(run) }
  local game <close> = window.open(folder, { brief = true, "--screenshot", "window.png", table.unpack(run) })
  assert_equal(game.process:wait(), 0)
  assert(out:match("^hash: %x+\n$"))
  assert_equal(game.process:out(), out)
  assert(assert(folder:read("window.png")) == folder:read("headless.png"), "the pictures differ")
end)

test("the user's locale does not reach the game", function()
  -- As in Turkish, "i" is not the small "I".
  local characters = {}
  for code = 0, 127 do
    characters[#characters + 1] = ("<U%04X> \\x%02x\n"):format(code, code)
  end
  local folder <close> = shell.folder {
    ["main.lua"] = "function scene.update() print(('ai'):upper()) end",
    charmap = "<code_set_name> ASCII\nCHARMAP\n" .. table.concat(characters) .. "END CHARMAP\n",
    letters = "LC_CTYPE\ntoupper (<U0061>,<U0041>)\nEND LC_CTYPE\n",
  }
  folder:run { program = "localedef", "--force", "-f", "./charmap", "-i", "./letters", "./odd" }
  assert(folder:read("odd/LC_CTYPE"))
  local env = { LOCPATH = folder:path(""), LC_ALL = "", LC_CTYPE = "odd" }
  local game <close> = window.open(folder, { brief = true, env = env, "--ticks", 1 })
  assert_equal({ game.process:wait(), game.process:out() }, { 0, "AI\n" })
end)

test("without a sound device there is one warning, and the same game", function()
  local folder <close> = shell.folder {
    ["main.lua"] = [[
      local voice
      function scene.update()
        if scene.tick % 10 == 0 then voice = audio.play("coin") end
      end]],
  }
  local game <close> = window.open(
    folder,
    { brief = true, env = { ALSOFT_DRIVERS = "none" }, "--seed", 1, "--ticks", 60, "--hash" }
  )
  assert_equal(game.process:wait(), 0)
  local err = game.process:err()
  assert(err:match("^[^\n]*sound[^\n]*\n$"), err)
  assert_equal(game.process:out(), (select(2, folder:run { "--headless", "--ticks", 60, "--hash" })))
end)

test("without a display there is one message, which names --headless", function()
  local folder <close> = shell.folder()
  local status, out, err = folder:run { "solar_system" }
  assert_equal({ status, out }, { 1, "" })
  assert(err:match("^[^\n]*%-%-headless[^\n]*\n$"), err)
end)
