-- `--record` and `orrery replay`, from the command line.
local shell = require "shell"

local SCENE = [[
local rules = require "rules"
local ball
function scene.init()
  world.bounds()
  ball = world.circle { pos = scene.center, vel = random.direction() * 300, bounce = 1 }
  print("runs", storage.load("runs"), assets.text("motto.txt"), scene.args[1], math.random(1000000))
end
function scene.update()
  if scene.tick == 3 then storage.save("runs", (storage.load("runs") or 0) + 1) end
  if scene.tick % 10 == 0 then print(scene.tick, rules.word, ball.x) end
  if scene.args[1] == "crash" and scene.tick == 25 then error("crashed") end
  if scene.args[1] == "quit" and scene.tick == 25 then scene.quit(7) end
end
]]

local function project()
  return shell.folder {
    ["main.lua"] = SCENE,
    ["rules.lua"] = "return { word = 'old' }",
    ["motto.txt"] = "onward",
  }
end

local function record(folder, word)
  return folder:run {
    "--headless",
    "--hash",
    "--seed",
    5,
    "--ticks",
    100,
    "--record",
    "run.orrery",
    "--",
    word,
  }
end

-- Where there is no other file, and no save data.
local function replay_alone(recording, ...)
  local folder <close> = shell.folder { ["run.orrery"] = recording }
  local status, out, err = folder:run { "replay", "run.orrery", "--headless", "--hash", ... }
  assert(not os.rename(folder.data, folder.data), "the replay wrote save data")
  return status, out, err
end

test("a recording needs no other file, has the save data that was read, and writes none", function()
  local folder <close> = project()
  record(folder, "first")
  local status, out = record(folder, "second")
  assert_equal(status, 0)
  shell.assert_has(out, "runs\t1\tonward\tsecond")
  assert_equal({ replay_alone(folder:read("run.orrery")) }, { 0, out, "" })
end)

test("one run always gives the same file", function()
  local first <close> = project()
  local second <close> = project()
  record(first, "same")
  record(second, "same")
  assert(first:read("run.orrery") == second:read("run.orrery"))
end)

test("--ticks stops a replay at the game of that tick", function()
  local folder <close> = project()
  local other <close> = project()
  record(folder, "x")
  local _, out = other:run { "--headless", "--hash", "--seed", 5, "--ticks", 37, "--", "x" }
  assert_equal({ replay_alone(folder:read("run.orrery"), "--ticks", 37) }, { 0, out, "" })
end)

test("a replay ends as the run did, by an error or by quitting", function()
  for word, expected in pairs { crash = 1, quit = 7 } do
    local folder <close> = project()
    local status, out, err = record(folder, word)
    assert_equal(status, expected)
    assert_equal({ replay_alone(folder:read("run.orrery")) }, { status, out, err })
  end
end)

test("a killed process leaves a recording of all that it showed, reloads included", function()
  local folder <close> = project()
  local process <close> = folder:start { "--headless", "--realtime", "--record", "run.orrery" }
  process:expect("\told\t")
  folder:edit("rules.lua", "old", "new")
  process:expect("\tnew\t.-\n")
  process:stop("KILL")
  local status, out, err = replay_alone(folder:read("run.orrery"))
  assert_equal(status, 0)
  shell.assert_has(err, "the recording is cut short")
  assert_equal(out:sub(1, #process:out()), process:out())
end)

test("a file that cannot be played gets one line that says why", function()
  local folder <close> = project()
  record(folder, "x")
  local whole = folder:read("run.orrery")
  local middle = #whole // 2
  for message, contents in pairs {
    ["is empty"] = "",
    ["is not an Orrery recording"] = SCENE,
    ["is cut short before the game starts"] = whole:sub(1, 40),
    ["is damaged at byte"] = whole:sub(1, middle - 1) .. string.char(whole:byte(middle) ~ 4) .. whole:sub(
      middle + 1
    ),
    ["is damaged at byte " .. #whole] = whole .. whole,
    ["is in recording format 3"] = whole:sub(1, 8) .. "\3" .. whole:sub(10),
  } do
    local status, out, err = replay_alone(contents)
    assert_equal({ status, out }, { 1, "" }, message)
    assert(err:match("^orrery: run%.orrery " .. message .. "[^\n]*\n$"), err)
  end
  local status, _, err = folder:run { "replay", "missing.orrery", "--headless" }
  assert(status ~= 0)
  shell.assert_has(err, "missing.orrery: No such file")
end)

test("a recording cut in the middle plays what it has", function()
  local folder <close> = project()
  local _, whole_out = record(folder, "x")
  local status, out, err = replay_alone(folder:read("run.orrery"):sub(1, -800))
  local ticks = tonumber(err:match("it plays up to tick (%d+)\n"))
  assert(status == 0 and ticks > 10 and ticks < 100, err)
  shell.assert_has(whole_out, out:match("^(.*)hash: "))
end)

test("a replay that diverges names the first tick, and exits with 1", function()
  -- Two streams of one length, of which each record stays whole when they are spliced.
  local function stream(speed)
    local source = "function scene.init() b = world.circle {} end "
      .. ("function scene.update() if scene.tick == 43 then b.vx = %d end end"):format(speed)
    local folder <close> = shell.folder { ["main.lua"] = source }
    folder:run { "--headless", "--ticks", 100, "--record", "run.orrery" }
    return folder:read("run.orrery")
  end
  local slow, fast = stream(1), stream(2)
  local _, source_end = slow:find("end end", 1, true)
  local status, _, err = replay_alone(slow:sub(1, source_end + 4) .. fast:sub(source_end + 5))
  assert_equal({ status, err }, { 1, "the replay diverges from the recording at tick 43\n" })
end)

test("--record does not replace a file that is no recording", function()
  local folder <close> = project()
  local status, _, err = folder:run { "--headless", "--ticks", 1, "--record", "main.lua" }
  assert_equal(status, 1)
  shell.assert_has(err, "main.lua")
  assert_equal(folder:read("main.lua"), SCENE)
end)
