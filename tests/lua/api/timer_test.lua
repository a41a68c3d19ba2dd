-- Timers, tasks and tweens.
local support = require "support"
local play, refuses = support.play, support.refuses

-- `note(x)` logs "x@tick".
local function started(init, top_level)
  return play(([[
    log = {}
    function note(what) log[#log + 1] = what .. "@" .. scene.tick end
    function noting(what) return function() note(what) end end
    %s
    function scene.init() %s end
  ]]):format(top_level or "", init))
end

local function log_after(game, ticks)
  game:step(ticks)
  return table.concat(game:eval("log"), " ")
end

test("timers fire on their tick, in the order they were set", function()
  local game = started [[
    timer.after(1, noting "second")
    timer.every(0.25, noting "beat")
    timer.after(0, noting "soon")
    timer.after(0.5, noting "half")
  ]]
  assert_equal(log_after(game, 60), "soon@1 beat@15 half@30 beat@30 beat@45 second@60 beat@60")
end)

test("a repeating timer neither drifts nor falls behind", function()
  local game = started [[
    counts = { 0, 0, 0, 0 }
    for i, seconds in ipairs { 0.1, 0.07, 0.005, 0 } do
      timer.every(seconds, function() counts[i] = counts[i] + 1 end)
    end
  ]]
  game:step(70 * 60)
  assert_equal(game:eval("counts"), { 700, 1000, 14000, 4200 })
end)

test("a timer set by a timer waits for the next tick", function()
  local game = started("local function again() note 'x' timer.after(0, again) end again()")
  assert_equal(log_after(game, 3), "x@0 x@1 x@2 x@3")
end)

test("any set of timers fires in order of time, but for those cancelled", function()
  local game = started [[
    late, fired, expected = 0, 0, 0
    local handles = {}
    for i = 1, 2000 do
      local tick = random.int(1, 100)
      handles[i] = timer.after(tick / 60, function()
        fired = fired + 1
        if scene.tick ~= tick then late = late + 1 end
      end)
      if random.chance(0.5) then random.pick(handles):cancel() end
    end
    for _, handle in ipairs(handles) do expected = expected + (handle.active and 1 or 0) end
  ]]
  game:step(100)
  assert(game:eval("expected > 1000 and expected < 1500"))
  assert_equal(game:eval("{ fired - expected, late }"), { 0, 0 })
end)

test("a timer can cancel itself or one that is due with it", function()
  local game = started [[
    once = timer.every(0.05, function() note "once" once:cancel() other:cancel() end)
    other = timer.after(0.05, noting "other")
  ]]
  assert_equal(log_after(game, 10), "once@3")
  assert_equal(game:eval("once:cancel() return { once.active, other.active }"), { false, false })
end)

test("time_scale slows and stops all but unscaled timers", function()
  local game = started [[
    world.time_scale = 0.5
    timer.every(0.05, noting "scaled")
    timer.after(0.05, noting "unscaled", { unscaled = true })
  ]]
  assert_equal(log_after(game, 6), "unscaled@3 scaled@6")
  game:eval [[
    log, world.time_scale, box = {}, 0, { a = 0, b = 0 }
    timer.after(0, noting "frozen")
    timer.every(0, noting "frozen")
    timer.tween(box, 0.1, { a = 1 })
    timer.task(function()
      timer.wait(timer.tween(box, 0.1, { b = 1 }, nil, { unscaled = true }))
      note "menu"
    end, { unscaled = true })
  ]]
  assert_equal(log_after(game, 20), "menu@12")
  assert_equal(game:eval("box"), { a = 0, b = 1 })
end)

test("a body's timers get the body, and end with it", function()
  local game = started [[
    ball = world.circle { name = "ball" }
    handles = {
      ball:every(0.05, function(self) note(self.name) end),
      ball:after(1, error),
      ball:start_task(function(self) note(self.name) timer.wait(1) error() end),
      timer.tween(ball, 1, { x = 60 }, "linear"),
    }
  ]]
  game:step(6)
  assert_equal(
    game:eval("ball:remove() for _, h in ipairs(handles) do if h.active then return h end end"),
    nil
  )
  assert_equal(log_after(game, 70), "ball@0 ball@3 ball@6")
  assert_near(game:eval("ball.x"), 6)
end)

test("a task starts at once, and waits for times, ticks and other timers", function()
  local game = started [[
    task = timer.task(function()
      note "start"
      timer.wait(0.5) note "half"
      timer.wait() note "tick"
      coroutine.yield() note "yield"
      timer.wait(timer.after(0.1, noting "timer")) note "waited"
      timer.wait(timer.tween({ x = 0 }, 0.1, { x = 1 })) note "tweened"
      timer.wait(timer.task(function() timer.wait(0.1) end)) note "joined"
      timer.wait(timer.task(function() end)) note "done"
    end)
  ]]
  assert_equal(
    log_after(game, 60),
    "start@0 half@30 tick@31 yield@32 timer@38 waited@38 tweened@44 joined@50 done@50"
  )
  assert_equal(game:eval("task.active"), false)
end)

test("a cancelled task stops, and wakes what waits for it", function()
  local game = started [[
    long = timer.task(function() timer.wait(0.1) note "long" end)
    timer.task(function() timer.wait(long) note "woken" end)
    timer.task(function() timer.wait(long) note "never" end):cancel()
    timer.after(0.05, function() long:cancel() end)
  ]]
  assert_equal(log_after(game, 20), "woken@3")
end)

test("an error in a timer, task or tween names the scene's line", function()
  for _, start in ipairs {
    "timer.after(0.1, fail)",
    "timer.task(function() timer.wait(0.1) fail() end)",
    "timer.tween({ x = 0 }, 1, { x = 1 }, fail)",
  } do
    local game =
      play("local function fail() local _ = nil + 1 end\nfunction scene.init() " .. start .. " end")
    assert_error(function() game:step(10) end, "main.lua:1: attempt to perform arithmetic")
    assert(not game:error().report:find("timer.lua", 1, true))
  end
end)

test("a tween moves numbers, vecs and colors, and ends exactly", function()
  local game = started [[
    thing = { n = 0.1, v = vec(0, 0), c = "black" }
    tween = timer.tween(thing, 1, { n = 0.7, v = vec(10, 20), c = "white" }, "linear")
    timer.tween(camera, 1, { zoom = 3 })
  ]]
  game:step(12)
  assert_near(game:eval("thing"), { n = 0.22, v = vec(2, 4), c = color.rgb(0.2, 0.2, 0.2) })
  assert_near(game:eval("camera.zoom"), 1 + 2 * (2 * 0.2 ^ 2))
  game:step(48)
  assert_equal(game:eval("{ thing, tween.active }"), { { n = 0.7, v = vec(10, 20), c = "white" }, false })
end)

test("a newer tween takes over a field, and leaves the others moving", function()
  local game = started("thing = { x = 0, y = 0 } timer.tween(thing, 1, { x = 60, y = 60 }, 'linear')")
  game:step(30)
  game:eval("back = timer.tween(thing, 0.25, { x = 0 }, 'linear')")
  game:step(5)
  assert_near(game:eval("back:cancel() return thing"), { x = 20, y = 35 })
  game:step(60)
  assert_near(game:eval("thing"), { x = 20, y = 60 })
end)

test("a tween that has lost all its fields ends", function()
  local game =
    started("thing = { x = 0 } first = timer.tween(thing, 9, { x = 1 }) timer.tween(thing, 0.1, { x = 2 })")
  assert_equal(game:eval("first.active"), false)
  game:step(30)
  assert_equal(game:eval("thing.x"), 2)
end)

test("a tween that starts while others move and end is not lost", function()
  local game = started [[
    a, b, c = { x = 0 }, { x = 0 }, { x = 0 }
    timer.tween(a, 0, { x = 1 })
    timer.tween(a, 0, {})
    timer.tween(b, 1, { x = 60 }, function(share)
      late = late or timer.tween(c, 1, { x = 60 }, "linear")
      return share
    end)]]
  game:step(31)
  assert_near(game:eval("{ a.x, b.x, c.x }"), { 1, 31, 30 })
end)

test("easings follow Penner's equations", function()
  local t = 0.75
  local expected = {
    linear = t,
    quad_in = t ^ 2,
    quad_out = t * (2 - t),
    cubic_in_out = 1 - (2 - 2 * t) ^ 3 / 2,
    sine_out = math.sin(t * math.pi / 2),
    expo_in = 2 ^ (10 * (t - 1)),
    back_out = 1 + 2.70158 * (t - 1) ^ 3 + 1.70158 * (t - 1) ^ 2,
    elastic_out = 1 + 2 ^ (-10 * t) * math.sin((10 * t - 0.75) * 2 * math.pi / 3),
    bounce_out = 7.5625 * (t - 2.25 / 2.75) ^ 2 + 0.9375,
  }
  local game = started("shares = {}")
  for name in pairs(expected) do
    game:eval(("shares.N = 0 timer.tween(shares, 1, { N = 1 }, 'N')"):gsub("N", name) .. "")
  end
  game:step(45)
  -- The exponential ones are shifted by up to 1/1024, so as to start and end without a jump.
  assert_near(game:eval("shares"), expected, 1 / 1024)
end)

test("a tween stops at an engine field's limits", function()
  local game = started [[
    ball = world.circle { glow = 1 }
    timer.tween(ball, 1, { radius = 0, glow = 0 }, "elastic_out")
    timer.tween(world, 0.5, { time_scale = 0 }, "back_out", { unscaled = true })
    timer.after(0.6, function() world.time_scale = 1 end, { unscaled = true })
  ]]
  game:step(120)
  assert_equal(game:eval("{ ball.radius, ball.glow }"), { 0.001, 0 })
end)

test("timers, tasks and tweens rewind with the game", function()
  local game = started [[
    thing = { x = 0 }
    timer.every(0.1, noting "beat")
    timer.task(function()
      while true do timer.wait(timer.tween(thing, 0.3, { x = random.range(0, 9) })) end
    end)
  ]]
  local log, hash = log_after(game, 100), game:hash()
  game:rewind(53)
  assert_equal({ log_after(game, 53), game:hash() }, { log, hash })
end)

test("bad timers are refused", function()
  local setup = [[thing = { x = 0, name = 'a' }
      function scene.init() handle, body = timer.after(1, print), world.circle() end]]
  refuses(setup, {
    { "timer.after(-1, print)", "the time must be 0 or more seconds, not -1" },
    { "timer.every(0 / 0, print)", "not NaN" },
    { "timer.after(print, 1)", "not a function" },
    { "timer.after(1)", "must be a function, not nil" },
    { "timer.after(1, print, { unscald = true })", "did you mean 'unscaled'?" },
    { "timer.after(1, body.remove)", "remove needs its body" },
    { "timer.task(5)", "must be a function" },
    { "timer.wait(1)", "only inside timer.task" },
    { "handle.cancel()", "call it with ':'" },
    { "handle.active = false", "cancel" },
    { "timer.tween(nil, 1, {})", "the target" },
    { "timer.tween(vec(0, 0), 1, { x = 1 })", "not a vec" },
    { "timer.tween(thing, 1, { y = 1 })", "the target's y must be a number, not nil" },
    { "timer.tween(thing, 1, { x = math.huge })", "the goal for x" },
    { "timer.tween(thing, 1, { name = 'b' })", "'a': use a CSS name" },
    { "timer.tween(thing, 1, { x = 1 }, 'quad_ot')", "did you mean 'quad_out'?" },
    { "timer.tween(thing, 1, { x = 1 }, 'outQuad')", "quad_out" },
    { "timer.tween(scene, 1, { time = 1 })", "read-only" },
    { "timer.tween(world, 1, { substeps = 2 })", "whole number" },
  })
end)
