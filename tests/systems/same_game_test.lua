-- One game everywhere: the other system gives this one's hashes, and each replays the other's recordings.
-- ORRERY_FULL=1 gives each example 600 ticks.
local new_monkey = require "e2e.monkey"
local other = require "systems.other"
local shell = require "e2e.shell"

local CROWDED = { galaxy = true, swarm = true }

local function ticks_of(name) return os.getenv("ORRERY_FULL") and 600 or CROWDED[name] and 4 or 60 end

local function hash_there(folder, ...)
  local arguments = { ... }
  table.move({ "--headless", "--hash", "--time-limit", 600 }, 1, 4, #arguments + 1, arguments)
  return other.run(folder, arguments):match("hash: (%x+)\n$")
end

local function compare(scene, file, ticks)
  local folder <close> = shell.folder()
  local plain = launch(scene, { time_limit = 60 })
  plain:step(ticks)
  assert_equal(hash_there(folder, scene, "--ticks", ticks, "--record", "theirs.orrery"), plain:hash())
  local status, out = folder:run { "replay", "theirs.orrery", "--headless", "--hash", "--time-limit", 60 }
  assert_equal(status, 0)
  assert_equal(out:match("hash: (%x+)\n$"), plain:hash(), "their recording")

  local played = launch(scene, { seed = 5, time_limit = 60 })
  local monkey = new_monkey(played, file, 5)
  monkey:play(ticks // 2)
  monkey:edit()
  monkey:play(ticks // 2)
  played:record(folder:path("ours.orrery"))
  assert_equal(hash_there(folder, "replay", "ours.orrery"), played:hash(), "our recording")
end

for name in shell.run("ls " .. shell.quote(shell.root .. "/scripts/scenes")):gmatch("([^\n]+)%.lua\n") do
  test(name .. " is the same game", function() compare(name, name .. ".lua", ticks_of(name)) end)
end

test(
  "so is a scene that uses the rest of the API",
  function() compare(shell.root .. "/tests/e2e/medley", "main.lua", ticks_of("medley")) end
)

test(
  "so is one of maps, characters, shapes, paths and prediction",
  function() compare(shell.root .. "/tests/systems/level", "main.lua", ticks_of("level")) end
)

test("what the C library does for Lua is the same", function()
  local folder <close> = shell.folder {
    ["main.lua"] = [[
      local NUMBERS = { 0.0, -0.0, 1.0, -1.5, 0.1, 2.5, 1e15, 1e100, 1e-310, 5e-324, 1 / 0, 0 / 0, -(0 / 0) }
      function scene.init()
        for _, n in ipairs(NUMBERS) do
          print(n, ("%a %A %.3a %.0a %+12a"):format(n, n, n, n, n))
          print(("%q %g %e %.0f %5.2f %.17g"):format(n, n, n, n, n, n))
          print(n % 0.3, n // 0.7, math.fmod(n, 7), math.sqrt(n), math.modf(n))
        end
        print(tonumber("0x1.8p-1070"), tonumber("2.2250738585072011e-308"))
        print(tonumber("1e400"), tonumber("inf"))
        print("a" < "B", "é" < "z", ("é\xe9"):upper(), ("\xe9\xa0"):find("[%a%s]"))
        print(("%5s|%-5x|"):format("é", 255))
        print((("a"):rep(1e6) .. "b"):find(("a"):rep(5e5) .. "b", 1, true))
        print(("abc"):find("", 4, true), ("ab\255c"):find("\255c", 1, true), ("ab"):find("abc", 1, true))
        print(os.date("%c %F %T", -86400), ("%p"):format(1))
      end]],
  }
  local _, expected = folder:run { "--headless", "--ticks", 1 }
  shell.assert_has(expected, "0x1.8p+0")
  local lines = other.run(folder, { "--headless", "--ticks", 1 }):gmatch("[^\n]*\n")
  for line in expected:gmatch("[^\n]*\n") do
    assert_equal(lines(), line)
  end
end)

test("a sound lasts as many ticks, in every format", function()
  local folder <close> = shell.folder {
    ["main.lua"] = [[
      local sounds, ticks = {}, 0
      function scene.init()
        for i, format in ipairs { "wav", "ogg", "opus", "flac", "mp3" } do
          sounds[i] = audio.play("tone." .. format)
        end
      end
      function scene.update()
        ticks = ticks + 1
        if ticks == 29 or ticks == 32 then
          for _, sound in ipairs(sounds) do print(sound.playing) end
        end
      end]],
  }
  shell.run(
    ("cp %s/* %s"):format(shell.quote(shell.root .. "/tests/systems/sounds"), shell.quote(folder.top))
  )
  local _, expected = folder:run { "--headless", "--ticks", 32, "--hash" }
  shell.assert_has(expected, ("true\n"):rep(5) .. ("false\n"):rep(5))
  assert_equal(other.run(folder, { "--headless", "--ticks", 32, "--hash" }), expected)
end)
