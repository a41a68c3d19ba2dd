-- Edits to a running game that involve the engine. tests/unit/script has those of plain Lua.
local support = require "support"
local start, edit, assert_contains = support.start, support.edit, support.assert_contains

test("a comment changes nothing, and init does not run again", function()
  local game = start [[
    local score, balls, SOUND, TINT = 0, nil, audio.synth "coin", color.hsv(0.5, 1, 1)
    local roll, best = random.range(0, 1), storage.load("best") or 0
    function scene.init()
      print("init")
      balls, roll, SOUND, TINT = { world.circle { vel = vec(9, 0) } }, -1, 1, 2
    end
    function scene.update()
      score = score + 1
      best = score
      storage.save("best", best * 2)
    end
  ]]
  game:step(57)
  local hash = game:hash()
  assert_equal(edit(game, "local score", "-- a comment\nlocal score"), "")
  assert_equal(game:hash(), hash)
  assert_equal({ game:eval("score, best, #balls, roll") }, { 57, 57, 1, -1 })
  assert_equal(game:printed(), "init\n")
end)

test("a constant and a value derived from it take effect", function()
  local game = start [[
    local SPEED = 100
    local STEP = vec(SPEED / 100, 0)
    local at = vec(0, 0)
    function scene.update() at = at + STEP end
  ]]
  game:step(3)
  assert_equal(edit(game, "= 100", "= 200"), "SPEED 100 -> 200\nSTEP vec(1, 0) -> vec(2, 0)")
  game:step(3)
  assert_equal(game:eval("at.x"), 9)
end)

test("a named function in a table, a timer and a body's hit runs the new code", function()
  local game = start [[
    local seen, held = {}, nil
    local function mark(place) seen[place] = "old" end
    local function on_timer() seen.timer = "old" end
    local function on_hit() seen.hit = "old" end
    function scene.init()
      held = { mark }
      timer.after(0.5, on_timer)
      world.circle { pos = vec(0, 0), vel = vec(100, 0), hit = on_hit }
      world.circle { pos = vec(60, 0) }
    end
  ]]
  game:step()
  game:write("main.lua", (game:read("main.lua"):gsub('"old"', '"new"')))
  game:step(60)
  game:eval("held[1]('table')")
  assert_equal(game:eval("seen"), { table = "new", timer = "new", hit = "new" })
end)

test("anonymous timers run their new bodies with their own variables", function()
  local game = start [[
    function scene.init()
      for i = 1, 2 do timer.after(i, function() print("old", i) end) end
    end
  ]]
  assert_equal(edit(game, '"old"', '"new"'), "")
  game:step(120)
  assert_equal(game:printed(), "new\t1\nnew\t2\n")
end)

test("two timers swapped and both edited never get the wrong body", function()
  local game = start [[
    function scene.init()
      timer.after(1, function() print("first") end)
      timer.after(2, function() print("second") end)
    end
  ]]
  game:write(
    "main.lua",
    [[
    function scene.init()
      timer.after(2, function() print("SECOND") end)
      timer.after(1, function() print("FIRST") end)
    end
  ]]
  )
  game:step(120)
  assert_equal(game:printed(), "FIRST\nSECOND\n")
end)

