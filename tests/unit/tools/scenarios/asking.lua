local kit = ...
local test, equal, near = kit.test, kit.equal, kit.near

local NOW, BEFORE, FAN = 0x62dbd6, 0xff9e64, 0xc9a2ff

-- It runs at 180 pixels a second.
local RUNNER = [[
scene.config { api = 2, width = 800, height = 600 }
world.gravity = vec(0, 1000)
local JUMP = tweak(400, 100, 900)
local START = tweak(100, 0, 200)
local ball

function scene.init()
  world.box { 0, 500, 800, 100, friction = 0 }
  ball = world.circle { x = START, y = 490, vx = 180, radius = 10, bounce = 0, friction = 0 }
end

function scene.update()
  if input.pressed("space") then ball.vy = -JUMP end
end
]]

-- Paused at tick 30 with the ball chosen. It jumps on tick 61, and the input ends at tick 150.
local function before_a_jump(source)
  local window = kit.open(source or RUNNER)
  window:run(59)
  window:key("space")
  window:run(89)
  window:key("f6", "f10")
  for _ = 1, 120 do
    window:key("f7")
  end
  equal(window:status().tick, 30)
  window:click_scene(190, 490)
  window:run(2)
  return window
end

-- The heights of the paths of one colour, the lowest first.
local function peaks(window, color)
  local ground, above = select(2, window:to_window(0, 490)), select(2, window:to_window(0, 489))
  local all = {}
  for _, mark in ipairs(window:marks()) do
    local is_path = mark.color == color and mark.points and mark.points > 20
    if is_path then all[#all + 1] = (ground - mark.top) / (ground - above) end
  end
  table.sort(all)
  return all
end

local function drag(window, from_x, from_y, to_x, to_y)
  window:move(window:to_window(from_x, from_y))
  window:down("mouse1")
  window:move(window:to_window(to_x, to_y))
  window:let_go()
end

local function written(name) return tonumber(kit.read("main.lua"):match(name .. " = tweak%((.-),")) end

local function slow_down(window)
  window:tamper 'require("tools.asking.progress").slice = function() return 1e-5 end'
end

test("a held slider fans out its range, at the heights of v^2 / 2g, and leaves no trace", function()
  for _, keys in ipairs { {}, { "f9" } } do
    local window = before_a_jump()
    local hash = window:hash()
    window:key(table.unpack(keys))
    window:hold_slider("JUMP", 0.375)
    window:await(function() return #peaks(window, FAN) == 9 end, "fan")
    for i, peak in ipairs(peaks(window, FAN)) do
      near(peak, (100 * i) ^ 2 / 2000, 1.5)
    end
    window:expect("other values of JUMP")
    window:let_go()
    equal(#peaks(window, FAN), 0)
    equal(kit.read("main.lua"), RUNNER)
    assert(keys[1] or window:hash() == hash and not window:shows("edited"))
  end
end)

test("the fan says so when a slider changes nothing, and values that fail get no path", function()
  local window = before_a_jump(RUNNER .. "local IDLE = tweak(4, 0, 8)\nassert(JUMP < 750)")
  window:hold_slider("IDLE", 0.5)
  window:expect("IDLE does not change it")
  window:let_go()
  window:hold_slider("JUMP", 0.375)
  window:await(function() return window:shows("| 600 |") and #peaks(window, FAN) == 7 end, "fan")
  equal(window:status().mode, "paused")
  assert(not window:shows("assertion"))
end)

-- The jump starts at x = 280. After half a second it is at x = 370, and v / 2 - 125 high.
test("dragging the path finds the value that gets there, or says that none does", function()
  local window = before_a_jump()
  drag(window, 370, 415, 370, 290)
  window:expect("Click the name of the slider")
  window:click("JUMP")
  drag(window, 370, 415, 370, 290)
  window:expect("saved to main.lua:3")
  window:run(2)
  local found = written("JUMP")
  near(found, 650, 3)
  near(peaks(window, NOW)[1], found ^ 2 / 2000, 1.5)
  near(peaks(window, BEFORE)[1], 400 ^ 2 / 2000, 1.5)

  local hash = window:hash()
  drag(window, 370, 290, 442, 35)
  window:expect("No JUMP from 100 to 900 gets there. The nearest, 900, misses by ")
  near(tonumber(window:screen():match("misses by (%S+)")), 490 - 900 ^ 2 / 2000 - 35, 1.5)
  equal(written("JUMP"), found)
  equal(window:hash(), hash)
end)

test("a value that only init uses has a fan, and can be found", function()
  local window = before_a_jump()
  window:click("START")
  drag(window, 352, 410, 412, 410)
  window:expect("saved to main.lua:4")
  near(written("START"), 160, 1)
  window:await(function() return window:number("ball.x") > 200 end, "rerun")
  near(window:number("ball.x"), written("START") + 90, 1e-3)
end)

test("a long search shows its progress, and Esc cancels it", function()
  local window = before_a_jump()
  slow_down(window)
  window:click("JUMP")
  drag(window, 370, 415, 370, 290)
  window:expect("Looking for the JUMP that gets there")
  assert(window:key("escape"))
  window:run(30)
  assert(not window:shows("Looking") and not window:key("escape"))
  equal(kit.read("main.lua"), RUNNER)
end)

test("while paused or looping, an edit that only init uses runs the game again to the same tick", function()
  local window = before_a_jump()
  window:hold_slider("START", 0.25)
  window:let_go()
  window:expect("Ran again from the start")
  window:await(function() return window:status().tick == 30 end, "tick 30")
  window:run(2)
  near(window:number("ball.x"), 140, 1e-3)
  window:run(2)
  equal(window:status().tick, 30)
  equal(window:status().mode, "paused")
  assert(not window:shows("a restart will show"))
  window:expect("before the edit")
  near(peaks(window, NOW)[1], 400 ^ 2 / 2000, 1.5)

  window:key("f9")
  kit.edit("main.lua", "vx = 180", "vx = 60")
  window:await(
    function() return window:number("ball.vx") < 61 and window:status().mode == "looping" end,
    "loop"
  )
  window:await(function() return window:status().tick == 85 end, "the top of the jump")
  near(window:number("ball.x"), 50 + 85, 1e-3)
  near(window:number("ball.y"), 410, 1)
end)

test("a long rerun shows its progress, and can be cancelled without losing the input", function()
  local window = before_a_jump()
  slow_down(window)
  kit.edit("main.lua", "vx = 180", "vx = 60")
  window:expect("Running again from the start")
  window:key("escape")
  local tick = window:status().tick
  window:run(5)
  assert(tick < 30 and window:status().tick == tick)
  window:key("shift+f6")
  window:await(function() return window:number("ball.y") < 420 end, "the jump")
end)

-- The runner, with another rule in place of its jump.
local GATE = RUNNER:gsub('if input.pressed%("space"%) then ball.vy = %-JUMP end', "%%s")

test("a press has the window within which the outcome is the same", function()
  local rule = 'if input.pressed("space") and scene.tick >= 59 and scene.tick <= 62 then %s end'
  local outcomes = { "ball.vx = 240", "ball:remove()", 'scene.watch("coins", 1)' }
  for _, outcome in ipairs(outcomes) do
    local window = before_a_jump(GATE:format(rule:format(outcome)))
    window:key("shift+f10")
    window:expect("Loop a span")
    window:key("f9")
    window:expect("| 4-tick window | space | at 0:01.01 | 2 early, 1 late |")

    window:await(function() return window:status().tick == 100 end, "a tick after the press")
    window:key("f6")
    kit.edit("main.lua", "<= 62", "<= 99")
    window:expect("| 18+-tick window | space | at 0:01.01 | 2 early, 15 late |")
  end
end)

test("a press is moved with its release", function()
  local rule = 'if input.down("space") then ball.x = ball.x + 100 end'
  local window = kit.open(GATE:format(rule))
  window:run(20)
  window:down("space")
  window:run(2)
  window:up("space")
  window:run(5)
  window:key("f6")
  window:click_scene(window:number("ball.x"), 490)
  window:key("f9", "shift+f10")
  window:expect("| space | at 0:00.36 | 15 early, 5 late |")
end)

test("a plot's scale is whole even for a load of millions", function()
  local window =
    kit.open 'function scene.update() scene.watch("load", scene.tick > 2 and 14440634 or -3029422) end'
  window:run(9)
  window:expect("| 1.44e7 |")
  window:expect("| -3.03e6 |")
end)

test("a watched number gets a plot, and a watched vec a ghost that can be dragged", function()
  local window = kit.open [[
    scene.config { width = 800, height = 600 }
    local RISE = tweak(1.0, 0, 3)
    local kite = vec(100, 490)
    function scene.update()
      kite = kite + vec(2, -RISE)
      scene.watch("kite", kite)
      scene.watch("double", 2 * scene.tick)
    end]]
  window:run(9)
  window:expect("| 20 | double |")
  window:key("f6", "f7", "f10")
  window:expect("| 18 | double |")
  window:expect("| kite |")
  near(peaks(window, NOW)[1], 9 + 180, 0.5)

  drag(window, 318, 381, 318, 281)
  window:expect("saved to")
  near(written("RISE"), 2, 0.021)
  window:eval("scene.update = nil scene.watch('double', nil)")
  window:run(2)
  assert(not window:shows("double"))
end)

test("a value that the layout uses has a fan, which leaves the level as it was", function()
  local window = before_a_jump(RUNNER .. [[
    local ROOF = tweak(200, 0, 400)
    function scene.layout() world.box { 0, ROOF, 800, 50, bounce = 0, friction = 0 } end]])
  local hash = window:hash()
  window:hold_slider("ROOF", 0.5)
  window:await(function() return #peaks(window, FAN) == 9 end, "fan")
  -- Only the lowest roof is in the way: its underside is 30 pixels above the ball.
  near(peaks(window, FAN)[1], 30, 1.5)
  near(peaks(window, FAN)[3], 400 ^ 2 / 2000, 1.5)
  window:let_go()
  equal(window:hash(), hash)
end)
