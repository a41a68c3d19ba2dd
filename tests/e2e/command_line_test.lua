local shell = require "shell"

local has = shell.assert_has

test("wrong usage exits with 2 and says what is wrong", function()
  local folder <close> = shell.folder { ["main.lua"] = "", ["empty/notes.txt"] = "" }
  local cases = {
    { "did you mean --headless?", "--headles" },
    { "--ticks needs a value", "--ticks" },
    { "--ticks needs a value", "--ticks", "--hash" },
    { "0 or more, not '-1'", "--ticks", "-1" },
    { "not '1.5'", "--seed=1.5" },
    { "not '99999999999999999999'", "--seed", "99999999999999999999" },
    { "from 1 to", "--threads", "0" },
    { "not 'nan'", "--time-limit", "nan" },
    { "--hash takes no value", "--hash=1" },
    { "go after --", "main.lua", "extra" },
    { "did you mean solar_system?", "solar_sytem" },
    { "bouncing_circles", "zzz" },
    { "cannot open nowhere/game.lua", "nowhere/game.lua" },
    { "has no main.lua", "empty" },
    { "empty", "" },
    { "replay needs a recording", "replay" },
    { "--seed is not an option of replay", "replay", "x", "--seed", "1" },
    { "new needs a folder", "new" },
    { "one of --linux, --windows and --web", "export", "main.lua", "-o", "out" },
    { "export needs -o", "export", "main.lua", "--web" },
  }
  for _, case in ipairs(cases) do
    local status, out, err = folder:run { table.unpack(case, 2) }
    assert_equal({ status, out }, { 2, "" }, case[1])
    has(err, case[1])
  end
end)

test("--help and the man page have every option, and --version the version", function()
  local folder <close> = shell.folder()
  local manual = assert(shell.read(shell.root .. "/packaging/orrery.1")):gsub("\\%-", "-")
  local help = ""
  for _, command in ipairs { "replay", "test", "new", "export", "solar_system" } do
    local status, out = folder:run { command, "--help" }
    assert_equal(status, 0)
    help = help .. out
  end
  local fixed = "seed headless realtime ticks screenshot gif record hash stats threads memory"
  for name in fixed:gmatch("%a+") do
    has(help, "  --" .. name .. " ")
  end
  for option in help:gmatch("\n  (%-[%a-]+)") do
    has(manual, option)
  end
  assert(select(2, folder:run { "--version" }):match("^orrery %d+%.%d+%.%d+\n$"))
end)

test("print goes to stdout, then the figures, then the hash", function()
  local folder <close> = shell.folder {
    ["main.lua"] = [[
      function scene.init()
        print(scene.seed, table.concat(scene.args, "|"))
        for i = 1, 3 do world.circle { x = 50 * i } end
      end
      function scene.update() print(scene.tick) end]],
  }
  local status, out, err =
    folder:run { "--headless", "--ticks=2", "--hash", "--stats", "--", "a b", "--hash", "" }
  assert_equal({ status, err }, { 0, "" })
  assert(
    out:match("^1\ta b|%-%-hash|\n1\n2\nticks: 2\n.*physics.*\nbodies: 3\nmemory: .*\nhash: %x+\n$"),
    out
  )
  assert_equal(select(2, folder:run { "--headless", "--ticks", 0, "--seed", -5 }), "-5\t\n")
end)

test("an error exits with 1, and scene.quit with its status", function()
  local folder <close> = shell.folder {
    ["crash.lua"] = "local function inner()\n  error('bang')\nend\nfunction scene.update()\n  inner()\nend",
    ["syntax.lua"] = "\n\nlocal = 1",
    ["hungry.lua"] = "local t = {}\nfunction scene.update() for i = 1, 1e9 do t[i] = {} end end",
    ["slow.lua"] = "\nwhile true do end",
    ["quit.lua"] = "function scene.update() if scene.tick == 3 then scene.quit(7) end end",
  }
  for file, place in pairs { crash = "2: bang\n.*crash.lua:5", syntax = "3:", hungry = "2:[^\n]*memory" } do
    local status, out, err = folder:run { file, "--headless", "--memory", 8, "--time-limit", 60 }
    assert_equal({ status, out }, { 1, "" }, file)
    assert(err:match("^" .. file .. ".lua:" .. place), err)
  end
  local status, _, err = folder:run { "slow", "--headless", "--time-limit", 0.05 }
  assert_equal(status, 1)
  assert(err:match("^slow.lua:2:.*%-%-time%-limit"), err)
  assert_equal(folder:run { "quit", "--headless" }, 7)
end)

test("pictures have the scene's size, and one that cannot be written is refused before the run", function()
  local folder <close> =
    shell.folder { ["main.lua"] = "scene.config { width = 200, height = 120 } print('ran')" }
  assert_equal(folder:run { "--headless", "--ticks", 6, "--screenshot", "a b.png", "--gif", "a.gif" }, 0)
  assert_equal({ string.unpack(">c4I4I4", folder:read("a b.png"), 13) }, { "IHDR", 200, 120, 25 })
  assert_equal({ string.unpack("<c6I2I2", folder:read("a.gif")) }, { "GIF89a", 200, 120, 11 })
  for _, option in ipairs { "--screenshot", "--gif", "--record" } do
    local status, _, err = folder:run { "--headless", option, "missing/file" }
    assert_equal(status, 1)
    has(err, "missing/file")
  end
end)