test("a waiting task finishes its old body, calls new functions, and is named", function()
  local game = start [[
    local function word() return "old word" end
    function scene.init()
      timer.task(function()
        timer.wait(1)
        print("old body", word())
      end)
    end
  ]]
  game:edit { { "main.lua", "old word", "new word" }, { "main.lua", "old body", "new body" } }
  assert_equal(#game:notes(), 1)
  assert_contains(game:notes()[1], "main.lua:3: a task or coroutine is part-way through")
  game:step(60)
  assert_equal(game:printed(), "old body\tnew word\n")
end)

test("bodies follow their kind's defaults, unless they set their own", function()
  local game = start [[
    local Ball = kind { color = "red", bounce = 0.25, speed = 1 }
    function scene.init()
      plain, spawned, assigned = Ball { x = 0 }, Ball { x = 50, color = "blue", speed = 7 }, Ball { x = 100 }
      assigned.bounce = 1
    end
  ]]
  local notes = edit(game, '"red", bounce = 0.25, speed = 1', '"green", bounce = 0.75, speed = 2')
  assert_equal(notes, 'Ball.bounce 0.25 -> 0.75\nBall.color "red" -> "green"\nBall.speed 1 -> 2')
  for name, expected in pairs {
    plain = { "green", 0.75, 2 },
    spawned = { "blue", 0.75, 7 },
    assigned = { "green", 1, 2 },
  } do
    assert_equal({ game:eval(("X.color, X.bounce, X.speed"):gsub("X", name)) }, expected, name)
  end
  edit(game, "bounce = 0.75, ", "")
  assert_equal(game:eval("plain.bounce"), 0.5)
end)

test("each body's copy of a table default follows, where the body has left it alone", function()
  local game = start [[
    local Hero = kind { stats = { speed = 1, health = 3 }, path = { 1, 2 } }
    function scene.init()
      a, b = Hero { x = 0 }, Hero { x = 50 }
      b.stats.speed, b.path[3], a.stats.health = 9, 3, 1
    end
  ]]
  edit(game, "speed = 1, health = 3 }, path = { 1, 2 }", "speed = 2, health = 3 }, path = { 5 }, bag = {}")
  assert_equal({ game:eval("a.stats, a.path") }, { { speed = 2, health = 1 }, { 5 } })
  assert_equal({ game:eval("b.stats, b.path") }, { { speed = 9, health = 3 }, { 1, 2, 3 } })
  assert(game:eval("a.bag ~= b.bag and a.bag ~= Hero.bag"))
end)

test("a kind gains and loses callbacks", function()
  local game = start [[
    local Ball = kind { ticks = 0, hits = 0 }
    function scene.init() a, b = Ball { x = 0, vx = 100 }, Ball { x = 40 } end
  ]]
  local update = "function Ball:update() self.ticks = self.ticks + 1 end\n"
  edit(game, "function scene", update .. "function Ball:hit() self.hits = self.hits + 1 end function scene")
  game:step(30)
  edit(game, update, "")
  game:step(5)
  assert_equal({ game:eval("a.ticks, a.hits, b.hits") }, { 30, 1, 1 })
end)

test("a default that does not suit a body refuses the whole reload", function()
  local game = start "local Ball = kind {}\nBall.radius = 5 local n = 1 function scene.init() a = Ball {} end"
  assert_error(function() edit(game, "5 local n = 1", "-5 local n = 2") end, "radius")
  assert_equal({ game:eval("a.radius, n") }, { 5, 1 })
end)

test("gravity at the top level takes effect, and wakes sleeping bodies", function()
  local game = start [[
    world.gravity = vec(0, 900)
    function scene.init()
      world.bounds()
      ball = world.circle { pos = vec(100, 710), bounce = 0 }
    end
  ]]
  game:step(240)
  assert_equal(edit(game, "900", "-900"), "world.gravity vec(0, 900) -> vec(0, -900)")
  game:step(30)
  assert_near(game:eval("ball.vy"), -450, 5)
end)

test("a setting that play has changed is kept until it is edited", function()
  local game = start "world.time_scale = 1 camera.zoom = 2 input.bind('jump', 'space')"
  game:eval("world.time_scale, camera.zoom = 0.5, 3")
  edit(game, "= 2 input.bind('jump', 'space')", "= 4 input.bind('jump', 'w')")
  game:press("w")
  game:step()
  assert_equal({ game:eval("world.time_scale, camera.zoom, input.down('jump')") }, { 0.5, 4, true })
end)

test("an edit that only a restart shows says so", function()
  local game = start [[
    local COUNT = 3
    local Ball = kind { bounce = 1 }
    local function anywhere() return random.in_rect(0, 0, 500, 500) end
    function scene.init()
      for _ = 1, COUNT do Ball { pos = world.find_space(10, anywhere) } end
    end
  ]]
  assert_contains(edit(game, "= 3", "= 5"), "COUNT is used only at the start, so a restart will show it")
  assert_contains(edit(game, "500, 500", "600, 600"), "main.lua:3: anywhere runs only at the start")
  assert_contains(edit(game, "(10,", "(20,"), "main.lua:4: scene.init runs only at the start")
  assert_equal(edit(game, "bounce = 1", "bounce = 0"), "Ball.bounce 1 -> 0")
  assert_equal(game:eval("world.count()"), 3)
  game:restart()
  assert_equal(game:eval("world.count()"), 5)
end)

test("two files saved together are one reload", function()
  local game = start {
    ["m.lua"] = "return {}",
    ["main.lua"] = "local m = require 'm' local v = 0 function scene.reloaded() print('reloaded', v) end",
  }
  game:edit { { "main.lua", "= 0", "= m.fresh()" }, { "m.lua", "{}", "{ fresh = function() return 7 end }" } }
  assert_equal(game:printed(), "reloaded\t7\n")
end)

test("a data file that the top level reads is a value like any other", function()
  local game =
    start { ["speed.txt"] = "1", ["main.lua"] = "local speed = tonumber(assets.text('speed.txt'))" }
  game:write("speed.txt", "2")
  assert_equal(game:eval("speed"), 2)
end)

test("the top level only defines things", function()
  for _, deed in ipairs {
    "world.circle {}",
    "kind {} {}",
    "world.bounds()",
    "timer.after(1, print)",
    "timer.task(print)",
    "audio.play('coin')",
    "storage.save('a', 1)",
  } do
    local game = start "-- nothing yet\n"
    assert_contains(
      assert_error(function() edit(game, "yet\n", "yet\n" .. deed) end, "main.lua:2: "),
      "at the top level"
    )
    assert_equal(game:eval("world.count()"), 0)
  end
end)

test("a scene reloads after a restart and after a switch", function()
  local game = start {
    ["main.lua"] = "local n = 1",
    ["next.lua"] = "local n, kept = 10, 0 function scene.update() kept = kept + 1 end",
  }
  game:eval("scene.restart()")
  edit(game, "1", "2")
  assert_equal(game:eval("n"), 2)
  game:eval("scene.switch('next')")
  game:step(2)
  game:edit("next.lua", "10", "20")
  assert_equal({ game:eval("n, kept") }, { 20, 2 })
end)

test("a level that is swapped in does not take over the other's bodies", function()
  local level = "local Foe = kind { radius = 5 } return { spawn = function() return Foe {} end }"
  local game = start {
    ["main.lua"] = "local level = require 'one' function scene.init() foe = level.spawn() end",
    ["one.lua"] = level,
    ["two.lua"] = level,
  }
  game:step()
  assert_contains(edit(game, "'one'", "'two'"), "is gone from the code")
  game:edit("two.lua", "5", "9")
  assert_equal({ game:eval("foe.radius, level.spawn().radius") }, { 5, 9 })
end)
