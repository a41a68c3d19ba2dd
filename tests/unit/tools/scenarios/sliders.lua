local kit = ...
local test, equal = kit.test, kit.equal

local open = kit.opener "f10"

local function slide(window, name, share)
  window:hold_slider(name, share)
  window:let_go()
end

test("a drag applies live, letting go saves, and the run replays", function()
  local window = open(kit.JUMPER .. "local DOUBLE = JUMP * 2\n")
  local before = kit.read("main.lua")
  window:hold_slider("JUMP", 0.75)
  window:await(function() return window:eval("JUMP, DOUBLE") == "700, 1400" end, "new value")
  equal(kit.read("main.lua"), before)
  window:move(5000, 0)
  window:up("mouse1")
  window:expect("JUMP 400 -> 900, saved to main.lua:3")
  equal(kit.read("main.lua"), (before:gsub("tweak%(400", "tweak(900")))
  window:key("space")
  window:run(20)
  assert(not window:shows("Reloaded"))
  window:key("f6")
  local replay = kit.replay(window)
  replay:expect("PAUSED")
  equal(replay:hash(), window:hash())
end)

test("only that literal changes: marks, line ends, other bytes and permissions are kept", function()
  local template = "\u{feff}-- tweak(1, 0, 9) \xe9\r\nlocal s = 'tweak(1, 0, 9)'\r\n"
    .. "local A, B = tweak(1, 0, 10), tweak( %s --[[1]], -10, 10 )\rlocal t = { x = 1, y = tweak(.5, 0, 1) }"
  local window = open(template:format("- 1"))
  assert(os.execute("chmod 751 main.lua"))
  window:expect("| Sliders | A | 1 | B | -1 | y | 0.5 |")
  slide(window, "B", 0.1)
  equal(kit.read("main.lua"), template:format("-8"))
  equal(io.popen("stat -c %a main.lua"):read("l"), "751")
end)

test("floats stay floats, short ranges are fine, and the ends are exact", function()
  local cases = {
    { "2.0, 0, 100", 0.5, "50.0" },
    { "1, 0, 1", 0.25, "0.25" },
    { "3, 1, 5", 0.7, "4" },
    { "0.001, 0, 0.004", 0.75, "0.003" },
    { "1, 0.125, 2.875", 1.02, "2.875" },
    { "5, -10, 10", 0.49, "0" },
    { "0x10, 0, 1000", 0.333, "330" },
    { "1.5, 0, 2 * math.pi", 0.5, "3.14" },
  }
  for _, case in ipairs(cases) do
    local window = open(("local N = tweak(%s)"):format(case[1]))
    slide(window, "N", case[2])
    equal(kit.read("main.lua"):match("%((.-),"), case[3])
    equal(window:eval("N"), case[3])
  end
end)

test("tweaks in functions and modules get sliders, and a value that is no number says so", function()
  kit.write("other.lua", "local M = {}\nM.pull = vec(0, tweak(5, 0, 10))\nreturn M")
  local window = open [[
    local other, MOST, speed = require "other", 40, 0
    local SUM = tweak(1 + 2, 0, 9)
    function scene.update() speed = tweak(10, 0, MOST) end]]
  window:expect("| SUM | Its value must be a plain literal |")
  slide(window, "M.pull", 0.8)
  slide(window, "speed", 0.75)
  equal(window:eval("other.pull.y, speed"), "8.0, 30")
  assert(kit.read("other.lua"):find("tweak(8, 0, 10)", 1, true))
end)

test("only the running scene's files have sliders", function()
  kit.write("other.lua", "world.G = tweak(1, 0, 9)")
  local window = open()
  window:eval("scene.switch('other')")
  window:expect("| Sliders | world.G | 1 |")
  assert(not window:shows("JUMP"))
end)

test("a value can be typed, and only a number is written", function()
  local window = open()
  window:click("400")
  window:enter("1) os.exit(")
  window:expect("Type a number")
  window:key("ctrl+a")
  window:enter("1234.5")
  equal(kit.read("main.lua"), (kit.JUMPER:gsub("tweak%(400", "tweak(1234.5")))
end)

test("a save from an editor during a drag wins, noticed by the watcher or not", function()
  for _, frames in ipairs { 0, 30 } do
    local window = open()
    window:hold_slider("JUMP", 0.75)
    kit.edit("main.lua", "lives = 3", "lives = 4")
    local saved = kit.read("main.lua")
    window:run(frames)
    window:up("mouse1")
    window:expect("not saved: main.lua has changed on disk")
    window:run(30)
    equal(kit.read("main.lua"), saved)
    equal(window:eval("JUMP, ball.lives"), "400, 4")
  end
end)

test("a value that the scene refuses is undone, and not saved", function()
  local source = "local N = tweak(1, 0, 10)\nassert(N < 5, 'too many')"
  local window = open(source)
  slide(window, "N", 0.9)
  window:expect("undone")
  assert(not window:shows("too many"))
  equal(kit.read("main.lua"), source)
  equal(window:eval("N"), "1")
end)

test("a replay's sliders never write to disk", function()
  local window = open()
  window:run(10)
  local replay = kit.replay(window)
  replay:key("f10")
  slide(replay, "JUMP", 0.75)
  replay:expect("for this run only")
  equal(replay:eval("JUMP"), "700")
  equal(kit.read("main.lua"), kit.JUMPER)
end)