test("a picture replaces an older one, but not a scene named in its place", function()
  local folder <close> = shell.folder { ["main.lua"] = "-- mine", ["old.PNG"] = "old" }
  for _, option in ipairs { "--screenshot", "--gif" } do
    local status, _, err = folder:run { "--headless", "--ticks", 1, option, "main.lua" }
    assert_equal({ status, folder:read("main.lua") }, { 1, "-- mine" })
    has(err, "will not be replaced")
  end
  assert_equal(folder:run { "--headless", "--ticks", 1, "--screenshot", "old.PNG" }, 0)
  has(folder:read("old.PNG"), "IHDR")
end)

test("Ctrl-C ends a run in good order", function()
  local folder <close> = shell.folder { ["main.lua"] = "function scene.init() print('go') end" }
  local process <close> = folder:start { "--headless", "--realtime", "--hash", "--record", "run.orrery" }
  process:expect("go")
  assert_equal(process:stop("INT"), 0)
  local status, out, err = folder:run { "replay", "run.orrery", "--headless", "--hash" }
  assert_equal({ status, out, err }, { 0, process:out(), "" })
  has(select(3, folder:run { "run.orrery" }), "orrery replay run.orrery")
end)

test("save data lasts from one run to the next, under XDG_DATA_HOME", function()
  local folder <close> = shell.folder {
    ["main.lua"] = [[
      scene.config { id = "counter" }
      function scene.init()
        storage.save("runs", (storage.load("runs") or 0) + 1)
        print(storage.load("runs"))
      end]],
  }
  for run = 1, 3 do
    assert_equal(select(2, folder:run { "--headless", "--ticks", 1 }), run .. "\n")
  end
  assert(shell.read(folder.data .. "/orrery/counter/runs.save"))
end)

test("a game that saves on every tick leaves its last save at exit, and a whole one if killed", function()
  local folder <close> = shell.folder {
    ["main.lua"] = [[
      scene.config { id = "busy" }
      function scene.init() print((storage.load("state") or {}).tick) end
      function scene.update() storage.save("state", { tick = scene.tick, ("x"):rep(50000) }) end]],
  }
  folder:run { "--headless", "--ticks", 500 }
  assert_equal(select(2, folder:run { "--headless", "--ticks", 0 }), "500\n")
  local path = folder.data .. "/orrery/busy/state.save"
  local before = shell.read(path)
  local game <close> = folder:start { "--headless" }
  shell.wait_until(function() return shell.read(path) ~= before end, "a save")
  game:stop("KILL")
  assert(tonumber((select(2, folder:run { "--headless", "--ticks", 0 }))))
end)

test("without a scene or main.lua, the gallery plays", function()
  local folder <close> = shell.folder()
  local status, out = folder:run { "--headless", "--ticks", 5, "--hash" }
  assert_equal(status, 0)
  assert_equal(out, (select(2, folder:run { "gallery", "--headless", "--ticks", 5, "--hash" })))
end)

test("a new project plays and passes its tests", function()
  local folder <close> = shell.folder()
  assert_equal(folder:run { "new", "my games/first" }, 0)
  assert_equal(folder:run { "my games/first", "--headless", "--ticks", 60 }, 0)
  has(select(2, folder:run { cwd = "my games/first", "test" }), "2 passed, 0 failed")
  has(folder:read("my games/first/.luarc.json"), ".orrery/api")
  assert_equal(
    folder:read("my games/first/.orrery/api/draw.lua"),
    shell.read(shell.root .. "/scripts/api/draw.lua")
  )

  assert_equal(folder:run { "new", "copy", "--from", "bouncing_circles" }, 0)
  local id = folder:read("copy/main.lua"):match(' id = "(game%-%x+)"')
  local example = shell.read(shell.root .. "/scripts/scenes/bouncing_circles.lua")
  assert_equal(folder:read("copy/main.lua"), (example:gsub('"bouncing_circles"', '"' .. id .. '"')))
  local other_id = folder:read("my games/first/main.lua"):match('{ api = 2, id = "(game%-%x+)" }')
  assert(other_id and other_id ~= id, "each project has an id of its own")
  has(select(2, folder:run { "test", "copy" }), "1 passed, 0 failed")

  -- This one has a shader, in a folder of its name.
  assert_equal(folder:run { "new", "wet", "--from", "workshop" }, 0)
  has(select(2, folder:run { "test", "wet" }), "1 passed, 0 failed")

  -- And this has folders within that.
  assert_equal(folder:run { "new", "deep", "--from", "caves" }, 0)
  has(select(2, folder:run { "test", "deep" }), "1 passed, 0 failed")
end)

test("orrery new overwrites nothing, and writes through no link", function()
  local folder <close> = shell.folder { ["old/main.lua"] = "-- mine", ["file"] = "text" }
  shell.run("ln -s ../target " .. shell.quote(folder:path("old/.luarc.json")))
  local status, out = folder:run { "new", "old" }
  assert_equal(status, 0)
  has(out, "Kept old/main.lua")
  assert_equal(folder:read("old/main.lua"), "-- mine")
  assert_equal(folder:read("target"), nil)
  assert_equal(folder:run { "test", "old" }, 0)
  assert_equal(folder:run { "new", "file" }, 1)
  assert_equal(folder:read("file"), "text")
end)
