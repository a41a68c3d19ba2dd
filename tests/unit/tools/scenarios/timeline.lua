local kit = ...
local test, equal, near = kit.test, kit.equal, kit.near

local NOW, BEFORE = 0x62dbd6, 0xff9e64

-- Paused at tick 120, after a jump on tick 61.
local function after_a_jump()
  local window = kit.open(kit.JUMPER)
  window:run(59)
  window:key("space")
  window:run(59)
  window:key("f6")
  equal(window:status().tick, 120)
  return window
end

local function step_back(window, ticks)
  for _ = 1, ticks do
    window:key("f7")
  end
end

-- The bar runs from the speed button to the time.
local function bar(window)
  local speed = window:find("1×")
  local left, right = speed.x + speed.w / 2 + 28, window:beside("1×").x - 14
  return function(share) return left + share * (right - left), speed.y end
end

local function peak(window, color)
  for _, mark in ipairs(window:marks()) do
    if mark.color == color and mark.points and mark.points > 20 then
      local ground, above = select(2, window:to_window(0, 480)), select(2, window:to_window(0, 479))
      return (ground - mark.top) / (ground - above)
    end
  end
end

test("pause, a step either way, and play", function()
  local window = after_a_jump()
  local hash = window:hash()
  window:run(5)
  window:key("f7", "f7")
  window:expect("tick 118")
  window:key("f8", "f8")
  equal(window:hash(), hash)
  window:key("f8")
  equal(window:status().tick, 121)
  window:key("f6")
  equal(window:status().mode, "live")
  assert(not window:shows("LIVE"))
end)

test("a held key rewinds at the speed of play, and stops when it is let go", function()
  local window = after_a_jump()
  window:down("f7")
  window:run(30)
  local tick = window:status().tick
  window:send("down", "f7", 0, 0, 0, true)
  window:run(30)
  near(tick - window:status().tick, 30, 1)
  window:up("f7")
  tick = window:status().tick
  window:run(30)
  equal(window:status().tick, tick)
end)

test("slow motion halves the speed three times", function()
  local window = kit.open(kit.JUMPER)
  for _, ticks in ipairs { 8, 4, 2, 16 } do
    window:key("shift+f8")
    local tick = window:status().tick
    window:run(16)
    equal(window:status().tick - tick, ticks)
  end
end)

test("from the past, the recorded input jumps again and live play does not", function()
  for key, jumps in pairs { ["shift+f6"] = 1, f6 = 0 } do
    local window = after_a_jump()
    step_back(window, 70)
    window:key(key)
    window:run(80)
    equal(window:status().mode, "live")
    equal(window:number("stats.jumps"), jumps)
  end
end)

test("the bar scrubs, and a shift-drag loops a span whose ends can be moved", function()
  local window = after_a_jump()
  local at = bar(window)
  window:click_at(at(0.25))
  equal(window:status().tick, 30)
  window:move(at(0.4))
  window:down("shift+mouse1")
  window:move(at(0.75))
  window:up("mouse1")
  window:run(100)
  local status = window:status()
  equal(("%s %d %d"):format(status.mode, status.loop_first, status.loop_last), "looping 48 90")
  window:down("mouse1")
  window:move(at(0.9))
  window:up("mouse1")
  equal(window:status().loop_last, 108)

  -- Beyond the present there is now only recorded input, which is simulated to get there.
  window:move(at(1))
  window:down("mouse1")
  window:await(function() return window:status().tick == 120 end, "end")
  window:up("mouse1")
  equal(window:number("stats.jumps"), 1)
end)

test("all of a long history can be reached", function()
  local window = kit.open("")
  window:run(2999)
  window:key("f6")
  local at = bar(window)
  window:click_at(at(0.5))
  equal(window:status().tick, 3000 - 600)
  local x, y = at(0.1)
  window:click_at(x, y + 14)
  near(window:status().tick, 300, 1)
end)

test("ghosts show the jump before an edit and after it, at the heights of v^2 / 2g", function()
  local window = after_a_jump()
  step_back(window, 70)
  window:expect("Click a body")
  window:click_scene(400, 480)
  window:run(2)
  near(peak(window, NOW), 400 ^ 2 / 2000, 1.5)
  equal(peak(window, BEFORE), nil)
  kit.edit("main.lua", "vec(0, 1000)", "vec(0, 500)")
  window:expect("before the edit")
  near(peak(window, NOW), 400 ^ 2 / 1000, 1.5)
  near(peak(window, BEFORE), 400 ^ 2 / 2000, 1.5)
  window:key("f6")
  equal(peak(window, NOW), nil)
end)

test("a ghost has a gap where its body is teleported", function()
  local window = kit.open([[
    function scene.init() ball = world.circle { radius = 30, pos = vec(400, 400), vx = 120 } end
    function scene.update() if scene.tick == 50 then ball:teleport(400, 200) end end]])
  window:run(10)
  window:key("f6")
  window:click_scene(420, 400)
  window:run(2)

  local stretches = 0
  for _, mark in ipairs(window:marks()) do
    if mark.color == NOW and mark.points and mark.points > 20 then stretches = stretches + 1 end
  end
  equal(stretches, 2)
end)

test("in a loop, a slider's whole drag is compared with the path before it", function()
  local window = after_a_jump()
  step_back(window, 70)
  window:click_scene(400, 480)
  window:key("f9", "f10")
  local name = window:find("JUMP")
  local function at(value) return name.x + 6 + (value - 100) / 800 * 236, name.y + 18 end
  window:move(at(400))
  window:down("mouse1")
  for _, value in ipairs { 500, 700, 600 } do
    window:move(at(value))
    window:await(function() return math.abs((peak(window, NOW) or 0) - value ^ 2 / 2000) < 2 end, "new path")
  end
  window:up("mouse1")
  window:run(150)
  equal(window:status().mode, "looping")
  near(peak(window, NOW), 600 ^ 2 / 2000, 2)
  near(peak(window, BEFORE), 400 ^ 2 / 2000, 1.5)
end)

test("a rerun shows an edit to init under the same input, and a restart forgets that input", function()
  local window = after_a_jump()
  window:key("f6")
  kit.edit("main.lua", "x = 400", "x = 300")
  window:expect("restart")
  window:key("shift+f5")
  window:run(130)
  equal(window:eval("ball.x, stats.jumps"), "300.0, 1")
  window:key("f5")
  window:run(130)
  equal(window:eval("ball.x, stats.jumps"), "300.0, 0")
end)

test("a saved recording plays to the same hash, and can be scrubbed and played again", function()
  local window = after_a_jump()
  local replay = kit.replay(window)
  replay:expect("REPLAY")
  replay:expect("PAUSED")
  equal(replay:hash(), window:hash())
  replay:click_at(bar(replay)(0.25))
  replay:key("f6")
  equal(replay:status().mode, "playing")
  replay:expect("PAUSED")
  equal(replay:hash(), window:hash())
  replay:key("f5")
  equal(replay:status().tick, 1)
  replay:click("Take over")
  equal(replay:status().mode, "live")
end)
