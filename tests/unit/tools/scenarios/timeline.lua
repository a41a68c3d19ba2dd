local kit = ...
local test, equal, near = kit.test, kit.equal, kit.near

local NOW, BEFORE = 0x62dbd6, 0xff9e64

-- Paused at tick 120, after a jump on tick 61.
local function after_a_jump()
  local desk = kit.open(kit.JUMPER)
  desk:run(59)
  desk:key("space")
  desk:run(59)
  desk:key("f6")
  equal(desk:status().tick, 120)
  return desk
end

local function step_back(desk, ticks)
  for _ = 1, ticks do
    desk:key("f7")
  end
end

-- The bar runs from the speed button to the time.
local function bar(desk)
  local speed = desk:find("1×")
  local left, right = speed.x + speed.w / 2 + 28, desk:beside("1×").x - 14
  return function(share) return left + share * (right - left), speed.y end
end

local function peak(desk, color)
  for _, mark in ipairs(desk:marks()) do
    if mark.color == color and mark.points and mark.points > 20 then
      local ground, above = select(2, desk:to_window(0, 480)), select(2, desk:to_window(0, 479))
      return (ground - mark.top) / (ground - above)
    end
  end
end

test("pause, a step either way, and play", function()
  local desk = after_a_jump()
  local hash = desk:hash()
  desk:run(5)
  desk:key("f7", "f7")
  desk:expect("tick 118")
  desk:key("f8", "f8")
  equal(desk:hash(), hash)
  desk:key("f8")
  equal(desk:status().tick, 121)
  desk:key("f6")
  equal(desk:status().mode, "live")
  assert(not desk:shows("LIVE"))
end)

test("a held key rewinds at the speed of play, and stops when it is let go", function()
  local desk = after_a_jump()
  desk:down("f7")
  desk:run(30)
  local tick = desk:status().tick
  desk:send("down", "f7", 0, 0, 0, true)
  desk:run(30)
  near(tick - desk:status().tick, 30, 1)
  desk:up("f7")
  tick = desk:status().tick
  desk:run(30)
  equal(desk:status().tick, tick)
end)

test("slow motion halves the speed three times", function()
  local desk = kit.open(kit.JUMPER)
  for _, ticks in ipairs { 8, 4, 2, 16 } do
    desk:key("shift+f8")
    local tick = desk:status().tick
    desk:run(16)
    equal(desk:status().tick - tick, ticks)
  end
end)

test("from the past, the recorded input jumps again and live play does not", function()
  for key, jumps in pairs { ["shift+f6"] = 1, f6 = 0 } do
    local desk = after_a_jump()
    step_back(desk, 70)
    desk:key(key)
    desk:run(80)
    equal(desk:status().mode, "live")
    equal(desk:number("stats.jumps"), jumps)
  end
end)

test("the bar scrubs, and a shift-drag loops a span whose ends can be moved", function()
  local desk = after_a_jump()
  local at = bar(desk)
  desk:click_at(at(0.25))
  equal(desk:status().tick, 30)
  desk:move(at(0.4))
  desk:down("shift+mouse1")
  desk:move(at(0.75))
  desk:up("mouse1")
  desk:run(100)
  local status = desk:status()
  equal(("%s %d %d"):format(status.mode, status.loop_first, status.loop_last), "looping 48 90")
  desk:down("mouse1")
  desk:move(at(0.9))
  desk:up("mouse1")
  equal(desk:status().loop_last, 108)

  -- Beyond the present there is now only recorded input, which is simulated to get there.
  desk:move(at(1))
  desk:down("mouse1")
  desk:await(function() return desk:status().tick == 120 end, "end")
  desk:up("mouse1")
  equal(desk:number("stats.jumps"), 1)
end)

test("all of a long history can be reached", function()
  local desk = kit.open("")
  desk:run(2999)
  desk:key("f6")
  local at = bar(desk)
  desk:click_at(at(0.5))
  equal(desk:status().tick, 3000 - 600)
  local x, y = at(0.1)
  desk:click_at(x, y + 14)
  near(desk:status().tick, 300, 1)
end)

test("ghosts show the jump before an edit and after it, at the heights of v^2 / 2g", function()
  local desk = after_a_jump()
  step_back(desk, 70)
  desk:expect("Click a body")
  desk:click_scene(400, 480)
  desk:run(2)
  near(peak(desk, NOW), 400 ^ 2 / 2000, 1.5)
  equal(peak(desk, BEFORE), nil)
  kit.edit("main.lua", "vec(0, 1000)", "vec(0, 500)")
  desk:expect("before the edit")
  near(peak(desk, NOW), 400 ^ 2 / 1000, 1.5)
  near(peak(desk, BEFORE), 400 ^ 2 / 2000, 1.5)
  desk:key("f6")
  equal(peak(desk, NOW), nil)
end)

test("in a loop, a slider's whole drag is compared with the path before it", function()
  local desk = after_a_jump()
  step_back(desk, 70)
  desk:click_scene(400, 480)
  desk:key("f9", "f10")
  local name = desk:find("JUMP")
  local function at(value) return name.x + 6 + (value - 100) / 800 * 236, name.y + 18 end
  desk:move(at(400))
  desk:down("mouse1")
  for _, value in ipairs { 500, 700, 600 } do
    desk:move(at(value))
    desk:await(function() return math.abs((peak(desk, NOW) or 0) - value ^ 2 / 2000) < 2 end, "new path")
  end
  desk:up("mouse1")
  desk:run(150)
  equal(desk:status().mode, "looping")
  near(peak(desk, NOW), 600 ^ 2 / 2000, 2)
  near(peak(desk, BEFORE), 400 ^ 2 / 2000, 1.5)
end)

test("a rerun shows an edit to init under the same input, and a restart forgets that input", function()
  local desk = after_a_jump()
  kit.edit("main.lua", "x = 400", "x = 300")
  desk:expect("restart")
  desk:key("shift+f5")
  desk:run(130)
  equal(desk:eval("ball.x, stats.jumps"), "300.0, 1")
  desk:key("f5")
  desk:run(130)
  equal(desk:eval("ball.x, stats.jumps"), "300.0, 0")
end)

test("a saved recording plays to the same hash, and can be scrubbed and played again", function()
  local desk = after_a_jump()
  local replay = kit.replay(desk)
  replay:expect("REPLAY")
  replay:expect("PAUSED")
  equal(replay:hash(), desk:hash())
  replay:click_at(bar(replay)(0.25))
  replay:key("f6")
  equal(replay:status().mode, "playing")
  replay:expect("PAUSED")
  equal(replay:hash(), desk:hash())
  replay:key("f5")
  equal(replay:status().tick, 1)
  replay:click("Take over")
  equal(replay:status().mode, "live")
end)
