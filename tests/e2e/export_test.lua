local shell = require "shell"
local window = require "window"

local GAME = {
  ["my game/main.lua"] = [[
    scene.config { title = "It's <mine>!", width = 320, height = 180, background = "#102030" }
    local words = require "parts.words"
    function scene.init()
      world.circle { pos = random.in_rect(100, 100, 50, 50), vel = vec(9, 0) }
      print(words.hello, assets.text("l'été \"1\".txt"), scene.args[1], assets.exists(".secret"))
    end
    function scene.update()
      if input.pressed("space") then print("jumped") end
      if input.pressed("x") then error("a bug") end
    end
  ]],
  ["my game/parts/words.lua"] = "return { hello = 'hello' }",
  ['my game/l\'été "1".txt'] = "summer",
  ["my game/.secret"] = "",
}

local function export(folder)
  local status, out, err = folder:run { "export", "my game", "--linux", "-o", "out" }
  assert_equal(status, 0, err)
  shell.assert_has(out, ", main.lua, parts/words.lua (1 KB)")
  return folder:path("out/it-s-mine")
end

test("an exported game plays without its source, and takes the options for playing", function()
  local folder <close> = shell.folder(GAME)
  local program = export(folder)
  assert(os.remove(folder:path("my game/.secret")))
  local options = { "--headless", "--seed", 5, "--ticks", 30, "--hash", "--", "easy" }
  local _, expected = folder:run { "my game", table.unpack(options) }
  shell.assert_has(expected, "hello\tsummer\teasy\tfalse\nhash: ")
  shell.run("rm -r " .. shell.quote(folder:path("my game")))
  assert_equal({ folder:run { program = program, table.unpack(options) } }, { 0, expected, "" })
  shell.assert_has(shell.run("ldd " .. shell.quote(program)), folder:path("out/lib/libopenal"))

  folder:write("out/game.bundle", folder:read("out/game.bundle"):sub(1, 100))
  local status, _, err = folder:run { program = program, "--headless" }
  assert_equal(status, 1)
  shell.assert_has(err, "game.bundle is damaged")
end)

test("a playtester's F8 saves a recording that replays their bug", function()
  local folder <close> = shell.folder(GAME)
  local game <close> = window.open(folder, { program = export(folder), screen = "400x300" })
  game:key("space")
  game.process:expect("jumped")
  game:key("x")
  game.process:expect_err("a bug")
  game:key("F8")
  local recording = game.process:expect_err("saved as ([^\n]*/out/playtest[^\n]*)\n")
  local status, out, err = folder:run { "replay", recording, "--headless" }
  assert_equal(status, 1)
  shell.assert_has(out, "jumped")
  shell.assert_has(err, "main.lua:9: a bug")
  game:key("Return")
  game.process:expect("hello")
end)

test("an exported gallery has a way back from a game", function()
  local folder <close> = shell.folder {}
  assert_equal(folder:run { "export", "gallery", "--linux", "-o", "out" }, 0)
  local game <close> = window.open(folder, { program = folder:path("out/orrery"), screen = "400x300" })
  for _, key in ipairs { "Return", "shift+F1" } do
    game:key(key)
    local wanted = key == "Return" and "Solar system" or "Orrery"
    shell.wait_until(function() return game:title() == wanted end, wanted)
  end
end)

test("a game that does not start is not exported", function()
  local folder <close> = shell.folder { ["main.lua"] = "require 'tests.helper'", ["tests/helper.lua"] = "" }
  local status, _, err = folder:run { "export", ".", "--linux", "-o", "out.zip" }
  assert_equal(status, 1)
  shell.assert_has(err, "main.lua:1:")
  assert(not folder:read("out.zip"))
end)

test("the manual page has every option", function()
  local folder <close> = shell.folder()
  local page = shell.read(shell.root .. "/packaging/orrery.1"):gsub("\\%-", "-")
  for _, command in ipairs { "solar_system", "replay", "test", "new", "export" } do
    local _, help = folder:run { command, "--help" }
    shell.assert_has(help, "\n  --help")
    for option in help:gmatch("\n  (%-[%w-]+)") do
      shell.assert_has(page, option)
    end
  end
end)

test("a game that is started again after an error has what it had saved", function()
  local folder <close> = shell.folder {
    ["main.lua"] = [[
      scene.config { title = "Quest", width = 320, height = 180 }
      local level = storage.load("level") or 1
      function scene.update()
        if scene.tick == 1 then print("level " .. level, input.mouse.x) end
        if input.pressed("space") then storage.save("level", level + 1) print("saved") end
        if input.pressed("x") then error("a bug") end
      end
    ]],
  }
  assert_equal(folder:run { "export", ".", "--linux", "-o", "out" }, 0)
  local game <close> = window.open(folder, { program = folder:path("out/quest"), screen = "400x300" })
  game.process:expect("level 1")
  game:key("space")
  game.process:expect("saved")
  game:key("x")
  game.process:expect_err("a bug")
  game:move(9, 9)
  game:key("Return")
  local level, mouse_x = game.process:expect("level (%d)\t([%d.]+)\n")
  assert_equal(level, "2")
  assert(tonumber(mouse_x) > 0, "it has not been told where the mouse is")
end)
